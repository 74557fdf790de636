"""Counts the faults of a drawing from its frames and lines. The tests use it too."""

from collections import defaultdict
from itertools import combinations, pairwise
from math import dist
from typing import NamedTuple

_CELL = 160


class Frame(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def holds(self, other: "Frame") -> bool:
        return all(self[side] - 1 <= other[side] and other[side + 2] <= self[side + 2] + 1 for side in (0, 1))

    def distance_to(self, point) -> float:
        """How far the point lies beyond the nearest side. It is negative inside the frame."""
        x, y = point
        return max(self.left - x, x - self.right, self.top - y, y - self.bottom)


def crossings(lines) -> int:
    """How many pairs of lines cross. A line is a list of points, and two that end as one have merged."""
    segments = [
        (points[-1], number, *ends) for number, points in enumerate(lines) for ends in pairwise(points)
    ]
    pairs = _near_pairs(segments, lambda segment: _around(*segment[2:]))
    return len(
        {
            (one[1], other[1])
            for one, other in pairs
            if dist(one[0], other[0]) > 0.01 and _cut(*one[2:], *other[2:])
        }
    )


def overlaps(frames) -> int:
    return len({pair for pair in _near_pairs(frames, lambda frame: frame) if _meet(*pair, margin=0.5)})


def lines_through(frames, lines, margin=4) -> int:
    """How many lines run more than `margin` into a frame. Their points must be close together."""
    by_cell = defaultdict(list)
    for frame in frames:
        for cell in _cells(frame):
            by_cell[cell].append(frame)

    def is_inside(x, y):
        return any(_meet(frame, Frame(x, y, x, y), margin) for frame in by_cell[x // _CELL, y // _CELL])

    return sum(any(is_inside(*point) for point in points) for points in lines)


def _around(a, b):
    return Frame(min(a[0], b[0]), min(a[1], b[1]), max(a[0], b[0]), max(a[1], b[1]))


def _cells(frame):
    columns = range(int(frame.left // _CELL), int(frame.right // _CELL) + 1)
    return [(x, y) for x in columns for y in range(int(frame.top // _CELL), int(frame.bottom // _CELL) + 1)]


def _near_pairs(items, frame_of):
    by_cell = defaultdict(list)
    for item in items:
        for cell in _cells(frame_of(item)):
            by_cell[cell].append(item)
    return (pair for near in by_cell.values() for pair in combinations(near, 2))


def _meet(one, other, margin):
    return all(
        one[side] + margin < other[side + 2] and other[side] + margin < one[side + 2] for side in (0, 1)
    )


def _cut(a, b, c, d):
    def is_left(start, end, point):
        return (end[0] - start[0]) * (point[1] - start[1]) - (end[1] - start[1]) * (
            point[0] - start[0]
        ) > 1e-6

    return is_left(a, b, c) != is_left(a, b, d) and is_left(c, d, a) != is_left(c, d, b)
