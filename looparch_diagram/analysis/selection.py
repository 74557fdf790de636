"""Which part of an architecture an output shows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from looparch_diagram.errors import UsageError
from looparch_diagram.model.architecture import Architecture, Link, Loop, System
from looparch_diagram.words import count, listed, nearest, quoted

Each = Literal["owner", "loop", "system"]
Mark = Literal["added", "removed", "changed"]


class CardKey(NamedTuple):
    """A system and a loop may share an id, so a card is known by both its kind and its id."""

    kind: Literal["system", "loop"]
    id: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.id}"


@dataclass(frozen=True)
class Selection:
    """An `owner` of "" selects the loops that have none."""

    focus: str | None = None
    depth: int = 1
    owner: str | None = None
    tag: str | None = None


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


def view_of(architecture: Architecture, cards: Iterable[CardKey], scope: str) -> View:
    kept = set(cards)
    loops = tuple(loop for loop in architecture.loops if ("loop", loop.id) in kept)
    systems = tuple(system for system in architecture.systems if ("system", system.id) in kept)
    loop_ids, system_ids = {loop.id for loop in loops}, {system.id for system in systems}
    links = tuple(link for link in architecture._links if link.loop in loop_ids and link.system in system_ids)
    return View(architecture, systems, loops, links, scope)


def select(architecture: Architecture, selection: Selection) -> View:
    """Each filter narrows what the one before it left: the owner, then the tag, then the focus."""
    view = View(architecture, architecture.systems, architecture.loops, architecture._links)
    scope = []
    if selection.owner is not None:
        owner = selection.owner and _known("owner", selection.owner, (loop.owner for loop in view.loops))
        owned = [CardKey("loop", loop.id) for loop in view.loops if (loop.owner or "") == owner]
        view = _around(view, owned, 1)
        scope.append(f"owned by {owner}" if owner else "without an owner")
    if selection.tag is not None:
        tagged = tagged_systems(architecture, selection.tag)
        view = _around(view, tagged, 1 if selection.focus else selection.depth)
        scope.append(
            f"within {count(1 if selection.focus else selection.depth, 'link')} of the tag {selection.tag}"
        )
    focus = None
    if selection.focus is not None:
        focus = find_card(architecture, selection.focus)
        view = _around(view, [focus], selection.depth)
        scope.append(f"within {count(selection.depth, 'link')} of {name_of(architecture, focus)}")
    words = ", ".join(scope)
    return replace(view, scope=words[:1].upper() + words[1:], focus=focus)


def select_each(
    architecture: Architecture, selection: Selection, each: Each
) -> Iterator[tuple[str, Selection]]:
    """A name and a selection for every owner, loop or system in what `selection` shows."""
    view = select(architecture, selection).by_id()
    if each == "owner":
        for owner in sorted({loop.owner or "" for loop in view.loops}):
            yield owner or "unowned", replace(selection, owner=owner)
    else:
        for card in view.loops if each == "loop" else view.systems:
            yield card.id, replace(selection, focus=str(CardKey(each, card.id)))


def find_card(architecture: Architecture, written: str) -> CardKey:
    cards = [CardKey("system", system.id) for system in architecture.systems]
    cards += [CardKey("loop", loop.id) for loop in architecture.loops]
    kind, _, identifier = written.rpartition(":")
    matches = [card for card in cards if card.id == identifier and kind in ("", card.kind)]
    if len(matches) > 1:
        raise UsageError(
            f"{quoted(written)} is both a system and a loop; write `{matches[0]}` or `{matches[1]}`"
        )
    if not matches:
        raise _unknown("system or loop", written, [str(card) if kind else card.id for card in cards])
    return matches[0]


def name_of(architecture: Architecture, card: CardKey) -> str:
    entries = architecture.systems if card.kind == "system" else architecture.loops
    return next(entry.name for entry in entries if entry.id == card.id)


def tagged_systems(architecture: Architecture, tag: str) -> list[CardKey]:
    _known("tag", tag, (known for system in architecture.systems for known in system.tags))
    return [CardKey("system", system.id) for system in architecture.systems if tag in system.tags]


def _known(noun: str, written: str, values: Iterable[str | None]) -> str:
    choices = sorted({value for value in values if value})
    if written not in choices:
        raise _unknown(noun, written, choices)
    return written


def _unknown(noun: str, written: str, choices: list[str]) -> UsageError:
    match = nearest(written, choices, cutoff=0)
    hint = f"did you mean {quoted(match)}?" if match else "the file has none"
    return UsageError(f"there is no {noun} {quoted(written)}; {hint}")


def _around(view: View, start: list[CardKey], depth: int) -> View:
    present = {("loop", loop.id) for loop in view.loops} | {("system", system.id) for system in view.systems}
    neighbours: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    for link in view.links:
        neighbours["loop", link.loop].append(("system", link.system))
        neighbours["system", link.system].append(("loop", link.loop))
    reached = frontier = present.intersection(start)
    if not reached:
        raise UsageError("these filters together leave nothing to show")
    while depth and frontier:
        frontier = {other for card in frontier for other in neighbours[card]} - reached
        reached |= frontier
        depth -= 1
    return view_of(view.whole, map(CardKey._make, reached), view.scope)
