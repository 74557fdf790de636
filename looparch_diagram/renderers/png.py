"""The SVG, rasterised by resvg."""

import json
from collections.abc import Iterable
from math import ceil, floor, sqrt
from pathlib import Path
from typing import Any

from looparch_diagram import limits
from looparch_diagram.errors import LooparchError
from looparch_diagram.processes import resvg_output
from looparch_diagram.renderers import svg
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.lettering import lettered, size_of

_CHILD = """
import json, sys
sys.path.append(sys.argv[1])
from resvg_py import svg_to_bytes
sys.stdout.buffer.write(svg_to_bytes(**json.load(sys.stdin)))
"""


def render(drawing: Drawing[Any]) -> bytes:
    picture = svg.render(drawing).decode()
    width, height = size_of(picture)
    scale = drawing.style.scale
    if width * height * scale * scale > limits.PNG_PIXELS:
        largest = floor(sqrt(limits.PNG_PIXELS / (width * height)) * 100) / 100
        raise LooparchError(
            f"a PNG of {ceil(width * scale):,} by {ceil(height * scale):,} pixels is past the limit of "
            f"{limits.PNG_PIXELS // 10**6} megapixels; use `--scale {largest}`, draw SVG, or narrow the view"
        )
    drawing.progress("Rasterising", 0, 1)
    shapes = lettered(picture)
    shapes.warn_of_missing("PNG")
    return rasterise(shapes.svg, max(1, round(width * scale)), shapes.font_files)


def rasterise(picture: str, width: int, font_files: Iterable[Path]) -> bytes:
    job = {
        "svg_string": picture,
        "width": width,
        "dpi": 96,
        "font_files": list(map(str, font_files)),
        "skip_system_fonts": True,
    }
    png = resvg_output(["-c", _CHILD], json.dumps(job).encode())
    if png is None:
        raise LooparchError("the PNG could not be drawn", hint="try a smaller `--scale`, or draw SVG")
    return png
