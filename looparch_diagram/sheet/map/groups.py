"""The map's cards of loops: one for each repository or owner, folded until they fit on a page."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from looparch_diagram.analysis.view import GroupBy, View
from looparch_diagram.model.loop import Loop
from looparch_diagram.sheet.loop_groups import without_writes
from looparch_diagram.sheet.map.squares import Square, square_of
from looparch_diagram.sheet.repositories import Repositories
from looparch_diagram.words import count, listed, some_of

_MOST_CARDS, _MOST_LIBRARIES = 12, 3
# So many repositories that run the same loops share a card.
_FEWEST_ALIKE = 3
# In letters: longer names of groups give way to their number.
_MOST_NAMED, _LONGEST_WHERE = 3, 40
# The key of the card for all that did not fit.
_TAIL = "all the others"
NOUNS: dict[GroupBy, tuple[str, str]] = {
    "repository": ("repository", "repositories"),
    "owner": ("team", "teams"),
    "writes": ("group", "groups"),
}


class MapGroup(NamedTuple):
    """A card of loops. Its `key` is unique, though its name may not be."""

    key: str
    name: str
    squares: tuple[Square, ...]
    # Beneath its name, a line each.
    notes: tuple[str, ...] = ()
    tooltip: str = ""
    # The key of the card that it stands under, whose workflows it calls.
    library: str | None = None


class Grouping:
    """Decides which card holds each loop, and each repository or owner."""

    def __init__(self, view: View, by: GroupBy) -> None:
        self.by, self.repositories = by, Repositories(view)
        self._systems, self._by_id = view.whole.index.systems, view.whole.index.loops
        self.tells_starters = any(loop.started_by or loop.origin for loop in view.loops)
        self._squares = {loop.id: square_of(loop, self._systems, self.tells_starters) for loop in view.loops}
        # The loops of each repository or owner.
        self._members: dict[str, list[Loop]] = defaultdict(list)
        for loop in view.loops:
            self._members[self._name_of(loop)].append(loop)
        homes = {name.casefold(): name for name in map(self.repositories.of, view.loops) if name}
        unaddressed = {each.id.casefold(): each.id for each in view.whole.repositories if not each.url}
        known = unaddressed | homes
        # The repository that each running loop calls into.
        self.callees = {loop.id: name for loop in view.loops if (name := self._callee(loop, known))}
        self.home_of = {loop.id: name for name, loops in self._members.items() for loop in loops}

        calls = Counter(self.callees.values())
        self.libraries = sorted(sorted(calls, key=lambda name: (-calls[name], name))[:_MOST_LIBRARIES])
        # The names that each card stands for, by its key. A library needs a card to stand under it.
        self.parts = self._folded()
        while idle := {*self.libraries} - {self._library_of(key) for key in self.parts}:
            self.libraries.remove(min(idle))
            self.parts = self._folded()
        self.card_of = {name: key for key, parts in self.parts.items() for name in parts}
        owners = {name.rpartition("/")[0] for name in (*homes.values(), *self.libraries)}
        self._prefix = f"{owners.pop()}/" if len(owners) == 1 else ""

    def card_holding(self, loop: str) -> str:
        return self.card_of[self.home_of[loop]]

    def short(self, name: str) -> str:
        """A repository's name without the owner that they all have."""
        return name.removeprefix(self._prefix)

    def counted(self, number: int) -> str:
        """Such as "3 repositories"."""
        return f"{number:,} {NOUNS[self.by][number != 1]}"

    def where(self, loops: Collection[str], may_name: bool = False) -> str:
        """Such as "app and docs" or "3 teams". Loops with no repository or owner make it "3 groups"."""
        homes = sorted({self.short(self.home_of[loop]) for loop in loops})
        if (
            may_name
            and self.by != "writes"
            and len(homes) < _MOST_NAMED
            and len(listed(homes)) <= _LONGEST_WHERE
        ):
            return listed(homes)
        homes_of = self.repositories.of if self.by == "repository" else attrgetter("owner")
        is_exact = all(homes_of(self._by_id[loop]) for loop in loops)
        return self.counted(len(homes)) if is_exact else count(len(homes), "group")

    def cards(self) -> tuple[MapGroup, ...]:
        """Each library with its callers, and then the rest. They go by name, so that an edit moves none."""
        cards = [self._card(key, parts) for key, parts in self.parts.items()]
        families = [
            card
            for library in self.libraries
            for card in sorted(cards, key=lambda card: card.key != library)
            if library in (card.key, card.library)
        ]
        return (*families, *(card for card in cards if not card.library and card.key not in self.libraries))

    def _name_of(self, loop: Loop) -> str:
        if self.by == "writes":
            names = sorted(self._systems[system].name for system in loop.act)
            return f"Acting on {listed(names)}" if names else without_writes(loop)
        if self.by == "repository":
            return self.repositories.of(loop) or loop.owner or "Other loops"
        return loop.owner or "No owner"

    def _callee(self, loop: Loop, homes: Mapping[str, str]) -> str | None:
        """The other repository whose definition it runs. One with no address is known by its name alone."""
        owner, _, rest = _called(loop).partition("/")
        name = rest.partition("/")[0]
        if not name or not loop.enabled or owner.startswith((".", "$")):
            return None
        callee = homes.get(f"{owner}/{name}".casefold()) or homes.get(name.casefold()) or f"{owner}/{name}"
        return None if callee == self.repositories.of(loop) else callee

    def _library_of(self, key: str) -> str | None:
        """The library that most of a card's loops call."""
        if key in self.libraries or key == _TAIL:
            return None
        called = Counter(self.callees.get(loop.id) for loop in self._loops(self.parts[key]))
        return max(filter(called.get, self.libraries), key=called.__getitem__, default=None)

    def _folded(self) -> dict[str, list[str]]:
        names = sorted({*self._members, *self.libraries}, key=lambda name: (name.casefold(), name))
        alike = defaultdict(list)
        for name in names:
            may_fold = self.by == "repository" and name not in self.libraries
            alike[self._signature(name) if may_fold else name].append(name)
        runs = [same for same in alike.values() if len(same) >= _FEWEST_ALIKE]
        folded = {name for same in runs for name in same}
        parts = {name: [name] for name in names if name not in folded}
        parts |= {f"like {same[0]}": same for same in runs}
        if len(parts) <= _MOST_CARDS:
            return parts
        kept = sorted(parts, key=lambda key: self._claim(parts[key]))[: _MOST_CARDS - 1]
        tail = {name for key, each in parts.items() if key not in kept for name in each}
        return {key: parts[key] for key in parts if key in kept} | {_TAIL: [n for n in names if n in tail]}

    def _signature(self, name: str) -> tuple[object, ...]:
        """Equal for repositories that run the same loops, at whatever version."""
        runs = ((_called(loop) or loop.name, self._squares[loop.id].look) for loop in self._members[name])
        return tuple(sorted(runs))

    def _claim(self, names: Sequence[str]) -> tuple[bool, int]:
        """Sorts first the cards that most deserve a place: libraries, and then by their loops' weight."""
        looks = [self._squares[loop.id].look for loop in self._loops(names)]
        weights = (1 + (look.power == "sensitive") + 3 * look.is_open for look in looks)
        return names[0] not in self.libraries, -sum(weights)

    def _loops(self, names: Iterable[str]) -> list[Loop]:
        return [loop for name in names for loop in self._members.get(name, ())]

    def _card(self, key: str, names: Sequence[str]) -> MapGroup:
        loops, name = self._loops(names), self.short(key)
        notes = [some_of(list(agents_of(loops)), _MOST_NAMED)]
        if key == _TAIL:
            name = f"{len(names):,} other {NOUNS[self.by][1]}"
        elif len(names) > 1:
            name = f"{self.counted(len(names))}, {count(len(loops) // len(names), 'loop')} each"
        if key in self.libraries:
            callers = [loop for loop, callee in self.callees.items() if callee == key]
            notes.append(f"Called by {count(len(callers), 'loop')} in {self.where(callers)}")
            if not loops:
                files = sorted({_called(self._by_id[loop]).rpartition("/")[2] for loop in callers})
                notes[-1] = f"Shared workflows: {some_of(files, _MOST_NAMED)}. {notes[-1]}."
        squares = sorted(
            (self._squares[loop.id] for loop in loops),
            key=lambda each: (each.look.rank, each.name.casefold(), each.name),
        )
        return MapGroup(
            key, name, tuple(squares), tuple(filter(None, notes)), some_of(names), self._library_of(key)
        )


def _called(loop: Loop) -> str:
    """The definition that it runs, without its version."""
    return (loop.calls or "").partition("@")[0]


def agents_of(loops: Iterable[Loop]) -> dict[str, int]:
    """How many of the loops each agent runs, the most first."""
    uses = Counter(agent for loop in loops for agent in _agents(loop))
    return dict(sorted(uses.items(), key=lambda use: (-use[1], use[0])))


def _agents(loop: Loop) -> list[str]:
    """Its agents. A workflow's `agent` lists them, or else names the unread repository that it calls."""
    if not loop.agent:
        return []
    if (loop.calls or "").startswith(f"{loop.agent}/"):
        return ["an unknown agent"]
    return loop.agent.split(", ") if loop.origin else [loop.agent]
