import pytest
from checkouts import (
    AGENT,
    COMMENTED,
    OPENED,
    OWN_TOKEN,
    claude,
    links,
    loop_of,
    problems,
    raised,
    read,
    triggers,
    workflow,
)

COMMENT = {"run": "gh pr comment 1 --body x", "env": {"GH_TOKEN": OWN_TOKEN}}


@pytest.mark.parametrize(
    ("script", "writes"),
    [
        ("gh issue view 1; gh pr list; gh api repos/$R/pulls/1; git commit -m push", set()),
        ("echo 'gh issue close 1' # git push", set()),
        ("gh issue create --title x", {"issues"}),
        ("gh pr merge 1", {"pull-requests", "code"}),
        ("gh release create v1", {"releases"}),
        ("gh workflow run ci.yml", {"ci"}),
        ("git -c a=b -C dir push origin HEAD", {"code"}),
        ('gh api "repos/${{ github.repository }}/pulls/1/reviews" -f event=COMMENT', {"pull-requests"}),
        ('gh api -X DELETE "repos/$R/issues/${N:?no number}/labels/release"', {"issues"}),
        ("gh api -X GET search/issues -f q=x", set()),
        ("gh api graphql -f query='mutation { createDiscussion(input: {}) { id } }'", {"discussions"}),
        ("gh issue create --repo Other/Place", {"other-place"}),
        ("gh issue create --repo ACME/app", {"issues"}),
        ("git remote add up https://github.com/other/place.git\ngit push up", {"other-place"}),
        ("curl -X POST https://api.github.com/repos/acme/app/releases", {"releases"}),
        ('curl -sS -d @x "$SLACK_WEBHOOK"; curl https://example.com/a', {"slack"}),
        ("curl --json @x https://pager.example.com/alerts", {"pager-example-com"}),
        ("post() { gh issue close 1; }\npost", {"issues"}),
        ("python publish.py", {"issues?"}),
    ],
)
def test_what_a_later_script_writes(script, writes):
    later = {"run": script, "env": {"GH_TOKEN": OWN_TOKEN}}
    assert links(loop_of(AGENT, later, permissions={"issues": "write"})) == writes


@pytest.mark.parametrize(
    ("step", "writes"),
    [
        ({"uses": "peter-evans/create-pull-request@v7"}, {"code", "pull-requests"}),
        ({"uses": "actions/upload-artifact@v4", "with": {"name": "${{ steps.ask.outputs.x }}"}}, set()),
        ({"uses": "acme/post@v1", "with": {"text": "${{ steps.ask.outputs.response }}"}}, {"issues?"}),
        (
            {"uses": "actions/github-script@v8", "with": {"script": "github.rest.issues.addLabels({})"}},
            {"issues"},
        ),
        ({"uses": "actions/github-script@v8", "with": {"script": "github.rest.pulls.listFiles({})"}}, set()),
        (
            {"uses": "actions/github-script@v8", "with": {"script": "require('./post.js')(github)"}},
            {"issues?"},
        ),
    ],
)
def test_what_a_later_action_writes(step, writes):
    assert links(loop_of(AGENT, step, permissions={"issues": "write"})) == writes


def test_an_earlier_step_reads_for_the_agent_and_does_not_write_for_it():
    loop = loop_of({"run": "gh run view 1; gh issue close 1"}, AGENT)
    assert (links(loop), links(loop, "observe")) == (set(), {"ci", "issues"})


def test_output_is_followed_through_jobs_that_take_it():
    jobs = {
        "ask": {"steps": [AGENT]},
        "check": {"needs": "ask", "env": {"A": "${{ needs.ask.outputs.a }}"}, "steps": [{"run": "true"}]},
        "post": {"needs": "check", "if": "needs.check.outputs.ok", "steps": [COMMENT]},
        "waits": {"needs": "ask", "steps": [{"run": "gh release create v1"}]},
    }
    assert links(read({"bot.yml": {"on": OPENED, "jobs": jobs}}).loops[0]) == {"pull-requests"}


def test_output_is_followed_through_an_artifact():
    jobs = {
        "ask": {"steps": [AGENT, {"uses": "actions/upload-artifact@v4"}]},
        "push": {"needs": "ask", "steps": [{"uses": "actions/download-artifact@v4"}, {"run": "git push"}]},
    }
    assert links(read({"bot.yml": {"on": OPENED, "jobs": jobs}}).loops[0]) == {"code"}


