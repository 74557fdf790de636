"""The map: totals, a column of groups with their libraries above their callers, and what they share."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from math import ceil

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.map import cards
from looparch_diagram.layout.map.squares import SIDE, square_shapes
from looparch_diagram.layout.parts.arrows import arrow
from looparch_diagram.layout.parts.page import page
from looparch_diagram.layout.parts.stack import baseline, glyph_colour
from looparch_diagram.layout.scene import (
    Block,
    Box,
    Glyph,
    Group,
    Outline,
    PathPart,
    Point,
    Scene,
    Shape,
    Text,
)
from looparch_diagram.layout.text import width_of
from looparch_diagram.sheet.cards import SystemCard
from looparch_diagram.sheet.map import MapSheet
from looparch_diagram.sheet.map.links import VERBS, MapLink
from looparch_diagram.sheet.map.systems import FRAME

# A group's card at its widest on a screen, and at its narrowest in a page, which widens with each card.
# Beside a frame, the widest leaves names of 12.7 pixels in a document's column.
_SCREEN_CARD, _PAGE_CARD, _PAGE_PER_CARD, _LEAST_WIDTH = 1100, 610, 98, 820
_NARROWEST_NAME, _NAME_SHARE, _GUTTER, _INDENT = 130, 0.36, 64, 40
_ROW_GAP, _FAMILY_GAP, _SYSTEM_GAP, _BELOW_TOTALS = 7, 16, 12, 20
_PORT_PITCH, _ARC, _LEFT_ARC = 11, 26, 19.0
# The tallest picture for a screen, and the most that one for a page is higher than wide.
_TALLEST, _TALLEST_PAGE = 1330, 1.22
_MOST_LINES_OF_LOOPS, _MARK_PITCH = 5, 28
_ALLOWED = {"act": "is allowed to act on", "observe": "is allowed to observe"}


def map_scene(sheet: MapSheet, icons: Mapping[str, Icon], fit: theme.Fit) -> Scene:
    """The map, with as many lines for each card's loops as its height allows, or as cost it no height."""
    scenes, legend = [], _legend(sheet)
    for most_lines in range(_MOST_LINES_OF_LOOPS, 0, -1):
        scene = page(sheet.heading, _Body(sheet, icons, fit, most_lines).block(), legend, fit)
        if scene.height <= (_TALLEST_PAGE * scene.width if fit == "page" else _TALLEST):
            return scene
        scenes.append(scene)
    return min(scenes, key=lambda scene: scene.height)


class _Body:
    """Sizes and places the cards, and gives each line a level at either end."""

    def __init__(self, sheet: MapSheet, icons: Mapping[str, Icon], fit: theme.Fit, most_lines: int) -> None:
        self._sheet, self._lines, self._arcs = sheet, sheet.across, sheet.between("act")
        self._indents = {group.key: _INDENT if group.library else 0 for group in sheet.groups}
        self._groups, self._tops = {}, {}
        self._system_width = cards.FRAME_WIDTH if sheet.held else cards.SYSTEM_WIDTH
        beside = _GUTTER + self._system_width if sheet.column else _ARC * bool(self._arcs)
        in_page = max(_PAGE_CARD + beside, _PAGE_PER_CARD * len(sheet.groups), _LEAST_WIDTH)
        self._width = in_page if fit == "page" else _SCREEN_CARD + beside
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
            height, middle = self._groups[key].height, self._middle(key)
            pitch = min(_PORT_PITCH, (height - 2 * _PORT_PITCH) / max(len(found) - 1, 1))
            for index, (*_, link) in enumerate(sorted(found)):
                yield (link, key), middle + (index - (len(found) - 1) / 2) * pitch

    def _middle(self, key: str) -> float:
        return self._tops[key] + self._groups[key].height / 2

    def _system(self, system: SystemCard, room: float) -> tuple[list[MapLink], Block, float]:
        """Its lines, its card, and the top that suits them. The frame grows as far as it has `room`."""
        lines = [link for link in self._lines if link.target == system.id]
        first, last = lines[0], lines[-1]
        if system.id == FRAME:
            top, foot = self._tops[first.group], self._tops[last.group] + self._groups[last.group].height
            card = cards.frame_card(system, self._sheet.held, self._icons, min(foot - top, room))
        else:
            top, foot = self._ports[first, first.group], self._ports[last, last.group]
            least = foot - top + 4 * _PORT_PITCH if len(lines) > 2 else 0
            card = cards.system_card(system, self._icons, self._system_width, least)
        return lines, card, (top + foot - card.height) / 2

    def _column(self) -> Iterator[tuple[list[MapLink], Block, float]]:
        """Each system's lines, card and top, from the lowest, as level with its groups as it can be."""
        others = (self._system(system, 0)[1] for system in self._sheet.column if system.id != FRAME)
        room = self._length - sum(card.height + _SYSTEM_GAP for card in others)
        placed, floor = [], 0.0
        for lines, card, top in (self._system(system, room) for system in self._sheet.column):
            placed.append((lines, card, max(top, floor)))
            floor = max(top, floor) + card.height + _SYSTEM_GAP
        ceiling = max(self._length, sum(card.height + _SYSTEM_GAP for _, card, _ in placed) - _SYSTEM_GAP)
        for lines, card, top in reversed(placed):
            yield lines, card, min(top, ceiling - card.height)
            ceiling = min(top, ceiling - card.height) - _SYSTEM_GAP

    def block(self) -> Block:
        shapes: list[Shape] = [*map(self._call, self._sheet.between("call")), *map(self._arc, self._arcs)]
        length = self._length
        for lines, card, top in reversed(list(self._column())):
            for index, link in enumerate(lines):
                highest = top + (index + 1.5) * _PORT_PITCH
                lowest = top + card.height - (len(lines) - index + 0.5) * _PORT_PITCH
                shapes.append(self._across(link, min(max(self._ports[link, link.group], highest), lowest)))
            shapes.append(card.at(self._edge + _GUTTER, top))
            length = max(length, top + card.height)
        shapes += (card.at(self._indents[key], self._tops[key]) for key, card in self._groups.items())
        totals = cards.totals_block(self._sheet.totals, self._width)
        below = totals.height + _BELOW_TOTALS
        return Block(Group((totals.group, Group(tuple(shapes), y=below))), self._width, below + length)

    def _across(self, link: MapLink, meets: float) -> Group:
        """A curve between two straight stubs. The first is as long as an arc is wide."""
        leaves = self._ports[link, link.group]
        first, last = self._edge + (_ARC + 2 if self._arcs else 12), self._edge + _GUTTER - 12
        middle = (first + last) / 2
        between = ("L", (first, leaves), "C", (middle, leaves), (middle, meets), (last, meets))
        return _line(link, (self._edge, leaves), between, (self._edge + _GUTTER, meets))

    def _call(self, link: MapLink) -> Group:
        """Out of the caller's left side, and up into the library."""
        level, trunk = self._middle(link.group), _INDENT / 2
        bend = ("L", (trunk + theme.CORNER, level), "Q", (trunk, level), (trunk, level - theme.CORNER))
        return _line(
            link, (_INDENT, level), bend, (trunk, self._tops[link.target] + self._groups[link.target].height)
        )

    def _arc(self, link: MapLink) -> Group:
        turn = 8 if self._tops[link.target] > self._tops[link.group] else -8
        if link.is_left:
            start, end = map(self._middle, link[:2])
            start, end, edge, near, far = start + turn, end - turn, 0.0, 8 - _LEFT_ARC, -_LEFT_ARC
        else:
            start, end = (self._ports[link, key] for key in link[:2])
            edge, near, far = self._edge, self._edge + _ARC - 8, self._edge + _ARC
        between = (
            *("L", (near, start), "Q", (far, start), (far, start + turn)),
            *("L", (far, end - turn), "Q", (far, end), (near, end)),
        )
        return _line(link, (edge, start), between, (edge, end))


