"""Gives every card a column, so that as many links as possible run with the flow."""

from functools import partial
from heapq import heapify, heappop, heappush
from itertools import accumulate
from math import isqrt

from looparch_diagram.layout.arrange.graph import Graph

_SHORTENING_ROUNDS = 12
_DEEPEST_UNFOLDED = 16
# A line against the flow is as bad as one this many columns longer.
_AGAINST_FLOW = 5


def rank(graph: Graph, last_column: int | None = None) -> list[int]:
    """Systems get even columns and loops odd ones, so no link stays within a column."""
    position = {card: index for index, card in enumerate(_flow_order(graph))}
    before: list[list[int]] = [[] for _ in range(graph.cards)]
    after: list[list[int]] = [[] for _ in range(graph.cards)]
    for loop, system, _ in graph.links:
        first, second = (loop, system) if position[loop] < position[system] else (system, loop)
        before[second].append(first)
        after[first].append(second)
    ranks = [1 if card < graph.loops else 0 for card in range(graph.cards)]
    for card in position:
        ranks[card] = max((ranks[other] + 1 for other in before[card]), default=ranks[card])
    # A card with more links ahead of it than behind shortens them by moving up to the nearest.
    for _ in range(_SHORTENING_ROUNDS):
        for card in reversed(position):
            if len(after[card]) > len(before[card]):
                ranks[card] = min(ranks[other] for other in after[card]) - 1
    _shorten(graph, ranks)
    # A flow too long for any screen turns back at the last column.
    last = last_column or max(_DEEPEST_UNFOLDED, 2 * isqrt(graph.loops // 2))
    return [last - abs(column % (2 * last) - last) for column in ranks]


def work_of(graph: Graph, ranks: list[int]) -> int:
    """Graphviz's time grows with the square of the number of lines in each gutter."""
    change = [0] * (max(ranks) + 1)
    for loop, system, _ in graph.links:
        change[min(ranks[loop], ranks[system])] += 1
        change[max(ranks[loop], ranks[system])] -= 1
    return sum(lines * lines for lines in accumulate(change))


def must_cross(graph: Graph, ranks: list[int]) -> bool:
    """Lines that form a ring within one gutter cross in any order."""
    parents: dict[tuple[int, int], tuple[int, int]] = {}

    def root(end: tuple[int, int]) -> tuple[int, int]:
        while end in parents:
            end = parents[end]
        return end

    for loop, system, _ in graph.links:
        if abs(ranks[loop] - ranks[system]) == 1:
            gutter = min(ranks[loop], ranks[system])
            one, other = root((gutter, loop)), root((gutter, system))
            if one == other:
                return True
            parents[one] = other
    return False


def _shorten(graph: Graph, ranks: list[int]) -> None:
    """Move each card beside one of its neighbours, where that makes its lines shorter on the whole."""
    # For each card, its neighbours and the side that each should be on: 1, -1, or 0 for either.
    wanted: list[list[tuple[int, int]]] = [[] for _ in range(graph.cards)]
    for loop, system, kind in graph.links:
        side = {"act": 1, "observe": -1, "both": 0}[kind]
        wanted[loop].append((system, side))
        wanted[system].append((loop, -side))

    def cost(card: int, column: int) -> int:
        offsets = ((ranks[other] - column, side) for other, side in wanted[card])
        return sum(abs(offset) + (_AGAINST_FLOW if offset * side < 0 else 0) for offset, side in offsets)

    for _ in range(_SHORTENING_ROUNDS):
        before = ranks[:]
        for card in filter(wanted.__getitem__, range(graph.cards)):
            columns = sorted(ranks[other] for other, _ in wanted[card])
            low, high = columns[(len(columns) - 1) // 2], columns[len(columns) // 2]
            options = (ranks[card], low + 1, high - 1, abs(low - 1), high + 1)
            ranks[card] = min((column for column in options if column >= 0), key=partial(cost, card))
        if ranks == before:
            break


def _flow_order(graph: Graph) -> list[int]:
    """An order that few links run against: the greedy one of Eades, Lin and Smyth."""
    ahead: list[set[int]] = [set() for _ in range(graph.cards)]
    behind: list[set[int]] = [set() for _ in range(graph.cards)]
    observing = {loop for loop, _, kind in graph.links if kind == "observe"}
    for loop, system, kind in graph.links:
        # A two-way link takes whichever side of its loop would otherwise be empty.
        forward = kind == "act" or (kind == "both" and loop in observing)
        source, target = (loop, system) if forward else (system, loop)
        ahead[source].add(target)
        behind[target].add(source)

    def priority(card: int) -> tuple[bool, int, int]:
        return bool(ahead[card] and behind[card]), len(behind[card]) - len(ahead[card]), -card

    queue = [(priority(card), card) for card in range(graph.cards)]
    heapify(queue)
    start: list[int] = []
    end: list[int] = []
    placed: set[int] = set()
    while queue:
        queued, card = heappop(queue)
        if card in placed or queued != priority(card):
            continue
        placed.add(card)
        (start if ahead[card] else end).append(card)
        for other in ahead[card] | behind[card]:
            ahead[other].discard(card)
            behind[other].discard(card)
            heappush(queue, (priority(other), other))
    return start + end[::-1]
