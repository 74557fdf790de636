"""Takes an `if:` apart into the ways in which a start can get through it."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import NamedTuple

from looparch_diagram.github_events import EVENTS
from looparch_diagram.read.syntax.tree import Scalar
from looparch_diagram.sources.github.actions.barriers import TAKEN_FOR_TEXT, barrier_of
from looparch_diagram.sources.github.actions.operations import Area
from looparch_diagram.sources.github.actions.starts import PULL_REQUEST_EVENTS, Barrier, Start
from looparch_diagram.sources.github.syntax.evaluation import is_true, outcome, simplify, without_cases
from looparch_diagram.sources.github.syntax.expressions import (
    Call,
    Expression,
    Literal,
    names,
    negated,
    parse_condition,
)
from looparch_diagram.sources.github.syntax.values import Value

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
_MOST_WAYS = 64
_MOST_ACTIONS = 4

# The starts on which earlier jobs and steps run, by the names `needs.JOB` and `steps.ID`.
Earlier = Mapping[str, list[Start]]


def condition_of(written: Value) -> Expression:
    """An `if:`. The line break that `|` leaves after `${{ }}` may make it a text, which is always true."""
    condition, node = parse_condition(written.text), written.node
    is_doubtful = written.text.startswith("${{") and isinstance(node, Scalar) and node.text != written.text
    return Call("||", (condition, TAKEN_FOR_TEXT)) if is_doubtful else condition


def is_switched_off(condition: Value) -> bool:
    return outcome(parse_condition(condition.text), lambda _: None) is False


def narrow(starts: Iterable[Start], condition: Expression, earlier: Earlier | None = None) -> list[Start]:
    """One start for each way in which the condition can hold."""
    found: dict[Start, list[Barrier]] = {}
    for written in starts:
        for start in _by_action(written, condition, earlier or {}):
            ways = _Judge(start, earlier or {}).barriers(condition)
            found.setdefault(start._replace(barrier=Barrier()), []).extend(
                start.barrier & way for way in ways
            )
    return [start.behind(way) for start, ways in found.items() for way in _fewest(ways)]


def holders_in(condition: Expression) -> list[str]:
    """The earlier jobs and steps that it asks about, as `needs.JOB` and `steps.ID`."""
    asked = (name for name in names(condition) if name.startswith(("needs.", "steps.")))
    return list(dict.fromkeys(".".join(name.split(".")[:2]) for name in asked))


def _by_action(start: Start, condition: Expression, earlier: Earlier) -> list[Start]:
    """A condition can pick a few of an event's actions, as `types` does."""
    if start.action or not (
        {"github.event.action", "github.event.label.name"} & {*names(condition)}
        or any(other.action and other.event == start.event for each in earlier.values() for other in each)
    ):
        return [start]
    every = [start._replace(action=action) for action in EVENTS.get(start.event, ())]
    picked = [each for each in every if _Judge(each, earlier).barriers(condition)]
    return picked if len(picked) < len(every) and len(picked) <= _MOST_ACTIONS else [start]


class _Judge(NamedTuple):
    """Works through conditions for one start."""

    start: Start
    earlier: Earlier

    def barriers(self, condition: Expression) -> list[Barrier]:
        return self._ways(simplify(condition, partial(_fact, self.start)), True)

    def _ways(self, condition: Expression, holds: bool) -> list[Barrier]:
        """The barriers, any one of which makes the condition come out as `holds`."""
        match condition:
            case Literal(value):
                return [Barrier()] if is_true(value) == holds else []
            case Call("!", (operand,)):
                return self._ways(operand, not holds)
            case Call("==", (Call() as operand, Literal(bool() as value))) if operand.is_boolean:
                return self._ways(operand, holds == value)
            case Call("&&" | "||" as operator, operands):
                each = [self._ways(operand, holds) for operand in operands]
                is_either = (operator == "&&") != holds
                return _fewest(way for ways in each for way in ways) if is_either else _together(each)
        if cases := without_cases(condition, holds):
            return self._ways(cases, True)
        test = condition if holds else negated(condition)
        return _together([[barrier_of(test, self.start)], *self._ways_of_earlier(test)])

    def _ways_of_earlier(self, test: Expression) -> Iterable[list[Barrier]]:
        """A test that fails when an earlier job or step is skipped has that one's barriers too."""
        for holder in holders_in(test):
            if holder in self.earlier and outcome(test, partial(_when_skipped, holder)) is False:
                yield [other.barrier for other in self.earlier[holder] if other.overlaps(self.start)]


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
    if name == "github.event.issue.pull_request" or name.startswith("github.event.issue.pull_request."):
        return Literal((start.event == "issue_comment" and start.area is Area.PULL_REQUESTS) or None)
    part, _, inside = name.removeprefix("github.event.").partition(".")
    if part == "label" and start.action and start.event != "label":
        is_there = start.action in ("labeled", "unlabeled")
    elif part in _PAYLOADS:
        is_there = start.event in _PAYLOADS[part]
    else:
        return None
    return None if is_there and (inside or part == "inputs") else Literal(is_there or None)


def _when_skipped(holder: str, name: str) -> Expression | None:
    if not name.startswith(f"{holder}."):
        return None
    return Literal("" if ".outputs." in name else ("skipped",) if "*" in holder else "skipped")


def _together(each: Iterable[list[Barrier]]) -> list[Barrier]:
    ways = [Barrier()]
    for barriers in each:
        ways = _fewest(way & barrier for way in ways for barrier in barriers)
    return ways


def _fewest(barriers: Iterable[Barrier]) -> list[Barrier]:
    """Without those that another makes needless. Too many become one, as open as the most open."""
    ways = [way for way in dict.fromkeys(barriers) if way.is_passable]
    if len(ways) > _MOST_WAYS:
        return [Barrier(min(way.who for way in ways))]
    kept: list[Barrier] = []
    for way in ways:
        if not any(way.implies(other) for other in kept):
            kept = [*(other for other in kept if not other.implies(way)), way]
    return kept
