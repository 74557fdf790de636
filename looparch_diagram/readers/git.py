"""A file as it was at a git revision."""

import os
import subprocess
from io import BytesIO
from pathlib import Path

from looparch_diagram.errors import UsageError
from looparch_diagram.files import repository_root
from looparch_diagram.readers.source import Source, read_source
from looparch_diagram.words import quoted


class Revision:
    def __init__(self, name: str, near: Path) -> None:
        """`near` is a file in the repository, which need not exist any more."""
        root = repository_root(Path(os.path.realpath(near)).parent)
        if root is None:
            raise UsageError(f"{near} is not in a git repository; compare two files instead")
        self._name, self._root = name, root
        commit = self._git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
        if commit.returncode:
            cause = commit.stderr.decode(errors="replace").strip()
            raise UsageError(
                cause or f"git knows no revision {quoted(name)}; in CI, fetch it first (`fetch-depth: 0`)"
            )
        self._commit = commit.stdout.decode().strip()

    def source(self, path: Path) -> Source | None:
        """Nothing if the file did not exist then."""
        real = Path(os.path.realpath(path))
        if not real.is_relative_to(self._root):
            return None
        inside = real.relative_to(self._root).as_posix()
        blob = self._git("cat-file", "blob", f"{self._commit}:{inside}")
        return (
            None
            if blob.returncode
            else read_source(BytesIO(blob.stdout), f"{self._name}:{inside}", path.parent)
        )

    def open(self, path: Path) -> Source:
        if source := self.source(path):
            return source
        raise Source(str(path), "", path.parent).refusal(
            0, "unreadable", f"no such file at {self._name}", "add it"
        )

    def _git(self, *arguments: str) -> subprocess.CompletedProcess[bytes]:
        try:
            return subprocess.run(["git", "-C", self._root, *arguments], capture_output=True, check=False)
        except FileNotFoundError:
            raise UsageError("`--base` needs git on the PATH") from None
