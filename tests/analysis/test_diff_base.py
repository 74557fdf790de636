"""`diff --base` in real repositories."""

import shutil
from pathlib import Path

import pytest
from support import DEMO, changed, commit_all, git, run, write

RAISED = "Needs a close look:\n  ! triage raised its budget maxUsd from 5 to 5,000\n"


def contract(usd):
    return {
        "id": "triage",
        "title": "Triage",
        "goal": "File tickets.",
        "trigger": {"type": "manual", "enabled": True},
        "stateSpine": "state.md",
        "hardStops": {"maxIterations": 3},
        "budget": {"maxUsd": usd},
    }


def attached(name):
    return DEMO + f"    contract: {name}\n"


def diff(path):
    return run("diff", path, "--base", "HEAD~0")


@pytest.mark.parametrize("how", ["git mv", "mv"])
def test_a_rename_is_followed_with_the_attachments_of_the_old_place(how):
    write(attached("c.json"), "old place/é.yaml")
    write(contract(5), "old place/c.json")
    write(changed("id: demo", "id: other"), "other.yaml")
    commit_all()
    Path("other.yaml").unlink()
    if how == "git mv":
        git("mv", "old place", "new")
    else:
        shutil.move("old place", "new")
    write(contract(5000), "new/c.json")
    result = diff("new/é.yaml")
    assert result.stdout == RAISED
    assert "renamed from HEAD~0:old place/é.yaml" in result.stderr


def test_a_committed_rename_is_followed_though_the_id_changed():
    write(DEMO, "a.yaml")
    commit_all()
    git("mv", "a.yaml", "b.yaml")
    write(changed("id: demo", "id: next\nname: demo"), "b.yaml")
    commit_all()
    output = run("diff", "b.yaml", "--base", "HEAD^").stdout
    assert output == "Other changes:\n  - the architecture changed its id from demo to next\n"


def test_a_new_file_is_not_taken_for_a_deleted_one_with_another_id():
    write(changed("id: demo", "id: other"), "a.yaml")
    write("{[", "broken.yaml")
    commit_all()
    Path("a.yaml").unlink()
    Path("broken.yaml").unlink()
    assert "triage now acts on jira (new loop)" in diff(write(DEMO, "b.yaml")).stdout


def test_a_link_is_followed_as_it_was():
    write(contract(5), "small.json")
    write(contract(5000), "large.json")
    link = Path("c.json")
    link.symlink_to("small.json")
    path = write(attached("../c.json"), "docs/a.yaml")
    commit_all()
    link.unlink()
    link.symlink_to("large.json")
    assert diff(path).stdout == RAISED


def test_an_attachment_in_a_submodule(monkeypatch):
    def commit_in_submodule(usd):
        write(contract(usd), "vendor/shared/loops/c.json")
        with monkeypatch.context() as inside:
            inside.chdir("vendor/shared")
            commit_all()

    commit_in_submodule(5)
    path = write(attached("../vendor/shared/loops/c.json"), "docs/a.yaml")
    commit_all()
    commit_in_submodule(5000)
    assert diff(path).stdout == RAISED

    shutil.rmtree("vendor/shared/.git")
    commit_in_submodule(5000)
    result = diff(path)
    assert result.exit_code == 1
    assert "the submodule `vendor/shared` is at the commit" in result.stderr


def test_an_included_submodule_whose_earlier_commit_the_clone_lacks(monkeypatch):
    def commit_in_submodule(name):
        shutil.rmtree("app/.git", ignore_errors=True)
        steps = "[{run: claude -p Fix}]"
        write(f"name: {name}\non: push\njobs: {{fix: {{steps: {steps}}}}}\n", "app/.github/workflows/a.yml")
        with monkeypatch.context() as inside:
            inside.chdir("app")
            commit_all()

    commit_in_submodule("Old")
    path = write("id: co\ninclude: [app]\n")
    commit_all()
    commit_in_submodule("New")
    result = diff(path)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "the submodule `app` is at the commit" in result.stderr
