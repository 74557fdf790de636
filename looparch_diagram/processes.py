"""Runs a native library in a child process that ends when we do.

In this process the library would ignore Ctrl-C and block every thread until it is done.
"""

import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired

# Its input closes when we die, even by a signal that runs none of our code, and it then ends the child.
# It is a process, since no thread of the child runs while it works. 9 is SIGKILL, unnamed on Windows.
_WATCHDOG = "import os, sys; sys.stdin.read(); os.kill(int(sys.argv[1]), 9)"


def python_output(arguments: Sequence[str], given: bytes, seconds: float | None = None) -> bytes | None:
    """What Python writes when it runs with these arguments and reads `given`; `None` if it fails."""
    with (
        Popen([sys.executable, *arguments], stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as child,
        Popen(
            [sys.executable, "-I", "-S", "-c", _WATCHDOG, str(child.pid)], stdin=PIPE, stderr=DEVNULL
        ) as watchdog,
    ):
        try:
            output, _ = child.communicate(given, seconds)
        except TimeoutExpired:
            return None
        finally:
            child.kill()
            watchdog.kill()
    return None if child.returncode else output


def resvg_output(program: Sequence[str], given: bytes, seconds: float | None = None) -> bytes | None:
    """As `python_output`, for a program that needs only resvg_py. Its last argument is that package's place.

    Without `site`, Python starts in a third of the time.
    """
    package = find_spec("resvg_py")
    assert package and package.origin
    return python_output(["-I", "-S", *program, str(Path(package.origin).parents[1])], given, seconds)
