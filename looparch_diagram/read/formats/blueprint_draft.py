"""Sorts an outline's headings and fields into blueprints and cards, keeping their lines."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from looparch_diagram.model import blueprint as terms
from looparch_diagram.model.blueprint import (
    BLUEPRINT,
    CARD,
    CHILD_DECISION,
    DECISION,
    ENVELOPES,
    ROLLOUT,
    STEPS,
)
from looparch_diagram.read.syntax.markdown_outline import Entry, Heading

_PARENT = re.compile(r"\b(?:parent|coordination)\b", re.IGNORECASE)
_ONLY_PARENT = re.compile(r"(?:(?:parent|coordination|card|loop)\W*)+", re.IGNORECASE)
_CHILD = re.compile(r"child(?: loop| card)?(?: \w\w?)?(?:\s*[:—–]\s*| - |$)", re.IGNORECASE)


@dataclass
class _Fields:
    """Labelled entries, as they are gathered."""

    fields: dict[str, Entry] = field(default_factory=dict, kw_only=True)
    # Each field that was given again, with its first.
    repeats: list[tuple[Entry, Entry]] = field(default_factory=list, kw_only=True)

    def add(self, entry: Entry) -> None:
        first = self.fields.setdefault(entry.label or "", entry)
        if first is not entry:
            self.repeats.append((entry, first))


@dataclass(eq=False)
class CardDraft(_Fields):
    """A card's entries, before they are checked."""

    title: str | None
    line: int
    is_declared: bool = False
    is_parent: bool = False
    is_child: bool = False
    # A blueprint's fields, such as a starting stage, written under a card that has no blueprint.
    extras: dict[str, Entry] = field(default_factory=dict)

    @property
    def unread(self) -> list[Entry]:
        return [paragraph for entry in self.fields.values() for paragraph in entry.unread]

    @property
    def is_card(self) -> bool:
        """Whether it has enough fields for a card.

        Ordinary prose has a `See:` or an `Owner:` now and then.
        """
        steps = [label for label in self.fields if label in STEPS]
        return self.is_declared or len(steps) > 2 or (len(steps) == 2 and steps[0] == "When")


@dataclass
class BlueprintDraft(_Fields):
    """A blueprint's entries and cards, before they are checked."""

    title: str | None
    line: int
    is_blueprint: bool
    sections: dict[str, int] = field(default_factory=dict)
    cards: list[CardDraft] = field(default_factory=list)
    envelopes: list[Entry] = field(default_factory=list)
    # Text that is none of these.
    remarks: list[Entry] = field(default_factory=list)


def drafts_of(items: Iterable[Heading | Entry]) -> list[BlueprintDraft]:
    """A draft for each blueprint, each composition and each bare card."""
    builder = _DraftBuilder()
    for item in items:
        if isinstance(item, Heading):
            builder.heading(item)
        else:
            builder.entry(item)
    builder.close_card()
    bare, *blueprints = builder.drafts
    for draft in builder.drafts:
        draft.cards = [card for card in draft.cards if card.is_card]
    if any(card.is_child or CHILD_DECISION in card.fields for card in bare.cards):
        bare.fields = bare.cards[0].extras
        return [bare, *blueprints]
    return [
        BlueprintDraft(card.title, card.line, False, cards=[card], fields=card.extras) for card in bare.cards
    ] + blueprints


class _DraftBuilder:
    """Sorts an outline's headings and entries into drafts."""

    def __init__(self) -> None:
        self.drafts = [BlueprintDraft(None, 1, is_blueprint=False)]
        # The last heading that is a name, if nothing has taken it yet.
        self._name: Heading | None = None
        self._section: Heading | None = None
        self._card: CardDraft | None = None
        self._decision: Entry | None = None

    def heading(self, heading: Heading) -> None:
        section, name = terms.section_of(heading.text)
        if not section and self._card and not self._card.fields:
            self.drafts[-1].cards.pop()  # That heading stood over named cards.
        self.close_card()
        if section or not self._section or heading.level <= self._section.level:
            self._section = Heading(heading.level, section, heading.line) if section else None
        if name:
            self._name = Heading(heading.level, name, heading.line)
        if section == BLUEPRINT:
            self._start_blueprint(heading.line)
        elif section:
            self.drafts[-1].sections.setdefault(section, heading.line)
        if section == CARD:
            self._start_card(heading.line).is_declared = True

    def close_card(self) -> None:
        """Ends the open card.

        A decision that waits is the next card's, unless a child just ended without one.
        """
        card, self._card = self._card, None
        is_child = card and card.fields and not card.is_parent and card is not self.drafts[-1].cards[0]
        if self._decision and card and is_child and CHILD_DECISION not in card.fields:
            card.fields[CHILD_DECISION], self._decision = self._decision, None

    def entry(self, entry: Entry) -> None:
        draft, section = self.drafts[-1], self._section and self._section.text
        is_another = terms.COMPLETENESS in draft.fields and self._name
        if entry.label == terms.COMPLETENESS and (is_another or not draft.is_blueprint):
            draft = self._start_blueprint(entry.line)
        if section == ROLLOUT and entry.label is None and entry.markdown.startswith("|"):
            entry.label = terms.MATRIX if terms.MATRIX not in draft.fields else None
        is_second_decision = entry.label == DECISION and DECISION in draft.fields and draft.cards
        if entry.label == CHILD_DECISION or is_second_decision:
            self._decision = entry
        elif section == ENVELOPES and self._is_envelope(entry):
            self._add_envelope(entry)
        elif entry.label in terms.CARD_LABELS:
            self._add_to_card(entry)
        elif entry.label and not draft.is_blueprint and draft.cards:
            draft.cards[-1].extras.setdefault(entry.label, entry)
        elif entry.label:
            draft.add(entry)
        else:
            draft.remarks.append(entry)

    def _is_envelope(self, entry: Entry) -> bool:
        starts_card = entry.label == "When" and self._name is not None
        return not (self._card or starts_card or entry.label in (*terms.ROLLOUT_LABELS, terms.AUTHORITY))

    def _add_envelope(self, entry: Entry) -> None:
        """Adds an envelope, which a heading of its own names if it has one."""
        is_headed = self._name and self._section and self._name.line > self._section.line
        text = f"{self._name.text}: {entry.whole}" if self._name and is_headed else entry.whole
        self.drafts[-1].envelopes.append(Entry(None, entry.line, entry.depth, text))

    def _add_to_card(self, entry: Entry) -> None:
        card = self._card
        if card is None or (entry.label == "When" and "When" in card.fields):
            self.close_card()
            card = self._start_card(entry.line)
        if self._decision and card.fields.keys().isdisjoint(STEPS):
            card.fields[CHILD_DECISION], self._decision = self._decision, None
        card.add(entry)

    def _start_blueprint(self, line: int) -> BlueprintDraft:
        self.drafts.append(BlueprintDraft(self._name.text if self._name else None, line, is_blueprint=True))
        self._name = self._card = None
        return self.drafts[-1]

    def _start_card(self, line: int) -> CardDraft:
        name = self._name.text if self._name else ""
        child = _CHILD.match(name)
        title = name[child.end() :] or name if child else name
        self._card = CardDraft(
            title=None if not title or _ONLY_PARENT.fullmatch(title) else title,
            line=self._name.line if self._name else line,
            is_parent=not child and _PARENT.search(name) is not None,
            is_child=child is not None,
        )
        self._name = None
        self.drafts[-1].cards.append(self._card)
        return self._card
