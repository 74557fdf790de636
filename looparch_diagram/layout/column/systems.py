"""Systems that share their lines: as a list on one card, or as a shelf of small cards."""

from collections.abc import Mapping, Sequence

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.badges import more_readers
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


def system_list(
    systems: Sequence[tuple[SystemCard, Sequence[LinkNote]]],
    icons: Mapping[str, Icon],
    height: float,
    is_left: bool,
) -> Block:
    """One card of them all, each with the reads that it counts. Their lines end at a bar at least so high."""
    stack = Stack(_PADDING, _PADDING, theme.COMPACT_SYSTEM_WIDTH)
    entries = [[_entry(system, icons.get(system.id), reads, stack.width)] for system, reads in systems]
    width = stack.flow(entries, gaps=(0, 0))
    card = _boxed(stack.shapes, width, stack.y + _PADDING, "system", "list")
    height, reach = max(height, card.height), _BAR + _STEM
    bar = Box(0, 0, _BAR, height, _BAR / 2, "system-edge")
    shapes = (
        Group((bar,), (width + _STEM) * is_left, hooks=hooks({"frame": "bar"})),
        Box(width if is_left else _BAR, (height - _BAR) / 2, _STEM, _BAR, 0, "system-edge"),
        card.at(reach * (not is_left), (height - card.height) // 2),
    )
    return Block(Group(shapes), width + reach, height)


def bar_entry() -> Block:
    """What the legend says of a list's bar."""
    sample = Box(0, -theme.GLYPH / 2, _BAR, theme.GLYPH, _BAR / 2, "system-edge")
    return legend_entry([sample], _BAR, "Leads to some of the list")


def shelf(sensors: Sequence[SystemCard], icons: Mapping[str, Icon], room: float) -> Block:
    """In rows after the name of their role, no wider than `room`."""
    label = ROLE_LABELS["sensor"] + "s" * (len(sensors) > 1)
    left = width_of(label, theme.DETAIL) + 3 * _GAP
    stack = Stack(left, _GAP, room - left - _GAP)
    cards = [_small_card(sensor, icons.get(sensor.id), stack.width) for sensor in sensors]
    level = baseline(_GAP + cards[0].height / 2, theme.DETAIL)
    stack.shapes.append(Text(2 * _GAP, level, label, theme.DETAIL, "observe"))
    right = stack.flow([cards], gaps=(_GAP, _GAP))
    return _boxed(stack.shapes, right + _GAP, stack.y, "band", "shelf")


def _boxed(shapes: Sequence[Shape], width: float, height: float, fill: str, name: str) -> Block:
    frame = Box(0, 0, width, height, theme.SYSTEM_RADIUS, fill, theme.SYSTEM_PEN)
    return Block(Group((Group((frame,), hooks=hooks({"frame": name})), *shapes)), width, height)


def _entry(system: SystemCard, icon: Icon | None, reads: Sequence[LinkNote], room: float) -> Block:
    """A system in a list. Only a sensitive one has a frame that shows."""
    stack, width = _named(system, icon, theme.BODY_BOLD, room)
    stack.width = room - stack.x
    stack.text(ROLE_LABELS[system.role], theme.SMALL, "muted")
    width = max(width, stack.x + width_of(ROLE_LABELS[system.role], theme.SMALL))
    if reads:
        width = max(width, stack.flow([[more_readers(reads)]]))
    frame = Box(
        0, 0, width + _PADDING, 0, theme.SYSTEM_RADIUS, None, system_pen(system) if system.sensitive else None
    )
    return framed(system, frame, stack, {"system": system.id, "role": system.role}, _PADDING + 1)


def _small_card(sensor: SystemCard, icon: Icon | None, room: float) -> Block:
    """It counts the loops that observe it. A single one says so on its own card."""
    readers = count(sensor.readers, "loop") * (sensor.readers > 1)
    after = width_of(readers, theme.SMALL) + _GAP * bool(readers) + _PADDING
    stack, width = _named(sensor, icon, theme.BODY, room - after)
    if readers:
        level = baseline(_PADDING + theme.BODY.leading / 2, theme.SMALL)
        stack.shapes.append(Text(width + 2, level, readers, theme.SMALL, "muted"))
    frame = Box(0, 0, width + after, 0, theme.SYSTEM_RADIUS, "system", system_pen(sensor))
    return framed(sensor, frame, stack, {"system": sensor.id, "role": sensor.role}, _PADDING + 1)


def _named(system: SystemCard, icon: Icon | None, font: theme.Font, room: float) -> tuple[Stack, float]:
    """A stack with its icon, name and flags, and how far to the right those reach."""
    left = _PADDING + (font.leading + _GAP if icon else _PADDING)
    marks = _GAP + GLYPH_PITCH * len(system.flags)
    stack = Stack(left, _PADDING, min(width_of(system.name, font) + 1, room - left - marks - _PADDING))
    stack.text(system.name, font, "ink")
    stack.shapes += glyph_run(system.flags, left + stack.width + _GAP, _PADDING + font.leading / 2)
    if icon:
        stack.shapes += tile(icon, system.id, _PADDING, _PADDING, font.leading)
    return stack, left + stack.width + marks
