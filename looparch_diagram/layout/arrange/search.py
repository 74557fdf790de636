"""Chooses which links stay lines, by searching for the arrangement that keeps the most.

Systems and loops take alternate columns, a line joins neighbouring columns only, and no two lines cross.
Each step lifts out a few connected cards and puts them back where they gain most. A worse result is
kept now and then, less often as the steps run out, so that the search can leave a dead end.
Every card is drawn towards its home, so that after a small edit the search ends in a similar picture.
"""

from math import log
from random import Random
from typing import NamedTuple

from looparch_diagram.layout.arrange.graph import Graph, Piece
from looparch_diagram.layout.arrange.homes import homes_of

# What a line is worth, by whether it runs with the flow, has no direction, or runs against it.
_WITH_FLOW, _TWO_WAY, _AGAINST_FLOW = 1.0, 0.95, 0.7
# What it costs to leave a loop, or a system, with no line.
_BARE_LOOP, _BARE_SYSTEM = 3.0, 1.2
# Costs for each card's length that a line climbs, and that a column runs past the page.
_CLIMB, _OVERFLOW = 0.08, 2.0
# Costs for each column, and each page's length, that a card stands from its home.
_ASTRAY_ACROSS, _ASTRAY_DOWN = 0.2, 1.0
_MOST_LIFTED = 6
_FIRST_HEAT, _LAST_HEAT = 0.6, 0.12
_JITTER = 0.3
_LEFT, _RIGHT = 0, 1

# The first and last slot from which a card could reach a neighbour, that neighbour, the line's worth,
# and how far down its own column the neighbour is, from 0 to 1.
_Reach = tuple[int, int, int, float, float]


class Page(NamedTuple):
    columns: int
    # About how long a column may be.
    room: float
    # The systems that many loops depend on. They go first, since steps are too small to move them far.
    hubs: list[int]
    # Each attempt after the first takes other chances, and cares more for lines than for flow or homes.
    attempt: int = 0


def search(graph: Graph, cards: list[int], lengths: list[float], page: Page, steps: int) -> Piece:
    """The same arguments give the same piece."""
    board = _Board(graph, cards, lengths, page)
    for hub in page.hubs:
        board.put_hub(cards.index(hub))
    board.put_back([index for index, card in enumerate(cards) if card not in page.hubs])
    score = board.score()
    best_score, best = score, board.snapshot()
    for step in range(steps):
        before = board.snapshot()
        # Each step has chances of its own, so that one different choice does not change all later ones.
        board.dice.seed(page.attempt * steps + step)
        board.put_back(board.lift_some())
        heat = _FIRST_HEAT * (_LAST_HEAT / _FIRST_HEAT) ** (step / steps)
        tried = board.score()
        if tried < score + heat * log(1 - board.chance()):
            board.restore(before)
            continue
        score = tried
        if score > best_score:
            best_score, best = score, board.snapshot()
    board.restore(best)
    lines = [
        (cards[card], cards[other]) for card, others in enumerate(board.lines[_RIGHT]) for other in others
    ]
    return Piece([[cards[card] for card in column] for column in board.columns], list(lines))


_Snapshot = tuple[list[list[int]], list[int], list[int], list[float], list[list[tuple[int, ...]]]]


