"""Markdown as GitHub and GitLab show it, and what its dialects share."""

import re
from html import escape
from urllib.parse import quote

from looparch_diagram.documents.kinds.syntax import Picture, Syntax
from looparch_diagram.outputs.comparing import MARKDOWN_TEXT
from looparch_diagram.renderers.markdown import portable_text
from looparch_diagram.renderers.table import markdown_table
from looparch_diagram.words import one_line

# Prettier drops the escapes from the text of an image within a link, so that text must need none.
_INLINE_MARKUP = re.compile(r"[\\`*\[\]<>]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")


def _fenced(mermaid: str) -> str:
    return f"```mermaid\n{mermaid}\n```"


def linked_image(alt: str, path: str, fragment: str = "") -> str:
    """An image that a click opens at its full size. `path` is a URL already."""
    plain = one_line(_INLINE_MARKUP.sub(" ", alt))
    return f"[![{portable_text(plain)}]({path}{fragment})]({path})"


def _picture(picture: Picture) -> str:
    """A plain image, which GitHub and GitLab link to its full size themselves, or a pair by theme."""
    if picture.dark is None:
        return f"![{portable_text(picture.alt)}]({quote(picture.light)})"
    return (
        "<picture>\n"
        f'  <source media="(prefers-color-scheme: dark)" srcset="{quote(picture.dark)}">\n'
        f'  <img alt="{escape(picture.alt)}" src="{quote(picture.light)}">\n'
        "</picture>"
    )


MARKDOWN = Syntax("markdown", _fenced, markdown_table, _picture, MARKDOWN_TEXT)
