"""How wide text is, and where it wraps."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

import fontpkg_arimo
from PIL import ImageFont

from looparch_diagram.layout.theme import Font
from looparch_diagram.words import one_line

FONT_FILE = fontpkg_arimo.ROOT / "files" / "Arimo[wght].ttf"

_UNITS = 2048
_NO_SUCH_CHARACTER = "\U0010fffd"
# The viewer chooses the font for what Arimo lacks, so these widths, in ems, are on the wide side.
_EMOJI_EMS = 1.3
_OTHER_EMS = 1.05
_SCRIPT_EMS = {"ARABIC": 0.68, "THAI": 0.72, "LAO": 0.75, "DEVANAGARI": 0.8, "BENGALI": 0.85, "ARMENIAN": 0.8}
_SCRIPT_EMS |= dict.fromkeys(("TAMIL", "MALAYALAM", "MYANMAR", "KHMER", "SINHALA", "KANNADA", "TELUGU"), 1.25)
_VERY_WIDE_EMS = {"\ufdfd": 11.0, "\u2e3a": 2.0, "\u2e3b": 3.0, "\ufdfa": 1.6, "\ufdfb": 1.6}

# A last line narrower than this, such as "UTC", takes a word from the line above.
_STRANDED_EMS = 2.2
_UNSPACED = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_SMALL_KANA = "ぁぃぅぇぉっゃゅょァィゥェォッャュョ"
_MODIFIERS = "\u3099\u309a\ufe00-\ufe0f\U000e0100-\U000e01ef"
_NEVER_FIRST = f"、。，．：；！？）」』】〕〉》ー々・{_SMALL_KANA}{_MODIFIERS}"
_NEVER_LAST = "（「『【〔〈《"
# A line may end after a space or a hyphen, and after any character of a script that has no spaces.
_AFTER_HYPHEN = r"(?<=\w-)(?=\w\w)"
_ASCII_PIECE = rf"[^ ]+?(?:{_AFTER_HYPHEN}|(?= )|$) ?"
_SPACED_WORD = rf"[^ {_UNSPACED}]+?(?:{_AFTER_HYPHEN}|(?=[ {_UNSPACED}])|$)"
_ANY_PIECE = rf"[{_NEVER_LAST}]{{0,3}}(?:[{_UNSPACED}]|{_SPACED_WORD})[{_NEVER_FIRST}]* ?| "
_SUBWORD = re.compile(r".+?(?:[/_.,:=&?]+|(?<=[a-z]{2})(?=[A-Z][a-z])|$)")


@cache
def _face(bold: bool) -> ImageFont.FreeTypeFont:
    # The basic engine gives the same widths on every platform.
    face = ImageFont.truetype(FONT_FILE, _UNITS, layout_engine=ImageFont.Layout.BASIC)
    if bold:
        face.set_variation_by_axes([700])
    return face


@cache
def in_arimo(character: str) -> bool:
    def outline(text: str) -> object:
        return _face(False).getbbox(text), _face(False).getlength(text)

    return character.isascii() or outline(character) != outline(_NO_SUCH_CHARACTER)


def graphemes(text: str) -> list[str]:
    """What a reader sees as single characters: an accent or a joined emoji stays whole."""
    if text.isascii():
        return list(text)
    import regex

    return regex.findall(r"\X", text)


def is_emoji(grapheme: str) -> bool:
    return "\ufe0f" in grapheme or "\u20e3" in grapheme or "\U0001f000" <= grapheme[0] <= "\U0001faff"


@lru_cache(maxsize=1 << 16)
def _ems(grapheme: str, bold: bool) -> float:
    if is_emoji(grapheme):
        return _EMOJI_EMS
    return sum(_character_ems(character, bold) for character in grapheme)


def _character_ems(character: str, bold: bool) -> float:
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf"):
        return 0
    if in_arimo(character):
        return _face(bold).getlength(character) / _UNITS
    if category == "So" and character not in _VERY_WIDE_EMS:
        return _EMOJI_EMS
    script = unicodedata.name(character, "").partition(" ")[0]
    return _VERY_WIDE_EMS.get(character) or _SCRIPT_EMS.get(script, _OTHER_EMS)


@lru_cache(maxsize=1 << 14)
def width_of(text: str, font: Font) -> float:
    return font.size * sum(_ems(grapheme, font.bold) for grapheme in graphemes(text))


@lru_cache(maxsize=1 << 14)
def wrap(text: str, font: Font, width: float) -> tuple[str, ...]:
    """Lines no wider than `width`, which together hold all of the text."""
    lines: list[list[str]] = [[]]
    used = 0.0
    for piece in _pieces(one_line(text), font, width):
        if lines[-1] and used + width_of(piece.rstrip(" "), font) > width:
            lines.append([])
            used = 0
        lines[-1].append(piece)
        used += width_of(piece, font)
    if len(lines) > 1 and len(lines[-2]) > 1 and used < _STRANDED_EMS * font.size:
        before = lines[-2][-1]
        if used + width_of(before, font) <= width:
            lines[-2:] = lines[-2][:-1], [before, *lines[-1]]
    return tuple("".join(line).strip(" ") for line in lines)


def widest_word(text: str, font: Font) -> float:
    """How wide a line must be for no word of the text to be broken in its middle."""
    parts = (part for word in _words(one_line(text)) for part in _SUBWORD.findall(word))
    return max((width_of(part.rstrip(" "), font) for part in parts), default=0)


def _words(text: str) -> list[str]:
    # The full pattern takes long to compile, and most pictures never need it.
    return re.findall(_ASCII_PIECE if text.isascii() else _ANY_PIECE, text)


def _pieces(text: str, font: Font, width: float) -> Iterator[str]:
    """Words; or, of a word too long for a line, its parts; or, failing that, its characters."""
    for word in _words(text):
        if width_of(word.rstrip(" "), font) <= width:
            yield word
            continue
        for part in _SUBWORD.findall(word):
            yield from [part] if width_of(part, font) <= width else graphemes(part)
