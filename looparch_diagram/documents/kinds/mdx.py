"""MDX, as Docusaurus reads it."""

from pathlib import Path
from urllib.parse import quote

from looparch_diagram.documents.kinds.markdown import MARKDOWN, linked_image
from looparch_diagram.documents.kinds.syntax import Picture, Syntax

# It has no quotation mark, which React would escape.
_STYLE = (
    "[data-theme=dark] img[src$=gh-light-mode-only],"
    "html:not([data-theme=dark]) img[src$=gh-dark-mode-only]{display:none}"
)


def site_syntax(folder: Path, document: Path) -> Syntax | None:
    """If `folder` is the root of a site. Docusaurus reads `.md` as MDX too, but not the site's own README."""
    return MDX if folder != document.parent and any(folder.glob("docusaurus.config.*")) else None


def _picture(picture: Picture) -> str:
    """Docusaurus bundles the file of a Markdown image or link whose path starts with a dot."""

    def image(path: str, fragment: str = "") -> str:
        return linked_image(picture.alt, quote(path if path.startswith("../") else f"./{path}"), fragment)

    if picture.dark is None:
        return image(picture.light)
    light, dark = image(picture.light, "#gh-light-mode-only"), image(picture.dark, "#gh-dark-mode-only")
    return f'<style>\n  {{"{_STYLE}"}}\n</style>\n\n{light}\n{dark}'


MDX = MARKDOWN._replace(name="mdx", picture=_picture)
