"""The sheet of the table: a row for each loop. A column that no loop fills is left out."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from looparch_diagram.analysis.view import View
from looparch_diagram.model.blueprint import STEPS
from looparch_diagram.model.loop import AccessKind, Loop
from looparch_diagram.model.system import System
from looparch_diagram.sheet.cards import system_flags
from looparch_diagram.sheet.cycle import loop_steps
from looparch_diagram.sheet.headings import caption_of
from looparch_diagram.sheet.topics import AFTER_THE_LINKS, BEFORE_THE_LINKS, facts_of


class Table(NamedTuple):
    caption: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


def table_of(view: View) -> Table:
    def topic_columns(topics: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
        return {heading: [cell(loop, names) for loop in view.loops] for heading, names in topics.items()}

    systems = view.whole.index.systems
    columns = {
        "Loop": [loop.name for loop in view.loops],
        **topic_columns(BEFORE_THE_LINKS),
        "Observes": [_linked(loop, "observe", systems) for loop in view.loops],
        "Acts on": [_linked(loop, "act", systems) for loop in view.loops],
        **topic_columns(AFTER_THE_LINKS),
        "Unknown": [" ".join(loop.unknown) for loop in view.loops],
    }
    if any(loop.is_lone_blueprint for loop in view.loops):
        steps = [loop_steps(view.whole, loop) for loop in view.loops]
        columns |= {step: [" ".join(fact.text for fact in known[step]) for known in steps] for step in STEPS}
    columns = {heading: cells for heading, cells in columns.items() if any(cells) or heading == "Loop"}
    return Table(caption_of(view), list(columns), list(zip(*columns.values(), strict=True)))


def cell(loop: Loop, topics: Sequence[str]) -> str:
    """Each fact once: a command that comes from two systems is two triggers with one label."""
    return "; ".join(dict.fromkeys(fact.text for fact in facts_of(loop, *topics)))


def _linked(loop: Loop, kind: AccessKind, systems: Mapping[str, System]) -> str:
    """Such as "Chat, Billing (sensitive; refunds up to $200)". How a loop reads is too small a matter."""
    items = []
    for access in (access for access in loop.links if access.kind == kind):
        system = systems[access.system]
        notes = [fact.text.lower() for fact in system_flags(system)]
        if access.assumed:
            notes.append("assumed")
        if access.how and kind == "act":
            notes.append(access.how)
        items.append(f"{system.name} ({'; '.join(notes)})" if notes else system.name)
    return ", ".join(items)
