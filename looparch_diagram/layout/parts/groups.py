"""A group's card in an overview, with a row for each loop, and the words of its links."""

from collections.abc import Sequence
from math import ceil
from typing import TypeVar

from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.badges import add_sentences, harm_flags, word_badge
from looparch_diagram.layout.parts.cards import add_divider
from looparch_diagram.layout.parts.lines import link_hooks
from looparch_diagram.layout.parts.stack import GLYPH_PITCH, Stack, baseline, glyph_run
from looparch_diagram.layout.route.placement import side_needed
from looparch_diagram.layout.scene import Block, Box, Group, Text, hooks
from looparch_diagram.layout.text import shortened, width_of, wrap
from looparch_diagram.sheet.cards import LoopCard
from looparch_diagram.sheet.loop_groups import LoopGroup
from looparch_diagram.sheet.overview import GroupLink, OverviewSheet, lead_of
from looparch_diagram.sheet.terms import LINK_LABELS, LinkKind
from looparch_diagram.words import count, some_of

_MOST_BADGES = 7
# A trigger may take this share of its row.
_TRIGGER_SHARE = 0.42
_HANGING = 10
_Item = TypeVar("_Item")


class GroupCards:
    def __init__(self, overview: OverviewSheet, widest: float) -> None:
        """`widest` bounds a group's card, which is as wide as most of the rows need."""
        self._systems = {system.id: system for system in overview.systems}
        listed = [loop for group in overview.groups if not group.folded for loop in group.members]
        needs = (width_of(loop.name, theme.MEMBER) + len(loop.flags) * GLYPH_PITCH for loop in listed)
        names = ceil(max(needs, default=0))
        triggers = width_for_most([width_of(row.text, theme.SMALL) for loop in listed for row in loop.rows])
        self._trigger_width = min(triggers + theme.GLYPH + theme.GLYPH_GAP, widest * _TRIGGER_SHARE)
        needed = names + self._trigger_width + 4 * theme.PADDING
        self.width = round(min(widest, max(theme.NARROWEST_GROUP, needed)))

    def group(self, group: LoopGroup, badges: Sequence[GroupLink], most_rows: int, lines: int) -> Block:
        stack = Stack(theme.PADDING + 2, theme.COMPACT_PADDING, self.width - 2 * theme.PADDING - 4)
        _add_pair(stack, group.name, theme.NAME, count(len(group.members), "loop"), theme.DETAIL_BOLD)
        stack.skip(2)
        for fact in group.rows:
            stack.fact(fact, theme.DETAIL, "loop-muted")
        stack.flags(group.flags, theme.SMALL)
        if group.rows:
            add_divider(stack)
        else:
            stack.skip(2)
        if group.folded:
            for inner in _first(group.folded, most_rows):
                _add_pair(stack, inner.name, theme.MEMBER, count(len(inner.members), "loop"), theme.SMALL)
            _add_rest(stack, group.folded, most_rows)
        else:
            add_members(stack, group.members, most_rows, self._trigger_width)
        if badges:
            add_divider(stack)
            self._add_badges(stack, badges)
        height = max(stack.y + theme.COMPACT_PADDING, side_needed(lines, *theme.GROUP_PORTS))
        frame = Box(0, 0, self.width, height, theme.LOOP_RADIUS, "loop", theme.LOOP_PEN)
        values = hooks({"group": group.name})
        return Block(Group((frame, *stack.shapes), hooks=values, title=group.name), self.width, height)

    def _add_badges(self, stack: Stack, links: Sequence[GroupLink]) -> None:
        """A two-way link that its members have in different ways is two badges, each with its own count."""
        parts = [part for link in links for part in link.halves or [link]]
        parts.sort(key=lambda part: (not self._systems[part.system].sensitive, -len(part.shares[0].members)))
        badges: list[tuple[LinkKind, str, Block]] = []
        for kind in LINK_LABELS:
            alike = [part for part in parts if part.kind == kind]
            shown = alike if len(alike) <= _MOST_BADGES else alike[: _MOST_BADGES - 1]
            badges += [(kind, lead_of(link, alike), self._badge(link, stack.width)) for link in shown]
            if rest := [self._systems[link.system].name for link in alike[len(shown) :]]:
                block = word_badge(f"and {len(rest):,} more", stack.width, theme.SMALL)
                block = block._replace(group=block.group._replace(title=some_of(rest)))
                badges.append((kind, max(lead_of(link, alike) for link in shown), block))
        add_sentences(stack, badges, theme.SMALL)

    def _badge(self, link: GroupLink, room: float) -> Block:
        system = self._systems[link.system]
        block = word_badge(link.counted(system.name), room, theme.SMALL, harm_flags(system, link.kind))
        group = block.group._replace(hooks=link_hooks(link.note, is_badge=True), title=link.tooltip)
        return block._replace(group=group)


