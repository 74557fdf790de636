"""Chooses a font for each character of a PNG: Arimo, or else the best one on this machine that has it."""

import os
import shutil
import subprocess
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import uharfbuzz as hb

from looparch_diagram.layout.text import FONT_FILE, is_emoji, script_of

_EMOJI = ("Noto Color Emoji", "Apple Color Emoji", "Segoe UI Emoji")
_JAPANESE = ("Noto Sans CJK JP", "Noto Sans JP", "Hiragino Sans", "Yu Gothic", "Microsoft YaHei")
_CHINESE = ("Noto Sans CJK SC", "Noto Sans SC", "PingFang SC", "Microsoft YaHei", *_JAPANESE)
_KOREAN = ("Noto Sans CJK KR", "Noto Sans KR", "Apple SD Gothic Neo", "Malgun Gothic")
_GENERAL = ("Noto Sans", "Segoe UI", "Arial", "DejaVu Sans")

# Where macOS, Windows and a Linux without fontconfig keep fonts.
_FOLDERS = (
    "/System/Library/Fonts",
    "/Library/Fonts",
    "~/Library/Fonts",
    "$WINDIR/Fonts",
    "$LOCALAPPDATA/Microsoft/Windows/Fonts",
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "~/.fonts",
)
_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
_OUTLINE_TABLES, _COLOUR_TABLES = {"glyf", "CFF ", "CFF2"}, {"CBDT", "sbix", "COLR", "SVG "}
_FAMILY_NAME, _TYPOGRAPHIC_FAMILY_NAME = 1, 16
_REGULAR, _BOLD, _NORMAL_WIDTH = 400, 700, 100
_NO_SUCH_CHARACTER = 0x10FFFD
MISSING_GLYPH = 0


class Typeface:
    """One face of a font file, as near to a weight as it goes."""

    def __init__(self, path: Path, face: hb.Face, weight: int) -> None:
        self.path = path
        self.family: str = face.get_name(_TYPOGRAPHIC_FAMILY_NAME) or face.get_name(_FAMILY_NAME) or ""
        self.units: int = face.upem
        self.font = hb.Font(face)
        if any(axis.tag == "wght" for axis in face.axis_infos):
            self.font.set_variations({"wght": weight})
        tables = set(face.table_tags)
        self.is_colour = bool(tables & _COLOUR_TABLES)
        # A "last resort" font has a placeholder for every character.
        self.is_usable = bool(tables & (_OUTLINE_TABLES | _COLOUR_TABLES)) and not (
            self.font.get_nominal_glyph(_NO_SUCH_CHARACTER)
        )
        style = self.font.get_style_value
        self.distance = (
            bool(style(hb.StyleTag.ITALIC) or style(hb.StyleTag.SLANT_ANGLE)),
            "Sans" not in self.family or "Mono" in self.family,
            abs(style(hb.StyleTag.WIDTH) - _NORMAL_WIDTH),
            abs(style(hb.StyleTag.WEIGHT) - weight),
        )

    def shape(self, line: str, start: int = 0, length: int = -1, right_to_left: bool = False) -> hb.Buffer:
        """The glyphs for a part of a line, from left to right. The rest decides how its ends join."""
        buffer = hb.Buffer()
        buffer.add_codepoints(list(map(ord, line)), start, length)
        buffer.direction = "rtl" if right_to_left else "ltr"
        buffer.language = "und"  # Or the locale would choose between forms.
        buffer.guess_segment_properties()
        hb.shape(self.font, buffer)
        return buffer

    def has(self, text: str) -> bool:
        return all(glyph.codepoint != MISSING_GLYPH for glyph in self.shape(text).glyph_infos)


class Fonts:
    """The typefaces of one weight. The machine's own are read only when Arimo lacks something."""

    def __init__(self, bold: bool, japanese: bool) -> None:
        self._weight = _BOLD if bold else _REGULAR
        # Japanese and Chinese share characters but shape them differently.
        self._ideographic = _JAPANESE if japanese else _CHINESE
        self._chosen: dict[str, Typeface | None] = {}
        self._ranked: dict[tuple[str, ...], list[Typeface]] = {}
        self.arimo = next(_typefaces_in(FONT_FILE, self._weight))

    def typeface_for(self, grapheme: str) -> Typeface | None:
        if grapheme not in self._chosen:
            found = (typeface for typeface in self._candidates(grapheme) if typeface.has(grapheme))
            self._chosen[grapheme] = next(found, None)
        return self._chosen[grapheme]

    def _candidates(self, grapheme: str) -> Iterator[Typeface]:
        families = self._usual_families(grapheme)
        if families != _EMOJI:
            yield self.arimo
        if families not in self._ranked:
            places = {family: place for place, family in enumerate((*families, *_GENERAL))}
            self._ranked[families] = sorted(
                self._installed,
                key=lambda typeface: (
                    typeface.is_colour != (families == _EMOJI),
                    places.get(typeface.family, len(places)),
                    typeface.distance,
                ),
            )
        yield from self._ranked[families]
        yield self.arimo

    def _usual_families(self, grapheme: str) -> tuple[str, ...]:
        if is_emoji(grapheme):
            return _EMOJI
        script = script_of(grapheme[0]).title()
        if script == "Hangul":
            return _KOREAN
        if unicodedata.east_asian_width(grapheme[0]) in "WFH":
            return self._ideographic
        return (f"Noto Sans {script}",)

    @cached_property
    def _installed(self) -> list[Typeface]:
        files = sorted({path for path in _font_files() if path.suffix.lower() in _SUFFIXES})
        return [found for path in files for found in _typefaces_in(path, self._weight) if found.is_usable]


def _font_files() -> Iterator[Path]:
    if program := shutil.which("fc-list"):
        listing = subprocess.run([program, "--format", "%{file}\n"], capture_output=True, check=False)
        yield from map(Path, os.fsdecode(listing.stdout).splitlines())
        return
    for folder in _FOLDERS:
        yield from Path(os.path.expandvars(os.path.expanduser(folder))).rglob("*")  # noqa: PTH111


def _typefaces_in(path: Path, weight: int) -> Iterator[Typeface]:
    """None, if the file is unreadable or damaged."""
    try:
        blob = hb.Blob.from_file_path(str(path))
    except (hb.HarfBuzzError, UnicodeError):
        return
    for index in range(hb.Face(blob).count):
        yield Typeface(path, hb.Face(blob, index), weight)
