"""What many tests share."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import looparch_diagram as looparch
from looparch_diagram.cli import main

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "samples"
LOOPARCH = [sys.executable, "-m", "looparch_diagram"]

DEMO = """\
id: demo
systems:
  - id: repo
    repository: https://github.com/example-org/app
  - id: jira
loops:
  - id: triage
    trigger: "0 6 * * *"
    observe: [repo]
    act: [jira]
    prompt: File tickets.
"""


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def write(content, name="demo.looparch.yaml") -> Path:
    """`content` is text, bytes, or data to write as JSON."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    content = content if isinstance(content, str | bytes) else json.dumps(content, indent=2)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def changed(old, new, text=DEMO) -> str:
    assert old in text
    return text.replace(old, new, 1)


def load(content):
    return looparch.load(write(content))


def lint(content, name="demo.looparch.yaml"):
    return looparch.lint(write(content, name))


def architecture(*loops, systems=(), **top):
    """Data for a file. Any system that a loop names is declared for it."""
    declared = {system["id"]: system for system in systems}
    for name in (name for entry in loops for name in entry["observe"] + entry["act"]):
        declared.setdefault(name, {"id": name})
    return {"id": "demo", "systems": list(declared.values()), "loops": list(loops), **top}


def loop(identifier, observe, act, **more):
    return {"id": identifier, "observe": observe.split(), "act": act.split(), "prompt": "Do it.", **more}


def program(name) -> str:
    return shutil.which(name) or pytest.skip(f"needs {name} on PATH")


def git(*arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    return subprocess.run(
        [program("git"), *identity, *arguments], check=True, capture_output=True, text=True
    ).stdout


def commit_all():
    git("init", "-q")
    git("add", "-A")
    git("commit", "-qm", "Snapshot", "--allow-empty")
