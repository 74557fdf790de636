"""The agents that take only a few lines each."""

import re
from typing import NamedTuple

from looparch_diagram.sources.agents.settings import model_in
from looparch_diagram.sources.agents.tools import Toolbox, open_shell_of, shell_rule, split_tools
from looparch_diagram.sources.agents.vendors import MODEL
from looparch_diagram.sources.github.actions import operations as op
from looparch_diagram.sources.github.actions.commands import GATEWAY, MODEL_ENDPOINT
from looparch_diagram.sources.github.actions.effects import action_token
from looparch_diagram.sources.github.actions.operations import Area, Operation
from looparch_diagram.sources.github.actions.starts import write_access
from looparch_diagram.sources.github.actions.steps import Located, Step
from looparch_diagram.sources.github.actions.tokens import APP_GRANTS, Holder, Token
from looparch_diagram.sources.github.actions.uses import Use, permitted, powers
from looparch_diagram.sources.github.draft import Agent
from looparch_diagram.sources.shell.options import Options

_MODEL_IN_PAYLOAD = re.compile(rf"""(?:--arg model|"model\\?":)\W{{1,4}}{MODEL.pattern}""")


class Action(NamedTuple):
    """An agent's action whose tools are not read, so that it may also do whatever its token allows."""

    name: str
    operations: tuple[Operation, ...] = ()
    checks_write_access: bool = False
    has_a_shell: bool = True
    # Unless it is given a token, it trades the job's identity for its app's.
    has_an_app: bool = False

    def describe(self, step: Step) -> Agent:
        token = action_token(step) or (Token(Holder.APP, APP_GRANTS) if self.has_an_app else step.tokens.own)
        agent = Agent(
            name=self.name,
            span=step.span,
            prompt=step.input("prompt", "instructions"),
            model=model_in({**step.inputs, **step.env}),
            uses=permitted(self.operations, token, step.span),
        )
        shell = Toolbox(step, token).open_shell(step.span)
        agent.uses += shell if self.has_a_shell else powers(token, step.span, self.name)
        if self.checks_write_access:
            agent.barrier = write_access(step.input("allowed_non_write_users"), step.input("allowed_bots"))
        return agent


class Cli(NamedTuple):
    """An agent's command whose options are not read, so that its shell is taken to be open."""

    name: str
    # A pattern for the arguments with which it runs unattended.
    unattended: str
    has_a_shell: bool = True

    def describe(self, step: Step, located: Located) -> Agent | None:
        command = located.command
        if not re.match(rf"(?:{self.unattended})(?:[ =]|$)", " ".join(command.words[1:]), re.DOTALL):
            return None
        options = Options(command.words)
        file = options.value("-f", "--file", "-i", "--instructions", "--instruction-file")
        prompt = next((word for word in command.words[1:] if " " in word), "")
        agent = Agent(
            name=self.name,
            span=located.span,
            prompt=prompt or step.file(file) or command.input,
            model=options.value("-m", "--model") or model_in(command.variables),
        )
        if self.has_a_shell:
            agent.uses = open_shell_of(step, located)
            agent.unknown.append("Its tools were not read, so an open shell is assumed.")
        else:
            agent.tools, agent.needs_a_write = {}, True
        return agent


