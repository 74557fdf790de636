"""What joins the map's cards: calls, and links to other repositories and to the systems outside them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from looparch_diagram.analysis.view import View
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import System
from looparch_diagram.sheet.cards import SystemCard, assumed_of, merged_card, system_card
from looparch_diagram.sheet.facts import Fact
from looparch_diagram.sheet.map.groups import Grouping
from looparch_diagram.words import count, some_of

# The id of the card for the systems that are folded away. No system's id has a space.
MINOR_SYSTEMS = "minor systems"
_MOST_WRITTEN, _MOST_READ, _MOST_MINOR_NAMED = 6, 2, 3
# How much one card's link counts towards a system's place on the map.
_READ, _WRITE, _SENSITIVE_WRITE = 1, 3, 8

MapLinkKind = Literal["act", "call", "observe"]
VERBS: dict[MapLinkKind, str] = {"act": "acts on", "call": "calls", "observe": "observes"}


class MapLink(NamedTuple):
    """The most serious thing that a group's loops do to a system's card, or to another group."""

    group: str
    target: str
    is_to_group: bool
    kind: MapLinkKind
    # What a badge calls the target.
    name: str
    # How many of the group's loops have it.
    loops: int
    is_assumed: bool = False
    is_sensitive: bool = False
    tooltip: str = ""


class _Use(NamedTuple):
    """One loop's link to a system outside its own repository."""

    loop: Loop
    system: System
    is_write: bool
    is_assumed: bool


