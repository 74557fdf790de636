"""What an ordinary step reads and writes: one that runs no agent."""

import re
from collections.abc import Iterable, Iterator

from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.github.actions import operations as op
from looparch_diagram.sources.github.actions.commands import (
    Effect,
    effect_of,
    remote_in,
)
from looparch_diagram.sources.github.actions.javascript import effects_of_javascript
from looparch_diagram.sources.github.actions.operations import Area, Operation, Service
from looparch_diagram.sources.github.actions.scripts import program_text
from looparch_diagram.sources.github.actions.steps import Located, Step
from looparch_diagram.sources.github.actions.tokens import Token, widest
from looparch_diagram.sources.github.actions.uses import Use, powers
from looparch_diagram.sources.github.syntax.expressions import names_in

_COMMENT_ON_PULL_REQUEST = op.COMMENT.on(Area.PULL_REQUESTS)
# Actions, by a pattern for their names, so that forks and look-alikes count too.
_ACTIONS: dict[str, tuple[Operation, ...]] = {
    "^actions/checkout$": (op.reading(Area.CODE, "checks it out"),),
    "^actions/(cache|setup-|upload-|download-)|/setup-|-setup$|token|-sts|/auth$|login|credentials|find-": (),
    "comment-branch|required-labels|label-check|check-label": (),
    "build-push-action": (Operation(op.CONTAINERS, "publishes images"),),
    "create-pull-request": (op.OPEN_PULL_REQUEST, op.PUSH_NEW_BRANCH),
    "auto-commit|add-and-commit|push-action|commit-action|gh-pages": (op.PUSH,),
    "auto-?merge": (op.MERGE, op.MERGE_CODE),
    "reviewdog|auto-approve": (op.REVIEW,),
    "(pull-request|pr)-comment|comment-pull-request": (_COMMENT_ON_PULL_REQUEST,),
    "comment": (op.COMMENT,),
    "create-(an-)?issue": (op.OPEN_ISSUE,),
    "issues-helper": (op.EDIT.on(Area.ISSUES),),
    "close-issue": (op.CLOSE.on(Area.ISSUES),),
    "label": (op.LABEL,),
    "gh-release|create-release|release-action|release-drafter": (op.RELEASE,),
    "repository-dispatch": (op.DISPATCH,),
    "workflow-dispatch": (op.RUN_WORKFLOW,),
    "upload-sarif": (op.REPORT_ALERT,),
    "add-to-project": (op.EDIT_PROJECT,),
    "pypi-publish": (Operation(op.PYPI, "publishes packages"),),
    "slack": (Operation(op.SLACK, "posts messages"),),
    "discord": (Operation(op.DISCORD, "posts messages"),),
    "telegram": (Operation(Service("Telegram", "https://telegram.org"), "posts messages"),),
    "teams-|-teams": (Operation(op.TEAMS, "posts messages"),),
    "send-e?mail": (Operation(Service("Email"), "sends mail"),),
    "deploy-pages": (Operation(Service("GitHub Pages", "https://pages.github.com"), "publishes the site"),),
    "jira": (Operation(op.JIRA, "edits issues"),),
}
_TOKEN_INPUTS = ("github-token", "github_token", "token", "repo-token", "repo_token", "gh-token", "gh_token")
_CLIENT = re.compile(
    r"""["'`]gh["'` ]|api\.github\.com|GITHUB_API_URL|[Oo]ctokit|@actions/github|(?:from|import) github"""
)
_PUSHES = re.compile(r"""\bgit\b["'`, \[(]{1,6}push\b""")


def uses_of(step: Step) -> list[Use]:
    """A write that is spelled out counts whatever the permissions say: nobody keeps a step that fails."""
    if step.action == "actions/github-script":
        return list(_of_javascript(step))
    if step.action and not step.script:
        return list(_of_action(step))
    if step.script and not step.commands:
        return powers(step.token, step.span, "a script")
    return list(uses_of_commands(step, step.commands))


def reads_of(steps: Iterable[Step]) -> list[Use]:
    """What steps before an agent fetch for it."""
    uses: list[Use] = []
    for step in steps:
        uses += [use for use in uses_of(step) if not use.assumed]
        if step.token:
            uses += _of_clients(step)
    return [use for use in uses if use.operation.kind == "observe"]


def _of_clients(step: Step) -> Iterator[Use]:
    """A program in another language that talks to GitHub may fetch all that its token reads."""
    for command, span in step.commands:
        if _CLIENT.search(program_text(command, step.source)):
            yield from powers(step.token_of(command), span, "a script")


def writes_of(steps: Iterable[Step]) -> list[Use]:
    """What steps after an agent write for it."""
    return [use for step in steps for use in uses_of(step) if use.operation.kind == "act"]


def given_token(step: Step) -> Token | None:
    return step.tokens.named_by(step.input(*_TOKEN_INPUTS)) or step.token


def _uses(effect: Effect, token: Token | None, span: Span, means: str) -> list[Use]:
    if effect.operations is None:
        return powers(token, span, means)
    return [Use(operation, span, token, effect.repository) for operation in effect.operations]


def _of_action(step: Step) -> Iterator[Use]:
    if step.action.startswith(("./", "$/")) and "composite" in _definition(step):
        return  # Its steps follow it in the job.
    if step.action.endswith("build-push-action") and step.input("push") in ("", "false"):
        return
    operations = next((found for name, found in _ACTIONS.items() if re.search(name, step.action)), None)
    is_fed = any(
        name.startswith(("steps.", "needs.")) for text in step.inputs.values() for name in names_in(text)
    )
    # Most actions take the workflow's token unless they are given another.
    token = given_token(step) or (step.tokens.own if operations or is_fed else None)
    if operations == (op.PUSH,):
        token = widest([token, step.git_token])
    yield from _uses(Effect(operations, step.input("repository")), token, step.span, step.action)


def _definition(step: Step) -> str:
    path = step.value["uses"].text[2:] or "."
    return step.folder.text(f"{path}/action.yml") or step.folder.text(f"{path}/action.yaml") or ""


def _of_javascript(step: Step) -> Iterator[Use]:
    token = step.tokens.named_by(step.input("github-token")) or step.tokens.own
    for call, effect in effects_of_javascript(step.input("script")):
        yield from _uses(effect, token, step.value["with"]["script"].span_of(call), "a script")


def uses_of_commands(step: Step, commands: Iterable[Located]) -> Iterator[Use]:
    remote = ""
    for command, span in commands:
        effect = effect_of(command)
        token = step.token_of(command)
        if command.program == "curl":
            token = step.tokens.named_by(" ".join(command.words))
        if command.words[:3] == ("gh", "repo", "clone"):
            remote = "".join(command.words[3:4])
        if effect.operations is None and _PUSHES.search(program_text(command, step.source)):
            yield Use(op.PUSH, span, widest([token, step.git_token]), assumed=True)
        if command.program == "git":
            remote = remote_in(command.words) if {"remote", "clone"} & {*command.words} else remote
            effect = Effect(effect.operations, effect.repository or remote)
            token = step.tokens.named_by(" ".join(command.words)) or widest([token, step.git_token])
        yield from _uses(effect, token, span, "a script")
