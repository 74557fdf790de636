"""Runs the embedded Graphviz. As a program, it reads DOT and writes the geometry as JSON."""

import json
import sys

from looparch_diagram.errors import LooparchError

# Its input closes when we die, even by a signal that runs none of our code, and it then ends Graphviz.
# It is a process, since no thread of the child runs while Graphviz works. 9 is SIGKILL, unnamed on Windows.
_WATCHDOG = "import os, sys; sys.stdin.read(); os.kill(int(sys.argv[1]), 9)"


def lay_out(source: str, may_be_slow: bool) -> dict[str, float]:
    """The height on the page of each node's centre, by name."""
    geometry = json.loads(_in_child(source) if may_be_slow else _in_process(source))
    return {node["name"]: -float(node["pos"].split(",")[1]) for node in geometry["objects"] if "pos" in node}


def _in_process(source: str) -> bytes:
    import pygraphviz

    geometry: bytes = pygraphviz.AGraph(string=source).draw(format="json0", prog="dot")
    return geometry


def _in_child(source: str) -> bytes:
    """In process, Graphviz would ignore Ctrl-C and block every thread until it is done."""
    from subprocess import DEVNULL, PIPE, Popen

    with (
        Popen([sys.executable, "-P", "-m", __name__], stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as child,
        Popen(
            [sys.executable, "-I", "-c", _WATCHDOG, str(child.pid)], stdin=PIPE, stderr=DEVNULL
        ) as watchdog,
    ):
        try:
            geometry, _ = child.communicate(source.encode())
        finally:
            child.kill()
            watchdog.kill()
    if child.returncode:
        raise LooparchError("Graphviz could not draw every link as a line", hint="use `--lines auto`")
    return geometry


if __name__ == "__main__":
    sys.stdout.buffer.write(_in_process(sys.stdin.read()))
