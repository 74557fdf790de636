"""Tells which agent a step runs, by its name. `evidence` finds those that are not listed here.

To add one, give it a row in `others`. One with settings to read gets a function, and a row here.
"""

import re
from collections.abc import Callable
from itertools import dropwhile

from looparch_diagram.sources.agents import claude, codex, gemini, opencode, others
from looparch_diagram.sources.agents.evidence import remote_agent, suspects
from looparch_diagram.sources.agents.tools import ordered_by
from looparch_diagram.sources.github.actions.commands import MODEL_ENDPOINT, is_local
from looparch_diagram.sources.github.actions.jobs import Job
from looparch_diagram.sources.github.actions.steps import Located, Step
from looparch_diagram.sources.github.draft import Agent
from looparch_diagram.sources.github.syntax.evaluation import TooLargeError
from looparch_diagram.sources.shell.parser import Command, program_name

__all__ = [
    "agents_in",
    "agents_of",
    "commands_after_agents",
    "is_agent_action",
    "names_an_agent",
    "remote_agent",
]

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
    **{name: row.describe for name, row in others.ACTIONS.items()},
}
# By the program, or the package that `npx` runs. A function gives nothing for `login` and the like.
_PROGRAMS: dict[str, Callable[[Step, Located], Agent | None]] = {
    **dict.fromkeys(("claude", "claude-code"), claude.command),
    "codex": codex.command,
    **dict.fromkeys(("gemini", "gemini-cli", "qwen", "qwen-code"), gemini.command),
    **dict.fromkeys(("opencode", "opencode-ai"), opencode.command),
    "copilot": others.copilot,
    **dict.fromkeys(("cursor-agent", "agent"), others.cursor),
    **dict.fromkeys(("aider", "aider-chat"), others.aider),
    **{name: row.describe for name, row in others.PROGRAMS.items()},
    "gh": others.gh_models,
    **dict.fromkeys(("curl", "wget"), others.model_request),
}
# Behind a program that is not known, such as `docker run`, only these plain forms count as an agent.
_UNATTENDED = re.compile(
    r"(?:claude|claude-code|gemini|gemini-cli|qwen|copilot|cursor-agent) (?:-.*? )?"
    r"(?:-p|--print|--prompt)(?: (?![\d:]+(?: |$))|$)"  # With a port, it is Docker's `-p`.
    r"|codex exec |opencode run |aider (?:-.*? )?(?:-m|--message) ",
    re.DOTALL,
)
_NAMES_SOMETHING = ("--name", "--user", "-u", "--filter", "install")
_MOST_WORDS_BEFORE = 100
_MOST_AGENTS = 50


def agents_in(job: Job, steps: list[Step]) -> list[tuple[int, Agent]]:
    """All the agents of a job, each with the position of its step."""
    found = [(at, agent) for at, step in enumerate(steps) for agent in agents_of(step)]
    taken = {at for at, _ in found}
    # Beside a known agent, a key is taken for that agent's.
    found += [
        (at, agent)
        for at, agent in suspects(job, steps)
        if at not in taken and not (taken and agent.needs_a_write)
    ]
    if len(found) > _MOST_AGENTS:
        raise TooLargeError(f"{_MOST_AGENTS} runs of agents in a job")
    if not (found or job.called) and (remote := remote_agent(job)):
        return [(0, remote)]
    for _, agent in found:
        agent.uses += ordered_by(agent.prompt, agent.uses)
    return sorted(found, key=lambda each: each[0])


def agents_of(step: Step) -> list[Agent]:
    """Those that are known by name."""
    if step.script:
        return [agent for located in step.commands if (agent := _agent_in(step, located))]
    if not step.action or step.action.startswith(("./", "$/")):
        return []
    return [describe(step) for name, describe in _ACTIONS.items() if re.search(name, step.action)][:1]


def is_agent_action(action: str) -> bool:
    return any(re.search(name, action) for name in _ACTIONS)


def names_an_agent(text: str) -> bool:
    words = re.findall(r"[a-z-]+", text)
    return any(word in _PROGRAMS for word in words) or MODEL_ENDPOINT.search(text) is not None


def commands_after_agents(step: Step) -> list[Located]:
    """Those of its script that run once an agent has, and are not agents themselves."""
    from_the_first = dropwhile(lambda located: not _agent_in(step, located), step.commands)
    return [located for located in from_the_first if not _agent_in(step, located)]


def _agent_in(step: Step, located: Located) -> Agent | None:
    command = _unwrapped(located.command)
    describe = _PROGRAMS.get(program_name(command.program))
    return describe(step, Located(command, located.span)) if describe and not command.is_question else None


def _unwrapped(command: Command) -> Command:
    """`claude -p` for `docker exec box claude -p`, and `copilot -p` for `gh copilot -p`."""
    words = command.words
    if words[:2] == ("gh", "copilot"):
        return command._replace(words=tuple(word for word in words[1:] if word != "--"))
    if program_name(words[0]) in _PROGRAMS or is_local(command) or command.program == "git":
        return command
    for at, word in enumerate(words[1:_MOST_WORDS_BEFORE], 1):
        if (name := program_name(word)) in _PROGRAMS and words[at - 1] not in _NAMES_SOMETHING:
            inner = (name, *(each for each in words[at + 1 :] if each != "--"))
            if _UNATTENDED.match(" ".join(inner)):
                return command._replace(words=inner)
    return command
