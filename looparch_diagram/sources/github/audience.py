"""Who can start a loop. For some events, that depends on other files of the repository."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

from looparch_diagram.errors import LooparchError
from looparch_diagram.model.loop import StartedBy
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.yaml_tree import parse_yaml
from looparch_diagram.sources.github.actions.effects import writes_of
from looparch_diagram.sources.github.actions.job_starts import starts_of_run, starts_of_step
from looparch_diagram.sources.github.actions.jobs import LOCK_SUFFIX, Run, Workflow
from looparch_diagram.sources.github.actions.starts import (
    KNOWN_EVENTS,
    LABEL,
    PULL_REQUEST_EVENTS,
    Barrier,
    Start,
    Who,
)
from looparch_diagram.sources.github.actions.tokens import Holder
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.github.links import raised_by
from looparch_diagram.sources.github.syntax.values import Value, split_frontmatter
from looparch_diagram.sources.github.workflows import Workflows

_FORM_FOLDERS = {"issue_template": "issues", "discussion_template": "discussion"}
# What a form can set in the name of whoever fills it in, by the action that this raises.
_FORM_KEYS = {"labeled": "labels", "assigned": "assignees", "typed": "type"}
_MAY_RELAY = re.compile(
    r"dispatches|workflow[ _-]?run |(?:workflow|repository|create)-?dispatch|label|assign", re.I
)
# A label or a workflow that a step works out as it runs, and which may therefore be any.
_CHOSEN_LATER = re.compile(
    r"""(?:--add-label|workflow run)[ =]["']?\$|\b(?:labels|workflow_id): *+\[? *[a-zA-Z]"""
)


class _Relay(NamedTuple):
    """A step that outsiders may reach, and that raises an event which is otherwise closed to them."""

    text: str
    # With a person's token, it passes every check of who acts.
    is_a_person: bool


