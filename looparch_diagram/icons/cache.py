"""What is kept from fetching: favicons, in a folder that is committed, and failures, in the user's cache."""

import json
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from looparch_diagram.errors import LooparchError
from looparch_diagram.files import cache_folder, confined, repository_root, write_atomically
from looparch_diagram.icons.icon import IconError, NotTriedError
from looparch_diagram.icons.image_file import IconImage, image_of, read_image
from looparch_diagram.icons.site import Site
from looparch_diagram.model.system import IMAGE_SUFFIXES
from looparch_diagram.words import one_line, quoted

_FOLDER_NAME = "icons_cache"
_DAY = 24 * 60 * 60


class IconCache:
    """The folder of favicons: the one that was `chosen`, or the nearest to the input."""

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


def recent_failures() -> dict[str, str]:
    """Why each origin gave no icon within the last day, so that it does not slow every render."""
    return {origin: reason for origin, (_, reason) in _failures().items()}


def remember_failures(outcomes: Mapping[Site, bytes | IconError]) -> None:
    before = _failures()
    after = dict(before)
    for site, outcome in outcomes.items():
        if isinstance(outcome, bytes):
            after.pop(site.origin, None)
        elif not isinstance(outcome, NotTriedError):
            after[site.origin] = (time.time(), outcome.advice)
    if after != before:
        # Forgetting costs only time. RuntimeError means that the user has no home folder.
        with suppress(LooparchError, RuntimeError):
            write_atomically(_failures_file(), json.dumps(after, indent=1).encode())


def _failures() -> dict[str, tuple[float, str]]:
    now = time.time()
    try:
        entries = json.loads(_failures_file().read_bytes()).items()
        return {origin: (when, one_line(why)) for origin, (when, why) in entries if 0 <= now - when < _DAY}
    except (OSError, RuntimeError, ValueError, TypeError, AttributeError):
        return {}


def _failures_file() -> Path:
    return cache_folder() / "icon-failures.json"
