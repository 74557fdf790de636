"""The loops of ordinary workflows: one for each job that runs an agent."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from looparch_diagram.read.part import UNFAMILIAR_AGENT, UNREAD_WORKFLOW
from looparch_diagram.sources.agents import (
    agents_in,
    agents_of,
    commands_after_agents,
    names_an_agent,
    remote_agent,
)
from looparch_diagram.sources.gh_aw.workflow import AgenticWorkflow
from looparch_diagram.sources.github.actions.conditions import is_switched_off
from looparch_diagram.sources.github.actions.effects import reads_of, uses_of, uses_of_commands, writes_of
from looparch_diagram.sources.github.actions.job_starts import runs_in, starts_of_job
from looparch_diagram.sources.github.actions.jobs import Job, Run
from looparch_diagram.sources.github.actions.starts import COMMENT_EVENTS, Start
from looparch_diagram.sources.github.actions.steps import Step
from looparch_diagram.sources.github.actions.tokens import Holder, Token
from looparch_diagram.sources.github.actions.uses import Use, powers
from looparch_diagram.sources.github.agent_starts import starts_of_agent
from looparch_diagram.sources.github.draft import Agent, Draft
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.github.reach import network_of, secrets_of
from looparch_diagram.sources.github.setup import Setup
from looparch_diagram.sources.github.syntax.evaluation import fill
from looparch_diagram.sources.github.syntax.values import whole_number
from looparch_diagram.sources.github.workflows import Workflows
from looparch_diagram.words import listed, quoted


def drafts_of(runs: list[Run], workflows: Workflows) -> Iterator[Draft]:
    """`runs` are of one workflow, by the routes of calls that share its loops."""
    workflow, home = runs[0].workflow, runs[0].home
    for name, value in workflow.jobs.items():
        draft = Draft(
            span=value.span,
            stem=PurePosixPath(workflow.path).stem,
            name=workflow.name,
            runs_as=workflow.path,
            job=name,
            job_name=value["name"].text,
            setup=Setup(runs[0].home_source or value.source, home),
            enabled=not is_switched_off(value["if"]),
        )
        with home.within_limits(workflow.value["jobs"].span):
            for run in runs:
                _add_each_of_matrix(draft, run.jobs[name], workflows)
        if draft.starts:
            yield draft


def _add_each_of_matrix(draft: Draft, job: Job, workflows: Workflows) -> None:
    # Most matrices are those of tests, and need not be written out.
    matters = job.value["strategy"] and (_runs_an_agent(job) or names_an_agent(job.value["strategy"].written))
    for steps in job.steps_by_matrix if matters else [job.steps]:
        _add(draft, job, steps, workflows)


def _add(draft: Draft, job: Job, steps: list[Step], workflows: Workflows) -> None:
    ways = [
        (index, agent, starts_of_agent(job, steps[: index + 1], agent))
        for index, agent in agents_in(job, steps)
    ]
    reached = [(index, _as_started(agent, starts), starts) for index, agent, starts in ways if starts]
    if not reached:
        return
    agents = [agent for _, agent, _ in reached]
    later = _later_jobs(job, workflows)
    writes = writes_of(_without_agents(steps[reached[0][0] :]))
    writes += [use for each in later for use in _writes_of_later_job(each, job)]
    beside = [use for step in steps[reached[0][0] :] if step.script for use in _beside_agents(step)]
    found_uses = [*writes, *beside, *(use for agent in agents for use in agent.uses)]
    if all(agent.needs_a_write for agent in agents) and all(
        use.operation.kind != "act" for use in found_uses
    ):
        return
    for agent in agents:
        _warn_if_unread(agent, job.run.home)
    draft.agents += agents
    draft.starts += [start for _, _, starts in reached for start in starts]
    draft.uses += _reads_before(job, steps[: reached[-1][0]]) + beside + writes
    draft.minutes = whole_number(fill(job.value["timeout-minutes"].text, job.setting.scope))
    draft.note_environment(job.value["environment"])
    draft.secrets |= secrets_of(job, steps[: reached[-1][0] + 1])
    draft.networks += [network_of(steps[:index], agent.uses) for index, agent, _ in reached]
    calls = [call.uses for index, _, _ in reached if steps for call in steps[index].calls]
    draft.callee = next(iter(calls), job.value["uses"].text)
    for call in dict.fromkeys(call for step in steps for call in step.calls):
        draft.note_call(*call)
    _add_setup(draft.setup, job, steps, [(index, agent) for index, agent, _ in reached])
    _add_setup_around(draft.setup, job, later)


def add_jobs_around(draft: Draft, caller: Job, workflows: Workflows) -> None:
    """Adds the jobs before and after one that calls an agentic workflow."""
    later = _later_jobs(caller, workflows)
    draft.uses += [use for each in later for use in _writes_of_later_job(each, caller)]
    _add_setup_around(draft.setup, caller, later)


def _add_setup_around(setup: Setup, job: Job, later: list[Job]) -> None:
    for other in (*_earlier_jobs(job), *later):
        setup.add_job(other, is_own=False)
        setup.add_steps(_steps_with_calls(other))


def _as_started(agent: Agent, starts: list[Start]) -> Agent:
    """The agent as these starts make it behave."""
    events = dict.fromkeys(start.event for start in starts)
    if agent.on_comments and any(event in COMMENT_EVENTS for event in events):
        agent = agent.on_comments
    if refused := [quoted(event) for event in events if agent.events and event not in agent.events]:
        agent.unknown.append(f"Its action does not support {listed(refused)}, and stops there with an error.")
    return agent


def _warn_if_unread(agent: Agent, folder: Folder) -> None:
    if agent.unread and any(use.operation.kind == "act" for use in agent.uses):
        message = "seems to run an agent that looparch cannot read, so its links are assumed"
        hint = "say what else it reads and writes with `amend`, in a file that includes this folder"
        # The doubt about a step stays on its card. A workflow elsewhere may hold loops that have no card.
        rule = UNREAD_WORKFLOW if "/.github/workflows/" in agent.unread else UNFAMILIAR_AGENT
        folder.warn(agent.span, f"{quoted(agent.unread)} {message}", hint, rule)


def _add_setup(setup: Setup, job: Job, steps: list[Step], agents: list[tuple[int, Agent]]) -> None:
    setup.prompts += [agent.prompt for _, agent in agents if agent.prompt not in setup.prompts]
    for each in (job, *job.callers):
        setup.add_job(each, is_own=True)
    setup.add_steps(steps)
    for index, agent in agents if steps else ():
        setup.add_settings(agent.name, steps[index])


def _earlier_jobs(job: Job) -> list[Job]:
    """Those that it waits for, since any may hold its check, back to another agent's."""
    own = [job, *job.callers]
    found = own[:]
    for each in found:
        found += [needed for needed in each.needs if needed not in found and not _runs_an_agent(needed)]
    return found[len(own) :]


