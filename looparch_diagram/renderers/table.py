"""A Markdown table of the loops. A column that no loop fills is left out."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from looparch_diagram.analysis.facts import Fact, approval_facts, safeguard_facts, system_facts, trigger_facts
from looparch_diagram.analysis.steps import loop_steps
from looparch_diagram.analysis.view import View
from looparch_diagram.model.blueprint import STEPS
from looparch_diagram.model.loop import AccessKind, Loop
from looparch_diagram.model.system import System
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.markdown import portable_text
from looparch_diagram.renderers.templating import fill


class Table(NamedTuple):
    caption: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


def render(drawing: Drawing) -> bytes:
    return markdown_table(table_of(drawing.view)).encode()


def markdown_table(table: Table) -> str:
    return fill("table.md.j2", portable_text, **table._asdict())


def table_of(view: View) -> Table:
    systems = view.whole.index.systems
    columns: dict[str, list[str]] = {
        "Loop": [loop.name for loop in view.loops],
        "Owner": [loop.owner or "" for loop in view.loops],
        "Triggers": [_joined(trigger_facts(loop)) for loop in view.loops],
        "Started by": [loop.started_by or "" for loop in view.loops],
        "Observes": [_linked(loop, "observe", systems) for loop in view.loops],
        "Acts on": [_linked(loop, "act", systems) for loop in view.loops],
        "Safeguards": [_joined(approval_facts(loop) + safeguard_facts(loop)) for loop in view.loops],
        "Tags": [", ".join(loop.tags) for loop in view.loops],
        "Source": [loop.source or "" for loop in view.loops],
        "Unknown": [" ".join(loop.unknown) for loop in view.loops],
    }
    if any(loop.is_lone_blueprint for loop in view.loops):
        steps = [loop_steps(view.whole, loop) for loop in view.loops]
        columns |= {step: [" ".join(fact.text for fact in known[step]) for known in steps] for step in STEPS}
    columns = {heading: cells for heading, cells in columns.items() if any(cells) or heading == "Loop"}
    return Table(
        view.subtitle if view.scope else "", list(columns), list(zip(*columns.values(), strict=True))
    )


def _joined(facts: Iterable[Fact]) -> str:
    """A command that comes from two systems is two triggers with one label, and stands once."""
    return "; ".join(dict.fromkeys(fact.text for fact in facts))


def _linked(loop: Loop, kind: AccessKind, systems: Mapping[str, System]) -> str:
    """Such as "Chat, Billing (sensitive; refunds up to $200)". How a loop reads is too small a matter."""
    items = []
    for access in (access for access in loop.links if access.kind == kind):
        system = systems[access.system]
        notes = [fact.text.lower() for fact in system_facts(system)]
        if access.assumed:
            notes.append("assumed")
        if access.how and kind == "act":
            notes.append(access.how)
        items.append(f"{system.name} ({'; '.join(notes)})" if notes else system.name)
    return ", ".join(items)
