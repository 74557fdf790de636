"""A workflow, a run of it, and the jobs of that run."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from looparch_diagram.sources.github.actions.conditions import narrow
from looparch_diagram.sources.github.actions.matrix import combinations
from looparch_diagram.sources.github.actions.routers import Case, cases_of, when_equal
from looparch_diagram.sources.github.actions.starts import Start, events_of, starts_of
from looparch_diagram.sources.github.actions.steps import Setting, Step, steps_of
from looparch_diagram.sources.github.actions.tokens import Grants, Holder, Token, granted
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.github.syntax.evaluation import (
    Scope,
    TooLargeError,
    as_expression,
    fill,
    simplify,
)
from looparch_diagram.sources.github.syntax.expressions import (
    UNREADABLE,
    Call,
    Expression,
    Literal,
    Name,
    all_of,
    names,
    parse_condition,
    parts,
)
from looparch_diagram.sources.github.syntax.values import Value

LOCK_SUFFIX = ".lock.yml"
_MOST_JOBS = 500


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
        if len(self.workflow.jobs) > _MOST_JOBS:
            raise TooLargeError
        return {name: Job(name, value, self) for name, value in self.workflow.jobs.items()}


@dataclass(frozen=True, eq=False)
class Job:
    id: str
    value: Value
    run: Run

    @cached_property
    def needs(self) -> list["Job"]:
        return [self.run.jobs[name] for name in self.value["needs"].texts if name in self.run.jobs]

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

    def runs_in(self, repository: str) -> bool:
        condition = simplify(self.condition, {"github.repository": Literal(repository)}.get)
        return bool(narrow(self.root.starts, condition))

    @cached_property
    def earlier(self) -> list["Job"]:
        """The jobs that end before this one starts, in its callers too."""
        found = self._waits_for(only_barriers=False)[1:]
        return [*found, *self.run.caller.earlier] if self.run.caller else found

    @property
    def texts_before(self) -> dict[str, str]:
        """The YAML of the earlier jobs, by the names that conditions have for them."""
        texts: dict[str, str] = {}
        for job in self.earlier:
            name = f"needs.{job.id.lower()}"
            texts[name] = texts.get(name, "") + job.value["steps"].written + job.value["uses"].written
        return texts

    @property
    def condition(self) -> Expression:
        """All that must hold for it to run. A job is skipped with any job that it needs."""
        own = [job._own_condition for job in self._waits_for(only_barriers=True)]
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
        condition = self._routed(simplify(parse_condition(self.value["if"].text), self.run.scope.get))
        if self._runs_after_skips and any(name.startswith("needs.") for name in names(condition)):
            # It may still depend on a barrier in a job that it needs, in a way that is not followed.
            return all_of(condition, UNREADABLE)
        return condition

    def _routed(self, condition: Expression) -> Expression:
        """With `needs.router.outputs.x == 'a'` replaced by what makes the router say so."""
        match condition:
            case Call("==", (Name(path), Literal(str() as value))) if value and (cases := self._cases(path)):
                return when_equal(cases, value)
            case Call(name, arguments):
                return Call(name, tuple(map(self._routed, arguments)))
        return condition

    def _cases(self, path: str) -> list[Case] | None:
        of_job = re.fullmatch(r"needs\.([\w-]+)\.outputs\.([\w-]+)", path)
        if not of_job or not (router := self.run.jobs.get(of_job[1])):
            return None
        output = router.value["outputs"][of_job[2]].text
        of_step = re.fullmatch(r"\$\{\{\s*steps\.([\w-]+)\.outputs\.([\w-]+)\s*\}\}", output)
        steps = [step for step in router.steps if step.value["id"].text == of_step[1]] if of_step else []
        return cases_of(steps[0], of_step[2]) if of_step and steps else None

    @property
    def _runs_after_skips(self) -> bool:
        called = {
            part.name for part in parts(parse_condition(self.value["if"].text)) if isinstance(part, Call)
        }
        return bool(called & {"always", "cancelled", "failure"})

    def _waits_for(self, only_barriers: bool) -> list["Job"]:
        found, seen = [self], {self}
        for job in found:
            if not (only_barriers and job._runs_after_skips):
                found += [needed for needed in dict.fromkeys(job.needs) if needed not in seen]
                seen.update(job.needs)
        return found
