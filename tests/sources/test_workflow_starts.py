import pytest
from checkouts import (
    AGENT,
    COMMENTED,
    KEY,
    OPENED,
    OWN_TOKEN,
    agentic,
    claude,
    links,
    lock,
    loop_of,
    read,
    source,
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
        (f"github.event.repository.private == true || {MEMBER}", "members"),
        (f"github.event.repository.visibility != 'private' || {MEMBER}", "anyone"),
        ("contains('OWNER MEMBER', github.event.comment.author_association)", "members"),
        ("contains('OWNER NONE', github.event.comment.author_association)", "anyone"),
        ("endsWith(github.event.comment.author_association, 'R')", None),
        ("github.event.comment.author_association != true", "anyone"),
        (f"{MEMBER} != 'true'", "anyone"),
        ("github.event.comment.author_association == vars.ROLE", None),
        ("github.actor == format('{0}', vars.WHO)", None),
        ("contains(format(',{0},', vars.TEAM), format(',{0},', github.actor))", None),
        ("contains('ann,bob', github.actor)", None),
        ("""contains(fromJSON('["ann", "bob"]'), github.event.comment.user.login)""", "members"),
        ("github.event.repository.owner.login == github.actor", "members"),
        ("github.event.issue.user.login == 'ann'", None),
        ("github.actor == github.event.issue.user.login", "anyone"),
        ("github.event.comment.user.login == 'reviewer[bot]'", None),
        ("github.event.sender.type == 'Bot'", None),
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
        ("deployment", None),
        ("an_event_of_next_year", None),
        ({"pull_request_target": {"types": ["auto_merge_disabled"]}}, None),
    ],
)
def test_who_can_raise_an_event(on, who):
    assert loop_of(AGENT, on=on).started_by == who


def test_a_gate_must_hold_for_every_trigger():
    condition = f"github.event_name == 'issues' || {MEMBER}"
    assert loop_of(AGENT, on=OPENED | COMMENTED, **{"if": condition}).started_by == "anyone"


def test_a_trigger_that_only_members_may_use_is_marked_in_an_open_loop():
    def marks(condition):
        loop = loop_of(AGENT, on=OPENED | COMMENTED | {"workflow_dispatch": None}, **{"if": condition})
        return {trigger.value: trigger.members_only for trigger in loop.triggers}

    assert marks(f"!github.event.comment || ({ASKED} && {MEMBER})") == {
        "issues.opened": False,
        "/fix": True,
        "manual": False,
    }
    assert marks(f"{ASKED} || {MEMBER}") == {"/fix": False, "issue_comment.created": True}
    assert marks(f"{ASKED} && {MEMBER}") == {"/fix": False}


def test_a_fork_gets_no_secret_unless_the_event_is_pull_request_target():
    step = {"run": "claude -p 'Review it'", "env": {"ANTHROPIC_API_KEY": KEY}}
    assert loop_of(step, on="pull_request").started_by == "members"
    assert loop_of(step, on="pull_request_target").started_by == "anyone"
    assert loop_of(AGENT, on="pull_request").started_by == "anyone"


@pytest.mark.parametrize(
    ("given", "who"),
    [
        ({"GH_TOKEN": "${{ secrets.GITHUB_TOKEN }}"}, "anyone"),
        ({"COPILOT_TOKEN": "${{ secrets.PAT || github.token }}"}, "anyone"),
        ({"OPENAI_API_KEY": "${{ secrets.KEY || 'local' }}"}, "anyone"),
        ({"SLACK_HOOK": "${{ secrets.SLACK_HOOK }}"}, None),
    ],
)
def test_only_a_models_key_keeps_forks_out(given, who):
    assert loop_of(AGENT, on="pull_request", env=given).started_by == who


FORK = "github.event.pull_request.head.repo.fork"


