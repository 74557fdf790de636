"""Rules about contracts and blueprints, and about where a contract and its loop disagree."""

import json
from collections.abc import Iterator
from typing import Any

from looparch_diagram.checks.rule import Problem
from looparch_diagram.model import blueprint as terms
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.contract import Contract, ContractTrigger
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import System
from looparch_diagram.model.trigger import Trigger
from looparch_diagram.read.formats.document import BlueprintFile, ContractFile
from looparch_diagram.read.formats.schema import schema_text
from looparch_diagram.read.syntax.tree import Mapping, Place, node_at
from looparch_diagram.words import listed, nearest, quoted, suggestion

_DEPRECATED: dict[Place, str] = {
    ("cadence",): "move it to `trigger.cadence`",
    ("hardStops", "timeout"): "write `hardStops.timeoutMinutes`, in minutes",
    ("hardStops", "budget"): "write `budget.maxMinutes`, `budget.maxTokens` or `budget.maxUsd`",
}
# Which kinds of a loop's trigger can stand for each kind of a contract's.
_FITTING_TRIGGERS: dict[ContractTrigger, set[str]] = {
    "manual": {"manual", "command"},
    "scheduled": {"schedule", "once", "cadence"},
    "external-signal": {"event", "command"},
    "goal": {"manual", "event", "command"},
}


def deprecated_key(file: ContractFile) -> Iterator[Problem]:
    """A deprecated key in a contract."""
    for place in file.contracts:
        for key, hint in _DEPRECATED.items():
            if node_at(file.root, place + key):
                yield Problem(place + key, f"`{'.'.join(map(str, key))}` is deprecated", hint)


def misspelt_key(file: ContractFile) -> Iterator[Problem]:
    """An unknown key in a contract that is close to a known one. It could silently drop a gate."""

    def misspellings(place: Place, schema: dict[str, Any]) -> Iterator[Problem]:
        node, known = node_at(file.root, place), schema.get("properties", {})
        for key in node.keys if known and isinstance(node, Mapping) else ():
            if key in known:
                yield from misspellings((*place, key), known[key])
            elif isinstance(node, Mapping) and (
                meant := nearest(key, known.keys() - node.keys.keys(), cutoff=0.85)
            ):
                yield Problem(
                    (*place, key), f"{quoted(key)} means nothing in a contract", f"did you mean `{meant}`?"
                )

    schema = json.loads(schema_text("contract")) if file.contracts else {}
    for place in file.contracts:
        yield from misspellings(place, schema)


def unapproved_command(file: ContractFile) -> Iterator[Problem]:
    """A governed command that needs no approval."""
    for place, contract in file.contracts.items():
        if not contract.needs_approval:
            message = f"the governed command of {quoted(contract.id)} needs no approval"
            yield Problem((*place, "governed", "requiresApproval"), message, "set `requiresApproval` to true")


def contract_trigger(architecture: Architecture) -> Iterator[Problem]:
    """A trigger that is not of its contract's kind."""
    for loop, contract, _ in _governed(architecture):
        fitting = _FITTING_TRIGGERS[contract.trigger]
        kinds = {_kind(trigger, fitting) for trigger in loop.triggers}
        # Any loop may also be started by hand.
        if unfit := (kinds - {"manual"} or kinds) - fitting:
            message = (
                f"{quoted(loop.id)} has a trigger of the kind {listed(sorted(unfit))}, "
                f"but its contract says {contract.trigger}"
            )
            yield Problem(
                ("loops", loop.id, "trigger"), message, "change the loop's trigger, or the contract's"
            )


def _kind(trigger: Trigger, fitting: set[str]) -> str:
    """A trigger's kind. Two of GitHub's events are also triggers of another kind."""
    if trigger.type in fitting:
        return trigger.type
    return {"workflow_dispatch": "manual", "schedule": "schedule"}.get(trigger.value, trigger.type)


def contract_model(architecture: Architecture) -> Iterator[Problem]:
    """A model that is not the one that its contract pins."""
    for loop, contract, _ in _governed(architecture):
        if loop.model and contract.model and loop.model != contract.model:
            message = (
                f"{quoted(loop.id)} runs on {quoted(loop.model)}, "
                f"but its contract pins {quoted(contract.model)}"
            )
            yield Problem(("loops", loop.id, "model"), message, "name the same model in both")


