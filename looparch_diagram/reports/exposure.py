"""Exposures in words, as Markdown and as JSON."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from looparch_diagram.analysis.diff.change import fuller_path
from looparch_diagram.analysis.exposure import Exposure, Way
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.loop import Access, Loop
from looparch_diagram.project.reader import Project
from looparch_diagram.renderers.templating import fill
from looparch_diagram.reports.comments import comment_text
from looparch_diagram.reports.places import in_workflow, path_of
from looparch_diagram.words import count, listed

_STARTERS = {
    "anyone": "anyone can start {}",
    "members": "only members start {}",
    None: "who starts {} is not known",
}
_LIMIT = "This is what the files allow, not what has happened. A link that they leave out is not seen."
# Of a long way's gates, or a leak's systems, this many are spelt out at each end.
_SHOWN_AT_EACH_END = 4


class ReportEntry(NamedTuple):
    """One exposure, in words."""

    headline: str
    # Pairs of a label and a text.
    facts: list[tuple[str, str]]
    evidence: list[str]


class Report(NamedTuple):
    summary: str
    # Under their headings.
    sections: dict[str, list[ReportEntry]]
    notes: list[str]


def exposure_report(exposures: Sequence[Exposure], project: Project) -> Report:
    sections: dict[str, list[ReportEntry]] = {}
    for exposure in exposures:
        heading = "Behind an approval" if exposure.approval else "With no approval"
        sections.setdefault(heading, []).append(_entry(exposure, project))
    notes = notes_on(project)
    if project.repositories and any(exposure.kind == "leak" for exposure in exposures):
        notes.append("A repository's code counts as sensitive even where it is public, and so no secret.")
    return Report(_summary(exposures), sections, [*notes, _LIMIT])


def notes_on(project: Project) -> list[str]:
    """Why the search may have found less than there is."""
    return [*_marking_advice(project.architecture), *_gaps(project)]


def exposure_markdown(report: Report, name: str) -> str:
    return fill("exposure.md.j2", comment_text, name=name, report=report)


def exposure_json(exposures: Sequence[Exposure]) -> str:
    """One on each line. With every id on a line of its own, long paths take seconds to write."""
    lines = ",\n".join(f"  {json.dumps(_data(exposure))}" for exposure in exposures)
    return f"[\n{lines}\n]\n" if lines else "[]\n"


def _data(exposure: Exposure) -> dict[str, Any]:
    return {
        "kind": exposure.kind,
        "loop": exposure.loop,
        "system": exposure.system,
        "path": exposure.path,
        "approval": exposure.approval,
        "gates": exposure.gates,
        "wayRound": exposure.way_round,
        "worseWay": exposure.worse_way,
        "reads": exposure.reads,
        "assumed": exposure.assumed,
        "source": exposure._write.source,
    }


def _summary(exposures: Sequence[Exposure]) -> str:
    if not exposures:
        return "No way from untrusted input to a sensitive write or a leak was found."
    writes = sum(exposure.kind == "write" for exposure in exposures)
    parts = [f"{count(writes, 'way')} from untrusted input to a sensitive write"] if writes else []
    if leaks := len(exposures) - writes:
        parts.append(count(leaks, "possible leak"))
    ungated = sum(not exposure.approval for exposure in exposures)
    return f"{listed(parts)}; {f'{ungated:,}' if ungated else 'none'} with no approval."


def _marking_advice(architecture: Architecture) -> Iterator[str]:
    is_open = any(loop.started_by == "anyone" for loop in architecture.loops)
    if not is_open and not any(system.untrusted for system in architecture.systems):
        yield (
            "Nothing is marked as input. Add `untrusted: true` to each system that outsiders can write to, "
            "and `startedBy: anyone` to each loop that they can start."
        )
    if not any(system.sensitive for system in architecture.systems):
        yield (
            "No system is marked sensitive. Add `sensitive: true` to each that holds private data, "
            "or where a write can do harm."
        )


def _gaps(project: Project) -> Iterator[str]:
    for repository in project.repositories:
        for problem in repository.problems:
            where = f"{path_of(problem.span.source, project)}:{problem.span.line}"
            yield f"A workflow may do other than is shown: {where}: {problem.message}."
    if unsure := sum(bool(loop.unknown) for loop in project.architecture.loops):
        yield f"The files of {count(unsure, 'loop')} leave something open; see `render -f table`."


def _entry(exposure: Exposure, project: Project) -> ReportEntry:
    if exposure.kind == "write":
        headline = f"{exposure.loop} can write to {exposure.system}"
    else:
        headline = f"{exposure.loop} could leak {listed(_shortened(exposure.reads))} to {exposure.system}"
    gates = [f"{approval}, at {loop}" for loop, approval in exposure.gates.items()]
    facts = [
        ("way", _way_in_words(exposure._way, exposure.system)),
        ("gates", "; ".join(_shortened(gates)) or "none"),
    ]
    worst = exposure._worst_way
    if worst is not exposure._way and not exposure.way_round:
        approval = f", if approved by {worst.approval}" if worst.approval else ""
        facts.append(("worse way", _way_in_words(worst, exposure.system) + approval))
    if gates:
        facts.append(
            ("way round", "none found" if exposure.approval else _way_in_words(worst, exposure.system))
        )
    return ReportEntry(
        f"{headline} (assumed)" if exposure.assumed else headline, facts, _evidence(exposure, project)
    )


def _way_in_words(way: Way, system: str) -> str:
    first = way.beginning.loop
    starter = _STARTERS[first.started_by].format(first.id if way.before else "it")
    return f"{way.in_words(system)} ({starter})"


def _shortened(items: Sequence[str]) -> list[str]:
    hidden = len(items) - 2 * _SHOWN_AT_EACH_END
    if hidden <= 1:
        return list(items)
    return [*items[:_SHOWN_AT_EACH_END], f"{hidden:,} more", *items[-_SHOWN_AT_EACH_END:]]


def _evidence(exposure: Exposure, project: Project) -> list[str]:
    """For each link of the most serious way."""
    last = exposure._worst_way
    lines = []
    for step in last.outline():
        if isinstance(step, int):
            lines.append(f"… through {count(step, 'more loop')}")
            continue
        if step.before and step.fed_by:
            lines.append(_link(step.before.loop, step.fed_by, project))
        if not step.before and step.loop.started_by == "anyone":
            lines.append(f"anyone can start {step.loop.id} ({_where(step.loop, ('startedBy',), project)})")
        if step.read:
            lines.append(_link(step.loop, step.read, project))
    reads = [read for read in exposure._sensitive_reads[: 2 * _SHOWN_AT_EACH_END] if read != last.read]
    return lines + [_link(last.loop, link, project) for link in (*reads, exposure._write)]


def _link(loop: Loop, link: Access, project: Project) -> str:
    if link not in loop.links:
        trigger = next(trigger for trigger in loop.triggers if trigger.system == link.system)
        where = _where(loop, ("trigger", trigger.value), project)
        return f"{loop.id} is started from {link.system}: {trigger.value} ({where})"
    words = f"{loop.id} {'acts on' if link.kind == 'act' else 'observes'} {link.system}"
    source = fuller_path(link.source, _where(loop, (link.kind, link.system), project))
    if link.how:
        words += f": {link.how}"
    return f"{words} (assumed; {source})" if link.assumed else f"{words} ({source})"


def _where(loop: Loop, keys: tuple[str, ...], project: Project) -> str:
    place = ("loops", loop.id, *keys)
    span = project.position(place).span
    return in_workflow(place, project) or f"{span.source.name}:{span.line}"
