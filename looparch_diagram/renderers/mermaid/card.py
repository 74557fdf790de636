"""The card view as a Mermaid flowchart."""

from collections import defaultdict
from typing import NamedTuple

from looparch_diagram.analysis.facts import Fact, starting_stage
from looparch_diagram.analysis.steps import Steps, card_steps, loop_steps, only_loop
from looparch_diagram.model.blueprint import CHILD_DECISION, STAGES
from looparch_diagram.model.index import CardKey
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.mermaid.looks import node_styles
from looparch_diagram.renderers.mermaid.syntax import escaped, front_matter_title, node_id, quoted_label
from looparch_diagram.renderers.templating import Verbatim, fill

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


def card_text(drawing: Drawing) -> str:
    whole, loop = drawing.view.whole, only_loop(drawing.view)
    rings = [_ring(node_id(CardKey("loop", loop.id)), loop.name, "", loop_steps(whole, loop))]
    for number, child in enumerate(loop.attached_blueprint.children if loop.attached_blueprint else (), 1):
        relation = f"child: {child.fields[CHILD_DECISION].text}"
        rings.append(_ring(Verbatim(f"child{number}"), child.title or "Child", relation, card_steps(child)))
    start = starting_stage(loop)
    stages = [_stage(number, stage, stage == start) for number, stage in enumerate(STAGES, 1)]
    classes = defaultdict(list)
    for node in (*(step for ring in rings for step in ring.steps), *stages):
        classes[node.look].append(node.id)
    return fill(
        "card.mmd.j2",
        escaped,
        title=front_matter_title(whole.name),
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
