"""YAML or JSON as a tree that keeps each value's text and position."""

from dataclasses import dataclass, field
from functools import reduce
from typing import cast

from looparch_diagram import limits
from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.words import quoted

# A way down from the root: keys, and in a list an index, an item's id or an item's text.
Place = tuple[str | int, ...]

# The first of these that an item has gives its name: a card's, a trigger's or a link's.
_NAMING_KEYS = ("id", "schedule", "event", "command", "cadence", "system")
_LONGEST_LISTS = {"loops": limits.LOOPS, "loopContracts": limits.LOOPS, "systems": limits.SYSTEMS}


@dataclass(slots=True)
class Scalar:
    """One value, as the text that was written."""

    start: int
    end: int
    text: str
    plain: bool  # Written without quotes, so that it may stand for a number, a boolean or nothing.

    @property
    def is_null(self) -> bool:
        return self.plain and self.text in ("", "~", "null", "Null", "NULL")


@dataclass(slots=True)
class Sequence:
    """A list, whose items can also be found by name."""

    start: int
    end: int
    items: list["Node"] = field(default_factory=list)
    _by_name: dict[str, "Node"] | None = None

    def find(self, name: str) -> "Node | None":
        if self._by_name is None:
            self._by_name = {_name_of(item): item for item in reversed(self.items)}
        return self._by_name.get(" ".join(name.split()))


@dataclass(slots=True)
class Mapping:
    """Keys and values, with the position of each."""

    start: int
    end: int
    keys: dict[str, Scalar] = field(default_factory=dict)
    values: dict[str, "Node"] = field(default_factory=dict)


Node = Scalar | Sequence | Mapping


def _name_of(item: Node) -> str:
    named: Node | None = item
    if isinstance(item, Mapping):
        named = next((item.values[key] for key in _NAMING_KEYS if key in item.values), None)
    return " ".join(named.text.split()) if isinstance(named, Scalar) else ""


def child(node: Node | None, step: str | int) -> Node | None:
    if isinstance(node, Mapping):
        return node.values.get(str(step))
    if isinstance(node, Sequence):
        return node.find(step) if isinstance(step, str) else next(iter(node.items[step : step + 1]), None)
    return None


def node_at(root: Node, place: Place) -> Node | None:
    return reduce(child, place, cast(Node | None, root))


def items_of(node: Node | None) -> list[Node]:
    """The items of a list, where a lone value stands for a list of one."""
    if isinstance(node, Sequence):
        return node.items
    return [] if node is None or (isinstance(node, Scalar) and node.is_null) else [node]


def locate(root: Node, place: Place) -> Node:
    """The node to point at: the one at `place`, or the nearest above it that was written."""
    node, key = root, None
    for step in place:
        found = child(node, step)
        if found is None:
            break
        node, key = found, node.keys[str(step)] if isinstance(node, Mapping) else None
    has_text = isinstance(node, Scalar) and node.end > node.start
    return node if has_text or key is None else key


@dataclass(slots=True)
class _Open:
    """A list or a mapping that is still being built."""

    node: Sequence | Mapping
    anchor: str | None
    nodes_before: int
    most_items: int
    depth: int = 1
    key: Node | None = None


