"""The SVG as one page of PDF with real text, through the `pdf` extra."""

import json
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from pathlib import Path
from shutil import copyfile
from tempfile import TemporaryDirectory
from typing import Any

from looparch_diagram.errors import LooparchError, MissingExtraError
from looparch_diagram.processes import python_output
from looparch_diagram.renderers import svg
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.lettering import lettered, size_of
from looparch_diagram.words import one_line

# It imports no package, so Typst makes no request. Users' text reaches it only as data.
_DOCUMENT = """
#set document(title: sys.inputs.title, date: none)
#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(sys.inputs.svg), format: "svg", width: float(sys.inputs.width) * 1pt)
"""
_CHILD = """
import json, sys, typst
job = json.load(sys.stdin)
sys.stdout.buffer.write(typst.compile(job.pop("document").encode(), **job))
"""
_POINTS_PER_PIXEL = 0.75
# Acrobat shows no page with a longer side.
_MOST_POINTS = 14_400


def render(drawing: Drawing[Any]) -> bytes:
    if find_spec("typst") is None:
        raise MissingExtraError("a PDF", "pdf")
    picture = svg.render(drawing).decode()
    width, height = size_of(picture)
    scale = min(_POINTS_PER_PIXEL, _MOST_POINTS / max(width, height))
    drawing.progress("Typesetting", 0, 1)
    text = lettered(picture, keep_text=True)
    text.warn_of_missing("PDF")
    inputs = {"title": one_line(drawing.sheet.heading.title), "svg": text.svg, "width": f"{width * scale:f}"}
    return _compiled(inputs, text.font_files)


def _compiled(inputs: Mapping[str, str], font_files: Iterable[Path]) -> bytes:
    # Typst takes only folders of fonts, and no font but those that we chose may have a say.
    with TemporaryDirectory() as folder:
        for index, font in enumerate(font_files):
            copyfile(font, Path(folder, f"{index}{font.suffix}"))
        job = {
            "document": _DOCUMENT,
            "sys_inputs": inputs,
            "root": folder,
            "font_paths": [folder],
            "ignore_system_fonts": True,
            "pdf_tags": False,
        }
        pdf = python_output(["-P", "-c", _CHILD], json.dumps(job).encode())
    if pdf is None:
        raise LooparchError("the PDF could not be drawn", hint="narrow the view, or draw SVG")
    return pdf
