"""The title above a picture and the legend below it."""

from collections.abc import Iterable, Sequence
from math import ceil

from looparch_diagram.analysis.view import View
from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.stack import Stack, baseline
from looparch_diagram.layout.scene import Block, Box, Glyph, Group, Outline, Scene, Shape, Text, path
from looparch_diagram.layout.text import width_of
from looparch_diagram.layout.theme import Pen


def page(view: View, body: Block, legend: Sequence[Block], subtitle: str = "") -> Scene:
    width = max(body.width, theme.NARROWEST_PAGE)
    subtitle = subtitle or view.subtitle
    stack = Stack(theme.MARGIN, theme.MARGIN - theme.ROW_GAP, min(width, theme.WIDEST_PARAGRAPH))
    stack.text(view.whole.name, theme.TITLE, "ink")
    stack.skip()
    for paragraph in filter(None, (view.whole.description, subtitle)):
        stack.text(paragraph, theme.SUBTITLE, "muted")
    stack.skip(theme.SECTION_GAP)
    stack.shapes.append(body.at(theme.MARGIN + round((width - body.width) / 2), stack.y))
    stack.skip(body.height)
    if legend:
        stack.skip(theme.SECTION_GAP)
        _legend(stack, legend, width)
    height = stack.y + theme.MARGIN - (theme.LEGEND_ROW / 2 if legend else 0)
    return Scene(view.whole.name, subtitle, ceil(width + 2 * theme.MARGIN), ceil(height), tuple(stack.shapes))


def _legend(stack: Stack, entries: Sequence[Block], width: float) -> None:
    stack.shapes.append(Outline(path("M", (stack.x, stack.y), "L", (stack.x + width, stack.y)), Pen("rule")))
    stack.skip(theme.LEGEND_ROW / 2)
    used = 0.0
    for entry in entries:
        if used and used + entry.width > width:
            stack.skip(theme.LEGEND_ROW)
            used = 0
        stack.shapes.append(entry.at(round(stack.x + used), stack.y + theme.LEGEND_ROW / 2))
        used += entry.width + theme.LEGEND_GAP
    stack.skip(theme.LEGEND_ROW)


def legend_entry(sample: Iterable[Shape], sample_width: float, label: str) -> Block:
    """`sample` is centred on y = 0."""
    left = sample_width + theme.GLYPH_GAP + 2
    text = Text(left, baseline(0, theme.DETAIL), label, theme.DETAIL, "muted")
    return Block(Group((*sample, text)), left + width_of(label, theme.DETAIL), theme.LEGEND_ROW)


def glyph_entry(glyphs: Sequence[str], colour: str, label: str) -> Block:
    pitch = theme.GLYPH + theme.GLYPH_GAP / 2
    sample = [
        Glyph(index * pitch, -theme.GLYPH / 2, theme.GLYPH, name, colour) for index, name in enumerate(glyphs)
    ]
    return legend_entry(sample, len(glyphs) * pitch - theme.GLYPH_GAP / 2, label)


def frame_entry(fill: str, pen: Pen | None, radius: float, label: str) -> Block:
    width, height = theme.LEGEND_SAMPLE * 0.75, theme.GLYPH + 2
    return legend_entry([Box(0, -height / 2, width, height, radius, fill, pen)], width, label)
