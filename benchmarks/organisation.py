"""Measures how long an organisation takes to read, and how much memory.

    python benchmarks/organisation.py [FOLDER]

Generated organisations of 50 to 500 repositories, which all call one library, show whether time grows in
proportion. FOLDER holds real checkouts: looparch is timed on it beside `zizmor --offline`, from the
PATH, and should take at most half as long. Memory is the sum of all processes' shares, and needs Linux.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import looparch_diagram as looparch

LOOPARCH = [sys.executable, "-P", "-m", "looparch_diagram"]
SAMPLE = Path(__file__).parent.parent / "samples/organisation/northwind"
LIBRARY = "shared-agents"
SIZES = (50, 125, 250, 500)
TIMED_RUNS = 5


def generate(folder, size):
    """Clones of the sample's repositories, each under a name of its own, and their library."""
    kinds = sorted(path for path in SAMPLE.iterdir() if path.is_dir() and path.name != LIBRARY)
    copies = {f"{kinds[n % len(kinds)].name}-{n}": kinds[n % len(kinds)] for n in range(size - 1)}
    for name, kind in {LIBRARY: SAMPLE / LIBRARY, **copies}.items():
        clone = shutil.copytree(kind, folder / name)
        git = ["git", "-C", clone]
        subprocess.run([*git, "init", "-q", "-b", "main", "--template="], check=True)
        subprocess.run([*git, "remote", "add", "origin", f"https://github.com/northwind/{name}"], check=True)


def seconds(command):
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def in_turns(*commands):
    """Each command's median. They take turns, so that a machine's drift falls on all alike."""
    rounds = [[seconds(command) for command in commands] for _ in range(TIMED_RUNS + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def megabytes(command):
    """The most memory that the command and its children held at once, with shared pages counted once."""
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(OSError):  # A child has just ended.
                peak = max(peak, kilobytes(process.pid))
            time.sleep(0.02)
    return peak / 1024


def kilobytes(pid):
    lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
    own = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
    return own + sum(map(kilobytes, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))


def rendering(folder):
    return [*LOOPARCH, "render", folder, "-f", "json", "-o", "-"]


def generated():
    print("| Repositories | Loops | Calls followed | Seconds | ms for each | MB | Scanned file reads back |")
    print("|---|---|---|---|---|---|---|")
    for size in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            folder, scanned = Path(scratch, "northwind"), Path(scratch, "scanned.yaml")
            generate(folder, size)
            whole = looparch.load(folder)
            calls = sum(bool(loop.calls) for loop in whole.loops) - len(whole.unread)
            (taken,), peak = in_turns(rendering(folder)), megabytes(rendering(folder))
            seconds([*LOOPARCH, "scan", folder, "-o", scanned])
            same = "the same" if looparch.load(scanned) == whole else "DIFFERENT"
            figures = f"{taken:.2f} | {1000 * taken / size:.1f} | {peak:.0f}"
            print(f"| {size} | {len(whole.loops)} | {calls} | {figures} | {same} |", flush=True)


def real(folder):
    checkouts = sorted(path for path in folder.iterdir() if (path / ".github").is_dir())
    ours, theirs = in_turns(rendering(folder), ["zizmor", "--offline", "--no-exit-codes", *checkouts])
    peak = megabytes(rendering(folder))
    print(
        f"\n{len(checkouts)} checkouts, {len(os.sched_getaffinity(0))} cores: looparch {ours:.2f} s", end=""
    )
    print(f" and {peak:.0f} MB, zizmor {theirs:.2f} s, which is {ours / theirs:.2f} of its time.")


if __name__ == "__main__":
    generated()
    for name in sys.argv[1:]:
        real(Path(name))
