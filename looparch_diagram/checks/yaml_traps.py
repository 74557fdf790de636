"""Rules about valid YAML that does not say what its writer meant."""

import re
from collections.abc import Iterator

from looparch_diagram.checks.rule import Problem
from looparch_diagram.readers.document import Document
from looparch_diagram.readers.tree import Place, Scalar, node_at
from looparch_diagram.words import quoted

# People put a space after the `#` of a comment, and none in `#eng` or `#123`.
_CUT = re.compile(r"[ \t]+#(?!looparch:)[^\s#]")
_PROSE_KEYS = ("name", "description", "owner", "prompt", "instructions")


def cut_at_hash(document: Document) -> Iterator[Problem]:
    architecture = document.architecture
    entries: list[Place] = [()]
    entries += [("systems", system.id) for system in architecture.systems]
    entries += [("loops", loop.id) for loop in architecture.loops]
    for place in ((*entry, key) for entry in entries for key in _PROSE_KEYS):
        written = node_at(document.root, place)
        if isinstance(written, Scalar) and written.plain and _CUT.match(document.source.text, written.end):
            message = f"YAML cut the {place[-1]} at `#`, and reads only {quoted(written.text)}"
            yield Problem(
                place, message, "put it in quotes; or, if the rest is a comment, put a space after `#`"
            )


def split_tool(document: Document) -> Iterator[Problem]:
    for loop in document.architecture.loops:
        for tool in loop.tools:
            if tool.count("(") > tool.count(")") and not tool.endswith(")"):
                message = f"YAML split this tool at the comma, and reads {quoted(tool)}"
                yield Problem(("loops", loop.id, "tools", tool), message, "put the whole tool in quotes")
