"""A line with arrowheads. They are shapes rather than SVG's markers, which some editors drop."""

from collections.abc import Sequence
from math import dist

from looparch_diagram.layout import theme
from looparch_diagram.layout.scene import Outline, PathPart, Point, path
from looparch_diagram.layout.theme import Pen


def arrow(
    start: Point, between: Sequence[PathPart], end: Point, heads: tuple[bool, bool], pen: Pen
) -> list[Outline]:
    """The line, and then its heads. `heads` says whether its start has one, and its end."""
    points = [start, *(part for part in between if not isinstance(part, str)), end]
    shapes = []
    if heads[0]:
        head, start = _head(start, points[1], pen)
        shapes.append(head)
    if heads[1]:
        head, end = _head(end, points[-2], pen)
        shapes.append(head)
    return [Outline(path("M", start, *between, "L", end), pen), *shapes]


def _head(tip: Point, behind: Point, pen: Pen) -> tuple[Outline, Point]:
    """A head that points away from `behind`, and where its line stops: just inside, so no gap shows."""
    distance = dist(tip, behind)
    along_x, along_y = (behind[0] - tip[0]) / distance, (behind[1] - tip[1]) / distance
    x, y = tip[0] + along_x * theme.ARROW_LENGTH, tip[1] + along_y * theme.ARROW_LENGTH
    across_x, across_y = along_y * theme.ARROW_HALF_WIDTH, -along_x * theme.ARROW_HALF_WIDTH
    triangle = path("M", tip, "L", (x + across_x, y + across_y), "L", (x - across_x, y - across_y), "Z")
    return Outline(triangle, fill=pen.colour), (x - along_x, y - along_y)
