"""Every colour, size and space in a picture. Shapes name a colour; the palette is chosen when printing."""

from math import ceil
from typing import Literal, NamedTuple

from looparch_diagram.sheet.terms import LinkKind, Mark, Role

ThemeName = Literal["light", "dark"]
# Where a picture will be seen: on a wide screen, in a document's column, or on a slide of 16:9.
Fit = Literal["screen", "page", "slide"]

_COLOURS = {
    # name: (light, dark)
    "page": ("#f8f9fb", "#0f1218"),
    "ink": ("#14171f", "#eef1f6"),
    "muted": ("#555d6d", "#a5aebe"),
    "rule": ("#dde1e8", "#2a313d"),
    "band": ("#eff1f5", "#161b23"),
    "system": ("#ffffff", "#1a1f29"),
    "system-edge": ("#c5ccd8", "#3f4959"),
    "loop": ("#f1eeff", "#221e42"),
    "loop-edge": ("#9183e6", "#6f63cc"),
    "loop-rule": ("#d9d3f7", "#3a3470"),
    "loop-ink": ("#271a70", "#ece9ff"),
    "loop-muted": ("#524a7d", "#b9b2e2"),
    "accent": ("#5b46d6", "#a79bff"),
    "badge": ("#ffffff", "#151827"),
    "tile": ("#ffffff", "#ffffff"),
    "tile-edge": ("#e1e5ec", "#ffffff"),
    "observe": ("#0b63be", "#6cb2ff"),
    "act": ("#ad4407", "#ffa15e"),
    "act-fill": ("#f2b27a", "#9a6238"),
    "both": ("#087063", "#45d0b5"),
    "added": ("#14732f", "#5ad67d"),
    "removed": ("#bb1f2d", "#ff8d92"),
    "changed": ("#845800", "#ecc04f"),
    "open": ("#7a4b00", "#f7cd63"),
    "open-tint": ("#ffeeba", "#43340f"),
    "sensitive": ("#a81552", "#ff9cc2"),
    "sensitive-tint": ("#ffe3ee", "#4a1a30"),
    "guarded": ("#14632d", "#7fe09b"),
    "guarded-tint": ("#d8f3df", "#173a26"),
}
PALETTES: dict[ThemeName, dict[str, str]] = {
    "light": {name: light for name, (light, _) in _COLOURS.items()},
    "dark": {name: dark for name, (_, dark) in _COLOURS.items()},
}
# Behind white letters, in both themes.
MONOGRAM_COLOURS = ("#475569", "#0e7490", "#1d4ed8", "#7e22ce", "#be185d", "#b45309", "#15803d", "#4338ca")
TILE_INK = "#333a47"

FONT_FAMILY = "Arimo, Arial, Helvetica, 'Liberation Sans', sans-serif"


class Font(NamedTuple):
    size: float
    leading: float
    bold: bool = False


TITLE = Font(28, 34, bold=True)
SUBTITLE = Font(15, 21)
NAME = Font(16, 20, bold=True)
HEADING = Font(20, 26, bold=True)
STEP_NAME = Font(17, 22, bold=True)
BODY = Font(14, 20)
BODY_BOLD = Font(14, 20, bold=True)
MEMBER = Font(14, 19)
DETAIL = Font(13, 18)
DETAIL_BOLD = Font(13, 18, bold=True)
SMALL = Font(12, 16)
SMALL_BOLD = Font(12, 16, bold=True)


class Pen(NamedTuple):
    colour: str
    width: float = 1
    dash: str | None = None


# Dashes, weight and arrowheads tell the kinds apart without their colour.
LINK_PENS: dict[LinkKind, Pen] = {
    "observe": Pen("observe", 1.6, "5 4"),
    "act": Pen("act", 1.6),
    "both": Pen("both", 2.6),
}
MARK_PENS: dict[Mark, Pen] = {
    "added": Pen("added", 2.5),
    "removed": Pen("removed", 2.5, "7 4"),
    "changed": Pen("changed", 2.5),
}
LINK_GLYPHS: dict[LinkKind, tuple[str, ...]] = {
    "observe": ("eye",),
    "act": ("pencil",),
    "both": ("eye", "pencil"),
}
ROLE_KINDS: dict[Role, LinkKind] = {"sensor": "observe", "actuator": "act", "both": "both"}
MARK_GLYPHS: dict[Mark, str] = {
    "added": "circle-plus",
    "removed": "circle-minus",
    "changed": "circle-ellipsis",
}
ASSUMED_DASH = "1.6 3"
SYSTEM_PEN = Pen("system-edge", 1.2)
SENSITIVE_PEN = Pen("sensitive", 1.4)
UNUSED_PEN = Pen("system-edge", 1.2, "5 4")
LOOP_PEN = Pen("loop-edge", 1.4)
GAP_PEN = Pen("muted", 1.2, "5 4")
STEP_PEN = Pen("accent", 2)
FOCUS_PEN = Pen("accent", 3)

