"""A system's icon on its tile."""

from zlib import crc32

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.stack import baseline
from looparch_diagram.layout.scene import Artwork, Box, Glyph, Logo, Shape, Text
from looparch_diagram.layout.text import graphemes, width_of


def tile(icon: Icon, system_id: str, x: float, y: float, size: float) -> list[Shape]:
    radius, inset = size * 0.22, size * (0.17 if size >= theme.COMPACT_ICON else 0.1)
    if not (icon.mark or icon.png or icon.glyph):
        colour = theme.MONOGRAM_COLOURS[crc32(system_id.encode()) % len(theme.MONOGRAM_COLOURS)]
        return [Box(x, y, size, size, radius, colour), _monogram(icon, x, y, size, inset, "tile")]
    shapes: list[Shape] = [
        Box(x, y, size, size, radius, "tile", theme.Pen("tile-edge") if size >= theme.COMPACT_ICON else None)
    ]
    if icon.glyph:
        return [*shapes, Glyph(x + inset, y + inset, size - 2 * inset, icon.glyph, theme.TILE_INK)]
    if not icon.mark:
        # Seen only where a viewer blocks embedded images.
        shapes.append(_monogram(icon, x, y, size, inset, theme.TILE_INK))
    artwork = Artwork(icon.mark, icon.mark_colour, icon.png)
    return [*shapes, Logo(x + inset, y + inset, size - 2 * inset, artwork)]


def _monogram(icon: Icon, x: float, y: float, size: float, inset: float, colour: str) -> Text:
    small = theme.BODY_BOLD if size > theme.BODY.leading else theme.SMALL_BOLD
    font = theme.NAME if size >= theme.ICON else small
    fits = size >= theme.COMPACT_ICON and width_of(icon.monogram, font) <= size - 2 * inset
    letters = icon.monogram if fits else "".join(graphemes(icon.monogram)[:1])
    return Text(x + size / 2, baseline(y + size / 2, font), letters, font, colour, "middle")
