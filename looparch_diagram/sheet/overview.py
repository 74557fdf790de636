"""The sheet of the overview: loops in groups, and what each group does to each system."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from looparch_diagram.analysis.view import GroupBy, View
from looparch_diagram.model.loop import LINK_LABELS, AccessKind, Link, LinkKind
from looparch_diagram.model.system import System
from looparch_diagram.sheet.cards import (
    LinkNote,
    LoopCard,
    SystemCard,
    assumed_of,
    badge_lead,
    distinct_names,
    fits_a_column,
    how_many,
    merged_card,
    system_card,
)
from looparch_diagram.sheet.facts import Fact, Facts, legend_of
from looparch_diagram.sheet.flow import FlowSheet
from looparch_diagram.sheet.grouped_column import grouped_column
from looparch_diagram.sheet.headings import Heading, heading_of, headline, is_read_whole
from looparch_diagram.sheet.loop_groups import LoopGroup, groups_of, share_of
from looparch_diagram.sheet.repositories import Repositories
from looparch_diagram.words import count, some_of

# The id of the card for the systems that are folded away. No system's id has a space.
OTHER_SYSTEMS = "other systems"

# A first page holds this many. With more, it keeps fewer, and folds the rest into one card.
_MOST_SYSTEMS, _KEPT_SYSTEMS = 60, 43
_MOST_SYSTEMS_IN_FULL = 10
_DIRECTIONS: tuple[AccessKind, ...] = ("act", "observe")
_GROUPED_BY: dict[GroupBy, str] = {"owner": "owner", "writes": "what they act on", "repository": "repository"}


class Share(NamedTuple):
    """The ids of the members that have one direction of a link, and of those for which it is assumed."""

    kind: AccessKind
    members: tuple[str, ...]
    assumed: tuple[str, ...]
    group_size: int
    tooltip: str = ""

    @property
    def is_assumed(self) -> bool:
        return len(self.assumed) == len(self.members)

    def label(self) -> str:
        """Such as "all" or "3 of 8"."""
        return share_of(len(self.members), self.group_size)


class GroupLink(NamedTuple):
    """A group's name and a system's id, with a share for each direction that any member has, `act` first."""

    group: str
    system: str
    shares: tuple[Share, ...]

    @property
    def kind(self) -> LinkKind:
        return "both" if len(self.shares) > 1 else self.shares[0].kind

    @property
    def assumed(self) -> tuple[AccessKind, ...]:
        return tuple(share.kind for share in self.shares if share.is_assumed)

    @property
    def is_uniform(self) -> bool:
        """Whether the same members have each direction, so that one label is true of both."""
        return self.shares[0].members == self.shares[-1].members

    @property
    def halves(self) -> tuple["GroupLink", ...]:
        """Each direction alone, where different members have them."""
        return () if self.is_uniform else tuple(self._replace(shares=(share,)) for share in self.shares)

    @property
    def tooltip(self) -> str:
        return " ".join(share.tooltip for share in self.shares)

    @property
    def note(self) -> LinkNote:
        """As a link of a flow, whose loop is the group."""
        return LinkNote(
            Link(self.group, self.system, self.kind), self.assumed, self.tooltip, is_of_group=True
        )

    def counted(self, name: str) -> str:
        return f"{name} ({self.label()})" if self.kind != "observe" and self.label() else name

    def label(self) -> str:
        """Empty if every member has all of it. Else "3 of 8", or "3 of 8 act" if others observe.

        Where writers and readers differ it counts only the writers, unless they are all.
        """
        share = next((share for share in self.shares if len(share.members) < share.group_size), None)
        if share is None or self.is_uniform:
            return share.label() if share else ""
        return f"{share.label()} {share.kind}{'s' * (len(share.members) == 1)}"


def lead_of(link: GroupLink, alike: Sequence[GroupLink]) -> str:
    """The words before its badge. All reads make one sentence, which counts none of them."""
    if link.kind != "observe":
        return badge_lead(link.kind, link.assumed)
    if any(each.label() for each in alike):
        return "Some observe"
    return badge_lead("observe", [kind for each in alike for kind in each.assumed])


class OverviewSheet(NamedTuple):
    heading: Heading
    groups: tuple[LoopGroup, ...]
    systems: tuple[SystemCard, ...]
    links: tuple[GroupLink, ...]
    # By system. Its card says so, and `links` leave out the groups that only observe it.
    observed_by_all: Mapping[str, Share]
    legend: Facts
    # How a repository's groups of `writes` are drawn: as its few loops would be.
    column: FlowSheet | None = None

    @property
    def loops(self) -> dict[str, LoopCard]:
        return {loop.id: loop for group in self.groups for loop in group.members}

    @property
    def is_dense(self) -> bool:
        """Whether there are so many systems that each card is little more than its name."""
        return len(self.systems) > _MOST_SYSTEMS_IN_FULL


def overview_sheet(view: View, by: GroupBy) -> OverviewSheet:
    view = view.by_id()
    names, repositories = distinct_names(view.systems), Repositories(view)
    systems = {each.id: system_card(each)._replace(name=names[each.id]) for each in view.systems}
    groups = groups_of(view, by, systems, repositories)
    shared = repositories.shared(view.systems) if by == "repository" else {}
    cards = _system_cards(view, systems, shared, groups)
    accesses = _Accesses(view, cards)
    everyone = accesses.shares([loop.id for loop in view.loops])
    common = {
        system: share
        for (system, kind), share in everyone.items()
        if kind == "observe" and len(share.members) == len(view.loops) and len(groups) > 1
        if system != OTHER_SYSTEMS and (system, "act") in everyone
    }
    every_link = [link for group in groups for link in accesses.links(group)]
    links = [link for link in every_link if link.kind != "observe" or link.system not in common]
    users = Counter[tuple[str, AccessKind]]()
    for link in links:
        users.update({(link.system, share.kind): len(share.members) for share in link.shares})
    in_sight = [loop for group in groups if not group.folded for loop in group.members]
    sheet = OverviewSheet(
        heading_of(view, _subtitle(view, by)),
        groups,
        tuple(card._replace(rows=_use_of(card, users, common.get(card.id))) for card in cards),
        tuple(links),
        common,
        legend_of(*(card.flags for card in cards), *(loop.flags + loop.rows for loop in in_sight)),
    )
    if by == "writes" and fits_a_column(view):
        notes = {note.link: note for note in (link.note for link in every_link)}
        return sheet._replace(column=grouped_column(view, sheet.heading, groups, cards, notes))
    return sheet


def _subtitle(view: View, by: GroupBy) -> str:
    if by == "writes" and is_read_whole(view):
        return headline(view)
    counts = f"{count(len(view.loops), 'loop')}, grouped by {_GROUPED_BY[by]}, and "
    counts += count(len(view.systems), "system")
    return f"{view.scope}: {counts}.{' Leaves out the rest.' * view.leaves_out}" if view.scope else counts


def observed_by_all(share: Share) -> Fact:
    return Fact("eye", "Every loop can observe it" if share.assumed else "Every loop observes it")


def _use_of(card: SystemCard, users: Counter[tuple[str, AccessKind]], everyone: Share | None) -> Facts:
    """How many loops act on it. Its readers are counted only if it has no other users."""
    writers, readers = users[card.id, "act"], users[card.id, "observe"]
    rows = [Fact("pencil", how_many({"act": writers}, "loop"))] if writers else []
    if everyone:
        rows.append(observed_by_all(everyone))
    elif readers and not writers:
        rows.append(Fact("eye", how_many({"observe": readers}, "loop")))
    return tuple(rows)


class _Accesses:
    """What each loop does to each card. An access to a card of several systems is assumed only if all are."""

    def __init__(self, view: View, cards: Sequence[SystemCard]) -> None:
        self._loops = {loop.id: loop for loop in view.loops}
        self._names = {card.id: card.name for card in cards}
        card_of = {part.id: card.id for card in cards for part in card.parts}
        self._is_assumed: dict[str, dict[tuple[str, AccessKind], bool]] = defaultdict(dict)
        for link in view.links:
            known, assumed = self._is_assumed[link.loop], assumed_of(self._loops[link.loop], link)
            for kind in _DIRECTIONS:
                if link.kind in (kind, "both"):
                    key = card_of.get(link.system, link.system), kind
                    known[key] = known.get(key, True) and kind in assumed

    def links(self, group: LoopGroup) -> list[GroupLink]:
        by_system = defaultdict(list)
        for (system, _), share in self.shares([loop.id for loop in group.members]).items():
            by_system[system].append(share)
        return [GroupLink(group.name, system, tuple(shares)) for system, shares in by_system.items()]

    def shares(self, loops: Sequence[str]) -> dict[tuple[str, AccessKind], Share]:
        found: dict[tuple[str, AccessKind], dict[str, bool]] = defaultdict(dict)
        for loop in loops:
            for key, is_assumed in self._is_assumed[loop].items():
                found[key][loop] = is_assumed
        return {key: self._share(*key, members, len(loops)) for key, members in sorted(found.items())}

    def _share(self, system: str, kind: AccessKind, members: Mapping[str, bool], group_size: int) -> Share:
        names = [self._loops[key].name + (" (assumed)" if members[key] else "") for key in members]
        tooltip = f"{LINK_LABELS[kind].capitalize()} {self._names[system]}: {some_of(names)}."
        return Share(kind, tuple(members), tuple(filter(members.get, members)), group_size, tooltip)


def _system_cards(
    view: View,
    systems: Mapping[str, SystemCard],
    repositories: Mapping[str, Sequence[System]],
    groups: Sequence[LoopGroup],
) -> list[SystemCard]:
    """One for each of the `repositories`, one for each other system, and one for all that do not fit."""
    cards = [
        merged_card(f"repository {name}", name, [systems[part.id] for part in parts])._replace(
            icon_of=parts[0].id if parts[0].repository else None
        )
        for name, parts in repositories.items()
    ]
    card_of = {part.id: card.id for card in cards for part in card.parts}
    cards += [card for key, card in systems.items() if key not in card_of]
    if len(cards) <= _MOST_SYSTEMS:
        return cards
    in_sight = {loop.id for group in groups if not group.folded for loop in group.members}
    used = (system for loop in view.loops if loop.id in in_sight for system in (*loop.observe, *loop.act))
    uses = Counter(card_of.get(system, system) for system in used)
    ranked = sorted(cards, key=lambda card: (not uses[card.id], not card.sensitive, -uses[card.id], card.id))
    others = [part for card in ranked[_KEPT_SYSTEMS:] for part in card.parts or [card]]
    kept = [card for card in cards if card in ranked[:_KEPT_SYSTEMS]]
    return [*kept, merged_card(OTHER_SYSTEMS, count(len(others), "other system"), others)]
