"""Checks what looparch reads from real repositories against their locks and a second reader's labels.

    python benchmarks/repositories.py FOLDER

FOLDER holds checkouts. repository_labels.yaml names the thirteen that have labels, with their commits.
It prints a Markdown table and then each disagreement. Nothing of a checkout is run or changed.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import yaml

from looparch_diagram.project.reader import read_project
from looparch_diagram.read.filesystem import Disk
from looparch_diagram.sources.gh_aw.definition import read_markdown, with_imports
from looparch_diagram.sources.gh_aw.outputs import outputs_of_source
from looparch_diagram.sources.github import reader
from looparch_diagram.sources.github.folder import WORKFLOWS, Folder
from looparch_diagram.sources.workspace import Checkout, Workspace

LABELS = yaml.safe_load(Path(__file__).with_name("repository_labels.yaml").read_text())
LOOPARCH = [sys.executable, "-P", "-m", "looparch_diagram"]
CHECKS = ("files", "times", "outputs", "triggers", "gate", "writes", "scan")
# What a lock lists beside its safe outputs.
BOOKKEEPING = re.compile(r"noop|missing|incomplete|mentions|push_repo_memory|max_bot")
TIMED_RUNS = 5
# A process inherits its parent's peak memory, so a small one in between starts the command and measures it.
MEASURE = """
import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(status, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=sys.stderr)
"""


class WithoutLocks(Disk):
    def _names(self, folder):
        return [name for name in super()._names(folder) if not name.endswith(".lock.yml")]

    def _is_file(self, path):
        return not path.name.endswith(".lock.yml") and super()._is_file(path)


class Tally:
    def __init__(self, name):
        self.name = name
        self.results = defaultdict(list)
        self.disagreements = []

    def compare(self, check, what, ours, expected, agrees=None):
        agrees = ours == expected if agrees is None else agrees
        self.results[check].append(agrees)
        if not agrees:
            self.disagreements.append(f"{self.name}, {what}, {check}: read {ours}, expected {expected}")

    def cell(self, check):
        return f"{sum(self.results[check])}/{len(self.results[check])}" if self.results[check] else ""


def file_of(loop):
    return Path(loop.source.rpartition(":")[0]).name


def stem_of(name):
    return re.sub(r"(\.lock)?\.(md|ya?ml)$", "", name)


def locks_of(checkout):
    """Parsed whole, which the reader never does."""
    texts = {
        stem_of(path.name): path.read_text() for path in sorted((checkout / WORKFLOWS).glob("*.lock.yml"))
    }
    return {stem: yaml.load(text, yaml.CBaseLoader) for stem, text in texts.items() if "gh-aw" in text}


def recorded_outputs(lock):
    for step in lock["jobs"]["agent"]["steps"]:
        in_script = re.search(r"safeoutputs/config\.json\"? <<.*\n(.*)", step.get("run", ""))
        if text := step.get("env", {}).get("GH_AW_SAFE_OUTPUTS_CONFIG") or (in_script and in_script[1]):
            config = yaml.load(re.sub(r"\$\{\{.*?\}\}|\$\{\w+\}", "x", text), yaml.CBaseLoader)
            return {name.replace("_", "-") for name in config if not BOOKKEEPING.search(name)}
    return set()


def check_agentic(tally, checkout, loops, locks):
    workspace = Workspace([Checkout(checkout)], WithoutLocks())
    folder = Folder(workspace.identities[0], workspace)
    unlocked = {loop.id: loop for loop in reader.read(folder.identity, workspace).loops}
    for loop in loops:
        lock, path = locks[stem_of(file_of(loop))], loop.source.rpartition(":")[0]
        on = lock["on"] if isinstance(lock["on"], dict) else {}
        # A workflow that is called has its callers' times.
        if "workflow_call" not in on or "schedule" in on:
            crons = {trigger.value for trigger in loop.triggers if trigger.type in ("schedule", "cadence")}
            tally.compare("times", loop.id, crons, {entry["cron"] for entry in on.get("schedule", ())})
        if path.endswith(".md"):
            definition = with_imports(read_markdown(path, folder.read(path), folder), folder)
            custom = (name.replace("_", "-") for name in definition.merged("safe-outputs", "jobs"))
            ours = (
                {*custom, *(output.name for output in outputs_of_source(definition))},
                unlocked[loop.id].act,
            )
            tally.compare("outputs", loop.id, ours, (recorded_outputs(lock), loop.act))


def labelled_triggers(label):
    """Where a command starts a loop, looparch names the command and not the events that can carry it."""
    written = set(label["triggers"])
    if "pull_request" in written:
        written ^= {
            "pull_request",
            "pull_request.opened",
            "pull_request.synchronize",
            "pull_request.reopened",
        }
    return {trigger.removeprefix("cron:").removeprefix("command:") for trigger in written}


def check_plain(tally, repository, loop, label):
    ours, expected = {trigger.value for trigger in loop.triggers}, labelled_triggers(label)
    has_command = any(trigger.type == "command" for trigger in loop.triggers)
    carriers = (
        {name for name in expected if re.match("issue|pull_request_review", name)} if has_command else set()
    )
    tally.compare("triggers", loop.id, ours, expected, expected - carriers <= ours <= expected)
    tally.compare("gate", loop.id, loop.started_by or "unknown", label["startedBy"])

    names = {system.id: system.name for system in repository.systems}
    own = f"{repository.id}-"
    acts = {
        f"other:{names[link.system]}" if "/" in names[link.system] else link.system.removeprefix(own)
        for link in loop.links
        if link.kind == "act"
    }
    seen, possible = set(label["writes"]), {*label["writes"], *label.get("mayWrite", ())}
    tally.compare("writes", loop.id, acts, (seen, possible - seen), seen <= acts <= possible)


def job_of(checkout, loop):
    path, _, line = loop.source.rpartition(":")
    return (checkout / path).read_text().splitlines()[int(line) - 1].strip(" :'\"")


def looparch(*arguments, seed=0):
    """Its output, its CPU seconds and its peak megabytes."""
    environment = os.environ | {"LOOPARCH_OFFLINE": "1", "PYTHONHASHSEED": str(seed)}
    command = [sys.executable, "-S", "-c", MEASURE, *LOOPARCH, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, env=environment, check=True)
    status, seconds, kilobytes = map(float, done.stderr.split())
    return None if status else done.stdout, seconds, kilobytes / 1024


def check_scan(tally, checkout, scratch):
    """Gives the median CPU seconds of drawing the folder and its scanned file, and the folder's megabytes."""
    first, second = (looparch("scan", checkout, seed=seed)[0] for seed in (1, 2))
    tally.compare("scan", "the same bytes twice", first is not None and first == second, True)
    scanned = scratch / f"{checkout.name}.looparch.yaml"
    scanned.write_bytes(first or b"")
    tally.compare("scan", "validate", looparch("validate", scanned)[0] is not None, True)
    draw = ("--view", "overview", "--group", "writes", "-f", "svg", "-o", "-")
    # In turns, so that a change in the machine's load slows both alike.
    pairs = [[looparch("render", path, *draw) for path in (checkout, scanned)] for _ in range(TIMED_RUNS)]
    runs = list(zip(*pairs, strict=True))
    models = [
        json.loads(looparch("render", path, "-f", "json", "-o", "-")[0] or "0")
        for path in (checkout, scanned)
    ]
    is_same = runs[0][0][0] is not None and runs[0][0][0] == runs[1][0][0] and models[0] == models[1]
    tally.compare("scan", "the same picture and model", is_same, True)
    seconds = [statistics.median(run[1] for run in each) for each in runs]
    return *seconds, max(run[2] for run in runs[0])


