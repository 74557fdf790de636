"""The view's model as JSON. Its keys are a promise to programs: add, never rename or remove."""

import json
import re
from typing import Any

from looparch_diagram.model.blueprint import CARD_LABELS, COMPLETENESS, STAGE, Blueprint, Card
from looparch_diagram.model.contract import Contract
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import System
from looparch_diagram.renderers.drawing import Drawing


def render(drawing: Drawing) -> bytes:
    view = drawing.view
    data = {
        "id": view.whole.id,
        "name": view.whole.name,
        "description": view.whole.description,
        "subtitle": view.subtitle,
        "systems": [system_data(system) for system in view.systems],
        "loops": [loop_data(loop) for loop in view.loops],
    }
    return json_text(data).encode()


def json_text(data: Any) -> str:
    """Readable, and still safe to print: what could steer a terminal is escaped."""
    text = json.dumps(data, indent=2, ensure_ascii=False)
    return (
        re.sub("[\x7f-\x9f\u2028-\u202e\ud800-\udfff]", lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"
    )


def system_data(system: System) -> dict[str, Any]:
    keys = ("id", "name", "role", "description", "url", "repository", "connector", "icon", "tags")
    return {key: getattr(system, key) for key in keys}


def loop_data(loop: Loop) -> dict[str, Any]:
    return {
        "id": loop.id,
        "name": loop.name,
        "description": loop.description,
        "owner": loop.owner,
        "triggers": [{"type": trigger.type, "value": trigger.value} for trigger in loop.triggers],
        "observe": loop.observe,
        "act": loop.act,
        "prompt": loop.prompt,
        "model": loop.model,
        "tools": loop.tools,
        "limitsTools": loop.limits_tools or bool(loop.tools),
        "contract": loop.attached_contract and _contract_data(loop.attached_contract),
        "blueprint": loop.attached_blueprint and _blueprint_data(loop.attached_blueprint),
    }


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
    def card_data(card: Card) -> dict[str, str | None]:
        return {"title": card.title} | {
            label.lower(): card.fields[label].text for label in CARD_LABELS if label in card.fields
        }

    return {
        "completeness": blueprint.term(COMPLETENESS),
        "startingStage": blueprint.term(STAGE),
        "card": blueprint.card and card_data(blueprint.card),
        "children": [card_data(child) for child in blueprint.children],
    }
