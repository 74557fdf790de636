"""Claude Code: its action in v1 and in the beta, its base action, and its command."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from looparch_diagram.model.loop import Limits
from looparch_diagram.model.tools import FILE_TOOLS, covered_by
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.agents.checks import write_access
from looparch_diagram.sources.agents.tools import Toolbox, split_tools
from looparch_diagram.sources.gh_aw.frontmatter import split_frontmatter
from looparch_diagram.sources.github.actions import operations as op
from looparch_diagram.sources.github.actions.steps import Located, Step
from looparch_diagram.sources.github.actions.tokens import APP_GRANTS, Holder, Token, grants_in, widest
from looparch_diagram.sources.github.actions.uses import permitted, powers
from looparch_diagram.sources.github.draft import Agent
from looparch_diagram.sources.github.syntax.values import dig, json_object, strings, whole_number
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
_ALWAYS_ALLOWED = ("Read", "Glob", "Grep")
_ALLOWED_TOOLS = re.compile(r"^allowed-tools:(.*(?:\n[ -].*)*)", re.MULTILINE)


def action(step: Step) -> Agent:
    given = step.tokens.named_by(step.input("github_token"))
    # Without a token of its own, it trades the job's identity for one of the Claude app.
    token = given or Token(Holder.APP, APP_GRANTS | grants_in(step.input("additional_permissions")))
    agent = _from_inputs(step, widest([token, step.token]))
    others = step.input("allowed_non_write_users") if given else ""
    agent.barrier = write_access(others, step.input("allowed_bots"))
    is_beta_tag_mode = step.input("direct_prompt", "override_prompt") and step.input("mode") in ("", "tag")
    prompt = step.input("prompt", "prompt_file", "direct_prompt", "override_prompt")
    if not prompt and step.input("mode") != "agent":
        agent.mentions = (step.input("trigger_phrase") or "@claude",)
        agent.label = step.input("label_trigger") or "claude"
    may_be_mentioned = _OPTIONAL_PROMPT.fullmatch(prompt) and "issue_comment" in step.value.source.text
    if (
        agent.mentions
        or may_be_mentioned
        or is_beta_tag_mode
        or step.input("track_progress") not in ("", "false")
    ):
        _add_tag_mode(agent, token)
    return agent


def base_action(step: Step) -> Agent:
    return _from_inputs(step, step.token)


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
    # The beta has an input for each of these options.
    older = ("model", "max_turns", "allowed_tools", "disallowed_tools", "mcp_config", "settings")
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
    return agent


def _configure(agent: Agent, step: Step, options: Options, token: Token | None, span: Span) -> None:
    given = [_json(step, written) for written in options.values("--settings")]
    settings = [_json(step, ".claude/settings.json"), _json(step, ".claude/settings.local.json"), *given]
    models = [str(model) for each in reversed(settings) if (model := dig(each, "model"))]
    agent.model = options.value("--model") or agent.model or next(iter(models), "")
    budget = options.value("--max-budget-usd")
    agent.limits = replace(
        agent.limits,
        turns=whole_number(options.value("--max-turns")),
        usd=(float(budget) or None) if re.fullmatch(r"\d{1,9}(\.\d+)?", budget) else None,
    )
    configs = [_json(step, written) for written in (".mcp.json", *options.values("--mcp-config"))]
    servers = [dig(config, "mcpServers") for config in configs]
    toolbox = Toolbox(
        step, token, {k: v for each in servers if isinstance(each, dict) for k, v in each.items()}
    )

    def listed(flags: tuple[str, ...], key: str) -> list[str]:
        in_settings = [tool for each in settings for tool in strings(dig(each, "permissions", key))]
        return [*split_tools(options.values(*flags)), *in_settings]

    tools = dict.fromkeys(_ALWAYS_ALLOWED, span)
    tools |= {tool: step.origin_of(tool, span) for tool in listed(_ALLOW, "allow")}
    tools |= _slash_command(agent, toolbox)
    if None in given:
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
        agent.unknown.append("Its tools are chosen at run time.")
    else:
        agent.tools = tools


def _without(denied: list[str], tools: dict[str, Span]) -> dict[str, Span]:
    gone = covered_by(denied, list(tools))
    return {tool: span for tool, span in tools.items() if tool not in gone}


def _json(step: Step, written: str) -> dict[str, Any] | None:
    """An option that holds JSON, or the path of a file that does."""
    return json_object(written if written.lstrip().startswith("{") else step.file(written) or "")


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


def _add_tag_mode(agent: Agent, token: Token) -> None:
    """It reads the thread, answers in a comment, and commits what it changes."""
    operations = [
        op.reading(None, "reads the thread"),
        op.reading(op.Area.CODE, "reads files"),
        op.COMMENT,
        op.PUSH,
    ]
    if token.grants and token.allows("observe", op.Area.CI):
        operations.append(op.reading(op.Area.CI, "reads logs"))
    agent.uses += permitted(operations, token, agent.span)
    if agent.tools is not None:
        built_in = ("Edit", "Bash(git add:*)", "Bash(git commit:*)", "Bash(git push:*)")
        agent.tools = dict.fromkeys(built_in, agent.span) | agent.tools
