"""The arrangement that the search works on: what it is worth, and how cards are lifted out and put back."""

from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from random import Random
from typing import NamedTuple

from looparch_diagram.layout.arrange.graph import Bundle, Graph
from looparch_diagram.layout.arrange.homes import homes_of

LEFT, RIGHT = 0, 1

# A line is worth its link's weight, less this if it has no direction, or runs against the flow.
_TWO_WAY, _AGAINST_FLOW = 0.05, 0.4
# What it costs to leave a loop, or a system, with no line.
_NO_LINE_LOOP, _NO_LINE_SYSTEM = 8.0, 1.5
# Costs for each card's length that a line rises or falls, and that a column runs past its room.
_SLOPE, _OVERFLOW, _STRICT_OVERFLOW = 0.08, 9.0, 200.0
# Costs for each column, and each column's length, that a card stands from its home.
_FROM_HOME_ACROSS, _FROM_HOME_DOWN = 0.2, 1.0
_MOST_LIFTED = 8
_JITTER = 0.6

# The first and last row from which a card could reach a neighbour, that neighbour, the line's worth,
# and how far down its own column the neighbour is, from 0 to 1.
_Reach = tuple[int, int, int, float, float]
# A candidate's `columns`, `column_of`, `row_of`, `filled`, `lines` and `gain`.
_Snapshot = tuple[list[list[int]], list[int], list[int], list[float], list[list[tuple[int, ...]]], float]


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
    # The share of a link's weight that counts beyond a read's. At 0, all links are equal.
    emphasis: float = 1
    # Columns that stay empty.
    closed: Sequence[int] = ()


