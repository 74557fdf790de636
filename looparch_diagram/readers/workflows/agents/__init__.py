"""Tells which agent a step runs. To add one, give it a row here and a function that describes its run."""

import re
from collections.abc import Callable

from looparch_diagram.readers.workflows.actions.steps import Located, Step
from looparch_diagram.readers.workflows.agents import claude, codex, gemini, opencode, others
from looparch_diagram.readers.workflows.agents.unfamiliar import (
    remote_agent,
    unfamiliar_agent,
    unfamiliar_program,
)
from looparch_diagram.readers.workflows.draft import Agent

__all__ = ["agents_of", "remote_agent"]

# By a pattern for the action's name, which leaves the owner open so that forks count.
_ACTIONS: dict[str, Callable[[Step], Agent]] = {
    r"claude-code-base-action$|claude-code-action/base-action$": claude.base_action,
    r"claude-code-action$": claude.action,
    r"claude-code-security-review$": others.security_review,
    r"codex-action$": codex.action,
    r"(run-gemini-cli|gemini-cli-action|qwen-code-action)$": gemini.action,
    r"/opencode/github$|^ask-bonk/ask-bonk/github$": opencode.action,
    r"/ai-inference$": others.inference,
    r"^github/ai-moderator$": others.moderator,
    r"^github/ai-assessment-comment-labeler$": others.assessment,
}
# By the program, or the package that `npx` runs. A function gives nothing for `--version`, `login` and so on.
_PROGRAMS: dict[str, Callable[[Step, Located], Agent | None]] = {
    "claude": claude.command,
    "claude-code": claude.command,
    "codex": codex.command,
    "gemini": gemini.command,
    "gemini-cli": gemini.command,
    "qwen": gemini.command,
    "opencode": opencode.command,
    "opencode-ai": opencode.command,
    "copilot": others.copilot,
    "cursor-agent": others.cursor,
    "agent": others.cursor,
    "aider": others.aider,
}
_ANY_PROGRAM = re.compile(rf"\b(?:{'|'.join(_PROGRAMS)})(?:[@\s\"']|\.js|$)")


def agents_of(step: Step) -> list[Agent]:
    if not step.action:
        return _in_script(step)
    if step.action.startswith(("./", "$/")):
        return []
    describe = next(
        (found for name, found in _ACTIONS.items() if re.search(name, step.action)), unfamiliar_agent
    )
    agent = describe(step)
    return [agent] if agent else []


def _in_script(step: Step) -> list[Agent]:
    agents = []
    for located in step.commands if step.may_name(_ANY_PROGRAM) else ():
        describe = _PROGRAMS.get(located.command.program.partition("@")[0].removesuffix(".js"))
        is_question = {"--version", "--help", "-h"} & {*located.command.words}
        if describe and not is_question and (agent := describe(step, located)):
            agents.append(agent)
    if not agents and (agent := unfamiliar_program(step)):
        agents.append(agent)
    return agents
