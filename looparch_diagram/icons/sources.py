"""Decides where each system's icon is to come from, before the cache or the network is asked."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.errors import LooparchError
from looparch_diagram.files import confined
from looparch_diagram.icons.brands import Brand, all_slugs, brand, named_brand, related_brand
from looparch_diagram.icons.icon import IconError, names_file
from looparch_diagram.icons.image_file import IconImage, read_image
from looparch_diagram.icons.site import Site, site_of
from looparch_diagram.model.system import IMAGE_SUFFIXES, System
from looparch_diagram.words import nearest, quoted

_PICTOGRAM = "lucide:"


class Pictogram(NamedTuple):
    """One of Lucide's pictograms, which `icon: lucide:NAME` asks for."""

    name: str


# What a system's `icon` value names.
_Override = IconImage | Brand | Pictogram


class IconSources(NamedTuple):
    """Where one system's icon may come from."""

    system: System
    brand: Brand | None
    # The user's own file, or else the site whose favicon is wanted. Neither if the brand mark comes first.
    image: IconImage | None = None
    site: Site | None = None
    # Why the system's `icon` value was passed over.
    error: IconError | None = None
    glyph: str | None = None


def icon_sources(systems: Sequence[System], folder: Path) -> list[IconSources]:
    values = {system.icon for system in systems if system.icon}
    overrides = {written: override_or_error(written, folder) for written in values}
    sites = [site_of(system) for system in systems]
    users = Counter(sites)
    return [
        _sources(system, overrides.get(system.icon or ""), site, is_shared=users[site] > 1)
        for system, site in zip(systems, sites, strict=True)
    ]


def override_or_error(written: str, folder: Path) -> _Override | IconError:
    """What a system's `icon` value names: an image file, a brand's slug or a pictogram."""
    try:
        return _override(written, folder)
    except IconError as error:
        return error


def _sources(
    system: System, override: _Override | IconError | None, site: Site | None, is_shared: bool
) -> IconSources:
    if isinstance(override, Brand):
        return IconSources(system, override)
    if isinstance(override, Pictogram):
        return IconSources(system, None, glyph=override.name)
    named = named_brand(system, site)
    mark = named or related_brand(system, site)
    if isinstance(override, IconImage):
        return IconSources(system, mark, image=override)
    # Jira and Confluence would otherwise both wear Atlassian's favicon.
    return IconSources(system, mark, site=None if named and is_shared else site, error=override)


def _override(written: str, folder: Path) -> _Override:
    if "://" in written or written.startswith("data:"):
        raise IconError("an icon cannot be a URL", "save the image in the repository and give its path")
    if names_file(written, folder):
        return _read_file(written, folder)
    if written.startswith(_PICTOGRAM):
        return _pictogram(written.removeprefix(_PICTOGRAM).strip())
    if found := brand(written):
        return found
    raise _UnknownBrandError(written)


def _pictogram(name: str) -> Pictogram:
    from looparch_diagram.icons.glyphs import all_glyphs

    if name in all_glyphs():
        return Pictogram(name)
    match = nearest(name, sorted(all_glyphs()), cutoff=0.8)
    fix = f"did you mean {quoted(_PICTOGRAM + match)}?" if match else "give a name from lucide.dev/icons"
    raise IconError(f"there is no pictogram called {quoted(name)}", fix)


class _UnknownBrandError(IconError):
    def __init__(self, written: str) -> None:
        super().__init__(f"there is no brand mark called {quoted(written)}")
        self._written = written

    @property
    def fix(self) -> str:
        """The fix, which is worked out only when shown, since it searches thousands of slugs."""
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
