"""Puts cards in the order of their ids, wherever that changes no line's course."""

from collections import defaultdict
from itertools import pairwise

from looparch_diagram.layout.arrange.graph import Piece


def in_reading_order(piece: Piece, cards: int) -> Piece:
    """Slots from `cards` on are lanes, which have no order of their own."""
    ends: dict[int, set[int]] = defaultdict(set)
    for line in piece.lines:
        for left, right in pairwise(line):
            ends[left].add(right)
            ends[right].add(left)
    falling = sum(
        1 if upper > lower else -1
        for column in piece.columns
        for upper, lower in pairwise(slot for slot in column if slot < cards)
        if ends[upper] != ends[lower]
    )
    # Which way up Graphviz puts a picture is chance. The search has its reasons.
    direction = -1 if falling > 0 and piece.middles else 1
    columns = [column[::direction] for column in piece.columns]
    # Cards of one column with lines to the same slots can take each other's places.
    takes_place_of: dict[int, int] = {}
    for column in columns:
        twins = defaultdict(list)
        for slot in column:
            twins[frozenset(ends[slot]) if slot < cards else slot].append(slot)
        for group in twins.values():
            takes_place_of.update(zip(group, sorted(group), strict=True))
    middles = piece.middles and {takes_place_of[slot]: at * direction for slot, at in piece.middles.items()}
    return Piece([[takes_place_of[slot] for slot in column] for column in columns], piece.lines, middles)
