"""Lays an overview out in spines. A spine is a column of systems, with a column of groups on either side."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, groupby
from math import ceil
from statistics import fmean
from typing import NamedTuple

from looparch_diagram.layout import theme
from looparch_diagram.layout.arrange.candidate import Settings
from looparch_diagram.layout.arrange.graph import Graph, NumberedLink
from looparch_diagram.layout.arrange.search import search
from looparch_diagram.layout.route.placement import ports_near, spread
from looparch_diagram.sheet.overview import GroupLink, OverviewSheet
from looparch_diagram.sheet.terms import CardKey

# How much a link gains by being a line.
_OBSERVE_WEIGHT, _ACT_WEIGHT, _SENSITIVE_WEIGHT = 1.0, 3.0, 6.0
# The card for all other groups has links of one loop and of hundreds, so there the number counts for more.
_FOLDED_WEIGHT = 0.3
# A group's card in rows: its heading, and at most this many members.
_HEADING_ROWS, _MOST_MEMBER_ROWS = 4, 8
# A column of groups may be longer than the average by this share of a card.
_SLACK = 0.6
_STEPS_FOR_A_CARD = 20
# The search puts systems in every other column. Every second one of those stays empty, and parts two spines.
_COLUMNS_OF_A_SPINE = 4
_ROUNDS = 4


class Spine(NamedTuple):
    """Names of groups and ids of systems, from the top. `lines` are in that order too, for each side."""

    sides: tuple[list[str], list[str]]
    systems: list[str]
    lines: tuple[list[GroupLink], list[GroupLink]]


def arrange_spines(overview: OverviewSheet, spines: int) -> list[Spine]:
    """Chooses each card's spine and place, and the links that are lines, by the flow view's search."""
    if not overview.groups:
        return [Spine(([], []), [system.id for system in overview.systems], ([], []))]
    graph = _graph_of(overview)
    rows = [_HEADING_ROWS + min(len(group.members), _MOST_MEMBER_ROWS) for group in overview.groups]
    room = max(sum(rows) / (2 * spines) + _SLACK * fmean(rows), *rows)
    # Systems get the length at which their share, and one more, fills the same room.
    system = room / (ceil(len(overview.systems) / spines) + 1.01)
    gaps = range(0, _COLUMNS_OF_A_SPINE * spines + 1, _COLUMNS_OF_A_SPINE)
    settings = Settings(gaps[-1] + 1, room, hubs=[], favours_lines=True, strict_room=True, closed=gaps)
    lengths = [*rows, *[system] * len(overview.systems)]
    draft = search(graph, list(range(graph.cards)), lengths, settings, _STEPS_FOR_A_CARD * graph.cards)
    links = dict(zip(graph.weights, overview.links, strict=True))
    lines = {links[min(line), max(line)]: line for line in draft.lines}
    # What matters most stands in the upper half.
    column, row = draft.places()[max(graph.weights, key=graph.weights.__getitem__, default=(0, 0))[1]]
    if 2 * row >= len(draft.columns[column]):
        draft = draft._replace(columns=[column[::-1] for column in draft.columns])
    places = draft.places()
    from_the_top = sorted(lines, key=lambda link: [places[card] for card in lines[link]])

    def spine(gap: int) -> Spine:
        left, systems, right = ([graph.keys[card].id for card in draft.columns[gap + at]] for at in (1, 2, 3))
        sides = (left, right) if left else (right, left)
        on_left, on_right = ([link for link in from_the_top if link.group in side] for side in sides)
        return Spine(sides, systems, (on_left, on_right))

    return list(map(spine, gaps[:-1]))


def _graph_of(overview: OverviewSheet) -> Graph:
    """Each group stands as one loop."""
    keys = [CardKey("loop", group.name) for group in overview.groups]
    keys += [CardKey("system", system.id) for system in overview.systems]
    number = {key: card for card, key in enumerate(keys)}
    loops = len(overview.loops)
    folded = {group.name for group in overview.groups if group.folded}
    sensitive = {system.id for system in overview.systems if system.sensitive}
    links, weights = [], {}
    for link in overview.links:
        pair = number[CardKey("loop", link.group)], number[CardKey("system", link.system)]
        members = len(link.shares[0].members)
        write = _SENSITIVE_WEIGHT if link.system in sensitive else _ACT_WEIGHT
        weight = (_OBSERVE_WEIGHT if link.kind == "observe" else write) * (1 + members / loops)
        weights[pair] = weight * (_FOLDED_WEIGHT * members if link.group in folded else 1)
        links.append(NumberedLink(*pair, link.kind))
    no_twins = tuple((group,) for group in range(len(overview.groups)))
    return Graph(len(overview.groups), len(keys), tuple(links), tuple(keys), weights, no_twins)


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
        middles = spread(wanted, [systems[key] for key in spine.systems], system_gap, 0, length)
        system_at = dict(zip(spine.systems, middles, strict=True))
        for side in spine.sides:
            wanted = [fmean([group_at[name], *(system_at[key] for key in systems_of[name])]) for name in side]
            middles = spread(wanted, [groups[name] for name in side], theme.GROUP_GAP, 0, length)
            group_at.update(zip(side, middles, strict=True))

    group_tops = {name: at - groups[name] / 2 for name, at in group_at.items()}
    system_tops = {key: at - systems[key] / 2 for key, at in system_at.items()}
    at_group: dict[GroupLink, float] = {}
    at_system: dict[GroupLink, float] = {}
    for lines in spine.lines:
        for key, run in groupby(lines, lambda link: link.system):
            links = list(run)
            wanted = [system_at[key]] * len(links)
            found = ports_near(wanted, system_tops[key], systems[key], *theme.SYSTEM_PORTS)
            at_system.update(zip(links, found, strict=True))
        for name, run in groupby(lines, lambda link: link.group):
            links = list(run)
            wanted = [at_system[link] for link in links]
            found = ports_near(wanted, group_tops[name], groups[name], *theme.GROUP_PORTS)
            at_group.update(zip(links, found, strict=True))
    return Levels(group_tops, system_tops, {link: (at_group[link], at_system[link]) for link in at_group})


def _evenly(column: Sequence[str], heights: Mapping[str, float], length: float) -> dict[str, float]:
    """The middle of each card, with the spare room shared out."""
    total = sum(heights[card] for card in column)
    bottoms = accumulate(heights[card] for card in column)
    return {card: (at - heights[card] / 2) * length / total for card, at in zip(column, bottoms, strict=True)}
