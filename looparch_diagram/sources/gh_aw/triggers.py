"""An agentic workflow's `on`, which adds shorthands, commands and options to that of Actions."""

import re
from collections.abc import Iterator

from looparch_diagram.read.formats.triggers import is_cron
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.github.actions.operations import THREADS, Area
from looparch_diagram.sources.github.actions.starts import (
    KNOWN_EVENTS,
    Barrier,
    Start,
    Who,
    any_of,
    event_starts,
    events_of,
    label_barrier,
    members_and,
    starts_of_event,
    timezone_of,
)
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.github.syntax.values import Value
from looparch_diagram.words import quoted

_OPTIONS = re.compile(
    "roles|bots|stop-after|manual-approval|reaction|status-comment|cooldown|stale-check|skip-.*|steps|needs"
    "|permissions|restore-memory|github-token|github-app|labels|allow-.*"
)
_MEMBERS_ROLES = {"admin", "maintainer", "maintain", "write", "triage"}
_FUZZY = re.compile(r"(?:daily|hourly|(?:bi-|tri-)?weekly|monthly|every)\b", re.IGNORECASE)
# Where a command can be written: its name in `events`, and the event and area that this means.
_COMMAND_PLACES = {
    "issues": ("issues", Area.ISSUES),
    "issue_comment": ("issue_comment", Area.ISSUES),
    "pull_request": ("pull_request", Area.PULL_REQUESTS),
    "pull_request_comment": ("issue_comment", Area.PULL_REQUESTS),
    "pull_request_review_comment": ("pull_request_review_comment", Area.PULL_REQUESTS),
    "discussion": ("discussion", Area.DISCUSSIONS),
    "discussion_comment": ("discussion_comment", Area.DISCUSSIONS),
}
# A pattern, the event and the filter that it stands for. The group `action` is the event's action.
_SHORTHANDS = (
    (r"push to (?P<what>.+)", "push", "on {}"),
    (r"push tags (?P<what>.+)", "push", "for the tag {}"),
    (r"pull(?:_request|-request)? merged", "pull_request.closed", "when merged"),
    (r"pull(?:_request|-request)? affecting (?P<what>.+)", "pull_request", "for changes to {}"),
    (
        r"pull(?:_request|-request)? (?P<action>\w+) affecting (?P<what>.+)",
        "pull_request",
        "for changes to {}",
    ),
    (
        r"pull(?:_request|-request)? (?P<action>\w+)(?: (?:labeled )?(?P<what>.+))?",
        "pull_request",
        "with the label {}",
    ),
    (r"issues? (?P<action>\w+)(?: (?:labeled )?(?P<what>.+))?", "issues", "with the label {}"),
    (r"discussion (?P<action>\w+)(?: (?:labeled )?(?P<what>.+))?", "discussion", "with the label {}"),
    (r"comment created", "issue_comment.created", ""),
    (r"release (?P<action>\w+)", "release", ""),
    (r"manual(?: with input .+)?", "workflow_dispatch", ""),
    (r"api dispatch (?P<action>\S+)", "repository_dispatch", ""),
    (r"workflow completed (?P<what>.+)", "workflow_run.completed", "after {}"),
    (r"repository starred", "watch.started", ""),
    (r"repository forked", "fork", ""),
    (r"dependabot pull request", "pull_request", "by Dependabot"),
    (r"(?:security|code scanning) alert", "code_scanning_alert", ""),
    (r"deployment (?P<what>failed|error|failed or error)", "deployment_status", "on {}"),
)


def has_trigger(frontmatter: Value) -> bool:
    """A file without one is a fragment, which others import."""
    return any(not _OPTIONS.fullmatch(name) for name in events_of(frontmatter["on"]))


def starts_of_source(on: Value, folder: Folder) -> list[Start]:
    if on.text:
        starts = list(_shorthand(on, folder))
    else:
        starts = [start for key, value in events_of(on).items() for start in _entry(key, value, folder)]
    is_short = on.text not in ("", *KNOWN_EVENTS)
    if is_short or any(start.cadence for start in starts):
        starts.append(Start("workflow_dispatch", on.span))
    return starts


