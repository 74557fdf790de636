"""Turns an SVG that nobody vouches for into pixels."""

import base64
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from looparch_diagram.icons.icon import SIDE, IconError

# resvg opens any file that a document names, but none for a document that is itself an embedded image.
_WRAPPER = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}">'
    '<image width="{side}" height="{side}" href="data:image/svg+xml;base64,{image}"/></svg>'
)

# A small SVG can keep resvg busy for minutes, or overflow its stack, and a thread cannot be stopped.
# faulthandler's watchdog ends the child even if its parent has gone by then.
_CHILD = """
import faulthandler, sys
seconds, packages = sys.argv[1:]
faulthandler.dump_traceback_later(float(seconds), exit=True)
sys.path.append(packages)
from resvg_py import svg_to_bytes
sys.stdout.buffer.write(svg_to_bytes(sys.stdin.read(), dpi=96, skip_system_fonts=True))
"""

# resvg leaves out the text of an embedded image, which would turn a lettered tile into a blank one.
_TEXT = re.compile(rb"<text[\s>]")


def rasterised(svg: bytes, seconds: float) -> bytes:
    """A square PNG, which is blank if the SVG is malformed."""
    if _TEXT.search(svg):
        raise IconError("is an SVG with text that is not converted to paths")
    wrapper = _WRAPPER.format(side=SIDE, image=base64.b64encode(svg).decode())
    # Without `site`, Python starts in a third of the time.
    command = [sys.executable, "-I", "-S", "-c", _CHILD, str(seconds), _home_of("resvg_py")]
    try:
        child = subprocess.run(command, input=wrapper.encode(), capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise IconError("is an SVG too complex to draw") from error
    return child.stdout


def _home_of(package: str) -> str:
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise IconError(f"cannot be drawn without the package {package}")
    return str(Path(spec.origin).parents[1])
