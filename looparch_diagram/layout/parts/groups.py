"""The cards of an overview: a group with a row for each loop, and a system with how many loops use it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from math import ceil

from looparch_diagram.analysis.facts import (
    Fact,
    approval_facts,
    folded_trigger_facts,
    loop_marks,
    start_facts,
    system_facts,
    trigger_summary,
)
from looparch_diagram.analysis.overview import GroupLink, LoopGroup, Overview, Share, some_of
from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.cards import LINK_GLYPHS, add_badge_rows, add_divider, badge, system_pen
from looparch_diagram.layout.parts.stack import Stack, baseline
from looparch_diagram.layout.parts.tiles import tile
from looparch_diagram.layout.scene import Block, Box, Glyph, Group, Shape, Text, hooks
from looparch_diagram.layout.text import shortened, width_of, wrap
from looparch_diagram.model.loop import LINK_LABELS, LinkKind, Loop
from looparch_diagram.model.system import System
from looparch_diagram.words import count

_MOST_BADGES, _MOST_NAMES_ON_A_CARD, _MOST_NAMES_IN_A_TOOLTIP = 7, 4, 30
# With more systems than this, each is one row.
_MOST_SYSTEMS_IN_FULL = 10
# A trigger may take this share of its row.
_TRIGGER_SHARE = 0.42
_GLYPH_PITCH = theme.GLYPH + 3
_HANGING = 10


class GroupCards:
    def __init__(self, overview: Overview, icons: Mapping[str, Icon], widest: float) -> None:
        """`widest` bounds a group's card, which is as wide as most of the rows need."""
        self._overview, self._icons = overview, icons
        self._systems = {system.id: system for system in overview.systems}
        self._loops = {loop.id: loop for loop in overview.view.loops}
        self.is_dense = len(overview.systems) > _MOST_SYSTEMS_IN_FULL
        self._users = Counter[tuple[str, str]]()
        for link in overview.links:
            self._users.update({(link.system, share.kind): len(share.members) for share in link.shares})

        listed = [loop for group in overview.groups if not group.folded for loop in group.members]
        self._triggers = {loop.id: trigger_summary(loop) for loop in listed}
        needs = (width_of(loop.name, theme.MEMBER) + len(loop_marks(loop)) * _GLYPH_PITCH for loop in listed)
        names = ceil(max(needs, default=0))
        triggers = _most([width_of(fact.text, theme.SMALL) for fact in self._triggers.values() if fact])
        self._trigger_width = min(triggers + theme.GLYPH + theme.GLYPH_GAP, widest * _TRIGGER_SHARE)
        self.width = round(
            min(widest, max(theme.NARROWEST_GROUP, names + self._trigger_width + 4 * theme.PADDING))
        )
        beside = theme.COMPACT_ICON + theme.COMPACT_ICON_GAP + 2 * theme.COMPACT_PADDING
        needed = _most(
            [width_of(system.name, theme.NAME) + self._marks_width(system) for system in overview.systems]
        )
        self.system_width = min(max(needed + beside, theme.COMPACT_SYSTEM_WIDTH), theme.SYSTEM_WIDTH)

    def group(self, group: LoopGroup, badges: Sequence[GroupLink], most_rows: int, lines: int) -> Block:
        stack = Stack(theme.PADDING + 2, theme.COMPACT_PADDING, self.width - 2 * theme.PADDING - 4)
        _add_pair(stack, group.name, theme.NAME, count(len(group.members), "loop"), theme.DETAIL_BOLD)
        stack.flags(group.facts, theme.SMALL)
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
            stack.shapes.append(Group(tuple(more.shapes), title=some_of(names, _MOST_NAMES_IN_A_TOOLTIP)))
            stack.y = more.y
        if badges:
            add_divider(stack)
            self._add_badges(stack, badges)
            stack.skip(-theme.ROW_GAP)
        height = max(stack.y + theme.COMPACT_PADDING, _side_for(lines, *theme.GROUP_PORTS))
        frame = Box(0, 0, self.width, height, theme.LOOP_RADIUS, "loop", theme.LOOP_PEN)
        values = hooks({"group": group.name})
        return Block(Group((frame, *stack.shapes), hooks=values, title=group.name), self.width, height)

    def _add_member(self, stack: Stack, loop: Loop) -> None:
        marks, left = loop_marks(loop), stack.x + stack.width - self._trigger_width
        row = Stack(stack.x, stack.y, left - stack.x - theme.GLYPH_GAP - len(marks) * _GLYPH_PITCH)
        # A name's further lines are indented, so that none is taken for another loop.
        indent = _HANGING if width_of(loop.name, theme.MEMBER) > row.width else 0
        for number, line in enumerate(wrap(loop.name, theme.MEMBER, row.width - indent)):
            level = baseline(row.y + theme.MEMBER.leading / 2, theme.MEMBER)
            last = Text(row.x + (indent if number else 0), level, line, theme.MEMBER, "loop-ink")
            row.shapes.append(last)
            row.skip(theme.MEMBER.leading)
        after_name = last.x + width_of(last.text, theme.MEMBER) + theme.GLYPH_GAP
        row.shapes += _glyph_run(marks, after_name, row.y - theme.MEMBER.leading / 2)
        if trigger := self._triggers[loop.id]:
            beside = Stack(
                left, stack.y + (theme.MEMBER.leading - theme.SMALL.leading) / 2, self._trigger_width + 1
            )
            text = shortened(trigger.text, theme.SMALL, self._trigger_width - theme.GLYPH - theme.GLYPH_GAP)
            beside.fact(trigger._replace(text=text), theme.SMALL, "loop-muted")
            row.shapes += beside.shapes
        facts = [
            Fact(None, loop.name),
            *folded_trigger_facts(loop),
            *start_facts(loop),
            *approval_facts(loop),
        ]
        title = " ".join([*(fact.sentence for fact in facts), *loop.unknown])
        stack.shapes.append(Group(tuple(row.shapes), hooks=hooks({"member": loop.id}), title=title))
        stack.y = row.y

    def _add_badges(self, stack: Stack, links: Sequence[GroupLink]) -> None:
        """A two-way link that its members have in different ways is two badges, each with its own count."""
        by_kind: dict[LinkKind, list[GroupLink]] = {"act": [], "both": [], "observe": []}
        for link in links:
            for shares in [link.shares] if link.is_uniform else [(share,) for share in link.shares]:
                part = GroupLink(link.group, link.system, shares)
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
            note = ", ".join(filter(None, (link.label, "assumed" if link.assumed else None)))
            dashed = pen._replace(dash=theme.ASSUMED_DASH) if link.assumed else pen
            block = badge(system.name, dashed, room, theme.SMALL, facts=system_facts(system), note=note)
            group = block.group._replace(hooks=self.link_hooks(link, True), title=self.link_title(link))
            blocks.append(block._replace(group=group))
        if rest := [self._systems[link.system].name for link in links[len(shown) :]]:
            block = badge(f"and {len(rest):,} more", pen, room, theme.SMALL)
            blocks.append(
                block._replace(group=block.group._replace(title=some_of(rest, _MOST_NAMES_IN_A_TOOLTIP)))
            )
        return blocks

    def system(self, system: System, badges: Sequence[GroupLink], lines: int) -> Block:
        """`lines` is how many meet its busier side."""
        pad = theme.DENSE_PADDING if self.is_dense else theme.COMPACT_PADDING
        size, parts = (
            theme.DENSE_ICON if self.is_dense else theme.COMPACT_ICON,
            self._overview.parts.get(system.id, ()),
        )
        icon = self._icons.get(parts[0].id if system.repository and parts else system.id)
        if icon and icon.glyph and len(parts) > 1:
            # One part's pictogram would not stand for the whole repository.
            icon = icon._replace(glyph="folder-git-2")
        left = pad + size + theme.COMPACT_ICON_GAP if icon else theme.COMPACT_PADDING
        inset = (size - theme.NAME.leading) / 2
        beside = self._marks_width(system) and self._marks_width(system) + theme.ROW_GAP
        stack = Stack(left, pad + inset, self.system_width - left - pad / 2 - beside)
        stack.text(system.name, theme.NAME, "ink")
        stack.skip(inset)
        if icon:
            stack.shapes += tile(icon, system.id, pad, (pad + stack.y - size) / 2, size)
        if self.is_dense:
            marks_left = self.system_width - pad / 2 - self._marks_width(system)
            stack.shapes += _glyph_run(system_facts(system), marks_left, (pad + stack.y) / 2)
        stack.x, stack.width = pad, self.system_width - 1.5 * pad
        if not self.is_dense:
            self._add_details(stack, system)
        self._add_unlined(stack, system, badges, has_lines=lines > 0)
        needed = stack.y + pad
        height = max(needed, _side_for(lines, *theme.SYSTEM_PORTS))
        frame = Box(0, 0, self.system_width, height, theme.SYSTEM_RADIUS, "system", system_pen(system))
        shapes = (frame, Group(tuple(stack.shapes), y=(height - needed) / 2))
        title = system.name + (
            f": {some_of([part.name for part in parts], _MOST_NAMES_IN_A_TOOLTIP)}" if parts else ""
        )
        group = Group(shapes, hooks=hooks({"system": system.id, "role": system.role}), title=title)
        return Block(group, self.system_width, height)

    def _add_details(self, stack: Stack, system: System) -> None:
        stack.flags(system_facts(system), theme.SMALL)
        stack.skip()
        if writers := self._users[system.id, "act"]:
            stack.row(
                ("pencil",),
                f"{count(writers, 'loop')} {'acts' if writers == 1 else 'act'} on it",
                theme.SMALL,
                "act",
            )
        if system.id in self._overview.observed_by_all:
            stack.row(("eye",), "Every loop observes it", theme.SMALL, "observe")
        elif readers := self._users[system.id, "observe"]:
            verb = "observes" if readers == 1 else "observe"
            stack.row(("eye",), f"{count(readers, 'loop')} {verb} it", theme.SMALL, "observe")
        elif not writers:
            stack.row(
                ("unplug",), "Unused" if system.role == "unused" else "No loop here", theme.SMALL, "muted"
            )

    def _add_unlined(
        self, stack: Stack, system: System, badges: Sequence[GroupLink], has_lines: bool
    ) -> None:
        """Names the loops that act on a sensitive system with no line. A card of one row counts the rest."""
        loops: dict[str, list[str]] = {"act": [], "observe": []}
        for share in (share for link in badges for share in link.shares):
            loops[share.kind] += [self._loops[key].name for key in share.members]
        if system.sensitive and loops["act"]:
            stack.skip(2)
            names = some_of(loops.pop("act"), _MOST_NAMES_ON_A_CARD)
            lead = "Also acted on by" if has_lines else "Acted on by"
            stack.row(("pencil",), f"{lead} {names}", theme.SMALL, "act")
        sizes = {kind: len(names) for kind, names in loops.items() if names}
        if self.is_dense and sizes:
            stack.skip(1)
            stack.text(_how_many(sizes, "more loop" if has_lines else "loop"), theme.SMALL, "muted")

    def _marks_width(self, system: System) -> float:
        return len(system_facts(system)) * _GLYPH_PITCH if self.is_dense else 0

    def link_hooks(self, link: GroupLink, is_badge: bool) -> tuple[tuple[str, str], ...]:
        values = {"link": link.kind, "link-group": link.group, "link-system": link.system}
        return hooks(values | {"badge": "" if is_badge else None, "assumed": " ".join(link.assumed) or None})

    def link_title(self, link: GroupLink) -> str:
        """Names the members that have each direction."""

        def sentence(share: Share) -> str:
            assumed = dict.fromkeys(share.assumed, " (assumed)")
            names = [self._loops[key].name + assumed.get(key, "") for key in share.members]
            verb, system = LINK_LABELS[share.kind].capitalize(), self._systems[link.system]
            return f"{verb} {system.name}: {some_of(names, _MOST_NAMES_IN_A_TOOLTIP)}."

        return " ".join(map(sentence, link.shares))


