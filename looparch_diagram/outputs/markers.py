"""Finds looparch's markers in Markdown, and replaces what stands between them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from markdown_it import MarkdownIt

from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.readers.syntax.source import LINE_END, Source

# Slips count too: passed over, they could leave someone's prose between two other markers.
_ANY_MARKER = re.compile(
    r"<!--\s*(?:(?:[/\\]|end\b)[\s:-]*looparch\b"
    r"|looparch(?:\s*:(?!\s*ignore\[)|\s*(?:/|end)?\s*-->| \S+\.\w))",
    re.IGNORECASE,
)
_LINE = re.compile(
    r"(?P<margin>(?:[ \t>]|[-*+][ \t]|\d+[.)][ \t])*)"
    r"<!--\s*(?:/\s*looparch\s*|looparch:(?P<arguments>(?:(?!-->).)*))-->\s*",
    re.IGNORECASE,
)
# Where a marker is only text, as it is in a fence: some HTML elements, comments and front matter.
_VERBATIM_HTML = re.compile(r"(?is)<(pre|script|style|textarea)\b.*?(?:</\1>|\Z)")
_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n(?:[\w-]+:.*\n)(?:.*\n)*?---[ \t]*\r?\n")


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
        written = LINE_END.split(source.text[slice(*self.body)])[:-1]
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
            hint = "write `<!-- looparch: FILE -->` or `<!-- /looparch -->`, with nothing beside it"
            mistake(start, end, "a marker must be spelt exactly, and be alone on one line", hint)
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
    if not mistakes and (broken := _first_unfillable(source, markers)):
        message = "this marker is indented so far that Markdown would read its content as code"
        mistake(*broken.comment, message, "move both markers to the left")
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


def _first_unfillable(source: Source, markers: Sequence[Marker]) -> Marker | None:
    """Within HTML or a paragraph, any indentation passes until a blank line is put in."""
    trial = replace(source, text=filled(source, [(marker, ["", "text", ""]) for marker in markers]))
    seen, shift = set(_marker_lines(trial)), 0
    for marker in markers:
        shift += 3 - len(marker.lines(source))
        if source.line_at(marker.body[1]) + shift not in seen:
            return marker
    return None


def _marker_lines(source: Source) -> Iterator[int]:
    """The lines where Markdown sees a marker as a comment, and not as code."""
    front_matter = _FRONT_MATTER.match(source.text)
    text = _blanked(front_matter) + source.text[front_matter.end() :] if front_matter else source.text
    for token in MarkdownIt("commonmark").enable("table").parse(text):
        if token.map is None or not _ANY_MARKER.search(token.content):
            continue
        first = token.map[0] + 1
        if token.type == "html_block" and token.content.lstrip().startswith("<!--"):
            yield from [first] if _ANY_MARKER.match(token.content.lstrip()) else []
        elif token.type == "html_block" or any(
            child.type == "html_inline" and _ANY_MARKER.match(child.content) for child in token.children or ()
        ):
            lines = _VERBATIM_HTML.sub(_blanked, token.content).split("\n")
            yield from (number for number, line in enumerate(lines, first) if _ANY_MARKER.search(line))


def _blanked(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _marker(source: Source, opening: re.Match[str], closing_line: int) -> Marker:
    line_end = LINE_END.match(source.text, opening.end())
    assert line_end
    margin = re.sub(r"[^\s>]", " ", opening["margin"])
    comment = (opening.end("margin"), opening.end())
    return Marker(opening["arguments"].strip(), comment, (line_end.end(), closing_line), margin, line_end[0])
