"""Runs a native library in a child process that ends when we do.

In this process the library would ignore Ctrl-C and block every thread until it is done.
"""

import sys
from collections.abc import Sequence
from subprocess import DEVNULL, PIPE, Popen

# Its input closes when we die, even by a signal that runs none of our code, and it then ends the child.
# It is a process, since no thread of the child runs while it works. 9 is SIGKILL, unnamed on Windows.
_WATCHDOG = "import os, sys; sys.stdin.read(); os.kill(int(sys.argv[1]), 9)"


def python_output(arguments: Sequence[str], given: bytes) -> bytes | None:
    """What Python writes when it runs with these arguments and reads `given`; `None` if it fails."""
    with (
        Popen([sys.executable, *arguments], stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as child,
        Popen(
            [sys.executable, "-I", "-S", "-c", _WATCHDOG, str(child.pid)], stdin=PIPE, stderr=DEVNULL
        ) as watchdog,
    ):
        try:
            output, _ = child.communicate(given)
        finally:
            child.kill()
            watchdog.kill()
    return None if child.returncode else output
