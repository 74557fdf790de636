"""A workflow, a run of it, and the jobs of that run."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from looparch_diagram.read.syntax.source import Source
from looparch_diagram.sources.github.actions.conditions import (
    Earlier,
    condition_of,
    holders_in,
    is_switched_off,
    narrow,
)
from looparch_diagram.sources.github.actions.job_steps import Setting, steps_of
from looparch_diagram.sources.github.actions.matrix import combinations
from looparch_diagram.sources.github.actions.routers import output_of, step_named
from looparch_diagram.sources.github.actions.scripted_checks import behind_scripted_checks
from looparch_diagram.sources.github.actions.starts import Start, starts_of
from looparch_diagram.sources.github.actions.steps import Step
from looparch_diagram.sources.github.actions.tokens import Grants, Holder, Token, granted
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.github.syntax.evaluation import (
    Scope,
    TooLargeError,
    as_expression,
    as_output,
    as_string,
    fill,
    simplify,
)
from looparch_diagram.sources.github.syntax.expressions import (
    TRUE,
    UNREADABLE,
    Call,
    Expression,
    Literal,
    Name,
    all_of,
    names,
    negated,
    parse,
    parts,
)
from looparch_diagram.sources.github.syntax.values import Value

LOCK_SUFFIX = ".lock.yml"
_MOST_JOBS = 500
_OUTPUTS_OF = re.compile(r"needs(?:\.|\[')([\w*-]+)(?:'\])?\.outputs|tojson\(needs")
_ANY_FAILED = parse("contains(needs.*.result, 'failure')")
# A run can be cancelled whatever its jobs did.
_CANCELLED = Name("job.cancelled")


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
    def starts(self) -> list[Start]:
        return self.caller.starts_as_if_on if self.caller else self.workflow.starts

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

    @property
    def _texts_before(self) -> dict[str, str]:
        """The YAML of the earlier jobs, by the names that conditions have for them."""
        texts: dict[str, str] = {}
        for job in self.earlier:
            name = f"needs.{job.id.lower()}"
            texts[name] = texts.get(name, "") + job.text
        return texts

    @property
    def starts(self) -> list[Start]:
        """Those of its run that get through its `if`, and through the jobs that it needs."""
        known, waiting = self.run.starts_by_job, [self]
        # Depth first with a stack of its own, since a chain of `needs` may be longer than Python's.
        while self not in known:
            job = waiting[-1]
            if needed := next(
                (each for each in job.needs if each not in known and each not in waiting), None
            ):
                waiting.append(needed)
            else:
                known[waiting.pop()] = job._own_starts()
        return known[self]

    @property
    def starts_as_if_on(self) -> list[Start]:
        """A job that is switched off is shown as it would run, though not who could start it then."""
        return narrow(self.run.starts, UNREADABLE) if is_switched_off(self.value["if"]) else self.starts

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

    def runs_in(self, repository: str) -> bool:
        return any(
            start.barrier.admits("github.repository", repository) is not False for start in self.starts
        )

    def starts_of_step(self, steps: list[Step]) -> list[Start]:
        """Those that reach the last of these steps of the job, or the job itself if there are none."""
        starts = self.starts_as_if_on
        before = steps[:-1]
        condition = (
            simplify(steps[-1].condition, lambda name: output_of(before, name, name)) if steps else TRUE
        )
        named = {name: step_named(before, name.removeprefix("steps.")) for name in holders_in(condition)}
        earlier = {name: narrow(starts, each.condition) for name, each in named.items() if each}
        texts = self._texts_before | {
            f"steps.{each.value['id'].text.lower() or position}": each.value.written
            for position, each in enumerate(before)
        }
        return behind_scripted_checks(self._narrowed(starts, condition, earlier), texts)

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

    def _own_starts(self) -> list[Start]:
        """Unless its `if` asks how the jobs that it needs went, they must all have succeeded."""
        written = simplify(condition_of(self.value["if"]), self.run.scope.get)
        succeeded = all_of(*(_succeeded(f"needs.{job.id}") for job in self.needs))
        statuses = {"success": succeeded, "failure": _ANY_FAILED, "always": TRUE, "cancelled": _CANCELLED}

        def spelled_out(part: Expression) -> Expression:
            if not isinstance(part, Call):
                return part
            return statuses.get(part.name) or Call(part.name, tuple(map(spelled_out, part.arguments)))

        asks = any(isinstance(part, Call) and part.name in statuses for part in parts(written))
        return self._narrowed(
            self.run.starts, spelled_out(written) if asks else all_of(succeeded, written), {}
        )

    def _narrowed(self, starts: list[Start], condition: Expression, steps: Earlier) -> list[Start]:
        condition, known = simplify(condition, self._output_of_needed), self.run.starts_by_job
        earlier = {f"needs.{job.id.lower()}": known[job] for job in self.needs if job in known}
        if "needs.*" in holders_in(condition):
            earlier["needs.*"] = list({start: 0 for job in self.earlier for start in known.get(job, ())})
        return narrow(starts, condition, {**earlier, **steps})

    def _output_of_needed(self, name: str) -> Expression | None:
        """What `needs.JOB.outputs.NAME` holds, if the event alone decides that."""
        found = re.fullmatch(r"needs\.([\w-]+)\.outputs\.([\w-]+)", name)
        job = next((job for job in self.needs if found and job.id.lower() == found[1]), None)
        if not (found and job):
            return None
        texts = {key.lower(): value.text for key, value in job.value["outputs"].entries.items()}
        written = as_expression(fill(texts.get(found[2], ""), self.run.scope))
        if isinstance(written, Name) and written.key.startswith("steps."):
            value = output_of(job.steps, written.key, name)
        else:
            is_settled = found[2] in texts and all(each.startswith("github.") for each in names(written))
            value = as_output(written) if is_settled else None
        ran = negated(Call("==", (Name(f"needs.{job.id}.result"), Literal("skipped"))))
        return value and Call("case", (ran, value, Literal("")))


def _succeeded(holder: str) -> Expression:
    return Call("==", (Name(f"{holder}.result"), Literal("success")))
