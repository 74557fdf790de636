"""The files of a routines export: which to write, and which are left over."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.errors import LooparchError
from looparch_diagram.files import write_new
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.outputs.fingerprint import CURRENT_VERSION, Fingerprint, digest
from looparch_diagram.outputs.stamps import is_ours, staleness, stamped
from looparch_diagram.reports.routine import Routine
from looparch_diagram.reports.routine_texts import sheet_text, skill_text

_ARCHITECTURE_ID = re.compile(rb'^  looparch-architecture: (".*")\r?$', re.MULTILINE)


class Exported(NamedTuple):
    path: Path
    text: str

    @property
    def made_from(self) -> Fingerprint:
        return Fingerprint(CURRENT_VERSION, digest(self.text), digest("routines"), icons=digest(None))

    @property
    def content(self) -> bytes:
        return stamped("table", self.text.encode(), self.made_from)

    def staleness(self) -> list[str]:
        content = _content(self.path)
        return ["it is missing"] if content is None else staleness("table", content, self.made_from)

    def has_current_wording(self) -> bool:
        return (_content(self.path) or b"").replace(b"\r\n", b"\n") == self.content

    def keep_edits(self) -> Path:
        """Copies a file that was edited by hand to a free name beside it, before it is replaced."""
        names = (self.path.with_name(f"{self.path.name}.edited-{number}") for number in count(1))
        copy = next(name for name in names if not os.path.lexists(name))
        write_new(copy, _content(self.path) or b"")
        return copy


def files_for(
    architecture: Architecture, every: Sequence[Routine], chosen: Sequence[Routine], root: Path
) -> list[Exported]:
    """The chosen skills, and a sheet that also covers earlier ones. Refuses if any file is not ours."""
    files = [
        Exported(_skill_path(root, routine.skill), skill_text(architecture, routine)) for routine in chosen
    ]
    names = {routine.skill for routine in chosen}
    listed = [
        routine
        for routine in every
        if routine.skill in names or _exported_from(_skill_path(root, routine.skill)) == architecture.id
    ]
    sheet = Exported(root / ".claude" / f"routines-{architecture.id}.md", sheet_text(architecture, listed))
    for file in (*files, sheet):
        content = _content(file.path)
        if content is not None and not is_ours(content):
            raise LooparchError(
                f"{file.path} was not written by looparch, or was added to, so nothing was exported",
                hint="move it away",
            )
        if (
            content is not None
            and file is not sheet
            and (other := _exported_from(file.path)) != architecture.id
        ):
            raise LooparchError(
                f"{file.path} belongs to the architecture `{other}`, so nothing was exported",
                hint="rename the loop, or remove that file",
            )
    return [*files, sheet]


def leftover_skills(architecture: Architecture, every: Sequence[Routine], root: Path) -> Iterator[Path]:
    """Skills that this architecture once exported, for loops that are gone."""
    current = {routine.skill for routine in every}
    for path in sorted(root.glob(".claude/skills/loop-*/SKILL.md")):
        if path.parent.name not in current and _exported_from(path) == architecture.id:
            yield path


def _skill_path(root: Path, skill: str) -> Path:
    return root / ".claude" / "skills" / skill / "SKILL.md"


def _exported_from(path: Path) -> str | None:
    found = _ARCHITECTURE_ID.search(_content(path) or b"")
    return found[1].decode(errors="replace").replace("\\u002d", "-").strip('"') if found else None


def _content(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise LooparchError(f"cannot read {path}: {error.strerror}") from error