def measure(checkout, scratch):
    tally, repository, locks = (
        Tally(checkout.name),
        read_project(checkout).repositories[0],
        locks_of(checkout),
    )
    agentic = [loop for loop in repository.loops if stem_of(file_of(loop)) in locks]
    plain = {
        (file_of(loop), job_of(checkout, loop)): loop for loop in repository.loops if loop not in agentic
    }
    if checkout.name in LABELS:
        labels = {(label["file"], label["job"]): label for label in LABELS[checkout.name]["jobs"]}
        found, expected = {*plain, *(stem_of(file_of(loop)) for loop in agentic)}, {*labels, *locks}
        for each in sorted(found | expected, key=str):
            tally.compare("files", each, each in found, each in expected)
        for key in sorted(plain.keys() & labels.keys()):
            check_plain(tally, repository, plain[key], labels[key])
    if agentic:
        check_agentic(tally, checkout, agentic, locks)
    folder_seconds, file_seconds, megabytes = check_scan(tally, checkout, scratch)
    cost = (f"{folder_seconds:.2f}", f"{folder_seconds / file_seconds:.1f}", f"{megabytes:.0f}")
    print(
        "|",
        " | ".join([checkout.name, str(len(repository.loops)), *map(tally.cell, CHECKS), *cost]),
        "|",
        flush=True,
    )
    return tally


def main(folder):
    columns = ["repository", "loops", *CHECKS, "CPU s", "× its YAML", "MB"]
    print("|", " | ".join(columns), "|\n|" + "---|" * len(columns))
    with tempfile.TemporaryDirectory() as scratch:
        checkouts = [path for path in sorted(folder.iterdir()) if (path / WORKFLOWS).is_dir()]
        tallies = [measure(checkout, Path(scratch)) for checkout in checkouts]
    total = Tally("all")
    for tally in tallies:
        for check, results in tally.results.items():
            total.results[check] += results
    print("| all | |", " | ".join(map(total.cell, CHECKS)), "| | | |\n")
    print(*(f"- {line}" for tally in tallies for line in tally.disagreements), sep="\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
