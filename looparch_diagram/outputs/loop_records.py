"""The parts of a loop that outputs show, for version 2 fingerprints, by the rules of record_v2.py."""

from collections.abc import Container, Iterable, Mapping

from looparch_diagram.analysis.facts import start_facts
from looparch_diagram.model.blueprint import (
    CARD_LABELS,
    CHILD_DECISION,
    COMPLETENESS,
    DECISION,
    STAGE,
    STEPS,
    Card,
    Prose,
)
from looparch_diagram.model.contract import Contract
from looparch_diagram.model.loop import Limits, Loop
from looparch_diagram.outputs.digest import Record


def heading(loop: Loop) -> Record:
    """What every list of loops says of one."""
    return {"name": loop.name, "owner": loop.owner, "when": when(loop)}


def control(loop: Loop) -> Record:
    """Who can start it, where a picture says so, and who must agree."""
    return {"started by": loop.started_by if start_facts(loop) else None, "approval": loop.approval}


def link_facts(loop: Loop, names: Iterable[str], systems: Container[str] | None = None) -> Record:
    """The named facts of its links to `systems`, or else of all its links."""
    names = tuple(names)
    return {
        f"{access.kind} {access.system}": {name: getattr(access, name) for name in names}
        for access in loop.link_details
        if systems is None or access.system in systems
    }


def safeguards(loop: Loop) -> Record:
    return {
        "limits": loop.attached_contract and _limits(loop.attached_contract),
        "own limits": _own_limits(loop.limits),
        "stage": stage(loop),
    }


def stage(loop: Loop) -> str | None:
    return loop.attached_blueprint.term(STAGE) if loop.attached_blueprint else None


def steps(loop: Loop) -> Record:
    """What stands in the six steps of its cycle, apart from its systems."""
    card = loop.attached_blueprint.card if loop.attached_blueprint else None
    return _work(loop) | {
        "no tools": _has_no_tools(loop),
        "when": when(loop),
        "control": control(loop),
        "own limits": _own_limits(loop.limits),
        "card": card and _texts(card.fields, STEPS),
    }


def children(loop: Loop) -> list[Record]:
    cards = loop.attached_blueprint.children if loop.attached_blueprint else ()
    return [_card(child, (*STEPS, CHILD_DECISION)) for child in cards]


def about(loop: Loop) -> Record:
    """What the card view says around the steps."""
    record: Record = {"description": loop.description, "owner": loop.owner} | _whereabouts(loop)
    if blueprint := loop.attached_blueprint:
        labels = (CHILD_DECISION, "Owner", "Primitives")
        record["blueprint"] = {
            "is bare": blueprint.is_bare,
            "summary": _texts(blueprint.fields, (COMPLETENESS, DECISION)),
            "cards": [card and _texts(card.fields, labels) for card in (blueprint.card, *blueprint.children)],
        }
    return record


def panel(loop: Loop) -> Record:
    """What the explorer's panel adds to the loop's card."""
    record = _work(loop) | review_facts(loop) | {"description": loop.description}
    record["no tools"] = _has_no_tools(loop)
    if blueprint := loop.attached_blueprint:
        record["blueprint"] = {
            "fields": _texts_in_order(blueprint.fields),
            "card": blueprint.card and _texts_in_order(blueprint.card.fields),
            "children": [[child.title, _texts_in_order(child.fields)] for child in blueprint.children],
            "envelopes": [envelope.text for envelope in blueprint.envelopes],
        }
    return record


