"""The sheet of the overview: loops in groups, and what each group does to each system."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from looparch_diagram.analysis.view import GroupBy, View
from looparch_diagram.model.loop import LINK_LABELS, AccessKind, Link, LinkKind, Loop
from looparch_diagram.model.policy import names_somebody
from looparch_diagram.model.system import System
from looparch_diagram.sheet.cards import (
    Heading,
    LinkNote,
    LoopCard,
    SystemCard,
    Wiring,
    assumed_of,
    assumed_words,
    badge_lead,
    distinct_names,
    fits_a_column,
    heading_of,
    headline,
    how_many,
    is_of_one_repository,
    is_read_whole,
    merged_card,
    system_card,
)
from looparch_diagram.sheet.facts import (
    ANYONE,
    APPROVAL,
    MEMBERS,
    TRIGGER_LEGEND,
    UNKNOWN,
    Fact,
    Facts,
    legend_of,
)
from looparch_diagram.sheet.flow import MOST_ROWS, FlowSheet, with_usage
from looparch_diagram.sheet.repositories import Repositories
from looparch_diagram.sheet.topics import (
    flags_of,
    has_unknown_writes,
    is_started_by_people,
    tooltip_of,
)
from looparch_diagram.sheet.triggers import trigger_summary
from looparch_diagram.sheet.writes import group_writes
from looparch_diagram.words import count, listed, some_of

# The id of the card for the systems that are folded away. No system's id has a space.
OTHER_SYSTEMS = "other systems"

# A first page holds this many. With more, it keeps fewer, and folds the rest into one card.
_MOST_GROUPS, _KEPT_GROUPS = 16, 11
_MOST_SYSTEMS, _KEPT_SYSTEMS = 60, 43
_MOST_SYSTEMS_IN_FULL, _MOST_AGENTS = 10, 3
_DIRECTIONS: tuple[AccessKind, ...] = ("act", "observe")
_GROUPED_BY: dict[GroupBy, str] = {"owner": "owner", "writes": "what they act on", "repository": "repository"}
_WORK = {"code": "Changing code", "pull-requests": "Working on pull requests", "issues": "Working on issues"}
_OTHER_GROUPS: dict[GroupBy, str] = {"owner": "owners", "writes": "groups", "repository": "repositories"}


class LoopGroup(NamedTuple):
    """A group's card. Members that a reviewer must see come first, so that a list may be cut short."""

    # No other group has it.
    name: str
    members: tuple[LoopCard, ...]
    # The groups that it stands for, if it is the card for all that did not fit.
    folded: tuple["LoopGroup", ...] = ()
    # Which agents run, and what they write.
    rows: Facts = ()

    @property
    def flags(self) -> list[Fact]:
        size, flags = len(self.members), []
        glyphs = Counter(flag.glyph for member in self.members for flag in member.flags)
        for flag, lead in ((ANYONE, "Anyone can start"), (APPROVAL, "Approval for")):
            if some := glyphs[flag.glyph]:
                flags.append(flag if size == 1 else flag._replace(text=f"{lead} {_of(some, size)}"))
        return flags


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
        return _of(len(self.members), self.group_size)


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
    groups = _groups(view, by, systems, repositories)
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
    links, users = [], Counter[tuple[str, AccessKind]]()
    for group in groups:
        by_system = defaultdict(list)
        for (system, kind), share in accesses.shares([loop.id for loop in group.members]).items():
            if kind == "act" or system in by_system or system not in common:
                by_system[system].append(share)
                users[system, kind] += len(share.members)
        links += [GroupLink(group.name, system, tuple(shares)) for system, shares in by_system.items()]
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
        return sheet._replace(column=_as_column(sheet, view, accesses))
    return sheet


def _as_column(overview: OverviewSheet, view: View, accesses: "_Accesses") -> FlowSheet:
    """Each group stands in for a loop."""
    notes = {}
    for group in overview.groups:
        shares = defaultdict(list)
        for (system, _), share in accesses.shares([loop.id for loop in group.members]).items():
            shares[system].append(share)
        for system, own in shares.items():
            whole = GroupLink(group.name, system, tuple(own))
            link = Link(group.name, system, whole.kind)
            notes[link] = LinkNote(link, whole.assumed, whole.tooltip, is_of_group=True)
    loops = tuple(group_card(group, view) for group in overview.groups)
    wiring = Wiring(
        tuple(loop.id for loop in loops),
        tuple(system.id for system in overview.systems),
        tuple(notes),
        sensitive=frozenset(system.id for system in overview.systems if system.sensitive),
        assumed=frozenset(link for link, note in notes.items() if assumed_words(link.kind, note.assumed)),
        is_column=True,
    )
    systems = tuple(system._replace(rows=()) for system in overview.systems)
    return with_usage(
        FlowSheet(overview.heading, loops, systems, notes, _column_legend(overview), wiring), view
    )


