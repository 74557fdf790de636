"""The nightly job and the comment on a pull request, as the manual gives them, with real repositories."""

import json
import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml
from remote.github_server import BOT, TOKEN, bot, commit
from support import DEMO, ROOT, changed, git, program, write

# It notes each call, and has one pull request open once that is created.
GH = """\
import json, os, pathlib, sys
assert os.environ["GH_TOKEN"] == "the job's own"
log, words = pathlib.Path(os.environ["GH_LOG"]), sys.argv[1:]
calls = json.loads(log.read_text())
if words[1] == "list":
    print("7" if calls else "")
else:
    body = sys.stdin.read() if "--body-file" in words else words[words.index("--body") + 1]
    log.write_text(json.dumps([*calls, [words[1], words[2], body]]))
"""
CONTEXT = {"github.token": "the job's own", "secrets.SCAN_TOKEN": TOKEN, "github.event.number": "12"}


def recipe(page, containing):
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)
    return next(block for block in blocks if containing in block)


@pytest.fixture
def play(tmp_path, monkeypatch):
    """Runs a step as a runner does, and gives its exit code and all that `gh` has been told so far."""
    write(f"#!{sys.executable}\n{GH}", tmp_path / "bin/gh").chmod(0o755)
    (tmp_path / "looparch").mkdir()
    (tmp_path / "looparch/bin").symlink_to(sysconfig.get_path("scripts"))
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{tmp_path}/looparch/bin", prepend=os.pathsep)
    log = write([], tmp_path / "gh.json")

    def play(step, folder):
        env = {name: CONTEXT[value.strip("${} ")] for name, value in step["env"].items()}
        env |= {"GH_LOG": str(log), "RUNNER_TEMP": str(tmp_path)}
        done = subprocess.run([program("bash"), "-ec", step["run"]], cwd=folder, env=os.environ | env)
        return done.returncode, json.loads(log.read_text())

    return play


def test_the_nightly_job(github, play, tmp_path):
    step = yaml.safe_load(recipe("organisation.md", "schedule"))["jobs"]["scan"]["steps"][-1]
    handbook, nights = tmp_path / "handbook", iter(range(9))
    commit(handbook, {"README.md": "<!-- looparch: acme.scan.yaml -->\n<!-- /looparch -->\n"})

    def night():
        git("clone", "-q", "--depth=1", handbook.as_uri(), checkout := f"checkout{next(nights)}")
        return play(step, checkout)

    code, [(verb, _, text)] = night()
    assert (code, verb, "app-bot" in text) == (0, "create", True)

    vault = github.add("acme/vault", {BOT: bot("Mind the merger.")}, private=True)
    code, [_, (verb, number, text)] = night()
    assert (code, verb, number, "vault-bot" in text) == (0, "edit", "7", True)
    git("-C", handbook, "merge", "-q", "loops")
    assert "vault" in (handbook / "README.md").read_text().lower()
    assert "merger" not in git("-C", handbook, "log", "-p") + text

    commit(vault, {BOT: f"# The lines only move.\n{(vault / BOT).read_text()}"})
    code, calls = night()
    assert (code, len(calls)) == (0, 2)

    github.intercept = lambda request: "vault" in request.path and (500, {}, b"")
    assert night() == (1, calls)


def test_the_comment(play):
    (step,) = yaml.safe_load(recipe("ci.md", "gh pr comment"))
    for text in (DEMO, changed("[jira]", "[jira, repo]")):
        commit(Path(), {"acme.looparch.yaml": text})
    code, [(verb, number, text)] = play(step, ".")
    assert (code, verb, number, "now acts on repo" in text) == (0, "comment", "12", True)


def test_both_pass_actionlint():
    comment = yaml.safe_load(recipe("ci.md", "gh pr comment"))
    around = {"on": "pull_request", "jobs": {"loops": {"runs-on": "ubuntu-latest", "steps": comment}}}
    files = [write(recipe("organisation.md", "schedule"), "a.yml"), write(around, "b.yml")]
    result = subprocess.run([program("actionlint"), *files], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "")