class Candidate:
    """An arrangement without crossings. Its cards are the bundles, numbered from 0."""

    def __init__(self, graph: Graph, bundles: list[Bundle], lengths: list[float], settings: Settings) -> None:
        # Only `random()` is promised to give the same numbers in every Python.
        self.random = Random(settings.seed)
        self.roll = self.random.random
        members = [card for bundle in bundles for card in bundle.cards]
        self.is_loop = [bundle.cards[0] < graph.loops for bundle in bundles]
        self.has_twins = [len(bundle.cards) > 1 for bundle in bundles]
        self.no_line_cost = [
            _NO_LINE_LOOP * len(bundle.cards) if is_loop else _NO_LINE_SYSTEM
            for bundle, is_loop in zip(bundles, self.is_loop, strict=True)
        ]
        self.length = [sum(lengths[card] for card in bundle.cards) for bundle in bundles]
        self.mean_length = sum(self.length) / len(members)
        self.room = settings.room
        self.overflow = (_STRICT_OVERFLOW if settings.strict_room else _OVERFLOW) / self.mean_length
        weight = 1 / 3 if settings.favours_lines else 1
        self.slope = _SLOPE * settings.room / self.mean_length * weight
        self.across, self.down = _FROM_HOME_ACROSS * weight, _FROM_HOME_DOWN * weight
        homes = homes_of(graph, members, settings.columns, settings.seed)
        self.homes = [homes[bundle.cards[0]] for bundle in bundles]
        # For each card and neighbour, the line's worth with the card on the neighbour's left, and right.
        self.links: list[dict[int, tuple[float, float]]] = [{} for _ in bundles]
        # For each card, the neighbours that a write joins it to.
        self.writes: list[list[int]] = [[] for _ in bundles]
        self._add_links(graph, bundles, settings)
        self.columns: list[list[int]] = [[] for _ in range(settings.columns)]
        self.open = [index for index in range(settings.columns) if index not in settings.closed]
        self.filled = [0.0] * settings.columns
        self.column_of = [-1] * len(bundles)
        self.row_of = [0] * len(bundles)
        # For each side and card, the cards that its lines lead to, from the top.
        self.lines: list[list[tuple[int, ...]]] = [[()] * len(bundles), [()] * len(bundles)]
        # What the lines are worth, with the costs that they spare the cards at their ends.
        self.gain = 0.0

    def _add_links(self, graph: Graph, bundles: list[Bundle], settings: Settings) -> None:
        local = {bundle.cards[0]: index for index, bundle in enumerate(bundles)}
        against = _TWO_WAY if settings.favours_lines else _AGAINST_FLOW
        losses = {"act": (0, against), "observe": (against, 0), "both": (_TWO_WAY, _TWO_WAY)}
        for loop, system, kind in graph.links:
            if loop not in local or system not in local:
                continue
            one, other = local[loop], local[system]
            twins, only_system = bundles[one]
            if only_system not in (None, system):
                continue
            weight = sum(1 + settings.emphasis * (graph.weights[twin, system] - 1) for twin in twins)
            left, right = (weight - loss * len(twins) for loss in losses[kind])
            self.links[one][other], self.links[other][one] = (left, right), (right, left)
            if kind != "observe":
                self.writes[one].append(other)
                self.writes[other].append(one)

    def snapshot(self) -> _Snapshot:
        columns, lines = [column[:] for column in self.columns], [side[:] for side in self.lines]
        return columns, self.column_of[:], self.row_of[:], self.filled[:], lines, self.gain

    def restore(self, snapshot: _Snapshot) -> None:
        self.columns, self.column_of, self.row_of, self.filled, self.lines, self.gain = snapshot

    def worth(self) -> float:
        """The part of the score that is quick to tell: the lines, and columns that are too long."""
        room = self.room
        return self.gain - self.overflow * sum([filled - room for filled in self.filled if filled > room])

    def looks(self) -> float:
        """The rest of the score: level lines, and cards near their homes."""
        depth, homes = [0.0] * len(self.length), self.homes
        across = down = slope = 0.0
        for index, column in enumerate(self.columns):
            rows, left = len(column), self.lines[LEFT]
            for row, card in enumerate(column):
                depth[card] = at = (row + 0.5) / rows
                home_column, home_depth = homes[card]
                across += abs(index - home_column)
                down += abs(at - home_depth)
                for other in left[card]:
                    slope += abs(at - depth[other])
        return -self.across * across - self.down * down - self.slope * slope

    def lift_some(self) -> list[int]:
        roll, (left, right) = self.roll, self.lines
        wanted = 2 + int(roll() * (_MOST_LIFTED - 1))
        first = int(roll() * len(self.length))
        # A card with no line is lifted with its neighbours, so that it has a chance to get one.
        lifted = [first, *([] if left[first] or right[first] else list(self.links[first])[: wanted - 1])]
        for card in lifted:
            if len(lifted) >= wanted:
                break
            joined = [other for other in left[card] + right[card] if other not in lifted]
            if len(joined) > 1:
                joined.sort(key=lambda _: roll())
            lifted += joined[: wanted - len(lifted)]
        for card in lifted:
            self._lift(card)
        return lifted

    def put_back(self, cards: list[int]) -> None:
        """In a random order, but first the cards that a write joins to one in place, and then a read."""
        cards.sort(key=lambda _: self.roll())
        while cards:
            card = self._first_joined(cards, self.writes)
            if card is None:
                card = self._first_joined(cards, self.links)
            card = cards[0] if card is None else card
            cards.remove(card)
            self._put(card)

    def _first_joined(self, cards: list[int], neighbours: Sequence[Iterable[int]]) -> int | None:
        column_of = self.column_of
        for card in cards:
            for other in neighbours[card]:
                if column_of[other] >= 0:
                    return card
        return None

    def _lift(self, card: int) -> None:
        index, row_of = self.column_of[card], self.row_of
        column = self.columns[index]
        del column[row_of[card]]
        for below in column[row_of[card] :]:
            row_of[below] -= 1
        self.column_of[card] = -1
        self.filled[index] -= self.length[card]
        if self.lines[LEFT][card] or self.lines[RIGHT][card]:
            self.gain -= self.no_line_cost[card]
        for side in (LEFT, RIGHT):
            own, facing = self.lines[side], self.lines[1 - side]
            for other in own[card]:
                place = facing[other].index(card)
                facing[other] = facing[other][:place] + facing[other][place + 1 :]
                self.gain -= self.links[other][card][side]
                if not (facing[other] or own[other]):
                    self.gain -= self.no_line_cost[other]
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
        reaches, by_row = self._reaches(card), self.row_of.__getitem__
        index, row = self._best_place(card, reaches)
        self._insert(card, index, row)
        reached = self._reached(card, reaches.get(index, ()), row)
        if reached:
            self.gain += self.no_line_cost[card]
        for _, _, other, worth, _ in reached:
            side = LEFT if self.column_of[other] < index else RIGHT
            own, facing = self.lines[side], self.lines[1 - side]
            own[card] = tuple(sorted((*own[card], other), key=by_row)) if own[card] else (other,)
            facing[other] = tuple(sorted((*facing[other], card), key=by_row)) if facing[other] else (card,)
            self.gain += worth

    def _reached(self, card: int, reaches: Iterable[_Reach], row: int) -> list[_Reach]:
        """From this row. Twins take only the best on each side."""
        found = [reach for reach in reaches if reach[0] <= row <= reach[1]]
        if not self.has_twins[card]:
            return found
        return list({self.column_of[reach[2]]: reach for reach in sorted(found, key=itemgetter(3))}.values())

    def _reaches(self, card: int) -> dict[int, list[_Reach]]:
        """By column, the rows from which a line could reach each neighbour without crossing another."""
        reaches: dict[int, list[_Reach]] = {}
        columns, row_of, (left, right) = self.columns, self.row_of, self.lines
        for other, (on_left, on_right) in self.links[card].items():
            index = self.column_of[other]
            if index < 0:
                continue
            column, row = columns[index], row_of[other]
            rows = len(column)
            bonus = 0 if left[other] or right[other] else self.no_line_cost[other]
            for beside, lines, worth in ((index - 1, left, on_left), (index + 1, right, on_right)):
                if beside not in self.open or (self.has_twins[other] and lines[other]):
                    continue
                # The nearest lines above and below the neighbour limit where a line to it can run.
                above, below = row - 1, row + 1
                while above >= 0 and not lines[column[above]]:
                    above -= 1
                while below < rows and not lines[column[below]]:
                    below += 1
                first = row_of[lines[column[above]][-1]] + 1 if above >= 0 else 0
                last = row_of[lines[column[below]][0]] if below < rows else len(columns[beside])
                if first <= last:
                    reach = (first, last, other, worth + bonus, (row + 0.5) / rows)
                    reaches.setdefault(beside, []).append(reach)
        return reaches

    def _best_place(self, card: int, reaches: dict[int, list[_Reach]]) -> tuple[int, int]:
        length, home_column = self.length[card], self.homes[card].column
        best_gain, best = -self.no_line_cost[card] - self.across, None
        for index, found in reaches.items():
            base = self.roll() * _JITTER - self.across * abs(index - home_column)
            if (excess := self.filled[index] + length - self.room) > 0:
                base -= self.overflow * min(length, excess)
            most = base
            for reach in found:
                most += reach[3]
            if most > best_gain:
                gain, row = self._best_row(card, found, len(self.columns[index]) + 1)
                if base + gain > best_gain:
                    best_gain, best = base + gain, (index, row)
        return best or self._out_of_the_way(card)

    def _best_row(self, card: int, found: list[_Reach], rows: int) -> tuple[float, int]:
        slope, down, home_depth = self.slope, self.down, self.homes[card].depth
        gains: dict[int, float] = {}
        for first, last, _, worth, depth in found:
            for row in range(first, last + 1):
                at = (row + 0.5) / rows
                so_far = gains[row] if row in gains else -down * abs(at - home_depth)
                gains[row] = so_far + worth - slope * abs(at - depth)
        if self.has_twins[card] and len(found) > 1:
            for row in gains:
                offered = sum(reach[3] for reach in found if reach[0] <= row <= reach[1])
                gains[row] -= offered - sum(reach[3] for reach in self._reached(card, found, row))
        row = max(gains, key=gains.__getitem__)
        return gains[row], row

    def _out_of_the_way(self, card: int) -> tuple[int, int]:
        """At the end of a short column the card is in no line's way."""
        roll, home_column = self.roll, self.homes[card].column

        def cost(index: int) -> float:
            excess = max(0, self.filled[index] + self.length[card] - self.room)
            fullness = self.filled[index] / self.mean_length
            return fullness + self.overflow * excess + 2 * roll() + abs(index - home_column)

        index = min((index for index in self.open if index % 2 == self.is_loop[card]), key=cost)
        return index, len(self.columns[index]) if roll() < 0.5 or not self.links[card] else 0
