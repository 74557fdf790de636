"""opencode. On GitHub it answers in a comment, pushes what it changed and opens a pull request."""

from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.agents.checks import write_access
from looparch_diagram.sources.agents.tools import Toolbox, open_shell_of
from looparch_diagram.sources.github.actions import operations as op
from looparch_diagram.sources.github.actions.steps import Located, Step
from looparch_diagram.sources.github.actions.tokens import APP_GRANTS, Holder, Token
from looparch_diagram.sources.github.actions.uses import permitted
from looparch_diagram.sources.github.draft import Agent
from looparch_diagram.sources.shell.options import Options

_APP = Token(Holder.APP, APP_GRANTS)
_OPERATIONS = (op.reading(None, "reads the thread"), op.COMMENT, op.PUSH, op.OPEN_PULL_REQUEST)


def action(step: Step) -> Agent:
    return _on_github(step, step.span, dict(step.inputs))


def command(step: Step, located: Located) -> Agent | None:
    options = Options(located.command.words[1:], ("--print-logs", "--share", "-c", "--continue", "--auto"))
    if options.positional[:2] == ["github", "run"]:
        return _on_github(step, located.span, {name.lower(): value for name, value in step.env.items()})
    if options.positional[:1] != ["run"]:
        return None
    return Agent(
        name="opencode",
        span=located.span,
        prompt=" ".join(options.positional[1:]) or located.command.input,
        model=options.value("-m", "--model"),
        uses=open_shell_of(step, located),
    )


def _on_github(step: Step, span: Span, settings: dict[str, str]) -> Agent:
    token = (step.token or step.tokens.own) if settings.get("use_github_token") == "true" else _APP
    usual = "/bonk,@ask-bonk" if "bonk" in step.action else "/opencode,/oc"
    mentions = [mention.strip() for mention in (settings.get("mentions") or usual).split(",")]
    return Agent(
        name="opencode",
        span=span,
        prompt=settings.get("prompt", ""),
        model=settings.get("model", ""),
        barrier=write_access("*" if settings.get("permissions") == "any" else ""),
        mentions=() if settings.get("prompt") else tuple(filter(None, mentions)),
        uses=[*permitted(_OPERATIONS, token, span), *Toolbox(step, token).open_shell(span)],
    )
