"""Arranges a repository's few loops in one column between its systems, which fits a README.

Such loops all use the same few systems, so a line for each link would be a tangle. Unless all links fit, the
lines are the writes. Where those of one side would cross, the picture draws its systems on one card.
"""

from collections.abc import Collection, Sequence
from itertools import combinations, product
from operator import attrgetter
from typing import NamedTuple

from looparch_diagram.layout.arrange.board import Board
from looparch_diagram.layout.arrange.graph import READ, WRITE, DraftPiece, Graph, Pair

# Reads are lines too, up to so many links, of which so many are reads that are only assumed.
_FEW_LINKS, _FEW_ASSUMED_READS = 12, 1
# What it costs that a side is one box, that it holds a sensitive system, and each crossing that it hides.
_BOX, _SENSITIVE_IN_A_BOX, _CROSSING = 12.0, 30.0, 0.05
# What it costs that a line runs against its flow, that a side has a card too many, that a system's lines
# are spread over the whole height, and that a serious write stands at the bottom.
_AGAINST_FLOW, _CROWDED, _SPREAD, _LOW = 0.1, 1.0, 2.0, 0.15
# What it gains that a loop which only observes, or does not run, stands at the bottom.
_IDLE = 4.0
_COST = attrgetter("cost")


def arrange_column(graph: Graph) -> DraftPiece:
    order = _best_order(graph, list(graph.weights)) if _has_few_links(graph) else None
    if order is None or order.crossings:
        order = _best_order(graph, _writes(graph))
    return with_lines(Board(graph, filter(None, (order.left, order.loops, order.right))))


def with_lines(board: Board) -> DraftPiece:
    """All links if they are few and none crosses another, or else the writes."""
    graph = board.graph
    if _has_few_links(graph):
        board.draw_all_or_none(list(graph.weights))
    for link in [] if board.lines else _writes(graph):
        board.draw(link)
    return board.draft()


def _has_few_links(graph: Graph) -> bool:
    return (
        len(graph.links) <= _FEW_LINKS
        and sum(each < READ for each in graph.weights.values()) <= _FEW_ASSUMED_READS
    )


def _writes(graph: Graph) -> list[Pair]:
    """A loop that has none gets its weightiest read, so that no card floats."""
    lines = []
    for loop in range(graph.loops):
        links = [(loop, system) for system in graph.neighbours[loop]]
        writes = [link for link in links if graph.kinds[link] != "observe"]
        lines += writes or sorted(links, key=lambda link: -graph.weights[link])[:1]
    return lines


class _Order(NamedTuple):
    left: list[int]
    loops: list[int]
    right: list[int]
    crossings: int
    cost: float


def _best_order(graph: Graph, lines: Sequence[Pair]) -> _Order:
    """Moves a loop to another row, or a system or two to the other side, for as long as that gains."""
    systems = sorted({system for _, system in lines})
    fans = {system: [link for link in lines if link[1] == system] for system in systems}
    best, last = _order(graph, fans, list(range(graph.loops)), ()), None
    while best != last:
        last = best
        for moved in (*combinations(systems, 1), *combinations(systems, 2), systems):
            best = min(best, _order(graph, fans, best.loops, {*best.left} ^ {*moved}), key=_COST)
        for loop, row in product(range(graph.loops), repeat=2):
            rest = [other for other in best.loops if other != loop]
            best = min(best, _order(graph, fans, [*rest[:row], loop, *rest[row:]], best.left), key=_COST)
        best = min(best, _order(graph, fans, best.loops[::-1], best.left), key=_COST)
    # The picture puts these beneath the loops, so their place here is only for pins.
    unlined = [system for system in range(graph.loops, graph.cards) if system not in fans]
    return best._replace(left=best.left + unlined)


def _order(graph: Graph, fans: dict[int, list[Pair]], loops: list[int], left: Collection[int]) -> _Order:
    """With these loops, and the systems on their sides, each level with the middle of its `fans` of lines."""
    weights, cost, crossings = graph.weights, 0.0, 0
    depth = {loop: (row + 0.5) / graph.loops for row, loop in enumerate(loops)}
    for loop in loops:
        harm = max((weights[loop, system] for system in graph.neighbours[loop]), default=0)
        cost += (_LOW * harm if harm >= 2 * READ else -_IDLE) * depth[loop]
    for system, fan in fans.items():
        depth[system] = sum(depth[loop] for loop, _ in fan) / len(fan)
        cost += _AGAINST_FLOW * (any(graph.kinds[link] != "observe" for link in fan) == (system in left))
    in_order = sorted(fans, key=lambda system: round(depth[system], 6))
    sides = [[system for system in in_order if (system in left) == is_left] for is_left in (True, False)]
    for side in sides:
        pairs = (pair for upper, lower in combinations(side, 2) for pair in product(fans[upper], fans[lower]))
        if crossed := sum(depth[one[0]] > depth[other[0]] for one, other in pairs):
            is_sensitive = any(weights[link] > WRITE for system in side for link in fans[system])
            cost += _BOX + _SENSITIVE_IN_A_BOX * is_sensitive + _CROSSING * crossed
            crossings += crossed
        else:
            links = [link for system in side for link in fans[system]]
            cost += _SPREAD * sum(weights[link] * (depth[link[0]] - depth[link[1]]) ** 2 for link in links)
            cost += _CROWDED * max(0, len(side) - graph.loops) ** 2
    return _Order(sides[0], loops, sides[1], crossings, round(cost, 6))
