"""Arranges many loops around their one system, several columns deep, with every link as a line."""

from itertools import count
from math import ceil

from looparch_diagram.layout import theme
from looparch_diagram.layout.arrange.graph import DraftPiece, Graph
from looparch_diagram.layout.arrange.lone import FEW_LOOPS
from looparch_diagram.layout.arrange.sizes import Metrics

# A line has a lane in each column that it passes, so the work grows faster than the loops.
_MOST_LOOPS = 400
# On a page, one side has at most this many more loops than the other, even if some lines must run backwards.
_MOST_UNEVEN = 6


def is_star(graph: Graph) -> bool:
    """Or many loops that are all twins. They can look alike only if each has its line to the same system."""
    if not graph.links or graph.loops > _MOST_LOOPS:
        return False
    return (
        graph.cards - 1 == graph.loops == len(graph.links) or len(graph.twins[0]) == graph.loops > FEW_LOOPS
    )


def arrange_star(graph: Graph, metrics: Metrics) -> DraftPiece:
    hub = max(graph.neighbours[0], key=lambda system: graph.weights[0, system])
    kinds = {loop: kind for loop, system, kind in graph.links if system == hub}
    before, after = ([loop for loop in kinds if kinds[loop] == side] for side in ("act", "observe"))
    for loop in (loop for loop in kinds if kinds[loop] == "both"):
        min(after, before, key=len).append(loop)
    if metrics.limits_columns:
        shorter, longer = sorted((before, after), key=len)
        if len(longer) - len(shorter) > _MOST_UNEVEN:
            shorter += [longer.pop() for _ in range((len(longer) - len(shorter)) // 2)]
    row_length = sum(metrics.lengths[: graph.loops]) / graph.loops

    def zoom(rows: int) -> float:
        depths = [ceil(len(side) / rows) for side in (before, after)]
        breadth = sum(depths) * (metrics.loop_breadth + theme.GUTTER) + metrics.system_breadth
        length = rows * (row_length + (max(depths) - 1) * theme.LANE_GAP)
        return metrics.zoom(breadth, length)

    rows = graph.loops if metrics.limits_columns else max(range(graph.loops, 0, -1), key=zoom)
    lanes = count(graph.cards)
    sides: list[list[list[int]]] = []
    lines = []
    for side in (before, after):
        # From the system outwards. Below each card pass the lines of the cards behind it.
        columns: list[list[int]] = [[] for _ in range(ceil(len(side) / rows))]
        for index, loop in enumerate(sorted(side)):
            outwards = [*(next(lanes) for _ in range(index % len(columns))), loop]
            for column, slot in zip(columns, outwards, strict=False):
                column.append(slot)
            lines.append((hub, *outwards)[:: 1 if side is after else -1])
        sides.append(columns)
    # The other systems of twins stand below the hub, where no line runs.
    systems = [hub, *(system for system in graph.neighbours[0] if system != hub)]
    return DraftPiece([*reversed(sides[0]), systems, *sides[1]], lines)
