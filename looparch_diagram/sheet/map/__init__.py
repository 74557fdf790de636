"""The sheet of the map, an organisation's first page: totals, and a square for each loop on its card."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from looparch_diagram.analysis.view import GroupBy, View
from looparch_diagram.model.policy import names_somebody
from looparch_diagram.model.system import WHOLE_REPOSITORY
from looparch_diagram.sheet.cards import SystemCard
from looparch_diagram.sheet.facts import APPROVAL, Facts, legend_of
from looparch_diagram.sheet.headings import Heading, heading_of
from looparch_diagram.sheet.map.groups import Grouping, MapGroup, agents_of
from looparch_diagram.sheet.map.links import Joins, MapLink, MapLinkKind
from looparch_diagram.sheet.map.squares import POWERS, Look, Power
from looparch_diagram.sheet.repositories import Repositories
from looparch_diagram.words import count, listed

_MOST_TOTALS, _MOST_AGENTS_NAMED = 5, 4
# In letters: a longer list of what loops can change gives way to general words.
_LONGEST_TARGETS = 40
_AREAS = {
    "pull-requests": "pull requests",
    "ci": "CI",
    "security": "alerts",
    WHOLE_REPOSITORY: "another repository",
}


class Total(NamedTuple):
    """A number and what it counts, beside a square or a glyph."""

    number: int
    words: str
    sign: Look | str
    caveat: str = ""

    @property
    def text(self) -> str:
        return f"{self.number:,} {self.words}" + f" ({self.caveat})" * bool(self.caveat)


class MapSheet(NamedTuple):
    heading: Heading
    totals: tuple[Total, ...]
    groups: tuple[MapGroup, ...]
    # The cards of systems that lines lead to, from the top, and those inside the frame among them.
    column: tuple[SystemCard, ...]
    held: tuple[SystemCard, ...]
    links: tuple[MapLink, ...]
    # What the looks of the squares mean, and each glyph.
    looks: tuple[tuple[tuple[Look, ...], str], ...]
    legend: Facts

    @property
    def title(self) -> str:
        return self.heading.title

    @property
    def summary(self) -> str:
        """A description for those who cannot see it, with none of the user's words."""
        return self.totals[0].text

    @property
    def systems(self) -> tuple[SystemCard, ...]:
        return *self.column, *self.held

    @property
    def lines(self) -> list[MapLink]:
        return [link for link in self.links if link.is_line]

    @property
    def across(self) -> list[MapLink]:
        """The lines from a group to a system, from the top."""
        row = {group.key: index for index, group in enumerate(self.groups)}
        place = {system.id: index for index, system in enumerate(self.column)}
        lines = (link for link in self.lines if not link.is_to_group)
        return sorted(lines, key=lambda link: (place[link.target], row[link.group]))

    def between(self, kind: MapLinkKind) -> list[MapLink]:
        """The lines of one kind from a group to another."""
        return [link for link in self.lines if link.is_to_group and link.kind == kind]

    @property
    def badges(self) -> list[MapLink]:
        """The writes and calls that have no line, nor a card in the frame."""
        held = {(False, system.id) for system in self.held}
        unlined = (link for link in self.links if not link.is_line and link.kind != "observe")
        return [link for link in unlined if (link.is_to_group, link.target) not in held]


def usual_grouping(view: View) -> GroupBy:
    """By repository if there are several, or else by owner if there are any."""
    repositories = Repositories(view)
    if len({repositories.of(loop) for loop in view.loops} - {None}) > 1 or len(view.whole.repositories) > 1:
        return "repository"
    return "owner" if any(loop.owner for loop in view.loops) else "writes"


def map_sheet(view: View, by: GroupBy | None) -> MapSheet:
    view = view.by_id()
    grouping = Grouping(view, by or usual_grouping(view))
    groups = grouping.cards()
    joins = Joins(view, grouping, groups)
    looks = Counter(square.look for group in groups for square in group.squares)
    meanings = _meanings(view)
    return MapSheet(
        heading_of(view, _subtitle(view, grouping)),
        tuple(_totals(view, grouping, looks, meanings))[:_MOST_TOTALS],
        groups,
        joins.column,
        joins.held,
        joins.links,
        tuple(_key(looks, meanings)),
        legend_of(*(system.flags for system in (*joins.column, *joins.held))),
    )


