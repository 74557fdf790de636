"""Puts arranged pieces on one grid of columns, and so gives every card and line its coordinates."""

from itertools import pairwise

from looparch_diagram.layout import theme
from looparch_diagram.layout.arrange.graph import Metrics, Piece
from looparch_diagram.layout.route.gutters import Gutter, Step
from looparch_diagram.layout.route.placement import Stretch, place
from looparch_diagram.layout.scene import Point


class Grid:
    """Points are (with the flow, along a column). `sizes` has each card's breadth and length."""

    def __init__(self, strips: list[list[Piece]], sizes: list[Point], curved: bool, metrics: Metrics) -> None:
        self._sizes = sizes
        self._lengths = {card: length for card, (_, length) in enumerate(sizes)}
        self._gutters: dict[Stretch, tuple[Gutter, float]] = {}
        self.corners: dict[int, Point] = {}
        self.size: Point = (-theme.GUTTER if strips else 0, 0)
        for strip in strips:
            alone = len(strips) == len(strip) == 1
            self._add_strip(strip, self._room(strip[0], metrics) if alone else 0, curved, hurry=not alone)

    def route(self, line: tuple[int, ...]) -> tuple[Point, list[Step], Point]:
        stretches = list(pairwise(line))
        between = []
        for stretch in stretches:
            gutter, start = self._gutters[stretch]
            between += gutter.steps(stretch, start)
        leaves = self._gutters[stretches[0]][0].ports[stretches[0]][0]
        meets = self._gutters[stretches[-1]][0].ports[stretches[-1]][1]
        start_edge = self.corners[line[0]][0] + self._sizes[line[0]][0]
        return (start_edge, leaves), between, (self.corners[line[-1]][0], meets)

    def middle(self, line: tuple[int, ...]) -> Point:
        """A point on the line, within a gutter."""
        gutter, start = self._gutters[line[0], line[1]]
        return gutter.middle((line[0], line[1]), start)

    def _breadth(self, column: list[int]) -> float:
        return max((self._sizes[slot][0] for slot in column if slot in self._lengths), default=0)

    def _room(self, piece: Piece, metrics: Metrics) -> float:
        """How long the columns can be before they, and not the breadth, limit the zoom on a screen."""
        breadth = sum(self._breadth(column) + theme.GUTTER for column in piece.columns if column)
        breadth = max(breadth - theme.GUTTER + metrics.surround[0], metrics.screen[0])
        return breadth * metrics.screen[1] / metrics.screen[0] - metrics.surround[1]

    def _add_strip(self, strip: list[Piece], room: float, curved: bool, hurry: bool) -> None:
        tops: dict[int, float] = {}
        columns: list[list[int]] = [[] for _ in strip[0].columns]
        ports: list[dict[Stretch, tuple[float, float]]] = [{} for _ in columns]
        offset = 0.0
        for piece in strip:
            placement = place(piece, self._lengths, room, hurry)
            tops |= {slot: top + offset for slot, top in placement.tops.items()}
            column_of = {slot: index for index, column in enumerate(piece.columns) for slot in column}
            for slot, index in column_of.items():
                columns[index].append(slot)
            for stretch, (leaves, meets) in placement.ports.items():
                ports[column_of[stretch[0]]][stretch] = (leaves + offset, meets + offset)
            offset += placement.length + theme.PIECE_GAP
        edge, gap = self.size[0], float(theme.GUTTER)
        for column, leaving in zip(columns, ports, strict=True):
            if not column:
                continue
            start, breadth = edge + gap, self._breadth(column)
            for card in filter(self._lengths.__contains__, column):
                self.corners[card] = (start, tops[card])
            gutter = Gutter(leaving, curved)
            edge, gap = start + breadth, gutter.width
            self._gutters |= dict.fromkeys(leaving, (gutter, edge))
        self.size = (edge, max(self.size[1], offset - theme.PIECE_GAP))
