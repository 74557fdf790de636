"""Turns drafts into an arrangement: with ids in place of numbers, and cards in the order of their ids."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from looparch_diagram.layout.arrange.graph import DraftPiece
from looparch_diagram.layout.arrange.sizes import Sizes
from looparch_diagram.layout.arrangement import Arrangement, Lane, Piece, Slot


def finished(
    sizes: Sizes, strips: Sequence[Sequence[DraftPiece]], curved: bool = False, keeps_order: bool = False
) -> Arrangement:
    """The arrangement of these strips. With `keeps_order`, no card changes its place."""
    graph = sizes.graph
    link_between = dict(zip((link[:2] for link in graph.links), sizes.wiring.links, strict=True))

    def piece(draft: DraftPiece) -> Piece:
        draft = draft if keeps_order else _in_reading_order(draft, graph.cards)
        lines = {link_between[min(line[0], line[-1]), max(line[0], line[-1])]: line for line in draft.lines}
        passing = {lane: link for link, line in lines.items() for lane in line[1:-1]}
        slots: dict[int, Slot] = {
            slot: Lane(passing[slot], column) if slot in passing else graph.keys[slot]
            for slot, (column, _) in draft.places().items()
        }
        columns = tuple(tuple(slots[slot] for slot in column) for column in draft.columns)
        return Piece(columns, tuple(lines), {slots[slot]: at for slot, at in (draft.centres or {}).items()})

    return Arrangement(tuple(tuple(map(piece, strip)) for strip in strips), curved)


def _in_reading_order(draft: DraftPiece, cards: int) -> DraftPiece:
    """Sorts cards by id wherever that changes no line's course. Slots from `cards` on are lanes."""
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
