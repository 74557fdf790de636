"""What an agent can reach through its tools: a shell, the web and MCP servers."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import dropwhile
from typing import Any

from looparch_diagram.model.address import web_address
from looparch_diagram.model.tools import is_open_shell
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.github.actions import api
from looparch_diagram.sources.github.actions import operations as op
from looparch_diagram.sources.github.actions.commands import effect_of
from looparch_diagram.sources.github.actions.operations import Area, Operation, Service
from looparch_diagram.sources.github.actions.steps import Located, Step
from looparch_diagram.sources.github.actions.tokens import Token, widest
from looparch_diagram.sources.github.actions.uses import Use, permitted, powers, services_open_to
from looparch_diagram.sources.github.syntax.values import dig
from looparch_diagram.sources.shell.parser import Command, commands, without_launchers
from looparch_diagram.words import digest

_TOOL = re.compile(r"(?:\$\{\{[^{}]*+\}\}|[^\s\0,()\"'\[\]])+(?:\((?:[^()]|\([^()]*\))*+(?:\)|\Z))?")
# A command that a prompt spells out.
_ORDER = re.compile(r"\b(?:git push|gh (?:issue|pr|release|workflow) [a-z]+)\b[^`\n]{0,200}")
_FORBIDS = re.compile(
    r"\b(?:not|never|no|without|avoid|forbidden|cannot|instead of)\b|n['’]t\b", re.IGNORECASE
)
# What a rule allows that names only a group of `gh` commands, such as `Bash(gh issue:*)`.
_GH_GROUPS = {
    "issue": ("view", "create", "comment", "edit"),
    "pr": ("view", "create", "comment", "edit", "review", "merge"),
    "release": ("view", "create"),
    "run": ("view", "rerun"),
    "workflow": ("view", "run"),
}


def split_tools(texts: Iterable[str]) -> list[str]:
    """Tools are set apart by commas or spaces, and may hold both in their brackets.

    A rule that lacked its quotes has fallen into several texts, and allows nothing.
    """
    tools = _TOOL.findall("\0".join(texts))
    return [tool for tool in tools if tool != "-" and "\0" not in tool and tool.count("(") == tool.count(")")]


def shell_rule(prefix: str) -> str:
    """The rule that allows every command that starts so."""
    prefix = prefix.removesuffix("*").rstrip(": ")
    return f"Bash({prefix}:*)" if prefix else "Bash"


@dataclass
class Toolbox:
    """Says what the tools of one step's agent reach."""

    step: Step
    # The token that its tools are given.
    token: Token | None
    # The settings of each MCP server, by its name.
    servers: Mapping[str, Any] = field(default_factory=dict)

    def open_shell(self, span: Span) -> list[Use]:
        web = Use(op.reading(op.WEB, "a shell"), span, assumed=True)
        by_git = [
            use for use in powers(self.step.git_token, span, "a shell") if use.operation.target is Area.CODE
        ]
        return [
            web,
            *powers(self.token, span, "a shell"),
            *by_git,
            *services_open_to(self.step.env, span, "a shell"),
        ]

    def uses(self, tools: Mapping[str, Span]) -> list[Use]:
        return [use for tool, span in tools.items() for use in self._uses(tool, span)]

    def of_hook(self, script: str, span: Span) -> list[Use]:
        """What a command does that the agent's settings run by themselves."""
        found = commands(script, {"CLAUDE_PROJECT_DIR": "$GITHUB_WORKSPACE"}, lambda _: None)
        return self._of_commands([Located(command, span) for command in found], "a hook")

    def _uses(self, tool: str, span: Span) -> list[Use]:
        name, _, pattern = tool.removesuffix(")").partition("(")
        if is_open_shell(tool) or "$" in name or name == "*":
            return self.open_shell(span)
        if name == "Bash":
            return self._of_rule(pattern, span)
        if name in ("WebFetch", "WebSearch"):
            return [Use(op.reading(op.WEB, "fetches pages" if name == "WebFetch" else "searches"), span)]
        if name.startswith("mcp__"):
            server, _, function = name.removeprefix("mcp__").partition("__")
            settings = self.servers.get(server)
            token = widest([self.token, self.step.tokens.named_by(json.dumps(settings))])
            return server_uses(server, settings, function, token, span)
        return []

    def _of_rule(self, pattern: str, span: Span) -> list[Use]:
        """What a rule allows. A link names only its program, since variables and arguments may be secret."""
        written = pattern.removesuffix("*").rstrip(": ").split()
        words = without_launchers(tuple(dropwhile(lambda word: "=" in word, written)))
        if not words:
            return self.open_shell(span)
        if words[0] in ("curl", "wget") and "github" not in pattern:
            return [Use(op.reading(op.WEB, words[0]), span), *powers(self.token, span, words[0])]
        if words[:2] == ("gh", "api") and "*" in pattern:
            return powers(self.token, span, "gh api")
        allowed = [Located(Command(each), span) for each in _commands_allowed(words, pattern.endswith("*"))]
        return self._of_commands(allowed, words[0])

    def _of_commands(self, allowed: list[Located], means: str) -> list[Use]:
        uses = []
        for command, place in self.step.followed(allowed):
            effect = effect_of(command)
            token = widest([self.token, self.step.git_token]) if command.program == "git" else self.token
            if effect.operations is None:
                uses += powers(token, place, means)
            else:
                found = permitted(effect.operations, token, place)
                uses += [use._replace(repository=effect.repository) for use in found]
        return uses


