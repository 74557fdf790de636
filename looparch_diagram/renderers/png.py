"""The SVG, rasterised by resvg."""

from math import ceil, floor, sqrt

from looparch_diagram import limits
from looparch_diagram.errors import LooparchError
from looparch_diagram.renderers import svg
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.lettering import lettered, size_of
from looparch_diagram.renderers.rasteriser import rasterise


def render(drawing: Drawing) -> bytes:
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
