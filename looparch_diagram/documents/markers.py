"""Pairs looparch's markers in a document, and replaces what stands between them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.documents.enclosures import Enclosure
from looparch_diagram.documents.marker_lines import MarkerLine, marker_lines
from looparch_diagram.documents.sites import comments_of
from looparch_diagram.documents.syntax import MARGIN, Comment, margin_below
from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.outputs.stamps import Stamp
from looparch_diagram.read.syntax.source import LINE_END, Source

# What is wrong, and the fix. In any other enclosure, a marker is an example.
_MISPLACED: dict[Enclosure | None, tuple[str, str]] = {
    "directive": ("a marker cannot be filled inside a code fence", "fence the directive with `:::` instead"),
    "unclosed": ("this marker is inside code that is never closed", "close the fence or the element above"),
}


class Marker(NamedTuple):
    """An opening comment and its closing one."""

    arguments: str
    comment: Comment
    # Offsets of the opening comment, and of the whole lines between it and the closing one.
    opening: tuple[int, int]
    body: tuple[int, int]
    # What starts each line inside, in a list or a quotation.
    margin: str
    line_end: str

    def lines(self, source: Source) -> list[str]:
        """What it holds now, margin and all."""
        return LINE_END.split(source.text[slice(*self.body)])[:-1]


class _Half(NamedTuple):
    """An opening or a closing marker that is spelt rightly."""

    found: re.Match[str]
    comment: Comment

    @property
    def opens(self) -> bool:
        return self.found["arguments"] is not None


def find_markers(source: Source) -> tuple[list[Marker], list[str]]:
    """The markers, and a message for each that may be code by mistake. Raises if any is wrongly written."""
    lines = list(marker_lines(source))
    markers = _paired(source, (line for line in lines if line.enclosure not in ("example", "indented")))
    if broken := _first_unfillable(source, markers):
        message = "this marker is indented so far that Markdown would read its content as code"
        hint = "move both markers to the left"
        raise LooparchError(findings=[source.finding(*broken.opening, "marker", message, hint)])
    return markers, list(_doubtful_examples(source, lines))


def filled(source: Source, contents: Sequence[tuple[Marker, list[str]]]) -> str:
    """The document with new lines inside these markers, and not a character changed outside them."""
    parts, position = [], 0
    for marker, lines in contents:
        parts.append(source.text[position : marker.body[0]])
        parts += [(marker.margin + line).rstrip() + marker.line_end for line in lines]
        position = marker.body[1]
    return "".join([*parts, source.text[position:]])


def _paired(source: Source, lines: Iterable[MarkerLine]) -> list[Marker]:
    markers: list[Marker] = []
    mistakes: list[Finding] = []
    opened: _Half | None = None

    def mistake(start: int, end: int, message: str, hint: str) -> None:
        mistakes.append(source.finding(start, end, "marker", message, hint))

    def unclosed(half: _Half) -> None:
        hint = f"add `{half.comment.around('/looparch')}` below it"
        mistake(half.found.end("margin"), half.found.end(), "this marker is never closed", hint)

    usual = comments_of(Path(source.name))[0]
    opening, closing = usual.around("looparch: FILE"), usual.around("/looparch")
    for line in lines:
        start, end = source.line_span(line.number)
        half = _half(source, line)
        if line.enclosure in _MISPLACED:
            mistake(start, end, *_MISPLACED[line.enclosure])
        elif half is None:
            hint = f"write `{opening}` or `{closing}`, with nothing beside it"
            mistake(start, end, "a marker must be spelt exactly, and be alone on one line", hint)
        elif half.opens:
            if opened:
                unclosed(opened)
            opened = half
        elif opened:
            markers.append(_marker(source, opened, start))
            opened = None
        elif not mistakes:
            mistake(start, end, "this closes no marker", f"remove it, or put `{opening}` above it")
    if opened:
        unclosed(opened)
    if mistakes:
        raise LooparchError(findings=sorted(mistakes, key=lambda finding: finding.line))
    return markers


def _first_unfillable(source: Source, markers: Sequence[Marker]) -> Marker | None:
    """The first marker that filling would turn into code, as a blank line does to indented HTML."""
    content = ["", "text", ""]
    trial = replace(source, text=filled(source, [(marker, content) for marker in markers]))
    seen, shift = {line.number for line in marker_lines(trial) if line.enclosure is None}, 0
    for marker in markers:
        shift += len(content) - len(marker.lines(source))
        if source.line_at(marker.body[1]) + shift not in seen:
            return marker
    return None


def _doubtful_examples(source: Source, lines: Sequence[MarkerLine]) -> Iterator[str]:
    """Markers that are code only by their indentation, or that were filled and have been fenced since."""
    for line, following in pairwise(lines):
        half = _half(source, line)
        if line.enclosure is None or half is None or not half.opens:
            continue
        if line.enclosure == "indented":
            doubt = "is indented as code, so it is left alone; move it left, or fence it if it is an example"
        elif Stamp.found_in(source.text[half.found.end() : source.line_span(following.number)[0]]):
            doubt = "was filled, but is inside code, so is left alone; unfence it, or drop its fingerprint"
        else:
            continue
        yield f"{source.name}:{line.number}: this marker {doubt}"


def _half(source: Source, line: MarkerLine) -> _Half | None:
    for comment in comments_of(Path(source.name)):
        opener, closer = re.escape(comment.start), re.escape(comment.end)
        # Two colons would make a directive of reStructuredText's comment.
        arguments = rf"(?:(?!{closer}).)*" if closer else "(?!:).*"
        pattern = rf"{MARGIN}{opener}\s*(?:/\s*looparch\s*|looparch:(?P<arguments>{arguments})){closer}\s*"
        if found := re.compile(pattern, re.IGNORECASE).fullmatch(source.text, *source.line_span(line.number)):
            return _Half(found, comment)
    return None


def _marker(source: Source, opening: _Half, body_end: int) -> Marker:
    found = opening.found
    line_end = LINE_END.match(source.text, found.end())
    assert line_end
    return Marker(
        arguments=found["arguments"].strip(),
        comment=opening.comment,
        opening=(found.end("margin"), found.end()),
        body=(line_end.end(), body_end),
        margin=margin_below(found["margin"]),
        line_end=line_end[0],
    )
