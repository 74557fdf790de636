"""Markdown as GitHub and GitLab show it, and what its dialects share."""

import json
import re
from html import escape
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from looparch_diagram.documents.kinds.syntax import Picture, Syntax
from looparch_diagram.renderers.markdown import portable_text
from looparch_diagram.renderers.table import markdown_table
from looparch_diagram.words import one_line

# Prettier drops the escapes from the text of an image within a link, so that text must need none.
_INLINE_MARKUP = re.compile(r"[\\`*\[\]<>]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")


def _fenced(mermaid: str) -> str:
    return f"```mermaid\n{mermaid}\n```"


def linked_image(alt: str, path: str, fragment: str = "") -> str:
    """A click opens it at its full size. `path` is a URL already."""
    plain = one_line(_INLINE_MARKUP.sub(" ", alt))
    return f"[![{portable_text(plain)}]({path}{fragment})]({path})"


def _picture(picture: Picture) -> str:
    """GitHub and GitLab link an image to its full size themselves."""
    if picture.dark is None:
        return f"![{portable_text(picture.alt)}]({quote(picture.light)})"
    return (
        "<picture>\n"
        f'  <source media="(prefers-color-scheme: dark)" srcset="{quote(picture.dark)}">\n'
        f'  <img alt="{escape(picture.alt)}" src="{quote(picture.light)}">\n'
        "</picture>"
    )


def essence(text: str) -> str:
    """What it shows, however its tables are padded, its characters escaped and its lines wrapped."""
    tokens = MarkdownIt("commonmark", {"inline_definitions": True}).enable("table").parse(text)
    return json.dumps([[token.type, token.info, _content(token)] for token in tokens])


def _content(token: Token) -> str:
    if token.type == "fence":
        return "\n".join(line.rstrip() for line in token.content.splitlines() if line.strip())
    if token.type == "html_block":
        return re.sub(r"\s", "", token.content)
    addresses = [str(token.attrs[key]) for key in ("src", "href", "title") if key in token.attrs]
    if token.children is None:
        is_text = token.type in ("text", "text_special", "softbreak")
        return (token.content or " ") if is_text else f"<{token.type} {token.content} {addresses}>"
    return " ".join("".join([*addresses, *map(_content, token.children)]).split())


MARKDOWN = Syntax("markdown", _fenced, markdown_table, _picture, essence)
