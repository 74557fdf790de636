"""What an `if:` proves of a start: whether it gets through, who can be behind it, and what narrows it."""

import re
from collections.abc import Iterable
from functools import partial

from looparch_diagram.model.github_events import EVENTS
from looparch_diagram.sources.github.actions.operations import Area
from looparch_diagram.sources.github.actions.starts import (
    CLOSED_EVENTS,
    COMMENT_EVENTS,
    PULL_REQUEST_EVENTS,
    Barrier,
    Start,
    Who,
    any_of,
    label_barrier,
)
from looparch_diagram.sources.github.syntax.evaluation import is_true, simplify
from looparch_diagram.sources.github.syntax.expressions import (
    UNREADABLE,
    Call,
    Expression,
    Literal,
    Name,
    names,
    spelled,
)

_MEMBERS = {"OWNER", "MEMBER", "COLLABORATOR"}
_STRANGERS = {"NONE", "FIRST_TIMER", "FIRST_TIME_CONTRIBUTOR"}
# The parts of an event's payload, and the events that have each.
_PAYLOADS = {
    "issue": ("issues", "issue_comment"),
    "comment": ("issue_comment", "pull_request_review_comment", "discussion_comment", "commit_comment"),
    "review": ("pull_request_review",),
    "pull_request": (*PULL_REQUEST_EVENTS, "pull_request_review", "pull_request_review_comment"),
    "discussion": ("discussion", "discussion_comment"),
    "workflow_run": ("workflow_run",),
    "inputs": ("workflow_dispatch", "workflow_call"),
}
_ABOUT_A_PERSON = re.compile(r"actor|login|association|sender|\.user\b|head[._]repo")
_OF_THE_EVENT = re.compile(r"github\.(?:triggering_)?actor|sender\.login|\w+\.user\.login")
_OF_THE_REPOSITORY = re.compile(
    r"github\.repository|(?:workflow_run\.)?repository\.|organization\.|pull_request\.base\."
)
_UPDATERS = re.compile("dependabot|renovate", re.IGNORECASE)
_MOST_WAYS = 64
_MOST_ACTIONS = 4


def narrow(starts: Iterable[Start], condition: Expression) -> list[Start]:
    """One start for each way in which the condition can hold."""
    return [
        start.behind(barrier)
        for written in starts
        for start in _by_action(written, condition)
        for barrier in _barriers(start, condition)
    ]


def _barriers(start: Start, condition: Expression) -> list[Barrier]:
    return _ways(simplify(condition, partial(_fact, start)), True, start)


def _by_action(start: Start, condition: Expression) -> list[Start]:
    """A condition can pick a few of an event's actions, as `types` does."""
    if start.action or not {"github.event.action", "github.event.label.name"} & {*names(condition)}:
        return [start]
    every = [start._replace(action=action) for action in EVENTS.get(start.event, ())]
    picked = [each for each in every if _barriers(each, condition)]
    return picked if len(picked) < len(every) and len(picked) <= _MOST_ACTIONS else [start]


def _fact(start: Start, name: str) -> Expression | None:
    """What the kind of event alone decides."""
    if start.event == "workflow_call":
        return None
    if name == "github.event_name":
        return Literal(start.event)
    if name == "github.event.action" and (
        start.action or start.event in ("schedule", "workflow_dispatch", "push")
    ):
        return Literal(start.action)
    if name == "github.event.schedule" and not start.cadence:
        return Literal(start.cron)
    if name.startswith("github.event.issue.pull_request") and start.event in _PAYLOADS["issue"]:
        return Literal(True if start.area is Area.PULL_REQUESTS else None)
    part = name.removeprefix("github.event.").partition(".")[0]
    if part == "label" and start.action not in ("", "labeled", "unlabeled") and start.event != "label":
        return Literal(None)
    return Literal(None) if part in _PAYLOADS and start.event not in _PAYLOADS[part] else None


