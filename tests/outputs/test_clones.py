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
    commit_all()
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
    commit_all()
    git("remote", "set-url", "origin", "https://github.com/bob/fork")
    assert run("pin", ".", "--check").stderr == "app.layout.yaml is up to date\n"


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize("options", ["", "-f json", "--each loop -f dot"])
def test_another_repositorys_picture_is_neither_believed_nor_drawn_over(options, is_committed, monkeypatch):
    for name, event in (("app", "issues"), ("web", "push")):
        write(WORKFLOW.replace("issues", event), f"{name}/.github/workflows/a.yml")
        git("init", "-q", name)
    run("render", "app", *options.split())
    (picture,) = Path("app").glob("app.*")
    theirs = write(picture.read_bytes(), f"web/{picture.name}").read_bytes()
    monkeypatch.chdir("web")
    if is_committed:
        commit_all()
    assert "Wrote web.layout.yaml" in run("pin", ".").stderr
    assert "Wrote web." in run("render", ".", *options.split()).stderr
    assert "warning" not in run("render", ".", *options.split(), "--check").stderr
    assert Path(picture.name).read_bytes() == theirs


@pytest.mark.parametrize("options", ["", "-f png", "-f table", "--each loop -f dot"])
def test_a_renamed_fork_redraws_the_picture_that_it_came_with(options):
    write(WORKFLOW, ".github/workflows/a.yml")
    commit_all()
    git("remote", "add", "origin", "https://github.com/acme/app")
    run("render", ".", *options.split())
    commit_all()
    git("remote", "set-url", "origin", "https://github.com/bob/fork")
    write(WORKFLOW.replace("issues", "push"), ".github/workflows/a.yml")
    commit_all()
    assert "Wrote app." in run("render", ".", *options.split()).stderr
    assert run("render", ".", *options.split(), "--check").exit_code == 0


def test_a_marker_that_is_copied_from_another_repository_brings_no_name_along():
    for name in ("app", "web"):
        write(WORKFLOW, f"{name}/.github/workflows/a.yml")
        git("init", "-q", name)
    run("embed", theirs := write("<!-- looparch: . -->\n<!-- /looparch -->\n", "app/README.md"))
    run("embed", ours := write(theirs.read_text(), "web/README.md"))
    assert "repository=web " in ours.read_text()


def test_each_removes_a_left_over_csv_and_loses_no_row(monkeypatch, tmp_path):
    for name in "abc":
        write(WORKFLOW, f".github/workflows/{name}.yml")
    call = ("render", ".", "--each", "loop", "-o", "out/all.csv")
    run(*call)
    first, second, third = sorted(Path("out").iterdir())
    edited = write(third.read_bytes() + b"mine\r\n", third).read_bytes()
    notes = write("my,notes\n", "out/all.loop.notes.csv")
    for name in "bc":
        Path(f".github/workflows/{name}.yml").unlink()
    checked = run(*call, "--check")
    assert (checked.exit_code, f"{second} is out of date: it is left over" in checked.stderr) == (1, True)
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("XDG_CACHE_HOME", str(tmp_path / "empty"))
        assert run(*call, "--check").exit_code == 1
    run(*call, "--force")
    copy = Path(f"{third}.edited-1")
    assert {*Path("out").iterdir()} == {first, notes, copy}
    assert (copy.read_bytes(), run(*call, "--check").exit_code) == (edited, 0)
