"""The map: totals, a column of groups with their libraries above their callers, and what they share."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from math import ceil
from statistics import mean

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.map import cards
from looparch_diagram.layout.map.squares import SIDE, square_shapes
from looparch_diagram.layout.parts.arrows import arrow
from looparch_diagram.layout.parts.page import page
from looparch_diagram.layout.parts.stack import baseline, glyph_colour
from looparch_diagram.layout.scene import Block, Glyph, Group, Outline, PathPart, Point, Scene, Shape, Text
from looparch_diagram.layout.text import width_of
from looparch_diagram.sheet.map import MapSheet
from looparch_diagram.sheet.map.links import VERBS, MapLink

# The widest body whose names are 12 pixels high in a document's column of 880.
_WIDEST = 880 * cards.NAME.size // 12 - 2 * theme.MARGIN
# A group's card at its widest on a screen, and at its narrowest in a page, which widens with each card.
_SCREEN_CARD, _PAGE_CARD, _PAGE_PER_CARD, _LEAST_WIDTH = 1100, 610, 106, 820
_NARROWEST_NAME, _NAME_SHARE, _GUTTER, _BEFORE_HUB, _INDENT = 130, 0.36, 64, 20, 40
_ROW_GAP, _FAMILY_GAP, _SYSTEM_GAP, _BELOW_TOTALS = 7, 16, 12, 20
_PORT_PITCH, _ARC, _LEFT_ARC, _HUB_REACH = 11, 26, 19.0, 50
# The tallest picture for a screen, and the most that one for a page is higher than wide.
_TALLEST, _TALLEST_PAGE = 1330, 1.22
_MOST_LINES_OF_LOOPS = 5
_ALLOWED = {"act": "is allowed to act on", "observe": "is allowed to observe"}


def map_scene(sheet: MapSheet, icons: Mapping[str, Icon], fit: theme.Fit) -> Scene:
    """The map, with as many lines for each card's loops as its height allows."""
    for most_lines in range(_MOST_LINES_OF_LOOPS, 0, -1):
        scene = page(sheet.heading, _Body(sheet, icons, fit, most_lines).block(), _legend(sheet), fit)
        if scene.height <= (_TALLEST_PAGE * scene.width if fit == "page" else _TALLEST):
            break
    return scene


