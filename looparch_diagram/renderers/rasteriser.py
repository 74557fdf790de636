"""Runs resvg in a child process, which also keeps its panics off the terminal."""

import json
from collections.abc import Iterable
from pathlib import Path

import resvg_py

from looparch_diagram.errors import LooparchError
from looparch_diagram.processes import python_output

_CHILD = """
import json, sys
sys.path.append(sys.argv[1])
from resvg_py import svg_to_bytes
sys.stdout.buffer.write(svg_to_bytes(**json.load(sys.stdin)))
"""


def rasterise(picture: str, width: int, font_files: Iterable[Path]) -> bytes:
    job = {
        "svg_string": picture,
        "width": width,
        "dpi": 96,
        "font_files": list(map(str, font_files)),
        "skip_system_fonts": True,
    }
    # Without `site`, Python starts in a third of the time.
    arguments = ["-I", "-S", "-c", _CHILD, str(Path(resvg_py.__file__).parent.parent)]
    png = python_output(arguments, json.dumps(job).encode())
    if png is None:
        raise LooparchError("the PNG could not be drawn", hint="try a smaller `--scale`, or draw SVG")
    return png
