"""Loops in groups, and what each group does to each system. It has words and counts, and no layout."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from looparch_diagram.analysis.facts import ANYONE, APPROVAL, Fact, assumed_directions
from looparch_diagram.analysis.view import GroupBy, View
from looparch_diagram.model.address import repository_key
from looparch_diagram.model.loop import LINK_LABELS, AccessKind, LinkKind, Loop
from looparch_diagram.model.policy import names_somebody
from looparch_diagram.model.system import AREAS, System
from looparch_diagram.words import count, listed

# The id of the card for the systems that are folded away. No system's id has a space.
OTHER_SYSTEMS = "other systems"

# A first page holds this many. With more, it keeps fewer, and folds the rest into one card.
_MOST_GROUPS, _KEPT_GROUPS = 16, 11
_MOST_SYSTEMS, _KEPT_SYSTEMS = 60, 43
_DIRECTIONS: tuple[AccessKind, ...] = ("act", "observe")
_GROUPED_BY: dict[GroupBy, str] = {"owner": "owner", "writes": "what they act on", "repository": "repository"}
_OTHER_GROUPS: dict[GroupBy, str] = {"owner": "owners", "writes": "groups", "repository": "repositories"}


class LoopGroup(NamedTuple):
    """`name` is unique. Members that a reviewer must see come first, so a list may be cut short."""

    name: str
    members: tuple[Loop, ...]
    # The groups that it stands for, if it is the card for all that did not fit.
    folded: tuple["LoopGroup", ...] = ()

    @property
    def facts(self) -> list[Fact]:
        size, facts = len(self.members), []
        if anyone := sum(loop.started_by == "anyone" for loop in self.members):
            facts.append(
                ANYONE if size == 1 else ANYONE._replace(text=f"Anyone can start {_of(anyone, size)}")
            )
        if approved := sum(names_somebody(loop.approval) for loop in self.members):
            facts.append(
                APPROVAL if size == 1 else APPROVAL._replace(text=f"Approval for {_of(approved, size)}")
            )
        return facts


class Share(NamedTuple):
    """The ids of the members that have one direction of a link, and of those for which it is assumed."""

    kind: AccessKind
    members: tuple[str, ...]
    assumed: tuple[str, ...]
    group_size: int

    @property
    def is_assumed(self) -> bool:
        return len(self.assumed) == len(self.members)

    @property
    def label(self) -> str:
        """Such as "all", "3 of 8" or "3 of 8, 1 assumed". Where all are assumed, the line's look says so."""
        label = _of(len(self.members), self.group_size)
        return f"{label}, {len(self.assumed):,} assumed" if self.assumed and not self.is_assumed else label


class GroupLink(NamedTuple):
    """A group's name and a system's id, with a share for each direction that any member has, `act` first."""

    group: str
    system: str
    shares: tuple[Share, ...]

    @property
    def kind(self) -> LinkKind:
        return "both" if len(self.shares) > 1 else self.shares[0].kind

    @property
    def assumed(self) -> list[AccessKind]:
        return [share.kind for share in self.shares if share.is_assumed]

    @property
    def is_uniform(self) -> bool:
        """Whether the same members have each direction, so that one label is true of both."""
        return self.shares[0][1:] == self.shares[-1][1:]

    @property
    def label(self) -> str:
        """Empty if every member has all of it. Else "3 of 8", or "acts on: all; observes: 3 of 8"."""
        if all(share.label == "all" for share in self.shares):
            return ""
        if self.is_uniform:
            return self.shares[0].label
        return "; ".join(f"{LINK_LABELS[share.kind]}: {share.label}" for share in self.shares)


