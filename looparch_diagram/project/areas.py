"""A repository's areas, such as its code and its issues, among the other systems of a company."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from looparch_diagram.model.address import repository_key
from looparch_diagram.model.loop import Access, Loop
from looparch_diagram.model.system import AREAS, WHOLE_REPOSITORY, System

# For each area, how the events that a write to it raises begin.
_EVENTS_BY_AREA = {
    "code": ("push", "create", "delete"),
    "issues": ("issues", "issue_comment"),
    "pull-requests": ("pull_request.opened", "pull_request.closed", "pull_request.edited",
                      "pull_request.labeled", "pull_request_review", "issue_comment"),
    "discussions": ("discussion",),
    "ci": ("workflow_dispatch", "repository_dispatch", "check_run", "status"),
    "releases": ("release",),
    "projects": (),
    "security": (),
}  # fmt: skip


def area_ids(repository_id: str) -> list[str]:
    """Of all the areas that it can have. Only those that a loop uses become systems."""
    return [f"{repository_id}-{area}" for area in AREAS]


def named_with_repository(area: System, repository: str) -> System:
    """A name such as Issues will do for one repository, but not among the systems of a company."""
    return replace(area, name=f"{repository} {area.name if area.name.isupper() else area.name.lower()}")


def joined(loops: Iterable[Loop], found: Sequence[System]) -> Iterator[Loop]:
    """A workflow sees another repository as one system. If that one was read too, its links reach the areas.

    Otherwise a policy about its code, or a way that goes on through its issues, would miss them.
    """
    areas: dict[str, dict[str, str]] = defaultdict(dict)
    for system in found:
        if system.repository and system.area in _EVENTS_BY_AREA:
            areas[repository_key(system.repository)][system.area] = system.id
    wholes = {
        system.id: areas[repository_key(system.repository or "")]
        for system in found
        if system.area == WHOLE_REPOSITORY
    }
    for loop in loops:
        inner = (link for link in loop.link_details if link.system in wholes)
        yield _with_links(loop, [each for link in inner for each in _to_areas(link, wholes[link.system])])


def _to_areas(link: Access, systems_by_area: Mapping[str, str]) -> Iterator[Access]:
    """The events that a write raises tell where it lands. Without any, that is assumed."""
    for area, system in systems_by_area.items():
        if link.raises:
            if raises := tuple(event for event in link.raises if event.startswith(_EVENTS_BY_AREA[area])):
                yield replace(link, system=system, raises=raises)
        elif link.kind == "act" or area == "code":
            yield replace(link, system=system, assumed=True)


def _with_links(loop: Loop, links: list[Access]) -> Loop:
    for link in links:
        if link.kind == "observe" and link.system not in loop.observe:
            loop = replace(
                loop, observe=(*loop.observe, link.system), link_details=(*loop.link_details, link)
            )
        elif link.kind == "act" and link.system not in loop.act:
            loop = replace(loop, act=(*loop.act, link.system), link_details=(*loop.link_details, link))
    return loop
