"""Systems that share their lines: as a list on one card, or as a shelf of small cards."""

from collections.abc import Mapping, Sequence

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.cards import framed, system_pen
from looparch_diagram.layout.parts.stack import GLYPH_PITCH, Stack, baseline, glyph_run
from looparch_diagram.layout.parts.tiles import tile
from looparch_diagram.layout.scene import Block, Box, Group, Shape, Text, hooks
from looparch_diagram.layout.text import width_of
from looparch_diagram.sheet.cards import SystemCard
from looparch_diagram.sheet.terms import ROLE_LABELS

_PADDING, _GAP = 4, 6


def system_list(
    systems: Sequence[tuple[SystemCard, Block | None]], icons: Mapping[str, Icon], least_height: float
) -> Block:
    """One card of them all, each with the count of its other readers."""
    stack = Stack(_PADDING, _PADDING, theme.COMPACT_SYSTEM_WIDTH)
    entries = [_entry(system, icons.get(system.id), readers, stack.width) for system, readers in systems]
    width = max(stack.flow([entry], gaps=(0, 0)) for entry in entries) + _PADDING
    height = max(least_height, stack.y + _PADDING)
    centred = Group(tuple(stack.shapes), y=(height - stack.y - _PADDING) // 2)
    return _boxed([centred], width, height, "system", "list")


def shelf(systems: Sequence[SystemCard], icons: Mapping[str, Icon], room: float) -> Block:
    """Small cards in rows after the name of their role, no wider than `room`. MCP servers stand apart."""
    sensors = [each for each in systems if each.role == "sensor"]
    servers = [sensor for sensor in sensors if sensor.is_server]
    servers = servers if 1 < len(servers) < len(sensors) else []
    kinds = {ROLE_LABELS["sensor"]: [each for each in sensors if each not in servers], "MCP server": servers}
    rows = {label + "s" * (len(alike) > 1): alike for label, alike in kinds.items() if alike}
    # A filter or a diff may leave out the loops that act on a system.
    for other in (each for each in systems if each not in sensors):
        rows.setdefault(ROLE_LABELS[other.role], []).append(other)
    left = max(width_of(label, theme.DETAIL) for label in rows) + 3 * _GAP
    stack, right = Stack(left, _GAP, room - left - _GAP), 0.0
    for label, alike in rows.items():
        cards = [_small_card(sensor, icons.get(sensor.id), stack.width) for sensor in alike]
        level = baseline(stack.y + cards[0].height / 2, theme.DETAIL)
        stack.shapes.append(Text(2 * _GAP, level, label, theme.DETAIL, "observe"))
        right = max(right, stack.flow(cards, gaps=(_GAP, _GAP)))
    return _boxed(stack.shapes, right + _GAP, stack.y, "band", "shelf")


def _boxed(shapes: Sequence[Shape], width: float, height: float, fill: str, name: str) -> Block:
    frame = Box(0, 0, width, height, theme.SYSTEM_RADIUS, fill, theme.SYSTEM_PEN)
    return Block(Group((frame, *shapes), hooks=hooks({"frame": name})), width, height)


def _entry(system: SystemCard, icon: Icon | None, readers: Block | None, room: float) -> Block:
    """A system in a list. Only a sensitive one has a frame that shows."""
    stack, width = _named(system, icon, theme.BODY_BOLD, room)
    stack.width = room - stack.x
    stack.text(ROLE_LABELS[system.role], theme.SMALL, "muted")
    width = max(width, stack.x + width_of(ROLE_LABELS[system.role], theme.SMALL))
    if readers:
        width = max(width, stack.flow([readers]))
    pen = system_pen(system) if system.sensitive else None
    frame = Box(0, 0, width + _PADDING, 0, theme.SYSTEM_RADIUS, "system", pen)
    return framed(system, frame, stack, {"system": system.id, "role": system.role}, _PADDING + 1)


def _small_card(sensor: SystemCard, icon: Icon | None, room: float) -> Block:
    after = width_of(sensor.readers, theme.SMALL) + _GAP * bool(sensor.readers) + _PADDING
    stack, width = _named(sensor, icon, theme.BODY, room - after)
    if sensor.readers:
        level = baseline(_PADDING + theme.BODY.leading / 2, theme.SMALL)
        stack.shapes.append(Text(width + 2, level, sensor.readers, theme.SMALL, "muted"))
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
    if system.change:
        # The word for its change will stand beneath its name.
        stack.width = max(stack.width, GLYPH_PITCH + _GAP + width_of(system.change, theme.NAME))
    return stack, left + stack.width + marks