class Overview(NamedTuple):
    view: View
    by: GroupBy
    groups: tuple[LoopGroup, ...]
    # One for each card. `parts` has the systems behind a card that stands for several.
    systems: tuple[System, ...]
    parts: Mapping[str, tuple[System, ...]]
    links: tuple[GroupLink, ...]
    # By system. It is said once, in `subtitle`, and `links` leave it out.
    observed_by_all: Mapping[str, Share]

    @property
    def subtitle(self) -> str:
        view = self.view
        counts = f"{count(len(view.loops), 'loop')}, grouped by {_GROUPED_BY[self.by]}, and "
        counts += count(len(view.systems), "system")
        sentences = [f"{view.scope}: {counts}." if view.scope else f"{counts}."]
        if view.scope and view.leaves_out:
            sentences.append("Leaves out the rest.")
        names = [
            system.name
            + (f" (assumed for {_of(len(share.assumed), share.group_size)})" if share.assumed else "")
            for system in self.systems
            if (share := self.observed_by_all.get(system.id))
        ]
        if names:
            sentences.append(f"Every loop observes {listed(names)}.")
        return " ".join(sentences)


def overview_of(view: View, by: GroupBy) -> Overview:
    view = view.by_id()
    systems = _with_distinct_names(view.systems)
    repositories = _Repositories(view)
    groups = _groups(view, by, systems, repositories)
    parts = repositories.parts(systems.values()) if by == "repository" else {}
    cards = {key: _merged(key, key.partition(" ")[2], merged) for key, merged in parts.items()}
    card_of = {part.id: key for key, merged in parts.items() for part in merged}
    cards |= {key: system for key, system in systems.items() if key not in card_of}
    if len(cards) > _MOST_SYSTEMS:
        left_out = _least_linked(cards, card_of, groups)
        others = tuple(part for key in left_out for part in parts.pop(key, (cards[key],)))
        cards = {key: card for key, card in cards.items() if key not in left_out}
        cards[OTHER_SYSTEMS] = _merged(OTHER_SYSTEMS, count(len(others), "other system"), others)
        parts[OTHER_SYSTEMS] = others
        card_of |= {part.id: OTHER_SYSTEMS for part in others}

    accesses = _Accesses(view, card_of)
    observed_by_all = {
        system: share
        for (system, kind), share in accesses.shares(view.loops).items()
        if kind == "observe" and len(share.members) == len(view.loops) and len(groups) > 1
        if system != OTHER_SYSTEMS
    }
    links = []
    for group in groups:
        by_system = defaultdict(list)
        for (system, kind), share in accesses.shares(group.members).items():
            if kind == "act" or system not in observed_by_all:
                by_system[system].append(share)
        links += [GroupLink(group.name, system, tuple(shares)) for system, shares in by_system.items()]
    return Overview(view, by, groups, tuple(cards.values()), parts, tuple(links), observed_by_all)


def some_of(names: Sequence[str], most: int) -> str:
    """Such as "a, b and 12 more"."""
    return listed(names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1:,} more"])


def _of(some: int, size: int) -> str:
    return "all" if some == size else f"{some:,} of {size:,}"


class _Accesses:
    """What each loop does to each card. An access to a card of several systems is assumed only if all are."""

    def __init__(self, view: View, card_of: Mapping[str, str]) -> None:
        loops = {loop.id: loop for loop in view.loops}
        self._is_assumed: dict[str, dict[tuple[str, AccessKind], bool]] = defaultdict(dict)
        for link in view.links:
            known, assumed = self._is_assumed[link.loop], assumed_directions(loops[link.loop], link)
            for kind in _DIRECTIONS:
                if link.kind in (kind, "both"):
                    key = card_of.get(link.system, link.system), kind
                    known[key] = known.get(key, True) and kind in assumed

    def shares(self, loops: Sequence[Loop]) -> dict[tuple[str, AccessKind], Share]:
        found: dict[tuple[str, AccessKind], dict[str, bool]] = defaultdict(dict)
        for loop in loops:
            for key, is_assumed in self._is_assumed[loop.id].items():
                found[key][loop.id] = is_assumed
        return {
            (system, kind): Share(kind, tuple(members), tuple(filter(members.get, members)), len(loops))
            for (system, kind), members in sorted(found.items())
        }


