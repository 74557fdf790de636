"""One difference between two revisions."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from looparch_diagram.model.policy import names_somebody
from looparch_diagram.words import one_line

LOOSENED, TIGHTENED = "safeguard-loosened", "safeguard-tightened"
# What a reviewer must not miss, most pressing first.
IMPORTANT_KINDS = (
    "unreadable",
    "exposure",
    "opened-to-anyone",
    "write-access",
    "write-changed",
    "approval-removed",
    "policy-weakened",
    "mark-removed",
    LOOSENED,
    "tools-widened",
    "trigger-added",
    "trigger-faster",
    "repointed",
    "unknown-added",
)
KINDS = (
    *IMPORTANT_KINDS,
    *("added", "removed", "read-access", "access-removed", "link", "tools-changed", "trigger-changed"),
    *("trigger-removed", TIGHTENED, "unknown-removed", "policy-changed", "contract", "blueprint"),
    # An edit to a plain field has the field's name.
    *("id", "name", "description", "owner", "model", "prompt", "tags", "url", "repository", "connector"),
    *("icon", "source"),
)


@dataclass(frozen=True, kw_only=True)
class Change:
    """`subject` is `loop:ID`, `system:ID` or `architecture`. `before` and `after` are the values, as text."""

    kind: str
    subject: str
    message: str
    before: str | None = None
    after: str | None = None
    # The key of the subject that changed, and the item in it, such as ("act", SYSTEM).
    _keys: tuple[str, ...] = field(default=(), compare=False, repr=False)
    # It is important, though others of its kind are not.
    _is_important: bool = field(default=False, compare=False, repr=False)

    @property
    def important(self) -> bool:
        """Whether it may give a loop more reach or more freedom, or leaves nobody to answer for a card."""
        if self.kind == "owner":
            return names_somebody(self.before) and not names_somebody(self.after)
        return self._is_important or self.kind in IMPORTANT_KINDS

    def at(self, *keys: str) -> "Change":
        return replace(self, _keys=keys)

    @property
    def place(self) -> tuple[str, ...]:
        """In the new revision, such as ("loops", ID, "act", SYSTEM)."""
        kind, _, identifier = self.subject.partition(":")
        return (f"{kind}s", identifier, *self._keys) if identifier else self._keys

    def __str__(self) -> str:
        return self.message


def in_order(changes: Iterable[Change]) -> list[Change]:
    """The most pressing first."""
    ranks = {kind: rank for rank, kind in enumerate([*IMPORTANT_KINDS, "added", "removed"])}
    return sorted(changes, key=lambda change: (not change.important, ranks.get(change.kind, len(ranks))))


def change_to(subject: str, kind: str, predicate: str, before: Any = None, after: Any = None) -> Change:
    """Its message is the subject's id, and then `predicate`."""
    name = subject.partition(":")[2] or f"the {subject}"
    return Change(
        kind=kind, subject=subject, message=f"{name} {predicate}", before=_text(before), after=_text(after)
    )


def _text(value: Any) -> str | None:
    if isinstance(value, tuple):
        return ", ".join(value) or None
    return None if value is None else str(value)


def field_changes(
    subject: str, old: object, new: object, keys: tuple[str, ...], of: str = ""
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
        yield change_to(subject, of or key, predicate, before, after)


def ceiling_changes(subject: str, name: str, before: float | None, after: float | None) -> Iterator[Change]:
    was, now = (None if value is None else f"{value:,.15g}" for value in (before, after))
    if before is None and after is not None:
        yield change_to(subject, TIGHTENED, f"has a new {name} of {now}", was, now)
    elif before is not None and after is None:
        yield change_to(subject, LOOSENED, f"lost its {name} (was {was})", was, now)
    elif before is not None and after is not None and before != after:
        kind, verb = (LOOSENED, "raised") if after > before else (TIGHTENED, "lowered")
        yield change_to(subject, kind, f"{verb} its {name} from {was} to {now}", was, now)


def file_of(source: str | None) -> str | None:
    """The PATH of a PATH:LINE, since a line that moves is no change."""
    return source and re.sub(r"(?::\d+){1,2}$|#L\d+(?:-L\d+)?$", "", source)


def fuller_path(source: str | None, located: str | None) -> str | None:
    """A link's `source` counts from its repository. If that is included, `located` has its folder too."""
    return located if not source or (located and located.endswith(f"/{source}")) else source


def _comparable(value: Any) -> object:
    """Rewrapping a text or reordering a list changes nothing."""
    return value.split() if isinstance(value, str) else frozenset(value or ())


def _shown(value: str | tuple[str, ...] | None) -> str:
    return one_line(value if isinstance(value, str) else ", ".join(sorted(value or ()))) or "none"
