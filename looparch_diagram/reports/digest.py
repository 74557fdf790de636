"""A diff as a person reads it: the totals, and then each thing once."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from looparch_diagram.analysis.diff.change import KINDS, Change, change_to
from looparch_diagram.analysis.places import Places
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import AREAS
from looparch_diagram.words import count, listed, some_of

# Kinds whose values are too long for the message, and so follow it.
_QUOTED_KINDS = ("prompt", "description", "blueprint")
# With more changes than this, a new loop is one entry, and texts are not quoted.
_MOST_IN_FULL = 25
_TOTALLED_KINDS = ("added", "removed", "opened-to-anyone", "write-access")
_MOST_NAMED = 4


class Entry(NamedTuple):
    """One change, or several that are alike."""

    text: str
    important: bool
    # Pairs of a label and a text.
    details: Sequence[tuple[str, str]] = ()


class Digest(NamedTuple):
    summary: str
    entries: list[Entry]

    @property
    def sections(self) -> dict[str, list[Entry]]:
        headings = {"Needs a close look": True, "Other changes": False}
        found = {
            name: [each for each in self.entries if each.important == is_so]
            for name, is_so in headings.items()
        }
        return {name: entries for name, entries in found.items() if entries}


def digest_of(changes: Sequence[Change], whole: Architecture) -> Digest:
    """`whole` has the cards of both sides, each as it is now."""
    is_long = len(changes) > _MOST_IN_FULL
    alike: dict[object, list[Change]] = defaultdict(list)
    for change in _joined(_new_loops_as_one(changes, whole) if is_long else changes):
        quotes = () if is_long else _quotes(change)
        shape = _in_general(change, whole) if change.subject != "architecture" else change.message
        if is_long and _file_of(change):
            shape = change.predicate.replace(_file_of(change), "a file")
        alike[change.kind, change.important, shape, quotes].append(change)
    entries = [_entry(group, whole, () if is_long else _quotes(group[0])) for group in alike.values()]
    return Digest(_summary(changes, whole), entries)


def _summary(changes: Sequence[Change], whole: Architecture) -> str:
    """The totals, unless they would only repeat a lone change."""

    def loops_with(*kinds: str, among: Iterable[Change] = changes) -> list[str]:
        subjects = {name for each in among if each.kind in kinds for name in each.subjects}
        return sorted(subject.removeprefix("loop:") for subject in subjects if subject.startswith("loop:"))

    if not changes:
        return "No changes."
    if len(changes) == 1 and not changes[0].shared_by and changes[0].kind not in _TOTALLED_KINDS:
        return ""
    touched, added, removed = loops_with(*KINDS), len(loops_with("added")), len(loops_with("removed"))
    totals = {"added": added, "removed": removed, "changed": len(touched) - added - removed}
    parts = [f"{number:,} {verb}" for verb, number in totals.items() if number]
    parts[:1] = [f"{count(number, 'loop')} {verb}" for verb, number in totals.items() if number][:1]
    places = len({whole.index.loops[loop].repository_id for loop in touched} - {None})
    sentences = [listed(parts) + f", in {places:,} repositories" * (places > 1)] if parts else []
    code = {system.id for system in whole.systems if system.area == "code"}
    on_code = (change for change in changes if change.after in code)
    for words, loops in (
        ("opened to anyone", loops_with("opened-to-anyone")),
        ("given write access to code", loops_with("write-access", among=on_code)),
    ):
        sentences += [f"{len(loops):,} {words}: {some_of(loops, _MOST_NAMED)}"] if loops else []
    if any(change.kind == "unreadable" for change in changes):
        sentences.append("What could not be read may hide more")
    pressing = sum(change.important for change in changes)
    needs = f"{pressing:,} need{'s' * (pressing == 1)}" if pressing else "none needs"
    return ". ".join([*sentences, f"Of {count(len(changes), 'change')}, {needs} a close look."])


def _new_loops_as_one(changes: Sequence[Change], whole: Architecture) -> Iterator[Change]:
    """Each new loop as one change, where its most pressing one stood. What a rename may hide stays apart."""
    added = {
        change.subject for change in changes if change.kind == "added" and change.subject.startswith("loop:")
    }
    places, said = Places(whole), set[str]()
    for change in changes:
        if change.subject not in added or change.predicate.endswith("under another id"):
            yield change
        elif change.subject not in said:
            said.add(change.subject)
            loop = whole.index.loops[change.place[1]]
            summed = change_to(change.subject, "added", _new_loop(loop))
            yield replace(summed, important=change.important).with_evidence(places.definition(loop))


def _joined(changes: Iterable[Change]) -> Iterator[Change]:
    """The changes to one card that begin with the same words, such as its new triggers, as one."""
    alike: dict[object, list[Change]] = defaultdict(list)
    for change in changes:
        start, colon, _ = change.predicate.partition(": ")
        alike[
            (change.subject, change.kind, start) if colon and change.subject != "architecture" else change
        ].append(change)
    for first, *others in alike.values():
        said = [first.predicate, *(each.predicate.partition(": ")[2] for each in others)]
        predicate = "; ".join(text.removesuffix(".") for text in said)
        message = first.message.replace(first.predicate.removesuffix("."), predicate, 1)
        yield replace(first, predicate=predicate, message=message) if others else first


def _new_loop(loop: Loop) -> str:
    starters = {
        "anyone": "that anyone can start",
        "members": "for members",
        None: "whose starters are not known",
    }
    writes = [link.system + " (assumed)" * link.assumed for link in loop.links if link.kind == "act"]
    parts = [f"calls {loop.calls}"] if loop.calls else []
    parts.append(f"acts on {listed(sorted(writes)) or 'nothing'}")
    parts += (
        [f"has {'every secret' if '*' in loop.secrets else listed(loop.secrets)}"] if loop.secrets else []
    )
    return f"is a new loop {starters[loop.started_by]}; it {'; it '.join(parts)}"


def _in_general(change: Change, whole: Architecture, in_any_repository: bool = True) -> str:
    """What is said of a card, without the ids of the card and of its repository's systems."""
    kind, _, name = change.subject.partition(":")
    repository = whole.index.loops[name].repository_id if kind == "loop" and in_any_repository else None
    text = re.sub(
        rf"(?<=→ ){re.escape(name)}(?= →)|(?<=: ){re.escape(name)}(?= →)", "the loop", change.predicate
    )
    own = rf"(?<![\w-]){re.escape(repository or '')}-({'|'.join(AREAS)})(?![\w-])"
    return re.sub(rf"(?:the (?:sensitive|untrusted) )?{own}", r"its own \1", text) if repository else text