def _column_legend(overview: OverviewSheet) -> Facts:
    """The question mark is explained in its own words, if it means the same beside every loop."""
    flags = [flag for loop in overview.loops.values() for flag in loop.flags]
    doubts = {flag.text.removesuffix(".") for flag in flags if flag.glyph == UNKNOWN.glyph}
    is_plain = len(doubts) == 1 and ". " not in min(doubts)
    legend = [
        fact._replace(text=min(doubts)) if is_plain and fact.glyph == UNKNOWN.glyph else fact
        for fact in overview.legend
    ]
    return (*(TRIGGER_LEGEND if len(overview.loops) > MOST_ROWS else ()), *legend)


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


def _of(some: int, size: int) -> str:
    """Such as "3 of 8", or "all"."""
    return "all" if some == size else f"{some:,} of {size:,}"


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


def _group(name: str, loops: Sequence[Loop], view: View, by: GroupBy) -> LoopGroup:
    """Where the writes of all its loops are assumed, its dotted lines say so, and no mark beside each."""
    is_shared, names = all(map(has_unknown_writes, loops)), distinct_names(loops, or_id=False)

    def member(loop: Loop) -> LoopCard:
        flags = flags_of(loop, marks_assumed=not is_shared)
        rows = tuple(filter(None, [trigger_summary(loop, is_plain=by == "writes")]))
        return LoopCard(loop.id, names[loop.id], rows=rows, flags=flags, tooltip=tooltip_of(loop))

    agents = [agent for agent, _ in Counter(loop.agent for loop in loops).most_common() if agent]
    rows: Facts = (Fact("bot", some_of(agents, _MOST_AGENTS), detail=listed(agents)),) if agents else ()
    rows += group_writes(loops, view.whole.index.systems)
    return LoopGroup(name, tuple(map(member, loops)), rows=rows)


def group_card(group: LoopGroup, view: View) -> LoopCard:
    """A group as one loop's card of a column. It says who can start them, if people can."""
    size, keys = len(group.members), {member.id for member in group.members}
    running = [loop for loop in view.loops if loop.id in keys and loop.enabled]
    starters = list(group.flags)
    if any(map(is_started_by_people, running)) and all(loop.started_by == "members" for loop in running):
        starters.append(MEMBERS if size == 1 else MEMBERS._replace(text="Only members can start them"))
    name = f"{group.name} ({size:,})"
    return LoopCard(group.name, name, rows=(*starters, *group.rows), tooltip=name, members=group.members)


def _most_serious_write(loop: Loop, systems: Mapping[str, System]) -> str:
    """A repository's loops write to the same few systems in many combinations, so this makes fewer groups."""
    subjects = {trigger.system for trigger in loop.triggers}

    def seriousness(system: System) -> tuple[bool, ...]:
        """Among threads, it is those that start the loop."""
        is_thread = system.area in _WORK
        return (
            system.area == "code",
            system.sensitive,
            is_thread,
            system.id in subjects,
            system.area != "issues",
        )

    first = max(map(systems.__getitem__, sorted(loop.act)), key=seriousness, default=None)
    if first is None:
        return "Only observing"
    return _WORK.get(first.area or "", f"Writing to {first.name}" if first.sensitive else "Writing elsewhere")


def _groups(
    view: View, by: GroupBy, systems: Mapping[str, SystemCard], repositories: Repositories
) -> tuple[LoopGroup, ...]:
    written = defaultdict(list)
    for link in view.links:
        if link.kind != "observe":
            written[link.loop].append(systems[link.system])
    priority = {
        loop.id: (
            loop.started_by != "anyone",
            not any(system.sensitive for system in written[loop.id]),
            not names_somebody(loop.approval),
        )
        for loop in view.loops
    }

    is_one_repository = is_of_one_repository(view)

    def name_of(loop: Loop) -> str:
        if by == "owner":
            return loop.owner or "No owner"
        if by == "repository":
            return repositories.of(loop) or "No repository"
        if is_one_repository:
            return _most_serious_write(loop, view.whole.index.systems)
        names = [system.name for system in sorted(written[loop.id], key=lambda system: not system.sensitive)]
        return f"Acting on {listed(names)}" if names else "Only observing"

    members = defaultdict(list)
    for loop in sorted(view.loops, key=lambda loop: (priority[loop.id], loop.name.casefold())):
        members[name_of(loop)].append(loop)
    groups = [_group(name, members[name], view, by) for name in sorted(members)]
    groups.sort(key=lambda group: -len(group.members))
    if len(groups) <= _MOST_GROUPS:
        return tuple(groups)
    groups.sort(key=lambda group: priority[group.members[0].id][0])
    rest = tuple(groups[_KEPT_GROUPS:])
    loops = sorted((loop for group in rest for loop in group.members), key=lambda loop: priority[loop.id])
    return (*groups[:_KEPT_GROUPS], LoopGroup(f"{len(rest):,} other {_OTHER_GROUPS[by]}", tuple(loops), rest))
