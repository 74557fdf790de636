"""Runs the embedded Graphviz. As a program, it reads DOT and writes the geometry as JSON."""

import json
import sys

from looparch_diagram.errors import LooparchError


def lay_out(source: str, may_be_slow: bool) -> dict[str, float]:
    """The height on the page of each node's middle, by name."""
    geometry = json.loads(_in_child(source) if may_be_slow else _in_process(source))
    return {node["name"]: -float(node["pos"].split(",")[1]) for node in geometry["objects"] if "pos" in node}


def _in_process(source: str) -> bytes:
    import pygraphviz

    geometry: bytes = pygraphviz.AGraph(string=source).draw(format="json0", prog="dot")
    return geometry


def _in_child(source: str) -> bytes:
    """In process, Graphviz would ignore Ctrl-C and block every thread until it is done."""
    import subprocess

    command = [sys.executable, "-P", "-m", __name__]
    child = subprocess.run(command, input=source.encode(), capture_output=True, check=False)
    if child.returncode:
        raise LooparchError("Graphviz could not draw every link as a line; use `--lines auto`")
    return child.stdout


if __name__ == "__main__":
    import signal

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.stdout.buffer.write(_in_process(sys.stdin.read()))
