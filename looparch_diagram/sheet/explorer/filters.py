"""What the explorer's filters go by."""

from collections.abc import Iterable, Sequence

from looparch_diagram.model.loop import Loop
from looparch_diagram.model.policy import approval_of
from looparch_diagram.model.system import System
from looparch_diagram.sheet.cards import system_flags
from looparch_diagram.sheet.facts import ANYONE, APPROVAL, MEMBERS, UNKNOWN
from looparch_diagram.words import one_line

FILTERS = ("owner", "tag", "trigger", "fact")
# For each filter, the values that keep a card.
FilterValues = dict[str, tuple[str, ...]]

_TRIGGER_NAMES = {
    "schedule": "Schedule",
    "cadence": "Schedule",
    "scheduled": "Schedule",
    "event": "Event",
    "external-signal": "Event",
    "command": "Command",
    "once": "One-off",
    "manual": "Manual",
    "goal": "Goal",
}


def loop_filters(loop: Loop, systems: Sequence[System]) -> list[FilterValues]:
    """A loop also passes by the tags and facts of the `systems` that it is linked to."""
    return [_values([loop.owner], [loop], systems)]


def system_filters(system: System, loops: Sequence[Loop]) -> list[FilterValues]:
    """One set for each of its `loops`, since all filters must be passed through the same loop."""
    sets = [_values([loop.owner, system.owner], [loop], [system]) for loop in loops]
    distinct = {tuple(values.items()): values for values in sets}
    return list(distinct.values()) or [_values([system.owner], [], [system])]


def _values(owners: Iterable[str | None], loops: Sequence[Loop], systems: Sequence[System]) -> FilterValues:
    cards: list[Loop | System] = [*loops, *systems]
    found: dict[str, Iterable[str | None]] = {
        "owner": owners,
        "tag": [tag for card in cards for tag in card.tags],
        "trigger": [_TRIGGER_NAMES[kind] for loop in loops for kind in _trigger_types(loop)],
        "fact": [
            *(fact.text for system in systems for fact in system_flags(system)),
            *(fact for loop in loops for fact in _loop_facts(loop)),
        ],
    }
    choices = {name: {one_line(value) for value in values if value} for name, values in found.items()}
    return {name: tuple(sorted(values)) for name, values in choices.items() if values}


def _trigger_types(loop: Loop) -> list[str]:
    if loop.attached_contract and not loop.triggers:
        return [loop.attached_contract.trigger]
    return [trigger.type for trigger in loop.triggers]


def _loop_facts(loop: Loop) -> list[str]:
    holds = {
        ANYONE.text: loop.started_by == "anyone",
        MEMBERS.text: loop.started_by == "members",
        APPROVAL.text: bool(approval_of(loop)),
        UNKNOWN.text: bool(loop.unknown),
        "No tools": loop.limits_tools and not loop.tools,
        "Has an assumed link": any(access.assumed for access in loop.link_details),
    }
    return [fact for fact, is_true in holds.items() if is_true]
