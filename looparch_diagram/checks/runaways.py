"""Loops that can set off themselves, or each other, without end."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from looparch_diagram.analysis.cycles import cyclic_groups, shortest_cycle
from looparch_diagram.checks.rule import Problem
from looparch_diagram.github_events import is_github_event
from looparch_diagram.model.address import repository_key, web_address
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.index import CardKey
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import AREAS, System
from looparch_diagram.words import some_of

# What work on a repository raises. Nobody's loop stars, forks or sponsors by pushing a fix.
_RAISED_BY_WORK = re.compile(
    "push|create|delete|pull_request|issue|sub_issues|commit_comment|discussion|release|label|milestone"
    "|gollum|merge_group|project|package|registry_package|page_build|repository_dispatch"
)
_RAISED_BY_CI = re.compile("workflow_run|workflow_job|check_|status|deployment")
_AREA_ID = re.compile(f"(?P<repository>.+?)-(?:{'|'.join(AREAS)})")
_MOST_NAMED = 8
_HINT = "use a schedule, or have it skip its own changes and say so with `# looparch: ignore[runaway]`"
_WORKFLOW_HINT = (
    "skip the runs that these writes start, with an `if:` on the actor; or write with GITHUB_TOKEN"
)


def runaway(architecture: Architecture) -> Iterator[Problem]:
    """Loops that can set off themselves or each other."""
    chains = _Chains(architecture)
    for group in cyclic_groups(chains.sets_off):
        cycle = shortest_cycle(chains.sets_off, group)
        loops = sorted(card.id for card in group if card.kind == "loop")
        steps = " → ".join(chains.system_of.get(card, card.id) for card in [*cycle, cycle[0]])
        event = chains.event_of[cycle[-1], cycle[0]]
        if len(loops) == 1:
            message = f"`{loops[0]}` can set itself off through {event}: {steps}"
        else:
            names = some_of([f"`{loop}`" for loop in loops], _MOST_NAMED + 1)
            message = f"{names} can set each other off; the shortest cycle is {steps}, through {event}"
        hint = _WORKFLOW_HINT if architecture.index.loops[cycle[0].id].is_workflow else _HINT
        yield Problem(
            ("loops", cycle[0].id, "trigger", event), message, hint, tuple(("loops", loop) for loop in loops)
        )


class _Chains:
    """A graph from each loop to its writes, and from each write to the loops that it starts.

    Loops that raise the same event on the same system share a node, so it grows only with the links.
    """

    def __init__(self, architecture: Architecture) -> None:
        self.sets_off: dict[CardKey, list[CardKey]] = {}
        self.system_of: dict[CardKey, str] = {}
        # What a loop waits for, by the write and the loop.
        self.event_of: dict[tuple[CardKey, CardKey], str] = {}
        self._listeners = _Listeners(architecture)
        for loop in sorted(architecture.loops, key=lambda loop: loop.id):
            self.sets_off[CardKey("loop", loop.id)] = sorted(
                self._write(link.system, raised)
                for link in loop.links
                if link.kind == "act" and not link.assumed
                for raised in ((None,) if link.raises is None else link.raises)
            )

    def _write(self, system: str, raised: str | None) -> CardKey:
        write = CardKey("system", f"{system} {raised}" if raised else system)
        if write not in self.sets_off:
            self.system_of[write], self.sets_off[write] = system, []
            for listener in self._listeners.started_by(system, raised):
                started = CardKey("loop", listener.loop)
                if (write, started) not in self.event_of:
                    self.event_of[write, started] = listener.event
                    self.sets_off[write].append(started)
        return write


class _Listener(NamedTuple):
    """A loop that an event from a system starts, with nothing to narrow it."""

    loop: str
    event: str
    system: str


class _Listeners:
    """Tells which loops a write starts."""

    def __init__(self, architecture: Architecture) -> None:
        self._systems = architecture.index.systems
        self._any_is_placed = any(each.repository or _is_on_github(each) for each in self._systems.values())
        self._by_system: dict[str, list[_Listener]] = defaultdict(list)
        self._by_origin_and_event: dict[tuple[str, str], list[_Listener]] = defaultdict(list)
        for loop in sorted(architecture.loops, key=lambda loop: loop.id):
            for listener in self._listeners_of(loop):
                self._by_system[listener.system].append(listener)
                self._by_origin_and_event[
                    self._origin(listener.system), _event_and_action(listener.event)[0]
                ].append(listener)

    def started_by(self, system: str, raised: str | None) -> list[_Listener]:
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

    def _listeners_of(self, loop: Loop) -> Iterator[_Listener]:
        observed = [self._systems[identifier] for identifier in loop.observe if identifier in self._systems]
        for trigger in loop.triggers:
            if trigger.type != "event" or trigger.only or trigger.value == "workflow_dispatch":
                continue
            if trigger.system:
                yield _Listener(loop.id, trigger.value, trigger.system)
            else:
                sources = _sources(trigger.value, observed, self._any_is_placed)
                yield from (_Listener(loop.id, trigger.value, system.id) for system in sources)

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
