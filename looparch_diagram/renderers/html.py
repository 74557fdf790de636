"""The explorer: one HTML file that holds our own SVG, and makes no request."""

import json
import re
from base64 import b64encode
from dataclasses import replace
from hashlib import sha256
from html import escape
from importlib.resources import files
from typing import Any

from looparch_diagram.layout import theme
from looparch_diagram.renderers.drawing import Drawing, ViewName
from looparch_diagram.renderers.glyphs import glyph_markup
from looparch_diagram.renderers.panels import panels_of
from looparch_diagram.renderers.svg import print_scene, scene_of
from looparch_diagram.renderers.templating import Verbatim, fill
from looparch_diagram.words import printable

_SCRIPTS = ("camera.js", "picture.js", "explorer.js")
# One drawing serves both themes, since the page's style sheet gives each colour its value.
_THEMED = {name: f"var(--{name})" for name in theme.PALETTES["light"]}


def render(drawing: Drawing) -> bytes:
    return explorer_page(drawing).encode()


def explorer_page(drawing: Drawing, is_live: bool = False) -> str:
    """A live page also listens to the server that it came from."""
    view, style = drawing.view.by_id(), drawing.style
    names: list[ViewName] = [style.view, "flow", "matrix"] if view.systems else [style.view]
    pictures = {
        name: Verbatim(print_scene(scene_of(replace(drawing, style=replace(style, view=name))), _THEMED))
        for name in sorted(set(names))
    }
    panels = list(panels_of(view))
    css = fill("explorer.css.j2", str, palettes=theme.PALETTES)
    sources = _SCRIPTS + ("live.js",) * is_live
    script = "\n".join(
        files("looparch_diagram.templates").joinpath(name).read_text(encoding="utf-8") for name in sources
    )
    # The page holds its modules as one, each after those that it imports.
    script = re.sub(r"(?m)^import .*\n", "", script)
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(css)}; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )
    return fill(
        "explorer.html.j2",
        _html_text,
        architecture=view.whole,
        style=style,
        policy=Verbatim(policy + "; connect-src 'self'" * is_live),
        css=Verbatim(css),
        script=Verbatim(script),
        pictures=pictures,
        panels=panels,
        choices={
            name: sorted({value for panel in panels for values in panel.filters for value in values[name]})
            for name in ("owner", "tag", "trigger")
        },
        glyph=lambda name: Verbatim(glyph_markup(name)),
        as_json=json.dumps,
    )


def _html_text(value: Any) -> str:
    return escape(printable(str(value).replace("\r\n", "\n")))


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
