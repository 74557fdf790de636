"""Where a format has room for a line of text that no viewer shows: a fingerprint."""

import re
from typing import NamedTuple, Protocol
from zlib import crc32


class Frame(Protocol):
    def inserted(self, text: str, body: bytes) -> bytes:
        """`body` with the text in its frame."""

    def pattern(self, text_pattern: str) -> bytes:
        """A regular expression for all that `inserted` adds."""


class TextFrame(NamedTuple):
    before: str
    after: str
    # How every body ends, if the frame must go in front of that.
    ending: str = ""

    def inserted(self, text: str, body: bytes) -> bytes:
        return _before_end(body, len(self.ending), f"{self.before}{text}{self.after}".encode())

    def pattern(self, text_pattern: str) -> bytes:
        return (re.escape(self.before) + text_pattern + re.escape(self.after)).encode()


class PngComment:
    """A text chunk in front of the closing one. A chunk is its length, type, data and checksum."""

    _TYPE, _KEYWORD = b"tEXt", b"Comment\0"
    _CLOSING_CHUNK_BYTES = 12

    def inserted(self, text: str, body: bytes) -> bytes:
        data = self._KEYWORD + text.encode()
        chunk = len(data).to_bytes(4) + self._TYPE + data + crc32(self._TYPE + data).to_bytes(4)
        return _before_end(body, self._CLOSING_CHUNK_BYTES, chunk)

    def pattern(self, text_pattern: str) -> bytes:
        return b"(?s:.{4})" + self._TYPE + self._KEYWORD + text_pattern.encode() + b"(?s:.{4})"


class PdfComment:
    """A comment in front of the closing `startxref`, where it moves nothing that an offset points to."""

    def inserted(self, text: str, body: bytes) -> bytes:
        return _before_end(body, len(body) - body.rindex(b"startxref"), f"% {text}\n".encode())

    def pattern(self, text_pattern: str) -> bytes:
        return f"% {text_pattern}\n(?=startxref)".encode()


def _before_end(body: bytes, end_bytes: int, addition: bytes) -> bytes:
    position = len(body) - end_bytes
    return body[:position] + addition + body[position:]
