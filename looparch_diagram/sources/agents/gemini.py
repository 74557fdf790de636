"""Google's Gemini CLI, and its forks. The action checks nobody, and approves every tool that is on."""

import re
import tomllib
from contextlib import suppress
from typing import Any

from looparch_diagram.model.loop import Limits
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.agents.tools import Toolbox, shell_rule
from looparch_diagram.sources.github.actions.steps import Located, Step
from looparch_diagram.sources.github.actions.tokens import Token
from looparch_diagram.sources.github.draft import Agent
from looparch_diagram.sources.github.syntax.values import dig, json_object, strings, whole_number
from looparch_diagram.sources.shell.options import Options

_TOOLS = {"web_fetch": "WebFetch", "google_web_search": "WebSearch"}
_SWITCHES = ("-y", "--yolo", "-d", "--debug", "-s", "--sandbox")
_SUBCOMMANDS = ("mcp", "extensions", "skills", "hooks")


def action(step: Step) -> Agent:
    agent = Agent(
        name="Gemini CLI",
        span=step.span,
        prompt=_prompt(step, step.input("prompt")),
        model=step.input("gemini_model", "openai_model"),
    )
    settings = json_object(
        step.input("settings", "settings_json") or step.file(".gemini/settings.json") or ""
    )
    _configure(agent, step, settings, step.token, step.span_of("settings", "settings_json"))
    if step.input("extensions"):
        agent.unknown.append("Its extensions are defined elsewhere, and may add tools.")
    return agent


def command(step: Step, located: Located) -> Agent | None:
    options = Options(located.command.words[1:], _SWITCHES)
    prompt = options.value("-p", "--prompt") or next(iter(options.positional), "") or located.command.input
    approves_all = options.has("-y", "--yolo") or options.value("--approval-mode") == "yolo"
    if prompt in _SUBCOMMANDS or not (
        prompt or approves_all or options.has("-p", "--prompt", "-m", "--model")
    ):
        return None
    name = "Qwen Code" if located.command.program == "qwen" else "Gemini CLI"
    agent = Agent(
        name=name, span=located.span, prompt=_prompt(step, prompt), model=options.value("-m", "--model")
    )
    token = step.token_of(located.command)
    if approves_all or options.has_unknown(expected=0 if options.has("-p", "--prompt") else 1):
        _configure(agent, step, json_object(step.file(".gemini/settings.json") or ""), token, located.span)
    else:
        allowed = [tool for listed in options.values("--allowed-tools") for tool in listed.split(",")]
        agent.uses = Toolbox(step, token).uses(dict.fromkeys(map(_tool, allowed), located.span))
    return agent


def _prompt(step: Step, written: str) -> str:
    """A prompt such as `/review` names a file of commands."""
    named = re.match(r"/([\w:-]+)(?:\s|$)", written)
    for folder in (".gemini", ".github") if named else ():
        with suppress(tomllib.TOMLDecodeError):
            text = step.file(f"{folder}/commands/{named[1].replace(':', '/')}.toml") if named else None
            if prompt := tomllib.loads(text or "").get("prompt"):
                return f"{written}\n\n{prompt}"
    return written


def _configure(agent: Agent, step: Step, settings: Any, token: Token | None, span: Span) -> None:
    turns = dig(settings, "model", "maxSessionTurns") or dig(settings, "maxSessionTurns")
    agent.limits = Limits(turns=whole_number(turns))
    agent.model = agent.model or str(dig(settings, "model", "name") or "")
    servers = dig(settings, "mcpServers")
    toolbox = Toolbox(step, token, servers if isinstance(servers, dict) else {})
    of_servers = [
        f"mcp__{name}__{function}".removesuffix("__")
        for name, server in toolbox.servers.items()
        for function in strings(dig(server, "includeTools")) or [""]
    ]
    core = dig(settings, "tools", "core") if dig(settings, "coreTools") is None else settings["coreTools"]
    if isinstance(core, list):
        agent.tools = dict.fromkeys([*map(_tool, strings(core)), *of_servers], span)
    agent.uses = toolbox.uses(
        dict.fromkeys(["Bash", "WebFetch", *of_servers], span) if agent.tools is None else agent.tools
    )


def _tool(written: str) -> str:
    name, _, prefix = written.strip().removesuffix(")").partition("(")
    return shell_rule(prefix) if name in ("run_shell_command", "ShellTool") else _TOOLS.get(name, name)
