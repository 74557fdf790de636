"""The map: totals, a column of groups with their libraries above their callers, and what they share."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from statistics import mean

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.map import cards
from looparch_diagram.layout.map.squares import SIDE, square_shapes
from looparch_diagram.layout.parts.arrows import arrow
from looparch_diagram.layout.parts.page import page
from looparch_diagram.layout.parts.stack import Stack, baseline, glyph_colour
from looparch_diagram.layout.scene import Block, Glyph, Group, Outline, PathPart, Point, Scene, Shape, Text
from looparch_diagram.layout.text import width_of
from looparch_diagram.sheet.map import MapSheet
from looparch_diagram.sheet.map.links import VERBS, MapLink

# Of a card, all but its name. With the widest name, names are still 12 pixels high in a document's column.
_BESIDE_NAME, _LEAST_WIDTH, _GUTTER, _INDENT = 660, 1000, 80, 40
_NARROWEST_NAME, _WIDEST_NAME = 150, 360
_ROW_GAP, _FAMILY_GAP, _SYSTEM_GAP, _BELOW_TOTALS = 7, 16, 12, 20
_PORT_PITCH, _ARC = 11, 26
# The tallest picture whose names are 16 pixels high on a screen, and the tallest for a page.
_TALLEST, _TALLEST_PAGE = theme.SCREEN[1] * cards.NAME.size / 16, 1500
_MOST_LINES_OF_LOOPS = 5
_ALLOWED = {"act": "is allowed to act on", "observe": "is allowed to observe"}


def map_scene(sheet: MapSheet, icons: Mapping[str, Icon], fit: theme.Fit) -> Scene:
    """The map, with as many lines for each card's loops as its height allows."""
    for most_lines in range(_MOST_LINES_OF_LOOPS, 0, -1):
        scene = page(sheet.heading, _Body(sheet, icons, fit, most_lines).block(), _legend(sheet), fit)
        if scene.height <= (_TALLEST_PAGE if fit == "page" else _TALLEST):
            break
    return scene


class _Body:
    """Sizes and places the cards, and gives each line a level at either end."""

    def __init__(self, sheet: MapSheet, icons: Mapping[str, Icon], fit: theme.Fit, most_lines: int) -> None:
        self._sheet, self._lines, self._arcs = sheet, sheet.across, sheet.between("act")
        self._indents = {group.key: _INDENT if group.library else 0 for group in sheet.groups}
        name_width, self._groups, self._tops = self._name_width(), {}, {}
        # With no systems, a screen gives their column to the loops, and a page to larger words.
        column = _GUTTER + cards.SYSTEM_WIDTH if sheet.systems or fit != "page" else 0
        self._width = max(name_width + _BESIDE_NAME + column, _LEAST_WIDTH)
        self._edge = self._width - (column if sheet.systems else _ARC * bool(self._arcs))
        top, family = 0.0, None
        for group in sheet.groups:
            indent = self._indents[group.key]
            badges = [link for link in sheet.badges if link.group == group.key]
            card = cards.group_card(group, badges, self._edge - indent, name_width - indent, most_lines)
            top += _FAMILY_GAP - _ROW_GAP if family and not group.library else 0
            self._groups[group.key], self._tops[group.key] = card, top
            top, family = top + card.height + _ROW_GAP, group.library
        self._length = max(top - _ROW_GAP, 0)
        self._ports = dict(self._group_ports())

        meeting = Counter(link.target for link in self._lines)
        self._systems = [
            cards.system_card(system, icons, (meeting[system.id] + 1) * _PORT_PITCH)
            for system in sheet.systems
        ]
        self._length = max(
            self._length, sum(card.height + _SYSTEM_GAP for card in self._systems) - _SYSTEM_GAP
        )

    def _name_width(self) -> int:
        needs = (
            self._indents[group.key] + width_of(text, font)
            for group in self._sheet.groups
            if group.squares
            for text, font in ((group.name, cards.NAME), *((note, cards.NOTE) for note in group.notes))
        )
        return min(max(ceil(max(needs, default=0)) + 1, _NARROWEST_NAME), _WIDEST_NAME)

    def _group_ports(self) -> Iterator[tuple[tuple[MapLink, str], float]]:
        """The level of each line at a group's right side: rising arcs, lines to systems, falling arcs."""
        ends = defaultdict(list)
        for index, link in enumerate(self._lines):
            ends[link.group].append((0, index, link))
        for link in self._arcs:
            upper, lower = sorted((link.group, link.target), key=self._tops.__getitem__)
            ends[upper].append((1, 0, link))
            ends[lower].append((-1, 0, link))
        for key, found in ends.items():
            levels = _spread(self._tops[key], self._groups[key].height, len(found))
            yield from (((link, key), level) for (*_, link), level in zip(sorted(found), levels, strict=True))

    def _system_tops(self) -> list[float]:
        """Each as near as it can be to the middle of its lines."""
        tops, floor = [], 0.0
        for system, card in zip(self._sheet.systems, self._systems, strict=True):
            middle = mean(self._ports[link, link.group] for link in self._lines if link.target == system.id)
            tops.append(max(middle - card.height / 2, floor))
            floor = tops[-1] + card.height + _SYSTEM_GAP
        ceiling = self._length
        for index in reversed(range(len(tops))):
            tops[index] = min(tops[index], ceiling - self._systems[index].height)
            ceiling = tops[index] - _SYSTEM_GAP
        return tops

    def block(self) -> Block:
        shapes: list[Shape] = [*map(self._call, self._sheet.between("call")), *map(self._arc, self._arcs)]
        left = self._width - cards.SYSTEM_WIDTH
        for system, card, top in zip(self._sheet.systems, self._systems, self._system_tops(), strict=True):
            own = [link for link in self._lines if link.target == system.id]
            shapes += map(self._across, own, _spread(top, card.height, len(own)))
            shapes.append(card.at(left, top))
        shapes += (card.at(self._indents[key], self._tops[key]) for key, card in self._groups.items())
        totals = cards.totals_block(self._sheet.totals, self._width)
        below = totals.height + _BELOW_TOTALS
        others = Stack(0, below + self._length, self._width)
        for fact in self._sheet.others:
            others.skip(_SYSTEM_GAP)
            others.row((fact.glyph or "",), fact.text, cards.WORDS, "ink", glyph_colour(fact))
        return Block(
            Group((totals.group, Group(tuple(shapes), y=below), *others.shapes)), self._width, others.y
        )

    def _across(self, link: MapLink, meets: float) -> Group:
        """A curve between two straight stubs. The first is as long as an arc is wide."""
        leaves, end = self._ports[link, link.group], self._edge + _GUTTER
        first, last = self._edge + (_ARC + 4 if self._arcs else 12), end - 12
        middle = (first + last) / 2
        between = ("L", (first, leaves), "C", (middle, leaves), (middle, meets), (last, meets))
        return _line(link, (self._edge, leaves), between, (end, meets))

    def _call(self, link: MapLink) -> Group:
        """Out of the caller's left side, and up into the library."""
        level, trunk = self._tops[link.group] + self._groups[link.group].height / 2, _INDENT / 2
        bend = ("L", (trunk + theme.CORNER, level), "Q", (trunk, level), (trunk, level - theme.CORNER))
        return _line(
            link, (_INDENT, level), bend, (trunk, self._tops[link.target] + self._groups[link.target].height)
        )

    def _arc(self, link: MapLink) -> Group:
        start, end = self._ports[link, link.group], self._ports[link, link.target]
        near, far, turn = self._edge + _ARC - 8, self._edge + _ARC, 8 if end > start else -8
        between = (
            *("L", (near, start), "Q", (far, start), (far, start + turn)),
            *("L", (far, end - turn), "Q", (far, end), (near, end)),
        )
        return _line(link, (self._edge, start), between, (self._edge, end))


