"""Agents and writes that stand behind wrappers, in scripts, or in an unusual spelling."""

from pathlib import Path

import pytest
from checkouts import (
    AGENT,
    COMMENTED,
    KEY,
    OWN_TOKEN,
    WRITE,
    claude,
    links,
    lock,
    loop_of,
    put,
    read,
    source,
    triggers,
    workflow,
)

TOKEN = {"GH_TOKEN": OWN_TOKEN}
EVERYTHING = {"code?", "issues?", "pull-requests?"}
OPEN_SHELL = "claude -p go --dangerously-skip-permissions"
SCRIPTS = {
    "tools/ask.sh": "claude -p go",
    "tools/outer.sh": 'here="$(cd "$(dirname "$0")" && pwd)"\n"$here/ask.sh"',
    "/Makefile": "include tools/*.mk\n",
    "/tools/ai.mk": "review: build\n\t@claude -p go\n",
    "/package.json": '{"scripts": {"review": "claude -p go", "ai.review": "claude -p go"}}',
    ".github/scripts/review": "#!/bin/bash\nclaude -p go",
    "tools/ask.zsh": "claude -p go",
    "/review": "claude -p go",
    "tools/post.sh": "python post.py",
}


def writes_after(step, **job):
    return links(loop_of(AGENT, {"env": TOKEN, **step}, permissions=WRITE, **job))


def assert_no_loop(*steps, files=None):
    assert not read({"bot.yml": workflow(*steps), **(files or {})}).loops


@pytest.mark.parametrize(
    "script",
    [
        'timeout --signal KILL "$LIMIT" claude -p go',
        "uvx --from aider-chat aider -m go",
        "pnpm claude -p go",
        "doppler run -- codex exec go",
        "nix run nixpkgs#claude-code -- -p go",
        "docker exec -u claude box claude -p go",
        "docker run --rm image -lc 'claude -p go'",
        'docker run -v "$GITHUB_WORKSPACE/tools/ask.sh:/run.sh:ro" image /run.sh',
        "su builder -c 'claude -p go'",
        "eval 'claude -p go'",
        "bash <<END\nclaude -p go\nEND",
        'ask() { claude "$@"; }\nask -p go',
        '"${CLAUDE:-claude}" -p go',
        "claude.exe -p --no-session-persistence go",
        "gh copilot -p go --add-dir a b",
        "gh models run some/model go",
        "cd tools && ./ask.sh",
        'bash -euo pipefail "$GITHUB_WORKSPACE/tools/ask.sh"',
        "tools/outer.sh",
        "make review",
        "npm run review",
        "npm run ai.review",
        "./.github/scripts/review",
        '"$GITHUB_WORKSPACE/.github/scripts/review"',
        "bash review",
        "bash tools/ask.zsh",
        "aider src/a.py --message go --yes",
        "echo go | gemini 2>&1 | tee answer",
        "echo go | gemini && echo done",
        "echo go | gemini # ask",
        "claude go -p",
        "gh  models run some/model go",
    ],
)
def test_an_agent_is_found_behind_what_starts_it(script):
    assert loop_of({"run": script}, files=SCRIPTS).prompt == "go"


@pytest.mark.parametrize(
    "script",
    [
        "docker run --name claude -p 80:80 image",
        "docker run claude -p 80:80",
        "command -v claude",
        "mkdir claude -p",
        "claude login",
        "goose up",
        "make build",
        "curl https://api.anthropic.com/v1/messages -d @ping.json",
    ],
)
def test_a_look_alike_is_no_agent(script):
    assert_no_loop({"run": script}, files=SCRIPTS)


@pytest.mark.parametrize("script", ["cat missing.md | claude", "goose run -i task.md", "cn -p --auto"])
def test_an_agent_is_found_without_its_prompt(script):
    assert loop_of({"run": script}).prompt == ""


