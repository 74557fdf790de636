"""The card view as a Mermaid flowchart."""

from collections import defaultdict
from typing import NamedTuple

from looparch_diagram.analysis.facts import starting_stage
from looparch_diagram.analysis.steps import Steps, card_steps, loop_steps, only_loop
from looparch_diagram.layout import theme
from looparch_diagram.model.blueprint import CHILD_DECISION, STAGES
from looparch_diagram.model.index import CardKey
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.mermaid_syntax import front_matter_title, mermaid_label, node_id
from looparch_diagram.renderers.templating import Verbatim, fill


class _Node(NamedTuple):
    id: Verbatim
    name: str
    texts: list[str]
    look: str


class _Ring(NamedTuple):
    id: Verbatim
    name: str
    relation: str
    steps: list[_Node]


def card_text(drawing: Drawing) -> str:
    whole, loop = drawing.view.whole, only_loop(drawing.view)
    rings = [_ring(node_id(CardKey("loop", loop.id)), loop.name, "", loop_steps(whole, loop))]
    for number, child in enumerate(loop.attached_blueprint.children if loop.attached_blueprint else (), 1):
        relation = f"child: {child.fields[CHILD_DECISION].text}"
        rings.append(_ring(Verbatim(f"child{number}"), child.title or "Child", relation, card_steps(child)))
    start = starting_stage(loop)
    stages = [
        _Node(
            Verbatim(f"stage{n}"),
            stage.capitalize(),
            ["Proposed start"] * (stage == start),
            "start" if stage == start else "unused",
        )
        for n, stage in enumerate(STAGES, 1)
    ]
    classes = defaultdict(list)
    for node in (*(step for ring in rings for step in ring.steps), *stages):
        classes[node.look].append(node.id)
    return fill(
        "card.mmd.j2",
        mermaid_label,
        title=front_matter_title(whole.name),
        direction=drawing.style.direction,
        across="TB" if drawing.style.direction == "LR" else "LR",
        rings=rings,
        stages=stages,
        start=start,
        classes=classes,
        looks=theme.MERMAID_LOOKS,
    )


def _ring(identifier: Verbatim, name: str, relation: str, steps: Steps) -> _Ring:
    nodes = [
        _Node(
            Verbatim(f"{identifier}_{step}"),
            step,
            [fact.text for fact in facts] or ["Missing"],
            "missing" if all(fact.is_gap for fact in facts) else "loop",
        )
        for step, facts in steps.items()
    ]
    return _Ring(identifier, name, relation, nodes)
