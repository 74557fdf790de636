"""What a trigger node waits for, and who can start it."""

import re
from typing import NamedTuple

from looparch_diagram.model.loop import StartedBy
from looparch_diagram.model.trigger import LOCAL_TIME, MANUAL, Trigger
from looparch_diagram.read.formats.triggers import TriggerError, is_cron, parse_timezone
from looparch_diagram.sources.n8n.nodes import Json, Node, label
from looparch_diagram.sources.n8n.services import Service, service
from looparch_diagram.words import count

CALLED = Trigger(type="event", value="workflow_call")

_UNMARKED = ("webhook", "cron", "interval", "emailReadImap", "start")
# The triggers that have a URL, with the event that each waits for.
_ENDPOINTS = {"webhook": "called", "form": "submitted", "chat": "message", "mcp": "called"}
# How many of a unit make the next larger one. Other intervals count from the last run, which no cron can say.
_WHOLES = {"minutes": 60, "hours": 24, "days": 1, "weeks": 1, "months": 12}
_DEFAULT_INTERVALS = {"seconds": 30, "minutes": 5}
_OLD_MODES = {
    "everyMinute": "minutes",
    "everyHour": "hours",
    "everyDay": "days",
    "everyWeek": "weeks",
    "everyMonth": "months",
}


class Start(NamedTuple):
    triggers: list[Trigger]
    # Nothing if the file does not say.
    started_by: StartedBy | None = "members"
    # Where its events come from.
    service: Service | None = None
    # Whether an outsider who starts it gets the result, with no node that sends it.
    answers: bool = False


def start_of(node: Node, zone: str | None, is_first: bool) -> Start | None:
    """`zone` is that of the workflow's schedules. A node is first if it feeds others, and none feeds it."""
    kind, given = node.own_kind, node.parameters
    # A community's trigger may have any name.
    may_be_one = is_first and node.is_foreign and not given.get("operation").text
    if not (node.type.endswith("Trigger") or kind in _UNMARKED or may_be_one):
        return None
    if kind in ("manual", "manualChat", "start", "evaluation") or (
        kind == "chat" and not given.get("public").data
    ):
        return Start([MANUAL])
    if kind == "executeWorkflow":
        return Start([CALLED], None)
    if kind == "schedule":
        rules = given.get("rule", "interval").items or [Json()]
        return Start([_of_rule(rule, zone) for rule in rules])
    if kind == "cron":
        return Start([_of_old_rule(rule, zone) for rule in given.get("triggerTimes", "item").items])
    if kind == "interval":
        return Start([_cadence(_number(given.get("interval"), 1), given.get("unit").text or "seconds")])
    return _of_endpoint(node) if kind in _ENDPOINTS else _of_service(node)


def _of_endpoint(node: Node) -> Start:
    given, event = node.parameters, _ENDPOINTS[node.kind]
    authentication = given.get("authentication")
    if authentication.literal not in ("", "none"):
        guarded = service(f"guarded{node.kind}")
        return Start(
            [Trigger(type="event", value=f"{guarded.id}.{event}", system=guarded.id)], "members", guarded
        )
    is_narrowed = given.get("options").first("ipWhitelist", "onlyRunIf").data or "{{" in authentication.text
    answers = node.kind in ("chat", "mcp") or given.get("responseMode").text not in ("", "onReceived")
    trigger = Trigger(type="event", value=f"{node.kind}.{event}", system=node.kind)
    return Start([trigger], None if is_narrowed else "anyone", service(node.kind), answers)


