"""The parts that sheets share: a heading, the cards of loops and systems, and what is said of a link."""

import re
from collections import Counter, defaultdict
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
_LONGEST_NAME, _MOST_TARGETS = 32, 2
_ANY_TARGET = "something sensitive"
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+")
_LINE = re.compile(r":\d+$")


class Heading(NamedTuple):
    title: str
    description: str | None
    subtitle: str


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
    # The loops that it stands for, if it is a group's card.
    members: tuple["LoopCard", ...] = ()


class SystemCard(NamedTuple):
    """A system as one view shows it, or several that are folded into one card."""

    id: str
    name: str
    role: Role
    flags: Facts = ()
    description: str | None = None
    rows: Facts = ()
    # For a column: how many loops observe it.
    readers: int = 0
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
    # The loops that do not run.
    off: frozenset[str] = frozenset()
    # The links to the systems whose events start their loops.
    subjects: frozenset[Link] = frozenset()


def heading_of(view: View, subtitle: str = "") -> Heading:
    return Heading(view.whole.name, view.whole.description, with_unread(subtitle or view.subtitle, view))


def headline(view: View) -> str:
    """For a subtitle: how many loops there are, and how many of them a reviewer should look at first."""
    running = [loop for loop in view.loops if loop.enabled]

    def which(size: int) -> str:
        everyone = {1: "it", 2: "both"}.get(size, f"all {size:,}")
        return everyone if size == len(view.loops) else f"{size:,}"

    writers = defaultdict(set)
    for system in sorted(view.systems, key=lambda system: system.area != "code"):
        for loop in running:
            if system.sensitive and system.id in loop.act:
                writers["code" if system.area == "code" else short_name(system)].add(loop.id)
    if len(writers) > _MOST_TARGETS:
        writers = defaultdict(set, {_ANY_TARGET: set().union(*writers.values())})
    verbs = {
        "code": "change code here" if len(writers) > 1 else "change code",
        _ANY_TARGET: f"change {_ANY_TARGET}",
    }
    clauses = [
        f"{which(len(loops))} can {verbs.get(target, f'write to {target}')}"
        for target, loops in writers.items()
    ]
    # A claim that comforts is made only of workflows whose writes are all known.
    harmless = {loop.id for loop in running if loop.is_workflow and not loop.may_write_more}.difference(
        *writers.values()
    )
    if len(harmless) == len(running) > 0 and not view.whole.unread:
        clauses.append({1: "it cannot", 2: "neither can"}.get(len(view.loops), "none can") + " change code")
    harmful = [loop for loop in running if any(loop.id in each for each in writers.values())]
    open_to_all = [loop for loop in running if loop.started_by == "anyone"]
    is_asked = any(each.type in ("event", "command") for loop in harmful for each in loop.triggers)
    if harmful and (is_asked or open_to_all) and all(loop.started_by == "members" for loop in harmful):
        words = ("it", "them") if len(harmful) == len(view.loops) else ("that one", "those")
        clauses.append(f"only members can start {words[len(harmful) > 1]}")
    elif len(open_to_all) == 1 < len(view.loops) and len(open_to_all[0].name) <= _LONGEST_NAME:
        clauses.append(f"anyone can start {open_to_all[0].name}")
    elif open_to_all:
        clauses.append(f"anyone can start {which(len(open_to_all))}")
    off = len(view.loops) - len(running)
    total = count(len(view.loops), "AI agent loop") + f", {off:,} switched off" * bool(off)
    return (
        f"{total}: {', and '.join(filter(None, (', '.join(clauses[:-1]), clauses[-1])))}."
        if clauses
        else f"{total}."
    )


def short_name(system: System) -> str:
    """Its name, without the middle of a long host's."""
    name, half = system.name, _LONGEST_NAME // 2
    return (
        f"{name[: half // 2]}…{name[-half:]}" if len(name) > _LONGEST_NAME and _HOST.fullmatch(name) else name
    )


def is_of_one_repository(view: View) -> bool:
    """Whether all its loops are workflows of one repository."""
    return len({loop.repository_id for loop in view.loops}) == 1 and all(
        loop.is_workflow for loop in view.loops
    )


def fits_a_column(view: View) -> bool:
    return is_of_one_repository(view) and len(view.systems) <= _MOST_SYSTEMS_OF_A_COLUMN


def is_read_whole(view: View) -> bool:
    """Whether it is all of something that was read, and not written by hand, filtered or compared."""
    return bool(view.loops) and not view.scope and all(loop.origin for loop in view.loops)


def with_unread(subtitle: str, view: View) -> str:
    """With a sentence on the files that could not be read, if there are any."""
    files = sorted({(each.repository_id, _LINE.sub("", each.source)) for each in view.whole.unread}, key=str)
    if not files:
        return subtitle
    name = files[0][1].rpartition("/")[2]
    which = name if len(files) == 1 and len(name) <= _LONGEST_NAME else count(len(files), "file")
    warning = f"Not read in full: {which}."
    # A call that could not be followed is drawn all the same, from what its job grants.
    called = {
        (loop.repository_id, _LINE.sub("", loop.source or "")): "/".join(loop.calls.split("/")[:2])
        for loop in view.whole.loops
        if loop.calls
    }
    homes = [called.get((each.repository_id, _LINE.sub("", each.source))) for each in view.whole.unread]
    if all(home and home in each.reason for home, each in zip(homes, view.whole.unread, strict=True)):
        which = homes[0] if len(set(homes)) == 1 else f"{len(set(homes)):,} other repositories"
        warning = f"Not shown: steps from {which}."
    return f"{subtitle.removesuffix('.')}. {warning}" if subtitle else warning


def caption_of(view: View) -> str:
    """What an output with no subtitle must still say: what a filter leaves out, and what was not read."""
    return with_unread(view.subtitle if view.scope else "", view)


def wiring_of(view: View, descriptions: bool | None = False) -> Wiring:
    """Unless `descriptions` chooses, only a small diagram has room for them."""
    cards: tuple[Loop | System, ...] = (*view.loops, *view.systems)
    is_small = len(view.loops) <= _FEW_LOOPS and len(cards) <= _FEW_CARDS
    if descriptions is None:
        descriptions = is_small and any(card.description for card in cards)
    loops = {loop.id: loop for loop in view.loops}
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
        subjects=frozenset(
            link
            for link in view.links
            if any(each.system == link.system for each in loops[link.loop].triggers)
        ),
        is_column=len(view.loops) <= _FEW_LOOPS and fits_a_column(view),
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
