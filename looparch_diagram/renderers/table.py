"""The table as Markdown."""

from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.markdown import portable_text
from looparch_diagram.renderers.templating import fill
from looparch_diagram.sheet.table import Table


def render(drawing: Drawing[Table]) -> bytes:
    return markdown_table(drawing.sheet).encode()


def markdown_table(table: Table) -> str:
    return fill("table.md.j2", portable_text, **table._asdict())
