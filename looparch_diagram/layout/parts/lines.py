"""How a link looks as a line."""

from collections.abc import Collection, Sequence

from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.arrows import arrow
from looparch_diagram.layout.scene import Box, Glyph, Group, PathPart, Point, Shape, hooks
from looparch_diagram.layout.theme import Pen
from looparch_diagram.sheet.cards import LinkNote
from looparch_diagram.sheet.terms import AccessKind, LinkKind

# Where a line starts, its way, and where it ends.
Route = tuple[Point, Sequence[PathPart], Point]


def link_line(note: LinkNote, route: Route, middle: Point, starts_at_loop: bool, is_diff: bool) -> Group:
    """A link's line. `middle` is a point on it, where a diff puts its mark."""
    mark, pen = note.change, theme.LINK_PENS[note.link.kind]
    if mark:
        pen = pen._replace(colour=mark, width=pen.width + 1)
    elif is_diff:
        pen = pen._replace(colour="muted")
    shapes = line_shapes(route, note.link.kind, pen, starts_at_loop, note.assumed)
    if mark:
        radius = theme.MARK_SIZE / 2
        disc = Box(middle[0] - radius, middle[1] - radius, theme.MARK_SIZE, theme.MARK_SIZE, radius, "page")
        shapes += [disc, Glyph(disc.x, disc.y, theme.MARK_SIZE, theme.MARK_GLYPHS[mark], mark)]
    return Group(tuple(shapes), hooks=link_hooks(note, is_badge=False), title=note.tooltip)


def link_hooks(note: LinkNote, *, is_badge: bool) -> tuple[tuple[str, str], ...]:
    link = note.link
    values = {"link": link.kind, "link-loop": link.loop, "link-system": link.system}
    assumed = " ".join(note.assumed) or None
    return hooks(values | {"badge": "" if is_badge else None, "change": note.change, "assumed": assumed})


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
