"""Splits a large graph into pieces small enough to search, and gives each its share of the screen."""

from collections import Counter
from dataclasses import replace
from heapq import heapify, heappop, heappush
from math import ceil, sqrt

from looparch_diagram.layout import theme
from looparch_diagram.layout.arrange.candidate import Settings
from looparch_diagram.layout.arrange.graph import DraftPiece, Graph, NumberedLink
from looparch_diagram.layout.arrange.lone import FEW_LOOPS
from looparch_diagram.layout.arrange.sizes import Metrics
from looparch_diagram.sheet.terms import PAGE_COLUMNS

_PIECE_CARDS = 64
_HUB_LOOPS = 4


def settings_for(
    graph: Graph, metrics: Metrics, group: list[int], anchors: dict[int, int], loop_columns: int
) -> Settings:
    members = set(group)
    anchored = Counter(anchors[card] for card in group if anchors.get(card) in members)
    # A system's anchored loops must fit in the two columns beside it.
    beside = ceil(min(max(anchored.values(), default=0), _PIECE_CARDS) / 2) * metrics.lengths[group[0]]
    hubs = [system for system, loops in anchored.most_common() if loops >= _HUB_LOOPS and loop_columns > 1]
    room = max(_column_length(graph, metrics, group, loop_columns), beside)
    if metrics.limits_length:
        return Settings(2 * loop_columns + 1, metrics.room, hubs, strict_room=True)
    return Settings(2 * loop_columns + 1, room, hubs, anchors)


def anchors_of(graph: Graph) -> dict[int, int]:
    """For each loop its anchor: a system beside which it has room for a line. Loops spread evenly.

    Twins share theirs.
    """
    anchors: dict[int, int] = {}
    load: Counter[int] = Counter()
    # About as many as fill two columns of a screen.
    roomy = 2.5 * sqrt(graph.loops)
    for twins in sorted(
        dict.fromkeys(graph.twins), key=lambda twins: (-len(twins), len(graph.neighbours[twins[0]]))
    ):
        systems = graph.neighbours[twins[0]]
        if len(twins) >= _HUB_LOOPS:
            # It may be their only line, so it is a write, if there is room beside what they write to.
            written = (system for system in systems if graph.kinds[twins[0], system] != "observe")
            systems = [system for system in written if load[system] + len(twins) <= roomy] or systems
        choices = (
            (load[system], -graph.weights[twins[0], system], len(graph.neighbours[system]), system)
            for system in systems
        )
        if best := min(choices, default=None):
            anchors |= dict.fromkeys(twins, best[-1])
            load[best[-1]] += len(twins)
    return anchors


def split(graph: Graph, anchors: dict[int, int]) -> list[tuple[list[int], Graph]]:
    """Each piece's cards, and the graph with only the links among them."""
    groups = _groups(graph, anchors)
    group_of = {card: index for index, group in enumerate(groups) for card in group}
    links: list[list[NumberedLink]] = [[] for _ in groups]
    for link in graph.links:
        if group_of[link.loop] == group_of[link.system]:
            links[group_of[link.loop]].append(link)
    return [(group, replace(graph, links=tuple(inner))) for group, inner in zip(groups, links, strict=True)]


def _groups(graph: Graph, anchors: dict[int, int]) -> list[list[int]]:
    """Start from each system with its anchored loops, and keep merging the most tightly linked groups."""
    members = {system: [system] for system in range(graph.loops, graph.cards)}
    group_of = list(range(graph.cards))
    for loop in range(graph.loops):
        if loop in anchors and len(members[anchors[loop]]) < _PIECE_CARDS:
            group_of[loop] = anchors[loop]
        members.setdefault(group_of[loop], []).append(loop)
    ties: dict[int, Counter[int]] = {group: Counter() for group in members}
    for loop, system, _ in graph.links:
        if group_of[loop] != system:
            # A link to a hub says little about who belongs together, and will be a badge anyway.
            weight = 1 + _PIECE_CARDS // len(graph.neighbours[system])
            ties[group_of[loop]][system] += weight
            ties[system][group_of[loop]] += weight
    _merge(members, ties)
    return _combined(sorted(members.values(), key=len, reverse=True))


