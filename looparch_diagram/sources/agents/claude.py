"""Claude Code: its action in v1 and in the beta, its base action, and its command."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace

from looparch_diagram.model.loop import Limits
from looparch_diagram.model.tools import FILE_TOOLS, covered_by
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.agents.settings import Settings, given_settings, settings_in, warn_ignored
from looparch_diagram.sources.agents.tools import Toolbox, split_tools
from looparch_diagram.sources.github.actions import operations as op
from looparch_diagram.sources.github.actions.starts import COMMENT_EVENTS, PULL_REQUEST_EVENTS, write_access
from looparch_diagram.sources.github.actions.steps import Located, Step
from looparch_diagram.sources.github.actions.tokens import APP_GRANTS, Holder, Token, grants_in, widest
from looparch_diagram.sources.github.actions.uses import permitted, powers
from looparch_diagram.sources.github.draft import Agent
from looparch_diagram.sources.github.syntax.values import dig, split_frontmatter, strings, table, whole_number
from looparch_diagram.sources.shell.options import Options
from looparch_diagram.sources.shell.parser import split_words
from looparch_diagram.words import quoted

_ALLOW = ("--allowedTools", "--allowed-tools")
_DENY = ("--disallowedTools", "--disallowed-tools")
_SKIP_PERMISSIONS = "--dangerously-skip-permissions"
_SWITCHES = ("-p", "--print", "--verbose", "--debug", "-c", "--continue", "--bare", _SKIP_PERMISSIONS)
_OTHER_SWITCHES = re.compile("--(?:no|strict|include|disable|allow-dangerously)-[a-z-]+")
# Stands for tools that the files do not name.
_UNKNOWN_TOOLS = "$UNKNOWN"
# A prompt that some events leave empty.
_OPTIONAL_PROMPT = re.compile(r"\$\{\{(?:.*\|\| *''| *(?:github\.event\.)?inputs\.[\w-]+) *\}\}", re.DOTALL)
_PLUGINS = "Its plugins are defined elsewhere, and may add tools and hooks."
_ALWAYS_ALLOWED = ("Read", "Glob", "Grep")
_ALLOWED_TOOLS = re.compile(r"^allowed-tools:(.*(?:\n[ -].*)*)", re.MULTILINE)
# The beta has an input for each of these options, and v1 has `claude_args` instead.
_OPTION_INPUTS = ("model", "max_turns", "allowed_tools", "disallowed_tools", "mcp_config")
_BETA_PROMPTS = ("direct_prompt", "override_prompt", "custom_instructions")
_BETA_INPUTS = (*_OPTION_INPUTS, *_BETA_PROMPTS, "anthropic_model", "timeout_minutes", "mode")
# On any other event, the action stops with an error.
_EVENTS = (
    *(*PULL_REQUEST_EVENTS, *(event for event in COMMENT_EVENTS if event != "discussion_comment"), "issues"),
    *("schedule", "workflow_dispatch", "repository_dispatch", "workflow_run", "workflow_call"),
)


def action(step: Step) -> Agent:
    step = _without_ignored_inputs(step)
    given = step.tokens.named_by(step.input("github_token"))
    # Without a token of its own, it trades the job's identity for one of the Claude app.
    token = given or Token(Holder.APP, APP_GRANTS | grants_in(step.input("additional_permissions")))
    agent = _from_inputs(step, widest([token, step.token]))
    others = step.input("allowed_non_write_users") if given else ""
    agent.barrier = write_access(others, step.input("allowed_bots"))
    agent.events = _EVENTS if step.action.startswith("anthropics/") else ()
    is_beta_tag_mode = step.input("direct_prompt", "override_prompt") and step.input("mode") in ("", "tag")
    prompt = step.input("prompt", "prompt_file", "direct_prompt", "override_prompt")
    if not prompt and step.input("mode") != "agent":
        agent.mentions = (step.input("trigger_phrase") or "@claude",)
        agent.label = step.input("label_trigger") or "claude"
    if agent.mentions or is_beta_tag_mode or step.input("track_progress") not in ("", "false"):
        return _in_tag_mode(agent, step, token)
    if _OPTIONAL_PROMPT.fullmatch(prompt):
        agent.on_comments = _in_tag_mode(agent, step, token)
    return agent


def base_action(step: Step) -> Agent:
    return _from_inputs(_without_ignored_inputs(step), step.token)


def _without_ignored_inputs(step: Step) -> Step:
    """GitHub runs an action that is given an input that its version lacks."""
    uses = step.value["uses"]
    line = (
        uses.source.text[uses.span.start :].partition("\n")[0] if uses.text.startswith("anthropics/") else ""
    )
    # The version of a commit is in the comment after it.
    version = re.search(r"(?:@|#.*?)\b(v1|main|v0|beta)\b", line)
    is_v1 = version[1] in ("v1", "main") if version else bool(step.input("claude_args"))
    ignored = _BETA_INPUTS if is_v1 else ("claude_args",)
    reader, hint = ("v1", "give it in `prompt` or `claude_args`") if is_v1 else ("the beta", "use @v1")
    for name in filter(step.input, ignored):
        warn_ignored(step, step.span_of(name), name, f"{reader} of Claude's action", hint)
    return replace(step, inputs={name: value for name, value in step.inputs.items() if name not in ignored})


def command(step: Step, located: Located) -> Agent | None:
    options = _options(located.command.words[1:])
    prompt = next(iter(options.positional), "")
    prompt = prompt or located.command.input
    # One plain word, such as `mcp` or `login`, is a subcommand.
    is_prompt = prompt and not re.fullmatch("[a-z-]+", prompt)
    if not (is_prompt or options.has("-p", "--print", _SKIP_PERMISSIONS)):
        return None
    if options.has_unknown(expected=1):
        options = _options([*located.command.words[1:], f"{_ALLOW[0]}={_UNKNOWN_TOOLS}"])
    agent = Agent(name="Claude Code", span=located.span, prompt=prompt)
    _configure(agent, step, options, step.token_of(located.command), located.span)
    return agent


def _options(words: Sequence[str]) -> Options:
    switches = (*_SWITCHES, *filter(_OTHER_SWITCHES.fullmatch, words))
    return Options(words, switches, (*_ALLOW, *_DENY, "--mcp-config"))


def _from_inputs(step: Step, token: Token | None) -> Agent:
    prompt = step.input("prompt", "override_prompt", "direct_prompt") or step.file(step.input("prompt_file"))
    agent = Agent(name="Claude Code", span=step.span, prompt=prompt or "")
    agent.limits = Limits(minutes=whole_number(step.input("timeout_minutes")))
    older = (*_OPTION_INPUTS, "settings")
    words = [f"--{name.replace('_', '-')}={step.input(name)}" for name in older if step.input(name)]
    agent.model = step.input("anthropic_model")
    try:
        words += split_words(step.input("claude_args"))
    except ValueError:
        message = "a quote in `claude_args` is never closed, so the agent's tools are not known"
        step.folder.warn(step.span_of("claude_args"), message, "close it")
        words.insert(0, _UNKNOWN_TOOLS)
    options = _options(words)
    if options.has_unknown(expected=0):
        options = _options([*words, f"{_ALLOW[0]}={_UNKNOWN_TOOLS}"])
    _configure(agent, step, options, token, step.span_of("claude_args", "allowed_tools", "settings"))
    if step.input("plugins"):
        agent.doubt_writes(_PLUGINS)
    return agent


def _configure(agent: Agent, step: Step, options: Options, token: Token | None, span: Span) -> None:
    given = [given_settings(step, written, span) for written in options.values("--settings")]
    settings = [
        *(settings_in(step, f".claude/{name}.json") for name in ("settings", "settings.local")),
        *given,
    ]
    models = [str(model) for each in reversed(settings) if (model := dig(each, "model"))]
    agent.model = (
        options.value("--model") or agent.model or step.env.get("ANTHROPIC_MODEL") or next(iter(models), "")
    )
    budget = options.value("--max-budget-usd")
    agent.limits = replace(
        agent.limits,
        turns=whole_number(options.value("--max-turns")),
        usd=(float(budget) or None) if re.fullmatch(r"\d{1,9}(\.\d+)?", budget) else None,
    )
    configs = [
        settings_in(step, ".mcp.json"),
        *(given_settings(step, each, span) for each in options.values("--mcp-config")),
    ]
    servers = {name: each for config in configs for name, each in table(dig(config, "mcpServers")).items()}
    toolbox = Toolbox(step, token, servers)

    def listed(flags: tuple[str, ...], key: str) -> list[str]:
        in_settings = [tool for each in settings for tool in strings(dig(each, "permissions", key))]
        return [*split_tools(options.values(*flags)), *in_settings]

    tools = dict.fromkeys(_ALWAYS_ALLOWED, span)
    tools |= {tool: _origin(step, tool, span) for tool in listed(_ALLOW, "allow")}
    tools |= _slash_command(agent, toolbox)
    _add_hooks(agent, toolbox, settings, span)
    if None in settings:
        tools[_UNKNOWN_TOOLS] = span
    denied = listed(_DENY, "deny")
    modes = [
        options.value("--permission-mode"),
        *(dig(each, "permissions", "defaultMode") for each in settings),
    ]
    allows_all = options.has(_SKIP_PERMISSIONS) or "bypassPermissions" in modes
    if allows_all or "auto" in modes or "$" in modes[0]:
        rest = dict.fromkeys(["Bash", "WebFetch", *(f"mcp__{name}" for name in toolbox.servers)], span)
        agent.uses += toolbox.uses(_without(denied, tools | rest))
        if allows_all:
            # No list can say "all but these", so with a ban the usual tools stand for the rest.
            usual = dict.fromkeys([*FILE_TOOLS, "WebSearch", "Agent", "Skill"], span)
            agent.tools = _without(denied, rest | usual) | ({} if denied else {"*": span})
        return
    tools = _without(denied, tools)
    agent.uses += toolbox.uses(tools)
    if any("$" in tool.partition("(")[0] for tool in tools):
        agent.doubt_writes("Its tools are chosen at run time.")
    else:
        agent.tools = tools


def _without(denied: list[str], tools: dict[str, Span]) -> dict[str, Span]:
    gone = covered_by(denied, list(tools))
    return {tool: span for tool, span in tools.items() if tool not in gone}


def _add_hooks(agent: Agent, toolbox: Toolbox, settings: list[Settings], span: Span) -> None:
    """Hooks and plugins run whatever the list of tools says."""
    scripts = [script for each in settings for script in _commands_in(dig(each, "hooks"))]
    uses = [use for script in scripts for use in toolbox.of_hook(script, _origin(toolbox.step, script, span))]
    agent.uses += [use for use in uses if use.operation.kind == "act" and not use.assumed]
    if any(use.assumed for use in uses):
        agent.doubt_writes("Its hooks run programs that were not read.")
    if any(dig(each, "enabledPlugins") for each in settings):
        agent.doubt_writes(_PLUGINS)


def _origin(step: Step, text: str, otherwise: Span) -> Span:
    """Where a rule or a hook was written: in the workflow, or in the project's settings."""
    source = step.folder.read(step.path(".claude/settings.json"))
    at = source.text.find(json.dumps(text)) if source else -1
    return step.origin_of(text, Span(source, at + 1, at + 1 + len(text)) if source and at >= 0 else otherwise)


