"""What git ignores reaches no runner, so it reaches no output unless it is named."""

import shutil
from pathlib import Path

import pytest
from support import SAMPLES, commit_all, git, run, write

import looparch_diagram as looparch

WORKFLOW = """\
on: push
jobs:
  fix:
    steps:
      - uses: actions/checkout@v5
      - run: claude -p "$(cat {})"
"""
EXPORT = (SAMPLES / "sales/n8n/qualify-leads.json").read_bytes()


def prompt_from(path):
    write(WORKFLOW.format(path), ".github/workflows/fix.yml")
    (loop,) = looparch.load(".").loops
    return loop.prompt


@pytest.mark.parametrize("rules", [".gitignore", "notes/.gitignore", ".git/info/exclude"])
def test_an_ignored_file_is_not_read_unless_it_is_tracked(rules):
    commit_all()
    write("Private words", "notes/a.txt")
    write("Public words", "notes/b.txt")
    write("a.txt\n", rules)
    Path("link.txt").symlink_to("notes/a.txt")
    assert prompt_from("notes/b.txt") == "Public words"
    assert prompt_from("notes/a.txt") == prompt_from("link.txt") == ""
    git("add", "-f", "notes/a.txt")
    assert prompt_from("notes/a.txt") == "Private words"


def test_a_repository_inside_has_its_own_rules():
    commit_all()
    git("init", "-q", "inner")
    write("a.txt\n", "inner/.gitignore")
    write("Private words", "inner/a.txt")
    write("Public words", "inner/b.txt")
    assert (prompt_from("inner/a.txt"), prompt_from("inner/b.txt")) == ("", "Public words")


def test_an_ignored_workflow_is_no_loop_but_an_ignored_folder_may_be_named():
    commit_all()
    write("*.local.yml\ncopy/\n", ".gitignore")
    write(WORKFLOW.format("x"), ".github/workflows/try.local.yml")
    prompt_from("x")
    shutil.copytree(".github", "copy/.github")
    assert len(looparch.load("copy").loops) == 2


def test_the_variables_of_a_hook_in_another_repository_do_not_count(monkeypatch):
    write("Tracked words", "a.txt")
    commit_all()
    write("a.txt\n", ".gitignore")
    monkeypatch.setenv("GIT_INDEX_FILE", str(Path("other-index").absolute()))
    assert prompt_from("a.txt") == "Tracked words"


def test_an_ignored_export_is_read_only_if_it_is_named():
    write("*.json\n", ".gitignore")
    write(WORKFLOW.format("a.txt"), "all/app/.github/workflows/fix.yml")
    commit_all()
    write(EXPORT, "all/leads.json")
    assert [loop.origin for loop in looparch.load("all").loops] == ["workflow"]
    assert [loop.origin for loop in looparch.load("all/leads.json").loops] == ["n8n"]
    assert len(looparch.load(write("id: co\ninclude: [all/app, all/leads.json]\n")).loops) == 2


def test_a_link_to_an_export_is_followed_only_if_it_is_named(tmp_path):
    write(WORKFLOW.format("a.txt"), "all/app/.github/workflows/fix.yml")
    commit_all()
    Path("all/leads.json").symlink_to(write(EXPORT, tmp_path / "leads.json"))
    assert len(looparch.load("all/leads.json").loops) == 1
    assert "this link leaves the repository" in run("validate", "all").stdout


def test_an_export_on_standard_input_is_told_to_be_a_file():
    result = run("render", "-", stdin=EXPORT)
    assert (result.exit_code, "save it as a file" in result.stderr) == (1, True)
