"""The files of a routines export: which to write, and which are left over."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.errors import LooparchError
from looparch_diagram.files import existing_content
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.outputs.comparing import EXACT
from looparch_diagram.outputs.stamps import Stored, stamped, stored_file
from looparch_diagram.reports.routine import Routine
from looparch_diagram.reports.routine_texts import sheet_text, skill_text

_ARCHITECTURE_ID = re.compile(rb'^  looparch-architecture: (".*")\r?$', re.MULTILINE)


class Exported(NamedTuple):
    """A skill, or the sheet for setting up routines. It is Markdown that no formatter should touch."""

    path: Path
    text: str

    @property
    def content(self) -> bytes:
        return stamped("table", self.text.encode(), self.text, comparison=EXACT)

    def stored(self) -> Stored:
        return stored_file(self.path, "table", existing_content(self.path))._replace(comparison=EXACT)

    def staleness(self) -> list[str]:
        return self.stored().staleness(self.text) if self.path.exists() else ["it is missing"]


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
        stored = file.stored()
        if stored.is_edited and not stored.stamp:
            raise LooparchError(
                f"{file.path} was not written by looparch, so nothing was exported", hint="move it away"
            )
        if stored.stamp and file is not sheet and (other := _exported_from(file.path)) != architecture.id:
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
    found = _ARCHITECTURE_ID.search(existing_content(path))
    return found[1].decode(errors="replace").replace("\\u002d", "-").strip('"') if found else None
