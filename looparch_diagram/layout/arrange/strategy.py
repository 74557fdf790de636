"""Chooses an arrangement: every link as a line if that is legible with no crossing, or else some badges."""

from collections.abc import Iterator
from math import ceil, inf, sqrt

from looparch_diagram.layout import theme
from looparch_diagram.layout.arrange.aims import search_whole
from looparch_diagram.layout.arrange.all_lines import arrange_all_lines, is_tangled
from looparch_diagram.layout.arrange.column import arrange_column
from looparch_diagram.layout.arrange.finish import finished
from looparch_diagram.layout.arrange.graph import DraftPiece, Graph, with_fewer_twins
from looparch_diagram.layout.arrange.lone import FEW_LOOPS, join_lone_cards
from looparch_diagram.layout.arrange.pieces import (
    anchors_of,
    best_loop_columns,
    settings_for,
    split,
    strips_of,
)
from looparch_diagram.layout.arrange.pinned import arrange_pinned
from looparch_diagram.layout.arrange.ranks import must_cross, rank, work_of
from looparch_diagram.layout.arrange.search import search
from looparch_diagram.layout.arrange.sizes import Metrics, Sizes
from looparch_diagram.layout.arrange.star import arrange_star, is_star
from looparch_diagram.layout.arrangement import Arrangement
from looparch_diagram.progress import Progress, silent
from looparch_diagram.sheet.terms import PAGE_COLUMNS

# Only a graph with few links can be drawn with no badge and no crossing, so others are not tried. Each row:
# up to how many cards, the most links for each card, and the most work for Graphviz.
_WORTH_TRYING = ((40, 2.0, 20_000), (150, 1.4, 20_000), (inf, 1.0, 400_000))
# Names should be this many pixels high on a screen, or less in proportion where there are more cards.
_LEGIBLE_NAME, _LEGIBLE_UP_TO_CARDS = 11, 48
# A graph of up to this many cards is searched whole, and a larger one in pieces.
_LARGEST_WHOLE = 170
# Each row: up to how many cards, and the search's steps for each. Small pictures are read most closely.
_EFFORT = ((40, 10), (80, 5), (400, 7), (inf, 4))
# How much longer a page may grow for more lines.
_PAGE_STRETCH = 1.1
# How much of a screen the columns may plan for, since cards often turn out longer than was estimated.
_SCREEN_SHARE = 0.85
# Below this scale a second, tighter arrangement is always worth its time.
_LEAST_ZOOM, _LEAST_SLACK = 0.47, 1.04
# More cards than this come out below that scale, so their first arrangement is only a sketch.
_ALWAYS_TIGHT = 130
# The search's steps for each card of a sketch.
_SKETCH_EFFORT = 2
# More tight ones are tried only while they come this near to legible.
_TIGHTER_TRIES, _NEARLY_LEGIBLE = 3, 0.9


def arrange(sizes: Sizes, all_lines: bool = False, progress: Progress = silent) -> Arrangement:
    graph, metrics = sizes.graph, sizes.usual
    if not graph.cards:
        return Arrangement(())
    pinned = sizes.pinned
    if pinned and (kept := arrange_pinned(graph, metrics, pinned)):
        return finished(sizes, [[kept]], curved=all_lines and is_tangled(kept), keeps_order=True)
    if all_lines:
        progress("Arranging", 0, 1)
        ranks = rank(graph, PAGE_COLUMNS - 1 if metrics.limits_columns else None)
        draft = arrange_all_lines(graph, metrics, ranks)
        return finished(sizes, [[draft]], curved=is_tangled(draft))
    if graph.is_column:
        return finished(sizes, [[arrange_column(graph)]], keeps_order=True)
    legible = 1 if sizes.fit == "page" else _legible_zoom(graph.cards)
    for draft in _clean_drafts(graph, metrics):
        clean = finished(sizes, [[draft]])
        fits = len(clean.columns) <= PAGE_COLUMNS if metrics.limits_columns else sizes.zoom(clean) >= legible
        if fits:
            return clean
    if is_star(graph):
        return finished(sizes, [[arrange_star(graph, sizes.measured([]))]])
    may_tighten = sizes.fit != "page" and graph.cards <= _LARGEST_WHOLE
    if may_tighten and graph.cards > _ALWAYS_TIGHT:
        return _tightened(sizes, sketch(sizes), [], progress)
    found = finished(sizes, _search_strips(graph, metrics, progress))
    if may_tighten and sizes.zoom(found) < max(legible, _LEAST_ZOOM):
        return _tightened(sizes, found, [found], progress)
    return found


