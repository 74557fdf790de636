"""A repository's many loops, as a column with a card for each group where a flow has one for each loop."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from looparch_diagram.analysis.view import View
from looparch_diagram.model.loop import Link
from looparch_diagram.sheet.cards import LinkNote, LoopCard, SystemCard, Wiring, assumed_words
from looparch_diagram.sheet.facts import ANYONE, MEMBERS, OFF, UNKNOWN, Fact, Facts, legend_of
from looparch_diagram.sheet.flow import FlowSheet, with_readers
from looparch_diagram.sheet.headings import Heading
from looparch_diagram.sheet.loop_groups import LoopGroup
from looparch_diagram.sheet.topics import is_started_by_people
from looparch_diagram.words import some_of

# Up to so many loops, each has a row. Of more, a group names so many, if they can do harm or are open.
_MOST_LISTED, _MOST_NAMED = 20, 10
_STARTS: dict[str | None, str] = {
    "clock": "on a schedule",
    "zap": "on an event",
    "message-square": "on a command",
    "hand": "by hand",
    OFF.glyph: "switched off",
}


def grouped_column(
    view: View,
    heading: Heading,
    groups: Sequence[LoopGroup],
    systems: Sequence[SystemCard],
    links: Mapping[Link, LinkNote],
) -> FlowSheet:
    """The sheet of the column. Its `links` start at the groups' names."""
    loops = tuple(_card(group, view) for group in groups)
    wiring = Wiring(
        tuple(loop.id for loop in loops),
        tuple(system.id for system in systems),
        tuple(links),
        sensitive=frozenset(system.id for system in systems if system.sensitive),
        assumed=frozenset(link for link, note in links.items() if assumed_words(link.kind, note.assumed)),
        is_column=True,
    )
    return with_readers(
        FlowSheet(heading, loops, tuple(systems), links, _legend(loops, systems), wiring), view
    )


def _card(group: LoopGroup, view: View) -> LoopCard:
    """A group's card, which says who can start its loops, if people can."""
    size, keys = len(group.members), {member.id for member in group.members}
    running = [loop for loop in view.loops if loop.id in keys and loop.enabled]
    starters = list(group.flags)
    if any(map(is_started_by_people, running)) and all(loop.started_by == "members" for loop in running):
        starters.append(MEMBERS if size == 1 else MEMBERS._replace(text="Only members can start them"))
    is_harmful = any(row.tone == "sensitive" for row in group.rows)
    named = list(group.members)
    if len(view.loops) > _MOST_LISTED and size > 1:
        named = [each for each in named if is_harmful or ANYONE in each.flags][:_MOST_NAMED]
    rest = _summed_up([member for member in group.members if member not in named], "more " * bool(named))
    name = f"{group.name} ({size:,})"
    rows = (*starters, *group.rows)
    return LoopCard(group.name, name, rows=rows, tooltip=name, is_group=True, members=tuple(named), rest=rest)


def _summed_up(loops: Sequence[LoopCard], more: str) -> Facts:
    """How many have each kind of trigger, and how many are in doubt. The tooltips name them."""
    alike = defaultdict(list)
    for loop in loops:
        glyph = OFF.glyph if OFF in loop.flags else next((row.glyph for row in loop.rows), None)
        alike[glyph, more + _STARTS.get(glyph, "in other ways")].append(loop.name)
    facts = sorted(alike.items(), key=lambda each: -len(each[1]))
    if doubted := [loop.name for loop in loops if any(flag.glyph == UNKNOWN.glyph for flag in loop.flags)]:
        facts.append(((UNKNOWN.glyph, "of those may have more access"), doubted))
    return tuple(
        Fact(glyph, f"{len(names):,} {words}", detail=some_of(names)) for (glyph, words), names in facts
    )


def _legend(loops: Sequence[LoopCard], systems: Sequence[SystemCard]) -> Facts:
    """The question mark is explained in its own words, if it means the same beside every loop."""
    flags = [flag for loop in loops for member in loop.members for flag in member.flags]
    doubts = {flag.text.removesuffix(".") for flag in flags if flag.glyph == UNKNOWN.glyph}
    is_plain = len(doubts) == 1 and ". " not in min(doubts)
    return tuple(
        fact._replace(text=min(doubts)) if is_plain and fact.glyph == UNKNOWN.glyph else fact
        for fact in legend_of(flags, *(system.flags for system in systems))
    )