def _commands_allowed(words: tuple[str, ...], is_prefix: bool) -> list[tuple[str, ...]]:
    if is_prefix and words == ("git",):
        return [("git", "push")]
    if is_prefix and len(words) == 2 and words[0] == "gh" and words[1] in _GH_GROUPS:
        return [(*words, verb) for verb in _GH_GROUPS[words[1]]]
    return [words]


def server_uses(server: str, settings: Any, function: str, token: Token | None, span: Span) -> list[Use]:
    """What one function of an MCP server does. With no function named, any of them may be called."""
    is_any = not function or "*" in function
    written = json.dumps(settings)
    if re.match("github($|[_-])", server) or re.search("github-mcp-server|githubcopilot.com/mcp", written):
        name = f"{server.removeprefix('github')} {function}"
        if is_any:
            operations = api.writes(name) if server == "github_inline_comment" else None
        else:
            operations = (
                api.writes(name) if api.is_write(function) else api.reads(name, "GitHub's MCP server")
            )
        if operations is None:
            return powers(token, span, "GitHub's MCP server")
        return permitted(operations, token, span)
    service = _mcp_service(server, str(dig(settings, "url") or dig(settings, "httpUrl") or ""))
    uses = [Use(op.reading(service, "its MCP tools" if is_any else function), span)]
    if not is_any and api.is_write(function):
        uses.append(Use(Operation(service, function), span))
    elif is_any and re.search("secret|token|key|authorization", written, re.IGNORECASE):
        uses.append(Use(Operation(service, "any MCP tool, with a credential"), span, assumed=True))
    return uses


def ordered_by(prompt: str, uses: list[Use]) -> list[Use]:
    """Those of an agent's assumed writes that are not in doubt, since its prompt orders their commands."""
    assumed = {use.operation.target: use for use in uses if use.assumed and use.operation.kind == "act"}
    ordered = []
    for order in _ORDER.finditer(prompt) if assumed else ():
        sentence = re.split(r"[.!] |\n\n", prompt[max(order.start() - 200, 0) : order.start()])[-1]
        effect = effect_of(Command(tuple(order[0].split())))
        for operation in () if _FORBIDS.search(sentence) else effect.operations or ():
            if operation.kind == "act" and operation.target in assumed:
                use = assumed[operation.target]
                at = use.span.source.text.find(order[0])
                span = Span(use.span.source, at, at + len(order[0])) if at >= 0 else use.span
                ordered.append(Use(operation, span, use.token, effect.repository))
    return ordered


def open_shell_of(step: Step, located: Located) -> list[Use]:
    """What an agent that a script starts with an open shell can reach."""
    return Toolbox(step, step.token_of(located.command)).open_shell(located.span)


def _mcp_service(name: str, url: str) -> Service:
    address = web_address(url)
    if not (address and re.fullmatch(r"([\w-]+\.)+[a-z]+", address.hostname or "")):
        return Service(name, is_mcp_server=True)
    # These endings name only the transport, of which one server may offer both.
    path = re.sub(r"(/(mcp|sse))*/?$", "", address.path)
    endpoint = path if address.port in (None, 80, 443) else f":{address.port}{path}"
    return Service(name, f"https://{address.hostname}", True, endpoint and digest(endpoint)[:6])
