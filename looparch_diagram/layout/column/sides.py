"""Places the cards beside a column, and the ends of their lines."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from looparch_diagram.layout import theme
from looparch_diagram.layout.route.placement import ports_near, spread
from looparch_diagram.layout.theme import COLUMN_GAP as GAP

_Card = TypeVar("_Card", bound=Hashable)


class Place(NamedTuple):
    top: float
    height: float


def length_of(heights: Iterable[float]) -> float:
    return sum(height + GAP for height in heights) - GAP


def place_side(
    loops: Mapping[str, Place], least: Mapping[_Card, float], lines: Sequence[tuple[str, _Card]]
) -> tuple[list[Place], list[tuple[float, float]]]:
    """Where each card of `least` height stands, and where each line meets its loop and its card.

    All come in order from the top. A card reaches from its first loop to its last, so that most lines are
    straight. A side that is longer than the loops overhangs them at both ends.
    """
    of_loop = [[line for line in lines if line[0] == loop] for loop in loops]
    of_card = [[line for line in lines if line[1] == card] for card in least]
    # A loop's lines share its height.
    shares = {
        line: (top + height * index / len(own), top + height * (index + 1) / len(own))
        for own, (top, height) in zip(of_loop, loops.values(), strict=True)
        for index, line in enumerate(own)
    }
    length = length_of(place.height for place in loops.values())
    overhang = max(0, length_of(least.values()) - length) / 2
    spans = [[shares[own[0]][0], shares[own[-1]][1]] for own in of_card]
    places = _places(spans, list(least.values()), -overhang, length + overhang)
    at_card: dict[tuple[str, _Card], float] = {}
    for own, place in zip(of_card, places, strict=True):
        wanted = [sum(shares[line]) / 2 for line in own]
        at_card.update(zip(own, ports_near(wanted, *place, *theme.COLUMN_PORTS), strict=True))
    at_loop = (
        level
        for own, place in zip(of_loop, loops.values(), strict=True)
        for level in ports_near([at_card[line] for line in own], *place, *theme.COLUMN_PORTS)
    )
    return places, [(level, at_card[line]) for line, level in zip(lines, at_loop, strict=True)]


def _places(spans: list[list[float]], least: Sequence[float], low: float, high: float) -> list[Place]:
    """Each is as near to its span as its least height and the others allow."""
    for upper, lower in pairwise(spans):
        if (overlap := upper[1] + GAP - lower[0]) > 0:
            upper[1], lower[0] = upper[1] - overlap / 2, lower[0] + overlap / 2
    spare = [max(0, end - start - needed) for (start, end), needed in zip(spans, least, strict=True)]
    share = min(1, max(0, high - low - length_of(least)) / (sum(spare) or 1))
    heights = [needed + int(more * share) for needed, more in zip(least, spare, strict=True)]
    middles = spread([sum(span) / 2 for span in spans], heights, GAP, low, high)
    return [Place(middle - height / 2, height) for middle, height in zip(middles, heights, strict=True)]
