"""What an output was made from, as digests: of its sheet, its options and its icons.

Geometry, fonts and the platform have no part in it, so drawings are never compared.
"""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from looparch_diagram import words
from looparch_diagram.analysis.selection import Selection
from looparch_diagram.renderers import FORMATS, FormatName, content_of
from looparch_diagram.renderers.drawing import Drawing, Style
from looparch_diagram.sheet.cards import Wiring
from looparch_diagram.sheet.terms import PinnedView

# The options that change each content and view.
_OPTIONS = {
    ("picture", "flow"): ("theme", "icons", "direction", "descriptions", "lines", "fit"),
    ("picture", "overview"): ("theme", "icons", "fit", "group"),
    ("picture", "map"): ("theme", "icons", "fit", "group"),
    ("picture", "matrix"): ("theme", "icons", "fit"),
    ("picture", "card"): ("theme", "icons", "fit"),
    ("mermaid", "flow"): ("direction", "descriptions", "fit"),
    ("mermaid", "overview"): ("direction", "group"),
    ("mermaid", "map"): ("group",),
    ("mermaid", "card"): ("direction",),
    ("dot", "flow"): ("theme", "direction", "descriptions"),
    ("dot", "overview"): ("theme", "direction", "group"),
}


class Fingerprint(NamedTuple):
    """The three digests that tell whether a drawing is fresh."""

    model: str
    options: str
    icons: str


def fingerprint_of(name: FormatName, drawing: Drawing[Any], selection: Selection) -> Fingerprint:
    sheet, style = drawing.sheet, drawing.style
    model = [sheet, drawing.pinned and _pins(drawing.pinned, sheet)]
    shown = (system.icon_of or system.id for system in sheet.systems) if drawing.icons else ()
    icons = {key: [icon.origin, icon.digest] for key in shown if (icon := drawing.icons.get(key))}
    # A focus may be typed with its kind. The card view shows one loop, however the filters led to it.
    filters = tuple(selection._replace(focus=(selection.focus or "").rpartition(":")[2]))
    options = [name, _options(name, style), style.view != "card" and filters]
    return Fingerprint(digest(model), digest(options), digest(icons))


def _pins(pinned: PinnedView, sheet: Any) -> object:
    """What counts of the pins: not the cards and lines that are gone, which arranging passes over."""
    flow = sheet.pictures.get("flow") if hasattr(sheet, "pictures") else sheet
    if flow is None:
        return None
    wiring: Wiring = flow.wiring
    shown = {"loop": {*wiring.loops}, "system": {*wiring.systems}}
    columns = ([card for card in column if card.id in shown[card.kind]] for column in pinned.columns)
    lines = [link[:2] for link in wiring.links if link.system in pinned.lines.get(link.loop, ())]
    return [*filter(None, columns)], lines


def _options(name: FormatName, style: Style) -> dict[str, Any]:
    """The options that change this output."""
    content = content_of(name, style)
    view = "flow" if content == "explorer" else style.view
    used = set(_OPTIONS.get(("picture" if content == "explorer" else content, view), ()))
    if content == "explorer" and style.view in ("overview", "map"):
        used.add("group")
    if content == "mermaid" and view == "flow" and style.fit != "screen":
        used.add("lines")
    if FORMATS[name].content == "picture":
        used |= {"renderer", "theme", *(["fit"] if style.fit == "slide" else [])}
    if FORMATS[name].has_pixels:
        used.add("scale")
    usual = Style()
    options = {key: [value] for key in sorted(used) if (value := getattr(style, key)) != getattr(usual, key)}
    # Mermaid and the explorer cannot know their page, and so use the colours of both themes.
    themes = [style.theme] if content in ("picture", "dot") else style.palette
    colours = {theme: sorted(style.palette.get(theme, {}).items()) for theme in sorted(themes)}
    return {"view": style.view, **options, "palette": {name: each for name, each in colours.items() if each}}


def digest(value: object) -> str:
    """A short hash of plain values, and of records, tuples and mappings of them."""
    return words.digest(json.dumps(_plain(value), sort_keys=True))


def _plain(value: Any) -> Any:
    """A value as JSON's data. Empty fields are left out, so a record can gain one and keep its digest."""
    if isinstance(value, str | int | float | None):
        return value
    if hasattr(value, "_fields"):
        return {name: _plain(item) for name, item in zip(value._fields, value, strict=True) if item}
    if isinstance(value, Mapping):
        return [[_plain(key), _plain(item)] for key, item in value.items() if item]
    return [_plain(item) for item in (sorted(value) if isinstance(value, frozenset) else value)]
