"""Filters: from what the user names to a view."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from looparch_diagram.analysis.view import View
from looparch_diagram.errors import UsageError
from looparch_diagram.model.address import repository_key
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.index import CardKey, key_of
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.pins import Filters, PinnedView
from looparch_diagram.model.system import System
from looparch_diagram.words import count, kebab, listed, nearest, quoted

Each = Literal["repository", "owner", "loop", "system"]


class Selection(NamedTuple):
    """The filters of a view. Any item of a list matches, and "" stands for the loops that have none."""

    focus: str | None = None
    depth: int = 1
    owners: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    repositories: tuple[str, ...] = ()


class Selector:
    """Each of its many views costs only as much as it shows."""

    def __init__(self, architecture: Architecture) -> None:
        self._whole = architecture
        self._cards = architecture.index.cards
        self._position = {card: index for index, card in enumerate(self._cards)}

    def view(self, selection: Selection) -> View:
        """Each filter narrows what the one before it left: the repository, the owner, the tag, the focus."""
        kept: set[CardKey] | None = None
        scope, focus = [], None
        if selection.repositories:
            names = list(dict.fromkeys(map(self._repository, selection.repositories)))
            kept = self._around([loop for name in names for loop in self._by_repository[name]], 1, kept)
            scope.append(f"in {listed((name or 'no repository' for name in names), 'or')}")
        if selection.owners:
            kept = self._around([loop for owner in selection.owners for loop in self._owned(owner)], 1, kept)
            scope.append(_owned_by(selection.owners))
        if selection.tags:
            depth = 1 if selection.focus else selection.depth
            kept = self._around([card for tag in selection.tags for card in self.tagged(tag)], depth, kept)
            scope.append(f"within {count(depth, 'link')} of the tag {listed(selection.tags, 'or')}")
        if selection.focus is not None:
            focus = self.card(selection.focus)
            kept = self._around([focus], selection.depth, kept)
            scope.append(f"within {count(selection.depth, 'link')} of {self._cards[focus].name}")
        whole, pins = self._whole, self._pins(selection)
        if kept is None:
            return View(whole, whole.systems, whole.loops, whole.index.links, pins=pins)
        cards = [self._cards[card] for card in sorted(kept, key=self._position.__getitem__)]
        links = (
            link
            for card in kept
            if card.kind == "loop"
            for other, link in self._whole.index.neighbours(card)
            if other in kept
        )
        words = ", ".join(scope)
        return View(
            whole=self._whole,
            systems=tuple(card for card in cards if isinstance(card, System)),
            loops=tuple(card for card in cards if isinstance(card, Loop)),
            links=tuple(sorted(links)),
            scope=words[0].upper() + words[1:],
            focus=focus,
            pins=pins,
        )

    def filters(self, selection: Selection) -> Filters:
        """As a layout file names the selection, however it was typed."""
        focus = None if selection.focus is None else str(self.card(selection.focus))
        depth = selection.depth if selection.focus or selection.tags else 1
        names = (selection.owners, selection.tags, map(self._repository, selection.repositories))
        owners, tags, repositories = (tuple(sorted({*each})) for each in names)
        return Filters(owners, tags, focus, depth, repositories)

    def _pins(self, selection: Selection) -> tuple[PinnedView, ...]:
        filters = self.filters(selection)
        return tuple(pinned for pinned in self._whole.pins if pinned.filters == filters)

    def each(self, selection: Selection, each: Each) -> Iterator[tuple[str, Selection]]:
        """A name and a selection for every repository, owner, loop or system in what `selection` shows."""
        view = self.view(selection).by_id()
        if each == "repository":
            for name in sorted(set(map(_repository_of, view.loops))):
                yield name or "elsewhere", selection._replace(repositories=(name,))
        elif each == "owner":
            for owner in sorted({loop.owner or "" for loop in view.loops}):
                yield owner or "unowned", selection._replace(owners=(owner,))
        else:
            for card in view.loops if each == "loop" else view.systems:
                yield card.id, selection._replace(focus=str(CardKey(each, card.id)))

    def card(self, written: str) -> CardKey:
        kind, _, identifier = written.rpartition(":")
        candidates = (CardKey("system", identifier), CardKey("loop", identifier))
        matches = [card for card in candidates if card in self._cards and kind in ("", card.kind)]
        if len(matches) > 1:
            raise UsageError(
                f"{quoted(written)} is both a system and a loop",
                hint=f"write `{matches[0]}` or `{matches[1]}`",
            )
        if not matches:
            for key, card in self._cards.items():
                if card.name.casefold() == written.casefold():
                    raise UsageError(f"{quoted(written)} is a name", hint=f"give its id, {quoted(key.id)}")
            raise self._unknown(
                "system or loop", written, [str(card) if kind else card.id for card in self._cards]
            )
        return matches[0]

    def tagged(self, tag: str) -> list[CardKey]:
        """The systems and loops that have the tag."""
        if tag not in self._by_tag:
            raise self._unknown("tag", tag, self._by_tag)
        return self._by_tag[tag]

    def _owned(self, owner: str) -> list[CardKey]:
        if owner not in self._by_owner:
            raise self._unknown("owner", owner, filter(None, self._by_owner))
        return self._by_owner[owner]

    def _repository(self, written: str) -> str:
        """The id of a repository that is given by its id, its name, OWNER/NAME or its address."""
        if (name := self._repository_names.get(repository_key(written), written)) in self._by_repository:
            return name
        known = {*filter(None, self._by_repository), *(each.id for each in self._whole.repositories)}
        if name in known:
            raise UsageError(f"the repository {quoted(written)} runs no agent")
        raise self._unknown("repository", written, known)

    @cached_property
    def _repository_names(self) -> dict[str, str]:
        known = [(each.url, each.id) for each in self._whole.repositories]
        known += [(loop.repository, _repository_of(loop)) for loop in self._whole.loops]
        names = {each.name.casefold(): each.id for each in self._whole.repositories}
        for address, identifier in ((repository_key(url), identifier) for url, identifier in known if url):
            names |= {address: identifier, address.partition("/")[2]: identifier}
        return names | {identifier: identifier for _, identifier in known} | {"": ""}

    @cached_property
    def _by_repository(self) -> dict[str, list[CardKey]]:
        return _grouped((_repository_of(loop), loop) for loop in self._whole.loops)

    @cached_property
    def _by_owner(self) -> dict[str, list[CardKey]]:
        return _grouped((loop.owner or "", loop) for loop in self._whole.loops)

    @cached_property
    def _by_tag(self) -> dict[str, list[CardKey]]:
        return _grouped((tag, card) for card in self._cards.values() for tag in dict.fromkeys(card.tags))

    def _around(self, start: list[CardKey], depth: int, within: set[CardKey] | None) -> set[CardKey]:
        def allowed(cards: Iterable[CardKey]) -> set[CardKey]:
            return set(cards) if within is None else within.intersection(cards)

        reached, frontier = allowed(start), allowed(start)
        if not reached:
            raise UsageError("these filters together leave nothing to show")
        while depth and frontier:
            frontier = (
                allowed(other for card in frontier for other, _ in self._whole.index.neighbours(card))
                - reached
            )
            reached |= frontier
            depth -= 1
        return reached

    def _unknown(self, noun: str, written: str, choices: Iterable[str]) -> UsageError:
        """With the nearest match. It must be closer if the word names something of another kind."""
        namesakes = {
            "a tag, for `--tag`": written in self._by_tag,
            "an owner": bool(written) and written in self._by_owner,
            "a system or loop": any(written == card.id for card in self._cards),
        }
        namesake = next((kind for kind, exists in namesakes.items() if exists), None)
        known = sorted(choices)
        match = nearest(written, known, cutoff=0.6 if namesake else 0.45)
        examples = f"it has {listed(map(quoted, known[:3]))}, for example" if known else "the file has none"
        otherwise = f"that is {namesake}" if namesake else examples
        hint = f"did you mean {quoted(match)}?" if match else otherwise
        return UsageError(f"there is no {noun} {quoted(written)}", hint=hint)


def _grouped(named: Iterable[tuple[str, System | Loop]]) -> dict[str, list[CardKey]]:
    groups = defaultdict(list)
    for name, card in named:
        groups[name].append(key_of(card))
    return groups


def _repository_of(loop: Loop) -> str:
    """The id of its repository. A written loop may give only an address."""
    return loop.repository_id or kebab(repository_key(loop.repository or "").rpartition("/")[2])


def _owned_by(owners: tuple[str, ...]) -> str:
    if owners == ("",):
        return "without an owner"
    return f"owned by {listed((owner or 'nobody' for owner in owners), 'or')}"
