"""Hand-offs to agents that run on their vendors' machines, and write with their own apps."""

import re

from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.github.actions import operations as op
from looparch_diagram.sources.github.actions.commands import is_local
from looparch_diagram.sources.github.actions.effects import programs_of, uses_of
from looparch_diagram.sources.github.actions.steps import Step
from looparch_diagram.sources.github.actions.tokens import APP_GRANTS, Holder, Token
from looparch_diagram.sources.github.actions.uses import permitted, powers
from looparch_diagram.sources.github.draft import Agent

# These run nowhere else, so any action or program of theirs is a hand-off.
HOSTED = ("Devin", "Jules")
_REVIEWER = "Copilot code review"
_SENDS = r"(?i:\bpost\b)| -[dF] |--data|--json"
_COPILOT = r"""(?i:copilot-swe-agent|["'@= ]copilot["']|[@=]copilot\b)"""
# Code hands work to an agent if it has all the patterns of one row.
_CALLS = (
    ("Copilot", r"\bgh agent(?:-task)?s? create|githubcopilot\.com/agents|/agents/repos/\S{1,200}/tasks"),
    ("Copilot", r"(?:create|edit)\b.{0,500}--(?:add-)?assignee\W{1,5}(?i:copilot)"),
    ("Copilot", r"ActorsForAssignable|assigneeIds|[aA]dd_?(?:to_)?[aA]ssignees|/assignees", _COPILOT),
    ("Copilot", r"""\bassignees["']?\s*[:=]\s*\[?\s*["'](?i:copilot)"""),
    (_REVIEWER, r"--(?:add-)?reviewer\W{1,5}(?i:copilot)|reviewers\W{1,9}(?i:copilot)"),
    (_REVIEWER, "copilot-pull-request-reviewer", "requestReview|requested_reviewers", _SENDS),
    ("Devin", r"api\.devin\.ai|curl .{0,500}secrets\.DEVIN_", _SENDS),
    ("Jules", r"jules\.googleapis\.com", _SENDS),
    (
        "Jules",
        r"""["']@google/jules|(?:--add-label|create\b.{0,500}--label|labels["']?: *\[)\W{1,3}jules\b(?!-)""",
    ),
    ("Cursor", r"curl .{0,500}secrets\.CURSOR_", _SENDS),
    ("Cursor", r"api2?\.cursor\.(?:com|sh)", "/agents|/automations", _SENDS),
    ("Codex", r"\bcodex cloud exec"),
    (
        "Claude Code",
        r"api\.anthropic\.com/v1/(?:claude_code/routines|sessions)|curl .{0,500}secrets\.\w*ROUTINE",
        _SENDS,
    ),
    ("OpenHands", r"app\.all-hands\.dev", "/api/", _SENDS),
    ("Continue", r"api\.continue\.dev/agents", _SENDS),
    ("Codegen", r"api\.codegen\.com", _SENDS),
    ("Bedrock agent", r"InvokeAgent(?:Runtime)?Command|\binvoke[_-]agent\b|invoke[_-]agent[_-]runtime"),
)
# The accounts that take a comment for an order.
_ACCOUNTS = {
    "copilot": "Copilot",
    "codex": "Codex",
    "cursor": "Cursor",
    "cursoragent": "Cursor",
    "devin": "Devin",
    "jules": "Jules",
    "google-labs-jules": "Jules",
    "openhands": "OpenHands",
    "coderabbitai": "CodeRabbit",
    "greptile": "Greptile",
    "greptileai": "Greptile",
    "sourcery-ai": "Sourcery",
    "gemini-code-assist": "Gemini Code Assist",
}
# It opens a text that is sent, and not one that is looked for.
_MENTION = re.compile(
    r"""(?:^|(?<![=!])[:=]|[\[,]|--body|-b|echo|printf)[ \t]{0,40}["'`]?"""
    rf"@({'|'.join(_ACCOUNTS)})[,:]?(?: +\w|\\n|[ \t]*\n)",
    re.IGNORECASE | re.MULTILINE,
)
_SEARCH = re.compile(r"(?:contains|startsWith)\([^()]{0,300}\)")
# Most steps name no agent, and this tells so quickly.
_ANY_SIGN = re.compile(
    "|".join([*_ACCOUNTS, r"anthropic|all-hands|continue\.dev|codegen|invoke|routine|gh agent"])
)
_APP = Token(Holder.APP, APP_GRANTS)
_OPERATIONS = {
    "Copilot": (op.OPEN_PULL_REQUEST, op.PUSH_NEW_BRANCH),
    **dict.fromkeys((_REVIEWER, "CodeRabbit", "Greptile", "Sourcery", "Gemini Code Assist"), (op.REVIEW,)),
}


def handed_off_by(step: Step) -> Agent | None:
    """The hosted agent to which a step gives work: by its API, by an assignment or by a mention."""
    programs = programs_of(step)
    given = [*step.inputs.values(), *step.own_env.values()]
    code = [
        *(" ".join(each.words) for each, _ in step.commands if not is_local(each)),
        *dict.fromkeys(each.code for each in programs),
    ]
    everything = "\n".join([step.script, *given, *code])
    if not _ANY_SIGN.search(everything.lower()):
        return None
    inputs = (f"{name}: '{value}'" for name, value in step.inputs.items())
    text = "\n".join([*code, *inputs, *given])
    for name, *patterns in _CALLS:
        if all(re.search(pattern, text) for pattern in patterns):
            return hand_off(name, step.span)
    mention = _MENTION.search(_SEARCH.sub("", everything))
    if mention and any(use.operation.kind == "act" for use in uses_of(step)):
        return hand_off(_ACCOUNTS[mention[1].lower()], step.span)
    return None


def hand_off(name: str, span: Span) -> Agent:
    reach = powers(_APP, span, name)
    if name in _OPERATIONS:
        reads = [use for use in reach if use.operation.kind == "observe"]
        reach = [*reads, *permitted(_OPERATIONS[name], _APP, span)]
    note = f"It hands work to {name}, which runs elsewhere. What that may do is set there."
    return Agent(name=name, span=span, uses=reach, unknown=[note])