@pytest.mark.parametrize(
    ("token", "events"),
    [
        (OWN_TOKEN, {"workflow_dispatch"}),
        ("${{ secrets.GITHUB_TOKEN }}", {"workflow_dispatch"}),
        ("${{ secrets.PAT }}", {"workflow_dispatch", "issues.opened"}),
        ("${{ steps.app.outputs.token || github.token }}", {"workflow_dispatch", "issues.opened"}),
    ],
)
def test_only_another_token_raises_events(token, events):
    later = {"run": "gh issue create; gh workflow run x", "env": {"GH_TOKEN": token}}
    assert raised(loop_of(AGENT, later)) == events


def test_an_apps_token_has_the_permissions_and_repositories_that_it_was_made_with():
    inputs = {"permission-issues": "write", "repositories": "docs"}
    mint = {"id": "app", "uses": "actions/create-github-app-token@v2", "with": inputs}
    agent = claude(
        prompt="Go.", claude_args="--allowedTools Bash", github_token="${{ steps.app.outputs.token }}"
    )
    assert links(loop_of(mint, agent)) == {"acme-docs?"}


def test_a_jobs_permissions_replace_the_workflows():
    agent = claude(prompt="Go.", claude_args="--allowedTools Bash", github_token=OWN_TOKEN)
    content = {"permissions": "write-all", **workflow(agent, permissions={"issues": "write"})}
    assert links(read({"bot.yml": content}).loops[0]) == {"issues?"}


def test_a_composite_action_is_written_out_with_its_inputs():
    arguments = "${{ inputs.tools != '' && format('--allowedTools ''{0}''', inputs.tools) || '' }}"
    action = {
        "inputs": {"tools": {"default": ""}, "task": {"default": "Go."}},
        "runs": {"using": "composite", "steps": [claude(prompt="${{ inputs.task }}", claude_args=arguments)]},
    }
    step = {"uses": "./tools/ask", "with": {"tools": "Bash(gh pr create:*)"}}
    loop = loop_of(step, files={"tools/ask/action.yaml": action})
    assert (loop.prompt, links(loop)) == ("Go.", {"pull-requests"})
    assert loop.links[-1].source.startswith(".github/workflows/bot.yml:")


def test_a_reusable_workflow_has_its_callers_triggers_permissions_and_later_jobs():
    agent = claude(prompt="${{ inputs.task }}", claude_args="--allowedTools Bash", github_token=OWN_TOKEN)
    call = {"with": {"task": "Go."}, "permissions": {"issues": "write"}}
    after = {"needs": "call", "env": {"A": "${{ needs.call.outputs.a }}"}, "steps": [COMMENT]}
    (loop,) = read(
        {
            "ask.yml": workflow(agent, on={"workflow_call": {"inputs": {"task": {"type": "string"}}}}),
            "a.yml": {
                "on": "push",
                "jobs": {"call": {"uses": "./.github/workflows/ask.yml", **call}, "b": after},
            },
            "b.yml": {"on": COMMENTED, "jobs": {"call": {"uses": "$/.github/workflows/ask.yml", **call}}},
        }
    ).loops
    assert (loop.id, loop.prompt, links(loop)) == ("app-ask", "Go.", {"issues?", "pull-requests"})
    assert list(triggers(loop)) == ["push", "issue_comment.created"]


def test_cycles_of_calls_are_warned_of():
    def calling(name):
        return {"on": ["push", "workflow_call"], "jobs": {"call": {"uses": f"./.github/workflows/{name}"}}}

    action = {"runs": {"using": "composite", "steps": [{"uses": "./again"}, AGENT]}}
    files = {"a.yml": calling("b.yml"), "b.yml": calling("a.yml"), "again/action.yml": action}
    repository = read({"bot.yml": workflow({"uses": "./again"}), **files})
    assert len(repository.loops) == 1
    assert [name for _, name, _ in problems(repository)] == ["a.yml", "b.yml", "action.yml"]


def test_a_shell_whose_script_is_not_there_may_write_what_its_token_allows():
    later = {"run": "echo Posting; bash made-at-run-time.sh", "env": {"GH_TOKEN": "${{ github.token }}"}}
    assert links(loop_of(AGENT, later, permissions={"issues": "write"})) == {"issues?"}


def test_a_write_that_names_this_repository_goes_to_its_own_system():
    repository = read({"bot.yml": workflow(AGENT, {"run": "gh issue create --repo Acme/App --title Done"})})
    assert links(repository.loops[0]) == {"issues"}
    assert [system.id for system in repository.systems] == ["app-issues"]
