"""Finds the exports of a folder, and makes a loop of each workflow that uses a model."""

import json
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from looparch_diagram.model.loop import Access, Limits, Loop, StartedBy
from looparch_diagram.model.setup import IN_FILE, comparable
from looparch_diagram.model.trigger import MANUAL, Trigger
from looparch_diagram.read.part import Part
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.read.syntax.tree import Place
from looparch_diagram.sources.files import CheckoutFiles
from looparch_diagram.sources.n8n import NODE_TYPE, is_export, is_searched
from looparch_diagram.sources.n8n.effects import Effect
from looparch_diagram.sources.n8n.exports import Step, Workflow, parse_export
from looparch_diagram.sources.n8n.nodes import label
from looparch_diagram.sources.n8n.runs import Run, Stop
from looparch_diagram.sources.n8n.services import Service, service
from looparch_diagram.sources.n8n.triggers import Start
from looparch_diagram.sources.workspace import Identity, Workspace, as_id, marked
from looparch_diagram.words import listed, quoted

_LONGEST_ID = 60


def read(identity: Identity, workspace: Workspace) -> Part:
    reader = _Reader(CheckoutFiles(identity, workspace))
    workflows = _latest(reader.workflows())
    by_id = defaultdict(list)
    for workflow in workflows:
        by_id[workflow.id].append(workflow)
    by_id.pop("", None)
    runs = {workflow: run for workflow in workflows if (run := Run(workflow, by_id)).uses_model}
    loops = [reader.loop(identifier, each, runs[each]) for each, identifier in _ids(runs).items()]
    systems = [known.system for _, known in sorted(reader.services.items())]
    return reader.files.part(systems, loops, reader.spans)


def _latest(workflows: list[Workflow]) -> list[Workflow]:
    """A backup may hold a workflow several times. Copies that are older, or the same, are left out."""
    newest: dict[str, str] = {}
    for workflow in workflows:
        newest[workflow.id] = max(newest.get(workflow.id, ""), workflow.updated)
    kept: dict[object, Workflow] = {}
    for each in sorted(workflows, key=lambda workflow: not workflow.is_enabled):
        if not each.id or each.updated in ("", newest[each.id]):
            digests = (
                each.settings_digest,
                *sorted(str(comparable(step.setup)) for step in each.steps.values()),
            )
            kept.setdefault((each.id or (each.path, each.line), each.name, digests), each)
    return sorted(kept.values(), key=lambda workflow: (workflow.path, workflow.line))


def _name(workflow: Workflow) -> str:
    return workflow.name or label(PurePosixPath(workflow.path).stem)


def _ids(workflows: Iterable[Workflow]) -> dict[Workflow, str]:
    """Of those with one name, only the one that is known to be the oldest keeps the plain id."""
    namesakes = defaultdict(list)
    for workflow in workflows:
        words = textwrap.wrap(as_id(_name(workflow)).replace("-", " "), _LONGEST_ID)
        namesakes[words[0].replace(" ", "-") if words else marked("workflow", _name(workflow))].append(
            workflow
        )
    ids = {}
    for plain, sharing in namesakes.items():
        first, *others = sorted(sharing, key=lambda workflow: workflow.created)
        if all(other.created > first.created > "" for other in others):
            ids[first] = plain
        copies = Counter(workflow.id for workflow in sharing)
        in_file = Counter((workflow.path, workflow.id) for workflow in sharing)
        for place, each in enumerate(sharing):
            mark = each.id if each.id and copies[each.id] == 1 else each.path
            ids.setdefault(
                each, marked(plain, f"{mark}#{place}" if in_file[each.path, each.id] > 1 else mark)
            )
    return ids


