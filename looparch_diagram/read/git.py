"""Runs git, and reads a repository's files as they were at a revision."""

import os
import subprocess
import weakref
from collections.abc import Mapping
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from looparch_diagram import limits
from looparch_diagram.errors import LooparchError, UsageError
from looparch_diagram.files import repository_root, steps_below
from looparch_diagram.read.filesystem import FileSystem
from looparch_diagram.read.syntax.source import Source, path_error, read_source
from looparch_diagram.words import quoted

_FOLDER, _SUBMODULE, _LINK = "040000", "160000", "120000"
_MOST_LINKS = 40
_FIND_COMMIT = ("rev-parse", "--verify", "--quiet", "--end-of-options")


class GitError(LooparchError):
    """Git failed. The message is what it said."""


class Git(NamedTuple):
    """The git program, run in a folder with some more environment variables."""

    folder: Path = Path()
    variables: Mapping[str, str] = {}

    def start(self, *arguments: str | Path, **options: Any) -> "subprocess.Popen[bytes]":
        options = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
        } | options
        try:
            return subprocess.Popen(
                ["git", "-C", self.folder, *arguments], env={**os.environ, **self.variables}, **options
            )
        except FileNotFoundError:
            raise GitError("git is not on the PATH") from None

    def run(self, *arguments: str | Path) -> str:
        with self.start(*arguments) as process:
            try:
                output, said = process.communicate()
            finally:
                process.kill()
        if process.returncode:
            raise GitError(said.decode(errors="replace").strip())
        return os.fsdecode(output).removesuffix("\n")

    def ask(self, *arguments: str) -> str | None:
        """The output, or `None` if git fails: for a question that may have no answer."""
        try:
            return self.run(*arguments)
        except GitError:
            return None

    def fields(self, subcommand: str, *arguments: str) -> list[str]:
        return self.run(subcommand, "-z", *arguments).split("\0")[:-1]

    def commit(self, revision: str) -> str | None:
        return self.ask(*_FIND_COMMIT, f"{revision}^{{commit}}")


class TreeEntry(NamedTuple):
    """A file, a folder, a link or a submodule in a commit."""

    mode: str
    object_id: str
    # The repository, or the submodule, that stores it.
    store: Path

    @property
    def is_submodule(self) -> bool:
        return self.mode == _SUBMODULE


class Blobs:
    """The files of one repository, from one git process. One for each file would take most of the time."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._start()

    def _start(self) -> None:
        self._process = self._git.start("cat-file", "--batch", stdin=subprocess.PIPE, stderr=None)
        self._stop = weakref.finalize(self, self._process.__exit__, None, None, None)

    def read(self, object_id: str) -> bytes:
        """A file's content, cut one byte past the most that an input may have."""
        assert self._process.stdin
        assert self._process.stdout
        self._process.stdin.write(f"{object_id}\n".encode())
        self._process.stdin.flush()
        header = self._process.stdout.readline().split()
        if header[1:2] != [b"blob"]:
            raise _lacking(self._git.folder, f"this clone lacks the file {object_id[:12]}")
        size = int(header[2])
        content = self._process.stdout.read(min(size, limits.JSON_BYTES) + 1)
        if size > limits.JSON_BYTES:
            self._stop()  # Quicker than reading the rest.
            self._start()
        return content[:size]