def role_barrier(roles: list[str], bots: list[str]) -> Barrier:
    """Anyone has the role `read` in a public repository. A role of another name may be as wide."""
    if {"all", "read"} & {*roles}:
        return Barrier()
    barrier = members_and(bots=bots)
    return barrier if {*roles} <= _MEMBERS_ROLES else barrier._replace(who=Who.UNKNOWN)


def _entry(key: str, value: Value, folder: Folder) -> Iterator[Start]:
    if key == "schedule":
        yield from (_schedule(entry["cron"] or entry, timezone_of(entry, folder)) for entry in value.items)
    elif key in ("slash_command", "command", "alias"):
        yield from _commands(_names(value, folder), value["events"].texts, value.span)
    elif key == "label_command":
        yield from _label_commands(_names(value, folder), value["events"].texts, value.span)
    elif not _OPTIONS.fullmatch(key):
        yield from (start.behind(_options(start, value)) for start in starts_of_event(key, value, folder))


def _names(command: Value, folder: Folder) -> list[str]:
    """A command with no name is called after its file."""
    stem = folder.path_of(command.span).rpartition("/")[2].removesuffix(".md")
    return command["name"].texts or command["names"].texts or command.texts or [stem]


def _options(start: Start, settings: Value) -> Barrier:
    barrier = Barrier()
    if (labels := settings["names"].texts) and start.action in ("labeled", "unlabeled"):
        barrier &= label_barrier(labels, start.action)
    if conclusions := settings["conclusion"].texts:
        barrier &= Barrier(only=(f"on {any_of(conclusions)}",))
    if start.event == "pull_request" and not settings["forks"]:
        barrier &= Barrier(own_branch=True)
    return barrier


def _schedule(written: Value, timezone: str) -> Start:
    text = " ".join(written.text.split())
    if is_cron(text):
        return Start("schedule", written.span, cron=text, timezone=timezone)
    return Start("schedule", written.span, cadence=text or "on a schedule")


def _commands(names: list[str], events: list[str], span: Span) -> Iterator[Start]:
    places = [place for name, place in _COMMAND_PLACES.items() if name in events] or _COMMAND_PLACES.values()
    for name in names:
        barrier = Barrier(command="/" + name.removeprefix("/"))
        yield from (Start(event, span, area=area, barrier=barrier) for event, area in places)


def _label_commands(labels: list[str], events: list[str], span: Span) -> Iterator[Start]:
    for area, event in THREADS.items():
        if event in events or not events:
            yield Start(event, span, "labeled", area, label_barrier(labels))


def _shorthand(on: Value, folder: Folder) -> Iterator[Start]:
    text = " ".join(on.text.split())
    if text in KNOWN_EVENTS:
        yield from _entry(text, on, folder)
    elif _FUZZY.match(text) or is_cron(text):
        yield _schedule(on, "")
    elif text.startswith("/"):
        yield from _commands([text], [], on.span)
    elif text.startswith("label-command "):
        yield from _label_commands([text.partition(" ")[2]], [], on.span)
    elif starts := _phrase(text, on.span):
        yield from starts
    else:
        folder.warn(
            on.span, f"{quoted(text)} is not a trigger that looparch knows", "write `on` as a map of events"
        )


def _phrase(text: str, span: Span) -> list[Start]:
    for pattern, name, only in _SHORTHANDS:
        if found := re.fullmatch(pattern, text):
            event, _, action = name.partition(".")
            action, what = found.groupdict().get("action") or action, found.groupdict().get("what")
            barrier = Barrier(only=(only.format(what),) if only and (what or "{}" not in only) else ())
            if what and action in ("labeled", "unlabeled"):
                barrier = label_barrier(re.split(", *", what), action)
            upstream = (what,) if what and event == "workflow_run" else ()
            starts = event_starts(event, [action] if action else [], span)
            return [start._replace(barrier=barrier, upstream=upstream) for start in starts]
    return []
