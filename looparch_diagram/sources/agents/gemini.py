"""Google's Gemini CLI, and its forks. The action checks nobody, and approves every tool that is on."""

import re

from looparch_diagram.model.loop import Limits
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.agents.settings import Settings, given_settings, settings_in, warn_ignored
from looparch_diagram.sources.agents.tools import Toolbox, shell_rule
from looparch_diagram.sources.github.actions.steps import Located, Step
from looparch_diagram.sources.github.actions.tokens import Token
from looparch_diagram.sources.github.draft import Agent
from looparch_diagram.sources.github.syntax.values import dig, strings, table, whole_number
from looparch_diagram.sources.shell.options import Options

_TOOLS = {"web_fetch": "WebFetch", "google_web_search": "WebSearch"}
_SWITCHES = ("-y", "--yolo", "-d", "--debug", "-s", "--sandbox")
_SUBCOMMANDS = ("mcp", "extensions", "skills", "hooks")
# Gemini CLI reads each of these flat keys only up to version 0.24, and later only the nested one.
_FLAT_KEYS = {"coreTools": ("tools", "core"), "maxSessionTurns": ("model", "maxSessionTurns")}
_OLD_VERSION = re.compile(r"v?0\.(?:1?\d|2[0-4])\b")


def action(step: Step) -> Agent:
    agent = Agent(
        name="Qwen Code" if "qwen" in step.action else "Gemini CLI",
        span=step.span,
        prompt=_prompt(step, step.input("prompt")),
        model=step.input("gemini_model", "openai_model"),
    )
    written, span = step.input("settings", "settings_json"), step.span_of("settings", "settings_json")
    settings = given_settings(step, written, span, has_comments=True) if written else _of_project(step)
    _configure(agent, step, settings, step.token, span)
    if step.input("extensions"):
        agent.doubt_writes("Its extensions are defined elsewhere, and may add tools.")
    return agent


def command(step: Step, located: Located) -> Agent | None:
    options = Options(located.command.words[1:], _SWITCHES)
    prompt = options.value("-p", "--prompt") or next(iter(options.positional), "") or located.command.input
    approves_all = options.has("-y", "--yolo") or options.value("--approval-mode") == "yolo"
    if prompt in _SUBCOMMANDS or not (
        prompt or approves_all or options.has("-p", "--prompt", "-m", "--model")
    ):
        return None
    name = "Qwen Code" if "qwen" in located.command.words[0] else "Gemini CLI"
    agent = Agent(
        name=name, span=located.span, prompt=_prompt(step, prompt), model=options.value("-m", "--model")
    )
    token = step.token_of(located.command)
    if approves_all or options.has_unknown(expected=0 if options.has("-p", "--prompt") else 1):
        _configure(agent, step, _of_project(step), token, located.span)
    else:
        allowed = [tool for listed in options.values("--allowed-tools") for tool in listed.split(",")]
        agent.uses = Toolbox(step, token).uses(dict.fromkeys(map(_tool, allowed), located.span))
    return agent


def _of_project(step: Step) -> Settings:
    return settings_in(step, ".gemini/settings.json", has_comments=True)


def _prompt(step: Step, written: str) -> str:
    """A prompt such as `/review` names a file of commands."""
    if named := re.match(r"/([\w:-]+)(?:\s|$)", written):
        for folder in (".gemini", ".github"):
            if prompt := dig(
                settings_in(step, f"{folder}/commands/{named[1].replace(':', '/')}.toml"), "prompt"
            ):
                return f"{written}\n\n{prompt}"
    return written


def _configure(agent: Agent, step: Step, settings: Settings, token: Token | None, span: Span) -> None:
    pinned = re.search(r"gemini-cli@(\S+)", step.value.source.text)
    version = step.input("gemini_cli_version") or (pinned[1] if pinned else "")
    is_old = agent.name != "Gemini CLI" or "gemini-cli-action" in step.action or _OLD_VERSION.match(version)

    def setting(flat: str) -> object:
        if dig(settings, flat) is not None:
            if is_old:
                return dig(settings, flat)
            warn_ignored(step, span, flat, "Gemini CLI", f"write it as `{'.'.join(_FLAT_KEYS[flat])}`")
        return dig(settings, *_FLAT_KEYS[flat])

    agent.limits = Limits(turns=whole_number(setting("maxSessionTurns")))
    agent.model = agent.model or step.env.get("GEMINI_MODEL") or str(dig(settings, "model", "name") or "")
    toolbox = Toolbox(step, token, table(dig(settings, "mcpServers")))
    of_servers = [
        f"mcp__{name}__{function}".removesuffix("__")
        for name, server in toolbox.servers.items()
        for function in strings(dig(server, "includeTools")) or [""]
    ]
    core = setting("coreTools")
    if isinstance(core, list):
        agent.tools = dict.fromkeys([*map(_tool, strings(core)), *of_servers], span)
    agent.uses = toolbox.uses(
        dict.fromkeys(["Bash", "WebFetch", *of_servers], span) if agent.tools is None else agent.tools
    )


def _tool(written: str) -> str:
    name, _, prefix = written.strip().removesuffix(")").partition("(")
    return shell_rule(prefix) if name in ("run_shell_command", "ShellTool") else _TOOLS.get(name, name)
