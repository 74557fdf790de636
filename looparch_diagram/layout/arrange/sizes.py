"""How large cards are, and how much room they have. Breadth runs with the flow, and length along a column."""

from collections.abc import Sequence
from functools import cached_property
from math import ceil, inf
from typing import NamedTuple

from looparch_diagram.layout import theme
from looparch_diagram.layout.arrange.graph import Graph
from looparch_diagram.layout.arrangement import Arrangement
from looparch_diagram.sheet.cards import Wiring
from looparch_diagram.sheet.terms import Link, PinnedView

Size = tuple[float, float]

# A loop usually keeps two of its links as lines, and a third now and then.
_USUAL_LINES = 2.2
# A picture may shrink into a document's column until its names are this many pixels high.
_LEAST_PAGE_NAME = 10.6
_PAGE = (theme.PAGE_COLUMN * theme.NAME.size / _LEAST_PAGE_NAME, inf)


class Metrics(NamedTuple):
    loop_breadth: float
    system_breadth: float
    # Of every card by its number, with the gap after it.
    lengths: list[float]
    # The screen's breadth and length, and how much of each the title, legend and margins take.
    # A page is a screen of endless height.
    screen: Size
    margins: Size
    # Columns cannot all be full: this much more room lets the search keep many more lines.
    slack: float = 1.13

    @property
    def is_page(self) -> bool:
        return inf in self.screen

    @property
    def limits_columns(self) -> bool:
        """On a page that flows left to right, there are few columns, of any length."""
        return self.screen[1] == inf

    @property
    def limits_length(self) -> bool:
        """On a page that flows downwards, there is any number of short columns."""
        return self.screen[0] == inf

    @property
    def room(self) -> float:
        """How long a column can be at the scale of 1."""
        return self.screen[1] - self.margins[1]

    def zoom(self, breadth: float, length: float) -> float:
        """The scale at which cards that take this much room fill the screen. On a page, 1 is enough."""
        scale = min(self.screen[0] / (breadth + self.margins[0]), self.screen[1] / (length + self.margins[1]))
        return min(scale, 1) if self.is_page else scale


class Sizes:
    """Estimates for a view, which ignore its words. Who draws the cards overrides `measured` and `zoom`."""

    def __init__(
        self,
        wiring: Wiring,
        downwards: bool = False,
        fit: theme.Fit = "screen",
        pinned: PinnedView | None = None,
    ) -> None:
        # A column that ran across the page would be too wide to read.
        self.wiring = wiring = wiring._replace(is_column=wiring.is_column and not downwards)
        self.graph = Graph.of(wiring)
        self.downwards, self.fit, self.pinned = downwards, fit, pinned
        self._system_width, self._loop_width = theme.card_widths(fit, wiring.has_descriptions)
        # A slide has a screen's shape.
        self.screen: Size = _PAGE if fit == "page" else theme.SCREEN

    def oriented(self, pair: Size) -> Size:
        """From (x, y) to (with the flow, along a column), or back."""
        return (pair[1], pair[0]) if self.downwards else pair

    @cached_property
    def usual(self) -> Metrics:
        extra = theme.USUAL_DESCRIPTION if self.wiring.has_descriptions else 0
        loops = []
        for loop, systems in zip(self.wiring.loops, self.graph.neighbours, strict=False):
            height = theme.USUAL_LOOP + extra + max(0, len(systems) - _USUAL_LINES) * theme.USUAL_BADGE
            loops.append(
                (self._loop_width, height + (theme.USUAL_CONTRACT if loop in self.wiring.governed else 0))
            )
        system = (self._system_width, theme.USUAL_SYSTEM + extra)
        return self.metrics_of(loops + [system] * (self.graph.cards - self.graph.loops))

    def measured(self, badges: Sequence[Link]) -> Metrics:
        """Of the cards as they are with these badges."""
        return self.usual

    def zoom(self, arrangement: Arrangement) -> float:
        """The scale at which the whole picture fits the screen."""
        metrics, columns = self.usual, arrangement.columns
        lengths = dict(zip(self.graph.keys, metrics.lengths, strict=True))
        breadths = {"loop": metrics.loop_breadth, "system": metrics.system_breadth}
        breadth = sum(breadths[column[0].kind] + theme.GUTTER for column in columns) - theme.GUTTER
        return metrics.zoom(breadth, max(sum(lengths[card] for card in column) for column in columns))

    def metrics_of(self, cards: Sequence[Size]) -> Metrics:
        """From the width and height of each card of the graph."""

        def usual_breadth(sizes: list[Size]) -> float:
            return sorted(sizes)[len(sizes) * 9 // 10][0] if sizes else 0

        sizes, loops = [self.oriented(card) for card in cards], self.graph.loops
        unlinked = len(self.wiring.systems) - (self.graph.cards - loops)
        per_row = self.screen[0] // (self._system_width + theme.CARD_GAP)
        below = ceil(unlinked / per_row) * (theme.USUAL_SYSTEM + theme.CARD_GAP)
        margin = theme.PAGE_MARGIN if self.fit == "page" else theme.MARGIN
        return Metrics(
            loop_breadth=usual_breadth(sizes[:loops]),
            system_breadth=usual_breadth(sizes[loops:]),
            lengths=[length + theme.CARD_GAP for _, length in sizes],
            screen=self.oriented(self.screen),
            margins=self.oriented((2 * margin, theme.USUAL_SURROUND + min(below, theme.USUAL_SURROUND))),
        )
