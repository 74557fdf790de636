"""Foresees where Mermaid will put the boxes of an arranged chart, to find the lines that pass under one.

Up to version 12, a line runs from the centre of its box to a bend in the gutter, whatever lies between.
Boxes and bends are placed as in Brandes and Köpf's "Fast and Simple Horizontal Coordinate Assignment".
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from itertools import pairwise, product
from typing import Literal

from looparch_diagram.renderers.mermaid.chart import BOX_GAP, GUTTER, PADDING, ChartEdge, ChartNode

# Mermaid's space between two bends.
_BEND_GAP = 20
# The height of a line of text, and how many paddings a box has: in Mermaid 10, in 11, and without our styles.
_VERSIONS = ((20, 1), (20, 2), (24, 2))


@dataclass(eq=False)
class _Spot:
    """A box, or a bend of a line. Breadth runs with the flow, and length along a layer."""

    breadth: float
    length: float
    is_box: bool
    before: list["_Spot"] = field(default_factory=list)
    after: list["_Spot"] = field(default_factory=list)
    # The visible lines that end here, each with its nearest bend.
    ends: list[tuple[ChartEdge, "_Spot"]] = field(default_factory=list)


Slope = Literal["rises", "falls"]
_Layers = Sequence[Sequence[_Spot]]


def hidden_lines(
    boxes: Sequence[ChartNode], lines: Sequence[ChartEdge], downwards: bool
) -> dict[ChartEdge, Slope]:
    """The lines that would pass under a box in any version, and which way each leaves its own box there."""
    if not lines:
        return {}
    hidden: dict[ChartEdge, Slope] = {}
    for leading, paddings in _VERSIONS:
        layers = _layers(boxes, lines, leading, paddings * PADDING, downwards)
        hidden.update(_passing_under(layers, _positions(layers)))
    return hidden


def _layers(
    boxes: Sequence[ChartNode], lines: Sequence[ChartEdge], leading: float, padding: float, downwards: bool
) -> _Layers:
    """Columns and gutters in turn, each ordered as a walk from the first column meets its spots."""

    def spot(width: float, height: float, is_box: bool) -> _Spot:
        return _Spot(height, width, is_box) if downwards else _Spot(width, height, is_box)

    spots = {
        box.id: spot(box.label.width + padding, box.label.lines * leading + padding, True) for box in boxes
    }
    for line in lines:
        bends = [spot(0, 0, False) for _ in range(2 * line.span - 1)]
        bends[line.span - 1] = spot(line.label.width, line.label.lines * leading, False)
        source, target = spots[line.source], spots[line.target]
        for one, other in pairwise((source, *bends, target)):
            one.after.append(other)
            other.before.append(one)
        if line.pen:
            source.ends.append((line, bends[0]))
            target.ends.append((line, bends[-1]))
    layers, seen = defaultdict(list), set()
    waiting = [(0, first) for first in reversed(spots.values()) if not first.before]
    while waiting:
        index, current = waiting.pop()
        if current not in seen:
            seen.add(current)
            layers[index].append(current)
            waiting += [(index + 1, following) for following in reversed(current.after)]
    return list(layers.values())


def _positions(layers: _Layers) -> dict[_Spot, float]:
    """Of four placements, packed towards each corner, the mean of the middle two."""
    placements = []
    for backwards, sign in product((False, True), (1, -1)):
        turned = [layer[::sign] for layer in (layers[::-1] if backwards else layers)]
        packed = _packed(turned, _blocks(turned, backwards))
        placements.append({spot: sign * at for spot, at in packed.items()})

    def extent(placement: Mapping[_Spot, float]) -> float:
        edges = [at + side * spot.length / 2 for spot, at in placement.items() for side in (-1, 1)]
        return max(edges) - min(edges)

    shortest = min(placements, key=extent)
    shifts = [
        end(shortest.values()) - end(each.values())
        for each, end in zip(placements, (min, max) * 2, strict=True)
    ]
    return {
        spot: sum(sorted(each[spot] + shift for each, shift in zip(placements, shifts, strict=True))[1:3]) / 2
        for spot in shortest
    }


def _blocks(layers: _Layers, backwards: bool) -> dict[_Spot, _Spot]:
    """For each spot the first of its block: a run of spots, each level with its middle neighbour."""
    row_of = {spot: row for layer in layers for row, spot in enumerate(layer)}
    first_of = {spot: spot for spot in row_of}
    for layer in layers:
        taken = -1
        for spot in layer:
            neighbours = sorted(spot.after if backwards else spot.before, key=row_of.__getitem__)
            middle = neighbours[(len(neighbours) - 1) // 2 : len(neighbours) // 2 + 1]
            if level := next((other for other in middle if row_of[other] > taken), None):
                first_of[spot], taken = first_of[level], row_of[level]
    return first_of


def _packed(layers: _Layers, block_of: Mapping[_Spot, _Spot]) -> dict[_Spot, float]:
    """Each block as early as it can be, and then as near to the next as it can be."""
    above: dict[_Spot, list[tuple[_Spot, float]]] = {block: [] for block in block_of.values()}
    below = defaultdict(list)
    for layer in layers:
        for upper, lower in pairwise(layer):
            distance = (
                sum(spot.length + (BOX_GAP if spot.is_box else _BEND_GAP) for spot in (upper, lower)) / 2
            )
            above[block_of[lower]].append((block_of[upper], distance))
            below[block_of[upper]].append((block_of[lower], distance))
    order = list(
        TopologicalSorter({block: [other for other, _ in above[block]] for block in above}).static_order()
    )
    at: dict[_Spot, float] = {}
    for block in order:
        at[block] = max((at[other] + distance for other, distance in above[block]), default=0)
    for block in reversed(order):
        at[block] = min((at[other] - distance for other, distance in below[block]), default=at[block])
    return {spot: at[block] for spot, block in block_of.items()}


def _passing_under(layers: _Layers, at: Mapping[_Spot, float]) -> Iterator[tuple[ChartEdge, Slope]]:
    breadths = [max(spot.breadth for spot in layer) for layer in layers]
    for index, layer in enumerate(layers):
        for row, box in enumerate(layer):
            for line, bend in box.ends:
                gutter = index + 1 if bend in box.after else index - 1
                run = (breadths[index] + GUTTER + breadths[gutter]) / 2
                drop = at[bend] - at[box]
                for other in layer[row + 1 :] if drop > 0 else layer[:row][::-1]:
                    near_side = abs(at[other] - at[box]) - other.length / 2
                    if near_side >= abs(drop):
                        break
                    if run * near_side / abs(drop) < other.breadth / 2:
                        yield line, "falls" if drop > 0 else "rises"
