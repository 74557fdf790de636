"""Sets an SVG's text for resvg and Typst: as the shapes of its glyphs, or as text in short runs.

Where their SVG library has to find a font for part of a line, it drops characters or panics, and it knows
no base direction. So it is left only what one font, which we name, draws on its own.
"""

import re
from html import escape, unescape
from pathlib import Path
from typing import NamedTuple
from unicodedata import category
from warnings import warn

import uharfbuzz as hb

from looparch_diagram.errors import LooparchWarning
from looparch_diagram.layout.bidi import END_DIRECTION, RIGHT_TO_LEFT_MARK, START_RIGHT_TO_LEFT
from looparch_diagram.layout.scene import number
from looparch_diagram.layout.text import width_of
from looparch_diagram.layout.theme import Font
from looparch_diagram.renderers.lettering.fonts import Fonts, Typeface
from looparch_diagram.renderers.lettering.typesetting import PlacedGlyph, PlacedRun, SetLine, typeset

_TEXT = re.compile(r"<text\b([^>]*)>([^<]+)</text>")
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_VIEW_BOX = re.compile(r'viewBox="\S+ \S+ ([\d.]+) ([\d.]+)"')
_MOST_NAMED = 100
_KANA = re.compile("[\u3040-\u30ff]")
# Lines are drawn at this font size and then scaled, so that two decimals are exact enough.
_EM = 100
_SHARE_BEFORE_ANCHOR = {"start": 0, "middle": 0.5, "end": 1}
# Arimo's measures, in ems above the baseline.
_CENTRE, _STRIKE, _STRIKE_THICKNESS = 0.347, 0.259, 0.073


class Lettered(NamedTuple):
    svg: str
    # The fonts of what is still text.
    font_files: list[Path]
    # The characters that no font has.
    missing: list[str]

    def warn_of_missing(self, title: str) -> None:
        """`title` is that of the format being drawn."""
        if self.missing:
            warn(
                f"no font on this machine has {_named(self.missing)}, so the {title} shows boxes in their "
                "place; install one, such as Noto, or draw SVG",
                LooparchWarning,
                stacklevel=2,
            )


def lettered(picture: str, keep_text: bool = False) -> Lettered:
    """Unless `keep_text` is set, only what is in a colour font stays text."""
    letterer = _Letterer(japanese=bool(_KANA.search(picture)), keep_text=keep_text)
    body, end, _ = _TEXT.sub(letterer.replacement, picture).rpartition("</svg>")
    svg = f"{body}<defs>{''.join(letterer.definitions)}</defs>{end}"
    return Lettered(svg, sorted(letterer.font_files), sorted(letterer.missing))


def size_of(picture: str) -> tuple[float, float]:
    """An SVG's width and height."""
    size = _VIEW_BOX.search(picture)
    assert size
    return float(size[1]), float(size[2])


