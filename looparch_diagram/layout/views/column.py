"""A repository's flow: a column of wide cards, with a tall card beside it for each system that has lines.

The other systems stand on shelves, sensors above the column and the rest below. A shelf has one line, to a
frame around all the loops, and their cards say which of them have the link.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations, pairwise
from math import ceil

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.arrangement import Arrangement
from looparch_diagram.layout.parts.badges import shared_badge, word_badge
from looparch_diagram.layout.parts.cards import Cards
from looparch_diagram.layout.parts.lines import link_line
from looparch_diagram.layout.parts.shelves import shelf
from looparch_diagram.layout.parts.wide_cards import wide_cards
from looparch_diagram.layout.route.gutters import Gutter
from looparch_diagram.layout.route.placement import Segment, side_needed, spread
from looparch_diagram.layout.scene import Block, Box, Group, Point, Shape, hooks
from looparch_diagram.layout.text import width_of
from looparch_diagram.layout.theme import COLUMN_GAP as GAP
from looparch_diagram.sheet.cards import LinkNote
from looparch_diagram.sheet.flow import FlowSheet
from looparch_diagram.sheet.terms import Link, ends


def is_one_column(arrangement: Arrangement) -> bool:
    """Whether all loops stand in one column, with at most one of systems on either side. Pins may differ."""
    kinds = [column[0].kind for column in arrangement.columns]
    return kinds.count("loop") == 1 and all(left != right for left, right in pairwise(kinds))


class Column:
    """Points count from the corner of the first loop's card, and every part is a block in its place."""

    def __init__(self, sheet: FlowSheet, arrangement: Arrangement, icons: Mapping[str, Icon]) -> None:
        self._sheet, self._cards, self._lines = sheet, Cards(sheet, icons, "page"), arrangement.lines
        # Of the lines that are drawn, for the legend.
        self.notes: list[LinkNote] = []
        joined = {link.system for link in self._lines}
        self._shelved = [key for key in sheet.shared if key not in joined]
        # A system with lines counts its other readers itself, unless a diff has marked their links.
        badges = [
            link
            for key in sheet.shared
            for link in sheet.links
            if link.system == key and link not in self._lines
        ]
        self._counted = [
            link
            for link in badges
            if link.kind == "observe" and link.system in joined and not sheet.links[link].change
        ]
        badges = [link for link in badges if link not in self._counted]
        columns = arrangement.columns
        middle = [column[0].kind for column in columns].index("loop")
        self._sides = [
            [card.id for column in side for card in column if card.id in joined]
            for side in (columns[:middle], columns[middle + 1 :])
        ]
        # Upright systems leave the loops more width, but need a long column.
        for self._is_upright, widest in ((True, theme.WIDEST_COLUMN), (False, theme.WIDEST_SHORT_COLUMN)):
            self._loops = wide_cards(
                sheet, [card.id for card in columns[middle]], self._lines, badges, widest
            )
            self._height = _length([card.height for card in self._loops.values()])
            if all(
                _length([self._beside(key, side).height for key in side]) <= self._height
                for side in self._sides
            ):
                break
        self._tops, top = {}, 0.0
        for key, card in self._loops.items():
            self._tops[key], self._width = top, card.width
            top += card.height + GAP

    def block(self) -> Block:
        parts = [self._side(keys, keys is self._sides[0]) for keys in self._sides if keys]
        cards = Group(tuple(card.at(0, self._tops[key]) for key, card in self._loops.items()))
        parts.append(Block(cards, self._width, self._height))
        if self._shelved:
            size = self._width + 2 * GAP, self._height + 2 * GAP
            frame = Box(0, 0, *size, theme.LOOP_RADIUS + GAP / 2, "band", theme.SYSTEM_PEN)
            parts.insert(0, Block(Group((frame,), -GAP, -GAP, hooks({"frame": "loops"})), *size))
        for kind in ("observe", "act"):
            if keys := [key for key in self._shelved if self._sheet.shared[key].link.kind == kind]:
                parts.append(self._shelf(keys, is_above=kind == "observe"))
        left, top, right, bottom = _bounds(parts)
        return Block(
            Group((Group(tuple(part.group for part in parts), -left, -top),)), right - left, bottom - top
        )

    def _beside(self, key: str, side: Sequence[str], height: float = 0) -> Block:
        """A system's card. The cards of one side are as wide as its longest name, within limits."""
        system, width = self._cards.systems[key], float(self._cards.system_width)
        if self._is_upright:
            names = (
                width_of(self._cards.systems[each].name, theme.NAME) + 2 * self._cards.padding
                for each in side
            )
            width = ceil(min(max(theme.UPRIGHT_SYSTEM_WIDTH, *names), width))
        footer = None
        if notes := [self._sheet.links[link] for link in self._counted if link.system == key]:
            footer = shared_badge(
                word_badge(system.readers, width - self._cards.padding / 2, theme.SMALL, colour="muted"),
                notes,
            )
        return self._cards.sized_system(system, system.rows, (width, height), self._is_upright, footer)

    def _side(self, keys: Sequence[str], is_left: bool) -> Block:
        """Each card reaches from its first loop to its last, so that most lines are short and straight."""
        links = [link for link in self._lines if link.system in keys]
        links.sort(key=lambda link: (self._tops[link.loop], keys.index(link.system)))
        of_system = {key: [link for link in links if link.system == key] for key in keys}
        of_loop = defaultdict(list)
        for link in links:
            of_loop[link.loop].append(link)
        # A loop's lines share its height.
        shares: dict[Link, tuple[float, float]] = {}
        for key, own in of_loop.items():
            top, share = self._tops[key], self._loops[key].height / len(own)
            shares |= {
                link: (top + index * share, top + (index + 1) * share) for index, link in enumerate(own)
            }
        spans = [[shares[own[0]][0], shares[own[-1]][1]] for own in of_system.values()]
        for upper, lower in pairwise(spans):
            if (overlap := upper[1] + GAP - lower[0]) > 0:
                upper[1], lower[0] = upper[1] - overlap / 2, lower[0] + overlap / 2
        least = [
            self._beside(key, keys, side_needed(len(of_system[key]), *theme.COLUMN_PORTS)).height
            for key in keys
        ]
        overhang = max(0, _length(least) - self._height) / 2
        heights = _fitted([end - start for start, end in spans], least, self._height + 2 * overhang)
        middles = spread([sum(span) / 2 for span in spans], heights, GAP, -overhang, self._height + overhang)
        tops = [middle - height / 2 for middle, height in zip(middles, heights, strict=True)]

        at_system: dict[Link, float] = {}
        for own, top, height in zip(of_system.values(), tops, heights, strict=True):
            at_system.update(
                zip(own, _ports([sum(shares[link]) / 2 for link in own], top, height), strict=True)
            )
        ports: dict[Segment, Point] = {}
        for key, own in of_loop.items():
            at_loop = _ports([at_system[link] for link in own], self._tops[key], self._loops[key].height)
            for link, level in zip(own, at_loop, strict=True):
                ports[ends(link)] = (at_system[link], level) if is_left else (level, at_system[link])
        crosses = any(
            (one[0] - other[0]) * (one[1] - other[1]) < 0 for one, other in combinations(ports.values(), 2)
        )
        gutter = Gutter(ports, curved=crosses)
        cards = [self._beside(key, keys, height) for key, height in zip(keys, heights, strict=True)]
        start, width = cards[0].width * is_left, cards[0].width + gutter.width
        shapes: list[Shape] = []
        for link in links:
            (leaves, meets), note = ports[segment := ends(link)], self._sheet.links[link]
            if link.kind == "both" and len(self._lines) < len(self._sheet.links):
                # The cards say what is observed.
                note = note._replace(shown="act")
            route = (start, leaves), gutter.path_parts(segment, start), (start + gutter.width, meets)
            shapes.append(link_line(note, route, gutter.middle(segment, start), not is_left, self._is_diff))
            self.notes.append(note)
        shapes += [card.at(gutter.width * (not is_left), top) for card, top in zip(cards, tops, strict=True)]
        group = Group((Group(tuple(shapes), y=overhang),), -width if is_left else self._width, -overhang)
        return Block(group, width, self._height + 2 * overhang)

    def _shelf(self, keys: Sequence[str], is_above: bool) -> Block:
        """The lines of its systems lie on one another, so they are dotted only if all are assumed."""
        box = shelf([self._cards.systems[key] for key in keys], self._cards.icons, self._width + 2 * GAP)
        notes, middle, stem = [self._sheet.shared[key] for key in keys], box.width / 2, theme.COLUMN_STEM
        if not all(note.assumed for note in notes):
            notes = [note._replace(assumed=()) for note in notes]
        self.notes += notes
        start, end = (box.height, box.height + stem) if is_above else (stem, 0)
        route = (middle, start), (), (middle, end)
        lines = (link_line(note, route, route[0], False, self._is_diff) for note in notes)
        level = -GAP - stem - box.height if is_above else self._height + GAP
        group = Group((*lines, box.at(0, stem * (not is_above))), (self._width - box.width) / 2, level)
        return Block(group, box.width, box.height + stem)

    @property
    def _is_diff(self) -> bool:
        return bool(self._sheet.changes)


def _length(sizes: Sequence[float]) -> float:
    return sum(sizes) + GAP * (len(sizes) - 1)


def _fitted(wanted: Sequence[float], least: Sequence[float], room: float) -> list[float]:
    """Sizes that fit the room together. Each gives up the same share of what it has beyond its least."""
    spare = [max(0, size - needed) for size, needed in zip(wanted, least, strict=True)]
    share = min(1, max(0, room - _length(least)) / (sum(spare) or 1))
    return [needed + int(more * share) for needed, more in zip(least, spare, strict=True)]


def _ports(wanted: Sequence[float], start: float, length: float) -> list[float]:
    """The places nearest to those wanted on a card's side."""
    pitch, inset = theme.COLUMN_PORTS
    return spread(
        wanted, [pitch] * len(wanted), 0, start + inset - pitch / 2, start + length - inset + pitch / 2
    )


def _bounds(parts: Sequence[Block]) -> tuple[float, float, float, float]:
    """Left, top, right and bottom."""
    return (
        min(part.group.x for part in parts),
        min(part.group.y for part in parts),
        max(part.group.x + part.width for part in parts),
        max(part.group.y + part.height for part in parts),
    )
