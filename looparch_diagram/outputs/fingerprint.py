"""What an output was made from, as digests. Graphviz's geometry varies, so drawings are never compared."""

import re
from hashlib import sha256
from typing import NamedTuple

from looparch_diagram.analysis.selection import Selection
from looparch_diagram.outputs import record_v1
from looparch_diagram.outputs.digest import digest as digest
from looparch_diagram.outputs.record_v1 import loop_record as loop_record
from looparch_diagram.renderers import FormatName
from looparch_diagram.renderers.drawing import Drawing

_LABEL = "looparch-fingerprint:1"
_HEX = "([0-9a-f]{16})"
PATTERN = rf"{_LABEL} model={_HEX} options={_HEX} icons={_HEX} body={_HEX}"
HAND_EDITED = "it was edited by hand"
_CAUSES = {
    "model": "the model has changed",
    "options": "it was made with other options",
    "icons": "an icon file has changed",
    "body": HAND_EDITED,
}


class Fingerprint(NamedTuple):
    model: str
    options: str
    icons: str
    body: str = ""

    def __str__(self) -> str:
        return " ".join([_LABEL, *(f"{part}={value}" for part, value in self._asdict().items())])

    def with_body(self, body: bytes) -> "Fingerprint":
        return self._replace(body=sha256(body).hexdigest()[:16])

    def differences(self, recorded: "Fingerprint") -> list[str]:
        return [cause for part, cause in _CAUSES.items() if getattr(self, part) != getattr(recorded, part)]


def parse_fingerprint(text: str) -> Fingerprint | None:
    found = re.search(PATTERN, text)
    return Fingerprint(*found.groups()) if found else None


def fingerprint_of(name: FormatName, drawing: Drawing, selection: Selection) -> Fingerprint:
    shown = (system.id for system in drawing.view.systems if system.id in drawing.icons)
    return Fingerprint(
        digest(record_v1.model_record(name, drawing)),
        digest(record_v1.options_record(name, drawing.style, selection)),
        digest({key: drawing.icons[key].digest for key in shown}),
    )
