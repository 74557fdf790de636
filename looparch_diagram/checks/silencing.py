"""`# looparch: ignore[rule]` comments."""

import re
from collections import defaultdict
from collections.abc import Iterator

from looparch_diagram.readers.document import Document
from looparch_diagram.readers.tree import Mapping, Node, Place, Scalar, Sequence, child

_COMMENT = re.compile(r"(?:#|<!--) *looparch: *ignore\[([^\]\n]*)\]")
_NEXT_CONTENT = re.compile(r"(?:[^\r\n]*[\r\n]+[ \t]*)(?:(?:#|---)[^\r\n]*\s*)*")


class Silencer:
    """A comment covers what starts on its line or, if it stands alone, on the next line with content.

    So one on an entry's first line covers the entry, and one at the top covers the file.
    """

    def __init__(self, document: Document) -> None:
        self._document = document
        self._rules_by_line: dict[int, set[str]] = defaultdict(set)
        source = document.source
        comments = list(_COMMENT.finditer(source.text))
        texts = [node for node in _scalars(document.root) if "ignore[" in node.text] if comments else []
        for comment in comments:
            if any(text.start <= comment.start() < text.end for text in texts):
                continue
            offset = comment.start()
            if source.line_text(source.line_at(offset)).lstrip().startswith("#"):
                following = _NEXT_CONTENT.match(source.text, offset)
                offset = following.end() if following else offset
            self._rules_by_line[source.line_at(offset)].update(comment[1].replace(",", " ").split())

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
