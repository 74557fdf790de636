"""The ways in which a workflow's `on` lets it start, and who can cause each."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from looparch_diagram.model.github_events import EVENTS
from looparch_diagram.read.formats.triggers import TriggerError, is_cron, parse_timezone
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.github.actions.operations import Area
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.github.syntax.values import Value
from looparch_diagram.words import listed, quoted, suggestion

PULL_REQUEST_EVENTS = ("pull_request", "pull_request_target")
COMMENT_EVENTS = ("issue_comment", "pull_request_review", "pull_request_review_comment", "discussion_comment")
KNOWN_EVENTS = (*EVENTS, "pull_request_target", "schedule", "workflow_call", "image_version")

_AREAS = {
    "issue_comment": (Area.ISSUES, Area.PULL_REQUESTS),
    **dict.fromkeys(("issues", "label", "milestone"), (Area.ISSUES,)),
    **{event: (Area.PULL_REQUESTS,) for event in KNOWN_EVENTS if event.startswith("pull_request")},
    **dict.fromkeys(("discussion", "discussion_comment"), (Area.DISCUSSIONS,)),
    **dict.fromkeys(("workflow_run", "check_run", "check_suite", "status", "deployment_status"), (Area.CI,)),
    "release": (Area.RELEASES,),
    "code_scanning_alert": (Area.SECURITY,),
}
# Only members can cause these.
CLOSED_EVENTS = {"push", "schedule", "workflow_dispatch", "repository_dispatch", "release", "merge_group"}
_OPEN_EVENTS = (*PULL_REQUEST_EVENTS, *COMMENT_EVENTS, "issues", "discussion", "fork", "watch")
# Actions that take at least the triage role.
_MEMBERS_ACTIONS = re.compile(
    "(?:un)?(?:labeled|assigned|locked|pinned|typed)|(?:de)?milestoned|(?:en|de)queued|auto_merge_.*|transferred"
    "|dismissed"
)
# Who is behind these depends on another workflow, or on an app.
_INDIRECT_EVENTS = (
    "workflow_run",
    "workflow_call",
    "check_run",
    "check_suite",
    "status",
    "deployment_status",
    "gollum",
)


class Who(IntEnum):
    """Ordered, so that two barriers in a row give the greater, and two ways in give the lesser."""

    ANYONE = 0
    UNKNOWN = 1
    MEMBERS = 2


class Barrier(NamedTuple):
    """What must hold for a start to reach the agent."""

    who: Who = Who.ANYONE
    # Filters, in words.
    only: tuple[str, ...] = ()
    command: str = ""
    # One of these must be the label that was added.
    labels: tuple[str, ...] = ()
    refuses_bots: bool = False
    # Users and bots that it lets through by name, whatever their role.
    guests: tuple[str, ...] = ()
    # The steps and jobs whose outputs it depends on, as `steps.ID` and `needs.JOB`.
    decided_by: frozenset[str] = frozenset()

    def __and__(self, other: "Barrier") -> "Barrier":
        return Barrier(
            max(self.who, other.who),
            tuple(dict.fromkeys(self.only + other.only)),
            max(self.command, other.command, key=len),
            self.labels or other.labels,
            self.refuses_bots or other.refuses_bots,
            self.guests + other.guests,
            self.decided_by | other.decided_by,
        )


class Start(NamedTuple):
    event: str
    span: Span
    action: str = ""
    area: Area = Area.CODE
    gate: Barrier = Barrier()
    # A schedule has a cron, or else only words such as `daily`.
    cron: str = ""
    cadence: str = ""
    timezone: str = ""
    # The names of the workflows that `workflow_run` waits for.
    upstream: tuple[str, ...] = ()

    def behind(self, barrier: Barrier) -> "Start":
        return self._replace(gate=self.gate & barrier)

    @property
    def who(self) -> Who:
        """Who can get through, by the event itself and by its barrier."""
        if self.event in _OPEN_EVENTS:
            by_event = Who.MEMBERS if _MEMBERS_ACTIONS.fullmatch(self.action) else Who.ANYONE
        else:
            by_event = Who.UNKNOWN if self.event in _INDIRECT_EVENTS else Who.MEMBERS
        return max(by_event, self.gate.who)


def events_of(on: Value) -> dict[str, Value]:
    """`on` may be a name, a list or a map."""
    return on.entries or {item.text: item for item in on.items if item.text}


def starts_of(on: Value, folder: Folder) -> list[Start]:
    return [
        start for event, value in events_of(on).items() for start in starts_of_event(event, value, folder)
    ]


def starts_of_event(event: str, settings: Value, folder: Folder) -> list[Start]:
    if event == "schedule":
        return list(_schedules(settings, folder))
    if event not in KNOWN_EVENTS:
        hint = suggestion(event, KNOWN_EVENTS, "check it against GitHub's list of events")
        folder.warn(settings.span, f"{quoted(event)} is not an event that looparch knows", hint)
    barrier = Barrier(only=tuple(_filters(settings)))
    upstream = tuple(settings["workflows"].texts)
    starts = event_starts(event, settings["types"].texts, settings.span)
    return [start._replace(gate=barrier, upstream=upstream) for start in starts]


def event_starts(event: str, actions: list[str], span: Span) -> list[Start]:
    usual = ["opened", "synchronize", "reopened"] if event in PULL_REQUEST_EVENTS else [""]
    areas = _AREAS.get(event, (Area.CODE,))
    return [Start(event, span, action, area) for action in actions or usual for area in areas]


def _schedules(schedule: Value, folder: Folder) -> Iterator[Start]:
    for entry in schedule.items:
        cron = " ".join(entry["cron"].text.split())
        if is_cron(cron):
            yield Start("schedule", entry["cron"].span, cron=cron, timezone=timezone_of(entry, folder))
        else:
            message = (
                f"{quoted(cron or entry.text)} is not a cron, so the times of this schedule are not known"
            )
            folder.warn(entry["cron"].span, message, 'write five fields, as in `- cron: "0 6 * * *"`')
            yield Start("schedule", entry["cron"].span, cadence="on a schedule")


def timezone_of(entry: Value, folder: Folder) -> str:
    try:
        return (entry["timezone"].text and parse_timezone(entry["timezone"].text)) or ""
    except TriggerError as error:
        folder.warn(entry["timezone"].span, str(error), error.hint)
        return ""


def _filters(settings: Value) -> Iterator[str]:
    phrases = {
        "workflows": "after",
        "branches": "on",
        "branches-ignore": "not on",
        "tags": "for the tag",
        "paths": "for changes to",
    }
    for key, phrase in phrases.items():
        if names := settings[key].texts:
            yield f"{phrase} {any_of(names)}"


def who_with(guests: Iterable[str]) -> Who:
    """Members and these. `*` is every bot: anyone can make one, but not every bot can raise every event."""
    return Who.UNKNOWN if any(guest == "*" or "$" in guest for guest in guests) else Who.MEMBERS


def label_barrier(labels: list[str]) -> Barrier:
    return Barrier(only=(f"with the label {any_of(labels)}",), labels=tuple(labels))


def any_of(names: list[str]) -> str:
    return listed(names if len(names) <= 3 else [*names[:2], f"{len(names) - 2} others"], "or")
