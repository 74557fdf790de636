"""How a link looks as a line."""

from collections.abc import Collection, Sequence

from looparch_diagram.analysis.facts import assumed_directions
from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.arrows import arrow
from looparch_diagram.layout.parts.cards import MARK_GLYPHS, Cards
from looparch_diagram.layout.scene import Box, Glyph, Group, PathPart, Point, Shape
from looparch_diagram.layout.theme import Pen
from looparch_diagram.model.loop import AccessKind, Link, LinkKind

# Where a line starts, its way, and where it ends.
Route = tuple[Point, Sequence[PathPart], Point]


def link_line(cards: Cards, link: Link, route: Route, middle: Point, starts_at_loop: bool) -> Group:
    """`middle` is a point on the line, where a diff puts its mark."""
    mark, pen = cards.view.marks.get(link), theme.LINK_PENS[link.kind]
    if mark:
        pen = pen._replace(colour=mark, width=pen.width + 1)
    elif cards.view.marks:
        pen = pen._replace(colour="muted")
    assumed = assumed_directions(cards.loops[link.loop], link)
    shapes = line_shapes(route, link.kind, pen, starts_at_loop, assumed)
    if mark:
        radius = theme.MARK_SIZE / 2
        disc = Box(middle[0] - radius, middle[1] - radius, theme.MARK_SIZE, theme.MARK_SIZE, radius, "page")
        shapes += [disc, Glyph(disc.x, disc.y, theme.MARK_SIZE, MARK_GLYPHS[mark], mark)]
    return Group(tuple(shapes), hooks=cards.link_hooks(link, is_badge=False), title=cards.link_title(link))


def line_shapes(
    route: Route, kind: LinkKind, pen: Pen, starts_at_loop: bool = True, assumed: Collection[AccessKind] = ()
) -> list[Shape]:
    """An assumed direction has a hollow head, and a line with no other direction is dotted."""
    ends: tuple[AccessKind, AccessKind] = ("observe", "act") if starts_at_loop else ("act", "observe")
    directions = [end for end in ends if kind in (end, "both")]
    if all(direction in assumed for direction in directions):
        pen = pen._replace(dash=theme.ASSUMED_DASH)
    line, *heads = arrow(*route, (ends[0] in directions, ends[1] in directions), pen)
    shapes: list[Shape] = [line]
    for direction, head in zip(directions, heads, strict=True):
        shapes.append(head._replace(fill="page", pen=Pen(pen.colour, 1.3)) if direction in assumed else head)
    return shapes