@pytest.mark.parametrize(
    ("on", "condition", "who"),
    [
        ("pull_request_target", f"!{FORK}", "members"),
        ("pull_request_target", f"{FORK} == false", "members"),
        ("pull_request_target", f"{FORK} != 'true'", "anyone"),
        ("pull_request_target", f"{FORK} != vars.ALLOWED", None),
        ("pull_request_review", f"!{FORK}", "anyone"),
        ("pull_request_target", "startsWith(github.event.pull_request.head.repo.full_name, 'acme')", None),
        (
            "pull_request_target",
            "github.event.pull_request.head.repo.full_name != github.repository",
            "anyone",
        ),
        ("pull_request_target", "github.actor == 'dependabot[bot]'", None),
        ("pull_request_target", "github.event.pull_request.user.login == 'dependabot[bot]'", "members"),
        ("pull_request_target", "github.event.pull_request.user.login == 'fixer[bot]'", None),
        ("pull_request_target", "github.event.pull_request.author_association != 'NONE'", "anyone"),
        ({"pull_request_target": {"types": ["closed"]}}, "github.event.pull_request.merged", "members"),
        (
            {"pull_request_target": {"types": ["closed"]}},
            "github.event.pull_request.merged != 'true'",
            "anyone",
        ),
        ("pull_request_review_comment", "github.event.pull_request.merged == true", "anyone"),
        ("workflow_call", "github.event.issue.author_association == 'OWNER'", None),
        ("workflow_call", "github.event.comment.author_association == 'OWNER'", "members"),
    ],
)
def test_a_check_holds_only_on_the_events_that_it_fits(on, condition, who):
    assert loop_of(AGENT, on=on, **{"if": condition}).started_by == who


def test_too_many_ways_are_as_open_as_the_most_open():
    ways = [f"(contains(github.event.comment.body, 'word {n}') && {MEMBER})" for n in range(70)]
    assert loop_of(AGENT, on=COMMENTED, **{"if": " || ".join(ways)}).started_by == "members"
    assert loop_of(AGENT, on=COMMENTED, **{"if": " || ".join([ASKED, *ways])}).started_by == "anyone"


@pytest.mark.parametrize(("style", "who"), [("|", None), (">", None), ("|-", "members")])
def test_a_line_break_after_the_braces_puts_a_check_in_doubt(style, who):
    text = f"""
        on: issue_comment
        jobs:
          work:
            if: {style}
              ${{{{ {MEMBER} }}}}
            steps: [{{run: claude -p 'Answer it'}}]
        """
    assert read({"bot.yml": text}).loops[0].started_by == who


LABELED = {"issues": {"types": ["labeled"]}}
IS_BUG = "github.event.label.name == 'bug'"


@pytest.mark.parametrize(
    ("name", "form", "condition", "who"),
    [
        ("bug.yml", "labels: [other]", IS_BUG, "members"),
        ("bug.yml", "labels: ['Bug', new] # for triage", IS_BUG, "anyone"),
        ("bug.yaml", 'labels:\n  [\n    "bug",\n  ]', IS_BUG, "anyone"),
        ("bug.md", "---\nlabels: new, bug\n---\nWhat: happened: here?", IS_BUG, "anyone"),
        ("bug.md", "labels: bug", IS_BUG, "members"),
        ("bug.yml", "labels: [kind/bug]", "contains(github.event.label.name, 'bug')", "anyone"),
        ("bug.yml", "labels: [bug]", "github.event.label.name != 'bug'", "members"),
        ("bug.yml", "labels: [bug]", "github.event.label.name == vars.LABEL", None),
        ("bug.yml", "labels: [bug]", "", "anyone"),
        ("bug.yml", "labels: [bug]", "github.actor == 'ann'", "members"),
        ("bug.yml", "labels: [never closed", IS_BUG, None),
    ],
)
def test_a_form_lets_anyone_add_its_label(name, form, condition, who):
    files = {f".github/ISSUE_TEMPLATE/{name}": form}
    assert loop_of(AGENT, on=LABELED, files=files, **{"if": condition}).started_by == who


