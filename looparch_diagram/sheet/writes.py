"""What loops write, in a few words: "Comments on issues", "Jira: files tickets" or "Can write to Code"."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate

from looparch_diagram.model.loop import Access, Loop
from looparch_diagram.model.system import AREAS, WHOLE_REPOSITORY, System
from looparch_diagram.sheet.cards import short_name
from looparch_diagram.sheet.facts import Fact, Facts, Tone
from looparch_diagram.words import listed, shorten, some_of

_CAN_WRITE = "Can write to"
# A card names as many deeds as fit in so many letters: of one system, and of a workflow's sentence.
_LONGEST_DEEDS, _LONGEST_SENTENCE = 40, 90
_THREADS = {"issues": "issues", "pull-requests": "pull requests", "discussions": "discussions"}


def writes_of(loop: Loop, systems: Mapping[str, System]) -> Facts:
    """Writes to sensitive systems come first, and assumed ones last."""
    if loop.origin and not loop.act:
        return (Fact("eye", "No write was found" if loop.may_write_more else "Only observes"),)
    facts = group_writes([loop], systems)
    return facts if loop.enabled else tuple(fact._replace(tone=None) for fact in facts)


def group_writes(loops: Sequence[Loop], systems: Mapping[str, System]) -> Facts:
    """What any of the loops writes. An assumed write is named only if none is known to write there."""
    writes = [link for loop in loops for link in loop.link_details if link.kind == "act"]
    writes.sort(key=lambda link: not systems[link.system].sensitive)
    known = [link for link in writes if _deeds([link])]
    if all(loop.is_workflow for loop in loops) or len(loops) == 1:
        facts = _known_writes(known, loops, systems)
    else:
        facts = [_fact(_sentence(_few(_deeds(known), _LONGEST_SENTENCE)), known, systems)] if known else []
    written = {link.system for link in writes if not link.assumed}
    if assumed := [link for link in writes if link.system not in written]:
        names = list(dict.fromkeys(short_name(systems[link.system]) for link in assumed))
        facts.append(_fact(f"{_CAN_WRITE} {some_of(names, 5)}", assumed, systems)._replace(lead=_CAN_WRITE))
    return tuple(facts)


def _known_writes(
    writes: Sequence[Access], loops: Sequence[Loop], systems: Mapping[str, System]
) -> list[Fact]:
    """A workflow's deeds make sentences. Other deeds are anyone's words, so they follow the system's name."""
    alike = defaultdict(list)
    for link in writes:
        is_ours = loops[0].is_workflow and bool(link.does or systems[link.system].area)
        alike[systems[link.system].sensitive, "" if is_ours else _few(_deeds([link]), _LONGEST_DEEDS)].append(
            link
        )
    facts = []
    for (_, said), links in alike.items():
        names = list(dict.fromkeys(short_name(systems[link.system]) for link in links))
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
    whole = (
        f"{systems[link.system].name}: {link.how or ', '.join(link.does) or 'assumed'}" for link in writes
    )
    tone: Tone | None = "sensitive" if any(_can_harm(link, systems[link.system]) for link in writes) else None
    return Fact(
        "pencil",
        text,
        tone=tone,
        detail="; ".join(dict.fromkeys(whole)),
        systems=tuple(dict.fromkeys(link.system for link in writes)),
    )


def _can_harm(write: Access, system: System) -> bool:
    """Another repository is sensitive for its code, which a comment or a label leaves alone."""
    is_mild = (
        system.area == WHOLE_REPOSITORY
        and (deeds := _deeds([write]))
        and not any(deed.startswith(("pushes", "merges")) for deed in deeds)
    )
    return system.sensitive and not is_mild


def _deeds(writes: Iterable[Access]) -> list[str]:
    """Of the known writes. "Removes labels" adds little to "labels", and is left to the tooltip."""
    ways = (way for link in writes if not link.assumed for way in link.does or [link.how])
    deeds = list(dict.fromkeys(filter(None, ways)))
    return [
        deed for deed in deeds if not any(f" {other} " in f" {deed} " for other in deeds if other != deed)
    ]


def _phrases(writes: Sequence[Access], systems: Mapping[str, System], homes: set[str | None]) -> list[str]:
    """A bare verb takes the repository's own threads as its object. Any other system follows its deeds."""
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
