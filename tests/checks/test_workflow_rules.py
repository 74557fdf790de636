"""Lint on a repository's workflows, and on the facts that only they usually give."""

import pytest
from support import architecture, changed, commit_all, lint, loop, run, write
from test_policy import READY_RULES, SHORT_ROOT

import looparch_diagram as looparch

PATH = ".github/workflows/fix.yml"
WORKFLOW = """\
name: Fix
on:
  issues:
    types: [opened]
permissions:
  contents: write
  issues: write
jobs:
  fix:
    runs-on: ubuntu-latest
    steps:
    - uses: actions/checkout@v4
    - name: Agent
      run: claude -p "Fix it" --allowedTools Bash
    - name: Push
      run: git push origin HEAD
    - run: gh issue create --title Done --body Done
      env:
        GH_TOKEN: ${{ secrets.BOT_PAT }}
"""
AGENTIC = "---\non:\n  issues:\n    types: [opened]\nsafe-outputs:\n  add-comment:\n---\nAnswer it.\n"


def found(text=WORKFLOW, path=PATH, **options):
    write(text, path)
    return [(finding.rule, finding.line) for finding in looparch.lint(".", **options)]


def test_warnings_stand_at_the_workflows_lines():
    assert found() == [("runaway", 3), ("unrestricted-shell", 14), ("open-write", 16)]
    commit_all()
    assert f"::warning file={PATH},line=16," in run("lint", ".", "-f", "github").stdout


def test_the_workflows_own_token_starts_nothing():
    assert "runaway" not in dict(found(changed("BOT_PAT", "GITHUB_TOKEN", WORKFLOW)))


def test_a_scanned_file_gets_the_same_warnings():
    write(WORKFLOW, PATH)
    write(AGENTIC, ".github/workflows/answer.md")
    run("scan", ".", "-o", "scanned.yaml")
    of_folder, of_file = (
        sorted((each.rule, each.message, each.hint) for each in looparch.lint(path, ignore="not-compiled"))
        for path in (".", "scanned.yaml")
    )
    assert of_folder == of_file != []


@pytest.mark.parametrize(
    ("line", "is_silenced"),
    [
        ("name: Fix", True),
        ("  fix:", True),
        ("- name: Push", True),
        ("origin HEAD", True),
        ("- name: Agent", False),
        ("permissions:", False),
    ],
)
def test_a_comment_covers_its_line_and_what_that_holds(line, is_silenced):
    text = changed(line, f"{line} # looparch: ignore[open-write]", WORKFLOW)
    assert ("open-write" not in dict(found(text))) == is_silenced


def test_a_comment_at_the_top_covers_the_file():
    assert found("# looparch: ignore[runaway, open-write, unrestricted-shell]\n\n" + WORKFLOW) == []


def test_the_readers_problems_are_warnings_like_any_other():
    path = ".github/workflows/answer.md"
    assert [rule for rule, _ in found(AGENTIC, path)] == ["not-compiled"]
    assert [card.kind for card in looparch.load(".").warnings] == ["loop"]
    assert found(AGENTIC, path, ignore="not-compiled") == []
    quiet = changed("---\n", "---\n# looparch: ignore[not-compiled]\n", AGENTIC)
    assert found(quiet, path) == []
    assert found("on: push\njobs: [\n", PATH)[0][0] == "unread-workflow"
    assert found("# looparch: ignore[unread-workflow]\non: push\njobs: [\n", PATH) == []


def test_an_agentic_workflows_shell_is_reported_only_if_anyone_can_start_it():
    text = changed("on:\n", "on:\n  roles: all\n", AGENTIC)
    assert "unrestricted-shell" in dict(found(text, ".github/workflows/answer.md"))


def test_a_short_root_applies_a_policy_to_a_repository():
    write("# looparch: ignore[policy/owned]\n" + WORKFLOW, PATH)
    write(READY_RULES, "policy.yaml")
    breaches = [finding for finding in lint(SHORT_ROOT) if finding.severity == "error"]
    assert [(finding.file, finding.line, finding.rule) for finding in breaches] == [
        (PATH, 10, "policy/owned"),
        (PATH, 10, "policy/gate-untrusted-input"),
        (PATH, 15, "policy/no-shell-for-strangers"),
    ]


def rules_of(*loops, systems=()):
    data = {
        "id": "demo",
        "systems": [{"id": name} for name in ("app-code", "app-issues", "app-pull-requests")],
    }
    data["systems"] += systems
    return [finding.rule for finding in lint(data | {"loops": loops}) if finding.rule != "unused-system"]


@pytest.mark.parametrize(
    ("trigger", "written", "runs_away"),
    [
        ({"event": "issues.opened"}, {}, True),
        ({"event": "issues.opened"}, {"raises": []}, False),
        ({"event": "issues.opened"}, {"raises": ["issues.opened"]}, True),
        ({"event": "issues.opened"}, {"raises": ["issues.labeled"]}, False),
        ({"event": "issues"}, {"raises": ["issues.labeled"]}, True),
        ({"event": "issues.opened", "only": "not from bots"}, {}, False),
        ({"event": "issues.opened"}, {"assumed": True}, False),
        ({"event": "issues.opened"}, {"system": "app-code"}, False),
        ({"command": "/fix"}, {"raises": ["issue_comment.created"]}, False),
        ({"event": "workflow_dispatch"}, {"raises": ["workflow_dispatch"]}, False),
        ({"event": "repository_dispatch.go"}, {"raises": ["repository_dispatch"]}, True),
        ({"event": "ticket.created"}, {}, False),
        ({"event": "ticket.created"}, {"raises": ["ticket.created"]}, True),
        ({"event": "issue_comment", "system": "app-pull-requests"}, {"raises": ["issue_comment"]}, False),
        (
            {"event": "pull_request_target.synchronize", "system": "app-pull-requests"},
            {"system": "app-code", "raises": ["push", "pull_request.synchronize"]},
            True,
        ),
    ],
)
def test_runaways_follow_what_a_write_raises(trigger, written, runs_away):
    entry = loop("x", "app-code", "", trigger={"system": "app-issues"} | trigger)
    assert rules_of(entry | {"act": [{"system": "app-issues"} | written]}) == (
        ["runaway"] if runs_away else []
    )


