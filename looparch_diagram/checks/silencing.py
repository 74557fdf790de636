"""`# looparch: ignore[rule]` comments."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator

from looparch_diagram.readers.formats.document import Document
from looparch_diagram.readers.project import Project
from looparch_diagram.readers.syntax.source import Source
from looparch_diagram.readers.syntax.span import Position
from looparch_diagram.readers.syntax.tree import Mapping, Node, Scalar

_COMMENT = re.compile(r"(?:#|<!--) *looparch: *ignore\[([^\]\n]*)\]")
_ALONE = re.compile(r"[ \t]*#")
_CONTENT = re.compile(r"(?<=[\r\n])[ \t]*(?!#|---)\S")


class Silencer:
    """A comment covers what starts on its line or, if it stands alone, on the next line with content.

    So one on an entry's first line covers the entry, and one at the top covers the file.
    """

    def __init__(self, project: Project) -> None:
        # For each rule, the files and lines that are covered.
        self._covered: dict[str, set[tuple[str, int]]] = defaultdict(set)
        for document in (file for file in project.inputs if isinstance(file, Document)):
            for line, rule in _comments(document.source, document.root):
                self._covered[rule].add((document.source.name, line))

    def names(self, rule: str) -> bool:
        return rule in self._covered

    def silences(self, rule: str, position: Position) -> bool:
        covered = self._covered.get(rule)
        return bool(covered and any((span.source.name, span.line) in covered for span in position.holders))


def _comments(source: Source, root: Node) -> Iterator[tuple[int, str]]:
    """Each rule that a comment names, with the line that it covers."""
    comments = list(_COMMENT.finditer(source.text))
    if not comments:
        return
    texts = sorted((node.start, node.end) for node in _scalars(root) if "ignore[" in node.text)
    contents = [found.start() for found in _CONTENT.finditer(source.text)]
    for comment in comments:
        offset = comment.start()
        before = bisect(texts, (offset, len(source.text)))
        if before and offset < texts[before - 1][1]:
            continue  # It is part of a value.
        following, line = bisect(contents, offset), source.line_at(offset)
        if following < len(contents) and _ALONE.match(source.text, source.line_span(line)[0]):
            line = source.line_at(contents[following])
        for rule in comment[1].replace(",", " ").split():
            yield line, rule


def _scalars(node: Node) -> Iterator[Scalar]:
    if isinstance(node, Scalar):
        yield node
        return
    for item in node.values.values() if isinstance(node, Mapping) else node.items:
        yield from _scalars(item)
