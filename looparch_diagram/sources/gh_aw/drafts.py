"""The loop of an agentic workflow. The source says what is meant, and the lock what really runs."""

import re

from looparch_diagram.model.loop import Limits
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.gh_aw.definition import Definition, Part, with_imports
from looparch_diagram.sources.gh_aw.lock import Lock
from looparch_diagram.sources.gh_aw.outputs import (
    SafeOutput,
    outputs_of_lock,
    outputs_of_source,
    unfamiliar_outputs,
    uses_of_output,
)
from looparch_diagram.sources.gh_aw.setup import add_definition, add_lock, network_of, secrets_of
from looparch_diagram.sources.gh_aw.steps import texts_before_the_agent, uses_of_steps
from looparch_diagram.sources.gh_aw.tools import tools_of, uses_of_tools
from looparch_diagram.sources.gh_aw.triggers import role_barrier, starts_of_source
from looparch_diagram.sources.github import reach
from looparch_diagram.sources.github.actions import operations as op
from looparch_diagram.sources.github.actions.conditions import is_switched_off, narrow
from looparch_diagram.sources.github.actions.jobs import LOCK_SUFFIX, Run, Workflow
from looparch_diagram.sources.github.actions.scripted_checks import behind_scripted_checks
from looparch_diagram.sources.github.actions.starts import Barrier, Start, starts_of
from looparch_diagram.sources.github.actions.uses import USUAL_AREAS, Use
from looparch_diagram.sources.github.actions.workflows import Workflows
from looparch_diagram.sources.github.draft import Agent, Draft
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.github.rules import NOT_COMPILED, STALE_LOCK
from looparch_diagram.sources.github.setup import Setup
from looparch_diagram.sources.github.syntax.evaluation import Scope, fill, simplify
from looparch_diagram.sources.github.syntax.expressions import parse_condition
from looparch_diagram.sources.github.syntax.values import whole_number
from looparch_diagram.words import listed, quoted

_COMPILE = "run `gh aw compile`, and commit the lock"
_ENGINES = {"copilot": "Copilot CLI", "claude": "Claude Code", "codex": "Codex", "gemini": "Gemini CLI"}
_USUAL_MINUTES = 20
_HEADING = re.compile(r"^#[ \t]+(.+)", re.MULTILINE)


def draft_of_source(main: Part, lock: Lock | None, workflows: Workflows, folder: Folder) -> Draft:
    definition, on = with_imports(main, folder), main.frontmatter["on"]
    stem = main.path.rpartition("/")[2].removesuffix(".md")
    heading = _HEADING.search(main.body)
    draft = Draft(
        span=on.span,
        stem=stem,
        name=main.frontmatter["name"].text
        or (lock and lock.head["name"].text)
        or (heading[1] if heading else stem),
        runs_as=lock.path if lock else None,
        description=main.frontmatter["description"].text,
        unknown=[
            f"The import {quoted(name)} was not read, and may add tools and writes."
            for name in definition.missing
        ],
        setup=Setup(main.frontmatter.source, folder),
        secrets=secrets_of(definition, lock),
        networks=[network_of(definition)],
        enabled=not is_switched_off(main.frontmatter["if"]),
    )
    add_definition(draft.setup, definition, folder)
    if lock:
        add_lock(draft.setup, lock, definition.prompt)
    else:
        folder.warn(on.span, f"{quoted(stem)} has no lock, so it does not run", _COMPILE, NOT_COMPILED)
        draft.unknown.append("It is not compiled, so it does not run yet.")
    if environment := on["manual-approval"].text:
        draft.approval = f"the reviewers of the environment {environment}"
        draft.unknown.append(
            f"Who reviews for the environment {quoted(environment)}, if anyone, is a setting."
        )
    else:
        draft.note_environment(main.frontmatter["environment"])

    workflow = Workflow(main.path.removesuffix(".md") + LOCK_SUFFIX, main.frontmatter, folder)
    own_starts = _as_compiled(starts_of_source(on, folder), lock, folder)
    runs = workflows.runs(workflow)
    for run in runs:
        starts = _starts(run, own_starts, main.frontmatter["if"].text if draft.enabled else "", workflows)
        for caller in (run.caller, *run.caller.callers) if run.caller else ():
            draft.setup.add_job(caller, is_own=True)
            draft.secrets |= reach.secrets_of(caller, ())
        barrier = _roles(definition, lock, run.scope)
        draft.starts += [
            start.behind(barrier)
            for start in behind_scripted_checks(starts, texts_before_the_agent(definition))
        ]
        draft.agents.append(_agent(definition, lock, run.scope))
        draft.uses += uses_of_steps(definition, run.scope, folder)
    _add_outputs(draft, _outputs(definition, lock, folder), _shared_settings(definition))
    for name, span in unfamiliar_outputs(definition).items():
        message = f"{quoted(name)} is not a safe output that looparch knows, so what it writes is not drawn"
        folder.warn(span, message, "check its spelling, or add its link with `amend`")
        draft.unknown.append(f"What its output {quoted(name)} writes is not known.")
    return draft


