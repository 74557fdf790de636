"""Runs the embedded Graphviz. As a program, it reads DOT and writes the geometry as JSON."""

import json
import sys

from looparch_diagram.errors import LooparchError


def lay_out(source: str, may_be_slow: bool) -> dict[str, float]:
    """The height on the page of each node's centre, by name."""
    geometry = json.loads(_in_child(source) if may_be_slow else _in_process(source))
    return {node["name"]: -float(node["pos"].split(",")[1]) for node in geometry["objects"] if "pos" in node}


def _in_process(source: str) -> bytes:
    import pygraphviz

    geometry: bytes = pygraphviz.AGraph(string=source).draw(format="json0", prog="dot")
    return geometry


def _in_child(source: str) -> bytes:
    from looparch_diagram.processes import python_output

    geometry = python_output(["-P", "-m", __name__], source.encode())
    if geometry is None:
        raise LooparchError("Graphviz could not draw every link as a line", hint="use `--lines auto`")
    return geometry


if __name__ == "__main__":
    sys.stdout.buffer.write(_in_process(sys.stdin.read()))
