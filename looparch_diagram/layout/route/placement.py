"""Slides slots along their columns, and ports (the ends of lines) along cards, until lines run straight."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from looparch_diagram.layout import theme
from looparch_diagram.layout.arrangement import Piece, Slot
from looparch_diagram.sheet.terms import CardKey

_ROUNDS, _ROUNDS_WHEN_LARGE, _LARGE = 24, 10, 400
# A faint pull towards the centre keeps unconnected parts together.
_CENTRE_PULL = 0.0004
_LANE_PULL = 4.0
_NEARLY_STRAIGHT = 4.0
# A long column has so many loops, and this share of the length of the longest.
_LONG_COLUMN, _NEARLY_LONGEST = 5, 0.6

# A line's passage through one gutter: the slots on its left and on its right.
Segment = tuple[Slot, Slot]
# A slot that a line leads to, how far below its top this slot's top makes the line level, and a weight.
_Pull = tuple[Slot, float, float]


class Placement(NamedTuple):
    tops: dict[Slot, float]
    # Where each segment leaves its left slot and meets its right one.
    ports: dict[Segment, tuple[float, float]]
    length: float


def place(
    piece: Piece, lengths: Mapping[Slot, float], room: float, quick: bool = False, from_top: bool = False
) -> Placement:
    """`lengths` has the cards; a lane has none. Columns spread over `room` only where that helps a line.

    `from_top` packs long columns of loops against the top, so that a new card moves only what is below it.
    """
    columns = [column for column in piece.columns if column]
    length = {slot: lengths.get(slot, 0.0) for column in columns for slot in column}
    packed = [_packed(column, length) for column in columns]
    needed = [offsets[-1] + length[column[-1]] for column, offsets in zip(columns, packed, strict=True)]
    room = max(room, *needed)
    sides = _sides(piece)
    ports = _even_ports(sides, length)
    pulls: dict[Slot, list[_Pull]] = defaultdict(list)
    for (left, right), (leaves, meets) in ports.items():
        strength = 1.0 if length[left] or length[right] else _LANE_PULL
        pulls[left].append((right, meets - leaves, strength))
        pulls[right].append((left, leaves - meets, strength))

    tops: dict[Slot, float] = {}
    for column, offsets, used in zip(columns, packed, needed, strict=True):
        tops |= {slot: offset + (room - used) / 2 for slot, offset in zip(column, offsets, strict=True)}
    if piece.centres:
        shift = (room - max(piece.centres.values()) - min(piece.centres.values())) / 2
        tops = {slot: centre + shift - length[slot] / 2 for slot, centre in piece.centres.items()}
    fixed = _long_loop_columns(columns, needed) if from_top and not piece.centres else []
    for index in fixed:
        tops.update(zip(columns[index], packed[index], strict=True))
    sliding = [index for index in range(len(columns)) if index not in fixed]
    rounds = _ROUNDS_WHEN_LARGE if quick or len(length) > _LARGE else _ROUNDS
    for number in range(rounds):
        # Early rounds even out all lines; later ones favour those that are nearly straight.
        tolerance = room * (_NEARLY_STRAIGHT / room) ** (number / (rounds - 1))
        for index in sliding[:: -1 if number % 2 else 1]:
            targets = [
                _target(tops[slot], pulls[slot], tops, tolerance, (room - length[slot]) / 2)
                for slot in columns[index]
            ]
            moved = _without_overlap(targets, packed[index], room - needed[index])
            tops.update(zip(columns[index], moved, strict=True))

    highest = min(tops.values())
    tops = {slot: round(top - highest) for slot, top in tops.items()}
    _align_lanes(piece, tops, length, ports)
    levels = {(left, right): [tops[left] + at[0], tops[right] + at[1]] for (left, right), at in ports.items()}
    _straighten(levels, sides, tops, length)
    bottom = max(tops[slot] + length[slot] for slot in tops)
    return Placement(tops, {segment: (leaves, meets) for segment, (leaves, meets) in levels.items()}, bottom)


def _long_loop_columns(columns: Sequence[Sequence[Slot]], needed: Sequence[float]) -> list[int]:
    """A column much shorter than the picture must slide to where its systems are."""
    return [
        index
        for index, column in enumerate(columns)
        if sum(isinstance(slot, CardKey) and slot.kind == "loop" for slot in column) >= _LONG_COLUMN
        and needed[index] >= _NEARLY_LONGEST * max(needed)
    ]


def side_needed(lines: int, pitch: float = theme.PORT_PITCH, inset: float = theme.PORT_INSET) -> float:
    """How long a card's side must be to give this many lines a port each."""
    return 2 * inset + (lines - 1) * pitch


def spread(
    wanted: Sequence[float], sizes: Sequence[float], gap: float, low: float, high: float
) -> list[float]:
    """Middles near those wanted, in order, apart and within bounds: halfway between pushing down and up."""
    down, up = [], []
    edge = low
    for middle, size in zip(wanted, sizes, strict=True):
        down.append(max(middle, edge + size / 2))
        edge = down[-1] + size / 2 + gap
    edge = high
    for middle, size in zip(reversed(wanted), reversed(sizes), strict=True):
        up.append(min(middle, edge - size / 2))
        edge = up[-1] - size / 2 - gap
    middles, above, below = [], low, high - (sum(sizes) + gap * (len(sizes) - 1))
    for pushed_down, pushed_up, size in zip(down, reversed(up), sizes, strict=True):
        middles.append(min(max(round((pushed_down + pushed_up) / 2, 2), above + size / 2), below + size / 2))
        above, below = above + size + gap, below + size + gap
    return middles