def draft_of_lock(lock: Lock, workflows: Workflows, folder: Folder) -> Draft:
    """A lock runs even when its source is gone."""
    span = lock.head["on"].span
    stem = lock.path.rpartition("/")[2].removesuffix(LOCK_SUFFIX)
    setup, name = Setup(lock.source, folder), lock.head["name"].text
    draft = Draft(
        span=span, stem=stem, name=name, runs_as=lock.path, setup=setup, secrets=secrets_of(None, lock)
    )
    add_lock(setup, lock, "")
    draft.unknown.append("Its lock has no source here, so its prompt and its tools are not known.")
    for run in workflows.runs(Workflow(lock.path, lock.head, folder)):
        starts = _starts(run, starts_of(lock.head["on"], folder), lock.condition(folder), workflows)
        draft.starts += [start.behind(_roles(None, lock, run.scope)) for start in starts]
    reads = [Use(op.reading(area, "GitHub tools, by default"), span, assumed=True) for area in USUAL_AREAS]
    draft.agents.append(Agent(name=_ENGINES.get(lock.setting("INFO_ENGINE_ID"), ""), span=span, uses=reads))
    _add_outputs(draft, outputs_of_lock(lock) or [], {"staged": lock.setting("INFO_STAGED")})
    return draft


def follow_calls(drafts: list[Draft]) -> None:
    """A workflow that an agent calls with `call-workflow` has that agent's triggers."""
    own = {draft.stem: draft.starts for draft in drafts if draft.calls}
    for draft in drafts:
        calls = [start for start in draft.starts if start.event == "workflow_call"]
        callers = [
            caller for caller in drafts if calls and draft.stem in caller.calls and caller is not draft
        ]
        if callers:
            draft.starts = [start for start in draft.starts if start not in calls] + [
                start.behind(call.gate & Barrier(only=(f"if {caller.name} calls it",)))
                for caller in callers
                for start in own[caller.stem]
                for call in calls
            ]


def _starts(run: Run, own: list[Start], condition: str, workflows: Workflows) -> list[Start]:
    if run.caller:
        starts = workflows.without_known_calls(run.caller.root.path, run.caller.starts_of_step([]))
    else:
        starts = workflows.without_known_calls(run.workflow.path, own)
    # The compiler adds a condition of its own, which only passes on the check of roles.
    scope = {**run.scope, "needs.pre_activation.outputs.activated": parse_condition("'true'")}
    return narrow(starts, simplify(parse_condition(condition), scope.get))