@pytest.mark.parametrize(
    ("event", "action", "form", "who"),
    [
        ("issues", "assigned", {"ISSUE_TEMPLATE/a.yml": "assignees: [tidy]"}, None),
        ("issues", "assigned", {"ISSUE_TEMPLATE/a.yml": "labels: [bug]"}, "members"),
        ("issues", "typed", {"issue_template/a.yml": "type: Bug"}, None),
        ("discussion", "labeled", {"DISCUSSION_TEMPLATE/a.yml": "labels: [bug]"}, None),
        ("discussion", "labeled", {"ISSUE_TEMPLATE/a.yml": "labels: [bug]"}, "members"),
    ],
)
def test_forms_set_more_than_an_issues_labels(event, action, form, who):
    files = {f".github/{name}": text for name, text in form.items()}
    assert loop_of(AGENT, on={event: {"types": [action]}}, files=files).started_by == who


@pytest.mark.parametrize(
    ("on", "script", "token", "condition", "who"),
    [
        ("workflow_dispatch", "gh workflow run bot.yml", OWN_TOKEN, "", None),
        ("workflow_dispatch", "gh workflow run bot.yml", OWN_TOKEN, MEMBER, "members"),
        ("workflow_dispatch", "gh workflow run robot.yml", OWN_TOKEN, "", "members"),
        (
            {"repository_dispatch": {"types": ["go"]}},
            "gh api repos/$R/dispatches -f event_type=go",
            KEY,
            "",
            None,
        ),
        (LABELED, "gh issue edit 1 --add-label bug", KEY, "", None),
        (LABELED, "gh issue edit 1 --add-label bug", OWN_TOKEN, "", "members"),
        (LABELED, "gh issue edit 1 --add-label other", KEY, "", "members"),
    ],
)
def test_an_open_workflow_can_raise_a_closed_event_for_an_outsider(on, script, token, condition, who):
    relay = workflow({"run": script, "env": {"GH_TOKEN": token}}, on=COMMENTED, **{"if": condition})
    own = {"if": IS_BUG} if on is LABELED else {}
    assert loop_of(AGENT, on=on, files={"relay.yml": relay}, **own).started_by == who


OWN_BRANCH = "github.event.workflow_run.head_repository.full_name == github.repository"
AFTER_A_PUSH = "github.event.workflow_run.event == 'push'"


@pytest.mark.parametrize(
    ("upstream", "condition", "who"),
    [
        ("pull_request", "", "anyone"),
        ("push", "", "members"),
        (["push", "workflow_call"], "", "members"),
        ("issues", "", None),
        ({"pull_request": {"types": ["labeled"]}}, "", "members"),
        ({"workflow_run": {"workflows": ["Tests"]}}, "", None),
        ("pull_request", OWN_BRANCH, "members"),
        ("issue_comment", OWN_BRANCH, None),
        ("pull_request_review", OWN_BRANCH, None),
        (["push", "pull_request"], AFTER_A_PUSH, "members"),
        (["push", "pull_request"], AFTER_A_PUSH.replace("==", "!="), "anyone"),
        (["push", "pull_request"], "github.event.workflow_run.head_branch == 'main'", "anyone"),
        (None, "", None),
        (None, OWN_BRANCH, None),
        (None, AFTER_A_PUSH, "members"),
    ],
)
def test_a_run_after_another_is_as_open_as_that_one(upstream, condition, who):
    tests = {"tests.yml": {"name": "Tests", **workflow({"run": "make"}, on=upstream)}} if upstream else {}
    on = {"workflow_run": {"workflows": ["Tests"], "types": ["completed"]}}
    assert loop_of(AGENT, on=on, files=tests, **{"if": condition}).started_by == who


def after(condition, first=MEMBER, on=COMMENTED):
    jobs = {
        "check": {"if": first, "steps": [{"run": "true"}]},
        "work": {"needs": "check", "if": condition, "steps": [AGENT]},
    }
    return read({"bot.yml": {"on": on, "jobs": jobs}}).loops[0]


