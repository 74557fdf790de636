"""Arranges a graph with every link as a line. Graphviz orders and spaces the columns."""

import json
from collections.abc import Iterator
from itertools import count, pairwise

from looparch_diagram.errors import LooparchError
from looparch_diagram.layout import theme
from looparch_diagram.layout.arrange.graph import DraftPiece, Graph
from looparch_diagram.layout.arrange.ranks import work_of
from looparch_diagram.layout.arrange.sizes import Metrics

# Measured to keep Graphviz well under half a minute.
_MOST_WORK = 6_500_000
_QUICK_WORK, _QUICK_SLOTS = 20_000, 300
_POINTS_PER_INCH = 72
_CHILD = """
import sys, pygraphviz
sys.stdout.buffer.write(pygraphviz.AGraph(string=sys.stdin.read()).draw(format="json0", prog="dot"))
"""


def arrange_all_lines(graph: Graph, metrics: Metrics, card_ranks: list[int]) -> DraftPiece:
    ranks = list(card_ranks)
    spans = [sorted((loop, system), key=ranks.__getitem__) for loop, system, _ in graph.links]
    work = work_of(graph, ranks)
    if work > _MOST_WORK:
        raise LooparchError(
            f"{len(graph.links):,} links are too tangled to draw as lines in reasonable time",
            hint="use `--lines auto` or `--view matrix`, "
            "or narrow the view with `--owner`, `--tag` or `--focus`",
        )
    lanes = count(graph.cards)
    lines = []
    for left, right in spans:
        passed = range(ranks[left] + 1, ranks[right])
        lines.append((left, *(next(lanes) for _ in passed), right))
        ranks += passed
    slow = work > _QUICK_WORK or len(ranks) > _QUICK_SLOTS
    found = _heights("\n".join(_dot_statements(_depth_first(graph, ranks), lines, metrics, slow)), slow)
    centres = {slot: found[str(slot)] for slot in range(len(ranks))}
    columns: list[list[int]] = [[] for _ in range(max(ranks) + 1)]
    for slot in sorted(centres, key=centres.__getitem__):
        columns[ranks[slot]].append(slot)
    return DraftPiece(columns, lines, centres)


def _heights(dot: str, is_slow: bool) -> dict[str, float]:
    """Where Graphviz puts each node's centre, by name. Slow work gets a process, which Ctrl-C can end."""
    if is_slow:
        from looparch_diagram.processes import python_output

        geometry = python_output(["-P", "-c", _CHILD], dot.encode())
    else:
        import pygraphviz

        geometry = pygraphviz.AGraph(string=dot).draw(format="json0", prog="dot")
    if geometry is None:
        raise LooparchError("Graphviz could not draw every link as a line", hint="use `--lines auto`")
    nodes = json.loads(geometry)["objects"]
    return {node["name"]: -float(node["pos"].split(",")[1]) for node in nodes if "pos" in node}


def _depth_first(graph: Graph, ranks: list[int]) -> list[int]:
    """The cards depth first from a loose end, then the lanes. Graphviz starts from the order it is given."""
    pending = sorted(
        range(graph.cards), key=lambda card: (len(graph.neighbours[card]), ranks[card]), reverse=True
    )
    seen: dict[int, None] = {}
    while pending:
        if (card := pending.pop()) not in seen:
            seen[card] = None
            pending += graph.neighbours[card]
    return [*seen, *range(graph.cards, len(ranks))]


def _dot_statements(
    slots: list[int], lines: list[tuple[int, ...]], metrics: Metrics, slow: bool
) -> Iterator[str]:
    """Only numbers go in, so nothing needs quoting."""
    effort = "mclimit=0.3 nslimit=0.05" if slow else "mclimit=4"
    yield f"digraph {{ graph [rankdir=LR splines=none nodesep=0.02 {effort}]"
    yield 'node [shape=point fixedsize=true label="" width=0.1]'
    for slot in slots:
        length = metrics.lengths[slot] if slot < len(metrics.lengths) else theme.LANE_GAP
        yield f"{slot} [shape=box height={length / _POINTS_PER_INCH:.2f}]"
    for line in lines:
        yield " -> ".join(map(str, line))
    yield "}"


def is_tangled(draft: DraftPiece) -> bool:
    """Whether any two lines cross."""
    place = draft.places()
    segments = sorted((place[left], place[right]) for line in draft.lines for left, right in pairwise(line))
    return any(lower[1] < upper[1] for upper, lower in pairwise(segments))
