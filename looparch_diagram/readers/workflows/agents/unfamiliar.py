"""Actions, workflows and programs that look like agents. Only their tokens say what they may do."""

import re

from looparch_diagram.readers.syntax.span import Span
from looparch_diagram.readers.workflows.actions.effects import given_token
from looparch_diagram.readers.workflows.actions.jobs import LOCK_SUFFIX, Job
from looparch_diagram.readers.workflows.actions.starts import Gate, Who
from looparch_diagram.readers.workflows.actions.steps import Step, local_path
from looparch_diagram.readers.workflows.actions.tokens import VARIABLES, Holder, Token
from looparch_diagram.readers.workflows.actions.uses import powers
from looparch_diagram.readers.workflows.draft import Agent
from looparch_diagram.readers.workflows.folder import Folder
from looparch_diagram.readers.workflows.syntax.options import Options
from looparch_diagram.words import quoted

_MODEL_KEY = re.compile(
    r"(?:anthropic|claude|openai|codex|gemini|cursor|copilot|openrouter|deepseek|mistral|groq|llm|factory)"
    r"[\w.-]{0,30}(?:key|token)",
    re.IGNORECASE,
)
_AGENT = "claude|codex|gemini|opencode|copilot|cursor|openhands|aider|devin|droid|jules|goose|pr-agent"
_NAMED_FOR_AN_AGENT = re.compile(rf"(?<![a-z])(?:{_AGENT})(?![a-z])")
_NAMED_FOR_AI = re.compile(rf"(?<![a-z])(?:{_AGENT}|ai|agents?|llm|openai|review(?:er)?|triage)(?![a-z])|gpt")
_NAMED_FOR_CHORES = re.compile(
    r"(?<![a-z])(?:setup|install|(?:py|vi)?tests?|e2e|evals?|bench(?:marks?)?|examples?|build|deploy|release|publish)(?![a-z])"
)
_PROGRAM = re.compile(rf"\.(?:py|[cm]?js|ts|rb)\b|^python3? -m|^(?:{_AGENT}) (?:run|exec)")
_PROMPTS = ("prompt", "direct_prompt", "prompt-file", "prompt_file", "instructions", "instruction", "task")


def unfamiliar_agent(step: Step) -> Agent | None:
    if local_path(step.value["uses"].text, step.folder) is not None:
        return None
    has_key = _MODEL_KEY.search(step.value["with"].written + step.value["env"].written)
    has_prompt = step.input(*_PROMPTS)
    is_named = _NAMED_FOR_AI.search(step.action) and not _NAMED_FOR_CHORES.search(step.action)
    if sum(map(bool, (has_key, has_prompt, is_named))) < 2:
        return None
    agent = _unread(step.action, step.span, given_token(step) or step.keyring.own, step.folder)
    agent.prompt, agent.model = step.input("prompt", "direct_prompt", "instructions"), step.input("model")
    return agent


def unfamiliar_program(step: Step) -> Agent | None:
    """A model's key alone usually means tests. With a prompt, or a token that may write, it is an agent."""
    if not any(map(_MODEL_KEY.search, step.env)):
        return None
    writes = any(use.operation.kind == "act" for use in powers(step.token, step.span, ""))
    own_settings = step.value["env"].written
    is_equipped = writes and _MODEL_KEY.search(own_settings) and re.search("|".join(VARIABLES), own_settings)
    about = f"{step.folder.path_of(step.span).rpartition('/')[2]} {step.value['name'].text}"
    for command, span in step.commands:
        options = Options(command.words[1:])
        is_chore = _NAMED_FOR_CHORES.search(f"{about} {' '.join(command.words[:4])}".lower())
        runs_a_program = _PROGRAM.search(" ".join(command.words[:2]))
        if not is_chore and (options.has("--prompt", "--prompt-file") or (is_equipped and runs_a_program)):
            agent = _unread(" ".join(command.written.split()[:2]), span, step.token, step.folder)
            agent.prompt, agent.model, agent.gate = (
                options.value("--prompt"),
                options.value("--model"),
                Gate(),
            )
            return agent
    return None


def remote_agent(job: Job) -> Agent | None:
    uses, folder = job.value["uses"], job.run.workflow.folder
    if not uses.text or local_path(uses.text, folder) is not None:
        return None
    name, given = uses.text.partition("@")[0], job.value["with"]
    file = name.rpartition("/")[2].lower()
    has_key = _MODEL_KEY.search(job.value["secrets"].written)
    is_likely = (has_key or _NAMED_FOR_AN_AGENT.search(file)) and not _NAMED_FOR_CHORES.search(file)
    if not (is_likely or file.endswith(LOCK_SUFFIX) or given["prompt"]):
        return None
    agent = _unread(name, uses.span, Token(Holder.WORKFLOW, job.grants), folder)
    agent.prompt, agent.model = given["prompt"].text, given["model"].text
    return agent


def _unread(name: str, span: Span, token: Token | None, folder: Folder) -> Agent:
    message = f"{quoted(name)} seems to run an agent that looparch cannot read, so its links are assumed"
    folder.warn(
        span, message, "say what else it reads and writes with `amend`, in a file that includes this folder"
    )
    return Agent(
        span=span,
        gate=Gate(Who.UNKNOWN),
        uses=powers(token, span, "an unread agent"),
        unknown=[f"It runs {quoted(name)}, whose tools and checks were not read."],
    )