def test_scripts_are_found_from_where_they_run():
    action = {"runs": {"using": "composite", "steps": [{"run": "$GITHUB_ACTION_PATH/ask.sh"}]}}
    files = {**SCRIPTS, "tools/action.yml": action}
    checkout = {"uses": "actions/checkout@v5", "with": {"path": "base"}}
    assert loop_of(checkout, {"uses": "./base/tools"}, files=files).prompt == "go"
    assert loop_of({"run": "./ask.sh"}, defaults={"run": {"working-directory": "tools"}}).prompt == "go"
    assert loop_of({"uses": "nick-fields/retry@v3", "with": {"command": "tools/ask.sh"}}).prompt == "go"


def test_the_rest_of_an_agents_script_writes_for_it():
    script = "npm install -g tool\nclaude -p go > answer\ngh pr comment 1 -F answer\ngit push"
    assert links(loop_of({"run": script, "env": TOKEN}, permissions=WRITE)) == {"code", "pull-requests"}
    assert links(loop_of({"run": "claude -p go\n./post", "env": TOKEN}, permissions=WRITE)) == EVERYTHING


def test_a_call_of_a_model_is_a_loop_if_something_is_written():
    files = {"tools/triage.py": "import anthropic\n"}
    program = {"run": "python tools/triage.py > answer", "env": {"ANTHROPIC_API_KEY": KEY}}
    request = {"run": "curl https://api.openai.com/v1/chat/completions -d @ask.json > answer"}
    comment = {"run": "gh issue comment 1 -F answer", "env": TOKEN}
    assert_no_loop(program, files=files)
    assert links(loop_of(program, comment)) == links(loop_of(request, comment)) == {"issues"}


@pytest.mark.parametrize(
    "step",
    [
        {"run": "claude -p go $FLAGS"},
        {"run": "gemini -p go ${{ vars.FLAGS }}"},
        {"run": 'codex exec --sandbox "$MODE" go'},
        {"run": "copilot -p go $FLAGS"},
        claude(prompt="go", settings="${{ vars.SETTINGS }}"),
        claude(prompt="go", claude_args="--allowedTools 'Bash(gh api repos/*/comments)'"),
    ],
)
def test_options_that_are_not_known_may_open_the_shell(step):
    assert links(loop_of({**step, "env": TOKEN}, permissions=WRITE)) == EVERYTHING


@pytest.mark.parametrize(
    "scripts",
    [
        ['echo "GH_TOKEN=${{ secrets.PAT }}" >> "$GITHUB_ENV"', OPEN_SHELL],
        ['echo "${{ secrets.PAT }}" | gh auth login --with-token', OPEN_SHELL],
        [f"env GH_TOKEN=${{{{ secrets.PAT }}}} {OPEN_SHELL}"],
        [f"docker run -e GH_TOKEN=${{{{ secrets.PAT }}}} image {OPEN_SHELL}"],
        [f"export GH_TOKEN=$(./mint)\n{OPEN_SHELL}"],
    ],
)
def test_a_token_reaches_the_agent_by_any_route(scripts):
    assert links(loop_of(*({"run": script} for script in scripts))) == EVERYTHING


