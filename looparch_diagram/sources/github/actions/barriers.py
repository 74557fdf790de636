"""What one test of an `if:` proves about who gets through, and how it is said in words.

A test shuts outsiders out only if it is false for every value that an outsider can have, by GitHub's own
rules of comparison. Any other test about a person leaves it unknown, unless a stranger is seen to pass.
"""

import re
from collections.abc import Callable

from looparch_diagram.sources.github.actions.starts import (
    COMMENT_EVENTS,
    LABEL,
    PULL_REQUEST_EVENTS,
    Barrier,
    Start,
    Who,
    any_of,
    label_words,
    members_and,
)
from looparch_diagram.sources.github.syntax.evaluation import outcome
from looparch_diagram.sources.github.syntax.expressions import (
    UNREADABLE,
    Call,
    Constant,
    Expression,
    Literal,
    Name,
    names,
    negated,
    spelled,
)

# Stands for the chance that GitHub does not read a condition as one.
TAKEN_FOR_TEXT = Name("taken-for-text")

_OUTSIDERS_ROLES = ("NONE", "FIRST_TIMER", "FIRST_TIME_CONTRIBUTOR", "CONTRIBUTOR")
_ACTOR = re.compile(
    r"(github|workflow_run)\.(triggering_)?actor|sender\.|(comment|review)\.(user\.|author_association)"
)
_AUTHOR = re.compile(r"(issue|pull_request|discussion)\.(user\.|author_association)")
_HEAD = re.compile(
    r"(pull_request\.head\.repo|workflow_run\.head_repository)\.(fork|full_name|id|owner\.login)"
)
_THIS_REPOSITORY = re.compile(
    r"github\.repository|(workflow_run\.)?repository\.|organization\.|pull_request\.base\."
)
_ACCOUNT = re.compile(r".*(\.login|actor)")
_ABOUT_A_PERSON = re.compile(r"actor|login|association|sender|\.user\b|head[._]repo")
_UPDATERS = re.compile("dependabot|renovate", re.IGNORECASE)
# The names that `Barrier.tests` keeps tests of.
_SETTLED_LATER = {"label.name", "workflow_run.event", "github.repository"}


def barrier_of(test: Expression, start: Start) -> Barrier:
    """`test` holds no `&&` or `||` but inside a comparison, and at most one `!` around it."""
    if test == TAKEN_FOR_TEXT:
        return Barrier(Who.UNKNOWN, ("if GitHub takes its `if` for text",))
    parts = _Test(test, start)
    for judge in _JUDGES:
        if (barrier := judge(parts)) is not None:
            break
    else:
        barrier = _on_anything(parts)
    is_kept = _SETTLED_LATER & {*parts.names} and not any(map(_HEAD.fullmatch, parts.names))
    return barrier._replace(tests=(test,)) if is_kept else barrier


class _Test:
    """A test in its parts. Names are in lower case, and without `github.event.`."""

    def __init__(self, test: Expression, start: Start) -> None:
        self.whole, self.start = test, start
        self.names = [_short(name) for name in names(test)]
        self.holds = not (isinstance(test, Call) and test.name == "!")
        plain = test if self.holds else negated(test)
        # The name that is tested, and the texts or the name that it is compared with.
        self.subject = _name(plain)
        self.values: list[str] = []
        # Whether it asks for a whole name. Anyone can take one that merely holds, or is part of, another.
        self.is_exact = False
        # Whether it compares with a text or this repository: not with a setting, or an outsider's words.
        self.is_fixed = False
        match plain:
            case Call("==" | "contains" | "startswith" | "endswith" as operator, (subject, other)):
                is_ours = _THIS_REPOSITORY.match(_name(subject)) and isinstance(other, Name)
                if is_ours or isinstance(subject, Literal):
                    subject, other = other, subject
                self.subject, self.is_exact = _name(subject), operator == "=="
                if not isinstance(other, Literal):
                    self.values = [_name(other)]
                    self.is_fixed = isinstance(other, Name) and bool(_THIS_REPOSITORY.match(_name(other)))
                    return
                is_list = isinstance(other.value, tuple)
                items = other.value if isinstance(other.value, tuple) else [other.value]
                self.values = [str(item or "") for item in items]
                self.is_exact |= is_list
                self.is_fixed = all(self.values) and not names(other)

    def is_of_the_actor(self, name: str) -> bool:
        """On a comment, the author of the thread is not the one who acts. A caller may have any event."""
        author_acts = self.start.event not in (*COMMENT_EVENTS, "workflow_call")
        return bool(_ACTOR.match(name) or (author_acts and _AUTHOR.match(name)))

    def passes(self, value: Constant, is_meant: Callable[[str], object] | None = None) -> bool | None:
        """What it gives when its subject, or each name that is meant, has this value."""
        meant = is_meant or self.subject.__eq__
        return outcome(self.whole, lambda name: Literal(value) if meant(_short(name)) else None)


