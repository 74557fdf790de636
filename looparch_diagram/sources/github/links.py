"""Gathers the evidence of a draft into one link for each system and direction."""

from collections.abc import Iterator

from looparch_diagram.model.loop import Access, AccessKind
from looparch_diagram.model.secrets import public_line
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.github.actions.operations import THREADS, Area, reading
from looparch_diagram.sources.github.actions.starts import Start
from looparch_diagram.sources.github.actions.tokens import Holder
from looparch_diagram.sources.github.actions.uses import Use
from looparch_diagram.sources.github.draft import Draft
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.github.systems import Systems

# The only events that a write with the workflow's own token raises.
_RAISED_BY_ANY_TOKEN = ("workflow_dispatch", "repository_dispatch")
_EITHER = [Area.ISSUES, Area.PULL_REQUESTS]
_MOST_WAYS_NAMED = 4


def uses_of_draft(draft: Draft) -> list[Use]:
    """Each with an area, where the step left open whether an issue or a pull request is meant."""
    found = [
        *(use for agent in draft.agents for use in agent.uses),
        *draft.uses,
        *_reads_of_events(draft.starts),
    ]
    # A run by hand is usually given the kind of thread that its events have. Any other run may find both.
    started_in = {start.area for start in draft.starts if start.event != "workflow_dispatch"}
    threads = [area for area in _EITHER if area in started_in] if started_in <= {*THREADS} else []
    uses = [placed for use in found for placed in _placed(use, threads)]
    if not any(use.operation.kind == "observe" for use in uses):
        uses.append(Use(reading(Area.CODE, "it runs in this repository"), draft.span, assumed=True))
    return uses


def links_from_uses(uses: list[Use], systems: Systems, folder: Folder) -> dict[Access, Span]:
    groups: dict[tuple[AccessKind, str], list[Use]] = {}
    for use in uses:
        assert use.operation.target is not None
        for repository in _repositories(use):
            system = systems.id_of(use.operation.target, use.span, repository)
            groups.setdefault((use.operation.kind, system), []).append(use)
    order = {system.id: position for position, system in enumerate(systems.all)}
    links = {}
    for kind, system in sorted(groups, key=lambda key: (key[0] == "act", order[key[1]])):
        group = groups[kind, system]
        evidence = [use for use in group if not use.assumed] or group
        source = folder.place_of(evidence[0].span)
        access = Access(
            system=system,
            kind=kind,
            how=_how(group, evidence),
            does=tuple(_ways(evidence)) if kind == "act" and not evidence[0].assumed else (),
            source=source,
            other_sources=tuple(place for place in _places(evidence, folder) if place != source),
            assumed=evidence[0].assumed,
            raises=tuple(sorted({event for use in evidence for event in raised_by(use)}))
            if kind == "act"
            else None,
        )
        links[access] = evidence[0].span
    return links


def _reads_of_events(starts: list[Start]) -> Iterator[Use]:
    for start in starts:
        if start.event not in ("schedule", "workflow_dispatch"):
            yield Use(reading(start.area, "gets its events"), start.span)


def _placed(use: Use, threads: list[Area]) -> list[Use]:
    if use.operation.target is not None:
        return [use]
    areas = threads or _EITHER
    allowed = [area for area in areas if use.token is None or use.token.allows(use.operation.kind, area)]
    return [use._replace(operation=use.operation.on(area)) for area in allowed or areas]


def _repositories(use: Use) -> tuple[str, ...]:
    """A token that was made for certain repositories says where a write goes, if the command does not."""
    is_named = use.repository and "$" not in use.repository.rpartition("/")[2]
    return (
        use.token.repositories if use.token and use.token.repositories and not is_named else (use.repository,)
    )


def raised_by(use: Use) -> list[str]:
    starts_workflows = use.token is not None and use.token.holder is not Holder.WORKFLOW
    return [event for event in use.operation.raises if starts_workflows or event in _RAISED_BY_ANY_TOKEN]


def _places(evidence: list[Use], folder: Folder) -> list[str]:
    """Where each way of a known write is first seen."""
    ways: dict[str, Span] = {}
    for use in evidence:
        if use.operation.kind == "act" and not use.assumed:
            ways.setdefault(use.operation.how, use.span)
    return list(dict.fromkeys(map(folder.place_of, ways.values())))


def _ways(evidence: list[Use]) -> list[str]:
    return list(dict.fromkeys(public_line(use.operation.how) for use in evidence))


def _how(group: list[Use], evidence: list[Use]) -> str:
    ways = [*_ways(evidence), *filter(None, [evidence[0].operation.remark])]
    if evidence[0].assumed:
        del ways[1:]
    elif len(ways) > _MOST_WAYS_NAMED:
        ways[_MOST_WAYS_NAMED:] = ["and more"]
    elif any(use.assumed and use.operation.kind == "act" for use in group):
        ways.append("and maybe more")
    return ", ".join(ways)
