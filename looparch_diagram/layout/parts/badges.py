"""A badge, which names a system on a card in place of a line, and rows of them beside their verb."""

from collections.abc import Callable, Mapping, Sequence

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.lines import link_hooks
from looparch_diagram.layout.parts.stack import Stack, baseline
from looparch_diagram.layout.parts.tiles import tile
from looparch_diagram.layout.scene import Block, Box, Glyph, Group, Shape, Text
from looparch_diagram.layout.text import width_of, wrap
from looparch_diagram.layout.theme import Font, Pen
from looparch_diagram.sheet.cards import LinkNote, SystemCard, assumed_words
from looparch_diagram.sheet.facts import Fact
from looparch_diagram.sheet.terms import LINK_LABELS, LinkKind

# The verb beside a row of badges, line by line.
_BADGE_LABELS: dict[LinkKind, tuple[str, ...]] = {
    "observe": ("observes",),
    "act": ("acts on",),
    "both": ("observes", "& acts on"),
}


def badge(
    name: str,
    pen: Pen,
    room: float,
    font: Font,
    icon: Icon | None = None,
    system_id: str = "",
    facts: Sequence[Fact] = (),
    note: str = "",
) -> Block:
    """`facts` follow the name as glyphs, and then the `note`."""
    note_width = width_of(note, font) + theme.BADGE_GAP if note else 0
    pad, icon_size = theme.BADGE_PADDING, font.leading + 1
    left = 2 * pad + (icon_size + 2 if icon else 1)
    stack = Stack(left, pad + 0.5, room - left - 2 * pad - 1 - len(facts) * icon_size - note_width)
    stack.text(name, font, "ink")
    width = left + max(width_of(line, font) for line in wrap(name, font, stack.width))
    for fact in facts:
        x, y = width + icon_size - font.size, pad + (icon_size - font.size) / 2
        stack.shapes.append(Glyph(x, y, font.size, fact.glyph or "", fact.tone or "muted"))
        width += icon_size
    if note:
        level = baseline(pad + (font.leading + 1) / 2, font)
        stack.shapes.append(Text(width + theme.BADGE_GAP, level, note, font, pen.colour))
    width += note_width + 2 * pad + 1
    frame = Box(0, 0, width, stack.y + pad + 0.5, theme.BADGE_RADIUS, "badge", pen)
    art: list[Shape] = tile(icon, system_id, pad + 0.5, pad, icon_size) if icon else []
    return Block(Group((frame, *art, *stack.shapes)), width, frame.height)


def _link_badge(
    note: LinkNote, kind: LinkKind, system: SystemCard, icons: Mapping[str, Icon], room: float, font: Font
) -> Block:
    """The badge of a link, or of one direction of it if `kind` is narrower than the link's."""
    assumed, pen = assumed_words(kind, note.assumed), theme.BADGE_PENS[kind]
    remarks = ", ".join(filter(None, (assumed, note.change)))
    if note.change:
        pen = pen._replace(colour=note.change, width=2)
    if assumed == "assumed":
        pen = pen._replace(dash=theme.ASSUMED_DASH)
    name = f"{system.name} ({remarks})" if remarks else system.name
    block = badge(name, pen, room, font, icons.get(system.id), system.id, system.flags)
    # The card view shows a two-way link under both See and Do. Only one of them stands for the link.
    values = () if (kind, note.link.kind) == ("observe", "both") else link_hooks(note, is_badge=True)
    return block._replace(group=block.group._replace(hooks=values, title=note.tooltip))


def add_link_badges(
    stack: Stack,
    kind: LinkKind,
    links: Sequence[tuple[LinkNote, SystemCard]],
    icons: Mapping[str, Icon],
    font: Font,
    fit: theme.Fit,
) -> None:
    def badges(room: float) -> list[Block]:
        return [_link_badge(note, kind, system, icons, room, font) for note, system in links]

    if links:
        add_badge_rows(stack, kind, badges, font, may_stack=fit == "page")


def add_badge_rows(
    stack: Stack, kind: LinkKind, badges: Callable[[float], list[Block]], font: Font, may_stack: bool
) -> None:
    """The kind's verb, and then the `badges` for the room that is left, in as many rows as they need.

    With `may_stack`, badges that would wrap beside the verb go beneath it.
    """
    indent = max(width_of(line, font) for lines in _BADGE_LABELS.values() for line in lines) + theme.GLYPH_GAP
    if may_stack and any(block.width > stack.width - indent for block in badges(stack.width)):
        indent = 0
        stack.text(LINK_LABELS[kind], font, kind)
        stack.skip(2)
    else:
        middle, lines = stack.y + theme.BADGE_PADDING + (font.leading + 1) / 2, _BADGE_LABELS[kind]
        for row, line in enumerate(lines):
            level = baseline(middle + (row - (len(lines) - 1) / 2) * font.size, font)
            stack.shapes.append(Text(stack.x, level, line, font, kind))
    room = stack.width - indent
    used = row_height = 0.0
    for block in badges(room):
        if used and used + block.width > room:
            stack.skip(row_height + theme.ROW_GAP)
            used = row_height = 0
        stack.shapes.append(block.at(stack.x + indent + used, stack.y))
        used += block.width + theme.BADGE_GAP
        row_height = max(row_height, block.height)
    stack.skip(row_height + theme.ROW_GAP)
