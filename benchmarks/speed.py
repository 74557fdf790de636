"""Times whole processes to SVG, ours beside the peers', and prints Markdown tables.

python benchmarks/speed.py [CASE...]
"""

import compileall
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from companies import chain, company, dense
from peers import commands, write_with_icons

import looparch_diagram

EVERY_TOOL = ("looparch", "looparch-all", "d2", "mermaid", "dot")
OURS = EVERY_TOOL[:2]
# The graph, how many runs each tool gets, and the tools.
CASES = {
    "5": (lambda: company(5), 15, EVERY_TOOL),
    "30": (lambda: company(30), 15, EVERY_TOOL),
    "300": (lambda: company(300), 3, EVERY_TOOL),
    "1000": (lambda: company(1000), 1, EVERY_TOOL),
    "3000": (lambda: company(3000), 3, OURS),
    "dense": (dense, 3, OURS),
    "chain": (chain, 3, OURS),
}
PATIENCE_SECONDS = 120


def measure(command) -> tuple[float, float] | str:
    """Seconds and peak megabytes, or why there are none."""
    start = time.perf_counter()
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True
    )
    alarm = threading.Timer(PATIENCE_SECONDS, os.killpg, (process.pid, signal.SIGKILL))
    alarm.start()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    alarm.cancel()
    if status:
        return f"over {PATIENCE_SECONDS} s" if seconds >= PATIENCE_SECONDS else f"refuses in {seconds:.1f} s"
    return seconds, usage.ru_maxrss / 1024


def row(name: str, folder: Path) -> list[str]:
    make, runs, tools = CASES[name]
    ready = commands(write_with_icons(make(), folder), folder)
    results = {tool: [] for tool in tools if ready[tool]}
    # The tools take turns, so that a slow moment on the machine falls on all alike.
    for _ in range(runs):
        for tool, found in results.items():
            if not (found and isinstance(found[-1], str)):
                found.append(measure(ready[tool]))
    cells = dict.fromkeys(EVERY_TOOL, "not run") | {tool: "refuses" for tool in tools if not ready[tool]}
    for tool, found in results.items():
        failed = isinstance(found[-1], str)
        cells[tool] = found[-1] if failed else f"{statistics.median(seconds for seconds, _ in found):.2f} s"
    return [name, *cells.values(), f"{max(megabytes for _, megabytes in results['looparch']):.0f} MB"]


if __name__ == "__main__":
    # pip compiles what it installs; an editable install may not have been.
    compileall.compile_dir(Path(looparch_diagram.__file__).parent, quiet=1)
    print("| Loops | looparch | `--lines all` | D2 (ELK) | mermaid-cli | dot | Our peak memory |")
    print("|---" * 7 + "|")
    for case in sys.argv[1:] or CASES:
        with tempfile.TemporaryDirectory() as scratch:
            print("|", " | ".join(row(case, Path(scratch))), "|", flush=True)