def _as_compiled(starts: list[Start], lock: Lock | None, folder: Folder) -> list[Start]:
    """The compiler picks the times of a fuzzy schedule, and an old lock may have more events."""
    if lock is None:
        return starts
    compiled, events = starts_of(lock.head["on"], folder), {start.event for start in starts}
    written = [start for start in starts if start.event == "schedule"]
    crons = [start for start in compiled if start.event == "schedule"]
    added = [start for start in compiled if start.event not in events]
    extra = sorted({start.event for start in added} - {"workflow_dispatch", "workflow_call"})
    if starts and extra:
        message = f"the lock also runs on {listed(map(quoted, extra))}, which this file does not name"
        folder.warn(starts[0].span, message, _COMPILE, STALE_LOCK)
    elif {start.cron for start in written if start.cron} - {start.cron for start in crons} or (
        written and not crons
    ):
        folder.warn(written[0].span, "the lock has another schedule than this file", _COMPILE, STALE_LOCK)
    if not lock.refuses_forks:
        starts = [start._replace(gate=start.gate._replace(own_branch=False)) for start in starts]
    timed = [cron._replace(span=written[0].span) for cron in crons] if written else []
    return [*timed, *(start for start in starts if start.event != "schedule"), *added]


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


def _outputs(definition: Definition, lock: Lock | None, folder: Folder) -> list[SafeOutput]:
    """Where the two differ, both count: the lock's run now, and the source's will."""
    written, compiled = outputs_of_source(definition), outputs_of_lock(lock) if lock else None
    if compiled is None:
        # An import that was not read may hold an output, and then there is no default.
        # Nor did the compilers from before safe outputs add one.
        has_default = not definition.missing and (lock is None or lock.reads_only)
        return [output for output in written if has_default or not output.is_default]
    running = {output.destination for output in compiled}
    written = [output for output in written if not output.is_default or output.destination in running]
    meant = {output.destination for output in written}
    only_compiled = [output for output in compiled if output.destination not in meant]
    only_written = [output for output in written if output.destination not in running]
    if only_written or (only_compiled and not definition.missing):
        span: Span = only_written[0].span if only_written else definition.first("safe-outputs").span
        names = sorted({quoted(output.name) for output in (*only_written, *only_compiled)})
        folder.warn(span, f"this file and its lock differ in {listed(names)}", _COMPILE, STALE_LOCK)
    return [*written, *only_compiled]


def _shared_settings(definition: Definition) -> dict[str, object]:
    """Those that hold for every output. Older workflows give the token at the top."""
    keys = ("staged", "github-token", "github-app", "app")
    return {key: (definition.first("safe-outputs", key) or definition.first(key)).data for key in keys}


def _add_outputs(draft: Draft, outputs: list[SafeOutput], shared: object) -> None:
    threads = {start.area for start in draft.starts if start.area in op.THREADS}
    draft.uses += [use for output in outputs for use in uses_of_output(output, shared, threads)]
    draft.calls = [stem for output in outputs if output.name == "call-workflow" for stem in output.workflows]


def _agent(definition: Definition, lock: Lock | None, scope: Scope) -> Agent:
    def setting(*places: tuple[str, ...]) -> str:
        return fill(next((text for keys in places if (text := definition.first(*keys).text)), ""), scope)

    def credits(key: str, variable: str) -> int | None:
        text = (setting((key,)) or (lock.setting(variable) if lock else "")).upper()
        return whole_number(text.replace("K", "000").replace("M", "000000"))

    usual_engine = lock.setting("INFO_ENGINE_ID") if lock else "copilot"
    limits = Limits(
        minutes=whole_number(setting(("timeout-minutes",), ("timeout_minutes",)) or _USUAL_MINUTES),
        turns=whole_number(setting(("max-turns",), ("engine", "max-turns"), ("max-runs",))),
        credits=credits("max-ai-credits", "MAX_AI_CREDITS"),
        daily_credits=credits("max-daily-ai-credits", "MAX_DAILY_AI_CREDITS"),
        until=_until(setting(("on", "stop-after")), lock),
    )
    return Agent(
        name=_ENGINES.get(setting(("engine",), ("engine", "id")) or usual_engine, ""),
        span=definition.main.frontmatter["on"].span,
        prompt=definition.prompt,
        model=setting(("engine", "model"), ("model",)),
        tools=tools_of(definition),
        limits=limits,
        uses=list(uses_of_tools(definition, lock is None or lock.reads_only)),
    )


def _until(written: str, lock: Lock | None) -> str | None:
    """A time such as `+7d` counts from compiling, so only the lock has its date."""
    return ((lock and lock.setting("STOP_TIME")) or written) if written else None
