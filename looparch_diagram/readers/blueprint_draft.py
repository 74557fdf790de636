"""Sorts an outline's headings and fields into blueprints and cards, keeping their lines."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from looparch_diagram.model.blueprint import CARD_LABELS, CHILD_DECISION, COMPLETENESS, DECISION, STEPS
from looparch_diagram.readers.markdown_outline import Entry, Heading

CARD, ENVELOPES, ROLLOUT, HANDOFF = (
    "Contract card",
    "Conditional envelopes",
    "Evaluation and rollout",
    "Handoff",
)
_BLUEPRINT = "Loop blueprint"
_SECTIONS = {name.casefold(): name for name in (_BLUEPRINT, CARD, ENVELOPES, ROLLOUT, HANDOFF)}
_SECTION = re.compile(rf"(?:\d+\. )?({'|'.join(_SECTIONS)})(?: ?[:—–(-] ?(.*?)\)?)?", re.IGNORECASE)
_PARENT = re.compile(r"\b(?:parent|coordination)\b", re.IGNORECASE)
_CHILD = re.compile(r"^child\b(?: loop)?(?: \d+)?[ :—–-]*", re.IGNORECASE)


@dataclass
class CardDraft:
    title: str | None
    line: int
    is_declared: bool = False
    is_parent: bool = False
    is_child: bool = False
    fields: dict[str, Entry] = field(default_factory=dict)

    @property
    def is_card(self) -> bool:
        """Ordinary prose has a `See:` or an `Owner:` now and then."""
        steps = [label for label in self.fields if label in STEPS]
        return self.is_declared or len(steps) > 2 or (len(steps) == 2 and steps[0] == "When")


@dataclass
class Draft:
    title: str | None
    line: int
    is_blueprint: bool
    fields: dict[str, Entry] = field(default_factory=dict)
    sections: dict[str, int] = field(default_factory=dict)
    cards: list[CardDraft] = field(default_factory=list)
    envelopes: list[Entry] = field(default_factory=list)
    # Each field that was given again, with its first.
    repeats: list[tuple[Entry, Entry]] = field(default_factory=list)


def is_section_name(heading: str) -> bool:
    return _SECTION.fullmatch(heading) is not None


def drafts_of(items: Iterable[Heading | Entry]) -> list[Draft]:
    """One for each blueprint, each composition and each bare card."""
    sorter = _Sorter()
    for item in items:
        sorter.heading(item) if isinstance(item, Heading) else sorter.entry(item)
    bare, *blueprints = sorter.drafts
    for draft in sorter.drafts:
        draft.cards = [card for card in draft.cards if card.is_card]
    if any(card.is_child or CHILD_DECISION in card.fields for card in bare.cards):
        return [bare, *blueprints]
    lone = [
        Draft(
            card.title,
            card.line,
            False,
            cards=[card],
            repeats=[pair for pair in bare.repeats if pair[1] in card.fields.values()],
        )
        for card in bare.cards
    ]
    return lone + blueprints


class _Sorter:
    def __init__(self) -> None:
        self.drafts = [Draft(None, 1, is_blueprint=False)]
        # The last heading that is a name, if nothing has taken it yet.
        self._name: Heading | None = None
        self._section: str | None = None
        self._card: CardDraft | None = None
        self._decision: Entry | None = None

    def heading(self, heading: Heading) -> None:
        found = _SECTION.fullmatch(heading.text.strip())
        section = _SECTIONS[found[1].casefold()] if found else None
        if self._decision and self._card and self._card.fields and section != CARD:
            # Written after its own card, in place of before it.
            self._card.fields.setdefault(CHILD_DECISION, self._decision)
            self._decision = None
        if self._card and not self._card.fields and not section:
            self.drafts[-1].cards.remove(self._card)  # A heading over several named cards.
        self._section, self._card = section, None
        if not found or found[2]:
            self._name = Heading(heading.level, found[2] if found else heading.text, heading.line)
        if section == _BLUEPRINT:
            self._start_blueprint(heading.line)
        elif section:
            self.drafts[-1].sections.setdefault(section, heading.line)
        if section == CARD:
            self._start_card(heading.line).is_declared = True

    def entry(self, entry: Entry) -> None:
        draft = self.drafts[-1]
        if entry.label == COMPLETENESS and (
            not draft.is_blueprint or (COMPLETENESS in draft.fields and self._name)
        ):
            draft = self._start_blueprint(entry.line)
        if self._section == ENVELOPES:
            draft.envelopes.append(entry)
        elif entry.label == CHILD_DECISION or (
            entry.label == DECISION and DECISION in draft.fields and draft.cards
        ):
            self._decision = entry
        elif entry.label in CARD_LABELS:
            card = self._card
            if card is None or (entry.label == "When" and "When" in card.fields):
                card = self._start_card(entry.line)
            if self._decision and not card.fields.keys() & set(STEPS):
                card.fields[CHILD_DECISION], self._decision = self._decision, None
            self._add(card.fields, entry)
        elif entry.label:
            self._add(draft.fields, entry)

    def _add(self, fields: dict[str, Entry], entry: Entry) -> None:
        first = fields.setdefault(entry.label or "", entry)
        if first is not entry:
            self.drafts[-1].repeats.append((entry, first))

    def _start_blueprint(self, line: int) -> Draft:
        self.drafts.append(Draft(self._name.text if self._name else None, line, is_blueprint=True))
        self._name = None
        return self.drafts[-1]

    def _start_card(self, line: int) -> CardDraft:
        name = self._name.text if self._name else ""
        is_child = _CHILD.match(name) is not None
        self._card = CardDraft(
            title=_CHILD.sub("", name) or name or None,
            line=self._name.line if self._name else line,
            is_parent=not is_child and _PARENT.search(name) is not None,
            is_child=is_child,
        )
        self._name = None
        self.drafts[-1].cards.append(self._card)
        return self._card
