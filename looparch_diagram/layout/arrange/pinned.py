"""Arranges a view as it was pinned. Pinned cards keep their columns and order, and new ones fit in."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from looparch_diagram.layout.arrange.board import Board
from looparch_diagram.layout.arrange.column import is_one_column, with_lines
from looparch_diagram.layout.arrange.graph import DraftPiece, Graph, Pair
from looparch_diagram.layout.arrange.lone import join_lone_cards
from looparch_diagram.layout.arrange.sizes import Metrics
from looparch_diagram.layout.arrangement import Arrangement
from looparch_diagram.sheet.terms import CardKey, Filters, Form, PinnedView

# So few badges become lines, even long ones, if all of them can.
_FEW_BADGES = 3
# How often long lines look for their way, and the work, of about a second, that it may take in a tangle.
_MOST_TRIES, _MOST_PASSES, _MOST_WORK = 4, 4, 2_000_000
# A new card's costs, where a line that observes is worth 1: for each column's length that its lines
# rise or fall, for making the picture longer by a card, and for pushing a whole column down.
_SLOPE, _GROWTH, _PUSH = 1.0, 1.5, 6.0
_FIRST_LINE, _AGAINST_FLOW = 3.0, 0.3


def pins_of(arrangement: Arrangement, filters: Filters, form: Form) -> PinnedView:
    lines = defaultdict(list)
    for link in sorted(arrangement.lines):
        lines[link.loop].append(link.system)
    columns = tuple(map(tuple, arrangement.columns))
    return PinnedView(filters, form, columns, {loop: tuple(systems) for loop, systems in lines.items()})


def arrange_pinned(graph: Graph, metrics: Metrics, pinned: PinnedView) -> DraftPiece | None:
    """Nothing, if none of the view's cards is pinned."""
    number = {key: card for card, key in enumerate(graph.keys)}
    kept_columns = ([number[key] for key in column if key in number] for column in pinned.columns)
    board = Board(graph, filter(None, kept_columns))
    if not board.columns:
        return None
    may_be_a_column = graph.is_column and pinned.form.lines != "all"
    listed = {
        (number.get(CardKey("loop", loop)), number.get(CardKey("system", system)))
        for loop, systems in pinned.lines.items()
        for system in systems
    }
    kept = [link for link in graph.weights if link in listed and {*link} <= board.column_of.keys()]
    for link in _heaviest_uncrossed(board, list(filter(board.is_short, kept))):
        board.draw(link)
    _draw_long_lines(board, _shortest_first(board, kept))
    board.add_short_lines()
    _add_cards(board, metrics)
    columns = [
        cards for column in board.columns if (cards := [slot for slot in column if slot < graph.cards])
    ]
    if may_be_a_column and is_one_column([column[0] < graph.loops for column in columns]):
        return with_lines(Board(graph, columns))
    badges = _shortest_first(board, list(graph.weights))
    if pinned.form.lines == "all":
        _draw_with_crossings(board, badges)
    elif len(badges) <= _FEW_BADGES and not all(map(board.draw_if_free, badges)):
        _erase(board, badges)
    join_lone_cards(board, may_move=False)
    return board.draft()


def _draw_long_lines(board: Board, links: list[Pair]) -> None:
    """As many as cross nothing. One may shut another out, which then goes first in the next try."""
    fewest_shut_out, best_order = len(links), links
    for _ in range(_MOST_TRIES):
        shut_out = [link for link in links if not board.draw_if_free(link)]
        if not shut_out:
            return
        _erase(board, links)
        if len(shut_out) < fewest_shut_out:
            fewest_shut_out, best_order = len(shut_out), links
        links = shut_out + [link for link in links if link not in shut_out]
    for link in best_order:
        board.draw_if_free(link)


