import pytest
from checkouts import (
    AGENT,
    COMMENTED,
    KEY,
    OPENED,
    OWN_TOKEN,
    agentic,
    claude,
    loop_of,
    read,
    triggers,
    workflow,
)

MEMBER = """contains(fromJSON('["OWNER", "MEMBER"]'), github.event.comment.author_association)"""
ASKED = "contains(github.event.comment.body, '/fix')"


@pytest.mark.parametrize(
    ("condition", "who"),
    [
        ("", "anyone"),
        (MEMBER, "members"),
        (f"${{{{ {ASKED} && {MEMBER} }}}}", "members"),
        (f"{ASKED} || {MEMBER}", "anyone"),
        (f"!{MEMBER}", "anyone"),
        (f"{MEMBER} == false", "anyone"),
        ("!(github.event.comment.author_association != 'OWNER')", "members"),
        (f"${{{{ {ASKED} }}}} && ${{{{ {MEMBER} }}}}", "anyone"),
        (f"github.event_name == 'push' || {MEMBER}", "members"),
        (f"github.event_name == 'issue_comment' || {MEMBER}", "anyone"),
        ("github.event.issue.author_association == 'OWNER'", "anyone"),
        ("github.event.comment.author_association == 'CONTRIBUTOR'", None),
        ("github.event.comment.author_association != 'NONE'", None),
        ("github.actor == 'octocat'", "members"),
        ("github.actor == github.repository_owner", "members"),
        ("github.actor != 'octocat'", "anyone"),
        ("startsWith(github.actor, 'octo')", None),
        ("contains(vars.TEAM, github.actor)", None),
        ("contains(github.event.issue.labels.*.name, 'safe')", None),
        (f"inputs.force || {MEMBER}", "members"),
        (f"vars.OPEN == 'yes' || {MEMBER}", "anyone"),
        ("github.actor == (", None),
    ],
)
def test_who_gets_through_a_condition(condition, who):
    assert loop_of(AGENT, on=COMMENTED, **{"if": condition}).started_by == who


@pytest.mark.parametrize(
    ("on", "who"),
    [
        ("push", "members"),
        ({"schedule": [{"cron": "0 6 * * *"}]}, "members"),
        (["workflow_dispatch", "issues"], "anyone"),
        ({"pull_request_target": {"types": ["labeled"]}}, "members"),
        ("pull_request_target", "anyone"),
        ("workflow_call", None),
    ],
)
def test_who_can_raise_an_event(on, who):
    assert loop_of(AGENT, on=on).started_by == who


def test_a_gate_must_hold_for_every_trigger():
    condition = f"github.event_name == 'issues' || {MEMBER}"
    assert loop_of(AGENT, on=OPENED | COMMENTED, **{"if": condition}).started_by == "anyone"


def test_a_fork_gets_no_secret_unless_the_event_is_pull_request_target():
    step = {"run": "claude -p 'Review it'", "env": {"ANTHROPIC_API_KEY": KEY}}
    assert loop_of(step, on="pull_request").started_by == "members"
    assert loop_of(step, on="pull_request_target").started_by == "anyone"
    assert loop_of(AGENT, on="pull_request").started_by == "anyone"


def test_a_template_lets_anyone_add_its_label():
    settings = {"on": {"issues": {"types": ["labeled"]}}, "if": "github.event.label.name == 'bug'"}
    assert loop_of(AGENT, **settings).started_by == "members"
    template = {".github/ISSUE_TEMPLATE/bug.yml": "name: Bug\nlabels: ['Bug', new]\n"}
    assert loop_of(AGENT, files=template, **settings).started_by == "anyone"


@pytest.mark.parametrize(
    ("upstream", "who"), [("pull_request", "anyone"), ("push", "members"), ("issues", None)]
)
def test_a_run_after_another_is_as_open_as_that_one(upstream, who):
    tests = {"tests.yml": {"name": "Tests", **workflow({"run": "make"}, on=upstream)}}
    loop = loop_of(AGENT, on={"workflow_run": {"workflows": ["Tests"], "types": ["completed"]}}, files=tests)
    assert (loop.started_by, triggers(loop)) == (who, {"workflow_run.completed": "after Tests"})


