"""`# looparch: ignore[rule]` comments."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator

from looparch_diagram.project.reader import Project
from looparch_diagram.read.formats.document import Document
from looparch_diagram.read.part import Part
from looparch_diagram.read.syntax.source import LINE_END, Source
from looparch_diagram.read.syntax.span import Position
from looparch_diagram.read.syntax.tree import Mapping, Node, Scalar

_COMMENT = re.compile(r"(?:#|<!--) *looparch: *ignore\[([^\]\n]*)\]")
_ALONE = re.compile(r"[ \t]*#")
_CONTENT = re.compile(r"(?<=[\r\n])[ \t]*(?!#|---)\S")
_INDENT = re.compile(r"[ \t]*+(?!#|---)(?:-(?= )|(?=\S))")


class Silencer:
    """Tells which positions the comments of a project cover.

    A comment covers what starts on its line or, if it stands alone, on the next line with content.
    So one on an entry's first line covers the entry, and one at the top covers the file.
    """

    def __init__(self, project: Project) -> None:
        # For each rule, the files and lines that are covered.
        self._covered: dict[str, set[tuple[str, int]]] = defaultdict(set)
        # A workflow's tree is not kept, so its indentation tells which lines hold which.
        self._outlines: dict[str, list[int]] = {}
        for part in project.inputs:
            if isinstance(part, Document):
                self._read(part.source, part.root)
            else:
                for source in _commented_workflows(part):
                    self._read(source, None)
                    self._outlines[source.name] = _parent_lines(source)

    def _read(self, source: Source, root: Node | None) -> None:
        for line, rule in _comments(source, root):
            self._covered[rule].add((source.name, line))

    def names(self, rule: str) -> bool:
        return rule in self._covered

    def silences(self, rule: str, position: Position) -> bool:
        covered = self._covered.get(rule)
        return bool(covered and any(line in covered for line in self._lines_over(position)))

    def _lines_over(self, position: Position) -> Iterator[tuple[str, int]]:
        for span in position.holders:
            name, line = span.source.name, span.line
            yield name, line
            parents = self._outlines.get(name)
            while parents and (line := parents[line]):
                yield name, line


def _commented_workflows(repository: Part) -> list[Source]:
    spans = [*repository.spans.values(), *(problem.span for problem in repository.problems)]
    sources = {span.source.name: span.source for span in spans}
    return [source for source in sources.values() if _COMMENT.search(source.text)]


def _parent_lines(source: Source) -> list[int]:
    """By a line's number, that of the line that holds it. The first with content holds all, and has 0."""
    texts = LINE_END.split(source.text)
    first = next((number for number, text in enumerate(texts, 1) if _INDENT.match(text)), 1)
    parents = [first] * (len(texts) + 1)
    open_lines: list[tuple[int, int]] = []
    for number, text in enumerate(texts, 1):
        if indent := _INDENT.match(text):
            # A list may stand at its key's own indentation, so its dash counts as one more.
            depth = indent.end()
            while open_lines and open_lines[-1][0] >= depth:
                open_lines.pop()
            parents[number] = open_lines[-1][1] if open_lines else first
            open_lines.append((depth, number))
    parents[first] = 0
    return parents


def _comments(source: Source, root: Node | None) -> Iterator[tuple[int, str]]:
    """Each rule that a comment names, with the line that it covers."""
    comments = list(_COMMENT.finditer(source.text))
    if not comments:
        return
    scalars = _scalars(root) if root else ()
    texts = sorted((node.start, node.end) for node in scalars if "ignore[" in node.text)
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
