"""The card view as a Mermaid flowchart."""

from collections import defaultdict
from typing import NamedTuple

from looparch_diagram.analysis.facts import Fact, starting_stage
from looparch_diagram.analysis.steps import Steps, card_steps, loop_steps, only_loop
from looparch_diagram.model.blueprint import CHILD_DECISION, STAGES
from looparch_diagram.model.index import CardKey
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.mermaid.looks import node_styles
from looparch_diagram.renderers.mermaid.syntax import front_matter_title, label, mermaid_text_of, node_id
from looparch_diagram.renderers.templating import Verbatim, fill

_MISSING = Fact(None, "Missing")


class _Node(NamedTuple):
    id: Verbatim
    label: Verbatim
    look: str


class _Ring(NamedTuple):
    id: Verbatim
    label: Verbatim
    relation: Verbatim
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
            label(
                [([stage.capitalize()], "b"), (["Proposed start"], None)]
                if stage == start
                else [([stage.capitalize()], None)]
            ),
            "start" if stage == start else "unused",
        )
        for n, stage in enumerate(STAGES, 1)
    ]
    classes = defaultdict(list)
    for node in (*(step for ring in rings for step in ring.steps), *stages):
        classes[node.look].append(node.id)
    return fill(
        "card.mmd.j2",
        mermaid_text_of,
        title=front_matter_title(whole.name),
        direction=drawing.style.direction,
        across="TB" if drawing.style.direction == "LR" else "LR",
        rings=rings,
        stages=stages,
        start=start,
        classes=classes,
        styles=node_styles(drawing),
    )


def _ring(identifier: Verbatim, name: str, relation: str, steps: Steps) -> _Ring:
    nodes = [
        _Node(
            Verbatim(f"{identifier}_{step}"),
            label(
                [([step], "b"), *(([fact.text], "b" if fact.tone else None) for fact in facts or [_MISSING])]
            ),
            "missing" if all(fact.is_gap for fact in facts) else "step",
        )
        for step, facts in steps.items()
    ]
    return _Ring(identifier, label([([name], "b")]), label([([relation], None)]), nodes)
