"""The part of an architecture that an output shows."""

from collections import Counter
from collections.abc import Mapping
from typing import Literal, NamedTuple, get_args

from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.index import CardKey
from looparch_diagram.model.loop import Link, Loop
from looparch_diagram.model.pins import PinnedView
from looparch_diagram.model.system import System
from looparch_diagram.words import count, listed

GroupBy = Literal["owner", "writes", "repository"]
Mark = Literal["added", "removed", "changed"]


class View(NamedTuple):
    """The cards and links to show. Cards keep the file's order, and the roles that the whole gives them."""

    whole: Architecture
    systems: tuple[System, ...]
    loops: tuple[Loop, ...]
    links: tuple[Link, ...]
    # What a filtered view shows, in words.
    scope: str = ""
    focus: CardKey | None = None
    marks: Mapping[CardKey | Link, Mark] = {}
    # The pinned views that have this view's filters, one for each form.
    pins: tuple[PinnedView, ...] = ()

    @property
    def focus_name(self) -> str | None:
        if self.focus is None:
            return None
        cards = self.loops if self.focus.kind == "loop" else self.systems
        return next(card.name for card in cards if card.id == self.focus.id)

    @property
    def leaves_out(self) -> bool:
        return len(self.loops) < len(self.whole.loops) or len(self.systems) < len(self.whole.systems)

    @property
    def subtitle(self) -> str:
        """It never counts what is left out, or any team's edit would change every team's picture."""
        # Only a diff's view has marks, or a scope and no card.
        if self.marks or (self.scope and not self.loops and not self.systems):
            return f"{self.scope}: {self._changes or 'no loop, system or link'}."
        summary = listed(
            [
                count(len(self.loops), "loop"),
                count(len(self.systems), "system"),
                count(len(self.links), "link"),
            ]
        )
        if not self.scope:
            return summary
        return f"{self.scope}: {summary}. Leaves out {'the rest' if self.leaves_out else 'nothing'}."

    @property
    def _changes(self) -> str:
        """Such as "1 loop and 2 links added, 1 system removed". Unmarked cards are only there for context."""
        tally = Counter(
            (mark, marked.kind if isinstance(marked, CardKey) else "link")
            for marked, mark in self.marks.items()
        )
        phrases = []
        for mark in get_args(Mark):
            counts = [
                count(tally[mark, noun], noun) for noun in ("loop", "system", "link") if tally[mark, noun]
            ]
            if counts:
                phrases.append(f"{listed(counts)} {mark}")
        return ", ".join(phrases)

    def by_id(self) -> "View":
        """Pictures draw this, so that reordering the file moves nothing."""
        return self._replace(
            systems=tuple(sorted(self.systems, key=lambda system: system.id)),
            loops=tuple(sorted(self.loops, key=lambda loop: loop.id)),
        )
