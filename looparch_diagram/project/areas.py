"""Joins a link to another repository with that one's own systems, where the two were scanned apart."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from looparch_diagram.model.address import repository_key
from looparch_diagram.model.loop import Access, Loop, with_links
from looparch_diagram.model.system import WHOLE_REPOSITORY, System

# For each area, how the events that a write to it raises begin.
_EVENTS_BY_AREA = {
    "code": ("push", "create", "delete"),
    "issues": ("issues", "issue_comment"),
    "pull-requests": ("pull_request.opened", "pull_request.closed", "pull_request.edited",
                      "pull_request.labeled", "pull_request_review", "issue_comment"),
    "discussions": ("discussion",),
    "ci": ("workflow_dispatch", "repository_dispatch", "check_run", "status"),
    "releases": ("release",),
}  # fmt: skip


def joined(loops: Iterable[Loop], found: Sequence[System]) -> Iterator[Loop]:
    """The loops that have a link to a whole repository, with links to its areas too.

    Otherwise a policy about its code, or a way that goes on through its issues, would miss them.
    """
    areas: dict[str, dict[str, str]] = defaultdict(dict)
    for system in found:
        if system.repository and system.area and system.area != WHOLE_REPOSITORY:
            areas[repository_key(system.repository)][system.area] = system.id
    wholes = {
        each.id: areas[repository_key(each.repository or "")]
        for each in found
        if each.area == WHOLE_REPOSITORY
    }
    for loop in loops:
        if any(wholes.get(link.system) for link in loop.link_details):
            inner = (each for link in loop.links for each in _to_areas(link, wholes.get(link.system, {})))
            yield with_links(loop, [*loop.links, *inner])


def _to_areas(link: Access, systems_by_area: Mapping[str, str]) -> Iterator[Access]:
    """Where a link lands. The events that a write raises tell that, and without any it is assumed."""
    for area, system in systems_by_area.items():
        if link.raises:
            if raises := tuple(
                event for event in link.raises if event.startswith(_EVENTS_BY_AREA.get(area, ()))
            ):
                yield replace(link, system=system, raises=raises)
        elif link.kind == "act" or area == "code":
            yield replace(link, system=system, assumed=True)
