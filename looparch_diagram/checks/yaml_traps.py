"""Rules about valid YAML that does not say what its writer meant."""

import re
from collections.abc import Iterator

from looparch_diagram.checks.rule import Problem
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.read.formats.document import ArchitectureFile
from looparch_diagram.read.syntax.tree import Mapping, Place, Scalar, node_at
from looparch_diagram.words import quoted

# People put a space after the `#` of a comment, and none in `#eng` or `#123`.
_CUT = re.compile(r"[ \t]+#(?!looparch:)[^\s#]")
_CUT_BELOW = re.compile(r"[ \t]*\r?\n( +)#(?!looparch:)[^\s#]")
# YAML takes a leading `&Co` for an anchor.
_ANCHOR = re.compile(r"&(\S+) ")
_PROSE_KEYS = ("name", "description", "owner", "prompt", "instructions", "approval")


def cut_at_hash(file: ArchitectureFile) -> Iterator[Problem]:
    text = file.source.text
    for place, written, key_column in _unquoted_prose(file):
        below = _CUT_BELOW.match(text, written.end)
        if _CUT.match(text, written.end) or (below and len(below[1]) > key_column):
            message = f"YAML cut the {place[-1]} at `#`, and reads only {quoted(written.text)}"
            yield Problem(
                place, message, "put it in quotes; or, if the rest is a comment, put a space after `#`"
            )


def stray_anchor(file: ArchitectureFile) -> Iterator[Problem]:
    text = file.source.text
    found = [(place, node, _ANCHOR.match(text, node.start)) for place, node, _ in _unquoted_prose(file)]
    aliases = set(re.findall(r"\*([\w-]+)", text)) if any(anchor for *_, anchor in found) else set()
    for place, written, anchor in found:
        if anchor and anchor[1] not in aliases:
            message = f"YAML took {quoted(anchor[0])} for an anchor, and reads only {quoted(written.text)}"
            yield Problem(place, message, "put it in quotes, or remove the anchor")


def _unquoted_prose(file: ArchitectureFile) -> Iterator[tuple[Place, Scalar, int]]:
    """Each with its place, and how far its key is indented."""
    source = file.source
    for entry in [(), *file.entries]:
        mapping = node_at(file.root, entry)
        for key in _PROSE_KEYS:
            if (
                isinstance(mapping, Mapping)
                and isinstance(node := mapping.values.get(key), Scalar)
                and node.plain
            ):
                start = mapping.keys[key].start
                yield (*entry, key), node, start - source.line_span(source.line_at(start))[0]


def split_tool(architecture: Architecture) -> Iterator[Problem]:
    for loop in architecture.loops:
        closes_later = any(tool.count(")") > tool.count("(") for tool in loop.tools)
        for tool in loop.tools:
            if tool.count("(") > tool.count(")") and (not tool.endswith(")") or closes_later):
                message = f"YAML split this tool at the comma, and reads {quoted(tool)}"
                yield Problem(("loops", loop.id, "tools", tool), message, "put the whole tool in quotes")
