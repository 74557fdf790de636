"""Gives a line to each card of a small picture that would have only badges, even if that line must cross."""

from looparch_diagram.layout.arrange.board import Board
from looparch_diagram.layout.arrange.graph import Pair

# Up to so many loops, a picture is small.
FEW_LOOPS = 12
# What a place costs, in crossings: a column of its own, and each card that is in its column already.
_NEW_COLUMN, _NEIGHBOUR = 1.5, 0.05


def join_lone_cards(board: Board, may_move: bool) -> None:
    graph = board.graph
    for card in range(graph.cards if graph.loops <= FEW_LOOPS else 0):
        links = [(min(card, other), max(card, other)) for other in graph.neighbours[card]]
        if not links or any(link in board.lines for link in links):
            continue
        if may_move:
            _move_beside_a_neighbour(board, card, links)
        links.sort(key=lambda link: -graph.weights[link])
        if short := list(filter(board.is_short, links)):
            board.draw(min(short, key=lambda link: len(board.crossed_by(link))))
        elif not any(map(board.draw_if_free, links)):
            board.draw(links[0], board.least_crossing_gaps(links[0]))


def _move_beside_a_neighbour(board: Board, card: int, links: list[Pair]) -> None:
    own_kind = range(board.column_of[card] % 2, len(board.columns), 2)
    board.remove(card)
    costs = {}
    for index in own_kind:
        size = len(board.columns[index])
        for gap in range(size + 1):
            board.insert(card, index, gap)
            for link in filter(board.is_short, links):
                slope = abs(board.depth(link[0]) - board.depth(link[1]))
                cost = len(board.crossed_by(link)) + (size * _NEIGHBOUR if size else _NEW_COLUMN)
                costs[index, gap, link] = cost, -board.graph.weights[link], slope
            board.remove(card)
    board.insert(card, *min(costs, key=costs.__getitem__)[:2])
