"""The parts that sheets share: the cards of loops and systems, and what is said of a link."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from looparch_diagram.analysis.view import Mark, View
from looparch_diagram.model.loop import LINK_LABELS, AccessKind, Link, LinkKind, Loop
from looparch_diagram.model.system import Role, System
from looparch_diagram.sheet.facts import SENSITIVE, UNTRUSTED, Fact, Facts
from looparch_diagram.words import count, listed

_FEW_LOOPS, _FEW_CARDS = 12, 26
_MOST_SYSTEMS_OF_A_COLUMN = 12
_BARE_VERBS = {"observe": "observe", "act": "act on", "both": "observe and act on"}
LONGEST_NAME = 32
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+")


class LoopCard(NamedTuple):
    """A loop as one view shows it. What that view leaves out stays empty."""

    id: str
    name: str
    description: str | None = None
    rows: Facts = ()
    # Beneath a rule.
    safeguards: Facts = ()
    # Glyphs alone, with their texts as tooltips.
    flags: Facts = ()
    # All that a picture leaves out.
    tooltip: str = ""
    change: Mark | None = None
    is_focus: bool = False
    is_off: bool = False
    # A group's card in a column lists some of its loops, and sums up the rest.
    is_group: bool = False
    members: tuple["LoopCard", ...] = ()
    rest: Facts = ()


class SystemCard(NamedTuple):
    """A system as one view shows it, or several that are folded into one card."""

    id: str
    name: str
    role: Role
    flags: Facts = ()
    description: str | None = None
    rows: Facts = ()
    # For a column: its readers, as "3 loops" or "all loops". Empty if their own cards name it.
    readers: str = ""
    # For a column: whether it is an MCP server.
    is_server: bool = False
    parts: tuple["SystemCard", ...] = ()
    # The system whose icon it wears, if that is one of its parts.
    icon_of: str | None = None
    change: Mark | None = None
    is_focus: bool = False

    @property
    def sensitive(self) -> bool:
        return SENSITIVE in self.flags


class LinkNote(NamedTuple):
    """What a link's line, badge or cell says."""

    link: Link
    # The directions that only follow from a token's powers, sorted.
    assumed: tuple[AccessKind, ...]
    tooltip: str
    change: Mark | None = None
    is_off: bool = False
    # Whether its `link` starts at a group's name, in place of a loop's id.
    is_of_group: bool = False

    def noted(self, name: str) -> str:
        """Its system's name, with its change if it is a diff's."""
        return f"{name} ({self.change})" if self.change else name


class Wiring(NamedTuple):
    """All that arranging knows of a view. It has no words, so that rewording moves no card."""

    loops: tuple[str, ...]
    systems: tuple[str, ...]
    links: tuple[Link, ...]
    sensitive: frozenset[str] = frozenset()
    # The links whose write is assumed, or else whose read is.
    assumed: frozenset[Link] = frozenset()
    # The loops with a contract, whose cards are taller.
    governed: frozenset[str] = frozenset()
    has_descriptions: bool = False
    # Whether it is a few workflows of one repository, which stand in one column of wide cards.
    is_column: bool = False
    # Whether a column's systems may share a card or a line. Mermaid cannot draw that.
    may_share: bool = True
    # The loops that do not run.
    off: frozenset[str] = frozenset()
    # In a column, the links to the systems whose events start their loops.
    subjects: frozenset[Link] = frozenset()


def short_name(system: System) -> str:
    """Its name, without the middle of a long host's."""
    name, half = system.name, LONGEST_NAME // 2
    return (
        f"{name[: half // 2]}…{name[-half:]}" if len(name) > LONGEST_NAME and _HOST.fullmatch(name) else name
    )


def is_of_one_repository(view: View) -> bool:
    """Whether all its loops are workflows of one repository."""
    return len({loop.repository_id for loop in view.loops}) == 1 and all(
        loop.is_workflow for loop in view.loops
    )


def fits_a_column(view: View) -> bool:
    return is_of_one_repository(view) and len(view.systems) <= _MOST_SYSTEMS_OF_A_COLUMN


def wiring_of(view: View, descriptions: bool | None = False) -> Wiring:
    """The view's wiring. Unless `descriptions` chooses, only a small diagram has room for them."""
    cards: tuple[Loop | System, ...] = (*view.loops, *view.systems)
    is_small = len(view.loops) <= _FEW_LOOPS and len(cards) <= _FEW_CARDS
    if descriptions is None:
        descriptions = is_small and any(card.description for card in cards)
    loops = {loop.id: loop for loop in view.loops}
    is_column = len(view.loops) <= _FEW_LOOPS and fits_a_column(view)
    sources = {(loop.id, trigger.system) for loop in view.loops for trigger in loop.triggers}
    return Wiring(
        loops=tuple(sorted(loops)),
        systems=tuple(sorted(system.id for system in view.systems)),
        links=view.links,
        sensitive=frozenset(system.id for system in view.systems if system.sensitive),
        assumed=frozenset(
            link for link in view.links if assumed_words(link.kind, assumed_of(loops[link.loop], link))
        ),
        governed=frozenset(loop.id for loop in view.loops if loop.attached_contract),
        has_descriptions=descriptions,
        off=frozenset(loop.id for loop in view.loops if not loop.enabled),
        subjects=frozenset(link for link in view.links if is_column and link[:2] in sources),
        is_column=is_column,
    )


