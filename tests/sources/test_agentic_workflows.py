from pathlib import Path

import pytest
from checkouts import (
    AGENT,
    COMMENTED,
    OPENED,
    agentic,
    links,
    lock,
    problems,
    put,
    raised,
    read,
    source,
    triggers,
    workflow,
)

from looparch_diagram.read.filesystem import Disk
from looparch_diagram.sources.github import reader
from looparch_diagram.sources.workspace import Checkout, Workspace

ROLES = "      GH_AW_REQUIRED_ROLES: admin\n"


@pytest.mark.parametrize(
    ("on", "expected"),
    [
        ("issues", {"issues": "not from bots"}),
        ("Daily around 9am", {"Daily around 9am": None, "manual": None}),
        ("'0 6 * * 1'", {"0 6 * * 1": None, "manual": None}),
        ("{schedule: every 2h}", {"every 2h": None, "manual": None}),
        ("/plan", {"/plan": None, "manual": None}),
        ("{slash_command: }", {"/bot": None}),
        ("{command: {name: [a, b]}, reaction: eyes}", {"/a": None, "/b": None}),
        (
            "{label_command: {name: go, events: [issues]}, roles: all}",
            {"issues.labeled": "with the label go"},
        ),
        (
            "{issues: {types: [labeled], names: [a, b]}, bots: [x]}",
            {"issues.labeled": "with the label a or b"},
        ),
        ("push to main", {"push": "on main, not from bots", "manual": None}),
        ("issue labeled bug", {"issues.labeled": "with the label bug, not from bots", "manual": None}),
        ("pull_request merged", {"pull_request.closed": "when merged, not from bots", "manual": None}),
        ("workflow completed CI", {"workflow_run.completed": "after CI, not from bots", "manual": None}),
        ("manual with input x", {"manual": None}),
    ],
)
def test_triggers_in_all_their_forms(on, expected):
    assert triggers(agentic(f"on: {on}")) == expected


def test_a_fuzzy_schedule_has_times_only_in_its_lock():
    repository = read({"bot.md": source("on: daily")})
    assert repository.loops[0].triggers[0].type == "cadence"
    assert problems(repository) == [("not-compiled", "bot.md", 2)]
    on = {"schedule": [{"cron": "7 3 * * *", "timezone": "Europe/Berlin"}], "workflow_dispatch": None}
    repository = read({"bot.lock.yml": lock(on, {"create_issue": {}})})
    timed, manual = repository.loops[0].triggers
    assert (timed.value, timed.timezone, manual.type) == ("7 3 * * *", "Europe/Berlin", "manual")
    assert (repository.loops[0].source, repository.problems) == (".github/workflows/bot.md:2", ())


def test_the_hidden_defaults():
    loop = agentic("on: issues")
    assert (links(loop), links(loop, "observe")) == ({"issues"}, {"code", "issues", "pull-requests"})
    assert (loop.started_by, loop.limits.minutes, raised(loop)) == ("members", 20, set())
    assert "Bash" in loop.tools


@pytest.mark.parametrize(
    ("outputs", "writes"),
    [
        ("{noop: , footer: false}", {"issues"}),
        ("{create-pull-request: }", {"code", "pull-requests"}),
        ("{add-comment: }", {"pull-requests"}),
        ("{add-comment: {target: '*'}}", {"issues", "pull-requests"}),
        ("{add-comment: {target: '*', issues: false, discussions: true}}", {"pull-requests", "discussions"}),
        ("{create-discussion: , create-issue: false}", {"discussions"}),
        ("{create-issue: {target-repo: other/place}}", {"other-place"}),
        ("{create-issue: {target-repo: acme/app, allowed-repos: [other/place]}}", {"issues", "other-place"}),
        ("{create-issue: , staged: true}", set()),
        ("{create-issue: {staged: true}, update-release: }", {"releases"}),
        ("{jira-add-comment: , dispatch-workflow: [a]}", {"jira", "ci"}),
        ("{jobs: {tell: {steps: [{uses: slackapi/slack-github-action@v2}]}}}", {"slack"}),
    ],
)
def test_safe_outputs(outputs, writes):
    assert links(agentic(f"on: pull_request\nsafe-outputs: {outputs}")) == writes


