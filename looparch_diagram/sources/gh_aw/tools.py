"""The tools of an agentic workflow, with those that it has without asking, and what they reach."""

from collections.abc import Iterator

from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.agents.tools import server_uses, shell_rule
from looparch_diagram.sources.gh_aw.definition import Definition
from looparch_diagram.sources.github.actions import api
from looparch_diagram.sources.github.actions import operations as op
from looparch_diagram.sources.github.actions.operations import Area, Operation
from looparch_diagram.sources.github.actions.tokens import Holder, Token, granted
from looparch_diagram.sources.github.actions.uses import Use, powers
from looparch_diagram.sources.github.syntax.values import Value

_TOOLSETS = {
    "default": (Area.CODE, Area.ISSUES, Area.PULL_REQUESTS),
    "action-friendly": (Area.CODE, Area.ISSUES, Area.PULL_REQUESTS),
    "all": tuple(Area),
    **dict.fromkeys(("repos", "git"), (Area.CODE,)),
    **dict.fromkeys(("issues", "labels"), (Area.ISSUES,)),
    "pull_requests": (Area.PULL_REQUESTS,),
    "discussions": (Area.DISCUSSIONS,),
    "actions": (Area.CI,),
    "projects": (Area.PROJECTS,),
    **dict.fromkeys(
        ("code_security", "dependabot", "secret_protection", "security_advisories"), (Area.SECURITY,)
    ),
}
# A tool's key, its name in a list of tools, and what it reaches.
_BUILT_IN = {
    "web-fetch": ("WebFetch", op.reading(op.WEB, "fetches pages")),
    "web-search": ("WebSearch", op.reading(op.WEB, "searches")),
    "playwright": ("mcp__playwright", op.reading(op.WEB, "a browser")),
    "agentic-workflows": ("mcp__agenticworkflows", op.reading(Area.CI, "reads logs")),
    "linear": ("mcp__linear", op.reading(op.LINEAR, "its MCP tools")),
    "jira": ("mcp__jira", op.reading(op.JIRA, "its MCP tools")),
    "repo-memory": ("Edit", Operation(Area.CODE, "keeps its memory in a branch")),
}
_SAFE_COMMANDS = ("cat", "date", "echo", "grep", "head", "ls", "pwd", "sort", "tail", "uniq", "wc", "yq")


def tools_of(definition: Definition) -> dict[str, Span]:
    section, tools = place_of(definition, "tools"), definition.merged("tools")
    found = dict.fromkeys(
        ["Read"] if definition.first("tools", "edit").is_false else ["Read", "Edit"], section
    )
    found |= _shell(definition.each("tools", "bash"), section)
    if not definition.first("tools", "github").is_false:
        found |= _functions("github", definition.each("tools", "github", "allowed"), section)
    found |= {_BUILT_IN[key][0]: tool.span for key, tool in tools.items() if key in _BUILT_IN and tool.is_on}
    for name, server in _servers(definition).items():
        found |= _functions(name, [server["allowed"]], server.span)
    for key in ("mcp-scripts", "safe-inputs"):
        found |= {f"mcp__scripts__{name}": script.span for name, script in definition.merged(key).items()}
    return found


def uses_of_tools(definition: Definition, reads_only: bool) -> Iterator[Use]:
    checkout = definition.first("checkout")
    if not checkout.is_false:
        for name in dict.fromkeys(["", *(each["repository"].text for each in checkout.items)]):
            how = "checks it out" if checkout else "checks it out, by default"
            yield Use(op.reading(Area.CODE, how), place_of(definition, "checkout"), repository=name)
    yield from _github(definition, reads_only)
    for key, tool in definition.merged("tools").items():
        if key in _BUILT_IN and tool.is_on:
            yield Use(_BUILT_IN[key][1], tool.span, repository=tool["target-repo"].text)
    for name, server in _servers(definition).items():
        for function in server["allowed"].texts or [""]:
            yield from server_uses(name, server.data, function, Token(Holder.PERSON), server.span)


def place_of(definition: Definition, *keys: str) -> Span:
    """Where a setting stands. A default stands nowhere, so it gets its section's place, or the loop's."""
    return (definition.first(*keys) or definition.first(keys[0]) or definition.main.frontmatter["on"]).span


def _servers(definition: Definition) -> dict[str, Value]:
    """Older workflows declare their servers among the tools. Of two with one name, the imported one wins."""
    tools = definition.merged("tools").items()
    older = {
        name: tool
        for name, tool in tools
        if name != "github" and (tool["mcp"] or tool["url"] or tool["command"])
    }
    return older | {
        name: each for value in definition.each("mcp-servers") for name, each in value.entries.items()
    }


def _functions(server: str, allowed: list[Value], span: Span) -> dict[str, Span]:
    functions = {
        f"mcp__{server}__{item.text}": item.span for value in allowed for item in value.items if item.text
    }
    return functions if functions and f"mcp__{server}__*" not in functions else {f"mcp__{server}": span}


def _shell(settings: list[Value], section: Span) -> dict[str, Span]:
    """With no `bash` at all, the sandbox allows every command."""
    if not settings:
        return {"Bash": section}
    if settings[0].is_false or all(value.is_list and not value.items for value in settings):
        return {}
    listed = {
        "Bash" if item.is_true else shell_rule(item.text): item.span
        for each in settings
        for item in each.items
    }
    if "Bash" in listed:
        return {"Bash": listed["Bash"]}
    return dict.fromkeys(map(shell_rule, _SAFE_COMMANDS), settings[0].span) | listed


def _github(definition: Definition, reads_only: bool) -> Iterator[Use]:
    github = definition.first("tools", "github")
    if github.is_false:
        return

    def listed(key: str) -> list[str]:
        return [text for value in definition.each("tools", "github", key) for text in value.texts]

    how = "GitHub tools" if github else "GitHub tools, by default"
    if functions := [name for name in listed("allowed") if name != "*"]:
        operations = [operation for name in functions for operation in api.reads(name, how)]
    else:
        toolsets = listed("toolsets") or listed("toolset") or ["default"]
        operations = [op.reading(area, how) for toolset in toolsets for area in _TOOLSETS.get(toolset, ())]
    others = [name for name in listed("allowed-repos") if "/" in name and "*" not in name]
    yield from (
        Use(operation, place_of(definition, "tools", "github"), repository=name)
        for operation in operations
        for name in ("", *others)
    )
    token = Token(Holder.WORKFLOW, granted(definition.first("permissions")) or {})
    if not reads_only and "Bash" in tools_of(definition):
        yield from powers(token, definition.first("permissions").span, "a shell")
    if github["read-only"].is_false or not reads_only:
        for function in functions or [""]:
            uses = server_uses("github", {}, function, token, github["read-only"].span)
            yield from (use for use in uses if use.operation.kind == "act")
