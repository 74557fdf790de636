"""A view reduced to what arranging needs: numbered cards and the links between them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from looparch_diagram.analysis.view import View
from looparch_diagram.model.index import CardKey
from looparch_diagram.model.loop import LinkKind


class NumberedLink(NamedTuple):
    loop: int
    system: int
    kind: LinkKind


@dataclass(frozen=True)
class Graph:
    """Loops are numbered from 0, and the systems that have a link after them. Links keep the view's order."""

    loops: int
    cards: int
    links: tuple[NumberedLink, ...]
    keys: tuple[CardKey, ...]

    @classmethod
    def of(cls, view: View) -> "Graph":
        loops = {key: index for index, key in enumerate(sorted(loop.id for loop in view.loops))}
        linked = sorted({link.system for link in view.links})
        systems = {key: index for index, key in enumerate(linked, len(loops))}
        links = tuple(NumberedLink(loops[link.loop], systems[link.system], link.kind) for link in view.links)
        keys = [CardKey("loop", key) for key in loops] + [CardKey("system", key) for key in systems]
        return cls(len(loops), len(keys), links, tuple(keys))

    @cached_property
    def neighbours(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in range(self.cards)]
        for loop, system, _ in self.links:
            found[loop].append(system)
            found[system].append(loop)
        return found


class Draft(NamedTuple):
    """A `Piece` in numbers. Those past the cards are lanes, and a line is its slots from the left."""

    columns: list[list[int]]
    lines: list[tuple[int, ...]]
    centres: dict[int, float] | None = None

    def places(self) -> dict[int, tuple[int, int]]:
        """The column and the row of each slot."""
        return {slot: (at, row) for at, column in enumerate(self.columns) for row, slot in enumerate(column)}