def _merge(members: dict[int, list[int]], ties: dict[int, Counter[int]]) -> None:
    def looseness(one: int, other: int) -> float:
        return len(members[one]) * len(members[other]) / ties[one][other]

    queue = [(looseness(one, other), one, other) for one in ties for other in ties[one] if one < other]
    heapify(queue)
    while queue:
        queued, one, other = heappop(queue)
        if one not in members or other not in members:
            continue
        if len(members[one]) + len(members[other]) > _PIECE_CARDS:
            continue
        if looseness(one, other) > queued:
            heappush(queue, (looseness(one, other), one, other))
            continue
        if len(ties[one]) < len(ties[other]):
            one, other = other, one
        members[one] += members.pop(other)
        del ties[one][other], ties[other][one]
        for third, weight in ties.pop(other).items():
            del ties[third][other]
            ties[one][third] += weight
            ties[third][one] += weight
            heappush(queue, (looseness(one, third), one, third))


def _combined(groups: list[list[int]]) -> list[list[int]]:
    """Small groups, taken largest first, share a piece."""
    full: list[list[int]] = []
    for group in groups:
        roomy = next((piece for piece in full if len(piece) + len(group) <= _PIECE_CARDS), None)
        if roomy is None:
            full.append(group)
        else:
            roomy += group
    return [sorted(piece) for piece in full]


def _breadth(metrics: Metrics, loop_columns: int) -> float:
    pair = metrics.loop_breadth + metrics.system_breadth + 2 * theme.GUTTER
    return loop_columns * pair + metrics.system_breadth


def _column_length(graph: Graph, metrics: Metrics, group: list[int], loop_columns: int) -> float:
    loops = [metrics.lengths[card] for card in group if card < graph.loops]
    systems = [metrics.lengths[card] for card in group if card >= graph.loops]

    def needed(lengths: list[float], columns: int) -> float:
        total = sum(lengths)
        return max(total / columns * metrics.slack, ceil(len(lengths) / columns) * total / len(lengths))

    kinds = ((loops, loop_columns), (systems, loop_columns + 1))
    return max(needed(lengths, columns) for lengths, columns in kinds if lengths)


def best_loop_columns(graph: Graph, metrics: Metrics, group: list[int]) -> int:
    """The number that lets the group be shown largest on a screen."""

    def zoom(loop_columns: int) -> float:
        length = _column_length(graph, metrics, group, loop_columns)
        return metrics.zoom(_breadth(metrics, loop_columns), length)

    if metrics.limits_columns:
        return PAGE_COLUMNS // 2
    if metrics.limits_length:
        return max(range(1, len(group) + 1), key=zoom)
    # A loop needs a system in a column beside it.
    most = min(ceil(sqrt(len(group))) + 1, 2 * sum(card >= graph.loops for card in group) or len(group))
    # A small picture is likely to end in a document, whatever it was fitted to.
    most = min(most, PAGE_COLUMNS // 2) if graph.loops <= FEW_LOOPS else most
    return max(range(1, most + 1), key=zoom)


def strips_of(pieces: list[DraftPiece], metrics: Metrics, loop_columns: int) -> list[list[DraftPiece]]:
    if metrics.limits_columns:
        return [pieces]
    if metrics.limits_length:
        return [[piece] for piece in pieces]

    def length(piece: DraftPiece) -> float:
        longest = max(sum(metrics.lengths[card] for card in column) for column in piece.columns)
        return longest + theme.PIECE_GAP

    def packed(count: int) -> tuple[float, list[list[DraftPiece]]]:
        strips: list[list[DraftPiece]] = [[] for _ in range(count)]
        filled = [0.0] * count
        for piece_length, piece in by_length:
            shortest = filled.index(min(filled))
            strips[shortest].append(piece)
            filled[shortest] += piece_length
        breadth = count * (_breadth(metrics, loop_columns) + theme.GUTTER)
        return min(metrics.screen[0] / breadth, metrics.screen[1] / max(filled)), strips

    by_length = sorted(((length(piece), piece) for piece in pieces), key=lambda entry: -entry[0])
    counts = range(1, min(len(pieces), 3 * ceil(sqrt(len(pieces)))) + 1)
    return max(map(packed, counts), key=lambda entry: entry[0])[1]
