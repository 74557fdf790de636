"""The sheet of the card view: a loop as its six steps. What is not known of a step stays empty."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from looparch_diagram.analysis.view import View
from looparch_diagram.errors import UsageError
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.blueprint import CHILD_DECISION, COMPLETENESS, DECISION, STEPS, LoopCard, Prose
from looparch_diagram.model.contract import Contract
from looparch_diagram.model.loop import LINK_LABELS, AccessKind, Link, Loop, links_of
from looparch_diagram.sheet import cards
from looparch_diagram.sheet.cards import LinkNote, SystemCard
from looparch_diagram.sheet.facts import Fact, Facts, legend_of
from looparch_diagram.sheet.headings import Heading, heading_of
from looparch_diagram.sheet.topics import ABOVE_THE_STEPS, IN_THE_STEPS, facts_of, starting_stage
from looparch_diagram.words import count, listed, one_line

Steps = Mapping[str, list[Fact]]
# A prompt that a workflow holds can run to pages.
_LONGEST_PROMPT = 600


class Ring(NamedTuple):
    """The six steps of a loop, or of a child in its blueprint."""

    name: str
    steps: Steps
    about: Facts = ()
    # Why a child is a loop of its own.
    decision: str = ""


class CycleSheet(NamedTuple):
    heading: Heading
    loop: str
    ring: Ring
    children: tuple[Ring, ...]
    # The stage at which its rollout starts.
    stage: str | None
    # For the badges of the steps.
    systems: tuple[SystemCard, ...] = ()
    links: Mapping[Link, LinkNote] = {}
    legend: Facts = ()


def only_loop(view: View) -> Loop:
    """The loop that a card view of `view` shows."""
    loops = [loop for loop in view.loops if ("loop", loop.id) == view.focus] or view.loops
    if len(loops) != 1:
        raise UsageError(
            f"`--view card` draws one loop, and this view has {count(len(loops), 'loop')}",
            hint="choose one with `--focus ID`, or draw them all with `--each loop`",
        )
    return loops[0]


def bare_cycle_sheet(view: View) -> CycleSheet:
    """The steps and the stage alone, which is all that Mermaid shows."""
    whole, loop = view.whole, only_loop(view)
    children = tuple(
        Ring(child.title or "", _card_steps(child), decision=child.fields[CHILD_DECISION].text)
        for child in _children(loop)
    )
    ring = Ring(loop.name, loop_steps(whole, loop))
    return CycleSheet(Heading(whole.name, None, ""), loop.id, ring, children, starting_stage(loop))


def cycle_sheet(view: View) -> CycleSheet:
    whole, loop = view.whole, only_loop(view)
    blueprint, steps = loop.attached_blueprint, loop_steps(whole, _with_short_prompt(loop))
    about = []
    if loop.description and loop.description not in (fact.text for fact in steps["Do"]):
        about.append(Fact(None, loop.description))
    if loop.owner:
        about.append(Fact("users", f"Team: {loop.owner}"))
    about += facts_of(loop, *ABOVE_THE_STEPS)
    if blueprint:
        about += _labelled("clipboard-check", blueprint.fields, COMPLETENESS, DECISION)
        about += _about(blueprint.card)
    links = [] if loop.stands_alone else sorted(links_of(loop))
    systems = tuple(cards.system_card(whole.index.systems[link.system]) for link in links)
    return CycleSheet(
        heading=heading_of(view, _subtitle(whole, loop)),
        loop=loop.id,
        ring=Ring(loop.name, steps, tuple(about)),
        children=tuple(Ring(each.title or "", _card_steps(each), _about(each)) for each in _children(loop)),
        stage=starting_stage(loop),
        # A badge tells no role, which other loops have a part in.
        systems=tuple(system._replace(role="unused") for system in systems),
        links=cards.link_notes(view, links),
        legend=legend_of(*(system.flags for system in systems)),
    )


def _subtitle(whole: Architecture, loop: Loop) -> str:
    """It has no count, so that the picture stays fresh when another team adds a loop."""
    sources = [] if loop.stands_alone else ["the architecture"]
    sources += ["a Loop Contract"] if loop.attached_contract else []
    if blueprint := loop.attached_blueprint:
        sources.append("a loop card" if blueprint.is_bare else "a Loop Blueprint")
    others = " Leaves out the other loops." if len(whole.loops) > 1 else ""
    return f"One loop's cycle, from {listed(sources)}.{others}"


def _children(loop: Loop) -> tuple[LoopCard, ...]:
    return loop.attached_blueprint.children if loop.attached_blueprint else ()


def _with_short_prompt(loop: Loop) -> Loop:
    """Only the start of a long prompt, if the reader can find the rest in a file."""
    if len(loop.prompt) <= _LONGEST_PROMPT or not (place := loop.prompt_file or loop.source):
        return loop
    start = loop.prompt[:_LONGEST_PROMPT].rsplit(maxsplit=1)[0]
    return replace(loop, prompt=f"{start} … (continues; see {place})")


def _labelled(glyph: str, fields: Mapping[str, Prose], *labels: str) -> Facts:
    return tuple(Fact(glyph, f"{label}: {fields[label].text}") for label in labels if label in fields)


def _about(card: LoopCard | None) -> Facts:
    fields = card.fields if card else {}
    decision = _labelled("clipboard-check", fields, CHILD_DECISION)
    return decision + _labelled("cog", fields, "Owner", "Primitives")


def _card_steps(card: LoopCard | None) -> dict[str, list[Fact]]:
    fields = card.fields if card else {}
    return {
        step: [Fact(None, line, is_gap=fields[step].is_gap) for line in fields[step].text.split("\n")]
        if step in fields
        else []
        for step in STEPS
    }


def loop_steps(architecture: Architecture, loop: Loop) -> Steps:
    written = _card_steps(loop.attached_blueprint.card if loop.attached_blueprint else None)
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
    if loop.prompt:
        steps["Do"].append(Fact(None, loop.prompt))
    if not loop.stands_alone:
        steps["See"] += _link_facts(architecture, loop, "observe")
        steps["Do"] += _link_facts(architecture, loop, "act")
    for step, topics in IN_THE_STEPS.items():
        steps[step] += facts_of(loop, *topics, labelled=True)
    if loop.attached_contract:
        for step, facts in contract_steps(loop.attached_contract, has_prompt=bool(loop.prompt)).items():
            steps[step] = facts + steps[step] if step == "Do" and not loop.prompt else steps[step] + facts
    return steps


def _link_facts(architecture: Architecture, loop: Loop, kind: AccessKind) -> list[Fact]:
    """The systems of one direction, and then how it uses each, where that is known."""
    systems = architecture.index.systems
    links = tuple(sorted(link for link in links_of(loop) if link.kind in (kind, "both")))
    names = [
        systems[link.system].name + (" (assumed)" if kind in cards.assumed_of(loop, link) else "")
        for link in links
    ]
    glyph = "eye" if kind == "observe" else "pencil"
    facts = [Fact(glyph, f"{LINK_LABELS[kind].capitalize()} {listed(names) or 'no system'}", links=links)]
    for access in sorted(loop.link_details, key=lambda access: access.system):
        if access.kind == kind and access.how:
            facts.append(Fact(glyph, f"{systems[access.system].name}: {access.how}"))
    return facts


def contract_steps(contract: Contract, has_prompt: bool) -> Steps:
    """What a contract says beyond its gates and stops, which are topics."""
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
        "Leave": _listing("database", "State", (contract.state_spine,))
        + _listing("inbox", "Triage", contract.triage_outputs),
    }


def _listing(glyph: str, label: str, items: tuple[str, ...]) -> list[Fact]:
    return [Fact(glyph, f"{label}: {', '.join(items)}")] if any(items) else []
