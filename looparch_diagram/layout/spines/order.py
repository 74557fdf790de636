"""Which spine each card stands in, in what order, and which links are lines. No two lines cross."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import sqrt
from random import Random
from typing import NamedTuple

from looparch_diagram.sheet.overview import GroupLink, OverviewSheet

# How much a link gains by being a line.
_OBSERVE_WEIGHT, _ACT_WEIGHT, _SENSITIVE_WEIGHT = 1.0, 3.0, 6.0
# The card for all other groups has links of one loop and of hundreds, so there the number counts for more.
_FOLDED_WEIGHT = 0.3
# What each row of the longest column costs, and a line that runs the length of its spine.
_ROW_COST, _SYSTEM_ROW_COST, _SLANT_COST = 0.9, 1.5, 0.5
# A group's card in rows: its heading, and at most this many members.
_HEADING_ROWS, _MOST_MEMBER_ROWS = 4, 8
_STEPS_FOR_A_GROUP, _STEPS_FOR_A_SYSTEM = 30, 6


class Spine(NamedTuple):
    """Names of groups and ids of systems, from the top. `lines` are in that order too, for each side."""

    sides: tuple[list[str], list[str]]
    systems: list[str]
    lines: tuple[list[GroupLink], list[GroupLink]]


def arrange_spines(overview: OverviewSheet, spines: int) -> list[Spine]:
    """Climbs by small changes from groups dealt out in turn. The same overview gives the same spines."""
    search, dice = _Search(overview, spines), Random(0)
    names = [group.name for group in overview.groups]
    sides = [names[index :: 2 * spines] for index in range(2 * spines)]
    systems = search.systems_between(sides)
    best = search.score(sides, systems)
    for _ in range(_STEPS_FOR_A_GROUP * len(names)):
        moved = _changed(sides, dice)
        between = search.systems_between(moved)
        if (score := search.score(moved, between)) > best:
            best, sides, systems = score, moved, between
    for _ in range(_STEPS_FOR_A_SYSTEM * (len(overview.systems) + len(names)) if overview.systems else 0):
        moved = _changed(systems, dice)
        if (score := search.score(sides, moved)) > best:
            best, systems = score, moved
    return list(search.spines(sides, systems))


def _changed(columns: Sequence[list[str]], dice: Random) -> list[list[str]]:
    """With one card moved, or two swapped."""
    changed = [list(column) for column in columns]
    places = [(column, row) for column in changed for row in range(len(column))]
    column, row = dice.choice(places)
    if dice.random() < 0.5:
        other, other_row = dice.choice(places)
        column[row], other[other_row] = other[other_row], column[row]
    else:
        card, other = column.pop(row), dice.choice(changed)
        other.insert(dice.randint(0, len(other)), card)
    return changed


class _Search:
    """`sides` are the columns of groups, two for each spine, and `systems` the columns between them."""

    def __init__(self, overview: OverviewSheet, spines: int) -> None:
        self._spines, self._systems = spines, [system.id for system in overview.systems]
        self._rows = {g.name: _HEADING_ROWS + min(len(g.members), _MOST_MEMBER_ROWS) for g in overview.groups}
        loops = len(overview.loops)
        folded = {group.name for group in overview.groups if group.folded}
        sensitive = {system.id for system in overview.systems if system.sensitive}
        self._links: dict[str, list[tuple[GroupLink, float]]] = defaultdict(list)
        for link in overview.links:
            weight = _SENSITIVE_WEIGHT if link.system in sensitive else _ACT_WEIGHT
            weight = _OBSERVE_WEIGHT if link.kind == "observe" else weight
            share = len(link.shares[0].members) / loops
            weight *= 1 + share
            if link.group in folded:
                weight *= _FOLDED_WEIGHT * sqrt(len(link.shares[0].members))
            self._links[link.group].append((link, weight))

    def systems_between(self, sides: Sequence[list[str]]) -> list[list[str]]:
        """Each in the spine that wants it most, at the mean height of its groups there."""
        pulls: dict[str, dict[int, list[tuple[float, float]]]] = defaultdict(lambda: defaultdict(list))
        for index, side in enumerate(sides):
            for row, group in enumerate(side):
                for link, weight in self._links[group]:
                    pulls[link.system][index // 2].append(((row + 0.5) / len(side), weight))
        placed, sizes = [], Counter[int]()
        for system in sorted(self._systems, key=lambda system: system not in pulls):
            if wants := pulls.get(system):
                total, spine = max((sum(weight for _, weight in each), at) for at, each in wants.items())
                height = sum(height * weight for height, weight in wants[spine]) / total
            else:
                spine, height = min(range(self._spines), key=sizes.__getitem__), 1.0
            sizes[spine] += 1
            placed.append((height, system, spine))
        return [[system for _, system, at in sorted(placed) if at == spine] for spine in range(self._spines)]

    def score(self, sides: Sequence[list[str]], systems: Sequence[list[str]]) -> float:
        gain = sum(self._lines(side, systems[index // 2])[0] for index, side in enumerate(sides))
        longest = max(sum(self._rows[group] for group in side) for side in sides)
        return gain - _ROW_COST * longest - _SYSTEM_ROW_COST * max(map(len, systems))

    def spines(self, sides: Sequence[list[str]], systems: Sequence[list[str]]) -> Iterator[Spine]:
        for left, between, right in zip(sides[::2], systems, sides[1::2], strict=True):
            if not left:
                left, right = right, left
            yield Spine(
                (left, right), between, (self._lines(left, between)[1], self._lines(right, between)[1])
            )

    def _lines(self, side: Sequence[str], systems: Sequence[str]) -> tuple[float, list[GroupLink]]:
        """The heaviest run of links that only ever goes down in both columns, and its weight."""
        rows: Mapping[str, int] = {system: row for row, system in enumerate(systems)}
        # For each system, the best run so far that ends at it.
        weights = [0.0] * len(systems)
        runs: list[list[GroupLink]] = [[] for _ in systems]
        for index, group in enumerate(side):
            near = [
                (rows[link.system], weight, link)
                for link, weight in self._links[group]
                if link.system in rows
            ]
            for row, weight, link in sorted(near):
                before = weights.index(max(weights[: row + 1]))
                slant = abs((index + 0.5) / len(side) - (row + 0.5) / len(systems))
                weights[row], runs[row] = (
                    weights[before] + weight - _SLANT_COST * slant,
                    [*runs[before], link],
                )
        return (max(weights), runs[weights.index(max(weights))]) if systems else (0, [])
