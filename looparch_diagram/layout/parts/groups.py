"""A group's card in an overview, with a row for each loop, and the words of its links."""

from collections.abc import Sequence
from functools import partial
from math import ceil

from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.badges import add_badge_rows, badge
from looparch_diagram.layout.parts.cards import add_divider
from looparch_diagram.layout.parts.stack import Stack, baseline
from looparch_diagram.layout.route.placement import side_needed
from looparch_diagram.layout.scene import Block, Box, Glyph, Group, Shape, Text, hooks
from looparch_diagram.layout.text import shortened, width_of, wrap
from looparch_diagram.sheet.cards import LoopCard
from looparch_diagram.sheet.facts import Fact
from looparch_diagram.sheet.overview import GroupLink, LoopGroup, OverviewSheet
from looparch_diagram.sheet.terms import LinkKind
from looparch_diagram.words import count, some_of

_MOST_BADGES = 7
# A trigger may take this share of its row.
_TRIGGER_SHARE = 0.42
GLYPH_PITCH = theme.GLYPH + 3
_HANGING = 10


class GroupCards:
    def __init__(self, overview: OverviewSheet, widest: float) -> None:
        """`widest` bounds a group's card, which is as wide as most of the rows need."""
        self._systems = {system.id: system for system in overview.systems}
        listed = [loop for group in overview.groups if not group.folded for loop in group.members]
        needs = (width_of(loop.name, theme.MEMBER) + len(loop.flags) * GLYPH_PITCH for loop in listed)
        names = ceil(max(needs, default=0))
        triggers = width_for_most([width_of(row.text, theme.SMALL) for loop in listed for row in loop.rows])
        self._trigger_width = min(triggers + theme.GLYPH + theme.GLYPH_GAP, widest * _TRIGGER_SHARE)
        self.width = round(
            min(widest, max(theme.NARROWEST_GROUP, names + self._trigger_width + 4 * theme.PADDING))
        )

    def group(self, group: LoopGroup, badges: Sequence[GroupLink], most_rows: int, lines: int) -> Block:
        stack = Stack(theme.PADDING + 2, theme.COMPACT_PADDING, self.width - 2 * theme.PADDING - 4)
        _add_pair(stack, group.name, theme.NAME, count(len(group.members), "loop"), theme.DETAIL_BOLD)
        stack.flags(group.flags, theme.SMALL)
        stack.skip()
        size = len(group.folded or group.members)
        shown = size if size <= most_rows + 1 else most_rows
        if group.folded:
            for inner in group.folded[:shown]:
                _add_pair(stack, inner.name, theme.MEMBER, count(len(inner.members), "loop"), theme.SMALL)
        else:
            for loop in group.members[:shown]:
                self._add_member(stack, loop)
        if shown < size:
            more = Stack(stack.x, stack.y, stack.width)
            more.text(f"and {size - shown:,} more", theme.DETAIL, "loop-muted")
            names = [each.name for each in (group.folded or group.members)[shown:]]
            stack.shapes.append(Group(tuple(more.shapes), title=some_of(names)))
            stack.y = more.y
        if badges:
            add_divider(stack)
            self._add_badges(stack, badges)
            stack.skip(-theme.ROW_GAP)
        height = max(stack.y + theme.COMPACT_PADDING, side_needed(lines, *theme.GROUP_PORTS))
        frame = Box(0, 0, self.width, height, theme.LOOP_RADIUS, "loop", theme.LOOP_PEN)
        values = hooks({"group": group.name})
        return Block(Group((frame, *stack.shapes), hooks=values, title=group.name), self.width, height)

    def _add_member(self, stack: Stack, loop: LoopCard) -> None:
        marks, left = loop.flags, stack.x + stack.width - self._trigger_width
        row = Stack(stack.x, stack.y, left - stack.x - theme.GLYPH_GAP - len(marks) * GLYPH_PITCH)
        # A name's further lines are indented, so that none is taken for another loop.
        indent = _HANGING if width_of(loop.name, theme.MEMBER) > row.width else 0
        for number, line in enumerate(wrap(loop.name, theme.MEMBER, row.width - indent)):
            level = baseline(row.y + theme.MEMBER.leading / 2, theme.MEMBER)
            last = Text(row.x + (indent if number else 0), level, line, theme.MEMBER, "loop-ink")
            row.shapes.append(last)
            row.skip(theme.MEMBER.leading)
        after_name = last.x + width_of(last.text, theme.MEMBER) + theme.GLYPH_GAP
        row.shapes += glyph_run(marks, after_name, row.y - theme.MEMBER.leading / 2)
        for trigger in loop.rows:
            beside = Stack(
                left, stack.y + (theme.MEMBER.leading - theme.SMALL.leading) / 2, self._trigger_width + 1
            )
            text = shortened(trigger.text, theme.SMALL, self._trigger_width - theme.GLYPH - theme.GLYPH_GAP)
            beside.fact(trigger._replace(text=text), theme.SMALL, "loop-muted")
            row.shapes += beside.shapes
        stack.shapes.append(Group(tuple(row.shapes), hooks=hooks({"member": loop.id}), title=loop.tooltip))
        stack.y = row.y

    def _add_badges(self, stack: Stack, links: Sequence[GroupLink]) -> None:
        """A two-way link that its members have in different ways is two badges, each with its own count."""
        by_kind: dict[LinkKind, list[GroupLink]] = {"act": [], "both": [], "observe": []}
        for link in links:
            for part in link.halves or [link]:
                by_kind[part.kind].append(part)
        for kind, parts in by_kind.items():
            if parts:
                parts.sort(
                    key=lambda part: (not self._systems[part.system].sensitive, -len(part.shares[0].members))
                )
                add_badge_rows(stack, kind, partial(self._badges, parts), theme.SMALL, may_stack=False)

    def _badges(self, links: Sequence[GroupLink], room: float) -> list[Block]:
        shown = links if len(links) <= _MOST_BADGES else links[: _MOST_BADGES - 1]
        pen, blocks = theme.BADGE_PENS[links[0].kind], []
        for link in shown:
            system = self._systems[link.system]
            note = ", ".join(filter(None, (link.label(), "assumed" if link.assumed else None)))
            dashed = pen._replace(dash=theme.ASSUMED_DASH) if link.assumed else pen
            block = badge(system.name, dashed, room, theme.SMALL, facts=system.flags, note=note)
            group = block.group._replace(hooks=group_link_hooks(link, is_badge=True), title=link.tooltip)
            blocks.append(block._replace(group=group))
        if rest := [self._systems[link.system].name for link in links[len(shown) :]]:
            block = badge(f"and {len(rest):,} more", pen, room, theme.SMALL)
            blocks.append(block._replace(group=block.group._replace(title=some_of(rest))))
        return blocks


