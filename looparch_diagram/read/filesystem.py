"""Where inputs are read from: the disk here, and a git revision in git.py."""

import os
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from looparch_diagram.files import repository_root, steps_below
from looparch_diagram.read.syntax.source import Source, open_source, path_error

_MOST_STEPS = 50


class FileSystem(ABC):
    """Files to read. It notes each path that it is asked about, since any may change the model."""

    def __init__(self) -> None:
        self.files_read: dict[Path, None] = {}
        # Folders that were listed, and paths that were only looked for.
        self.paths_seen: dict[Path, None] = {}
        # The address or name of each checkout, by its real folder. One set beforehand overrules a remote.
        self.known_as: dict[Path, str] = {}

    def open(self, path: Path) -> Source:
        """Reads a file.

        Raises `LooparchError`, with a finding, if the file is missing, too large or not text.
        """
        self.files_read[path] = None
        return self._open(path)

    def is_file(self, path: Path) -> bool:
        self.paths_seen[path] = None
        return self._is_file(path)

    def is_folder(self, path: Path) -> bool:
        self.paths_seen[path] = None
        return self._is_folder(path)

    def names(self, folder: Path) -> list[str]:
        """The names in a folder, sorted, or none if there is no such folder."""
        self.paths_seen[folder] = None
        return sorted(self._names(folder))

    @contextmanager
    def unnoted(self) -> Iterator[None]:
        """Notes nothing for a while: for a look into a file that may turn out to be no input."""
        notes = self.files_read, self.paths_seen
        self.files_read, self.paths_seen = {}, {}
        try:
            yield
        finally:
            self.files_read, self.paths_seen = notes

    def is_ignored(self, path: Path, top: Path) -> bool:
        """Whether git ignores this file below the checkout `top`, so that no other clone has it."""
        return False

    @abstractmethod
    def walk(self, folder: Path) -> list[str]:
        """The files below it that are not ignored, and are in no repository inside it, as sorted paths."""

    @abstractmethod
    def real(self, path: Path) -> Path:
        """The absolute path, with every link followed."""

    @abstractmethod
    def _open(self, path: Path) -> Source: ...

    @abstractmethod
    def _is_file(self, path: Path) -> bool: ...

    @abstractmethod
    def _is_folder(self, path: Path) -> bool: ...

    @abstractmethod
    def _names(self, folder: Path) -> list[str]: ...


class Disk(FileSystem):
    """The files as they are now. It asks `os.path`, whose tests never raise, whatever a file names."""

    def __init__(self) -> None:
        super().__init__()
        # A listing may be long, and repositories are read one after another.
        self._kept = lru_cache(maxsize=8)(_kept_by_git)
        self._reals = lru_cache(maxsize=1024)(self._follow_links)

    def is_ignored(self, path: Path, top: Path) -> bool:
        if not (kept := self._kept(top)):
            return False
        real, root = self.real(path), self.real(top)
        steps = steps_below(root, real) or ()
        if not steps or unicodedata.normalize("NFC", "/".join(steps)) in kept or not self._is_file(path):
            return False
        # A repository inside it is listed as one name, and has its own rules.
        inner = (above for end in range(1, len(steps)) if (above := "/".join(steps[:end])) in kept)
        return all(self.is_ignored(real, root / above) for above in inner)

    def walk(self, folder: Path) -> list[str]:
        if kept := self._kept(folder):
            return sorted(kept.values())
        found = []
        for top, folders, names in os.walk(folder):
            self.paths_seen[Path(top)] = None
            folders[:] = [each for each in folders if each != ".git" and not Path(top, each, ".git").exists()]
            found += [Path(top, name).relative_to(folder).as_posix() for name in names]
        return sorted(found)

    def real(self, path: Path) -> Path:
        return self._reals(path)

    def _follow_links(self, path: Path) -> Path:
        """The real path, for which a folder is looked at once, and not again for each of its files."""
        is_plain = path.name not in ("", "..") and "\0" not in path.name and len(path.parts) < _MOST_STEPS
        if not is_plain or os.path.islink(path):  # noqa: PTH114
            return Path(os.path.realpath(path))
        return self._reals(path.parent) / path.name

    def _open(self, path: Path) -> Source:
        return open_source(path)

    def _is_file(self, path: Path) -> bool:
        return os.path.isfile(path)  # noqa: PTH113

    def _is_folder(self, path: Path) -> bool:
        return os.path.isdir(path)  # noqa: PTH112

    def _names(self, folder: Path) -> list[str]:
        if not self._is_folder(folder):
            return []
        try:
            return [entry.name for entry in folder.iterdir()]
        except OSError as error:
            message = f"cannot read the folder: {error.strerror}"
            raise path_error(folder, "unreadable", message, "check its permissions") from None


def _kept_by_git(folder: Path) -> dict[str, str]:
    """The files that are tracked or not ignored, by their composed spelling.

    There are none outside a repository, nor in a folder that is ignored as a whole but was asked for.
    """
    if not (root := repository_root(folder)):
        return {}
    from looparch_diagram.read.git import Git

    # In a hook, git's variables are those of the repository that is being committed to.
    own = git_folder(root)
    variables = {"GIT_DIR": str(own), "GIT_WORK_TREE": str(root), "GIT_INDEX_FILE": str(own / "index")}
    # A clone's settings could name a program to run as its file monitor.
    question = ("-c", "core.fsmonitor=", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    paths = (Git(folder, variables).ask(*question) or "").split("\0")[:-1]
    return {unicodedata.normalize("NFC", path.removesuffix("/")): path for path in paths}


def git_folder(folder: Path) -> Path:
    """Git's own folder for a checkout. In a worktree or a submodule, `.git` is a file that names it."""
    git = folder / ".git"
    return folder / link.removeprefix("gitdir:").strip() if (link := small_file(git)) else git


def small_file(path: Path) -> str:
    """The text of one of git's own files, or nothing."""
    try:
        if not path.is_file():
            return ""
        with path.open(encoding="utf-8-sig", errors="replace") as stream:
            return stream.read(1_000_000)
    except (OSError, ValueError):
        return ""
