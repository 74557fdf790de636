"""Arranges a repository's few loops in one column between its systems, which fits a README.

Such loops all use the same few systems, so a line for each link would be a tangle. Unless all links fit,
the lines are the writes. A system has a line for each of its writers, or for none.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import chain, combinations, product
from operator import attrgetter
from typing import NamedTuple

from looparch_diagram.layout.arrange.board import Board
from looparch_diagram.layout.arrange.graph import READ, WRITE, DraftPiece, Graph, Pair

# Reads are lines too, up to so many links.
_FEW_LINKS = 12
# The lines of so many systems may cross so often. Those of the others may not.
_MAIN_SYSTEMS, _MOST_CROSSINGS = 3, 2
# Of three loops or more, each has at most so many lines on either side.
_MOST_ON_A_SIDE = 2
# What it costs that a line runs against its flow, that a side has a card too many, that a system's lines
# are spread over the whole height, and that a serious write stands at the bottom.
_AGAINST_FLOW, _CROWDED, _SPREAD, _LOW = 0.1, 1.0, 2.0, 0.15
# The share of its weight with which a link counts that is not meant to be a line.
_FAINT = 0.02
_COST = attrgetter("cost")


def arrange_column(graph: Graph) -> DraftPiece:
    """Tries an order for all links, and for the writes of each number of systems, and keeps the best."""
    writes = _writes_by_system(graph)
    aims = [list(graph.weights)] * (len(graph.links) <= _FEW_LINKS) + [list(chain(*writes))]
    aims += [
        [link for links in writes[:size] for link in _firm(graph, links)]
        for size in (len(writes), _MAIN_SYSTEMS, 2)
    ]
    boards = [Board(graph, filter(None, _ordered(graph, aim))) for aim in dict.fromkeys(map(frozenset, aims))]

    def worth(board: Board) -> float:
        draw_lines(board)
        return sum(graph.weights[link] - len(board.crossed_by(link)) / 2 for link in board.lines)

    return max(boards, key=worth).draft()


def _ordered(graph: Graph, lines: Collection[Pair]) -> list[list[int]]:
    """Moves a loop to another row, or a system or two to the other side, for as long as that gains."""
    weights = {link: weight if link in lines else weight * _FAINT for link, weight in graph.weights.items()}
    systems = range(graph.loops, graph.cards)
    best, last = _Order.of(graph, weights, list(range(graph.loops)), frozenset()), None
    while best != last:
        last = best
        for crossing in (*combinations(systems, 1), *combinations(systems, 2), systems):
            best = min(
                best, _Order.of(graph, weights, best.loops, frozenset(best.left) ^ {*crossing}), key=_COST
            )
        for loop, row in product(range(graph.loops), repeat=2):
            rest = [other for other in best.loops if other != loop]
            best = min(
                best, _Order.of(graph, weights, [*rest[:row], loop, *rest[row:]], best.left), key=_COST
            )
        best = min(best, _Order.of(graph, weights, best.loops[::-1], best.left), key=_COST)
    return [best.left, best.loops, best.right]


class _Order(NamedTuple):
    """The three columns. Their cost is mostly the weight of the links that would cross."""

    left: list[int]
    loops: list[int]
    right: list[int]
    cost: float

    @classmethod
    def of(
        cls, graph: Graph, weights: Mapping[Pair, float], loops: list[int], left: Collection[int]
    ) -> "_Order":
        """Each system stands level with the middle of its loops."""
        depth = {loop: (row + 0.5) / graph.loops for row, loop in enumerate(loops)}
        cost, fans = 0.0, {}
        for loop in loops:
            harm = max((graph.weights[loop, system] for system in graph.neighbours[loop]), default=0)
            # A loop that only observes, or does not run, belongs at the bottom.
            cost += (_LOW * harm if harm >= 2 * READ else -1) * depth[loop]
        for system in range(graph.loops, graph.cards):
            own = graph.neighbours[system]
            fans[system] = fan = [(depth[loop], weights[loop, system]) for loop in own]
            depth[system] = sum(at * weight for at, weight in fan) / sum(weight for _, weight in fan)
            cost += _SPREAD * sum(weight * (at - depth[system]) ** 2 for at, weight in fan)
            is_written = any(graph.kinds[loop, system] != "observe" for loop in own)
            cost += _AGAINST_FLOW * (is_written == (system in left))
        in_order = sorted(fans, key=lambda system: round(depth[system], 6))
        sides = [[system for system in in_order if (system in left) == is_left] for is_left in (True, False)]
        for side in sides:
            lined = sum(min(1, max(weight for _, weight in fans[system])) for system in side)
            cost += _CROWDED * max(0, lined - graph.loops) ** 2
            for upper, lower in combinations(side, 2):
                cost += sum(
                    one * other for at, one in fans[upper] for level, other in fans[lower] if at > level
                )
        return cls(sides[0], loops, sides[1], round(cost, 6))


def draw_lines(board: Board) -> None:
    """All links, or else each system's writes, the most serious first. Assumed writes give way to known ones.

    A loop that is left with no line gets one.
    """
    graph, weights = board.graph, board.graph.weights
    if len(weights) <= _FEW_LINKS and _draw_all(board, list(weights), 0):
        return
    rest = []
    for rank, links in enumerate(_writes_by_system(graph)):
        most = _MOST_CROSSINGS if rank < _MAIN_SYSTEMS else _crossings(board)
        if _draw_all(board, firm := _firm(graph, links), most):
            rest += [link for link in links if link not in firm]
    _draw_all(board, rest, _crossings(board))
    for loop in range(graph.loops):
        own = [(loop, system) for system in graph.neighbours[loop]]
        if own and board.lines.keys().isdisjoint(own):
            joined = {system for _, system in board.lines}
            board.draw(
                min(
                    own, key=lambda link: (-weights[link], link[1] not in joined, len(board.crossed_by(link)))
                )
            )


def _writes_by_system(graph: Graph) -> list[list[Pair]]:
    """The system with the most serious write comes first, and then the one with the most."""
    writes = (
        [(loop, system) for loop in graph.neighbours[system] if graph.kinds[loop, system] != "observe"]
        for system in range(graph.loops, graph.cards)
    )
    return sorted(
        filter(None, writes), key=lambda links: (-max(graph.weights[each] for each in links), -len(links))
    )


def _firm(graph: Graph, writes: list[Pair]) -> list[Pair]:
    """Of one system's writes, those that are known or can do harm, or else all of them."""
    return [link for link in writes if graph.weights[link] >= WRITE] or writes


def _crossings(board: Board) -> int:
    return sum(len(board.crossed_by(link)) for link in board.lines) // 2


def _draw_all(board: Board, links: list[Pair], most_crossings: int) -> bool:
    """Draws all of them, or none if the picture would then have more crossings, or a crowded card."""
    for link in links:
        board.draw(link)
    sides = Counter((loop, board.column_of[system]) for loop, system in board.lines)
    is_crowded = board.graph.loops > 2 and max(sides.values(), default=0) > _MOST_ON_A_SIDE
    fits = _crossings(board) <= most_crossings and not is_crowded
    for link in [] if fits else links:
        board.erase(link)
    return fits