def group_link_hooks(link: GroupLink, *, is_badge: bool) -> tuple[tuple[str, str], ...]:
    values = {"link": link.kind, "link-group": link.group, "link-system": link.system}
    return hooks(values | {"badge": "" if is_badge else None, "assumed": " ".join(link.assumed) or None})


def line_label(link: GroupLink) -> Block | None:
    """How many of the group have the link, if only some do. It is centred on y = 0."""
    if not link.label():
        return None
    shapes: list[Shape] = []
    width, font = 4.0, theme.SMALL
    for share in link.shares[:1] if link.is_uniform else link.shares:
        colour = link.kind if link.is_uniform else share.kind
        text = share.label()
        if not link.is_uniform:
            shapes.append(Glyph(width, -font.size / 2, font.size, theme.LINK_GLYPHS[share.kind][0], colour))
            width += font.size + 3
            if share.kind == "act" and not share.assumed and link.shares[-1].label() != "all":
                # The size of the group follows the second count.
                text = "all" if text == "all" else f"{len(share.members):,}"
        shapes.append(Text(width, baseline(0, font), text, font, colour))
        width += width_of(text, font) + 5
    behind = Box(0, -font.leading / 2, width - 1, font.leading, font.leading / 2, "page")
    return Block(Group((behind, *shapes)), width - 1, font.leading)


def width_for_most(widths: Sequence[float]) -> int:
    """Enough for all but the widest tenth."""
    return ceil(sorted(widths)[len(widths) * 9 // 10]) + 1 if widths else 0


def glyph_run(facts: Sequence[Fact], left: float, middle: float) -> list[Shape]:
    top = middle - theme.GLYPH / 2
    return [
        Glyph(left + index * GLYPH_PITCH, top, theme.GLYPH, fact.glyph or "", fact.tone or "loop-muted")
        for index, fact in enumerate(facts)
    ]


def _add_pair(stack: Stack, name: str, font: theme.Font, size: str, size_font: theme.Font) -> None:
    """A name, with a count at the far end of its first line."""
    text = Stack(stack.x, stack.y, stack.width - width_of(size, size_font) - theme.PADDING)
    text.text(name, font, "loop-ink")
    level = baseline(stack.y + font.leading / 2, font)
    stack.shapes += [*text.shapes, Text(stack.x + stack.width, level, size, size_font, "accent", "end")]
    stack.y = text.y