def distinct_names(cards: Sequence[System] | Sequence[Loop], or_id: bool = True) -> dict[str, str]:
    """By id. A name that several have is followed by the repository, or with `or_id` else by the id."""
    names = Counter(card.name for card in cards)
    homes = Counter((card.name, card.repository_id) for card in cards)

    def distinct(card: System | Loop) -> str:
        home = card.repository_id if homes[card.name, card.repository_id] == 1 else None
        suffix = home or (or_id and card.id)
        return f"{card.name} ({suffix})" if suffix and names[card.name] > 1 else card.name

    return {card.id: distinct(card) for card in cards}


def system_flags(system: System) -> Facts:
    marks = ((SENSITIVE, system.sensitive), (UNTRUSTED, system.untrusted))
    return tuple(fact for fact, holds in marks if holds)


def system_card(system: System) -> SystemCard:
    """With only what every view shows."""
    return SystemCard(system.id, short_name(system), system.role, system_flags(system))


def merged_card(identifier: str, name: str, parts: Sequence[SystemCard]) -> SystemCard:
    """One card for several systems, with the roles and flags of them all."""
    roles = {part.role for part in parts} - {"unused"}
    flags = tuple(flag for flag in (SENSITIVE, UNTRUSTED) if any(flag in part.flags for part in parts))
    role: Role = "both" if len(roles) > 1 else next(iter(roles), "unused")
    return SystemCard(identifier, name, role, flags, parts=tuple(parts))


def assumed_of(loop: Loop, link: Link) -> tuple[AccessKind, ...]:
    """The link's assumed directions, sorted."""
    known = (each for each in loop.link_details if each.assumed and each.system == link.system)
    return tuple(sorted({each.kind for each in known if link.kind in (each.kind, "both")}))


def assumed_words(kind: LinkKind, assumed: Collection[AccessKind]) -> str | None:
    """Such as "assumed", or "write assumed" of a two-way link whose observing is known.

    A write that is known needs no doubt about the reading beside it.
    """
    if kind == "both":
        return None if "act" not in assumed else "assumed" if "observe" in assumed else "write assumed"
    return "assumed" if kind in assumed else None


def how_many(sizes: Mapping[str, int], noun: str) -> str:
    """Such as "1 more loop observes it", or "3 more loops act, 2 observe"."""
    (verb, size), *others = ((f"{kind}s" if size == 1 else kind, size) for kind, size in sizes.items())
    first = f"{count(size, noun)} {verb}"
    if others:
        return ", ".join([first, *(f"{size:,} {verb}" for verb, size in others)])
    return f"{first} on it" if "act" in sizes else f"{first} it"


def badge_lead(kind: LinkKind, assumed: Collection[AccessKind], also: bool = True) -> str:
    """The words before the names of systems that have no line, such as "Can also act on"."""
    doubt, too = assumed_words(kind, assumed), "also " * also
    if doubt == "assumed":
        return f"Can {too}{_BARE_VERBS[kind]}"
    return f"{too}{'observes and can act on' if doubt else LINK_LABELS[kind]}".capitalize()


def link_notes(view: View, links: Sequence[Link]) -> Mapping[Link, LinkNote]:
    """Each with a tooltip such as "Refunds acts on Billing: refunds up to $200"."""
    loops = {loop.id: loop for loop in view.loops}
    systems = view.whole.index.systems | {system.id: system for system in view.systems}
    notes = {}
    for link in links:
        loop = loops[link.loop]
        tooltip = f"{loop.name} {LINK_LABELS[link.kind]} {systems[link.system].name}"
        if doubt := assumed_words(link.kind, assumed := assumed_of(loop, link)):
            tooltip += f" ({doubt})"
        details = (each for each in loop.link_details if each.system == link.system)
        if hows := [each.how for each in details if each.how and link.kind in (each.kind, "both")]:
            tooltip += f": {'; '.join(hows)}"
        notes[link] = LinkNote(link, assumed, tooltip, view.marks.get(link), not loop.enabled)
    return notes


def unlined_facts(
    badges: int, writers: Sequence[str], lines: Collection[LinkKind], names_writers: bool, noun: str = "loop"
) -> list[Fact]:
    """What a system's card says of its links that have no line, once arranging has chosen them.

    Of so many `badges`, `writers` are the names of those that act. `lines` are the kinds of its other links.
    Readers are counted only on a card that has no line.
    """

    def counted(size: int, verb: str, kind: AccessKind) -> str:
        more = "more " if kind in lines or "both" in lines else ""
        return f"{count(size, more + noun)} {verb.format('s' if size == 1 else '')} it"

    facts = []
    if writers and names_writers:
        lead = "Also acted on by" if "act" in lines or "both" in lines else "Acted on by"
        facts.append(Fact("pencil", f"{lead} {listed(writers)}"))
    elif writers:
        facts.append(Fact("pencil", counted(len(writers), "act{} on", "act")))
    if not lines and (readers := badges - len(writers)):
        facts.append(Fact("eye", counted(readers, "observe{}", "observe")))
    return facts
