"""The flow view: cards in columns, joined by lines, with badges for the links that would tangle."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache

from looparch_diagram.analysis.view import View
from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.arrange.sizes import Metrics, Sizes
from looparch_diagram.layout.arrange.strategy import arrange
from looparch_diagram.layout.arrangement import Arrangement, Slot
from looparch_diagram.layout.parts.cards import LINK_GLYPHS, MARK_GLYPHS, ROLE_KINDS, Cards, badge
from looparch_diagram.layout.parts.page import frame_entry, glyph_entry, legend_entry, page
from looparch_diagram.layout.parts.unlinked import with_unlinked
from looparch_diagram.layout.route.grid import Grid
from looparch_diagram.layout.route.gutters import arrow
from looparch_diagram.layout.route.placement import side_needed
from looparch_diagram.layout.scene import Block, Box, Glyph, Group, Scene, Shape
from looparch_diagram.model.index import CardKey
from looparch_diagram.model.loop import Link, LinkKind
from looparch_diagram.model.system import Role
from looparch_diagram.progress import Progress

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
    fit: str = "screen",
) -> Scene:
    flow = _Flow(view, icons, descriptions, downwards, fit)
    return flow.scene(arrange(flow, all_lines, progress))


class _Flow(Sizes):
    """Turns an arrangement into shapes, and so can tell its true sizes."""

    def __init__(
        self, view: View, icons: Mapping[str, Icon], descriptions: bool, downwards: bool, fit: str
    ) -> None:
        super().__init__(view, descriptions, downwards, fit)
        self.cards = Cards(self.view, icons, descriptions)
        linked = {link.system for link in view.links}
        self.unlinked = [self.cards.system(system) for system in self.view.systems if system.id not in linked]
        # The arrangement that is chosen has usually been drawn already, for its zoom.
        self.scene = cache(self._scene)

    def measured(self, badges: Sequence[Link]) -> Metrics:
        return self.metrics_of([(block.width, block.height) for block in self._blocks(badges, []).values()])

    def zoom(self, arrangement: Arrangement) -> float:
        scene = self.scene(arrangement)
        return min(self.screen[0] / scene.width, self.screen[1] / scene.height)

    def _scene(self, arrangement: Arrangement) -> Scene:
        lines, badges = arrangement.lines, arrangement.badges(self.view)
        blocks = self._blocks(badges, lines.values())
        sizes = {card: self.oriented((block.width, block.height)) for card, block in blocks.items()}
        grid = Grid(arrangement, sizes, self.usual)
        shapes = [self._line(link, lines[link], grid) for link in self.view.links if link in lines]
        shapes += [block.at(*self.oriented(grid.corners[card])) for card, block in blocks.items()]
        body = with_unlinked(Block(Group(tuple(shapes)), *self.oriented(grid.size)), self.unlinked)
        return page(self.view, body, self._legend(bool(badges)) if blocks or self.unlinked else [])

    def _blocks(self, badges: Sequence[Link], lines: Collection[Sequence[Slot]]) -> dict[Slot, Block]:
        leaving, meeting = Counter(line[0] for line in lines), Counter(line[-1] for line in lines)
        by_loop = defaultdict(list)
        for link in badges:
            by_loop[link.loop].append(link)
        by_system = Counter(link.system for link in badges)

        def block(card: CardKey) -> Block:
            least = self.oriented((0, side_needed(max(leaving[card], meeting[card]))))
            if card.kind == "loop":
                return self.cards.loop(self.cards.loops[card.id], by_loop[card.id], least)
            return self.cards.system(self.cards.systems[card.id], by_system[card.id], least)

        return {card: block(card) for card in self.graph.keys}

    def _line(self, link: Link, line: Sequence[Slot], grid: Grid) -> Group:
        start, between, end = grid.route(line)
        start, end = self.oriented(start), self.oriented(end)
        between = [part if isinstance(part, str) else self.oriented(part) for part in between]
        at_loop, at_system = link.kind != "act", link.kind != "observe"
        heads = (at_loop, at_system) if line[0] == CardKey("loop", link.loop) else (at_system, at_loop)
        mark, pen = self.view.marks.get(link), theme.LINK_PENS[link.kind]
        if mark:
            pen = pen._replace(colour=mark, width=pen.width + 1)
        elif self.view.marks:
            pen = pen._replace(colour="muted")
        shapes: list[Shape] = [*arrow(start, between, end, heads, pen)]
        if mark:
            x, y = self.oriented(grid.middle(line))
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
