"""Finds looparch's markers in Markdown, and replaces what stands between them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt

from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.readers.source import Source

_ANY_MARKER = re.compile(r"<!--\s*(?:/\s*looparch\s*-->|looparch:(?!\s*ignore\[))")
_LINE = re.compile(
    r"(?P<margin>(?:[ \t>]|[-*+] |\d+[.)] )*)"
    r"<!--\s*(?:/\s*looparch\s*|looparch:(?P<arguments>(?:(?!-->).)*))-->\s*"
)
# HTML in which a marker is only text, as it is in a fence.
_VERBATIM_HTML = re.compile(r"\s*<(?:pre|script|style|textarea|!--)", re.IGNORECASE)
_LINE_END = re.compile(r"\r\n?|\n")


class Marker(NamedTuple):
    arguments: str
    # Offsets of the opening comment, and of the whole lines between it and the closing one.
    comment: tuple[int, int]
    body: tuple[int, int]
    # What starts each line inside, in a list or a quotation.
    margin: str
    line_end: str

    def lines(self, source: Source) -> list[str]:
        """What it holds now, without its margin."""
        written = _LINE_END.split(source.text[slice(*self.body)])[:-1]
        return [
            "" if line.rstrip() == self.margin.rstrip() else line.removeprefix(self.margin)
            for line in written
        ]


def find_markers(source: Source) -> list[Marker]:
    markers: list[Marker] = []
    mistakes: list[Finding] = []
    opened: re.Match[str] | None = None

    def mistake(start: int, end: int, message: str, hint: str) -> None:
        mistakes.append(source.finding(start, end, "marker", message, hint))

    def unclosed(marker: re.Match[str]) -> None:
        mistake(
            marker.end("margin"),
            marker.end(),
            "this marker is never closed",
            "add `<!-- /looparch -->` below it",
        )

    for line in _marker_lines(source):
        start, end = source.line_span(line)
        found = _LINE.fullmatch(source.text, start, end)
        if found is None:
            mistake(
                start, end, "a marker must be alone on one line", "put the whole comment on a line of its own"
            )
        elif found["arguments"] is not None:
            if opened:
                unclosed(opened)
            opened = found
        elif opened:
            markers.append(_marker(source, opened, start))
            opened = None
        elif not mistakes:
            mistake(
                start, end, "this closes no marker", "remove it, or put `<!-- looparch: FILE -->` above it"
            )
    if opened:
        unclosed(opened)
    if mistakes:
        raise LooparchError(findings=sorted(mistakes, key=lambda finding: finding.line))
    return markers


def filled(source: Source, contents: Sequence[tuple[Marker, list[str]]]) -> str:
    """The document with new lines inside these markers, and not a character changed outside them."""
    parts, position = [], 0
    for marker, lines in contents:
        parts.append(source.text[position : marker.body[0]])
        parts += [(marker.margin + line).rstrip() + marker.line_end for line in lines]
        position = marker.body[1]
    return "".join([*parts, source.text[position:]])


def _marker_lines(source: Source) -> Iterator[int]:
    """The lines where Markdown sees a marker as a comment, and not as code."""
    for token in MarkdownIt("commonmark").enable("table").parse(source.text):
        if token.map is None or not _ANY_MARKER.search(token.content):
            continue
        lines = [
            line
            for line in range(token.map[0] + 1, token.map[1] + 1)
            if _ANY_MARKER.search(source.line_text(line))
        ]
        if token.type == "html_block":
            if _ANY_MARKER.match(token.content.lstrip()):
                yield token.map[0] + 1
            elif not _VERBATIM_HTML.match(token.content):
                yield from lines
        elif any(
            child.type == "html_inline" and _ANY_MARKER.match(child.content) for child in token.children or ()
        ):
            yield from lines


def _marker(source: Source, opening: re.Match[str], closing_line: int) -> Marker:
    line_end = _LINE_END.match(source.text, opening.end())
    assert line_end
    margin = re.sub(r"[^\s>]", " ", opening["margin"])
    comment = (opening.end("margin"), opening.end())
    return Marker(opening["arguments"].strip(), comment, (line_end.end(), closing_line), margin, line_end[0])
