"""The kinds of document that hold markers, one module for each, and how a document's kind is told."""

import os
from pathlib import Path

from looparch_diagram.documents.kinds import mdx, mkdocs, myst, rst, sphinx
from looparch_diagram.documents.kinds.markdown import MARKDOWN
from looparch_diagram.documents.kinds.syntax import HTML_COMMENT, MDX_COMMENT, RST_COMMENT, Comment, Syntax
from looparch_diagram.files import repository_root

# What a marker's `--syntax` may name. reStructuredText is told by its markers.
DIALECTS = {syntax.name: syntax for syntax in (MARKDOWN, mkdocs.MKDOCS, myst.MYST, mdx.MDX)}


def comments_of(document: Path) -> tuple[Comment, ...]:
    """Those that a marker may be, the usual one first. Docusaurus takes both of Markdown's in any file."""
    suffix = document.suffix.lower()
    if suffix in (".rst", ".rest"):
        return (RST_COMMENT,)
    return (MDX_COMMENT, HTML_COMMENT) if suffix == ".mdx" else (HTML_COMMENT, MDX_COMMENT)


def syntax_of(document: Path, comment: Comment, chosen: str | None) -> Syntax:
    """By the marker's own form, or else by the settings of the nearest site that the document belongs to."""
    document = Path(os.path.realpath(document))
    root = repository_root(document.parent)
    folders = [folder for folder in document.parents if root is None or folder.is_relative_to(root)]
    if comment == RST_COMMENT:
        sites = (rst.site_syntax(folder, document) for folder in folders)
        return next(filter(None, sites), sphinx.for_site(rst.RST, settings=b""))
    if chosen:
        return DIALECTS[chosen]
    if comment == MDX_COMMENT or document.suffix.lower() == ".mdx":
        return mdx.MDX
    sites = (kind.site_syntax(folder, document) for folder in folders for kind in (mkdocs, myst, mdx))
    return next(filter(None, sites), MARKDOWN)
