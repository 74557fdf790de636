"""What loops write, in a few words: "Comments on issues", "Jira: files tickets" or "Can write to Code"."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate

from looparch_diagram.model.loop import Access, Loop
from looparch_diagram.model.system import AREAS, WHOLE_REPOSITORY, System
from looparch_diagram.sheet.cards import short_name
from looparch_diagram.sheet.facts import Fact, Facts, Tone
from looparch_diagram.words import listed, shorten, some_of

_CAN_WRITE, _MOST_NAMES = "Can write to", 5
# A card names as many deeds as fit in so many letters: of one system, and of a workflow's sentence.
_LONGEST_DEEDS, _LONGEST_SENTENCE = 40, 90
# Deeds that add little to another, and are left to the tooltip beside it.
_LESSER_DEEDS = {"removes labels": "labels", "defines labels": "labels", "hides comments": "comments"}
_ON_THREADS = re.compile(r"(?:opens|closes|assigns)\b.*|edits|.*\b(?:comments|labels|reviews)")
_THREADS = {"issues": "issues", "pull-requests": "pull requests", "discussions": "discussions"}


def writes_of(loop: Loop, systems: Mapping[str, System]) -> Facts:
    """A card's rows for its writes: those to sensitive systems first, and assumed ones last."""
    if loop.origin and not loop.act:
        return (Fact("eye", "No write was found" if loop.may_write_more else "Only observes"),)
    facts = group_writes([loop], systems)
    return facts if loop.enabled else tuple(fact._replace(tone=None) for fact in facts)


def group_writes(loops: Sequence[Loop], systems: Mapping[str, System]) -> Facts:
    """What any of the loops writes. An assumed write is named only if none is known to write there."""
    writes = [link for loop in loops for link in loop.links if link.kind == "act"]
    writes.sort(key=lambda link: not systems[link.system].sensitive)
    known = [link for link in writes if _deeds([link])]
    if all(loop.is_workflow for loop in loops) or len(loops) == 1:
        facts = _known_writes(known, loops, systems)
    else:
        facts = [_fact(_sentence(_few(_deeds(known), _LONGEST_SENTENCE)), known, systems)] if known else []
    # In a repository's column a line may lead to several systems, so the card names every one.
    told = {link.system for link in known}
    bare = [link for link in writes if not link.assumed and link.system not in told]
    if bare and all(loop.is_workflow for loop in loops):
        facts.append(_fact(f"Writes to {some_of(_names(bare, systems), _MOST_NAMES)}", bare, systems))
    written = {link.system for link in writes if not link.assumed}
    if assumed := [link for link in writes if link.system not in written]:
        fact = _fact(f"{_CAN_WRITE} {some_of(_names(assumed, systems), _MOST_NAMES)}", assumed, systems)
        names = {link.system: short_name(systems[link.system]) for link in assumed}
        facts.append(fact._replace(lead=_CAN_WRITE, systems=tuple(names.items())))
    return tuple(facts)


def _names(writes: Sequence[Access], systems: Mapping[str, System]) -> list[str]:
    return list(dict.fromkeys(short_name(systems[link.system]) for link in writes))


def _known_writes(
    writes: Sequence[Access], loops: Sequence[Loop], systems: Mapping[str, System]
) -> list[Fact]:
    """A workflow's deeds make sentences. Other deeds are anyone's words, so they follow the system's name."""
    alike = defaultdict(list)
    for link in writes:
        is_ours = loops[0].is_workflow and bool(link.does or systems[link.system].area)
        said = "" if is_ours else _few(_deeds([link]), _LONGEST_DEEDS)
        alike[systems[link.system].sensitive, said].append(link)
    facts = []
    for (_, said), links in alike.items():
        names = _names(links, systems)
        if not said:
            homes = {loop.repository_id for loop in loops}
            text = _sentence(_few(_phrases(links, systems, homes), _LONGEST_SENTENCE))
        elif len(names) == 1 and said.casefold().endswith(f" {names[0].casefold()}"):
            # "Opens issues" has named its system already.
            text = _sentence(said)
        else:
            text = f"{some_of(names, 3)}: {said}"
        facts.append(_fact(text, links, systems))
    return facts


def _fact(text: str, writes: Sequence[Access], systems: Mapping[str, System]) -> Fact:
    """A row whose tooltip has each write in full. It is red if one can do harm."""
    ways = (link.how or ", ".join(link.does) or ("assumed" if link.assumed else "writes") for link in writes)
    whole = (f"{systems[link.system].name}: {way}" for link, way in zip(writes, ways, strict=True))
    tone: Tone | None = "sensitive" if any(_can_harm(link, systems[link.system]) for link in writes) else None
    return Fact("pencil", text, tone=tone, detail="; ".join(dict.fromkeys(whole)))


def _can_harm(write: Access, system: System) -> bool:
    """Whether it is to a sensitive system. Work on another repository's threads leaves its code alone."""
    deeds = _deeds([write])
    is_mild = system.area == WHOLE_REPOSITORY and deeds and all(map(_ON_THREADS.fullmatch, deeds))
    return system.sensitive and not is_mild


def _deeds(writes: Iterable[Access]) -> list[str]:
    """What the known writes do, without a deed that is a lesser or a narrower form of another."""
    ways = (way for link in writes if not link.assumed for way in link.does or [link.how])
    deeds = list(dict.fromkeys(filter(None, ways)))
    return [
        deed
        for deed in deeds
        if not any(deed.startswith(f"{other} ") or _LESSER_DEEDS.get(deed) == other for other in deeds)
    ]


def _phrases(writes: Sequence[Access], systems: Mapping[str, System], homes: set[str | None]) -> list[str]:
    """Each deed with its object, such as "comments on issues" or "sends messages to Slack"."""
    phrases, objects = [], defaultdict(list)
    for key in dict.fromkeys(link.system for link in writes):
        system, deeds = systems[key], _deeds(link for link in writes if link.system == key)
        if system.area not in AREAS or {system.repository_id} != homes:
            preposition = "to" if deeds[-1].startswith(("sends", "pushes")) else "in"
            # Another repository's own card says whose it is.
            name = system.name.rpartition("/")[2] if system.area else short_name(system)
            phrases.append(f"{listed(deeds)} {preposition} {name}")
            continue
        for deed in deeds:
            noun = _THREADS.get(system.area)
            if noun and " " not in (verb := deed.removesuffix(f" {noun}")):
                objects[verb].append(noun)
            else:
                phrases.append(deed)
    verbs = defaultdict(list)
    for verb in sorted(objects, key=lambda verb: (verb != "opens", verb == "comments")):
        verbs[listed(objects[verb])].append("comments on" if verb == "comments" else verb)
    return [*dict.fromkeys(phrases), *(f"{listed(alike)} {nouns}" for nouns, alike in verbs.items())]


def _few(deeds: Sequence[str], letters: int) -> str:
    """As many as fit in about so many letters."""
    lengths = accumulate(len(deed) + 2 for deed in deeds)
    shown = deeds[: max(1, sum(length <= letters for length in lengths))]
    return shorten(", ".join(shown), 2 * letters) + ", and more" * (len(shown) < len(deeds))


def _sentence(words: str) -> str:
    return words[:1].upper() + words[1:]
