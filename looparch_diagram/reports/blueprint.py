"""A loop as the Markdown of a Loop Blueprint. Nothing is invented: a gap is written as one."""

import re
from collections.abc import Iterable, Mapping

from looparch_diagram.model import blueprint as terms
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.blueprint import Blueprint, LoopCard, Prose
from looparch_diagram.model.loop import Loop
from looparch_diagram.renderers.markdown import markdown_text
from looparch_diagram.renderers.templating import Verbatim, fill
from looparch_diagram.sheet.cycle import declared_steps
from looparch_diagram.sheet.facts import Fact
from looparch_diagram.sheet.topics import facts_of
from looparch_diagram.words import one_line

_NOTHING_SUPPLIED = Blueprint(title=None, fields={})
_WANTED = {
    "When": "what starts a turn",
    "See": "what the loop reads",
    "Do": "what the loop does",
    "Check": "how a result is verified",
    "Stop": "when a run passes, and when it gives up",
    "Leave": "what a run leaves behind",
    "Owner": "the kind of mechanism that owns the loop",
}
_NOT_RECORDED = "not recorded in any file"
_PLACEHOLDERS = {f"missing evidence: {wanted}" for wanted in (*_WANTED.values(), _NOT_RECORDED)}
_OWN_LABELS = {*terms.SUMMARY_LABELS, *terms.CARD_LABELS, *terms.ROLLOUT_LABELS}


def blueprint_markdown(architecture: Architecture, loop: Loop) -> str:
    supplied = loop.attached_blueprint or _NOTHING_SUPPLIED
    completeness = supplied.term(terms.COMPLETENESS) or "partial"
    has_design = completeness != "not applicable"
    # In a reviewable blueprint, an optional part that is absent was judged not to apply.
    fills_optional = completeness == "partial"

    known = _known_outside_card(loop, supplied)
    summary = _with_gaps(terms.SUMMARY_LABELS[1:], known)
    card = _card(architecture, loop, supplied.card, fills_optional) if has_design else {}
    rollout = _optional_section(terms.ROLLOUT_LABELS, known, fills_optional) if has_design else {}
    envelopes = _envelopes(architecture, loop, supplied) if has_design else []
    gaps = [label for label, text in (summary | card | rollout).items() if Prose(text).has_gap]
    gaps += [
        f"{label} of a child"
        for child in supplied.children
        for label, prose in child.fields.items()
        if prose.has_gap
    ]
    if completeness == "reviewable" and (gaps or any(Prose(text).has_gap for text in envelopes)):
        completeness = "partial"
    known[terms.GAPS] = _missing_evidence(supplied.fields.get(terms.GAPS), gaps)
    handoff = _optional_section(terms.HANDOFF_LABELS, known, fills_optional)
    return fill(
        "blueprint.md.j2",
        Verbatim,  # Every value is Markdown by now.
        title="" if terms.section_of(one_line(loop.name))[0] else markdown_text(loop.name),
        summary={terms.COMPLETENESS: completeness} | summary,
        card=card,
        children=[(markdown_text(child.title or "unnamed"), _fields(child)) for child in supplied.children],
        child_decision=terms.CHILD_DECISION,
        envelopes=envelopes,
        rollout=rollout,
        handoff=handoff,
    )


def _known_outside_card(loop: Loop, supplied: Blueprint) -> dict[str, str]:
    known = _known(supplied.fields) | {terms.AUTHORITY: "not granted"}
    if outcome := (loop.attached_contract and loop.attached_contract.goal) or loop.description:
        known.setdefault(terms.OUTCOME, markdown_text(outcome))
    owner = supplied.card and supplied.card.fields.get("Owner")
    if owner and (decision := re.search(r"(?i)decision: (skip)", owner.text)):
        known.setdefault(terms.DECISION, decision[1])
    if not supplied.term(terms.STAGE):
        known[terms.STAGE] = terms.STAGES[0]
    return known


def _known(fields: Mapping[str, Prose]) -> dict[str, str]:
    """Without the gaps that an earlier export wrote, which the other files may fill by now."""
    return {
        label: _written(prose)
        for label, prose in fields.items()
        if not (prose.is_unfilled or prose.text in _PLACEHOLDERS)
    }


def _missing_evidence(supplied: Prose | None, gaps: list[str]) -> str:
    """The author's own words, then each field that has a gap now."""
    written = _written(supplied).removesuffix(".").split("; ") if supplied and not supplied.is_none else []
    kept = [part for part in written if part and part.removesuffix(" of a child") not in _OWN_LABELS]
    return "; ".join([*kept, *dict.fromkeys(gaps)]) or "none"


def _written(prose: Prose) -> str:
    """Word for word. Further lines are indented, so that they stay with their field."""
    first, *rest = (prose.markdown or markdown_text(prose.text)).split("\n")
    return "\n  ".join(["", first, *rest] if first.startswith(("|", "- ")) else [first, *rest])


def _with_gaps(labels: Iterable[str], known: Mapping[str, str]) -> dict[str, str]:
    return {
        label: known.get(label) or f"missing evidence: {_WANTED.get(label, _NOT_RECORDED)}"
        for label in labels
    }


def _optional_section(
    labels: Iterable[str], known: Mapping[str, str], fills_optional: bool
) -> dict[str, str]:
    return _with_gaps((label for label in labels if fills_optional or label in known), known)


def _fields(card: LoopCard | None) -> dict[str, str]:
    return {label: _written(prose) for label, prose in card.fields.items()} if card else {}


def _joined(written: str, facts: Iterable[Fact]) -> str:
    """What was written, with the facts that it does not state yet."""
    sentences = (markdown_text(fact.sentence) for fact in facts)
    fresh = " ".join(sentence for sentence in sentences if sentence not in written)
    if not (fresh and written):
        return fresh or written
    if "\n" in written:
        return f"{written}\n  - {fresh}"
    # A gap that the author noted stays in view, after what is known.
    return f"{fresh} {written}" if Prose(written).is_gap else f"{written} {fresh}"


def _card(
    architecture: Architecture, loop: Loop, supplied: LoopCard | None, fills_optional: bool
) -> dict[str, str]:
    known = _known(supplied.fields) if supplied else {}
    for step, facts in declared_steps(architecture, loop).items():
        known[step] = _joined(known.get(step, ""), facts)
    wanted = {*terms.STEPS, *known}
    if fills_optional:
        wanted.add("Owner")
    return _with_gaps((label for label in terms.CARD_LABELS if label in wanted), known)


def _envelopes(architecture: Architecture, loop: Loop, supplied: Blueprint) -> list[str]:
    contract = loop.attached_contract
    is_automatic = any(trigger.type != "manual" for trigger in loop.triggers) or (
        contract and contract.trigger != "manual"
    )
    steps = declared_steps(architecture, loop)
    access = [fact for fact in steps["See"] + steps["Do"] if fact.glyph in ("wrench", "plug", "terminal")]
    derived = {
        "Automation": [*facts_of(loop, "each trigger")] if is_automatic else [],
        "State/replay": [fact for fact in steps["Leave"] if fact.glyph == "database"],
        "Access/approval": [*access, *facts_of(loop, "approval", "gates")],
        "Budget/recovery": [*facts_of(loop, "limits", "stops")],
    }
    envelopes = []
    for prose in supplied.envelopes:
        name = prose.text.partition(":")[0].capitalize()
        envelopes.append(_joined(_written(prose), derived.pop(name, ())))
    return envelopes + [f"{name}: {_joined('', facts)}" for name, facts in derived.items() if facts]
