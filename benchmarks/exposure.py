"""Times whole runs of `looparch exposure` on 1,000 loops, and prints a Markdown table.

python benchmarks/exposure.py [LOOPS]
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from companies import as_yaml, chain, company, dense
from speed import measure

RUNS = 3
FORMATS = ("text", "markdown", "json")


def marked(architecture, seed=1):
    """A tenth of the systems untrusted and a quarter sensitive; a fifth of the loops gated, and some open."""
    dice = random.Random(seed)
    systems = architecture["systems"]
    for mark, share in (("untrusted", 0.1), ("sensitive", 0.25)):
        for system in dice.sample(systems, max(1, round(share * len(systems)))):
            system[mark] = True
    for loop in architecture["loops"]:
        if dice.random() < 0.2:
            loop["approval"] = "the team's lead"
        loop["startedBy"] = "anyone" if dice.random() < 0.05 else "members"
    return architecture


def exposed_chain(loops):
    """The longest output: every loop ends a way, and each way passes all the loops before it."""
    architecture = chain(loops)
    first, *others = architecture["systems"]
    first["untrusted"] = True
    for system in others:
        system["sensitive"] = True
    return architecture


CASES = {
    "company": lambda loops: marked(company(loops)),
    "dense": lambda loops: marked(dense(loops)),
    "chain": exposed_chain,
}


def row(name, loops, folder):
    path = folder / f"{name}.looparch.yaml"
    path.write_text(as_yaml(CASES[name](loops)), encoding="utf-8")
    command = [sys.executable, "-P", "-m", "looparch_diagram", "exposure", path, "-f"]
    results = {form: [measure([*command, form]) for _ in range(RUNS)] for form in FORMATS}
    times = [f"{statistics.median(seconds for seconds, _ in runs):.2f} s" for runs in results.values()]
    peak = max(megabytes for runs in results.values() for _, megabytes in runs)
    found = json.loads(subprocess.run([*command, "json"], capture_output=True, check=True).stdout)
    return [name, f"{len(found):,}", *times, f"{peak:.0f} MB"]


if __name__ == "__main__":
    print("| Graph | Exposures | Text | Markdown | JSON | Peak memory |")
    print("|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for case in CASES:
            print(
                "|",
                " | ".join(row(case, int(sys.argv[1]) if sys.argv[1:] else 1000, Path(scratch))),
                "|",
                flush=True,
            )