def sketch(sizes: Sizes) -> Arrangement:
    """A quick arrangement that ignores pins. It tells about how many lines and badges a good one has."""
    return finished(sizes, _search_strips(sizes.graph, sizes.usual, silent, is_sketch=True))


def _tightened(sizes: Sizes, last: Arrangement, tried: list[Arrangement], progress: Progress) -> Arrangement:
    """The arrangement that is shown largest, of `tried` and of new ones for the cards' measured sizes.

    Long names and many triggers make cards much larger than was planned for, and twins make long columns.
    """
    graph, legible = sizes.graph, _legible_zoom(sizes.graph.cards)
    looser = with_fewer_twins(graph, ceil(sqrt(graph.loops)))
    for _ in range(_TIGHTER_TRIES):
        # Each try moves the badges, and so changes the sizes that the next one starts from.
        tighter = sizes.measured(last.badges(sizes.wiring.links))._replace(slack=_LEAST_SLACK)
        last = finished(sizes, _search_strips(looser, tighter, progress))
        tried = [*tried, last]
        if not _NEARLY_LEGIBLE * legible < max(map(sizes.zoom, tried)) < legible:
            break
    return max(tried, key=sizes.zoom)


def _legible_zoom(cards: int) -> float:
    """The least scale at which a picture should fit a screen."""
    return _LEGIBLE_NAME / theme.NAME.size * min(1, sqrt(_LEGIBLE_UP_TO_CARDS / cards))


def _clean_drafts(graph: Graph, metrics: Metrics) -> Iterator[DraftPiece]:
    """Without badges or crossings: as the flow runs, and then folded to the screen's breadth.

    A small picture is first folded to a page's.
    """
    density, most_work = next(rest for most, *rest in _WORTH_TRYING if graph.cards <= most)
    if len(graph.links) > graph.cards * density:
        return
    folded = rank(graph, 2 * best_loop_columns(graph, metrics, list(range(graph.cards))))
    unfolded = rank(graph) if graph.cards <= _LARGEST_WHOLE else folded
    tries = [unfolded, folded]
    if graph.loops <= FEW_LOOPS and max(unfolded) - min(unfolded) >= PAGE_COLUMNS:
        tries.insert(0, rank(graph, PAGE_COLUMNS - 1))
    for ranks in map(list, dict.fromkeys(map(tuple, tries))):
        if work_of(graph, ranks) > most_work or must_cross(graph, ranks):
            continue
        if not is_tangled(draft := arrange_all_lines(graph, metrics, ranks)):
            yield draft


def _search_strips(
    graph: Graph, metrics: Metrics, progress: Progress, is_sketch: bool = False
) -> list[list[DraftPiece]]:
    """Strips that stand side by side, each of drafts one above the other."""
    anchors = anchors_of(graph)
    steps = _SKETCH_EFFORT if is_sketch else next(steps for most, steps in _EFFORT if graph.cards <= most)
    is_whole = graph.cards <= _LARGEST_WHOLE
    if is_whole and not is_sketch:
        return [[_search_at_once(graph, metrics, anchors, steps * graph.cards)]]
    parts = [(list(range(graph.cards)), graph)] if is_whole else split(graph, anchors)
    loop_columns = max(best_loop_columns(graph, metrics, cards) for cards, _ in parts)
    pieces = []
    for done, (cards, part) in enumerate(parts):
        progress("Arranging", done, len(parts))
        settings = settings_for(graph, metrics, cards, anchors, loop_columns)
        pieces.append(search(part, cards, metrics.lengths, settings, steps * len(cards)))
    return strips_of(pieces, metrics, loop_columns)


def _search_at_once(graph: Graph, metrics: Metrics, anchors: dict[int, int], steps: int) -> DraftPiece:
    cards = list(range(graph.cards))
    settings = settings_for(graph, metrics, cards, anchors, best_loop_columns(graph, metrics, cards))
    if metrics.is_page:
        longest = settings.room * (_PAGE_STRETCH if metrics.limits_columns else 1)
    else:
        longest = metrics.screen[1] / _legible_zoom(graph.cards) * _SCREEN_SHARE - metrics.margins[1]
    board = search_whole(graph, metrics, settings, longest, steps)
    join_lone_cards(board, may_move=True)
    return board.draft()