def _reads_before(job: Job, steps: list[Step]) -> list[Use]:
    feeding = [earlier for earlier in job.needs if job.takes_from(earlier) and not _runs_an_agent(earlier)]
    return reads_of(_without_agents([*(step for earlier in feeding for step in earlier.steps), *steps]))


def _beside_agents(step: Step) -> list[Use]:
    """What the rest of an agent's script does. Unknown programs count only once the agent has run."""
    if not agents_of(step):
        return []
    known = [use for use in uses_of(step) if not use.assumed]
    return known + [use for use in uses_of_commands(step, commands_after_agents(step)) if use.assumed]


def _without_agents(steps: list[Step]) -> list[Step]:
    return [step for step in steps if not agents_of(step)]


def _later_jobs(job: Job, workflows: Workflows) -> list[Job]:
    """Follows the agent's output from job to job, up to the next agent, which is a loop of its own."""
    carriers = [job, *job.callers]
    for carrier in carriers:
        same_run = (later for later in carrier.run.jobs.values() if carrier in later.earlier)
        for later in (*same_run, *workflows.jobs_after(carrier.root)):
            is_fed = later not in carriers and later.takes_from(carrier)
            if is_fed and not any(map(_runs_an_agent, later.with_calls)):
                carriers.append(later)
    return carriers[1 + len(job.callers) :]


def _writes_of_later_job(later: Job, job: Job) -> list[Use]:
    home = _other_home(later, job)
    uses = writes_of(_steps_with_calls(later))
    uses += [use for each in later.with_calls for use in _writes_of_unread_call(each)]
    return [use.elsewhere(home) if home else use for use in uses]


def _writes_of_unread_call(job: Job) -> list[Use]:
    called = job.value["uses"]
    if not called.text or job.called:
        return []
    uses = powers(Token(Holder.WORKFLOW, job.grants), called.span, "a workflow elsewhere")
    return [use for use in uses if use.operation.kind == "act"]


def _other_home(later: Job, job: Job) -> str:
    """The other repository, such as a mirror, in which alone a later job runs, though the agent runs here."""
    here = job.run.home.identity.slug
    if not here or runs_in(later, here) or not runs_in(job, here):
        return ""
    texts = (text for start in starts_of_job(later) for text in start.barrier.texts_for("github.repository"))
    return next((text for text in texts if "/" in text and runs_in(later, text)), "")


def _runs_an_agent(job: Job) -> bool:
    if job.called:
        return isinstance(job.called.workflow, AgenticWorkflow)
    return any(map(agents_of, job.steps)) or remote_agent(job) is not None


def _steps_with_calls(job: Job) -> list[Step]:
    return [step for each in job.with_calls for step in each.steps]
