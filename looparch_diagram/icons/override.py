"""A system's `icon` value: an image file, a brand slug or a pictogram."""

import os
from contextlib import suppress
from pathlib import Path

from looparch_diagram.errors import LooparchError
from looparch_diagram.files import confined
from looparch_diagram.icons.brands import Brand, all_slugs, brand
from looparch_diagram.icons.glyphs import all_glyphs
from looparch_diagram.icons.icon import IconError, Pictogram, names_file
from looparch_diagram.icons.image_file import IconImage, read_image
from looparch_diagram.model.system import IMAGE_SUFFIXES
from looparch_diagram.words import nearest, quoted

_PICTOGRAM = "lucide:"


def read_override(written: str, folder: Path) -> IconImage | Brand | Pictogram:
    if "://" in written or written.startswith("data:"):
        raise IconError("an icon cannot be a URL", "save the image in the repository and give its path")
    if names_file(written, folder):
        return _read_file(written, folder)
    if written.startswith(_PICTOGRAM):
        return _pictogram(written.removeprefix(_PICTOGRAM).strip())
    if found := brand(written):
        return found
    raise UnknownBrandError(written)


def _pictogram(name: str) -> Pictogram:
    if name in all_glyphs():
        return Pictogram(name)
    match = nearest(name, sorted(all_glyphs()), cutoff=0.8)
    fix = f"did you mean {quoted(_PICTOGRAM + match)}?" if match else "give a name from lucide.dev/icons"
    raise IconError(f"there is no pictogram called {quoted(name)}", fix)


class UnknownBrandError(IconError):
    def __init__(self, written: str) -> None:
        super().__init__(f"there is no brand mark called {quoted(written)}")
        self._written = written

    @property
    def fix(self) -> str:
        """Worked out only when shown, since it searches thousands of slugs."""
        otherwise = "give a slug from simpleicons.org, or the path of an image file"
        match = nearest(self._written, all_slugs(), cutoff=0.8)
        return f"did you mean {quoted(match)}?" if match else otherwise


def _read_file(written: str, folder: Path) -> IconImage:
    try:
        path = confined(written, folder)
    except LooparchError as error:
        raise IconError(f"the icon {error}", "copy the image next to this file and give that path") from error
    if not os.path.exists(path):  # noqa: PTH110 (never raises)
        raise IconError(f"the icon {quoted(written)} does not exist", _fix_for_missing(written, path))
    try:
        return read_image(path)
    except IconError as error:
        fix = "use a small PNG, ICO, JPEG, GIF or WebP image, or a plain SVG"
        raise IconError(f"the icon {quoted(written)} {error.reason}", fix) from error


def _fix_for_missing(written: str, path: Path) -> str:
    neighbours: list[str] = []
    with suppress(OSError):
        neighbours = sorted(
            file.name for file in path.parent.iterdir() if file.suffix.lower() in IMAGE_SUFFIXES
        )
    match = nearest(path.name, neighbours, cutoff=0.75)
    if match:
        return f"did you mean {quoted(written.removesuffix(path.name) + match)}?"
    return "give the image's path from this file's folder"
