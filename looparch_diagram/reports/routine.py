"""A loop as a Claude Code routine, and what a routine cannot do of it."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from looparch_diagram.github_events import is_github_event
from looparch_diagram.model import schedule
from looparch_diagram.model.address import repository_key, web_address
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.policy import names_somebody
from looparch_diagram.model.system import System
from looparch_diagram.model.trigger import Trigger
from looparch_diagram.words import listed, quoted

# Routines are a research preview. These are their limits as documented on this day.
DOCUMENTED_ON = "2026-08-22"
_EVENT_CATEGORIES = {"pull_request": "Pull request", "release": "Release"}
_WEEKDAY_NUMBERS = {
    name: number for number, name in enumerate(("sun", "mon", "tue", "wed", "thu", "fri", "sat"))
}
_CRON_NUMBERS = _WEEKDAY_NUMBERS | {name.lower(): number for number, name in enumerate(schedule.MONTHS, 1)}


class Caution(NamedTuple):
    # Within the loop's entry.
    place: tuple[str, ...]
    message: str
    hint: str


class RoutineTrigger(NamedTuple):
    """A trigger to enter: what kind, the value to type, and words after it."""

    kind: str
    value: str = ""
    detail: str = ""


class Routine(NamedTuple):
    loop: Loop
    systems: list[System]
    repositories: list[str]
    connectors: list[str]
    triggers: list[RoutineTrigger]
    cautions: list[Caution]

    @property
    def skill(self) -> str:
        """The prefix keeps a loop from shadowing a built-in skill of the same name."""
        return f"loop-{self.loop.id}"


def routine_of(loop: Loop, by_id: Mapping[str, System]) -> Routine:
    systems = [by_id[identifier] for identifier in dict.fromkeys(loop.observe + loop.act)]
    observed = _repositories([by_id[identifier] for identifier in loop.observe])
    results = [result for trigger in loop.triggers for result in _trigger(trigger, loop, observed, by_id)]
    cautions = [result for result in results if isinstance(result, Caution)] + list(_cautions(loop, systems))
    return Routine(
        loop=loop,
        systems=systems,
        repositories=_repositories(systems),
        connectors=list(dict.fromkeys(system.connector for system in systems if system.connector)),
        triggers=[result for result in results if isinstance(result, RoutineTrigger)],
        cautions=cautions,
    )


def _repositories(systems: list[System]) -> list[str]:
    """Each once, as a web address where it has one."""
    written = {
        repository_key(system.repository): system.repository
        for system in reversed(systems)
        if system.repository
    }
    return [
        address.geturl() if (address := web_address(text)) else text for text in reversed(written.values())
    ]


def _trigger(
    trigger: Trigger, loop: Loop, observed: list[str], by_id: Mapping[str, System]
) -> Iterator[RoutineTrigger | Caution]:
    place = ("trigger", trigger.value)
    if trigger.system:
        observed = _repositories([by_id[trigger.system]])
    is_from_github = not trigger.system or bool(observed) or loop.is_workflow
    match trigger.type:
        case "manual":
            yield RoutineTrigger("Manual", detail="nothing to enter; use Run now, or add an API trigger")
        case "once":
            yield RoutineTrigger(
                "One-off schedule", trigger.value, f"{trigger.label}; the form takes your local time"
            )
        case "schedule":
            yield from _schedule(trigger)
        case "event" if is_from_github:
            yield from _event(trigger.value, observed)
        case "event" | "command":
            message = f"only a schedule or GitHub can start a routine, not {quoted(trigger.value)}"
            yield Caution(place, message, "fire the routine through its API")
        case "cadence":
            yield Caution(place, f"the times of {quoted(trigger.value)} are not known", "give it a cron")
    if trigger.only:
        message = f"the routine is not narrowed as this trigger is: {quoted(trigger.only)}"
        yield Caution(place, message, "add a filter to the routine's trigger, or say it in the prompt")


def _schedule(trigger: Trigger) -> Iterator[RoutineTrigger | Caution]:
    place, written = ("trigger", trigger.value), quoted(trigger.value)
    cron = re.sub("[a-z]{3}", lambda name: str(_CRON_NUMBERS.get(name[0], name[0])), trigger.value.lower())
    parsed = schedule.parse(trigger.value)
    if len(parsed.minutes) > 1:
        message = f"a routine runs at most once an hour, so it cannot take {written}"
        yield Caution(place, message, "give the minute field one value, or fire the routine through its API")
        return
    if re.search("[lw#]", cron):
        message = f"a routine's cron is not known to take `L`, `W` or `#`, as in {written}"
        yield Caution(place, message, "name the days by number")
        return
    minute, hour, days, months, weekdays = cron.split()
    if parsed.day_and and "*" not in (days, weekdays):
        message = f"a routine may run whenever either day field of {written} matches, not only when both do"
        yield Caution(place, message, "set one of the two day fields to `*`")
    if 7 in parsed.weekdays and not weekdays.startswith("*"):
        # Every scheduler takes 0 for Sunday, and only some take 7.
        weekdays = ",".join(sorted({str(day % 7) for day in parsed.weekdays if isinstance(day, int)}))
    zone = trigger.timezone or "UTC"
    if trigger.timezone:
        message = f"a routine's cron is not known to take a time zone, and {written} is in {zone}"
        yield Caution(place, message, "convert it to UTC, and again whenever the clocks change")
    label = trigger.label if zone in trigger.label else f"{trigger.label}, {zone}"
    detail = f"{label}; pick any preset, then set this with /schedule update"
    yield RoutineTrigger("Schedule", f"{minute} {hour} {days} {months} {weekdays}", detail)


def _event(name: str, observed: list[str]) -> Iterator[RoutineTrigger | Caution]:
    event, _, action = name.partition(".")
    if event not in _EVENT_CATEGORIES or not is_github_event(name):
        message = f"only pull requests and releases can start a routine, not {quoted(name)}"
        yield Caution(
            ("trigger", name), message, "use a schedule, or fire the routine through its API from a workflow"
        )
        return
    detail = "" if action else "all actions, "
    if action == "merged":
        # Without the filter, an abandoned pull request would start it too.
        detail = 'with the filter "Is merged" set to true, '
    where = repository_key(observed[0]) if len(observed) == 1 else "the repository of your choice"
    yield RoutineTrigger("GitHub event", name.replace(".merged", ".closed"), f"{detail}in {where}")
    if len(observed) != 1:
        message = (
            f"a GitHub trigger names one repository, and this loop observes {listed(observed) or 'none'}"
        )
        yield Caution(
            ("trigger", name), message, "choose the repository when you add the trigger, or add one for each"
        )


def _cautions(loop: Loop, systems: list[System]) -> Iterator[Caution]:
    if not loop.prompt:
        yield Caution((), "the loop's prompt is not known, so its skill has none", "give it a `prompt`")
    if loop.is_workflow:
        message = "this loop runs as a workflow already, whose other steps and token a routine lacks"
        yield Caution(
            (), message, "turn the workflow off first, and give the routine no more access than it had"
        )
    if loop.is_workflow and "${{" in loop.prompt:
        message = "only GitHub Actions fills in `${{ }}`, so the skill gets it as it is written"
        yield Caution(
            ("prompt",), message, "`amend` the loop with a `prompt` that says where to find those values"
        )
    if names_somebody(loop.approval):
        message = f"a routine writes without asking, so it will not wait for {quoted(loop.approval or '')}"
        yield Caution(("approval",), message, "let it only propose, and have a person carry that out")
    if loop.started_by == "members" and any(trigger.type == "event" for trigger in loop.triggers):
        message = "a routine does not check that a member raised its event"
        yield Caution(("startedBy",), message, "add a filter on the author to its trigger")
    if loop.limits_tools and not loop.tools:
        message = "a skill only approves tools, so it cannot keep to `tools: []`"
        yield Caution(
            ("tools",), message, "remove the routine's connectors, and expect it to use the other tools"
        )
    if loop.attached_contract and not loop.attached_contract.enabled:
        yield Caution(
            ("contract",), "the loop's contract disables its trigger", "leave the routine's triggers off"
        )
    for system in systems:
        if system.repository and not repository_key(system.repository).startswith("github.com/"):
            message = f"a routine clones only from GitHub, and {quoted(system.id)} is elsewhere"
            yield Caution(
                ("act" if system.id in loop.act else "observe", system.id),
                message,
                "reach it through a connector",
            )
