"""Arranges a repository's few loops in one column between its systems, which fits a README.

Such loops all use the same few systems, so there is no flow to show, and lines that could not cross
would leave out most writes. Here the writes are lines first, and a few of them may cross.
"""

from itertools import combinations, product

from looparch_diagram.layout.arrange.board import Board
from looparch_diagram.layout.arrange.graph import READ, WRITE, DraftPiece, Graph
from looparch_diagram.layout.arrange.lone import join_lone_cards

_CROSSINGS_FOR_A_LOOP = 2
# With so few readers, each of a sensor's lines may cross one other.
_FEW_READERS = 3
# What it costs that a system stands on the side against its flow, that one side is a card longer,
# and that a line runs the whole height.
_AGAINST_FLOW, _UNEVEN, _SLOPE = 0.3, 0.2, 1.0


def arrange_column(graph: Graph) -> DraftPiece:
    """Moves one card at a time to its best place, for as long as that gains."""
    columns = [list(range(graph.loops, graph.cards)), list(range(graph.loops)), []]
    cost, last = _cost(graph, columns), None
    while cost != last:
        last = cost
        for card in reversed(range(graph.cards)):
            rest = [[other for other in column if other != card] for column in columns]
            for index in [1] if card < graph.loops else [0, 2]:
                for gap in range(len(rest[index]) + 1):
                    moved = [
                        *rest[:index],
                        [*rest[index][:gap], card, *rest[index][gap:]],
                        *rest[index + 1 :],
                    ]
                    if (new := _cost(graph, moved)) < cost:
                        cost, columns = new, moved
    columns = min(columns, columns[::-1], key=lambda mirrored: _cost(graph, mirrored))
    if _is_heavier_below(graph, columns[1]):
        columns = [column[::-1] for column in columns]
    return with_lines(Board(graph, filter(None, columns)))


def _is_heavier_below(graph: Graph, loops: list[int]) -> bool:
    """Whether the loops that can do most harm stand low in their column, which should then be turned over."""
    harms = [
        max((graph.weights[loop, system] for system in graph.neighbours[loop]), default=0) for loop in loops
    ]
    return sum(harm * (2 * row + 1 - len(loops)) for row, harm in enumerate(harms)) > 0


def _cost(graph: Graph, columns: list[list[int]]) -> float:
    """Mostly the weight of the links that would cross."""
    depth = {card: (row + 0.5) / len(column) for column in columns for row, card in enumerate(column)}
    cost = _UNEVEN * abs(len(columns[0]) - len(columns[2]))
    for side, against in ((columns[0], "act"), (columns[2], "observe")):
        fans = []
        for system in side:
            # Many reads of one system are likely to be badges, so together they count as one.
            weights = {loop: graph.weights[loop, system] for loop in graph.neighbours[system]}
            fans.append(
                [
                    (depth[loop], each if each > READ else each / len(weights))
                    for loop, each in weights.items()
                ]
            )
            cost += _AGAINST_FLOW * sum(graph.kinds[loop, system] == against for loop in weights)
            cost += _SLOPE * sum(weight * (at - depth[system]) ** 2 for at, weight in fans[-1])
        for uppers, lowers in combinations(fans, 2):
            cost += sum(
                upper[1] * lower[1] for upper, lower in product(uppers, lowers) if upper[0] > lower[0]
            )
    return round(cost, 6)


def with_lines(board: Board) -> DraftPiece:
    """The writes, while few cross. Then all the reads if none of them crosses, or else only those of sensors.

    A sensor has its lines to the loops that it starts, or to all its readers, where they cross nothing.
    """
    graph, spare = board.graph, _CROSSINGS_FOR_A_LOOP * board.graph.loops
    writes = [link for link, kind in graph.kinds.items() if kind != "observe"]
    written = {system for _, system in writes}
    while writes:
        link = min(writes, key=lambda link: (-graph.weights[link], len(board.crossed_by(link))))
        writes.remove(link)
        # A known write may cross several lines, and an assumed one only one.
        if (crossed := len(board.crossed_by(link))) <= min(
            spare, graph.weights[link] if graph.weights[link] >= WRITE else 1
        ):
            board.draw(link)
            spare -= crossed
    reads = [link for link, kind in graph.kinds.items() if kind == "observe"]
    board.draw_all_or_none(reads)
    reads = [link for link in reads if link[1] not in written and link not in board.lines]
    for link in reads:
        if graph.weights[link] > READ:
            board.draw_if_free(link)
    join_lone_cards(board, may_move=False)
    for system in sorted({system for _, system in reads}):
        rest = [link for link in reads if link[1] == system and link not in board.lines]
        if len(graph.neighbours[system]) <= _FEW_READERS and all(
            len(board.crossed_by(link)) <= 1 for link in rest
        ):
            for link in rest:
                board.draw(link)
        else:
            board.draw_all_or_none(rest)
    return board.draft()
