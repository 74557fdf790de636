"""A Loop Blueprint, or a bare card: a loop's design, in its author's words."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

BLUEPRINT, CARD, ENVELOPES = "Loop blueprint", "Contract card", "Conditional envelopes"
ROLLOUT, HANDOFF = "Evaluation and rollout", "Handoff"
SECTIONS = (BLUEPRINT, CARD, ENVELOPES, ROLLOUT, HANDOFF)

STEPS = ("When", "See", "Do", "Check", "Stop", "Leave")
CARD_LABELS = (*STEPS, "Owner", "Primitives")

COMPLETENESS, DECISION, CHILD_DECISION = (
    "Blueprint completeness",
    "Discovery decision",
    "Child discovery decision",
)
OUTCOME, MATRIX, STAGE = "Target outcome", "Acceptance matrix", "Starting stage"
GAPS, AUTHORITY, NEXT = "Missing evidence", "Implementation authority", "Next owner or action"
SUMMARY_LABELS = (
    COMPLETENESS,
    DECISION,
    OUTCOME,
    "Evidence boundary",
    "Existing coverage",
    "Primary owner and handoff surface",
    "Runtime fit and complexity reason",
)
ROLLOUT_LABELS = (
    MATRIX,
    "Trials and negative controls",
    STAGE,
    "Promotion evidence, demotion/kill trigger, and rollback path",
)
HANDOFF_LABELS = (GAPS, AUTHORITY, NEXT)

# From the least autonomous to the most.
STAGES = ("manual rehearsal", "report-only", "human-gated side effects", "bounded autonomy")
VOCABULARIES = {
    COMPLETENESS: ("reviewable", "partial", "not applicable"),
    STAGE: STAGES,
    AUTHORITY: ("not granted", "separately granted outside this blueprint"),
}
DECISIONS = (
    "covered",
    "create/extend skill",
    "create skill",
    "extend skill",
    "automation",
    "hook/rule",
    "script",
    "command",
    "custom agent",
    "mcp-backed loop",
    "schedule-ready",
    "skip",
    "needs more evidence",
)

# Within a sentence, as in "stop on missing evidence", the words are no mark.
_GAP = r"(?im)(?:^|[.,:;(|—–-])\s*missing (?:validation evidence|evidence\s*(?:[:—–()|-]|\.?$))"
_SECTION = rf"(?i)(?:\d+\. )?({'|'.join(SECTIONS)})(?: ?([:—–(-]) ?(.*?)\)?)?"


def section_of(heading: str) -> tuple[str | None, str | None]:
    """The section that a heading opens, and the name that it gives. It may do either or both."""
    found = re.fullmatch(_SECTION, heading.strip())
    section = next(name for name in SECTIONS if name.casefold() == found[1].casefold()) if found else None
    if found and section in (BLUEPRINT, CARD):
        return section, found[3]
    return (section, None) if found and (found[2] == "(" or not found[3]) else (None, heading)


@dataclass(frozen=True)
class Prose:
    """A value as it reads, and as it was written."""

    text: str
    markdown: str = field(default="", compare=False)

    @property
    def bare(self) -> str:
        return self.text.replace("`", "")

    @property
    def is_unfilled(self) -> bool:
        """Whether it is still a template's blank."""
        return self.bare.casefold() in ("...", "…", "todo", "todo.", "tbd", "tbd.")

    @property
    def is_gap(self) -> bool:
        """Whether it only says that something is not known."""
        marks = ("missing evidence", "missing validation evidence")
        return self.is_unfilled or self.bare.casefold().startswith(marks)

    @property
    def has_gap(self) -> bool:
        return self.is_gap or re.search(_GAP, self.bare) is not None

    @property
    def is_none(self) -> bool:
        """Whether it says "none", and takes nothing back."""
        return (
            re.fullmatch(r"(?i)none\b(?!.*\b(?:except|but|however|apart|other than)\b).*", self.bare)
            is not None
        )

    def term(self, vocabulary: tuple[str, ...]) -> str | None:
        """The word that it opens with. A reason may follow after a dash, a bracket or other punctuation."""
        opening = (
            re.split(r"\s[-–]\s|[—(;,.:\n]", self.bare, maxsplit=1)[0].casefold().replace("-", " ").split()
        )
        return next((term for term in vocabulary if term.replace("-", " ").split() == opening), None)


@dataclass(frozen=True, kw_only=True)
class LoopCard:
    """A blueprint's account of one loop, in labelled fields. It is not a picture's card."""

    title: str | None
    # By label, with a child's discovery decision among them.
    fields: Mapping[str, Prose] = field(hash=False)
    # Paragraphs after the last field, which may be more of it or a closing remark. They are not drawn.
    unread: str = field(default="", compare=False)


@dataclass(frozen=True, kw_only=True)
class Blueprint:
    """A Loop Blueprint: a loop's card, its children and its rollout.

    A bare card is a blueprint with no completeness.
    """

    title: str | None
    fields: Mapping[str, Prose] = field(hash=False)
    card: LoopCard | None = None
    children: tuple[LoopCard, ...] = ()
    envelopes: tuple[Prose, ...] = ()
    # Any other text in it that belongs to no field.
    remarks: str = field(default="", compare=False)

    @property
    def is_bare(self) -> bool:
        return COMPLETENESS not in self.fields

    @property
    def cards(self) -> tuple[LoopCard, ...]:
        """The parent, and then its children."""
        return (self.card, *self.children) if self.card else self.children

    def term(self, label: str) -> str | None:
        return self.fields[label].term(VOCABULARIES[label]) if label in self.fields else None