def _commands_in(data: object) -> list[str]:
    if isinstance(data, dict):
        # A hook of the type `http` posts the event to its address.
        requests = [f"curl -X POST {url}" for url in strings([data.get("url")])]
        return strings([data.get("command")]) + requests + _commands_in(list(data.values()))
    return [command for item in data for command in _commands_in(item)] if isinstance(data, list) else []


def _slash_command(agent: Agent, toolbox: Toolbox) -> dict[str, Span]:
    """Adds the text of a prompt such as `/review`, and gives the tools that it allows."""
    named = re.match(r"/([\w:-]+)(?:\s|$)", agent.prompt)
    if not named:
        return {}
    folder, name = toolbox.step.folder, named[1].removeprefix("project:").replace(":", "/")
    source = folder.read(f".claude/commands/{name}.md") or folder.read(f".claude/skills/{name}/SKILL.md")
    if source is None:
        agent.unknown.append(
            f"The command {quoted('/' + named[1])} is defined elsewhere, and may allow more tools."
        )
        agent.uses += powers(toolbox.token, agent.span, f"/{named[1]}")
        return {}
    end, body = split_frontmatter(source.text)
    agent.prompt += f"\n\n{body.strip()}"
    # Claude Code takes frontmatter that YAML would refuse, so only this one key is picked out.
    found = _ALLOWED_TOOLS.search(source.text, 0, end)
    return dict.fromkeys(split_tools([found[1]]), Span(source, *found.span())) if found else {}


def _in_tag_mode(agent: Agent, step: Step, token: Token) -> Agent:
    """It reads the thread, answers in a comment, and commits what it changes."""
    operations = [
        op.reading(None, "reads the thread"),
        op.reading(op.Area.CODE, "reads files"),
        op.COMMENT,
        op.PUSH,
    ]
    if any("actions" in (each.grants or {}) for each in (token, step.tokens.own)):
        operations.append(op.reading(op.Area.CI, "reads logs"))
    built_in = dict.fromkeys(
        ("Edit", "Bash(git add:*)", "Bash(git commit:*)", "Bash(git push:*)"), agent.span
    )
    return replace(
        agent,
        uses=agent.uses + permitted(operations, token, agent.span),
        tools=None if agent.tools is None else built_in | agent.tools,
    )
