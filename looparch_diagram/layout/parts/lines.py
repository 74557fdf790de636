"""How a link looks as a line."""

from collections.abc import Collection, Sequence

from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.arrows import arrow
from looparch_diagram.layout.scene import Box, Glyph, Group, PathPart, Point, Shape, hooks
from looparch_diagram.layout.theme import Pen
from looparch_diagram.sheet.cards import LinkNote, assumed_words
from looparch_diagram.sheet.terms import AccessKind, LinkKind

# Where a line starts, its way, and where it ends.
Route = tuple[Point, Sequence[PathPart], Point]


def link_line(
    note: LinkNote,
    route: Route,
    middle: Point,
    starts_at_loop: bool,
    is_diff: bool,
    look: LinkNote | None = None,
) -> Group:
    """A link's line, drawn as `look`'s if that is given. `middle` is a point on it, for a diff's mark."""
    look = look or note
    mark, pen = look.change, theme.LINK_PENS[look.link.kind]
    if mark:
        pen = pen._replace(colour=mark, width=pen.width + 1)
    elif is_diff or note.is_off:
        pen = pen._replace(colour="muted")
    shapes = line_shapes(route, look.link.kind, pen, starts_at_loop, look.assumed)
    if mark:
        radius = theme.MARK_SIZE / 2
        disc = Box(middle[0] - radius, middle[1] - radius, theme.MARK_SIZE, theme.MARK_SIZE, radius, "page")
        shapes += [disc, Glyph(disc.x, disc.y, theme.MARK_SIZE, theme.MARK_GLYPHS[mark], mark)]
    return Group(tuple(shapes), hooks=link_hooks(note, is_badge=False), title=note.tooltip)


def link_hooks(note: LinkNote, *, is_badge: bool) -> tuple[tuple[str, str], ...]:
    link = note.link
    values = {
        "link": link.kind,
        "link-group" if note.is_of_group else "link-loop": link.loop,
        "link-system": link.system,
    }
    assumed = " ".join(note.assumed) or None
    return hooks(values | {"badge": "" if is_badge else None, "change": note.change, "assumed": assumed})


def line_shapes(
    route: Route, kind: LinkKind, pen: Pen, starts_at_loop: bool = True, assumed: Collection[AccessKind] = ()
) -> list[Shape]:
    """An assumed link is a dotted line with hollow heads."""
    ends: tuple[AccessKind, AccessKind] = ("observe", "act") if starts_at_loop else ("act", "observe")
    has_heads = kind in (ends[0], "both"), kind in (ends[1], "both")
    if not assumed_words(kind, assumed):
        return [*arrow(*route, has_heads, pen)]
    # A two-way line has the look of the write that is in doubt. A diff's colour stays.
    colour = "act" if pen.colour == "both" else pen.colour
    pen = Pen(colour, 1.2 if kind == "observe" else 2, theme.ASSUMED_DASH)
    line, *heads = arrow(*route, has_heads, pen)
    return [line, *(head._replace(fill="page", pen=Pen(pen.colour, 1.2)) for head in heads)]