def contract_connector(architecture: Architecture) -> Iterator[Problem]:
    """A contract's connector that none of the loop's systems has."""
    for loop, contract, systems in _governed(architecture):
        present = {system.connector or system.id for system in systems}
        for connector in (connector for connector in contract.connectors if connector not in present):
            message = (
                f"the contract of {quoted(loop.id)} uses the connector {quoted(connector)}, "
                "which none of its systems has"
            )
            hint = "give one of the loop's systems that `connector`, or take it out of the contract"
            yield Problem(("loops", loop.id, "contract"), message, hint)


def read_only_connector(architecture: Architecture) -> Iterator[Problem]:
    """A write through a read-only connector."""
    for loop, contract, systems in _governed(architecture):
        for system in systems:
            if system.id in loop.act and (connector := system.connector or system.id) in contract.read_only:
                message = (
                    f"{quoted(loop.id)} acts on {quoted(system.id)} through {quoted(connector)}, "
                    "which is read-only"
                )
                hint = "only observe that system, or change the connector's `mode` in the pack"
                yield Problem(("loops", loop.id, "act", system.id), message, hint)


def _governed(architecture: Architecture) -> Iterator[tuple[Loop, Contract, list[System]]]:
    """Each loop that has a contract attached, with that and its systems."""
    systems = architecture.index.systems
    for loop in architecture.loops:
        if loop.contract and loop.attached_contract:
            linked = dict.fromkeys(loop.observe + loop.act)
            yield (
                loop,
                loop.attached_contract,
                [systems[identifier] for identifier in linked if identifier in systems],
            )


def unknown_decision(file: BlueprintFile) -> Iterator[Problem]:
    """An unknown discovery decision in a blueprint."""
    for index, blueprint in enumerate(file.blueprints):
        decisions = {terms.DECISION: blueprint.fields.get(terms.DECISION)}
        decisions |= {
            f"child {n}": card.fields.get(terms.CHILD_DECISION) for n, card in enumerate(blueprint.children)
        }
        for key, decision in decisions.items():
            if (
                decision
                and decision.text
                and not decision.is_gap
                and not decision.bare.casefold().startswith(terms.DECISIONS)
            ):
                hint = suggestion(
                    decision.text, terms.DECISIONS, f"the decisions are {listed(terms.DECISIONS)}"
                )
                yield Problem((index, key), f"{quoted(decision.text)} is not a discovery decision", hint)


def incomplete_blueprint(file: BlueprintFile) -> Iterator[Problem]:
    """A blueprint with a line missing or out of place."""
    for index, blueprint in enumerate(file.blueprints):
        expected = terms.SUMMARY_LABELS + terms.HANDOFF_LABELS
        absent = [f"`{label}`" for label in expected if label not in blueprint.fields]
        if absent and not blueprint.is_bare and not file.errors:
            yield Problem(
                (index,), f"the blueprint lacks {listed(absent)}", "add each as a line, `- LABEL: …`"
            )
        for number, card in enumerate(blueprint.cards):
            if not file.errors:
                yield from _owner_problems((index, f"owner {number}"), blueprint, card)
            if card.unread:
                last = list(card.fields)[-1]
                message = f"this text follows the card's last field, and is not read as part of `{last}`"
                hint = (
                    "remove the blank line before it; or, if it is a remark, put a heading or `---` above it"
                )
                yield Problem((index, f"unread {number}"), message, hint)


def _owner_problems(place: Place, blueprint: terms.Blueprint, card: terms.LoopCard) -> Iterator[Problem]:
    owner = card.fields.get("Owner") or terms.Prose("")
    decision = card.fields.get(terms.CHILD_DECISION) or blueprint.fields.get(terms.DECISION)
    if decision and decision.term(("skip",)):
        if owner.text and not owner.is_none:
            message = f"the decision is Skip, but the card has the owner {quoted(owner.text)}"
            yield Problem(place, message, "write `Owner: none — Discovery decision: Skip`")
    elif not owner.text and blueprint.term(terms.COMPLETENESS) == "reviewable":
        hint = "add `Owner:` with the mechanism that owns the loop, or make the completeness `partial`"
        yield Problem(place, "the blueprint is `reviewable`, but this card has no owner", hint)
