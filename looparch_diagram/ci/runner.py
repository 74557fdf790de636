"""What a CI step does on its runner: looparch's own commands, annotations and the job summary."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from looparch_diagram.cli import terminal
from looparch_diagram.words import count, printable

# GitHub drops all of a summary that is larger.
_MOST_BYTES = 1024 * 1024
_ROOM_FOR_A_NOTE = 200
# Without -P, a module in the user's repository could stand in for one of ours.
LOOPARCH = (sys.executable, "-P", "-m", "looparch_diagram")


def looparch(*arguments: str | Path) -> int:
    """Runs a command, whose output goes to the log, and returns its exit status."""
    return subprocess.run([*LOOPARCH, *arguments], check=False).returncode


def annotate(severity: str, message: str) -> None:
    escaped = printable(message).replace("%", "%25").replace("\n", "%0A")
    terminal.result(f"::{severity}::{escaped}\n")


def write_summary(sections: Sequence[str]) -> None:
    """Adds sections of Markdown to the job summary, each whole or not at all. The most pressing is first."""
    with Path(os.environ["GITHUB_STEP_SUMMARY"]).open("ab") as summary:
        for index, section in enumerate(sections):
            content = f"{section}\n".encode(errors="replace")
            if summary.tell() + len(content) > _MOST_BYTES - _ROOM_FOR_A_NOTE:
                rest = count(len(sections) - index, "more file")
                summary.write(f"There is no room here for {rest}; `looparch diff` compares each.\n".encode())
                return
            summary.write(content)
