"""What an output was made from, as digests: of its sheet, its options and its icons.

Geometry, fonts and the platform have no part in it, so drawings are never compared.
"""

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from hashlib import sha256
from typing import Any, NamedTuple

from looparch_diagram.analysis.selection import Selection
from looparch_diagram.renderers import FORMATS, FormatName, content_of
from looparch_diagram.renderers.drawing import Drawing, Style

# The options that change each content and view.
_OPTIONS = {
    ("picture", "flow"): ("theme", "icons", "direction", "descriptions", "lines", "fit"),
    ("picture", "overview"): ("theme", "icons", "fit", "group"),
    ("picture", "matrix"): ("theme", "icons", "fit"),
    ("picture", "card"): ("theme", "icons", "fit"),
    ("mermaid", "flow"): ("direction", "descriptions", "fit"),
    ("mermaid", "overview"): ("direction", "group"),
    ("mermaid", "card"): ("direction",),
    ("dot", "flow"): ("theme", "direction", "descriptions"),
    ("dot", "overview"): ("theme", "direction", "group"),
}


class Fingerprint(NamedTuple):
    model: str
    options: str
    icons: str


def fingerprint_of(name: FormatName, drawing: Drawing, selection: Selection) -> Fingerprint:
    view = drawing.view
    model = [view.whole.name, view.whole.description, view.subtitle, view.systems, view.loops, view.pins]
    icons = {each.id: drawing.icons[each.id].digest for each in view.systems if each.id in drawing.icons}
    options = [name, _options(name, drawing.style), selection]
    return Fingerprint(digest(model), digest(options), digest(icons))


def _options(name: FormatName, style: Style) -> dict[str, Any]:
    """The options that change this output."""
    content = content_of(name, style)
    view = "flow" if content == "explorer" else style.view
    used = set(_OPTIONS.get(("picture" if content == "explorer" else content, view), ()))
    if content == "explorer" and style.view == "overview":
        used.add("group")
    if content == "mermaid" and view == "flow" and style.fit != "screen":
        used.add("lines")
    if FORMATS[name].content == "picture":
        used |= {"renderer", "theme", *(["fit"] if style.fit == "slide" else [])}
    if FORMATS[name].has_pixels:
        used.add("scale")
    usual = Style()
    options = {key: [value] for key in used if (value := getattr(style, key)) != getattr(usual, key)}
    # Mermaid and the explorer cannot know their page, and so use the colours of both themes.
    themes = [style.theme] if content in ("picture", "dot") else style.palette
    return options | {"view": style.view} | {theme: style.palette.get(theme) for theme in themes}


def digest(value: object) -> str:
    """A short hash of plain values, and of records, tuples and mappings of them."""
    return sha256(json.dumps(_plain(value), sort_keys=True).encode()).hexdigest()[:16]


def _plain(value: Any) -> Any:
    """For JSON. Empty fields are left out, so that a record can gain one and keep its digest."""
    if isinstance(value, str | int | float | None):
        return value
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value) if field.compare}
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items() if item}
    return [_plain(item) for item in (sorted(value) if isinstance(value, frozenset) else value)]