class _Board:
    """An arrangement without crossings. Its cards are numbered from 0."""

    def __init__(self, graph: Graph, cards: list[int], lengths: list[float], page: Page) -> None:
        # Only `random()` is promised to give the same numbers in every Python.
        self.dice = Random(page.attempt)
        self.chance = self.dice.random
        self.is_loop = [card < graph.loops for card in cards]
        self.bare_cost = [_BARE_LOOP if is_loop else _BARE_SYSTEM for is_loop in self.is_loop]
        self.length = [lengths[card] for card in cards]
        self.unit = sum(self.length) / len(cards)
        self.room = page.room
        care = 1 / 3 if page.attempt else 1
        self.climb = _CLIMB * page.room / self.unit * care
        self.across, self.down = _ASTRAY_ACROSS * care, _ASTRAY_DOWN * care
        self.homes = homes_of(graph, cards, page.columns, page.attempt)
        # For each card and neighbour, the line's worth with the card on the neighbour's left, and right.
        self.worth: list[dict[int, tuple[float, float]]] = [{} for _ in cards]
        local = {card: index for index, card in enumerate(cards)}
        against = _TWO_WAY if page.attempt else _AGAINST_FLOW
        worth = {"act": (_WITH_FLOW, against), "observe": (against, _WITH_FLOW)}
        for loop, system, kind in graph.edges:
            if loop in local and system in local:
                left, right = worth.get(kind, (_TWO_WAY, _TWO_WAY))
                self.worth[local[loop]][local[system]] = (left, right)
                self.worth[local[system]][local[loop]] = (right, left)
        self.columns: list[list[int]] = [[] for _ in range(page.columns)]
        self.load = [0.0] * page.columns
        self.column_of = [-1] * len(cards)
        self.slot_of = [0] * len(cards)
        # For each side and card, the cards that its lines lead to, from the top.
        self.lines: list[list[tuple[int, ...]]] = [[()] * len(cards), [()] * len(cards)]

    def snapshot(self) -> _Snapshot:
        columns, lines = [column[:] for column in self.columns], [side[:] for side in self.lines]
        return columns, self.column_of[:], self.slot_of[:], self.load[:], lines

    def restore(self, snapshot: _Snapshot) -> None:
        self.columns, self.column_of, self.slot_of, self.load, self.lines = snapshot

    def score(self) -> float:
        depth = [0.0] * len(self.length)
        total = -_OVERFLOW * sum(load - self.room for load in self.load if load > self.room) / self.unit
        homes, across, down = self.homes, self.across, self.down
        for index, column in enumerate(self.columns):
            for slot, card in enumerate(column):
                depth[card] = at = (slot + 0.5) / len(column)
                home_column, home_depth = homes[card]
                total -= across * abs(index - home_column) + down * abs(at - home_depth)
        left, right = self.lines
        climb, worth = self.climb, self.worth
        for card, others in enumerate(right):
            for other in others:
                total += worth[card][other][_LEFT] - climb * abs(depth[card] - depth[other])
            if not others and not left[card]:
                total -= self.bare_cost[card]
        return total

    def lift_some(self) -> list[int]:
        chance, (left, right) = self.chance, self.lines
        wanted = 2 + int(chance() * (_MOST_LIFTED - 1))
        first = int(chance() * len(self.length))
        # A card with no line takes along the cards that it could have one to.
        lifted = [first, *([] if left[first] or right[first] else list(self.worth[first])[: wanted - 1])]
        for card in lifted:
            if len(lifted) >= wanted:
                break
            joined = [other for other in left[card] + right[card] if other not in lifted]
            lifted += sorted(joined, key=lambda _: chance())[: wanted - len(lifted)]
        for card in lifted:
            self._lift(card)
        return lifted

    def put_back(self, cards: list[int]) -> None:
        """In a random order, but a card with a neighbour on the board goes before one without."""
        cards.sort(key=lambda _: self.chance())
        column_of = self.column_of
        while cards:
            card = next(
                (card for card in cards for other in self.worth[card] if column_of[other] >= 0), cards[0]
            )
            cards.remove(card)
            self._put(card)

    def _lift(self, card: int) -> None:
        index, slot_of = self.column_of[card], self.slot_of
        column = self.columns[index]
        del column[slot_of[card]]
        for below in column[slot_of[card] :]:
            slot_of[below] -= 1
        self.column_of[card] = -1
        self.load[index] -= self.length[card]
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

    def _insert(self, card: int, index: int, slot: int) -> None:
        column, slot_of = self.columns[index], self.slot_of
        for below in column[slot:]:
            slot_of[below] += 1
        column.insert(slot, card)
        self.column_of[card], slot_of[card] = index, slot
        self.load[index] += self.length[card]

    def _put(self, card: int) -> None:
        reaches, slot_of = self._reaches(card), self.slot_of
        index, slot = self._best_place(card, reaches)
        self._insert(card, index, slot)
        for first, last, other, _, _ in reaches.get(index, ()):
            if first <= slot <= last:
                own, facing = self.lines if self.column_of[other] < index else self.lines[::-1]
                own[card] = tuple(sorted((*own[card], other), key=slot_of.__getitem__))
                facing[other] = tuple(sorted((*facing[other], card), key=slot_of.__getitem__))

    def _reaches(self, card: int) -> dict[int, list[_Reach]]:
        """By column, the slots from which a line could reach each neighbour without crossing another."""
        reaches: dict[int, list[_Reach]] = {}
        columns, slot_of, (left, right) = self.columns, self.slot_of, self.lines
        for other, worth in self.worth[card].items():
            index = self.column_of[other]
            if index < 0:
                continue
            column, slot = columns[index], slot_of[other]
            above, below = column[:slot][::-1], column[slot + 1 :]
            depth = (slot + 0.5) / len(column)
            bonus = 0 if left[other] or right[other] else self.bare_cost[other]
            for beside, lines, gain in ((index - 1, left, worth[_LEFT]), (index + 1, right, worth[_RIGHT])):
                if not 0 <= beside < len(columns):
                    continue
                # The nearest lines above and below the neighbour fence it in.
                upper = next(filter(None, map(lines.__getitem__, above)), None)
                lower = next(filter(None, map(lines.__getitem__, below)), None)
                first = slot_of[upper[-1]] + 1 if upper else 0
                last = slot_of[lower[0]] if lower else len(columns[beside])
                if first <= last:
                    reaches.setdefault(beside, []).append((first, last, other, gain + bonus, depth))
        return reaches

    def _best_place(self, card: int, reaches: dict[int, list[_Reach]]) -> tuple[int, int]:
        length, climb, chance = self.length[card], self.climb, self.chance
        (home_column, home_depth), across, down = self.homes[card], self.across, self.down
        best_gain, best = -self.bare_cost[card] - across, None
        for index, found in reaches.items():
            slots = len(self.columns[index]) + 1
            overflow = min(length, self.load[index] + length - self.room)
            base = chance() * _JITTER - (_OVERFLOW * overflow / self.unit if overflow > 0 else 0)
            base -= across * abs(index - home_column)
            gains: dict[int, float] = {}
            for first, last, _, worth, depth in found:
                for slot in range(first, last + 1):
                    at = (slot + 0.5) / slots
                    so_far = gains[slot] if slot in gains else base - down * abs(at - home_depth)
                    gains[slot] = so_far + worth - climb * abs(at - depth)
            slot = max(gains, key=gains.__getitem__)
            if gains[slot] > best_gain:
                best_gain, best = gains[slot], (index, slot)
        if best:
            return best
        # At the end of a short column the card is in no line's way.
        own_kind = range(self.is_loop[card], len(self.columns), 2)
        index = min(
            own_kind, key=lambda index: self.load[index] / self.unit + 2 * chance() + abs(index - home_column)
        )
        return index, len(self.columns[index]) if chance() < 0.5 or not self.worth[card] else 0
