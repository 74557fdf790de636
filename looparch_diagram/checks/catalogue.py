"""Every rule of `lint`. docs/rules.md describes them."""

from functools import partial
from typing import Any

from looparch_diagram.checks import (
    blueprints,
    contracts,
    events,
    hazards,
    policy,
    runaways,
    systems,
    workflows,
    yaml_traps,
)
from looparch_diagram.checks.rule import Rule
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.project.reader import Project
from looparch_diagram.read.formats.document import ArchitectureFile, BlueprintFile, ContractFile
from looparch_diagram.sources.github import RULES as WORKFLOW_RULES
from looparch_diagram.sources.repository import Repository

RULES: tuple[Rule[Any], ...] = (
    Rule("unused-system", Architecture, systems.unused_system, needs_valid_input=True),
    Rule("credentials", ArchitectureFile, systems.credentials),
    Rule("unusable-icon", Architecture, systems.unusable_icon),
    Rule("unknown-event", Architecture, events.unknown_event),
    Rule("cut-at-hash", ArchitectureFile, yaml_traps.cut_at_hash),
    Rule("stray-anchor", ArchitectureFile, yaml_traps.stray_anchor),
    Rule("split-tool", Architecture, yaml_traps.split_tool),
    Rule("runaway", Architecture, runaways.runaway, groups_triggers=True),
    Rule("same-schedule", Architecture, hazards.same_schedule, groups_triggers=True),
    Rule("unrestricted-shell", Architecture, hazards.unrestricted_shell),
    Rule("open-write", Architecture, hazards.open_write, needs_valid_input=True),
    Rule("unused-policy", Project, policy.unused_policy, needs_valid_input=True),
    *(Rule(rule, Repository, partial(workflows.problems_of, rule)) for rule in WORKFLOW_RULES),
    Rule("deprecated-key", ContractFile, contracts.deprecated_key),
    Rule("misspelt-key", ContractFile, contracts.misspelt_key),
    Rule("unapproved-command", ContractFile, contracts.unapproved_command),
    Rule("contract-trigger", Architecture, contracts.contract_trigger),
    Rule("contract-model", Architecture, contracts.contract_model),
    Rule("contract-connector", Architecture, contracts.contract_connector),
    Rule("read-only-connector", Architecture, contracts.read_only_connector),
    Rule("unknown-decision", BlueprintFile, blueprints.unknown_decision),
    Rule("incomplete-blueprint", BlueprintFile, blueprints.incomplete_blueprint),
)
