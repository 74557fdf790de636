"""Gives the cards of a spine their heights, and its lines their ends, so that many run straight."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, groupby
from statistics import fmean
from typing import NamedTuple

from looparch_diagram.layout import theme
from looparch_diagram.layout.spines.order import Spine
from looparch_diagram.sheet.overview import GroupLink

_ROUNDS = 4


class Levels(NamedTuple):
    """The top of each card, and the heights at which each line meets its group and its system."""

    groups: dict[str, float]
    systems: dict[str, float]
    ports: dict[GroupLink, tuple[float, float]]


def length_of(column: Sequence[str], heights: Mapping[str, float], gap: float) -> float:
    return sum(heights[card] + gap for card in column) - gap if column else 0


def place_spine(
    spine: Spine, groups: Mapping[str, float], systems: Mapping[str, float], length: float, system_gap: float
) -> Levels:
    """`groups` and `systems` have each card's height. No column is longer than `length`."""
    systems_of, groups_of = defaultdict(list), defaultdict(list)
    for link in (*spine.lines[0], *spine.lines[1]):
        systems_of[link.group].append(link.system)
        groups_of[link.system].append(link.group)
    group_at = {name: at for side in spine.sides for name, at in _evenly(side, groups, length).items()}
    system_at = _evenly(spine.systems, systems, length)
    for _ in range(_ROUNDS):
        wanted = [
            fmean([system_at[key], *(group_at[name] for name in groups_of[key])]) for key in spine.systems
        ]
        middles = _spread(wanted, [systems[key] for key in spine.systems], system_gap, 0, length)
        system_at = dict(zip(spine.systems, middles, strict=True))
        for side in spine.sides:
            wanted = [fmean([group_at[name], *(system_at[key] for key in systems_of[name])]) for name in side]
            middles = _spread(wanted, [groups[name] for name in side], theme.GROUP_GAP, 0, length)
            group_at.update(zip(side, middles, strict=True))

    def ends(wanted: list[float], middle: float, height: float, pitch: float, inset: float) -> list[float]:
        reach = height / 2 - inset + pitch / 2
        return _spread(wanted, [pitch] * len(wanted), 0, middle - reach, middle + reach)

    at_group: dict[GroupLink, float] = {}
    at_system: dict[GroupLink, float] = {}
    for lines in spine.lines:
        for key, run in groupby(lines, lambda link: link.system):
            links = list(run)
            found = ends([system_at[key]] * len(links), system_at[key], systems[key], *theme.SYSTEM_PORTS)
            at_system.update(zip(links, found, strict=True))
        for name, run in groupby(lines, lambda link: link.group):
            links = list(run)
            found = ends(
                [at_system[link] for link in links], group_at[name], groups[name], *theme.GROUP_PORTS
            )
            at_group.update(zip(links, found, strict=True))
    return Levels(
        {name: at - groups[name] / 2 for name, at in group_at.items()},
        {key: at - systems[key] / 2 for key, at in system_at.items()},
        {link: (at_group[link], at_system[link]) for link in at_group},
    )


def _evenly(column: Sequence[str], heights: Mapping[str, float], length: float) -> dict[str, float]:
    """The middle of each card, with the spare room shared out."""
    total = sum(heights[card] for card in column)
    bottoms = accumulate(heights[card] for card in column)
    return {card: (at - heights[card] / 2) * length / total for card, at in zip(column, bottoms, strict=True)}


def _spread(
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