def _of_service(node: Node) -> Start:
    given = node.parameters
    source = service("n8n" if node.own_kind in ("error", "workflow") else node.kind)
    written = given.first("event", "events", "updates", "trigger", "triggerOn")
    named = [label(each.literal) for each in written.items or [written]]
    default = "error" if node.own_kind == "error" else source.event
    events = [event for event in named if re.fullmatch(r"[\w.:/-]{1,40}", event, re.ASCII)] or [default]
    stem = source.id if source.id[0].isalpha() else f"event-{source.id}"
    values = (".".join([stem, *re.findall(r"[\w-]+", event)]) for event in events)
    triggers = [Trigger(type="event", value=value, system=source.id) for value in values]
    limits = given.get("additionalFields")
    # Version 1.1 of Telegram's trigger shows these fields, but does not apply them.
    if node.own_kind == "telegram" and limits.get("userIds").text and node.version != "1.1":
        return Start(triggers, "members", source)
    is_open = source.untrusted and not limits.first("chatIds", "userIds").text
    return Start(triggers, "anyone" if is_open else None, source)


def _of_rule(rule: Json, zone: str | None) -> Trigger:
    unit = rule.get("field").text or "days"
    if unit == "cronExpression":
        return _of_expression(rule.get("expression").text, zone)
    weekdays = rule.get("triggerAtDay")
    return _every(
        _number(rule.get(f"{unit}Interval"), _DEFAULT_INTERVALS.get(unit, 1)),
        unit,
        zone,
        minute=rule.get("triggerAtMinute").text or "0",
        hour=rule.get("triggerAtHour").text or "0",
        day=rule.get("triggerAtDayOfMonth").text or "1",
        weekdays="0" if weekdays.data is None else ",".join(day.text for day in weekdays.items) or "*",
    )


def _of_old_rule(rule: Json, zone: str | None) -> Trigger:
    mode = rule.get("mode").text or "everyDay"
    if mode == "custom":
        return _of_expression(rule.get("cronExpression").text or "* * * * * *", zone)
    return _every(
        _number(rule.get("value"), 2) if mode == "everyX" else 1,
        _OLD_MODES.get(mode) or rule.get("unit").text or "hours",
        zone,
        minute=rule.get("minute").text or "0",
        hour=rule.get("hour").text or "14",
        day=rule.get("dayOfMonth").text or "1",
        weekdays=rule.get("weekday").text or "1",
    )


def _every(
    number: int, unit: str, zone: str | None, *, minute: str, hour: str, day: str, weekdays: str
) -> Trigger:
    step = "*" if number == 1 else f"*/{number}"
    cron = {
        "minutes": f"{step} * * * *",
        "hours": f"{minute} {step} * * *",
        "days": f"{minute} {hour} * * *",
        "weeks": f"{minute} {hour} * * {weekdays}",
        "months": f"{minute} {hour} {day} {step} *",
    }.get(unit)
    if cron and number and _WHOLES[unit] % number == 0 and is_cron(cron):
        return Trigger(type="schedule", value=cron, timezone=zone)
    return _cadence(number, unit)


def _of_expression(expression: str, zone: str | None) -> Trigger:
    """A cron of five fields, or of six with the seconds first."""
    fields = expression.split()
    if len(fields) == 6 and fields[0].isdigit():
        del fields[0]
    if is_cron(cron := " ".join(fields)):
        return Trigger(type="schedule", value=cron, timezone=zone)
    return _cadence(0, "")


def _cadence(number: int, unit: str) -> Trigger:
    if not number or unit not in ("seconds", *_WHOLES):
        return Trigger(type="cadence", value="on a schedule")
    return Trigger(type="cadence", value=f"every {count(number, unit[:-1]).removeprefix('1 ')}")


def _number(written: Json, default: int) -> int:
    """0 if it is chosen at run time."""
    text = written.text or str(default)
    return int(text) if re.fullmatch("[0-9]{1,9}", text) else 0


def zone_of(settings: Json) -> str | None:
    """Without a zone of its own, a workflow has that of its n8n instance, which no export gives."""
    try:
        return parse_timezone(settings.get("timezone").text.removeprefix("DEFAULT") or LOCAL_TIME)
    except TriggerError:
        return LOCAL_TIME
