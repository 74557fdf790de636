"""Puts cards in the order of their ids, wherever that changes no line's course."""

from collections import defaultdict
from itertools import pairwise

from looparch_diagram.layout.arrange.graph import DraftPiece


def in_reading_order(draft: DraftPiece, cards: int) -> DraftPiece:
    """Slots from `cards` on are lanes, which have no order of their own."""
    ends: dict[int, set[int]] = defaultdict(set)
    for line in draft.lines:
        for left, right in pairwise(line):
            ends[left].add(right)
            ends[right].add(left)
    out_of_order = sum(
        1 if upper > lower else -1
        for column in draft.columns
        for upper, lower in pairwise(slot for slot in column if slot < cards)
        if ends[upper] != ends[lower]
    )
    # Graphviz may give a picture either way up, so turn it over if that sorts more ids. The search's
    # result stays as it is, with its cards near their homes.
    direction = -1 if out_of_order > 0 and draft.centres else 1
    columns = [column[::direction] for column in draft.columns]
    # Cards of one column with lines to the same slots can take each other's places.
    takes_place_of: dict[int, int] = {}
    for column in columns:
        alike = defaultdict(list)
        for slot in column:
            alike[frozenset(ends[slot]) if slot < cards else slot].append(slot)
        for group in alike.values():
            takes_place_of.update(zip(group, sorted(group), strict=True))
    centres = draft.centres and {takes_place_of[slot]: at * direction for slot, at in draft.centres.items()}
    return DraftPiece([[takes_place_of[slot] for slot in column] for column in columns], draft.lines, centres)