@pytest.mark.parametrize(("condition", "who"), [("", "members"), ("always()", "anyone")])
def test_a_job_is_skipped_with_one_that_it_needs(condition, who):
    jobs = {
        "gate": {"if": MEMBER, "steps": [{"run": "true"}]},
        "work": {"needs": "gate", "if": condition, "steps": [AGENT]},
    }
    assert read({"bot.yml": {"on": COMMENTED, "jobs": jobs}}).loops[0].started_by == who


def test_a_script_that_checks_rights_leaves_it_unknown():
    loop = loop_of({"run": 'gh api "repos/$REPO/collaborators/$ACTOR/permission" | grep -q admin'}, AGENT)
    assert loop.started_by is None
    assert any("Who can start it" in sentence for sentence in loop.unknown)


def test_claude_checks_for_write_access_unless_told_not_to():
    assert loop_of(claude(prompt="Go.")).started_by == "members"
    assert loop_of(claude(prompt="Go.", allowed_non_write_users="*")).started_by == "members"
    assert (
        loop_of(claude(prompt="Go.", allowed_non_write_users="*", github_token=OWN_TOKEN)).started_by
        == "anyone"
    )


def test_an_environment_is_no_approval():
    loop = loop_of(AGENT, environment={"name": "prod"})
    assert loop.approval is None
    assert any("`prod`" in sentence for sentence in loop.unknown)


@pytest.mark.parametrize(
    ("on", "condition", "expected"),
    [
        (COMMENTED, ASKED, {"/fix": None}),
        (COMMENTED, "github.event.sender.type != 'Bot'", {"issue_comment.created": "not from bots"}),
        (
            OPENED,
            "contains(github.event.issue.title, 'crash')",
            {"issues.opened": 'with "crash" in its title'},
        ),
        (OPENED, "contains(github.event.issue.title, 'crash') || vars.ALL", {"issues.opened": None}),
        (OPENED, "github.actor != 'dependabot[bot]'", {"issues.opened": None}),
        (
            {"issues": {"types": ["opened", "labeled", "closed"]}},
            "github.event.action == 'opened' || github.event.label.name == 'go'",
            {"issues.opened": None, "issues.labeled": "with the label go"},
        ),
        (
            {"push": {"branches": ["main"]}, "workflow_dispatch": None},
            "",
            {"push": "on main", "manual": None},
        ),
        (
            {"schedule": [{"cron": "0 6 * * *"}, {"cron": "0 7 * * *"}]},
            "github.event.schedule == '0 7 * * *'",
            {"0 7 * * *": None},
        ),
    ],
)
def test_conditions_narrow_the_triggers(on, condition, expected):
    assert triggers(loop_of(AGENT, on=on, **{"if": condition})) == expected


def test_a_comment_comes_from_issues_or_from_pull_requests():
    def systems(condition):
        return [trigger.system for trigger in loop_of(AGENT, on=COMMENTED, **{"if": condition}).triggers]

    assert systems("") == ["app-issues", "app-pull-requests"]
    assert systems("github.event.issue.pull_request") == ["app-pull-requests"]
    assert systems("github.event.issue.pull_request == null") == ["app-issues"]


def test_a_variable_that_a_step_may_change_never_rules_a_loop_out():
    steps = [
        {"run": 'if test -f x; then echo "GO=yes" >> "$GITHUB_ENV"; fi'},
        AGENT | {"if": "env.GO == 'yes'"},
    ]
    assert loop_of(*steps, env={"GO": "no"}).id == "app-bot"


ROUTER = """\
const kind = process.env.KIND;
const text = process.env.TEXT;
if (kind === 'issues.opened') {
  core.setOutput('route', 'triage');
} else if (text.startsWith("/fix")) {
  core.setOutput('route', 'fix');
}
"""