@pytest.mark.parametrize(
    ("condition", "who"),
    [
        ("", "members"),
        ("always()", "anyone"),
        ("!cancelled()", "anyone"),
        ("!failure()", "anyone"),
        ("success()", "members"),
        ("failure()", "members"),
        ("success() || github.event.issue.pull_request", "anyone"),
        ("always() && needs.check.result == 'success'", "members"),
        ("always() && needs.check.result != 'failure'", "anyone"),
        ("always() && needs.check.outputs.go == 'yes'", "members"),
        ("always() && needs.check.outputs.go != 'no'", "anyone"),
    ],
)
def test_a_job_is_skipped_with_one_that_it_needs_unless_it_asks_how_that_went(condition, who):
    assert after(condition).started_by == who


@pytest.mark.parametrize(
    ("condition", "only"),
    [
        ("failure()", "when an earlier job fails"),
        ("always() && contains(needs.*.result, 'failure')", "when an earlier job fails"),
        ("always() && needs.check.result != 'success'", "when an earlier job fails"),
        ("always() && needs.check.result == 'skipped'", "when an earlier job is skipped"),
        ("always() && needs.check.result == 'success'", None),
    ],
)
def test_a_run_that_takes_a_failure_says_so(condition, only):
    assert triggers(after(condition, "", {"schedule": [{"cron": "0 3 * * *"}]})) == {"0 3 * * *": only}


def test_a_needed_job_can_pick_the_action():
    assert triggers(after("", IS_BUG, on="issues")) == {
        "issues.labeled": "with the label bug",
        "issues.unlabeled": "when the label bug is removed",
    }


def test_a_check_holds_down_a_long_chain_of_needs_in_any_order():
    jobs = {f"j{n}": {"needs": f"j{n + 1}", "steps": [{"run": "true"}]} for n in range(400)}
    jobs |= {"j400": {"if": MEMBER, "needs": "j399", "steps": [{"run": "true"}]}}
    jobs["j0"]["steps"] = [AGENT]
    assert read({"bot.yml": {"on": COMMENTED, "jobs": jobs}}).loops[0].started_by == "members"


@pytest.mark.parametrize(("test", "who"), [("== 'yes'", "members"), ("!= 'no'", None)])
def test_a_skipped_step_has_no_output(test, who):
    check = {"id": "check", "if": MEMBER, "run": 'echo "go=yes" >> "$GITHUB_OUTPUT"'}
    assert loop_of(check, AGENT | {"if": f"steps.check.outputs.go {test}"}, on=COMMENTED).started_by == who


@pytest.mark.parametrize(
    ("script", "who"),
    [
        ("const all = await list(context.payload.issue.number); core.setOutput('go', all.length)", "anyone"),
        ("core.setOutput('go', trusted(context.payload.issue.user))", None),
        ("core.setOutput('go', trusted(context.payload))", None),
    ],
)
def test_a_step_that_never_looks_at_who_came_is_no_check(script, who):
    first = {"id": "look", "uses": "actions/github-script@v8", "with": {"script": script}}
    assert loop_of(first, AGENT | {"if": "steps.look.outputs.go == 'true'"}).started_by == who


def test_a_step_that_may_fail_for_some_people_leaves_it_unknown():
    assert loop_of({"run": 'grep -qx "$GITHUB_ACTOR" team.txt || exit 1'}, AGENT).started_by is None
    assert loop_of({"run": "test -f README.md || exit 1"}, AGENT).started_by == "anyone"


