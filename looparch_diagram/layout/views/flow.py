"""The flow view: cards in columns, joined by lines, with badges for the links that would tangle."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain
from math import ceil

from looparch_diagram.analysis.view import View
from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.arrange.all_lines import arrange_all_lines, is_tangled
from looparch_diagram.layout.arrange.graph import Graph, Metrics, Piece
from looparch_diagram.layout.arrange.order import in_reading_order
from looparch_diagram.layout.arrange.ranks import rank
from looparch_diagram.layout.arrange.star import arrange_star, is_star
from looparch_diagram.layout.arrange.strategy import (
    LARGEST_WHOLE,
    arrange_with_badges,
    clean_arrangements,
    legible_zoom,
)
from looparch_diagram.layout.parts.cards import LINK_GLYPHS, MARK_GLYPHS, ROLE_KINDS, Cards, badge
from looparch_diagram.layout.parts.page import frame_entry, glyph_entry, legend_entry, page
from looparch_diagram.layout.parts.unlinked import with_unlinked
from looparch_diagram.layout.route.grid import Grid
from looparch_diagram.layout.route.gutters import arrow
from looparch_diagram.layout.route.placement import side_needed
from looparch_diagram.layout.scene import Block, Box, Glyph, Group, Point, Scene, Shape
from looparch_diagram.model.architecture import Link, LinkKind, Role
from looparch_diagram.progress import Progress

# Below this scale a second, tighter arrangement is always worth its time.
_LEAST_ZOOM, _LEAST_SLACK = 0.47, 1.04
_LINE_MEANINGS: dict[LinkKind, str] = {"observe": "Loop observes", "act": "Loop acts on", "both": "Both"}
_ROLE_MEANINGS: dict[Role, str] = {"sensor": "Sensor: observed", "actuator": "Actuator: acted on"}


def flow_scene(
    view: View,
    icons: Mapping[str, Icon],
    *,
    all_lines: bool,
    downwards: bool,
    descriptions: bool,
    progress: Progress,
) -> Scene:
    flow = _Flow(Cards(view.by_id(), icons, descriptions), downwards)
    if not flow.graph.cards:
        return flow.scene([])
    graph, metrics = flow.graph, flow.metrics
    if all_lines:
        progress("Arranging", 0, 1)
        piece = arrange_all_lines(graph, metrics, rank(graph))
        return flow.scene([[piece]], curved=is_tangled(piece))
    legible = legible_zoom(graph.cards)
    for piece in clean_arrangements(graph, metrics):
        if _zoom(scene := flow.scene([[piece]])) >= legible:
            return scene
    if is_star(graph):
        return flow.scene([[arrange_star(graph, flow.measured([]))]])
    strips = arrange_with_badges(graph, metrics, progress)
    scene = flow.scene(strips)
    if _zoom(scene) >= max(legible, _LEAST_ZOOM) or graph.cards > LARGEST_WHOLE:
        return scene
    # Long names and many triggers make cards much larger than was planned for.
    tighter = flow.measured(strips)._replace(slack=_LEAST_SLACK)
    return max(scene, flow.scene(arrange_with_badges(graph, tighter, progress)), key=_zoom)


def _zoom(scene: Scene) -> float:
    return min(theme.SCREEN[0] / scene.width, theme.SCREEN[1] / scene.height)


class _Flow:
    """Turns an arrangement into shapes."""

    def __init__(self, cards: Cards, downwards: bool) -> None:
        self.cards, self.view, self.downwards = cards, cards.view, downwards
        linked = {link.system for link in self.view.links}
        self.systems = tuple(system for system in self.view.systems if system.id in linked)
        self.shelved = [cards.system(system) for system in self.view.systems if system.id not in linked]
        self.graph = Graph.of(replace(self.view, systems=self.systems))

    def turned(self, pair: Point) -> Point:
        """Between (x, y) and (with the flow, along a column), in either direction."""
        return (pair[1], pair[0]) if self.downwards else pair

    @cached_property
    def metrics(self) -> Metrics:
        extra = theme.USUAL_DESCRIPTION * self.cards.descriptions
        system = self.turned((self.cards.usual_system_width, theme.USUAL_SYSTEM + extra))
        # A loop usually keeps two of its links as lines, and a third now and then.
        badges = (max(0, len(self.graph.neighbours[loop]) - 2.2) for loop in range(self.graph.loops))
        heights = (
            theme.USUAL_LOOP
            + extra
            + number * theme.USUAL_BADGE
            + theme.USUAL_CONTRACT * bool(loop._contract)
            for number, loop in zip(badges, self.view.loops, strict=True)
        )
        loops = [self.turned((self.cards.usual_loop_width, height)) for height in heights]
        return self._metrics_of(loops, [system] * len(self.systems))

    def measured(self, strips: list[list[Piece]]) -> Metrics:
        """From the cards as they are drawn in an arrangement, or with no badge if there is none."""
        badges = [link for link, line in self._lines(strips).items() if strips and not line]
        sizes = [self.turned((block.width, block.height)) for block in self._blocks(badges, [])]
        return self._metrics_of(sizes[: self.graph.loops], sizes[self.graph.loops :])

    def _metrics_of(self, loops: list[Point], systems: list[Point]) -> Metrics:
        def usual_breadth(sizes: list[Point]) -> float:
            return sorted(sizes)[len(sizes) * 9 // 10][0] if sizes else 0

        across = theme.SCREEN[0] // (self.cards.usual_system_width + theme.CARD_GAP)
        shelf = ceil(len(self.shelved) / across) * (theme.USUAL_SYSTEM + theme.CARD_GAP)
        return Metrics(
            loop_breadth=usual_breadth(loops),
            system_breadth=usual_breadth(systems),
            lengths=[length + theme.CARD_GAP for _, length in loops + systems],
            screen=self.turned(theme.SCREEN),
            surround=self.turned((2 * theme.MARGIN, theme.USUAL_SURROUND + min(shelf, theme.USUAL_SURROUND))),
        )

    def _lines(self, strips: list[list[Piece]]) -> dict[Link, tuple[int, ...] | None]:
        lines = {frozenset((line[0], line[-1])): line for piece in chain(*strips) for line in piece.lines}
        edges = zip(self.view.links, self.graph.edges, strict=True)
        return {link: lines.get(frozenset(edge[:2])) for link, edge in edges}

    def scene(self, strips: list[list[Piece]], curved: bool = False) -> Scene:
        strips = [[in_reading_order(piece, self.graph.cards) for piece in strip] for strip in strips]
        drawn = self._lines(strips)
        badges = [link for link, line in drawn.items() if line is None]
        blocks = self._blocks(badges, [line for line in drawn.values() if line])
        sizes = [self.turned((block.width, block.height)) for block in blocks]
        grid = Grid(strips, sizes, curved, self.metrics)
        shapes: list[Shape] = [self._line(link, line, grid) for link, line in drawn.items() if line]
        shapes += [block.at(*self.turned(grid.corners[card])) for card, block in enumerate(blocks)]
        body = with_unlinked(Block(Group(tuple(shapes)), *self.turned(grid.size)), self.shelved)
        return page(self.view, body, self._legend(bool(badges)) if blocks or self.shelved else [])

    def _blocks(self, badges: list[Link], lines: list[tuple[int, ...]]) -> list[Block]:
        leaving, meeting = Counter(line[0] for line in lines), Counter(line[-1] for line in lines)
        least = [
            self.turned((0, side_needed(max(leaving[card], meeting[card]))))
            for card in range(self.graph.cards)
        ]
        by_loop = defaultdict(list)
        for link in badges:
            by_loop[link.loop].append(link)
        by_system = Counter(link.system for link in badges)
        loops = [
            self.cards.loop(loop, by_loop[loop.id], least[card]) for card, loop in enumerate(self.view.loops)
        ]
        systems = enumerate(self.systems, len(loops))
        return loops + [
            self.cards.system(system, by_system[system.id], least[card]) for card, system in systems
        ]

    def _line(self, link: Link, line: tuple[int, ...], grid: Grid) -> Group:
        start, between, end = grid.route(line)
        start, end = self.turned(start), self.turned(end)
        between = [step if isinstance(step, str) else self.turned(step) for step in between]
        at_loop, at_system = link.kind != "act", link.kind != "observe"
        heads = (at_loop, at_system) if line[0] < self.graph.loops else (at_system, at_loop)
        mark, pen = self.view.marks.get(link), theme.LINK_PENS[link.kind]
        if mark:
            pen = pen._replace(colour=mark, width=pen.width + 1)
        elif self.view.marks:
            pen = pen._replace(colour="muted")
        shapes: list[Shape] = [*arrow(start, between, end, heads, pen)]
        if mark:
            x, y = self.turned(grid.middle(line))
            radius = theme.MARK_SIZE / 2
            disc = Box(x - radius, y - radius, theme.MARK_SIZE, theme.MARK_SIZE, radius, "page")
            shapes += [disc, Glyph(disc.x, disc.y, theme.MARK_SIZE, MARK_GLYPHS[mark], mark)]
        return Group(
            tuple(shapes), hooks=self.cards.link_hooks(link, False), title=self.cards.link_title(link)
        )

    def _legend(self, has_badges: bool) -> list[Block]:
        entries = [
            frame_entry("system", theme.SYSTEM_PEN, 3, "System"),
            frame_entry("loop", theme.LOOP_PEN, 8, "Loop"),
        ]
        for kind, meaning in _LINE_MEANINGS.items():
            pen = theme.LINK_PENS[kind]._replace(colour="muted") if self.view.marks else theme.LINK_PENS[kind]
            sample = arrow((0, 0), (), (theme.LEGEND_SAMPLE, 0), (kind == "both", True), pen)
            entries.append(legend_entry(sample, theme.LEGEND_SAMPLE, meaning))
        entries += [
            glyph_entry(LINK_GLYPHS[ROLE_KINDS[role]], ROLE_KINDS[role], text)
            for role, text in _ROLE_MEANINGS.items()
        ]
        if has_badges:
            example = badge(
                "Badge", theme.BADGE_PENS["act"]._replace(colour="muted"), theme.LOOP_WIDTH, theme.SMALL
            )
            meaning = "A link named on the loop's card, in place of a line"
            entries.append(legend_entry([example.at(0, -example.height / 2)], example.width, meaning))
        marks = set(self.view.marks.values())
        return entries + [
            glyph_entry([glyph], mark, mark.capitalize())
            for mark, glyph in MARK_GLYPHS.items()
            if mark in marks
        ]
