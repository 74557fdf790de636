"""What an agent reaches by its settings, and what those settings do not give it."""

import json

import pytest
from checkouts import (
    AGENT,
    COMMENTED,
    OWN_TOKEN,
    WRITE,
    agentic,
    claude,
    links,
    loop_of,
    problems,
    put,
    read,
    triggers,
    workflow,
)

SECRET = "${{ secrets.VALUE }}"
TOKEN = {"GH_TOKEN": OWN_TOKEN}
EVERYTHING = {"code?", "issues?", "pull-requests?"}
CODEX = {"uses": "openai/codex-action@v1", "env": TOKEN}
GEMINI = {"uses": "google-github-actions/run-gemini-cli@v0", "env": TOKEN}
OPENCODE = {"uses": "anomalyco/opencode/github@latest"}


@pytest.mark.parametrize(
    ("version", "is_read"),
    [("v1", False), ("main", False), ("0a1b2c # v1.0.9", False), ("beta", True), ("0a1b2c", True)],
)
def test_only_claudes_beta_reads_the_betas_inputs(version, is_read):
    text = f"""
        on: issues
        jobs:
          work:
            steps:
              - uses: anthropics/claude-code-action@{version}
                with: {{allowed_tools: Bash, max_turns: 3}}
    """
    repository = read({"bot.yml": text})
    (loop,) = repository.loops
    assert ("Bash" in loop.tools, loop.limits.turns) == (is_read, 3 if is_read else None)
    assert problems(repository) == ([] if is_read else [("ignored-setting", "bot.yml", 6)] * 2)


def test_a_rule_without_its_quotes_allows_nothing():
    loop = loop_of(claude(prompt="Go.", claude_args="--allowedTools Edit,Bash(gh pr comment:*),WebFetch"))
    assert (loop.tools[3:], links(loop)) == (("Edit", "WebFetch"), set())


def test_claudes_hooks_and_plugins_run_whatever_its_tools():
    def with_hook(command):
        hooks = {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}
        return loop_of(claude(prompt="Go."), files={".claude/settings.json": {"hooks": hooks}})

    (push,) = (link for link in with_hook("git push").links if link.kind == "act")
    assert (push.system, push.source.partition(":")[0]) == ("app-code", ".claude/settings.json")
    assert "Its hooks run programs that were not read." in with_hook("python tidy.py").unknown
    assert "Its plugins are" in " ".join(loop_of(claude(prompt="Go.", plugins="mend@acme")).unknown)


def test_a_review_comment_calls_claude_where_its_prompt_may_be_empty():
    step = claude(prompt="${{ github.event_name == 'pull_request' && 'Review.' || '' }}")
    assert links(loop_of(step, on="pull_request")) == set()
    assert links(loop_of(step, on=["pull_request", "pull_request_review_comment"])) == {
        "code",
        "pull-requests",
    }


def test_claude_reads_logs_with_the_jobs_own_token():
    assert "ci" in links(loop_of(claude(), on=COMMENTED, permissions={"actions": "read"}), "observe")
    assert "ci" not in links(loop_of(claude(), on=COMMENTED, permissions={"issues": "read"}), "observe")


def test_an_event_that_claudes_action_refuses_is_noted():
    note = "Its action does not support `push`, and stops there with an error."
    assert note in loop_of(claude(prompt="Go."), on=["push", "issues"]).unknown


@pytest.mark.parametrize(
    ("step", "path"),
    [
        (claude(prompt="Go."), ".claude/settings.json"),
        (CODEX, ".codex/config.toml"),
        (GEMINI, ".gemini/settings.json"),
        ({"run": "opencode run go", "env": TOKEN}, "/opencode.json"),
    ],
)
def test_settings_that_cannot_be_read_are_reported_and_their_reach_is_assumed(step, path):
    repository = read({"bot.yml": workflow(step, permissions=WRITE), path: '{"permissions": {'})
    assert links(repository.loops[0]) == EVERYTHING
    assert "web" in repository.loops[0].observe
    assert problems(repository) == [("unread-workflow", path.rpartition("/")[2], 1)]


@pytest.mark.parametrize(
    ("step", "searches"),
    [
        (CODEX | {"with": {"codex-args": '["-c", "web_search=\\"live\\""]'}}, True),
        (CODEX | {"with": {"codex-args": "-c web_search=disabled"}}, False),
        ({"run": "codex --search exec go"}, True),
    ],
)
def test_codex_searches_the_web_from_inside_its_sandbox(step, searches):
    assert ("web" in loop_of(step).observe) == searches


@pytest.mark.parametrize(("version", "writes"), [("", EVERYTHING), ("0.25.0", EVERYTHING), ("0.9.1", set())])
def test_only_an_old_gemini_is_held_by_its_flat_settings(version, writes):
    inputs = {"settings": '{"coreTools": ["run_shell_command(echo)"]}', "gemini_cli_version": version}
    assert links(loop_of(GEMINI | {"with": inputs}, permissions=WRITE)) == writes


@pytest.mark.parametrize(
    ("permission", "writes"),
    [
        ({"bash": "deny"}, set()),
        ({"*": "deny"}, set()),
        ({"bash": {"*": "deny", "gh issue create *": "allow"}}, {"issues"}),
        ({"bash": {"git push *": "deny"}}, EVERYTHING),
    ],
)
def test_opencode_has_the_shell_that_its_permissions_leave(permission, writes):
    step = {"run": "opencode run go", "env": {**TOKEN, "OPENCODE_PERMISSION": json.dumps(permission)}}
    assert links(loop_of(step, permissions=WRITE)) == writes
    put({"/opencode.jsonc": f"// Ours.\n{json.dumps({'permission': permission})}"})
    assert links(loop_of(step | {"env": TOKEN}, permissions=WRITE)) == writes


