import json
from pathlib import Path

import pytest
from companies import company
from markdown_it import MarkdownIt
from pictures import SVG, Picture
from support import DEMO, architecture, changed, commit_all, load, loop, run, write

import looparch_diagram as looparch


def changes(old, new):
    sides = [
        load(architecture(loop("sync", "repo", "docs") | fields, systems=[{"id": "prod"}]))
        for fields in (old, new)
    ]
    return [(change.important, change.message) for change in looparch.diff(*sides)]


@pytest.mark.parametrize(
    ("key", "old", "new", "message"),
    [
        ("act", ["docs"], ["docs", "prod"], "sync now acts on prod"),
        ("act", ["docs"], ["docs", "repo"], "sync now acts on repo"),
        ("tools", ["Bash(git log *)"], ["Bash(git *)"], "sync may now use Bash(git *) (was Bash(git log *))"),
        ("tools", ["Bash(ls *)"], ["Bash(ls*)"], "sync may now use Bash(ls*) (was Bash(ls *))"),
        ("tools", ["mcp__a__get"], ["mcp__a"], "sync may now use mcp__a (was mcp__a__get)"),
        ("tools", ["Edit(a/*)"], ["Edit(a/**)"], "sync may now use Edit(a/**) (was Edit(a/*))"),
        ("tools", ["Edit(a/**)"], ["Edit(a/**)", "Edit(a/../b)"], "sync may now use Edit(a/../b)"),
        ("tools", [], ["Edit"], "sync may now use Edit"),
        ("tools", ["Read"], None, "sync no longer limits its tools (was Read)"),
        ("tools", [], None, "sync no longer limits its tools (was none)"),
        ("tools", "Bash(git *)", "Bash(git *) Bash(*)", "sync may now use Bash(*)"),
        ("tools", ["Bash(git *)"], ["Bash(git *),Bash"], "sync may now use Bash"),
        ("tools", ["Read"], ["Read", "web search"], "sync may now use web search"),
        (
            "trigger",
            "pull_request",
            ["pull_request", "pull_request.closed"],
            "sync has a new trigger: pull_request.closed",
        ),
        ("trigger", "jira", ["jira", "jira.deleted"], "sync has a new trigger: jira.deleted"),
        ("trigger", "manual", ["manual", "push"], "sync has a new trigger: push"),
        ("trigger", "0 6 * * 1", "0 * * * *", "sync now runs more often: Hourly (was Mondays 06:00 UTC)"),
    ],
)
def test_what_a_reviewer_must_not_miss(key, old, new, message):
    assert changes({key: old}, {key: new}) == [(True, message)]


@pytest.mark.parametrize(
    ("key", "old", "new"),
    [
        ("act", ["docs", "prod"], ["docs"]),
        ("observe", ["repo"], ["repo", "prod"]),
        ("tools", ["Bash"], ["Bash(git *)"]),
        ("tools", ["Bash(git:*)"], ["Bash(git *)"]),
        ("tools", ["Read"], []),
        ("tools", None, []),
        ("trigger", "0 * * * *", "0 6 * * *"),
        ("trigger", "0 9 */2 * 1-5", "0 10 */2 * 1-5"),
        ("trigger", "issues", "issues.labeled"),
        ("trigger", "0 6 * * 1", "0 7 * * 6"),
        ("trigger", "pull_request", "pull_request.opened"),
        ("trigger", "push", ["push", "manual"]),
        ("prompt", "One", "Two"),
        ("owner", "red", "blue"),
    ],
)
def test_a_lesser_change_is_listed_without_alarm(key, old, new):
    assert {important for important, _ in changes({key: old}, {key: new})} == {False}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("0 9 * * 1-5", "0 9 */2 * 1-5", "may now run more often, depending on the scheduler"),
        ("0 9 */2 * 1-5", "0 9 * * 1-5", "may now run more often, depending on the scheduler"),
        ("0 9 * * 1-5", "0 9 */1 * 1-5", "0 9 */1 * 1-5 (was 0 9 * * 1-5)"),
        ("0 9 * * 1", "0 9 1-31 * 1", "now runs more often: Daily 09:00 UTC"),
        ("0 9 1-30 * *", "0 9 * * *", "now runs more often"),
        ("0 * * * *", "* 6 1 * *", "now runs more often at its busiest"),
    ],
)
def test_a_schedule_that_may_be_faster_leads(old, new, words):
    ((important, message),) = changes({"trigger": old}, {"trigger": new})
    assert important
    assert words in message


@pytest.mark.parametrize(
    ("old", "new"),
    [("0 6 * * *", "0 6 1-31 * 0-6"), ("0 6 31 3,12 *", "0 6 31 3,6,9,12 *"), ("0 6 L 1 *", "0 6 31 jan *")],
)
def test_crons_with_the_same_runs_are_no_change(old, new):
    assert changes({"trigger": old}, {"trigger": new}) == []