def _ways(condition: Expression, holds: bool, start: Start) -> list[Barrier]:
    """The barriers, any one of which makes the condition come out as `holds`."""
    match condition:
        case Literal(value):
            return [Barrier()] if is_true(value) == holds else []
        case Call("!", (operand,)):
            return _ways(operand, not holds, start)
        case Call("==", (operand, Literal(bool() as value))):
            return _ways(operand, holds == value, start)
        case Call("&&" | "||" as operator, operands):
            each = [_ways(operand, holds, start) for operand in operands]
            if (operator == "&&") != holds:
                return _capped(barrier for barriers in each for barrier in barriers)
            ways = [Barrier()]
            for barriers in each:
                ways = _capped(way & barrier for way in ways for barrier in barriers)
            return ways
    return [_barrier(condition, holds, start)]


def _capped(barriers: Iterable[Barrier]) -> list[Barrier]:
    distinct = list(dict.fromkeys(barriers))
    return distinct if len(distinct) <= _MOST_WAYS else [Barrier(min(barrier.who for barrier in distinct))]


def _barrier(test: Expression, holds: bool, start: Start) -> Barrier:
    subject, values = _comparison(test)
    if barrier := _on_person(test, subject, values, holds, start) or _on_content(
        subject, values, holds, start
    ):
        return barrier
    named = names(test)
    if test == UNREADABLE or any(map(_ABOUT_A_PERSON.search, named)):
        return Barrier(Who.UNKNOWN)
    if deciders := frozenset(name.partition(".outputs")[0] for name in named if ".outputs" in name):
        return Barrier(only=("if an earlier step agrees",), decided_by=deciders)
    # Settings, such as `vars`, are the same for everyone, and a draft is no obstacle to a loop.
    if any(
        name.startswith("github.event.") and not re.search(r"draft|\.repository\.", name) for name in named
    ):
        words = spelled(test if holds else Call("!", (test,))).replace("github.event.", "")
        return Barrier(only=(f"if {words}" if len(words) <= 60 else "on a condition",))
    return Barrier()


def _comparison(test: Expression) -> tuple[str, list[str]]:
    """The name that is tested, and the texts or names that it is compared with."""
    if not isinstance(test, Call) or len(test.arguments) != 2:
        return _name(test), []
    if test.name not in ("==", "contains", "startswith", "endswith"):
        return "", []
    subject, other = test.arguments
    if isinstance(subject, Literal) or _name(subject) in ("github.repository", "github.repository_owner"):
        subject, other = other, subject
    if isinstance(other, Literal):
        return _name(subject), list(
            map(str, other.value if isinstance(other.value, tuple) else [other.value])
        )
    return _name(subject), [_name(other)]


def _name(expression: Expression) -> str:
    """Of `comment.body || issue.body`, the first: what the event lacks has been taken out already."""
    if isinstance(expression, Call) and expression.name in ("||", "tojson", "join") and expression.arguments:
        return _name(expression.arguments[0])
    return expression.key.removeprefix("github.event.") if isinstance(expression, Name) else ""


def _on_person(
    test: Expression, subject: str, values: list[str], holds: bool, start: Start
) -> Barrier | None:
    # On a comment, the author of the issue is not the one who acts.
    author = (
        ("comment", "review") if start.event in COMMENT_EVENTS else ("issue", "pull_request", "discussion")
    )
    is_about_actor = subject.startswith((*author, "sender.", "github.actor", "github.triggering_actor"))
    if subject.endswith("author_association"):
        roles = set(re.findall("[A-Z_]+", " ".join(values).upper()))
        return _on_role(roles, holds) if is_about_actor else Barrier()
    if subject.endswith(("user.type", "sender.type")):
        is_person = (values == ["User"]) == holds
        return Barrier(refuses_bots=True) if is_person else Barrier(Who.UNKNOWN, ("from bots",))
    if subject.endswith((".login", "actor")):
        return _on_account(test, subject, values, holds, is_about_actor)
    if re.fullmatch(
        r"(pull_request\.head\.repo|workflow_run\.head_repository)\.(fork|full_name|id)", subject
    ):
        is_fork_flag = subject.endswith("fork")
        is_own_branch = not holds if is_fork_flag else holds and values not in ([], [subject])
        if is_own_branch and not (is_fork_flag or _is_named(test, values)):
            return Barrier(Who.UNKNOWN)
        return Barrier(Who.MEMBERS if is_own_branch and start.event not in COMMENT_EVENTS else Who.ANYONE)
    return None


