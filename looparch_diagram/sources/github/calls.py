"""Whose loop an agent is, when calls lead to it.

Within a repository, it is that of the file that runs the agent, with the triggers of all its callers. Once a
call leaves the repository, it is that of the calling job.
"""

from collections.abc import Iterator
from pathlib import PurePosixPath

from looparch_diagram.sources.gh_aw.drafts import draft_of, follow_calls
from looparch_diagram.sources.gh_aw.workflow import AgenticWorkflow
from looparch_diagram.sources.github import plain
from looparch_diagram.sources.github.actions.job_starts import starts_as_if_on
from looparch_diagram.sources.github.actions.jobs import Run
from looparch_diagram.sources.github.agent_starts import without_forks
from looparch_diagram.sources.github.draft import Draft
from looparch_diagram.sources.github.workflows import Workflows
from looparch_diagram.words import listed, quoted


def drafts_of(workflows: Workflows) -> list[Draft]:
    """The drafts of a repository's loops: those that something can start."""
    groups: dict[object, list[Run]] = {}
    for run in workflows.runs:
        route = tuple((job.run.workflow, job.id) for job in run.route)
        groups.setdefault((run.workflow, route), []).append(run)
    drafts = []
    for runs in groups.values():
        running = [run for run in runs if not run.is_switched_off]
        for draft in _drafts(running or runs, workflows):
            draft.enabled &= bool(running)
            drafts.append(_as_callers(draft, runs[0]))
    follow_calls(drafts)
    for draft in drafts:
        draft.starts = workflows.without_known_calls(draft.starts)
    return [draft for draft in drafts if draft.starts]


def _drafts(runs: list[Run], workflows: Workflows) -> Iterator[Draft]:
    workflow = runs[0].workflow
    if isinstance(workflow, AgenticWorkflow):
        with runs[0].home.within_limits(workflow.span):
            draft = draft_of(workflow, runs)
            draft.starts = without_forks(draft.starts, draft.secrets)
            for caller in (run.caller for run in runs if run.caller and starts_as_if_on(run.caller)):
                plain.add_jobs_around(draft, caller, workflows)
            yield draft
    else:
        yield from plain.drafts_of(runs, workflows)


def _as_callers(draft: Draft, run: Run) -> Draft:
    """The draft, moved to the job that calls it from another repository, if one does."""
    if not run.route:
        return draft
    job, *further = run.route
    workflow = job.run.workflow
    draft.branch = (*(each.id for each in further), draft.job or draft.stem)
    draft.span, draft.job, draft.job_name = job.value.span, job.id, job.value["name"].text
    draft.stem, draft.name, draft.runs_as = PurePosixPath(workflow.path).stem, workflow.name, workflow.path
    draft.callee = job.value["uses"].text
    for each in run.route:
        draft.note_call(each.value["uses"].text, each.called.workflow.folder if each.called else run.home)
    if draft.may_call:
        draft.unknown.append(
            f"What {listed(map(quoted, draft.may_call))} does when its agent calls it was not read."
        )
        draft.may_call = []
    return draft
