"""The pre-commit hooks, the GitHub action and the recipes in the docs, run for real."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt
from support import DEMO, ROOT, changed, commit_all, git, program, write

ACTION = yaml.safe_load((ROOT / "action.yml").read_bytes())
MARKER = "<!-- looparch: demo.looparch.yaml -->\n<!-- /looparch -->\n"
WIDER = changed("[jira]", "[jira, repo]")


def recipe(containing):
    tokens = MarkdownIt().parse((ROOT / "docs/ci.md").read_text(encoding="utf-8"))
    return next(token.content for token in tokens if token.type == "fence" and containing in token.content)


@pytest.fixture
def release(tmp_path, monkeypatch):
    """A repository of the project as it is now. pip finds its dependencies here, and asks no index."""
    folder = tmp_path / "release"
    for name in ("looparch_diagram", "templates"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, folder)
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Release"]):
        git("-C", folder, *command)
    lent = tmp_path / "dependencies"
    lent.mkdir()
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "looparch" not in entry.name and not entry.name.startswith("pip"):
            (lent / entry.name).symlink_to(entry)
    monkeypatch.setenv("PYTHONPATH", str(lent))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_NO_BUILD_ISOLATION", "0")  # pip reads this one the wrong way round.
    monkeypatch.setenv("VIRTUALENV_NO_PERIODIC_UPDATE", "1")
    return folder


def test_the_hooks_under_pre_commit(release):
    write(DEMO)
    write(MARKER, "README.md")
    commit_all()
    command = [sys.executable, "-m", "pre_commit", "try-repo", release, "--all-files"]
    output = subprocess.run(command, capture_output=True, text=True).stdout
    assert set(re.findall(r"^looparch (\w+)\.+(\w+)", output, re.MULTILINE)) == {
        ("lint", "Passed"),
        ("render", "Passed"),
        ("embed", "Failed"),  # A hook that changes a file fails, so that the change is looked at.
    }
    assert ("```mermaid" in Path("README.md").read_text(), Path("demo.svg").exists()) == (True, True)


def test_the_steps_of_the_action(release, tmp_path):
    summary = tmp_path / "summary.md"
    runner = {
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_ACTION_PATH": str(release),
        "GITHUB_STEP_SUMMARY": str(summary),
        "GITHUB_EVENT_PATH": "",
    }

    def act(steps, **given):
        inputs = {name: entry["default"] for name, entry in ACTION["inputs"].items()} | {"base": ""} | given
        for step in steps:
            assert "${{" not in step["run"]
            env = {
                key: inputs[re.fullmatch(r"\$\{\{ inputs\.([\w-]+) \}\}", value)[1]]
                for key, value in step["env"].items()
            }
            bash = [program("bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
            done = subprocess.run(bash, env=os.environ | runner | env, capture_output=True, text=True)
            if done.returncode:
                return done.stdout + done.stderr
        return "passed"

    install, *steps = ACTION["runs"]["steps"]
    write(DEMO)
    write(MARKER, "my notes.md")
    outputs = {"docs": "my notes.md\n", "render": "demo.looparch.yaml -o 'a $(touch ran).png'\n\n"}
    assert act([install, *steps], python=sys.executable, mode="regenerate", **outputs) == "passed"
    assert (Path("a $(touch ran).png").exists(), Path("ran").exists()) == (True, False)
    commit_all()
    assert act(steps, **outputs) == "passed"

    write(WIDER)
    assert "my notes.md:1 is out of date" in act(steps, base="HEAD", **outputs)
    assert "- triage now acts on repo" in summary.read_text()
    write(DEMO + "    tools: [Bash]\n")
    assert act(steps) == "passed"
    assert "::warning file=demo.looparch.yaml,line=12" in act(steps, strict="true")
    assert "check or regenerate" in act(steps, mode="other")

    Path("demo.looparch.yaml").unlink()
    write(changed("id: triage", "id: deep"), "a/b/c.looparch.yaml")
    assert act(steps, base="HEAD", files="**/*.looparch.yaml") == "passed"
    assert all(said in summary.read_text() for said in ("triage is no longer a loop", "deep now acts on"))


def test_the_documented_workflow_passes_actionlint():
    """With the action as a local one, actionlint checks the inputs against it too."""
    write(re.sub(r"\S+/looparch@\S+", "./", recipe("runs-on")), ".github/workflows/loops.yml")
    shutil.copy(ROOT / "action.yml", ".")
    commit_all()
    result = subprocess.run([program("actionlint")], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "")


def test_the_gitlab_recipe(monkeypatch):
    install, *script = yaml.safe_load(recipe("CI_MERGE_REQUEST"))["looparch"]["script"]
    assert install.startswith("pip install")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setenv("CI_MERGE_REQUEST_DIFF_BASE_SHA", "HEAD")
    write(DEMO, "acme.looparch.yaml")
    write(MARKER.replace("demo", "acme"), "README.md")
    commit_all()
    write(WIDER, "acme.looparch.yaml")
    assert subprocess.run(["bash", "-ec", "\n".join(script)]).returncode == 1
    assert ("now acts on repo" in Path("changes.md").read_text(), Path("changes.png").exists()) == (
        True,
        True,
    )
    subprocess.run(["bash", "-ec", "\n".join(["looparch embed README.md", *script])], check=True)


@pytest.mark.parametrize(
    ("text", "said"), [(WIDER + "    tools: [Bash]\n", "now acts on repo"), ("id: [", "No comparison")]
)
def test_the_gitlab_recipe_leaves_its_summary_when_lint_fails(monkeypatch, text, said):
    _, *script = yaml.safe_load(recipe("CI_MERGE_REQUEST"))["looparch"]["script"]
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setenv("CI_MERGE_REQUEST_DIFF_BASE_SHA", "HEAD")
    write(DEMO, "acme.looparch.yaml")
    commit_all()
    write(text, "acme.looparch.yaml")
    strict = "\n".join(script).replace("looparch lint", "looparch lint --strict")
    done = subprocess.run(["bash", "-ec", strict], capture_output=True, text=True)
    assert (done.returncode, "acme.looparch.yaml:" in done.stdout) == (1, True)
    assert said in Path("changes.md").read_text()