@pytest.mark.parametrize(
    ("written", "limits"), [("", False), ("tools:", False), ("tools: []", True), ("tools: Read", True)]
)
def test_whether_a_loop_limits_its_tools(written, limits):
    assert load(f"{DEMO}    {written}\n").loops[0].limits_tools == limits


def test_respelling_is_no_change():
    old = {"act": ["docs", "prod"], "trigger": ["0 6 * * 1-5", "push"], "prompt": "Do\nit."}
    assert changes(old, {"act": ["prod", "docs"], "trigger": ["push", "0 6 * * mon-fri"]}) == []


def test_a_system_pointed_elsewhere_leads():
    new = load(changed("example-org", "other", DEMO + "name: New\n"))
    assert [change.kind for change in looparch.diff(load(DEMO), new)] == ["repointed", "name"]
    respelt = load(changed("https://github.com/example-org/app", "git@github.com:example-org/app.git"))
    assert not any(change.important for change in looparch.diff(load(DEMO), respelt))


@pytest.mark.parametrize(
    "start", ["http://github.com", "https://github.com:8443", "https://other.example:443?@github.com"]
)
def test_another_way_to_a_repository_is_no_respelling(start):
    (change,) = looparch.diff(load(DEMO), load(changed("https://github.com", start)))
    assert change.kind == "repointed"


def test_against_a_revision():
    path = write(DEMO, "in here/a.yaml")
    commit_all()
    assert run("diff", path, "--base", "HEAD", "--exit-code").stdout == "No changes.\n"
    write(changed("[jira]", "[jira, repo]") + "name: New\n", path)
    result = run("diff", path, "--base", "HEAD", "--exit-code")
    assert (result.exit_code, result.stdout.splitlines()[3]) == (3, "  ! triage now acts on repo")
    assert (
        "triage now acts on jira (new loop)" in run("diff", write(DEMO, "new.yaml"), "--base", "HEAD").stdout
    )
    path.unlink()
    assert "triage is no longer a loop" in run("diff", path, "--base", "HEAD").stdout
    assert run("diff", "never.yaml", "--base", "HEAD").exit_code == 1
    assert [run("diff", path, f"--base={name}").exit_code for name in ("nope", "--output=x")] == [2, 2]


def test_json():
    result = run(
        "diff", write(DEMO, "a.yaml"), write(changed("[jira]", "[jira, repo]"), "b.yaml"), "-f", "json"
    )
    assert json.loads(result.stdout) == [
        {
            "kind": "write-access",
            "important": True,
            "subject": "loop:triage",
            "message": "triage now acts on repo",
            "before": None,
            "after": "repo",
        }
    ]


OLD = architecture(
    loop("kept", "a b", "c"), loop("gone", "a", "d"), loop("far", "x", "y"), loop("edited", "a", "c")
)
NEW = architecture(
    loop("kept", "a", "a c e"),
    loop("far", "x", "y"),
    loop("edited", "a", "c", prompt="@all <b>\n```\n# x"),
    systems=[{"id": "b"}],
)


def test_markdown_keeps_text_as_text_and_draws_the_changed_part(draw_mermaid):
    tokens = MarkdownIt().parse(
        run("diff", write(OLD, "a.yaml"), write(NEW, "b.yaml"), "-f", "markdown").stdout
    )
    inline = [child for token in tokens for child in token.children or ()]
    assert "After: @\u2060all <b> ``` # x" in [child.content for child in inline]
    assert "html_inline" not in [child.type for child in inline]
    (fence,) = [token for token in tokens if token.type == "fence"]
    drawn = draw_mermaid(fence.content)
    assert "acts on (added)" in drawn["edges"]
    assert not any(node.startswith("far") for node in drawn["nodes"])


def test_markdown_fits_a_comment():
    comment = run("diff", write(DEMO, "a.yaml"), write(company(900), "b.yaml"), "-f", "markdown").stdout
    assert (len(comment) < 65_536, "more changes" in comment, "too large" in comment) == (True, True, True)


def test_the_picture_marks_cards_and_links():
    run("diff", write(OLD, "a.yaml"), write(NEW, "b.yaml"), "--picture", "d.svg")
    picture = Picture(Path("d.svg").read_text())
    picture.assert_tidy()
    marked = [group for group in picture.root.iter(f"{SVG}g") if group.get("data-change")]
    names = ("data-loop", "data-system", "data-link-loop", "data-link-system")
    assert {"/".join(filter(None, map(group.get, names))): group.get("data-change") for group in marked} == {
        "gone": "removed",
        "gone/a": "removed",
        "gone/d": "removed",
        "d": "removed",
        "e": "added",
        "edited": "changed",
        "kept/a": "changed",
        "kept/b": "removed",
        "kept/e": "added",
    }
    assert run("diff", "a.yaml", "a.yaml", "--picture", "d.svg").exit_code == 0