@pytest.mark.parametrize(
    ("kind", "condition", "who"),
    [
        ("boolean", "inputs.trusted", "members"),
        ("string", "inputs.trusted", "anyone"),
        ("string", "inputs.trusted == 'true'", "members"),
        ("action", "inputs.trusted", "anyone"),
        ("action", "inputs.trusted != 'false'", "members"),
    ],
)
def test_a_check_that_is_passed_on_as_text_holds_only_if_it_is_compared(kind, condition, who):
    given = {"with": {"trusted": f"${{{{ {MEMBER} }}}}"}}
    if kind == "action":
        action = {"runs": {"using": "composite", "steps": [AGENT | {"if": condition}]}}
        files = {"bot.yml": workflow({"uses": "./ask", **given}, on=COMMENTED), "ask/action.yml": action}
    else:
        on = {"workflow_call": {"inputs": {"trusted": {"type": kind}}}}
        files = {
            "bot.yml": {"on": COMMENTED, "jobs": {"call": {"uses": "./.github/workflows/ask.yml", **given}}},
            "ask.yml": workflow(AGENT, on=on, **{"if": condition}),
        }
    assert read(files).loops[0].started_by == who


def test_an_agentic_template_with_options_has_only_its_callers_threads():
    calling = {"on": OPENED, "jobs": {"call": {"uses": "./.github/workflows/bot.lock.yml"}}}
    loop = agentic(
        "on: {workflow_call: {}, roles: all}\nsafe-outputs: {add-comment: {}}", {"ask.yml": calling}
    )
    assert links(loop) == {"issues"}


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
        (OPENED, "!startsWith(github.actor, 'dependabot')", {"issues.opened": None}),
        (OPENED, "!endsWith(github.actor, '[bot]')", {"issues.opened": "not from bots"}),
        (COMMENTED, "github.event.issue.user.type != 'Bot'", {"issue_comment.created": None}),
        (
            {"pull_request": {"types": ["labeled", "unlabeled"]}},
            "!contains(github.event.pull_request.labels.*.name, 'skip') && github.event.label.name == 'skip'",
            {"pull_request.unlabeled": "without the label skip, when the label skip is removed"},
        ),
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


SHELL_ROUTER = """\
if [ "$KIND" = "issues.opened" ]; then
  echo "route=triage" >> "$GITHUB_OUTPUT"
elif [[ "$TEXT" == "/fix"* ]]; then
  echo Fixing.
  echo "route=fix" >> $GITHUB_OUTPUT
fi
"""
PAYLOAD_ROUTER = """\
const event = context.payload;
const threads = ['issues', "discussion"];
const text = (process.env.TEXT);
if (event.comment && text.trim().startsWith('/fix')) {
  core.setOutput('route', 'fix');
} else if (['issues'].includes(context.eventName) && threads.includes(context.eventName)) {
  core.setOutput('route', 'triage');
}
"""


def routed(script="", output="${{ steps.pick.outputs.route }}"):
    environment = {
        "KIND": "${{ github.event_name }}.${{ github.event.action }}",
        "TEXT": "${{ github.event.comment.body || github.event.issue.body }}",
    }
    runs = {"uses": "actions/github-script@v8", "with": {"script": script}}
    router = {
        "if": f"github.event_name == 'issues' || {MEMBER}",
        "outputs": {"route": output},
        "steps": [{"id": "pick", "env": environment, **({"run": script} if "echo" in script else runs)}],
    }
    jobs = {
        name: {"needs": "router", "if": f"needs.router.outputs.route == '{name}'", "steps": [AGENT]}
        for name in ("triage", "fix")
    }
    loops = read({"bot.yml": {"on": OPENED | COMMENTED, "jobs": {"router": router, **jobs}}}).loops
    return [(list(triggers(loop)), loop.started_by) for loop in loops]


@pytest.mark.parametrize(
    "router",
    [
        {"script": ROUTER},
        {"script": PAYLOAD_ROUTER},
        {"script": SHELL_ROUTER},
        {"output": f"${{{{ github.event_name == 'issues' && 'triage' || {ASKED} && 'fix' || 'none' }}}}"},
    ],
)
def test_a_router_gives_each_job_its_own_triggers(router):
    assert routed(**router) == [(["issues.opened"], "anyone"), (["/fix"], "members")]


