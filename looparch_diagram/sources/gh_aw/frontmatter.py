"""The YAML between two `---` lines at the top of a Markdown file."""

import re

_OPENING = re.compile(r"---[ \t]*\r?\n")
_CLOSING = re.compile(r"^---[ \t]*\r?$", re.MULTILINE)


def opens_frontmatter(text: str) -> bool:
    return _OPENING.match(text) is not None


def split_frontmatter(text: str) -> tuple[int, str]:
    """Where the YAML ends, which is 0 if there is none, and the text after it."""
    closing = _CLOSING.search(text, 4) if opens_frontmatter(text) else None
    return (closing.start(), text[closing.end() :]) if closing else (0, text)
