"""The workflows of a repository, and every run that they lead to by calling each other or those elsewhere."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from looparch_diagram.sources.agents import is_agent_action
from looparch_diagram.sources.gh_aw.lock import is_lock
from looparch_diagram.sources.gh_aw.workflow import AgenticWorkflow, agentic_workflow
from looparch_diagram.sources.github.actions.jobs import LOCK_SUFFIX, Job, Run, Workflow
from looparch_diagram.sources.github.actions.starts import Start, events_of
from looparch_diagram.sources.github.actions.steps import local_path, place_of_use
from looparch_diagram.sources.github.folder import WORKFLOWS, Folder
from looparch_diagram.words import quoted

_MOST_ROUTES = 200


class Workflows:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        names = (name for name in folder.names(WORKFLOWS) if name.lower() != "readme.md")
        files = (name.removesuffix(".md") + LOCK_SUFFIX if name.endswith(".md") else name for name in names)
        paths = dict.fromkeys(f"{WORKFLOWS}/{name}" for name in files if name.endswith((".yml", ".yaml")))
        # By the path of the file that GitHub runs, which for an agentic workflow is its lock.
        self.by_path = {path: workflow for path in paths if (workflow := _read(path, folder))}
        uses = (job["uses"].text for workflow in self.by_path.values() for job in workflow.jobs.values())
        called = (self.by_path.get(local_path(each, folder) or "") for each in uses)
        self._called = {workflow for workflow in called if workflow}
        self._routes = Counter[Workflow]()
        self._roots = {each: Run(each, keeps_whole=is_agent_action) for each in self.by_path.values()}
        for workflow in self.by_path.values():
            _check(workflow)

    @cached_property
    def runs(self) -> list[Run]:
        """Each workflow's own run, and one for each route of calls. A template's callers stand for it."""
        runs: list[Run] = []
        for workflow, run in self._roots.items():
            # An agentic one is read in any case, since another's agent may choose to call it.
            is_shown = isinstance(workflow, AgenticWorkflow) or not self._folder.workspace.is_organisation
            if not _is_template(workflow) or (is_shown and workflow not in self._called):
                with self._folder.within_limits(workflow.value["jobs"].span):
                    runs += self._with_calls(run)
        return runs

    def without_known_calls(self, starts: list[Start]) -> list[Start]:
        """The callers' triggers stand for `workflow_call`, here or in another repository of the workspace."""

        def is_known(start: Start) -> bool:
            path = self._folder.path_of(start.span)
            called = self.by_path.get(path) or self.by_path.get(path.removesuffix(".md") + LOCK_SUFFIX)
            return self._folder.workspace.is_organisation or called in self._called

        return [start for start in starts if start.event != "workflow_call" or not is_known(start)]

    def jobs_after(self, workflow: Workflow) -> list[Job]:
        """Those of the workflows that wait for this one with `workflow_run`."""
        name = workflow.name or workflow.path
        waiting = (
            run
            for each, run in self._roots.items()
            if name in each.value["on"]["workflow_run"]["workflows"].texts
        )
        return [job for run in waiting for job in run.jobs.values()]

    def _with_calls(self, run: Run) -> Iterator[Run]:
        yield run
        for job in run.jobs.values():
            if workflow := self._callee(job):
                run.calls[job] = job.call(workflow)
                yield from self._with_calls(run.calls[job])

    def _callee(self, job: Job) -> Workflow | None:
        """Nothing if it is in no repository of the workspace, or cannot be followed."""
        uses, warn = job.value["uses"], self._folder.warn
        if not (place := place_of_use(uses.text, job.run.workflow.folder)):
            return None
        folder, path = place
        workflow = self.by_path.get(path) if folder is self._folder else _read_once(path, folder)
        name = quoted(path if folder is self._folder else uses.text)
        if workflow is None:
            if not folder.read(path):
                warn(uses.span, f"the workflow {name}, which this job calls, is not there", "check the path")
            elif folder is not self._folder:
                warn(uses.span, f"the workflow {name}, which this job calls, cannot be read", "mend it there")
        elif workflow in (each.run.workflow for each in (job, *job.callers)):
            warn(uses.span, f"this call of {name} leads back to itself", "remove one of the calls")
        elif self._routes[workflow] == _MOST_ROUTES:
            message = f"this is called by more than {_MOST_ROUTES} routes, and the rest were not read"
            warn(workflow.value["on"].span, message, "use fewer levels of calls")
        else:
            self._routes[workflow] += 1
            return workflow
        return None


def _is_template(workflow: Workflow) -> bool:
    if isinstance(workflow, AgenticWorkflow):
        return {start.event for start in workflow.starts} == {"workflow_call"}
    return events_of(workflow.value["on"]).keys() == {"workflow_call"}


def _read(path: str, folder: Folder) -> Workflow | None:
    if path.endswith(LOCK_SUFFIX):
        if agentic := agentic_workflow(path, folder):
            return agentic
        if (source := folder.read(path)) and is_lock(source):
            return None
    value = folder.yaml(path)
    return None if value is None else Workflow(path, value, folder)


def _read_once(path: str, folder: Folder) -> Workflow | None:
    """All the callers in a workspace share it."""
    cache = folder.workspace.cache
    if (key := (Workflow, folder, path)) not in cache:
        cache[key] = _read(path, folder)
    workflow: Workflow | None = cache[key]
    return workflow


def _check(workflow: Workflow) -> None:
    if isinstance(workflow, AgenticWorkflow):
        return
    if workflow.value and not (workflow.jobs and events_of(workflow.value["on"])):
        message = "this is not a workflow that GitHub can run: it lacks `on` or `jobs`"
        workflow.folder.warn(workflow.value.span, message, f"add them, or move the file out of {WORKFLOWS}")
    for name, job in workflow.jobs.items():
        if not (job["uses"].text or job["steps"].is_list):
            message = f"the job {quoted(name)} has neither a list of `steps` nor `uses`"
            workflow.folder.warn(job.span, message, "check its indentation")