def _is_named(test: Expression, values: list[str]) -> bool:
    """Whether it compares with a text or with this repository: not with a setting, or an outsider's words."""
    if isinstance(test, Call) and any(isinstance(argument, Literal) for argument in test.arguments):
        return all(values)
    return all(map(_OF_THE_REPOSITORY.match, values))


def _on_role(roles: set[str], holds: bool) -> Barrier:
    if holds and roles and roles <= _MEMBERS:
        return Barrier(Who.MEMBERS, refuses_bots=True)
    admits_strangers = bool(roles & _STRANGERS) if holds else "NONE" not in roles
    return Barrier(Who.ANYONE if admits_strangers else Who.UNKNOWN)


def _on_account(
    test: Expression, subject: str, accounts: list[str], holds: bool, is_about_actor: bool
) -> Barrier:
    if any(_OF_THE_EVENT.fullmatch(account) for account in accounts) and _OF_THE_EVENT.fullmatch(subject):
        # Whoever opened a thread is its author, so this keeps nobody out.
        is_author = any(
            name.startswith(("issue.", "pull_request.", "discussion.")) for name in (subject, *accounts)
        )
        return Barrier(only=("by its author" if holds else "not by its author",) if is_author else ())
    is_named = _is_named(test, accounts)
    # Anyone can take a name that merely holds, or is part of, another.
    is_exact = isinstance(test, Call) and (
        test.name == "=="
        or any(isinstance(a, Literal) and isinstance(a.value, tuple) for a in test.arguments)
    )
    if holds:
        if not (accounts and is_named and is_exact and is_about_actor):
            return Barrier(Who.UNKNOWN)
        return Barrier(
            Who.MEMBERS, (f"by {any_of(accounts).replace('github.repository_owner', 'the owner')}",)
        )
    if not is_exact and any("bot" in account.lower() for account in accounts):
        return Barrier(refuses_bots=True)
    others = [account for account in accounts if is_named and not _UPDATERS.search(account)]
    return Barrier(only=(f"not by {any_of(others)}",) if others else ())


def _on_content(subject: str, values: list[str], holds: bool, start: Start) -> Barrier | None:
    if subject == "pull_request.merged" and holds:
        return Barrier(Who.MEMBERS, ("when merged",))
    if not values or not all(value.strip() for value in values):
        return None
    text, having = values[0].strip(), "with" if holds else "without"
    if subject.endswith((".body", ".title")):
        if re.match(r"[/@][\w-]", text):
            return Barrier(command=text if holds else "")
        return Barrier(only=(f'{having} "{text}" in its {subject.rpartition(".")[2]}',))
    if subject.endswith("labels.*.name"):
        # A member may have to add the label, but anyone may then act on what bears it.
        return Barrier(Who.UNKNOWN if holds else Who.ANYONE, (f"{having} the label {text}",))
    if not holds:
        return None
    if subject == "label.name":
        return label_barrier(values)
    if subject.endswith(".conclusion"):
        return Barrier(only=(f"on {any_of(values)}",))
    if subject == "workflow_run.event" and start.event == "workflow_run":
        is_closed = {*values} <= CLOSED_EVENTS
        return Barrier(Who.MEMBERS if is_closed else Who.ANYONE, (f"of a {any_of(values)} run",))
    return None
