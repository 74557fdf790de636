"""OpenAI's Codex. Its sandbox usually has no network, so later steps do most of its writing."""

import tomllib
from contextlib import suppress

from looparch_diagram.sources.agents.checks import write_access
from looparch_diagram.sources.agents.tools import Toolbox, open_shell_of
from looparch_diagram.sources.github.actions.steps import Located, Step
from looparch_diagram.sources.github.draft import Agent
from looparch_diagram.sources.github.syntax.values import dig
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
# Those that `allow-bots` admits.
_GITHUBS_BOTS = "dependabot[bot],github-actions[bot]"
_OPENS_NETWORK = (*_NO_SANDBOX, "danger-full-access", "network_access=true")


def action(step: Step) -> Agent:
    config: dict[str, object] = {}
    with suppress(tomllib.TOMLDecodeError):
        config = tomllib.loads(step.file(f"{step.input('codex-home') or '.codex'}/config.toml") or "")
    agent = Agent(
        name="Codex",
        span=step.span,
        prompt=step.input("prompt") or step.file(step.input("prompt-file")) or "",
        model=step.input("model") or str(config.get("model", "")),
    )
    # With `*`, it admits bots too.
    if step.input("allow-users") != "*":
        trusted = _GITHUBS_BOTS if step.input("allow-bots") not in ("", "false") else ""
        agent.barrier = write_access(step.input("allow-users"), f"{step.input('allow-bot-users')} {trusted}")
    servers = config.get("mcp_servers")
    toolbox = Toolbox(step, step.token, servers if isinstance(servers, dict) else {})
    span = step.span_of("sandbox", "permission-profile", "codex-args")
    agent.uses = toolbox.uses({f"mcp__{name}": span for name in toolbox.servers})
    if _has_network(step, config):
        agent.uses += toolbox.open_shell(span)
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
    return Agent(
        name="Codex",
        span=located.span,
        prompt=located.command.input if prompt in ("", "-") else prompt,
        model=options.value("-m", "--model"),
        uses=open_shell_of(step, located) if is_unknown or _opens_network(" ".join(words)) else [],
    )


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
    return _opens_network(name) or bool(dig(config, "sandbox_workspace_write", "network_access"))
