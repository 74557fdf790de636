"""Ties twins, the loops that have the same links, into bundles that the search moves as one card."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from math import ceil
from typing import NamedTuple

from looparch_diagram.layout.arrange.graph import Graph


class Bundle(NamedTuple):
    """Cards that stand one above the other. Several can share only one line on each side without crossing."""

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
