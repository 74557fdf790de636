"""A repository's flow: a column of wide cards, with a tall card beside it for each system that has lines.

Systems whose lines would tangle share one card. Those with no line stand on a shelf beneath a frame around
all the loops, with one line to that frame. Lines that share a way lie on one another, each with its hooks.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise, product
from math import ceil

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.arrange.column import tangles
from looparch_diagram.layout.arrangement import Arrangement
from looparch_diagram.layout.column.loops import wide_cards
from looparch_diagram.layout.column.sides import Place, length_of, place_side
from looparch_diagram.layout.column.systems import shelf, system_list
from looparch_diagram.layout.parts.badges import shared_badge
from looparch_diagram.layout.parts.cards import Cards
from looparch_diagram.layout.parts.lines import Route, link_line
from looparch_diagram.layout.route.gutters import Gutter
from looparch_diagram.layout.route.placement import side_needed
from looparch_diagram.layout.scene import Block, Box, Group, Point, Shape, hooks
from looparch_diagram.layout.text import width_of
from looparch_diagram.layout.theme import COLUMN_GAP as GAP
from looparch_diagram.sheet.cards import LinkNote
from looparch_diagram.sheet.flow import FlowSheet
from looparch_diagram.sheet.terms import CardKey

# Upright systems leave the loops more width, but need a column of so many.
_LEAST_BESIDE_UPRIGHT = 3
# The ids of the systems of one card.
_Target = tuple[str, ...]


class Column:
    """Draws the body of the picture. Points count from the corner of the first loop's card."""

    def __init__(self, sheet: FlowSheet, arrangement: Arrangement, icons: Mapping[str, Icon]) -> None:
        self._sheet, self._cards = sheet, Cards(sheet, icons, "page")
        self._lines = {link[:2]: sheet.links[link] for link in arrangement.lines}
        columns = [[card.id for card in column] for column in arrangement.columns]
        middle = [column[0].kind for column in arrangement.columns].index("loop")
        self._order, joined = columns[middle], {system for _, system in self._lines}
        self._shelved = [note for link, note in sheet.links.items() if link.system not in joined]
        # With `--lines all`, and in a diff, each link has a line of its own.
        may_share = not (arrangement.curved or sheet.changes)
        self._sides = [
            self._targets([key for column in side for key in column if key in joined], may_share)
            for side in (columns[:middle], columns[middle + 1 :])
        ]
        # How the lines look, for the legend.
        self.looks: list[LinkNote] = []
        named, self._readers = self._reads_in_words()
        self._is_upright = len(self._order) >= _LEAST_BESIDE_UPRIGHT
        widest = theme.WIDEST_COLUMN if self._is_upright else theme.WIDEST_SHORT_COLUMN
        lines = {loop: max(len(self._ways([loop], side)) for side in self._sides) for loop in self._order}
        self._loops = wide_cards(sheet, lines, named, widest + theme.COLUMN_SIDE * (not all(self._sides)))
        heights = [card.height for card in self._loops]
        tops = accumulate((height + GAP for height in heights), initial=0.0)
        self._places = dict(zip(self._order, map(Place, tops, heights), strict=True))
        self._width, self._height = self._loops[0].width, length_of(heights)

    def _reads_in_words(self) -> tuple[list[tuple[LinkNote, bool]], dict[str, Block]]:
        """The reads that loops name, each with whether that is its badge, and each system's count."""
        systems, named, counted = self._cards.systems, [], defaultdict(list)
        sizes = {key: len(target) for side in self._sides for target in side for key in target}
        for link, note in self._sheet.links.items():
            if link[:2] in self._lines:
                if link.kind == "observe" and sizes[link.system] > 1:
                    named.append((note, False))
            elif note.change or not systems[link.system].readers:
                named.append((note, link.system in sizes))
            else:
                counted[link.system].append(note)
        return named, {key: shared_badge(f"Read by {systems[key].readers}", counted[key]) for key in counted}

    def _targets(self, keys: Sequence[str], may_share: bool) -> list[_Target]:
        rows = {
            key: [row for row, loop in enumerate(self._order) if (loop, key) in self._lines] for key in keys
        }
        return list(map(tuple, tangles(rows))) if may_share else [(key,) for key in keys]

    def _ways(self, loops: Sequence[str], side: Sequence[_Target]) -> list[tuple[str, _Target]]:
        return [way for way in product(loops, side) if any((way[0], key) in self._lines for key in way[1])]

    def block(self) -> Block:
        parts = [self._side(side) for side in self._sides if side]
        cards = (card.at(0, top) for card, (top, _) in zip(self._loops, self._places.values(), strict=True))
        parts.append(Block(Group(tuple(cards)), self._width, self._height))
        if self._shelved:
            size = self._width + 2 * GAP, self._height + 2 * GAP
            frame = Box(0, 0, *size, theme.LOOP_RADIUS + GAP / 2, "band", theme.SYSTEM_PEN)
            parts.insert(0, Block(Group((frame,), -GAP, -GAP, hooks({"frame": "loops"})), *size))
            parts.append(self._shelf(parts))
        left, top, right, bottom = _bounds(parts)
        placed = Group(tuple(part.group for part in parts), -left, -top)
        return Block(Group((placed,)), right - left, bottom - top)

    def _beside(self, target: _Target, side: Sequence[_Target], height: float) -> Block:
        """A card or a list. The cards of one side are as wide as its longest name, within limits."""
        cards, (system, *others) = self._cards, (self._cards.systems[key] for key in target)
        if others:
            entries = [(each, self._readers.get(each.id)) for each in (system, *others)]
            return system_list(entries, cards.icons, height)
        names = (width_of(cards.systems[key].name, theme.NAME) + 2 * cards.padding for key, *_ in side)
        width = min(ceil(max(theme.UPRIGHT_SYSTEM_WIDTH, *names)), cards.system_width)
        size = width if self._is_upright else cards.system_width, height
        return cards.sized_system(system, system.rows, size, self._is_upright, self._readers.get(system.id))

    def _side(self, side: Sequence[_Target]) -> Block:
        ways, is_left = self._ways(self._order, side), side is self._sides[0]
        needed = {
            each: side_needed(len(self._ways(self._order, [each])), *theme.COLUMN_PORTS) for each in side
        }
        least = {each: self._beside(each, side, height).height for each, height in needed.items()}
        places, levels = place_side(self._places, least, ways)
        cards = [self._beside(each, side, place.height) for each, place in zip(side, places, strict=True)]
        segments = [(CardKey("loop", loop), CardKey("system", target[0])) for loop, target in ways]
        ports = [(second, first) if is_left else (first, second) for first, second in levels]
        crosses = any(upper[1] > lower[1] for upper, lower in pairwise(sorted(ports)))
        gutter = Gutter(dict(zip(segments, ports, strict=True)), crosses)
        widest = max(card.width for card in cards)
        start = widest * is_left
        shapes: list[Shape] = []
        for (loop, target), segment, (leaves, meets) in zip(ways, segments, ports, strict=True):
            notes = [self._lines[loop, key] for key in target if (loop, key) in self._lines]
            route = (start, leaves), gutter.path_parts(segment, start), (start + gutter.width, meets)
            shapes += self._line(
                notes,
                min(notes, key=_weakness),
                route,
                gutter.middle(segment, start),
                starts_at_loop=not is_left,
            )
        for card, place in zip(cards, places, strict=True):
            shapes.append(card.at(widest - card.width if is_left else gutter.width, place.top))
        width, top = widest + gutter.width, min(0, places[0].top)
        group = Group((Group(tuple(shapes), y=-top),), -width if is_left else self._width, top)
        return Block(group, width, self._height - 2 * top)

    def _shelf(self, others: Sequence[Block]) -> Block:
        """The shelf and its line, beneath all else and centred on the frame. It adds no width."""
        left, _, right, bottom = _bounds(others)
        readers = Counter(note.link.system for note in self._shelved)
        sensors = [self._cards.systems[key] for key in sorted(readers, key=lambda key: (-readers[key], key))]
        box = shelf(sensors, self._cards.icons, self._width + 2 * min(-left, right - self._width))
        route = (box.width / 2, 0), (), (box.width / 2, self._height + GAP - bottom - theme.COLUMN_STEM)
        # The loops' cards say which of these a diff has changed.
        look = min(self._shelved, key=_weakness)._replace(change=None)
        shapes = *self._line(self._shelved, look, route, route[0], starts_at_loop=False), box.group
        return box._replace(group=Group(shapes, (self._width - box.width) / 2, bottom + theme.COLUMN_STEM))

    def _line(
        self, notes: Sequence[LinkNote], look: LinkNote, route: Route, middle: Point, starts_at_loop: bool
    ) -> list[Group]:
        """Lines that lie on one another, drawn as `look`'s, with a running loop's on top."""
        self.looks.append(look)
        is_diff = bool(self._sheet.changes)
        return [
            link_line(note, route, middle, starts_at_loop, is_diff, look)
            for note in sorted(notes, key=lambda note: not note.is_off)
        ]


def _weakness(note: LinkNote) -> tuple[object, ...]:
    """Sorts a running loop's links first, a write before a read, and a known link before an assumed one."""
    kind = note.link.kind
    return note.is_off, kind == "observe", "act" in note.assumed, kind == "act", note.assumed


def _bounds(parts: Sequence[Block]) -> tuple[float, float, float, float]:
    """Left, top, right and bottom."""
    return (
        min(part.group.x for part in parts),
        min(part.group.y for part in parts),
        max(part.group.x + part.width for part in parts),
        max(part.group.y + part.height for part in parts),
    )
