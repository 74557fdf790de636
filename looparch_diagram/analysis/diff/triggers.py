"""What changed in a loop's triggers."""

from collections.abc import Iterator

from looparch_diagram.analysis.diff.change import Change, change_to
from looparch_diagram.model import schedule
from looparch_diagram.model.github_events import surely_includes
from looparch_diagram.model.schedule import Pace
from looparch_diagram.model.trigger import Trigger


def trigger_changes(subject: str, old: tuple[Trigger, ...], new: tuple[Trigger, ...]) -> Iterator[Change]:
    added, removed = _missing(new, old), _missing(old, new)
    rescheduled = [[trigger for trigger in side if trigger.type == "schedule"] for side in (removed, added)]
    if all(rescheduled):
        yield _reschedule(subject, *rescheduled)
        added, removed = (
            [trigger for trigger in side if trigger.type != "schedule"] for side in (added, removed)
        )
    old_events = {trigger.value for trigger in old if trigger.type == "event"}
    for trigger in added:
        event, _, action = trigger.value.partition(".")
        is_harmless = trigger.type == "manual" or (event in old_events and surely_includes(event, action))
        kind = "trigger-changed" if is_harmless else "trigger-added"
        yield change_to(subject, kind, f"has a new trigger: {_words(trigger)}", after=trigger.value)
    for trigger in removed:
        yield change_to(
            subject, "trigger-removed", f"lost the trigger: {_words(trigger)}", before=trigger.value
        )


def _missing(these: tuple[Trigger, ...], among: tuple[Trigger, ...]) -> list[Trigger]:
    known = set(map(_meaning, among))
    return sorted((trigger for trigger in these if _meaning(trigger) not in known), key=lambda t: t.value)


def _reschedule(subject: str, old: list[Trigger], new: list[Trigger]) -> Change:
    readings = list(zip(_paces(old), _paces(new), strict=True))
    is_faster = [after.total > before.total for before, after in readings]
    if all(is_faster):
        kind, verb = "trigger-faster", "now runs more often"
    elif any(is_faster):
        kind, verb = "trigger-faster", "may now run more often, depending on the scheduler"
    elif any(now > was for before, after in readings for was, now in zip(before, after, strict=True)):
        kind, verb = "trigger-faster", "now runs more often at its busiest"
    elif all(after.total < before.total for before, after in readings):
        kind, verb = "trigger-changed", "now runs less often"
    else:
        kind, verb = "trigger-changed", "now runs at other times"
    was, now = ("; ".join(trigger.label for trigger in side) for side in (old, new))
    if was == now:
        was, now = ("; ".join(trigger.value for trigger in side) for side in (old, new))
    values = (tuple(trigger.value for trigger in side) for side in (old, new))
    return change_to(subject, kind, f"{verb}: {now} (was {was})", *values)


def _paces(triggers: list[Trigger]) -> list[Pace]:
    """Of all the schedules together, for each way in which schedulers read them."""
    readings = zip(*(schedule.paces(trigger.value) for trigger in triggers), strict=True)
    return [Pace(*map(sum, zip(*paces, strict=True))) for paces in readings]


def _meaning(trigger: Trigger) -> object:
    return schedule.meaning(trigger.value) if trigger.type == "schedule" else trigger


def _words(trigger: Trigger) -> str:
    return trigger.value if trigger.type == "event" else trigger.label
