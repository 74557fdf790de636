"""A workflow, a run of it, and the jobs of that run."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from looparch_diagram.sources.github.actions.conditions import (
    Earlier,
    condition_of,
    holders_in,
    is_switched_off,
    narrow,
)
from looparch_diagram.sources.github.actions.matrix import combinations
from looparch_diagram.sources.github.actions.routers import output_of, step_named
from looparch_diagram.sources.github.actions.scripted_checks import behind_scripted_checks
from looparch_diagram.sources.github.actions.starts import Start, events_of, starts_of
from looparch_diagram.sources.github.actions.steps import Setting, Step, steps_of
from looparch_diagram.sources.github.actions.tokens import Grants, Holder, Token, granted
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.github.syntax.evaluation import (
    Scope,
    TooLargeError,
    as_expression,
    as_output,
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


@dataclass(frozen=True, eq=False)
class Run:
    """A workflow as it runs: started by its own events, or called by a job with inputs."""

    workflow: Workflow
    caller: "Job | None" = None
    scope: Scope = field(default_factory=dict)
    starts_by_job: dict["Job", list[Start]] = field(default_factory=dict)

    @cached_property
    def jobs(self) -> dict[str, "Job"]:
        if len(self.workflow.jobs) > _MOST_JOBS:
            raise TooLargeError
        return {name: Job(name, value, self) for name, value in self.workflow.jobs.items()}

    @property
    def starts(self) -> list[Start]:
        return self.caller.starts if self.caller else self.workflow.starts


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
        """A job's permissions replace the workflow's. With neither, a called workflow has its caller's."""
        own = granted(self.value["permissions"] or self.run.workflow.value["permissions"])
        return self.run.caller.grants if own is None and self.run.caller else own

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
        around = Setting({**self.run.scope, **scope}, {}, directory=own or shared)
        return around.with_env(workflow["env"]).with_env(self.value["env"])

    def _steps(self, setting: Setting) -> list[Step]:
        token = Token(Holder.WORKFLOW, self.grants)
        return steps_of(self.value["steps"], setting, token, self.run.workflow.folder)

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
        return any(start.gate.admits("github.repository", repository) is not False for start in self.starts)

    def starts_of_step(self, steps: list[Step]) -> list[Start]:
        """Those that reach the last of these steps of the job, or the job itself if there are none."""
        # A job that is switched off is shown as it would run, though not who could start it then.
        starts = narrow(self.run.starts, UNREADABLE) if is_switched_off(self.value["if"]) else self.starts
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
        declared = events_of(workflow.value["on"]).get("workflow_call", workflow.value["on"])["inputs"]
        scope: dict[str, Expression] = {}
        for name, about in declared.entries.items():
            text = fill((self.value["with"][name] or about["default"]).text, self.setting.scope)
            is_switch = about["type"].text == "boolean" and "$" not in text
            scope[f"inputs.{name.lower()}"] = Literal(text == "true") if is_switch else as_expression(text)
        for name, secret in self.value["secrets"].entries.items():
            scope[f"secrets.{name.lower()}"] = as_expression(fill(secret.text, self.setting.scope))
        return Run(workflow, self, scope)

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
