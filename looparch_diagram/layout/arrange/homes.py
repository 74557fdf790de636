"""Gives every card a home: a rough place that a small edit to the graph hardly changes.

Each card starts at a point drawn from its id, and drifts towards its neighbours. It stops long before it
would settle, since the settled picture can turn or mirror at the smallest edit.
"""

from random import Random
from typing import NamedTuple

from looparch_diagram.layout.arrange.graph import Graph

_ROUNDS = 12
_DRIFT = 0.7


class Home(NamedTuple):
    # It may lie between two columns.
    column: float
    # How far down, from 0 to 1.
    depth: float


def homes_of(graph: Graph, cards: list[int], columns: int, seed: int) -> dict[int, Home]:
    """The loops, and the systems, are spread evenly over their columns."""
    across, down = (_drifted(graph, cards, axis + "+" * seed) for axis in "xy")
    homes: dict[int, Home] = {}
    systems = [card for card in cards if card >= graph.loops]
    loops = [card for card in cards if card < graph.loops]
    for first_column, own in ((0, systems), (1, loops)):
        left, top = _shares(own, across), _shares(own, down)
        breadth = 2 * len(range(first_column, columns, 2))
        homes |= {card: Home(first_column - 1 + left[card] * breadth, top[card]) for card in own}
    return homes


def _drifted(graph: Graph, cards: list[int], seed: str) -> dict[int, float]:
    at = {card: Random(f"{seed} {graph.keys[card].id}").random() for card in cards}
    # A hub pulls less, since it says less about who belongs together.
    pull = {card: len(graph.neighbours[card]) ** -0.5 for card in cards if graph.neighbours[card]}
    near = {card: graph.neighbours[card] for card in pull}
    totals = {card: sum(map(pull.__getitem__, others)) for card, others in near.items()}
    for _ in range(_ROUNDS):
        centres = {card: sum(at[other] * pull[other] for other in near[card]) / totals[card] for card in near}
        for card, middle in centres.items():
            at[card] += _DRIFT * (middle - at[card])
    return at


def _shares(cards: list[int], at: dict[int, float]) -> dict[int, float]:
    """For each card, the share of the others that come before it."""
    return {card: (rank + 0.5) / len(cards) for rank, card in enumerate(sorted(cards, key=at.__getitem__))}
