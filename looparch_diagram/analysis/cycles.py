"""Cycles in a directed graph, and what flows along it. Neither lists paths: a real company has millions."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import or_

from looparch_diagram.model.index import CardKey

Successors = Mapping[CardKey, Sequence[CardKey]]


def cyclic_groups(graph: Successors) -> Iterator[set[CardKey]]:
    """The largest groups in which every card leads to every other."""
    return (group for group in groups_in_order(graph) if len(group) > 1)


def groups_in_order(graph: Successors) -> Iterator[set[CardKey]]:
    """The cyclic groups, and each other card alone. None leads to an earlier one (Kosaraju's method)."""
    backwards = defaultdict(list)
    for card, successors in graph.items():
        for successor in successors:
            backwards[successor].append(card)
    grouped: set[CardKey] = set()
    for start in reversed(_finishing_order(graph)):
        group, pending = set(), [start]
        while pending:
            if (card := pending.pop()) not in grouped:
                grouped.add(card)
                group.add(card)
                pending += backwards[card]
        if group:
            yield group


def spread(start: Mapping[CardKey, int], graph: Successors) -> Mapping[CardKey, int]:
    """For each card, the bits of `start` that it has, or that any card which leads to it has."""
    reached = defaultdict(int, start)
    for group in groups_in_order(graph):
        bits = reduce(or_, (reached[card] for card in group))
        for card in group:
            for successor in graph.get(card, ()):
                reached[successor] |= bits
    return reached


def _finishing_order(graph: Successors) -> list[CardKey]:
    finished, seen = [], set()
    pending = [(card, False) for card in graph]
    while pending:
        card, is_done = pending.pop()
        if is_done:
            finished.append(card)
        elif card not in seen:
            seen.add(card)
            pending += [(card, True), *((successor, False) for successor in graph.get(card, ()))]
    return finished


def shortest_cycle(graph: Successors, group: set[CardKey]) -> list[CardKey]:
    """Its cards in order, from the one that sorts first."""
    inner = {card: [other for other in graph[card] if other in group] for card in sorted(group)}
    arrivals = Counter(other for successors in inner.values() for other in successors)
    # Unless the group is one ring, every cycle in it passes a card where two ways meet.
    starts = [card for card in inner if arrivals[card] > 1] or [min(group)]
    best: list[CardKey] = []
    for start in starts:
        best = _cycle_from(inner, start, len(best) - 1 if best else len(group)) or best
        inner[start] = []
    first = best.index(min(best))
    return best[first:] + best[:first]


def _cycle_from(graph: Successors, start: CardKey, longest: int) -> list[CardKey]:
    came_from: dict[CardKey, CardKey] = {}
    frontier = [start]
    for _ in range(longest):
        reached = {
            other: card for card in reversed(frontier) for other in graph[card] if other not in came_from
        }
        came_from |= reached
        if start in reached or not reached:
            break
        frontier = sorted(reached)
    if start not in came_from:
        return []
    cycle = [came_from[start]]
    while cycle[-1] != start:
        cycle.append(came_from[cycle[-1]])
    return cycle[::-1]
