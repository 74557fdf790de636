"""A workflow, a run of it, and the jobs of that run."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from looparch_diagram.read.syntax.source import Source
from looparch_diagram.sources.github.actions.conditions import is_switched_off
from looparch_diagram.sources.github.actions.job_steps import Setting, steps_of
from looparch_diagram.sources.github.actions.matrix import combinations
from looparch_diagram.sources.github.actions.starts import Start, starts_of
from looparch_diagram.sources.github.actions.steps import Step
from looparch_diagram.sources.github.actions.tokens import Grants, Holder, Token, granted
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.github.syntax.evaluation import (
    Scope,
    TooLargeError,
    as_expression,
    as_string,
    fill,
)
from looparch_diagram.sources.github.syntax.expressions import Expression, Literal
from looparch_diagram.sources.github.syntax.values import Value

LOCK_SUFFIX = ".lock.yml"
_MOST_JOBS = 500
_OUTPUTS_OF = re.compile(r"needs(?:\.|\[')([\w*-]+)(?:'\])?\.outputs|tojson\(needs")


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

    def declared(self, kind: str) -> Value:
        """The `inputs` or the `secrets` that a caller may give it."""
        return self.value["on"]["workflow_call"][kind]


@dataclass(frozen=True, eq=False)
class Run:
    """A workflow as it runs: started by its own events, or called by a job with inputs."""

    workflow: Workflow
    caller: "Job | None" = None
    scope: Scope = field(default_factory=dict)
    # Says of an action's name that it is known, so that its own steps need not be written out.
    keeps_whole: Callable[[str], bool] | None = None
    # The runs of the workflows that its jobs call, where those were read.
    calls: dict["Job", "Run"] = field(default_factory=dict)
    # Kept for job_starts.py.
    starts_by_job: dict["Job", list[Start]] = field(default_factory=dict)

    @property
    def home(self) -> Folder:
        """The repository that it runs in, which for a called workflow is the caller's."""
        return self.caller.root.folder if self.caller else self.workflow.folder

    @cached_property
    def route(self) -> list["Job"]:
        """The calls that lead to it, from the one that leaves its home. None if it has not left."""
        if self.caller is None or self.workflow.folder is self.home:
            return []
        return [*self.caller.run.route, self.caller]

    @property
    def home_source(self) -> Source | None:
        """The file of the call that leaves its home."""
        return self.route[0].value.source if self.route else None

    @cached_property
    def jobs(self) -> dict[str, "Job"]:
        if len(self.workflow.jobs) > _MOST_JOBS:
            raise TooLargeError(f"{_MOST_JOBS} jobs in a workflow")
        return {name: Job(name, value, self) for name, value in self.workflow.jobs.items()}

    @property
    def is_switched_off(self) -> bool:
        caller = self.caller
        return caller is not None and (is_switched_off(caller.value["if"]) or caller.run.is_switched_off)


