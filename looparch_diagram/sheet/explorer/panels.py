"""What the explorer's panel says of each card. Its search looks through the same words."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote

from looparch_diagram.analysis.view import View
from looparch_diagram.model.address import web_address
from looparch_diagram.model.index import CardKey, key_of
from looparch_diagram.model.loop import Access, AccessKind, Loop
from looparch_diagram.model.system import ROLE_LABELS, System
from looparch_diagram.sheet.cards import system_flags
from looparch_diagram.sheet.cycle import contract_steps
from looparch_diagram.sheet.explorer.filters import FilterValues, loop_filters, system_filters
from looparch_diagram.sheet.facts import ANYONE, ASSUMED, MEMBERS, Fact
from looparch_diagram.sheet.topics import NONE, TOPICS, Topic, facts_of

_LONGEST_LEADING_PROMPT = 400
_PATH_AND_LINE = re.compile(r"(?P<path>[^:]+):(?P<line>\d+)|(?P<file>[^:\s]+)")


class Item(NamedTuple):
    """Text, which may lead to a card or to a web page, with a value as it was typed after it."""

    text: str = ""
    code: str = ""
    card: CardKey | None = None
    href: str | None = None
    is_off: bool = False
    # Whether it is one of the cards along a way.
    is_step: bool = False
    # If it is the other end of a link, that link's direction.
    access: AccessKind | None = None
    facts: Sequence[Fact] = ()
    # Smaller lines beneath it.
    notes: Sequence["Item"] = ()


class Caution(NamedTuple):
    """What lint says of a card, without the place, which an edit elsewhere would move."""

    severity: str
    rule: str
    message: str
    hint: str


class Panel(NamedTuple):
    # Such as `loop:triage`.
    key: str
    name: str
    caption: str
    sections: Mapping[str, Sequence[Item]]
    id: str = ""
    description: str | None = None
    facts: Sequence[Fact] = ()
    prompt: str = ""
    warnings: Sequence[Caution] = ()
    # It passes the filters if one of these sets passes them all.
    filters: Sequence[FilterValues] = ()
    # If it is no card itself, the cards that it stands for.
    cards: Sequence[CardKey] = ()
    # If it is a way, the cards that each of its steps leads from and to.
    steps: Sequence[tuple[CardKey, CardKey]] = ()
    # The words of a button that goes to those cards in the flow view.
    flow_button: str = ""

    @property
    def has_long_prompt(self) -> bool:
        """Then the prompt comes last, or it would push all else out of sight."""
        return len(self.prompt) > _LONGEST_LEADING_PROMPT


class CardPanels:
    """Makes the panels of a view's loops and systems."""

    def __init__(self, view: View) -> None:
        self._whole, self._index = view.whole, view.whole.index
        self._shown = {*map(key_of, view.systems), *map(key_of, view.loops)}
        self._names = _distinct_names(self._index.cards)

    def name(self, key: CardKey) -> str:
        return self._names[key]

    def loop(self, loop: Loop) -> Panel:
        key = key_of(loop)
        systems = [self._index.systems[neighbour.card.id] for neighbour in self._index.neighbours(key)]

        def links(kind: AccessKind) -> list[Item]:
            return [item for system in systems if (item := self._link(loop, kind, system, named=system))]

        return Panel(
            key=str(key),
            id=loop.id,
            name=self.name(key),
            caption="Loop",
            description=loop.description,
            facts=loop_facts(loop),
            prompt=loop.prompt,
            sections={
                "Triggers": self._triggers(loop),
                "Observes": links("observe"),
                "Acts on": links("act"),
                **{topic.heading: _items(loop, topic) for topic in TOPICS.values() if topic.heading},
                **_attachment_sections(loop),
            },
            warnings=self._cautions(key),
            filters=loop_filters(loop, systems),
        )

    def system(self, system: System) -> Panel:
        key = key_of(system)
        loops = [self._index.loops[neighbour.card.id] for neighbour in self._index.neighbours(key)]

        def links(kind: AccessKind) -> list[Item]:
            return [item for loop in loops if (item := self._link(loop, kind, system, named=loop))]

        return Panel(
            key=str(key),
            id=system.id,
            name=self.name(key),
            caption=f"System · {ROLE_LABELS[system.role]}",
            description=system.description,
            facts=system_flags(system),
            sections={
                "Acted on by": links("act"),
                "Observed by": links("observe"),
                "Owner": _texts([system.owner]),
                "Address": _address(system.url),
                "Repository": _address(system.repository),
                "Connector": _codes([system.connector]),
                "Tags": _codes(system.tags),
            },
            warnings=self._cautions(key),
            filters=system_filters(system, [loop for loop in loops if key_of(loop) in self._shown]),
        )

    def named(self, card: System | Loop) -> Item:
        """A card that the view leaves out is named, but leads nowhere."""
        return Item(self.name(key_of(card)), card=key_of(card) if key_of(card) in self._shown else None)

    def _link(self, loop: Loop, kind: AccessKind, system: System, named: System | Loop) -> Item | None:
        """One end of one direction of a link, with the evidence for it. None if the loop has no such link."""
        if system.id not in (loop.observe if kind == "observe" else loop.act):
            return None
        known = (access for access in loop.link_details if (access.kind, access.system) == (kind, system.id))
        access = next(known, Access(system=system.id, kind=kind))
        return self.named(named)._replace(
            access=kind,
            facts=[ASSUMED] if access.assumed else [],
            notes=_texts([access.how]) + evidence_of(loop, access),
        )

    def _cautions(self, key: CardKey) -> list[Caution]:
        findings = self._whole.warnings.get(key, ())
        return [Caution(each.severity, each.rule, each.message, each.hint) for each in findings]

    def _triggers(self, loop: Loop) -> list[Item]:
        items = [Item(fact.text, is_off=fact.is_off) for fact in facts_of(loop, "each trigger")]
        for position, trigger in enumerate(loop.triggers):
            system = self._index.systems.get(trigger.system or "")
            items[position] = items[position]._replace(
                code=trigger.value if trigger.type in ("schedule", "event") else "",
                notes=[self.named(system)._replace(text=f"From {self.name(key_of(system))}")]
                if system
                else [],
            )
        return items


