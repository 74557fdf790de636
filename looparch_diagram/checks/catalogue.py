"""Every rule of `lint`. docs/reference/rules.md describes them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from looparch_diagram.analysis.places import Places
from looparch_diagram.checks import contracts, entries, hazards, policy, runaways
from looparch_diagram.checks.rule import Problem, Rule
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.project.reader import Project
from looparch_diagram.read.formats.document import ArchitectureFile, BlueprintFile, ContractFile
from looparch_diagram.read.part import (
    IGNORED_SETTING,
    NOT_COMPILED,
    STALE_LOCK,
    UNFAMILIAR_AGENT,
    UNREAD_WORKFLOW,
    Part,
)
from looparch_diagram.read.syntax.span import Position

# The rules that a source applies while it reads, and what each finds.
_NOTICES = {
    IGNORED_SETTING: "A setting that its agent ignores",
    UNFAMILIAR_AGENT: "A script or an action that seems to run an agent, whose links are assumed",
    NOT_COMPILED: "An agentic workflow that has no lock file",
    STALE_LOCK: "An agentic workflow whose lock file writes elsewhere",
}


def _notices(rule: str, project: Project) -> Iterator[Problem]:
    """What a source noticed while it read, now or when a file was scanned."""
    parts = (each for each in project.inputs if isinstance(each, Part))
    for found in (each for part in parts for each in part.problems if each.rule == rule):
        loops = tuple(("loops", loop) for loop in found.loops)
        yield Problem((), found.message, found.hint, loops, Position(found.span, 0, [found.span]))


def _unread(project: Project) -> Iterator[Problem]:
    """A workflow that could not be read in full."""
    yield from _notices(UNREAD_WORKFLOW, project)
    places, by_file = Places(project.architecture), defaultdict(list)
    for loop in project.architecture.loops:
        by_file[loop.repository_id, (loop.source or "").partition(":")[0]].append(loop.id)
    for file in (each for each in project.inputs if isinstance(each, ArchitectureFile)):
        for number, each in enumerate(file.unread):
            message = f"{places.in_repository(each.repository_id, each.source)}: {each.reason}"
            path = (each.repository_id, each.source.partition(":")[0])
            loops = tuple(("loops", loop) for loop in by_file[path])
            yield Problem(
                (),
                message,
                "lint its repository for the fix, and scan again",
                loops,
                file.position(("unread", number)),
            )


RULES: tuple[Rule[Any], ...] = (
    Rule("unused-system", Architecture, entries.unused_system, needs_valid_input=True),
    Rule("credentials", ArchitectureFile, entries.credentials),
    Rule("unusable-icon", Architecture, entries.unusable_icon),
    Rule("unknown-event", Architecture, entries.unknown_event),
    Rule("cut-at-hash", ArchitectureFile, entries.cut_at_hash),
    Rule("stray-anchor", ArchitectureFile, entries.stray_anchor),
    Rule("split-tool", Architecture, entries.split_tool),
    Rule("runaway", Architecture, runaways.runaway, groups_triggers=True),
    Rule("same-schedule", Architecture, hazards.same_schedule, groups_triggers=True),
    Rule("unrestricted-shell", Architecture, hazards.unrestricted_shell),
    Rule("open-write", Architecture, hazards.open_write, needs_valid_input=True),
    Rule("unused-policy", Project, policy.unused_policy, needs_valid_input=True),
    Rule("foreign-amend", Project, policy.foreign_amend, guards_policy=True),
    *(Rule(rule, Project, partial(_notices, rule)) for rule in _NOTICES),
    Rule(UNREAD_WORKFLOW, Project, _unread, guards_policy=True),
    Rule("deprecated-key", ContractFile, contracts.deprecated_key),
    Rule("misspelt-key", ContractFile, contracts.misspelt_key),
    Rule("unapproved-command", ContractFile, contracts.unapproved_command),
    Rule("contract-trigger", Architecture, contracts.contract_trigger),
    Rule("contract-model", Architecture, contracts.contract_model),
    Rule("contract-connector", Architecture, contracts.contract_connector),
    Rule("read-only-connector", Architecture, contracts.read_only_connector),
    Rule("unknown-decision", BlueprintFile, contracts.unknown_decision),
    Rule("incomplete-blueprint", BlueprintFile, contracts.incomplete_blueprint),
)


def summary_of(rule: str) -> str:
    """What a finding's rule is about, for programs that list rules apart from their findings."""
    if rule.startswith(policy.POLICY_PREFIX):
        return f"A loop that breaks the rule {rule.removeprefix(policy.POLICY_PREFIX)} of the policy"
    summaries = ((each.check.__doc__ or rule).partition(".")[0] for each in RULES if each.id == rule)
    return _NOTICES.get(rule) or next(summaries, f"A mistake that stops the input from being drawn ({rule})")
