"""A tree to an architecture, with the checks that a schema cannot make."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from looparch_diagram import limits
from looparch_diagram.errors import Finding
from looparch_diagram.model.address import without_credentials
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import System
from looparch_diagram.model.trigger import MANUAL, Trigger
from looparch_diagram.readers.document import Document, in_order
from looparch_diagram.readers.schema import schema_findings
from looparch_diagram.readers.source import Source
from looparch_diagram.readers.tree import Mapping, Node, Scalar, Sequence, child, items_of
from looparch_diagram.readers.triggers import TriggerError, is_cron, parse_trigger
from looparch_diagram.words import kebab, quoted, suggestion

# Each search for a nearest id reads every id, so a file full of mistakes gets only so many.
_MOST_ID_COMPARISONS = 200_000
_MOST_CRON_PIECES = 60


def read_architecture(source: Source, root: Node, findings: list[Finding]) -> Document:
    reader = _Reader(source)
    systems = tuple(map(reader.system, reader.entries(root, "system")))
    loops = tuple(map(reader.loop, reader.entries(root, "loop")))
    identifier = _text(root, "id") or ""
    architecture = Architecture(
        id=identifier,
        name=_text(root, "name") or identifier,
        description=_text(root, "description"),
        systems=systems,
        loops=loops,
        folder=source.folder,
    )
    breaches = schema_findings("architecture", _data(root), source, root)
    return Document(source, root, architecture, in_order([*findings, *breaches, *reader.findings]))


def _data(node: Node) -> Any:
    """The tree as the schema sees it. Every scalar of this format is text, and an empty key is absent."""
    if isinstance(node, Scalar):
        return node.text.strip()
    if isinstance(node, Sequence):
        return [_data(item) for item in node.items]
    kept = ((key, value) for key, value in node.values.items() if not key.startswith("x-"))
    return {key: _data(value) for key, value in kept if not isinstance(value, Scalar) or _text(node, key)}


def _text(node: Node, key: str) -> str | None:
    value = child(node, key) if isinstance(node, Mapping) else None
    if not isinstance(value, Scalar) or (value.is_null and key != "id"):
        return None
    return value.text.strip() or None


def _address(node: Node, key: str) -> str | None:
    text = _text(node, key)
    return text and without_credentials(text)


def _scalars(node: Node, key: str) -> list[Scalar]:
    return [item for item in items_of(child(node, key)) if isinstance(item, Scalar) and item.text.strip()]


class _Reader:
    """Takes what is sound and passes over the rest, which the schema reports."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.findings: list[Finding] = []
        self._system_ids: set[str] = set()
        self._links = 0
        self._hints: dict[str, str] = {}

    def _error(self, node: Node, rule: str, message: str, hint: str) -> None:
        self.findings.append(self.source.finding(node.start, node.end, rule, message, hint))

    def entries(self, root: Node, kind: str) -> Iterator[Mapping]:
        listing = child(root, f"{kind}s") if isinstance(root, Mapping) else None
        first: dict[str, Node] = {}
        for entry in listing.items if isinstance(listing, Sequence) else []:
            if not isinstance(entry, Mapping):
                continue
            if identifier := _text(entry, "id"):
                if identifier in first:
                    line = self.source.line_at(first[identifier].start)
                    message = f"two {kind}s have the id {quoted(identifier)}; the first is on line {line}"
                    self._error(entry.values["id"], "duplicate-id", message, "rename one, or merge the two")
                first.setdefault(identifier, entry.values["id"])
            yield entry

    def system(self, entry: Mapping) -> System:
        identifier = _text(entry, "id") or ""
        # A malformed id has its own error, so a reference to the id that it should be gets none.
        self._system_ids |= {identifier, kebab(identifier)}
        return System(
            id=identifier,
            name=_text(entry, "name") or identifier,
            description=_text(entry, "description"),
            url=_address(entry, "url"),
            repository=_address(entry, "repository"),
            connector=_text(entry, "connector"),
            icon=_address(entry, "icon"),
            tags=self._texts(entry, "tags"),
        )

    def loop(self, entry: Mapping) -> Loop:
        identifier = _text(entry, "id") or ""
        observe, act = self._references(entry, "observe"), self._references(entry, "act")
        self._links += len({*observe, *act})
        if self._links > limits.LINKS:
            message = f"the file has more than the limit of {limits.LINKS:,} links"
            raise self.source.refusal(entry.start, "limit", message, "split it into several files")
        tools, listing = self._texts(entry, "tools"), child(entry, "tools")
        return Loop(
            id=identifier,
            name=_text(entry, "name") or identifier,
            description=_text(entry, "description"),
            owner=_text(entry, "owner"),
            triggers=tuple(dict.fromkeys(self._triggers(_scalars(entry, "trigger")))) or (MANUAL,),
            observe=observe,
            act=act,
            prompt=_text(entry, "prompt") or _text(entry, "instructions") or "",
            model=_text(entry, "model"),
            tools=tools,
            limits_tools=bool(tools) or (isinstance(listing, Sequence) and not listing.items),
            contract=_text(entry, "contract"),
            blueprint=_text(entry, "blueprint"),
        )

    def _texts(self, entry: Mapping, key: str) -> tuple[str, ...]:
        lone = child(entry, key)
        if isinstance(lone, Scalar):
            # A tag may hold spaces; a tool only between its brackets.
            parts = re.findall(r"(?:[^\s,(]|\([^()]*\))+" if key == "tools" else "[^,]+", lone.text)
            if len(parts) > 1 and lone.text.count("(") < len(parts) + ("," in lone.text):
                self._not_a_list(lone, ", ".join(part.strip() for part in parts))
        return tuple(dict.fromkeys(item.text.strip() for item in _scalars(entry, key) if not item.is_null))

    def _not_a_list(self, node: Scalar, items: str) -> None:
        message = f"{quoted(node.text)} is read as one item"
        self._error(node, "wrong-type", message, f"write a list: {quoted(f'[{items}]')}")

    def _references(self, entry: Mapping, key: str) -> tuple[str, ...]:
        written = {item.text.strip(): item for item in reversed(_scalars(entry, key))}
        # With no system read at all, the cause lies under `systems`.
        if self._system_ids and len(written) <= limits.LINKS:
            for identifier in written.keys() - self._system_ids:
                self._unknown_system(identifier, written[identifier])
        return tuple(sorted(written, key=lambda identifier: written[identifier].start))

    def _unknown_system(self, identifier: str, node: Scalar) -> None:
        parts = re.split(r"[\s,;]+", identifier.strip(",;"))
        if len(parts) > 1 and ("," in identifier or self._system_ids.issuperset(parts)):
            self._not_a_list(node, ", ".join(parts))
            return
        hint = "declare it under `systems`"
        if kebab(identifier) in self._system_ids:
            hint = f"did you mean {quoted(kebab(identifier))}?"
        elif identifier in self._hints:
            hint = self._hints[identifier]
        elif len(self._hints) * len(self._system_ids) < _MOST_ID_COMPARISONS:
            hint = self._hints[identifier] = suggestion(identifier, self._system_ids, hint)
        self._error(node, "unknown-system", f"there is no system {quoted(identifier)}", hint)

    def _triggers(self, items: list[Scalar]) -> Iterator[Trigger]:
        index = 0
        while index < len(items):
            pieces = self._split_cron(items[index : index + _MOST_CRON_PIECES])
            if pieces:
                cron = ",".join(piece.text for piece in pieces)
                whole = Scalar(pieces[0].start, pieces[-1].end, cron, plain=True)
                hint = f"put it in quotes: {quoted(chr(34) + cron + chr(34))}"
                self._error(whole, "invalid-trigger", "YAML split this cron at its comma", hint)
            else:
                try:
                    yield parse_trigger(items[index].text)
                except TriggerError as error:
                    self._error(items[index], "invalid-trigger", str(error), error.hint)
            index += len(pieces) or 1

    def _split_cron(self, items: list[Scalar]) -> list[Scalar]:
        """The leading items of a `[...]` list that make one cron with their commas put back."""
        longest: list[Scalar] = []
        joined = items[0].text
        for size, (previous, item) in enumerate(pairwise(items), 2):
            joined += f",{item.text}"
            is_neighbour = self.source.text[previous.end : item.start].strip() == ","
            fields = len(joined.split())
            if not (previous.plain and item.plain and is_neighbour and joined[0].isdigit()) or fields > 5:
                break
            if fields == 5 and is_cron(joined):
                longest = items[:size]
        return longest
