"""Exposures in words, as Markdown and as JSON."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from looparch_diagram.analysis.exposure import Exposure
from looparch_diagram.analysis.exposure_words import (
    LIMIT,
    MOST_IN_FULL,
    SHOWN_AT_EACH_END,
    Wording,
    notes_on,
    standing_of,
    summary_of,
    trigger_from,
)
from looparch_diagram.analysis.places import Places
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.loop import Access, Loop
from looparch_diagram.project.reader import Project
from looparch_diagram.renderers.templating import fill
from looparch_diagram.reports.wording import comment_text, in_workflow
from looparch_diagram.words import count

_WORDING = Wording()


class ReportEntry(NamedTuple):
    """One exposure, in words."""

    headline: str
    # Pairs of a label and a text.
    facts: list[tuple[str, str]]
    evidence: list[str]
    # Other exposures of the same shape, each as its headline and its place.
    likewise: list[str]


class Report(NamedTuple):
    """All the exposures in words, with their entries under headings."""

    summary: str
    sections: dict[str, list[ReportEntry]]
    notes: list[str]


def exposure_report(exposures: Sequence[Exposure], project: Project) -> Report:
    whole, evidence = project.architecture, _Evidence(project)
    alike: dict[object, list[Exposure]] = {}
    for exposure in exposures:
        is_folded = len(exposures) > MOST_IN_FULL and exposure.way.loop.repository_id
        alike.setdefault(_shape(exposure, whole) if is_folded else exposure, []).append(exposure)
    sections: dict[str, list[ReportEntry]] = {}
    for first, *others in alike.values():
        likewise = [
            f"{_WORDING.headline(each)}; see {evidence.place(each.way.loop, each.write)}" for each in others
        ]
        facts = [(label, text) for label, text, _ in _WORDING.statements(first)]
        entry = ReportEntry(_WORDING.headline(first), facts, evidence.of(first), likewise)
        sections.setdefault(standing_of(first), []).append(entry)
    return Report(summary_of(exposures, whole), sections, [*notes_on(whole), LIMIT])


def _shape(exposure: Exposure, architecture: Architecture) -> object:
    """What is left of an exposure without the names of its loops and repositories."""
    way, systems = exposure.worst_way, architecture.index.systems
    kinds = tuple(systems[name].area or name for name in (exposure.system, *exposure.reads))
    return exposure.restraint, exposure.approval, way.length > 1, kinds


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
        "source": exposure.write.source,
    }


class _Evidence:
    """Says where each link of a way was found."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._places = Places(project.architecture, lambda place: in_workflow(place, project))

    def of(self, exposure: Exposure) -> list[str]:
        """A line for each link of the most serious way."""
        last = exposure.worst_way
        lines = []
        for step in last.outline():
            if isinstance(step, int):
                lines.append(f"… through {count(step, 'more loop')}")
                continue
            if not step.before and step.loop.started_by == "anyone":
                lines.append(f"anyone can start {step.loop.id} ({self._where(step.loop, ('startedBy',))})")
            lines += [self._link(*link) for link in step.last_links()]
        lines += [
            self._link(exposure.reader, read) for read in exposure.sensitive_reads[: 2 * SHOWN_AT_EACH_END]
        ]
        return list(dict.fromkeys([*lines, self._link(last.loop, exposure.write)]))

    def place(self, loop: Loop, link: Access) -> str:
        return self._where(loop, (link.kind, link.system))

    def _link(self, loop: Loop, link: Access) -> str:
        if link in loop.links:
            where = "assumed; " * link.assumed + self.place(loop, link)
        else:
            where = self._where(loop, ("trigger", trigger_from(loop, link.system)))
        return f"{_WORDING.link(loop, link)} ({where})"

    def _where(self, loop: Loop, keys: tuple[str, ...]) -> str:
        """In the definition, if that is known more exactly than a written entry's own line."""
        place = self._places.of(loop, keys)
        if place and (loop.origin or place != loop.source):
            return place
        span = self._project.position(("loops", loop.id, *keys)).span
        return f"{span.source.name}:{span.line}"
