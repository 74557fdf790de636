"""Times whole processes, ours beside the peers', and prints Markdown tables.

python benchmarks/speed.py [CASE...]

The case `other` is the second table: our own other inputs and outputs.
"""

import compileall
import os
import signal
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from companies import as_yaml, chain, company, dense
from peers import commands, write_with_icons

import looparch_diagram

EVERY_TOOL = ("looparch", "looparch-all", "d2", "mermaid", "dot")
OURS = EVERY_TOOL[:2]
# The graph, how many runs each tool gets, and the tools.
CASES = {
    "5": (lambda: company(5), 15, EVERY_TOOL),
    "30": (lambda: company(30), 15, EVERY_TOOL),
    "100": (lambda: company(100), 3, EVERY_TOOL),
    "300": (lambda: company(300), 3, EVERY_TOOL),
    "1000": (lambda: company(1000), 1, EVERY_TOOL),
    "3000": (lambda: company(3000), 3, OURS),
    "dense": (dense, 3, OURS),
    "chain": (chain, 3, OURS),
}
PATIENCE_SECONDS = 120


# A child's peak memory starts at its parent's, so a bare Python starts the command and reports on it.
_LAUNCHER = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(status, time.perf_counter() - start, usage.ru_maxrss / 1024)
"""


def measure(command) -> tuple[float, float] | str:
    """Seconds and peak megabytes, or why there are none."""
    launcher = [sys.executable, "-I", "-S", "-c", _LAUNCHER, *command]
    with subprocess.Popen(launcher, stdout=subprocess.PIPE, start_new_session=True) as process:
        try:
            status, seconds, megabytes = map(float, process.communicate(timeout=PATIENCE_SECONDS)[0].split())
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            return f"over {PATIENCE_SECONDS} s"
    return f"refuses in {seconds:.1f} s" if status else (seconds, megabytes)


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


def in_parts(architecture: dict, folder: Path, parts: int) -> Path:
    """The root of a company whose loops are shared out among that many files."""
    (folder / "teams").mkdir()
    for number in range(parts):
        part = {"loops": architecture["loops"][number::parts]}
        (folder / f"teams/{number}.yaml").write_text(as_yaml(part), encoding="utf-8")
    root = {key: value for key, value in architecture.items() if key != "loops"}
    (folder / "root.yaml").write_text(as_yaml(root | {"include": ["teams/*.yaml"]}), encoding="utf-8")
    return folder / "root.yaml"


def other_rows(folder: Path, runs: int = 5) -> list[list[str]]:
    small, thousand = write_with_icons(company(30), folder / "small"), company(1000)
    whole = write_with_icons(thousand, folder)
    jobs = {
        "30 loops to PNG": (small, "a.png"),
        "30 loops to PNG, `--scale 1`": (small, "a.png", "--scale", "1"),
        "30 loops to SVG, `--fit page`": (small, "a.svg", "--fit", "page"),
        "30 loops to Mermaid, `--fit page`": (small, "a.mmd", "--fit", "page"),
        "1,000 loops in one file, to SVG": (whole, "b.svg", "--view", "flow"),
        "1,000 loops in 100 files, to SVG": (in_parts(thousand, folder, 100), "b.svg", "--view", "flow"),
        "1,000 loops to an overview": (whole, "b.svg", "--view", "overview"),
        "1,000 loops to a map, their default": (whole, "b.svg"),
    }
    render = [Path(sys.executable).with_name("looparch"), "render", "--force", "--offline"]
    times = {job: [] for job in jobs}
    for _ in range(runs):
        for job, (source, name, *options) in jobs.items():
            seconds, _ = measure([*render, source, "-o", folder / name, *options])
            times[job].append(seconds)
    return [[job, f"{statistics.median(seconds):.2f} s"] for job, seconds in times.items()]


if __name__ == "__main__":
    # pip compiles what it installs; an editable install may not have been.
    compileall.compile_dir(Path(looparch_diagram.__file__).parent, quiet=1)
    cases = sys.argv[1:] or [*CASES, "other"]
    print("| Loops | looparch | `--lines all` | D2 (ELK) | mermaid-cli | dot | Our peak memory |")
    print("|---" * 7 + "|")
    for case in (case for case in cases if case != "other"):
        with tempfile.TemporaryDirectory() as scratch:
            print("|", " | ".join(row(case, Path(scratch))), "|", flush=True)
    if "other" in cases:
        print("\n| Job | Time |\n|---|---|")
        with tempfile.TemporaryDirectory() as scratch:
            for cells in other_rows(Path(scratch)):
                print("|", " | ".join(cells), "|")
