"""The hooks under pre-commit itself, on real commits. test_wiring.py installs them as a user does."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml
from support import DEMO, ROOT, SAMPLES, commit_all, git, loop, run, write

from looparch_diagram.ci.hook import DEFAULT_FILES
from looparch_diagram.ci.inputs import read_input

HOOKS = {hook["id"]: hook for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())}
CONTRACT = (ROOT / "tests/stored/1/contract.json").read_text(encoding="utf-8")
ATTACHING = DEMO + "    contract: contracts.json\n"
LINT, RENDER = {"id": "looparch-lint"}, {"id": "looparch-render"}


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)


def start(*entries, name="demo.looparch.yaml", **settings):
    hooks = [HOOKS[entry["id"]] | {"language": "system"} | entry for entry in entries]
    write({"repos": [{"repo": "local", "hooks": hooks}], **settings}, ".pre-commit-config.yaml")
    write(ATTACHING, name)
    write(CONTRACT, "contracts.json")
    commit_all()


def pre_commit(*options):
    git("add", "-A")
    return subprocess.run(
        [sys.executable, "-m", "pre_commit", "run", *options], capture_output=True, text=True
    )


def drawn():
    return sorted(path.name for pattern in ("*.svg", "*.mmd") for path in Path().glob(pattern))


def test_the_hooks_and_their_code_agree_on_the_default_files():
    assert HOOKS["looparch-lint"]["files"] == HOOKS["looparch-render"]["files"] == DEFAULT_FILES


def test_a_change_to_an_attachment_alone_runs_both_hooks_on_its_reader():
    write(DEMO, "unrelated.looparch.yaml")
    start(LINT, RENDER)
    write(CONTRACT + "\n", "contracts.json")
    assert ("in 1 file." in pre_commit().stdout, drawn()) == (True, ["demo.svg"])


@pytest.mark.parametrize(
    "change",
    [
        lambda: write("{", "contracts.json"),
        lambda: git("rm", "-q", "contracts.json"),
        lambda: git("mv", "contracts.json", "moved.json"),
    ],
    ids=["broken", "deleted", "renamed"],
)
def test_a_spoilt_attachment_fails_the_commit_and_the_push(change):
    start(LINT)
    change()
    staged = pre_commit()
    commit_all()
    for done in (staged, pre_commit("--from-ref", "HEAD^", "--to-ref", "HEAD")):
        assert (done.returncode, "contracts.json" in done.stdout) == (1, True)


def test_an_unrelated_commit_runs_nothing():
    write("id: [", "broken.looparch.yaml")
    start(LINT, RENDER)
    write("Notes", "notes.txt")
    assert (pre_commit().returncode, drawn()) == (0, [])


@pytest.mark.parametrize(("args", "status"), [([], 0), (["--strict"], 1)])
def test_a_warning_is_shown(args, status):
    start(LINT | {"args": args})
    write(DEMO + "    tools: [Bash]\n")
    done = pre_commit()
    assert (done.returncode, "[unrestricted-shell]" in done.stdout) == (status, True)


def test_each_entry_keeps_its_own_files_and_args():
    for name in ("b.yaml", "excluded.yaml", "skipped.yaml", "default.looparch.yaml"):
        write(ATTACHING, name)
    start(
        RENDER | {"files": "^(a|excluded|skipped).yaml", "exclude": "excluded"},
        RENDER | {"files": "^b.yaml", "args": ["-o", "b picture.mmd"]},
        name="a.yaml",
        exclude="skipped",
    )
    write(CONTRACT + "\n", "contracts.json")
    assert (pre_commit().returncode, drawn()) == (0, ["a.svg", "b picture.mmd"])


def test_a_configuration_under_another_name_is_found():
    start(RENDER | {"files": "^a.yaml"}, name="a.yaml")
    git("mv", ".pre-commit-config.yaml", "hooks.yml")
    write("- looparch-render\n", "notes.yaml")
    write(CONTRACT + "\n", "contracts.json")
    assert (pre_commit("--config", "hooks.yml").returncode, drawn()) == (0, ["a.svg"])


def test_a_file_named_in_args_is_the_only_one():
    write(ATTACHING, "other.looparch.yaml")
    start(RENDER | {"args": ["demo.looparch.yaml", "-o", "only.mmd"], "pass_filenames": False})
    write(CONTRACT + "\n", "contracts.json")
    assert (pre_commit().returncode, drawn()) == (0, ["only.mmd"])


def part(name, system="jira"):
    write({"loops": [loop(name, "repo", system)]}, f"teams/{name}.looparch.yaml")


@pytest.mark.parametrize(
    ("change", "loops"),
    [
        (lambda: part("red", "repo"), {"red", "blue"}),
        (lambda: part("green"), {"red", "blue", "green"}),
        (lambda: git("rm", "-q", "teams/red.looparch.yaml"), {"blue"}),
    ],
    ids=["edited", "new", "deleted"],
)
def test_a_change_to_a_part_runs_both_hooks_on_its_root(change, loops):
    part("red")
    part("blue")
    start(LINT, RENDER)
    write(DEMO + "include: [teams/*.yaml]\n")
    commit_all()
    change()
    done = pre_commit()
    assert (done.returncode, "in 1 file." in done.stdout, drawn()) == (0, True, ["demo.svg"]), done.stdout
    picture = Path("demo.svg").read_text(encoding="utf-8")
    assert {name for name in ("red", "blue", "green") if f'data-loop="{name}"' in picture} == loops


def test_a_deleted_layout_file_redraws_its_picture():
    start(RENDER)
    write(DEMO)
    run("pin", "demo.looparch.yaml")
    commit_all()
    git("rm", "-q", "demo.layout.yaml")
    assert (pre_commit().returncode, drawn()) == (0, ["demo.svg"])


def test_the_hooks_take_the_repository_and_pass_once_it_has_no_agent():
    shutil.copytree(SAMPLES / "repository/.github", ".github")
    start(LINT | {"args": ["."]}, RENDER | {"args": [".", "-o", "agents.svg"], "pass_filenames": False})
    write("* @example-org/night-shift\n", ".github/CODEOWNERS")
    done = pre_commit()
    assert (done.returncode, "in 1 folder." in done.stdout) == (0, True), done.stdout
    assert "night-shift" in Path("agents.svg").read_text(encoding="utf-8")
    git("rm", "-rqf", ".github")
    done = pre_commit()
    assert (done.returncode, "No agent was found" in done.stdout) == (0, True), done.stdout


def test_json_that_is_no_export_is_no_input():
    shutil.copy(SAMPLES / "sales/n8n/qualify-leads.json", "leads.json")
    write({"name": "app"}, "data/prices.json")
    commit_all()
    found = read_input(Path())
    assert {path.name for path in found.reads | found.looks_for if path.suffix == ".json"} == {"leads.json"}
