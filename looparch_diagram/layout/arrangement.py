"""Which card stands in which column, and which links are lines. It has ids, and no words or shapes.

Columns run from left to right. A top-to-bottom picture is the same with its axes swapped at the very end.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from looparch_diagram.sheet.terms import CardKey, Link, ends


class Lane(NamedTuple):
    """The space that a line takes in a column that it only passes."""

    link: Link
    column: int


Slot = CardKey | Lane


@dataclass(frozen=True)
class Piece:
    """Columns of slots, each from the top, and the links that are lines between them."""

    columns: tuple[tuple[Slot, ...], ...]
    lines: tuple[Link, ...]
    # How far down Graphviz put each slot, if it arranged the piece. Placement starts from there.
    centres: Mapping[Slot, float] = field(default_factory=dict, hash=False)

    @cached_property
    def column_of(self) -> dict[Slot, int]:
        return {slot: index for index, column in enumerate(self.columns) for slot in column}

    @cached_property
    def courses(self) -> dict[Link, tuple[Slot, ...]]:
        """The slots of each line, from left to right."""
        courses: dict[Link, tuple[Slot, ...]] = {}
        for link in self.lines:
            left, right = sorted(ends(link), key=self.column_of.__getitem__)
            passed = range(self.column_of[left] + 1, self.column_of[right])
            courses[link] = (left, *(Lane(link, column) for column in passed), right)
        return courses


@dataclass(frozen=True)
class Arrangement:
    """Strips side by side, each of pieces one above the other. All but the largest views are one piece.

    A link of the view that is no line is a badge. A system with no link stands in no column.
    """

    strips: tuple[tuple[Piece, ...], ...]
    # Lines that cross are drawn as curves, which the eye can follow through a crossing.
    curved: bool = False

    @property
    def columns(self) -> list[list[CardKey]]:
        """The cards of the whole picture, whatever their pieces."""
        stacked = chain(*(zip(*(piece.columns for piece in strip), strict=True) for strip in self.strips))
        columns = ([slot for slot in chain(*parts) if isinstance(slot, CardKey)] for parts in stacked)
        return [column for column in columns if column]

    @cached_property
    def lines(self) -> dict[Link, tuple[Slot, ...]]:
        """Each link that is a line, with its slots from left to right."""
        return {link: course for piece in chain(*self.strips) for link, course in piece.courses.items()}

    def badges(self, links: Iterable[Link]) -> list[Link]:
        return [link for link in links if link not in self.lines]
