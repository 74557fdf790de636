"""Which of a job's starts reach an agent in one of its steps."""

import re
from collections.abc import Collection

from looparch_diagram.sources.agents.vendors import KEY
from looparch_diagram.sources.github.actions.job_starts import starts_of_step
from looparch_diagram.sources.github.actions.jobs import Job
from looparch_diagram.sources.github.actions.starts import (
    COMMENT_EVENTS,
    LABEL,
    Barrier,
    Start,
    Who,
    label_barrier,
)
from looparch_diagram.sources.github.actions.steps import Step
from looparch_diagram.sources.github.draft import Agent
from looparch_diagram.sources.github.syntax.expressions import names_in

_OPENS_A_MODEL = re.compile(
    r"api.?key|_key\b|oauth|anthropic|claude|openai|codex|gemini|cursor|copilot|openrouter|llm|model|aws|azure",
    re.IGNORECASE,
)


def starts_of_agent(job: Job, steps: list[Step], agent: Agent) -> list[Start]:
    """The starts that reach the agent. `steps` end with the agent's. A call that was not read has none."""
    passed = {name: value.text for name, value in job.value["secrets"].entries.items()}
    given = {**steps[-1].env, **steps[-1].inputs} if steps else passed
    secrets = [f"{name} {text}" for name, text in given.items() if _is_a_secret(text)]
    starts = without_forks(starts_of_step(job, steps), secrets)
    return [each for start in starts for each in _with_mentions(start.behind(agent.barrier), agent)]


def without_forks(starts: list[Start], secrets: Collection[str]) -> list[Start]:
    """A pull request from a fork gets no secrets. That stops an agent whose key is one, and maybe others."""
    has_key = any(_OPENS_A_MODEL.search(secret) or KEY.search(secret.lower()) for secret in secrets)
    barrier = Barrier(Who.UNKNOWN if secrets else Who.ANYONE, own_branch=has_key)
    return [start.behind(barrier) if start.event == "pull_request" else start for start in starts]


def _is_a_secret(text: str) -> bool:
    """Not if the workflow's own token, or a text, can stand in for it."""
    named = names_in(text)
    has_fallback = {"github.token", "secrets.github_token"} & {*named} or re.search(r"\|\| *'[^']", text)
    return not has_fallback and any(name.startswith("secrets.") for name in named)


def _with_mentions(start: Start, agent: Agent) -> list[Start]:
    if agent.label and start.action == "labeled" and not start.barrier.texts_for(LABEL):
        return [start.behind(label_barrier([agent.label]))]
    has_text = start.event in COMMENT_EVENTS or start.action in ("opened", "edited")
    if not agent.mentions or start.barrier.command or not has_text or start.event in agent.unprompted_on:
        return [start]
    return [start.behind(Barrier(command=mention)) for mention in agent.mentions]