class _Repositories:
    """Names the repository of a loop or a system. One with no address is known by its ids."""

    def __init__(self, view: View) -> None:
        addresses = {repository_key(loop.repository) for loop in view.loops if loop.repository}
        addresses |= {repository_key(system.repository) for system in view.systems if system.repository}
        paths = {address: address.partition("/")[2] or address for address in addresses}
        uses = Counter(paths.values())
        self._names = {address: path if uses[path] == 1 else address for address, path in paths.items()}
        self._unaddressed = {name for loop in view.loops if not loop.repository and (name := self.of(loop))}

    def of(self, loop: Loop) -> str | None:
        if loop.repository:
            return self._names[repository_key(loop.repository)]
        if not (loop.source or "").startswith(".github/workflows/"):
            return None
        names = filter(None, map(_without_area, (*loop.observe, *loop.act)))
        return max((name for name in names if loop.id.startswith(f"{name}-")), key=len, default=None)

    def parts(self, systems: Iterable[System]) -> dict[str, tuple[System, ...]]:
        """The systems of each repository that has several, by the id of their card."""
        found = defaultdict(list)
        for system in systems:
            if system.repository:
                found[self._names[repository_key(system.repository)]].append(system)
            elif (name := _without_area(system.id)) and name in self._unaddressed:
                found[name].append(system)
        return {f"repository {name}": tuple(parts) for name, parts in found.items() if len(parts) > 1}


def _without_area(system: str) -> str | None:
    return next((system.removesuffix(f"-{area}") for area in AREAS if system.endswith(f"-{area}")), None)


def _with_distinct_names(systems: Sequence[System]) -> dict[str, System]:
    """Every repository has its "Issues"."""
    uses = Counter(system.name for system in systems)
    return {
        system.id: system if uses[system.name] == 1 else replace(system, name=f"{system.name} ({system.id})")
        for system in systems
    }


def _merged(identifier: str, name: str, parts: Sequence[System]) -> System:
    roles = {part.role for part in parts} - {"unused"}
    is_repository = identifier != OTHER_SYSTEMS
    return System(
        id=identifier,
        name=name,
        role="both" if len(roles) > 1 else next(iter(roles), "unused"),
        repository=parts[0].repository if is_repository else None,
        sensitive=any(part.sensitive for part in parts),
        untrusted=any(part.untrusted for part in parts),
    )


def _groups(
    view: View, by: GroupBy, systems: Mapping[str, System], repositories: _Repositories
) -> tuple[LoopGroup, ...]:
    written = defaultdict(list)
    for link in view.links:
        if link.kind != "observe":
            written[link.loop].append(systems[link.system])

    def priority(loop: Loop) -> tuple[bool, bool, bool]:
        writes_sensitive = any(system.sensitive for system in written[loop.id])
        return loop.started_by != "anyone", not writes_sensitive, not names_somebody(loop.approval)

    def name_of(loop: Loop) -> str:
        if by == "owner":
            return loop.owner or "No owner"
        if by == "repository":
            return repositories.of(loop) or "No repository"
        names = [system.name for system in sorted(written[loop.id], key=lambda system: not system.sensitive)]
        return f"Acting on {listed(names)}" if names else "Only observing"

    members = defaultdict(list)
    for loop in sorted(view.loops, key=lambda loop: (priority(loop), loop.name.casefold())):
        members[name_of(loop)].append(loop)
    groups = [LoopGroup(name, tuple(loops)) for name, loops in sorted(members.items())]
    groups.sort(key=lambda group: -len(group.members))
    if len(groups) <= _MOST_GROUPS:
        return tuple(groups)
    groups.sort(key=lambda group: priority(group.members[0])[0])
    rest = tuple(groups[_KEPT_GROUPS:])
    loops = tuple(sorted((loop for group in rest for loop in group.members), key=priority))
    return (*groups[:_KEPT_GROUPS], LoopGroup(f"{len(rest):,} other {_OTHER_GROUPS[by]}", loops, rest))


def _least_linked(
    cards: Mapping[str, System], card_of: Mapping[str, str], groups: Sequence[LoopGroup]
) -> dict[str, None]:
    """The cards to fold away: those that the groups in sight use least, and sensitive ones last."""
    uses = Counter(
        card_of.get(system, system)
        for group in groups
        if not group.folded
        for loop in group.members
        for system in (*loop.observe, *loop.act)
    )
    ranked = sorted(cards, key=lambda key: (not uses[key], not cards[key].sensitive, -uses[key], key))
    return dict.fromkeys(ranked[_KEPT_SYSTEMS:])
