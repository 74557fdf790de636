"""Draws the map's totals, a group's card and a system's card."""

from collections.abc import Mapping, Sequence

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.map.squares import COLOURS, SIDE, square_shapes, squares_block
from looparch_diagram.layout.parts.badges import badge
from looparch_diagram.layout.parts.stack import Stack, baseline, glyph_colour
from looparch_diagram.layout.parts.tiles import tile
from looparch_diagram.layout.scene import Block, Box, Glyph, Group, Shape, Text, hooks
from looparch_diagram.layout.text import shortened, width_of, wrap
from looparch_diagram.layout.theme import Font, Pen
from looparch_diagram.sheet.cards import SystemCard
from looparch_diagram.sheet.facts import APPROVAL
from looparch_diagram.sheet.map import Total
from looparch_diagram.sheet.map.groups import MapGroup
from looparch_diagram.sheet.map.links import VERBS, MapLink, MapLinkKind
from looparch_diagram.words import some_of

# At this size a name is still 12 pixels high when the map is shrunk into a document's column.
NAME, NUMBER, NOTE = Font(22, 24, bold=True), Font(36, 42, bold=True), Font(15, 19)
WORDS = Font(16, 20)
PENS: dict[MapLinkKind, Pen] = {
    "act": Pen("act", 1.8),
    "observe": Pen("observe", 1.6, "5 4"),
    "call": Pen("accent", 3),
}
SYSTEM_WIDTH, FRAME_WIDTH, PADDING = 230, 270, 16
_LEAST_HEIGHT, _INSET, _COUNT_WIDTH, _RADIUS = 52, 6, 30, 12
_TOTAL_GAP, _FRAME_INSET, _SIGN, _ICON = 12, 10, 22, 30


def totals_block(totals: Sequence[Total], width: float) -> Block:
    """A tile for each total, side by side."""
    each = (width + _TOTAL_GAP) / len(totals) - _TOTAL_GAP
    insides = [_total(total, each) for total in totals]
    height = max(inside.y for inside in insides) + 12
    frame = Box(0, 0, each, height, _RADIUS, "system", Pen("rule", 1.2))
    tiles = (
        Group((frame, *inside.shapes), index * (each + _TOTAL_GAP), hooks=hooks({"total": total.words}))
        for index, (total, inside) in enumerate(zip(totals, insides, strict=True))
    )
    return Block(Group(tuple(tiles)), width, height)


def _total(total: Total, width: float) -> Stack:
    stack = Stack(PADDING, 8, width - 2 * PADDING)
    middle, right = stack.y + NUMBER.leading / 2, width - PADDING
    if isinstance(total.sign, str):
        colour = "guarded" if total.sign == APPROVAL.glyph else "accent"
        stack.shapes.append(Glyph(right - _SIGN, middle - _SIGN / 2, _SIGN, total.sign, colour))
    else:
        colour = "ink" if total.sign.is_open else COLOURS[total.sign.power]
        stack.shapes += square_shapes(total.sign, right - SIDE - 2, middle - SIDE / 2)
    stack.text(f"{total.number:,}", NUMBER, colour)
    stack.text(total.words, WORDS, "ink")
    if total.caveat:
        stack.text(total.caveat, NOTE, "muted")
    return stack


def group_card(
    group: MapGroup, badges: Sequence[MapLink], width: float, name_width: float | None, most_lines: int
) -> Block:
    """Its name and notes, its loops on at most so many lines, its badges, and how many loops it has.

    With no `name_width`, the loops stand beneath the name.
    """
    inside = width - 2 * PADDING - _COUNT_WIDTH * bool(group.squares)
    words = Stack(PADDING, 0, name_width if name_width and group.squares else inside)
    _add_words(words, group.name, NAME, "loop-ink")
    notes, after = list(group.notes), width_of(group.name, NAME) + 12
    if not name_width and group.squares and notes and after + width_of(notes[0], NOTE) <= inside:
        level = baseline(words.y - NAME.leading / 2, NAME)
        words.shapes.append(Text(PADDING + after, level, notes.pop(0), NOTE, "loop-muted"))
    for note in notes:
        _add_words(words, note, NOTE, "loop-muted")
    left = 2 * PADDING + name_width if name_width else PADDING
    loops = Stack(left, 0, inside + PADDING - left) if name_width else words
    if group.squares:
        loops.skip(0 if name_width else 3)
        squares = squares_block(group.squares, loops.width if name_width else width - 2 * left, most_lines)
        loops.shapes.append(squares.at(left, loops.y + 4))
        loops.skip(squares.height + 6)
    if badges:
        named = _badges(badges, loops.width)
        loops.shapes.append(named.at(left, loops.y + 4))
        loops.skip(named.height + 4)
    height = max(_LEAST_HEIGHT, max(words.y, loops.y) + 2 * _INSET)
    stacks = (words, loops) if name_width else (words,)
    shapes: list[Shape] = [
        Box(0, 0, width, height, _RADIUS, "loop" if group.squares else "system", theme.LOOP_PEN),
        *(Group(tuple(stack.shapes), y=(height - stack.y) / 2) for stack in stacks),
    ]
    if group.squares:
        level = baseline(height / 2 if name_width else _INSET + 16, theme.NAME)
        shapes.append(Text(width - PADDING, level, f"{len(group.squares):,}", theme.NAME, "accent", "end"))
    return Block(Group(tuple(shapes), hooks=hooks({"group": group.key}), title=group.tooltip), width, height)