def line_label(link: GroupLink) -> Block | None:
    """How many of the group a line stands for, unless all. It is centred on y = 0."""
    if not link.label:
        return None
    shapes: list[Shape] = []
    width, font = 4.0, theme.SMALL
    for share in link.shares[:1] if link.is_uniform else link.shares:
        colour = link.kind if link.is_uniform else share.kind
        text = share.label
        if not link.is_uniform:
            shapes.append(Glyph(width, -font.size / 2, font.size, LINK_GLYPHS[share.kind][0], colour))
            width += font.size + 3
            if share.kind == "act" and not share.assumed and link.shares[-1].label != "all":
                # The size of the group follows the second count.
                text = text.partition(" of ")[0]
        shapes.append(Text(width, baseline(0, font), text, font, colour))
        width += width_of(text, font) + 5
    behind = Box(0, -font.leading / 2, width - 1, font.leading, font.leading / 2, "page")
    return Block(Group((behind, *shapes)), width - 1, font.leading)


def _how_many(sizes: Mapping[str, int], noun: str) -> str:
    """Such as "1 more loop observes it", or "3 more loops act, 2 observe"."""
    (verb, size), *others = ((f"{kind}s" if size == 1 else kind, size) for kind, size in sizes.items())
    first = f"{count(size, noun)} {verb}"
    if others:
        return ", ".join([first, *(f"{size:,} {verb}" for verb, size in others)])
    return f"{first} on it" if "act" in sizes else f"{first} it"


def _most(widths: Sequence[float]) -> int:
    """Enough for all but the widest tenth."""
    return ceil(sorted(widths)[len(widths) * 9 // 10]) + 1 if widths else 0


def _side_for(lines: int, pitch: float, inset: float) -> float:
    return 2 * inset + (lines - 1) * pitch


def _glyph_run(facts: Sequence[Fact], left: float, middle: float) -> list[Shape]:
    top = middle - theme.GLYPH / 2
    return [
        Glyph(left + index * _GLYPH_PITCH, top, theme.GLYPH, fact.glyph or "", fact.tone or "loop-muted")
        for index, fact in enumerate(facts)
    ]


def _add_pair(stack: Stack, name: str, font: theme.Font, size: str, size_font: theme.Font) -> None:
    """A name, with a count at the far end of its first line."""
    text = Stack(stack.x, stack.y, stack.width - width_of(size, size_font) - theme.PADDING)
    text.text(name, font, "loop-ink")
    level = baseline(stack.y + font.leading / 2, font)
    stack.shapes += [*text.shapes, Text(stack.x + stack.width, level, size, size_font, "accent", "end")]
    stack.y = text.y