@dataclass(frozen=True, eq=False)
class Job:
    id: str
    value: Value
    run: Run

    @cached_property
    def needs(self) -> list["Job"]:
        needed = dict.fromkeys(self.value["needs"].texts)
        return [self.run.jobs[name] for name in needed if name in self.run.jobs]

    @cached_property
    def grants(self) -> Grants:
        """A job's permissions replace the workflow's. A called workflow has at most its caller's."""
        own = granted(self.value["permissions"] or self.run.workflow.value["permissions"])
        given = self.run.caller.grants if self.run.caller else None
        if own is None or given is None:
            return given if own is None else own
        # `read` sorts before `write`.
        return {scope: min(level, given[scope]) for scope, level in own.items() if scope in given}

    @property
    def called(self) -> Run | None:
        return self.run.calls.get(self)

    @property
    def with_calls(self) -> list["Job"]:
        """Itself, and the jobs of the workflows that it calls, at every level."""
        return (
            [self, *(each for job in self.called.jobs.values() for each in job.with_calls)]
            if self.called
            else [self]
        )

    @cached_property
    def setting(self) -> Setting:
        """With the values of a matrix that has but one combination."""
        return self._setting(self._matrix[0] if len(self._matrix) == 1 else {})

    @cached_property
    def steps(self) -> list[Step]:
        return self._steps(self.setting)

    @property
    def steps_by_matrix(self) -> list[list[Step]]:
        return [self._steps(self._setting(values)) for values in self._matrix] or [self.steps]

    @cached_property
    def _matrix(self) -> list[dict[str, str]]:
        return combinations(self.value["strategy"]["matrix"])

    def _setting(self, matrix: dict[str, str]) -> Setting:
        workflow = self.run.workflow.value
        scope = {name: as_expression(fill(text, self.run.scope)) for name, text in matrix.items()}
        own, shared = (each["defaults"]["run"]["working-directory"].text for each in (self.value, workflow))
        around = Setting(
            {**self.run.scope, **scope},
            {},
            directory=own or shared,
            origin=self.run.workflow.folder,
            keeps_whole=self.run.keeps_whole,
        )
        return around.with_env(workflow["env"]).with_env(self.value["env"])

    def _steps(self, setting: Setting) -> list[Step]:
        token = Token(Holder.WORKFLOW, self.grants)
        return steps_of(self.value["steps"], setting, token, self.run.home)

    @property
    def callers(self) -> list["Job"]:
        return [self.run.caller, *self.run.caller.callers] if self.run.caller else []

    @cached_property
    def earlier(self) -> dict["Job", None]:
        """The jobs that end before this one starts, in its callers too, as an ordered set."""
        found, waiting = dict[Job, None](), list(self.needs)
        for job in waiting:
            if job not in found and job is not self:
                found[job] = None
                waiting += job.needs
        return found | self.run.caller.earlier if self.run.caller else found

    @cached_property
    def text(self) -> str:
        """The YAML of what it runs."""
        return self.value["steps"].written + self.value["uses"].written

    def takes_from(self, earlier: "Job") -> bool:
        """Whether it reads the other's outputs or artifacts, and does not merely wait for it."""
        is_same_run = self.run is earlier.run
        if is_same_run and not self._outputs_read.isdisjoint((earlier.id.lower(), "*", "")):
            return True
        return earlier._uploads and (self._downloads or (is_same_run and bool(self.value["uses"])))

    @cached_property
    def _outputs_read(self) -> set[str]:
        """The ids of the jobs whose outputs it names. `*` and the empty text stand for all."""
        return set(_OUTPUTS_OF.findall(self.value.written.lower()))

    @cached_property
    def _uploads(self) -> bool:
        return bool(self.value["uses"]) or any("upload-artifact" in step.action for step in self.steps)

    @cached_property
    def _downloads(self) -> bool:
        by_script = re.search("gh run download|downloadArtifact", self.value.written)
        return bool(by_script) or any("download-artifact" in step.action for step in self.steps)

    @property
    def root(self) -> Workflow:
        return self.run.caller.root if self.run.caller else self.run.workflow

    def call(self, workflow: Workflow) -> Run:
        given = {name.lower(): value for name, value in self.value["with"].entries.items()}
        scope: dict[str, Expression] = {}
        for name, about in workflow.declared("inputs").entries.items():
            text = fill(given.get(name.lower(), about["default"]).text, self.setting.scope)
            if about["type"].text != "boolean":
                value = as_string(as_expression(text))
            else:
                value = as_expression(text) if "$" in text else Literal(text.lower() == "true")
            scope[f"inputs.{name.lower()}"] = value
        return Run(workflow, self, scope | self._secrets_for(workflow), self.run.keeps_whole)

    def _secrets_for(self, workflow: Workflow) -> dict[str, Expression]:
        """A secret that is not passed on is empty, unless an environment may supply it."""
        has_environment = any(job["environment"] for job in workflow.jobs.values())
        declared = () if has_environment or self.passes_all_secrets else workflow.declared("secrets").entries
        texts = dict.fromkeys(declared, "")
        texts |= {name: secret.text for name, secret in self.value["secrets"].entries.items()}
        scope = self.setting.scope
        named = {f"secrets.{name.lower()}": as_expression(fill(text, scope)) for name, text in texts.items()}
        inherited = {name: value for name, value in self.run.scope.items() if name.startswith("secrets.")}
        return named | inherited if self.value["secrets"].text == "inherit" else named

    @property
    def passes_all_secrets(self) -> bool:
        """`secrets: inherit` hands on only what its own workflow was given."""
        return all(each.value["secrets"].text == "inherit" for each in (self, *self.callers))