def bare_map_sheet(view: View, by: GroupBy | None) -> MapSheet:
    """The sheet without the description, tooltips and loops' ids, which Mermaid does not show."""
    sheet = map_sheet(view, by)
    return sheet._replace(
        heading=Heading(view.whole.name, None, sheet.heading.subtitle),
        groups=tuple(
            group._replace(tooltip="", squares=tuple(square._replace(loop="") for square in group.squares))
            for group in sheet.groups
        ),
        column=tuple(map(_bare, sheet.column)),
        held=tuple(map(_bare, sheet.held)),
        links=tuple(link._replace(tooltip="") for link in (*sheet.lines, *sheet.badges)),
    )


def _bare(system: SystemCard) -> SystemCard:
    return system._replace(parts=(), role="unused")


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


def _meanings(view: View) -> dict[Power, str]:
    """What a loop of each power can do, such as "can change issues or pull requests"."""
    loops = [loop for loop in view.loops if loop.enabled]
    written = [view.whole.index.systems[key] for loop in loops for key in loop.act]

    def targets(is_sensitive: bool, otherwise: str) -> str:
        uses = Counter(
            _AREAS.get(each.area, each.area) if each.area else each.name
            for each in written
            if each.sensitive == is_sensitive
        )
        names = listed(sorted(uses, key=lambda name: (-uses[name], name)), "or")
        return names if 0 < len(names) <= _LONGEST_TARGETS else otherwise

    lesser = "something else" if any(each.sensitive for each in written) else "a system"
    is_known = not any(loop.may_write_more and not loop.act for loop in loops)
    return {
        "sensitive": f"can change {targets(True, 'something sensitive')}",
        "write": f"can change {targets(False, lesser) if is_known else lesser}",
        "read": "only observes",
        "off": "is switched off",
    }


def _totals(
    view: View, grouping: Grouping, looks: Counter[Look], meanings: dict[Power, str]
) -> Iterator[Total]:
    """The totals, the most telling first. Those beside a square are counted from the squares."""
    loops = [loop for loop in view.loops if loop.enabled]
    powers = Counter(look.power for look in looks.elements())
    yield Total(len(view.loops), "AI agent loop" + "s" * (len(view.loops) != 1), "refresh-cw")
    power: Power = "sensitive" if powers["sensitive"] else "write"
    yield Total(powers[power], meanings[power], Look(power))
    if grouping.tells_starters:
        unknown = sum(look.may_be_open for look in looks.elements())
        caveat = f"not known for {count(unknown, 'other')}" if unknown else ""
        opened = sum(look.is_open for look in looks.elements())
        yield Total(opened, "that anyone can start", Look("write", is_open=True), caveat)
    if callers := len(grouping.callees):
        yield Total(callers, f"run{'s' * (callers == 1)} a shared workflow", "workflow")
    if approved := sum(names_somebody(loop.approval) for loop in loops):
        yield Total(approved, f"wait{'s' * (approved == 1)} for approval", APPROVAL.glyph or "")
    if grouping.by != "repository" and len({*grouping.home_of.values()}) > 1:
        uses = {
            (system, grouping.home_of[loop.id]) for loop in loops for system in (*loop.observe, *loop.act)
        }
        users = Counter(system for system, _ in uses)
        shared = sum(size > 1 for size in users.values())
        verb = "is" if shared == 1 else "are"
        yield Total(shared, f"of {count(len(users), 'system')} {verb} shared", "share-2")


def _key(looks: Collection[Look], meanings: dict[Power, str]) -> Iterator[tuple[tuple[Look, ...], str]]:
    """Each shape, and then every look with a ring and every one with a question mark."""
    powers, ranked = {look.power for look in looks}, sorted(looks, key=lambda look: look.rank)
    yield from (((Look(power),), meanings[power]) for power in POWERS if power in powers)
    if ringed := tuple(look for look in ranked if look.is_open):
        yield ringed, "anyone can start it"
    if doubted := tuple(look for look in ranked if look.may_be_open):
        yield doubted, "not known who can start it"