class Joins:
    """`systems` are the cards outside the groups, and `links` all that leave a group, writes first."""

    def __init__(self, view: View, grouping: Grouping) -> None:
        self._grouping = grouping
        outside, between = self._uses(view)
        ranked = sorted(outside, key=lambda key: (-self._weight(outside[key]), key))
        named = self._named({key: outside[key] for key in ranked}, len(view.loops))
        rest = [key for key in ranked if key not in named]
        cards = {key: self._card(key, outside[key]) for key in sorted(named if len(rest) > 1 else ranked)}
        if len(rest) > 1:
            outside[MINOR_SYSTEMS] = [use for key in rest for use in outside[key]]
            parts = _parts(outside[MINOR_SYSTEMS])
            cards[MINOR_SYSTEMS] = merged_card(MINOR_SYSTEMS, count(len(parts), "other system"), parts)
        self.systems = tuple(
            card._replace(
                rows=self._rows(outside[key], "it")
                if key != MINOR_SYSTEMS
                else self._minor_rows(outside[key])
            )
            for key, card in cards.items()
        )

        links = [link for key in cards for link in self._links(key, cards[key].name, outside[key], False)]
        for key, uses in between.items():
            links += self._links(key, grouping.short(key), uses, is_to_group=True)
        links += self._calls(view.loops)
        self.links = tuple(sorted(links, key=lambda link: (link.kind, not link.is_sensitive, link[:2])))

    def _uses(self, view: View) -> tuple[dict[str, list[_Use]], dict[str, list[_Use]]]:
        """By the system or repository that they lead to; and the writes to another group, by its key."""
        grouping, index = self._grouping, view.whole.index
        outside: dict[str, list[_Use]] = defaultdict(list)
        between: dict[str, list[_Use]] = defaultdict(list)
        for link in view.links:
            loop, system, is_write = (
                index.loops[link.loop],
                index.systems[link.system],
                link.kind != "observe",
            )
            use = _Use(loop, system, is_write, ("act" if is_write else "observe") in assumed_of(loop, link))
            repository = grouping.repositories.of(system)
            if repository and repository in (
                grouping.repositories.of(loop),
                None if is_write else grouping.callees.get(loop.id),
            ):
                continue
            if is_write and repository and (card := grouping.card_of.get(repository)):
                between[card] += [use] if card != self._card_of(loop) else []
            else:
                outside[f"repository {repository}" if repository and system.area else system.id].append(use)
        return outside, between

    def _card_of(self, loop: Loop) -> str:
        return self._grouping.card_of[self._grouping.home_of[loop.id]]

    def _weight(self, uses: Sequence[_Use]) -> int:
        heaviest = Counter[str]()
        for loop, system, is_write, _ in uses:
            heaviest |= {
                self._card_of(loop): (_WRITE, _SENSITIVE_WRITE)[system.sensitive] if is_write else _READ
            }
        return heaviest.total()

    def _named(self, ranked: Mapping[str, Sequence[_Use]], loops: int) -> list[str]:
        """The systems with a card: those written to, and a few that many read, flagged if any are."""
        written = [key for key, uses in ranked.items() if any(use.is_write for use in uses)]
        if len(written) > _MOST_WRITTEN:
            # Then what few cards write to is their own affair, unless it is sensitive.
            least = self._weight(ranked[written[0]]) / 3
            sensitive = {
                key for key in written if any(use.is_write and use.system.sensitive for use in ranked[key])
            }
            written = [key for key in written if key in sensitive or self._weight(ranked[key]) >= least]
        read = [
            key
            for key, uses in ranked.items()
            if not any(use.is_write for use in uses)
            if len(uses) >= loops / 4 or self._weight(uses) >= len(self._grouping.parts) / 3
        ]
        flagged = [
            key for key in read if any(use.system.untrusted or use.system.sensitive for use in ranked[key])
        ]
        return written[:_MOST_WRITTEN] + (flagged or read)[:_MOST_READ]

    def _card(self, key: str, uses: Sequence[_Use]) -> SystemCard:
        parts = _parts(uses)
        if key == parts[0].id:
            return parts[0]
        name = self._grouping.short(key.removeprefix("repository "))
        return merged_card(key, name, parts)._replace(icon_of=parts[0].id)

    def _rows(self, uses: Sequence[_Use], it: str) -> tuple[Fact, ...]:
        """Such as "5 loops act on it" and "2 more observe it"."""
        writers = len({use.loop.id for use in uses if use.is_write})
        readers = len({use.loop.id for use in uses}) - writers
        rows = (
            [Fact("pencil", f"{count(writers, 'loop')} act{'s' * (writers == 1)} on {it}")] if writers else []
        )
        if readers:
            who = f"{readers:,} more" if writers else count(readers, "loop")
            rows.append(Fact("eye", f"{who} observe{'s' * (readers == 1)} {it}"))
        return tuple(rows)

    def _minor_rows(self, uses: Sequence[_Use]) -> tuple[Fact, ...]:
        """The most used of the folded systems by name, and then their users."""
        names = [
            name for (_, name), _ in Counter((use.system.id, use.system.name) for use in uses).most_common()
        ]
        return (Fact(None, some_of(names, _MOST_MINOR_NAMED)), *self._rows(uses, "them"))

    def _links(self, target: str, name: str, uses: Sequence[_Use], is_to_group: bool) -> list[MapLink]:
        by_card: Mapping[str, list[_Use]] = defaultdict(list)
        for use in uses:
            by_card[self._card_of(use.loop)].append(use)
        links = []
        for card, own in by_card.items():
            writes = [use for use in own if use.is_write]
            kind: MapLinkKind = "act" if writes else "observe"
            is_assumed = all(use.is_assumed for use in writes or own)
            is_sensitive = any(use.system.sensitive for use in writes)
            loops = list({use.loop.id: use.loop for use in writes or own}.values())
            tooltip = _tooltip(kind, name, loops)
            links.append(
                MapLink(card, target, is_to_group, kind, name, len(loops), is_assumed, is_sensitive, tooltip)
            )
        return links

    def _calls(self, loops: Sequence[Loop]) -> list[MapLink]:
        grouping, callers = self._grouping, defaultdict(list)
        for loop in loops:
            if callee := grouping.callees.get(loop.id):
                callers[self._card_of(loop), callee].append(loop)
        return [
            MapLink(
                card,
                callee,
                True,
                "call",
                grouping.short(callee),
                len(own),
                tooltip=_tooltip("call", callee, own),
            )
            for (card, callee), own in callers.items()
            if grouping.card_of.get(callee) != card
        ]


def _parts(uses: Sequence[_Use]) -> list[SystemCard]:
    systems = {use.system.id: use.system for use in uses}
    return [system_card(systems[key]) for key in sorted(systems)]


def _tooltip(kind: MapLinkKind, name: str, loops: Sequence[Loop]) -> str:
    return f"{VERBS[kind].capitalize()} {name}: {some_of(sorted({loop.name for loop in loops}))}."
