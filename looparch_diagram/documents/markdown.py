"""Markdown as GitHub and GitLab show it, and its dialects in MkDocs and in Docusaurus, which is MDX."""

import os
import re
from html import escape
from pathlib import Path
from urllib.parse import quote

from looparch_diagram.documents.syntax import PictureLink, Syntax
from looparch_diagram.files import existing_content
from looparch_diagram.outputs.comparing import MARKDOWN_TEXT
from looparch_diagram.renderers.markdown import portable_text
from looparch_diagram.renderers.table import markdown_table
from looparch_diagram.words import one_line

# Prettier drops the escapes from the text of an image within a link, so that text must need none.
_INLINE_MARKUP = re.compile(r"[\\`*\[\]<>]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_DOCS_FOLDER = re.compile(rb"""(?m)^docs_dir: *["']?([^"'#\r\n]*)""")
_MATERIAL = re.compile(rb"""\b(?:theme|name)["']?:\s*["']?material\b""")
# Shows one picture of a pair in MDX. It has no quotation mark, which React would escape.
_THEME_STYLE = (
    "[data-theme=dark] img[src$=gh-light-mode-only],"
    "html:not([data-theme=dark]) img[src$=gh-dark-mode-only]{display:none}"
)


def _fenced(mermaid: str) -> str:
    return f"```mermaid\n{mermaid}\n```"


def _linked_image(alt: str, path: str, fragment: str = "") -> str:
    """An image that a click opens at its full size. `path` is a URL already."""
    plain = one_line(_INLINE_MARKUP.sub(" ", alt))
    return f"[![{portable_text(plain)}]({path}{fragment})]({path})"


def _picture(picture: PictureLink) -> str:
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


def mkdocs_syntax(folder: Path, document: Path) -> Syntax | None:
    """The syntax of the MkDocs site in `folder`, if `document` is one of its pages."""
    settings = existing_content(folder / "mkdocs.yml") or existing_content(folder / "mkdocs.yaml")
    named = _DOCS_FOLDER.search(settings)
    pages = os.path.normpath(folder / (os.fsdecode(named[1].strip()) if named else "docs"))
    if not settings or not document.is_relative_to(pages):
        return None
    syntax = MKDOCS if _MATERIAL.search(settings) else _ONE_THEME
    needs = None if b"mermaid" in settings else "a custom fence for `mermaid` in mkdocs.yml"
    return syntax._replace(published=Path(pages), needs_for_mermaid=needs)


def _mkdocs_picture(picture: PictureLink) -> str:
    """Images in Markdown, since MkDocs corrects their paths for each page's address, and not HTML's."""
    if picture.dark is None:
        return _linked_image(picture.alt, quote(picture.light))
    paths = {"#only-light": picture.light, "#only-dark": picture.dark}
    return "\n".join(_linked_image(picture.alt, quote(path), theme) for theme, path in paths.items())


MKDOCS = MARKDOWN._replace(name="mkdocs", picture=_mkdocs_picture)
# Other themes would show both pictures.
_ONE_THEME = MKDOCS._replace(
    name="mkdocs, light", picture=lambda each: _mkdocs_picture(each._replace(dark=None))
)


def docusaurus_syntax(folder: Path, document: Path) -> Syntax | None:
    """MDX, if `folder` is a Docusaurus site. That reads `.md` as MDX too, but not its own README."""
    return MDX if folder != document.parent and any(folder.glob("docusaurus.config.*")) else None


def _mdx_picture(picture: PictureLink) -> str:
    """Images whose paths start with a dot, so that Docusaurus bundles their files."""

    def image(path: str, fragment: str = "") -> str:
        return _linked_image(picture.alt, quote(path if path.startswith("../") else f"./{path}"), fragment)

    if picture.dark is None:
        return image(picture.light)
    light, dark = image(picture.light, "#gh-light-mode-only"), image(picture.dark, "#gh-dark-mode-only")
    return f'<style>\n  {{"{_THEME_STYLE}"}}\n</style>\n\n{light}\n{dark}'


MDX = MARKDOWN._replace(name="mdx", picture=_mdx_picture)
