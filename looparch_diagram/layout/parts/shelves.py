"""A shelf: one box with small cards of systems that share a line."""

from collections.abc import Mapping, Sequence

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.cards import framed, system_pen
from looparch_diagram.layout.parts.stack import GLYPH_PITCH, Stack, baseline, glyph_run
from looparch_diagram.layout.parts.tiles import tile
from looparch_diagram.layout.scene import Block, Box, Group, Text, hooks
from looparch_diagram.layout.text import width_of
from looparch_diagram.sheet.cards import SystemCard
from looparch_diagram.sheet.terms import ROLE_LABELS

_PADDING, _GAP = 5, 6


def shelf(systems: Sequence[SystemCard], icons: Mapping[str, Icon], room: float) -> Block:
    """No wider than `room`. It starts with the role of its systems, if they all have the same."""
    roles = {system.role for system in systems}
    cards = [_small_card(system, icons.get(system.id), room - 4 * _GAP, len(roles) > 1) for system in systems]
    label = (
        ROLE_LABELS[min(roles)] + "s" * (len(systems) > 1 and roles != {"both"}) if len(roles) == 1 else ""
    )
    left = width_of(label, theme.DETAIL) + 2 * _GAP if label else 0
    left = left if left + max(card.width for card in cards) <= room - 2 * _GAP else 0
    stack = Stack(_GAP + left, _GAP, room - 2 * _GAP - left)
    level = baseline(_GAP + (cards[0].height if left else theme.DETAIL.leading) / 2, theme.DETAIL)
    if label:
        stack.shapes.append(Text(2 * _GAP, level, label, theme.DETAIL, theme.ROLE_KINDS[min(roles)]))
        stack.skip(0 if left else theme.DETAIL.leading)
    right = stack.flow([cards], gaps=(_GAP, _GAP))
    frame = Box(0, 0, right + _GAP, stack.y, theme.SYSTEM_RADIUS + 3, "band", theme.SYSTEM_PEN)
    return Block(
        Group((Group((frame,), hooks=hooks({"frame": "systems"})), *stack.shapes)), frame.width, frame.height
    )


def _small_card(system: SystemCard, icon: Icon | None, room: float, has_role: bool) -> Block:
    size = theme.BODY_BOLD.leading
    left = _PADDING + (size + _GAP if icon else _PADDING)
    role = ROLE_LABELS[system.role] * has_role
    marks = GLYPH_PITCH * len(system.flags)
    after = marks + (width_of(role, theme.SMALL) + _GAP if role else 0) + 2 * _PADDING
    stack = Stack(left, _PADDING, min(width_of(system.name, theme.BODY_BOLD) + 1, room - left - after))
    stack.text(system.name, theme.BODY_BOLD, "ink")
    end, middle = left + stack.width + _GAP, _PADDING + size / 2
    stack.shapes += glyph_run(system.flags, end, middle)
    if role:
        stack.shapes.append(
            Text(end + marks, baseline(middle, theme.SMALL), role, theme.SMALL, theme.ROLE_KINDS[system.role])
        )
    if icon:
        stack.shapes += tile(icon, system.id, _PADDING, _PADDING, size)
    frame = Box(0, 0, left + stack.width + after, 0, theme.SYSTEM_RADIUS, "system", system_pen(system))
    return framed(system, frame, stack, {"system": system.id, "role": system.role}, _PADDING + 1)