def test_a_prompt_that_may_be_empty_may_leave_claude_to_a_mention():
    assert "code" in links(loop_of(claude(prompt="${{ inputs.task }}"), on=COMMENTED))


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("curl -sX POST https://hooks.slack.com/x", {"slack"}),
        ("curl -sd @answer https://hooks.slack.com/x", {"slack"}),
        ("curl -XPUT https://api.github.com/repos/acme/docs/contents/a", {"acme-docs"}),
        ('curl -d @answer "${{ github.event.issue.comments_url }}"', {"issues"}),
        ("gh api -XPATCH repos/acme/docs/issues/1", {"acme-docs"}),
        ("gh issue comment https://github.com/acme/docs/issues/1", {"acme-docs"}),
        ("gh repo clone acme/docs && cd docs && git push", {"acme-docs"}),
        ("trap 'git push' EXIT", {"code"}),
        ('again() { "$@" || "$@"; }\nagain git push', {"code"}),
        ("find . -exec gh issue create -F {} +", {"issues"}),
    ],
)
def test_writes_of_commands(script, expected):
    assert writes_after({"run": script}) == expected


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("await github.rest.issues\n  .createComment({})", {"issues"}),
        ("github.rest.issues.create({owner: 'acme', repo: 'docs'})", {"acme-docs"}),
        ("github.rest.pulls.requestReviewers({})", {"pull-requests"}),
        ("await exec.exec('git', ['push'])", {"code"}),
        ("fetch('https://hooks.slack.com/x', {method: 'POST'})", {"slack"}),
        ("github.request(options)", EVERYTHING),
        ("github.graphql(text)", EVERYTHING),
        ("// github.rest.issues.create({})", set()),
    ],
)
def test_writes_of_javascript(script, expected):
    assert writes_after({"uses": "actions/github-script@v8", "with": {"script": script}}) == expected


def test_building_an_image_pushes_no_commits():
    build = {"uses": "docker/build-push-action@v6"}
    assert writes_after(build) == set()
    assert writes_after({**build, "with": {"push": "true"}}) == {"container-registry"}


def test_a_program_that_pushes_has_the_checkouts_token():
    files = {"tools/save.py": "run(['git', 'push'])"}
    steps = ({"uses": "actions/checkout@v5"}, AGENT, {"run": "python tools/save.py"})
    assert links(loop_of(*steps, files=files)) == {"code?"}


def test_a_matrix_is_written_out():
    matrix = {
        "cli": ["claude", "gemini", "qwen"],
        "exclude": [{"cli": "qwen"}],
        "include": [{"to": "acme/docs"}],
    }
    step = {"run": "${{ matrix.cli }} -p go\ngh issue create -R ${{ matrix.to }}"}
    loop = loop_of(step, strategy={"matrix": matrix})
    assert (loop.agent, links(loop)) == ("Claude Code, Gemini CLI", {"acme-docs"})


def test_a_workflow_that_takes_the_agents_artifact_writes_for_it():
    post = workflow(
        {"uses": "actions/download-artifact@v5"},
        {"run": "gh pr comment 1 -F answer"},
        on={"workflow_run": {"workflows": ["Ask"]}},
    )
    ask = {"name": "Ask", **workflow(AGENT, {"uses": "actions/upload-artifact@v5"})}
    (loop,) = read({"ask.yml": ask, "post.yml": post}).loops
    assert links(loop) == {"pull-requests"}


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        (
            {"uses": "acme/shared/.github/workflows/post.yml@v1", "permissions": {"issues": "write"}},
            {"issues?"},
        ),
        ({"if": "github.repository == 'acme/mirror'", "steps": [{"run": "git push"}]}, {"acme-mirror"}),
        ({"if": "github.repository == 'acme/app'", "steps": [{"run": "git push"}]}, {"code"}),
    ],
)
def test_a_later_job_may_be_defined_or_run_elsewhere(later, expected):
    file = workflow(AGENT)
    file["jobs"]["post"] = {"needs": "work", "name": "${{ needs.work.outputs.answer }}", **later}
    (loop,) = read({"bot.yml": file}).loops
    assert links(loop) == expected


def test_being_the_author_of_a_thread_is_no_gate():
    loop = loop_of(AGENT, on=COMMENTED, **{"if": "github.actor == github.event.issue.user.login"})
    assert (loop.started_by, triggers(loop)) == ("anyone", {"issue_comment.created": "by its author"})


def test_a_condition_picks_actions_as_types_do():
    loop = loop_of(AGENT, on="issues", **{"if": "github.event.action == 'labeled'"})
    assert (loop.started_by, triggers(loop)) == ("members", {"issues.labeled": None})


