"""What one entry of `systems` or `loops` says, with the checks that a schema cannot make."""

import re
from collections.abc import Iterator
from typing import Any, get_args

from looparch_diagram.errors import Finding
from looparch_diagram.model.keys import Key, keys_of
from looparch_diagram.model.loop import Access, AccessKind, Limits, Loop, StartedBy
from looparch_diagram.model.trigger import Trigger
from looparch_diagram.read.budget import Budget
from looparch_diagram.read.formats.trigger_items import read_triggers
from looparch_diagram.read.formats.values import (
    address_at,
    flag_at,
    items_at,
    one_item_mistake,
    text_at,
    value_at,
)
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.tree import Mapping, Node, Scalar, child

# What was written, by the names of the model's fields.
Fields = dict[str, Any]

# What one item of a list looks like. A tag may hold spaces; a tool only between its brackets.
_ITEM = {
    "tags": "[^,]+",
    "does": "[^,]+",
    "tools": r"(?:[^\s,(]|\([^()]*\))+",
    "secrets": r"[^\s,]+",
    "network": r"[^\s,]+",
    "raises": r"[^\s,]+",
}


class EntryReader:
    """Reads the entries of one file. It passes over what is not sound, which the schema reports."""

    def __init__(self, source: Source, budget: Budget) -> None:
        self.source, self._budget = source, budget
        self.findings: list[Finding] = []
        self.references: list[Scalar] = []

    def error(self, node: Node, rule: str, message: str, hint: str) -> None:
        self.findings.append(self.source.finding(node.start, node.end, rule, message, hint))

    def plain_fields(self, cls: type, entry: Mapping) -> Fields:
        """The plain fields of one of the model's classes, as far as `entry` gives them."""
        return _written(
            {key.field: self._value(entry, key) for key in keys_of(cls) if key.name in entry.values}
        )

    def loop_fields(self, entry: Mapping) -> Fields:
        observe, act = self._systems(entry, "observe"), self._systems(entry, "act")
        self._budget.spend("links", len({*observe, *act}), self.source, entry.start)
        fields, limits = self.plain_fields(Loop, entry), child(entry, "limits")
        if fields.get("started_by") not in get_args(StartedBy):
            fields["started_by"] = None
        fields |= {
            "observe": observe,
            "act": act,
            "link_details": (*self._details(entry, "observe"), *self._details(entry, "act")),
            "triggers": self._triggers(entry),
            "prompt": text_at(entry, "prompt") or text_at(entry, "instructions"),
            "limits_tools": "tools" in fields or None,
            "limits": Limits(**self.plain_fields(Limits, limits)) if isinstance(limits, Mapping) else None,
        }
        return _written(fields)

    def _value(self, entry: Mapping, key: Key) -> object:
        match key.shape:
            case "text":
                return text_at(entry, key.name)
            case "address":
                return address_at(entry, key.name)
            case "flag":
                return flag_at(entry, key.name)
            case "number":
                return number if isinstance(number := value_at(entry, key.name), int | float) else None
            case "list":
                return self._texts(entry, key.name) or (() if value_at(entry, key.name) == [] else None)
            case "mapping":
                node = entry.values[key.name]
                names = node.values if isinstance(node, Mapping) else ()
                return {name: text_at(node, name) or "" for name in names}

    def _texts(self, entry: Mapping, key: str) -> tuple[str, ...]:
        lone = child(entry, key)
        if isinstance(lone, Scalar) and key in _ITEM:
            parts = re.findall(_ITEM[key], lone.text)
            if len(parts) > 1 and lone.text.count("(") < len(parts) + ("," in lone.text):
                self.error(lone, *one_item_mistake(lone, parts))
        items = (item for item in items_at(entry, key) if isinstance(item, Scalar) and not item.is_null)
        return tuple(dict.fromkeys(filter(None, (item.text.strip() for item in items))))

    def _systems(self, entry: Mapping, kind: AccessKind) -> tuple[str, ...]:
        first: dict[str, Scalar] = {}
        for item in items_at(entry, kind):
            written = item.values.get("system") if isinstance(item, Mapping) else item
            if isinstance(written, Scalar) and written.text.strip():
                first.setdefault(written.text.strip(), written)
        self.references += first.values()
        return tuple(first)

    def _details(self, entry: Mapping, kind: AccessKind) -> Iterator[Access]:
        described: dict[str, Node] = {}
        for item in items_at(entry, kind):
            if not isinstance(item, Mapping) or not (system := text_at(item, "system")):
                continue
            if (first := described.setdefault(system, item)) is not item:
                message = f"this system is in `{kind}` already, on line {self.source.line_at(first.start)}"
                self.error(item.values["system"], "duplicate-id", message, "say all of it in one item")
            if fields := self.plain_fields(Access, item):
                yield Access(system=system, kind=kind, **fields)

    def _triggers(self, entry: Mapping) -> tuple[Trigger, ...]:
        items = items_at(entry, "trigger")
        for item in items:
            if text_at(item, "system") and isinstance(written := child(item, "system"), Scalar):
                self.references.append(written)
        return tuple(dict.fromkeys(read_triggers(items, self.source, self.findings)))


def _written(fields: Fields) -> Fields:
    return {name: value for name, value in fields.items() if value is not None}
