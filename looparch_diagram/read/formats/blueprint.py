"""Markdown to blueprints and cards, checked against the rules of the Loop Blueprint reference."""

import re
from collections.abc import Iterator

from looparch_diagram import limits
from looparch_diagram.errors import Finding
from looparch_diagram.model import blueprint as terms
from looparch_diagram.model.blueprint import CARD, ENVELOPES, HANDOFF, ROLLOUT, Blueprint, LoopCard
from looparch_diagram.read.formats.blueprint_draft import BlueprintDraft, CardDraft, drafts_of
from looparch_diagram.read.formats.document import BlueprintFile, in_order
from looparch_diagram.read.syntax.markdown_outline import outline
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.tree import Mapping, Node, Scalar, Sequence
from looparch_diagram.words import listed, nearest, quoted

# A line, a rule, a message and a fix.
_Mistake = tuple[int, str, str, str]


def read_blueprints(source: Source) -> BlueprintFile:
    if source.line_at(len(source.text)) > limits.MARKDOWN_LINES:
        message = f"the file has more than the limit of {limits.MARKDOWN_LINES:,} lines of Markdown"
        raise source.refusal(0, "limit", message, "keep each blueprint in a file of its own")
    drafts = drafts_of(outline(source))
    if not drafts:
        labels = listed(f"`{step}:`" for step in terms.STEPS)
        hint = f"a card is a heading and then {labels}; to fill markers, use `looparch embed`"
        raise source.refusal(0, "unsupported", "this Markdown holds no loop card or blueprint", hint)
    blueprints = [_blueprint(draft) for draft in drafts]
    findings: list[Finding] = []
    for draft, blueprint in zip(drafts, blueprints, strict=True):
        for line, rule, message, hint in _mistakes(draft, blueprint):
            written = _line(source, line)
            findings.append(source.finding(written.start, written.end, rule, message, hint))
    root = Sequence(0, 0, [_positions(source, draft) for draft in drafts])
    return BlueprintFile(source=source, root=root, errors=in_order(findings), blueprints=tuple(blueprints))


def _parent_and_children(draft: BlueprintDraft) -> tuple[CardDraft | None, list[CardDraft]]:
    """Sorts cards. The parent is the one that says so, or else the first that is no child."""
    candidates = [
        card for card in draft.cards if not card.is_child and terms.CHILD_DECISION not in card.fields
    ]
    parent = next((card for card in candidates if card.is_parent), next(iter(candidates), None))
    return parent, [card for card in draft.cards if card is not parent]


def _blueprint(draft: BlueprintDraft) -> Blueprint:
    def card(written: CardDraft) -> LoopCard:
        return LoopCard(
            title=written.title,
            fields={label: entry.prose for label, entry in written.fields.items()},
            unread="\n".join(entry.prose.text for entry in written.unread),
        )

    parent, children = _parent_and_children(draft)
    unread = {entry for written in draft.cards for entry in written.unread}
    return Blueprint(
        title=draft.title or (parent.title if parent else None),
        fields={label: entry.prose for label, entry in draft.fields.items()},
        card=card(parent) if parent else None,
        children=tuple(map(card, children)),
        envelopes=tuple(entry.prose for entry in draft.envelopes),
        remarks="\n".join(entry.prose.text for entry in draft.remarks if entry not in unread),
    )


def _mistakes(draft: BlueprintDraft, blueprint: Blueprint) -> Iterator[_Mistake]:
    for again, first in (pair for part in (draft, *draft.cards) for pair in part.repeats):
        message = f"`{again.label}` is given twice; the first is on line {first.line}"
        yield again.line, "duplicate-key", message, "keep one of them"
    parent, children = _parent_and_children(draft)
    for card in draft.cards:
        yield from _card_mistakes(card, draft)
    for child in children:
        if terms.CHILD_DECISION not in child.fields or not child.fields[terms.CHILD_DECISION].prose.text:
            hint = (
                f"put `{terms.CHILD_DECISION}:` before its card; "
                "write `needs more evidence` if there is none yet"
            )
            yield child.line, "blueprint", f"the child {_named(child)} has no discovery decision", hint
    if children and not parent:
        hint = "add a card that coordinates the children"
        yield children[0].line, "blueprint", "this composition has no parent card", hint
    yield from _vocabulary_mistakes(draft)
    if draft.is_blueprint:
        yield from _section_mistakes(draft, blueprint.term(terms.COMPLETENESS))


