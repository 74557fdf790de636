"""The SVG, rasterised by resvg."""

import re
from html import escape
from io import BytesIO
from math import ceil, floor, sqrt
from warnings import warn

import resvg_py
from PIL import Image

from looparch_diagram import limits
from looparch_diagram.errors import LooparchError, LooparchWarning
from looparch_diagram.layout.text import FONT_FILE
from looparch_diagram.renderers import svg
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.fonts import foreign_characters, with_font_hints

_VIEW_BOX = re.compile(r'viewBox="\S+ \S+ ([\d.]+) ([\d.]+)"')
_NAMESPACE = "http://www.w3.org/2000/svg"
_PROBE_CELL = 32
_MOST_PROBED = 1000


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
    foreign = foreign_characters(picture)
    if missing := _without_font(foreign):
        examples = " ".join(missing[:12]) + " …" * (len(missing) > 12)
        warn(
            f"no font on this machine has {examples}, so the PNG shows boxes in their place; "
            "install one, such as Noto, or draw SVG",
            LooparchWarning,
            stacklevel=2,
        )
    drawing.progress("Rasterising", 0, 1)
    return _rasterise(with_font_hints(picture), max(1, round(width * scale)), system_fonts=bool(foreign))


def _rasterise(picture: str, width: int, system_fonts: bool) -> bytes:
    """Without the system's fonts the result is the same on every machine, and quicker."""
    return resvg_py.svg_to_bytes(
        svg_string=picture,
        width=width,
        dpi=96,
        font_files=[str(FONT_FILE)],
        skip_system_fonts=not system_fonts,
        font_family="Arimo",
        sans_serif_family="Arimo",
    )


def _without_font(characters: list[str]) -> list[str]:
    """Those that resvg draws exactly as it draws a character that does not exist."""
    if not characters:
        return []
    probed = ["\U0010fffd", *characters[:: ceil(len(characters) / _MOST_PROBED)]]
    cell = _PROBE_CELL
    rows = (
        f'<text x="8" y="{row * cell + 20}">{escape(character)}</text>'
        for row, character in enumerate(probed)
    )
    probe = f'<svg xmlns="{_NAMESPACE}" viewBox="0 0 {cell} {cell * len(probed)}">{"".join(rows)}</svg>'
    sheet = Image.open(BytesIO(_rasterise(probe, cell, system_fonts=True)))
    box, *drawn = (
        sheet.crop((0, row * cell, cell, (row + 1) * cell)).tobytes() for row in range(len(probed))
    )
    return [character for character, pixels in zip(probed[1:], drawn, strict=True) if pixels == box]
