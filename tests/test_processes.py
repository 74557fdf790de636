"""A child process ends with the command."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import DEMO, write


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals and named pipes")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_the_rasteriser_ends_with_the_command(name):
    """Its stand-in holds a pipe open for as long as it lives, and says so if it outlives the command."""
    child = (
        "import sys, time; sys.stdin.read(); pipe = open('pipe', 'w'); "
        "time.sleep(20); pipe.write('still here'); pipe.close()"
    )
    script = (
        "from looparch_diagram import cli; from looparch_diagram.renderers import png; "
        f"png._CHILD = {child!r}; cli.run()"
    )
    os.mkfifo("pipe")
    call = [sys.executable, "-c", script, "render", write(DEMO), "-o", "a.png"]
    with subprocess.Popen(call) as command, Path("pipe").open() as pipe:
        command.send_signal(getattr(signal, name))
        assert pipe.read() == ""
