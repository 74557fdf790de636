"""A view reduced to what arranging needs: numbered cards and the links between them."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil
from typing import NamedTuple

from looparch_diagram.sheet.cards import Wiring
from looparch_diagram.sheet.terms import CardKey, Link, LinkKind

# Two slots by number. For a link, they are its loop and its system.
Pair = tuple[int, int]

# How much it matters that a link is a line. Reviewers look for the writes, and most for those that can harm.
# In a column, a read of the system whose event starts the loop is its subject.
READ, _SUBJECT, WRITE, _SENSITIVE_WRITE = 1.0, 1.5, 4.0, 8.0
# An assumed write may never happen. In a column, one that can do harm still outweighs a harmless write.
_ASSUMED, _ASSUMED_IN_A_COLUMN = 0.5, 0.6


class NumberedLink(NamedTuple):
    loop: int
    system: int
    kind: LinkKind


@dataclass(frozen=True)
class Graph:
    """Loops are numbered from 0, and the systems that have a link after them. Links keep the view's order."""

    loops: int
    cards: int
    links: tuple[NumberedLink, ...]
    keys: tuple[CardKey, ...]
    weights: Mapping[Pair, float]
    # For each loop its twins: the loops with the same links, itself among them.
    twins: tuple[tuple[int, ...], ...]
    is_column: bool = False
    may_share: bool = True

    @classmethod
    def of(cls, wiring: Wiring) -> "Graph":
        loops = {key: index for index, key in enumerate(wiring.loops)}
        linked = sorted({link.system for link in wiring.links})
        systems = {key: index for index, key in enumerate(linked, len(loops))}
        links = tuple(
            NumberedLink(loops[link.loop], systems[link.system], link.kind) for link in wiring.links
        )
        keys = [CardKey("loop", key) for key in loops] + [CardKey("system", key) for key in systems]
        weights = dict(zip(((loop, system) for loop, system, _ in links), _weights(wiring), strict=True))
        twins = _twins(len(loops), links)
        return cls(
            len(loops), len(keys), links, tuple(keys), weights, twins, wiring.is_column, wiring.may_share
        )

    @cached_property
    def kinds(self) -> dict[Pair, LinkKind]:
        return {(loop, system): kind for loop, system, kind in self.links}

    @cached_property
    def neighbours(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in range(self.cards)]
        for loop, system, _ in self.links:
            found[loop].append(system)
            found[system].append(loop)
        return found


def _weights(wiring: Wiring) -> list[float]:
    def weight(link: Link) -> float:
        doubt = (_ASSUMED_IN_A_COLUMN if wiring.is_column else _ASSUMED) if link in wiring.assumed else 1
        if link.kind != "observe":
            full = (_SENSITIVE_WRITE if link.system in wiring.sensitive else WRITE) * doubt
        elif wiring.is_column:
            full = (_SUBJECT if link in wiring.subjects else READ) * doubt
        else:
            full = READ
        return min(full, READ) if wiring.is_column and link.loop in wiring.off else full

    return list(map(weight, wiring.links))


def _twins(loops: int, links: tuple[NumberedLink, ...]) -> tuple[tuple[int, ...], ...]:
    own: list[set[tuple[int, LinkKind]]] = [set() for _ in range(loops)]
    for loop, system, kind in links:
        own[loop].add((system, kind))
    alike = defaultdict(list)
    for loop, found in enumerate(own):
        alike[frozenset(found) or loop].append(loop)
    twins = {loop: group for group in map(tuple, alike.values()) for loop in group}
    return tuple(twins[loop] for loop in range(loops))


class DraftPiece(NamedTuple):
    """A `Piece` in numbers. Those past the cards are lanes, and a line is its slots from the left."""

    columns: list[list[int]]
    lines: list[tuple[int, ...]]
    centres: dict[int, float] | None = None

    def places(self) -> dict[int, tuple[int, int]]:
        """The column and the row of each slot."""
        return {slot: (at, row) for at, column in enumerate(self.columns) for row, slot in enumerate(column)}


class Bundle(NamedTuple):
    """A card, or twins one above the other, that the search moves as one. Twins share one line a side."""

    cards: tuple[int, ...]
    # Twins too many for one column stand on both sides of one system, so only that can have their lines.
    only_system: int | None = None


def with_fewer_twins(graph: Graph, most: int) -> Graph:
    """Larger sets of twins are split, so that their parts can stand beside different systems."""
    parts: dict[int, tuple[int, ...]] = {}
    for twins in set(graph.twins):
        size = ceil(len(twins) / ceil(len(twins) / most))
        for at in range(0, len(twins), size):
            parts |= dict.fromkeys(twins[at : at + size], twins[at : at + size])
    return replace(graph, twins=tuple(parts[loop] for loop in range(graph.loops)))


def bundles_of(
    graph: Graph, cards: list[int], lengths: list[float], room: float, anchors: Mapping[int, int]
) -> list[Bundle]:
    """Twins with no anchor fill as many columns as they need, and are alike within each."""
    sets = defaultdict(list)
    for card in cards:
        sets[graph.twins[card][0] if card < graph.loops else card].append(card)
    bundles = []
    for first, twins in sets.items():
        columns = ceil(len(twins) / max(1, room // lengths[first]))
        anchor = anchors.get(first) if columns > 1 else None
        size = ceil(len(twins) / (columns if anchor is None else 2))
        bundles += [Bundle(tuple(twins[at : at + size]), anchor) for at in range(0, len(twins), size)]
    return bundles
