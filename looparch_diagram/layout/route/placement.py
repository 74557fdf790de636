"""Slides slots along their columns, and lines along their cards' sides, until lines run straight."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from looparch_diagram.layout import theme
from looparch_diagram.layout.arrange.graph import Piece

_ROUNDS, _ROUNDS_WHEN_LARGE, _LARGE = 24, 10, 400
# A faint pull towards the middle keeps unconnected parts together.
_GRAVITY = 0.0004
_LANE_PULL = 4.0
_ALL_BUT_STRAIGHT = 4.0

# A line's passage through one gutter: the slots on its left and on its right.
Stretch = tuple[int, int]


class Placement(NamedTuple):
    tops: dict[int, float]
    # Where each stretch leaves its left slot and meets its right one.
    ports: dict[Stretch, tuple[float, float]]
    length: float


def place(piece: Piece, lengths: Mapping[int, float], room: float, hurry: bool = False) -> Placement:
    """`lengths` has the cards; a lane has none. Columns spread over `room` only where that helps a line."""
    columns = [column for column in piece.columns if column]
    length = {slot: lengths.get(slot, 0.0) for column in columns for slot in column}
    packed = [_packed(column, length) for column in columns]
    needed = [offsets[-1] + length[column[-1]] for column, offsets in zip(columns, packed, strict=True)]
    room = max(room, *needed)
    sides = _sides(piece)
    ports = _even_ports(sides, length)
    pulls: dict[int, list[tuple[int, float, float]]] = defaultdict(list)
    for (left, right), (leaves, meets) in ports.items():
        strength = 1.0 if length[left] or length[right] else _LANE_PULL
        pulls[left].append((right, meets - leaves, strength))
        pulls[right].append((left, leaves - meets, strength))

    tops: dict[int, float] = {}
    for column, offsets, used in zip(columns, packed, needed, strict=True):
        tops |= {slot: offset + (room - used) / 2 for slot, offset in zip(column, offsets, strict=True)}
    if piece.middles:
        shift = (room - max(piece.middles.values()) - min(piece.middles.values())) / 2
        tops = {slot: middle + shift - length[slot] / 2 for slot, middle in piece.middles.items()}
    rounds = _ROUNDS_WHEN_LARGE if hurry or len(length) > _LARGE else _ROUNDS
    for turn in range(rounds):
        # Early rounds even out all lines; later ones favour those that are nearly straight.
        tolerance = room * (_ALL_BUT_STRAIGHT / room) ** (turn / (rounds - 1))
        for index in range(len(columns))[:: -1 if turn % 2 else 1]:
            wishes = [
                _wish(slot, pulls[slot], tops, tolerance, (room - length[slot]) / 2)
                for slot in columns[index]
            ]
            tops.update(
                zip(columns[index], _settled(wishes, packed[index], room - needed[index]), strict=True)
            )

    highest = min(tops.values())
    tops = {slot: round(top - highest) for slot, top in tops.items()}
    _align_lanes(piece, tops, length, ports)
    spots = {(left, right): [tops[left] + at[0], tops[right] + at[1]] for (left, right), at in ports.items()}
    _straighten(spots, sides, tops, length)
    bottom = max(tops[slot] + length[slot] for slot in tops)
    return Placement(tops, {stretch: (leaves, meets) for stretch, (leaves, meets) in spots.items()}, bottom)


def side_needed(lines: int) -> float:
    """How long a card's side must be to give this many lines a port each."""
    return 2 * theme.PORT_INSET + (lines - 1) * theme.PORT_PITCH


def _packed(column: Sequence[int], length: Mapping[int, float]) -> list[float]:
    steps = (
        length[upper] + (theme.CARD_GAP if length[upper] and length[lower] else theme.LANE_GAP)
        for upper, lower in pairwise(column)
    )
    return list(accumulate(steps, initial=0.0))


def _sides(piece: Piece) -> dict[tuple[int, int], list[Stretch]]:
    """From the top, the stretches that leave each slot (end 0) and that meet it (end 1)."""
    order = {slot: index for column in piece.columns for index, slot in enumerate(column)}
    stretches = [stretch for line in piece.lines for stretch in pairwise(line)]
    sides = defaultdict(list)
    for stretch in sorted(stretches, key=lambda stretch: (order[stretch[0]], order[stretch[1]])):
        sides[stretch[0], 0].append(stretch)
        sides[stretch[1], 1].append(stretch)
    return sides


