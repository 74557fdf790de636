"""OpenAI's Codex. Its sandbox usually has no network, so later steps do most of its writing."""

import re

from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.agents.settings import Settings, settings_in
from looparch_diagram.sources.agents.tools import Toolbox
from looparch_diagram.sources.github.actions.starts import write_access
from looparch_diagram.sources.github.actions.steps import Located, Step
from looparch_diagram.sources.github.actions.uses import Use
from looparch_diagram.sources.github.draft import Agent
from looparch_diagram.sources.github.syntax.values import dig, table
from looparch_diagram.sources.shell.options import Options

_NO_SANDBOX = ("--dangerously-bypass-approvals-and-sandbox", "--yolo")
_SWITCHES = (
    *_NO_SANDBOX,
    "--full-auto",
    "--json",
    "--skip-git-repo-check",
    "--ephemeral",
    "--search",
    "-q",
    "--quiet",
)
# The one that `allow-bots` admits.
_GITHUBS_BOT = "github-actions[bot]"
# The model's own search, which no sandbox holds back.
_SEARCHES = re.compile(
    r"--search\b|--enable\W+web_search|web_search(?:_request)?\W+(?:live|cached|true)", re.IGNORECASE
)
_OPENS_NETWORK = (*_NO_SANDBOX, "danger-full-access", "network_access=true")


def action(step: Step) -> Agent:
    config = settings_in(step, f"{step.input('codex-home') or '.codex'}/config.toml")
    agent = Agent(
        name="Codex",
        span=step.span,
        prompt=step.input("prompt") or step.file(step.input("prompt-file")) or "",
        model=step.input("model") or str(dig(config, "model") or ""),
    )
    # With `*`, it admits bots too.
    if step.input("allow-users") != "*":
        trusted = _GITHUBS_BOT if step.input("allow-bots") not in ("", "false") else ""
        agent.barrier = write_access(step.input("allow-users"), f"{step.input('allow-bot-users')} {trusted}")
    span = step.span_of("sandbox", "permission-profile", "codex-args")
    is_open = config is None or _has_network(step, config)
    agent.uses = _reach(Toolbox(step, step.token), config, step.input("codex-args"), is_open, span)
    return agent


def command(step: Step, located: Located) -> Agent | None:
    words = located.command.words[1:]
    options = Options(words, _SWITCHES)
    verb, prompt, *_ = [*options.positional, "", ""]
    if verb not in ("exec", "e", "review"):
        if not options.has("--full-auto", "-q", "--quiet", *_NO_SANDBOX):
            return None
        prompt = verb
    is_unknown = options.has_unknown(expected=2) or "$" in options.value("-s", "--sandbox")
    config, arguments = settings_in(step, ".codex/config.toml"), " ".join(words)
    is_open = is_unknown or config is None or _opens_network(arguments) or _allows_network(config)
    uses = _reach(Toolbox(step, step.token_of(located.command)), config, arguments, is_open, located.span)
    return Agent(
        name="Codex",
        span=located.span,
        prompt=located.command.input if prompt in ("", "-") else prompt,
        model=options.value("-m", "--model"),
        uses=uses,
    )


def _reach(toolbox: Toolbox, config: Settings, arguments: str, has_network: bool, span: Span) -> list[Use]:
    toolbox.servers = table(dig(config, "mcp_servers"))
    tools = [f"mcp__{name}" for name in toolbox.servers]
    tools += ["WebSearch"] if _SEARCHES.search(f"{arguments} {config}") else []
    return toolbox.uses(dict.fromkeys(tools, span)) + (toolbox.open_shell(span) if has_network else [])


def _allows_network(config: dict[str, object]) -> bool:
    is_unconfined = config.get("sandbox_mode") == "danger-full-access"
    return is_unconfined or bool(dig(config, "sandbox_workspace_write", "network_access"))


def _opens_network(arguments: str) -> bool:
    return any(sign in arguments.replace(" = ", "=") for sign in _OPENS_NETWORK)


def _has_network(step: Step, config: dict[str, object]) -> bool:
    if "$" in step.input("sandbox") or _opens_network(f"{step.input('sandbox')} {step.input('codex-args')}"):
        return True
    name = step.input("permission-profile")
    if name and not name.startswith(":"):
        profile = dig(config, "permissions", name)
        inherits = not str(dig(profile, "extends") or ":").startswith(":")
        return profile is None or inherits or bool(dig(profile, "network", "enabled"))
    return _opens_network(name) or _allows_network(config)
