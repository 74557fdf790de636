"""What a version 1 fingerprint digests. Users have stored these, so no key, value or default here may change.

When the model renames a field, change only the attribute that is read. A new fact or option gets a
key that is empty for every input that version 1 could stamp, so that using it makes an old output stale.
"""

from collections.abc import Mapping

from looparch_diagram.analysis.selection import Selection
from looparch_diagram.model.blueprint import Blueprint, Card, Prose
from looparch_diagram.model.contract import Contract
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import System
from looparch_diagram.outputs.digest import Record, pruned, without_empty
from looparch_diagram.outputs.loop_records import raised_events, review_facts
from looparch_diagram.outputs.view_records import linked_systems, system_flags
from looparch_diagram.renderers.drawing import Drawing, Style

_PICTURE_OPTIONS = ("view", "lines", "direction", "theme", "descriptions", "icons")
_OPTIONS = {
    "svg": (*_PICTURE_OPTIONS, "renderer"),
    "png": (*_PICTURE_OPTIONS, "renderer", "scale"),
    "mermaid": ("view", "direction", "descriptions"),
    "dot": ("direction", "theme", "descriptions"),
    "html": _PICTURE_OPTIONS,
}


def model_record(name: str, drawing: Drawing) -> Record:
    keeps_order = name in ("json", "table")
    view = drawing.view if keeps_order else drawing.view.by_id()
    whole = view.whole
    loops = [loop_record(loop) for loop in view.loops]
    if not keeps_order:
        loops = [loop | {key: sorted(loop.get(key, ())) for key in ("observe", "act")} for loop in loops]
    record: Record = {
        "architecture": [whole.id, whole.name, whole.description],
        "systems": [system_record(system) for system in view.systems],
        "loops": loops,
        "totals": [len(whole.loops), len(whole.systems), len(whole.index.links)] if view.scope else None,
        "later": _later_facts(name, drawing),
    }
    if name == "table" or drawing.style.view == "card":
        record["names"] = {system.id: system.name for system in linked_systems(whole, view.loops)}
    return record


def _later_facts(name: str, drawing: Drawing) -> Record:
    """Those that version 1 did not have, of the view's cards and of the systems that its loops name."""
    view = drawing.view
    systems = (*view.systems, *linked_systems(view.whole, view.loops))
    is_arranged = name in ("svg", "png", "mermaid", "html") and drawing.style.view == "flow"
    return pruned(
        {
            "systems": {system.id: system_flags(system) | {"owner": system.owner} for system in systems},
            "loops": {loop.id: review_facts(loop) | {"raises": raised_events(loop)} for loop in view.loops},
            "is pinned": is_arranged and bool(view.pins),
        }
    )


def options_record(name: str, style: Style, selection: Selection) -> Record:
    """The options that differ from their defaults in version 1."""
    values_and_defaults = {
        "view": (style.view, "flow"),
        "lines": (style.lines, "auto"),
        "direction": (style.direction, "LR"),
        "theme": (style.theme, "light"),
        "descriptions": (style.descriptions, None),
        "renderer": (style.renderer, "graphviz"),
        "scale": (style.scale, 2.0),
        "icons": (style.icons, True),
    }
    chosen = {key: value for key, (value, default) in values_and_defaults.items() if value != default}
    return {
        "format": name,
        **{key: value for key, value in chosen.items() if key in _OPTIONS.get(name, ())},
        "focus": [selection.focus] if selection.focus else None,
        "depth": [selection.depth] if selection.depth != 1 else None,
        "owner": selection.owners,
        "tag": selection.tags,
        "later": _later_options(name, style),
    }


def _later_options(name: str, style: Style) -> Record:
    """Those that version 1 did not have."""
    if name not in _OPTIONS:
        return {}
    palette = {theme: dict(colours) for theme, colours in style.palette.items()}
    return pruned({"fit": style.fit != "screen" and style.fit, "group": style.group, "palette": palette})


def icons_record(drawing: Drawing) -> Record:
    shown = (system.id for system in drawing.view.systems if system.id in drawing.icons)
    return {key: drawing.icons[key].digest for key in shown}


def link_selection_record(selection: Selection) -> Record:
    """The filters, as the link to a picture in a document records them."""
    return {
        "depth": selection.depth,
        "focus": selection.focus,
        "owner": ",".join(selection.owners),
        "tag": ",".join(selection.tags),
    }


def system_record(system: System) -> Record:
    return {
        "id": system.id,
        "name": system.name,
        "role": system.role,
        "description": system.description,
        "url": system.url,
        "repository": system.repository,
        "connector": system.connector,
        "icon": system.icon,
        "tags": system.tags,
    }


def loop_record(loop: Loop) -> Record:
    """The loop with what its attached files say. Where those files are makes no difference."""
    record: Record = without_empty(
        {
            "id": loop.id,
            "name": loop.name,
            "observe": loop.observe,
            "act": loop.act,
            "prompt": loop.prompt,
            "triggers": [{"type": trigger.type, "value": trigger.value} for trigger in loop.triggers],
            "description": loop.description,
            "owner": loop.owner,
            "model": loop.model,
            "tools": loop.tools,
            "contract": loop.attached_contract and _contract_record(loop.attached_contract),
            "blueprint": loop.attached_blueprint and _blueprint_record(loop.attached_blueprint),
        }
    )
    return record


def _contract_record(contract: Contract) -> Record:
    return {
        "id": contract.id,
        "trigger": contract.trigger,
        "enabled": contract.enabled,
        "state_spine": contract.state_spine,
        "max_iterations": contract.max_iterations,
        "title": contract.title,
        "goal": contract.goal,
        "cadence": contract.cadence,
        "inputs": contract.inputs,
        "skills": contract.skills,
        "connectors": contract.connectors,
        "triage_outputs": contract.triage_outputs,
        "timeout_minutes": contract.timeout_minutes,
        "stops_without_progress": contract.stops_without_progress,
        "max_minutes": contract.max_minutes,
        "max_tokens": contract.max_tokens,
        "max_usd": contract.max_usd,
        "unitless_timeout": contract.unitless_timeout,
        "unitless_budget": contract.unitless_budget,
        "review_gates": contract.review_gates,
        "model": contract.model,
        "command": contract.command,
        "needs_approval": contract.needs_approval,
        "command_rules": contract.command_rules,
        "read_only": contract.read_only_connectors,
    }


def _blueprint_record(blueprint: Blueprint) -> Record:
    return {
        "title": blueprint.title,
        "fields": _fields_record(blueprint.fields),
        "card": blueprint.card and _card_record(blueprint.card),
        "children": [_card_record(child) for child in blueprint.children],
        "envelopes": [{"text": envelope.text} for envelope in blueprint.envelopes],
    }


def _card_record(card: Card) -> Record:
    return {"title": card.title, "fields": _fields_record(card.fields)}


def _fields_record(fields: Mapping[str, Prose]) -> Record:
    return {label: {"text": value.text} for label, value in fields.items()}
