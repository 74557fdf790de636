"""Helps resvg to the system's fonts, for what Arimo lacks.

Left alone, resvg takes the first font that has a character, of whatever style, and gives up on a line
that holds a joined emoji. So each run of such text gets a span that names the usual fonts for its script.
"""

import re
import unicodedata
from html import escape, unescape
from itertools import groupby

from looparch_diagram.layout.text import graphemes, in_arimo, is_emoji

_TEXT = re.compile(r"(<(?:text|tspan)\b[^>]*>)([^<]+)")
_EMOJI = ("Noto Color Emoji", "Apple Color Emoji", "Segoe UI Emoji")
_JAPANESE = ("Noto Sans CJK JP", "Noto Sans JP", "Hiragino Sans", "Yu Gothic", "Microsoft YaHei")
_CHINESE = ("Noto Sans CJK SC", "Noto Sans SC", "PingFang SC", "Microsoft YaHei", *_JAPANESE)
_KOREAN = ("Noto Sans CJK KR", "Noto Sans KR", "Apple SD Gothic Neo", "Malgun Gothic")
# Where one fallback font has every character of a line, resvg sets the whole line in it. This prevents that.
_NO_FONT_HAS_ALL = '<tspan font-size="0.01" fill="none">\U0010fffd</tspan>'
_KANA = re.compile("[\u3040-\u30ff]")


def foreign_characters(picture: str) -> list[str]:
    shown = unescape("".join(match[2] for match in _TEXT.finditer(picture)))
    return sorted(
        character for character in set(shown) if character.isprintable() and not in_arimo(character)
    )


def with_font_hints(picture: str) -> str:
    # Japanese and Chinese share characters but shape them differently.
    ideographic = _JAPANESE if _KANA.search(picture) else _CHINESE

    def hinted(match: re.Match[str]) -> str:
        if match[2].isascii():
            return match[0]
        runs = groupby(graphemes(unescape(match[2])), lambda grapheme: _families(grapheme, ideographic))
        spans = [_span("".join(run), families) for families, run in runs]
        return match[1] + "".join(spans) + _NO_FONT_HAS_ALL * (len(spans) > 1)

    return _TEXT.sub(hinted, picture)


def _families(grapheme: str, ideographic: tuple[str, ...]) -> tuple[str, ...]:
    first = grapheme[0]
    is_wide = unicodedata.east_asian_width(first) in "WF"
    if is_emoji(grapheme) or (is_wide and unicodedata.category(first) == "So" and first < "\u2e80"):
        return _EMOJI
    if in_arimo(first):
        return ()
    script = unicodedata.name(first, "").partition(" ")[0].title()
    if script == "Hangul":
        return _KOREAN
    return ideographic if is_wide else (f"Noto Sans {script}",)


def _span(text: str, families: tuple[str, ...]) -> str:
    if not families:
        return escape(text)
    names = ", ".join(f"'{family}'" for family in (*families, "Arimo"))
    return f'<tspan font-family="{names}">{escape(text)}</tspan>'