def test_a_branch_that_cannot_be_followed_keeps_the_triggers_that_reach_it():
    script = ROUTER.replace('text.startsWith("/fix")', "/fix/.test(text)")
    assert routed(script) == [(["issues.opened"], "anyone"), (["issue_comment.created"], "members")]


@pytest.mark.parametrize(
    "script",
    [
        ROUTER + "core.setOutput('route', chosen());",
        ROUTER.replace("  core.setOutput('route', 'fix');", "  if (x)\n    core.setOutput('route', 'fix');"),
        "if (early) return;\n" + ROUTER,
        SHELL_ROUTER.replace("route=fix", "route=$WORD"),
    ],
)
def test_a_router_that_cannot_be_followed_keeps_every_trigger_and_claims_no_check(script):
    assert routed(script) == [(["issues.opened", "issue_comment.created"], None)] * 2


@pytest.mark.parametrize(
    ("before", "test", "who"),
    [
        ("", '[[ "$ROLE" == "OWNER" || "$ROLE" == "MEMBER" ]]', "members"),
        ("", '[ "${{ github.event.pull_request.head.repo.fork }}" != "true" ]', "members"),
        ("", '[ "$ROLE" != "OWNER" ]', "anyone"),
        ("ROLE=OWNER\n", '[ "$ROLE" = "OWNER" ]', None),
        ("", '[ "$ROLE" = "OWNER" ] || [ -f allowed ]', None),
    ],
)
def test_a_shell_script_that_only_compares_is_a_check(before, test, who):
    script = f'{before}if {test}; then\n  echo "go=true" >> "$GITHUB_OUTPUT"\nfi'
    check = {
        "id": "check",
        "run": script,
        "env": {"ROLE": "${{ github.event.pull_request.author_association }}"},
    }
    agent = AGENT | {"if": "steps.check.outputs.go == 'true'"}
    assert loop_of(check, agent, on="pull_request_target").started_by == who


def guests(loop):
    return [note.partition("admits ")[2].partition(",")[0] for note in loop.unknown if "admits" in note]


@pytest.mark.parametrize(
    ("step", "who", "admitted"),
    [
        (claude(allowed_bots="renovate, helper"), "members", ["`renovate`", "`helper`"]),
        (claude(allowed_bots="helper", prompt="Answer."), None, ["`helper`"]),
        (claude(allowed_non_write_users="octocat", github_token=OWN_TOKEN), "members", ["`octocat`"]),
        (claude(allowed_non_write_users="octocat"), "members", []),
        (claude(allowed_non_write_users="*", allowed_bots="helper", github_token=OWN_TOKEN), "anyone", []),
        (claude(allowed_bots="*"), None, ["every bot."]),
        (claude(allowed_bots="${{ vars.BOTS }}"), None, ["accounts that are chosen at run time."]),
        ({"uses": "openai/codex-action@v1", "with": {"allow-bots": False}}, "members", []),
        (claude(allowed_bots="github-actions", prompt="Answer."), "members", ["`github-actions`"]),
    ],
)
def test_the_accounts_that_an_agent_admits_besides_members(step, who, admitted):
    loop = loop_of(step, on=COMMENTED)
    assert (loop.started_by, guests(loop)) == (who, admitted)


def test_a_condition_can_shut_out_the_bots_that_an_agent_admits():
    loop = loop_of(
        claude(allowed_bots="helper", prompt="Answer."),
        on=COMMENTED,
        **{"if": "!endsWith(github.actor, '[bot]')"},
    )
    assert (loop.started_by, guests(loop)) == ("members", [])


def test_an_import_admits_its_bots_too():
    files = {".github/workflows/shared/bots.md": source("on: {bots: ['tidy[bot]']}")}
    loop = agentic("on: {issues: {types: [opened]}}\nimports: [shared/bots.md]", files)
    assert (loop.started_by, guests(loop), triggers(loop)) == (None, ["`tidy[bot]`"], {"issues.opened": None})


