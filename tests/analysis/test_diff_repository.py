"""`diff . --base`, on real commits of a repository's workflows."""

import json
from pathlib import Path

import pytest
from support import changed, commit_all, git, loop, run, write

PATH = ".github/workflows/triage.yml"
WORKFLOW = """\
on:
  issues:
    types: [opened]
permissions:
  contents: read
  issues: write
jobs:
  triage:
    runs-on: ubuntu-latest
    steps:
      - uses: anthropics/claude-code-action@v1
        with:
          github_token: ${{ github.token }}
          prompt: Label the issue.
          claude_args: --allowedTools "Bash(gh issue edit:*)"
"""
PUSHING = changed("contents: read", "contents: write", WORKFLOW).replace(
    "edit:*)", "edit:*),Bash(git push:*)"
)
OPEN = WORKFLOW + '          allowed_non_write_users: "*"\n'
BROKEN = WORKFLOW + "  oops: [\n"
NO_AGENT = "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps: [{run: make}]\n"


def start(files):
    git("init", "-q")
    git("remote", "add", "origin", "https://git.example.com/acme/app.git")
    for name, text in files.items():
        write(text, name)
    commit_all()


def diff(*flags, target="."):
    result = run("diff", target, "--base", "HEAD", "-f", "json", *flags)
    assert result.exit_code in (0, 3), result.output
    return result.exit_code, {change["kind"]: change["message"] for change in json.loads(result.stdout)}


def test_an_edit_that_lets_an_agent_push_code():
    start({PATH: WORKFLOW})
    write(PUSHING, PATH)
    status, changes = diff("--fail-on", "exposure")
    assert status == 3
    assert changes["write-access"] == f"app-triage now acts on app-code: pushes commits; see {PATH}:15"
    assert "with no approval: app-issues → app-triage → app-code" in changes["exposure"]


@pytest.mark.parametrize("target", [".", "acme.looparch.yaml"])
def test_an_edit_that_lets_anyone_start_it(target):
    start({PATH: WORKFLOW, "acme.looparch.yaml": "id: acme\ninclude: [.]\n"})
    write(OPEN, PATH)
    message = diff(target=target)[1]["opened-to-anyone"]
    assert message.startswith(f"app-triage can now be started by anyone (was members); see {PATH}:")


def test_lines_that_move_are_no_change():
    start({PATH: WORKFLOW})
    write(f"# A comment.\n\n{WORKFLOW}", PATH)
    assert diff("--exit-code") == (0, {})


@pytest.mark.parametrize("others", [{}, {".github/workflows/test.yml": NO_AGENT}], ids=["alone", "beside"])
def test_the_first_agent_and_the_last(others):
    start(others)
    assert diff("--exit-code") == (0, {})
    write(WORKFLOW, PATH)
    assert diff()[1]["write-access"].startswith("app-triage now acts on app-issues (new loop)")
    commit_all()
    git("rm", "-q", PATH)
    status, changes = diff("--fail-on", "important")
    assert (status, set(changes)) == (0, {"removed"})
    assert run("diff", ".", "--base", "HEAD", "-f", "markdown", "--picture", "gone.svg").exit_code == 0


@pytest.mark.parametrize("others", [{}, {".github/workflows/other.yml": WORKFLOW}], ids=["alone", "beside"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (WORKFLOW, BROKEN),
        (BROKEN, None),
        (None, BROKEN),
        (BROKEN, f"{BROKEN}\n# More.\n"),
        (WORKFLOW, b"\xff\xff\xff"),
    ],
    ids=["broken", "deleted", "added", "edited", "not text"],
)
def test_a_workflow_that_cannot_be_read_is_never_harmless(others, old, new):
    start(others | ({PATH: old} if old else {}))
    write(new, PATH) if new else Path(PATH).unlink()
    status, changes = diff("--fail-on", "write-access")
    assert (status, set(changes)) == (3, {"unreadable"})
    assert f"! {PATH} c" in run("diff", ".", "--base", "HEAD").stdout


def test_a_broken_workflow_that_stays_as_it_was_is_no_change(monkeypatch):
    start({PATH: WORKFLOW, ".github/workflows/old.yml": BROKEN, "docs/index.md": "Docs."})
    assert diff("--exit-code") == (0, {})
    monkeypatch.chdir("docs")
    assert diff("--exit-code", target="..") == (0, {})


