"""What a person reads of a change to a whole organisation."""

import json
import shutil

from support import changed, run, write

CALLEE = "shared/.github/workflows/review.yml"
REVIEW = """\
on: workflow_call
jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: anthropics/claude-code-action@v1
        with:
          prompt: Review it.
          github_token: ${{ github.token }}
          claude_args: --allowedTools "Bash(gh issue comment:*)"
"""
CALLER = """\
on: {issues: {types: [opened]}}
permissions: {contents: write, issues: write}
jobs: {review: {uses: acme/shared/.github/workflows/review.yml@main}}
"""


def organisation(folder, callers, callee=REVIEW):
    shutil.rmtree(folder, ignore_errors=True)
    write(callee, f"{folder}/{CALLEE}")
    for name in callers:
        write(CALLER, f"{folder}/{name}/.github/workflows/review.yml")
    return folder


def test_an_edit_to_a_callee_is_one_change_that_names_every_caller():
    old, new = (
        organisation("old", "abc"),
        organisation("new", "abc", changed("ubuntu-latest", "self-hosted", REVIEW)),
    )
    (change,) = json.loads(run("diff", old, new, "-f", "json").stdout)
    assert (
        change["message"] == f"each of a-review, b-review and c-review uses {CALLEE}, which changed: runs-on"
    )
    assert run("diff", old, new).stdout.startswith("3 loops changed, in 3 repositories.")


def test_what_a_callee_gives_each_caller_is_said_once():
    callee = changed(":*)", ":*),Bash(git push:*)", REVIEW) + '          allowed_non_write_users: "*"\n'
    text = run("diff", organisation("old", "abc"), organisation("new", "abc", callee)).stdout
    assert (
        "3 opened to anyone: a-review, b-review and c-review. 3 given write access to code"
        in text.split("\n")[0]
    )
    assert text.split("\n")[3].startswith("  ! each of 3 loops can now be started by anyone")
    assert (
        text.count("each of 3 loops now acts on its own code: pushes commits")
        == text.count("now acts on")
        == 1
    )


def test_a_long_diff_gives_totals_and_folds_new_loops_alike_for_folders_and_scans():
    old, new = organisation("old", "ab"), organisation("new", "bcdefghij")
    text = run("diff", old, new).stdout
    assert text.startswith("8 loops added and 1 removed, in 9 repositories.")
    assert text.count("is a new loop") == 1
    assert "loops:  c-review, d-review, e-review" in text
    for folder in (old, new):
        run("scan", folder, "-o", f"{folder}.yaml")
    assert run("diff", "old.yaml", "new.yaml").stdout == text
    assert run("diff", old, new, "-f", "markdown").stdout.split("\n")[2].startswith("8 loops added")


def test_a_link_that_amend_takes_away_is_a_loosened_safeguard():
    root = {"id": "acme", "include": [organisation("all", "ab") + "/*"]}
    amend = {"loops": [{"id": "a-review", "without": {"act": ["a-issues"]}}]}
    files = write(root, "old.yaml"), write(root | {"amend": amend}, "new.yaml")
    (change,) = json.loads(run("diff", *files, "-f", "json").stdout)
    assert (change["kind"], "`amend` takes that away" in change["message"]) == ("safeguard-loosened", True)


def test_a_write_to_a_sibling_is_not_taken_for_a_link_that_amend_took_away():
    step = {"run": "gh issue create --repo acme/b", "env": {"GH_TOKEN": "${{ secrets.PAT }}"}}
    job = {"steps": [{"run": 'claude -p "Sum it up" --allowedTools Read'}, step]}
    root = {"id": "acme", "include": [organisation("all", "b") + "/*"]}
    write({"on": "workflow_dispatch", "jobs": {"tell": job}}, "all/a/.github/workflows/tell.yml")
    files = (
        write(root, "old.yaml"),
        write(root | {"amend": {"loops": [{"id": "a-tell", "owner": "x"}]}}, "new.yaml"),
    )
    assert [change["kind"] for change in json.loads(run("diff", *files, "-f", "json").stdout)] == ["owner"]


def test_a_long_lint_and_a_long_impact_open_with_their_totals():
    callee = changed("Bash(gh issue comment:*)", "Bash", REVIEW)
    folder = organisation("all", [f"r{number}" for number in range(26)], callee)
    text = run("lint", folder).stdout
    assert (text.split("\n")[0], text.count("= fix:")) == ("26 warnings: 26 unrestricted-shell.", 1)
    lines = run("impact", folder, "web", "--depth", "1").stdout.split("\n")
    assert (lines[0], lines[5].count("-review")) == ("26 loops, in 26 repositories.", 26)
