"""The loop of an agentic workflow, from the runs that its own events and its callers give it."""

import re
from collections.abc import Iterator
from typing import Any

from looparch_diagram.model.loop import Limits
from looparch_diagram.read.part import NOT_COMPILED
from looparch_diagram.sources.agents.vendors import product_in
from looparch_diagram.sources.gh_aw.definition import Definition
from looparch_diagram.sources.gh_aw.lock import Lock
from looparch_diagram.sources.gh_aw.outputs import unfamiliar_outputs, uses_of_output
from looparch_diagram.sources.gh_aw.setup import network_of
from looparch_diagram.sources.gh_aw.steps import texts_before_the_agent, uses_of_steps
from looparch_diagram.sources.gh_aw.tools import tools_of, uses_of_tools
from looparch_diagram.sources.gh_aw.triggers import role_barrier
from looparch_diagram.sources.gh_aw.workflow import COMPILE, AgenticWorkflow
from looparch_diagram.sources.github import reach
from looparch_diagram.sources.github.actions import operations as op
from looparch_diagram.sources.github.actions.conditions import is_switched_off, narrow
from looparch_diagram.sources.github.actions.job_starts import starts_of_step
from looparch_diagram.sources.github.actions.jobs import LOCK_SUFFIX, Run
from looparch_diagram.sources.github.actions.scripted_checks import behind_scripted_checks
from looparch_diagram.sources.github.actions.starts import Barrier, Start
from looparch_diagram.sources.github.actions.uses import USUAL_AREAS, Use
from looparch_diagram.sources.github.draft import Agent, Draft
from looparch_diagram.sources.github.setup import Setup
from looparch_diagram.sources.github.syntax.evaluation import Scope, fill, simplify
from looparch_diagram.sources.github.syntax.expressions import parse_condition
from looparch_diagram.sources.github.syntax.values import whole_number
from looparch_diagram.words import quoted

_USUAL_MINUTES = 20
_HEADING = re.compile(r"^#[ \t]+(.+)", re.MULTILINE)


def draft_of(workflow: AgenticWorkflow, runs: list[Run]) -> Draft:
    definition, lock = workflow.definition, workflow.lock
    stem = workflow.path.rpartition("/")[2].removesuffix(LOCK_SUFFIX)
    draft = Draft(
        span=workflow.span,
        stem=stem,
        name=workflow.name,
        runs_as=lock.path if lock else None,
        setup=Setup(runs[0].home_source or workflow.span.source, runs[0].home),
        is_agentic=True,
        may_call=[
            name for each in workflow.outputs if each.name == "call-workflow" for name in each.workflows
        ],
    )
    draft.setup.add_all(workflow.setup)
    if definition:
        _describe(draft, definition, workflow)
    for run in runs:
        if not (starts := _starts(workflow, run, draft.enabled)):
            continue
        draft.starts += starts
        draft.secrets |= reach.secrets_in(_as_passed(name, run.scope) for name in workflow.secrets)
        for caller in (run.caller, *run.caller.callers) if run.caller else ():
            draft.setup.add_job(caller, is_own=True)
            draft.secrets |= reach.secrets_of(caller, ())
        agent = _agent(definition, lock, run.scope) if definition else _agent_of_lock(workflow)
        # With several callers, the prompt is given once, and not as each of them fills it in.
        agent.prompt = agent.prompt if runs[1:] else fill(agent.prompt, run.scope)
        draft.agents.append(agent)
        draft.uses += uses_of_steps(definition, run.scope, run.home) if definition else ()
        draft.uses += _uses_of_outputs(workflow, run.scope, starts)
    return draft


def _as_passed(secret: str, scope: Scope) -> str:
    """An expression for the caller's secret that stands behind one of the workflow's."""
    return fill(f"${{{{ secrets.{secret} }}}}", scope)


def _describe(draft: Draft, definition: Definition, workflow: AgenticWorkflow) -> None:
    """Adds what only the source says."""
    frontmatter, folder = definition.main.frontmatter, workflow.folder
    heading = _HEADING.search(definition.main.body)
    draft.name = frontmatter["name"].text or draft.name or (heading[1] if heading else draft.stem)
    draft.description = frontmatter["description"].text
    draft.networks = [network_of(definition)]
    draft.enabled = not is_switched_off(frontmatter["if"])
    for name in definition.missing:
        draft.doubt_writes(f"The import {quoted(name)} was not read, and may add tools and writes.")
    if not workflow.lock:
        folder.warn(
            draft.span, f"{quoted(draft.stem)} has no lock, so it does not run", COMPILE, NOT_COMPILED
        )
        draft.unknown.append("It is not compiled, so it does not run yet.")
    if environment := frontmatter["on"]["manual-approval"].text:
        draft.approval = f"the reviewers of the environment {environment}"
        draft.unknown.append(
            f"Who reviews for the environment {quoted(environment)}, if anyone, is a setting."
        )
    else:
        draft.note_environment(frontmatter["environment"])
    for name, span in unfamiliar_outputs(definition).items():
        message = f"{quoted(name)} is not a safe output that looparch knows, so what it writes is not drawn"
        folder.warn(span, message, "check its spelling, or add its link with `amend`")
        draft.doubt_writes(f"What its output {quoted(name)} writes is not known.")


