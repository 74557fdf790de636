"""The fit, the view and the path that an output gets when none is chosen."""

import shutil
from pathlib import Path

import pytest
from support import DEMO, SAMPLES, run, write

import looparch_diagram as looparch

WORKFLOW = """\
on: workflow_dispatch
permissions: {issues: write}
jobs:
  agent:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: anthropics/claude-code-action@v1
        with:
          prompt: Label the issues.
          claude_args: --allowedTools "Bash(gh issue edit:*)"
"""


def repository(loops):
    for number in range(loops):
        write(WORKFLOW, f"app/.github/workflows/job-{number}.yml")
    return Path("app")


def marker(arguments):
    return write(f"<!-- looparch: {arguments} -->\n<!-- /looparch -->\n", "README.md")


def drawn(*arguments):
    result = run("render", *arguments, "-o", "-")
    assert result.exit_code == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize(("flags", "fit"), [("", "page"), ("--fit screen", "screen")])
def test_a_marker_fits_a_page_unless_it_says_otherwise(flags, fit):
    file = shutil.copy(SAMPLES / "small.looparch.yaml", "a.yaml")
    assert drawn(file) == drawn(file, "--fit", "screen") != drawn(file, "--fit", "page")
    run("embed", marker(f"a.yaml -o a.svg {flags}"))
    assert Path("a.svg").read_text().startswith(drawn(file, "--fit", fit))


def test_a_folder_is_drawn_into_itself(monkeypatch):
    run("render", repository(1), "-f", "json")
    run("render", "app", "--out-dir", "out")
    monkeypatch.chdir("app")
    assert run("render", ".").stderr == "Wrote app.svg\n"
    assert all(map(Path.is_file, map(Path, ("app.svg", "app.json", "../out/app.svg"))))
    assert run("render", ".", "--check").exit_code == 0


@pytest.mark.parametrize(("loops", "flags"), [(12, ["--view", "flow"]), (13, ["--group", "writes"])])
def test_a_folder_of_many_loops_is_an_overview_of_writes(loops, flags):
    folder = repository(loops)
    picture = drawn(folder)
    assert ("data-group" in picture) == (loops > 12)
    assert picture == drawn(folder, *flags) == looparch.render(looparch.load(folder))


def test_a_filter_that_leaves_few_loops_gets_the_flow():
    folder = repository(13)
    assert "data-group" not in drawn(folder, "--focus", "app-job-1")


@pytest.mark.parametrize("flags", ["--view flow", "--view overview", "--group writes"])
def test_with_a_view_a_scanned_file_is_drawn_as_its_folder(flags):
    run("scan", repository(13), "-o", "scanned.yaml")
    assert drawn("scanned.yaml", *flags.split()) == drawn("app", *flags.split())


def test_a_marker_may_name_a_folder():
    repository(1)
    assert run("embed", marker("app -f svg")).exit_code == 0
    assert "](app/app.svg)" in Path("README.md").read_text()
    repository(2)
    assert "the model has changed" in run("embed", "README.md", "--check").stderr


def test_drawing_a_folder_counts_the_workflows_with_warnings():
    write("on: push\njobs: [anthropics/claude-code-action@v1", repository(1) / ".github/workflows/broken.yml")
    assert run("render", "app").stderr.splitlines()[-1:] == [
        "1 workflow has warnings; `looparch lint app` shows them."
    ]
    assert "broken.yml" in run("lint", "app").stdout


def test_group_alone_asks_for_the_overview_by_owner_or_by_what_it_says():
    file = write(DEMO)
    assert drawn(file, "--group", "owner") == drawn(file, "--view", "overview")
    assert drawn(file, "--group", "writes") != drawn(file, "--view", "overview")
