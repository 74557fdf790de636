"""The sheet of JSON: the view's model as plain data. Programs rely on its keys: never rename one."""

from typing import Any

from looparch_diagram.analysis.view import View
from looparch_diagram.model.blueprint import CARD_LABELS, COMPLETENESS, STAGE, Blueprint, LoopCard
from looparch_diagram.model.contract import Contract
from looparch_diagram.model.keys import given_values, plain_values
from looparch_diagram.model.loop import Access, Loop
from looparch_diagram.model.system import System
from looparch_diagram.model.trigger import Trigger


def view_data(view: View) -> dict[str, Any]:
    return {
        "id": view.whole.id,
        "name": view.whole.name,
        "description": view.whole.description,
        "subtitle": view.subtitle,
        "systems": [system_data(system) for system in view.systems],
        "loops": [loop_data(loop) for loop in view.loops],
        "repositories": [plain_values(each) for each in view.whole.repositories],
        "unread": [plain_values(unread) for unread in view.whole.unread],
    }


def system_data(system: System) -> dict[str, Any]:
    return {"id": system.id, "name": system.name, "role": system.role} | plain_values(system)


def loop_data(loop: Loop) -> dict[str, Any]:
    """Its `setup` stays out, so that an edit that changes no fact leaves the output fresh."""
    return {
        "id": loop.id,
        **{name: value for name, value in plain_values(loop).items() if name != "setup"},
        "contract": loop.attached_contract and _contract_data(loop.attached_contract),
        "blueprint": loop.attached_blueprint and _blueprint_data(loop.attached_blueprint),
        "triggers": [_trigger_data(trigger) for trigger in loop.triggers],
        "observe": loop.observe,
        "act": loop.act,
        "prompt": loop.prompt,
        "limitsTools": loop.limits_tools or bool(loop.tools),
        "limits": given_values(loop.limits) or None,
        "links": [_link_data(access) for access in loop.links],
    }


def _trigger_data(trigger: Trigger) -> dict[str, Any]:
    return {"type": trigger.type, "value": trigger.value} | given_values(trigger)


def _link_data(access: Access) -> dict[str, Any]:
    always = {"system": access.system, "kind": access.kind, "how": None, "source": None, "assumed": False}
    return always | given_values(access)


def _contract_data(contract: Contract) -> dict[str, Any]:
    """Under the names that the contract's own format has."""
    return {
        "id": contract.id,
        "trigger": {"type": contract.trigger, "cadence": contract.cadence, "enabled": contract.enabled},
        "hardStops": {
            "maxIterations": contract.max_iterations,
            "timeoutMinutes": contract.timeout_minutes,
            "noProgressDetection": contract.stops_without_progress,
        },
        "budget": {
            "maxMinutes": contract.max_minutes,
            "maxTokens": contract.max_tokens,
            "maxUsd": contract.max_usd,
        },
        "reviewGates": contract.review_gates,
    }


def _blueprint_data(blueprint: Blueprint) -> dict[str, Any]:
    def card_data(card: LoopCard) -> dict[str, str | None]:
        return {"title": card.title} | {
            label.lower(): card.fields[label].text for label in CARD_LABELS if label in card.fields
        }

    return {
        "completeness": blueprint.term(COMPLETENESS),
        "startingStage": blueprint.term(STAGE),
        "card": blueprint.card and card_data(blueprint.card),
        "children": [card_data(child) for child in blueprint.children],
    }
