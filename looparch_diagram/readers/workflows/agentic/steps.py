"""The ordinary steps and jobs that an agentic workflow holds: what they read for it and write for it."""

from collections.abc import Iterator

from looparch_diagram.readers.workflows.actions.commands import effects_of_javascript
from looparch_diagram.readers.workflows.actions.effects import uses_of
from looparch_diagram.readers.workflows.actions.steps import Setting, steps_of
from looparch_diagram.readers.workflows.actions.tokens import Holder, Token, granted
from looparch_diagram.readers.workflows.actions.uses import Use
from looparch_diagram.readers.workflows.agentic.definition import Definition
from looparch_diagram.readers.workflows.folder import Folder
from looparch_diagram.readers.workflows.syntax.evaluation import Scope
from looparch_diagram.readers.workflows.syntax.values import Value

_BEFORE = ("pre-steps", "steps", "pre-agent-steps")
_AFTER_THE_AGENT = {"agent", "safe_outputs", "detection", "conclusion"}


def uses_of_steps(definition: Definition, scope: Scope, folder: Folder) -> Iterator[Use]:
    setting = Setting(scope, {}).with_env(definition.first("env"))
    agents_token = Token(Holder.WORKFLOW, granted(definition.first("permissions")) or {})

    def uses(steps: Value, job: Value | None = None) -> list[Use]:
        token = Token(Holder.WORKFLOW, granted(job["permissions"]) or {}) if job else agents_token
        around = setting.with_env(job["env"]) if job else setting
        return [use for step in steps_of(steps, around, token, folder) for use in uses_of(step)]

    before = [use for key in _BEFORE for steps in definition.each(key) for use in uses(steps)]
    after = [use for steps in definition.each("post-steps") for use in uses(steps)]
    for job in definition.merged("jobs").values():
        (after if _AFTER_THE_AGENT & {*job["needs"].texts} else before).extend(uses(job["steps"], job))
    for job in definition.merged("safe-outputs", "jobs").values():
        after += uses(job["steps"], job)
    for step in (
        *definition.each("safe-outputs", "steps"),
        *definition.merged("safe-outputs", "actions").values(),
    ):
        after += uses(step)
    yield from (use for use in before if use.operation.kind == "observe" and not use.assumed)
    yield from (use for use in after if use.operation.kind == "act")

    # The agent calls these itself, so both what they read and what they write count.
    scripts = definition.merged("mcp-scripts") | definition.merged("safe-inputs")
    for script in (scripts | definition.merged("safe-outputs", "scripts")).values():
        yield from uses(script)
        for call, effect in effects_of_javascript(script["script"].text).items():
            yield from (
                Use(operation, script["script"].span_of(call)) for operation in effect.operations or ()
            )


def text_before_the_agent(definition: Definition) -> str:
    return "\n".join(value.written for value in (*definition.each("jobs"), *definition.each("on", "steps")))