def test_a_workflow_that_an_agent_calls_has_its_triggers():
    router = source("name: Router\non: {issues: , roles: all}\nsafe-outputs:\n  call-workflow: [worker]")
    _, worker = read({"router.md": router, "worker.md": source("on: {workflow_call: , roles: all}")}).loops
    assert (worker.started_by, triggers(worker)) == ("anyone", {"issues": "if Router calls it"})


def test_an_early_lock_lets_the_agent_write_with_its_own_tools():
    frontmatter = (
        "on: push\npermissions: {pull-requests: write}\ntools: {github: {allowed: [update_pull_request]}}"
    )
    early = lock("push", {}).replace("GH_AW_SAFE_OUTPUTS_CONFIG", "IMAGE: github-mcp-server\n      OTHER")
    (loop,) = read({"bot.md": source(frontmatter), "bot.lock.yml": early}).loops
    assert links(loop) == {"pull-requests"}


def test_a_program_that_is_no_text_gives_no_warning():
    put({"tools/build": ""})
    Path("app/tools/build").write_bytes(b"\x7fELF\x80\x81")
    assert not read({"bot.yml": workflow(AGENT, {"run": "tools/build < tools/build"})}).problems


def test_scripts_that_grow_without_bounds_give_a_warning():
    doubling = "".join(f'f{n + 1}() {{ f{n} "$@"; f{n} "$@"; }}\n' for n in range(60))
    scripts = {"a.yml": f"{doubling}f60 claude -p go", "b.yml": "claude -p go\n" * 100}
    repository = read({"bot.yml": workflow(AGENT), **{n: workflow({"run": s}) for n, s in scripts.items()}})
    assert (len(repository.loops), len(repository.problems)) == (1, 2)


@pytest.mark.parametrize(
    ("code", "env", "reads"),
    [
        ('fetch("https://api.github.com/graphql")', TOKEN, EVERYTHING),
        ('subprocess.run(["gh", "issue", "list"])', TOKEN, EVERYTHING),
        ('fetch("https://api.github.com/graphql")', {}, {"code?"}),
        ("print(1)", TOKEN, {"code?"}),
    ],
)
def test_a_program_before_the_agent_may_fetch_what_its_token_reads(code, env, reads):
    step = {"run": "python tools/gather.py", "env": env}
    loop = loop_of(step, AGENT, on={"workflow_dispatch": {}}, files={"tools/gather.py": code})
    assert (links(loop, "observe"), links(loop)) == (reads, set())


@pytest.mark.parametrize(
    ("script", "writes"),
    [
        ("claude -p go > answer\ntools/post.sh", EVERYTHING),
        ("tools/ask.sh > answer\npython post.py", EVERYTHING),
        ('python post.py "$(claude -p go)"', EVERYTHING),
        ("python post.py\nclaude -p go > answer\npython post.py", EVERYTHING),
        ("bash -c 'claude -p go > answer; python post.py'", EVERYTHING),
        ("python post.py\nclaude -p go", set()),
        ("claude -p go\nclaude -p again", set()),
    ],
)
def test_a_program_in_the_agents_own_step_counts_once_the_agent_has_run(script, writes):
    assert links(loop_of({"run": script, "env": TOKEN}, permissions=WRITE, files=SCRIPTS)) == writes


def test_a_token_is_handed_on_under_a_name_from_a_variable():
    handing = {"run": 'NAME=GH_TOKEN; echo "$NAME=${{ secrets.PAT }}" >> $GITHUB_ENV'}
    assert links(loop_of(handing, {"run": OPEN_SHELL})) >= EVERYTHING


@pytest.mark.parametrize(
    "command",
    ["claude -p go", "gh models run some/model go", "curl https://api.openai.com/v1/responses -d go"],
)
def test_an_agent_is_found_in_a_matrix(command):
    steps = {"run": "${{ matrix.ask }}"}, {"run": "gh issue create", "env": TOKEN}
    assert links(loop_of(*steps, strategy={"matrix": {"ask": ["make", command]}}, permissions=WRITE)) == {
        "issues"
    }