class Audience:
    """Tells who can cause a start, by the repository's forms and its other workflows."""

    def __init__(self, folder: Folder, workflows: Workflows) -> None:
        self._folder = folder
        self._workflows, self._runs = workflows.by_path, workflows.runs

    def started_by(self, starts: list[Start]) -> StartedBy | None:
        by_who: dict[Who, StartedBy] = {Who.ANYONE: "anyone", Who.MEMBERS: "members"}
        return by_who.get(min(map(self.who, starts)))

    def who(self, start: Start) -> Who:
        if self._folder.identity.is_private:
            return Who.MEMBERS
        return min([self._directly(start, ()), *self._through_relays(start)])

    def missing_upstream(self, starts: list[Start]) -> list[str]:
        names = dict.fromkeys(name for start in starts for name in start.upstream)
        return [name for name in names if not self._named(name)]

    def _directly(self, start: Start, downstream: tuple[Start, ...]) -> Who:
        if start.event == "workflow_run" and start not in downstream:
            return max(start.barrier.who, self._behind_upstream(start, (*downstream, start)))
        return min([start.who, *self._through_forms(start)])

    def _named(self, pattern: str) -> list[Workflow]:
        names = ((each, each.name or path) for path, each in self._workflows.items())
        return [each for each, name in names if name == pattern or fnmatchcase(name, pattern)]

    def _behind_upstream(self, start: Start, downstream: tuple[Start, ...]) -> Who:
        """Anyone can make a run end by opening a pull request. Other open events are often checked inside."""
        causes = [cause for name in start.upstream for each in self._named(name) for cause in each.starts]
        is_missing = not start.upstream or self.missing_upstream([start])
        guessed = [Start(event, start.span) for event in KNOWN_EVENTS] if is_missing else []

        def who(cause: Start) -> Who:
            admitted = start.barrier.admits("github.event.workflow_run.event", cause.event)
            # A workflow that is called ends under its caller's name.
            if admitted is False or cause.event == "workflow_call":
                return Who.MEMBERS
            found = self._directly(
                cause._replace(barrier=Barrier(own_branch=start.barrier.own_branch)), downstream
            )
            is_plain = admitted and cause.event in PULL_REQUEST_EVENTS and cause not in guessed
            return found if is_plain else max(found, Who.UNKNOWN)

        return min(map(who, causes + guessed), default=Who.UNKNOWN)

    def _through_forms(self, start: Start) -> Iterator[Who]:
        """That a form raises the event is documented for an issue's labels, and likely for the rest."""
        key = _FORM_KEYS.get(start.action)
        for event, form in self._forms if key else ():
            if key and event == start.event:
                values = (
                    [each.strip() for text in form[key].texts for each in text.split(",")] if form else []
                )
                admitted = {start.barrier.admits(LABEL, value) for value in values} if form else {None}
                if True in admitted and (event, key) == ("issues", "labels"):
                    yield start.barrier.who
                elif admitted - {False}:
                    yield max(start.barrier.who, Who.UNKNOWN)

    @cached_property
    def _forms(self) -> list[tuple[str, Value | None]]:
        """Each with its event. `None` is one that cannot be read, and so may set anything."""
        owner = (self._folder.identity.slug or "").partition("/")[0]
        # The owner's repository `.github` has the forms of every repository that has none of its own.
        shared = self._folder.at(f"{owner}/.github", "HEAD") if owner else None
        return [
            (event, form)
            for name, event in _FORM_FOLDERS.items()
            for form in _forms_in(self._folder, name) or (_forms_in(shared, name) if shared else ())
        ]

    def _through_relays(self, start: Start) -> Iterator[Who]:
        """Another workflow may dispatch this one, or add its label or assignee, on an outsider's word."""
        is_added = start.action in ("labeled", "assigned")
        event = f"{start.event.removesuffix('_target')}.{start.action}" if is_added else start.event
        if start.barrier.own_branch or not (is_added or event.endswith("_dispatch")):
            return
        for relay in self._relays.get(event, ()):
            is_refused = start.barrier.refuses_bots and not relay.is_a_person
            is_named = any(_names(relay.text, sign) for sign in self._signs(start))
            if not is_refused and (is_named or _CHOSEN_LATER.search(relay.text)):
                yield Who.UNKNOWN

    def _signs(self, start: Start) -> list[str]:
        """A step that raises this start has to name one of these. The empty text stands for any."""
        if start.event != "workflow_dispatch":
            return start.barrier.texts_for(LABEL) or [
                start.action if start.event == "repository_dispatch" else ""
            ]
        path = re.sub(r"\.md$", LOCK_SUFFIX, self._folder.path_of(start.span))
        name = self._workflows[path].name if path in self._workflows else ""
        return [path.rpartition("/")[2], name or path]

    @cached_property
    def _relays(self) -> dict[str, list[_Relay]]:
        found: dict[str, list[_Relay]] = {}
        for run in self._runs:
            jobs = run.workflow.value["jobs"]
            if run.workflow.jobs and _MAY_RELAY.search(jobs.written) and self._is_open(starts_of_run(run)):
                with self._folder.within_limits(jobs.span):
                    for event, relay in self._relays_in(run):
                        found.setdefault(event, []).append(relay)
        return found

    def _relays_in(self, run: Run) -> Iterator[tuple[str, _Relay]]:
        for job in run.jobs.values():
            for position, step in enumerate(job.steps, 1):
                writes = writes_of([step]) if _MAY_RELAY.search(step.value.written) else []
                if writes and self._is_open(starts_of_step(job, job.steps[:position])):
                    rules = self._folder.text(".github/labeler.yml") if "labeler" in step.action else ""
                    text = " ".join([step.script, *step.inputs.values(), *step.env.values(), rules or ""])
                    for use in (use for use in writes if not use.assumed):
                        relay = _Relay(text, use.token is not None and use.token.holder is Holder.PERSON)
                        yield from ((event, relay) for event in raised_by(use))

    def _is_open(self, starts: list[Start]) -> bool:
        return any(self._directly(each, ()) < Who.MEMBERS for each in starts if each.event != "workflow_call")


def _names(text: str, sign: str) -> bool:
    return not sign or re.search(rf"(?<![\w-]){re.escape(sign)}(?![\w-])", text, re.IGNORECASE) is not None


def _forms_in(folder: Folder, kind: str) -> list[Value | None]:
    places = (f".github/{name}" for name in folder.names(".github") if name.lower() == kind)
    forms = []
    for path in (f"{place}/{name}" for place in places for name in folder.names(place)):
        if path.lower().endswith((".md", ".yml", ".yaml")) and (source := folder.read(path)):
            end = split_frontmatter(source.text)[0] if path.lower().endswith(".md") else None
            forms += [_parsed(source, end)] if end != 0 else []
    return forms


def _parsed(form: Source, end: int | None) -> Value | None:
    """With no warning, since a form is no workflow."""
    try:
        return Value.root(form, parse_yaml(Source(form.name, form.text[:end], form.folder)).root)
    except LooparchError:
        return None