_ON_PULL_REQUESTS = (
    op.reading(Area.PULL_REQUESTS, "reads the diff"),
    op.REVIEW,
    op.COMMENT.on(Area.PULL_REQUESTS),
    op.EDIT.on(Area.PULL_REQUESTS),
)
ACTIONS = {
    r"/pr-agent(:|$)": Action("PR-Agent", _ON_PULL_REQUESTS, has_a_shell=False),
    r"/junie-github-action$": Action("Junie", (op.COMMENT, op.PUSH, op.OPEN_PULL_REQUEST), True),
    r"/droid-action$": Action("Droid", _ON_PULL_REQUESTS, True, has_an_app=True),
    r"/(oz|warp)-agent-action$": Action("Warp"),
}
_PRINTS = "(?:.* )?(?:-p|--print|--prompt)"
PROGRAMS = {
    "amp": Cli("Amp", "(?:.* )?(?:-x|--execute)"),
    "auggie": Cli("Auggie", _PRINTS),
    "cline": Cli("Cline", "(?:.* )?(?:-y|--yolo)"),
    "cn": Cli("Continue", f"{_PRINTS}|remote"),
    "codebuddy": Cli("CodeBuddy", _PRINTS),
    "crush": Cli("Crush", "run"),
    "droid": Cli("Droid", "exec"),
    "goose": Cli("goose", "run"),
    "iflow": Cli("iFlow", _PRINTS),
    "kimi": Cli("Kimi", _PRINTS),
    "kiro-cli": Cli("Kiro", "(?:.* )?--no-interactive"),
    "openhands": Cli("OpenHands", "(?:.* )?--headless"),
    "oz": Cli("Warp", "agent run(?:-cloud)?"),
    "pi": Cli("pi", _PRINTS),
    "q": Cli("Amazon Q", "chat"),
    "vibe": Cli("Mistral Vibe", _PRINTS),
    **dict.fromkeys(("kilo", "kilocode"), Cli("Kilo Code", "run|(?:.* )?--auto")),
    "llm": Cli("LLM", r"(?!(?:install|keys|models|plugins|logs|aliases|templates|embed\S*)\b).*", False),
    "ollama": Cli("Ollama", "run", False),
    "aws": Cli("Bedrock", "bedrock-runtime", False),
}
_COPILOT_LISTS = (
    "--allow-tool",
    "--deny-tool",
    "--allow-url",
    "--deny-url",
    "--add-dir",
    "--available-tools",
)
_COPILOT_ALLOWS_ALL = ("--allow-all-tools", "--allow-all", "--yolo")
_CURSOR_SWITCHES = ("-p", "--print", "-f", "--force", "--yolo", "--trust", "--approve-mcps")


def security_review(step: Step) -> Agent:
    operations = [op.reading(Area.PULL_REQUESTS, "reads the diff")]
    if step.input("comment-pr") != "false":
        operations.append(op.REVIEW)
    uses = permitted(operations, step.tokens.own, step.span)
    return Agent(name="Claude Code", span=step.span, model=step.input("claude-model"), uses=uses)


def inference(step: Step) -> Agent:
    """One call of a model, with no tools unless they are switched on."""
    agent = Agent(name="GitHub Models", span=step.span, model=step.input("model"), tools={})
    system = step.file(step.input("system-prompt-file")) or step.input("system-prompt")
    prompt = step.file(step.input("prompt-file")) or step.input("prompt")
    agent.prompt = f"{system}\n\n{prompt}" if prompt else ""
    if step.input("prompt-file").endswith((".prompt.yml", ".prompt.yaml")) and prompt:
        file = step.folder.yaml(step.path(step.input("prompt-file")))
        agent.prompt = (
            "\n\n".join(message["content"].text for message in file["messages"].items) if file else ""
        )
        agent.model = (file["model"].text if file else "") or agent.model
    tools = dict.fromkeys(_copilot_tools([step.input("copilot-allow-tools")]), step.span)
    agent.uses = Toolbox(step, step.token).uses(tools)
    if step.input("enable-github-mcp") == "true":
        tools["mcp__github"] = step.span_of("enable-github-mcp")
        token = step.tokens.named_by(step.input("github-mcp-token", "token")) or step.tokens.own
        reach = powers(token, tools["mcp__github"], "GitHub's MCP server")
        agent.uses += [use for use in reach if use.operation.kind == "observe"]
    agent.tools = tools
    return agent


def moderator(step: Step) -> Agent:
    operations = [] if step.input("dry-run") == "true" else [op.LABEL, op.HIDE_COMMENT]
    uses = permitted(operations, action_token(step) or step.tokens.own, step.span)
    return Agent(name="GitHub Models", span=step.span, tools={}, uses=uses)


