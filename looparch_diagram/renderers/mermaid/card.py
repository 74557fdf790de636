"""The card view as a Mermaid flowchart."""

from collections import defaultdict
from typing import NamedTuple

from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.mermaid.looks import node_styles
from looparch_diagram.renderers.mermaid.syntax import escaped, front_matter_title, node_id, quoted_label
from looparch_diagram.renderers.templating import Verbatim, fill
from looparch_diagram.sheet.cycle import CycleSheet, Steps
from looparch_diagram.sheet.facts import Fact
from looparch_diagram.sheet.terms import STAGES, CardKey

_MISSING = Fact(None, "Missing")


class _Step(NamedTuple):
    id: Verbatim
    label: Verbatim
    look: str


class _Ring(NamedTuple):
    id: Verbatim
    label: Verbatim
    relation: Verbatim
    steps: list[_Step]


def card_text(drawing: Drawing[CycleSheet]) -> str:
    sheet, start = drawing.sheet, drawing.sheet.stage
    rings = [_ring(node_id(CardKey("loop", sheet.loop)), sheet.ring.name, "", sheet.ring.steps)]
    rings += (
        _ring(Verbatim(f"child{number}"), child.name or "Child", f"child: {child.decision}", child.steps)
        for number, child in enumerate(sheet.children, 1)
    )
    stages = [_stage(number, stage, stage == start) for number, stage in enumerate(STAGES, 1)]
    classes = defaultdict(list)
    for node in (*(step for ring in rings for step in ring.steps), *stages):
        classes[node.look].append(node.id)
    return fill(
        "card.mmd.j2",
        escaped,
        title=front_matter_title(sheet.heading.title),
        direction=drawing.style.direction,
        across="TB" if drawing.style.direction == "LR" else "LR",
        rings=rings,
        stages=stages,
        start=start,
        classes=classes,
        styles=node_styles(drawing),
    )


def _stage(number: int, stage: str, is_start: bool) -> _Step:
    identifier, name = Verbatim(f"stage{number}"), stage.capitalize()
    if is_start:
        return _Step(identifier, quoted_label([([name], "b"), (["Proposed start"], None)]), "start")
    return _Step(identifier, quoted_label([([name], None)]), "unused")


def _ring(identifier: Verbatim, name: str, relation: str, steps: Steps) -> _Ring:
    nodes = [
        _Step(
            Verbatim(f"{identifier}_{step}"),
            quoted_label(
                [([step], "b"), *(([fact.text], "b" if fact.tone else None) for fact in facts or [_MISSING])]
            ),
            "missing" if all(fact.is_gap for fact in facts) else "step",
        )
        for step, facts in steps.items()
    ]
    return _Ring(identifier, quoted_label([([name], "b")]), quoted_label([([relation], None)]), nodes)
