"""A repository's files as they were at a git revision."""

import os
import subprocess
import weakref
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from looparch_diagram import limits
from looparch_diagram.errors import LooparchError, UsageError
from looparch_diagram.files import repository_root
from looparch_diagram.read.filesystem import FileSystem
from looparch_diagram.read.syntax.source import Source, read_source
from looparch_diagram.words import quoted

_FOLDER, _SUBMODULE, _LINK = "040000", "160000", "120000"
_MOST_LINKS = 40


class FormerPaths(NamedTuple):
    # The file that git takes for the same one, by how much of its text is left.
    renamed: Path | None
    deleted: list[Path]


class _Entry(NamedTuple):
    mode: str
    object_id: str
    # The repository, or the submodule, that stores it.
    store: Path


class _Blobs:
    """The files of one repository, from one git process. One for each file would take most of the time."""

    def __init__(self, store: Path) -> None:
        self._store = store
        self._start()

    def _start(self) -> None:
        command = ["git", "-C", str(self._store), "cat-file", "--batch"]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._stop = weakref.finalize(self, self._process.__exit__, None, None, None)

    def read(self, object_id: str) -> bytes:
        """One byte more than an input may have, at most."""
        assert self._process.stdin
        assert self._process.stdout
        self._process.stdin.write(f"{object_id}\n".encode())
        self._process.stdin.flush()
        header = self._process.stdout.readline().split()
        if header[1:2] != [b"blob"]:
            hint = f"fetch it, with `git fetch` in {self._store}"
            raise LooparchError(f"this clone lacks the file {object_id[:12]}", hint=hint)
        size = int(header[2])
        content = self._process.stdout.read(min(size, limits.INPUT_BYTES) + 1)
        if size > limits.INPUT_BYTES:
            self._stop()  # Quicker than reading the rest.
            self._start()
        return content[:size]


class Revision(FileSystem):
    """Takes the paths of the working tree, and follows links and submodules as they were then."""

    def __init__(self, name: str, near: Path) -> None:
        """`near` is a file or a folder in the repository, which need not exist any more."""
        super().__init__()
        root = repository_root(Path(os.path.realpath(near)))
        if root is None:
            raise UsageError(f"{near} is not in a git repository", hint="compare two files instead")
        self.name, self._root = name, root
        commit = _git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
        if commit.returncode:
            cause = commit.stderr.decode(errors="replace").strip()
            if cause:
                raise UsageError(cause)
            hint = "in CI, fetch it first (`fetch-depth: 0`)"
            raise UsageError(f"git knows no revision {quoted(name)}", hint=hint)
        self._commit = commit.stdout.decode().strip()
        self._listings: dict[Path, dict[str, _Entry]] = {}
        self._reals: dict[Path, Path] = {}
        self._blobs = cache(_Blobs)
        self._is_root = cache(lambda folder: Path(os.path.realpath(folder)) == root)

    def former_paths(self, path: Path) -> FormerPaths:
        """Where a file that is new since then may have come from, committed or not."""
        listing = _git(
            self._root, "diff", "--name-status", "-z", "-M", "--diff-filter=DR", self._commit, "--"
        )
        words = iter(map(os.fsdecode, listing.stdout.split(b"\0")[:-1]))
        renamed, deleted = None, []
        for status in words:
            old = self._root / next(words)
            if status == "D":
                deleted.append(old)
            elif self._root / next(words) in (self._in_root(path), Path(os.path.realpath(path))):
                renamed = old
        return FormerPaths(renamed, deleted)

    def real(self, path: Path) -> Path:
        if path not in self._reals:
            self._reals[path] = self._follow_links(path)
        return self._reals[path]

    def _follow_links(self, path: Path) -> Path:
        start = self._in_root(path)
        if not start.is_relative_to(self._root):
            return start
        reached, pending, links = self._root, list(start.relative_to(self._root).parts), 0
        while pending:
            step = pending.pop(0)
            reached = reached.parent if step == ".." else reached / step
            entry = self._entry(reached)
            if entry and entry.mode == _LINK and (links := links + 1) <= _MOST_LINKS:
                target = self._blobs(entry.store).read(entry.object_id)
                reached, pending = reached.parent, [*Path(os.fsdecode(target)).parts, *pending]
        return reached

    def _in_root(self, path: Path) -> Path:
        """Links are followed on the disk only as far as the root, since those below it may have changed."""
        written = path.absolute()
        for folder in (*reversed(written.parents), written):
            if self._is_root(folder):
                return self._root / written.relative_to(folder)
        return Path(os.path.realpath(path))

    def _open(self, path: Path) -> Source:
        real = self.real(path)
        if not (entry := self._entry(real)) or not self._is_file(path):
            nothing = Source(str(path), "", path.parent)
            raise nothing.refusal(0, "unreadable", f"no such file at {self.name}", "add it")
        name = f"{self.name}:{real.relative_to(self._root).as_posix()}"
        return read_source(BytesIO(self._blobs(entry.store).read(entry.object_id)), name, path.parent)

    def _is_file(self, path: Path) -> bool:
        entry = self._entry(self.real(path))
        return entry is not None and entry.mode not in (_FOLDER, _SUBMODULE, _LINK)

    def _is_folder(self, path: Path) -> bool:
        entry = self._entry(self.real(path))
        return entry is not None and entry.mode in (_FOLDER, _SUBMODULE)

    def _names(self, folder: Path) -> list[str]:
        return list(self._listing(self.real(folder)))

    def _entry(self, real: Path) -> _Entry | None:
        if real == self._root:
            return _Entry(_FOLDER, self._commit, self._root)
        is_inside = real.parts[: len(self._root.parts)] == self._root.parts
        return self._listing(real.parent).get(real.name) if is_inside else None

    def _listing(self, folder: Path) -> dict[str, _Entry]:
        if folder not in self._listings:
            entry = self._entry(folder)
            is_folder = entry and entry.mode in (_FOLDER, _SUBMODULE)
            self._listings[folder] = self._read_tree(folder, entry) if entry and is_folder else {}
        return self._listings[folder]

    def _read_tree(self, folder: Path, tree: _Entry) -> dict[str, _Entry]:
        store = folder if tree.mode == _SUBMODULE else tree.store
        listing = _git(store, "ls-tree", "--full-tree", "-z", tree.object_id)
        if listing.returncode:
            inside = quoted(folder.relative_to(self._root).as_posix())
            what = f"the submodule {inside} is at the commit" if tree.mode == _SUBMODULE else f"{inside} is"
            message = f"at {self.name}, {what} {tree.object_id[:12]}, which this clone lacks"
            raise LooparchError(message, hint=f"fetch it, with `git fetch` in {store}")
        entries = {}
        for line in os.fsdecode(listing.stdout).split("\0")[:-1]:
            details, _, name = line.partition("\t")
            mode, _, object_id = details.split()
            entries[name] = _Entry(mode, object_id, store)
        return entries


def _git(root: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(["git", "-C", str(root), *arguments], capture_output=True, check=False)
    except FileNotFoundError:
        raise UsageError("`--base` needs git on the PATH") from None