def assessment(step: Step) -> Agent:
    switches = {"suppress_labels": op.LABEL, "suppress_comments": op.COMMENT}
    token = action_token(step) or step.tokens.own
    uses = [Use(each, step.span, token) for name, each in switches.items() if step.input(name) != "true"]
    return Agent(name="GitHub Models", span=step.span, model=step.input("model"), tools={}, uses=uses)


def copilot(step: Step, located: Located) -> Agent | None:
    options = Options(located.command.words[1:], _COPILOT_ALLOWS_ALL, _COPILOT_LISTS)
    # AWS has a `copilot` too, whose commands all start with a verb.
    has_verb = re.fullmatch("[a-z]+", "".join(located.command.words[1:2]))
    if has_verb or not options.has("-p", "--prompt", "--allow-tool", *_COPILOT_ALLOWS_ALL):
        return None
    prompt = options.value("-p", "--prompt") or located.command.input
    agent = Agent(
        name="Copilot",
        span=located.span,
        prompt=prompt,
        model=options.value("--model") or located.command.variables.get("COPILOT_MODEL", ""),
    )
    allows_all = options.has(*_COPILOT_ALLOWS_ALL) or located.command.variables.get("COPILOT_ALLOW_ALL")
    if allows_all or options.has_unknown(expected=0):
        agent.uses = open_shell_of(step, located)
    else:
        agent.tools = dict.fromkeys(["Read", *_copilot_tools(options.values("--allow-tool"))], located.span)
        agent.uses = Toolbox(step, step.token_of(located.command)).uses(agent.tools)
    return agent


def _copilot_tools(written: list[str]) -> list[str]:
    """It writes `shell(git push)`, `write`, `url` and `SERVER(tool)`."""
    tools = []
    for tool in split_tools(written):
        name, _, argument = tool.removesuffix(")").partition("(")
        built_in = {"shell": shell_rule(argument), "write": "Edit", "url": "WebFetch", "read": "Read"}
        tools.append(built_in.get(name) or f"mcp__{name}__{argument}".removesuffix("__"))
    return tools


def cursor(step: Step, located: Located) -> Agent | None:
    command = located.command
    options = Options(command.words[1:], _CURSOR_SWITCHES)
    prompt = next(iter(options.positional), "") or command.input
    # Many programs are called `agent`.
    is_cursor = command.program == "cursor-agent" or "cursor" in step.value.source.text.lower()
    if not is_cursor or not (options.has(*_CURSOR_SWITCHES) or " " in prompt):
        return None
    model = options.value("-m", "--model")
    return Agent(
        name="Cursor", span=located.span, prompt=prompt, model=model, uses=open_shell_of(step, located)
    )


def aider(step: Step, located: Located) -> Agent | None:
    """It edits and commits, and leaves the push to a later step."""
    options = Options(located.command.words[1:])
    if not options.has("-m", "--message", "-f", "--message-file"):
        return None
    prompt = options.value("-m", "--message") or step.file(options.value("-f", "--message-file")) or ""
    return Agent(name="aider", span=located.span, prompt=prompt, model=options.value("--model"))


def gh_models(_step: Step, located: Located) -> Agent | None:
    if located.command.words[1:3] != ("models", "run"):
        return None
    model, prompt, *_ = [*Options(located.command.words[3:]).positional, "", ""]
    prompt = prompt or located.command.input
    return Agent(name="GitHub Models", span=located.span, prompt=prompt, model=model, tools={})


def model_request(step: Step, located: Located) -> Agent | None:
    """A request to a model's API, to a gateway, or with a payload that its script gives a model's name."""
    words = located.command.words
    sends = any(word.startswith(("-d", "--data", "--json", "-F", "--post-")) for word in words)
    is_own_model = sends and (any(map(GATEWAY.search, words)) or _MODEL_IN_PAYLOAD.search(step.script))
    if not (is_own_model or any(map(MODEL_ENDPOINT.search, words))):
        return None
    return Agent(name="Model API", span=located.span, tools={}, needs_a_write=True)
