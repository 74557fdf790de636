"""What an output was made from, as digests. Graphviz's geometry varies, so drawings are never compared.

Each version has a module that lists what it digests. A stored fingerprint is checked by its own version.
"""

import re
from hashlib import sha256
from typing import NamedTuple

from looparch_diagram.analysis.selection import Selection
from looparch_diagram.outputs import record_v1, record_v2
from looparch_diagram.outputs.digest import digest
from looparch_diagram.renderers import FormatName
from looparch_diagram.renderers.drawing import Drawing

CURRENT_VERSION = 2
_HEX = "([0-9a-f]{16})"
PATTERN = rf"looparch-fingerprint:([1-9][0-9]?) model={_HEX} options={_HEX} icons={_HEX} body={_HEX}"
HAND_EDITED = "it was edited by hand"
_CAUSES = {
    "model": "the model has changed",
    "options": "it was made with other options",
    "icons": "an icon file has changed",
    "body": HAND_EDITED,
}


class Fingerprint(NamedTuple):
    version: int
    model: str
    options: str
    icons: str
    body: str = ""

    def __str__(self) -> str:
        digests = f"model={self.model} options={self.options} icons={self.icons} body={self.body}"
        return f"looparch-fingerprint:{self.version} {digests}"

    def with_body(self, body: bytes) -> "Fingerprint":
        return self._replace(body=sha256(body).hexdigest()[:16])

    def differences(self, recorded: "Fingerprint") -> list[str]:
        if recorded.version != self.version:
            return ["it was written by a newer looparch"]
        return [cause for part, cause in _CAUSES.items() if getattr(self, part) != getattr(recorded, part)]


def parse_fingerprint(text: str) -> Fingerprint | None:
    found = re.search(PATTERN, text)
    if found is None:
        return None
    version, *digests = found.groups()
    return Fingerprint(int(version), *digests)


def fingerprint_of(name: FormatName, drawing: Drawing, selection: Selection, version: int) -> Fingerprint:
    """A version that is not known yet gives the current one."""
    if version == 1:
        return Fingerprint(
            version=1,
            model=digest(record_v1.model_record(name, drawing)),
            options=digest(record_v1.options_record(name, drawing.style, selection)),
            icons=digest(record_v1.icons_record(drawing)),
        )
    return Fingerprint(
        version=2,
        model=digest(record_v2.model_record(name, drawing)),
        options=digest(record_v2.options_record(name, drawing, selection)),
        icons=digest(record_v2.icons_record(name, drawing)),
    )
