"""The two syntaxes of Sphinx: MyST, which is Markdown, and reStructuredText."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from looparch_diagram.documents.markdown import MARKDOWN
from looparch_diagram.documents.syntax import (
    PictureLink,
    Syntax,
)
from looparch_diagram.files import existing_content
from looparch_diagram.outputs.comparing import RST_TEXT
from looparch_diagram.sheet.table import Table
from looparch_diagram.words import one_line

# These themes have a dark mode, and show an image of the class `only-dark` in it alone.
_SWITCHING_THEME = re.compile(rb"(?m)^html_theme\W+(?:furo|pydata_sphinx_theme|sphinx_book_theme)\b")
# Inline markup, what starts a link or a literal block, what Sphinx would make typographic, and a list's mark.
_MEANINGFUL = re.compile(r"""[\\*`_|@'"]|:(?![\d ])|-(?=-)|\.(?=\.)|^[^\w\s]|^\w(?=\w*[.)](?: |$))""")


def myst_syntax(folder: Path, _document: Path) -> Syntax | None:
    """MyST, if `folder` is a Sphinx site that reads it. The settings are a program, so are only searched."""
    settings = existing_content(folder / "conf.py")
    return _for_site(MYST, settings) if b"myst" in settings else None


def rst_syntax(folders: Iterable[Path]) -> Syntax:
    """reStructuredText, for the nearest Sphinx site if there is one."""
    return _for_site(_RST, next(filter(None, (existing_content(each / "conf.py") for each in folders)), b""))


def _for_site(syntax: Syntax, settings: bytes) -> Syntax:
    if settings and b"mermaid" not in settings:
        syntax = syntax._replace(needs_for_mermaid="the extension `sphinxcontrib.mermaid` in conf.py")
    if _SWITCHING_THEME.search(settings):
        return syntax
    # Any other theme would show both pictures.
    return syntax._replace(
        name=f"{syntax.name}, light", picture=lambda picture: syntax.picture(picture._replace(dark=None))
    )


def _images(picture: PictureLink) -> list[tuple[str, list[str]]]:
    """Each path, with its options but for `alt`. Sphinx links an image with a width to its full size."""
    if picture.dark is None:
        return [(_escaped(picture.light), [":width: 100%"])]
    paths = {"only-light": picture.light, "only-dark": picture.dark}
    return [(_escaped(path), [f":class: {theme}", ":width: 100%"]) for theme, path in paths.items()]


def _escaped(path: str) -> str:
    """The path with its spaces escaped, since docutils drops any other from an address."""
    return path.replace(" ", r"\ ")


def _myst_diagram(mermaid: str) -> str:
    """The directive. Without its blank line, MyST would take the diagram's front matter for options."""
    return f"```{{mermaid}}\n\n{mermaid}\n```"


def _myst_picture(picture: PictureLink) -> str:
    alt = f":alt: {json.dumps(picture.alt, ensure_ascii=False)}"
    blocks = ([f"```{{image}} {path}", alt, *options, "```"] for path, options in _images(picture))
    return "\n\n".join(map("\n".join, blocks))


MYST = MARKDOWN._replace(name="myst", diagram=_myst_diagram, picture=_myst_picture)


def _directive(first_line: str, lines: Iterable[str]) -> str:
    return "\n".join([f".. {first_line}", *(f"   {line}" for line in lines)])


def _rst_diagram(mermaid: str) -> str:
    return _directive("mermaid::", ["", *mermaid.split("\n")])


def _rst_table(table: Table) -> str:
    rows = (table.headings, *table.rows)
    cells = (
        f"{' ' if column else '*'} - {_rst_text(cell)}" for row in rows for column, cell in enumerate(row)
    )
    listing = _directive("list-table::", [":header-rows: 1", "", *cells])
    return f"{_rst_text(table.caption)}\n\n{listing}" if table.caption else listing


def _rst_text(text: str) -> str:
    return _MEANINGFUL.sub(r"\\\g<0>", one_line(text))


def _rst_picture(picture: PictureLink) -> str:
    return "\n\n".join(
        _directive(f"image:: {path}", [f":alt: {picture.alt}", *options])
        for path, options in _images(picture)
    )


_RST = Syntax("rst", _rst_diagram, _rst_table, _rst_picture, RST_TEXT)
