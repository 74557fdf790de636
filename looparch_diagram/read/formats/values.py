"""The values of an architecture file. Each is the text that was typed, so `no` and `010` can be ids."""

import re
from collections.abc import Iterator
from typing import Any

from looparch_diagram.errors import Finding
from looparch_diagram.model.address import without_credentials
from looparch_diagram.model.keys import keys_of
from looparch_diagram.model.loop import Access, Limits, Loop
from looparch_diagram.model.system import System
from looparch_diagram.model.trigger import Trigger
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.tree import Mapping, Node, Scalar, Sequence, child, items_of
from looparch_diagram.words import quoted

_KEYS = [key for cls in (System, Loop, Trigger, Access, Limits) for key in keys_of(cls)]
_FLAG_KEYS = {"private", *(key.name for key in _KEYS if key.shape == "flag")}
_NUMBER_KEYS = {key.name for key in _KEYS if key.shape == "number"}
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}
_NUMBER = re.compile(r"-?\d{1,15}(\.\d{1,15})?", re.ASCII)


def data_of(node: Node) -> Any:
    """The tree as the schema sees it. An empty key is absent."""
    if isinstance(node, Scalar):
        return node.text.strip()
    if isinstance(node, Sequence):
        return [data_of(item) for item in node.items]
    values = ((key, value_at(node, key)) for key in node.values if not key.startswith("x-"))
    return {key: value for key, value in values if value is not None}


def value_at(entry: Mapping, key: str) -> Any:
    """A key's value. It is text, but for the few keys that take a flag or a number."""
    node = entry.values.get(key)
    if not isinstance(node, Scalar):
        return node and data_of(node)
    text = text_at(entry, key)
    if text and node.plain and key in _FLAG_KEYS:
        return _FLAGS.get(text.casefold(), text)
    if text and node.plain and key in _NUMBER_KEYS and (number := _NUMBER.fullmatch(text)):
        return float(text) if number[1] else int(text)
    return text


def text_at(node: Node, key: str) -> str | None:
    value = node.values.get(key) if isinstance(node, Mapping) else None
    if not isinstance(value, Scalar) or (value.is_null and key != "id"):
        return None
    return value.text.strip() or None


def flag_at(entry: Mapping, key: str) -> bool | None:
    value = value_at(entry, key)
    return value if isinstance(value, bool) else None


def address_at(entry: Mapping, key: str) -> str | None:
    text = text_at(entry, key)
    return text and without_credentials(text)


def items_at(node: Node | None, key: str) -> list[Node]:
    return items_of(child(node, key)) if isinstance(node, Mapping) else []


def rejoin_at_commas(source: Source, node: Node) -> Iterator[Finding]:
    """Makes each text between braces whole again, as it would be on a line of its own.

    In `{name: Read, then write}`, YAML ends the name at the comma, and the rest is a key with no value.
    """
    if isinstance(node, Sequence):
        for item in node.items:
            yield from rejoin_at_commas(source, item)
    if not isinstance(node, Mapping):
        return
    before = ""
    for name, key in list(node.keys.items()):
        value, cut = node.values[name], node.values.get(before)
        if value.start < value.end or ":" in source.text[key.end : value.start]:
            before = name
            if not name.startswith("x-"):
                yield from rejoin_at_commas(source, value)
            continue
        del node.keys[name], node.values[name]
        if name in _FLAG_KEYS or not (isinstance(cut, Scalar) and cut.plain and cut.end <= key.start):
            hint = f"write `{name}: true`" if name in _FLAG_KEYS else "give it one, or quote all the text"
            yield source.finding(key.start, key.end, "syntax", f"{quoted(name)} has no value", hint)
            continue
        text = " ".join(source.text[cut.start : key.end].split())
        node.values[before] = Scalar(cut.start, key.end, text, plain=True)


def one_item_mistake(node: Scalar, items: list[str]) -> tuple[str, str, str]:
    """The rule, message and fix for several items that were written without brackets."""
    as_list = f"[{', '.join(item.strip() for item in items)}]"
    return "wrong-type", f"{quoted(node.text)} is read as one item", f"write a list: {quoted(as_list)}"
