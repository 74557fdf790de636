"""Exposures in words, as Markdown and as JSON."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from looparch_diagram.analysis.exposure import Exposure, Way, public_code
from looparch_diagram.analysis.places import Places
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.loop import Access, Loop
from looparch_diagram.project.reader import Project
from looparch_diagram.renderers.templating import fill
from looparch_diagram.reports.wording import comment_text, in_workflow
from looparch_diagram.words import count, listed

_STARTERS = {
    "anyone": "anyone can start {}",
    "members": "only members start {}",
    None: "who starts {} is not known",
}
_LIMIT = "This is what the files allow, not what has happened. A link that they leave out is not seen."
# Of a long way's gates, or a leak's systems, this many are spelt out at each end.
_SHOWN_AT_EACH_END = 4
# With more exposures than this, those of one shape share an entry.
_MOST_IN_FULL = 10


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
        is_folded = len(exposures) > _MOST_IN_FULL and exposure.way.loop.repository_id
        alike.setdefault(_shape(exposure, whole) if is_folded else exposure, []).append(exposure)
    sections: dict[str, list[ReportEntry]] = {}
    for first, *others in alike.values():
        likewise = [f"{_headline(each)}; see {evidence.place(each.way.loop, each.write)}" for each in others]
        entry = ReportEntry(_headline(first), _facts(first), evidence.of(first), likewise)
        sections.setdefault("Behind an approval" if first.approval else "With no approval", []).append(entry)
    return Report(_summary(exposures, whole), sections, [*notes_on(whole), _LIMIT])


def _shape(exposure: Exposure, architecture: Architecture) -> object:
    """What is left of an exposure without the names of its loops and repositories."""
    way, systems = exposure.worst_way, architecture.index.systems
    kinds = tuple(systems[name].area or name for name in (exposure.system, *exposure.reads))
    return exposure.restraint, exposure.approval, way.length > 1, kinds


def notes_on(architecture: Architecture) -> list[str]:
    """Why the search may have found less than there is."""
    return [*_marking_advice(architecture), *_gaps(architecture)]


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


def _summary(exposures: Sequence[Exposure], architecture: Architecture) -> str:
    if not exposures:
        return "No way from untrusted input to a sensitive write or a leak was found."
    writes = sum(exposure.kind == "write" for exposure in exposures)
    parts = [f"{count(writes, 'way')} from untrusted input to a sensitive write"] if writes else []
    if leaks := len(exposures) - writes:
        parts.append(count(leaks, "possible leak"))
    ungated = sum(not exposure.approval for exposure in exposures)
    summary = f"{listed(parts)}; {f'{ungated:,}' if ungated else 'none'} with no approval."
    if len(exposures) <= _MOST_IN_FULL:
        return summary
    loops = {exposure.loop: exposure.way.loop.repository_id for exposure in exposures}
    places = len({*loops.values()} - {None})
    where = f", in {places:,} repositories" if places > 1 else ""
    is_open = sum(exposure.worst_way.beginning.loop.started_by == "anyone" for exposure in exposures)
    ends = f"They end at {len(loops):,} of {count(len(architecture.loops), 'loop')}{where}"
    return f"{summary} {ends}, and anyone can start {f'{is_open:,}' if is_open else 'none'} of the ways."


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


def _gaps(architecture: Architecture) -> Iterator[str]:
    places = Places(architecture)
    for each in architecture.unread[:_SHOWN_AT_EACH_END]:
        where = places.in_repository(each.repository_id, each.source)
        yield f"A workflow may do other than is shown: {where}: {each.reason}."
    if more := len(architecture.unread[_SHOWN_AT_EACH_END:]):
        yield f"`lint` lists {more:,} more that could not be read."
    if unsure := sum(bool(loop.unknown) for loop in architecture.loops):
        yield f"The files of {count(unsure, 'loop')} leave something open; see `render -f table`."
    if public_code(architecture):
        yield "A repository's code counts as public, and so cannot leak, unless it is marked `private`."


def _headline(exposure: Exposure) -> str:
    verb = "can write" if exposure.kind == "write" else f"could leak {listed(_shortened(exposure.reads))}"
    doubts = ["assumed"] * exposure.assumed + ["switched off"] * (not exposure.way.loop.enabled)
    return f"{exposure.loop} {verb} to {exposure.system}" + (f" ({', '.join(doubts)})" if doubts else "")


def _facts(exposure: Exposure) -> list[tuple[str, str]]:
    gates = [f"{approval}, at {loop}" for loop, approval in exposure.gates.items()]
    facts = [
        ("way", _way_in_words(exposure.way, exposure.system)),
        ("gates", "; ".join(_shortened(gates)) or "none"),
    ]
    worst = exposure.worst_way
    if worst is not exposure.way and not exposure.way_round:
        approval = f", if approved by {worst.approval}" if worst.approval else ""
        facts.append(("worse way", _way_in_words(worst, exposure.system) + approval))
    if gates:
        facts.append(
            ("way round", "none found" if exposure.approval else _way_in_words(worst, exposure.system))
        )
    return facts


def _way_in_words(way: Way, system: str) -> str:
    first = way.beginning.loop
    starter = _STARTERS[first.started_by].format(first.id if way.before else "it")
    return f"{way.in_words(system)} ({starter})"


def _shortened(items: Sequence[str]) -> list[str]:
    hidden = len(items) - 2 * _SHOWN_AT_EACH_END
    if hidden <= 1:
        return list(items)
    return [*items[:_SHOWN_AT_EACH_END], f"{hidden:,} more", *items[-_SHOWN_AT_EACH_END:]]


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
            if step.before and step.fed_by:
                lines.append(self._link(step.before.loop, step.fed_by))
            if not step.before and step.loop.started_by == "anyone":
                lines.append(f"anyone can start {step.loop.id} ({self._where(step.loop, ('startedBy',))})")
            if step.read:
                lines.append(self._link(step.loop, step.read))
        lines += [
            self._link(exposure.reader, read) for read in exposure.sensitive_reads[: 2 * _SHOWN_AT_EACH_END]
        ]
        return list(dict.fromkeys([*lines, self._link(last.loop, exposure.write)]))

    def place(self, loop: Loop, link: Access) -> str:
        return self._where(loop, (link.kind, link.system))

    def _link(self, loop: Loop, link: Access) -> str:
        if link not in loop.links:
            trigger = next(trigger for trigger in loop.triggers if trigger.system == link.system)
            where = self._where(loop, ("trigger", trigger.value))
            return f"{loop.id} is started from {link.system}: {trigger.value} ({where})"
        words = f"{loop.id} {'acts on' if link.kind == 'act' else 'observes'} {link.system}"
        how = f": {link.how}" if link.how else ""
        return f"{words}{how} ({'assumed; ' * link.assumed}{self.place(loop, link)})"

    def _where(self, loop: Loop, keys: tuple[str, ...]) -> str:
        """In the definition, if that is known more exactly than a written entry's own line."""
        place = self._places.of(loop, keys)
        if place and (loop.origin or place != loop.source):
            return place
        span = self._project.position(("loops", loop.id, *keys)).span
        return f"{span.source.name}:{span.line}"
