"""What a system's or a loop's card holds, and so how large it is."""

from collections.abc import Iterable, Mapping, Sequence
from math import ceil

from looparch_diagram.analysis.facts import Fact, safeguard_facts, trigger_facts
from looparch_diagram.analysis.view import Mark, View
from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.stack import Stack, baseline
from looparch_diagram.layout.parts.tiles import tile
from looparch_diagram.layout.scene import Block, Box, Group, Outline, Shape, Text, hooks, path
from looparch_diagram.layout.text import widest_word, width_of, wrap
from looparch_diagram.layout.theme import Font, Pen
from looparch_diagram.model.index import CardKey
from looparch_diagram.model.loop import LINK_LABELS, Link, LinkKind, Loop
from looparch_diagram.model.system import ROLE_LABELS, Role, System
from looparch_diagram.words import count

LINK_GLYPHS: dict[LinkKind, tuple[str, ...]] = {
    "observe": ("eye",),
    "act": ("pencil",),
    "both": ("eye", "pencil"),
}
ROLE_KINDS: dict[Role, LinkKind] = {"sensor": "observe", "actuator": "act", "both": "both"}
BADGE_LABELS: dict[LinkKind, str] = {"observe": "observes", "act": "acts on", "both": "both"}
MARK_GLYPHS: dict[Mark, str] = {"added": "circle-plus", "removed": "circle-minus", "changed": "circle-dot"}


class Cards:
    """Draws the cards of one view."""

    def __init__(self, view: View, icons: Mapping[str, Icon], descriptions: bool) -> None:
        self.view, self.icons = view, icons
        self.descriptions = descriptions
        self.systems = {system.id: system for system in view.systems}
        self.loops = {loop.id: loop for loop in view.loops}
        system_width = theme.DESCRIBED_SYSTEM_WIDTH if descriptions else theme.SYSTEM_WIDTH
        loop_width = theme.DESCRIBED_LOOP_WIDTH if descriptions else theme.LOOP_WIDTH
        beside_name = 1.5 * theme.PADDING + (theme.ICON + theme.ICON_GAP if icons else 0)
        self.system_width = _widened(system_width, view.systems, beside_name)
        self.loop_width = _widened(loop_width, view.loops, 2 * theme.PADDING + 2)

    def system(self, system: System, by_badge: int = 0, least: tuple[float, float] = (0, 0)) -> Block:
        """`least` is the width and height that the card's lines need."""
        width = max(self.system_width, least[0])
        icon = self.icons.get(system.id)
        left = theme.PADDING + (theme.ICON + theme.ICON_GAP if icon else 0)
        stack = Stack(left, theme.PADDING, width - left - theme.PADDING / 2)
        stack.text(system.name, theme.NAME, "ink")
        stack.skip(2)
        kind = ROLE_KINDS.get(system.role)
        stack.row(
            LINK_GLYPHS[kind] if kind else ("unplug",), ROLE_LABELS[system.role], theme.SMALL, kind or "muted"
        )
        if by_badge:
            stack.row(("tag",), f"{count(by_badge, 'loop')} by badge", theme.SMALL, "muted")
        if icon:
            stack.shapes += tile(
                icon, system.id, theme.PADDING, (theme.PADDING + stack.y - theme.ICON) / 2, theme.ICON
            )
        stack.x, stack.width = theme.PADDING, width - 2 * theme.PADDING
        if self.descriptions and system.description:
            stack.skip(2 * theme.ROW_GAP)
            stack.text(system.description, theme.DETAIL, "muted")
        key = CardKey("system", system.id)
        pen = theme.UNUSED_PEN if system.role == "unused" else theme.SYSTEM_PEN
        frame = Box(0, 0, width, least[1], theme.SYSTEM_RADIUS, "system", pen)
        return self._framed(key, frame, stack, {"system": system.id, "role": system.role}, system.name)

    def loop(self, loop: Loop, badges: Sequence[Link] = (), least: tuple[float, float] = (0, 0)) -> Block:
        width = max(self.loop_width, least[0])
        stack = Stack(theme.PADDING + 2, theme.PADDING, width - 2 * theme.PADDING - 2)
        stack.text(loop.name, theme.NAME, "loop-ink")
        if self.descriptions and loop.description:
            stack.skip(2)
            stack.text(loop.description, theme.DETAIL, "loop-muted")
            stack.skip(2)
        stack.skip()
        owner = [Fact("users", loop.owner)] if loop.owner else []
        for fact in trigger_facts(loop) + owner:
            stack.fact(fact, theme.DETAIL, "loop-muted")
        if safeguards := safeguard_facts(loop):
            _add_divider(stack)
            for fact in safeguards:
                stack.fact(fact, theme.SMALL, "loop-muted")
        if badges:
            _add_divider(stack)
            for kind in BADGE_LABELS:
                self.add_badges(stack, kind, [link for link in badges if link.kind == kind])
            stack.skip(-theme.ROW_GAP)
        frame = Box(0, 0, width, least[1], theme.LOOP_RADIUS, "loop", theme.LOOP_PEN)
        return self._framed(CardKey("loop", loop.id), frame, stack, {"loop": loop.id}, loop.name)

    def link_hooks(self, link: Link, badge: bool) -> tuple[tuple[str, str], ...]:
        values = {"link": link.kind, "link-loop": link.loop, "link-system": link.system}
        return hooks(values | {"badge": "" if badge else None, "change": self.view.marks.get(link)})

    def link_title(self, link: Link) -> str:
        return f"{self.loops[link.loop].name} {LINK_LABELS[link.kind]} {self.systems[link.system].name}"

    def _framed(
        self, key: CardKey, frame: Box, stack: Stack, values: dict[str, str | None], title: str
    ) -> Block:
        """`frame` comes with the least height, and grows to hold the stack."""
        mark = self.view.marks.get(key)
        if mark:
            stack.skip()
            stack.row((MARK_GLYPHS[mark],), mark.capitalize(), theme.DETAIL_BOLD, mark)
        needed = stack.y + theme.PADDING - 1
        pen = theme.MARK_PENS[mark] if mark else theme.FOCUS_PEN if key == self.view.focus else frame.pen
        frame = frame._replace(height=max(needed, frame.height), pen=pen)
        content = tuple(stack.shapes)
        if frame.height > needed:
            content = (Group(content, y=(frame.height - needed) / 2),)
        group = Group((frame, *content), hooks=hooks(values | {"change": mark}), title=title)
        return Block(group, frame.width, frame.height)

    def add_badges(
        self, stack: Stack, kind: LinkKind, links: Sequence[Link], font: Font = theme.SMALL
    ) -> None:
        """The kind's word, and then a badge for each link, in as many rows as they need."""
        if not links:
            return
        indent = max(width_of(label, font) for label in BADGE_LABELS.values()) + theme.GLYPH_GAP
        room = stack.width - indent
        middle = stack.y + theme.BADGE_PADDING + (font.leading + 1) / 2
        stack.shapes.append(Text(stack.x, baseline(middle, font), BADGE_LABELS[kind], font, kind))
        used = row_height = 0.0
        for link in links:
            mark = self.view.marks.get(link)
            name = self.systems[link.system].name + (f" ({mark})" if mark else "")
            pen = theme.BADGE_PENS[kind]._replace(colour=mark, width=2) if mark else theme.BADGE_PENS[kind]
            block = badge(name, pen, room, font, self.icons.get(link.system), link.system)
            if used and used + block.width > room:
                stack.skip(row_height + theme.ROW_GAP)
                used = row_height = 0
            group = block.at(stack.x + indent + used, stack.y)
            # The card view shows a two-way link under both See and Do. Only one of them stands for the link.
            values = () if (kind, link.kind) == ("observe", "both") else self.link_hooks(link, True)
            stack.shapes.append(group._replace(hooks=values, title=self.link_title(link)))
            used += block.width + theme.BADGE_GAP
            row_height = max(row_height, block.height)
        stack.skip(row_height + theme.ROW_GAP)


