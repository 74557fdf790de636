"""The SVG, rasterised by resvg."""

import re
from math import ceil, floor, sqrt
from unicodedata import category
from warnings import warn

from looparch_diagram import limits
from looparch_diagram.errors import LooparchError, LooparchWarning
from looparch_diagram.renderers import svg
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.lettering import lettered
from looparch_diagram.renderers.rasteriser import rasterise

_VIEW_BOX = re.compile(r'viewBox="\S+ \S+ ([\d.]+) ([\d.]+)"')
_MOST_NAMED = 100


def render(drawing: Drawing) -> bytes:
    picture = svg.render(drawing).decode()
    size = _VIEW_BOX.search(picture)
    assert size
    width, height = float(size[1]), float(size[2])
    scale = drawing.style.scale
    if width * height * scale * scale > limits.PNG_PIXELS:
        largest = floor(sqrt(limits.PNG_PIXELS / (width * height)) * 100) / 100
        raise LooparchError(
            f"a PNG of {ceil(width * scale):,} by {ceil(height * scale):,} pixels is past the limit of "
            f"{limits.PNG_PIXELS // 10**6} megapixels; use `--scale {largest}`, draw SVG, or narrow the view"
        )
    drawing.progress("Rasterising", 0, 1)
    shapes = lettered(picture)
    if shapes.missing:
        warn(
            f"no font on this machine has {_named(shapes.missing)}, so the PNG shows boxes in their place; "
            "install one, such as Noto, or draw SVG",
            LooparchWarning,
            stacklevel=2,
        )
    return rasterise(shapes.svg, max(1, round(width * scale)), shapes.font_files)


def _named(characters: list[str]) -> str:
    """A character that a terminal would not show on its own goes by its number."""
    names = [
        character if character.isprintable() and category(character)[0] != "M" else f"U+{ord(character):04X}"
        for character in characters[:_MOST_NAMED]
    ]
    rest = len(characters) - len(names)
    return " ".join(names) + (f" and {rest:,} more" if rest else "")
