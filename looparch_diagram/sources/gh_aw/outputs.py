"""Safe outputs: the writes that an agentic workflow may ask for."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.gh_aw.definition import Definition
from looparch_diagram.sources.gh_aw.lock import Lock
from looparch_diagram.sources.gh_aw.tools import place_of
from looparch_diagram.sources.github.actions import api
from looparch_diagram.sources.github.actions import operations as op
from looparch_diagram.sources.github.actions.operations import THREADS, Area, Operation
from looparch_diagram.sources.github.actions.tokens import Holder, JobTokens, Token
from looparch_diagram.sources.github.actions.uses import Use
from looparch_diagram.sources.github.syntax.values import dig, strings

ISSUES, PULL_REQUESTS, DISCUSSIONS = Area.ISSUES, Area.PULL_REQUESTS, Area.DISCUSSIONS
_HANDS_TO_COPILOT = (
    Operation(ISSUES, "hands work to Copilot", ("issues.assigned",)),
    op.OPEN_PULL_REQUEST._replace(how="opens pull requests through Copilot"),
    op.PUSH_NEW_BRANCH._replace(how="pushes a new branch through Copilot"),
)

OUTPUTS: dict[str, tuple[Operation, ...]] = {
    "create-issue": (op.OPEN_ISSUE,),
    "update-issue": (op.EDIT.on(ISSUES),),
    "close-issue": (op.CLOSE.on(ISSUES),),
    "link-sub-issue": (Operation(ISSUES, "links sub-issues"),),
    "set-issue-type": (Operation(ISSUES, "sets types", ("issues.typed",)),),
    "set-issue-field": (Operation(ISSUES, "sets fields"),),
    "assign-milestone": (Operation(ISSUES, "sets milestones", ("issues.milestoned",)),),
    "assign-to-user": (op.ASSIGN.on(ISSUES),),
    "unassign-from-user": (Operation(ISSUES, "unassigns", ("issues.unassigned",)),),
    "add-comment": (op.COMMENT,),
    "hide-comment": (op.HIDE_COMMENT,),
    "add-labels": (op.LABEL,),
    "remove-labels": (op.UNLABEL,),
    "replace-label": (op.LABEL, op.UNLABEL),
    "update-pull-request": (Operation(PULL_REQUESTS, "edits", ("pull_request.edited",)),),
    "close-pull-request": (op.CLOSE.on(PULL_REQUESTS),),
    "mark-pull-request-as-ready-for-review": (
        Operation(PULL_REQUESTS, "marks as ready", ("pull_request.ready_for_review",)),
    ),
    "add-reviewer": (op.ASK_FOR_REVIEW,),
    "create-pull-request-review-comment": (op.REVIEW,),
    "submit-pull-request-review": (op.REVIEW,),
    "reply-to-pull-request-review-comment": (op.REVIEW,),
    "dismiss-pull-request-review": (Operation(PULL_REQUESTS, "dismisses reviews"),),
    "resolve-pull-request-review-thread": (Operation(PULL_REQUESTS, "resolves threads"),),
    "create-pull-request": (op.OPEN_PULL_REQUEST, op.PUSH_NEW_BRANCH),
    "push-to-pull-request-branch": (
        op.PUSH,
        Operation(PULL_REQUESTS, "adds commits", ("pull_request.synchronize",)),
    ),
    "merge-pull-request": (op.MERGE, op.MERGE_CODE),
    "create-discussion": (op.OPEN_DISCUSSION,),
    "update-discussion": (op.EDIT.on(DISCUSSIONS),),
    "close-discussion": (op.CLOSE.on(DISCUSSIONS),),
    "create-project": (op.EDIT_PROJECT,),
    "update-project": (op.EDIT_PROJECT,),
    "create-project-status-update": (op.EDIT_PROJECT,),
    "update-release": (Operation(Area.RELEASES, "edits release notes", ("release.edited",)),),
    "upload-asset": (Operation(Area.CODE, "pushes files to an assets branch"),),
    "upload-artifact": (Operation(Area.CI, "uploads artifacts"),),
    "upload-code-coverage": (Operation(Area.CI, "uploads coverage"),),
    "create-code-scanning-alert": (op.REPORT_ALERT,),
    "autofix-code-scanning-alert": (Operation(Area.SECURITY, "proposes fixes"),),
    "create-check-run": (op.REPORT_CHECK,),
    "dispatch-workflow": (op.RUN_WORKFLOW,),
    "call-workflow": (Operation(Area.CI, "calls workflows"),),
    "dispatch-repository": (op.DISPATCH,),
    "approve-workflow-run": (Operation(Area.CI, "approves runs"),),
    "assign-to-agent": _HANDS_TO_COPILOT,
    "create-agent-session": _HANDS_TO_COPILOT,
}
_OTHER_NAMES = {
    "dismiss-review": "dismiss-pull-request-review",
    "create-agent-task": "create-agent-session",
    "dispatch_repository": "dispatch-repository",
    "upload-assets": "upload-asset",
}
# By how an output's name starts.
_SERVICES = {"jira-": op.JIRA, "linear-": op.LINEAR, "ado-": op.AZURE_DEVOPS}
_CUSTOM = ("jobs", "scripts", "actions")


class SafeOutput(NamedTuple):
    name: str
    options: Any
    span: Span
    # Nobody wrote it: the compiler adds it to a workflow that has no other.
    is_default: bool = False

    def option(self, name: str) -> str:
        value = dig(self.options, name)
        return value if isinstance(value, str) else ""

    @property
    def workflows(self) -> list[str]:
        return strings(self.options) or strings(dig(self.options, "workflows"))

    @property
    def repositories(self) -> list[str]:
        """Where it may write. An empty name is this repository."""
        if self.name != "dispatch-repository":
            return [self.option("target-repo"), *strings(dig(self.options, "allowed-repos"))]
        # Each of its tools names its own. A lock lists them under `tools`.
        tools = dig(self.options, "tools") or self.options
        named = [
            name
            for tool in (tools.values() if isinstance(tools, dict) else ())
            for name in strings([dig(tool, "repository")]) + strings(dig(tool, "allowed_repositories"))
        ]
        return named or [""]

    @property
    def destination(self) -> tuple[str, str]:
        """What a source and its lock must agree on."""
        repository = self.option("target-repo")
        return self.name, "" if "$" in repository else repository.casefold()


def operations_of(name: str) -> tuple[Operation, ...]:
    for prefix, service in _SERVICES.items():
        if name.startswith(prefix):
            return (Operation(service, name.removeprefix(prefix).replace("-", " ")),)
    return OUTPUTS.get(name, ())


def outputs_of_source(definition: Definition) -> list[SafeOutput]:
    section = definition.merged("safe-outputs")
    written = [
        SafeOutput(_OTHER_NAMES.get(key, key), each.data, each.span)
        for key, each in section.items()
        if each.is_on
    ]
    outputs = [output for output in written if operations_of(output.name)]
    if outputs or any(key in section for key in _CUSTOM):
        return outputs
    return [SafeOutput("create-issue", {}, place_of(definition, "safe-outputs"), is_default=True)]


def outputs_of_lock(lock: Lock) -> list[SafeOutput] | None:
    if (found := lock.outputs()) is None:
        return None
    outputs = (
        SafeOutput(_OTHER_NAMES.get(name, name), options, found[1]) for name, options in found[0].items()
    )
    return [output for output in outputs if operations_of(output.name)]


def uses_of_output(output: SafeOutput, shared: Any, threads: set[Area]) -> Iterator[Use]:
    """`shared` holds the settings of all outputs, and `threads` the areas whose events start the workflow."""
    if "true" in (output.option("staged"), dig(shared, "staged")):
        return
    token = _token(output.options) or _token(shared) or Token(Holder.WORKFLOW)
    repositories = output.repositories
    for operation in operations_of(output.name):
        placed = [operation] if operation.target else [operation.on(area) for area in _areas(output, threads)]
        for each in placed:
            remark = "by default" if output.is_default else ""
            yield from (Use(each._replace(remark=remark), output.span, token, name) for name in repositories)
    if output.option("github-token-for-extra-empty-commit"):
        extra = op.PUSH._replace(how="adds a commit to start CI")
        yield Use(extra, output.span, Token(Holder.PERSON), repositories[0])


def _areas(output: SafeOutput, threads: set[Area]) -> list[Area]:
    """Where a comment or a label can go: on what started the run, unless its `target` says otherwise."""
    is_free = output.option("target") not in ("", "triggering") or not threads
    areas = {ISSUES, PULL_REQUESTS} | threads if is_free else set(threads)
    if output.option("discussion") == "true":
        areas = {DISCUSSIONS}
    elif output.option("discussions") == "true":
        areas.add(DISCUSSIONS)
    return [area for area in THREADS if area in areas and output.option(area.value) != "false"]


def _token(options: Any) -> Token | None:
    if dig(options, "github-app") or dig(options, "app"):
        return Token(Holder.APP)
    return JobTokens(Token(Holder.WORKFLOW)).named_by(str(dig(options, "github-token") or ""))


def unfamiliar_outputs(definition: Definition) -> dict[str, Span]:
    """Keys that start with a verb of writing, as an output does and a setting does not."""
    return {
        key: value.span
        for key, value in definition.merged("safe-outputs").items()
        if value.is_on
        and api.is_write(key.partition("-")[0])
        and not operations_of(_OTHER_NAMES.get(key, key))
    }
