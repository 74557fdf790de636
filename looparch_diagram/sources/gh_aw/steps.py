"""The ordinary steps and jobs that an agentic workflow holds: what they read for it and write for it."""

from collections.abc import Iterable, Iterator

from looparch_diagram.sources.gh_aw.definition import Definition
from looparch_diagram.sources.github.actions.effects import reads_of, uses_of, writes_of
from looparch_diagram.sources.github.actions.javascript import effects_of_javascript
from looparch_diagram.sources.github.actions.job_steps import Setting, steps_of
from looparch_diagram.sources.github.actions.steps import Step
from looparch_diagram.sources.github.actions.tokens import Holder, Token, granted
from looparch_diagram.sources.github.actions.uses import Use
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.github.syntax.evaluation import Scope
from looparch_diagram.sources.github.syntax.values import Value

_BEFORE = ("pre-steps", "steps", "pre-agent-steps")
_AFTER_THE_AGENT = ("agent", "safe_outputs", "detection", "conclusion")


def uses_of_steps(definition: Definition, scope: Scope, folder: Folder) -> Iterator[Use]:
    setting = Setting(scope, {}).with_env(definition.first("env"))
    agents_token = Token(Holder.WORKFLOW, granted(definition.first("permissions")) or {})

    def steps(values: Iterable[Value], job: Value | None = None) -> list[Step]:
        token = Token(Holder.WORKFLOW, granted(job["permissions"]) or {}) if job else agents_token
        around = setting.with_env(job["env"]) if job else setting
        return [step for value in values for step in steps_of(value, around, token, folder)]

    yield from reads_of(steps(value for key in _BEFORE for value in definition.each(key)))
    jobs, after = definition.merged("jobs"), list(_AFTER_THE_AGENT)
    for earlier in after:
        after += [name for name, job in jobs.items() if name not in after and earlier in job["needs"].texts]
    for name, job in jobs.items():
        # Steps that are added to the agent's own job run before it.
        yield from (writes_of if name in after and name != "agent" else reads_of)(steps([job["steps"]], job))
    for job in definition.merged("safe-outputs", "jobs").values():
        yield from writes_of(steps([job["steps"]], job))
    yield from writes_of(steps([*definition.each("post-steps"), *definition.each("safe-outputs", "steps")]))
    yield from writes_of(steps(definition.merged("safe-outputs", "actions").values()))

    # The agent calls these itself, so both what they read and what they write count.
    scripts = definition.merged("mcp-scripts") | definition.merged("safe-inputs")
    for script in (scripts | definition.merged("safe-outputs", "scripts")).values():
        yield from (use for step in steps([script]) for use in uses_of(step))
        for call, effect in effects_of_javascript(script["script"].text):
            yield from (
                Use(operation, script["script"].span_of(call)) for operation in effect.operations or ()
            )


def texts_before_the_agent(definition: Definition) -> dict[str, str]:
    jobs = {f"needs.{name.lower()}": job.written for name, job in definition.merged("jobs").items()}
    return jobs | {"needs.pre_activation": definition.first("on", "steps").written}
