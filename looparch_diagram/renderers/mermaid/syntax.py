"""Users' text and ids inside Mermaid."""

import re
from collections.abc import Iterable
from typing import Any

from looparch_diagram.layout.bidi import marks_around
from looparch_diagram.renderers.templating import Verbatim
from looparch_diagram.sheet.terms import CardKey
from looparch_diagram.words import one_line

# Reviewers read the source, so a character is written as `#CODE;` only where some version would act on it.
_MEANINGFUL = re.compile(
    r"""
      ["<\\`] | [^\S\ ]                       # the label's end, HTML, and spaces that would collapse
    | &(?=[\w\#]) | \#(?=\w+;)                # references
    | %(?=%) | (?<=direction)\                # directives, and `direction LR`, which swallows its line
    | [*~] | (?<![^\W_])_ | _(?![^\W_])       # emphasis: Mermaid 11 once read every label as Markdown
    """,
    re.VERBOSE,
)
# Mermaid acts on `$$`, `\n`, `fa:fa-x` and its own internal escapes even when encoded, so they are split.
_STILL_ACTIVE = r"(?<=\$)(?=\$)|(?<=#92;)(?=n)|(?<=:)(?=fa-)"
# So are addresses, which early releases of 11 take for links however they are encoded, and refuse.
_STILL_ACTIVE += r"|(?<=\])(?=\()|(?<=:)(?=//)|(?<=www)(?=\.)|(?<=[\w.+-])(?=@)"
_OWN_ESCAPE = "(?<=ﬂ)(?=°)|(?<=¶)(?=ß)"
_WORD_UP_TO_LAST_HASH = re.compile(r"(?<!\S)\S*#")


def escaped(value: Any) -> str:
    """One line of a label."""
    text = _MEANINGFUL.sub(lambda match: f"#{ord(match[0])};", one_line(str(value))) or "#32;"
    # Mermaid writes a reference without its `&`.
    before, after = (mark.removeprefix("&") for mark in marks_around(str(value)))
    return before + re.sub(f"{_STILL_ACTIVE}|{_OWN_ESCAPE}", "<b></b>", text) + after


def quoted_label(parts: Iterable[tuple[Iterable[str], str | None]]) -> Verbatim:
    """A quoted label. Each part is its lines and any tag: only `b` and `i` work in every version.

    Users' text must not be first without a tag, or Markdown may see a list.
    """
    joined = (("<br>".join(map(escaped, lines)), tag) for lines, tag in parts)
    return in_quotes(f"<{tag}>{text}</{tag}>" if tag else text for text, tag in joined)


def in_quotes(lines: Iterable[str]) -> Verbatim:
    """A quoted label of lines that are escaped already."""
    # On a line with the word "style", Mermaid takes `:...#...;` for a colour, and drops the semicolon.
    text = _WORD_UP_TO_LAST_HASH.sub(lambda word: word[0].replace(":", "#58;"), "<br>".join(lines))
    return Verbatim(f'"{text}"')


def front_matter_title(title: str) -> Verbatim:
    """A YAML string. Mermaid cleans a title as HTML, with no way to escape `<`, so a look-alike stands in."""
    plain = re.sub(_OWN_ESCAPE, "\u2060", one_line(title).replace("<", "\uff1c"))
    escaped = re.sub(r'["\\`>\ufeff]|%(?=%)|[&#](?=\S)', lambda match: f"\\u{ord(match[0]):04x}", plain)
    return Verbatim(f'"{escaped}"')


def node_id(key: CardKey) -> Verbatim:
    """The prefix keeps ids clear of Mermaid's keywords, and a system apart from a loop with its id."""
    safe = re.sub(r"[^a-z0-9-]", lambda match: f"X{ord(match[0]):X}X", key.id)
    return Verbatim(f"{key.kind[0]}_{safe.replace('-', '_')}")
