"""Values that YAML cut at a comma: in `{act: jira, billing}`, `billing` is a key with no value."""

from collections.abc import Iterator
from itertools import pairwise

from looparch_diagram.errors import Finding
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.tree import Mapping, Node, Scalar, Sequence
from looparch_diagram.words import quoted

_FLAGS = ("untrusted", "sensitive", "assumed", "private")
_LISTS = ("observe", "act", "trigger", "tools", "tags", "raises", "except", "has", "tag", "tool")
# Version 0.1.0 passed over a key with no value, so a root file that has none of these may keep one.
_LATER_KEYS = frozenset(
    {"include", "amend", "policy", "startedBy", "approval", "promptFile", "source", "limits"}
    | {"system", "schedule", "event", "command", "cadence", *_FLAGS}
)


def with_cuts_explained(findings: list[Finding], source: Source, root: Node, is_root: bool) -> list[Finding]:
    """Each cut is one error, in place of whatever else was said of its pieces."""
    mappings = list(_mappings(root)) if "{" in source.text else []
    if is_root and all(_LATER_KEYS.isdisjoint(mapping.keys) for mapping in mappings):
        return findings
    cuts, pieces = [], set()
    for mapping in mappings:
        for before, bare in _cuts(mapping, source):
            value = mapping.values[before.text]
            cuts.append(_explained(before, value, bare, source))
            pieces |= {_line_and_column(node, source) for node in (value, *bare)}
    return [finding for finding in findings if (finding.line, finding.column) not in pieces] + cuts


def _mappings(node: Node) -> Iterator[Mapping]:
    pending = [node]
    while pending:
        node = pending.pop()
        if isinstance(node, Sequence):
            pending += node.items
        elif isinstance(node, Mapping):
            yield node
            pending += (value for key, value in node.values.items() if not key.startswith("x-"))


def _cuts(mapping: Mapping, source: Source) -> list[tuple[Scalar, list[Scalar]]]:
    """Each key with the keys after it that have no colon."""
    cuts: list[tuple[Scalar, list[Scalar]]] = []
    for before, key in pairwise(mapping.keys.values()):
        value = mapping.values[key.text]
        if value.start < value.end or ":" in source.text[key.end : value.start]:
            continue
        if cuts and cuts[-1][1][-1] is before:
            cuts[-1][1].append(key)
        else:
            cuts.append((before, [key]))
    return cuts


def _explained(before: Scalar, value: Node, bare: list[Scalar], source: Source) -> Finding:
    first, last = bare[0], bare[-1]
    if first.text in _FLAGS or not (isinstance(value, Scalar) and before.end <= value.start <= first.start):
        hint = f"write `{first.text}: true`" if first.text in _FLAGS else "give it a value, or remove it"
        return source.finding(first.start, first.end, "syntax", f"{quoted(first.text)} has no value", hint)
    whole = source.text[value.start : last.end]
    if before.text in _LISTS and " " not in value.text:
        hint = f"write a list: {quoted(f'[{whole}]')}"
    else:
        in_quotes = f'"{whole}"'
        hint = f"put it in quotes: {quoted(in_quotes)}" if value.plain else "put it all in one pair of quotes"
    message = f"between braces, YAML ends {quoted(before.text)} at the comma, and drops {quoted(first.text)}"
    return source.finding(value.start, last.end, "syntax", message, hint)


def _line_and_column(node: Node, source: Source) -> tuple[int, int]:
    line = source.line_at(node.start)
    return line, node.start - source.line_span(line)[0] + 1