def data(loop: Loop) -> Record:
    """What JSON holds."""
    record = review_facts(loop) | {
        "raises": raised_events(loop),
        "id": loop.id,
        "name": loop.name,
        "description": loop.description,
        "owner": loop.owner,
        "triggers": _triggers(loop),
        "observe": loop.observe,
        "act": loop.act,
        "prompt": loop.prompt,
        "model": loop.model,
        "tools": loop.tools,
        "no tools": _has_no_tools(loop),
    }
    if contract := loop.attached_contract:
        record["contract"] = _limits_with_units(contract) | {
            "id": contract.id,
            "trigger": [contract.trigger, contract.cadence, contract.enabled],
        }
    if blueprint := loop.attached_blueprint:
        record["blueprint"] = {
            "terms": [blueprint.term(COMPLETENESS), blueprint.term(STAGE)],
            "cards": [card and _card(card, CARD_LABELS) for card in (blueprint.card, *blueprint.children)],
        }
    return record


def review_facts(loop: Loop) -> Record:
    """All that the format has gained for a loop since version 1, but for `raises`."""
    return _whereabouts(loop) | {
        "repository": loop.repository,
        "prompt file": loop.prompt_file,
        "started by": loop.started_by,
        "approval": loop.approval,
        "own limits": _own_limits(loop.limits),
        "link facts": link_facts(loop, ("how", "source", "assumed")),
        "trigger facts": {
            str(index): {"timezone": trigger.timezone, "system": trigger.system, "only": trigger.only}
            for index, trigger in enumerate(loop.triggers)
        },
    }


def raised_events(loop: Loop) -> Record:
    """In a list, an empty list is a value and not an absence."""
    return {access.system: [access.raises] for access in loop.link_details if access.raises is not None}


def _whereabouts(loop: Loop) -> Record:
    return {"tags": loop.tags, "source": loop.source, "url": loop.url, "unknown": loop.unknown}


def _own_limits(limits: Limits) -> Record:
    return {
        "minutes": limits.minutes,
        "turns": limits.turns,
        "credits": limits.credits,
        "daily credits": limits.daily_credits,
        "usd": limits.usd,
        "until": limits.until,
    }


def _has_no_tools(loop: Loop) -> bool:
    return loop.limits_tools and not loop.tools


def _triggers(loop: Loop) -> list[Record]:
    return [
        {"type": trigger.type, "value": trigger.value, "timezone": trigger.timezone, "only": trigger.only}
        for trigger in loop.triggers
    ]


def when(loop: Loop) -> Record:
    record: Record = {"triggers": _triggers(loop)}
    if contract := loop.attached_contract:
        record["is disabled"] = not contract.enabled
        if not loop.triggers:
            record["contract"] = [contract.trigger, contract.cadence]
    return record


def _work(loop: Loop) -> Record:
    """What the loop does, with what, and within which limits."""
    record: Record = {"prompt": loop.prompt, "model": loop.model, "tools": loop.tools}
    if contract := loop.attached_contract:
        record["contract"] = _limits(contract) | {
            "goal": contract.goal,
            "inputs": contract.inputs,
            "skills": contract.skills,
            "connectors": contract.connectors,
            "read only": contract.read_only_connectors,
            "command": contract.command and [contract.command, contract.needs_approval],
            "state": contract.state_spine,
            "triage": contract.triage_outputs,
        }
    return record


def _limits(contract: Contract) -> Record:
    return _limits_with_units(contract) | {
        "unitless timeout": contract.unitless_timeout,
        "unitless budget": contract.unitless_budget,
    }


def _limits_with_units(contract: Contract) -> Record:
    return {
        "iterations": contract.max_iterations,
        "timeout": contract.timeout_minutes,
        "no progress": contract.stops_without_progress,
        "minutes": contract.max_minutes,
        "tokens": contract.max_tokens,
        "usd": contract.max_usd,
        "gates": contract.review_gates,
    }


def _card(card: Card, labels: Iterable[str]) -> Record:
    return {"title": card.title, "fields": _texts(card.fields, labels)}


def _texts(fields: Mapping[str, Prose], labels: Iterable[str]) -> Record:
    return {label: fields[label].text for label in labels if label in fields}


def _texts_in_order(fields: Mapping[str, Prose]) -> list[list[str]]:
    return [[label, value.text] for label, value in fields.items()]