def _widened(usual: int, named: Iterable[System | Loop], beside_name: float) -> int:
    """The width that keeps each word of a name whole, passing over words that would need too much."""
    needs = (ceil(widest_word(card.name, theme.NAME) + beside_name) for card in named)
    return max([usual, *(need for need in needs if need <= usual * theme.MOST_WIDENING)])


def badge(
    name: str, pen: Pen, room: float, font: Font, icon: Icon | None = None, system_id: str = ""
) -> Block:
    pad, icon_size = theme.BADGE_PADDING, font.leading + 1
    left = 2 * pad + (icon_size + 2 if icon else 1)
    stack = Stack(left, pad + 0.5, room - left - 2 * pad - 1)
    stack.text(name, font, "ink")
    width = left + max(width_of(line, font) for line in wrap(name, font, stack.width)) + 2 * pad + 1
    frame = Box(0, 0, width, stack.y + pad + 0.5, theme.BADGE_RADIUS, "badge", pen)
    art: list[Shape] = tile(icon, system_id, pad + 0.5, pad, icon_size) if icon else []
    return Block(Group((frame, *art, *stack.shapes)), width, frame.height)


def _add_divider(stack: Stack) -> None:
    stack.skip(theme.ROW_GAP + 2)
    stack.shapes.append(
        Outline(path("M", (stack.x, stack.y), "L", (stack.x + stack.width, stack.y)), Pen("loop-rule"))
    )
    stack.skip(2 * theme.ROW_GAP)
