"""The agents that take only a few lines each."""

import re

from looparch_diagram.sources.agents.tools import Toolbox, open_shell_of, shell_rule, split_tools
from looparch_diagram.sources.github.actions import operations as op
from looparch_diagram.sources.github.actions.commands import MODEL_ENDPOINT
from looparch_diagram.sources.github.actions.effects import given_token
from looparch_diagram.sources.github.actions.operations import Area
from looparch_diagram.sources.github.actions.steps import Located, Step
from looparch_diagram.sources.github.actions.uses import Use, permitted, powers
from looparch_diagram.sources.github.draft import Agent
from looparch_diagram.sources.shell.options import Options
from looparch_diagram.sources.shell.parser import program_name

# By the program: the agent's name, and the words of which one makes it run unattended.
WITH_A_SHELL = {
    "amp": ("Amp", ("-x", "--execute")),
    "auggie": ("Auggie", ("-p", "--print")),
    "cline": ("Cline", ("-y", "--yolo")),
    "cn": ("Continue", ("-p", "--print", "remote")),
    "droid": ("Droid", ("exec",)),
    "goose": ("goose", ("run",)),
    "kiro-cli": ("Kiro", ("--no-interactive",)),
    "openhands": ("OpenHands", ("--headless",)),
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
    return Agent(name="Claude's security review", span=step.span, model=step.input("claude-model"), uses=uses)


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
    uses = permitted(operations, given_token(step) or step.tokens.own, step.span)
    return Agent(name="AI moderator", span=step.span, tools={}, uses=uses)


def assessment(step: Step) -> Agent:
    switches = {"suppress_labels": op.LABEL, "suppress_comments": op.COMMENT}
    token = given_token(step) or step.tokens.own
    uses = [Use(each, step.span, token) for name, each in switches.items() if step.input(name) != "true"]
    return Agent(name="AI assessment", span=step.span, model=step.input("model"), tools={}, uses=uses)


def copilot(step: Step, located: Located) -> Agent | None:
    options = Options(located.command.words[1:], _COPILOT_ALLOWS_ALL, _COPILOT_LISTS)
    # AWS has a `copilot` too, whose commands all start with a verb.
    has_verb = re.fullmatch("[a-z]+", "".join(located.command.words[1:2]))
    if has_verb or not options.has("-p", "--prompt", "--allow-tool", *_COPILOT_ALLOWS_ALL):
        return None
    prompt = options.value("-p", "--prompt") or located.command.input
    agent = Agent(name="Copilot CLI", span=located.span, prompt=prompt, model=options.value("--model"))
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


def with_a_shell(step: Step, located: Located) -> Agent | None:
    """An agent whose options are not read, so that its shell is taken to be open."""
    words = located.command.words
    name, signs = WITH_A_SHELL[program_name(words[0])]
    if not any(sign in (words if sign.startswith("-") else words[1:2]) for sign in signs):
        return None
    return Agent(
        name=name,
        span=located.span,
        prompt=next((word for word in words[1:] if " " in word), located.command.input),
        model=Options(words).value("--model"),
        uses=open_shell_of(step, located),
        unknown=["Its tools were not read, so an open shell is assumed."],
    )


def gh_models(_step: Step, located: Located) -> Agent | None:
    if located.command.words[1:3] != ("models", "run"):
        return None
    model, prompt, *_ = [*Options(located.command.words[3:]).positional, "", ""]
    prompt = prompt or located.command.input
    return Agent(name="GitHub Models", span=located.span, prompt=prompt, model=model, tools={})


def model_request(_step: Step, located: Located) -> Agent | None:
    if not any(map(MODEL_ENDPOINT.search, located.command.words)):
        return None
    return Agent(name="a model through its API", span=located.span, tools={}, needs_a_write=True)
