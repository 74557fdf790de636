"""Which of a workflow's starts get through to a job, or to one of its steps."""

import re
from functools import partial

from looparch_diagram.sources.github.actions.conditions import (
    Earlier,
    condition_of,
    holders_in,
    is_switched_off,
    narrow,
)
from looparch_diagram.sources.github.actions.jobs import Job, Run
from looparch_diagram.sources.github.actions.routers import output_of, step_named
from looparch_diagram.sources.github.actions.scripted_checks import behind_scripted_checks
from looparch_diagram.sources.github.actions.starts import Start
from looparch_diagram.sources.github.actions.steps import Step
from looparch_diagram.sources.github.syntax.evaluation import as_expression, as_output, fill, simplify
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

_ANY_FAILED = parse("contains(needs.*.result, 'failure')")
# A run can be cancelled whatever its jobs did.
_CANCELLED = Name("job.cancelled")


def starts_of_run(run: Run) -> list[Start]:
    return starts_as_if_on(run.caller) if run.caller else run.workflow.starts


def _texts_before(job: Job) -> dict[str, str]:
    """The YAML of the earlier jobs, by the names that conditions have for them."""
    texts: dict[str, str] = {}
    for each in job.earlier:
        name = f"needs.{each.id.lower()}"
        texts[name] = texts.get(name, "") + each.text
    return texts


def starts_of_job(job: Job) -> list[Start]:
    """Those of its run that get through its `if`, and through the jobs that it needs."""
    known, waiting = job.run.starts_by_job, [job]
    # Depth first with a stack of its own, since a chain of `needs` may be longer than Python's.
    while job not in known:
        last = waiting[-1]
        if needed := next((each for each in last.needs if each not in known and each not in waiting), None):
            waiting.append(needed)
        else:
            known[waiting.pop()] = _own_starts(last)
    return known[job]


def starts_as_if_on(job: Job) -> list[Start]:
    """A job that is switched off is shown as it would run, though not who could start it then."""
    return (
        narrow(starts_of_run(job.run), UNREADABLE) if is_switched_off(job.value["if"]) else starts_of_job(job)
    )


def runs_in(job: Job, repository: str) -> bool:
    return any(
        start.barrier.admits("github.repository", repository) is not False for start in starts_of_job(job)
    )


def starts_of_step(job: Job, steps: list[Step]) -> list[Start]:
    """Those that reach the last of these steps of the job, or the job itself if there are none."""
    starts = starts_as_if_on(job)
    before = steps[:-1]
    condition = simplify(steps[-1].condition, lambda name: output_of(before, name, name)) if steps else TRUE
    named = {name: step_named(before, name.removeprefix("steps.")) for name in holders_in(condition)}
    earlier = {name: narrow(starts, each.condition) for name, each in named.items() if each}
    texts = _texts_before(job) | {
        f"steps.{each.value['id'].text.lower() or position}": each.value.written
        for position, each in enumerate(before)
    }
    return behind_scripted_checks(_narrowed(job, starts, condition, earlier), texts)


def _own_starts(job: Job) -> list[Start]:
    """Unless its `if` asks how the jobs that it needs went, they must all have succeeded."""
    written = simplify(condition_of(job.value["if"]), job.run.scope.get)
    succeeded = all_of(*(_succeeded(f"needs.{each.id}") for each in job.needs))
    statuses = {"success": succeeded, "failure": _ANY_FAILED, "always": TRUE, "cancelled": _CANCELLED}

    def spelled_out(part: Expression) -> Expression:
        if not isinstance(part, Call):
            return part
        return statuses.get(part.name) or Call(part.name, tuple(map(spelled_out, part.arguments)))

    asks = any(isinstance(part, Call) and part.name in statuses for part in parts(written))
    return _narrowed(
        job, starts_of_run(job.run), spelled_out(written) if asks else all_of(succeeded, written), {}
    )


def _narrowed(job: Job, starts: list[Start], condition: Expression, steps: Earlier) -> list[Start]:
    condition, known = simplify(condition, partial(_output_of_needed, job)), job.run.starts_by_job
    earlier = {f"needs.{each.id.lower()}": known[each] for each in job.needs if each in known}
    if "needs.*" in holders_in(condition):
        earlier["needs.*"] = list({start: 0 for each in job.earlier for start in known.get(each, ())})
    return narrow(starts, condition, {**earlier, **steps})


def _output_of_needed(job: Job, name: str) -> Expression | None:
    """What `needs.JOB.outputs.NAME` holds, if the event alone decides that."""
    found = re.fullmatch(r"needs\.([\w-]+)\.outputs\.([\w-]+)", name)
    needed = next((each for each in job.needs if found and each.id.lower() == found[1]), None)
    if not (found and needed):
        return None
    texts = {key.lower(): value.text for key, value in needed.value["outputs"].entries.items()}
    written = as_expression(fill(texts.get(found[2], ""), job.run.scope))
    if isinstance(written, Name) and written.key.startswith("steps."):
        value = output_of(needed.steps, written.key, name)
    else:
        is_settled = found[2] in texts and all(each.startswith("github.") for each in names(written))
        value = as_output(written) if is_settled else None
    ran = negated(Call("==", (Name(f"needs.{needed.id}.result"), Literal("skipped"))))
    return value and Call("case", (ran, value, Literal("")))


def _succeeded(holder: str) -> Expression:
    return Call("==", (Name(f"{holder}.result"), Literal("success")))
