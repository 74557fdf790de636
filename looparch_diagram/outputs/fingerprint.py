"""What an output was made from, as digests. Graphviz's geometry varies, so drawings are never compared.

Stored fingerprints must stay fresh in later releases: an empty or default value is left out of a digest,
so that a new field changes none of them. Anything else needs a new version number.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, fields, is_dataclass
from hashlib import sha256
from typing import Any, NamedTuple

from looparch_diagram.analysis.selection import Selection
from looparch_diagram.model.architecture import Loop
from looparch_diagram.renderers import FORMATS, FormatName
from looparch_diagram.renderers.drawing import Drawing, Style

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
    output = FORMATS[name]
    view = drawing.view if output.keeps_order else drawing.view.by_id()
    whole = view.whole
    loops = [loop_record(loop) for loop in view.loops]
    if not output.keeps_order:
        loops = [loop | {key: sorted(loop.get(key, ())) for key in ("observe", "act")} for loop in loops]
    model: dict[str, Any] = {
        "architecture": [whole.id, whole.name, whole.description],
        "systems": view.systems,
        "loops": loops,
        # A filtered view says how much it leaves out.
        "totals": [len(whole.loops), len(whole.systems), len(whole._links)] if view.scope else None,
    }
    if name == "table" or drawing.style.view == "card":
        linked = {system for loop in view.loops for system in loop.observe + loop.act}
        model["names"] = {system.id: system.name for system in whole.systems if system.id in linked}
    style = {key: value for key, value in _chosen(drawing.style, Style()).items() if key in output.options}
    options = {
        "format": name,
        **style,
        **{key: [value] for key, value in _chosen(selection, Selection()).items()},
    }
    shown = (system.id for system in view.systems if system.id in drawing.icons)
    return Fingerprint(
        digest(model), digest(options), digest({key: drawing.icons[key].digest for key in shown})
    )


def loop_record(loop: Loop) -> dict[str, Any]:
    """The loop with what its attached files say. Where those files are makes no difference."""
    contract = loop._contract and plain(loop._contract) | {"read_only": loop._contract.read_only_connectors}
    record: dict[str, Any] = plain(plain(loop) | {"contract": contract, "blueprint": loop._blueprint})
    return record


def digest(value: Any) -> str:
    return sha256(json.dumps(plain(value), sort_keys=True).encode()).hexdigest()[:16]


def plain(value: Any) -> Any:
    """As JSON's types, without what is empty or private."""
    if isinstance(value, str | None):
        return value
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value) if field.name[0] != "_"}
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items() if item not in (None, "", (), [], {})}
    return value


def _chosen(values: Style | Selection, defaults: Style | Selection) -> dict[str, Any]:
    return {key: value for key, value in asdict(values).items() if value != getattr(defaults, key)}
