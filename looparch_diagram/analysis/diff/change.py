"""One difference between two revisions."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from looparch_diagram.words import one_line

LOOSENED, TIGHTENED = "safeguard-loosened", "safeguard-tightened"
# What a reviewer must not miss, most pressing first.
IMPORTANT_KINDS = (
    "write-access",
    LOOSENED,
    "tools-widened",
    "trigger-added",
    "trigger-faster",
    "repointed",
)


@dataclass(frozen=True, kw_only=True)
class Change:
    """`subject` is `loop:ID`, `system:ID` or `architecture`. `before` and `after` are the values, as text."""

    kind: str
    subject: str
    message: str
    before: str | None = None
    after: str | None = None

    @property
    def important(self) -> bool:
        """Whether it gives a loop more reach or more freedom."""
        return self.kind in IMPORTANT_KINDS

    def __str__(self) -> str:
        return self.message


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


def _comparable(value: Any) -> object:
    """Rewrapping a text or reordering a list changes nothing."""
    return value.split() if isinstance(value, str) else frozenset(value or ())


def _shown(value: str | tuple[str, ...] | None) -> str:
    return one_line(value if isinstance(value, str) else ", ".join(sorted(value or ()))) or "none"
