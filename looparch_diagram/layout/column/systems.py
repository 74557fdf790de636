"""Systems that share their lines: as a list on one card, or as a shelf of small cards."""

from collections.abc import Mapping, Sequence

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.badges import shared_badge
from looparch_diagram.layout.parts.cards import framed, system_pen
from looparch_diagram.layout.parts.page import legend_entry
from looparch_diagram.layout.parts.stack import GLYPH_PITCH, Stack, baseline, glyph_run
from looparch_diagram.layout.parts.tiles import tile
from looparch_diagram.layout.scene import Block, Box, Group, Shape, Text, hooks
from looparch_diagram.layout.text import width_of
from looparch_diagram.sheet.cards import LinkNote, SystemCard
from looparch_diagram.sheet.terms import ROLE_LABELS
from looparch_diagram.words import count

_PADDING, _GAP, _BAR, _STEM = 4, 6, 4, 12
# By system: the reads that have no line, and that no loop's card names.
Reads = Mapping[str, Sequence[LinkNote]]


def system_list(
    systems: Sequence[SystemCard], reads: Reads, icons: Mapping[str, Icon], least_height: float, is_left: bool
) -> Block:
    """One card of them all, joined to a bar on the side of the loops. Their lines end at that bar."""
    room = theme.COMPACT_SYSTEM_WIDTH
    words = [shared_badge(ROLE_LABELS[each.role], reads[each.id]) for each in systems]
    cards = [
        _small_card(each, icons.get(each.id), role, room, is_listed=True)
        for each, role in zip(systems, words, strict=True)
    ]
    stack = Stack(_PADDING, _PADDING, room)
    width = stack.flow([[card] for card in cards], gaps=(0, 0))
    card = _boxed(stack.shapes, width, stack.y + _PADDING, "system")
    height, reach = max(least_height, card.height), _BAR + _STEM
    bar = Box((width + _STEM) * is_left, 0, _BAR, height, _BAR / 2, "system-edge")
    stem = Box(width if is_left else _BAR, (height - _BAR) / 2, _STEM, _BAR, 0, "system-edge")
    shapes = (
        Group((bar,), hooks=hooks({"frame": "bar"})),
        stem,
        card.at(reach * (not is_left), (height - card.height) // 2),
    )
    return Block(Group(shapes), width + reach, height)


def bar_entry() -> Block:
    """What the legend says of a list's bar."""
    sample = Box(0, -theme.GLYPH / 2, _BAR, theme.GLYPH, _BAR / 2, "system-edge")
    return legend_entry([sample], _BAR, "Some of the listed systems")


def shelf(sensors: Sequence[SystemCard], reads: Reads, icons: Mapping[str, Icon], room: float) -> Block:
    """In rows after the name of their role, no wider than `room`."""
    label = ROLE_LABELS["sensor"] + "s" * (len(sensors) > 1)
    left = width_of(label, theme.DETAIL) + 3 * _GAP
    stack = Stack(left, _GAP, room - left - _GAP)
    cards = [
        _small_card(each, icons.get(each.id), _readers(each, reads[each.id]), stack.width) for each in sensors
    ]
    level = baseline(_GAP + cards[0].height / 2, theme.DETAIL)
    stack.shapes.append(Text(2 * _GAP, level, label, theme.DETAIL, "observe"))
    right = stack.flow([cards], gaps=(_GAP, _GAP))
    return _boxed(stack.shapes, right + _GAP, stack.y, "band")


def _readers(sensor: SystemCard, reads: Sequence[LinkNote]) -> Block:
    """Nothing, if the cards of its loops name it."""
    return shared_badge(count(sensor.readers, "loop"), reads) if reads else Block(Group(()), -_GAP, 0)


def _boxed(shapes: Sequence[Shape], width: float, height: float, fill: str) -> Block:
    frame = Box(0, 0, width, height, theme.SYSTEM_RADIUS, fill, theme.SYSTEM_PEN)
    return Block(Group((Group((frame,), hooks=hooks({"frame": "systems"})), *shapes)), width, height)


def _small_card(
    system: SystemCard, icon: Icon | None, words: Block, room: float, is_listed: bool = False
) -> Block:
    """Its icon, name and flags. The `words` follow them, or in a list stand below, with no frame."""
    font = theme.BODY_BOLD if is_listed else theme.BODY
    left = _PADDING + (font.leading + _GAP if icon else _PADDING)
    marks = GLYPH_PITCH * len(system.flags)
    after = marks + 2 * _PADDING + (0 if is_listed else words.width + _GAP)
    stack = Stack(left, _PADDING, min(width_of(system.name, font) + 1, room - left - after))
    stack.text(system.name, font, "ink")
    end = left + stack.width + _GAP
    stack.shapes += glyph_run(system.flags, end, _PADDING + font.leading / 2)
    if icon:
        stack.shapes += tile(icon, system.id, _PADDING, _PADDING, font.leading)
    width, pen = left + stack.width + after, system_pen(system)
    if is_listed:
        stack.flow([[words]])
        frame = Box(
            0,
            0,
            max(width, left + words.width + _PADDING),
            0,
            theme.SYSTEM_RADIUS,
            None,
            pen if system.sensitive else None,
        )
    else:
        stack.shapes.append(words.at(end + marks + 2, _PADDING + (font.leading - words.height) / 2))
        frame = Box(0, 0, width, 0, theme.SYSTEM_RADIUS, "system", pen)
    return framed(system, frame, stack, {"system": system.id, "role": system.role}, _PADDING + 1)