class _Reader:
    def __init__(self, files: CheckoutFiles) -> None:
        self.files = files
        self.services: dict[str, Service] = {}
        self.spans: dict[Place, Span] = {}
        self._outlines: dict[str, Source] = {}

    def workflows(self) -> list[Workflow]:
        workflows, doubtful = [], []
        paths = self.files.paths(".json")
        for path in paths if self.files.identity.only else filter(is_searched, paths):
            source = self.files.sift(path, is_export)
            if source and not is_export(source):
                continue
            if source and (self.files.identity.only or NODE_TYPE.search(source.text)):
                workflows += self._parsed(source, path)
            else:
                doubtful.append(path)
        # Among exports, a file that is cut off may be one too. So may one that cannot be opened, also where
        # there is nothing else to read.
        has_exports = bool(self._outlines)
        is_all = not (self.files.workspace.is_organisation or (doubtful and self.files.names(".github")))
        for path in doubtful if has_exports or is_all else ():
            if (source := self.files.read(path)) and has_exports:
                self._parsed(source, path)
        return workflows

    def _parsed(self, source: Source, path: str) -> list[Workflow]:
        # Messages quote the line that they point at, and any line here may be private. So they get none.
        self._outlines[path] = replace(source, text="\n" * source.text.count("\n"))

        def warn(line: int, message: str, hint: str = "export it again") -> None:
            self.files.warn(self._span(path, line), message, hint)

        try:
            export = parse_export(source.text, path)
        except json.JSONDecodeError as error:
            warn(error.lineno, f"this n8n export cannot be read: it is not JSON ({error.msg.lower()})")
            return []
        except (ValueError, RecursionError):
            warn(1, "this n8n export cannot be read: it nests too deeply, or has too long a number")
            return []
        for line in export.broken:
            warn(
                line, "this n8n workflow needs `connections`, and `nodes` with a type and a name of their own"
            )
        if export.is_one_page:
            hint = "join the pages, or use `n8n export:workflow --all`"
            warn(1, "this is one page of a longer list of workflows", hint)
        return export.workflows

    def loop(self, identifier: str, workflow: Workflow, run: Run) -> Loop:
        steps = [stop.step for stop in run.reached]
        starts = {stop: (stop in run.reached and stop.step.start) or Start([MANUAL]) for stop in run.starts}
        started_by = _most_open({start.started_by for start in starts.values()})
        triggers = {each: stop for stop, start in starts.items() for each in _triggers(start, started_by)}
        unapproved = run.unapproved()
        links = self._links(identifier, run, unapproved)
        uses = [step.model for step in steps if step.model]
        turns = [use.turns for use in uses if use.turns]
        writers = [stop for stop in run.reached if not run.asks(stop) and _writes(stop, run)]
        is_approved = writers and not any(stop in unapproved for stop in writers)
        asked = listed(dict.fromkeys(step.question.place for step in steps if step.question))

        here = ("loops", identifier)
        self.spans[here] = self._span(workflow.path, workflow.line)
        self.spans |= {(*here, "trigger", each.value): self._span_of(stop) for each, stop in triggers.items()}
        for stop, start in starts.items():
            if start.started_by == "anyone":
                self.spans.setdefault((*here, "startedBy"), self._span_of(stop))
        return Loop(
            id=identifier,
            name=_name(workflow),
            description=workflow.description or None,
            owner=workflow.owner or None,
            tags=tuple(dict.fromkeys(filter(None, workflow.tags))),
            origin="n8n",
            agent="n8n",
            source=f"{workflow.path}:{workflow.line}",
            repository=self.files.identity.url,
            repository_id=self.files.identity.id,
            enabled=workflow.is_enabled,
            triggers=tuple(triggers) or (MANUAL,),
            started_by=started_by,
            approval=f"whoever is asked in {asked}" if is_approved else None,
            observe=tuple(link.system for link in links if link.kind == "observe"),
            act=tuple(link.system for link in links if link.kind == "act"),
            link_details=tuple(links),
            prompt="\n\n".join(dict.fromkeys(use.prompt for use in uses if use.prompt)),
            model=", ".join(dict.fromkeys(use.model for use in uses if use.model)) or None,
            secrets=tuple(sorted({kind for step in steps for kind in step.credentials})),
            limits=Limits(
                minutes=workflow.seconds and -(-workflow.seconds // 60), turns=max(turns, default=None)
            ),
            unknown=tuple(dict.fromkeys(_unknown(workflow, run))),
            may_write_more=any(stop.step.is_opaque for stop in run.reached),
            setup=_setup(workflow, run),
        )

    def _links(self, loop: str, run: Run, unapproved: dict[Stop, None]) -> list[Access]:
        """One for each system and direction. Its evidence is the first node that is certain of it."""
        found: dict[tuple[str, str], list[tuple[Effect, Stop]]] = defaultdict(list)
        for stop in run.reached:
            for effect in _effects(stop, run):
                found[effect.kind, effect.service.id].append((effect, stop))
        links = []
        for _, evidence in sorted(found.items(), key=lambda item: (item[0][0] == "act", item[0][1])):
            effect, stop = min(evidence, key=lambda each: each[0].assumed)
            system, span = effect.service.id, self._span_of(stop)
            ways = tuple(dict.fromkeys(each.how for each, _ in evidence if each.how))
            how = ", ".join(ways)
            if effect.kind == "act" and not any(each in unapproved for _, each in evidence):
                how = f"{how or 'writes'}, once approved"
            known = [self.services.get(system, effect.service), *(each.service for each, _ in evidence)]
            self.services[system] = max(known, key=lambda each: each.untrusted)
            self.spans.setdefault(("systems", system), span)
            self.spans["loops", loop, effect.kind, system] = span
            source = f"{stop.workflow.path}:{stop.step.line}"
            links.append(
                Access(
                    system=system,
                    kind=effect.kind,
                    how=how or None,
                    does=ways if effect.kind == "act" and not effect.assumed else (),
                    source=source,
                    assumed=effect.assumed,
                )
            )
        return links

    def _span_of(self, stop: Stop) -> Span:
        return self._span(stop.workflow.path, stop.step.line)

    def _span(self, path: str, line: int) -> Span:
        return Span(self._outlines[path], line - 1, line - 1)


def _effects(stop: Stop, run: Run) -> list[Effect]:
    start = stop.step.start
    if start and start.service:
        answer = [Effect(start.service, "act", "answers")] if start.answers else []
        return [Effect(start.service, "observe"), *answer]
    if stop.step.callee is not None and not run.callees(stop):
        return [Effect(service("otherWorkflow"), "act", "calls it", assumed=True)]
    return stop.step.effects


def _writes(stop: Stop, run: Run) -> bool:
    """An answer to whoever started the run is no write that an approval could hold back."""
    return not stop.step.start and any(effect.kind == "act" for effect in _effects(stop, run))


def _triggers(start: Start, loop_started_by: StartedBy | None) -> list[Trigger]:
    """An event for members only says so, if the loop has other triggers that are not."""
    is_narrower = start.service and start.started_by == "members" != loop_started_by
    return [replace(each, members_only=True) if is_narrower else each for each in start.triggers]


def _most_open(starters: set[StartedBy | None]) -> StartedBy | None:
    return "anyone" if "anyone" in starters else None if None in starters else "members"


def _names(steps: Iterable[Step]) -> str:
    return listed(dict.fromkeys(quoted(step.name) for step in steps))


def _unknown(workflow: Workflow, run: Run) -> Iterator[str]:
    steps = [stop.step for stop in run.reached]
    if opaque := _names(step for step in steps if step.is_opaque):
        yield f"The code of {opaque} is not read, and may do more."
    if missing := _names(s.step for s in run.reached if s.step.callee is not None and not run.callees(s)):
        yield f"What {missing} calls is not among the exports."
    if any(step.model and step.model.chooses_model and not step.model.model for step in steps):
        yield "A model is left to n8n's default, or is chosen at run time."
    for stop in run.starts:
        if stop in run.reached and stop.step.start and not stop.step.start.started_by:
            yield f"The export does not say who can set off {quoted(stop.step.name)}."
    ends = (name for outputs in workflow.outputs.values() for names in outputs for name in names)
    if any(name not in workflow.steps for name in ends):
        yield "A connection leads to a node that is not in the export."
    idle = (step for name, step in workflow.steps.items() if Stop(workflow, name) not in run.reached)
    if unconnected := _names(step for step in idle if step.effects and not step.is_disabled):
        yield f"No trigger leads to {unconnected}, so what is done there is not drawn."


def _setup(workflow: Workflow, run: Run) -> dict[str, str]:
    """A digest of each node, of this workflow and of those that it calls."""
    setup: dict[str, str] = defaultdict(str)
    for each in dict.fromkeys([workflow, *(stop.workflow for stop in run.reached)]):
        inside = "" if each is workflow else f" of {_name(each)}"
        setup[f"settings{inside}"] += each.settings_digest
        for _, step in sorted(each.steps.items()):
            for end, value in step.setup.items():
                setup[f"node {step.name}{inside}{end}".replace(IN_FILE, " ")] += value
    return dict(sorted(setup.items()))
