"""Boxes around systems that share their lines: one of whole cards, and a shelf of small ones."""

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


def box_of(cards: Sequence[Block], least_height: float) -> Block:
    """One card made of these, which stand in its middle without their frames. A marked one keeps its own."""
    stack = Stack(0, 0, cards[0].width)
    stack.flow([[_without_frame(card)] for card in cards], gaps=(0, 0))
    height = max(least_height, stack.y)
    return _boxed([Group(tuple(stack.shapes), y=(height - stack.y) // 2)], stack.width, height, "system")


def _without_frame(card: Block) -> Block:
    frame, *content = card.group.shapes
    if isinstance(frame, Box) and frame.pen == theme.SYSTEM_PEN:
        frame = frame._replace(fill=None, pen=None)
    return card._replace(group=card.group._replace(shapes=(frame, *content)))


def shelf(sensors: Sequence[tuple[SystemCard, Block]], icons: Mapping[str, Icon], room: float) -> Block:
    """Small cards in rows after the name of their role, no wider than `room`. Each ends with a block."""
    label = ROLE_LABELS["sensor"] + "s" * (len(sensors) > 1)
    left = width_of(label, theme.DETAIL) + 3 * _GAP
    stack = Stack(left, _GAP, room - left - _GAP)
    cards = [_small_card(system, icons.get(system.id), last, stack.width) for system, last in sensors]
    level = baseline(_GAP + cards[0].height / 2, theme.DETAIL)
    stack.shapes.append(Text(2 * _GAP, level, label, theme.DETAIL, "observe"))
    right = stack.flow([cards], gaps=(_GAP, _GAP))
    return _boxed(stack.shapes, right + _GAP, stack.y, "band")


def _boxed(shapes: Sequence[Shape], width: float, height: float, fill: str) -> Block:
    frame = Box(0, 0, width, height, theme.SYSTEM_RADIUS, fill, theme.SYSTEM_PEN)
    return Block(Group((Group((frame,), hooks=hooks({"frame": "systems"})), *shapes)), width, height)


def _small_card(system: SystemCard, icon: Icon | None, last: Block, room: float) -> Block:
    font = theme.BODY
    left = _PADDING + (font.leading + _GAP if icon else _PADDING)
    marks = GLYPH_PITCH * len(system.flags)
    after = marks + last.width + _GAP + 2 * _PADDING
    stack = Stack(left, _PADDING, min(width_of(system.name, font) + 1, room - left - after))
    stack.text(system.name, font, "ink")
    end = left + stack.width + _GAP
    stack.shapes += glyph_run(system.flags, end, _PADDING + font.leading / 2)
    stack.shapes.append(last.at(end + marks + 2, _PADDING + (font.leading - last.height) / 2))
    if icon:
        stack.shapes += tile(icon, system.id, _PADDING, _PADDING, font.leading)
    frame = Box(0, 0, left + stack.width + after, 0, theme.SYSTEM_RADIUS, "system", system_pen(system))
    return framed(system, frame, stack, {"system": system.id, "role": system.role}, _PADDING + 1)
