"""A stretch of one file's text."""

from typing import NamedTuple

from looparch_diagram.errors import Finding, Severity
from looparch_diagram.read.syntax.source import Source


class Span(NamedTuple):
    """A stretch of a source's text, by offsets."""

    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.source.line_at(self.start)

    def finding(self, rule: str, message: str, hint: str, severity: Severity = "error") -> Finding:
        return self.source.finding(self.start, self.end, rule, message, hint, severity)

    def seen_from(self, other: "Span") -> str:
        """How a message at `other` says where this is."""
        if self.source.name == other.source.name:
            return f"on line {self.line}"
        return f"at {self.source.name}:{self.line}"


class Position(NamedTuple):
    """Where a place in the model was written."""

    span: Span
    # How many steps of the place were found. The span is that of the last one.
    depth: int
    # The span and all that holds it, up to the file. A silencing comment on any of them covers the place.
    holders: list[Span]
