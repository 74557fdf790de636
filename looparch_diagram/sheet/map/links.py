"""What joins the map's cards: calls, and links to other repositories and to the systems outside them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from looparch_diagram.analysis.view import View
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import System
from looparch_diagram.sheet.cards import SystemCard, assumed_of, merged_card, system_card
from looparch_diagram.sheet.facts import UNTRUSTED, Fact
from looparch_diagram.sheet.map.groups import Grouping, MapGroup
from looparch_diagram.words import count, listed, some_of

# Starts the id that the systems of one outside repository share. No system's id has a space.
MERGED = "repository "
# The ids of the card that holds the shared systems, and of the one for minor reads.
POOLS = _SHARED, _MINOR = "shared systems", "other reads"
_MOST_NEAR, _MOST_SHARED, _MOST_NAMED = 6, 5, 2
# Reads are minor unless they come from this share of the cards, and from two.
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
    # Whether its line to another group goes round their left sides.
    is_left: bool = False
    # Whether the group acts on some of the hub's systems, and only observes others.
    is_mixed: bool = False


class _Use(NamedTuple):
    """One loop's link to a system outside its own repository."""

    loop: Loop
    system: System
    is_write: bool
    is_assumed: bool


class Joins:
    """All `links` that leave a group, and which of them are lines. No two lines cross.

    The `near` systems, from the top, have lines of their own. The `hub` stands behind them and holds the
    `shared` ones, with one line from each group that uses any. A hub of one system is that system's card.
    """

    def __init__(self, view: View, grouping: Grouping, groups: Sequence[MapGroup]) -> None:
        self._grouping, self._row = grouping, {group.key: row for row, group in enumerate(groups)}
        self._outside, between = self._uses(view)
        self._under = {group.key: group.library for group in groups if group.library}
        self._least = max(_LEAST_SHARE * len(groups), 2)
        # The uses that each card stands for, by its id.
        self._near: dict[str, list[_Use]] = {}
        self._shared: dict[str, list[_Use]] = {}
        self._place()
        near = sorted(self._near, key=lambda key: (self._span(self._near[key]), key))
        self.near = tuple(self._card(key, self._near[key]) for key in near)
        self.shared = tuple(self._card(key, uses, says_where=True) for key, uses in self._shared.items())
        self.hub = self.shared[0] if self.shared else None
        pooled = [use for uses in self._shared.values() for use in uses]
        if len(self.shared) > 1:
            self.hub = merged_card(_SHARED, "Shared systems", _parts(pooled))._replace(flags=())

        lined = [(card, self._near[card.id]) for card in self.near]
        links = [
            link._replace(is_line=True)
            for card, uses in lined + ([(self.hub, pooled)] if self.hub else [])
            for link in self._links(card.id, card.name, uses, False)
        ]
        drawn = {link[:2] for link in links}
        to_groups = (self._links(key, grouping.short(key), between[key], True) for key in sorted(between))
        links += list(self._arcs([link for each in to_groups for link in each], links))
        for key, uses in self._outside.items():
            own = self._links(key, self._card(key, uses).name, uses, False)
            links += (link for link in own if link[:2] not in drawn)
        links += (link._replace(is_line=link[:2] in self._under.items()) for link in self._calls(view.loops))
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

    def _span(self, uses: Sequence[_Use]) -> tuple[int, int]:
        rows = [self._row[self._card_of(use.loop)] for use in uses]
        return min(rows), max(rows)

    def _weight(self, uses: Sequence[_Use]) -> int:
        heaviest = Counter[str]()
        for loop, system, is_write, _ in uses:
            weight = (_WRITE, _SENSITIVE_WRITE)[system.sensitive] if is_write else _READ
            heaviest |= {self._card_of(loop): weight}
        return heaviest.total()

    def _place(self) -> None:
        """Gives the weightiest systems a card each, and the reads that are left one card."""
        left: dict[str, list[_Use]] = {}
        claims = {key: (-self._weight(uses), -len(uses), key) for key, uses in self._outside.items()}
        for key in sorted(claims, key=claims.__getitem__):
            uses = self._outside[key]
            writes, reads = ([use for use in uses if use.is_write == wanted] for wanted in (True, False))
            is_major = self._weight(uses) >= self._least
            is_flagged = any(each.untrusted or (each.sensitive and not each.area) for _, each, *_ in uses)
            if (writes or is_major or is_flagged) and self._fits(uses):
                self._near[key] = uses
            elif writes and self._weight(reads) < self._least and self._fits(writes):
                self._near[key], left[key] = writes, reads
            elif is_major and len({*self._span(uses)}) > 1 and len(self._shared) < _MOST_SHARED:
                self._shared[key] = uses
            else:
                left[key] = reads
        if minor := [use for reads in left.values() for use in reads]:
            key = next((key for key in left if self._outside[key] == minor), _MINOR)
            (self._near if not self._shared and self._fits(minor) else self._shared)[key] = minor

    def _fits(self, uses: Sequence[_Use]) -> bool:
        """Whether a card for these has room, and its lines would shut in no other's."""
        (top, foot), own = self._span(uses), {*map(id, uses)}
        others = (use for each in self._outside.values() for use in each if id(use) not in own)
        return (
            len(self._near) < _MOST_NEAR
            and all(foot <= above or below <= top for above, below in map(self._span, self._near.values()))
            and not any(top < self._row[self._card_of(use.loop)] < foot for use in others)
        )

    def _arcs(self, writes: Sequence[MapLink], to_systems: Sequence[MapLink]) -> Iterator[MapLink]:
        """A write to another group is a line round the cards, on a side where it passes no other line."""
        lined = {self._row[link.group] for link in to_systems}
        right, left = set[int](), set[int]()
        for link in sorted(writes, key=lambda link: (not link.is_sensitive, link[:2])):
            gaps = range(*sorted((self._row[link.group], self._row[link.target])))
            if right.isdisjoint(gaps) and lined.isdisjoint(gaps[1:]):
                right.update(gaps)
                link = link._replace(is_line=True)
            elif left.isdisjoint(gaps) and self._under.keys().isdisjoint(link[:2]):
                left.update(gaps)
                link = link._replace(is_line=True, is_left=True)
            yield link

    def _card(self, key: str, uses: Sequence[_Use], says_where: bool = False) -> SystemCard:
        """Its rows are such as "5 loops in 3 teams act on it" and "2 more observe it"."""
        grouping, parts = self._grouping, _parts(uses)
        card, it, rows = parts[0], "it", []
        if key == _MINOR:
            names = Counter(use.system.name for use in uses)
            card, it = merged_card(key, "Other reads", parts), "them"
            card = card._replace(flags=tuple(flag for flag in card.flags if flag == UNTRUSTED))
            rows.append(Fact(None, some_of(sorted(names, key=lambda n: (-names[n], n)), _MOST_NAMED + 1)))
        elif key != card.id:
            card = merged_card(key, grouping.short(key.removeprefix(MERGED)), parts)._replace(icon_of=card.id)
        writers = {use.loop.id for use in uses if use.is_write}
        readers = {use.loop.id for use in uses} - writers
        for glyph, verb, loops in (("pencil", "act{} on", writers), ("eye", "observe{}", readers)):
            homes = sorted({grouping.short(grouping.home_of[loop]) for loop in loops})
            is_named = len(homes) <= _MOST_NAMED and grouping.by != "writes"
            where = f" in {listed(homes) if is_named else grouping.counted(len(homes))}" * says_where
            who = (
                f"{len(loops):,} more" if writers and loops is readers else count(len(loops), "loop") + where
            )
            rows += [Fact(glyph, f"{who} {verb.format('s' * (len(loops) == 1))} {it}")] * bool(loops)
        return card._replace(rows=tuple(rows))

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
            link = MapLink(
                card, target, is_to_group, kind, name, len(loops), is_assumed, is_sensitive, tooltip
            )
            is_mixed = 0 < len({use.system.id for use in writes}) < len({use.system.id for use in own})
            links.append(link._replace(is_mixed=is_mixed and target == _SHARED))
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