class Revision(FileSystem):
    """The files at one commit, by the working tree's paths, with links and submodules as they were then."""

    def __init__(self, name: str, near: Path, variables: Mapping[str, str] = {}) -> None:
        """`near` is a file or a folder in the repository, which need not exist any more."""
        super().__init__()
        root = repository_root(Path(os.path.realpath(near)))
        if root is None:
            raise UsageError(f"{near} is not in a git repository", hint="compare two files instead")
        self.name, self._root, self._variables = name, root, variables
        try:
            self._commit = Git(root, variables).run(*_FIND_COMMIT, f"{name}^{{commit}}")
        except GitError as error:
            if error.message:
                raise UsageError(error.message) from None
            hint = "in CI, fetch it first (`fetch-depth: 0`)"
            raise UsageError(f"git knows no revision {quoted(name)}", hint=hint) from None
        self._listings: dict[Path, dict[str, TreeEntry]] = {}
        self._reals: dict[Path, Path] = {}
        self._blobs = cache(lambda store: Blobs(Git(store, variables)))
        self._is_root = cache(lambda folder: Path(os.path.realpath(folder)) == root)

    def departures(self) -> dict[Path, Path | None]:
        """Each file that has gone since then, committed or not, with its new path if git sees a rename."""
        changes = Git(self._root).fields(
            "diff", "--name-status", "-M", "--diff-filter=DR", self._commit, "--"
        )
        words = iter(changes)
        return {self._root / next(words): None if kind == "D" else self._root / next(words) for kind in words}

    def former_path(self, path: Path) -> Path | None:
        """The file that git takes for the same one then, by how much of its text is left."""
        names = self._in_root(path), Path(os.path.realpath(path))
        return next((old for old, new in self.departures().items() if new in names), None)

    def walk(self, folder: Path) -> list[str]:
        real = self.real(folder)
        if not self._is_folder(folder) or not (tree := self._entry(real)):
            return []
        entries = self._read_tree(real, tree, "-r", "-t")
        # One run of git has then listed every folder that holds these files.
        listings: dict[str, dict[str, TreeEntry]] = {}
        for path, entry in entries.items():
            above, _, name = path.rpartition("/")
            listings.setdefault(above, {})[name] = entry
        self._listings |= {real / above: listing for above, listing in listings.items()}
        return sorted(path for path, entry in entries.items() if entry.mode not in (_FOLDER, _SUBMODULE))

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
                target = self._content(entry)
                reached, pending = reached.parent, [*Path(os.fsdecode(target)).parts, *pending]
        return reached

    def _in_root(self, path: Path) -> Path:
        """The path below the root.

        Links are followed only that far, since those below it may have changed.
        """
        written = path.absolute()
        for folder in (*reversed(written.parents), written):
            if self._is_root(folder):
                return self._root / written.relative_to(folder)
        return Path(os.path.realpath(path))

    def _open(self, path: Path) -> Source:
        real = self.real(path)
        if not (entry := self._entry(real)) or not self._is_file(path):
            raise path_error(path, "unreadable", f"no such file at {self.name}", "add it")
        name = f"{self.name}:{real.relative_to(self._root).as_posix()}"
        return read_source(BytesIO(self._content(entry)), name, path.parent)

    def _content(self, entry: TreeEntry) -> bytes:
        return self._blobs(entry.store).read(entry.object_id)

    def _is_file(self, path: Path) -> bool:
        entry = self._entry(self.real(path))
        return entry is not None and entry.mode not in (_FOLDER, _SUBMODULE, _LINK)

    def _is_folder(self, path: Path) -> bool:
        entry = self._entry(self.real(path))
        if entry and entry.is_submodule:
            self._names(path)  # Raises if the clone lacks its commit, before it can pass for an empty folder.
        return entry is not None and entry.mode in (_FOLDER, _SUBMODULE)

    def _names(self, folder: Path) -> list[str]:
        return list(self._listing(self.real(folder)))

    def _entry(self, real: Path) -> TreeEntry | None:
        if real == self._root:
            return TreeEntry(_FOLDER, self._commit, self._root)
        return self._listing(real.parent).get(real.name) if steps_below(self._root, real) else None

    def _listing(self, folder: Path) -> dict[str, TreeEntry]:
        if folder not in self._listings:
            entry = self._entry(folder)
            is_folder = entry and entry.mode in (_FOLDER, _SUBMODULE)
            self._listings[folder] = self._read_tree(folder, entry) if entry and is_folder else {}
        return self._listings[folder]

    def _read_tree(self, folder: Path, tree: TreeEntry, *options: str) -> dict[str, TreeEntry]:
        store = folder if tree.is_submodule else tree.store
        try:
            listing = Git(store, self._variables).fields("ls-tree", "--full-tree", *options, tree.object_id)
        except GitError:
            inside = quoted(folder.relative_to(self._root).as_posix())
            what = f"the submodule {inside} is at the commit" if tree.is_submodule else f"{inside} is"
            message = f"at {self.name}, {what} {tree.object_id[:12]}, which this clone lacks"
            raise _lacking(store, message) from None
        entries = {}
        for line in listing:
            details, _, name = line.partition("\t")
            mode, _, object_id = details.split()
            entries[name] = TreeEntry(mode, object_id, store)
        return entries


def _lacking(store: Path, message: str) -> LooparchError:
    """The error for an object that a shallow or partial clone never fetched."""
    hint = f"fetch it, with `git fetch` in {store}"
    return LooparchError(message, path_error(store, "unreadable", message, hint).findings, hint=hint)
