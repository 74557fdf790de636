"""opencode. On GitHub it answers in a comment, pushes what it changed and opens a pull request."""

from collections.abc import Mapping

from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.agents.settings import given_settings, settings_in
from looparch_diagram.sources.agents.tools import Toolbox, shell_rule
from looparch_diagram.sources.github.actions import operations as op
from looparch_diagram.sources.github.actions.starts import PULL_REQUEST_EVENTS, write_access
from looparch_diagram.sources.github.actions.steps import Located, Step
from looparch_diagram.sources.github.actions.tokens import APP_GRANTS, Holder, Token
from looparch_diagram.sources.github.actions.uses import Use, permitted
from looparch_diagram.sources.github.draft import Agent
from looparch_diagram.sources.github.syntax.values import dig
from looparch_diagram.sources.shell.options import Options

_APP = Token(Holder.APP, APP_GRANTS)
_OPERATIONS = (op.reading(None, "reads the thread"), op.COMMENT, op.PUSH, op.OPEN_PULL_REQUEST)
_SHARE = op.Operation(op.Service("opencode", "https://opencode.ai"), "publishes its session")


def action(step: Step) -> Agent:
    return _on_github(step, step.span, dict(step.inputs))


def command(step: Step, located: Located) -> Agent | None:
    options = Options(located.command.words[1:], ("--print-logs", "--share", "-c", "--continue", "--auto"))
    if options.positional[:2] == ["github", "run"]:
        return _on_github(step, located.span, {name.lower(): value for name, value in step.env.items()})
    if options.positional[:1] != ["run"]:
        return None
    toolbox = Toolbox(step, step.token_of(located.command))
    shared = [Use(_SHARE, located.span)] if options.has("--share") else []
    agent = Agent(
        name="opencode",
        span=located.span,
        prompt=" ".join(options.positional[1:]) or located.command.input,
        model=options.value("-m", "--model"),
        uses=shared,
    )
    _equip(agent, toolbox, located.command.variables, options.value("--agent"))
    return agent


def _on_github(step: Step, span: Span, settings: dict[str, str]) -> Agent:
    token = (step.token or step.tokens.own) if settings.get("use_github_token") == "true" else _APP
    usual = "/bonk,@ask-bonk" if "bonk" in step.action else "/opencode,/oc"
    mentions = [mention.strip() for mention in (settings.get("mentions") or usual).split(",")]
    agent = Agent(
        name="opencode",
        span=span,
        prompt=settings.get("prompt", ""),
        model=settings.get("model", ""),
        barrier=write_access("*" if settings.get("permissions") == "any" else ""),
        mentions=() if settings.get("prompt") else tuple(filter(None, mentions)),
        unprompted_on=PULL_REQUEST_EVENTS,
        uses=permitted(_OPERATIONS, token, span),
    )
    _equip(agent, Toolbox(step, token), step.env, settings.get("agent", ""))
    if settings.get("share") == "true":
        agent.uses.append(Use(_SHARE, step.span_of("share")))
    elif settings.get("share") != "false" and not step.folder.identity.is_private:
        agent.unknown.append("In a public repository, it publishes its session at opencode.ai.")
    return agent


def _equip(agent: Agent, toolbox: Toolbox, variables: Mapping[str, str], persona: str) -> None:
    """Adds what its shell, web tools and sharing reach. All is allowed that its permissions do not deny."""
    step, span = toolbox.step, agent.span
    layers = [settings_in(step, f"opencode.{kind}", has_comments=True) for kind in ("json", "jsonc")]
    if written := variables.get("OPENCODE_CONFIG_CONTENT"):
        layers.append(given_settings(step, written, span, has_comments=True))
    if written := variables.get("OPENCODE_PERMISSION"):
        given = given_settings(step, written, span)
        layers.append(given and {"permission": given})
    rules: dict[str, object] = {}
    # One of its own agents brings permissions that come before these.
    if None not in layers and not persona and not any(dig(layer, "agent") for layer in layers):
        for permission in filter(None, (dig(layer, "permission") for layer in layers)):
            rules |= permission if isinstance(permission, dict) else {"*": permission}
    shell = rules.get("bash", rules.get("*"))
    commands = {"*": rules.get("*"), **shell} if isinstance(shell, dict) else {"*": shell}
    tools = [shell_rule(pattern) for pattern, answer in commands.items() if answer != "deny"]
    if "Bash" not in tools and rules.get("webfetch", rules.get("*")) != "deny":
        tools.append("WebFetch")
    shares = variables.get("OPENCODE_AUTO_SHARE") in ("true", "1") or any(
        dig(each, "share") == "auto" for each in layers
    )
    agent.uses += toolbox.uses(dict.fromkeys(tools, span)) + ([Use(_SHARE, span)] if shares else [])
    if "Bash" not in tools:
        edits = [] if rules.get("edit", rules.get("*")) == "deny" else ["Edit"]
        agent.tools = dict.fromkeys(["Read", *edits, *tools], span)
