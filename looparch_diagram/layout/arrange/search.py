"""Chooses which links stay lines, by searching for the arrangement that keeps the most.

Systems and loops take alternate columns, a line joins neighbouring columns only, and no two lines cross.
Each step lifts out a few connected cards and puts them back where they gain most. A worse result is
kept now and then, less often as the steps run out, so that the search can leave a dead end.
Every card is drawn towards its home, so that after a small edit the search ends in a similar picture.
"""

from collections.abc import Iterable, Mapping
from itertools import product
from math import log
from operator import itemgetter
from random import Random
from typing import NamedTuple

from looparch_diagram.layout.arrange.bundles import Bundle, bundles_of
from looparch_diagram.layout.arrange.graph import Draft, Graph
from looparch_diagram.layout.arrange.homes import homes_of

# What a line is worth, by whether it runs with the flow, has no direction, or runs against it.
_WITH_FLOW, _TWO_WAY, _AGAINST_FLOW = 1.0, 0.95, 0.7
# What it costs to leave a loop, or a system, with no line.
_NO_LINE_LOOP, _NO_LINE_SYSTEM = 3.0, 1.2
# Costs for each card's length that a line rises or falls, and that a column runs past its room.
_SLOPE, _OVERFLOW, _STRICT_OVERFLOW = 0.08, 2.0, 100.0
# Costs for each column, and each column's length, that a card stands from its home.
_FROM_HOME_ACROSS, _FROM_HOME_DOWN = 0.2, 1.0
_MOST_LIFTED = 6
_FIRST_TEMPERATURE, _LAST_TEMPERATURE = 0.6, 0.12
_JITTER = 0.3
_LEFT, _RIGHT = 0, 1

# The first and last row from which a card could reach a neighbour, that neighbour, the line's worth,
# and how far down its own column the neighbour is, from 0 to 1.
_Reach = tuple[int, int, int, float, float]


class Settings(NamedTuple):
    columns: int
    # About how long a column may be.
    room: float
    # The systems that many loops depend on. They go first, since steps are too small to move them far.
    hubs: list[int]
    anchors: Mapping[int, int] = {}
    seed: int = 0
    # Whether more lines matter more than the flow's direction, level lines, and cards near their homes.
    favours_lines: bool = False
    # Whether no line is worth a column that runs past its room.
    strict_room: bool = False


def search(graph: Graph, cards: list[int], lengths: list[float], settings: Settings, steps: int) -> Draft:
    """The same arguments give the same draft."""
    bundles = bundles_of(graph, cards, lengths, settings.room, settings.anchors)
    candidate = _Candidate(graph, bundles, lengths, settings)
    hubs = [bundles.index(Bundle((hub,))) for hub in settings.hubs]
    for hub in hubs:
        candidate.put_hub(hub)
    candidate.put_back([card for card in range(len(bundles)) if card not in hubs])
    score = candidate.score()
    best_score, best = score, candidate.snapshot()
    for step in range(steps):
        before = candidate.snapshot()
        # Each step has a seed of its own, so that one different choice does not change all later ones.
        candidate.random.seed(settings.seed * steps + step)
        candidate.put_back(candidate.lift_some())
        temperature = _FIRST_TEMPERATURE * (_LAST_TEMPERATURE / _FIRST_TEMPERATURE) ** (step / steps)
        tried = candidate.score()
        if tried < score + temperature * log(1 - candidate.roll()):
            candidate.restore(before)
            continue
        score = tried
        if score > best_score:
            best_score, best = score, candidate.snapshot()
    candidate.restore(best)
    lines: list[tuple[int, ...]] = [
        line
        for card, others in enumerate(candidate.lines[_RIGHT])
        for other in others
        for line in product(bundles[card].cards, bundles[other].cards)
    ]
    return Draft(
        [[card for at in column for card in bundles[at].cards] for column in candidate.columns], lines
    )


# A candidate's `columns`, `column_of`, `row_of`, `filled` and `lines`.
_Snapshot = tuple[list[list[int]], list[int], list[int], list[float], list[list[tuple[int, ...]]]]