def add_members(stack: Stack, loops: Sequence[LoopCard], most_rows: int, trigger_width: float) -> None:
    """A row for each of the first loops, with its trigger at the far end."""
    left = stack.x + stack.width - trigger_width
    for loop in _first(loops, most_rows):
        row = Stack(stack.x, stack.y, left - stack.x - theme.GLYPH_GAP - len(loop.flags) * GLYPH_PITCH)
        # A name's further lines are indented, so that none is taken for another loop.
        indent = _HANGING * (width_of(loop.name, theme.MEMBER) > row.width)
        for number, line in enumerate(wrap(loop.name, theme.MEMBER, row.width - indent)):
            level = baseline(row.y + theme.MEMBER.leading / 2, theme.MEMBER)
            last = Text(row.x + (indent if number else 0), level, line, theme.MEMBER, "loop-ink")
            row.shapes.append(last)
            row.skip(theme.MEMBER.leading)
        after_name = last.x + width_of(last.text, theme.MEMBER) + theme.GLYPH_GAP
        row.shapes += glyph_run(loop.flags, after_name, row.y - theme.MEMBER.leading / 2)
        for trigger in loop.rows:
            beside = Stack(
                left, stack.y + (theme.MEMBER.leading - theme.SMALL.leading) / 2, trigger_width + 1
            )
            text = shortened(trigger.text, theme.SMALL, trigger_width - theme.GLYPH - theme.GLYPH_GAP)
            beside.fact(trigger._replace(text=text), theme.SMALL, "loop-muted")
            row.shapes += beside.shapes
        stack.shapes.append(Group(tuple(row.shapes), hooks=hooks({"member": loop.id}), title=loop.tooltip))
        stack.y = row.y
    _add_rest(stack, loops, most_rows)


def _first(items: Sequence[_Item], most: int) -> Sequence[_Item]:
    """The last of a list takes the row that would count it."""
    return items if len(items) <= most + 1 else items[:most]


def _add_rest(stack: Stack, items: Sequence[LoopCard] | Sequence[LoopGroup], most: int) -> None:
    if len(items) > most + 1:
        first = len(stack.shapes)
        stack.text(f"and {len(items) - most:,} more", theme.DETAIL, "loop-muted")
        stack.titled(first, some_of([each.name for each in items[most:]]))


def line_label(link: GroupLink) -> Block | None:
    """How many of the group have the link, if only some do. It is centred on y = 0."""
    if not (label := link.label()):
        return None
    font = theme.SMALL
    width = width_of(label, font) + 8
    behind = Box(0, -font.leading / 2, width, font.leading, font.leading / 2, "page")
    return Block(Group((behind, Text(4, baseline(0, font), label, font, link.kind))), width, font.leading)


def width_for_most(widths: Sequence[float]) -> int:
    """Enough for all but the widest tenth."""
    return ceil(sorted(widths)[len(widths) * 9 // 10]) + 1 if widths else 0


def _add_pair(stack: Stack, name: str, font: theme.Font, size: str, size_font: theme.Font) -> None:
    """A name, with a count at the far end of its first line."""
    text = Stack(stack.x, stack.y, stack.width - width_of(size, size_font) - theme.PADDING)
    text.text(name, font, "loop-ink")
    level = baseline(stack.y + font.leading / 2, font)
    stack.shapes += [*text.shapes, Text(stack.x + stack.width, level, size, size_font, "accent", "end")]
    stack.y = text.y
