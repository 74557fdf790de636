"""Tells which kind of document holds a marker, and which site it belongs to."""

import os
from pathlib import Path

from looparch_diagram.documents.markdown import MARKDOWN, MDX, MKDOCS, docusaurus_syntax, mkdocs_syntax
from looparch_diagram.documents.sphinx import MYST, myst_syntax, rst_syntax
from looparch_diagram.documents.syntax import (
    HTML_COMMENT,
    MDX_COMMENT,
    RST_COMMENT,
    Comment,
    Syntax,
)
from looparch_diagram.files import repository_root

# What a marker's `--syntax` may name. reStructuredText is told by its markers.
DIALECTS = {syntax.name: syntax for syntax in (MARKDOWN, MKDOCS, MYST, MDX)}
_SITES = (mkdocs_syntax, myst_syntax, docusaurus_syntax)


def comments_of(document: Path) -> tuple[Comment, ...]:
    """The comments that a marker may be, the usual one first. Docusaurus takes both kinds in any file."""
    suffix = document.suffix.lower()
    if suffix in (".rst", ".rest"):
        return (RST_COMMENT,)
    return (MDX_COMMENT, HTML_COMMENT) if suffix == ".mdx" else (HTML_COMMENT, MDX_COMMENT)


def syntax_of(document: Path, comment: Comment, chosen: str | None) -> Syntax:
    """A marker's syntax: by its own form, or else by the settings of the document's nearest site."""
    document = Path(os.path.realpath(document))
    root = repository_root(document.parent)
    folders = [folder for folder in document.parents if root is None or folder.is_relative_to(root)]
    if comment == RST_COMMENT:
        return rst_syntax(folders)
    if chosen:
        return DIALECTS[chosen]
    if comment == MDX_COMMENT or document.suffix.lower() == ".mdx":
        return MDX
    sites = (site(folder, document) for folder in folders for site in _SITES)
    return next(filter(None, sites), MARKDOWN)
