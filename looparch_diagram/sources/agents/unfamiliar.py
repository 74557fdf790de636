"""Actions, workflows and programs that look like agents. Only their tokens say what they may do."""

import re

from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.github.actions.commands import MODEL_ENDPOINT
from looparch_diagram.sources.github.actions.effects import given_token, uses_of
from looparch_diagram.sources.github.actions.jobs import LOCK_SUFFIX, Job
from looparch_diagram.sources.github.actions.scripts import SOURCE_FILE, program_text
from looparch_diagram.sources.github.actions.starts import Barrier, Who
from looparch_diagram.sources.github.actions.steps import Step, local_path
from looparch_diagram.sources.github.actions.tokens import VARIABLES, Holder, Token
from looparch_diagram.sources.github.actions.uses import powers
from looparch_diagram.sources.github.draft import Agent
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.shell.options import Options
from looparch_diagram.sources.shell.parser import Command
from looparch_diagram.words import quoted

_MODEL_KEY = re.compile(
    r"(?:anthropic|claude|openai|codex|gemini|cursor|copilot|openrouter|deepseek|mistral|groq|llm|factory)"
    r"[\w.-]{0,30}(?:key|token)",
    re.IGNORECASE,
)
_AGENT = "claude|codex|gemini|opencode|copilot|cursor|openhands|aider|devin|droid|jules|goose|pr-agent"
_NAMED_FOR_AN_AGENT = re.compile(rf"(?<![a-z])(?:{_AGENT})(?![a-z])")
_NAMED_FOR_AI = re.compile(
    rf"(?<![a-z])(?:{_AGENT}|(?:gen)?ai|agents?|llm|openai|review(?:er)?|triage)(?![a-z])|gpt"
)
_NAMED_FOR_CHORES = re.compile(
    r"(?<![a-z])(?:setup|install|(?:py|vi)?tests?|e2e|evals?|bench(?:marks?)?|examples?|build|deploy|release|publish)(?![a-z])"
)
_PROGRAM = re.compile(rf"{SOURCE_FILE.pattern}|^python3? -m|^(?:{_AGENT}) (?:run|exec)")
_USES_A_MODEL = re.compile(
    r"^[ \t]*(?:import|from) (?:anthropic|openai|claude_\w+_sdk|litellm|google(?:\.| import )gen)"
    r"""|(?:from |require\()["'](?:@anthropic-ai/|@?openai\b|@google/gen|@ai-sdk/|@github/copilot-sdk)"""
    rf"|{MODEL_ENDPOINT.pattern}",
    re.MULTILINE,
)
_PROMPTS = ("prompt", "direct_prompt", "prompt-file", "prompt_file", "instructions", "instruction", "task")


def unfamiliar_agent(step: Step) -> Agent | None:
    if local_path(step.value["uses"].text, step.folder) is not None:
        return None
    # A key that the whole job has says little of a step that is not named for an agent.
    around = " ".join(step.env) if _NAMED_FOR_AN_AGENT.search(step.action) else ""
    has_key = _MODEL_KEY.search(step.value["with"].written + step.value["env"].written + around)
    has_prompt = step.input(*_PROMPTS)
    is_named = _NAMED_FOR_AI.search(step.action) and not _NAMED_FOR_CHORES.search(step.action)
    if sum(map(bool, (has_key or _has_github_models(step), has_prompt, is_named))) < 2:
        return None
    agent = _unread(step.action, step.span, given_token(step) or step.tokens.own, step.folder)
    agent.prompt, agent.model = step.input("prompt", "direct_prompt", "instructions"), step.input("model")
    return agent


def unfamiliar_program(step: Step) -> Agent | None:
    """A model's key alone usually means tests, so something else must point to an agent too."""
    has_key = any(map(_MODEL_KEY.search, step.env))
    if not (has_key or _has_github_models(step)):
        return None
    writes = any(use.operation.kind == "act" for use in powers(step.token, step.span, ""))
    own_settings = step.value["env"].written
    is_equipped = writes and _MODEL_KEY.search(own_settings) and re.search("|".join(VARIABLES), own_settings)
    about = f"{step.folder.path_of(step.span).rpartition('/')[2]} {step.value['name'].text}"
    for command, span in step.commands:
        if command.is_question or _NAMED_FOR_CHORES.search(f"{about} {' '.join(command.words[:4])}".lower()):
            continue
        options = Options(command.words[1:])
        has_prompt = has_key and options.has("--prompt", "--prompt-file")
        if has_prompt or (is_equipped and _PROGRAM.search(" ".join(command.words[:2]))):
            agent = _unread(_short_name(command), span, step.token, step.folder)
            agent.prompt, agent.model = options.value("--prompt"), options.value("--model")
            agent.barrier = Barrier()
            return agent
        if _USES_A_MODEL.search(program_text(command, step.source)):
            name = _short_name(command)
            return Agent(
                span=span,
                uses=uses_of(step),
                needs_a_write=True,
                unknown=[f"It runs {quoted(name)}, which calls a model. What else that does was not read."],
            )
    return None


def _has_github_models(step: Step) -> bool:
    """It takes the workflow's token for a key."""
    return "models" in (step.tokens.own.grants or {})


def _short_name(command: Command) -> str:
    words = command.written.split()
    return " ".join(words[: 3 if "-m" in words[:2] else 2])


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
        barrier=Barrier(Who.UNKNOWN),
        uses=powers(token, span, "an unread agent"),
        unknown=[f"It runs {quoted(name)}, whose tools and checks were not read."],
    )
