"""What changed in who starts a loop, who approves it, where it stops, and what is not known of it."""

import re
from collections.abc import Iterator
from datetime import date

from looparch_diagram.analysis.diff.change import LOOSENED, TIGHTENED, Change, ceiling_changes, change_to
from looparch_diagram.model.keys import keys_of
from looparch_diagram.model.loop import Limits, Loop
from looparch_diagram.model.policy import approval_of, names_somebody
from looparch_diagram.words import listed

_CEILINGS = {"daily_credits": "daily limit in credits", "usd": "limit in dollars"}


def safeguard_changes(subject: str, old: Loop | None, new: Loop) -> Iterator[Change]:
    yield from (change.at("startedBy") for change in _audience_changes(subject, old, new))
    yield from _unknown_changes(subject, old.unknown if old else (), new.unknown)
    if old and old.enabled != new.enabled:
        kind, state = ("trigger-added", "on") if new.enabled else ("trigger-removed", "off")
        yield change_to(subject, kind, f"is now switched {state}", old.enabled, new.enabled).at("enabled")
    if old:
        yield from (change.at("approval") for change in _approval_changes(subject, old, new))
        yield from (change.at("limits") for change in _limit_changes(subject, old.limits, new.limits))


def _audience_changes(subject: str, old: Loop | None, new: Loop) -> Iterator[Change]:
    before, after = old.started_by if old else None, new.started_by
    if before == after:
        yield from _trigger_audience_changes(subject, old, new) if old and after != "members" else ()
        return
    was = f"was {before or 'not known'}" if old else "new loop"
    if after == "anyone":
        yield change_to(subject, "opened-to-anyone", f"can now be started by anyone ({was})", before, after)
    elif after is None:
        yield change_to(subject, LOOSENED, f"no longer shows who can start it ({was})", before)
    elif old:
        yield change_to(subject, TIGHTENED, f"can now be started by members only ({was})", before, after)


def _trigger_audience_changes(subject: str, old: Loop, new: Loop) -> Iterator[Change]:
    """The triggers that are kept to members, in a loop that others can start in some other way."""
    before, after = ({each.value: each.members_only for each in loop.triggers} for loop in (old, new))
    if opened := [name for name in after if before.get(name) and not after[name]]:
        kind = "opened-to-anyone" if new.started_by else LOOSENED
        yield change_to(
            subject, kind, f"no longer keeps {listed(opened)} to members", "members", new.started_by
        )
    if closed := [name for name in after if after[name] and before.get(name) is False]:
        yield change_to(
            subject, TIGHTENED, f"now keeps {listed(closed)} to members", new.started_by, "members"
        )


def _approval_changes(subject: str, old: Loop, new: Loop) -> Iterator[Change]:
    """A lost, changed or new approval. A contract's gates count, but edits to them go with the contract."""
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
    for key in (key.field for key in keys_of(Limits) if key.shape == "number"):
        name = _CEILINGS.get(key, f"limit in {key}")
        yield from ceiling_changes(subject, name, getattr(old, key), getattr(new, key))
    if old.until != new.until:
        ends_sooner = old.until is None or _is_earlier(new.until or "", old.until)
        predicate = f"now runs until {new.until}" if new.until else "now runs with no end"
        predicate += f" (was until {old.until})" if old.until else ""
        yield change_to(subject, TIGHTENED if ends_sooner else LOOSENED, predicate, old.until, new.until)


def _is_earlier(one: str, other: str) -> bool:
    """Whether one end is on an earlier day. One such as `+48h` counts from a moment that is not known."""
    try:
        return date.fromisoformat(one[:10]) < date.fromisoformat(other[:10])
    except ValueError:
        return False


def _unknown_changes(subject: str, old: tuple[str, ...], new: tuple[str, ...]) -> Iterator[Change]:
    before, after = ({_without_lines(text): text for text in side} for side in (old, new))
    for key in sorted(after.keys() - before.keys()):
        yield change_to(subject, "unknown-added", f"now leaves this open: {after[key]}", after=after[key])
    for key in sorted(before.keys() - after.keys()):
        yield change_to(subject, "unknown-removed", f"no longer leaves this open: {before[key]}", before[key])


def _without_lines(sentence: str) -> str:
    """A sentence with each PATH:LINE as PATH, since a line that moves is no change."""
    return re.sub(r"(\.[a-z]+):\d+", r"\1", " ".join(sentence.split()))
