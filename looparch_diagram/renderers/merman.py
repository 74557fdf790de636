"""Our Mermaid text drawn as SVG, through the `mermaid` extra."""

import json

from looparch_diagram.errors import LooparchError
from looparch_diagram.layout import theme
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.mermaid import mermaid_text, past_limits


def mermaid_svg(drawing: Drawing) -> str:
    try:
        import merman
    except ImportError:
        raise LooparchError(
            "`--renderer mermaid` needs the `mermaid` extra: install looparch-diagram[mermaid], "
            "as with `pip install '.[mermaid]'` in its folder"
        ) from None
    text = mermaid_text(drawing)
    if excess := past_limits(drawing.view, text):
        advice = "narrow the view with `--owner`, `--tag`, `--focus` or `--each`, or leave out `--renderer`"
        raise LooparchError(f"this is too large for Mermaid: it has {excess}; {advice}")
    palette = theme.PALETTES[drawing.style.theme]
    config = {
        "theme": "dark" if drawing.style.theme == "dark" else "default",
        "fontFamily": theme.FONT_FAMILY,
        "themeVariables": {"edgeLabelBackground": palette["page"]},
        "flowchart": {
            "useMaxWidth": False,
            "wrappingWidth": theme.LOOP_WIDTH,
            "diagramPadding": theme.SECTION_GAP,
            "padding": 2 * theme.PADDING,  # merman only estimates widths, and errs on the narrow side.
        },
    }
    options = {
        "site_config": config,
        "svg": {"pipeline": "resvg-safe", "root_background_color": palette["page"]},
    }
    try:
        picture: str = merman.Merman().render_svg(text, json.dumps(options))
    except merman.MermanError as error:
        raise LooparchError(f"Mermaid could not draw this: {error}") from None
    return picture + "\n"
