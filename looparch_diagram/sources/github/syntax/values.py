"""A way through YAML of any shape: what is not there is empty, and every value knows its place."""

import json
import re
from dataclasses import dataclass
from typing import Any

from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.read.syntax.tree import Mapping, Node, Scalar, Sequence, items_of

_OPENING = re.compile(r"---[ \t]*\r?\n")
_CLOSING = re.compile(r"^---[ \t]*\r?$", re.MULTILINE)
_STRING_OR_EXPRESSION = re.compile(r'("(?:[^"\\]|\\.)*+"?)|\$\{\{[^}]*+\}\}|\$\{\w+\}')


@dataclass(slots=True)  # Frozen, it would take three times as long to make, and there are very many.
class Value:
    """A part of a YAML file, with its place. It is true if it was written, even as null."""

    source: Source
    node: Node | None
    # Its key if it has one, or else itself. For what is absent, the nearest above it.
    span: Span

    @classmethod
    def root(cls, source: Source, node: Node | None) -> "Value":
        return cls(source, node, Span(source, 0, 0))

    def __bool__(self) -> bool:
        return self.node is not None

    def __contains__(self, name: str) -> bool:
        return isinstance(self.node, Mapping) and name in self.node.keys

    def __getitem__(self, name: str) -> "Value":
        if not isinstance(self.node, Mapping) or name not in self.node.keys:
            return Value(self.source, None, self.span)
        key = self.node.keys[name]
        return Value(self.source, self.node.values[name], Span(self.source, key.start, key.end))

    @property
    def entries(self) -> dict[str, "Value"]:
        return {name: self[name] for name in self.node.keys} if isinstance(self.node, Mapping) else {}

    @property
    def items(self) -> list["Value"]:
        """A lone value is a list of one."""
        if not isinstance(self.node, Sequence):
            return [self] if items_of(self.node) else []
        return [Value(self.source, item, Span(self.source, item.start, item.end)) for item in self.node.items]

    @property
    def text(self) -> str:
        return self.node.text.strip() if isinstance(self.node, Scalar) and not self.node.is_null else ""

    @property
    def texts(self) -> list[str]:
        return [item.text for item in self.items if item.text]

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, Sequence)

    @property
    def is_true(self) -> bool:
        return self.text.lower() == "true"

    @property
    def is_false(self) -> bool:
        return self.text.lower() == "false"

    @property
    def is_on(self) -> bool:
        """Written, and not as `false`."""
        return bool(self) and not self.is_false

    @property
    def written(self) -> str:
        """Its YAML, with all that it holds."""
        return self.source.text[self.node.start : self.node.end] if self.node else ""

    @property
    def data(self) -> Any:
        """As dicts, lists and strings."""
        if isinstance(self.node, Mapping):
            return {name: value.data for name, value in self.entries.items()}
        return [item.data for item in self.items] if self.is_list else self.text

    def span_of(self, text: str) -> Span:
        """Where `text` first stands inside this value, or else the value's own place."""
        start = self.source.text.find(text, self.node.start, self.node.end) if self.node and text else -1
        return Span(self.source, start, start + len(text)) if start >= 0 else self.span


def opens_frontmatter(text: str) -> bool:
    return _OPENING.match(text) is not None


def split_frontmatter(text: str) -> tuple[int, str]:
    """Where the YAML at the top of a Markdown file ends, which is 0 if there is none, and the rest."""
    closing = _CLOSING.search(text, 4) if opens_frontmatter(text) else None
    return (closing.start(), text[closing.end() :]) if closing else (0, text)


def json_object(text: str) -> dict[str, Any] | None:
    """A JSON object, in which an expression may stand for a value."""
    try:
        found = json.loads(_STRING_OR_EXPRESSION.sub(lambda match: match[1] or "null", text), strict=False)
    except ValueError:
        return None
    return found if isinstance(found, dict) else None


def dig(data: Any, *keys: str) -> Any:
    """The value under these keys of parsed JSON, or nothing."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def texts_in(data: Any) -> list[str]:
    """All the texts that dicts and lists hold, however deep."""
    if isinstance(data, dict | list):
        return [
            text for item in (data.values() if isinstance(data, dict) else data) for text in texts_in(item)
        ]
    return [str(data)]


def table(data: Any) -> dict[str, Any]:
    return data if isinstance(data, dict) else {}


def strings(data: Any) -> list[str]:
    return [item for item in data if isinstance(item, str)] if isinstance(data, list) else []


def whole_number(written: object) -> int | None:
    text = str(written).strip()
    return (int(text) or None) if re.fullmatch("[0-9]{1,12}", text) else None