def test_an_output_that_is_not_known_is_warned_of():
    repository = read({"bot.md": source("on: push\nsafe-outputs:\n  add-comment:\n  create-wiki-page:")})
    assert ("unread-workflow", "bot.md", 5) in problems(repository)
    assert any("create-wiki-page" in sentence for sentence in repository.loops[0].unknown)


def test_a_persons_token_raises_events_and_passes_the_check_of_roles():
    loop = agentic("on: issue opened\nsafe-outputs:\n  github-token: ${{ secrets.PAT }}\n  create-issue:")
    assert (raised(loop), triggers(loop)["issues.opened"]) == ({"issues.opened"}, None)


def test_tools_and_servers():
    loop = agentic(
        """
        on: push
        checkout: false
        tools:
          github: {toolsets: [actions]}
          bash: ["make test"]
          edit: false
          web-search:
        mcp-servers:
          wiki: {url: "https://wiki.example.com/mcp", allowed: [search_pages, update_page]}
          clock: {container: mcp/time}
          pager: {command: pager, env: {KEY: "${{ secrets.PAGER }}"}}
        post-steps:
          - run: gh release edit v1
        """
    )
    assert links(loop, "observe") == {"code", "ci", "web", "wiki", "clock", "pager"}
    assert links(loop) == {"issues", "releases", "wiki", "pager?"}
    assert {"Bash(make test:*)", "WebSearch", "mcp__wiki__update_page"} <= {*loop.tools}
    assert not {"Bash", "Edit"} & {*loop.tools}


def test_gates_and_limits():
    loop = agentic(
        """
        on: {issues: , roles: all, manual-approval: prod, stop-after: "2030-01-01"}
        engine: {id: claude, model: opus}
        timeout-minutes: 7
        max-turns: 9
        max-ai-credits: 2K
        max-daily-ai-credits: -1
        """
    )
    assert (loop.started_by, loop.model, loop.approval) == (
        "anyone",
        "opus",
        "the reviewers of the environment prod",
    )
    limits = loop.limits
    assert (limits.minutes, limits.turns, limits.credits, limits.daily_credits) == (7, 9, 2000, None)
    assert limits.until == "2030-01-01"


def test_imports_add_outputs_engines_and_text():
    shared = ".github/workflows/shared"
    files = {
        f"{shared}/a.md": source(
            """
            import-schema: {place: {default: none/none}, verb: {default: Sort}}
            imports: [shared/b.md#Two, gone.md?, other/kit/parts/c.md@v1]
            safe-outputs:
              create-issue:
                target-repo: ${{ github.aw.import-inputs.place }}
            """,
            "${{ github.aw.import-inputs.verb }} it. {{#runtime-import notes.md}}",
        ),
        f"{shared}/b.md": "# One\nNo.\n# Two\nYes.\n# Three\nNo.",
        ".github/notes.md": "Be brief.",
        ".github/aw/imports/other/kit/0123/parts_c.md": source("engine: {model: opus}", ""),
    }
    loop = agentic("on: push\nimports: [{uses: shared/a.md, with: {place: other/place}}]", files)
    assert (links(loop), loop.model) == ({"other-place"}, "opus")
    assert loop.prompt == "Sort it. Be brief.\n\n# Two\nYes.\n\nDo the work."
    assert loop.links[-1].source == f"{shared}/a.md:5"


def test_a_cycle_of_imports_and_a_missing_one_are_warned_of():
    repository = read(
        {
            "bot.md": source("on: push\nimports:\n  - a.md\n  - gone.md"),
            "bot.lock.yml": lock("push", {"update_release": {}}),
            "a.md": source("imports: [bot.md]"),
        }
    )
    assert problems(repository) == [("unread-workflow", "a.md", 2), ("unread-workflow", "bot.md", 5)]
    assert links(repository.loops[0]) == {"releases"}