class _Letterer:
    def __init__(self, japanese: bool, keep_text: bool) -> None:
        self._keep_text = keep_text
        self.definitions: list[str] = []
        self.font_files: set[Path] = set()
        self.missing: set[str] = set()
        self._fonts = {bold: Fonts(bold, japanese) for bold in (False, True)}
        self._ids: dict[tuple[Typeface, int], str | None] = {}

    def replacement(self, element: re.Match[str]) -> str:
        """A group with the attributes of the `text` element, so that it has the same colour."""
        style = _properties(element[1])
        font = Font(
            float(style.get("font-size", "16").removesuffix("px")),
            0,
            style.get("font-weight") in ("700", "bold"),
        )
        marked = unescape(element[2])
        text = marked.removeprefix(START_RIGHT_TO_LEFT).removesuffix(END_DIRECTION)
        line = typeset(text, self._fonts[font.bold], right_to_left=marked.startswith(START_RIGHT_TO_LEFT))
        self.missing |= line.missing
        # A font that is wider than the layout allowed for is condensed.
        width = min(line.ems * font.size, width_of(text, font))
        x = float(style.get("x", 0)) - width * _SHARE_BEFORE_ANCHOR[style.get("text-anchor", "start")]
        y = float(style.get("y", 0))
        if style.get("dominant-baseline") == "central":
            y += _CENTRE * font.size
        shapes = self._selectable(line) if self._keep_text else self._shapes(line)
        if style.get("text-decoration") == "line-through":
            shapes += f'<path d="M0 {-_STRIKE * _EM:g}h{line.ems * _EM:g}v{_STRIKE_THICKNESS * _EM:g}H0z"/>'
        matrix = f"{width / (line.ems or 1) / _EM:g} 0 0 {font.size / _EM:g} {number(x)} {number(y)}"
        return f'<g{element[1]}><g transform="matrix({matrix})">{shapes}</g></g>'

    def _shapes(self, line: SetLine) -> str:
        shapes = []
        coloured = set()
        for glyph in line.glyphs:
            place = f'x="{number(glyph.x * _EM)}" y="{number(glyph.y * _EM)}"'
            if not glyph.typeface.is_colour:
                if outline := self._outline_id(glyph):
                    shapes.append(f'<use href="#{outline}" {place}/>')
            elif glyph.start not in coloured:
                coloured.add(glyph.start)
                shapes.append(self._text(glyph.text, glyph.typeface, place))
        return "".join(shapes)

    def _selectable(self, line: SetLine) -> str:
        runs = "".join(map(self._run, line.runs))
        if len({glyph.start for glyph in line.glyphs}) == len(line.glyphs):
            return runs
        # It piles up the glyphs of one syllable, as in Devanagari. So we draw them, under unseen text.
        return f'{self._shapes(line)}<g fill-opacity="0">{runs}</g>'

    def _run(self, run: PlacedRun) -> str:
        text = run.text
        if run.right_to_left:
            # Without the marks, punctuation at its ends and a space at its end would go to the wrong side.
            after_space = RIGHT_TO_LEFT_MARK if text[-1].isspace() else ""
            text = f"{START_RIGHT_TO_LEFT}{text}{after_space}{END_DIRECTION}"
        return self._text(text, run.typeface, f'x="{number(run.x * _EM)}" xml:space="preserve"')

    def _text(self, text: str, typeface: Typeface, attributes: str) -> str:
        self.font_files.add(typeface.path)
        style = (
            f"font-family:'{typeface.family}';font-size:{_EM}px;"
            "text-anchor:start;dominant-baseline:alphabetic"
        )
        return f'<text {attributes} style="{escape(style)}">{escape(text)}</text>'

    def _outline_id(self, glyph: PlacedGlyph) -> str | None:
        """None for a blank, such as a space."""
        key = glyph.typeface, glyph.id
        if key not in self._ids:
            data = _outline(*key)
            self._ids[key] = f"glyph-{len(self._ids)}" if data else None
            if data:
                self.definitions.append(f'<path id="{self._ids[key]}" d="{data}"/>')
        return self._ids[key]


def _properties(attributes: str) -> dict[str, str]:
    found = dict(_ATTRIBUTE.findall(attributes))
    declarations = (part.partition(":") for part in unescape(found.get("style", "")).split(";"))
    return found | {name: value for name, _, value in declarations}


def _outline(typeface: Typeface, glyph: int) -> str:
    """Path data, turned over because fonts count upwards."""
    steps: list[str] = []

    def add(command: str, *values: float) -> None:
        scale = _EM / typeface.units
        points = zip(values[::2], values[1::2], strict=True)
        steps.append(command + " ".join(f"{x * scale:.2f} {-y * scale:.2f}" for x, y in points))

    # Each callback's last argument is the state, which is not used.
    pen = hb.DrawFuncs()
    pen.set_move_to_func(lambda *values: add("M", *values[:-1]))
    pen.set_line_to_func(lambda *values: add("L", *values[:-1]))
    pen.set_quadratic_to_func(lambda *values: add("Q", *values[:-1]))
    pen.set_cubic_to_func(lambda *values: add("C", *values[:-1]))
    pen.set_close_path_func(lambda _: add("Z"))
    typeface.font.draw_glyph(glyph, pen, None)
    return "".join(steps)


def _named(characters: list[str]) -> str:
    """A character that a terminal would not show on its own goes by its number."""
    names = [
        character if character.isprintable() and category(character)[0] != "M" else f"U+{ord(character):04X}"
        for character in characters[:_MOST_NAMED]
    ]
    rest = len(characters) - len(names)
    return " ".join(names) + (f" and {rest:,} more" if rest else "")
