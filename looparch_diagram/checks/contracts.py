"""Rules about a contract, and about where it and its loop disagree."""

import json
from collections.abc import Iterator
from typing import Any

from looparch_diagram.checks.rule import Problem
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.contract import Contract, ContractTrigger
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import System
from looparch_diagram.model.trigger import Trigger
from looparch_diagram.read.formats.document import ContractFile
from looparch_diagram.read.formats.schema import schema_text
from looparch_diagram.read.syntax.tree import Mapping, Place, node_at
from looparch_diagram.words import listed, nearest, quoted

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
    for place in file.contracts:
        for key, hint in _DEPRECATED.items():
            if node_at(file.root, place + key):
                yield Problem(place + key, f"`{'.'.join(map(str, key))}` is deprecated", hint)


def misspelt_key(file: ContractFile) -> Iterator[Problem]:
    """Keys close to known ones. A contract may hold any key, so a typo would silently drop its gates."""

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
    for place, contract in file.contracts.items():
        if not contract.needs_approval:
            message = f"the governed command of {quoted(contract.id)} needs no approval"
            yield Problem((*place, "governed", "requiresApproval"), message, "set `requiresApproval` to true")


def contract_trigger(architecture: Architecture) -> Iterator[Problem]:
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
    for loop, contract, _ in _governed(architecture):
        if loop.model and contract.model and loop.model != contract.model:
            message = (
                f"{quoted(loop.id)} runs on {quoted(loop.model)}, "
                f"but its contract pins {quoted(contract.model)}"
            )
            yield Problem(("loops", loop.id, "model"), message, "name the same model in both")


def contract_connector(architecture: Architecture) -> Iterator[Problem]:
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
