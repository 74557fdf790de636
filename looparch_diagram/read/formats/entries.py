"""What one entry of `systems` or `loops` says, with the checks that a schema cannot make."""

import re
from collections.abc import Callable, Iterator
from typing import Any, get_args

from looparch_diagram.errors import Finding
from looparch_diagram.model.index import CardKind
from looparch_diagram.model.loop import Access, AccessKind, Limits, StartedBy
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

_LOOP_TEXTS = ("name", "description", "owner", "model", "source", "approval", "contract", "blueprint")
_LIMIT_FIELDS = {key: key for key in ("minutes", "turns", "credits", "usd")} | {
    "dailyCredits": "daily_credits"
}
# A tag may hold spaces; a tool only between its brackets.
_ITEM = {"tags": "[^,]+", "tools": r"(?:[^\s,(]|\([^()]*\))+"}


class EntryReader:
    """Takes what is sound and passes over the rest, which the schema reports."""

    def __init__(self, source: Source, budget: Budget) -> None:
        self.source, self._budget = source, budget
        self.findings: list[Finding] = []
        self.references: list[Scalar] = []
        self.field_readers: dict[CardKind, Callable[[Mapping], Fields]] = {
            "system": self.system_fields,
            "loop": self.loop_fields,
        }

    def error(self, node: Node, rule: str, message: str, hint: str) -> None:
        self.findings.append(self.source.finding(node.start, node.end, rule, message, hint))

    def system_fields(self, entry: Mapping) -> Fields:
        fields: Fields = {key: text_at(entry, key) for key in ("name", "description", "connector", "owner")}
        fields |= {key: address_at(entry, key) for key in ("url", "repository", "icon")}
        fields |= {key: flag_at(entry, key) for key in ("untrusted", "sensitive")}
        return _written(fields | {"tags": self._texts(entry, "tags")})

    def loop_fields(self, entry: Mapping) -> Fields:
        observe, act = self._systems(entry, "observe"), self._systems(entry, "act")
        self._budget.spend("links", len({*observe, *act}), self.source, entry.start)
        tools, started_by = self._texts(entry, "tools"), text_at(entry, "startedBy")
        fields: Fields = {key: text_at(entry, key) for key in _LOOP_TEXTS}
        fields |= {key: address_at(entry, key) for key in ("url", "repository")}
        fields |= {key: self._texts(entry, key) for key in ("tags", "unknown")}
        fields |= {
            "observe": observe,
            "act": act,
            "link_details": (*self._details(entry, "observe"), *self._details(entry, "act")),
            "triggers": self._triggers(entry),
            "prompt": text_at(entry, "prompt") or text_at(entry, "instructions"),
            "prompt_file": text_at(entry, "promptFile"),
            "tools": tools,
            "limits_tools": True if tools or value_at(entry, "tools") == [] else None,
            "started_by": started_by if started_by in get_args(StartedBy) else None,
            "limits": _limits(child(entry, "limits")),
        }
        return _written(fields)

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
            access = Access(
                system=system,
                kind=kind,
                how=text_at(item, "how"),
                source=text_at(item, "source"),
                assumed=bool(flag_at(item, "assumed")),
                raises=None if value_at(item, "raises") is None else self._texts(item, "raises"),
            )
            # In an amendment, `assumed: false` says something.
            if access != Access(system=system, kind=kind) or flag_at(item, "assumed") is False:
                yield access

    def _triggers(self, entry: Mapping) -> tuple[Trigger, ...]:
        items = items_at(entry, "trigger")
        for item in items:
            if text_at(item, "system") and isinstance(written := child(item, "system"), Scalar):
                self.references.append(written)
        return tuple(dict.fromkeys(read_triggers(items, self.source, self.findings)))


def _limits(node: Node | None) -> Limits | None:
    if not isinstance(node, Mapping):
        return None
    numbers = {field: value_at(node, key) for key, field in _LIMIT_FIELDS.items()}
    sound: Fields = {field: value for field, value in numbers.items() if isinstance(value, int | float)}
    return Limits(**sound, until=text_at(node, "until"))


def _written(fields: Fields) -> Fields:
    return {name: value for name, value in fields.items() if value is not None and value != ()}
