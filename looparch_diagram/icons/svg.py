"""Turns an SVG that nobody vouches for into pixels, unless they would differ from a browser's."""

import re
from pathlib import Path

from looparch_diagram.icons.icon import SIDE, IconError
from looparch_diagram.processes import resvg_output
from looparch_diagram.words import one_line, quoted

_SCRIPT = Path(__file__).with_name("svg_process.py")
# How resvg reports a value or a selector that it passed over. Some editors write `null` for "not set".
_PASSED_OVER = re.compile(
    r"Failed to parse \S+ value: '(?!(?:null|undefined|none|auto|)')(.*)'"
    r"|'(.*)' is not supported\. Selector|(Selector) parsing failed"
)


def rasterised(svg: bytes, seconds: float) -> bytes:
    """A square PNG. It takes a process of its own, since a small SVG can keep resvg busy for minutes."""
    output = resvg_output([str(_SCRIPT), str(SIDE)], svg, seconds)
    if output is None:
        raise IconError("is an SVG too complex to draw")
    text, signature, pixels = output.partition(b"\x89PNG")
    messages = text.decode(errors="replace")
    if not signature:
        raise IconError(f"is an SVG with {one_line(messages)}")
    if found := _PASSED_OVER.search(messages):
        feature = "a CSS selector" if found[3] else quoted(found[1] or found[2])
        raise IconError(f"is an SVG with {feature}, which looparch cannot draw")
    return signature + pixels