class _Body:
    """Sizes and places the cards, and gives each line a level at either end."""

    def __init__(self, sheet: MapSheet, icons: Mapping[str, Icon], fit: theme.Fit, most_lines: int) -> None:
        self._sheet, self._lines, self._arcs = sheet, sheet.across, sheet.between("act")
        self._indents = {group.key: _INDENT if group.library else 0 for group in sheet.groups}
        self._groups, self._tops = {}, {}
        columns = [cards.SYSTEM_WIDTH] * bool(sheet.near) + [cards.HUB_WIDTH] * bool(sheet.hub)
        beside = (
            _GUTTER + sum(columns) + _BEFORE_HUB * (len(columns) - 1) if columns else _ARC * bool(self._arcs)
        )
        in_page = max(_PAGE_CARD + beside, _PAGE_PER_CARD * len(sheet.groups), _LEAST_WIDTH)
        self._width = min(in_page if fit == "page" else _SCREEN_CARD + beside, _WIDEST)
        self._edge = self._width - beside
        top, family, name_width = 0.0, None, self._name_width()
        for group in sheet.groups:
            indent = self._indents[group.key]
            badges = [link for link in sheet.badges if link.group == group.key]
            names = None if fit == "page" else name_width - indent
            card = cards.group_card(group, badges, self._edge - indent, names, most_lines)
            top += _FAMILY_GAP - _ROW_GAP if family and not group.library else 0
            self._groups[group.key], self._tops[group.key] = card, top
            top, family = top + card.height + _ROW_GAP, group.library
        self._length = max(top - _ROW_GAP, 0)
        self._ports = dict(self._group_ports())
        self._icons = icons

    def _name_width(self) -> int:
        needs = (
            self._indents[group.key] + width_of(text, font)
            for group in self._sheet.groups
            if group.squares
            for text, font in ((group.name, cards.NAME), *((note, cards.NOTE) for note in group.notes))
        )
        return min(max(ceil(max(needs, default=0)) + 1, _NARROWEST_NAME), ceil(_NAME_SHARE * self._edge))

    def _group_ports(self) -> Iterator[tuple[tuple[MapLink, str], float]]:
        """The level of each line at a group's right side: rising arcs, lines to systems, falling arcs."""
        ends = defaultdict(list)
        for index, link in enumerate(self._lines):
            ends[link.group].append((0, index, link))
        for link in (link for link in self._arcs if not link.is_left):
            upper, lower = sorted((link.group, link.target), key=self._tops.__getitem__)
            ends[upper].append((1, 0, link))
            ends[lower].append((-1, 0, link))
        for key, found in ends.items():
            levels = _spread(self._tops[key], self._groups[key].height, len(found))
            yield from (((link, key), level) for (*_, link), level in zip(sorted(found), levels, strict=True))

    def _near(self) -> Iterator[tuple[list[MapLink], Block | None, float]]:
        """The near systems and the lines that pass between them, each as level with its groups as it can be.

        Each is given as its lines, its card if it has one, and its top.
        """
        systems, items = {system.id: system for system in self._sheet.near}, []
        for _, same in groupby(self._lines, lambda link: link.target if link.target in systems else link):
            lines, card = list(same), None
            levels = [self._ports[link, link.group] for link in lines]
            if system := systems.get(lines[0].target):
                least = levels[-1] - levels[0] + 4 * _PORT_PITCH if len(lines) > 2 else 0
                card = cards.system_card(system, self._icons, cards.SYSTEM_WIDTH, least)
            items.append((lines, card, mean((levels[0], levels[-1])), card.height if card else 0))
        tops, floor = [], 0.0
        for *_, middle, height in items:
            tops.append(max(middle - height / 2, floor))
            floor = tops[-1] + height + _SYSTEM_GAP
        ceiling = max(self._length, sum(height + _SYSTEM_GAP for *_, height in items) - _SYSTEM_GAP)
        for (lines, card, _, height), top in zip(reversed(items), reversed(tops), strict=True):
            yield lines, card, min(top, ceiling - height)
            ceiling = min(top, ceiling - height) - _SYSTEM_GAP

    def block(self) -> Block:
        shapes: list[Shape] = [*map(self._call, self._sheet.between("call")), *map(self._arc, self._arcs)]
        near, far, length, passing = self._edge + _GUTTER, self._width - cards.HUB_WIDTH, self._length, []
        for lines, card, top in reversed(list(self._near())):
            if not card:
                shapes.append(self._across(lines[0], top, far))
                passing.append(top)
                continue
            levels = [self._ports[link, link.group] for link in lines]
            if levels[0] < top + _PORT_PITCH or top + card.height - _PORT_PITCH < levels[-1]:
                levels = _spread(top, card.height, len(lines))
            shapes += (self._across(link, level, near) for link, level in zip(lines, levels, strict=True))
            shapes.append(card.at(near, top))
            length = max(length, top + card.height)
        if self._sheet.hub:
            length = max(length, passing[-1] + _SYSTEM_GAP)
            top, foot = max(passing[0] - _HUB_REACH, 0), min(passing[-1] + _HUB_REACH, length)
            card = cards.hub_card(self._sheet.hub, self._sheet.shared, self._icons, foot - top)
            length = max(length, card.height)
            shapes.append(card.at(far, min(top, length - card.height)))
        shapes += (card.at(self._indents[key], self._tops[key]) for key, card in self._groups.items())
        totals = cards.totals_block(self._sheet.totals, self._width)
        below = totals.height + _BELOW_TOTALS
        return Block(Group((totals.group, Group(tuple(shapes), y=below))), self._width, below + length)

    def _across(self, link: MapLink, meets: float, end: float) -> Group:
        """A curve between two straight stubs. The first is as long as an arc is wide."""
        leaves = self._ports[link, link.group]
        first, last = self._edge + (_ARC + 2 if self._arcs else 12), self._edge + _GUTTER - 12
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
        turn = 8 if self._tops[link.target] > self._tops[link.group] else -8
        if link.is_left:
            start, end = (self._tops[key] + self._groups[key].height / 2 for key in link[:2])
            start, end, edge, near, far = start + turn, end - turn, 0.0, 8 - _LEFT_ARC, -_LEFT_ARC
        else:
            start, end = (self._ports[link, key] for key in link[:2])
            edge, near, far = self._edge, self._edge + _ARC - 8, self._edge + _ARC
        between = (
            *("L", (near, start), "Q", (far, start), (far, start + turn)),
            *("L", (far, end - turn), "Q", (far, end), (near, end)),
        )
        return _line(link, (edge, start), between, (edge, end))


def _spread(top: float, height: float, number: int) -> list[float]:
    """Levels for the ends of so many lines, about the middle of a card's side."""
    pitch = min(_PORT_PITCH, (height - 2 * _PORT_PITCH) / max(number - 1, 1))
    return [top + height / 2 + (index - (number - 1) / 2) * pitch for index in range(number)]


def _line_shapes(link: MapLink, start: Point, between: Sequence[PathPart], end: Point) -> list[Outline]:
    """Its head points the way that information flows. An assumed link is dotted."""
    pen = (
        cards.PENS[link.kind]._replace(dash=theme.ASSUMED_DASH) if link.is_assumed else cards.PENS[link.kind]
    )
    return arrow(start, between, end, (link.kind == "observe" or link.is_mixed, link.kind != "observe"), pen)


def _line(link: MapLink, start: Point, between: Sequence[PathPart], end: Point) -> Group:
    shapes = _line_shapes(link, start, between, end)
    return Group(tuple(shapes), hooks=cards.link_hooks(link, is_badge=False), title=link.tooltip)


def _legend(sheet: MapSheet) -> list[Block]:
    entries = [_entry([], -theme.GLYPH_GAP, "Each mark is a loop:")] if sheet.looks else []
    entries += (_entry(square_shapes(look, 2, -SIDE / 2), SIDE + 4, meaning) for look, meaning in sheet.looks)
    samples = {
        VERBS[link.kind] + " and observes" * link.is_mixed: link
        for link in sheet.lines
        if not link.is_assumed
    }
    samples |= {
        _ALLOWED[link.kind]: link._replace(is_mixed=False)
        for link in (*sheet.badges, *sheet.lines)
        if link.is_assumed
    }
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