def _add_words(stack: Stack, text: str, font: Font, colour: str) -> None:
    """Adds the text on two lines at most."""
    first, *rest = wrap(text, font, stack.width) or [""]
    stack.text(first, font, colour)
    if rest:
        stack.text(shortened(rest[0] + " …" * (len(rest) > 1), font, stack.width), font, colour)


def _badges(links: Sequence[MapLink], width: float) -> Block:
    """One line of badges, each kind after its verb, and a count of those that do not fit."""
    font, height, used = NOTE, NOTE.leading + 2 * theme.BADGE_PADDING + 1, 0.0
    shapes: list[Shape] = []
    level, more_width = baseline(height / 2, font), width_of("and 99 more", font) + theme.BADGE_GAP
    for index, link in enumerate(links):
        pen = badge_pen(link)
        block = badge(shortened(link.name, font, width * 0.6), pen, width, font)
        verb = VERBS[link.kind] if not index or links[index - 1].kind != link.kind else ""
        lead = width_of(verb, font) + theme.BADGE_GAP + (3 if index else 0) if verb else 0
        needed = used + lead + block.width + (more_width if link is not links[-1] else 0)
        if needed > width:
            more = Text(used, level, f"and {len(links) - index} more", font, "loop-muted")
            names = [f"{VERBS[each.kind]} {each.name}" for each in links[index:]]
            shapes.append(Group((more,), title=some_of(names)))
            used = width
            break
        if verb:
            shapes.append(Text(used + lead - theme.BADGE_GAP, level, verb, font, pen.colour, "end"))
        placed = block.at(used + lead, 0)
        shapes.append(placed._replace(hooks=link_hooks(link, is_badge=True), title=link.tooltip))
        used += lead + block.width + theme.BADGE_GAP
    return Block(Group(tuple(shapes)), used, height)


def badge_pen(link: MapLink) -> Pen:
    return Pen(PENS[link.kind].colour, 1, theme.ASSUMED_DASH if link.is_assumed else None)


def link_hooks(link: MapLink, *, is_badge: bool) -> tuple[tuple[str, str], ...]:
    target = "link-to-group" if link.is_to_group else "link-system"
    values = {"link": link.kind, "link-group": link.group, target: link.target}
    return hooks(
        values | {"badge": "" if is_badge else None, "assumed": link.kind if link.is_assumed else None}
    )


def system_card(system: SystemCard, icons: Mapping[str, Icon], width: float, least_height: float) -> Block:
    icon, flags = icons.get(system.icon_of or system.id), system.flags
    left, pitch = 10 + (_ICON + 8 if icon else 2), theme.GLYPH + 4
    stack = Stack(left, 0, width - left - 6 - len(flags) * pitch)
    _add_words(stack, system.name, NAME, "ink")
    stack.width = width - left - 6
    for row in system.rows:
        if row.glyph:
            stack.text(row.text, NOTE, glyph_colour(row))
        else:
            _add_words(stack, row.text, NOTE, "muted")
    height = max(least_height, stack.y + 2 * _INSET + 6)
    pen = theme.SENSITIVE_PEN if system.sensitive else theme.SYSTEM_PEN
    shapes: list[Shape] = [
        Box(0, 0, width, height, theme.SYSTEM_RADIUS, "system", pen),
        Group(tuple(stack.shapes), y=(height - stack.y) / 2),
    ]
    if icon:
        shapes += tile(icon, system.id, 10, (height - _ICON) / 2, _ICON)
    for index, flag in enumerate(flags):
        x, y = width - 6 - (len(flags) - index) * pitch, (height - stack.y) / 2 + 4
        shapes.append(Glyph(x, y, theme.GLYPH, flag.glyph or "", flag.tone or "muted"))
    return Block(_hooked(system, shapes), width, height)


def frame_card(
    frame: SystemCard, held: Sequence[SystemCard], icons: Mapping[str, Icon], least_height: float
) -> Block:
    """A frame, with the systems that it holds together in its middle."""
    stack = Stack(_FRAME_INSET, 0, FRAME_WIDTH - 2 * _FRAME_INSET)
    stack.text(frame.name, NAME, "ink")
    stack.text("A line stands for any of these.", NOTE, "muted")
    for system in held:
        card = system_card(system, icons, stack.width, 0)
        stack.skip(_FRAME_INSET)
        stack.shapes.append(card.at(stack.x, stack.y)._replace(hooks=hooks({"part": system.id})))
        stack.skip(card.height)
    height = max(least_height, stack.y + 2 * _FRAME_INSET)
    box = Box(0, 0, FRAME_WIDTH, height, _RADIUS, "band", theme.SYSTEM_PEN)
    inside = Group(tuple(stack.shapes), y=(height - stack.y) / 2)
    return Block(_hooked(frame, [box, inside]), FRAME_WIDTH, height)


def _hooked(system: SystemCard, shapes: Sequence[Shape]) -> Group:
    title = system.name + (f": {some_of([part.name for part in system.parts])}" if system.parts else "")
    return Group(tuple(shapes), hooks=hooks({"system": system.id, "role": system.role}), title=title)
