"""Chooses an arrangement for the flow view: every link as a line if that is clean, and badges otherwise."""

from collections.abc import Iterator
from math import inf, sqrt

from looparch_diagram.layout import theme
from looparch_diagram.layout.arrange.all_lines import arrange_all_lines, is_tangled
from looparch_diagram.layout.arrange.graph import Graph, Metrics, Piece
from looparch_diagram.layout.arrange.pieces import anchors_of, best_loop_columns, page_for, split, strips_of
from looparch_diagram.layout.arrange.ranks import must_cross, rank, work_of
from looparch_diagram.layout.arrange.search import search
from looparch_diagram.progress import Progress

# Only a graph with few links beyond a tree's has a real chance of being clean. By the most cards: how many
# links it may have for each card, and how much of Graphviz's work a try is worth.
_WORTH_TRYING = ((40, 2.0, 20_000), (150, 1.4, 20_000), (inf, 1.0, 400_000))
# Names should be this many pixels high on a screen, or less in proportion where there are more cards.
_LEGIBLE_NAME, _LEGIBLE_UP_TO_CARDS = 11, 48
# A graph of up to this many cards is searched whole, and a larger one in pieces.
LARGEST_WHOLE = 170
# By the most cards: the search's steps for each. A small picture is looked at most closely.
_EFFORT = ((40, 16), (400, 8), (inf, 4))
# By the most loops: the share of links that should be lines, and how many crossings may buy it.
_AIMS = ((20, 0.7, 2), (45, 0.6, 3), (inf, 0.55, 8))
# No arrangement keeps many more lines than this for each loop, so a denser graph gets no second try.
_MOST_LINES_PER_LOOP = 2.5
_SECOND_TRIES = 4


def legible_zoom(cards: int) -> float:
    """The least scale at which a picture should fit a screen."""
    return _LEGIBLE_NAME / theme.NAME.size * min(1, sqrt(_LEGIBLE_UP_TO_CARDS / cards))


def clean_arrangements(graph: Graph, metrics: Metrics) -> Iterator[Piece]:
    """Without badges or crossings: as the flow runs, and then folded to the page's breadth."""
    density, most_work = next(rest for most, *rest in _WORTH_TRYING if graph.cards <= most)
    if len(graph.edges) > graph.cards * density:
        return
    folded = rank(graph, 2 * best_loop_columns(graph, metrics, list(range(graph.cards))))
    unfolded = rank(graph) if graph.cards <= LARGEST_WHOLE else folded
    for ranks in [unfolded] if unfolded == folded else [unfolded, folded]:
        if work_of(graph, ranks) > most_work or must_cross(graph, ranks):
            continue
        if not is_tangled(piece := arrange_all_lines(graph, metrics, ranks)):
            yield piece


def arrange_with_badges(graph: Graph, metrics: Metrics, progress: Progress) -> list[list[Piece]]:
    """Strips that stand side by side, each of pieces one above the other."""
    anchors = anchors_of(graph)
    steps = next(steps for most, steps in _EFFORT if graph.cards <= most)
    if graph.cards <= LARGEST_WHOLE:
        return [[_whole(graph, metrics, anchors, steps * graph.cards)]]
    parts = split(graph, anchors)
    loop_columns = max(best_loop_columns(graph, metrics, cards) for cards, _ in parts)
    pieces = []
    for done, (cards, part) in enumerate(parts):
        progress("Arranging", done, len(parts))
        page = page_for(graph, metrics, cards, anchors, loop_columns)
        pieces.append(search(part, cards, metrics.lengths, page, steps * len(cards)))
    return strips_of(pieces, metrics, loop_columns)


def _whole(graph: Graph, metrics: Metrics, anchors: dict[int, int], steps: int) -> Piece:
    """Where the best-looking arrangement keeps too few lines, give up some flow and size for more."""
    cards = list(range(graph.cards))
    page = page_for(graph, metrics, cards, anchors, best_loop_columns(graph, metrics, cards))
    best = search(graph, cards, metrics.lengths, page, steps)
    share, crossings = next(rest for most, *rest in _AIMS if graph.loops <= most)
    aim = share * len(graph.edges)
    if len(best.lines) >= aim or aim > graph.loops * _MOST_LINES_PER_LOOP:
        return best
    longest = metrics.screen[1] / legible_zoom(graph.cards) * 0.85 - metrics.surround[1]
    tried = [best]
    for attempt in range(1, _SECOND_TRIES + 1):
        roomy = page._replace(room=max(page.room, longest), attempt=attempt)
        tried.append(search(graph, cards, metrics.lengths, roomy, steps))
        if len(tried[-1].lines) >= aim:
            return tried[-1]
    return max(
        (_with_crossings(graph, piece, int(crossings), aim) for piece in tried),
        key=lambda piece: len(piece.lines),
    )


def _with_crossings(graph: Graph, piece: Piece, most: int, aim: float) -> Piece:
    """Turn back into lines the badges that would cross only one other."""
    place = {
        card: (index, slot) for index, column in enumerate(piece.columns) for slot, card in enumerate(column)
    }
    lines = list(piece.lines)
    for loop, system, _ in graph.edges:
        left, right = sorted((loop, system), key=place.__getitem__)
        if len(lines) >= aim or place[right][0] - place[left][0] > 1 or (left, right) in lines:
            continue
        crossed = sum(
            (place[start][1] - place[left][1]) * (place[end][1] - place[right][1]) < 0
            for start, end in lines
            if place[start][0] == place[left][0]
        )
        if crossed <= min(most, 1):
            lines.append((left, right))
            most -= crossed
    return piece._replace(lines=lines)