def _line_shapes(link: MapLink, start: Point, between: Sequence[PathPart], end: Point) -> list[Outline]:
    """An arrow whose head points the way that information flows. An assumed link is dotted."""
    pen = (
        cards.PENS[link.kind]._replace(dash=theme.ASSUMED_DASH) if link.is_assumed else cards.PENS[link.kind]
    )
    return arrow(start, between, end, (link.kind == "observe" or link.is_mixed, link.kind != "observe"), pen)


def _line(link: MapLink, start: Point, between: Sequence[PathPart], end: Point) -> Group:
    shapes = _line_shapes(link, start, between, end)
    return Group(tuple(shapes), hooks=cards.link_hooks(link, is_badge=False), title=link.tooltip)


def _legend(sheet: MapSheet) -> list[Block]:
    entries = [_entry([], -theme.GLYPH_GAP, "Each mark is a loop:")] if sheet.looks else []
    for looks, meaning in sheet.looks:
        marks = (square_shapes(look, 2 + index * _MARK_PITCH, -SIDE / 2) for index, look in enumerate(looks))
        entries.append(_entry([*chain(*marks)], SIDE + 4 + (len(looks) - 1) * _MARK_PITCH, meaning))
    for meaning, link in {_meaning(link): link for link in sheet.lines}.items():
        arrow_shapes = _line_shapes(link, (0, 0), (), (theme.LEGEND_SAMPLE, 0))
        entries.append(_entry(arrow_shapes, theme.LEGEND_SAMPLE, meaning))
    if dotted := next((link for link in sheet.badges if link.is_assumed), None):
        box = Box(
            0, -SIDE / 2, theme.LEGEND_SAMPLE, SIDE, theme.BADGE_RADIUS, "badge", cards.badge_pen(dotted)
        )
        entries.append(_entry([box], theme.LEGEND_SAMPLE, _meaning(dotted)))
    for fact in sheet.legend:
        glyph = Glyph(0, -theme.GLYPH / 2, theme.GLYPH, fact.glyph or "", glyph_colour(fact))
        entries.append(_entry([glyph], theme.GLYPH, fact.text))
    return entries


def _meaning(link: MapLink) -> str:
    if link.is_assumed:
        return _ALLOWED[link.kind] + " and observe" * link.is_mixed
    return VERBS[link.kind] + " and observes" * link.is_mixed


def _entry(sample: Sequence[Shape], width: float, label: str) -> Block:
    """An entry of the legend, in larger type than other views need, since a page shrinks the map."""
    text = Text(width + theme.GLYPH_GAP, baseline(0, cards.NOTE), label, cards.NOTE, "muted")
    return Block(Group((*sample, text)), text.x + width_of(label, cards.NOTE), theme.LEGEND_ROW)
