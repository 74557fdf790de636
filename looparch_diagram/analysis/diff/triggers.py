"""What changed in a loop's triggers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from looparch_diagram.analysis.diff.change import LOOSENED, Change, change_to
from looparch_diagram.github_events import surely_includes
from looparch_diagram.model import schedule
from looparch_diagram.model.contract import cadence_pace
from looparch_diagram.model.schedule import Pace
from looparch_diagram.model.trigger import Trigger


def trigger_changes(
    subject: str, old: tuple[Trigger, ...], new: tuple[Trigger, ...], is_found: bool
) -> Iterator[Change]:
    """`is_found` says that a reader worded the filters, as a list of conditions that must all hold."""
    added, removed = _missing(new, old), _missing(old, new)
    former = {_occasion(trigger): trigger for trigger in removed}
    for trigger in list(added):
        if before := former.pop(_occasion(trigger), None):
            yield _refilter(subject, before, trigger, is_found).at("trigger", trigger.value)
            added.remove(trigger)
            removed.remove(before)
    for kind, retime in (("schedule", _reschedule), ("cadence", _change_cadence)):
        was, now = ([trigger for trigger in side if trigger.type == kind] for side in (removed, added))
        # Times can be weighed against each other only if all else is the same.
        if was and now and len({(trigger.system, trigger.only) for trigger in was + now}) == 1:
            yield retime(subject, was, now).at("trigger", now[0].value)
            added, removed = (
                [trigger for trigger in side if trigger.type != kind] for side in (added, removed)
            )
    for trigger in added:
        kind = "trigger-changed" if _adds_no_run(trigger, old) else "trigger-added"
        change = change_to(subject, kind, f"has a new trigger: {_words(trigger)}", after=trigger.value)
        yield change.at("trigger", trigger.value)
    for trigger in removed:
        yield change_to(
            subject, "trigger-removed", f"lost the trigger: {_words(trigger)}", before=trigger.value
        ).at("trigger")


def _missing(these: Sequence[Trigger], among: Sequence[Trigger]) -> list[Trigger]:
    known = set(map(_meaning, among))
    return sorted((trigger for trigger in these if _meaning(trigger) not in known), key=lambda t: t.value)


def _adds_no_run(trigger: Trigger, old: Sequence[Trigger]) -> bool:
    """Whether it starts runs only by hand, or only those that a wider event gave already."""
    if trigger.type != "event":
        return trigger.type == "manual"
    event, _, action = trigger.value.partition(".")
    return surely_includes(event, action) and any(
        (wider.type, wider.value, wider.system) == ("event", event, trigger.system)
        and wider.only in (None, trigger.only)
        for wider in old
    )


def _refilter(subject: str, old: Trigger, new: Trigger, is_found: bool) -> Change:
    """The change to a trigger's `only`. Only a first filter, or one more condition, surely narrows."""
    name = _words(replace(new, only=None))
    if new.only is None:
        return change_to(
            subject, LOOSENED, f"no longer narrows the trigger {name} (was only {old.only})", old.only
        )
    is_longer = is_found and {*str(old.only).split(", ")} < {*new.only.split(", ")} and " or " not in new.only
    if old.only is None or is_longer:
        return change_to(
            subject, "trigger-changed", f"narrowed the trigger {name}: only {new.only}", after=new.only
        )
    predicate = f"narrows the trigger {name} in another way: only {new.only} (was only {old.only})"
    return change_to(subject, LOOSENED, predicate, old.only, new.only)


def _change_cadence(subject: str, old: list[Trigger], new: list[Trigger]) -> Change:
    before, after = ([cadence_pace(trigger.value) for trigger in side] for side in (old, new))
    if None in before or None in after:
        kind, verb = "trigger-faster", "may now run more often"
    elif sum(filter(None, after)) > sum(filter(None, before)):
        kind, verb = "trigger-faster", "now runs more often"
    else:
        kind, verb = "trigger-changed", "now runs at another cadence"
    was, now = ("; ".join(trigger.value for trigger in side) for side in (old, new))
    return change_to(subject, kind, f"{verb}: {now} (was {was})", was, now)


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
        was, now = ("; ".join(map(_cron, side)) for side in (old, new))
    values = (tuple(trigger.value for trigger in side) for side in (old, new))
    return change_to(subject, kind, f"{verb}: {now} (was {was})", *values)


def _cron(trigger: Trigger) -> str:
    return f"{trigger.value} in {trigger.timezone}" if trigger.timezone else trigger.value


def _paces(triggers: list[Trigger]) -> list[Pace]:
    """The pace of all the schedules together, for each way in which schedulers read them."""
    readings = zip(*(schedule.paces(trigger.value) for trigger in triggers), strict=True)
    return [Pace(*map(sum, zip(*paces, strict=True))) for paces in readings]


def _occasion(trigger: Trigger) -> object:
    """When it fires, before `only` narrows that."""
    value = schedule.meaning(trigger.value) if trigger.type == "schedule" else trigger.value
    return trigger.type, value, trigger.timezone or "UTC", trigger.system


def _meaning(trigger: Trigger) -> object:
    return _occasion(trigger), " ".join((trigger.only or "").split())


def _words(trigger: Trigger) -> str:
    words = trigger.value if trigger.type in ("event", "command") else trigger.label
    if trigger.system:
        words += f" from {trigger.system}"
    return f"{words}, only {trigger.only}" if trigger.only else words
