"""What the explorer's panel says of each card, and what its search and filters go by."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from looparch_diagram.analysis.facts import trigger_facts
from looparch_diagram.analysis.steps import contract_steps
from looparch_diagram.analysis.view import View
from looparch_diagram.errors import Finding
from looparch_diagram.model.address import web_address
from looparch_diagram.model.index import CardKey
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import ROLE_LABELS, System
from looparch_diagram.words import one_line

_TRIGGER_NAMES = {
    "schedule": "Schedule",
    "event": "Event",
    "once": "One-off",
    "manual": "Manual",
    "goal": "Goal",
}
_CONTRACT_TRIGGERS = {"scheduled": "schedule", "external-signal": "event"}


class Item(NamedTuple):
    """Text, which may lead to a card or to a web page, with a value as it was typed after it."""

    text: str = ""
    code: str = ""
    card: CardKey | None = None
    href: str | None = None
    is_off: bool = False


class Panel(NamedTuple):
    key: CardKey
    name: str
    caption: str
    description: str | None
    prompt: str
    sections: dict[str, list[Item]]
    warnings: Sequence[Finding]
    # What a search looks through besides the name, id, description and prompt.
    keywords: str
    # For each filter, the values that keep this card. A system has one such set for each owner of
    # its loops, since all filters must be passed through one loop.
    filters: list[dict[str, list[str]]]


def panels_of(view: View) -> Iterator[Panel]:
    systems = {system.id: system for system in view.whole.systems}
    shown = {("system", system.id) for system in view.systems} | {("loop", loop.id) for loop in view.loops}
    users: dict[str, list[Loop]] = defaultdict(list)
    for loop in sorted(view.whole.loops, key=lambda loop: loop.id):
        for identifier in dict.fromkeys(loop.observe + loop.act):
            users[identifier].append(loop)

    def named(entries: Iterable[System | Loop]) -> list[Item]:
        keys = [
            (entry.name, CardKey("loop" if isinstance(entry, Loop) else "system", entry.id))
            for entry in entries
        ]
        return [Item(name, card=key if key in shown else None) for name, key in keys]

    for loop in view.loops:
        key = CardKey("loop", loop.id)
        observed, acted_on = (
            [systems[identifier] for identifier in sorted(ids)] for ids in (loop.observe, loop.act)
        )
        sections = {
            "Triggers": _triggers(loop),
            "Observes": named(observed),
            "Acts on": named(acted_on),
        } | _loop_sections(loop)
        filters = _filters([loop], observed + acted_on)
        warnings = view.whole.warnings.get(key, ())
        yield Panel(
            key,
            loop.name,
            "Loop",
            loop.description,
            loop.prompt,
            sections,
            warnings,
            loop.owner or "",
            filters,
        )
    for system in view.systems:
        key, loops = CardKey("system", system.id), users[system.id]
        sections = {
            "Observed by": named(loop for loop in loops if system.id in loop.observe),
            "Acted on by": named(loop for loop in loops if system.id in loop.act),
            "Address": _address(system.url),
            "Repository": _address(system.repository),
            "Connector": _codes([system.connector]),
            "Tags": _codes(system.tags),
        }
        caption, warnings = f"System · {ROLE_LABELS[system.role]}", view.whole.warnings.get(key, ())
        filters = _filters([loop for loop in loops if ("loop", loop.id) in shown], [system])
        yield Panel(
            key,
            system.name,
            caption,
            system.description,
            "",
            sections,
            warnings,
            " ".join(system.tags),
            filters,
        )


def _triggers(loop: Loop) -> list[Item]:
    values = [trigger.value if trigger.type in ("schedule", "event") else "" for trigger in loop.triggers]
    facts = trigger_facts(loop)
    values += [""] * (len(facts) - len(values))
    return [Item(fact.text, value, is_off=fact.is_off) for fact, value in zip(facts, values, strict=True)]


def _loop_sections(loop: Loop) -> dict[str, list[Item]]:
    sections = {
        "Owner": [Item(loop.owner)] if loop.owner else [],
        "Model": _codes([loop.model]),
        "Tools": _codes(loop.tools),
    }
    if loop.attached_contract:
        steps = contract_steps(loop.attached_contract, has_prompt=True)
        sections["Contract"] = [
            Item(fact.text) for step in ("Stop", "Check", "See", "Do", "Leave") for fact in steps[step]
        ]
    if blueprint := loop.attached_blueprint:
        cards = {"Card": blueprint.card} | {
            f"Child {n}: {card.title or ''}": card for n, card in enumerate(blueprint.children, 1)
        }
        for heading, fields in (
            {"Blueprint": blueprint.fields} | {h: card.fields for h, card in cards.items() if card}
        ).items():
            sections[heading] = [Item(f"{label}: {prose.text}") for label, prose in fields.items()]
        sections["Envelopes"] = [Item(prose.text) for prose in blueprint.envelopes]
    return sections


def _codes(values: Iterable[str | None]) -> list[Item]:
    return [Item(code=value) for value in values if value]


def _address(written: str | None) -> list[Item]:
    address = web_address(written or "")
    return [Item(written, href=address.geturl() if address else None)] if written else []


def _filters(loops: list[Loop], systems: list[System]) -> list[dict[str, list[str]]]:
    tags = sorted({one_line(tag) for system in systems for tag in system.tags})
    kinds_by_owner: dict[str, set[str]] = defaultdict(set)
    for loop in loops:
        kinds_by_owner[one_line(loop.owner or "")] |= _trigger_kinds(loop)
    return [
        {"owner": [owner] * bool(owner), "tag": tags, "trigger": sorted(kinds)}
        for owner, kinds in sorted(kinds_by_owner.items()) or [("", set())]
    ]


def _trigger_kinds(loop: Loop) -> set[str]:
    if loop.attached_contract and not loop.triggers:
        return {
            _TRIGGER_NAMES[
                _CONTRACT_TRIGGERS.get(loop.attached_contract.trigger, loop.attached_contract.trigger)
            ]
        }
    return {_TRIGGER_NAMES[trigger.type] for trigger in loop.triggers}