def routed(script):
    environment = {
        "KIND": "${{ github.event_name }}.${{ github.event.action }}",
        "TEXT": "${{ github.event.comment.body || github.event.issue.body }}",
    }
    router = {
        "if": f"github.event_name == 'issues' || {MEMBER}",
        "outputs": {"route": "${{ steps.pick.outputs.route }}"},
        "steps": [
            {"id": "pick", "uses": "actions/github-script@v8", "env": environment, "with": {"script": script}}
        ],
    }
    jobs = {
        name: {"needs": "router", "if": f"needs.router.outputs.route == '{name}'", "steps": [AGENT]}
        for name in ("triage", "fix")
    }
    loops = read({"bot.yml": {"on": OPENED | COMMENTED, "jobs": {"router": router, **jobs}}}).loops
    return [(list(triggers(loop)), loop.started_by) for loop in loops]


def test_a_router_gives_each_job_its_own_triggers():
    assert routed(ROUTER) == [(["issues.opened"], "anyone"), (["/fix"], "members")]


def test_a_router_that_cannot_be_followed_keeps_every_trigger_and_claims_no_gate():
    script = ROUTER.replace('text.startsWith("/fix")', "/fix/.test(text)")
    assert routed(script) == [(["issues.opened", "issue_comment.created"], None)] * 2


def guests(loop):
    return [note.partition("admits ")[2].partition(",")[0] for note in loop.unknown if "admits" in note]


@pytest.mark.parametrize(
    ("step", "who", "admitted"),
    [
        (claude(allowed_bots="renovate, helper"), "members", ["`renovate`", "`helper`"]),
        (claude(allowed_non_write_users="octocat", github_token=OWN_TOKEN), "members", ["`octocat`"]),
        (claude(allowed_non_write_users="octocat"), "members", []),
        (claude(allowed_non_write_users="*", allowed_bots="helper", github_token=OWN_TOKEN), "anyone", []),
        (claude(allowed_bots="*"), None, ["every bot."]),
        (claude(allowed_bots="${{ vars.BOTS }}"), None, ["accounts that are chosen at run time."]),
        ({"uses": "openai/codex-action@v1", "with": {"allow-bots": False}}, "members", []),
        (
            {"uses": "openai/codex-action@v1", "with": {"allow-bots": True, "allow-users": "octocat"}},
            "members",
            ["`octocat`", "`dependabot[bot]`", "`github-actions[bot]`"],
        ),
    ],
)
def test_the_accounts_that_an_agent_admits_besides_members(step, who, admitted):
    loop = loop_of(step, on=COMMENTED)
    assert (loop.started_by, guests(loop)) == (who, admitted)


def test_bots_count_only_where_they_can_raise_the_event():
    assert guests(agentic("on: {issues: {}, bots: [helper]}")) == ["`helper`"]
    assert guests(agentic("on: {schedule: daily, bots: [helper]}")) == []
    assert agentic('on: {issues: {}, bots: ["*"]}').started_by is None


@pytest.mark.parametrize(
    ("condition", "who"),
    [
        ("github.actor == github.event.pull_request.head.repo.owner.login", None),
        ("github.actor == github.event.pull_request.title", None),
        ("github.event.pull_request.head.repo.full_name == github.event.pull_request.title", None),
        ("github.event.pull_request.head.repo.full_name == vars.HOME", None),
        ("github.actor == 'octocat'", "members"),
        ("github.actor == github.event.repository.owner.login", "members"),
        ("github.event.pull_request.head.repo.full_name == github.repository", "members"),
        ("github.event.pull_request.head.repo.id == github.event.pull_request.base.repo.id", "members"),
    ],
)
def test_only_a_name_that_outsiders_cannot_choose_keeps_them_out(condition, who):
    assert loop_of(AGENT, on="pull_request_target", **{"if": condition}).started_by == who
