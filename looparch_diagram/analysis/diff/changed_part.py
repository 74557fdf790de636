"""The part of an architecture that a diff touches, with what was removed put back and all of it marked."""

from collections.abc import Sequence
from dataclasses import replace

from looparch_diagram.analysis.diff.change import Change
from looparch_diagram.analysis.view import Mark, View
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.index import CardKey, ends
from looparch_diagram.model.loop import Link

# These leave the loop's own card as it was.
_LINK_CHANGES = ("write-access", "read-access", "access-removed", "exposure")


def changed_part(old: Architecture, new: Architecture, changes: Sequence[Change]) -> View:
    """The changed cards: a loop with its systems, and a system that points elsewhere with its loops."""
    marks: dict[CardKey | Link, Mark] = {}
    widened, redescribed = set(), set()
    for change, subject in ((each, subject) for each in changes for subject in each.subjects):
        kind, _, identifier = subject.partition(":")
        if not identifier:
            continue
        card = CardKey("loop" if kind == "loop" else "system", identifier)
        if change.kind in ("added", "removed"):
            marks[card] = "added" if change.kind == "added" else "removed"
        elif change.kind in ("write-changed", "link"):
            redescribed.add((identifier, change.place[-1]))
        elif change.kind not in _LINK_CHANGES:
            marks.setdefault(card, "changed")
        if kind == "loop" or change.kind == "repointed":
            widened.add(card)

    before, after = ({link[:2]: link for link in side.index.links} for side in (old, new))
    links = sorted(link for link in (before | after).values() if not widened.isdisjoint(ends(link)))
    for link in links:
        if link[:2] not in after:
            marks[link] = "removed"
        elif before.get(link[:2]) != link or link[:2] in redescribed:
            marks[link] = "changed" if link[:2] in before else "added"

    shown = {*marks, *widened, *(card for link in links for card in ends(link))}
    systems = {system.id: system for system in old.systems + new.systems}.values()
    loops = {loop.id: loop for loop in old.loops + new.loops}.values()
    return View(
        whole=replace(new if new.id else old, systems=tuple(systems), loops=tuple(loops), description=None),
        systems=tuple(system for system in systems if ("system", system.id) in shown),
        loops=tuple(loop for loop in loops if ("loop", loop.id) in shown),
        links=tuple(links),
        scope="What changed",
        marks=marks,
    )
