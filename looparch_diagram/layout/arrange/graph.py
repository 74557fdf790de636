"""A view reduced to what arranging needs: numbered cards and the links between them.

Arranging speaks of left to right: cards stand in columns, and a line crosses the gutter between two.
A top-to-bottom picture is the same thing with its axes swapped at the very end.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from looparch_diagram.analysis.view import View
from looparch_diagram.model.architecture import LinkKind


class Edge(NamedTuple):
    loop: int
    system: int
    kind: LinkKind


@dataclass(frozen=True)
class Graph:
    """Loops are numbered from 0 and systems after them. Edges are in the order of the view's links."""

    loops: int
    cards: int
    edges: tuple[Edge, ...]
    ids: tuple[str, ...]

    @classmethod
    def of(cls, view: View) -> "Graph":
        loops = {loop.id: index for index, loop in enumerate(view.loops)}
        systems = {system.id: index for index, system in enumerate(view.systems, len(loops))}
        edges = tuple(Edge(loops[link.loop], systems[link.system], link.kind) for link in view.links)
        return cls(len(loops), len(loops) + len(systems), edges, (*loops, *systems))

    @cached_property
    def neighbours(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in range(self.cards)]
        for loop, system, _ in self.edges:
            found[loop].append(system)
            found[system].append(loop)
        return found


class Piece(NamedTuple):
    """Columns of slots, top to bottom, and the lines through them.

    A slot is a card or, when its number is beyond the graph's cards, a lane: the space that a line takes
    in a column that it only passes. A line is its slots from left to right.
    """

    columns: list[list[int]]
    lines: list[tuple[int, ...]]
    # Where Graphviz put the middle of each slot, if it arranged the piece.
    middles: dict[int, float] | None = None


class Metrics(NamedTuple):
    """Sizes to plan with: `breadth` runs with the flow and `length` along a column."""

    loop_breadth: float
    system_breadth: float
    # Of every card, with the gap after it.
    lengths: list[float]
    # The screen's breadth and length, and how much of each the title, legend and margins take.
    screen: tuple[float, float]
    surround: tuple[float, float]
    # Columns cannot all be full: this much more room lets the search keep many more lines.
    slack: float = 1.13

    def zoom(self, breadth: float, length: float) -> float:
        """The scale at which cards that take this much room fill the screen."""
        return min(
            self.screen[0] / (breadth + self.surround[0]), self.screen[1] / (length + self.surround[1])
        )