def _draw_with_crossings(board: Board, badges: list[Pair]) -> None:
    """A layout file does not say where a long line passes, so each finds its way again among the others."""
    for link in badges:
        if not board.draw_if_free(link):
            board.draw(link, list(board.straight_gaps(link)))
    long = [link for link in board.lines if not board.is_short(link)]
    work = sum(len(board.lines[link]) - 2 for link in long) * max(map(len, board.columns)) ** 2
    for _ in range(min(_MOST_PASSES, _MOST_WORK // (work + 1))):
        for link in long:
            board.erase(link)
            board.draw(link, board.least_crossing_gaps(link))


def _erase(board: Board, links: list[Pair]) -> None:
    for link in links:
        if link in board.lines:
            board.erase(link)


def _shortest_first(board: Board, links: list[Pair]) -> list[Pair]:
    """Those that are no lines yet."""
    badges = (link for link in links if link not in board.lines)
    return sorted(badges, key=lambda link: abs(board.column_of[link[0]] - board.column_of[link[1]]))


def _heaviest_uncrossed(board: Board, links: list[Pair]) -> Iterator[Pair]:
    """All of these short links, unless someone has moved a card so that some would cross."""
    gutters = defaultdict(list)
    for link in links:
        left, right = board.ends(link)
        gutters[board.column_of[left]].append((board.row_of[left], board.row_of[right], link))
    for segments in gutters.values():
        # By the row where its last line ends: the heaviest choice among the segments so far.
        best: dict[int, tuple[float, tuple[Pair, ...]]] = {0: (0, ())}
        for _, end, link in sorted(segments):
            weight, chosen = max(choice for row, choice in best.items() if row <= end)
            best[end] = (weight + board.graph.weights[link], (*chosen, link))
        yield from max(best.values())[1]


def _add_cards(board: Board, metrics: Metrics) -> None:
    """Those that are not pinned. A card with a neighbour in place goes before one without."""
    graph = board.graph
    pending = [card for card in range(graph.cards) if card not in board.column_of]
    while pending:
        joining = (card for card in pending for other in graph.neighbours[card] if other in board.column_of)
        card = next(joining, pending[0])
        pending.remove(card)
        _put(board, metrics, card)


class _Place(NamedTuple):
    gain: float
    column: int
    gap: int
    lines: list[Pair]


def _put(board: Board, metrics: Metrics, card: int) -> None:
    graph = board.graph
    filled = [sum(metrics.lengths[slot] for slot in column if slot < graph.cards) for column in board.columns]
    places = []
    for index, column in enumerate(board.columns):
        length = filled[index] + metrics.lengths[card]
        is_own_kind = (min(column) < graph.loops) == (card < graph.loops)
        if is_own_kind and not (metrics.limits_length and length > metrics.room):
            cost = _GROWTH * max(0, length - max(filled)) / metrics.lengths[card]
            places += [place._replace(gain=place.gain - cost) for place in _places(board, card, index)]
    best = max(places or _places(board, card, board.add_column()), key=lambda place: place.gain)
    board.insert(card, best.column, best.gap)
    for link in best.lines:
        board.draw(link)


def _places(board: Board, card: int, index: int) -> list[_Place]:
    """Each gap of a column, with the lines that the card would have there."""
    graph, rows = board.graph, len(board.columns[index]) + 1
    gains = [-_PUSH * (1 - gap / rows) for gap in range(rows)]
    lines: list[list[Pair]] = [[] for _ in range(rows)]
    for other in graph.neighbours[card]:
        if other not in board.column_of:
            continue
        beside, row, link = board.column_of[other], board.row_of[other], (min(card, other), max(card, other))
        if abs(beside - index) != 1:
            continue
        worth = graph.weights[link]
        if graph.kinds[link] == ("observe" if (index < beside) == (card < graph.loops) else "act"):
            worth -= _AGAINST_FLOW
        first, last = board.window(beside, index, row, row + 1)
        for gap in range(first, last + 1):
            gains[gap] += worth - _SLOPE * abs((gap + 0.5) / rows - board.depth(other))
            gains[gap] += 0 if lines[gap] else _FIRST_LINE
            lines[gap].append(link)
    return [_Place(gains[gap], index, gap, lines[gap]) for gap in range(rows)]
