"""The part of an architecture that an output shows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from looparch_diagram.model.architecture import Architecture, Link, Loop, System
from looparch_diagram.words import count, listed

Mark = Literal["added", "removed", "changed"]


class CardKey(NamedTuple):
    """A system and a loop may share an id, so a card is known by both its kind and its id."""

    kind: Literal["system", "loop"]
    id: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.id}"


@dataclass(frozen=True)
class View:
    """The cards and links to show. Cards keep the file's order, and the roles that the whole gives them."""

    whole: Architecture
    systems: tuple[System, ...]
    loops: tuple[Loop, ...]
    links: tuple[Link, ...]
    # What a filtered view shows, in words.
    scope: str = ""
    focus: CardKey | None = None
    marks: Mapping[CardKey | Link, Mark] = field(default_factory=dict)

    @property
    def subtitle(self) -> str:
        shown = (len(self.loops), len(self.systems), len(self.links))
        whole = (len(self.whole.loops), len(self.whole.systems), len(self.whole._links))
        nouns = ("loop", "system", "link")
        summary = listed(count(number, noun) for number, noun in zip(shown, nouns, strict=True))
        if not self.scope:
            return summary
        rest = [
            count(total - n, noun) for n, total, noun in zip(shown, whole, nouns, strict=True) if total > n
        ]
        return f"{self.scope}: {summary}. Leaves out {listed(rest) or 'nothing'}."

    def by_id(self) -> "View":
        """Pictures draw this, so that reordering the file moves nothing."""
        return replace(
            self,
            systems=tuple(sorted(self.systems, key=lambda system: system.id)),
            loops=tuple(sorted(self.loops, key=lambda loop: loop.id)),
        )


def ends(link: Link) -> tuple[CardKey, CardKey]:
    return CardKey("loop", link.loop), CardKey("system", link.system)
