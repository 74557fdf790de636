"""The text of an input, and findings that point into it."""

import json
import re
import sys
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import IO

from looparch_diagram import limits
from looparch_diagram.errors import Finding, LooparchError, Severity
from looparch_diagram.model.address import masked, without_credentials
from looparch_diagram.words import printable

LINE_END = re.compile(r"\r\n?|\n")
# A scanned file's first line is this and the version of its format.
SCAN_MARK = "# looparch-scan:"
_BOM = "\ufeff"
# A read reserves all the memory that it asks for, which adds up over thousands of parts.
_SMALL_FILE = 1 << 16
_EXCERPT_REACH = 100
# Credentials are looked for well beyond the excerpt, so that one that its edge cuts is still masked.
_MASK_REACH = 1000


@dataclass(frozen=True)
class Source:
    """The text of one input.

    `name` is what messages call the input; paths that it holds start from `folder`.
    """

    name: str
    text: str
    folder: Path
    # The byte order mark, if there was one, and the encoding of what followed it.
    _mark: str = ""
    _encoding: str = "utf-8"

    def encoded(self, text: str) -> bytes:
        """`text` stored as this source was."""
        return (self._mark + text).encode(self._encoding)

    @property
    def is_scanned(self) -> bool:
        """Whether `scan` wrote it. Such a file holds a whole organisation, and has limits of its own."""
        return self.text.startswith(SCAN_MARK)

    @property
    def most_values(self) -> int:
        return limits.SCANNED_NODES if self.is_scanned else limits.NODES

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *map(re.Match.end, LINE_END.finditer(self.text))]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def line_span(self, line: int) -> tuple[int, int]:
        """Where a line starts, and where it ends before its line break."""
        start = self._line_starts[line - 1]
        end = self._line_starts[line] if line < len(self._line_starts) else len(self.text)
        while end > start and self.text[end - 1] in "\r\n":
            end -= 1
        return start, end

    def finding(
        self, start: int, end: int, rule: str, message: str, hint: str, severity: Severity = "error"
    ) -> Finding:
        line = self.line_at(start)
        first, last = self.line_span(line)
        return Finding(
            file=self.name,
            line=line,
            column=start - first + 1,
            end_column=max(min(end, last), start) - first + 1,
            severity=severity,
            rule=rule,
            message=masked(message),
            hint=masked(hint),
            excerpt=self._excerpt(line, start, end) if self.text.strip() else None,
        )

    def refusal(self, offset: int, rule: str, message: str, hint: str) -> LooparchError:
        """An error after which nothing more can be read."""
        # Only this much is shown, and indexing the lines of a huge file would delay its refusal.
        opening = replace(self, text=self.text[: offset + 2 * _MASK_REACH])
        return LooparchError(findings=[opening.finding(offset, offset + 1, rule, message, hint)])

    def _excerpt(self, line: int, start: int, end: int) -> tuple[str, str]:
        first, last = self.line_span(line)
        origin = max(first, start - _MASK_REACH)
        text = printable(masked(self.text[origin : min(last, start + _MASK_REACH)])).replace("\t", "→")
        column = start - origin
        before = text[max(0, column - _EXCERPT_REACH) : column]
        after = text[column : column + _EXCERPT_REACH]
        if column > _EXCERPT_REACH:
            before = f"…{before}"
        caret = " " * _cells(before) + "^" * max(1, _cells(after[: end - start]))
        if len(text) > column + _EXCERPT_REACH:
            after += "…"
        return before + after, caret


def _cells(text: str) -> int:
    """How wide the text is on a terminal."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text)


def path_error(path: Path, rule: str, message: str, hint: str) -> LooparchError:
    """An error about a file or a folder as a whole, which has no text to point into."""
    return Source(str(path), "", path.parent).refusal(0, rule, message, hint)


def open_source(path: Path) -> Source:
    try:
        if not path.is_dir():
            with path.open("rb") as stream:
                return read_source(stream, str(path), path.parent)
        message, hint = "this is a folder, not a file", "name a file inside it"
    except FileNotFoundError:
        message, hint = "no such file", "check the path, or start a file with `looparch init ID`"
        if path.parts[0] in ("http:", "https:"):
            hint = "only `looparch scan URL -o FILE` fetches; then name that file here"
        # A path has lost the second slash of a URL.
        path = Path(without_credentials(str(path).replace(":/", "://", 1)))
    except OSError as error:
        message, hint = f"cannot read the file: {error.strerror}", "check the path and its permissions"
    raise path_error(path, "unreadable", message, hint)


def standard_input() -> Source:
    message = "standard input is closed"
    try:
        if sys.stdin is not None:
            return read_source(sys.stdin.buffer, "<stdin>", Path())
    except OSError as error:
        message = f"cannot read standard input: {error.strerror}"
    hint = "pipe a file into the command, or name one in place of `-`"
    raise path_error(Path("<stdin>"), "unreadable", message, hint)


def read_source(stream: IO[bytes], name: str, folder: Path) -> Source:
    content = stream.read(_SMALL_FILE)
    is_generated = name.lower().endswith(".json") or SCAN_MARK.encode() in content[:20]
    limit = limits.JSON_BYTES if is_generated else limits.INPUT_BYTES
    if len(content) == _SMALL_FILE:
        content += stream.read(limit + 1 - _SMALL_FILE)
    if len(content) > limit:
        message = f"the file is larger than the limit of {limit >> 20} MB"
        raise Source(name, "", folder).refusal(0, "limit", message, "make several architectures of it")
    # YAML and JSON tell UTF-8 from UTF-16 in the same way. The mark is kept apart, to be written back.
    encoding = json.detect_encoding(content).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if content.startswith(b"\xff") else "-be"
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        shown = Source(name, content.decode(encoding, "replace"), folder)
        offset = len(content[: error.start].decode(encoding))
        message = f"the file is not {encoding.upper()}: it holds the byte 0x{content[error.start]:02X}"
        raise shown.refusal(
            offset, "encoding", message, "save it as UTF-8, not as Latin-1 or Windows-1252"
        ) from None
    return Source(name, text.removeprefix(_BOM), folder, _BOM if text.startswith(_BOM) else "", encoding)