def _distinct_names(cards: Mapping[CardKey, System | Loop]) -> dict[CardKey, str]:
    """A name that several cards have is followed by the card's repository, or failing that by its id."""
    names = Counter((key.kind, card.name) for key, card in cards.items())
    homes = Counter((key.kind, card.name, card.repository_id) for key, card in cards.items())

    def distinct(key: CardKey, card: System | Loop) -> str:
        home = card.repository_id if homes[key.kind, card.name, card.repository_id] == 1 else None
        return card.name if names[key.kind, card.name] == 1 else f"{card.name} ({home or card.id})"

    return {key: distinct(key, card) for key, card in cards.items()}


def loop_facts(loop: Loop) -> list[Fact]:
    starters = {"anyone": [ANYONE], "members": [MEMBERS], None: []}[loop.started_by]
    return [*starters, *facts_of(loop, "approval")]


def _items(loop: Loop, topic: Topic) -> list[Item]:
    values = [value.text if isinstance(value, Fact) else value for value in topic.read(loop) if value]
    match topic.form:
        case "code":
            return [Item(f"No {topic.heading.lower()}")] if values == [NONE] else _codes(values)
        case "address":
            return [item for value in values for item in _address(value)]
        case "place":
            return [item for value in values for item in _source(value, loop.repository)]
        case "words":
            return _texts(values)


def _attachment_sections(loop: Loop) -> dict[str, list[Item]]:
    sections = {}
    if loop.attached_contract:
        steps = contract_steps(loop.attached_contract, has_prompt=True)
        facts = (*facts_of(loop, "stops", "gates"), *(fact for step in steps.values() for fact in step))
        sections["Contract"] = [Item(fact.text) for fact in facts]
    if blueprint := loop.attached_blueprint:
        parts = {"Blueprint": blueprint.fields}
        if blueprint.card:
            parts["Card"] = blueprint.card.fields
        for number, child in enumerate(blueprint.children, 1):
            parts[f"Child {number}: {child.title or ''}"] = child.fields
        for heading, fields in parts.items():
            sections[heading] = [Item(f"{label}: {prose.text}") for label, prose in fields.items()]
        sections["Envelopes"] = [Item(prose.text) for prose in blueprint.envelopes]
    return sections


def _texts(values: Iterable[str | None]) -> list[Item]:
    return [Item(value) for value in values if value]


def _codes(values: Iterable[str | None]) -> list[Item]:
    return [Item(code=value) for value in values if value]


def _address(written: str | None) -> list[Item]:
    address = web_address(written or "")
    return [Item(written, href=address.geturl() if address else None)] if written else []


def evidence_of(loop: Loop, link: Access) -> list[Item]:
    """The places in a loop's files that show one of its links."""
    return [item for place in (link.source, *link.other_sources) for item in _source(place, loop.repository)]


def _source(source: str | None, repository: str | None) -> list[Item]:
    return [Item(source, href=_source_address(source, repository))] if source else []


def _source_address(source: str, repository: str | None) -> str | None:
    """Where PATH:LINE is on the repository's default branch, in the form of GitHub and GitLab."""
    if source.lower().startswith(("http://", "https://")):
        address = web_address(source)
        return address.geturl() if address else None
    root, place = web_address(repository or ""), _PATH_AND_LINE.fullmatch(source)
    if not root or not place:
        return None
    path = (place["path"] or place["file"]).replace("\\", "/").removeprefix("./")
    if {"", ".."} & set(path.split("/")):
        return None
    return root._replace(
        path=f"{root.path.rstrip('/').removesuffix('.git')}/blob/HEAD/{quote(path, errors='replace')}",
        # GitHub shows Markdown as a page with no lines, unless it is asked for the text.
        query="plain=1" if place["line"] and path.lower().endswith(".md") else "",
        fragment=f"L{place['line']}" if place["line"] else "",
    ).geturl()
