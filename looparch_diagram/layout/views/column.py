"""A repository's flow: a column of wide cards, with a tall card beside it for each system that has lines.

The other systems stand in a row above a frame around the column, and each has one line to that frame.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations, pairwise
from math import ceil

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.arrangement import Arrangement
from looparch_diagram.layout.parts.cards import Cards
from looparch_diagram.layout.parts.lines import link_line
from looparch_diagram.layout.parts.wide_cards import wide_cards
from looparch_diagram.layout.route.gutters import Gutter
from looparch_diagram.layout.route.placement import Segment, side_needed, spread
from looparch_diagram.layout.scene import Block, Box, Group, Point, Shape
from looparch_diagram.layout.text import width_of
from looparch_diagram.layout.theme import COLUMN_GAP as GAP
from looparch_diagram.sheet.cards import LinkNote
from looparch_diagram.sheet.flow import FlowSheet
from looparch_diagram.sheet.terms import Link, ends

_MOST_IN_A_ROW = 6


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
        self._apart = [key for key in sheet.shared if key not in joined]
        columns = arrangement.columns
        middle = [column[0].kind for column in columns].index("loop")
        self._sides = [
            [card.id for column in side for card in column if card.id in joined]
            for side in (columns[:middle], columns[middle + 1 :])
        ]
        # Upright systems leave the loops more width, but need a long column.
        for self._is_upright, widest in ((True, theme.WIDEST_COLUMN), (False, theme.WIDEST_SHORT_COLUMN)):
            self._loops = wide_cards(sheet, [card.id for card in columns[middle]], self._lines, icons, widest)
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
        if apart := self._apart:
            size = self._width + 2 * GAP, self._height + 2 * GAP
            frame = Box(0, 0, *size, theme.LOOP_RADIUS + GAP / 2, "band", theme.SYSTEM_PEN)
            parts.insert(0, Block(Group((frame,), -GAP, -GAP), *size))
            above = len(apart) if len(apart) <= _MOST_IN_A_ROW else ceil(len(apart) / 2)
            rows = (apart[:above], True), (apart[above:], False)
            parts += [self._row(keys, is_above, _bounds(parts)) for keys, is_above in rows if keys]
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
        return self._cards.sized_system(system, system.rows, (width, height), self._is_upright)

    def _side(self, keys: Sequence[str], is_left: bool) -> Block:
        """Each card reaches from its first loop to its last, so that most lines are short and straight."""
        links = [link for link in self._lines if link.system in keys]
        links.sort(key=lambda link: (self._tops[link.loop], keys.index(link.system)))
        of_system = {key: [link for link in links if link.system == key] for key in keys}
        of_loop = defaultdict(list)
        for link in links:
            of_loop[link.loop].append(link)
        # A loop's lines share its height.
        shares = {}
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

    def _row(self, keys: Sequence[str], is_above: bool, bounds: tuple[float, float, float, float]) -> Block:
        """It is as near the middle of the frame as it can be without widening the picture."""
        left, top, right, bottom = bounds
        width = min(self._cards.system_width, (theme.WIDEST_COLUMN_ROW + GAP) // len(keys) - GAP)
        systems = [self._cards.systems[key] for key in keys]

        def cards(height: float) -> list[Block]:
            return [
                self._cards.sized_system(each, each.rows + each.usage, (width, height)) for each in systems
            ]

        height, length = max(card.height for card in cards(0)), _length([width] * len(keys))
        first = min(max((self._width - length) / 2, left), right - length)
        first = max(first, (left + right - length) / 2) if length > right - left else first
        middles = [index * (width + GAP) + width / 2 for index in range(len(keys))]
        at_frame = _ports(middles, theme.LOOP_RADIUS - first, self._width - 2 * theme.LOOP_RADIUS)
        notes = [self._sheet.shared[key] for key in keys]
        ports = {ends(note.link): (middles[at], at_frame[at]) for at, note in enumerate(notes)}
        gutter = Gutter(ports, curved=False)
        # A side that is longer than the frame keeps the row further off.
        depth = (-top if is_above else bottom - self._height) - GAP
        depth += theme.COLUMN_STEM if middles == at_frame else gutter.width

        def placed(onwards: float, along: float) -> Point:
            return along, height + onwards if is_above else depth - onwards

        shapes: list[Shape] = []
        for note, (segment, (leaves, meets)) in zip(notes, ports.items(), strict=True):
            between = [
                part if isinstance(part, str) else placed(*part) for part in gutter.path_parts(segment, 0)
            ]
            route = placed(0, leaves), between, placed(depth, meets)
            shapes.append(link_line(note, route, route[0], False, self._is_diff))
        self.notes += notes
        shapes += [
            card.at(at * (width + GAP), depth * (not is_above)) for at, card in enumerate(cards(height))
        ]
        level = -GAP - depth - height if is_above else self._height + GAP
        return Block(Group(tuple(shapes), first, level), length, height + depth)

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
