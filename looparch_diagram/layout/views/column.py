"""A repository's flow: a column of wide cards, with a tall card beside it for each system that has lines.

Systems whose lines would cross share one card. Those with no line stand on a shelf beneath a frame around all
the loops, which has one line to that frame. Lines that share a way lie on one another, each with its hooks.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise, product
from math import ceil

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.arrangement import Arrangement
from looparch_diagram.layout.parts.cards import Cards
from looparch_diagram.layout.parts.lines import Route, link_line
from looparch_diagram.layout.parts.shared_systems import shelf, system_list
from looparch_diagram.layout.parts.wide_cards import wide_cards
from looparch_diagram.layout.route.gutters import Gutter
from looparch_diagram.layout.route.placement import Segment, side_needed, spread
from looparch_diagram.layout.scene import Block, Box, Group, Point, Shape, hooks
from looparch_diagram.layout.text import width_of
from looparch_diagram.layout.theme import COLUMN_GAP as GAP
from looparch_diagram.sheet.cards import LinkNote
from looparch_diagram.sheet.flow import FlowSheet
from looparch_diagram.sheet.terms import CardKey

_LEAST_BESIDE_UPRIGHT = 3
# The ids of the systems of one card.
_Target = tuple[str, ...]
# A line: the id of a loop, and its target.
_Way = tuple[str, _Target]


def is_one_column(arrangement: Arrangement) -> bool:
    """Whether all loops stand in one column, with at most one of systems on either side. Pins may differ."""
    kinds = [column[0].kind for column in arrangement.columns]
    return kinds.count("loop") == 1 and all(left != right for left, right in pairwise(kinds))


class Column:
    """Points count from the corner of the first loop's card, and every part is a block in its place."""

    def __init__(self, sheet: FlowSheet, arrangement: Arrangement, icons: Mapping[str, Icon]) -> None:
        self._sheet, self._cards = sheet, Cards(sheet, icons, "page")
        self._lines = {link[:2]: sheet.links[link] for link in arrangement.lines}
        # How the lines look, for the legend.
        self.looks: list[LinkNote] = []
        columns = [[card.id for card in column] for column in arrangement.columns]
        middle = [column[0].kind for column in arrangement.columns].index("loop")
        self._order, joined = columns[middle], {system for _, system in self._lines}
        # In a diff, each link shows its own change.
        may_share = not (arrangement.curved or sheet.changes)
        self._sides = [
            self._targets([key for column in side for key in column if key in joined], may_share)
            for side in (columns[:middle], columns[middle + 1 :])
        ]
        self._shelved = [key for key in sheet.shared if key not in joined]
        # A loop names the systems that only it observes, and in a diff all. Other reads stand on the system.
        named, self._reads = [], defaultdict(list)
        for link, note in sheet.links.items():
            if link[:2] not in self._lines:
                is_shared = note.is_of_group or self._cards.systems[link.system].readers > 1
                (self._reads[link.system] if is_shared and not sheet.changes else named).append(note)
        lines = {loop: max(len(self._ways(side, [loop])) for side in self._sides) for loop in self._order}
        # Upright systems leave the loops more width, but need a long column.
        self._is_upright = len(self._order) >= _LEAST_BESIDE_UPRIGHT
        widest = theme.WIDEST_COLUMN if self._is_upright else theme.WIDEST_SHORT_COLUMN
        self._loops = wide_cards(sheet, lines, named, widest + theme.COLUMN_SIDE * (not all(self._sides)))
        self._height = _length(card.height for card in self._loops.values())
        self._tops, top = {}, 0.0
        for key, card in self._loops.items():
            self._tops[key], self._width = top, card.width
            top += card.height + GAP

    def _targets(self, keys: Sequence[str], may_share: bool) -> list[_Target]:
        rows = [[row for row, loop in enumerate(self._order) if (loop, key) in self._lines] for key in keys]
        crosses = any(upper[-1] > lower[0] for upper, lower in pairwise(rows))
        return [tuple(keys)] if crosses and may_share else [(key,) for key in keys]

    def _ways(self, targets: Sequence[_Target], loops: Sequence[str]) -> list[_Way]:
        return [
            (loop, each)
            for loop, each in product(loops, targets)
            if any((loop, key) in self._lines for key in each)
        ]

    def block(self) -> Block:
        parts = [self._side(side, side is self._sides[0]) for side in self._sides if side]
        cards = Group(tuple(card.at(0, self._tops[key]) for key, card in self._loops.items()))
        parts.append(Block(cards, self._width, self._height))
        if self._shelved:
            size = self._width + 2 * GAP, self._height + 2 * GAP
            frame = Box(0, 0, *size, theme.LOOP_RADIUS + GAP / 2, "band", theme.SYSTEM_PEN)
            parts.insert(0, Block(Group((frame,), -GAP, -GAP, hooks({"frame": "loops"})), *size))
            parts.append(self._shelf(_bounds(parts)))
        left, top, right, bottom = _bounds(parts)
        return Block(
            Group((Group(tuple(part.group for part in parts), -left, -top),)), right - left, bottom - top
        )

    def _beside(self, target: _Target, side: Sequence[_Target], height: float = 0) -> Block:
        """A card or a list. The cards of one side are as wide as its longest name, within limits."""
        cards, (system, *others) = self._cards, (self._cards.systems[key] for key in target)
        if others:
            return system_list([system, *others], self._reads, cards.icons, height, side is self._sides[0])
        names = (width_of(cards.systems[key].name, theme.NAME) + 2 * cards.padding for key, *_ in side)
        width = min(ceil(max(theme.UPRIGHT_SYSTEM_WIDTH, *names)), cards.system_width)
        size = width if self._is_upright else cards.system_width, height
        return cards.sized_system(system, system.rows, size, self._is_upright, self._reads[system.id])

    def _side(self, targets: Sequence[_Target], is_left: bool) -> Block:
        """Each card reaches from its first loop to its last, so that most lines are short and straight."""
        ways = self._ways(targets, self._order)
        of_loop = {loop: [way for way in ways if way[0] == loop] for loop in self._order}
        of_target = [[way for way in ways if way[1] == target] for target in targets]
        # A loop's lines share its height.
        shares: dict[_Way, Point] = {}
        for loop, own in of_loop.items():
            top, share = self._tops[loop], self._loops[loop].height / (len(own) or 1)
            shares |= {way: (top + index * share, top + (index + 1) * share) for index, way in enumerate(own)}
        least = [
            self._beside(own[0][1], targets, side_needed(len(own), *theme.COLUMN_PORTS)).height
            for own in of_target
        ]
        overhang = max(0, _length(least) - self._height) / 2
        spans = [(shares[own[0]][0], shares[own[-1]][1]) for own in of_target]
        places = _places(spans, least, -overhang, self._height + overhang)

        at_target: dict[_Way, float] = {}
        for own, place in zip(of_target, places, strict=True):
            at_target.update(zip(own, _ports([sum(shares[way]) / 2 for way in own], *place), strict=True))
        ports: dict[Segment, Point] = {}
        for loop, own in of_loop.items():
            at_loop = _ports([at_target[way] for way in own], self._tops[loop], self._loops[loop].height)
            for way, level in zip(own, at_loop, strict=True):
                segment = CardKey("loop", loop), CardKey("system", way[1][0])
                ports[segment] = (at_target[way], level) if is_left else (level, at_target[way])
        levels = sorted(ports.values())
        gutter = Gutter(ports, curved=any(upper[1] > lower[1] for upper, lower in pairwise(levels)))
        cards = [
            self._beside(target, targets, height) for target, (_, height) in zip(targets, places, strict=True)
        ]
        start, width = cards[0].width * is_left, cards[0].width + gutter.width
        shapes: list[Shape] = []
        for (loop, target), (segment, (leaves, meets)) in zip(ways, ports.items(), strict=True):
            notes = [self._lines[loop, key] for key in target if (loop, key) in self._lines]
            route = (start, leaves), gutter.path_parts(segment, start), (start + gutter.width, meets)
            shapes += self._line(notes, route, gutter.middle(segment, start), starts_at_loop=not is_left)
        shapes += [
            card.at(gutter.width * (not is_left), top) for card, (top, _) in zip(cards, places, strict=True)
        ]
        group = Group((Group(tuple(shapes), y=overhang),), -width if is_left else self._width, -overhang)
        return Block(group, width, self._height + 2 * overhang)

    def _shelf(self, bounds: tuple[float, float, float, float]) -> Block:
        """It stands beneath all else, in the middle of the frame, and makes the picture no wider."""
        left, _, right, bottom = bounds
        sensors = [self._cards.systems[key] for key in self._shelved]
        box = shelf(
            sensors, self._reads, self._cards.icons, self._width + 2 * min(-left, right - self._width)
        )
        route = (box.width / 2, 0), (), (box.width / 2, self._height + GAP - bottom - theme.COLUMN_STEM)
        notes = [self._sheet.shared[key] for key in self._shelved]
        shapes = *self._line(notes, route, route[0], starts_at_loop=False), box.group
        return box._replace(group=Group(shapes, (self._width - box.width) / 2, bottom + theme.COLUMN_STEM))

    def _line(
        self, notes: Sequence[LinkNote], route: Route, middle: Point, starts_at_loop: bool
    ) -> list[Group]:
        """All look like the best known write among them, which has one head unless every link is a line."""
        look = min(notes, key=lambda note: (note.link.kind == "observe", "act" in note.assumed, note.assumed))
        if look.link.kind == "both" and len(self._lines) < len(self._sheet.links):
            look = look._replace(link=look.link._replace(kind="act"))
        self.looks.append(look)
        return [
            link_line(note, route, middle, starts_at_loop, bool(self._sheet.changes), look) for note in notes
        ]