@pytest.mark.parametrize(
    ("keys", "is_open"),
    [
        ({}, True),
        ({"approval": "none"}, True),
        ({"approval": "the finance lead"}, False),
        ({"startedBy": "members"}, False),
        ({"startedBy": None}, False),
        ({"act": ["app-issues"]}, False),
        ({"act": [{"system": "bank", "assumed": True}]}, False),
    ],
)
def test_open_write_is_only_the_worst_case(keys, is_open):
    entry = loop("x", "app-issues", "bank", startedBy="anyone") | keys
    assert rules_of(entry, systems=[{"id": "bank", "sensitive": True}]) == (["open-write"] if is_open else [])


@pytest.mark.parametrize(("written", "collide"), [("code", True), ("issues", False)])
def test_workflows_collide_only_in_code(written, collide):
    repository = "https://github.com/org/app"
    systems = [
        {"id": name, "repository": repository, "sensitive": name == "code"} for name in ("code", "issues")
    ]
    loops = [loop(name, "code issues", written, trigger="0 6 * * *", origin="workflow") for name in "xy"]
    assert len(lint(architecture(*loops, systems=systems))) == collide


@pytest.mark.parametrize(
    ("options", "is_open"),
    [
        ("--dangerously-skip-permissions", True),
        ("--permission-mode bypassPermissions", True),
        ("--dangerously-skip-permissions --disallowedTools Bash", False),
    ],
)
def test_skipping_permissions_opens_the_shell(options, is_open):
    write(changed("--allowedTools Bash", options, WORKFLOW), PATH)
    assert ("unrestricted-shell" in {finding.rule for finding in looparch.lint(".")}) == is_open


@pytest.mark.parametrize("path", [".github", ".github/workflows", PATH, ".github/workflows/bot.md"])
def test_a_part_of_a_repository_points_at_its_root(path):
    write(WORKFLOW, f"app/{PATH}")
    write("---\non: daily\n---\nWork.\n", "app/.github/workflows/bot.md")
    assert [finding.hint for finding in looparch.lint(f"app/{path}")] == ["name `app` instead"]


CLOSED = "policy: [{id: closed, forbid: {startedBy: anyone}}]\n"


@pytest.mark.parametrize("included", [".", "scanned.yaml"])
def test_a_policy_does_not_pass_what_could_not_be_read(included):
    write(changed("issues:\n    types: [opened]", "workflow_dispatch:", WORKFLOW), PATH)
    write("# looparch: ignore[unread-workflow]\non: [\n", ".github/workflows/broken.yml")
    assert run("scan", ".", "-o", "scanned.yaml").exit_code == 0

    def status(policy, *flags):
        return run("lint", write(f"id: acme\ninclude: [{included}]\n{policy}", "root.yaml"), *flags).exit_code

    assert (status(""), status(CLOSED), status(CLOSED, "--ignore", "unread-workflow")) == (0, 1, 1)
    assert status(f"# looparch: ignore[unread-workflow]\n{CLOSED}") == 0


def test_a_shell_without_a_sandbox_that_anyone_can_start():
    def rules(**inputs):
        step = {"uses": "openai/codex-action@v1", "with": {"prompt": "Judge it.", **inputs}}
        write({"on": "pull_request_target", "permissions": {}, "jobs": {"judge": {"steps": [step]}}}, PATH)
        return [finding.rule for finding in looparch.lint(".")]

    assert rules(**{"allow-users": "*", "sandbox": "danger-full-access"}) == ["unrestricted-shell"]
    assert rules(**{"allow-users": "*"}) == rules(sandbox="danger-full-access") == []


@pytest.mark.parametrize(("file", "is_refused"), [("teams/news.yaml", True), ("root.yaml", False)])
def test_another_teams_file_cannot_lift_the_policy(file, is_refused):
    files = {
        "root.yaml": f"id: acme\ninclude: [teams/*.yaml]\nsystems: [{{id: desk}}]\n{CLOSED}",
        "teams/pay.yaml": "loops: [{id: pay, startedBy: anyone, observe: [desk], act: [], prompt: Pay.}]\n",
        "teams/news.yaml": "loops: [{id: news, observe: [desk], act: [], prompt: Read.}]\n",
    }
    for name, text in files.items():
        write(text, name)
    commit_all()
    write(files[file] + "amend: {loops: [{id: pay, startedBy: members}]}\n", file)
    assert [finding.rule for finding in looparch.lint("root.yaml")] == ["foreign-amend"] * is_refused
    assert run("lint", "root.yaml").exit_code == is_refused
    assert run("diff", "root.yaml", "--base", "HEAD", "--fail-on", "important").exit_code == 3 * is_refused


@pytest.mark.parametrize(
    ("tool", "starter", "is_open"),
    [("python3:*", "anyone", True), ("python3:*", "members", False), ("python3 check.py", "anyone", False)],
)
def test_an_interpreter_is_a_shell_in_the_hands_of_anyone(tool, starter, is_open):
    entry = loop("x", "app-issues", "app-issues", startedBy=starter, tools=[f"Bash({tool})"])
    assert ("unrestricted-shell" in rules_of(entry)) == is_open
