"""Loops that can set off themselves, or each other, without end."""

import re
from collections import defaultdict
from collections.abc import Iterator

from looparch_diagram.analysis.cycles import cyclic_groups, shortest_cycle
from looparch_diagram.checks.rule import Problem
from looparch_diagram.model.address import web_address
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.github_events import is_github_event
from looparch_diagram.model.index import CardKey
from looparch_diagram.model.system import System
from looparch_diagram.model.trigger import Trigger
from looparch_diagram.words import listed

# What work on a repository raises. Nobody's loop stars, forks or sponsors by pushing a fix.
_RAISED_BY_WORK = re.compile(
    "push|create|delete|pull_request|issue|sub_issues|commit_comment|discussion|release|label|milestone"
    "|gollum|merge_group|project|package|registry_package|page_build|repository_dispatch"
)
_RAISED_BY_CI = re.compile("workflow_run|workflow_job|check_|status|deployment")
_MOST_NAMED = 8

_Graph = dict[CardKey, list[CardKey]]


def runaway(architecture: Architecture) -> Iterator[Problem]:
    sets_off, event_of = _what_sets_off_what(architecture)
    for group in cyclic_groups(sets_off):
        cycle = shortest_cycle(sets_off, group)
        loops = sorted(card.id for card in group if card.kind == "loop")
        steps = " → ".join(card.id for card in [*cycle, cycle[0]])
        event = event_of[cycle[-1], cycle[0]]
        if len(loops) == 1:
            message = f"`{loops[0]}` can set itself off through {event}: {steps}"
        else:
            names = [f"`{loop}`" for loop in loops[:_MOST_NAMED]]
            names += [f"{len(loops) - _MOST_NAMED:,} more"] * (len(loops) > _MOST_NAMED)
            message = (
                f"{listed(names)} can set each other off; the shortest cycle is {steps}, through {event}"
            )
        hint = "use a schedule, or have it skip its own changes and say so with `# looparch: ignore[runaway]`"
        yield Problem(
            ("loops", cycle[0].id, "trigger", event), message, hint, tuple(("loops", loop) for loop in loops)
        )


def _what_sets_off_what(architecture: Architecture) -> tuple[_Graph, dict[tuple[CardKey, CardKey], str]]:
    """From a loop to the systems that it acts on, and from a system to the loops that await its events."""
    systems = architecture.index.systems
    any_is_placed = any(bool(system.repository) or _is_on_github(system) for system in systems.values())
    graph: _Graph = defaultdict(list)
    event_of: dict[tuple[CardKey, CardKey], str] = {}
    for loop in sorted(architecture.loops, key=lambda loop: loop.id):
        card = CardKey("loop", loop.id)
        observed = [systems[identifier] for identifier in loop.observe if identifier in systems]
        for event in _events(loop.triggers):
            for system in _sources(event, observed, any_is_placed):
                event_of.setdefault((CardKey("system", system.id), card), event)
            graph[card] = [CardKey("system", identifier) for identifier in sorted(loop.act)]
    for system_card, card in event_of:
        graph[system_card].append(card)
    return graph, event_of


def _events(triggers: tuple[Trigger, ...]) -> list[str]:
    names = (trigger.value for trigger in triggers if trigger.type == "event")
    return [
        name
        for name in names
        if is_github_event(name) and (_RAISED_BY_WORK.match(name) or _RAISED_BY_CI.match(name))
    ]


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