@pytest.mark.parametrize("has_source", [True, False])
@pytest.mark.parametrize(
    ("settings", "who"),
    [
        ("", "anyone"),
        ('GH_AW_REQUIRED_ROLES: "admin,write"', "members"),
        ("GH_AW_REQUIRED_ROLES: admin,read", "anyone"),
        ('GH_AW_REQUIRED_ROLES: admin\n      # const safeEvents = ["issues"];', "anyone"),
        ("GH_AW_REQUIRED_ROLES: ${{ vars.ROLES }}", None),
        ("GH_AW_REQUIRED_ROLES: admin\n      GH_AW_ALLOWED_BOTS: tidy[bot]", None),
    ],
)
def test_the_roles_of_a_lock_count_whatever_its_source_says(settings, who, has_source):
    files = {"bot.lock.yml": lock(OPENED, {}, f"      {settings}\n")}
    files |= {"bot.md": source("on: {issues: {types: [opened]}}")} if has_source else {}
    assert read(files).loops[0].started_by == who


@pytest.mark.parametrize(
    ("compiled", "who"),
    [("    if: github.event.pull_request.head.repo.id == 1\n", "members"), ("", "anyone")],
)
def test_an_agentic_workflow_refuses_forks_only_if_its_lock_does(compiled, who):
    files = {"bot.lock.yml": lock("pull_request", {}, compiled)}
    assert agentic("on: {pull_request: {}, roles: all}", files).started_by == who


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


@pytest.mark.parametrize(("persists", "writes"), [(True, {"code?"}), (False, set())])
def test_a_checkout_leaves_its_token_to_the_agent_unless_told_not_to(persists, writes):
    checkout = {"uses": "actions/checkout@v5", "with": {"persist-credentials": persists}}
    agent = {"run": "claude -p 'Fix it' --allowedTools Bash"}
    assert links(loop_of(checkout, agent, permissions={"contents": "write"})) == writes


def test_a_loop_of_several_agents_has_the_loosest_of_their_limits():
    steps = [{"run": f"claude -p 'Fix it' --max-turns {turns}"} for turns in (5, 30, 10)]
    assert loop_of(*steps).limits.turns == 30


def test_parallel_steps_are_steps_of_the_job():
    assert links(
        loop_of({"parallel": [AGENT, {"run": "make lint"}]}, {"parallel": [{"run": "git push"}]})
    ) == {"code"}


def test_a_step_is_judged_by_itself_when_the_agent_waits_for_its_word():
    greeting = {"run": 'echo "Hello, $GITHUB_ACTOR"'}
    changes = {"id": "changes", "run": 'echo "any=$(git diff --stat)" >> "$GITHUB_OUTPUT"'}
    assert loop_of(greeting, changes, AGENT | {"if": "steps.changes.outputs.any"}).started_by == "anyone"


def test_a_push_stays_closed_though_an_open_workflow_labels_and_pushes():
    relay = {"run": "gh issue edit 1 --add-label bug && git push", "env": {"GH_TOKEN": KEY}}
    checkout = {"uses": "actions/checkout@v5", "with": {"token": KEY}}
    assert loop_of(AGENT, on="push", files={"relay.yml": workflow(checkout, relay)}).started_by == "members"


def test_only_an_if_has_a_status_in_the_setup():
    step = {"if": "always()", "run": "echo 'on failure(s)'"}
    (key,) = (key for key in loop_of(AGENT, step).setup if key.endswith("-status"))
    assert key.endswith(".if-status")


def test_json_in_a_text_is_the_same_setup_in_any_order():
    first, second = ('{"a": "x", "b": "y"}', '{"b": "y", "a": "x"}')
    setups = [loop_of(AGENT | {"env": {"CONFIG": text}}).setup for text in (first, second)]
    assert setups[0] == setups[1]
    assert any(key.endswith("CONFIG.a") for key in setups[0])