def ports_near(wanted: Sequence[float], top: float, height: float, pitch: float, inset: float) -> list[float]:
    """The heights on a card's side that are nearest to those wanted."""
    rim = inset - pitch / 2
    return spread(wanted, [pitch] * len(wanted), 0, top + rim, top + height - rim)


def _packed(column: Sequence[Slot], length: Mapping[Slot, float]) -> list[float]:
    steps = (
        length[upper] + (theme.CARD_GAP if length[upper] and length[lower] else theme.LANE_GAP)
        for upper, lower in pairwise(column)
    )
    return list(accumulate(steps, initial=0.0))


def _sides(piece: Piece) -> dict[tuple[Slot, int], list[Segment]]:
    """From the top, the segments that leave each slot (end 0) and that meet it (end 1)."""
    order = {slot: index for column in piece.columns for index, slot in enumerate(column)}
    segments = [segment for line in piece.courses.values() for segment in pairwise(line)]
    sides = defaultdict(list)
    for segment in sorted(segments, key=lambda segment: (order[segment[0]], order[segment[1]])):
        sides[segment[0], 0].append(segment)
        sides[segment[1], 1].append(segment)
    return sides


def _even_ports(
    sides: Mapping[tuple[Slot, int], list[Segment]], length: Mapping[Slot, float]
) -> dict[Segment, list[float]]:
    ports: dict[Segment, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for (slot, end), segments in sides.items():
        for index, segment in enumerate(segments):
            ports[segment][end] = length[slot] / 2 + (index - (len(segments) - 1) / 2) * theme.PORT_PITCH
    return ports


def _target(
    top: float, pulls: list[_Pull], tops: Mapping[Slot, float], tolerance: float, centred: float
) -> tuple[float, float]:
    """Where a slot's top would best be, and how much that matters. Nearly level lines weigh most."""
    weight, weighted_sum = _CENTRE_PULL, _CENTRE_PULL * centred
    for other, offset, strength in pulls:
        straight = tops[other] + offset
        pull = strength / max(abs(straight - top), tolerance) * _NEARLY_STRAIGHT
        weight += pull
        weighted_sum += pull * straight
    return weighted_sum / weight, weight


def _without_overlap(targets: list[tuple[float, float]], offsets: list[float], spare: float) -> list[float]:
    """The tops nearest to their targets that keep order and distance: slots that collide move as one."""
    runs: list[tuple[float, float, int]] = []
    for (top, weight), offset in zip(targets, offsets, strict=True):
        shift, size = top - offset, 1
        while runs and runs[-1][0] > shift:
            other_shift, other_weight, other_size = runs.pop()
            shift = (shift * weight + other_shift * other_weight) / (weight + other_weight)
            weight, size = weight + other_weight, size + other_size
        runs.append((shift, weight, size))
    shifts = [min(max(shift, 0), spare) for shift, _, size in runs for _ in range(size)]
    return [shift + offset for shift, offset in zip(shifts, offsets, strict=True)]


def _align_lanes(
    piece: Piece, tops: dict[Slot, float], length: Mapping[Slot, float], ports: Mapping[Segment, list[float]]
) -> None:
    """Carry a long line straight on wherever its next lane has room, rather than let it wander."""
    above = {lower: upper for column in piece.columns for upper, lower in pairwise(column)}
    below = {upper: lower for lower, upper in above.items()}
    for line in [*piece.courses.values()] * 3:
        for before, lane in pairwise(line[:-1]):
            level = tops[before] + ports[before, lane][0]
            low = tops[above[lane]] + length[above[lane]] + theme.TRACK_PITCH if lane in above else 0
            high = tops[below[lane]] - theme.TRACK_PITCH if lane in below else level
            if low <= level <= high:
                tops[lane] = level


def _straighten(
    levels: dict[Segment, list[float]],
    sides: Mapping[tuple[Slot, int], list[Segment]],
    tops: Mapping[Slot, float],
    length: Mapping[Slot, float],
) -> None:
    """Give both ports of a segment one height, where its sides have room. The least bent go first."""
    position = {
        (segment, end): index for (_, end), side in sides.items() for index, segment in enumerate(side)
    }
    # How far each port may move, given the straight ones beside it.
    leeway: dict[tuple[Segment, int], tuple[float, float]] = {}
    for (segment, end), index in position.items():
        slot = segment[end]
        inset, below = min(theme.PORT_INSET, length[slot] / 2), len(sides[slot, end]) - 1 - index
        top, bottom = tops[slot] + inset, tops[slot] + length[slot] - inset
        leeway[segment, end] = (top + index * theme.PORT_PITCH, bottom - below * theme.PORT_PITCH)

    for segment in sorted(levels, key=lambda segment: abs(levels[segment][0] - levels[segment][1])):
        lows, highs = zip(leeway[segment, 0], leeway[segment, 1], strict=True)
        if max(lows) > min(highs):
            continue
        level = min(max(sum(levels[segment]) / 2, *lows), *highs)
        for end in (0, 1):
            for index, other in enumerate(sides[segment[end], end]):
                steps = index - position[segment, end]
                low, high = leeway[other, end]
                bound = level + steps * theme.PORT_PITCH
                if steps >= 0:
                    low = max(low, bound)
                if steps <= 0:
                    high = min(high, bound)
                leeway[other, end] = (low, high)
                levels[other][end] = min(max(levels[other][end], low), high)
