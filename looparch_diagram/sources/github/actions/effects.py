"""What an ordinary step reads and writes: one that runs no agent."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.github.actions import operations as op
from looparch_diagram.sources.github.actions.commands import Effect, effect_of, remote_in
from looparch_diagram.sources.github.actions.javascript import effects_of_javascript
from looparch_diagram.sources.github.actions.operations import Area, Operation, Service
from looparch_diagram.sources.github.actions.scripts import SOURCE_FILE, has, program_path, program_text
from looparch_diagram.sources.github.actions.steps import Located, Step
from looparch_diagram.sources.github.actions.tokens import Token, widest
from looparch_diagram.sources.github.actions.uses import Use, powers, services_open_to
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
    "deploy-pages": (Operation(Service("GitHub Pages", "https://pages.github.com"), "publishes the site"),),
    "jira": (Operation(op.JIRA, "edits issues"),),
}
_TOKEN_INPUTS = ("github-token", "github_token", "token", "repo-token", "repo_token", "gh-token", "gh_token")
_CLIENT = re.compile(
    r"""["'`]gh["'` ]|api\.github\.com|GITHUB_API_URL|[Oo]ctokit|@actions/github|(?:from|import) github"""
)
_RUNS_CODE = re.compile(
    r"^(?:npx|bunx|uvx|make|\./|(?:uv|poetry|npm|pnpm|yarn|bun|deno|go|cargo|dotnet) (?:run|start))"
)
_PUSHES = re.compile(r"""\bgit\b["'`, \[(]{1,6}push\b""")


class Program(NamedTuple):
    """Something that a step runs whose effects are not known: code in another language, or a tool."""

    name: str
    span: Span
    variables: Mapping[str, str]
    code: str
    words: tuple[str, ...] = ()
    # Whether it is the repository's code or a fetched package or image, and not a tool of the runner.
    is_own: bool = True


def programs_of(step: Step) -> list[Program]:
    if step.action == "actions/github-script":
        script = step.input("script")
        paths = (path for path in re.findall(r"\.?/[\w./-]+", script) if SOURCE_FILE.search(path))
        files = [file.text for path in paths if (file := step.source(path.lstrip("/")))]
        # What the script itself does with GitHub is read from its calls.
        return [Program("github-script", step.span, {}, "\n".join([script, *files]), is_own=bool(files))]
    if step.script and not step.commands:
        return [Program(step.value["shell"].text, step.span, step.env, step.script)]
    unknown = (each for each in step.commands if effect_of(each.command).operations is None)
    return [_program(step, each) for each in unknown if not each.command.is_question]


def _program(step: Step, located: Located) -> Program:
    command, path = located.command, program_path(located.command)
    # The script may have written the file itself, as with `cat > FILE <<END`.
    written = (each.printed or "" for each, _ in step.commands if path and each.output == path)
    code = program_text(command, step.source) or "\n".join(written)
    words = (word for word in command.words[:4] if re.fullmatch(r"-m|[\w@./][\w@./:-]*", word))
    name = path if path in command.words else " ".join(words)
    is_a_task = command.runs_a_container and "-d" not in command.words
    is_own = bool(path or code or is_a_task or _RUNS_CODE.search(command.written))
    return Program(name, located.span, command.variables, code, command.words, is_own)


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
        if has(program_text(command, step.source), _CLIENT):
            yield from powers(step.token_of(command), span, "a script")


def writes_of(steps: Iterable[Step]) -> list[Use]:
    """What steps after an agent write for it."""
    return [use for step in steps for use in uses_of(step) if use.operation.kind == "act"]


def action_token(step: Step) -> Token | None:
    """The token that an action is given."""
    return (
        widest([step.tokens.named_by(step.input(*_TOKEN_INPUTS)), step.tokens.anywhere(step.inputs)])
        or step.token
    )


def _uses(effect: Effect, token: Token | None, span: Span, means: str) -> list[Use]:
    if effect.operations is None:
        return powers(token, span, means)
    return [Use(operation, span, token, effect.repository) for operation in effect.operations]


def _of_action(step: Step) -> Iterator[Use]:
    if step.action.endswith("build-push-action") and step.input("push") in ("", "false"):
        return
    operations = next((found for name, found in _ACTIONS.items() if re.search(name, step.action)), None)
    if operations is None and (chat := op.service_in(step.action, op.CHATS)):
        operations = (Operation(chat, "sends messages"),)
    elif operations is None and re.search("deploy|pages|sync|vercel|wrangler", step.action):
        cloud = op.service_in(step.action, op.CLOUDS)
        operations = (Operation(cloud, "deploys"),) if cloud else None
    is_fed = any(
        name.startswith(("steps.", "needs.")) for text in step.inputs.values() for name in names_in(text)
    )
    # Most actions take the workflow's token unless they are given another.
    token = action_token(step) or (step.tokens.own if operations or is_fed else None)
    if operations == (op.PUSH,):
        token = widest([token, step.git_token])
    yield from _uses(Effect(operations, step.input("repository")), token, step.span, step.action)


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
        if effect.operations is None and has(program_text(command, step.source), _PUSHES):
            yield Use(op.PUSH, span, widest([token, step.git_token]), assumed=True)
        if effect.operations is None and program_path(command):
            yield from services_open_to(command.variables, span, "a script")
        if command.program == "git":
            remote = remote_in(command.words) if {"remote", "clone"} & {*command.words} else remote
            effect = Effect(effect.operations, effect.repository or remote)
            token = step.tokens.named_by(" ".join(command.words)) or widest([token, step.git_token])
        yield from _uses(effect, token, span, "a script")
