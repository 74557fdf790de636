"""One commit passes the same checks in every clone, fork and worktree."""

from pathlib import Path

import pytest
from support import commit_all, git, run, write

WORKFLOW = "on: issues\njobs: {fix: {steps: [{run: claude -p Fix}]}}\n"
COMPANY = "id: co\ninclude: [.]\nloops: [{id: audit, observe: [app-issues], act: [], prompt: Look.}]\n"
CALLS = [
    "embed README.md",
    "render .",
    "render . -o out/a.json -o out/a.mmd",
    "render . --each loop --out-dir each -f dot",
    "render co.looparch.yaml -f table",
    "scan . -o scan.yaml",
]


def checks():
    return [call for call in CALLS if run(*call.split(), "--check").exit_code]


@pytest.mark.parametrize("first", ["https://github.com/acme/app", None])
def test_the_remote_and_the_folders_name_do_not_count_but_the_workflows_do(first, monkeypatch):
    write(WORKFLOW, "app/.github/workflows/a.yml")
    monkeypatch.chdir("app")
    write(COMPANY, "co.looparch.yaml")
    markers = (
        f"<!-- looparch: . {options} -->\n<!-- /looparch -->\n" for options in ("", "-f table", "-o b.svg")
    )
    write("".join(markers), "README.md")
    commit_all()
    if first:
        git("remote", "add", "origin", first)
    assert [run(*call.split()).exit_code for call in CALLS] == [0] * len(CALLS)
    commit_all()

    git("clone", "-q", ".", "../other")
    monkeypatch.chdir("../other")
    for remote in ("https://github.com/bob/app-1", "git@work:Acme/App.git"):
        git("remote", "set-url", "origin", remote)
        assert checks() == []
    git("remote", "remove", "origin")
    assert checks() == []
    write(WORKFLOW.replace("issues", "[issues, push]"), ".github/workflows/a.yml")
    assert checks() == CALLS


def test_force_takes_up_a_new_remote():
    write(WORKFLOW, ".github/workflows/a.yml")
    commit_all()
    git("remote", "add", "origin", "https://me:secret@github.com/acme/old--name")
    run("render", ".", "-o", "a.svg")
    git("remote", "set-url", "origin", "https://github.com/acme/new")
    assert "up to date" in run("render", ".", "-o", "a.svg").stderr
    assert "repository=https://github.com/acme/old%2D%2Dname " in Path("a.svg").read_text()
    run("render", ".", "-o", "a.svg", "--force")
    assert "old" not in Path("a.svg").read_text().replace("bold", "")


def test_an_edit_of_a_scanned_file_is_kept_in_a_copy():
    write(WORKFLOW, ".github/workflows/a.yml")
    run("scan", ".", "-o", "scan.yaml")
    write(WORKFLOW.replace("issues", "push"), ".github/workflows/a.yml")
    assert "warning: scan.yaml" not in run("scan", ".", "-o", "scan.yaml").stderr
    write(edited := Path("scan.yaml").read_text() + "# My note.\n", "scan.yaml")
    run("scan", ".", "-o", "scan.yaml")
    assert Path("scan.yaml.edited-1").read_text() == edited


def test_our_json_inside_the_repository_is_no_input():
    write(WORKFLOW, ".github/workflows/a.yml")
    assert [run("render", ".", "-o", "a.json").exit_code for _ in range(2)] == [0, 0]
    write(f"<<<<<<< HEAD\n{Path('a.json').read_text()}=======\n>>>>>>> other\n", "a.json")
    assert run("render", ".", "-o", "a.json", "--force").exit_code == 0


def test_the_pins_of_a_folder_hold_in_a_fork_with_another_name():
    write(WORKFLOW, ".github/workflows/a.yml")
    commit_all()
    git("remote", "add", "origin", "https://github.com/acme/app")
    assert (run("pin", ".").exit_code, run("render", ".", "-o", "docs/a.svg").exit_code) == (0, 0)
    git("remote", "set-url", "origin", "https://github.com/bob/fork")
    assert run("pin", ".", "--check").stderr == "app.layout.yaml is up to date\n"


def test_another_repositorys_picture_beside_its_own_does_not_rename_it():
    for name in ("app", "web"):
        write(WORKFLOW, f"{name}/.github/workflows/a.yml")
        git("init", "-q", name)
        assert run("render", name).exit_code == 0
    theirs = write(Path("app/app.svg").read_bytes(), "web/app.svg").read_bytes()
    write(WORKFLOW.replace("issues", "push"), "web/.github/workflows/a.yml")
    assert "web.svg" in run("render", "web").output
    assert Path("web/app.svg").read_bytes() == theirs