SCREEN = (1920, 1080)
MARGIN, PAGE_MARGIN = 44, 24
# The width of a document's column, such as a README's on GitHub.
PAGE_COLUMN = 880
SLIDE = (16, 9)
SECTION_GAP = 30
NARROWEST_PAGE = 640
WIDEST_PARAGRAPH = 1100
# The height of the title, the legend and their spaces, for planning before they are measured.
USUAL_SURROUND = 240

SYSTEM_WIDTH, DESCRIBED_SYSTEM_WIDTH = 184, 200
LOOP_WIDTH, DESCRIBED_LOOP_WIDTH = 244, 256
# A repository's column: the widths of its loops, and of an upright system.
NARROWEST_COLUMN, WIDEST_SHORT_COLUMN, WIDEST_COLUMN = 300, 400, 540
UPRIGHT_SYSTEM_WIDTH = 124
# What its loops gain in width where one side is empty.
COLUMN_SIDE = 180
# The gap between its cards, the length of a shelf's line, and the gap between facts side by side.
COLUMN_GAP, COLUMN_STEM, FACT_GAP = 10, 26, 16
# In a page, five columns of these and their gutters take about 1,150.
COMPACT_SYSTEM_WIDTH, COMPACT_LOOP_WIDTH = 168, 204
# How far cards grow to keep a long word of a name whole.
MOST_WIDENING, MOST_COMPACT_WIDENING = 1.5, 1.12
SYSTEM_RADIUS, LOOP_RADIUS, BADGE_RADIUS = 7, 16, 6
PADDING, COMPACT_PADDING = 13, 10
ROW_GAP = 4
GLYPH, GLYPH_GAP = 14, 6
ICON, ICON_GAP = 36, 10
COMPACT_ICON, COMPACT_ICON_GAP = 28, 8
BADGE_PADDING, BADGE_GAP = 3, 5
# Heights for planning. They ignore the words, so that rewording leaves a legible picture as it is.
USUAL_SYSTEM, USUAL_LOOP, USUAL_BADGE, USUAL_DESCRIPTION, USUAL_CONTRACT = 76, 92, 27, 40, 90

CARD_GAP = 22
LANE_GAP = 14
PIECE_GAP = 56
GUTTER = 62
WIDEST_CURVED_GUTTER = 260
PORT_PITCH, PORT_INSET = 15, 17
TRACK_PITCH, TRACK_INSET = 9, 23
CORNER = 10
MARK_SIZE = 20
ARROW_LENGTH, ARROW_HALF_WIDTH = 9, 4.5
LEGEND_SAMPLE, LEGEND_GAP, LEGEND_ROW = 32, 22, 26

NARROWEST_GROUP, WIDEST_GROUP, WIDEST_COMPACT_GROUP = 300, 460, 372
GROUP_GAP, DENSE_GAP, DENSE_PADDING, DENSE_ICON = 16, 8, 6, 22
# In an overview and a column: how far apart the ends of lines are, and how far from a card's corners.
GROUP_PORTS, SYSTEM_PORTS, COLUMN_PORTS = (18, 20), (12, 11), (16, 14)

STEP_WIDTH, STEP_GAP, STEP_NUMBER, RING_PADDING, STAGE_HEIGHT = 340, 48, 24, 28, 54
MATRIX_CELL, MATRIX_ROW, MATRIX_MARK = 42, 30, 22
COMPACT_STEP_WIDTH, COMPACT_MATRIX_CELL = 250, 35


def card_widths(fit: Fit, descriptions: bool) -> tuple[int, int]:
    """Of a system's card and of a loop's, unless a long word widens them."""
    if fit == "page":
        return COMPACT_SYSTEM_WIDTH, COMPACT_LOOP_WIDTH
    if descriptions:
        return DESCRIBED_SYSTEM_WIDTH, DESCRIBED_LOOP_WIDTH
    return SYSTEM_WIDTH, LOOP_WIDTH


def slide_around(width: float, height: float) -> tuple[int, int]:
    """The smallest size of exactly 16:9 that holds this one."""
    across, down = SLIDE
    unit = ceil(max(width / across, height / down))
    return unit * across, unit * down