def test_opencode_with_no_shell_has_a_list_of_tools():
    step = {"run": "opencode run go", "env": {"OPENCODE_PERMISSION": '{"bash": "deny"}'}}
    assert loop_of(step).tools == ("Read", "Edit", "WebFetch")
    assert not loop_of({"run": "opencode run go"}).limits_tools


def test_opencode_reviews_without_a_mention_and_may_publish_its_session():
    loop = loop_of(OPENCODE | {"with": {"share": True}}, on={"pull_request": {"types": ["opened"]}})
    assert (list(triggers(loop)), "opencode" in loop.act) == (["pull_request.opened"], True)
    assert "opencode.ai" in " ".join(loop_of(OPENCODE).unknown)
    assert "opencode.ai" not in " ".join(loop_of(OPENCODE | {"with": {"share": False}}).unknown)


@pytest.mark.parametrize(
    ("prompt", "writes"),
    [
        ("Run `git push origin HEAD:x`, then `gh pr create --fill`.", {"code", "pull-requests", "issues?"}),
        ("Never run `git push`. Read it with `gh issue view`.", EVERYTHING),
    ],
)
def test_a_write_that_the_prompt_orders_is_not_merely_assumed(prompt, writes):
    step = CODEX | {"with": {"prompt": prompt, "sandbox": "danger-full-access"}}
    assert links(loop_of(step, permissions=WRITE)) == writes
    assert links(loop_of(CODEX | {"with": {"prompt": prompt}}, permissions=WRITE)) == set()


def test_an_open_shell_may_write_to_the_services_whose_credentials_it_holds():
    env = {"SLACK_WEBHOOK_URL": SECRET, "AWS_SECRET_ACCESS_KEY": SECRET, "JIRA_PROJECT": SECRET}
    assert links(loop_of({"run": "claude -p go --allowedTools Bash", "env": env})) == {"slack?", "aws?"}
    assert links(loop_of({"run": "claude -p go", "env": env})) == set()


@pytest.mark.parametrize(
    ("step", "writes"),
    [
        ({"run": "aws s3 sync site s3://shop"}, {"aws"}),
        ({"run": "aws sts get-caller-identity"}, set()),
        ({"run": "kubectl apply -f fix.yaml"}, {"kubernetes"}),
        ({"run": "npx wrangler@4 pages deploy site"}, {"cloudflare"}),
        ({"uses": "google-github-actions/deploy-cloudrun@v2"}, {"google-cloud"}),
        ({"uses": "acme/telegram-action@v1"}, {"telegram"}),
        ({"run": "python tell.py", "env": {"DISCORD_WEBHOOK": SECRET}}, {"discord?"}),
    ],
)
def test_a_later_step_writes_to_a_cloud_or_a_chat(step, writes):
    assert links(loop_of(AGENT, step)) == writes


@pytest.mark.parametrize("key", ["dispatch-repository", "dispatch_repository"])
def test_a_dispatch_goes_to_the_repositories_of_its_tools(key):
    tools = "{deploy: {repository: acme/infra}, tell: {allowed_repositories: [acme/docs]}}"
    assert links(agentic(f"on: daily\nsafe-outputs:\n  {key}: {tools}")) == {"acme-infra", "acme-docs"}


def test_work_that_is_handed_to_copilot_ends_in_code():
    assert links(agentic("on: daily\nsafe-outputs:\n  assign-to-agent:")) == {
        "issues",
        "pull-requests",
        "code",
    }


def test_a_default_says_so_and_points_at_its_loop():
    loop = agentic("name: Bot\non: daily")
    assert {link.source for link in loop.links} == {loop.source}
    assert all(link.how.endswith("by default") for link in loop.links)


def test_each_way_of_a_write_has_its_evidence():
    loop = agentic("on: issues\nsafe-outputs:\n  add-labels:\n  add-comment:")
    (write,) = (link for link in loop.links if link.kind == "act")
    lines = [place.rpartition(":")[2] for place in (write.source, *write.other_sources)]
    assert (write.how, lines) == ("labels, comments", ["4", "5"])


def test_a_refusal_names_its_limit():
    (problem,) = read({"bot.yml": workflow({"run": "claude -p go\n" * 51})}).problems
    assert "50 runs of agents" in problem.message


def test_a_script_with_thousands_of_variables_is_read():
    script = "".join(f"V{n}=go; echo $V{n}\n" for n in range(3000))
    assert loop_of({"run": f"{script}claude -p $V0"}).prompt == "go"


def test_githubs_mcp_server_reads_with_the_jobs_token_unless_it_is_given_another():
    step = AGENT | {"with": {"prompt": "Sum it up.", "enable-github-mcp": True}}
    assert "discussions?" in links(loop_of(step, permissions={"discussions": "read"}), "observe")


@pytest.mark.parametrize(("program", "name"), [("qwen", "Qwen Code"), ("gemini", "Gemini CLI")])
def test_qwen_is_told_from_gemini(program, name):
    assert loop_of({"run": f"{program} -p 'Sum it up'"}).agent == name


def test_two_tokens_of_known_powers_reach_no_further_than_both():
    app = {"id": "app", "uses": "actions/create-github-app-token@v2", "with": {"permission-issues": "write"}}
    tokens = {"GH_TOKEN": "${{ steps.app.outputs.token }}", "GITHUB_TOKEN": OWN_TOKEN}
    agent = {"run": "claude -p 'Fix it' --allowedTools Bash", "env": tokens}
    assert links(loop_of(app, agent, permissions={"discussions": "write"})) == {"issues?", "discussions?"}
