"""What a system's or a loop's card holds, and so how large it is."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import ceil

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.badges import add_link_badges, link_row
from looparch_diagram.layout.parts.stack import GLYPH_PITCH, Stack, baseline, glyph_run
from looparch_diagram.layout.parts.tiles import tile
from looparch_diagram.layout.scene import Block, Box, Group, Outline, Text, hooks, path
from looparch_diagram.layout.text import widest_word, width_of
from looparch_diagram.layout.theme import Fit, Pen
from looparch_diagram.sheet.cards import LoopCard, SystemCard, unlined_facts
from looparch_diagram.sheet.facts import Fact
from looparch_diagram.sheet.flow import FlowSheet
from looparch_diagram.sheet.terms import ROLE_LABELS, Link, LinkKind


class Cards:
    """Draws the cards of the flow view."""

    def __init__(self, sheet: FlowSheet, icons: Mapping[str, Icon], fit: Fit) -> None:
        self._links, self.icons, self.fit = sheet.links, icons, fit
        self.is_compact = fit == "page"
        self.systems = {system.id: system for system in sheet.systems}
        self.loops = {loop.id: loop for loop in sheet.loops}
        self._kinds: dict[str, Counter[LinkKind]] = defaultdict(Counter)
        for link in sheet.links:
            self._kinds[link.system][link.kind] += 1
        self.padding = theme.COMPACT_PADDING if self.is_compact else theme.PADDING
        self._icon = theme.COMPACT_ICON if self.is_compact else theme.ICON
        self._icon_gap = theme.COMPACT_ICON_GAP if self.is_compact else theme.ICON_GAP
        system_width, loop_width = theme.card_widths(fit, sheet.wiring.has_descriptions)
        most = theme.MOST_COMPACT_WIDENING if self.is_compact else theme.MOST_WIDENING
        beside_name = 1.5 * self.padding + (self._icon + self._icon_gap if icons else 0)
        self.system_width = _widened(system_width, most, sheet.systems, beside_name)
        self.loop_width = _widened(loop_width, most, sheet.loops, 2 * self.padding + 2)

    def system(
        self, system: SystemCard, badges: Sequence[Link] = (), least: tuple[float, float] = (0, 0)
    ) -> Block:
        """`badges` are its links that are no lines. `least` is the width and height that its lines need."""
        notes = list(system.rows)
        if badges:
            writers = [self.loops[link.loop].name for link in badges if link.kind != "observe"]
            lines = self._kinds[system.id] - Counter(link.kind for link in badges)
            notes += unlined_facts(len(badges), writers, lines, system.sensitive)
        return self.sized_system(system, notes, (max(self.system_width, least[0]), least[1]))

    def sized_system(
        self,
        system: SystemCard,
        notes: Sequence[Fact],
        size: tuple[float, float],
        is_upright: bool = False,
        footer: Block | None = None,
    ) -> Block:
        """Of this width and at least this height. An upright card has its icon above its name."""
        pad, icon, width = self.padding, self.icons.get(system.id), size[0]
        left = pad + (self._icon + self._icon_gap if icon and not is_upright else 0)
        top = pad + (self._icon + theme.ROW_GAP if icon and is_upright else 0)
        stack = Stack(left, top, width - left - pad / 2)
        stack.text(system.name, theme.NAME, "ink")
        stack.text(ROLE_LABELS[system.role], theme.SMALL, "muted" if is_upright else role_colour(system))
        if icon:
            level = pad if is_upright else (pad + stack.y - self._icon) / 2
            stack.shapes += tile(icon, system.id, pad, level, self._icon)
        stack.x, stack.width = pad, width - 1.5 * pad
        if system.description:
            stack.skip(2 * theme.ROW_GAP)
            stack.text(system.description, theme.DETAIL, "muted")
        if system.flags:
            stack.skip()
            stack.flags(system.flags, theme.SMALL)
        if notes:
            stack.skip(2 if self.is_compact else theme.ROW_GAP)
        for note in notes:
            stack.row(
                (note.glyph or "",), note.text, theme.SMALL, "act" if note.glyph == "pencil" else "muted"
            )
        if footer:
            stack.skip()
            stack.flow([footer])
        frame = Box(0, 0, *size, theme.SYSTEM_RADIUS, "system", system_pen(system))
        return framed(system, frame, stack, {"system": system.id, "role": system.role}, pad)

    def loop(self, loop: LoopCard, badges: Sequence[Link] = (), least: tuple[float, float] = (0, 0)) -> Block:
        width = max(self.loop_width, least[0])
        stack = Stack(self.padding + 2, self.padding, width - 2 * self.padding - 2)
        add_name(stack, loop)
        if loop.description:
            stack.skip(2)
            stack.text(loop.description, theme.DETAIL, "loop-muted")
            stack.skip(2)
        stack.skip()
        for fact in loop.rows:
            if not fact.lead:
                stack.fact(fact, theme.DETAIL, "loop-muted")
                continue
            notes = {link.system: self._links[link] for link in badges}
            names = [(name, notes.pop(key, None)) for key, name in fact.systems]
            names = [(note.noted(name) if note else name, note) for name, note in names]
            stack.flow([link_row(fact, names, stack.width)])
            badges = [note.link for note in notes.values()]
        if loop.safeguards:
            add_divider(stack)
            for fact in loop.safeguards:
                stack.fact(fact, theme.SMALL, "loop-muted")
        if badges:
            add_divider(stack)
            add_link_badges(
                stack, [(self._links[link], self.systems[link.system]) for link in badges], self.icons
            )
        return framed(loop, loop_frame(loop, width, least[1]), stack, {"loop": loop.id}, self.padding)


def add_name(stack: Stack, loop: LoopCard, agent: str = "") -> None:
    """Its name and flags, with its tooltip. The `agent` stands at the far end of the row."""
    width, middle = stack.width, stack.y + theme.NAME.leading / 2
    stack.width -= GLYPH_PITCH * len(loop.flags)
    stack.text(loop.name, theme.NAME, "loop-ink")
    after_name = stack.x + min(width_of(loop.name, theme.NAME), stack.width) + theme.GLYPH_GAP
    stack.shapes += glyph_run(loop.flags, after_name, middle)
    stack.width = width
    if agent and agent.casefold() != loop.name.casefold():
        stack.shapes.append(
            Text(stack.x + width, baseline(middle, theme.SMALL), agent, theme.SMALL, "accent", "end")
        )
    stack.titled(0, loop.tooltip)


def loop_frame(loop: LoopCard, width: float, height: float) -> Box:
    fill, pen = ("band", theme.GAP_PEN) if loop.is_off else ("loop", theme.LOOP_PEN)
    return Box(0, 0, width, height, theme.LOOP_RADIUS, fill, pen)


def framed(
    card: LoopCard | SystemCard, frame: Box, stack: Stack, values: Mapping[str, str | None], padding: float
) -> Block:
    """A card with these hooks. `frame` comes with the least height, and grows to hold the stack."""
    mark = card.change
    if mark:
        stack.skip()
        stack.row((theme.MARK_GLYPHS[mark],), mark.capitalize(), theme.DETAIL_BOLD, mark)
    needed = stack.y + padding - 1
    pen = theme.MARK_PENS[mark] if mark else theme.FOCUS_PEN if card.is_focus else frame.pen
    frame = frame._replace(height=max(needed, frame.height), pen=pen)
    content = tuple(stack.shapes)
    if frame.height > needed:
        content = (Group(content, y=(frame.height - needed) / 2),)
    group = Group((frame, *content), hooks=hooks({**values, "change": mark}), title=card.name)
    return Block(group, frame.width, frame.height)


def system_pen(system: SystemCard) -> Pen:
    if system.role == "unused":
        return theme.UNUSED_PEN
    return theme.SENSITIVE_PEN if system.sensitive and system.role != "sensor" else theme.SYSTEM_PEN


def role_colour(system: SystemCard) -> str:
    """That of the lines that give it its role."""
    return theme.ROLE_KINDS.get(system.role, "muted")


def _widened(usual: int, most: float, named: Iterable[SystemCard | LoopCard], beside_name: float) -> int:
    """The width that keeps each word of a name whole, passing over words that would need too much."""
    needs = (ceil(widest_word(card.name, theme.NAME) + beside_name) for card in named)
    return max([usual, *(need for need in needs if need <= usual * most)])


def add_divider(stack: Stack) -> None:
    stack.skip(theme.ROW_GAP + 2)
    stack.shapes.append(
        Outline(path("M", (stack.x, stack.y), "L", (stack.x + stack.width, stack.y)), Pen("loop-rule"))
    )
    stack.skip(theme.ROW_GAP + 2)
