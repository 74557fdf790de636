"""Runs git and looparch's own commands, and speaks to GitHub's runner."""

import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.cli import terminal
from looparch_diagram.errors import LooparchError
from looparch_diagram.words import printable

# Without -P, a module in the user's repository could stand in for one of ours.
LOOPARCH = (sys.executable, "-P", "-m", "looparch_diagram")


def looparch(*arguments: str | Path) -> int:
    """The exit status. What the command prints goes to the log."""
    return subprocess.run([*LOOPARCH, *arguments], check=False).returncode


def annotate(severity: str, message: str) -> None:
    escaped = printable(message).replace("%", "%25").replace("\n", "%0A")
    terminal.result(f"::{severity}::{escaped}\n")


class GitError(LooparchError):
    """Holds what git said."""


class Git(NamedTuple):
    """Git in the working folder, with some more environment variables."""

    variables: Mapping[str, str] = {}

    def run(self, *arguments: str | Path) -> str:
        try:
            done = subprocess.run(
                ["git", *arguments],
                env={**os.environ, **self.variables},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                check=False,
            )
        except FileNotFoundError:
            raise GitError("git is not on the PATH") from None
        if done.returncode:
            raise GitError(done.stderr.decode(errors="replace").strip())
        return os.fsdecode(done.stdout).removesuffix("\n")

    def ask(self, *arguments: str) -> str | None:
        """For a question that may have no answer."""
        try:
            return self.run(*arguments)
        except GitError:
            return None

    def fields(self, subcommand: str, *arguments: str) -> list[str]:
        return self.run(subcommand, "-z", *arguments).split("\0")[:-1]

    def commit(self, revision: str) -> str | None:
        return self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
