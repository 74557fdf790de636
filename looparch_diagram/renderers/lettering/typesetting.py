"""Sets a line of text as glyphs, each with its font and its place."""

import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from looparch_diagram.layout import bidi
from looparch_diagram.layout.text import graphemes, script_of
from looparch_diagram.renderers.lettering.fonts import MISSING_GLYPH, Fonts, Typeface


class PlacedGlyph(NamedTuple):
    """`x` and `y` are in ems from the left end of the baseline."""

    typeface: Typeface
    id: int
    x: float
    y: float
    # The characters that this glyph shows, alone or with its neighbours, and where they start in the line.
    text: str
    start: int


class PlacedRun(NamedTuple):
    """Text in one direction, font and script. `x` is its left end, in ems."""

    typeface: Typeface
    x: float
    text: str
    right_to_left: bool


class SetLine(NamedTuple):
    glyphs: list[PlacedGlyph]
    runs: list[PlacedRun]
    ems: float

    @property
    def missing(self) -> set[str]:
        """The characters that no font has, which show as boxes."""
        boxes = (glyph for glyph in self.glyphs if glyph.id == MISSING_GLYPH)
        return {character for box in boxes for character in box.text if not box.typeface.has(character)}


class _Run(NamedTuple):
    """Text in one direction, font and script."""

    start: int
    end: int
    level: int
    typeface: Typeface


def typeset(line: str, fonts: Fonts, right_to_left: bool) -> SetLine:
    runs = list(_runs(line, fonts, right_to_left))
    glyphs, placed, x = [], [], 0.0
    for index in bidi.visual_order([run.level for run in runs]):
        start, end, level, typeface = runs[index]
        shaped = typeface.shape(line, start, end - start, right_to_left=level % 2 == 1)
        placed.append(PlacedRun(typeface, x, line[start:end], level % 2 == 1))
        clusters = sorted({glyph.cluster for glyph in shaped.glyph_infos})
        ends = dict(zip(clusters, [*clusters[1:], end], strict=False))
        for glyph, place in zip(shaped.glyph_infos, shaped.glyph_positions or (), strict=True):
            left, top = x + place.x_offset / typeface.units, -place.y_offset / typeface.units
            text = line[glyph.cluster : ends[glyph.cluster]]
            glyphs.append(PlacedGlyph(typeface, glyph.codepoint, left, top, text, glyph.cluster))
            x += place.x_advance / typeface.units
    return SetLine(glyphs, placed, x)


def _runs(line: str, fonts: Fonts, right_to_left: bool) -> Iterator[_Run]:
    levels = bidi.levels(line, right_to_left)
    units = []
    start, script = 0, ""
    for text, typeface in _with_typefaces(line, fonts):
        if unicodedata.category(text[0]) in ("Lu", "Ll", "Lo"):
            script = script_of(text[0])
        units.append((_Run(start, start + len(text), levels[start], typeface), script))
        start += len(text)
    for _, alike in groupby(units, lambda unit: (unit[0].level, unit[0].typeface, unit[1])):
        parts = [run for run, _ in alike]
        yield parts[0]._replace(end=parts[-1].end)


def _with_typefaces(line: str, fonts: Fonts) -> Iterator[tuple[str, Typeface]]:
    """Each grapheme with its font; or its characters one by one, if no single font has them all."""
    for grapheme in graphemes(line):
        if typeface := fonts.typeface_for(grapheme):
            yield grapheme, typeface
        else:
            yield from ((character, fonts.typeface_for(character) or fonts.arimo) for character in grapheme)
