"""What the paths that a user names stand for: each a file of its own, or one organisation together."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from looparch_diagram.errors import LooparchError
from looparch_diagram.files import STANDARD_STREAM
from looparch_diagram.model.pins import LAYOUT_SUFFIX
from looparch_diagram.read.filesystem import FileSystem
from looparch_diagram.read.formats.parse import may_be_written
from looparch_diagram.read.patterns import is_pattern, matching_paths
from looparch_diagram.sources.table import is_definition

if TYPE_CHECKING:
    _Path = Path
else:
    _Path = type(Path())  # Before Python 3.12, only the platform's own class can be extended.


class Several(_Path):
    """Paths that are read as one input. As a path, it is the nearest folder that holds them all."""

    members: tuple[Path, ...] = ()

    def absolute(self) -> "Several":
        several = Several(super().absolute())
        several.members = tuple(member.absolute() for member in self.members)
        return several


def words_for(paths: Iterable[Path]) -> list[str]:
    """These inputs as the arguments of a command."""
    return [str(each) for path in paths for each in getattr(path, "members", ()) or (path,)]


def stem_of(file: Path) -> str:
    """`acme`, for acme.looparch.yaml."""
    return re.sub(r"(?i)(\.(looparch|loopmanager))?\.[^.]*$", "", file.name)


def members_of(path: Path, files: FileSystem) -> list[Path]:
    """The paths that it stands for. A pattern is expanded, where no shell has done that."""
    if isinstance(path, Several) and path.members:
        return list(path.members)
    if not is_pattern(str(path)) or files.is_file(path) or files.is_folder(path):
        return [path]
    return matching_paths(str(path), Path(), files, files.names) or [path]


def as_one(paths: Iterable[Path], files: FileSystem) -> Path:
    """One input, of all these paths."""
    members = tuple(dict.fromkeys(member for path in paths for member in members_of(path, files)))
    if len(members) == 1:
        return members[0]
    several = Several(common_folder(members, files))
    several.members = members
    return several


def as_inputs(paths: Iterable[Path], files: FileSystem) -> list[Path]:
    """Groups paths into inputs.

    A written file is one by itself, while folders and a source's files are one together, since they may call
    each other. What a shell's `*` brings along with them, such as a README or the picture, is passed over.
    """
    members = list(dict.fromkeys(member for path in paths for member in members_of(path, files)))
    if len(members) < 2 or not any(may_hold_loops(path, files) for path in members):
        return members
    # A folder that is missing fails the whole organisation, which would otherwise be drawn without it.
    written = [
        path for path in members if is_written(path, files) and (path.suffix or path == STANDARD_STREAM)
    ]
    return [*written, as_one((path for path in members if path not in written), files)]


def may_hold_loops(path: Path, files: FileSystem) -> bool:
    """Whether it is a folder or a source's file, and not just what a shell's `*` brought along."""
    return files.is_folder(path) or defines_loops(path, files)


def defines_loops(path: Path, files: FileSystem) -> bool:
    """Whether it is a file in the format of one of the sources."""
    try:
        with files.unnoted():
            return path.suffix.lower() == ".json" and files.is_file(path) and is_definition(files.open(path))
    except LooparchError:
        return False


def is_written(path: Path, files: FileSystem) -> bool:
    """Whether, among folders, it may be meant as a file in one of our own formats."""
    if path.name.endswith(LAYOUT_SUFFIX) or may_hold_loops(path, files):
        return False
    if path == STANDARD_STREAM or not files.is_file(path) or path.suffix.lower() in (".yaml", ".yml"):
        return True
    try:
        with files.unnoted():
            return path.suffix.lower() in (".json", ".md", ".markdown") and may_be_written(files.open(path))
    except LooparchError:
        return True


def common_folder(paths: Sequence[Path], files: FileSystem) -> Path:
    """The nearest folder that holds all these, spelt as the first of them is."""
    folders = [path if files.is_folder(path) else path.parent for path in paths]
    top = os.path.commonpath([os.path.abspath(folder) for folder in folders])  # noqa: PTH100 (follows no link)
    return Path(os.path.normpath(folders[0] / os.path.relpath(top, folders[0])))
