"""How wide text is, and where it wraps."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import fontpkg_arimo

from looparch_diagram.layout import bidi
from looparch_diagram.layout.theme import Font
from looparch_diagram.memo import remembered
from looparch_diagram.words import one_line

if TYPE_CHECKING:
    from PIL import ImageFont

FONT_FILE = fontpkg_arimo.ROOT / "files" / "Arimo[wght].ttf"

_UNITS = 2048
# Their widths are remembered, so that most pictures are drawn without opening the font.
_USUAL = "".join(map(chr, range(32, 127))) + "·…–—‘’“”×→"
_NO_SUCH_CHARACTER = "\U0010fffd"
# The viewer chooses the font for what Arimo lacks, so these widths, in ems, are on the wide side.
_EMOJI_EMS = 1.3
_OTHER_EMS = 1.05
_BOX_EMS = 0.75
_SCRIPTS_OF_DEJAVU = ("ARABIC", "LAO")
_SCRIPT_EMS = {"ARABIC": 0.7, "THAI": 0.75, "LAO": 0.85, "DEVANAGARI": 0.8, "BENGALI": 0.85, "ARMENIAN": 0.85}
_SCRIPT_EMS |= dict.fromkeys(("CANADIAN", "OGHAM", "ROMAN", "VULGAR", "LONG"), 1.5)
_SCRIPT_EMS |= dict.fromkeys(("TAMIL", "MALAYALAM", "MYANMAR", "KHMER", "SINHALA", "KANNADA", "TELUGU"), 1.25)
_VERY_WIDE_EMS = {"\ufdfd": 11.0, "\u2e3a": 2.0, "\u2e3b": 3.0, "\ufdfa": 1.6, "\ufdfb": 1.6}
_VERY_WIDE_EMS |= dict.fromkeys("سشصضطظ", 1.05)
# These Arabic letters grow a tail at the end of a word.
_TAILED = "[ئبتثسشصضفقكلنىيپکگی](?![\u064b-\u0652]*[\u0622-\u064a\u0671-\u06d3])"
_TAIL_EMS = 0.4

# A last line narrower than this, such as "UTC", takes a word from the line above.
_STRANDED_EMS = 2.2
_UNSPACED = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_SMALL_KANA = "ぁぃぅぇぉっゃゅょァィゥェォッャュョ"
_MODIFIERS = "\u3099\u309a\ufe00-\ufe0f\U000e0100-\U000e01ef"
_NEVER_FIRST = f"、。，．：；！？）」』】〕〉》ー々・{_SMALL_KANA}{_MODIFIERS}"
_NEVER_LAST = "（「『【〔〈《"
# A line may end after a space, a zero-width space or a hyphen, and after any Chinese or Japanese character.
_AFTER_HYPHEN = r"(?<=\w-)(?=\w\w)"
_ASCII_PIECE = rf"[^ ]+?(?:{_AFTER_HYPHEN}|(?= )|$) ?"
_SPACED_WORD = rf"[^ {_UNSPACED}]+?(?:{_AFTER_HYPHEN}|(?<=\u200b)|(?=[ {_UNSPACED}])|$)"
_ANY_PIECE = rf"[{_NEVER_LAST}]{{0,3}}(?:[{_UNSPACED}]|{_SPACED_WORD})[{_NEVER_FIRST}]* ?| "
# Without a dictionary, a Thai or Lao syllable is known to start at a vowel that is written before its
# consonant, and to end at a few others.
_LEADING_VOWELS, _FINAL_VOWELS = "เ-ไເ-ໄ", "ะำๆະຳໆ"
_SYLLABLE_EDGE = f"(?<![{_LEADING_VOWELS}])(?=[{_LEADING_VOWELS}])|(?<=[{_FINAL_VOWELS}])(?=[ก-ฮກ-ຮ](?!.?์))"
_SUBWORD = re.compile(rf".+?(?:[/_.,:=&?]+|(?<=[a-z]{{2}})(?=[A-Z][a-z])|{_SYLLABLE_EDGE}|$)")
# Of two neighbouring graphemes, a first that needs a letter after it, and a second that needs one before it.
_NEEDS_NEXT = f"[{_LEADING_VOWELS}]|[ั็ืັົ]|\u17d2$"
_NEEDS_PREVIOUS = "^[ะาๅๆฯະາຽໆ]|[์໌\u103a]"


@cache
def _face(bold: bool) -> "ImageFont.FreeTypeFont":
    from PIL import ImageFont

    # The basic engine gives the same widths on every platform.
    face = ImageFont.truetype(FONT_FILE, _UNITS, layout_engine=ImageFont.Layout.BASIC)
    if bold:
        face.set_variation_by_axes([700])
    return face


def _measure(characters: str) -> dict[str, tuple[float, float]]:
    """The regular and the bold width, in ems, of each of these characters that Arimo has."""

    def outline(text: str) -> object:
        return _face(False).getbbox(text), _face(False).getlength(text)

    return {
        each: (_face(False).getlength(each) / _UNITS, _face(True).getlength(each) / _UNITS)
        for each in characters
        if each.isascii() or outline(each) != outline(_NO_SUCH_CHARACTER)
    }


@cache
def _usual_widths() -> dict[str, tuple[float, float]]:
    return remembered(_measure, FONT_FILE)(_USUAL)


@cache
def _widths(character: str) -> tuple[float, float] | None:
    return _usual_widths().get(character) or _measure(character).get(character)


def in_arimo(character: str) -> bool:
    return _widths(character) is not None


def graphemes(text: str) -> list[str]:
    """What a reader sees as single characters: an accent or a joined emoji stays whole."""
    if text.isascii():
        return list(text)
    import regex

    return regex.findall(r"\X", text)


def is_emoji(grapheme: str) -> bool:
    first = grapheme[0]
    if "\ufe0f" in grapheme or "\u20e3" in grapheme or "\U0001f000" <= grapheme[-1] <= "\U0001faff":
        return True
    is_wide_symbol = "\u2300" <= first < "\u2e80" and unicodedata.east_asian_width(first) == "W"
    return is_wide_symbol or "\U0001f000" <= first <= "\U0001faff"


def script_of(character: str) -> str:
    """The first word of its name, such as `THAI`, which for a letter is its script."""
    return unicodedata.name(character, "").partition(" ")[0]


@lru_cache(maxsize=1 << 16)
def _ems(grapheme: str, bold: bool) -> float:
    ems = _EMOJI_EMS if is_emoji(grapheme) else sum(_character_ems(character, bold) for character in grapheme)
    if in_arimo(grapheme[0]) or script_of(grapheme[0]) in _SCRIPTS_OF_DEJAVU:
        return ems
    # A viewer with no font for it shows a box for each part, even for an accent.
    parts = [part for part in grapheme if unicodedata.category(part) != "Cf" and part != "\ufe0f"]
    return max(ems, _BOX_EMS * len(parts))


def _character_ems(character: str, bold: bool) -> float:
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf"):
        return 0
    if widths := _widths(character):
        return widths[bold]
    if category == "So" and character not in _VERY_WIDE_EMS:
        return _EMOJI_EMS
    return _VERY_WIDE_EMS.get(character) or _SCRIPT_EMS.get(script_of(character), _OTHER_EMS)


@lru_cache(maxsize=1 << 14)
def width_of(text: str, font: Font) -> float:
    ems = sum(_ems(grapheme, font.bold) for grapheme in graphemes(text))
    tails = 0 if text.isascii() else len(re.findall(_TAILED, text))
    return font.size * (ems + _TAIL_EMS * tails)


@lru_cache(maxsize=1 << 14)
def wrap(text: str, font: Font, width: float) -> tuple[str, ...]:
    """Lines no wider than `width`, which together hold all of the text and each keep its direction."""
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
    right_to_left = bidi.is_right_to_left(text)
    return tuple(bidi.in_direction("".join(line).strip(" "), right_to_left) for line in lines)


def shortened(text: str, font: Font, width: float) -> str:
    """One line, with an ellipsis for what does not fit."""
    if len(wrap(text, font, width)) == 1:
        return text
    return wrap(text, font, width - width_of("…", font))[0].removesuffix(",") + "…"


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
            if width_of(part, font) <= width:
                yield part
                continue
            for cluster in _clusters(part):
                yield from [cluster] if width_of(cluster, font) <= width else graphemes(cluster)


def _clusters(text: str) -> list[str]:
    """Graphemes, with each vowel of Thai and its neighbours joined to the consonants that it needs."""
    clusters: list[list[str]] = []
    for grapheme in graphemes(text):
        if clusters and (re.search(_NEEDS_NEXT, clusters[-1][-1]) or re.search(_NEEDS_PREVIOUS, grapheme)):
            clusters[-1].append(grapheme)
        else:
            clusters.append([grapheme])
    return list(map("".join, clusters))
