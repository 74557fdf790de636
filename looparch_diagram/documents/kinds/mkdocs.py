"""MkDocs, with the Material theme."""

import os
import re
from pathlib import Path
from urllib.parse import quote

from looparch_diagram.documents.kinds.markdown import MARKDOWN, linked_image
from looparch_diagram.documents.kinds.syntax import Picture, Syntax
from looparch_diagram.files import existing_content

_DOCS_FOLDER = re.compile(rb"""(?m)^docs_dir: *["']?([^"'#\r\n]*)""")
_MATERIAL = re.compile(rb"""\b(?:theme|name)["']?:\s*["']?material\b""")


def site_syntax(folder: Path, document: Path) -> Syntax | None:
    """If `folder` is the root of a site that `document` is a page of."""
    settings = existing_content(folder / "mkdocs.yml") or existing_content(folder / "mkdocs.yaml")
    named = _DOCS_FOLDER.search(settings)
    pages = os.path.normpath(folder / (os.fsdecode(named[1].strip()) if named else "docs"))
    if not settings or not document.is_relative_to(pages):
        return None
    syntax = MKDOCS if _MATERIAL.search(settings) else _ONE_THEME
    needs = None if b"mermaid" in settings else "a custom fence for `mermaid` in mkdocs.yml"
    return syntax._replace(published=Path(pages), needs_for_mermaid=needs)


def _picture(picture: Picture) -> str:
    """MkDocs corrects the paths of Markdown's images for each page's address, but not those of HTML's."""
    if picture.dark is None:
        return linked_image(picture.alt, quote(picture.light))
    paths = {"#only-light": picture.light, "#only-dark": picture.dark}
    return "\n".join(linked_image(picture.alt, quote(path), theme) for theme, path in paths.items())


MKDOCS = MARKDOWN._replace(name="mkdocs", picture=_picture)
# Other themes would show both pictures.
_ONE_THEME = MKDOCS._replace(name="mkdocs, light", picture=lambda each: _picture(each._replace(dark=None)))
