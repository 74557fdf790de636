"""`# looparch: ignore[rule]` comments."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator

from looparch_diagram.model.loop import Loop
from looparch_diagram.model.trigger import Trigger
from looparch_diagram.readers.document import Document
from looparch_diagram.readers.tree import Mapping, Node, Place, Scalar, Sequence, child

_COMMENT = re.compile(r"(?:#|<!--) *looparch: *ignore\[([^\]\n]*)\]")
_ALONE = re.compile(r"[ \t]*#")
_CONTENT = re.compile(r"(?<=[\r\n])[ \t]*(?!#|---)\S")


class Silencer:
    """A comment covers what starts on its line or, if it stands alone, on the next line with content.

    So one on an entry's first line covers the entry, and one at the top covers the file.
    """

    def __init__(self, document: Document) -> None:
        self._document = document
        self._rules_by_line: dict[int, set[str]] = defaultdict(set)
        source = document.source
        comments = list(_COMMENT.finditer(source.text))
        scalars = _scalars(document.root) if comments else ()
        texts = sorted((node.start, node.end) for node in scalars if "ignore[" in node.text)
        contents = [found.start() for found in _CONTENT.finditer(source.text)] if comments else []
        for comment in comments:
            offset = comment.start()
            before = bisect(texts, (offset, len(source.text)))
            if before and offset < texts[before - 1][1]:
                continue  # It is part of a value.
            following, line = bisect(contents, offset), source.line_at(offset)
            if following < len(contents) and _ALONE.match(source.text, source.line_span(line)[0]):
                line = source.line_at(contents[following])
            self._rules_by_line[line].update(comment[1].replace(",", " ").split())

    def triggers_left(self, rule: str) -> Iterator[tuple[Loop, list[Trigger]]]:
        """For rules about groups: a comment takes one loop out of its group, and leaves the others in."""
        for loop in self._document.architecture.loops:
            place = ("loops", loop.id, "trigger")
            yield loop, [each for each in loop.triggers if not self.silences(rule, (*place, each.value))]

    def silences(self, rule: str, place: Place) -> bool:
        lines = (self._document.source.line_at(node.start) for node in _way_down(self._document.root, place))
        return bool(self._rules_by_line) and any(rule in self._rules_by_line.get(line, ()) for line in lines)


def _way_down(node: Node, place: Place) -> Iterator[Node]:
    yield node
    for step in place:
        found = child(node, step)
        if found is None:
            return
        if isinstance(node, Mapping):
            yield node.keys[str(step)]
        # A block list starts where its first item does, whose comment must not cover the others.
        if not isinstance(found, Sequence):
            yield found
        node = found


def _scalars(node: Node) -> Iterator[Scalar]:
    if isinstance(node, Scalar):
        yield node
        return
    for item in node.values.values() if isinstance(node, Mapping) else node.items:
        yield from _scalars(item)
