"""A file as it was at a git revision."""

import os
import posixpath
import subprocess
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from looparch_diagram.errors import LooparchError, UsageError
from looparch_diagram.files import repository_root
from looparch_diagram.readers.source import Source, read_source
from looparch_diagram.words import quoted


class FormerPaths(NamedTuple):
    # The file that git takes for the same one, by how much of its text is left.
    renamed: Path | None
    deleted: list[Path]


class Revision:
    def __init__(self, name: str, near: Path) -> None:
        """`near` is a file in the repository, which need not exist any more."""
        root = repository_root(Path(os.path.realpath(near)).parent)
        if root is None:
            raise UsageError(f"{near} is not in a git repository; compare two files instead")
        self._name, self._root = name, root
        commit = _git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
        if commit.returncode:
            cause = commit.stderr.decode(errors="replace").strip()
            raise UsageError(
                cause or f"git knows no revision {quoted(name)}; in CI, fetch it first (`fetch-depth: 0`)"
            )
        self._commit = commit.stdout.decode().strip()

    def source(self, path: Path) -> Source | None:
        """Nothing if the file did not exist then."""
        for inside in self._spellings(path):
            content = self._content(self._root, self._commit, inside, path)
            if content is not None:
                return read_source(BytesIO(content), f"{self._name}:{inside}", path.parent)
        return None

    def open(self, path: Path) -> Source:
        if source := self.source(path):
            return source
        raise _unreadable(path, f"no such file at {self._name}", "add it")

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
            elif next(words) in self._spellings(path):
                renamed = old
        return FormerPaths(renamed, deleted)

    def _spellings(self, path: Path) -> list[str]:
        """From the root: first as written, since a link may have led elsewhere then, and then resolved."""
        written, real = path.absolute(), Path(os.path.realpath(path))
        roots = [folder for folder in written.parents if Path(os.path.realpath(folder)) == self._root]
        found = [written.relative_to(root) for root in roots[:1]]
        if real.is_relative_to(self._root):
            found.append(real.relative_to(self._root))
        return list(dict.fromkeys(inside.as_posix() for inside in found))

    def _content(self, root: Path, commit: str, inside: str, path: Path) -> bytes | None:
        request = os.fsencode(f"{commit}:{inside}\n")
        answer = _git(root, "cat-file", "--batch=%(objecttype)", "--follow-symlinks", stdin=request)
        kind, _, content = answer.stdout.partition(b"\n")
        if kind == b"blob":
            return content.removesuffix(b"\n")
        file = PurePosixPath(posixpath.normpath(inside))
        for folder in file.parents[:-1]:
            entry = _git(root, "ls-tree", commit, "--", folder.as_posix()).stdout.split()
            if entry[1:2] == [b"commit"]:
                submodule, pinned = root / folder, entry[2].decode()
                if _git(submodule, "cat-file", "-e", pinned).returncode:
                    message = (
                        f"at {self._name}, the submodule {quoted(folder.as_posix())} is at the commit "
                        f"{pinned[:12]}, which this clone lacks; fetch it"
                    )
                    raise _unreadable(path, message, "run `git fetch` in the submodule")
                return self._content(submodule, pinned, file.relative_to(folder).as_posix(), path)
        return None


def _unreadable(path: Path, message: str, hint: str) -> LooparchError:
    return Source(str(path), "", path.parent).refusal(0, "unreadable", message, hint)


def _git(root: Path, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    try:
        command = ["git", "--literal-pathspecs", "-C", str(root), *arguments]
        return subprocess.run(command, input=stdin, capture_output=True, check=False)
    except FileNotFoundError:
        raise UsageError("`--base` needs git on the PATH") from None