def _even_ports(
    sides: Mapping[tuple[int, int], list[Stretch]], length: Mapping[int, float]
) -> dict[Stretch, list[float]]:
    ports: dict[Stretch, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for (slot, end), stretches in sides.items():
        for index, stretch in enumerate(stretches):
            ports[stretch][end] = length[slot] / 2 + (index - (len(stretches) - 1) / 2) * theme.PORT_PITCH
    return ports


def _wish(
    slot: int,
    pulls: list[tuple[int, float, float]],
    tops: Mapping[int, float],
    tolerance: float,
    centred: float,
) -> tuple[float, float]:
    """Where the slot's top would best be, and how much that matters."""
    weight, moment = _GRAVITY, _GRAVITY * centred
    for other, offset, strength in pulls:
        straight = tops[other] + offset
        pull = strength / max(abs(straight - tops[slot]), tolerance) * _ALL_BUT_STRAIGHT
        weight += pull
        moment += pull * straight
    return moment / weight, weight


def _settled(wishes: list[tuple[float, float]], offsets: list[float], spare: float) -> list[float]:
    """The tops nearest to their wishes that keep their order and distance: slots that collide move as one."""
    runs: list[tuple[float, float, int]] = []
    for (top, weight), offset in zip(wishes, offsets, strict=True):
        shift, size = top - offset, 1
        while runs and runs[-1][0] > shift:
            other_shift, other_weight, other_size = runs.pop()
            shift = (shift * weight + other_shift * other_weight) / (weight + other_weight)
            weight, size = weight + other_weight, size + other_size
        runs.append((shift, weight, size))
    shifts = [min(max(shift, 0), spare) for shift, _, size in runs for _ in range(size)]
    return [shift + offset for shift, offset in zip(shifts, offsets, strict=True)]


def _align_lanes(
    piece: Piece, tops: dict[int, float], length: Mapping[int, float], ports: Mapping[Stretch, list[float]]
) -> None:
    """Carry a long line straight on wherever its next lane has room, rather than let it wander."""
    above = {lower: upper for column in piece.columns for upper, lower in pairwise(column)}
    below = {upper: lower for lower, upper in above.items()}
    for line in piece.lines * 3:
        for before, lane in pairwise(line[:-1]):
            level = tops[before] + ports[before, lane][0]
            low = tops[above[lane]] + length[above[lane]] + theme.TRACK_PITCH if lane in above else 0
            high = tops[below[lane]] - theme.TRACK_PITCH if lane in below else level
            if low <= level <= high:
                tops[lane] = level


def _straighten(
    spots: dict[Stretch, list[float]],
    sides: Mapping[tuple[int, int], list[Stretch]],
    tops: Mapping[int, float],
    length: Mapping[int, float],
) -> None:
    """Give both ports of a stretch one height, where its sides have room. The least bent go first."""
    position = {
        (stretch, end): index for (_, end), side in sides.items() for index, stretch in enumerate(side)
    }
    # How far each port may move, given the straight ones beside it.
    leeway: dict[tuple[Stretch, int], tuple[float, float]] = {}
    for (stretch, end), index in position.items():
        slot = stretch[end]
        inset, below = min(theme.PORT_INSET, length[slot] / 2), len(sides[slot, end]) - 1 - index
        bottom = tops[slot] + length[slot] - inset
        leeway[stretch, end] = (
            tops[slot] + inset + index * theme.PORT_PITCH,
            bottom - below * theme.PORT_PITCH,
        )

    for stretch in sorted(spots, key=lambda stretch: abs(spots[stretch][0] - spots[stretch][1])):
        lows, highs = zip(leeway[stretch, 0], leeway[stretch, 1], strict=True)
        if max(lows) > min(highs):
            continue
        level = min(max(sum(spots[stretch]) / 2, *lows), *highs)
        for end in (0, 1):
            for index, other in enumerate(sides[stretch[end], end]):
                steps = index - position[stretch, end]
                low, high = leeway[other, end]
                bound = level + steps * theme.PORT_PITCH
                low, high = (
                    (max(low, bound) if steps >= 0 else low),
                    (min(high, bound) if steps <= 0 else high),
                )
                leeway[other, end] = (low, high)
                spots[other][end] = min(max(spots[other][end], low), high)
