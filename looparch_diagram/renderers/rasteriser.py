"""Runs resvg in a child process.

In this one it would ignore Ctrl-C and block every thread until it is done, and print its panics.
"""

import json
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

import resvg_py

from looparch_diagram.errors import LooparchError

_CHILD = """
import json, signal, sys
signal.signal(signal.SIGINT, signal.SIG_DFL)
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
    command = [sys.executable, "-I", "-S", "-c", _CHILD, str(Path(resvg_py.__file__).parent.parent)]
    try:
        return subprocess.run(command, input=json.dumps(job).encode(), capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        raise LooparchError("the PNG could not be drawn; try a smaller `--scale`, or draw SVG") from error
