"""The explorer: one HTML file that holds our own SVG, and makes no request."""

import json
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files
from typing import Any, NamedTuple, get_args

from looparch_diagram.icons.glyphs import glyph_markup
from looparch_diagram.layout import theme
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.svg import print_scene, scene_of
from looparch_diagram.renderers.templating import Verbatim, fill
from looparch_diagram.sheet.explorer import ExplorerSheet
from looparch_diagram.sheet.explorer.filters import FILTERS
from looparch_diagram.sheet.explorer.panels import Panel
from looparch_diagram.sheet.facts import Tone
from looparch_diagram.words import count, printable

_CONTROL_GLYPHS = ("search", "circle-alert", "route", "sun-moon", "download", "plus", "minus", "scan", "x")
_IMPORT = re.compile(r'(?m)^import .* from "\./(.+)";\n')
_CODE = re.compile("`([^`]+)`")
# One drawing serves both themes, since the page's style sheet gives each colour its value.
_THEMED = {name: f"var(--{name})" for name in theme.PALETTES["light"]}


class Arranging(NamedTuple):
    """What a preview says of the flow's arrangement, and what its buttons can do."""

    # The name of the layout file.
    file: str = ""
    remark: str = ""
    is_kept: bool = False
    can_undo: bool = False


def render(drawing: Drawing[ExplorerSheet]) -> bytes:
    return explorer_page(drawing).encode()


def explorer_page(drawing: Drawing[ExplorerSheet], arranging: Arranging | None = None) -> str:
    """With `arranging` it is a preview's page, which also listens to the server that it came from."""
    is_live = arranging is not None
    sheet, style, panels = drawing.sheet, drawing.style, drawing.sheet.panels
    pictures = {
        name: Verbatim(print_scene(scene_of(drawing.showing(each, name)), _THEMED))
        for name, each in sheet.pictures.items()
    }
    return fill(
        "explorer.html.j2",
        _html_text,
        **_frame(["main.js", "live.js"] if is_live else ["main.js"], drawing.palettes, is_live),
        title=sheet.title,
        sheet=sheet,
        arranging=arranging,
        style=style,
        pictures=pictures,
        choices={name: _choices(name, panels) for name in FILTERS},
        glyphs={name: Verbatim(glyph_markup(name)) for name in _glyph_names(panels)},
        count=count,
        as_json=json.dumps,
        split_at_code=_CODE.split,
    )


def waiting_page(title: str) -> str:
    """What a preview serves until it can draw something."""
    frame = _frame(["news.js"], theme.PALETTES, is_live=True)
    return fill("explorer.frame.html.j2", _html_text, **frame, title=title)


def _frame(
    modules: Sequence[str], palettes: Mapping[theme.ThemeName, Mapping[str, str]], is_live: bool
) -> dict[str, Any]:
    """The script, the style sheet, and the policy that allows only those."""
    script = _bundle(modules, set())
    css = fill("explorer.css.j2", str, palettes=palettes, tones=get_args(Tone))
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(css)}; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )
    if is_live:
        policy += "; connect-src 'self'"
    return {"script": Verbatim(script), "css": Verbatim(css), "policy": Verbatim(policy), "is_live": is_live}


def _bundle(modules: Sequence[str], taken: set[str]) -> str:
    """The modules as one, each after those that it imports. So no two may declare the same name."""
    script = ""
    for name in modules:
        if name not in taken:
            taken.add(name)
            source = files("looparch_diagram.templates").joinpath(name).read_text(encoding="utf-8")
            script += _bundle(_IMPORT.findall(source), taken) + _IMPORT.sub("", source)
    return script


def _choices(name: str, panels: Sequence[Panel]) -> list[str]:
    return sorted({value for panel in panels for values in panel.filters for value in values.get(name, ())})


def _glyph_names(panels: Sequence[Panel]) -> list[str]:
    facts = [fact for panel in panels for fact in panel.facts]
    facts += [
        fact for panel in panels for items in panel.sections.values() for item in items for fact in item.facts
    ]
    return sorted({*_CONTROL_GLYPHS, *(fact.glyph for fact in facts if fact.glyph)})


def _html_text(value: Any) -> str:
    return escape(printable(str(value).replace("\r\n", "\n")))


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
