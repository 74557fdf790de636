"""Draws the map's totals, a group's card and a system's card."""

from collections.abc import Mapping, Sequence

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.map.squares import (
    COLOURS,
    SIDE,
    square_shapes,
    squares_block,
)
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
NAME, NUMBER, NOTE = Font(20, 22, bold=True), Font(36, 42, bold=True), Font(15, 19)
WORDS = Font(16, 20)
PENS: dict[MapLinkKind, Pen] = {
    "act": Pen("act", 1.8),
    "observe": Pen("observe", 1.6, "5 4"),
    "call": Pen("accent", 3),
}
SYSTEM_WIDTH, PADDING = 240, 16
_LEAST_HEIGHT, _INSET, _COUNT_WIDTH, _RADIUS = 52, 8, 36, 12
_MOST_BADGES = 4
_TOTAL_GAP, _SIGN, _ICON = 12, 22, 34


def totals_block(totals: Sequence[Total], width: float) -> Block:
    """A tile for each, side by side."""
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
    group: MapGroup, badges: Sequence[MapLink], width: float, name_width: float, most_lines: int
) -> Block:
    """Its name and notes, its loops and badges on at most so many lines, and how many loops it has."""
    words = Stack(PADDING, 0, name_width if group.squares else width - 2 * PADDING)
    _add_words(words, group.name, NAME, "loop-ink")
    for note in group.notes:
        _add_words(words, note, NOTE, "loop-muted")
    left = 2.5 * PADDING + name_width
    middle = Stack(left, 0, width - left - PADDING - _COUNT_WIDTH)
    squares = squares_block(group.squares, middle.width, max(most_lines - bool(badges), 1))
    middle.shapes.append(squares.at(left, 0))
    middle.skip(squares.height)
    if badges:
        named = _badges(badges, middle.width)
        middle.shapes.append(named.at(left, middle.y + 6))
        middle.skip(named.height + 4)
    height = max(_LEAST_HEIGHT, words.y + 2 * _INSET, middle.y + 2 * _INSET + 4)
    shapes: list[Shape] = [
        Box(0, 0, width, height, _RADIUS, "loop" if group.squares else "system", theme.LOOP_PEN),
        *(Group(tuple(stack.shapes), y=(height - stack.y) / 2) for stack in (words, middle)),
    ]
    if group.squares:
        level = baseline(height / 2, theme.NAME)
        shapes.append(Text(width - PADDING, level, f"{len(group.squares):,}", theme.NAME, "accent", "end"))
    return Block(Group(tuple(shapes), hooks=hooks({"group": group.key}), title=group.tooltip), width, height)


def _add_words(stack: Stack, text: str, font: Font, colour: str) -> None:
    """On two lines at most."""
    first, *rest = wrap(text, font, stack.width) or [""]
    stack.text(first, font, colour)
    if rest:
        stack.text(shortened(rest[0] + " …" * (len(rest) > 1), font, stack.width), font, colour)


def _badges(links: Sequence[MapLink], width: float) -> Block:
    """One line of them, each kind after its verb, and a count of those that do not fit."""
    font, height, used = NOTE, NOTE.leading + 2 * theme.BADGE_PADDING + 1, 0.0
    shapes: list[Shape] = []
    level, more_width = baseline(height / 2, font), width_of("and 99 more", font) + theme.BADGE_GAP
    for index, link in enumerate(links):
        pen = Pen(PENS[link.kind].colour, 1, theme.ASSUMED_DASH if link.is_assumed else None)
        block = badge(shortened(link.name, font, width * 0.6), pen, width, font)
        verb = VERBS[link.kind] if not index or links[index - 1].kind != link.kind else ""
        lead = width_of(verb, font) + theme.BADGE_GAP + (3 if index else 0) if verb else 0
        needed = used + lead + block.width + (more_width if link is not links[-1] else 0)
        if needed > width or index == _MOST_BADGES:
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


def link_hooks(link: MapLink, *, is_badge: bool) -> tuple[tuple[str, str], ...]:
    target = "link-to-group" if link.is_to_group else "link-system"
    values = {"link": link.kind, "link-group": link.group, target: link.target}
    return hooks(
        values | {"badge": "" if is_badge else None, "assumed": link.kind if link.is_assumed else None}
    )


def system_card(system: SystemCard, icons: Mapping[str, Icon], least_height: float) -> Block:
    icon, flags = icons.get(system.icon_of or system.id), system.flags
    left, pitch = 12 + (_ICON + 10 if icon else 2), theme.GLYPH + 4
    stack = Stack(left, 0, SYSTEM_WIDTH - left - 10 - len(flags) * pitch)
    _add_words(stack, system.name, NAME, "ink")
    stack.width = SYSTEM_WIDTH - left - 6
    for row in system.rows:
        stack.text(row.text, NOTE, glyph_colour(row))
    height = max(least_height, stack.y + 2 * _INSET + 4)
    pen = theme.SENSITIVE_PEN if system.sensitive else theme.SYSTEM_PEN
    shapes: list[Shape] = [
        Box(0, 0, SYSTEM_WIDTH, height, theme.SYSTEM_RADIUS, "system", pen),
        Group(tuple(stack.shapes), y=(height - stack.y) / 2),
    ]
    if icon:
        shapes += tile(icon, system.id, 12, (height - _ICON) / 2, _ICON)
    for index, flag in enumerate(flags):
        x, y = SYSTEM_WIDTH - 6 - (len(flags) - index) * pitch, (height - stack.y) / 2 + 4
        shapes.append(Glyph(x, y, theme.GLYPH, flag.glyph or "", flag.tone or "muted"))
    title = system.name + (f": {some_of([part.name for part in system.parts])}" if system.parts else "")
    values = hooks({"system": system.id, "role": system.role})
    return Block(Group(tuple(shapes), hooks=values, title=title), SYSTEM_WIDTH, height)
