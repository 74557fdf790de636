"""Which writes raise an event that a loop waits for."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from looparch_diagram.github_events import is_github_event
from looparch_diagram.model.address import repository_key, web_address
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import AREAS, System

# What work on a repository raises. Nobody's loop stars, forks or sponsors by pushing a fix.
_RAISED_BY_WORK = re.compile(
    "push|create|delete|pull_request|issue|sub_issues|commit_comment|discussion|release|label|milestone"
    "|gollum|merge_group|project|package|registry_package|page_build|repository_dispatch"
)
_RAISED_BY_CI = re.compile("workflow_run|workflow_job|check_|status|deployment")
_AREA_ID = re.compile(f"(?P<repository>.+?)-(?:{'|'.join(AREAS)})")


class Listener(NamedTuple):
    """A loop that an event from a system starts, with nothing to narrow it."""

    loop: str
    event: str
    system: str


class Listeners:
    def __init__(self, architecture: Architecture) -> None:
        self._systems = architecture.index.systems
        self._any_is_placed = any(each.repository or _is_on_github(each) for each in self._systems.values())
        self._by_system: dict[str, list[Listener]] = defaultdict(list)
        self._by_origin_and_event: dict[tuple[str, str], list[Listener]] = defaultdict(list)
        for loop in sorted(architecture.loops, key=lambda loop: loop.id):
            for listener in self._listeners_of(loop):
                self._by_system[listener.system].append(listener)
                self._by_origin_and_event[
                    self._origin(listener.system), _event_and_action(listener.event)[0]
                ].append(listener)

    def started_by(self, system: str, raised: str | None) -> list[Listener]:
        """The loops that a write on `system` starts, by the event that it raises, if that is known."""
        if raised is None:
            return [
                listener for listener in self._by_system.get(system, ()) if _may_follow_work(listener.event)
            ]
        event, action = _event_and_action(raised)
        return [
            listener
            for listener in self._by_origin_and_event.get((self._origin(system), event), ())
            if (not action or _event_and_action(listener.event)[1] in ("", action))
            # Issues and pull requests share this event, and a loop may wait for only one of them.
            and not (event == "issue_comment" and _are_different_areas(system, listener.system))
        ]

    def _listeners_of(self, loop: Loop) -> Iterator[Listener]:
        observed = [self._systems[identifier] for identifier in loop.observe if identifier in self._systems]
        for trigger in loop.triggers:
            if trigger.type != "event" or trigger.only or trigger.value == "workflow_dispatch":
                continue
            if trigger.system:
                yield Listener(loop.id, trigger.value, trigger.system)
            else:
                sources = _sources(trigger.value, observed, self._any_is_placed)
                yield from (Listener(loop.id, trigger.value, system.id) for system in sources)

    def _origin(self, identifier: str) -> str:
        """A repository's systems have one origin, since a push to its code raises pull request events."""
        system = self._systems.get(identifier)
        if system and system.repository:
            return repository_key(system.repository)
        part = _AREA_ID.fullmatch(identifier)
        return f"{part['repository']}-" if part else identifier


def _event_and_action(name: str) -> tuple[str, str]:
    """An event and its action, as a write would raise them."""
    event, _, action = name.partition(".")
    if event in ("pull_request", "pull_request_target"):
        return "pull_request", "closed" if action == "merged" else action
    return event, action


def _are_different_areas(system: str, other: str) -> bool:
    return system != other and all(_AREA_ID.fullmatch(each) for each in (system, other))


def _may_follow_work(event: str) -> bool:
    return is_github_event(event) and bool(_RAISED_BY_WORK.match(event) or _RAISED_BY_CI.match(event))


def _sources(event: str, observed: list[System], any_is_placed: bool) -> list[System]:
    """Which of a loop's systems the event comes from. Jira raises no GitHub event, however it is acted on."""
    is_about_ci = _RAISED_BY_CI.match(event)

    def raises_it(system: System) -> bool:
        return bool(system.repository) or (
            _is_on_github(system) and bool(is_about_ci or "actions" not in (system.url or ""))
        )

    unplaced = [system for system in observed if not (system.url or system.connector or system.repository)]
    by_name = [
        system
        for system in unplaced
        if {"repo", "monorepo", "repository", "github"} & {*system.id.split("-")}
    ]
    only_one = unplaced if len(observed) == 1 and not any_is_placed else []
    return [system for system in observed if raises_it(system)] or by_name or only_one


def _is_on_github(system: System) -> bool:
    address = web_address(system.url or "")
    return "github" in (system.connector or "").casefold() or bool(
        address and address.hostname == "github.com"
    )
