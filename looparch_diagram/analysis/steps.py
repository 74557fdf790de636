"""A loop as its six steps, from whatever is known of it. What is not known stays empty."""

import re
from collections.abc import Mapping

from looparch_diagram.analysis.facts import (
    Fact,
    approval_facts,
    assumed_directions,
    folded_trigger_facts,
    gate_facts,
    limit_facts,
    start_facts,
    stop_facts,
)
from looparch_diagram.analysis.view import View
from looparch_diagram.errors import UsageError
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.blueprint import STEPS, Card, Prose
from looparch_diagram.model.contract import Contract
from looparch_diagram.model.loop import LINK_LABELS, AccessKind, Loop, links_of
from looparch_diagram.words import count, listed, one_line

Steps = Mapping[str, list[Fact]]


def only_loop(view: View) -> Loop:
    """The loop that a card view of `view` shows."""
    loops = [loop for loop in view.loops if ("loop", loop.id) == view.focus] or view.loops
    if len(loops) != 1:
        raise UsageError(
            f"`--view card` draws one loop, and this view has {count(len(loops), 'loop')}",
            hint="choose one with `--focus ID`, or draw them all with `--each loop`",
        )
    return loops[0]


def card_steps(card: Card | None) -> dict[str, list[Fact]]:
    fields = card.fields if card else {}
    return {
        step: [Fact(None, line, is_gap=fields[step].is_gap) for line in fields[step].text.split("\n")]
        if step in fields
        else []
        for step in STEPS
    }


def loop_steps(architecture: Architecture, loop: Loop) -> Steps:
    written = card_steps(loop.attached_blueprint.card if loop.attached_blueprint else None)
    declared = declared_steps(architecture, loop)
    return {step: _merged(written[step], declared[step]) for step in STEPS}


def _merged(written: list[Fact], declared: list[Fact]) -> list[Fact]:
    """Says each thing once, since a card that was exported from its loop restates the declared facts."""
    sentences, kept = [fact.sentence for fact in declared], []
    for line in written:
        padded = f" {line.text} "
        for sentence in filter(line.text.__contains__, sentences):
            padded = re.sub(rf"(^ |^ - |[.!?。] ){re.escape(sentence)} ", r"\1", padded, count=1)
        if (text := padded.strip()) != "-" and text:
            kept.append(Fact(None, text, is_gap=line.is_gap or Prose(text).is_gap))
    said = one_line(" ".join(fact.text for fact in kept))
    return kept + [fact for fact in declared if fact.glyph or one_line(fact.text) not in said]


def declared_steps(architecture: Architecture, loop: Loop) -> Steps:
    """What the architecture and the contract say, without the blueprint."""
    steps: dict[str, list[Fact]] = {step: [] for step in STEPS}
    steps["When"] += folded_trigger_facts(loop) + start_facts(loop)
    if loop.prompt:
        steps["Do"].append(Fact(None, loop.prompt))
    if not loop.stands_alone:
        steps["See"] += _link_facts(architecture, loop, "observe")
        steps["Do"] += _link_facts(architecture, loop, "act")
    tools = ("none",) if loop.limits_tools and not loop.tools else loop.tools
    steps["Do"] += _listing("wrench", "Tools", tools) + _listing("cpu", "Model", (loop.model or "",))
    steps["Check"] += approval_facts(loop)
    steps["Stop"] += limit_facts(loop.limits)
    if loop.attached_contract:
        for step, facts in contract_steps(loop.attached_contract, has_prompt=bool(loop.prompt)).items():
            steps[step] = facts + steps[step] if step == "Do" and not loop.prompt else steps[step] + facts
    return steps


def _link_facts(architecture: Architecture, loop: Loop, kind: AccessKind) -> list[Fact]:
    """The systems of one direction, and then how it uses each, where that is known."""
    systems = architecture.index.systems
    links = tuple(sorted(link for link in links_of(loop) if link.kind in (kind, "both")))
    names = [
        systems[link.system].name + (" (assumed)" if kind in assumed_directions(loop, link) else "")
        for link in links
    ]
    glyph = "eye" if kind == "observe" else "pencil"
    facts = [Fact(glyph, f"{LINK_LABELS[kind].capitalize()} {listed(names) or 'no system'}", links=links)]
    for access in sorted(loop.link_details, key=lambda access: access.system):
        if access.kind == kind and access.how:
            facts.append(Fact(glyph, f"{systems[access.system].name}: {access.how}"))
    return facts


def contract_steps(contract: Contract, has_prompt: bool) -> Steps:
    connectors = tuple(
        f"{name} (read-only)" if name in contract.read_only else name for name in contract.connectors
    )
    do = _listing("sparkles", "Skills", contract.skills)
    if contract.goal:
        do.insert(0, Fact("target", f"Goal: {contract.goal}") if has_prompt else Fact(None, contract.goal))
    if contract.command:
        approval = "needs approval" if contract.needs_approval else "needs no approval"
        do.append(Fact("terminal", f"Governed command ({approval}): {contract.command}"))
    return {
        "See": _listing("plug", "Connectors", connectors)
        + [Fact("file-input", text) for text in contract.inputs],
        "Do": do,
        "Check": gate_facts(contract),
        "Stop": stop_facts(contract),
        "Leave": _listing("database", "State", (contract.state_spine,))
        + _listing("inbox", "Triage", contract.triage_outputs),
    }


def _listing(glyph: str, label: str, items: tuple[str, ...]) -> list[Fact]:
    return [Fact(glyph, f"{label}: {', '.join(items)}")] if any(items) else []
