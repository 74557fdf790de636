"""The loops of ordinary workflows: one for each job that runs an agent."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from looparch_diagram.readers.workflows.actions.effects import reads_of, writes_of
from looparch_diagram.readers.workflows.actions.jobs import Job, Workflow
from looparch_diagram.readers.workflows.actions.scripted_gates import doubted
from looparch_diagram.readers.workflows.actions.starts import COMMENT_EVENTS, Gate, Start, Who, label_gate
from looparch_diagram.readers.workflows.actions.steps import Step
from looparch_diagram.readers.workflows.actions.uses import Use
from looparch_diagram.readers.workflows.actions.workflows import Workflows
from looparch_diagram.readers.workflows.agents import agents_of, remote_agent
from looparch_diagram.readers.workflows.draft import Agent, Draft
from looparch_diagram.readers.workflows.syntax.evaluation import fill
from looparch_diagram.readers.workflows.syntax.expressions import TRUE, all_of, names_in
from looparch_diagram.readers.workflows.syntax.values import whole_number
from looparch_diagram.words import quoted


def drafts_of(workflow: Workflow, workflows: Workflows) -> Iterator[Draft]:
    for name, value in workflow.jobs.items():
        draft = Draft(
            span=value.span,
            stem=PurePosixPath(workflow.path).stem,
            name=workflow.name,
            runs_as=workflow.path,
            job=name,
            job_name=value["name"].text,
        )
        with workflow.folder.within_limits(workflow.value["jobs"].span):
            for run in workflows.runs(workflow):
                _add(draft, run.jobs[name], workflows)
        if draft.starts:
            yield draft


def _add(draft: Draft, job: Job, workflows: Workflows) -> None:
    found = [(index, agent) for index, step in enumerate(job.steps) for agent in agents_of(step)]
    if not found and (remote := remote_agent(job)):
        found = [(0, remote)]
    reached = []
    for index, agent in found:
        if starts := _starts(job, index, agent, workflows):
            reached.append(index)
            draft.agents.append(agent)
            draft.starts += starts
    if not reached:
        return
    draft.uses += _reads_before(job, max(reached))
    draft.uses += writes_of(_ordinary(job.steps[min(reached) :])) + list(
        _writes_of_later_jobs(job, workflows)
    )
    draft.minutes = whole_number(fill(job.value["timeout-minutes"].text, job.setting.scope))
    if environment := job.value["environment"].text or job.value["environment"]["name"].text:
        draft.unknown.append(f"Whether the environment {quoted(environment)} asks for a review is a setting.")


def _starts(job: Job, index: int, agent: Agent, workflows: Workflows) -> list[Start]:
    step = job.steps[index] if job.steps else None
    starts = workflows.starts(job.run, all_of(job.condition, step.condition if step else TRUE))
    earlier = job.texts_before | {
        f"steps.{before.value['id'].text.lower() or position}": before.value.written
        for position, before in enumerate(job.steps[:index])
    }
    starts = [start.behind(agent.gate) for start in doubted(starts, earlier)]
    if _needs_a_secret(job, step):
        # A pull request from a fork gets no secrets, so only a branch of this repository reaches the agent.
        starts = [
            start.behind(Gate(Who.MEMBERS)) if start.event == "pull_request" else start for start in starts
        ]
    return [mentioned for start in starts for mentioned in _with_mentions(start, agent)]


def _needs_a_secret(job: Job, step: Step | None) -> bool:
    given = " ".join([*step.inputs.values(), *step.env.values()]) if step else job.value["secrets"].written
    return any(name.startswith("secrets.") and name != "secrets.github_token" for name in names_in(given))


def _with_mentions(start: Start, agent: Agent) -> list[Start]:
    if agent.label and start.action == "labeled" and not start.gate.labels:
        return [start.behind(label_gate([agent.label]))]
    has_text = start.event in COMMENT_EVENTS or start.action in ("opened", "edited")
    if not agent.mentions or start.gate.command or not has_text:
        return [start]
    return [start.behind(Gate(command=mention)) for mention in agent.mentions]


def _reads_before(job: Job, index: int) -> list[Use]:
    feeding = [earlier for earlier in job.needs if _takes_from(job, earlier) and not _runs_an_agent(earlier)]
    steps = [*(step for earlier in feeding for step in earlier.steps), *job.steps[:index]]
    return reads_of(_ordinary(steps))


def _ordinary(steps: list[Step]) -> list[Step]:
    return [step for step in steps if not agents_of(step)]


def _writes_of_later_jobs(job: Job, workflows: Workflows) -> Iterator[Use]:
    """Follows the agent's output from job to job, up to the next agent, which is a loop of its own."""
    carriers = [job]
    for carrier in carriers:
        for later in job.run.jobs.values():
            if later not in carriers and carrier in later.earlier and _takes_from(later, carrier):
                steps = _steps_with_calls(later, workflows)
                if not any(map(agents_of, steps)):
                    carriers.append(later)
                    yield from writes_of(steps)
    if job.run.caller:
        yield from _writes_of_later_jobs(job.run.caller, workflows)


def _takes_from(job: Job, earlier: Job) -> bool:
    """Whether it reads the other's outputs or artifacts, and does not merely wait for it."""
    text = job.value.written
    if re.search(
        rf"needs(?:\.|\[')(?:{re.escape(earlier.id)}|\*)(?:'\])?\.outputs|tojson\(needs", text, re.I
    ):
        return True
    uploads = earlier.value["uses"] or any("upload-artifact" in step.action for step in earlier.steps)
    downloads = (
        job.value["uses"]
        or "gh run download" in text
        or any("download-artifact" in s.action for s in job.steps)
    )
    return bool(uploads and downloads)


def _runs_an_agent(job: Job) -> bool:
    return any(map(agents_of, job.steps))


def _steps_with_calls(job: Job, workflows: Workflows) -> list[Step]:
    jobs, called = [job], set[Workflow]()
    for each in jobs:
        if (workflow := workflows.called_by(each)) and workflow not in called:
            called.add(workflow)
            jobs += each.call(workflow).jobs.values()
    return [step for each in jobs for step in each.steps]