def _length(sizes: Iterable[float]) -> float:
    return sum(size + GAP for size in sizes) - GAP


def _bounds(parts: Sequence[Block]) -> tuple[float, float, float, float]:
    """Left, top, right and bottom."""
    return (
        min(part.group.x for part in parts),
        min(part.group.y for part in parts),
        max(part.group.x + part.width for part in parts),
        max(part.group.y + part.height for part in parts),
    )


def _places(spans: Sequence[Point], least: Sequence[float], low: float, high: float) -> list[Point]:
    """The top and the height of each card: as near to its span as its least height and the others allow."""
    edges = [list(span) for span in spans]
    for upper, lower in pairwise(edges):
        if (overlap := upper[1] + GAP - lower[0]) > 0:
            upper[1], lower[0] = upper[1] - overlap / 2, lower[0] + overlap / 2
    spare = [max(0, end - start - needed) for (start, end), needed in zip(edges, least, strict=True)]
    share = min(1, max(0, high - low - _length(least)) / (sum(spare) or 1))
    heights = [needed + int(more * share) for needed, more in zip(least, spare, strict=True)]
    middles = spread([sum(each) / 2 for each in edges], heights, GAP, low, high)
    return [(middle - height / 2, height) for middle, height in zip(middles, heights, strict=True)]


def _ports(wanted: Sequence[float], start: float, length: float) -> list[float]:
    """The places nearest to those wanted on a card's side."""
    pitch, inset = theme.COLUMN_PORTS
    rim = inset - pitch / 2
    return spread(wanted, [pitch] * len(wanted), 0, start + rim, start + length - rim)
