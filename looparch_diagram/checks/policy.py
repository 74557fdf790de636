"""The loops that break a company's policy, and the parts of a policy that apply to nothing."""

from collections.abc import Iterator

from looparch_diagram.checks.matching import Matcher, Reason, described, sides_of
from looparch_diagram.checks.rule import Problem
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.policy import PolicyRule
from looparch_diagram.project.reader import Project
from looparch_diagram.read.formats.document import ArchitectureFile, WrittenRule
from looparch_diagram.read.syntax.span import Position
from looparch_diagram.words import any_matches, listed, matches, quoted

# Before its id, in the rule of a finding.
POLICY_PREFIX = "policy/"
# The fields with which an amendment says that a loop is held back, and their keys.
_SAFEGUARDS = {
    "approval": "approval",
    "started_by": "startedBy",
    "limits": "limits",
    "limits_tools": "tools",
    "network": "network",
    "enabled": "enabled",
    "contract": "contract",
    "without": "without",
}
# These count too, where a rule of the policy names some, under this field of a match.
_NAMED = {"owner": "owners", "model": "models", "agent": "agents", "calls": "callees"}


def breaches(project: Project) -> Iterator[tuple[PolicyRule, Problem]]:
    """Each way in which a loop breaks a rule of the policy."""
    matcher = Matcher(project.architecture)
    for _, (rule, span, _) in _written_rules(project):
        otherwise = f"or name the loop under `except` at {span.source.name}:{span.line}"
        for loop in project.architecture.loops:
            if any_matches(rule.exceptions, loop.id):
                continue
            for reason in _breaches_of(rule, loop, matcher):
                message = f"{quoted(loop.id)} {reason.words}" + (f". {rule.message}" if rule.message else "")
                place = ("loops", loop.id, *reason.place)
                # What was never written is shown at the loop's id.
                if project.position(place).depth < 3:
                    place = ("loops", loop.id, "id")
                yield rule, Problem(place, " ".join(message.split()), f"{reason.fix}, {otherwise}")


def _breaches_of(rule: PolicyRule, loop: Loop, matcher: Matcher) -> Iterator[Reason]:
    matched = matcher.evidence(rule.when, loop) if rule.when else []
    if matched is None:
        return
    # Whoever reads the finding sees the loop's id anyway.
    because = [reasons[0] for reasons in matched if reasons[0].place != ("id",)]
    if rule.require and (missing := list(matcher.shortfalls(rule.require, loop))):
        words = _words(missing)
        words = f"{_words(because)}, but {words}" if because else words
        yield Reason(missing[0].place, words, listed(reason.fix for reason in missing))
    if rule.forbid and (evidence := matcher.evidence(rule.forbid, loop)):
        most_exact, *others = evidence
        for reason in most_exact:
            words = _words([*because, *(reasons[0] for reasons in others), reason])
            yield reason._replace(words=f"{words}, which the policy forbids")


def _words(reasons: list[Reason]) -> str:
    return listed(dict.fromkeys(reason.words for reason in reasons))


def foreign_claims(project: Project) -> Iterator[tuple[str, str, Position]]:
    """Each loop and key for which a file vouches that neither declares the loop nor includes it."""
    clauses = [match for rule in project.architecture.policy for match in rule.matches.values()]
    named = {key: key for key, field in _NAMED.items() if any(getattr(match, field) for match in clauses)}
    for card, entries in project.entries.items():
        for entry in (entry for entry in entries if entry.is_foreign and card.kind == "loop"):
            for key in (key for field, key in (_SAFEGUARDS | named).items() if field in entry.fields):
                yield card.id, key, entry.position(("loops", card.id, key))


def foreign_amend(project: Project) -> Iterator[Problem]:
    """A safeguard that another team's file claims for a loop."""
    for loop, key, position in foreign_claims(project):
        message = (
            f"this file gives {quoted(loop)} its `{key}`, but neither declares that loop nor includes it"
        )
        yield Problem(
            ("loops", loop),
            message,
            "move this to the loop's own file, or to the root file",
            position=position,
        )


def unused_policy(project: Project) -> Iterator[Problem]:
    """A rule or an exception of the policy that applies to nothing."""
    matcher, loops = Matcher(project.architecture), project.architecture.loops
    for file, written in _written_rules(project):
        rule = written.rule
        if idle := _why_idle(rule, loops, matcher):
            clause, reason = idle
            message = f"the rule {quoted(rule.id)} applies to nothing: {reason}"
            hint = "correct it, or mark what it is about; or remove the rule"
            yield Problem((), message, hint, position=file.position(("policy", rule.id, clause)))
        for name in (name.text for name in written.names if name.clause == "except"):
            excepted = _loops_named(name, project.architecture)
            if not any(any(_breaches_of(rule, loop, matcher)) for loop in excepted):
                reason = "it would pass without one" if excepted else "there is no such loop"
                message = f"{quoted(name)} needs no exception to {quoted(rule.id)}: {reason}"
                hint = "remove it, so that it cannot hide a later breach"
                yield Problem((), message, hint, position=file.position(("policy", rule.id, "except", name)))


def _loops_named(name: str, architecture: Architecture) -> list[Loop]:
    if name in architecture.index.loops:
        return [architecture.index.loops[name]]
    return [loop for loop in architecture.loops if matches(name, loop.id)]


def _why_idle(rule: PolicyRule, loops: tuple[Loop, ...], matcher: Matcher) -> tuple[str, str] | None:
    """The clause that makes a rule hold whatever the loops do, and the reason."""
    for clause, match in rule.matches.items():
        for systems in sides_of(match).values():
            if clause != "require" and not matcher.systems_matching(systems):
                return clause, f"no system has {described(systems)}"
    if rule.when and not any(matcher.evidence(rule.when, loop) for loop in loops):
        return "when", "no loop matches its `when`"
    return None


def _written_rules(project: Project) -> list[tuple[ArchitectureFile, WrittenRule]]:
    files = (file for file in project.inputs if isinstance(file, ArchitectureFile))
    return [(file, written) for file in files for written in file.policy]
