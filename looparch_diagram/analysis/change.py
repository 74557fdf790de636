"""One difference between two revisions."""

from dataclasses import dataclass
from typing import Any

# What a reviewer must not miss, most pressing first.
IMPORTANT_KINDS = (
    "write-access",
    "safeguard-loosened",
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