class _Candidate:
    """An arrangement without crossings. Its cards are the bundles, numbered from 0."""

    def __init__(self, graph: Graph, bundles: list[Bundle], lengths: list[float], settings: Settings) -> None:
        cards, sizes = [bundle.cards[0] for bundle in bundles], [len(bundle.cards) for bundle in bundles]
        self.is_bundle = [size > 1 for size in sizes]
        # Only `random()` is promised to give the same numbers in every Python.
        self.random = Random(settings.seed)
        self.roll = self.random.random
        self.is_loop = [card < graph.loops for card in cards]
        self.no_line_cost = [
            _NO_LINE_LOOP * size if card < graph.loops else _NO_LINE_SYSTEM
            for card, size in zip(cards, sizes, strict=True)
        ]
        self.length = [sum(lengths[card] for card in bundle.cards) for bundle in bundles]
        self.mean_length = sum(self.length) / sum(sizes)
        self.room = settings.room
        self.overflow = _STRICT_OVERFLOW if settings.strict_room else _OVERFLOW
        weight = 1 / 3 if settings.favours_lines else 1
        self.slope = _SLOPE * settings.room / self.mean_length * weight
        self.across, self.down = _FROM_HOME_ACROSS * weight, _FROM_HOME_DOWN * weight
        homes = homes_of(
            graph, [card for bundle in bundles for card in bundle.cards], settings.columns, settings.seed
        )
        self.homes = [homes[card] for card in cards]
        # For each card and neighbour, the line's worth with the card on the neighbour's left, and right.
        self.worth: list[dict[int, tuple[float, float]]] = [{} for _ in cards]
        local = {card: index for index, card in enumerate(cards)}
        against = _TWO_WAY if settings.favours_lines else _AGAINST_FLOW
        worth = {"act": (_WITH_FLOW, against), "observe": (against, _WITH_FLOW)}
        for loop, system, kind in graph.links:
            if loop in local and system in local and bundles[local[loop]].only_system in (None, system):
                twins = bundles[local[loop]].cards
                extra = sum(graph.weights[twin, system] - 1 for twin in twins)
                left, right = (len(twins) * flow + extra for flow in worth.get(kind, (_TWO_WAY, _TWO_WAY)))
                self.worth[local[loop]][local[system]] = (left, right)
                self.worth[local[system]][local[loop]] = (right, left)
        self.columns: list[list[int]] = [[] for _ in range(settings.columns)]
        self.filled = [0.0] * settings.columns
        self.column_of = [-1] * len(cards)
        self.row_of = [0] * len(cards)
        # For each side and card, the cards that its lines lead to, from the top.
        self.lines: list[list[tuple[int, ...]]] = [[()] * len(cards), [()] * len(cards)]

    def snapshot(self) -> _Snapshot:
        columns, lines = [column[:] for column in self.columns], [side[:] for side in self.lines]
        return columns, self.column_of[:], self.row_of[:], self.filled[:], lines

    def restore(self, snapshot: _Snapshot) -> None:
        self.columns, self.column_of, self.row_of, self.filled, self.lines = snapshot

    def score(self) -> float:
        depth = [0.0] * len(self.length)
        excess = sum(filled - self.room for filled in self.filled if filled > self.room)
        total = -self.overflow * excess / self.mean_length
        homes, across, down = self.homes, self.across, self.down
        for index, column in enumerate(self.columns):
            for row, card in enumerate(column):
                depth[card] = at = (row + 0.5) / len(column)
                home_column, home_depth = homes[card]
                total -= across * abs(index - home_column) + down * abs(at - home_depth)
        left, right = self.lines
        slope, worth = self.slope, self.worth
        for card, others in enumerate(right):
            for other in others:
                total += worth[card][other][_LEFT] - slope * abs(depth[card] - depth[other])
            if not others and not left[card]:
                total -= self.no_line_cost[card]
        return total

    def lift_some(self) -> list[int]:
        roll, (left, right) = self.roll, self.lines
        wanted = 2 + int(roll() * (_MOST_LIFTED - 1))
        first = int(roll() * len(self.length))
        # A card with no line is lifted with its neighbours, so that it has a chance to get one.
        lifted = [first, *([] if left[first] or right[first] else list(self.worth[first])[: wanted - 1])]
        for card in lifted:
            if len(lifted) >= wanted:
                break
            joined = [other for other in left[card] + right[card] if other not in lifted]
            lifted += sorted(joined, key=lambda _: roll())[: wanted - len(lifted)]
        for card in lifted:
            self._lift(card)
        return lifted

    def put_back(self, cards: list[int]) -> None:
        """In a random order, but a card with a neighbour in place goes before one without."""
        cards.sort(key=lambda _: self.roll())
        column_of = self.column_of
        while cards:
            joining = (card for card in cards for other in self.worth[card] if column_of[other] >= 0)
            card = next(joining, cards[0])
            cards.remove(card)
            self._put(card)

    def _lift(self, card: int) -> None:
        index, row_of = self.column_of[card], self.row_of
        column = self.columns[index]
        del column[row_of[card]]
        for below in column[row_of[card] :]:
            row_of[below] -= 1
        self.column_of[card] = -1
        self.filled[index] -= self.length[card]
        for own, facing in (self.lines, self.lines[::-1]):
            for other in own[card]:
                place = facing[other].index(card)
                facing[other] = facing[other][:place] + facing[other][place + 1 :]
            own[card] = ()

    def put_hub(self, card: int) -> None:
        """Near its home, with a column of loops on each side, and apart from the other hubs."""
        inner = range(2, len(self.columns) - 1, 2)
        index = min(inner, key=lambda i: abs(i - self.homes[card].column) + 2 * len(self.columns[i]))
        self._insert(card, index, len(self.columns[index]))

    def _insert(self, card: int, index: int, row: int) -> None:
        column, row_of = self.columns[index], self.row_of
        for below in column[row:]:
            row_of[below] += 1
        column.insert(row, card)
        self.column_of[card], row_of[card] = index, row
        self.filled[index] += self.length[card]

    def _put(self, card: int) -> None:
        reaches, row_of = self._reaches(card), self.row_of
        index, row = self._best_place(card, reaches)
        self._insert(card, index, row)
        for _, _, other, _, _ in self._reached(card, reaches.get(index, ()), row):
            own, facing = self.lines if self.column_of[other] < index else self.lines[::-1]
            own[card] = tuple(sorted((*own[card], other), key=row_of.__getitem__))
            facing[other] = tuple(sorted((*facing[other], card), key=row_of.__getitem__))

    def _reached(self, card: int, reaches: Iterable[_Reach], row: int) -> Iterable[_Reach]:
        """A bundle takes only the best on each side."""
        found = [reach for reach in reaches if reach[0] <= row <= reach[1]]
        if not self.is_bundle[card]:
            return found
        return {self.column_of[reach[2]]: reach for reach in sorted(found, key=itemgetter(3))}.values()

    def _reaches(self, card: int) -> dict[int, list[_Reach]]:
        """By column, the rows from which a line could reach each neighbour without crossing another."""
        reaches: dict[int, list[_Reach]] = {}
        columns, row_of, (left, right) = self.columns, self.row_of, self.lines
        for other, worth in self.worth[card].items():
            index = self.column_of[other]
            if index < 0:
                continue
            column, row = columns[index], row_of[other]
            above, below = column[:row][::-1], column[row + 1 :]
            depth = (row + 0.5) / len(column)
            bonus = 0 if left[other] or right[other] else self.no_line_cost[other]
            for beside, lines, gain in ((index - 1, left, worth[_LEFT]), (index + 1, right, worth[_RIGHT])):
                if not 0 <= beside < len(columns) or (self.is_bundle[other] and lines[other]):
                    continue
                # The nearest lines above and below the neighbour limit where a line to it can run.
                upper = next(filter(None, map(lines.__getitem__, above)), None)
                lower = next(filter(None, map(lines.__getitem__, below)), None)
                first = row_of[upper[-1]] + 1 if upper else 0
                last = row_of[lower[0]] if lower else len(columns[beside])
                if first <= last:
                    reaches.setdefault(beside, []).append((first, last, other, gain + bonus, depth))
        return reaches

    def _best_place(self, card: int, reaches: dict[int, list[_Reach]]) -> tuple[int, int]:
        length, slope, roll = self.length[card], self.slope, self.roll
        (home_column, home_depth), across, down = self.homes[card], self.across, self.down
        best_gain, best = -self.no_line_cost[card] - across, None
        for index, found in reaches.items():
            rows = len(self.columns[index]) + 1
            overflow = min(length, self.filled[index] + length - self.room)
            base = roll() * _JITTER - (self.overflow * overflow / self.mean_length if overflow > 0 else 0)
            base -= across * abs(index - home_column)
            gains: dict[int, float] = {}
            for first, last, _, worth, depth in found:
                for row in range(first, last + 1):
                    at = (row + 0.5) / rows
                    so_far = gains[row] if row in gains else base - down * abs(at - home_depth)
                    gains[row] = so_far + worth - slope * abs(at - depth)
            if self.is_bundle[card]:
                gains = {
                    row: base
                    - down * abs((row + 0.5) / rows - home_depth)
                    + sum(
                        worth - slope * abs((row + 0.5) / rows - depth)
                        for *_, worth, depth in self._reached(card, found, row)
                    )
                    for row in gains
                }
            row = max(gains, key=gains.__getitem__)
            if gains[row] > best_gain:
                best_gain, best = gains[row], (index, row)
        if best:
            return best
        # At the end of a short column the card is in no line's way.
        own_kind = range(self.is_loop[card], len(self.columns), 2)
        fullness = [filled / self.mean_length for filled in self.filled]
        index = min(own_kind, key=lambda index: fullness[index] + 2 * roll() + abs(index - home_column))
        return index, len(self.columns[index]) if roll() < 0.5 or not self.worth[card] else 0
