"""A system's card in an overview, which says how many loops use it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.cards import role_colour, system_pen
from looparch_diagram.layout.parts.groups import width_for_most
from looparch_diagram.layout.parts.stack import GLYPH_PITCH, Stack, glyph_run
from looparch_diagram.layout.parts.tiles import tile
from looparch_diagram.layout.route.placement import side_needed
from looparch_diagram.layout.scene import Block, Box, Group, hooks
from looparch_diagram.layout.text import width_of
from looparch_diagram.sheet.cards import SystemCard, how_many
from looparch_diagram.sheet.facts import ROLE_FACTS, Facts
from looparch_diagram.sheet.overview import GroupLink, OverviewSheet
from looparch_diagram.sheet.terms import ROLE_LABELS
from looparch_diagram.words import some_of

_MOST_NAMES_ON_A_CARD, _WIDEST = 4, 230


class SystemCards:
    def __init__(self, overview: OverviewSheet, icons: Mapping[str, Icon]) -> None:
        self._icons, self._loops, self.is_dense = icons, overview.loops, overview.is_dense
        self._observed_by_all = overview.observed_by_all
        self._users = Counter[tuple[str, str]]()
        for link in overview.links:
            self._users.update({(link.system, share.kind): len(share.members) for share in link.shares})
        beside = theme.COMPACT_ICON + theme.COMPACT_ICON_GAP + 2 * theme.COMPACT_PADDING
        names = [width_of(system.name, theme.NAME) + self._marks_width(system) for system in overview.systems]
        self.width = min(max(width_for_most(names) + beside, theme.COMPACT_SYSTEM_WIDTH), _WIDEST)

    def system(self, system: SystemCard, badges: Sequence[GroupLink], lines: int) -> Block:
        """`lines` is how many meet its busier side."""
        pad = theme.DENSE_PADDING if self.is_dense else theme.COMPACT_PADDING
        size = theme.DENSE_ICON if self.is_dense else theme.COMPACT_ICON
        parts, icon = system.parts, self._icons.get(system.icon_of or system.id)
        if icon and icon.glyph and len(parts) > 1:
            # One part's pictogram would not stand for the whole repository.
            icon = icon._replace(glyph="folder-git-2")
        left = pad + size + theme.COMPACT_ICON_GAP if icon else theme.COMPACT_PADDING
        inset = (size - theme.NAME.leading) / 2 if self.is_dense else 0
        marks = self._marks_width(system)
        beside = marks + theme.ROW_GAP if marks else 0
        stack = Stack(left, pad + inset, self.width - left - pad / 2 - beside)
        stack.text(system.name, theme.NAME, "ink")
        stack.skip(inset)
        if not self.is_dense:
            stack.text(ROLE_LABELS[system.role], theme.SMALL, role_colour(system))
        if icon:
            stack.shapes += tile(icon, system.id, pad, (pad + stack.y - size) / 2, size)
        if self.is_dense:
            marks_left = self.width - pad / 2 - marks
            stack.shapes += glyph_run(_marks(system), marks_left, (pad + stack.y) / 2)
        stack.x, stack.width = pad, self.width - 1.5 * pad
        if not self.is_dense:
            self._add_details(stack, system)
        self._add_unlined(stack, system, badges, has_lines=lines > 0)
        needed = stack.y + pad
        height = max(needed, side_needed(lines, *theme.SYSTEM_PORTS))
        frame = Box(0, 0, self.width, height, theme.SYSTEM_RADIUS, "system", system_pen(system))
        shapes = (frame, Group(tuple(stack.shapes), y=(height - needed) / 2))
        title = system.name + (f": {some_of([part.name for part in parts])}" if parts else "")
        group = Group(shapes, hooks=hooks({"system": system.id, "role": system.role}), title=title)
        return Block(group, self.width, height)

    def _add_details(self, stack: Stack, system: SystemCard) -> None:
        stack.flags(system.flags, theme.SMALL)
        stack.skip()
        for row in system.rows:
            stack.text(row.text, theme.SMALL, "muted")

    def _add_unlined(
        self, stack: Stack, system: SystemCard, badges: Sequence[GroupLink], has_lines: bool
    ) -> None:
        """Names the loops that act on a sensitive system with no line. A dense card counts the rest."""
        loops: dict[str, list[str]] = {"act": [], "observe": []}
        for share in (share for link in badges for share in link.shares):
            loops[share.kind] += [self._loops[key].name for key in share.members]
        if system.sensitive and loops["act"]:
            stack.skip(2)
            lead = "Also acted on by" if len(loops["act"]) < self._users[system.id, "act"] else "Acted on by"
            names = some_of(loops.pop("act"), _MOST_NAMES_ON_A_CARD)
            stack.row(("pencil",), f"{lead} {names}", theme.SMALL, "act")
        if self.is_dense and system.id in self._observed_by_all:
            stack.text(system.rows[-1].text, theme.SMALL, "muted")
        if has_lines or system.id in self._observed_by_all:
            del loops["observe"]
        sizes = {kind: len(names) for kind, names in loops.items() if names}
        if self.is_dense and sizes:
            stack.skip(1)
            text = how_many(sizes, "more loop" if has_lines else "loop")
            if width_of(text, theme.SMALL) > stack.width:
                # A second line would part a number from its verb.
                text = re.sub("more loops?", "more", text)
            stack.text(text, theme.SMALL, "muted")

    def _marks_width(self, system: SystemCard) -> float:
        return len(_marks(system)) * GLYPH_PITCH if self.is_dense else 0


def _marks(system: SystemCard) -> Facts:
    """A dense card has glyphs alone for its flags and its role."""
    return (*system.flags, *ROLE_FACTS[system.role])