def test_a_stale_lock_is_warned_of_and_hides_nothing():
    repository = read(
        {
            "bot.md": source("on: push\nsafe-outputs:\n  create-issue:"),
            "bot.lock.yml": lock({"push": None, **OPENED}, {"create_pull_request": {}, "noop": {}}),
        }
    )
    (loop,) = repository.loops
    assert problems(repository) == [("stale-lock", "bot.md", 2), ("stale-lock", "bot.md", 4)]
    assert {problem.loops for problem in repository.problems} == {("app-bot",)}
    assert (links(loop), loop.started_by) == ({"issues", "code", "pull-requests"}, "anyone")


def test_a_lock_runs_without_its_source():
    activation = (
        "  activation:\n    needs: x\n    if: >\n      startsWith(github.event.comment.body, '/go ')\n"
    )
    (loop,) = read({"old.lock.yml": lock(COMMENTED, {"add_comment": {}}, ROLES + activation)}).loops
    assert (loop.id, list(triggers(loop)), loop.started_by) == ("app-old", ["/go"], "members")
    assert (links(loop), loop.prompt) == ({"issues", "pull-requests"}, "")


def test_a_caller_names_the_lock():
    call = {"uses": "./.github/workflows/bot.lock.yml", "with": {"model": "opus"}}
    files = {
        "bot.lock.yml": lock("workflow_call", {"add_comment": {}}, ROLES),
        "caller.yml": {"on": OPENED, "jobs": {"call": call}},
    }
    frontmatter = (
        "on: {workflow_call: {inputs: {model: }}}\nmodel: ${{ inputs.model }}\nsafe-outputs: {add-comment: }"
    )
    loop = agentic(frontmatter, files)
    assert (list(triggers(loop)), loop.model, links(loop)) == (["issues.opened"], "opus", {"issues"})


def test_fragments_and_notes_are_no_loops():
    files = {
        "part.md": source("on: {skip-bots: [x]}"),
        "AGENTS.md": "# Notes",
        "README.md": source("on: push"),
        ".github/workflows/shared/deep.md": source("on: push"),
        "check.lock.yml": {"on": "push", "jobs": {"a": {"steps": [{"run": "true"}]}}},
    }
    assert agentic("on: push", files).id == "app-bot"


def test_a_locks_opening_comment_names_its_engine():
    compiled = lock("push", {}).replace("metadata: {}", 'metadata: {"agent_id":"codex"}')
    assert read({"bot.lock.yml": compiled}).loops[0].agent == "Codex"


def test_a_workflows_own_output_wins_over_an_imported_one():
    files = {".github/workflows/shared/out.md": source("safe-outputs: {create-issue: {staged: true}}")}
    loop = agentic("on: daily\nimports: [shared/out.md]\nsafe-outputs: {create-issue: {}}", files)
    assert links(loop) == {"issues"}


def test_a_lock_dispatches_to_the_repositories_of_its_tools():
    outputs = {"dispatch_repository": {"max": 1, "tools": {"deploy": {"repository": "acme/infra"}}}}
    assert links(read({"bot.lock.yml": lock("push", outputs)}).loops[0]) == {"acme-infra"}


@pytest.mark.parametrize(("checkout", "reads_code"), [("", True), ("checkout: false", False)])
def test_the_code_is_checked_out_unless_that_is_switched_off(checkout, reads_code):
    loop = agentic(f"on: issues\ntools: {{github: false}}\n{checkout}")
    assert ("code" in links(loop, "observe")) == reads_code


def test_a_setup_is_gathered_only_if_it_is_wanted():
    put({"bot.md": source("on: daily\nsteps: [{run: make}]"), "plain.yml": workflow(AGENT)})
    for is_wanted in (True, False):
        workspace = Workspace([Checkout(Path("app"))], Disk(), with_setup=is_wanted)
        loops = reader.read(workspace.identities[0], workspace).loops
        assert [bool(loop.setup) for loop in loops] == [is_wanted] * 2


def test_a_schedule_that_only_the_lock_has_still_runs():
    files = {"bot.lock.yml": lock({"push": None, "schedule": [{"cron": "0 6 * * *"}]}, {})}
    assert set(triggers(agentic("on: push", files))) == {"push", "0 6 * * *"}