def _spread(top: float, height: float, number: int) -> list[float]:
    """Levels for the ends of so many lines, about the middle of a card's side."""
    pitch = min(_PORT_PITCH, (height - 2 * _PORT_PITCH) / max(number - 1, 1))
    return [top + height / 2 + (index - (number - 1) / 2) * pitch for index in range(number)]


def _line_shapes(link: MapLink, start: Point, between: Sequence[PathPart], end: Point) -> list[Outline]:
    """Its head points the way that information flows. An assumed link is dotted."""
    pen = (
        cards.PENS[link.kind]._replace(dash=theme.ASSUMED_DASH) if link.is_assumed else cards.PENS[link.kind]
    )
    return arrow(start, between, end, (link.kind == "observe", link.kind != "observe"), pen)


def _line(link: MapLink, start: Point, between: Sequence[PathPart], end: Point) -> Group:
    shapes = _line_shapes(link, start, between, end)
    return Group(tuple(shapes), hooks=cards.link_hooks(link, is_badge=False), title=link.tooltip)


def _legend(sheet: MapSheet) -> list[Block]:
    entries = [_entry([], -theme.GLYPH_GAP, "Each mark is a loop:")] if sheet.looks else []
    entries += (_entry(square_shapes(look, 2, -SIDE / 2), SIDE + 4, meaning) for look, meaning in sheet.looks)
    samples = {VERBS[link.kind]: link for link in sheet.links if link.is_line and not link.is_assumed}
    shown = (*sheet.badges, *(link for link in sheet.links if link.is_line))
    samples |= {_ALLOWED[link.kind]: link for link in shown if link.is_assumed}
    for meaning, link in samples.items():
        entries.append(
            _entry(_line_shapes(link, (0, 0), (), (theme.LEGEND_SAMPLE, 0)), theme.LEGEND_SAMPLE, meaning)
        )
    for fact in sheet.legend:
        glyph = Glyph(0, -theme.GLYPH / 2, theme.GLYPH, fact.glyph or "", glyph_colour(fact))
        entries.append(_entry([glyph], theme.GLYPH, fact.text))
    return entries


def _entry(sample: Sequence[Shape], width: float, label: str) -> Block:
    """An entry of the legend, in larger type than other views need, since a page shrinks the map."""
    text = Text(width + theme.GLYPH_GAP, baseline(0, cards.NOTE), label, cards.NOTE, "muted")
    return Block(Group((*sample, text)), text.x + width_of(label, cards.NOTE), theme.LEGEND_ROW)
