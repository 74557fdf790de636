"""A draft's starts, as the model's triggers and its `startedBy`."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from looparch_diagram.model.loop import StartedBy
from looparch_diagram.model.trigger import MANUAL, Trigger
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.github.actions.starts import (
    CLOSED_EVENTS,
    PULL_REQUEST_EVENTS,
    Start,
    Who,
    any_of,
)
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.github.systems import Systems
from looparch_diagram.sources.secrets import without_secrets
from looparch_diagram.words import one_line

_TEMPLATES = ".github/ISSUE_TEMPLATE"
_LABELS = re.compile(r"^labels:(.*(?:\n *- .*)*)", re.MULTILINE)


def triggers_of(starts: list[Start], systems: Systems, writes_as_a_person: bool) -> dict[Trigger, Span]:
    """Starts that differ only in their barriers are one trigger, as open as the most open of them."""
    groups: dict[Trigger, list[Start]] = {}
    always = {(start.event, start.action) for start in starts if not (start.gate.command or start.gate.only)}
    for start in sorted(starts, key=lambda start: start.event == "workflow_dispatch"):
        # A command adds nothing where its event starts the loop anyway.
        if not (start.gate.command and (start.event, start.action) in always):
            groups.setdefault(_trigger(start, systems), []).append(start)
    triggers = {}
    for trigger, group in groups.items():
        # A barrier against bots is worth saying where it stops a chain, and it stops no person's token.
        names_bots = trigger.type == "event" and trigger.value != "workflow_call" and not writes_as_a_person
        only = _only(group, names_bots) if trigger.type in ("event", "command") else None
        triggers[replace(trigger, only=only)] = group[0].span
    return triggers


def _trigger(start: Start, systems: Systems) -> Trigger:
    if start.event == "workflow_dispatch":
        return MANUAL
    if start.cron:
        return Trigger(type="schedule", value=start.cron, timezone=start.timezone or None)
    if start.cadence:
        return Trigger(type="cadence", value=one_line(start.cadence))
    system = systems.id_of(start.area, start.span)
    if start.gate.command and start.event != "workflow_call":
        return Trigger(type="command", value=one_line(without_secrets(start.gate.command)), system=system)
    name = f"{start.event}.{start.action}" if start.action else start.event
    return Trigger(type="event", value=one_line(name) or "unknown", system=system)


def _only(starts: list[Start], names_bots: bool) -> str | None:
    ways = [
        (*start.gate.only, *(["not from bots"] if names_bots and start.gate.refuses_bots else []))
        for start in starts
    ]
    shared = [words for words in ways[0] if all(words in way for way in ways)]
    rest = dict.fromkeys(" and ".join(words for words in way if words not in shared) for way in ways)
    # A way with no filter of its own admits all that the others do.
    either = [any_of(list(rest))] if all(rest) else []
    return one_line(without_secrets(", ".join([*either, *shared]))) or None


class Audience:
    """Who can start a loop. For some events, that depends on other files of the repository."""

    def __init__(self, folder: Folder, events_by_workflow: Mapping[str, set[str]]) -> None:
        self._folder = folder
        self._events_by_workflow = events_by_workflow

    def started_by(self, starts: list[Start]) -> StartedBy | None:
        if self._folder.identity.is_private:
            return "members"
        by_who: dict[Who, StartedBy] = {Who.ANYONE: "anyone", Who.MEMBERS: "members"}
        return by_who.get(min(map(self._who, starts)))

    def missing_upstream(self, starts: list[Start]) -> list[str]:
        names = dict.fromkeys(name for start in starts for name in start.upstream)
        return [name for name in names if name not in self._events_by_workflow and "*" not in name]

    def _who(self, start: Start) -> Who:
        if start.event == "workflow_run":
            return max(start.gate.who, min(map(self._behind_workflow, start.upstream), default=Who.UNKNOWN))
        if (start.event, start.action) == ("issues", "labeled") and self._is_set_by_a_template(start):
            return start.gate.who
        return start.who

    def _behind_workflow(self, name: str) -> Who:
        """Anyone can make a run end by opening a pull request. Other open events are often gated inside."""
        events = self._events_by_workflow.get(name)
        if events and events & {*PULL_REQUEST_EVENTS}:
            return Who.ANYONE
        return Who.MEMBERS if events and events <= CLOSED_EVENTS else Who.UNKNOWN

    def _is_set_by_a_template(self, start: Start) -> bool:
        """An issue's template labels it in the name of whoever opens it."""
        wanted = {label.casefold() for label in start.gate.labels}
        return bool(wanted & self._template_labels if wanted else self._template_labels)

    @cached_property
    def _template_labels(self) -> set[str]:
        texts = (self._folder.text(f"{_TEMPLATES}/{name}") or "" for name in self._folder.names(_TEMPLATES))
        listed = (labels for text in texts for labels in _LABELS.findall(text))
        return {
            label.strip(" \t\r'\"[]-").casefold() for labels in listed for label in re.split("[,\n]", labels)
        } - {""}
