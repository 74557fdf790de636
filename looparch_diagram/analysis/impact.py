"""What depends on a card, and what it depends on."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.index import CardKey, Neighbour, ends
from looparch_diagram.model.loop import Link, LinkKind
from looparch_diagram.model.policy import approval_of

_Onward = Callable[[CardKey], list[Neighbour]]


class Reached(NamedTuple):
    """A card that is reached. `path` runs to it from a starting card, and `kind` is that of its last link."""

    path: tuple[CardKey, ...]
    kind: LinkKind

    @property
    def card(self) -> CardKey:
        return self.path[-1]

    @property
    def distance(self) -> int:
        return len(self.path) - 1


class Impact(NamedTuple):
    """The cards that are reached from some others."""

    reached: list[Reached]
    # For each of those cards, the other links that lead to it, each at the end of a shortest path.
    other_ways: dict[CardKey, list[Reached]]
    # How many cards one more step would add.
    further: int
    # The cards that some way of any length reaches with no approval.
    ungated: set[CardKey]


def impact_of(architecture: Architecture, start: Sequence[CardKey], upstream: bool, depth: int) -> Impact:
    """The cards within `depth` links, with the flow of information or against it, nearest first."""
    onward = _onward(architecture, upstream)
    # A loop that only writes to the failed system is affected, but the effect goes no further.
    ways = [
        Reached((card, loop), "act")
        for card in sorted(start)
        if card.kind == "system" and not upstream
        for loop, link in architecture.index.neighbours(card)
        if link.kind == "act"
    ]
    blocked = {way.card: way for way in ways}
    found: dict[CardKey, Reached] = {}
    frontier, starts = sorted(start), set(start)
    for distance in range(1, depth + 2):
        step: dict[CardKey, Reached] = {}
        for card in frontier:
            path = found[card].path if card in found else (card,)
            for other, link in onward(card):
                if other not in found and other not in starts:
                    step.setdefault(other, Reached((*path, other), link.kind))
                if distance <= depth and other not in starts and other not in path:
                    ways.append(Reached((*path, other), link.kind))
        if distance > depth or not step:
            break
        found |= step
        frontier = sorted(step)
    found |= {loop: entry for loop, entry in blocked.items() if loop not in found or found[loop].distance > 1}
    ranked = sorted(found.values(), key=lambda entry: (entry.distance, entry.card))
    other_ways: dict[CardKey, list[Reached]] = {card: [] for card in found}
    for way in ways:
        if way != found[way.card]:
            other_ways[way.card].append(way)
    return Impact(ranked, other_ways, len(step.keys() - found.keys()), _ungated(architecture, start, onward))


def _onward(architecture: Architecture, upstream: bool) -> _Onward:
    """Gives a card's next neighbours. A loop depends on its trigger's system as on one that it observes."""
    linked = architecture.index.upstream if upstream else architecture.index.downstream
    triggered = defaultdict(list)
    for loop in architecture.loops:
        sources = {trigger.system for trigger in loop.triggers if trigger.system} - {*loop.observe}
        for link in (Link(loop.id, system, "observe") for system in sorted(sources)):
            reader, source = ends(link)
            here, there = (reader, source) if upstream else (source, reader)
            triggered[here].append(Neighbour(there, link))
    return lambda card: sorted(linked(card) + triggered[card])


def _ungated(architecture: Architecture, start: Sequence[CardKey], onward: _Onward) -> set[CardKey]:
    found, pending = set(), list(start)
    while pending:
        card = pending.pop()
        if card not in found and not (card.kind == "loop" and approval_of(architecture.index.loops[card.id])):
            found.add(card)
            pending += (neighbour.card for neighbour in onward(card))
    return found