def follow_calls(drafts: list[Draft]) -> None:
    """A workflow that an agent calls with `call-workflow` has that agent's triggers."""
    own = {draft.stem: draft.starts for draft in drafts if draft.may_call}
    for draft in drafts:
        calls = [start for start in draft.starts if start.event == "workflow_call"]
        callers = [
            caller for caller in drafts if calls and draft.stem in caller.may_call and caller is not draft
        ]
        if callers:
            draft.starts = [start for start in draft.starts if start not in calls] + [
                start.behind(call.barrier & Barrier(only=(f"if {caller.name} calls it",)))
                for caller in callers
                for start in own[caller.stem]
                for call in calls
            ]


def _starts(workflow: AgenticWorkflow, run: Run, is_enabled: bool) -> list[Start]:
    # The compiler adds a condition of its own, which only passes on the check of roles.
    scope = {**run.scope, "needs.pre_activation.outputs.activated": parse_condition("'true'")}
    condition = simplify(parse_condition(workflow.condition if is_enabled else ""), scope.get)
    starts = narrow(starts_of_step(run.caller, []) if run.caller else workflow.starts, condition)
    if workflow.definition:
        starts = behind_scripted_checks(starts, texts_before_the_agent(workflow.definition))
    barrier = _roles(workflow.definition, workflow.lock, run.scope)
    unchecked = workflow.lock.unchecked_events if workflow.lock else []
    return [start if start.event in unchecked else start.behind(barrier) for start in starts]


def _roles(definition: Definition | None, lock: Lock | None, scope: Scope) -> Barrier:
    """Admits all whom the source or the lock does. The compiler leaves out a check that no event needs."""
    if lock and lock.roles is None:
        return Barrier()
    roles, bots = (list(lock.roles or ()), lock.bots) if lock else ([], [])
    if definition:
        roles += (definition.first("on", "roles") or definition.first("roles")).texts
        bots += [
            bot for each in (*definition.each("on", "bots"), *definition.each("bots")) for bot in each.texts
        ]
    filled = (name.strip() for bot in bots for name in fill(bot, scope).split(","))
    return role_barrier(roles, list(dict.fromkeys(filter(None, filled))))


def _uses_of_outputs(workflow: AgenticWorkflow, scope: Scope, starts: list[Start]) -> Iterator[Use]:
    if definition := workflow.definition:
        # The settings that hold for every output. Older workflows give the token at the top.
        keys = ("staged", "github-token", "github-app", "app")
        shared = {key: (definition.first("safe-outputs", key) or definition.first(key)).data for key in keys}
    else:
        shared = {"staged": workflow.lock and workflow.lock.setting("INFO_STAGED")}
    threads = {start.area for start in starts if start.area in op.THREADS}
    for output in workflow.outputs:
        filled = output._replace(options=_filled(output.options, scope))
        yield from uses_of_output(filled, _filled(shared, scope), threads)


def _filled(data: Any, scope: Scope) -> Any:
    if isinstance(data, dict):
        return {key: _filled(value, scope) for key, value in data.items()}
    if isinstance(data, list):
        return [_filled(item, scope) for item in data]
    return fill(data, scope) if isinstance(data, str) else data


def _agent_of_lock(workflow: AgenticWorkflow) -> Agent:
    span, engine = workflow.span, workflow.lock.engine if workflow.lock else ""
    reads = [Use(op.reading(area, "GitHub tools, by default"), span, assumed=True) for area in USUAL_AREAS]
    unknown = ["Its lock has no source here, so its prompt and its tools are not known."]
    return Agent(name=_name_of(engine), span=span, uses=reads, unknown=unknown)


def _agent(definition: Definition, lock: Lock | None, scope: Scope) -> Agent:
    def setting(*places: tuple[str, ...]) -> str:
        return fill(next((text for keys in places if (text := definition.first(*keys).text)), ""), scope)

    def credits(key: str, variable: str) -> int | None:
        text = (setting((key,)) or (lock.setting(variable) if lock else "")).upper()
        return whole_number(text.replace("K", "000").replace("M", "000000"))

    usual_engine = lock.engine if lock else "copilot"
    limits = Limits(
        minutes=whole_number(setting(("timeout-minutes",), ("timeout_minutes",)) or _USUAL_MINUTES),
        turns=whole_number(setting(("max-turns",), ("engine", "max-turns"), ("max-runs",))),
        credits=credits("max-ai-credits", "MAX_AI_CREDITS"),
        daily_credits=credits("max-daily-ai-credits", "MAX_DAILY_AI_CREDITS"),
        until=_until(setting(("on", "stop-after")), lock),
    )
    return Agent(
        name=_name_of(setting(("engine",), ("engine", "id")) or usual_engine),
        span=definition.main.frontmatter["on"].span,
        prompt=definition.prompt,
        model=setting(("engine", "model"), ("model",)),
        tools=tools_of(definition),
        limits=limits,
        uses=list(uses_of_tools(definition, lock is None or lock.reads_only)),
    )


def _name_of(engine: str) -> str:
    return "" if "$" in engine else product_in(f"{engine}-cli") or engine


def _until(written: str, lock: Lock | None) -> str | None:
    """A time such as `+7d` counts from compiling, so only the lock has its date."""
    return ((lock and lock.setting("STOP_TIME")) or written) if written else None
