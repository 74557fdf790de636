"""Our Mermaid text drawn as SVG, through the `mermaid` extra."""

import json
import re
from html import unescape
from typing import Any

from looparch_diagram.errors import LooparchError, MissingExtraError
from looparch_diagram.layout import bidi, theme
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.mermaid import mermaid_text, past_limits

# merman decodes references again and again, so a typed `&amp;` would end as `&`. While it draws, an
# invisible character, which users' text never holds, follows each `&`, and each `#` of a title.
_STARTS_REFERENCE = re.compile(r"#38;|\\u0026|\\u0023")
_SEPARATOR = "\u2069"
_ROOT = re.compile(r'<svg\b[^>]*?viewBox="([^"]+)"[^>]*>')
_TEXT = re.compile(r"(<text\b[^>]*>)([^<]+)")
_DIRECTION_MARKS = re.compile(f"[{bidi.START_RIGHT_TO_LEFT}{bidi.END_DIRECTION}]")
_PAGE_PADDING, _MAP_PADDING = 14, 26
_TITLE_CLASS, _TITLE_SIZE = 'class="flowchartTitleText"', 18


def mermaid_svg(drawing: Drawing[Any]) -> str:
    try:
        import merman
    except ImportError:
        raise MissingExtraError("`--renderer mermaid`", "mermaid") from None
    text = mermaid_text(drawing)
    if excess := past_limits(text):
        advice = "narrow the view with `--owner`, `--tag`, `--focus` or `--each`, or leave out `--renderer`"
        raise LooparchError(f"this is too large for Mermaid: it has {excess}; {advice}")
    # merman only estimates widths, and errs on the narrow side. So it gets more padding.
    padding = _MAP_PADDING if drawing.style.view == "map" else _PAGE_PADDING
    text = re.sub(r"(?m)^(  flowchart: .*padding: )\d+", rf"\g<1>{padding}", text, count=1)
    palette = drawing.colours
    config = {
        "theme": "dark" if drawing.style.theme == "dark" else "default",
        "fontFamily": theme.FONT_FAMILY,
        "themeVariables": {"edgeLabelBackground": palette["page"]},
        "flowchart": {
            "useMaxWidth": False,
            "wrappingWidth": theme.LOOP_WIDTH,
            "diagramPadding": theme.SECTION_GAP,
            "padding": 2 * theme.PADDING,
        },
    }
    options = {
        "site_config": config,
        "svg": {"pipeline": "resvg-safe", "root_background_color": palette["page"]},
    }
    try:
        picture: str = merman.Merman().render_svg(
            _STARTS_REFERENCE.sub(rf"\g<0>{_SEPARATOR}", text), json.dumps(options)
        )
    except merman.MermanError as error:
        raise LooparchError(f"Mermaid could not draw this: {error}") from None
    # The PNG's lettering reads sizes from each element, not from the style sheet.
    picture = picture.replace(_TITLE_CLASS, f'{_TITLE_CLASS} font-size="{_TITLE_SIZE}"')
    if drawing.style.fit == "slide":
        picture = _ROOT.sub(_as_slide, picture, count=1)
    return _TEXT.sub(_in_own_direction, picture.replace(_SEPARATOR, "")) + "\n"


def _as_slide(root: re.Match[str]) -> str:
    """The root tag, with the picture in the middle of a slide."""
    left, top, width, height = map(float, root[1].split())
    wide, high = theme.slide_around(width, height)
    box = f"{left - (wide - width) / 2:g} {top - (high - height) / 2:g} {wide} {high}"
    sizes = {"viewBox": box, "width": wide, "height": high}
    return re.sub(r' (viewBox|width|height)="[^"]*"', lambda size: f' {size[1]}="{sizes[size[1]]}"', root[0])


def _in_own_direction(text: re.Match[str]) -> str:
    """merman wraps a label without regard to the marks around it, so each line gets its own."""
    line = _DIRECTION_MARKS.sub("", text[2])
    before, after = bidi.marks_around(unescape(line))
    return text[1] + before + line + after
