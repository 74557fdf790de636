"""The job summary. GitHub drops all of one that is too large, so it is cut here."""

import os
from collections.abc import Sequence
from pathlib import Path

from looparch_diagram.words import count

_MOST_BYTES = 1024 * 1024
_ROOM_FOR_A_NOTE = 200


def write_summary(sections: Sequence[str]) -> None:
    """Each section is Markdown, and is shown whole or not at all. Give the most pressing first."""
    with Path(os.environ["GITHUB_STEP_SUMMARY"]).open("ab") as summary:
        for index, section in enumerate(sections):
            content = f"{section}\n".encode(errors="replace")
            if summary.tell() + len(content) > _MOST_BYTES - _ROOM_FOR_A_NOTE:
                rest = count(len(sections) - index, "more file")
                summary.write(f"There is no room here for {rest}; `looparch diff` compares each.\n".encode())
                return
            summary.write(content)
