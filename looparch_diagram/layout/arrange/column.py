"""Arranges a repository's few loops in one column between its systems, which fits a README.

Such loops all use the same few systems, so a line for each link would be a tangle. Unless all links fit, the
lines are the writes. Systems whose lines would still tangle are drawn on one card.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations, pairwise, product
from operator import attrgetter
from typing import NamedTuple, TypeVar

from looparch_diagram.layout.arrange.board import Board
from looparch_diagram.layout.arrange.graph import READ, WRITE, DraftPiece, Graph, Pair
from looparch_diagram.layout.arrange.lone import join_lone_cards

# Every read is a line up to so many links, of which so many are reads that are only assumed.
_FEW_LINKS, _FEW_ASSUMED_READS = 12, 1
# Otherwise the systems that are only observed have lines, if they need no more than this.
_FEW_SENSOR_LINES = 2
# What it costs that two lines cross, and that a loop has a further line on one side. A long column has room
# for two there.
_CROSSING, _FURTHER_LINE, _SHORT_COLUMN = 7.0, 1.8, 5
# What it costs that systems share a card, each of them, and a sensitive one.
_SHARED_CARD, _SHARING, _SENSITIVE_SHARING = 10.0, 1.0, 30.0
# What it costs that a line runs against its flow, that a side has a card too many, that a system's lines
# are spread over the whole height, and that a serious write stands at the bottom.
_AGAINST_FLOW, _CROWDED, _SPREAD, _LOW = 0.1, 1.0, 2.0, 0.06
# What it gains that a loop which only observes, or does not run, stands at the bottom.
_IDLE = 4.0
_COST = attrgetter("cost")
_System = TypeVar("_System")


def arrange_column(graph: Graph) -> DraftPiece:
    """In the best order for the first choice of lines whose reads cross nothing."""
    for lines in _choices(graph) if graph.may_share else [list(graph.weights)]:
        order = _best_order(graph, lines)
        draft = with_lines(Board(graph, filter(None, (order.left, order.loops, order.right))))
        if len(draft.lines) >= len(lines):
            break
    return draft


def with_lines(board: Board) -> DraftPiece:
    """The board with the first choice of lines whose reads cross nothing."""
    if not board.graph.may_share:
        return _with_few_crossings(board)
    *with_reads, writes = _choices(board.graph)
    for lines in with_reads:
        for link in lines:
            board.draw(link)
        # Where only writes cross, they would do so anyway.
        if not any(board.crossed_by(link) for link in lines if link not in writes):
            return board.draft()
        for link in lines:
            board.erase(link)
    for link in writes:
        board.draw(link)
    return board.draft()


def _with_few_crossings(board: Board) -> DraftPiece:
    """The weightiest links first. A known write may cross two lines, and any other link none."""
    weights = board.graph.weights
    for link in sorted(weights, key=lambda link: -weights[link]):
        if len(board.crossed_by(link)) <= 2 * (weights[link] >= WRITE):
            board.draw(link)
    join_lone_cards(board, may_move=False)
    return board.draft()


def is_one_column(has_loops: Sequence[bool]) -> bool:
    """Whether columns are one of loops, with at most one of systems on either side. Pins may differ."""
    return sum(has_loops) == 1 and all(left != right for left, right in pairwise(has_loops))


def tangles(rows: Mapping[_System, Sequence[int]]) -> list[list[_System]]:
    """The systems of one side, with those together that share a card. `rows` are those of their loops.

    A single crossing is easy to follow, so it joins no cards.
    """
    may_cross, cards = _crossings(list(rows.values())) <= 1, list[list[_System]]()
    for system, own in rows.items():
        card = [system]
        while cards and not may_cross and any(rows[each][-1] > own[0] for above in cards for each in above):
            card = cards.pop() + card
            own = sorted(row for each in card for row in rows[each])
        cards.append(card)
    return cards


def _crossings(rows: Sequence[Sequence[int]]) -> int:
    return sum(one > other for upper, lower in combinations(rows, 2) for one, other in product(upper, lower))


def _choices(graph: Graph) -> list[list[Pair]]:
    """The links that may be lines: all, the writes and the sensors' reads, or the writes alone.

    A loop with no write gets its weightiest read, so that no card floats.
    """
    weights, writes = graph.weights, []
    for loop in range(graph.loops):
        links = [(loop, system) for system in graph.neighbours[loop]]
        own = [link for link in links if graph.kinds[link] != "observe"]
        writes += own or sorted(links, key=lambda link: -weights[link])[:1]
    joined = {system for _, system in writes}
    sensors = [link for link in weights if link[1] not in joined]
    choices = [writes + sensors, writes] if 0 < len(sensors) <= _FEW_SENSOR_LINES else [writes]
    if len(weights) <= _FEW_LINKS and sum(each < READ for each in weights.values()) <= _FEW_ASSUMED_READS:
        choices.insert(0, list(weights))
    return choices


class _Order(NamedTuple):
    left: list[int]
    loops: list[int]
    right: list[int]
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
    weights, cost, row_of = graph.weights, 0.0, {loop: row for row, loop in enumerate(loops)}
    for loop, row in row_of.items():
        harm = max((weights[loop, system] for system in graph.neighbours[loop]), default=0)
        cost += (_LOW * harm**2 if harm > 2 * READ else -_IDLE) * row / graph.loops
    rows = {system: sorted(row_of[loop] for loop, _ in fan) for system, fan in fans.items()}
    in_order = sorted(fans, key=lambda system: sum(rows[system]) / len(rows[system]))
    sides = [[system for system in in_order if (system in left) == is_left] for is_left in (True, False)]
    for side in sides:
        if graph.may_share:
            cost += _cost_if_shared(graph, {system: rows[system] for system in side}, loops, side is sides[0])
        else:
            pairs = (
                pair for above, below in combinations(side, 2) for pair in product(fans[above], fans[below])
            )
            crossing = ((one, other) for one, other in pairs if row_of[one[0]] > row_of[other[0]])
            cost += len(side) ** 2 + sum(weights[one] * weights[other] for one, other in crossing)
    return _Order(sides[0], loops, sides[1], round(cost, 6))


def _cost_if_shared(graph: Graph, rows: dict[int, list[int]], loops: list[int], is_left: bool) -> float:
    """The cost of one side, whose systems may share cards. `rows` are those of each system's loops."""
    cards, crossings = tangles(rows), _crossings(list(rows.values()))
    # The small share leads the search towards an order that needs no shared card.
    cost = _CROSSING * (crossings if crossings <= 1 else crossings / 100)
    lines = Counter(row for card in cards for row in {row for system in card for row in rows[system]})
    further = sum((size - 1) ** 2 for size in lines.values() if size > 2 or graph.loops <= _SHORT_COLUMN)
    cost += _CROWDED * max(0, len(cards) - graph.loops) ** 2 + _FURTHER_LINE * further * (graph.loops > 2)
    for card in cards:
        links = {(loops[row], system): row for system in card for row in rows[system]}
        cost += _AGAINST_FLOW * (any(graph.kinds[link] != "observe" for link in links) == is_left)
        if len(card) > 1:
            is_sensitive = any(graph.weights[link] > WRITE for link in links)
            cost += _SHARED_CARD + _SHARING * len(card) + _SENSITIVE_SHARING * is_sensitive
        else:
            middle = sum(links.values()) / len(links)
            spread = sum(graph.weights[link] * (row - middle) ** 2 for link, row in links.items())
            cost += _SPREAD * spread / graph.loops**2
    return cost
