"""Which of a job's starts reach an agent in one of its steps."""

from looparch_diagram.sources.github.actions.jobs import Job
from looparch_diagram.sources.github.actions.scripted_checks import behind_scripted_checks
from looparch_diagram.sources.github.actions.starts import COMMENT_EVENTS, Barrier, Start, Who, label_barrier
from looparch_diagram.sources.github.actions.steps import Step
from looparch_diagram.sources.github.actions.workflows import Workflows
from looparch_diagram.sources.github.draft import Agent
from looparch_diagram.sources.github.syntax.evaluation import simplify
from looparch_diagram.sources.github.syntax.expressions import (
    TRUE,
    UNREADABLE,
    Literal,
    all_of,
    names_in,
    parse_condition,
)
from looparch_diagram.sources.github.syntax.values import Value


def starts_of_agent(job: Job, steps: list[Step], agent: Agent, workflows: Workflows) -> list[Start]:
    """The starts that reach the agent. `steps` end with the agent's. A call of a remote workflow has none."""
    step = steps[-1] if steps else None
    # A job that is switched off is shown as it would run, though not who could start it then.
    condition = UNREADABLE if is_switched_off(job.value["if"]) else job.condition
    starts = workflows.starts(job.run, all_of(condition, step.condition if step else TRUE))
    earlier = job.texts_before | {
        f"steps.{before.value['id'].text.lower() or position}": before.value.written
        for position, before in enumerate(steps[:-1])
    }
    starts = [start.behind(agent.barrier) for start in behind_scripted_checks(starts, earlier)]
    if _needs_a_secret(job, step):
        # A pull request from a fork gets no secrets, so only a branch of this repository reaches the agent.
        starts = [
            start.behind(Barrier(Who.MEMBERS)) if start.event == "pull_request" else start for start in starts
        ]
    return [mentioned for start in starts for mentioned in _with_mentions(start, agent)]


def is_switched_off(condition: Value) -> bool:
    return simplify(parse_condition(condition.text), lambda _: None) == Literal(False)


def _needs_a_secret(job: Job, step: Step | None) -> bool:
    given = " ".join([*step.inputs.values(), *step.env.values()]) if step else job.value["secrets"].written
    return any(name.startswith("secrets.") and name != "secrets.github_token" for name in names_in(given))


def _with_mentions(start: Start, agent: Agent) -> list[Start]:
    if agent.label and start.action == "labeled" and not start.gate.labels:
        return [start.behind(label_barrier([agent.label]))]
    has_text = start.event in COMMENT_EVENTS or start.action in ("opened", "edited")
    if not agent.mentions or start.gate.command or not has_text:
        return [start]
    return [start.behind(Barrier(command=mention)) for mention in agent.mentions]