def _short(name: str) -> str:
    return name.removeprefix("github.event.")


def _name(expression: Expression) -> str:
    """Of `comment.body || issue.body`, the first: what the event lacks has been taken out already."""
    if isinstance(expression, Call) and expression.name in ("||", "tojson", "join") and expression.arguments:
        return _name(expression.arguments[0])
    return _short(expression.key) if isinstance(expression, Name) else ""


def _on_role(test: _Test) -> Barrier | None:
    roles = [name for name in test.names if name.endswith("author_association")]
    if not roles:
        return None
    own = {name for name in roles if test.is_of_the_actor(name)}
    if not own:
        return Barrier()
    passes = {role: test.passes(role, own.__contains__) for role in _OUTSIDERS_ROLES}
    if all(result is False for result in passes.values()):
        return Barrier(Who.MEMBERS, refuses_bots=True)
    is_first_pull_request = test.start.event in PULL_REQUEST_EVENTS and passes["FIRST_TIME_CONTRIBUTOR"]
    return Barrier(Who.ANYONE if passes["NONE"] or is_first_pull_request else Who.UNKNOWN)


def _on_branch(test: _Test) -> Barrier | None:
    if not _HEAD.fullmatch(test.subject):
        return None
    if test.subject.endswith("fork"):
        passes = test.passes(True)
    else:
        passes = not test.holds if test.is_exact and test.is_fixed else None
    return Barrier(Who.UNKNOWN) if passes is None else Barrier(own_branch=not passes)


def _on_kind_of_account(test: _Test) -> Barrier | None:
    if not test.subject.endswith(("user.type", "sender.type")):
        return None
    if not test.is_of_the_actor(test.subject):
        return Barrier()
    if test.passes("User") is False:
        return Barrier(Who.BOTS, ("from bots",))
    return Barrier(refuses_bots=test.passes("Bot") is False)


def _on_account(test: _Test) -> Barrier | None:
    if not _ACCOUNT.fullmatch(test.subject):
        return None
    both, is_actor = (test.subject, *test.values), test.is_of_the_actor(test.subject)
    if test.values and all(_ACTOR.match(name) or _AUTHOR.match(name) for name in both):
        # Whoever opened a thread is its author, so this keeps nobody out.
        words = "by its author" if test.holds else "not by its author"
        return Barrier(only=(words,) if any(map(_AUTHOR.match, both)) else ())
    if test.holds and test.is_exact and test.is_fixed and is_actor:
        words = f"by {any_of(test.values).replace('github.repository_owner', 'the owner')}"
        bots = [name for name in test.values if name.lower().endswith(("[bot]", "copilot"))]
        # An outsider can have an updater push to their own pull request, but not open one in its name.
        if _AUTHOR.match(test.subject):
            bots = [name for name in bots if not _UPDATERS.search(name)]
        return Barrier(members_and(bots=bots).who, (words,))
    if is_actor and test.passes("any[bot]") is False and test.passes("anyone"):
        return Barrier(refuses_bots=True)
    if test.holds:
        return Barrier(Who.UNKNOWN)
    others = [name for name in test.values if test.is_fixed and not _UPDATERS.search(name)]
    return Barrier(only=(f"not by {any_of(others)}",) if others else ())


