"""Cards by their keys, and what is linked to what."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from looparch_diagram.model.loop import Link, Loop, links_of
from looparch_diagram.model.system import System

CardKind = Literal["system", "loop"]


class CardKey(NamedTuple):
    """Names a system or a loop by its kind and its id, since the two may share an id."""

    kind: CardKind
    id: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.id}"


def ends(link: Link) -> tuple[CardKey, CardKey]:
    return CardKey("loop", link.loop), CardKey("system", link.system)


def key_of(card: System | Loop) -> CardKey:
    return CardKey("loop" if isinstance(card, Loop) else "system", card.id)


class Neighbour(NamedTuple):
    """The card at the other end of a link."""

    card: CardKey
    link: Link


class Index:
    """Looks up cards and their links. Cards keep the file's order, and links are sorted."""

    def __init__(self, systems: Iterable[System], loops: Iterable[Loop]) -> None:
        self.systems = {system.id: system for system in systems}
        self.loops = {loop.id: loop for loop in loops}

    @cached_property
    def cards(self) -> dict[CardKey, System | Loop]:
        cards: list[System | Loop] = [*self.systems.values(), *self.loops.values()]
        return {key_of(card): card for card in cards}

    @cached_property
    def links(self) -> tuple[Link, ...]:
        return tuple(sorted(link for loop in self.loops.values() for link in links_of(loop)))

    def neighbours(self, card: CardKey) -> Sequence[Neighbour]:
        return self._neighbours.get(card, ())

    def downstream(self, card: CardKey) -> list[Neighbour]:
        """Where information flows next: the loops that observe a system, or what a loop acts on."""
        against = "act" if card.kind == "system" else "observe"
        return [neighbour for neighbour in self.neighbours(card) if neighbour.link.kind != against]

    def upstream(self, card: CardKey) -> list[Neighbour]:
        """Where information comes from: the loops that act on a system, or what a loop observes."""
        against = "observe" if card.kind == "system" else "act"
        return [neighbour for neighbour in self.neighbours(card) if neighbour.link.kind != against]

    @cached_property
    def _neighbours(self) -> dict[CardKey, list[Neighbour]]:
        found = defaultdict(list)
        for link in self.links:
            loop, system = ends(link)
            found[loop].append(Neighbour(system, link))
            found[system].append(Neighbour(loop, link))
        return found
