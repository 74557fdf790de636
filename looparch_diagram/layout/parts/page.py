"""The title above a picture and the legend below it."""

from collections.abc import Iterable, Sequence
from math import ceil

from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.stack import Stack, baseline
from looparch_diagram.layout.scene import Block, Box, Glyph, Group, Outline, Scene, Shape, Text, path
from looparch_diagram.layout.text import width_of
from looparch_diagram.layout.theme import Fit, Pen
from looparch_diagram.sheet.headings import Heading


def page(heading: Heading, body: Block, legend: Sequence[Block], fit: Fit) -> Scene:
    """A screen is wide enough for a subtitle of one line and a legend of two, where a page may wrap them.

    A slide grows around the body until it is 16:9.
    """
    margin = theme.PAGE_MARGIN if fit == "page" else theme.MARGIN
    width = max(body.width, theme.NARROWEST_PAGE)
    subtitle = min(ceil(width_of(heading.subtitle, theme.SUBTITLE)), theme.WIDEST_PARAGRAPH)
    if fit == "page":
        width = max(width, min(subtitle, theme.PAGE_COLUMN - 2 * margin))
    else:
        halves = (max(_row_width(legend[:at]), _row_width(legend[at:])) for at in range(len(legend) + 1))
        width = max(width, subtitle, min(halves))
    head, foot = _head(heading, width), _foot(legend, width)
    size = ceil(width + 2 * margin), ceil(head.y + body.height + foot.y + 2 * margin)
    spare = 0.0
    if fit == "slide":
        size = theme.slide_around(*size)
        width = size[0] - 2 * margin
        head, foot = _head(heading, width), _foot(legend, width)
        spare = size[1] - (head.y + body.height + foot.y + 2 * margin)
    top = margin + head.y + round(spare / 2)
    shapes = (
        Group(tuple(head.shapes), margin, margin),
        body.at(margin + round((width - body.width) / 2), top),
        Group(tuple(foot.shapes), margin, margin + head.y + body.height + spare),
    )
    return Scene(heading.title, heading.subtitle, *size, shapes)


def _row_width(entries: Sequence[Block]) -> int:
    return ceil(sum(entry.width + theme.LEGEND_GAP for entry in entries) - theme.LEGEND_GAP) + 1


def _head(heading: Heading, width: float) -> Stack:
    stack = Stack(0, -theme.ROW_GAP, min(width, theme.WIDEST_PARAGRAPH))
    stack.text(heading.title, theme.TITLE, "ink")
    stack.skip()
    for paragraph in filter(None, (heading.description, heading.subtitle)):
        stack.text(paragraph, theme.SUBTITLE, "muted")
    stack.skip(theme.SECTION_GAP)
    return stack


def _foot(legend: Sequence[Block], width: float) -> Stack:
    stack = Stack(0, 0, width)
    if legend:
        stack.skip(theme.SECTION_GAP)
        _legend(stack, legend, width)
        stack.skip(-theme.LEGEND_ROW / 2)
    return stack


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
