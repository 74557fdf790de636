"""A project's files at a git revision, where its checkouts are clones with histories of their own."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.errors import UsageError
from looparch_diagram.files import repository_root
from looparch_diagram.project.inputs import as_one, members_of
from looparch_diagram.project.reader import Project
from looparch_diagram.read.filesystem import Disk, FileSystem
from looparch_diagram.read.git import Git, Revision
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.words import quoted, some_of


class EarlierInput(NamedTuple):
    """An input as it was at a revision."""

    path: Path
    files: FileSystem
    # The clones that lack the revision, and are read as they are now.
    unchanged: Sequence[Path] = ()


def organisation_at(name: str, path: Path, now: Project) -> EarlierInput | None:
    """The input and its files at a revision, unless it is one path with one history."""
    whole = now.architecture
    folders = [part.position(()).span.source.folder for part in now.repositories]
    if clones := _clones_among(folders, whole.folder):
        files = Revisions(name, clones, whole.folder, is_alone=whole.is_repository)
        return EarlierInput(path, files, files.lacking)
    if members_of(path, now.files) == [path]:
        return None
    then = Revision(name, whole.folder)
    members = [each for each in members_of(path, then) if then.is_folder(each) or then.is_file(each)]
    return EarlierInput(as_one(members, then), then) if members else None


def _clones_among(checkouts: Iterable[Path], folder: Path) -> list[Path]:
    """The roots of those checkouts that the repository around `folder`, if there is one, does not track."""
    outer = repository_root(folder)
    roots = dict.fromkeys(root for root in map(repository_root, checkouts) if root and root != outer)
    return [root for root in roots if not (outer and Git(outer).ask("ls-files", "--", str(root)))]


class Revisions(FileSystem):
    """Each clone at the revision of that name, and all else as the repository around them had it."""

    def __init__(self, name: str, clones: list[Path], folder: Path, is_alone: bool) -> None:
        # Clones that are the input alone must all have the revision. A file's may stay as they are.
        super().__init__()
        self.lacking = [clone for clone in clones if not Git(clone).commit(name)]
        if self.lacking and is_alone:
            names = some_of([quoted(clone.name) for clone in self.lacking], 3)
            hint = "give one that each clone has, such as `HEAD` or `origin/HEAD`, or compare two scans"
            raise UsageError(f"git knows no revision {quoted(name)} in {names}", hint=hint)
        self._disk, self._clones = Disk(), set(clones)
        self._outer = self._disk if is_alone or not repository_root(folder) else Revision(name, folder)
        self._above = {above for clone in clones for above in clone.parents}
        # Each holds a process, and they are read one after another.
        self._revision = lru_cache(maxsize=16)(lambda clone: Revision(name, clone))

    def _files(self, path: Path) -> FileSystem:
        real = Path(os.path.realpath(path))
        clone = next((each for each in (real, *real.parents) if each in self._clones), None)
        if clone is None:
            return self._outer
        return self._disk if clone in self.lacking else self._revision(clone)

    def is_ignored(self, path: Path, top: Path) -> bool:
        return self._files(top).is_ignored(path, top)

    def walk(self, folder: Path) -> list[str]:
        return self._files(folder).walk(folder)

    def real(self, path: Path) -> Path:
        return self._files(path).real(path)

    def _open(self, path: Path) -> Source:
        # A revision's own name for it would not say which repository it is in.
        return replace(self._files(path).open(path), name=str(path))

    def _is_file(self, path: Path) -> bool:
        return self._files(path).is_file(path)

    def _is_folder(self, path: Path) -> bool:
        return self._disk.real(path) in self._above or self._files(path).is_folder(path)

    def _names(self, folder: Path) -> list[str]:
        names = set(self._files(folder).names(folder))
        if self._disk.real(folder) in self._above:
            ways = self._above | self._clones
            names |= {name for name in self._disk.names(folder) if self._disk.real(folder / name) in ways}
        return list(names)
