"""What changed in who starts a loop, who approves it, where it stops, and what is not known of it."""

import re
from collections.abc import Iterator
from datetime import date

from looparch_diagram.analysis.diff.change import LOOSENED, TIGHTENED, Change, ceiling_changes, change_to
from looparch_diagram.model.loop import Limits, Loop
from looparch_diagram.model.policy import approval_of, names_somebody

_CEILINGS = {
    "minutes": "limit in minutes",
    "turns": "limit in turns",
    "credits": "limit in credits",
    "daily_credits": "daily limit in credits",
    "usd": "limit in dollars",
}


def safeguard_changes(subject: str, old: Loop | None, new: Loop) -> Iterator[Change]:
    yield from (change.at("startedBy") for change in _audience_changes(subject, old, new))
    yield from _unknown_changes(subject, old.unknown if old else (), new.unknown)
    if old:
        yield from (change.at("approval") for change in _approval_changes(subject, old, new))
        yield from (change.at("limits") for change in _limit_changes(subject, old.limits, new.limits))


def _audience_changes(subject: str, old: Loop | None, new: Loop) -> Iterator[Change]:
    before, after = old.started_by if old else None, new.started_by
    if before == after:
        return
    was = f"was {before or 'not known'}" if old else "new loop"
    if after == "anyone":
        yield change_to(subject, "opened-to-anyone", f"can now be started by anyone ({was})", before, after)
    elif after is None:
        yield change_to(subject, LOOSENED, f"no longer shows who can start it ({was})", before)
    elif old:
        yield change_to(subject, TIGHTENED, f"can now be started by members only ({was})", before, after)


def _approval_changes(subject: str, old: Loop, new: Loop) -> Iterator[Change]:
    """A contract's gates count, but any other edit to them is reported with the contract."""
    before, after = approval_of(old), approval_of(new)
    if before and not after:
        yield change_to(subject, "approval-removed", f"no longer needs approval (was {before})", before)
    elif names_somebody(old.approval):
        if before and after and before.split() != after.split():
            predicate = f"now needs another approval: {after} (was {before})"
            yield change_to(subject, LOOSENED, predicate, before, after)
    elif names_somebody(new.approval):
        yield change_to(subject, TIGHTENED, f"now needs approval: {after}", after=after)


def _limit_changes(subject: str, old: Limits, new: Limits) -> Iterator[Change]:
    for key, name in _CEILINGS.items():
        yield from ceiling_changes(subject, name, getattr(old, key), getattr(new, key))
    if old.until != new.until:
        ends_sooner = old.until is None or _is_earlier(new.until or "", old.until)
        predicate = f"now runs until {new.until}" if new.until else "now runs with no end"
        predicate += f" (was until {old.until})" if old.until else ""
        yield change_to(subject, TIGHTENED if ends_sooner else LOOSENED, predicate, old.until, new.until)


def _is_earlier(one: str, other: str) -> bool:
    """Only days are compared. An end such as `+48h` counts from a moment that is not known."""
    try:
        return date.fromisoformat(one[:10]) < date.fromisoformat(other[:10])
    except ValueError:
        return False


def _unknown_changes(subject: str, old: tuple[str, ...], new: tuple[str, ...]) -> Iterator[Change]:
    before, after = ({_without_lines(text): text for text in side} for side in (old, new))
    for key in sorted(after.keys() - before.keys()):
        yield change_to(subject, "unknown-added", f"has a new unknown: {after[key]}", after=after[key])
    for key in sorted(before.keys() - after.keys()):
        yield change_to(subject, "unknown-removed", f"has one unknown less: {before[key]}", before[key])


def _without_lines(sentence: str) -> str:
    """A sentence may name a place as PATH:LINE, and a line that moves is no change."""
    return re.sub(r"(\.[a-z]+):\d+", r"\1", " ".join(sentence.split()))
