"""Sorts loops into groups for an overview: by owner, by repository, or by what they write."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from looparch_diagram.analysis.view import GroupBy, View
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.policy import names_somebody
from looparch_diagram.model.system import System
from looparch_diagram.sheet.cards import LoopCard, SystemCard, distinct_names, is_of_one_repository
from looparch_diagram.sheet.facts import ANYONE, APPROVAL, Fact, Facts
from looparch_diagram.sheet.repositories import Repositories
from looparch_diagram.sheet.topics import flags_of, has_unknown_writes, tooltip_of
from looparch_diagram.sheet.triggers import trigger_summary
from looparch_diagram.sheet.writes import group_writes
from looparch_diagram.words import listed, some_of

# A first page holds this many. With more, it keeps fewer, and folds the rest into one card.
_MOST_GROUPS, _KEPT_GROUPS = 16, 11
_MOST_AGENTS = 3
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
                flags.append(flag if size == 1 else flag._replace(text=f"{lead} {share_of(some, size)}"))
        return flags


def share_of(some: int, size: int) -> str:
    """Such as "3 of 8", or "all"."""
    return "all" if some == size else f"{some:,} of {size:,}"


def _group(name: str, loops: Sequence[Loop], view: View, by: GroupBy) -> LoopGroup:
    """A group's card."""
    # Where the writes of all its loops are assumed, its dotted lines say so, and no mark beside each.
    is_shared, names = all(map(has_unknown_writes, loops)), distinct_names(loops, or_id=False)

    def member(loop: Loop) -> LoopCard:
        flags = flags_of(loop, marks_assumed=not is_shared)
        rows = tuple(filter(None, [trigger_summary(loop, is_plain=by == "writes")]))
        return LoopCard(loop.id, names[loop.id], rows=rows, flags=flags, tooltip=tooltip_of(loop))

    agents = [agent for agent, _ in Counter(loop.agent for loop in loops).most_common() if agent]
    rows: Facts = (Fact("bot", some_of(agents, _MOST_AGENTS), detail=listed(agents)),) if agents else ()
    rows += group_writes(loops, view.whole.index.systems)
    return LoopGroup(name, tuple(map(member, loops)), rows=rows)


def _most_serious_write(loop: Loop, systems: Mapping[str, System]) -> str:
    """The name of a repository's group for the loop, such as "Changing code"."""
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
        return without_writes(loop)
    return _WORK.get(first.area or "", f"Writing to {first.name}" if first.sensitive else "Writing elsewhere")


def without_writes(loop: Loop) -> str:
    return "No write found" if loop.may_write_more else "Only observing"


def groups_of(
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
        return f"Acting on {listed(names)}" if names else without_writes(loop)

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
