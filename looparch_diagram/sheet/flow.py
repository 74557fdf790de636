"""The sheets of the flow view and the matrix, which show every loop, system and link."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, get_args

from looparch_diagram.analysis.view import Mark, View
from looparch_diagram.model.index import key_of
from looparch_diagram.model.loop import Link, Loop
from looparch_diagram.sheet import cards
from looparch_diagram.sheet.cards import Heading, LinkNote, LoopCard, SystemCard, Wiring
from looparch_diagram.sheet.facts import Fact, Facts, legend_of
from looparch_diagram.sheet.topics import ON_A_CARD, SAFEGUARDS, doubt_of, facts_of, flags_of
from looparch_diagram.words import count

# A longer owner would wrap on a card.
_LONGEST_REPEATED_OWNER = 40


class FlowSheet(NamedTuple):
    """Cards are in the order of their ids, so that reordering the file moves nothing."""

    heading: Heading
    loops: tuple[LoopCard, ...]
    systems: tuple[SystemCard, ...]
    links: Mapping[Link, LinkNote]
    legend: Facts
    wiring: Wiring
    # The kinds of change that it marks, if it is a diff's.
    changes: tuple[Mark, ...]


class Band(NamedTuple):
    """One owner's rows of the matrix. It has no heading where no loop has an owner."""

    heading: str
    loops: tuple[LoopCard, ...]


class MatrixSheet(NamedTuple):
    heading: Heading
    bands: tuple[Band, ...]
    systems: tuple[SystemCard, ...]
    links: Mapping[Link, LinkNote]
    legend: Facts


def flow_sheet(view: View, descriptions: bool | None = None) -> FlowSheet:
    view, wiring = view.by_id(), cards.wiring_of(view, descriptions)
    subtitle, topics = view.subtitle, list(ON_A_CARD)
    if owner := _long_common_owner(view.loops):
        subtitle = f"{subtitle.removesuffix('.')}. Each of these loops is owned by {owner}."
        topics.remove("owner")
    loops = tuple(
        LoopCard(
            loop.id,
            loop.name,
            description=loop.description if wiring.has_descriptions else None,
            rows=facts_of(loop, *topics),
            safeguards=facts_of(loop, *SAFEGUARDS),
            flags=doubt_of(loop),
            change=view.marks.get(key_of(loop)),
            is_focus=key_of(loop) == view.focus,
            is_off=not loop.enabled,
        )
        for loop in view.loops
    )
    systems = tuple(
        cards.system_card(system)._replace(
            description=system.description if wiring.has_descriptions else None,
            rows=(Fact("users", system.owner),) if system.owner else (),
            change=view.marks.get(key_of(system)),
            is_focus=key_of(system) == view.focus,
        )
        for system in view.systems
    )
    legend = legend_of(*(card.flags for card in systems), *(card.flags for card in loops))
    links = cards.link_notes(view, view.links)
    changes = tuple(mark for mark in get_args(Mark) if mark in view.marks.values())
    return FlowSheet(cards.heading_of(view, subtitle), loops, systems, links, legend, wiring, changes)


def _long_common_owner(loops: Sequence[Loop]) -> str | None:
    """An owner of every loop that is as long as a list from CODEOWNERS. It is said once, under the title."""
    owner = loops[0].owner if len(loops) > 1 else None
    is_long = len(owner or "") > _LONGEST_REPEATED_OWNER
    return owner if is_long and all(loop.owner == owner for loop in loops) else None


def matrix_sheet(view: View) -> MatrixSheet:
    view, bands = view.by_id(), []
    has_owners = any(loop.owner for loop in view.loops)
    in_order = sorted(view.loops, key=lambda loop: (loop.owner is None, loop.owner or ""))
    for owner, owned in groupby(in_order, lambda loop: loop.owner):
        loops = tuple(
            LoopCard(loop.id, loop.name, rows=facts_of(loop, "triggers"), flags=flags_of(loop))
            for loop in owned
        )
        bands.append(
            Band(f"{owner or 'No owner'} · {count(len(loops), 'loop')}" if has_owners else "", loops)
        )
    systems = tuple(map(cards.system_card, view.systems))
    legend = legend_of(*(card.flags for card in systems), *map(flags_of, view.loops))
    links = cards.link_notes(view, view.links)
    return MatrixSheet(cards.heading_of(view), tuple(bands), systems, links, legend)
