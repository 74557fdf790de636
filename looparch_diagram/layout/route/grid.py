"""Puts arranged pieces on one grid of columns, and so gives every card and line its coordinates."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import inf

from looparch_diagram.layout import theme
from looparch_diagram.layout.arrange.sizes import Metrics
from looparch_diagram.layout.arrangement import Arrangement, Piece, Slot
from looparch_diagram.layout.route.gutters import Gutter
from looparch_diagram.layout.route.placement import Segment, place
from looparch_diagram.layout.scene import PathPart, Point


class Grid:
    """Points are (with the flow, along a column). `sizes` has each card's breadth and length."""

    def __init__(self, arrangement: Arrangement, sizes: Mapping[Slot, Point], metrics: Metrics) -> None:
        self._sizes, self._curved, strips = sizes, arrangement.curved, arrangement.strips
        self._most_breadth = metrics.screen[0] - metrics.margins[0] if metrics.limits_columns else inf
        self._from_top = metrics.limits_columns
        self._lengths = {card: length for card, (_, length) in sizes.items()}
        self._gutters: dict[Segment, tuple[Gutter, float]] = {}
        self.corners: dict[Slot, Point] = {}
        self.size: Point = (-theme.GUTTER if strips else 0, 0)
        for strip in strips:
            alone = len(strips) == len(strip) == 1
            self._add_strip(strip, self._room(strip[0], metrics) if alone else 0, quick=not alone)

    def route(self, line: Sequence[Slot]) -> tuple[Point, list[PathPart], Point]:
        segments = list(pairwise(line))
        between = []
        for segment in segments:
            gutter, start = self._gutters[segment]
            between += gutter.path_parts(segment, start)
        leaves = self._gutters[segments[0]][0].ports[segments[0]][0]
        meets = self._gutters[segments[-1]][0].ports[segments[-1]][1]
        start_edge = self.corners[line[0]][0] + self._sizes[line[0]][0]
        return (start_edge, leaves), between, (self.corners[line[-1]][0], meets)

    def middle(self, line: Sequence[Slot]) -> Point:
        """A point on the line, within a gutter."""
        gutter, start = self._gutters[line[0], line[1]]
        return gutter.middle((line[0], line[1]), start)

    def _breadth(self, column: Sequence[Slot]) -> float:
        return max((self._sizes[slot][0] for slot in column if slot in self._lengths), default=0)

    def _room(self, piece: Piece, metrics: Metrics) -> float:
        """How long the columns can be before they, and not the breadth, limit the zoom on a screen."""
        if metrics.is_page:
            return 0
        breadth = sum(self._breadth(column) + theme.GUTTER for column in piece.columns if column)
        breadth = max(breadth - theme.GUTTER + metrics.margins[0], metrics.screen[0])
        return breadth * metrics.screen[1] / metrics.screen[0] - metrics.margins[1]

    def _widest_gutter(
        self, columns: Sequence[Sequence[Slot]], ports: Sequence[Mapping[Segment, tuple[float, float]]]
    ) -> float:
        """On a page the gutters share what the cards leave, and the widest give way first."""
        if self._most_breadth == inf:
            return inf
        spare = self._most_breadth - sum(map(self._breadth, columns))
        wanted = [
            Gutter(leaving, self._curved).width
            for column, leaving in zip(columns, ports, strict=True)
            if column
        ]
        widths = sorted(wanted[:-1], reverse=True)
        while widths and widths[-1] * len(widths) <= spare:
            spare -= widths.pop()
        return max(spare // len(widths), theme.GUTTER) if widths else inf

    def _add_strip(self, strip: Sequence[Piece], room: float, quick: bool) -> None:
        tops: dict[Slot, float] = {}
        columns: list[list[Slot]] = [[] for _ in strip[0].columns]
        ports: list[dict[Segment, tuple[float, float]]] = [{} for _ in columns]
        offset = 0.0
        for piece in strip:
            placement = place(piece, self._lengths, room, quick, self._from_top)
            tops |= {slot: top + offset for slot, top in placement.tops.items()}
            for slot, index in piece.column_of.items():
                columns[index].append(slot)
            for segment, (leaves, meets) in placement.ports.items():
                ports[piece.column_of[segment[0]]][segment] = (leaves + offset, meets + offset)
            offset += placement.length + theme.PIECE_GAP
        edge, gap = self.size[0], float(theme.GUTTER)
        widest = self._widest_gutter(columns, ports)
        for column, leaving in zip(columns, ports, strict=True):
            if not column:
                continue
            start, breadth = edge + gap, self._breadth(column)
            for card in filter(self._lengths.__contains__, column):
                self.corners[card] = (start, tops[card])
            gutter = Gutter(leaving, self._curved, widest)
            edge, gap = start + breadth, gutter.width
            self._gutters |= dict.fromkeys(leaving, (gutter, edge))
        self.size = (edge, max(self.size[1], offset - theme.PIECE_GAP))
