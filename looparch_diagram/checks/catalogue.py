"""Every rule of `lint`. docs/reference/rules.md describes them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from looparch_diagram.analysis.places import Places
from looparch_diagram.checks import blueprints, contracts, entries, hazards, policy, runaways
from looparch_diagram.checks.rule import Problem, Rule
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.project.reader import Project
from looparch_diagram.read.formats.document import ArchitectureFile, BlueprintFile, ContractFile
from looparch_diagram.read.part import UNREAD_WORKFLOW, Part
from looparch_diagram.read.syntax.span import Position
from looparch_diagram.sources.github.rules import IGNORED_SETTING, NOT_COMPILED, STALE_LOCK


def _notices(rule: str, project: Project) -> Iterator[Problem]:
    """What a source noticed while it read, now or when a file was scanned."""
    parts = (each for each in project.inputs if isinstance(each, Part))
    for found in (each for part in parts for each in part.problems if each.rule == rule):
        loops = tuple(("loops", loop) for loop in found.loops)
        yield Problem((), found.message, found.hint, loops, Position(found.span, 0, [found.span]))


def _unread(project: Project) -> Iterator[Problem]:
    """What could not be read now, or when a file was scanned."""
    yield from _notices(UNREAD_WORKFLOW, project)
    places, by_file = Places(project.architecture), defaultdict(list)
    for loop in project.architecture.loops:
        by_file[loop.repository_id, (loop.source or "").partition(":")[0]].append(loop.id)
    for file in (each for each in project.inputs if isinstance(each, ArchitectureFile)):
        for number, each in enumerate(file.unread):
            message = f"{places.in_repository(each.repository_id, each.source)}: {each.reason}"
            path = (each.repository_id, each.source.partition(":")[0])
            loops = tuple(("loops", loop) for loop in by_file[path])
            yield Problem((), message, "mend it, and scan again", loops, file.position(("unread", number)))


RULES: tuple[Rule[Any], ...] = (
    Rule(
        "unused-system",
        "A system that no loop uses",
        Architecture,
        entries.unused_system,
        needs_valid_input=True,
    ),
    Rule("credentials", "A password or token in an address", ArchitectureFile, entries.credentials),
    Rule(
        "unusable-icon",
        "An icon that is neither an image nor a known brand",
        Architecture,
        entries.unusable_icon,
    ),
    Rule("unknown-event", "A trigger that is no event of GitHub", Architecture, entries.unknown_event),
    Rule(
        "cut-at-hash", "Unquoted text that YAML ended at a hash sign", ArchitectureFile, entries.cut_at_hash
    ),
    Rule(
        "stray-anchor",
        "Unquoted text whose first word YAML took for an anchor",
        ArchitectureFile,
        entries.stray_anchor,
    ),
    Rule("split-tool", "A tool that YAML split at a comma", Architecture, entries.split_tool),
    Rule(
        "runaway",
        "Loops that can set off themselves or each other",
        Architecture,
        runaways.runaway,
        groups_triggers=True,
    ),
    Rule(
        "same-schedule",
        "Loops that act on one repository at the same time",
        Architecture,
        hazards.same_schedule,
        groups_triggers=True,
    ),
    Rule(
        "unrestricted-shell",
        "A tool that lets a loop run any command",
        Architecture,
        hazards.unrestricted_shell,
    ),
    Rule(
        "open-write",
        "A write to a sensitive system that anyone can start, with no approval",
        Architecture,
        hazards.open_write,
        needs_valid_input=True,
    ),
    Rule(
        "unused-policy",
        "A rule or an exception of the policy that applies to nothing",
        Project,
        policy.unused_policy,
        needs_valid_input=True,
    ),
    Rule(
        "foreign-amend",
        "A safeguard that another team's file claims for a loop",
        Project,
        policy.foreign_amend,
        guards_policy=True,
    ),
    Rule(IGNORED_SETTING, "A setting that its agent ignores", Project, partial(_notices, IGNORED_SETTING)),
    Rule(NOT_COMPILED, "An agentic workflow that has no lock file", Project, partial(_notices, NOT_COMPILED)),
    Rule(
        STALE_LOCK,
        "An agentic workflow whose lock file writes elsewhere",
        Project,
        partial(_notices, STALE_LOCK),
    ),
    Rule(UNREAD_WORKFLOW, "A workflow that could not be read in full", Project, _unread, guards_policy=True),
    Rule("deprecated-key", "A deprecated key in a contract", ContractFile, contracts.deprecated_key),
    Rule(
        "misspelt-key",
        "An unknown key in a contract that is close to a known one",
        ContractFile,
        contracts.misspelt_key,
    ),
    Rule(
        "unapproved-command",
        "A governed command that needs no approval",
        ContractFile,
        contracts.unapproved_command,
    ),
    Rule(
        "contract-trigger",
        "A trigger that is not of its contract's kind",
        Architecture,
        contracts.contract_trigger,
    ),
    Rule(
        "contract-model",
        "A model that is not the one that its contract pins",
        Architecture,
        contracts.contract_model,
    ),
    Rule(
        "contract-connector",
        "A contract's connector that none of the loop's systems has",
        Architecture,
        contracts.contract_connector,
    ),
    Rule(
        "read-only-connector",
        "A write through a read-only connector",
        Architecture,
        contracts.read_only_connector,
    ),
    Rule(
        "unknown-decision",
        "An unknown discovery decision in a blueprint",
        BlueprintFile,
        blueprints.unknown_decision,
    ),
    Rule(
        "incomplete-blueprint",
        "A blueprint with a line missing or out of place",
        BlueprintFile,
        blueprints.incomplete_blueprint,
    ),
)


def summary_of(rule: str) -> str:
    """What a finding's rule is about, for programs that list rules apart from their findings."""
    if rule.startswith(policy.POLICY_PREFIX):
        return f"A loop that breaks the rule {rule.removeprefix(policy.POLICY_PREFIX)} of the policy"
    summaries = (each.summary for each in RULES if each.id == rule)
    return next(summaries, f"A mistake that stops the input from being drawn ({rule})")
