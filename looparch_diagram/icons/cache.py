"""The folder of favicons that is committed beside an architecture."""

import os
from pathlib import Path

from looparch_diagram.errors import LooparchError
from looparch_diagram.files import confined, repository_root, write_atomically
from looparch_diagram.icons.icon import IconError
from looparch_diagram.icons.image_file import IconImage, image_of, read_image
from looparch_diagram.icons.site import Site
from looparch_diagram.model.system import IMAGE_SUFFIXES
from looparch_diagram.words import quoted

_FOLDER_NAME = "icons_cache"


class IconCache:
    def __init__(self, input_folder: Path, chosen: Path | None) -> None:
        self._input_folder = input_folder
        self._is_chosen = chosen is not None
        self._folder = chosen or _nearest(input_folder)
        try:
            self._names = {file.name for file in self._folder.iterdir()}
        except OSError:
            self._names = set()

    def file_of(self, site: Site) -> Path | None:
        stem = site.file_stem
        return next(
            (self._folder / (stem + end) for end in IMAGE_SUFFIXES if stem + end in self._names), None
        )

    def read(self, site: Site) -> IconImage | None:
        if (path := self.file_of(site)) is None:
            return None
        try:
            return read_image(self._checked(path))
        except IconError as error:
            fix = "replace it, or run `looparch icons --refresh`"
            raise IconError(f"the cached file {quoted(path.name)} {error.reason}", fix) from error

    def write(self, site: Site, png: bytes) -> IconImage:
        path = self._folder / f"{site.file_stem}.png"
        try:
            write_atomically(self._checked(path), png)
        except (LooparchError, OSError) as error:
            reason = f"the cache folder {self._folder} cannot be written"
            raise IconError(reason, "choose another with --icons-dir") from error
        self._names.add(path.name)
        return image_of(png)

    def _checked(self, path: Path) -> Path:
        """The path, unless it is a link out of the project, as a pull request could plant."""
        links = [path] if self._is_chosen else [path, self._folder]
        if any(map(os.path.islink, links)):
            try:
                confined(str(path.absolute()), self._input_folder)
            except LooparchError as error:
                raise IconError("is a link that leaves the repository") from error
        return path


def cache_folders(folder: Path) -> list[Path]:
    """Where the cache may be: from `folder` up to its repository's root, the closest first."""
    start, root = folder.resolve(), repository_root(folder)
    above = [parent for parent in start.parents if root and parent.is_relative_to(root)]
    return [place / _FOLDER_NAME for place in (folder, *above)]


def _nearest(folder: Path) -> Path:
    """The closest cache, else a new one in `folder`."""
    candidates = cache_folders(folder)
    return next(filter(os.path.isdir, candidates), candidates[0])
