"""Finds looparch's markers in a document, and replaces what stands between them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.outputs.documents.markdown_code import CodeLines
from looparch_diagram.outputs.documents.rst import literal_lines
from looparch_diagram.outputs.documents.syntax import HTML_COMMENT, MDX_COMMENT, RST_COMMENT, Comment
from looparch_diagram.readers.syntax.source import LINE_END, Source
from looparch_diagram.words import nearest

# A slip counts too. Passed over, it would let a check pass, or leave prose between two other markers.
# So this takes any kind of comment, and `_is_attempt` any word that is near enough to `looparch`.
_ATTEMPT = re.compile(
    r"(?:(?<!\\)<!?[-–—]+|\{/\\?[*_]+|^\s*(?:\.\.|%) |^\s*\[[\w/]+\]: *(?:#|<>) *[(\"])\s*"
    r"(?P<closing>(?:[/\\]|end\b)[\s:-]*)?(?P<word>(?:loop[ _-]?)?\w+)"
    r"(?(closing)|(?:\s*:(?!\s*ignore\[)|\s*(?:/|end)?\s*(?:-->|\*/|$)| \S+\.\w| \.(?: |$)))",
    re.IGNORECASE,
)
_IN_DIRECTIVE = ("a marker cannot be filled inside a code fence", "fence the directive with `:::` instead")
_INLINE_CODE = re.compile(r"(`+)[^`].*?\1")
_MARGIN = r"(?P<margin>(?:[ \t>]|[-*+][ \t]|\d+[.)][ \t])*)"


class Marker(NamedTuple):
    arguments: str
    # Offsets of the opening comment, and of the whole lines between it and the closing one.
    comment: tuple[int, int]
    body: tuple[int, int]
    # What starts each line inside, in a list or a quotation.
    margin: str
    line_end: str
    style: Comment

    def lines(self, source: Source) -> list[str]:
        """What it holds now, without its margin."""
        written = LINE_END.split(source.text[slice(*self.body)])[:-1]
        return [
            "" if line.rstrip() == self.margin.rstrip() else line.removeprefix(self.margin)
            for line in written
        ]


class _Line(NamedTuple):
    """A line that holds an opening or a closing marker."""

    found: re.Match[str]
    style: Comment


def find_markers(source: Source) -> list[Marker]:
    markers: list[Marker] = []
    mistakes: list[Finding] = []
    opened: _Line | None = None

    def mistake(start: int, end: int, message: str, hint: str) -> None:
        mistakes.append(source.finding(start, end, "marker", message, hint))

    def unclosed(line: _Line) -> None:
        hint = f"add `{line.style.around('/looparch')}` below it"
        mistake(line.found.end("margin"), line.found.end(), "this marker is never closed", hint)

    styles = _styles(source)
    opening, closing = (styles[0].around(text) for text in ("looparch: FILE", "/looparch"))
    misspelt = (
        "a marker must be spelt exactly, and be alone on one line",
        f"write `{opening}` or `{closing}`, with nothing beside it",
    )
    for number, is_in_directive in _attempts(source):
        start, end = source.line_span(number)
        line = next(filter(None, (_line(source, start, end, style) for style in styles)), None)
        if is_in_directive or line is None:
            mistake(start, end, *(_IN_DIRECTIVE if is_in_directive else misspelt))
        elif line.found["arguments"] is not None:
            if opened:
                unclosed(opened)
            opened = line
        elif opened:
            markers.append(_marker(source, opened, start))
            opened = None
        elif not mistakes:
            mistake(start, end, "this closes no marker", f"remove it, or put `{opening}` above it")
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
    seen, shift = {number for number, _ in _attempts(trial)}, 0
    for marker in markers:
        shift += 3 - len(marker.lines(source))
        if source.line_at(marker.body[1]) + shift not in seen:
            return marker
    return None


def _styles(source: Source) -> tuple[Comment, ...]:
    """The usual one first. Docusaurus takes both of Markdown's, in files of either suffix."""
    name = source.name.casefold()
    if name.endswith((".rst", ".rest")):
        return (RST_COMMENT,)
    return (MDX_COMMENT, HTML_COMMENT) if name.endswith(".mdx") else (HTML_COMMENT, MDX_COMMENT)


def _attempts(source: Source) -> Iterator[tuple[int, bool]]:
    """The number of each line, outside code, that is meant as a marker; and if it is in a MyST directive."""
    lines, usual = LINE_END.split(source.text), _styles(source)[0]
    if usual == RST_COMMENT:
        verbatim, in_directive = literal_lines(lines), set[int]()
    else:
        code = CodeLines(lines, is_mdx=usual == MDX_COMMENT)
        verbatim, in_directive = code.verbatim, code.in_directive
    for index, line in enumerate(lines):
        if index not in verbatim and _is_attempt(line):
            yield index + 1, index in in_directive


def _is_attempt(line: str) -> bool:
    words = (found["word"] for found in _ATTEMPT.finditer(_INLINE_CODE.sub("", line)))
    return any(nearest(word, ["looparch"], cutoff=0.8) for word in words)


def _line(source: Source, start: int, end: int, style: Comment) -> _Line | None:
    opener, closer = re.escape(style.start), re.escape(style.end)
    # Two colons would make a directive of reStructuredText's comment.
    arguments = rf"(?:(?!{closer}).)*" if closer else "(?!:).*"
    pattern = rf"{_MARGIN}{opener}\s*(?:/\s*looparch\s*|looparch:(?P<arguments>{arguments})){closer}\s*"
    found = re.compile(pattern, re.IGNORECASE).fullmatch(source.text, start, end)
    return _Line(found, style) if found else None


def _marker(source: Source, opening: _Line, closing_line: int) -> Marker:
    found = opening.found
    line_end = LINE_END.match(source.text, found.end())
    assert line_end
    return Marker(
        arguments=found["arguments"].strip(),
        comment=(found.end("margin"), found.end()),
        body=(line_end.end(), closing_line),
        margin=re.sub(r"[^\s>]", " ", found["margin"]),
        line_end=line_end[0],
        style=opening.style,
    )
