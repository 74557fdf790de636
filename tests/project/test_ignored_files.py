"""What git ignores reaches no runner, so it reaches no output."""

import shutil
from pathlib import Path

import pytest
from support import commit_all, git, write

import looparch_diagram as looparch

WORKFLOW = """\
on: push
jobs:
  fix:
    steps:
      - uses: actions/checkout@v5
      - run: claude -p "$(cat {})"
"""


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
