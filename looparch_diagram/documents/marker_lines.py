"""Which lines of a document are meant as markers, whether or not they are spelt rightly."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.documents.enclosures import Enclosure, in_markdown, in_rst
from looparch_diagram.documents.markdown import MDX
from looparch_diagram.documents.sites import comments_of, syntax_of
from looparch_diagram.documents.syntax import RST_COMMENT
from looparch_diagram.read.syntax.source import LINE_END, Source
from looparch_diagram.words import nearest

# A slip that was passed over would let a check pass, or leave prose between two other markers.
_LIKE_A_MARKER = re.compile(
    r"""
    (?: (?<!\\) <!? [-–—]+                     # A comment of HTML,
      | \{ \s*+ / \\? [*_]+                    # of MDX, which a formatter may have taken for emphasis,
      | (?<!\S) \.\. [ ] | ^ \s*+ % [ ]        # of reStructuredText or MyST,
      | ^ \s*+ \[ [\w/]+ \]: [ ]* (?: \# | <> ) [ ]* [("]  # or a link definition that serves as one.
    ) \s*+
    (?P<closing> (?: [/\\] | end\b ) [\s:-]* )?
    (?P<word> (?: loop [ _-]? )? \w++ )
    (?(closing) |                              # Unless it closes, the word is followed by
      (?: \s*+ : (?! \s*+ ignore\[ )           # a colon, but not as in silencing a rule,
        | \s*+ (?: / | end )? \s*+ (?: --> | \*/ | $ )  # by the comment's end,
        | [ ] \S+ \. \w | [ ] \. (?: [ ] | $ )  # or by a path.
    ))
    """,
    re.IGNORECASE | re.VERBOSE,
)
_INLINE_CODE = re.compile(r"(?<!`)(`++).*?(?<!`)\1(?!`)")
# Of a merge conflict: its first line, our side, and the rest.
_CONFLICT = re.compile(r"(?m)^<{7} .*\n((?:(?![<|=]{7}).*\n)*+)([|=]{7}.*\n(?:(?![<>]{7}).*\n)*+>{7} .*)")
_ZERO_WIDTH = re.compile("[\u200b-\u200f\u2060\ufeff]")


class MarkerLine(NamedTuple):
    """A line that looks like a marker, and the code or the like that it stands in, if any."""

    number: int
    enclosure: Enclosure | None


def marker_lines(source: Source) -> Iterator[MarkerLine]:
    path, text = Path(source.name), "\n".join(LINE_END.split(source.text))
    lines = _CONFLICT.sub(_our_side, text).split("\n")
    usual = comments_of(path)[0]
    if usual == RST_COMMENT:
        enclosed = in_rst(lines)
    else:
        enclosed = in_markdown(lines, is_mdx=syntax_of(path, usual, None) == MDX)
    for index, line in enumerate(lines):
        if _is_like_a_marker(line):
            yield MarkerLine(index + 1, enclosed.get(index))


def _our_side(conflict: re.Match[str]) -> str:
    """Blanks the rest of a conflict that holds no marker, whose two sides may each close one fence."""
    if any(map(_is_like_a_marker, conflict[0].split("\n"))):
        return conflict[0]
    return f"\n{conflict[1]}" + "\n" * conflict[2].count("\n")


def _is_like_a_marker(line: str) -> bool:
    visible = _ZERO_WIDTH.sub("", _INLINE_CODE.sub("", line))
    return any(nearest(found["word"], ["looparch"], cutoff=0.8) for found in _LIKE_A_MARKER.finditer(visible))
