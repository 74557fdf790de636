"""The ways in which a workflow's `on` lets it start, and who can cause each."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from looparch_diagram.github_events import EVENTS
from looparch_diagram.read.formats.triggers import TriggerError, is_cron, parse_timezone
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.github.actions.operations import Area
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.github.syntax.evaluation import outcome
from looparch_diagram.sources.github.syntax.expressions import (
    EMBEDDED,
    Call,
    Expression,
    Literal,
    Name,
    names,
    parts,
)
from looparch_diagram.sources.github.syntax.values import Value
from looparch_diagram.words import listed, quoted, suggestion

PULL_REQUEST_EVENTS = ("pull_request", "pull_request_target")
COMMENT_EVENTS = ("issue_comment", "pull_request_review", "pull_request_review_comment", "discussion_comment")
KNOWN_EVENTS = (*EVENTS, "pull_request_target", "schedule", "workflow_call", "image_version")
LABEL = "github.event.label.name"

_AREAS = {
    "issue_comment": (Area.ISSUES, Area.PULL_REQUESTS),
    **dict.fromkeys(("issues", "label", "milestone"), (Area.ISSUES,)),
    **{event: (Area.PULL_REQUESTS,) for event in KNOWN_EVENTS if event.startswith("pull_request")},
    **dict.fromkeys(("discussion", "discussion_comment"), (Area.DISCUSSIONS,)),
    **dict.fromkeys(("workflow_run", "check_run", "check_suite", "status", "deployment_status"), (Area.CI,)),
    "release": (Area.RELEASES,),
    "code_scanning_alert": (Area.SECURITY,),
}
# It takes write access to raise these.
CLOSED_EVENTS = {
    *("push", "schedule", "workflow_dispatch", "repository_dispatch", "release", "merge_group", "create"),
    *("delete", "label", "milestone", "branch_protection_rule", "page_build", "public", "registry_package"),
}
# Anyone can raise these. Who is behind any other event depends on a workflow, an app or a setting.
_OPEN_EVENTS = (*PULL_REQUEST_EVENTS, *COMMENT_EVENTS, "issues", "discussion", "fork", "watch")
# The actions of open events that take at least the triage role.
_MEMBERS_ACTIONS = re.compile(
    "(?:un)?(?:labeled|locked|pinned|typed)|assigned|(?:de)?milestoned|enqueued|auto_merge_enabled|transferred"
)
# These take that role too, but an outsider's push or withdrawal may also cause them.
_CAUSED_ACTIONS = ("unassigned", "dequeued", "auto_merge_disabled", "dismissed")


class Who(IntEnum):
    """Ordered, so that two barriers in a row give the greater, and two ways in give the lesser."""

    ANYONE = 0
    UNKNOWN = 1
    # Members, and bots, which may be acting on what an outsider did.
    BOTS = 2
    MEMBERS = 3


class Barrier(NamedTuple):
    """What must hold for a start to reach the agent."""

    who: Who = Who.ANYONE
    # Filters, in words.
    only: tuple[str, ...] = ()
    command: str = ""
    # Its tests of the added label, of the event behind a `workflow_run`, and of the repository's name.
    tests: tuple[Expression, ...] = ()
    # The branch must be in this repository, and not in a fork.
    own_branch: bool = False
    refuses_bots: bool = False
    # Those that it lets through by name, whatever their role.
    users: tuple[str, ...] = ()
    bots: tuple[str, ...] = ()
    # The steps and jobs whose outputs it depends on, as `steps.ID` and `needs.JOB`.
    decided_by: frozenset[str] = frozenset()

    def __and__(self, other: "Barrier") -> "Barrier":
        who, command = max(self.who, other.who), max(self.command, other.command, key=len)
        refuses_bots = self.refuses_bots or other.refuses_bots
        bots = () if refuses_bots else tuple(dict.fromkeys(self.bots + other.bots))
        # A bot that was chosen by name, and has to give a command, is trusted as a member is.
        trusts_bots = command and bots and not re.search(r"[*$]", "".join(bots))
        return Barrier(
            Who.MEMBERS if who is Who.BOTS and (refuses_bots or trusts_bots) else who,
            tuple(dict.fromkeys(self.only + other.only)),
            command,
            tuple(dict.fromkeys(self.tests + other.tests)),
            self.own_branch or other.own_branch,
            refuses_bots,
            tuple(dict.fromkeys(self.users + other.users)),
            bots,
            self.decided_by | other.decided_by,
        )

    def implies(self, other: "Barrier") -> bool:
        return other.command in ("", self.command) and self & other == self

    def admits(self, name: str, value: str) -> bool | None:
        """What its tests of one name make of a value. `None` is not known."""
        tests = (test for test in self.tests if name in names(test))
        results = {outcome(test, {name: Literal(value)}.get) for test in tests}
        return False if False in results else None if None in results else True

    @property
    def is_passable(self) -> bool:
        """Not if it asks for a value that it also rules out."""
        for test in self.tests:
            match test:
                case Call("==", (Name() as name, Literal(str() as text))) if (
                    self.admits(name.key, text) is False
                ):
                    return False
        return True

    def texts_for(self, name: str) -> list[str]:
        """The texts that its tests compare a name with, and may admit."""
        inside = (part for test in self.tests if name in names(test) for part in parts(test))
        found = (part.value for part in inside if isinstance(part, Literal))
        flat = (item for value in found for item in (value if isinstance(value, tuple) else [value]))
        return [
            item for item in flat if isinstance(item, str) and item and self.admits(name, item) is not False
        ]


class Start(NamedTuple):
    event: str
    span: Span
    action: str = ""
    area: Area = Area.CODE
    barrier: Barrier = Barrier()
    # A schedule has a cron, or else only words such as `daily`.
    cron: str = ""
    cadence: str = ""
    timezone: str = ""
    # The names of the workflows that `workflow_run` waits for.
    upstream: tuple[str, ...] = ()

    def behind(self, barrier: Barrier) -> "Start":
        return self._replace(barrier=self.barrier & barrier)

    def overlaps(self, other: "Start") -> bool:
        """Whether one run can have been started by both."""
        is_same = (self.event, self.area, self.cron) == (other.event, other.area, other.cron)
        return is_same and (self.action == other.action or not (self.action and other.action))

    @property
    def who(self) -> Who:
        """Who can get through, by the event itself and by its barrier."""
        if self.event in CLOSED_EVENTS or (self.event in PULL_REQUEST_EVENTS and self.barrier.own_branch):
            return Who.MEMBERS
        if self.event not in _OPEN_EVENTS or self.action in _CAUSED_ACTIONS:
            return max(Who.UNKNOWN, self.barrier.who)
        return Who.MEMBERS if _MEMBERS_ACTIONS.fullmatch(self.action) else self.barrier.who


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
    return [start._replace(barrier=barrier, upstream=upstream) for start in starts]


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
        if patterns := settings[key].texts:
            yield f"{phrase} {any_of(patterns)}"


def members_and(users: Sequence[str] = (), bots: Sequence[str] = ()) -> Barrier:
    """A check that admits members and these accounts. What the workflows' own bot does raises no event."""
    if any("$" in user for user in users):
        who = Who.UNKNOWN
    else:
        who = Who.BOTS if {bot.removesuffix("[bot]") for bot in bots} - {"github-actions"} else Who.MEMBERS
    return Barrier(who, refuses_bots=not bots, users=tuple(users), bots=tuple(bots))


def write_access(other_users: str = "", bots: str = "") -> Barrier:
    """An action's check: those who may write to the repository get through, and those that it lists."""
    users, named_bots = (EMBEDDED.sub("$", each).replace(",", " ").split() for each in (other_users, bots))
    return Barrier(refuses_bots=not named_bots) if "*" in users else members_and(users, named_bots)


def label_barrier(labels: list[str], action: str = "labeled") -> Barrier:
    test = Call("contains", (Literal(tuple(labels)), Name(LABEL)))
    return Barrier(only=(label_words(labels, action),), tests=(test,))


def label_words(labels: list[str], action: str) -> str:
    return ("when the label {} is removed" if action == "unlabeled" else "with the label {}").format(
        any_of(labels)
    )


def any_of(names: list[str]) -> str:
    return listed(names if len(names) <= 3 else [*names[:2], f"{len(names) - 2} others"], "or")
