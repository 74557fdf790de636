"""Hands each warning to the card that it is about."""

from collections import defaultdict
from dataclasses import replace

from looparch_diagram.checks import warnings_of
from looparch_diagram.errors import Finding
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.readers.document import Document
from looparch_diagram.readers.tree import Place


def annotated(document: Document) -> Architecture:
    """Raises as `Document.valid` does."""
    architecture = document.valid()
    users = defaultdict(list)
    for loop in architecture.loops:
        for attached in filter(None, (loop.attached_contract, loop.attached_blueprint)):
            users[id(attached)].append(("loop", loop.id))
    warnings: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for part in (document, *document.attachments):
        for problem, finding in warnings_of(part):
            if part.architecture._origin == "architecture":
                entries = (place for place in (problem.place, *problem.related) if len(place) > 1)
                cards = [(str(place[0]).removesuffix("s"), str(place[1])) for place in entries]
            else:
                cards = users[id(_subject(part, problem.place))]
            for card in dict.fromkeys(cards):
                warnings[card].append(finding)
    return replace(architecture, warnings=dict(warnings))


def _subject(document: Document, place: Place) -> object:
    """The contract or the blueprint that a place lies in."""
    if document.architecture._origin == "contract":
        return document.contracts[place[:2] if document.is_pack else ()]
    return document.architecture.loops[int(place[0])].attached_blueprint