def test_a_real_removal_beside_a_broken_workflow_is_still_told():
    start({PATH: WORKFLOW, ".github/workflows/other.yml": WORKFLOW})
    write(BROKEN, PATH)
    git("rm", "-q", ".github/workflows/other.yml")
    text = run("diff", ".", "--base", "HEAD").stdout
    assert ("app-other is no longer a loop" in text, "app-triage is no longer a loop" in text) == (
        True,
        False,
    )


def test_exposure_in_a_repository_names_its_lines_and_what_was_not_read():
    start({PATH: PUSHING, ".github/workflows/old.yml": BROKEN})
    text = run("exposure", ".").stdout
    assert f"app-triage acts on app-code: pushes commits ({PATH}:15)" in text
    assert "may do other than is shown: .github/workflows/old.yml:" in text


@pytest.mark.parametrize(("left", "dropped"), [(".", "red.yaml"), ("red.yaml", PATH)])
def test_a_file_that_is_only_taken_out_of_include_may_still_run(left, dropped):
    part = {"systems": [{"id": "notes"}], "loops": [loop("skim", "notes", "")]}
    start({PATH: WORKFLOW, "red.yaml": part, "root.yaml": {"id": "acme", "include": [".", "red.yaml"]}})
    write({"id": "acme", "include": [left]}, "root.yaml")
    status, found = diff("--fail-on", "exposure", target="root.yaml")
    assert (status, found["unreadable"].startswith(f"{dropped} is still there")) == (3, True)
    Path(dropped).unlink()
    assert diff("--fail-on", "important", target="root.yaml")[0] == 0


def test_an_amendment_does_not_hide_that_a_workflow_was_opened():
    amend = {"loops": [{"id": "app-triage", "startedBy": "members"}]}
    start({PATH: WORKFLOW, "root.yaml": {"id": "acme", "include": ["."], "amend": amend}})
    write(OPEN, PATH)
    status, found = diff("--fail-on", "opened-to-anyone", target="root.yaml")
    assert (status, "though `amend` says members" in found["opened-to-anyone"]) == (3, True)


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("", "allowed_non_write_users: octocat", 3),
        ("allowed_bots: helper", "allowed_bots: helper,other", 3),
        ("allowed_bots: helper", 'allowed_bots: "*"', 3),
        ('allowed_bots: "*"', 'allowed_bots: "*"\n          allowed_non_write_users: octocat', 3),
        ("allowed_bots: helper,other", "allowed_bots: other", 0),
    ],
)
def test_an_edit_that_admits_more_accounts_is_important(old, new, status):
    start({PATH: f"{WORKFLOW}          {old}\n"})
    write(f"{WORKFLOW}          {new}\n", PATH)
    assert diff("--fail-on", "important")[0] == status


@pytest.mark.parametrize(
    ("old", "new", "status"), [("Edit,Write", "", 3), ("Edit,Write", "Edit", 3), ("", "Edit", 0)]
)
def test_lifting_a_ban_widens_an_agent_that_skips_permissions(old, new, status):
    def banning(tools):
        options = "--dangerously-skip-permissions" + (f" --disallowedTools {tools}" if tools else "")
        return changed('--allowedTools "Bash(gh issue edit:*)"', options, WORKFLOW)

    start({PATH: banning(old)})
    write(banning(new), PATH)
    assert diff("--fail-on", "tools-widened")[0] == status


@pytest.mark.parametrize(
    ("rule", "words"),
    [("open-write", "app-triage has a warning that a comment"), ("same-schedule", "now has a comment")],
)
def test_a_new_comment_that_silences_lint_is_important(rule, words):
    text = PUSHING + '          allowed_non_write_users: "*"\n'
    start({PATH: text})
    write(f"# looparch: ignore[{rule}]\n{text}", PATH)
    status, found = diff("--fail-on", "important")
    assert (status, words in found["safeguard-loosened"]) == (3, True)
    commit_all()
    write(text, PATH)
    assert diff("--fail-on", "important")[0] == 0


@pytest.mark.parametrize("old", [WORKFLOW, BROKEN], ids=["sound", "broken already"])
def test_two_scans_show_a_workflow_that_cannot_be_read(old):
    start({PATH: old, ".github/workflows/other.yml": WORKFLOW})
    run("scan", ".", "-o", "old.yaml")
    write(BROKEN.replace("issues: write", "issues: read"), PATH)
    run("scan", ".", "-o", "new.yaml")
    found = json.loads(run("diff", "old.yaml", "new.yaml", "-f", "json").stdout)
    assert {change["kind"] for change in found} == {"unreadable"}