def _entry(changes: Sequence[Change], whole: Architecture, quotes: tuple[tuple[str, str], ...]) -> Entry:
    first = changes[0]
    if len(files := dict.fromkeys(map(_file_of, changes))) > 1:
        loops = dict.fromkeys(subject.partition(":")[2] for change in changes for subject in change.subjects)
        text = f"each of {count(len(loops), 'loop')} {first.predicate.replace(_file_of(first), 'a file')}"
        return Entry(text, first.important, (("loops", ", ".join(loops)), ("files", ", ".join(files))))
    if len({change.subject for change in changes}) == 1:
        return Entry(first.message, first.important, quotes)
    names = [change.subject.partition(":")[2] for change in changes]
    is_same = len({_in_general(change, whole, in_any_repository=False) for change in changes}) == 1
    predicate = _in_general(first, whole, in_any_repository=not is_same)
    places = {change.evidence for change in changes}
    if len(places) > 1 and len(changes) <= _MOST_NAMED:
        names = [
            f"{name} ({change.evidence})" if change.evidence else name
            for name, change in zip(names, changes, strict=True)
        ]
    see = f"; see {first.evidence}" if len(places) == 1 and first.evidence else ""
    noun = first.subject.partition(":")[0]
    return Entry(
        f"each of {count(len(names), noun)} {predicate}{see}",
        first.important,
        ((f"{noun}s", ", ".join(names)), *quotes),
    )


def _file_of(change: Change) -> str:
    """The file whose keys were edited, if it is not the loop's own."""
    return change.keys[1] if change.keys[:1] == ("setup",) and change.predicate.startswith("uses ") else ""


def _quotes(change: Change) -> tuple[tuple[str, str], ...]:
    """The lines of a text that went and that came."""
    if change.kind not in _QUOTED_KINDS:
        return ()
    before, after = (
        [line.strip() for line in (text or "").splitlines()] for text in (change.before, change.after)
    )
    kept = {*before} & {*after} if {*before} != {*after} else set()
    sides = (("before", before), ("after", after))
    texts = ((label, " ".join(line for line in lines if line not in kept)) for label, lines in sides)
    return tuple((label, text) for label, text in texts if text)
