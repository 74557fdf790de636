"""A draft's starts, as the model's triggers."""

from dataclasses import replace

from looparch_diagram.model.secrets import public_line
from looparch_diagram.model.trigger import MANUAL, Trigger
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.github.actions.starts import (
    Start,
    Who,
    any_of,
)
from looparch_diagram.sources.github.audience import Audience
from looparch_diagram.sources.github.systems import Systems
from looparch_diagram.words import one_line


def triggers_of(
    starts: list[Start], systems: Systems, audience: Audience, writes_as_a_person: bool
) -> dict[Trigger, Span]:
    """Starts that differ only in their barriers are one trigger, as open as the most open of them."""
    groups: dict[Trigger, list[Start]] = {}
    who = {start: audience.who(start) for start in starts}
    always = [start for start in who if not (start.barrier.command or start.barrier.only)]
    for start in sorted(who, key=lambda start: start.event == "workflow_dispatch"):
        # A command adds nothing where the same people start the loop with its event anyway.
        same = (each for each in always if (each.event, each.action) == (start.event, start.action))
        if not (start.barrier.command and any(who[each] <= who[start] for each in same)):
            groups.setdefault(_trigger(start, systems), []).append(start)
    triggers, is_closed = {}, min(who.values()) is Who.MEMBERS
    for trigger, group in groups.items():
        # A barrier against bots is worth saying where it stops a chain, and it stops no person's token.
        names_bots = trigger.type == "event" and trigger.value != "workflow_call" and not writes_as_a_person
        only = _only(group, names_bots) if trigger.type != "manual" else None
        is_marked = trigger.type in ("event", "command") and not is_closed
        members_only = is_marked and all(who[each] is Who.MEMBERS for each in group)
        triggers[replace(trigger, only=only, members_only=members_only)] = group[0].span
    return triggers


def _trigger(start: Start, systems: Systems) -> Trigger:
    if start.event == "workflow_dispatch":
        return MANUAL
    if start.cron:
        return Trigger(type="schedule", value=start.cron, timezone=start.timezone or None)
    if start.cadence:
        return Trigger(type="cadence", value=one_line(start.cadence))
    system = systems.id_of(start.area, start.span)
    if start.barrier.command and start.event != "workflow_call":
        return Trigger(type="command", value=public_line(start.barrier.command), system=system)
    name = f"{start.event}.{start.action}" if start.action else start.event
    return Trigger(type="event", value=one_line(name) or "unknown", system=system)


def _only(starts: list[Start], names_bots: bool) -> str | None:
    ways = [
        (*start.barrier.only, *(["not from bots"] if names_bots and start.barrier.refuses_bots else []))
        for start in starts
    ]
    shared = [words for words in ways[0] if all(words in way for way in ways)]
    rest = dict.fromkeys(" and ".join(words for words in way if words not in shared) for way in ways)
    # A way with no filter of its own admits all that the others do.
    either = [any_of(list(rest))] if all(rest) else []
    return public_line(", ".join([*either, *shared])) or None