def _on_visibility(test: _Test) -> Barrier | None:
    """Where a test for a private repository passes, there are no outsiders."""
    if_public: dict[str, Constant] = {"repository.private": False, "repository.visibility": "public"}
    if test.subject in if_public and test.passes(if_public[test.subject]) is False:
        return Barrier(Who.MEMBERS)
    return None


def _on_merge(test: _Test) -> Barrier | None:
    if test.subject != "pull_request.merged" or test.passes(False) is not False:
        return None
    # Only a member can merge, but anyone can go on to comment on what was merged.
    return Barrier(Who.MEMBERS if test.start.action == "closed" else Who.ANYONE, ("when merged",))


def _on_content(test: _Test) -> Barrier | None:
    if not test.values or not all(value.strip() for value in test.values):
        return None
    subject, holds, text = test.subject, test.holds, test.values[0].strip()
    if subject.endswith((".body", ".title")):
        if re.match(r"[/@][\w-]", text):
            return Barrier(command=text if holds else "")
        return Barrier(
            only=(f'{"with" if holds else "without"} "{text}" in its {subject.rpartition(".")[2]}',)
        )
    if subject.endswith("labels.*.name"):
        if holds:
            # A member may have to add the label, but anyone may then act on what bears it.
            return Barrier(Who.UNKNOWN, (f"if it has the label {text}",))
        is_another = negated(Call("==", (Name(LABEL), Literal(text))))
        tests = (is_another,) if test.start.action == "labeled" and test.is_fixed else ()
        return Barrier(only=(f"without the label {text}",), tests=tests)
    if holds and subject == "label.name":
        return Barrier(only=(label_words(test.values, test.start.action),))
    if holds and subject == "workflow_run.event":
        return Barrier(only=(f"of a {any_of(test.values)} run",))
    if holds and subject.endswith(".conclusion") and not subject.startswith("steps."):
        return Barrier(only=(f"on {any_of(test.values)}",))
    return None


def _on_result(test: _Test) -> Barrier | None:
    """A test that passes when all went well is the usual case, and needs no words."""
    found = re.fullmatch(r"needs\.([^.]+)\.result|steps\.[^.]+\.(?:outcome|conclusion)", test.subject)
    if not found:
        return Barrier(only=("when an earlier step fails",)) if test.whole == Call("failure", ()) else None

    def passes(result: str) -> bool | None:
        return test.passes((result,) if "*" in test.subject else result)

    if passes("success") is not False:
        return Barrier()
    ending = "fails" if passes("failure") else "is skipped" if passes("skipped") else "is cancelled"
    return Barrier(only=(f"when an earlier {'job' if found[1] else 'step'} {ending}",))


def _on_anything(test: _Test) -> Barrier:
    if deciders := frozenset(name.partition(".outputs")[0] for name in test.names if ".outputs" in name):
        return Barrier(
            only=() if test.start.event == "schedule" else ("if an earlier step agrees",), decided_by=deciders
        )
    if UNREADABLE.key in test.names or any(map(_ABOUT_A_PERSON.search, test.names)):
        return Barrier(Who.UNKNOWN)
    # Settings, such as `vars`, are the same for everyone, and a draft is no obstacle to a loop.
    of_the_event = (name for name in names(test.whole) if name.startswith("github.event."))
    if all(re.search(r"draft|\.repository\.", name) for name in of_the_event):
        return Barrier()
    words = spelled(test.whole).replace("github.event.", "")
    return Barrier(only=(f"if {words}" if len(words) <= 60 else "on a condition",))


_JUDGES = (
    _on_role,
    _on_branch,
    _on_kind_of_account,
    _on_account,
    _on_visibility,
    _on_merge,
    _on_content,
    _on_result,
)
