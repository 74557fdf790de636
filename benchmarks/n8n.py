"""Checks what looparch reads from real n8n exports against a second reader's labels, and times 2,000.

    python benchmarks/n8n.py FOLDER

FOLDER holds the two checkouts that n8n_labels.yaml names. Nothing of them is run or changed.
"""

import json
import os
import shutil
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import yaml

import looparch_diagram as looparch
from looparch_diagram.read.syntax.source import open_source
from looparch_diagram.sources.n8n import is_export
from looparch_diagram.sources.n8n.services import service_at, service_of_credential
from looparch_diagram.words import kebab

LABELS = yaml.safe_load(Path(__file__).with_name("n8n_labels.yaml").read_text())
EXPORTS_TIMED = 2000


def read_each(exports):
    """Each file alone. A refusal is a message, and anything else that is raised is a crash."""
    loops = refused = 0
    for path in exports:
        try:
            read = looparch.load(path)
            loops, refused = loops + len(read.loops), refused + bool(read.unread)
        except looparch.LooparchError as error:
            assert {finding.rule for finding in error.findings} == {"no-agents"}, error
    print(f"{len(exports)} exports: {loops} loops, {refused} unread, no crash")


def trigger_kind(trigger):
    if trigger.system:
        return "error" if trigger.value == "n8n.error" else trigger.system.removeprefix("guarded-")
    return {"cadence": "schedule", "event": "called"}.get(trigger.type, trigger.type)


def system_id(label, nodes):
    """A label gives a request's host, even where the host or the credential is a known service's."""
    requests = (node["parameters"] for node in nodes if label in str(node["parameters"].get("url")).lower())
    by_credential = (service_of_credential(each.get("nodeCredentialType", "")) for each in requests)
    known = service_at(label, "") or next(filter(None, by_credential), None)
    return known.id if known else kebab(label)


def compare(folder):
    same_triggers = writes = hidden = extra = 0
    for name, label in LABELS.items():
        read = looparch.load(folder / name)
        if read.unread:
            print(f"- {name}: reported as unread")
            continue
        (loop,), nodes = read.loops, json.loads((folder / name).read_bytes())["nodes"]
        triggers = set(map(trigger_kind, loop.triggers))
        acts = [link for link in loop.links if link.kind == "act" and link.how != "answers"]
        certain, possible = (
            {system_id(each, nodes) for each in label[key]} for key in ("writes", "maybe_writes")
        )
        missed = certain - {link.system for link in acts}
        added = {link.system for link in acts if not link.assumed} - certain - possible
        same_triggers += triggers == set(label["triggers"])
        writes, hidden, extra = writes + len(certain), hidden + len(missed), extra + len(added)
        if triggers != set(label["triggers"]):
            print(f"- {name}: triggers {sorted(triggers)}, labelled {label['triggers']}")
        if missed or added:
            print(f"- {name}: hidden {sorted(missed)}, not labelled {sorted(added)}")
    print(f"Triggers agree in {same_triggers} of {len(LABELS)} workflows.")
    print(f"Of {writes} labelled writes, {hidden} are hidden. {extra} certain writes have no label.")


def time_many(exports):
    """Copies get ids and names of their own, or they would be read as one workflow."""
    with tempfile.TemporaryDirectory() as scratch:
        for number, path in enumerate(islice(cycle(exports), EXPORTS_TIMED)):
            copy = Path(scratch, f"{number}.json")
            try:
                workflow = json.loads(path.read_bytes()) | {"id": f"w{number}", "name": f"Copy {number}"}
                copy.write_text(json.dumps(workflow, indent=2))
            except ValueError:
                shutil.copy(path, copy)
        command = [
            sys.executable,
            "-P",
            "-m",
            "looparch_diagram",
            "render",
            scratch,
            "-o",
            f"{scratch}/all.json",
        ]
        start = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawn(sys.executable, command, os.environ), 0)
        assert status == 0
        print(f"{EXPORTS_TIMED} exports: {time.perf_counter() - start:.1f} s, {usage.ru_maxrss >> 10} MB")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    corpora = Path(sys.argv[1])
    found = [path for path in sorted(corpora.rglob("*.json")) if is_export(open_source(path))]
    time_many(found)
    read_each(found)
    compare(corpora)
