"""What a system's or a loop's card holds, and so how large it is."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from looparch_diagram.analysis.selection import CardKey, Mark, View
from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.facts import trigger_rows
from looparch_diagram.layout.scene import Block, Box, Group, Outline, Shape, Text, hooks, path
from looparch_diagram.layout.stack import Stack, baseline
from looparch_diagram.layout.text import width_of, wrap
from looparch_diagram.layout.theme import Pen
from looparch_diagram.layout.tiles import tile
from looparch_diagram.model.architecture import LINK_LABELS, ROLE_LABELS, Link, LinkKind, Loop, Role, System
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
        self.system_width = theme.DESCRIBED_SYSTEM_WIDTH if descriptions else theme.SYSTEM_WIDTH
        self.loop_width = theme.DESCRIBED_LOOP_WIDTH if descriptions else theme.LOOP_WIDTH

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
        for glyph, label in trigger_rows(loop):
            stack.row((glyph,), label, theme.DETAIL, "loop-muted", "accent")
        if loop.owner:
            stack.row(("users",), loop.owner, theme.DETAIL, "loop-muted", "accent")
        if badges:
            _divide(stack)
            self._badge_rows(stack, badges)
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

    def _badge_rows(self, stack: Stack, badges: Sequence[Link]) -> None:
        """One run of badges for each kind of link, after the kind's word."""
        kinds = list(BADGE_LABELS)
        indent = max(width_of(label, theme.SMALL) for label in BADGE_LABELS.values()) + theme.GLYPH_GAP
        room = stack.width - indent
        for kind, links in groupby(
            sorted(badges, key=lambda link: kinds.index(link.kind)), lambda link: link.kind
        ):
            middle = stack.y + theme.BADGE_PADDING + theme.BADGE_ICON / 2
            stack.shapes.append(
                Text(stack.x, baseline(middle, theme.SMALL), BADGE_LABELS[kind], theme.SMALL, kind)
            )
            used = row_height = 0.0
            for link in links:
                block = self._badge(link, room)
                if used and used + block.width > room:
                    stack.skip(row_height + theme.ROW_GAP)
                    used = row_height = 0
                stack.shapes.append(block.at(stack.x + indent + used, stack.y))
                used += block.width + theme.BADGE_GAP
                row_height = max(row_height, block.height)
            stack.skip(row_height + theme.ROW_GAP)
        stack.skip(-theme.ROW_GAP)

    def _badge(self, link: Link, room: float) -> Block:
        mark = self.view.marks.get(link)
        name = self.systems[link.system].name + (f" ({mark})" if mark else "")
        pen = theme.MARK_PENS[mark] if mark else theme.BADGE_PENS[link.kind]
        block = badge(name, pen, room, self.icons.get(link.system), link.system)
        return block._replace(
            group=block.group._replace(hooks=self.link_hooks(link, True), title=self.link_title(link))
        )


def badge(name: str, pen: Pen, room: float, icon: Icon | None = None, system_id: str = "") -> Block:
    pad = theme.BADGE_PADDING
    left = 2 * pad + (theme.BADGE_ICON + 2 if icon else 1)
    stack = Stack(left, pad + (theme.BADGE_ICON - theme.SMALL.leading) / 2, room - left - 2 * pad)
    stack.text(name, theme.SMALL, "ink")
    width = (
        left + max(width_of(line, theme.SMALL) for line in wrap(name, theme.SMALL, stack.width)) + 2 * pad + 1
    )
    frame = Box(0, 0, width, stack.y + pad + 0.5, theme.BADGE_RADIUS, "badge", pen)
    art: list[Shape] = tile(icon, system_id, pad + 0.5, pad, theme.BADGE_ICON) if icon else []
    return Block(Group((frame, *art, *stack.shapes)), width, frame.height)


def _divide(stack: Stack) -> None:
    stack.skip(theme.ROW_GAP + 2)
    stack.shapes.append(
        Outline(path("M", (stack.x, stack.y), "L", (stack.x + stack.width, stack.y)), Pen("loop-rule"))
    )
    stack.skip(2 * theme.ROW_GAP)
