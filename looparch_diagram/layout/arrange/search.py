"""Chooses which links stay lines, by searching for the arrangement whose lines weigh most.

Systems and loops take alternate columns, a line joins neighbouring columns only, and no two lines cross.
Each step lifts out a few connected cards and puts them back where they gain most. A worse result is
kept now and then, less often as the steps run out, so that the search can leave a dead end.
Every card is drawn towards its home, so that after a small edit the search ends in a similar picture.
"""

from itertools import product
from math import log

from looparch_diagram.layout.arrange.candidate import RIGHT, Candidate, Settings
from looparch_diagram.layout.arrange.graph import Bundle, DraftPiece, Graph, bundles_of

_FIRST_TEMPERATURE, _LAST_TEMPERATURE = 1.2, 0.2
# A step seldom gains more than this in looks, so one that has lost more in lines is not looked at.
_LOOKS_GAIN = 0.8


def search(
    graph: Graph, cards: list[int], lengths: list[float], settings: Settings, steps: int
) -> DraftPiece:
    """The same arguments give the same draft."""
    bundles = bundles_of(graph, cards, lengths, settings.room, settings.anchors)
    candidate = Candidate(graph, bundles, lengths, settings)
    hubs = [bundles.index(Bundle((hub,))) for hub in settings.hubs]
    for hub in hubs:
        candidate.put_hub(hub)
    candidate.put_back([card for card in range(len(bundles)) if card not in hubs])
    _anneal(candidate, settings.seed, steps)
    lines: list[tuple[int, ...]] = [
        line
        for card, others in enumerate(candidate.lines[RIGHT])
        for other in others
        for line in product(bundles[card].cards, bundles[other].cards)
    ]
    columns = [[card for at in column for card in bundles[at].cards] for column in candidate.columns]
    return DraftPiece(columns, lines)


def _anneal(candidate: Candidate, seed: int, steps: int) -> None:
    """Leaves the candidate at the best that it has been."""
    worth, looks = candidate.worth(), candidate.looks()
    best_score, best = worth + looks, candidate.snapshot()
    for step in range(steps):
        before = candidate.snapshot()
        # Each step has a seed of its own, so that one different choice does not change all later ones.
        candidate.random.seed(seed * steps + step)
        candidate.put_back(candidate.lift_some())
        temperature = _FIRST_TEMPERATURE * (_LAST_TEMPERATURE / _FIRST_TEMPERATURE) ** (step / steps)
        least = worth + looks + temperature * log(1 - candidate.roll())
        new_worth = candidate.worth()
        if new_worth + looks + _LOOKS_GAIN < least or new_worth + (new_looks := candidate.looks()) < least:
            candidate.restore(before)
            continue
        worth, looks = new_worth, new_looks
        if worth + looks > best_score:
            best_score, best = worth + looks, candidate.snapshot()
    candidate.restore(best)
