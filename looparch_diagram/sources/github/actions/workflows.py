"""The workflows of a repository, and the routes by which reusable ones are called."""

from collections.abc import Iterator

from looparch_diagram.sources.github.actions.jobs import Job, Run, Workflow
from looparch_diagram.sources.github.actions.starts import Start, events_of
from looparch_diagram.sources.github.actions.steps import local_path
from looparch_diagram.sources.github.folder import WORKFLOWS, Folder
from looparch_diagram.sources.github.syntax.evaluation import (
    TooLargeError,
)
from looparch_diagram.words import quoted

_MOST_ROUTES = 200


class Workflows:
    """The plain workflows of a repository: all that are not the lock of an agentic one."""

    def __init__(self, folder: Folder, paths: list[str]) -> None:
        self._folder = folder
        self.by_path = {
            path: Workflow(path, value, folder) for path in paths if (value := folder.yaml(path)) is not None
        }
        self._callers: dict[str, list[tuple[Workflow, str]]] = {}
        self._runs: dict[Workflow, list[Run]] = {}
        for workflow in self.by_path.values():
            self._index(workflow)

    def called_by(self, job: Job) -> Workflow | None:
        return self.by_path.get(local_path(job.value["uses"].text, self._folder) or "")

    def jobs_after(self, workflow: Workflow) -> list[Job]:
        """Those of the workflows that wait for this one with `workflow_run`."""
        name = workflow.name or workflow.path
        waiting = (
            each
            for each in self.by_path.values()
            if name in each.value["on"]["workflow_run"]["workflows"].texts
        )
        return [job for each in waiting for job in self.runs(each)[0].jobs.values()]

    def runs(self, workflow: Workflow, calling: tuple[Workflow, ...] = ()) -> list[Run]:
        """Its own run, unless it is only ever called from here, and one for each route of calls."""
        if workflow not in self._runs:
            runs = [job.call(workflow) for job in self._calling_jobs(workflow, (*calling, workflow))]
            if len(runs) > _MOST_ROUTES:
                raise TooLargeError
            has_events = set(events_of(workflow.value["on"])) != {"workflow_call"}
            self._runs[workflow] = [Run(workflow), *runs] if has_events or not runs else runs
        return self._runs[workflow]

    def without_known_calls(self, path: str, starts: list[Start]) -> list[Start]:
        """Where the callers are known, their triggers stand for `workflow_call`."""
        return [start for start in starts if start.event != "workflow_call" or path not in self._callers]

    def _calling_jobs(self, workflow: Workflow, calling: tuple[Workflow, ...]) -> Iterator[Job]:
        for caller, name in self._callers.get(workflow.path, ()):
            if caller in calling:
                message = f"this call of {quoted(workflow.path)} leads back to itself"
                self._folder.warn(caller.jobs[name]["uses"].span, message, "remove one of the calls")
            else:
                yield from (run.jobs[name] for run in self.runs(caller, calling))

    def _index(self, workflow: Workflow) -> None:
        if workflow.value and not (workflow.jobs and events_of(workflow.value["on"])):
            message = "this is not a workflow that GitHub can run: it lacks `on` or `jobs`"
            self._folder.warn(workflow.value.span, message, f"add them, or move the file out of {WORKFLOWS}")
        for name, job in workflow.jobs.items():
            if not (job["uses"].text or job["steps"].is_list):
                message = f"the job {quoted(name)} has neither a list of `steps` nor `uses`"
                self._folder.warn(job.span, message, "check its indentation")
            if path := local_path(job["uses"].text, self._folder):
                self._callers.setdefault(path, []).append((workflow, name))
                if not self._folder.read(path):
                    message = f"the workflow {quoted(path)}, which this job calls, is not there"
                    self._folder.warn(job["uses"].span, message, "check the path")
