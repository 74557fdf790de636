"""Draws the map's totals, a group's card and a system's card."""

from collections.abc import Mapping, Sequence

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.map.squares import (
    COLOURS,
    SIDE,
    named_squares_block,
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
from looparch_diagram.sheet.facts import APPROVAL, STARTERS_UNKNOWN
from looparch_diagram.sheet.map import Total
from looparch_diagram.sheet.map.groups import MapGroup
from looparch_diagram.sheet.map.links import MINOR_SYSTEMS, VERBS, MapLink, MapLinkKind
from looparch_diagram.words import some_of

# At this size a name is still 12 pixels high when the map is shrunk into a document's column.
NAME, NUMBER, NOTE = Font(19, 22, bold=True), Font(36, 42, bold=True), Font(14, 18)
PENS: dict[MapLinkKind, Pen] = {
    "act": Pen("act", 1.8),
    "observe": Pen("observe", 1.6, "5 4"),
    "call": Pen("accent", 3),
}
SYSTEM_WIDTH, PADDING = 250, 16
_LEAST_HEIGHT, _INSET, _ROOMY_INSET, _COUNT_WIDTH, _RADIUS = 52, 7, 12, 44, 12
_TOTAL_HEIGHT, _TOTAL_GAP, _SIGN = 80, 12, 22
_ICON = 34
_SIGN_COLOURS = {STARTERS_UNKNOWN.glyph: "muted", APPROVAL.glyph: "guarded"}


def totals_block(totals: Sequence[Total], width: float) -> Block:
    """A tile for each, side by side."""
    each = (width + _TOTAL_GAP) / len(totals) - _TOTAL_GAP
    tiles = (_total(total, each).at(index * (each + _TOTAL_GAP), 0) for index, total in enumerate(totals))
    return Block(Group(tuple(tiles)), width, _TOTAL_HEIGHT)


def _total(total: Total, width: float) -> Block:
    middle, right = 10 + NUMBER.leading / 2, width - PADDING
    if isinstance(total.sign, str):
        colour = _SIGN_COLOURS.get(total.sign, "accent")
        sign: list[Shape] = [Glyph(right - _SIGN, middle - _SIGN / 2, _SIGN, total.sign, colour)]
    else:
        colour = "ink" if total.sign.is_open else COLOURS[total.sign.power]
        sign = square_shapes(total.sign, right - SIDE - 2, middle - SIDE / 2)
    words = shortened(total.words, NOTE, width - PADDING)
    shapes = (
        Box(0, 0, width, _TOTAL_HEIGHT, _RADIUS, "system", Pen("rule", 1.2)),
        Text(PADDING, baseline(middle, NUMBER), f"{total.number:,}", NUMBER, colour),
        Text(PADDING, baseline(_TOTAL_HEIGHT - 21, NOTE), words, NOTE, "muted"),
        *sign,
    )
    return Block(Group(shapes, hooks=hooks({"total": total.words})), width, _TOTAL_HEIGHT)


def group_card(
    group: MapGroup, badges: Sequence[MapLink], width: float, name_width: float, most_lines: int | None
) -> Block:
    """Its name and notes, its squares with its badges beside or beneath them, and how many loops it has.

    With no `most_lines`, each square has its loop's name beside it.
    """
    room = name_width if group.squares else width - 2 * PADDING
    words = Stack(PADDING, 0, room)
    _add_name(words, group.name, "loop-ink")
    for note in group.notes:
        words.text(shortened(note, NOTE, room), NOTE, "loop-muted")
    left = 2 * PADDING + name_width
    middle = Stack(left, 0, width - left - PADDING - _COUNT_WIDTH)
    if most_lines:
        squares = squares_block(group.squares, middle.width, most_lines)
    else:
        squares = named_squares_block(group.squares, middle.width)
    named = _badges(badges, middle.width)
    if badges and squares.width + PADDING + named.width <= middle.width:
        level = (named.height - squares.height) / 2
        middle.shapes += [squares.at(left, level), named.at(left + middle.width - named.width, 0)]
        middle.skip(named.height)
    else:
        middle.shapes += [squares.at(left, 0), *([named.at(left, squares.height + 5)] if badges else [])]
        middle.skip(squares.height + (5 + named.height if badges else 0))
    height = max(_LEAST_HEIGHT, max(words.y, middle.y) + 2 * (_INSET if most_lines else _ROOMY_INSET))
    shapes: list[Shape] = [
        Box(0, 0, width, height, _RADIUS, "loop" if group.squares else "system", theme.LOOP_PEN),
        *(Group(tuple(stack.shapes), y=(height - stack.y) / 2) for stack in (words, middle)),
    ]
    if group.squares:
        level = baseline(height / 2, theme.NAME)
        shapes.append(Text(width - PADDING, level, f"{len(group.squares):,}", theme.NAME, "accent", "end"))
    return Block(Group(tuple(shapes), hooks=hooks({"group": group.key}), title=group.tooltip), width, height)


def _add_name(stack: Stack, name: str, colour: str) -> None:
    """On two lines at most. The card's tooltip has all of it."""
    first, *rest = wrap(name, NAME, stack.width) or [""]
    stack.text(first, NAME, colour)
    if rest:
        stack.text(shortened(rest[0] + " …" * (len(rest) > 1), NAME, stack.width), NAME, colour)


def _badges(links: Sequence[MapLink], width: float) -> Block:
    """One line of them, each kind after its verb, and a count of those that do not fit."""
    font, height, used = theme.SMALL, theme.SMALL.leading + 2 * theme.BADGE_PADDING + 1, 0.0
    shapes: list[Shape] = []
    level, more_width = baseline(height / 2, font), width_of("+99", font) + theme.BADGE_GAP
    for index, link in enumerate(links):
        pen = PENS[link.kind]._replace(width=1)
        pen = pen._replace(dash=theme.ASSUMED_DASH if link.is_assumed else pen.dash and "3 2")
        block = badge(shortened(link.name, font, width / 2), pen, width, font)
        verb = VERBS[link.kind] if not index or links[index - 1].kind != link.kind else ""
        lead = width_of(verb, font) + theme.BADGE_GAP + (3 if index else 0) if verb else 0
        if used + lead + block.width + (more_width if link is not links[-1] else 0) > width:
            more = Text(used, level, f"+{len(links) - index}", font, "loop-muted")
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
    is_minor = system.id == MINOR_SYSTEMS
    icon = Icon("", glyph="boxes") if is_minor and icons else icons.get(system.icon_of or system.id)
    flags = () if is_minor else system.flags
    left, pitch = 12 + (_ICON + 10 if icon else 2), theme.GLYPH + 4
    stack = Stack(left, 0, SYSTEM_WIDTH - left - 10 - len(flags) * pitch)
    _add_name(stack, system.name, "ink")
    stack.width = SYSTEM_WIDTH - left - 6
    for row in system.rows:
        stack.text(row.text, NOTE, glyph_colour(row) if row.glyph else "muted")
    height = max(least_height, stack.y + 2 * _INSET + 4)
    pen = theme.SENSITIVE_PEN if system.sensitive and not is_minor else theme.SYSTEM_PEN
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
