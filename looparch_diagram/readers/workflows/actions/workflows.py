"""Workflow files, their jobs, and the routes by which reusable ones are called."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from looparch_diagram.readers.workflows.actions.conditions import narrow
from looparch_diagram.readers.workflows.actions.starts import Start, events_of, starts_of
from looparch_diagram.readers.workflows.actions.steps import Setting, Step, local_path, steps_of
from looparch_diagram.readers.workflows.actions.tokens import Grants, Holder, Token, granted
from looparch_diagram.readers.workflows.folder import WORKFLOWS, Folder
from looparch_diagram.readers.workflows.syntax.evaluation import (
    Scope,
    TooLargeError,
    as_expression,
    fill,
    simplify,
)
from looparch_diagram.readers.workflows.syntax.expressions import (
    UNREADABLE,
    Call,
    Expression,
    Literal,
    all_of,
    names,
    parse_condition,
    parts,
)
from looparch_diagram.readers.workflows.syntax.values import Value
from looparch_diagram.words import quoted

LOCK_SUFFIX = ".lock.yml"
_MOST_ROUTES = 200


@dataclass(frozen=True, eq=False)
class Workflow:
    path: str
    value: Value
    folder: Folder

    @property
    def name(self) -> str:
        return self.value["name"].text

    @cached_property
    def jobs(self) -> dict[str, Value]:
        return self.value["jobs"].entries

    @cached_property
    def starts(self) -> list[Start]:
        return starts_of(self.value["on"], self.folder)


@dataclass(frozen=True, eq=False)
class Run:
    """A workflow as it runs: started by its own events, or called by a job with inputs."""

    workflow: Workflow
    caller: "Job | None" = None
    scope: Scope = field(default_factory=dict)

    @cached_property
    def jobs(self) -> dict[str, "Job"]:
        return {name: Job(name, value, self) for name, value in self.workflow.jobs.items()}


@dataclass(frozen=True, eq=False)
class Job:
    id: str
    value: Value
    run: Run

    @property
    def needs(self) -> list["Job"]:
        return [self.run.jobs[name] for name in self.value["needs"].texts if name in self.run.jobs]

    @cached_property
    def grants(self) -> Grants:
        """A job's permissions replace the workflow's. With neither, a called workflow has its caller's."""
        own = granted(self.value["permissions"] or self.run.workflow.value["permissions"])
        return self.run.caller.grants if own is None and self.run.caller else own

    @cached_property
    def setting(self) -> Setting:
        matrix = self.value["strategy"]["matrix"].entries
        fixed = {
            f"matrix.{name.lower()}": Literal(each.texts[0]) for name, each in matrix.items() if _is_one(each)
        }
        around = Setting({**self.run.scope, **fixed}, {})
        return around.with_env(self.run.workflow.value["env"]).with_env(self.value["env"])

    @cached_property
    def steps(self) -> list[Step]:
        token = Token(Holder.WORKFLOW, self.grants)
        return steps_of(self.value["steps"], self.setting, token, self.run.workflow.folder)

    @cached_property
    def earlier(self) -> list["Job"]:
        """The jobs that end before this one starts, in its callers too."""
        found = self._waits_for(only_gates=False)[1:]
        return [*found, *self.run.caller.earlier] if self.run.caller else found

    @property
    def text_before(self) -> str:
        """The YAML of what the earlier jobs do."""
        return "\n".join(job.value["steps"].written + job.value["uses"].written for job in self.earlier)

    @property
    def condition(self) -> Expression:
        """All that must hold for it to run. A job is skipped with any job that it needs."""
        own = [job._own_condition for job in self._waits_for(only_gates=True)]
        return all_of(*own, *([self.run.caller.condition] if self.run.caller else []))

    @property
    def root(self) -> Workflow:
        return self.run.caller.root if self.run.caller else self.run.workflow

    def call(self, workflow: Workflow) -> Run:
        declared = events_of(workflow.value["on"]).get("workflow_call", workflow.value["on"])["inputs"]
        scope: dict[str, Expression] = {}
        for name, about in declared.entries.items():
            text = fill((self.value["with"][name] or about["default"]).text, self.setting.scope)
            is_switch = about["type"].text == "boolean" and "$" not in text
            scope[f"inputs.{name.lower()}"] = Literal(text == "true") if is_switch else as_expression(text)
        for name, secret in self.value["secrets"].entries.items():
            scope[f"secrets.{name.lower()}"] = as_expression(fill(secret.text, self.setting.scope))
        return Run(workflow, self, scope)

    @cached_property
    def _own_condition(self) -> Expression:
        condition = simplify(parse_condition(self.value["if"].text), self.run.scope.get)
        if self._runs_after_skips and any(name.startswith("needs.") for name in names(condition)):
            # It may still depend on a gate in a job that it needs, in a way that is not followed.
            return all_of(condition, UNREADABLE)
        return condition

    @property
    def _runs_after_skips(self) -> bool:
        called = {
            part.name for part in parts(parse_condition(self.value["if"].text)) if isinstance(part, Call)
        }
        return bool(called & {"always", "cancelled", "failure"})

    def _waits_for(self, only_gates: bool) -> list["Job"]:
        found = [self]
        for job in found:
            if not (only_gates and job._runs_after_skips):
                found += [needed for needed in job.needs if needed not in found]
        return found


def _is_one(choices: Value) -> bool:
    return choices.is_list and len(choices.items) == len(choices.texts) == 1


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

    def runs(self, workflow: Workflow, calling: tuple[Workflow, ...] = ()) -> list[Run]:
        """Its own run, unless it is only ever called from here, and one for each route of calls."""
        if workflow not in self._runs:
            runs = [job.call(workflow) for job in self._calling_jobs(workflow, (*calling, workflow))]
            if len(runs) > _MOST_ROUTES:
                raise TooLargeError
            has_events = set(events_of(workflow.value["on"])) != {"workflow_call"}
            self._runs[workflow] = [Run(workflow), *runs] if has_events or not runs else runs
        return self._runs[workflow]

    def starts(self, run: Run, condition: Expression) -> list[Start]:
        root = run.caller.root if run.caller else run.workflow
        return narrow(self.without_known_calls(root.path, root.starts), condition)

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
