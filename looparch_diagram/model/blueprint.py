"""A Loop Blueprint, or a bare card: a loop's design, in its author's words."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

STEPS = ("When", "See", "Do", "Check", "Stop", "Leave")
CARD_LABELS = (*STEPS, "Owner", "Primitives")

COMPLETENESS, DECISION, CHILD_DECISION = (
    "Blueprint completeness",
    "Discovery decision",
    "Child discovery decision",
)
OUTCOME, STAGE = "Target outcome", "Starting stage"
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
    "Acceptance matrix",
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

_GAP = re.compile(
    r"^missing (?:\w+ )?evidence\b|missing evidence:|missing validation evidence", re.IGNORECASE
)


@dataclass(frozen=True)
class Prose:
    """A value as it reads, and as it was written."""

    text: str
    _markdown: str = field(default="", compare=False)

    @property
    def bare(self) -> str:
        return self.text.replace("`", "")

    @property
    def is_gap(self) -> bool:
        """Whether it only says that something is not known."""
        return _GAP.match(self.bare) is not None

    @property
    def has_gap(self) -> bool:
        return _GAP.search(self.text) is not None

    def term(self, vocabulary: tuple[str, ...]) -> str | None:
        """The word that it opens with. A reason may follow after a dash, a bracket or other punctuation."""
        opening = (
            re.split(r"\s[-–]\s|[—(;,.:\n]", self.bare, maxsplit=1)[0].casefold().replace("-", " ").split()
        )
        return next((term for term in vocabulary if term.replace("-", " ").split() == opening), None)


@dataclass(frozen=True, kw_only=True)
class Card:
    title: str | None
    # By label, with a child's discovery decision among them.
    fields: Mapping[str, Prose] = field(hash=False)


@dataclass(frozen=True, kw_only=True)
class Blueprint:
    """A bare card is a blueprint with no fields of its own."""

    title: str | None
    fields: Mapping[str, Prose] = field(hash=False)
    card: Card | None = None
    children: tuple[Card, ...] = ()
    envelopes: tuple[Prose, ...] = ()

    def term(self, label: str) -> str | None:
        return self.fields[label].term(VOCABULARIES[label]) if label in self.fields else None