def _card_mistakes(card: CardDraft, draft: BlueprintDraft) -> Iterator[_Mistake]:
    for step in terms.STEPS:
        gap = "missing validation evidence" if step == "Check" else "missing evidence: …"
        hint = f"add a line that starts with `{step}:`; if it is not known, write `{step}: {gap}`"
        if step not in card.fields:
            yield card.line, "missing-key", f"the card {_named(card)} has no `{step}`", hint
        elif not card.fields[step].prose.text:
            yield card.fields[step].line, "missing-key", f"`{step}` is empty", f"fill it in, or write `{gap}`"
    owner = card.fields.get("Owner")
    if owner and owner.prose.is_none:
        decision = card.fields.get(terms.CHILD_DECISION) or draft.fields.get(terms.DECISION)
        is_skipped = (
            decision.prose.term(("skip",)) if decision else re.search(r"(?i)decision: skip", owner.prose.text)
        )
        if not is_skipped:
            hint = (
                "name the mechanism that owns the loop; "
                "only a skipped one has `none — Discovery decision: Skip`"
            )
            yield owner.line, "blueprint", "`Owner: none` needs the discovery decision Skip", hint


def _vocabulary_mistakes(draft: BlueprintDraft) -> Iterator[_Mistake]:
    for label, vocabulary in terms.VOCABULARIES.items():
        entry = draft.fields.get(label)
        if entry and not entry.prose.term(vocabulary) and not (label == terms.STAGE and entry.prose.is_gap):
            # Only a small typo gets a suggestion: `granted` is near `not granted`, and means the opposite.
            meant = nearest(entry.prose.text, vocabulary, cutoff=0.8)
            choices = listed(map(quoted, vocabulary), "or")
            hint = f"did you mean {quoted(meant)}?" if meant else f"write {choices}"
            yield entry.line, "invalid-value", f"`{label}` cannot be {quoted(entry.prose.text)}", hint


def _section_mistakes(draft: BlueprintDraft, completeness: str | None) -> Iterator[_Mistake]:
    has_handoff = HANDOFF in draft.sections or not draft.fields.keys().isdisjoint(terms.HANDOFF_LABELS)
    required = [terms.COMPLETENESS, terms.DECISION]
    if has_handoff:
        required.append(terms.AUTHORITY)
    for label in required:
        if label not in draft.fields or (label == terms.DECISION and not draft.fields[label].prose.text):
            line = draft.sections.get(HANDOFF, draft.line) if label == terms.AUTHORITY else draft.line
            yield line, "missing-key", f"the blueprint has no `{label}`", f"add `- {label}: …`"
    if not has_handoff:
        hint = f"end it with that heading, and {listed(f'`{label}:`' for label in terms.HANDOFF_LABELS)}"
        yield draft.line, "blueprint", f"the blueprint has no `{HANDOFF}` section", hint
    if completeness == "not applicable":
        lines = {
            CARD: [card.line for card in draft.cards],
            ROLLOUT: [entry.line for label, entry in draft.fields.items() if label in terms.ROLLOUT_LABELS],
        }
        present = {section: found[0] for section, found in lines.items() if found} | draft.sections
        for section in filter(present.__contains__, (CARD, ENVELOPES, ROLLOUT)):
            message = f"a blueprint that is `not applicable` has no `{section}`"
            yield present[section], "blueprint", message, "remove it, or make the completeness `partial`"
    if completeness == "reviewable":
        yield from _missing_evidence(draft)


def _missing_evidence(draft: BlueprintDraft) -> Iterator[_Mistake]:
    hint = "supply it, or make the completeness `partial`"
    if not draft.cards:
        line = draft.fields[terms.COMPLETENESS].line
        yield line, "blueprint", f"a `reviewable` blueprint needs a `{CARD}`", hint
    on_cards = (entry for card in draft.cards for entry in card.fields.values())
    for entry in (*draft.fields.values(), *draft.envelopes, *draft.remarks, *on_cards):
        is_listed = entry.label == terms.GAPS and not entry.prose.is_none
        is_blank = entry.label in terms.SUMMARY_LABELS[2:] and not entry.prose.text
        if is_listed or is_blank or entry.prose.has_gap:
            yield entry.line, "blueprint", "the blueprint is `reviewable`, but evidence is missing here", hint


def _named(card: CardDraft) -> str:
    return quoted(card.title) if card.title else "here"


def _line(source: Source, line: int) -> Scalar:
    start, end = source.line_span(line)
    text = source.text[start:end]
    return Scalar(end - len(text.lstrip()), end, text.strip(), plain=False)


def _positions(source: Source, draft: BlueprintDraft) -> Node:
    """A tree of where each field stands, by which lint rules point into the text."""

    def mapping(line: int, lines: dict[str, int]) -> Mapping:
        written = {label: _line(source, number) for label, number in lines.items()}
        first = _line(source, line)
        return Mapping(first.start, first.end, written, dict(written))

    node = mapping(draft.line, {label: entry.line for label, entry in draft.fields.items()} | draft.sections)
    parent, children = _parent_and_children(draft)
    lines = {}
    for index, child in enumerate(children):
        lines[f"child {index}"] = (child.fields.get(terms.CHILD_DECISION) or child).line
    for index, card in enumerate([parent, *children] if parent else children):
        lines[f"owner {index}"] = (card.fields.get("Owner") or card).line
        if card.unread:
            lines[f"unread {index}"] = card.unread[0].line
    for key, line in lines.items():
        node.values[key] = node.keys[key] = _line(source, line)
    return node
