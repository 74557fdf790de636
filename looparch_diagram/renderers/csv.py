"""The inventory as CSV that a spreadsheet opens rightly."""

import csv
import io
import re

from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.sheet.table import Table
from looparch_diagram.words import one_line

# Where a formula could start. In many countries a spreadsheet also starts a cell after a semicolon.
_FORMULA = re.compile(r'(?:^|(?<=;))(?=[\s"]*[=+\-@＝＋－＠])')


def render(drawing: Drawing[Table]) -> bytes:
    text = io.StringIO()
    rows = ([_FORMULA.sub("'", one_line(cell)) for cell in row] for row in drawing.sheet.rows)
    csv.writer(text).writerows([drawing.sheet.headings, *rows])
    # Without a byte order mark, Excel takes the file for Windows-1252.
    return text.getvalue().encode("utf-8-sig")
