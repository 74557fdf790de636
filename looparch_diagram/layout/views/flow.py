"""The flow view: cards in columns, joined by lines, with badges for the links that would tangle."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.arrange.column import is_one_column
from looparch_diagram.layout.arrange.sizes import Metrics, Sizes
from looparch_diagram.layout.arrangement import Arrangement, Slot
from looparch_diagram.layout.parts.cards import Cards
from looparch_diagram.layout.parts.legend import flow_legend
from looparch_diagram.layout.parts.lines import link_line
from looparch_diagram.layout.parts.page import page
from looparch_diagram.layout.parts.unlinked import with_unlinked
from looparch_diagram.layout.route.grid import Grid
from looparch_diagram.layout.route.placement import side_needed
from looparch_diagram.layout.scene import Block, Group, Scene
from looparch_diagram.layout.views.column import Column
from looparch_diagram.sheet.cards import LinkNote
from looparch_diagram.sheet.flow import FlowSheet
from looparch_diagram.sheet.terms import CardKey, Link, PinnedView


class Flow(Sizes):
    """Turns an arrangement into shapes, and so can tell its true sizes."""

    def __init__(
        self,
        sheet: FlowSheet,
        icons: Mapping[str, Icon],
        downwards: bool,
        fit: theme.Fit,
        pinned: PinnedView | None,
    ) -> None:
        super().__init__(sheet.wiring, downwards, fit, pinned)
        self._sheet, self.cards = sheet, Cards(sheet, icons, fit)
        linked = {link.system for link in sheet.links}
        self.unlinked = [self.cards.system(system) for system in sheet.systems if system.id not in linked]
        # The arrangement that is chosen has usually been drawn already, for its zoom.
        self.scene = cache(self._scene)

    def measured(self, badges: Sequence[Link]) -> Metrics:
        return self.metrics_of([(block.width, block.height) for block in self._blocks(badges, []).values()])

    def zoom(self, arrangement: Arrangement) -> float:
        scene = self.scene(arrangement)
        return min(self.screen[0] / scene.width, self.screen[1] / scene.height)

    def _scene(self, arrangement: Arrangement) -> Scene:
        if self.wiring.is_column and is_one_column(
            [column[0].kind == "loop" for column in arrangement.columns]
        ):
            column = Column(self._sheet, arrangement, self.cards.icons)
            return self._page(column.block(), column.looks, is_column=True)
        lines, badges = arrangement.lines, arrangement.badges(self.wiring.links)
        blocks = self._blocks(badges, lines.values())
        sizes = {card: self.oriented((block.width, block.height)) for card, block in blocks.items()}
        grid = Grid(arrangement, sizes, self.usual)
        shapes = [self._line(link, lines[link], grid) for link in self.wiring.links if link in lines]
        shapes += [block.at(*self.oriented(grid.corners[card])) for card, block in blocks.items()]
        body = Block(Group(tuple(shapes)), *self.oriented(grid.size))
        return self._page(body, [self._sheet.links[link] for link in lines])

    def _page(self, body: Block, lines: Sequence[LinkNote], is_column: bool = False) -> Scene:
        body = with_unlinked(body, self.unlinked)
        return page(self._sheet.heading, body, flow_legend(self._sheet, lines, body, is_column), self.fit)

    def _blocks(self, badges: Sequence[Link], lines: Collection[Sequence[Slot]]) -> dict[Slot, Block]:
        leaving, meeting = Counter(line[0] for line in lines), Counter(line[-1] for line in lines)
        by_loop, by_system = defaultdict(list), defaultdict(list)
        for link in badges:
            by_loop[link.loop].append(link)
            by_system[link.system].append(link)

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
        middle, starts_at_loop = self.oriented(grid.middle(line)), line[0] == CardKey("loop", link.loop)
        note, is_diff = self._sheet.links[link], bool(self._sheet.changes)
        return link_line(note, (start, between, end), middle, starts_at_loop, is_diff)
