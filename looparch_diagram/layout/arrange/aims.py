"""How many lines a picture should have, and what is done for more where the search alone falls short."""

from math import inf

from looparch_diagram.layout.arrange.board import Board
from looparch_diagram.layout.arrange.candidate import Settings
from looparch_diagram.layout.arrange.graph import Graph
from looparch_diagram.layout.arrange.search import search
from looparch_diagram.layout.arrange.sizes import Metrics

# Each row: up to how many loops, the share of links that should be lines, the share below which a few lines
# may cross, and how many.
_AIMS = ((20, 0.7, 0.7, 2), (45, 0.65, 0.6, 3), (inf, 0.65, 0.55, 8))
_MOST_CROSSINGS_ON_A_PAGE = 2
_WRITES_AIM = 0.88
# No arrangement keeps many more lines than this for each loop, so a denser graph gets no second try.
_MOST_LINES_PER_LOOP = 2.5
# Each row: up to how many cards, the most further tries, and how many times as long as the first each is.
# A small graph gains most from other starts, and a large one from more steps.
_RETRIES = ((80, 8, 1), (130, 2, 3), (inf, 1, 3))
# Where only writes are missing, another try gives them this much more weight.
_MORE_EMPHASIS = 1.5
# Another try gains a few lines. Where this share of the writes is missing, the graph is to blame.
_HOPELESS = 0.12


def search_whole(graph: Graph, metrics: Metrics, settings: Settings, longest: float, steps: int) -> Board:
    """Where the best-looking arrangement keeps too few lines, give up some looks for more.

    Only if it must is a column made as long as `longest`, or a line crossed.
    """
    aim, least, crossings = next(rest for most, *rest in _AIMS if graph.loops <= most)
    aim, least = aim * len(graph.links), least * len(graph.links)
    writes = [link for link, kind in graph.kinds.items() if kind != "observe"]

    def missing_writes(board: Board) -> float:
        return max(0, _WRITES_AIM * len(writes) - sum(link in board.lines for link in writes))

    def shortfall(board: Board) -> tuple[float, float]:
        return max(0, least - len(board.lines)), missing_writes(board) + max(0, aim - len(board.lines))

    tried = [_searched(graph, metrics, settings, steps)]
    if least > graph.loops * _MOST_LINES_PER_LOOP:
        return tried[0]
    retries, longer = next((tries, times) for most, tries, times in _RETRIES if graph.cards <= most)
    for seed in range(1, retries + 1):
        best = min(tried, key=shortfall)
        if len(best.lines) < least:
            retry = settings._replace(room=max(settings.room, longest), emphasis=1 / (seed + 1))
        elif any(shortfall(best)) and missing_writes(best) < _HOPELESS * len(writes):
            retry = settings._replace(emphasis=_MORE_EMPHASIS if len(best.lines) >= aim else 1)
        else:
            return best
        tried.append(_searched(graph, metrics, retry._replace(seed=seed, favours_lines=True), longer * steps))
    if all(len(board.lines) < least for board in tried):
        crossings = min(crossings, _MOST_CROSSINGS_ON_A_PAGE) if metrics.is_page else crossings
        for board in tried:
            _add_crossings(board, int(crossings), least)
    return min(tried, key=shortfall)


def _searched(graph: Graph, metrics: Metrics, settings: Settings, steps: int) -> Board:
    draft = search(graph, list(range(graph.cards)), metrics.lengths, settings, steps)
    board = Board(graph, draft.columns)
    for line in draft.lines:
        board.draw((min(line), max(line)))
    # A pinned picture would gain these lines, and pinning should change nothing.
    while board.add_short_lines():
        pass
    return board


def _add_crossings(board: Board, most: int, wanted: float) -> None:
    """Turn back into lines the badges that would cross only one other, the heaviest first."""
    graph = board.graph
    for link in sorted(filter(board.is_short, graph.weights), key=lambda link: -graph.weights[link]):
        # One line more would set a loop apart from its twins.
        if link in board.lines or len(graph.twins[link[0]]) > 1:
            continue
        crossed = len(board.crossed_by(link))
        if len(board.lines) < wanted and crossed <= min(most, 1):
            board.draw(link)
            most -= crossed