class TreeBuilder:
    """Turns a parser's events into a tree, refusing as soon as a limit is passed."""

    def __init__(self, source: Source) -> None:
        self.source, self._most = source, source.most_values
        self.root: Node | None = None
        self.findings: list[Finding] = []
        self._open: list[_Open] = []
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        self.nodes = 0

    def scalar(self, node: Scalar, anchor: str | None = None) -> None:
        self.nodes += 1
        if anchor:
            # Long text counts as many nodes, or aliases could multiply it beyond any memory.
            self._anchors[anchor] = (node, 1 + len(node.text) // 32, 0)
        self.nodes += len(node.text) // 32
        self._add(node, 0)

    def open(self, node: Sequence | Mapping, anchor: str | None = None) -> None:
        self._check_depth(node.start, 1)
        key = self._open[0].key if len(self._open) == 1 else None
        most = _LONGEST_LISTS.get(key.text, self._most) if isinstance(key, Scalar) else self._most
        self._open.append(_Open(node, anchor, self.nodes, most))
        self.nodes += 1

    def close(self, end: int) -> None:
        closed = self._open.pop()
        closed.node.end = end
        if closed.anchor:
            self._anchors[closed.anchor] = (closed.node, self.nodes - closed.nodes_before, closed.depth)
        if isinstance(closed.node, Mapping) and "<<" in closed.node.keys:
            self._merge(closed.node)
        self._add(closed.node, closed.depth)

    def alias(self, anchor: str, offset: int) -> None:
        if any(entry.anchor == anchor for entry in self._open):
            message = f"the alias {quoted('*' + anchor)} is inside the value that it names"
            raise self.source.refusal(offset, "syntax", message, "move it out of that value")
        if anchor not in self._anchors:
            message = f"YAML reads {quoted('*' + anchor)} as an alias, and no anchor above has that name"
            hint = f"put it in quotes if it is text, or define {quoted('&' + anchor)} first"
            raise self.source.refusal(offset, "syntax", message, hint)
        node, size, depth = self._anchors[anchor]
        self._check_depth(offset, depth)
        self.nodes += size
        if self.nodes > self._most:
            raise too_many_nodes(self.source, offset)
        self._add(node, depth)

    def _check_depth(self, offset: int, more: int) -> None:
        if len(self._open) + more > limits.NESTING:
            raise too_deep(self.source, offset)

    def _add(self, node: Node, depth: int) -> None:
        if not self._open:
            self.root = node
            if self.nodes > self._most:
                raise too_many_nodes(self.source, node.start)
            return
        parent = self._open[-1]
        if depth >= parent.depth:
            parent.depth = depth + 1
        if isinstance(parent.node, Sequence):
            parent.node.items.append(node)
            if len(parent.node.items) > parent.most_items:
                message = f"the list has more than the limit of {parent.most_items:,} entries"
                raise self.source.refusal(node.start, "limit", message, "make several architectures of it")
        elif parent.key is None:
            parent.key = node
        else:
            self._set(parent.node, parent.key, node)
            parent.key = None

    def _set(self, mapping: Mapping, key: Node, value: Node) -> None:
        if not isinstance(key, Scalar):
            message = "YAML reads this as a list or a mapping, which cannot be a key"
            raise self.source.refusal(key.start, "syntax", message, "put the whole value in quotes")
        first = mapping.keys.setdefault(key.text, key)
        if first is key:
            mapping.values[key.text] = value
            return
        message = (
            f"{quoted(key.text)} is given twice; the first is on line {self.source.line_at(first.start)}"
        )
        hint = "keep one of them, or start a new list item with `- `"
        self.findings.append(self.source.finding(key.start, key.end, "duplicate-key", message, hint))

    def _merge(self, mapping: Mapping) -> None:
        key = mapping.keys.pop("<<")
        for merged in items_of(mapping.values.pop("<<")):
            if not isinstance(merged, Mapping):
                message, hint = "`<<` merges only mappings", "give it the alias of one, as in `<<: *defaults`"
                self.findings.append(self.source.finding(key.start, key.end, "syntax", message, hint))
                continue
            for name, value in merged.values.items():
                mapping.keys.setdefault(name, merged.keys[name])
                mapping.values.setdefault(name, value)


def too_deep(source: Source, offset: int) -> LooparchError:
    return source.refusal(
        offset, "limit", f"values are nested deeper than the limit of {limits.NESTING}", "flatten them"
    )


def too_many_nodes(source: Source, offset: int) -> LooparchError:
    most = source.most_values
    message = f"the file holds more than the limit of {most:,} values, with its aliases written out"
    return source.refusal(offset, "limit", message, "use fewer aliases, or make several architectures of it")
