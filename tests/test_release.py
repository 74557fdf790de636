"""A program that was written against release 0.1.0 gets today all that it got then."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from support import ROOT, commit_all, run

STORED = ROOT / "tests/stored/1"


def losses(then, now, place="result"):
    """Where `now` differs, other than by having more keys."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            yield from losses(value, now[key], f"{place}.{key}") if key in now else [f"{place}.{key} is gone"]
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from losses(*pair, f"{place}[{index}]")
    elif then != now:
        yield f"{place} was {then!r} and is {now!r}"


def test_only_a_new_key_is_no_loss():
    then = {"kept": [{"a": 1}], "changed": [1], "gone": None}
    assert list(losses(then, {"kept": [{"a": 1, "b": 2}], "changed": [1, 2]})) == [
        "result.changed was [1] and is [1, 2]",
        "result.gone is gone",
    ]


def test_a_program_of_the_first_release_still_gets_the_same():
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    shutil.copy("program/composition.md", ".")
    assert run("embed", "document.md").exit_code == 0  # The one step that an upgrade needs.
    commit_all()
    done = subprocess.run([sys.executable, "program/program.py"], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    then = json.loads(Path("program/printed.json").read_text())
    assert list(losses(then, json.loads(done.stdout))) == []
