"""The stamp in each output, and what it tells of a stored one: whether it is fresh, and whether it is ours.

A drawing differs between platforms, so its stamp holds the digests of what it was made from. Text that is
the same everywhere, such as a table, is made again and compared. A stamp also holds a digest of the `body`.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from looparch_diagram.files import existing_content
from looparch_diagram.outputs.comparing import (
    CSV,
    EXACT,
    JSON,
    MARKDOWN_TABLE,
    TextRules,
    is_inventory,
    json_data,
)
from looparch_diagram.outputs.fingerprint import Fingerprint
from looparch_diagram.renderers import FORMATS, FormatName
from looparch_diagram.words import digest

_VERSION = 3
PATTERN = r"looparch-fingerprint:[1-9][0-9]?(?: repository=[-\w.~%/:]+)?(?: [a-z]+=[0-9a-f]{16})*"
HAND_EDITED = "it was edited by hand"
NOT_OURS = "it has no fingerprint, so it was edited by hand or not written by looparch"
_EARLIER, _NEWER = "an earlier looparch made it", "it was written by a newer looparch"
_CAUSES = {
    "model": "the model has changed",
    "options": "it was made with other options",
    "icons": "an icon file has changed",
}
# The formats that are compared as they are.
COMPARED_AS_TEXT: Mapping[FormatName, TextRules] = {"table": MARKDOWN_TABLE, "json": JSON, "csv": CSV}

# What an output should hold: a drawing with this fingerprint, or this very text.
Wanted = Fingerprint | str


class Stamp(NamedTuple):
    """The line that marks an output as looparch's."""

    version: int
    fields: Mapping[str, str]

    @classmethod
    def of(cls, text: str, comparison: TextRules, wanted: Wanted, **origin: str) -> "Stamp":
        """The stamp for this text. `origin` may name its `repository` and its `input`."""
        digests = {} if isinstance(wanted, str) else wanted._asdict()
        return cls(_VERSION, {**origin, **digests, "body": _body_digest(text, comparison)})

    @classmethod
    def found_in(cls, text: str) -> "Stamp | None":
        """The last stamp in a text. A prompt above it may quote another."""
        for found in reversed(re.findall(PATTERN, text)):
            version, *fields = found.partition(":")[2].split()
            pairs = (field.split("=") for field in fields)
            return cls(int(version), {key: unquote(value) for key, value in pairs})
        return None

    def __str__(self) -> str:
        fields = "".join(f" {key}={quote(value, safe='/:')}" for key, value in self.fields.items() if value)
        # Two hyphens may not stand in a comment of XML.
        return f"looparch-fingerprint:{self.version}{fields}".replace("--", "%2D%2D")


class Stored(NamedTuple):
    """What a file, or the space between two markers, holds now."""

    path: Path
    # Without the stamp.
    text: str
    stamp: Stamp | None
    comparison: TextRules = EXACT

    @property
    def is_vouched_for(self) -> bool:
        """Whether the stamp proves that looparch wrote all of it, as it cannot for rows."""
        if self.stamp is None:
            return not self.text.strip()
        if self.stamp.version >= _VERSION:
            return not self.comparison.outline and self._has_stamped_body()
        lines = "\n".join(line.rstrip() for line in self.text.split("\n") if line.strip())
        earlier_forms = (self.text, lines, self.comparison.essence(self.text))
        return self.stamp.fields.get("body", "") in map(_digest, earlier_forms)

    @property
    def is_edited(self) -> bool:
        """Whether it is known to hold something that looparch did not write."""
        if self.is_vouched_for:
            return False
        if not (self.stamp and self.comparison.outline):
            return True
        # An earlier stamp has a digest of the rows, but none of what stands around them.
        is_earlier = self.stamp.version < _VERSION
        return bool(self.comparison.outline(self.text)) if is_earlier else not self._has_stamped_body()

    def staleness(self, wanted: Wanted) -> list[str]:
        """Why it must be written again; nothing if it is fresh."""
        if self.stamp is None:
            return [NOT_OURS if self.text.strip() else "it is empty"]
        edits = [HAND_EDITED] if self.is_edited else []
        if self.stamp.version != _VERSION:
            return [_EARLIER if self.stamp.version < _VERSION else _NEWER, *edits]
        if not isinstance(wanted, str):
            changed = (key for key, value in wanted._asdict().items() if self.stamp.fields.get(key) != value)
            return [*map(_CAUSES.__getitem__, changed), *edits]
        if edits or self.text == wanted or self.shows(wanted):
            return edits
        doubt = f", or {HAND_EDITED}" if self.comparison.outline else ""
        return [f"{_CAUSES['model']}, or the options{doubt}"]

    def shows(self, wanted: Wanted) -> bool:
        """Whether it says the same, whatever its looks."""
        if isinstance(wanted, str):
            return self.comparison.shown(self.text) == self.comparison.shown(wanted)
        return self.stamp is not None and self.stamp.fields.get("model") == wanted.model

    def _has_stamped_body(self) -> bool:
        assert self.stamp
        return self.stamp.fields.get("body", "") == _body_digest(self.text, self.comparison)


def stamped(
    name: FormatName, body: bytes, wanted: Wanted, comparison: TextRules | None = None, **origin: str
) -> bytes:
    """A file's content with its stamp."""
    stamp = Stamp.of(as_text(body), comparison or COMPARED_AS_TEXT.get(name, EXACT), wanted, **origin)
    frame = FORMATS[name].frame
    return frame.inserted(str(stamp), body) if frame else body


def read_stored(path: Path, name: FormatName) -> Stored:
    return stored_file(path, name, existing_content(path))


def stored_file(path: Path, name: FormatName, content: bytes) -> Stored:
    """Splits a file's content into its stamp and the rest."""
    if not FORMATS[name].is_binary:
        # Git and editors change these without anybody's asking.
        content = content.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n").rstrip(b"\n") + b"\n"
    stamp, frame = None, FORMATS[name].frame
    if frame is None:
        stamp = Stamp(_VERSION, {}) if is_inventory(as_text(content)) else None
        return Stored(path, as_text(content), stamp, COMPARED_AS_TEXT[name])
    for found in list(re.finditer(frame.pattern(f"({PATTERN})"), content))[-1:]:
        stamp, content = Stamp.found_in(as_text(found[1])), content[: found.start()] + content[found.end() :]
    if name == "json" and not stamp and (data := json_data(as_text(content))):
        # A formatter has moved the stamp, or the JSON came through standard output and has none.
        stamp = Stamp.found_in(str(data.get("fingerprint"))) or Stamp(_VERSION, {})
    return Stored(path, as_text(content), stamp, COMPARED_AS_TEXT.get(name, EXACT))


def unstamped(path: Path, content: bytes) -> Stored:
    """A file of ours that is all rows and needs no stamp, as a scanned one is."""
    return Stored(path, as_text(content).replace("\r\n", "\n"), None, TextRules(outline=lambda _: ""))


def as_text(content: bytes) -> str:
    """Any bytes as text, with nothing lost."""
    return content.decode(errors="surrogateescape")


def _body_digest(text: str, comparison: TextRules) -> str:
    counted = (comparison.outline or comparison.shown)(text)
    return counted and _digest(counted)


def _digest(text: str) -> str:
    return digest(text.encode(errors="surrogateescape"))
