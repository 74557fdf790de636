"""The sheets of the flow view and the matrix, which show every loop, system and link."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple, get_args

from looparch_diagram.analysis.view import Mark, View
from looparch_diagram.model.index import key_of
from looparch_diagram.model.loop import Link, Loop
from looparch_diagram.sheet import cards
from looparch_diagram.sheet.cards import LinkNote, LoopCard, SystemCard, Wiring
from looparch_diagram.sheet.facts import MAY_WRITE_MORE, NARROWED, Fact, Facts, legend_of
from looparch_diagram.sheet.headings import Heading, heading_of, headline, is_read_whole
from looparch_diagram.sheet.topics import ON_A_CARD, SAFEGUARDS, facts_of, flags_of, tooltip_of
from looparch_diagram.sheet.writes import writes_of
from looparch_diagram.words import count, one_line, shorten

_LONGEST_OWNER, _LONGEST_DESCRIPTION = 40, 110
# In a column, so many loops name a system that they observe. More are counted on its card.
_FEW_READERS = 2


class FlowSheet(NamedTuple):
    """Cards are in the order of their ids, so that reordering the file moves nothing."""

    heading: Heading
    loops: tuple[LoopCard, ...]
    systems: tuple[SystemCard, ...]
    links: Mapping[Link, LinkNote]
    legend: Facts
    wiring: Wiring
    # The kinds of change that it marks, if it is a diff's.
    changes: tuple[Mark, ...] = ()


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
    loops = loop_cards(view, wiring, descriptions)
    systems = tuple(
        cards.system_card(system)._replace(
            description=system.description if wiring.has_descriptions else None,
            rows=(Fact("users", system.owner),) if system.owner else (),
            change=view.marks.get(key_of(system)),
            is_focus=key_of(system) == view.focus,
        )
        for system in view.systems
    )
    # Every other glyph has its own words beside it.
    funnels = (row for loop in loops for row in loop.rows if row.glyph == NARROWED.glyph)
    legend = legend_of(*(card.flags for card in systems), funnels, *(card.flags for card in loops))
    links = cards.link_notes(view, view.links)
    changes = tuple(mark for mark in get_args(Mark) if mark in view.marks.values())
    sheet = FlowSheet(flow_heading(view), loops, systems, links, legend, wiring, changes)
    return with_readers(sheet, view) if wiring.is_column else sheet


def with_readers(sheet: FlowSheet, view: View) -> FlowSheet:
    """With what only a column says of each system: how many loops observe it, and whether it is a server."""
    reads = (link for link in view.links if link.kind != "act" and view.marks.get(link) != "removed")
    readers = Counter(link.system for link in reads)
    fewest = 1 if any(loop.is_group for loop in sheet.loops) else _FEW_READERS + 1
    words = {key: count(size, "loop") for key, size in readers.items() if size >= fewest}
    words |= {key: "all loops" for key, size in readers.items() if size == len(view.whole.loops) > 1}
    servers = {system.id for system in view.systems if system.connector}
    systems = (
        each._replace(readers=words.get(each.id, ""), is_server=each.id in servers) for each in sheet.systems
    )
    return sheet._replace(systems=tuple(systems))


def flow_heading(view: View) -> Heading:
    """The heading. It names an owner of all the loops, unless that is only the owner of their files."""
    if is_read_whole(view):
        return heading_of(view, headline(view))
    owner = None if view.scope else _common_owner(view)
    return heading_of(view, f"{view.subtitle}. Owned by {shorten(owner, _LONGEST_OWNER)}" if owner else "")


def loop_cards(
    view: View, wiring: Wiring, descriptions: bool | None, labelled: bool = False
) -> tuple[LoopCard, ...]:
    """Each says what runs, what starts it, who can, and what it writes. Its tooltip has the rest."""
    systems = view.whole.index.systems | {system.id: system for system in view.systems}
    has_own_owners = not _common_owner(view)
    names = cards.distinct_names(view.loops, or_id=False)

    def card(loop: Loop) -> LoopCard:
        owner = shorten(loop.owner or "", _LONGEST_OWNER) if loop.origin else loop.owner
        brief = replace(loop, owner=owner if has_own_owners else None)
        topics = (topic for topic in ON_A_CARD if topic != "starters" or loop.enabled)
        rows = facts_of(brief, *topics, labelled=labelled)
        description = loop.description if wiring.has_descriptions else None
        # What was read from a definition has limits by default, and a description of any length.
        if description and loop.origin and not descriptions:
            description = _first_sentence(description) if description != loop.name else None
        return LoopCard(
            loop.id,
            names[loop.id],
            description=description,
            rows=rows + writes_of(loop, systems),
            flags=(MAY_WRITE_MORE,) if loop.may_write_more else (),
            safeguards=facts_of(
                loop, *(topic for topic in SAFEGUARDS if topic != "limits" or not loop.origin)
            ),
            tooltip=tooltip_of(loop),
            change=view.marks.get(key_of(loop)),
            is_focus=key_of(loop) == view.focus,
            is_off=not loop.enabled,
        )

    return tuple(map(card, view.loops))


def _first_sentence(text: str) -> str | None:
    """Its first sentence, or nothing if that is too long for a card."""
    first = re.split(r"(?<=[.!?]) (?=[A-Z])| [—–] ", one_line(text), maxsplit=1)[0]
    return first if len(first) <= _LONGEST_DESCRIPTION else None


def _common_owner(view: View) -> str | None:
    """An owner that would stand on every card."""
    owners = {loop.owner for loop in view.loops}
    return owners.pop() if len(owners) == 1 and (len(view.loops) > 1 or view.loops[0].is_workflow) else None


def matrix_sheet(view: View) -> MatrixSheet:
    view, bands, names = view.by_id(), [], cards.distinct_names(view.loops, or_id=False)
    has_owners = any(loop.owner for loop in view.loops)
    in_order = sorted(view.loops, key=lambda loop: (loop.owner is None, loop.owner or ""))
    for owner, owned in groupby(in_order, lambda loop: loop.owner):
        loops = tuple(
            LoopCard(loop.id, names[loop.id], rows=facts_of(loop, "triggers"), flags=flags_of(loop))
            for loop in owned
        )
        bands.append(
            Band(f"{owner or 'No owner'} · {count(len(loops), 'loop')}" if has_owners else "", loops)
        )
    systems = tuple(map(cards.system_card, view.systems))
    legend = legend_of(*(card.flags for card in systems), *map(flags_of, view.loops))
    links = cards.link_notes(view, view.links)
    return MatrixSheet(heading_of(view), tuple(bands), systems, links, legend)
