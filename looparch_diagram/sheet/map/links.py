"""What joins the map's cards: calls, and links to other repositories and to the systems outside them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from looparch_diagram.analysis.view import View
from looparch_diagram.sheet.cards import assumed_of
from looparch_diagram.sheet.map.groups import Grouping, MapGroup
from looparch_diagram.sheet.map.systems import FRAME, MERGED, MINOR, Use, Uses, card_of, frame_card, place
from looparch_diagram.words import some_of

MapLinkKind = Literal["act", "call", "observe"]
VERBS: dict[MapLinkKind, str] = {"act": "acts on", "call": "calls", "observe": "observes"}


class MapLink(NamedTuple):
    """The most serious thing that a group's loops do to a system's card, or to another group."""

    group: str
    target: str
    kind: MapLinkKind
    # What a badge calls the target.
    name: str
    # How many of the group's loops have it.
    loops: int
    tooltip: str
    is_to_group: bool = True
    is_assumed: bool = False
    is_sensitive: bool = False
    is_line: bool = False
    # Whether its line to another group goes round their left sides.
    is_left: bool = False
    # Whether the group acts on some of the frame's systems, and only observes others.
    is_mixed: bool = False


class Joins:
    """The `column` of systems, the cards `held` in its frame, and all `links` that leave a group."""

    def __init__(self, view: View, grouping: Grouping, groups: Sequence[MapGroup]) -> None:
        self._grouping, self._groups, self._loops = grouping, groups, view.whole.index.loops
        self._row = {group.key: row for row, group in enumerate(groups)}
        self._under = {group.key: group.library for group in groups if group.library}
        outside, between = self._uses(view)
        lined, held = place(outside, len(groups))
        writes_first = sorted(held, key=lambda key: not any(use.is_write for use in held[key]))
        self.held = tuple(card_of(key, held[key], grouping, says_where=True) for key in writes_first)
        self.column = tuple(
            frame_card(uses, held) if key == FRAME else card_of(key, uses, grouping)
            for key, uses in lined.items()
        )
        links = [
            link._replace(is_line=True)
            for card in self.column
            for link in self._links(card.id, lined[card.id], card.name)
        ]
        drawn = {link[:2] for link in links}
        links += list(self._arcs([link for key in between for link in self._links(key, between[key])], links))
        for key, uses in outside.items():
            own = self._links(key, uses, card_of(key, uses, grouping).name)
            links += (link for link in own if link[:2] not in drawn)
        links += self._calls()
        self.links = tuple(
            sorted(links, key=lambda link: (link.kind, not link.is_sensitive, -link.loops, link[:2]))
        )

    def _uses(self, view: View) -> tuple[Uses, Uses]:
        """The uses of each outside system or repository, and the writes to each other group."""
        grouping = self._grouping
        outside: dict[str, list[Use]] = defaultdict(list)
        between: dict[str, list[Use]] = defaultdict(list)
        for link in view.links:
            loop, system = self._loops[link.loop], view.whole.index.systems[link.system]
            is_write, repository = link.kind != "observe", grouping.repositories.of(system) or ""
            # A call already says that the loop reads the repository that it calls.
            implied = grouping.repositories.of(loop), None if is_write else grouping.callees.get(loop.id)
            if not loop.enabled or repository in implied:
                continue
            group, target = grouping.card_holding(loop.id), grouping.card_of.get(repository)
            is_assumed = ("act" if is_write else "observe") in assumed_of(loop, link)
            use = Use(self._row[group], loop.id, system, is_write, is_assumed)
            if is_write and target:
                between[target] += [use] * (target != group)
            elif repository and system.area:
                # A repository that has a card of loops gets no second one.
                outside[MINOR if target == repository else MERGED + repository].append(use)
            else:
                outside[system.id].append(use)
        return outside, between

    def _arcs(self, writes: Sequence[MapLink], to_systems: Sequence[MapLink]) -> Iterator[MapLink]:
        """The writes to other groups, each a line round the cards if on one side it passes no other."""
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

    def _links(self, target: str, uses: Sequence[Use], system_name: str | None = None) -> Iterator[MapLink]:
        """A link from each group with such uses. One to a group names the repositories written to."""
        grouping = self._grouping
        for row in {use.row for use in uses}:
            own = [use for use in uses if use.row == row]
            writes = [use for use in own if use.is_write]
            homes = {grouping.short(grouping.repositories.of(use.system) or "") for use in writes}
            name = some_of(sorted(homes), 3) if system_name is None else system_name
            loops = {use.loop for use in writes or own}
            is_mixed = 0 < len({use.system.id for use in writes}) < len({use.system.id for use in own})
            link = self._link(self._groups[row].key, target, "act" if writes else "observe", name, loops)
            yield link._replace(
                is_to_group=system_name is None,
                is_assumed=all(use.is_assumed for use in writes or own),
                is_sensitive=any(use.system.sensitive for use in writes),
                is_mixed=is_mixed and target == FRAME,
            )

    def _calls(self) -> Iterator[MapLink]:
        grouping, callers = self._grouping, defaultdict(set)
        for loop, callee in grouping.callees.items():
            callers[grouping.card_holding(loop), callee].add(loop)
        for (group, callee), loops in callers.items():
            if grouping.card_of.get(callee) != group:
                link = self._link(group, callee, "call", grouping.short(callee), loops)
                yield link._replace(is_line=self._under.get(group) == callee)

    def _link(self, group: str, target: str, kind: MapLinkKind, name: str, loops: set[str]) -> MapLink:
        names = some_of(sorted({self._loops[loop].name for loop in loops}))
        return MapLink(group, target, kind, name, len(loops), f"{VERBS[kind].capitalize()} {name}: {names}.")
