"""What joins the map's cards: calls, and links to other repositories and to the systems outside them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from looparch_diagram.analysis.view import View
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import System
from looparch_diagram.sheet.cards import SystemCard, assumed_of, merged_card, system_card
from looparch_diagram.sheet.facts import UNTRUSTED, Fact
from looparch_diagram.sheet.map.groups import NOUNS, Grouping, MapGroup
from looparch_diagram.words import count, listed, some_of

# Starts the id that the systems of one outside repository share. No system's id has a space.
MERGED = "repository "
_MOST_SYSTEMS, _MOST_OTHERS_NAMED = 6, 4
# The systems have a column only if lines reach it from this share of the cards.
_LEAST_SHARE = 1 / 4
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
    is_line: bool = False


class _Use(NamedTuple):
    """One loop's link to a system outside its own repository."""

    loop: Loop
    system: System
    is_write: bool
    is_assumed: bool


class Joins:
    """All `links` that leave a group, and which of them are lines. No two lines cross.

    A system's links are all lines or none is. Those with lines are the cards in `systems`, from the top,
    and `others` sums up the rest.
    """

    def __init__(self, view: View, grouping: Grouping, groups: Sequence[MapGroup]) -> None:
        self._grouping, self._row = grouping, {group.key: row for row, group in enumerate(groups)}
        self._outside, between = self._uses(view)
        self._cards = {key: self._card(key, uses) for key, uses in self._outside.items()}
        to_system = {
            key: self._links(key, self._cards[key].name, uses, False) for key, uses in self._outside.items()
        }
        lined = self._lined(to_system)
        self.systems = tuple(self._cards[key]._replace(rows=_rows(self._outside[key])) for key in lined)
        self.others = tuple(self._others({key: each for key, each in to_system.items() if key not in lined}))

        links = [link._replace(is_line=key in lined) for key, each in to_system.items() for link in each]
        to_groups = (self._links(key, grouping.short(key), between[key], True) for key in sorted(between))
        links += self._arcs([link for each in to_groups for link in each], links)
        under = {(group.key, group.library) for group in groups}
        links += (link._replace(is_line=link[:2] in under) for link in self._calls(view.loops))
        self.links = tuple(
            sorted(links, key=lambda link: (link.kind, not link.is_sensitive, -link.loops, link[:2]))
        )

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
            if not loop.enabled:
                continue
            if repository and repository in (
                grouping.repositories.of(loop),
                None if is_write else grouping.callees.get(loop.id),
            ):
                continue
            if is_write and repository and (card := grouping.card_of.get(repository)):
                between[card] += [use] if card != self._card_of(loop) else []
            else:
                outside[MERGED + repository if repository and system.area else system.id].append(use)
        return outside, between

    def _card_of(self, loop: Loop) -> str:
        return self._grouping.card_of[self._grouping.home_of[loop.id]]

    def _lined(self, links: Mapping[str, Sequence[MapLink]]) -> list[str]:
        """The weightiest systems whose lines can all be drawn, writes first, in their order from the top."""

        def claim(key: str) -> tuple[bool, int, str]:
            writes = [
                (_WRITE, _SENSITIVE_WRITE)[each.is_sensitive] for each in links[key] if each.kind == "act"
            ]
            return not writes, -sum(writes) - _READ * (len(links[key]) - len(writes)), key

        spans: dict[str, tuple[int, int]] = {}
        for key in sorted(links, key=claim)[:_MOST_SYSTEMS]:
            rows = [self._row[link.group] for link in links[key]]
            is_minor = len(rows) == 1 and links[key][0].kind == "observe" and not self._cards[key].flags
            if not is_minor and all(max(rows) <= top or foot <= min(rows) for top, foot in spans.values()):
                spans[key] = min(rows), max(rows)
        reached = {link.group for key in spans for link in links[key]}
        is_worth_a_column = len(reached) >= _LEAST_SHARE * len(self._row)
        return sorted(spans, key=lambda key: (spans[key], key)) if is_worth_a_column else []

    def _arcs(self, writes: Sequence[MapLink], to_systems: Sequence[MapLink]) -> Iterator[MapLink]:
        """A write to another group is a line round the cards' right sides, if it passes no other line."""
        lined, passed = {self._row[link.group] for link in to_systems if link.is_line}, set[int]()
        for link in sorted(writes, key=lambda link: (not link.is_sensitive, link[:2])):
            gaps = range(*sorted((self._row[link.group], self._row[link.target])))
            fits = passed.isdisjoint(gaps) and lined.isdisjoint(gaps[1:])
            passed.update(gaps if fits else ())
            yield link._replace(is_line=fits)

    def _others(self, links: Mapping[str, Sequence[MapLink]]) -> Iterator[Fact]:
        """A sentence on what is written to from several cards, and one on all that is observed."""
        shared = [key for key in links if sum(link.kind == "act" for link in links[key]) > 1]
        for glyph, lead, keys, is_write in (
            ("pencil", f"Several {NOUNS[self._grouping.by][1]} act on", shared, True),
            ("eye", "Loops also observe", list(links), False),
        ):
            sizes = {
                key: len({use.loop.id for use in self._outside[key] if use.is_write == is_write})
                for key in keys
            }
            names = [
                f"{card.name} ({'untrusted, ' * (UNTRUSTED in card.flags)}{count(sizes[key], 'loop')})"
                for key in sorted(filter(sizes.get, keys), key=lambda key: (-sizes[key], key))
                for card in [self._cards[key]]
            ]
            if len(names) > _MOST_OTHERS_NAMED:
                names[_MOST_OTHERS_NAMED - 1 :] = [count(len(names) - _MOST_OTHERS_NAMED + 1, "other system")]
            if names:
                yield Fact(glyph, f"{lead} {listed(names)}.")

    def _card(self, key: str, uses: Sequence[_Use]) -> SystemCard:
        parts = _parts(uses)
        if key == parts[0].id:
            return parts[0]
        name = self._grouping.short(key.removeprefix(MERGED))
        return merged_card(key, name, parts)._replace(icon_of=parts[0].id)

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


def _rows(uses: Sequence[_Use]) -> tuple[Fact, ...]:
    """Such as "5 loops act on it" and "2 more observe it"."""
    writers = len({use.loop.id for use in uses if use.is_write})
    readers = len({use.loop.id for use in uses}) - writers
    rows = [Fact("pencil", f"{count(writers, 'loop')} act{'s' * (writers == 1)} on it")] if writers else []
    if readers:
        who = f"{readers:,} more" if writers else count(readers, "loop")
        rows.append(Fact("eye", f"{who} observe{'s' * (readers == 1)} it"))
    return tuple(rows)


def _parts(uses: Sequence[_Use]) -> list[SystemCard]:
    systems = {use.system.id: use.system for use in uses}
    return [system_card(systems[key]) for key in sorted(systems)]


def _tooltip(kind: MapLinkKind, name: str, loops: Sequence[Loop]) -> str:
    return f"{VERBS[kind].capitalize()} {name}: {some_of(sorted({loop.name for loop in loops}))}."
