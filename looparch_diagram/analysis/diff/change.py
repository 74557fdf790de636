"""One difference between two revisions."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from looparch_diagram.words import one_line

LOOSENED, TIGHTENED = "safeguard-loosened", "safeguard-tightened"
# What a reviewer must not miss, most pressing first.
IMPORTANT_KINDS = (
    "unreadable",
    "opened-to-anyone",
    "exposure",
    "write-access",
    "write-changed",
    "secret-added",
    "network-widened",
    "agent-changed",
    "callee-changed",
    "approval-removed",
    "policy-weakened",
    "mark-removed",
    LOOSENED,
    "tools-widened",
    "setup-changed",
    "trigger-added",
    "trigger-faster",
    "repointed",
    "unknown-added",
)
# An edit to one of these fields is of a lesser kind, which has the field's name.
LABELS = ("name", "description", "owner", "model", "tags", "url", "repository", "connector", "icon", "source")
KINDS = (
    *IMPORTANT_KINDS,
    *("added", "removed", "read-access", "access-removed", "link", "tools-changed", "trigger-changed"),
    *("trigger-removed", TIGHTENED, "pin-updated", "unknown-removed", "policy-changed"),
    *("contract", "blueprint"),
    *("id", "prompt", *LABELS),
)


@dataclass(frozen=True, kw_only=True)
class Change:
    """One difference between two revisions.

    `subject` is `loop:ID`, `system:ID` or `architecture`. `before` and `after` are the values, as text.
    """

    kind: str
    # Whether it may give a loop more reach or more freedom, or leaves nobody to answer for a card.
    important: bool
    subject: str
    message: str
    before: str | None = None
    after: str | None = None
    # The key of the subject that changed, and the item in it, such as ("act", SYSTEM).
    keys: tuple[str, ...] = field(default=(), compare=False, repr=False)
    # What the message says of its subject, and where it sends the reader.
    predicate: str = field(default="", compare=False, repr=False)
    evidence: str | None = field(default=None, compare=False, repr=False)
    # For an edit to a file that several loops use, their ids.
    shared_by: tuple[str, ...] = field(default=(), compare=False, repr=False)

    def at(self, *keys: str) -> "Change":
        return replace(self, keys=keys)

    def as_important(self) -> "Change":
        return replace(self, important=True)

    def adding(self, words: str) -> "Change":
        return replace(self, message=self.message + words, predicate=self.predicate + words)

    def with_evidence(self, place: str | None) -> "Change":
        message = f"{self.message.removesuffix('.')}; see {place}"
        return replace(self, message=message, evidence=place) if place else self

    @property
    def subjects(self) -> list[str]:
        return [f"loop:{loop}" for loop in self.shared_by] or [self.subject]

    @property
    def place(self) -> tuple[str, ...]:
        """Where it is in the new revision, such as ("loops", ID, "act", SYSTEM)."""
        kind, _, identifier = self.subject.partition(":")
        return (f"{kind}s", identifier, *self.keys) if identifier else self.keys

    def __str__(self) -> str:
        return self.message


def in_order(changes: Iterable[Change]) -> list[Change]:
    """The changes, the most pressing first."""
    ranks = {kind: rank for rank, kind in enumerate([*IMPORTANT_KINDS, "added", "removed"])}
    return sorted(changes, key=lambda change: (not change.important, ranks.get(change.kind, len(ranks))))


def change_to(subject: str, kind: str, predicate: str, before: Any = None, after: Any = None) -> Change:
    """A change whose message is the subject's id, and then `predicate`."""
    name = subject.partition(":")[2] or f"the {subject}"
    return Change(
        kind=kind,
        important=kind in IMPORTANT_KINDS,
        subject=subject,
        message=f"{name} {predicate}",
        predicate=predicate,
        before=_text(before),
        after=_text(after),
    )


def _text(value: Any) -> str | None:
    if isinstance(value, tuple):
        return ", ".join(value) or None
    return None if value is None else str(value)


def field_changes(
    subject: str, old: object, new: object, keys: tuple[str, ...], of: str = "", kind: str = ""
) -> Iterator[Change]:
    """The fields of a card, or `of` its contract, that differ."""
    for key in keys:
        before, after = getattr(old, key), getattr(new, key)
        if _comparable(before) == _comparable(after):
            continue
        name = (f"{of}'s " if of else "") + key.replace("_", " ")
        if key in ("description", "prompt"):
            predicate = f"has {'another' if before else 'a'} {name}" if after else f"lost its {name}"
        else:
            predicate = f"changed its {name} from {_shown(before)} to {_shown(after)}"
        yield change_to(subject, kind or of or key, predicate, before, after).at(of or key)


def ceiling_changes(subject: str, name: str, before: float | None, after: float | None) -> Iterator[Change]:
    was, now = (None if value is None else f"{value:,.15g}" for value in (before, after))
    if before is None and after is not None:
        yield change_to(subject, TIGHTENED, f"has a new {name} of {now}", was, now)
    elif before is not None and after is None:
        yield change_to(subject, LOOSENED, f"lost its {name} (was {was})", was, now)
    elif before is not None and after is not None and before != after:
        kind, verb = (LOOSENED, "raised") if after > before else (TIGHTENED, "lowered")
        yield change_to(subject, kind, f"{verb} its {name} from {was} to {now}", was, now)


def _comparable(value: Any) -> object:
    """The same for a text that is rewrapped, or a list in another order."""
    if isinstance(value, str | None):
        return (value or "").split()
    return frozenset(value) if isinstance(value, tuple) else value


def _shown(value: Any) -> str:
    text = ", ".join(sorted(value)) if isinstance(value, tuple) else _text(value)
    return one_line(text or "") or "none"
