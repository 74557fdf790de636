"""The sheet of the map, an organisation's first page: totals, and a square for each loop on its card."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from looparch_diagram.analysis.view import GroupBy, View
from looparch_diagram.model.policy import names_somebody
from looparch_diagram.sheet.cards import Heading, SystemCard, heading_of
from looparch_diagram.sheet.facts import APPROVAL, STARTERS_UNKNOWN, Facts, legend_of
from looparch_diagram.sheet.map.groups import Grouping, MapGroup, agents_of
from looparch_diagram.sheet.map.links import Joins, MapLink
from looparch_diagram.sheet.map.squares import POWERS, Look, Power, Square
from looparch_diagram.sheet.repositories import Repositories
from looparch_diagram.sheet.topics import is_started_by_people
from looparch_diagram.words import count, listed

_MOST_TOTALS, _MOST_AGENTS_NAMED = 5, 4
_OPEN = Look("read", is_open=True)
_MAYBE_OPEN = Look("read", may_be_open=True)
_MEANINGS: dict[Power, str] = {
    "sensitive": "can change {}",
    "assumed": "only has the permission",
    "write": "makes other writes",
    "read": "only observes",
    "off": "switched off",
}


class Total(NamedTuple):
    """A number and what it counts, beside a square or a glyph."""

    number: int
    words: str
    sign: Look | str


class MapSheet(NamedTuple):
    heading: Heading
    totals: tuple[Total, ...]
    groups: tuple[MapGroup, ...]
    systems: tuple[SystemCard, ...]
    links: tuple[MapLink, ...]
    # What each look of a square means, and each glyph.
    looks: tuple[tuple[Look, str], ...]
    legend: Facts

    @property
    def title(self) -> str:
        return self.heading.title

    @property
    def summary(self) -> str:
        """For those who cannot see it. It holds none of the user's words."""
        return ", ".join(f"{total.number:,} {total.words}" for total in self.totals)


def usual_grouping(view: View) -> GroupBy:
    """By repository if there are several, or else by owner if there are any."""
    repositories = Repositories(view)
    if len({repositories.of(loop) for loop in view.loops} - {None}) > 1 or len(view.whole.repositories) > 1:
        return "repository"
    return "owner" if any(loop.owner for loop in view.loops) else "writes"


def map_sheet(view: View, by: GroupBy | None) -> MapSheet:
    view = view.by_id()
    grouping = Grouping(view, by or usual_grouping(view))
    groups, joins = grouping.cards(), Joins(view, grouping)
    looks = Counter(square.look for group in groups for square in group.squares)
    at_stake = _at_stake(view)
    return MapSheet(
        heading_of(view, _subtitle(view, grouping)),
        tuple(_totals(view, grouping, looks, at_stake))[:_MOST_TOTALS],
        groups,
        joins.systems,
        joins.links,
        tuple(_meanings(list(looks), at_stake)),
        legend_of(*(system.flags for system in joins.systems if not system.parts or system.icon_of)),
    )


def bare_map_sheet(view: View, by: GroupBy | None) -> MapSheet:
    """Without the description, tooltips and loops' ids, which Mermaid does not show."""
    sheet = map_sheet(view, by)
    return sheet._replace(
        heading=Heading(view.whole.name, None, sheet.heading.subtitle),
        groups=tuple(
            group._replace(tooltip="", squares=tuple(Square(square.look) for square in group.squares))
            for group in sheet.groups
        ),
        systems=tuple(system._replace(parts=(), role="unused") for system in sheet.systems),
        links=tuple(link._replace(tooltip="") for link in sheet.links),
    )


def _subtitle(view: View, grouping: Grouping) -> str:
    """Such as "96 loops in 11 of 13 repositories, run by Copilot CLI (80) and Claude Code (16)."."""
    subtitle = count(len(view.loops), "loop")
    if grouping.by == "repository":
        homes = Counter(map(grouping.repositories.of, view.loops))
        elsewhere, known = homes.pop(None, 0), len(view.whole.repositories)
        subtitle = count(homes.total(), "loop") + " in "
        is_part = known > len(homes) and not view.scope
        subtitle += (
            f"{len(homes):,} of {grouping.counted(known)}" if is_part else grouping.counted(len(homes))
        )
        subtitle += f" and {elsewhere:,} elsewhere" if elsewhere else ""
    elif grouping.by == "owner" and (owners := {loop.owner for loop in view.loops if loop.owner}):
        unowned = sum(not loop.owner for loop in view.loops)
        subtitle = f"{count(len(view.loops) - unowned, 'loop')} of {grouping.counted(len(owners))}"
        subtitle += f" and {unowned:,} with no owner" if unowned else ""
    agents = [f"{name} ({size:,})" for name, size in agents_of(view.loops).items()]
    if len(agents) > _MOST_AGENTS_NAMED:
        agents[_MOST_AGENTS_NAMED - 1 :] = [count(len(agents) - _MOST_AGENTS_NAMED + 1, "other agent")]
    subtitle += f", run by {listed(agents)}." if agents else "."
    if view.scope:
        return f"{view.scope}: {subtitle}" + " Leaves out the rest." * view.leaves_out
    return subtitle


def _at_stake(view: View) -> str:
    """What every loop with a sensitive write can change."""
    systems = view.whole.index.systems
    areas = ({systems[key].area for key in loop.act if systems[key].sensitive} for loop in view.loops)
    return "code" if all("code" in each for each in areas if each) else "something sensitive"


def _totals(view: View, grouping: Grouping, looks: Counter[Look], at_stake: str) -> Iterator[Total]:
    """The most telling first. A zero for `anyone` is given only where the files say who can start loops."""
    loops = [loop for loop in view.loops if loop.enabled]
    powers = Counter(look.power for look in looks.elements())
    yield Total(len(view.loops), "AI agent loop" + "s" * (len(view.loops) != 1), "refresh-cw")
    if sensitive := powers["sensitive"] + powers["assumed"]:
        yield Total(sensitive, f"can change {at_stake}", Look("sensitive"))
    else:
        yield Total(powers["write"], "can change a system", Look("write"))
    if any(loop.started_by or loop.origin for loop in loops):
        yield Total(sum(loop.started_by == "anyone" for loop in loops), "anyone can start", _OPEN)
        if unknown := sum(loop.started_by is None and is_started_by_people(loop) for loop in loops):
            yield Total(unknown, "unknown who can start", STARTERS_UNKNOWN.glyph or "")
    if grouping.callees:
        yield Total(len(grouping.callees), "run a shared workflow", "workflow")
    if approved := sum(names_somebody(loop.approval) for loop in loops):
        yield Total(approved, "wait for approval", APPROVAL.glyph or "")
    if grouping.by != "repository":
        users = Counter(
            system for system, _ in {(link.system, grouping.home_of[link.loop]) for link in view.links}
        )
        shared = sum(size > 1 for size in users.values())
        yield Total(shared, f"of {count(len(users), 'system')} are shared", "share-2")


def _meanings(looks: Sequence[Look], at_stake: str) -> Iterator[tuple[Look, str]]:
    powers = {look.power for look in looks}
    for power in filter(powers.__contains__, POWERS):
        meaning = _MEANINGS[power].format(at_stake)
        if power == "assumed" and "sensitive" not in powers:
            meaning = f"is allowed to change {at_stake}"
        if power == "write" and not powers & {"sensitive", "assumed"}:
            meaning = "can change a system"
        yield Look(power), meaning
    if any(look.is_open for look in looks):
        yield _OPEN, "round: anyone can start it"
    if any(look.may_be_open for look in looks):
        yield _MAYBE_OPEN, "unknown who can start it"
