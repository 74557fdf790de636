"""Knows a file that `looparch scan` wrote, and brings one of version 1 up to date."""

import re
from dataclasses import replace
from itertools import takewhile

from looparch_diagram.model.architecture import Unread
from looparch_diagram.model.loop import AGENTIC_WORKFLOW, WORKFLOW, Loop
from looparch_diagram.model.system import WHOLE_REPOSITORY, System
from looparch_diagram.read.formats.document import ArchitectureFile
from looparch_diagram.read.syntax.source import SCAN_MARK

SCAN_VERSION = 2

# Version 1 kept these facts in ids, paths, descriptions and comments.
_AREA_ID = re.compile("(.+?)-(code|issues|pull-requests|discussions|ci|releases|projects|security)")
_AGENTIC_SOURCE = re.compile(r".*(\.md|\.lock\.yml)(:\d+)?")
_WHAT_RUNS = re.compile(r"Runs ((?:[A-Z]|aider|opencode|a model )[^.]{0,60})\.")
_UNREAD_NOTE = re.compile(r"# Warning in ([\w-]+), (.+?): (.+) \[unread-workflow\]")


def scan_version(text: str) -> int | None:
    """The version of the format, if `looparch scan` wrote this text."""
    mark = re.match(rf"{SCAN_MARK}(\d{{1,4}})\b", text)
    return int(mark[1]) if mark else None


def migrated(file: ArchitectureFile) -> ArchitectureFile:
    """A scanned file of version 1, as version 2 would have it."""
    systems = {system.id: _with_area(system) for system in file.systems}
    comments = takewhile(lambda line: line.startswith("#"), file.source.text.splitlines())
    notes = filter(None, map(_UNREAD_NOTE.fullmatch, comments))
    return replace(
        file,
        systems=tuple(systems[system.id] for system in file.systems),
        loops=tuple(_without_secrets(_with_agent(_with_origin(loop, systems))) for loop in file.loops),
        unread=tuple(Unread(source=note[2], reason=note[3], repository_id=note[1]) for note in notes),
    )


def _with_area(system: System) -> System:
    if system.repository and "/" in system.name:
        return replace(system, area=WHOLE_REPOSITORY)
    found = None if system.connector else _AREA_ID.fullmatch(system.id)
    return replace(system, repository_id=found[1], area=found[2]) if found else system


def _without_secrets(loop: Loop) -> Loop:
    """Version 1 knew fewer forms of credential."""
    from looparch_diagram.model.secrets import without_secrets  # Its patterns are slow to compile.

    return replace(
        loop,
        prompt=without_secrets(loop.prompt),
        tools=tuple(map(without_secrets, loop.tools)),
        link_details=tuple(
            replace(each, how=each.how and without_secrets(each.how)) for each in loop.link_details
        ),
    )


def _with_agent(loop: Loop) -> Loop:
    found = _WHAT_RUNS.fullmatch(loop.description or "")
    return replace(loop, description=None, agent=found[1].replace(" and ", ", ")) if found else loop


def _with_origin(loop: Loop, systems: dict[str, System]) -> Loop:
    linked = (systems[system].repository_id for system in (*loop.observe, *loop.act) if system in systems)
    return replace(
        loop,
        origin=AGENTIC_WORKFLOW if _AGENTIC_SOURCE.fullmatch(loop.source or "") else WORKFLOW,
        repository_id=next((name for name in linked if name and loop.id.startswith(f"{name}-")), None),
    )
