"""What a system's or a loop's card holds, and so how large it is."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import ceil

from looparch_diagram.analysis.facts import (
    UNKNOWN,
    Fact,
    approval_facts,
    assumed_directions,
    assumed_note,
    folded_trigger_facts,
    link_sentence,
    safeguard_facts,
    start_facts,
    system_facts,
    unlined_facts,
)
from looparch_diagram.analysis.view import Mark, View
from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.badges import add_badge_rows, badge
from looparch_diagram.layout.parts.stack import Stack
from looparch_diagram.layout.parts.tiles import tile
from looparch_diagram.layout.scene import Block, Box, Glyph, Group, Outline, hooks, path
from looparch_diagram.layout.text import widest_word, width_of, wrap
from looparch_diagram.layout.theme import Fit, Font, Pen
from looparch_diagram.model.index import CardKey
from looparch_diagram.model.loop import LINK_LABELS, Link, LinkKind, Loop
from looparch_diagram.model.system import ROLE_LABELS, Role, System

LINK_GLYPHS: dict[LinkKind, tuple[str, ...]] = {
    "observe": ("eye",),
    "act": ("pencil",),
    "both": ("eye", "pencil"),
}
ROLE_KINDS: dict[Role, LinkKind] = {"sensor": "observe", "actuator": "act", "both": "both"}
MARK_GLYPHS: dict[Mark, str] = {
    "added": "circle-plus",
    "removed": "circle-minus",
    "changed": "circle-ellipsis",
}


class Cards:
    """Draws the cards of one view."""

    def __init__(
        self, view: View, icons: Mapping[str, Icon], descriptions: bool, fit: Fit = "screen"
    ) -> None:
        self.view, self.icons, self.fit = view, icons, fit
        self.descriptions, self.is_compact = descriptions, fit == "page"
        self.systems = {system.id: system for system in view.systems}
        self.loops = {loop.id: loop for loop in view.loops}
        self.common_owner = _long_common_owner(view.loops)
        self._kinds: dict[str, Counter[LinkKind]] = defaultdict(Counter)
        for link in view.links:
            self._kinds[link.system][link.kind] += 1
        self.padding = theme.COMPACT_PADDING if self.is_compact else theme.PADDING
        self._icon = theme.COMPACT_ICON if self.is_compact else theme.ICON
        self._icon_gap = theme.COMPACT_ICON_GAP if self.is_compact else theme.ICON_GAP
        system_width, loop_width = theme.card_widths(fit, descriptions)
        most = theme.MOST_COMPACT_WIDENING if self.is_compact else theme.MOST_WIDENING
        beside_name = 1.5 * self.padding + (self._icon + self._icon_gap if icons else 0)
        self.system_width = _widened(system_width, most, view.systems, beside_name)
        self.loop_width = _widened(loop_width, most, view.loops, 2 * self.padding + 2)

    def system(
        self, system: System, badges: Sequence[Link] = (), least: tuple[float, float] = (0, 0)
    ) -> Block:
        """`badges` are its links that are no lines. `least` is the width and height that its lines need."""
        width = max(self.system_width, least[0])
        stack = self._system_heading(system, width)
        if self.descriptions and system.description:
            stack.skip(2 * theme.ROW_GAP)
            stack.text(system.description, theme.DETAIL, "muted")
        if facts := system_facts(system):
            stack.skip()
            stack.flags(facts, theme.SMALL)
        notes = [Fact("users", system.owner)] if system.owner else []
        if badges:
            writers = [self.loops[link.loop].name for link in badges if link.kind != "observe"]
            lines = self._kinds[system.id] - Counter(link.kind for link in badges)
            notes += unlined_facts(system, badges, writers, lines)
        if notes:
            stack.skip(2 if self.is_compact else theme.ROW_GAP)
        for note in notes:
            stack.row(
                (note.glyph or "",), note.text, theme.SMALL, "act" if note.glyph == "pencil" else "muted"
            )
        frame = Box(0, 0, width, least[1], theme.SYSTEM_RADIUS, "system", system_pen(system))
        values: dict[str, str | None] = {"system": system.id, "role": system.role}
        return self._framed(CardKey("system", system.id), frame, stack, values, system.name)

    def _system_heading(self, system: System, width: float) -> Stack:
        """Its icon, its name and its role. A compact card has room for the role only beneath the icon."""
        pad, icon = self.padding, self.icons.get(system.id)
        left = pad + (self._icon + self._icon_gap if icon else 0)
        stack = Stack(left, pad, width - left - pad / 2)
        is_short = len(wrap(system.name, theme.NAME, stack.width)) == 1
        inset = (self._icon - theme.NAME.leading) / 2 if self.is_compact and icon and is_short else 0
        stack.skip(inset)
        stack.text(system.name, theme.NAME, "ink")
        stack.skip(inset)
        if not self.is_compact:
            _add_role(stack, system)
        if icon:
            stack.shapes += tile(icon, system.id, pad, (pad + stack.y - self._icon) / 2, self._icon)
        stack.x, stack.width = pad, width - 2 * pad
        if self.is_compact:
            stack.skip(2)
            _add_role(stack, system)
            stack.width += pad / 2
        return stack

    def loop(self, loop: Loop, badges: Sequence[Link] = (), least: tuple[float, float] = (0, 0)) -> Block:
        width = max(self.loop_width, least[0])
        stack = Stack(self.padding + 2, self.padding, width - 2 * self.padding - 2)
        _add_loop_name(stack, loop)
        if self.descriptions and loop.description:
            stack.skip(2)
            stack.text(loop.description, theme.DETAIL, "loop-muted")
            stack.skip(2)
        stack.skip()
        owner = [Fact("users", loop.owner)] if loop.owner and not self.common_owner else []
        for fact in folded_trigger_facts(loop) + owner + start_facts(loop) + approval_facts(loop):
            stack.fact(fact, theme.DETAIL, "loop-muted")
        if safeguards := safeguard_facts(loop):
            add_divider(stack)
            for fact in safeguards:
                stack.fact(fact, theme.SMALL, "loop-muted")
        if badges:
            add_divider(stack)
            for kind in LINK_LABELS:
                self.add_badges(stack, kind, [link for link in badges if link.kind == kind])
            stack.skip(-theme.ROW_GAP)
        frame = Box(0, 0, width, least[1], theme.LOOP_RADIUS, "loop", theme.LOOP_PEN)
        return self._framed(CardKey("loop", loop.id), frame, stack, {"loop": loop.id}, loop.name)

    def link_hooks(self, link: Link, *, is_badge: bool) -> tuple[tuple[str, str], ...]:
        values = {"link": link.kind, "link-loop": link.loop, "link-system": link.system}
        assumed = " ".join(sorted(assumed_directions(self.loops[link.loop], link))) or None
        return hooks(
            values
            | {"badge": "" if is_badge else None, "change": self.view.marks.get(link), "assumed": assumed}
        )

    def link_title(self, link: Link) -> str:
        return link_sentence(self.loops[link.loop], link, self.systems[link.system])

    def _framed(
        self, key: CardKey, frame: Box, stack: Stack, values: dict[str, str | None], title: str
    ) -> Block:
        """`frame` comes with the least height, and grows to hold the stack."""
        mark = self.view.marks.get(key)
        if mark:
            stack.skip()
            stack.row((MARK_GLYPHS[mark],), mark.capitalize(), theme.DETAIL_BOLD, mark)
        needed = stack.y + self.padding - 1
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
        def badges(room: float) -> list[Block]:
            return [self._badge(link, kind, room, font) for link in links]

        if links:
            add_badge_rows(stack, kind, badges, font, may_stack=self.is_compact)

    def _badge(self, link: Link, kind: LinkKind, room: float, font: Font) -> Block:
        mark = self.view.marks.get(link)
        assumed = assumed_note(self.loops[link.loop], link._replace(kind=kind))
        notes = ", ".join(filter(None, (assumed, mark)))
        name = self.systems[link.system].name + (f" ({notes})" if notes else "")
        pen = theme.BADGE_PENS[kind]._replace(colour=mark, width=2) if mark else theme.BADGE_PENS[kind]
        if assumed == "assumed":
            pen = pen._replace(dash=theme.ASSUMED_DASH)
        facts = system_facts(self.systems[link.system])
        block = badge(name, pen, room, font, self.icons.get(link.system), link.system, facts)
        # The card view shows a two-way link under both See and Do. Only one of them stands for the link.
        values = () if (kind, link.kind) == ("observe", "both") else self.link_hooks(link, is_badge=True)
        return block._replace(group=block.group._replace(hooks=values, title=self.link_title(link)))


def _long_common_owner(loops: Sequence[Loop]) -> str | None:
    """One that would wrap on every card, as a list from CODEOWNERS does. It is said once, under the title."""
    owner = loops[0].owner if len(loops) > 1 else None
    if owner and all(loop.owner == owner for loop in loops):
        return owner if width_of(owner, theme.DETAIL) > theme.LOOP_WIDTH else None
    return None


def system_pen(system: System) -> Pen:
    if system.role == "unused":
        return theme.UNUSED_PEN
    return theme.SENSITIVE_PEN if system.sensitive else theme.SYSTEM_PEN


def _add_loop_name(stack: Stack, loop: Loop) -> None:
    """With a mark in the corner, whose tooltip says what is not known."""
    if not loop.unknown:
        stack.text(loop.name, theme.NAME, "loop-ink")
        return
    left, top = stack.width - theme.GLYPH, stack.y + (theme.NAME.leading - theme.GLYPH) / 2
    name = Stack(stack.x, stack.y, left - theme.ROW_GAP)
    name.text(loop.name, theme.NAME, "loop-ink")
    mark = Glyph(stack.x + left, top, theme.GLYPH, UNKNOWN.glyph or "", "loop-muted")
    # A glyph is only strokes, so a pointer needs the box behind it.
    behind = Box(mark.x, mark.y, theme.GLYPH, theme.GLYPH, 0, "loop")
    stack.shapes += [
        *name.shapes,
        Group((behind, mark), hooks=hooks({"unknown": ""}), title=" ".join(loop.unknown)),
    ]
    stack.y = name.y


def _add_role(stack: Stack, system: System) -> None:
    kind = ROLE_KINDS.get(system.role)
    stack.skip(2)
    stack.row(
        LINK_GLYPHS[kind] if kind else ("unplug",), ROLE_LABELS[system.role], theme.SMALL, kind or "muted"
    )


def _widened(usual: int, most: float, named: Iterable[System | Loop], beside_name: float) -> int:
    """The width that keeps each word of a name whole, passing over words that would need too much."""
    needs = (ceil(widest_word(card.name, theme.NAME) + beside_name) for card in named)
    return max([usual, *(need for need in needs if need <= usual * most)])


def add_divider(stack: Stack) -> None:
    stack.skip(theme.ROW_GAP + 2)
    stack.shapes.append(
        Outline(path("M", (stack.x, stack.y), "L", (stack.x + stack.width, stack.y)), Pen("loop-rule"))
    )
    stack.skip(2 * theme.ROW_GAP)
