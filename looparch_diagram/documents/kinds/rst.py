"""reStructuredText, as Sphinx reads it."""

import re
from collections.abc import Iterable
from pathlib import Path

from looparch_diagram.documents.kinds import sphinx
from looparch_diagram.documents.kinds.syntax import MARGIN, Enclosure, Picture, Syntax
from looparch_diagram.outputs.comparing import RST_TEXT
from looparch_diagram.sheet.table import Table
from looparch_diagram.words import one_line

# Inline markup, what starts a link or a literal block, what Sphinx would make typographic, and a list's mark.
_MEANINGFUL = re.compile(r"""[\\*`_|@'"]|:(?![\d ])|-(?=-)|\.(?=\.)|^[^\w\s]|^\w(?=\w*[.)](?: |$))""")
# A paragraph that ends in two colons, or a directive whose content is not reStructuredText.
_OPENS_LITERAL = re.compile(
    rf"(?>{MARGIN})(?:\.\. +(?:code|code-block|sourcecode|parsed-literal|raw)::|(?!\.\. ).*::$)"
)
_FIELD = re.compile(rf"(?>{MARGIN}):[^:]+: ")


def site_syntax(folder: Path, _document: Path) -> Syntax | None:
    settings = sphinx.settings_in(folder)
    return sphinx.for_site(RST, settings) if settings else None


def enclosed_lines(lines: list[str]) -> dict[int, Enclosure]:
    """The lines of literal blocks, by their indexes."""
    enclosed: dict[int, Enclosure] = {}
    opened_at, starts_a_field = None, False
    for index, written in enumerate(lines):
        line = written.expandtabs().rstrip()
        if opened_at is not None and not line[: opened_at + 1].strip():
            enclosed[index] = "example"
            if starts_a_field and line:
                # A field's text may go on at any depth, so the block ends left of its own first line.
                opened_at, starts_a_field = len(line) - len(line.lstrip()) - 1, False
        else:
            opening = _OPENS_LITERAL.match(line)
            opened_at = opening.end("margin") if opening else None
            starts_a_field = _FIELD.match(line) is not None
    return enclosed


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
        _directive(f"image:: {path}", [f":alt: {picture.alt}", *options])
        for path, options in sphinx.images(picture)
    )


RST = Syntax("rst", _diagram, _table, _picture, RST_TEXT)
