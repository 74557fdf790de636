"""reStructuredText, as Sphinx reads it."""

import re
from collections.abc import Iterable
from pathlib import Path

from looparch_diagram.outputs.documents import sphinx
from looparch_diagram.outputs.documents.syntax import Picture, Syntax
from looparch_diagram.renderers.table import Table
from looparch_diagram.words import one_line

# Inline markup, what starts a link or a literal block, what Sphinx would make typographic, and a list's mark.
_MEANINGFUL = re.compile(r"""[\\*`_|@'"]|:(?![\d ])|-(?=-)|\.(?=\.)|^[^\w\s]|^\w(?=\w*[.)](?: |$))""")
# A paragraph that ends in two colons, or a directive whose content is not reStructuredText.
_OPENS_LITERAL = re.compile(
    r"\s*(?:\.\. +(?:code|code-block|sourcecode|parsed-literal|raw)::|(?!\.\. )\S.*::$|::$)"
)


def site_syntax(folder: Path, _document: Path) -> Syntax | None:
    settings = sphinx.settings_in(folder)
    return sphinx.for_theme(RST, settings) if settings else None


def literal_lines(lines: list[str]) -> set[int]:
    """The indexes of the lines where a marker is only an example."""
    found, opened_at = set(), None
    for index, line in enumerate(lines):
        indentation = len(line) - len(line.lstrip())
        if opened_at is not None and (indentation > opened_at or not line.strip()):
            found.add(index)
        else:
            opened_at = indentation if _OPENS_LITERAL.match(line.rstrip()) else None
    return found


def _directive(first_line: str, lines: Iterable[str]) -> str:
    return "\n".join([f".. {first_line}", *(f"   {line}" for line in lines)])


def _diagram(mermaid: str) -> str:
    return _directive("mermaid::", ["", *mermaid.split("\n")])


def _table(table: Table) -> str:
    rows = (table.headings, *table.rows)
    cells = (f"{' ' if column else '*'} - {_text(cell)}" for row in rows for column, cell in enumerate(row))
    listing = _directive("list-table::", [":header-rows: 1", "", *cells])
    return f"{_text(table.caption)}\n\n{listing}" if table.caption else listing


def _text(text: str) -> str:
    return _MEANINGFUL.sub(r"\\\g<0>", one_line(text))


def _picture(picture: Picture) -> str:
    return "\n\n".join(
        _directive("image:: " + path.replace(" ", r"\ "), [f":alt: {picture.alt}", *options])
        for path, options in sphinx.images(picture)
    )


RST = Syntax("rst", _diagram, _table, _picture, essence=lambda text: " ".join(text.split()))
