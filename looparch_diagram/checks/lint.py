"""Runs the rules over a project, and turns their problems into findings."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from looparch_diagram.checks.catalogue import RULES
from looparch_diagram.checks.policy import POLICY_PREFIX, breaches
from looparch_diagram.checks.rule import Problem, Rule
from looparch_diagram.checks.silencing import Silencer
from looparch_diagram.errors import Finding, LooparchError, UsageError
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.index import CardKey
from looparch_diagram.model.loop import Loop
from looparch_diagram.project.reader import Project, card_at
from looparch_diagram.read.formats.document import (
    ArchitectureFile,
    BlueprintFile,
    ContractFile,
    Document,
    in_order,
)
from looparch_diagram.read.part import Part
from looparch_diagram.read.syntax.span import Position
from looparch_diagram.words import listed, quoted, suggestion


class _Found(NamedTuple):
    finding: Finding
    # The cards that it is about.
    cards: list[CardKey]


def lint_project(read: Callable[[], Project], ignore: Iterable[str] = ()) -> tuple[Finding, ...]:
    """Errors and warnings together, including the error of a file that cannot be opened or parsed."""
    ignored, known = set(ignore), [rule.id for rule in RULES]
    for rule in sorted(ignored - {*known}):
        if rule.startswith(POLICY_PREFIX):
            hint = "name the loop under that rule's `except`"
            raise UsageError(f"{quoted(rule)} is a rule of the policy, and cannot be ignored", hint=hint)
        hint = suggestion(rule, known, f"the rules are {listed(known)}")
        raise UsageError(f"there is no rule {quoted(rule)} to ignore", hint=hint)
    try:
        project = read()
    except LooparchError as error:
        if not error.findings:
            raise
        return error.findings
    return in_order([*project.errors, *(found.finding for found in _Linter(project).run(ignored))])


def with_warnings(project: Project) -> Architecture:
    """The architecture, with each finding handed to the cards that it is about. Raises if it has errors."""
    architecture = project.valid()
    warnings = defaultdict(list)
    for finding, cards in _Linter(project).run():
        for card in dict.fromkeys(cards):
            warnings[card].append(finding)
    return replace(architecture, warnings=dict(warnings))


def silenced_cards(project: Project) -> dict[str, set[str]]:
    """For each rule that a comment names, the cards whose warnings it silences."""
    linter = _Linter(project)
    return {rule.id: {*map(str, linter.silenced(rule))} for rule in RULES if linter.silencer.names(rule.id)}


class _Linter:
    def __init__(self, project: Project) -> None:
        self._project, self.silencer = project, Silencer(project)
        # By the identity of a contract or a blueprint, since two may be alike.
        self._attached_to = defaultdict(list)
        for loop in project.architecture.loops:
            for attached in filter(None, (loop.attached_contract, loop.attached_blueprint)):
                self._attached_to[id(attached)].append(CardKey("loop", loop.id))

    def run(self, ignored: Collection[str] = ()) -> Iterator[_Found]:
        policies = [
            each for each in self._project.inputs if isinstance(each, ArchitectureFile) and each.policy
        ]
        for rule in RULES:
            if rule.needs_valid_input and self._project.errors:
                continue
            if rule.guards_policy and any(
                not self.silencer.silences(rule.id, file.position(("policy",))) for file in policies
            ):
                for position, problem, cards in self._problems(rule):
                    message = f"{problem.message}; the policy cannot vouch for that"
                    hint = (
                        f"{problem.hint}; or accept it with `# looparch: ignore[{rule.id}]` above `policy:`"
                    )
                    yield _Found(position.span.finding(rule.id, message, hint, "error"), cards)
            elif rule.id not in ignored:
                for position, problem, cards in self._problems(rule):
                    if not self.silencer.silences(rule.id, position):
                        finding = position.span.finding(rule.id, problem.message, problem.hint, "warning")
                        yield _Found(finding, cards)
        # With errors, part of a rule may be missing, which would change what it means.
        if not self._project.errors:
            yield from self._breaches()

    def silenced(self, rule: Rule[Any]) -> set[CardKey]:
        """The cards that a rule would warn of, but for the comments."""

        def cards(found: Iterable[tuple[Position, Problem, list[CardKey]]]) -> set[CardKey]:
            return {card for *_, about in found for card in about}

        heard = (each for each in self._problems(rule) if not self.silencer.silences(rule.id, each[0]))
        return cards(self._problems(rule._replace(groups_triggers=False))) - cards(heard)

    def _breaches(self) -> Iterator[_Found]:
        for rule, problem in breaches(self._project):
            span = self._project.position(problem.place).span
            finding = span.finding(POLICY_PREFIX + rule.id, problem.message, problem.hint, rule.severity)
            yield _Found(finding, _cards_named(problem))

    def _problems(self, rule: Rule[Any]) -> Iterator[tuple[Position, Problem, list[CardKey]]]:
        project = self._project
        if rule.looks_at is Architecture:
            model = self._without_silenced_triggers(rule.id) if rule.groups_triggers else project.architecture
            for problem in rule.check(model):
                yield project.position(problem.place), problem, _cards_named(problem)
        subjects: tuple[Project | Document | Part, ...] = (project, *project.inputs)
        for subject in subjects:
            if rule.looks_at is type(subject):
                for problem in rule.check(subject):
                    position = problem.position or subject.position(problem.place)
                    yield position, problem, self._cards_in(subject, problem)

    def _without_silenced_triggers(self, rule: str) -> Architecture:
        def left(loop: Loop) -> Loop:
            place = ("loops", loop.id, "trigger")
            positions = ((each, self._project.position((*place, each.value))) for each in loop.triggers)
            kept = (each for each, position in positions if not self.silencer.silences(rule, position))
            return replace(loop, triggers=tuple(kept))

        whole = self._project.architecture
        return replace(whole, loops=tuple(map(left, whole.loops))) if self.silencer.names(rule) else whole

    def _cards_in(self, file: Project | Document | Part, problem: Problem) -> list[CardKey]:
        if isinstance(file, ContractFile):
            return self._attached_to[id(file.contracts[problem.place[:2] if file.is_pack else ()])]
        if isinstance(file, BlueprintFile):
            return self._attached_to[id(file.blueprints[int(problem.place[0])])]
        return _cards_named(problem)


def _cards_named(problem: Problem) -> list[CardKey]:
    places = (place[1:] if place[:1] == ("amend",) else place for place in (problem.place, *problem.related))
    return list(filter(None, map(card_at, places)))
