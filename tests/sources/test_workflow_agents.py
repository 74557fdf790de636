import json

import pytest
from checkouts import (
    AGENT,
    COMMENTED,
    KEY,
    OWN_TOKEN,
    WRITE,
    claude,
    links,
    loop_of,
    problems,
    raised,
    read,
    triggers,
    workflow,
)

WITH_TOKEN = {"GH_TOKEN": OWN_TOKEN}


def test_claude_writes_with_its_apps_token_whatever_the_permissions_say():
    loop = loop_of(claude(), on=COMMENTED, permissions={"contents": "read", "id-token": "write"})
    assert links(loop) == {"code", "issues", "pull-requests"}
    assert {"push", "issue_comment.created"} <= raised(loop)
    assert (triggers(loop), loop.prompt) == ({"@claude": None}, "")
    assert "Its prompt is the comment that calls it." in loop.unknown


def test_the_workflows_token_is_bound_by_permissions_and_raises_nothing():
    loop = loop_of(claude(github_token=OWN_TOKEN, trigger_phrase="/ai"), permissions={"issues": "write"})
    assert (links(loop), raised(loop), list(triggers(loop))) == ({"issues"}, set(), ["/ai"])


@pytest.mark.parametrize(
    ("arguments", "writes"),
    [
        ("", set()),
        ('--allowedTools "Bash(gh issue view:*),Bash(git diff:*),Bash(cat:*)"', set()),
        ('--allowedTools "Bash(gh pr comment:*)" "Bash(git push:*)"', {"pull-requests", "code"}),
        ("--allowed-tools=mcp__github__create_issue,mcp__github__pull_request_read", {"issues"}),
        ('--allowedTools "Bash(git:*)"', {"code"}),
        ('--allowedTools "Bash(gh pr:*)"', {"pull-requests", "code"}),
        ('# --allowedTools Bash\n--model "x"', set()),
        ("--allowedTools Bash --disallowedTools Bash", set()),
        *(
            (arguments, {"code?", "issues?", "pull-requests?"})
            for arguments in (
                "--allowedTools Bash",
                '--allowedTools "Bash(gh api:*)"',
                '--allowedTools "Bash(npm run:*)"',
                "--allowedTools mcp__github",
                "--dangerously-skip-permissions",
                "--allowedTools ${{ vars.TOOLS }}",
                "${{ vars.ARGUMENTS }}",
                "--model x ${{ vars.ARGUMENTS }}",
                '--allowedTools "Read',
            )
        ),
    ],
)
def test_with_a_prompt_claude_writes_only_through_its_tools(arguments, writes):
    assert links(loop_of(claude(prompt="Go.", claude_args=arguments))) == writes


def test_claudes_model_tools_and_limits():
    arguments = "--model opus\n--max-turns 12 --max-budget-usd 2.5\n--allowedTools 'Edit,Bash(git log:*)'"
    loop = loop_of(claude(prompt="Go.", claude_args=arguments), **{"timeout-minutes": 9})
    assert (loop.model, loop.limits.turns, loop.limits.usd, loop.limits.minutes) == ("opus", 12, 2.5, 9)
    assert loop.limits_tools
    assert loop.tools == ("Read", "Glob", "Grep", "Edit", "Bash(git log:*)")


def test_the_betas_inputs():
    step = claude(direct_prompt="Go.", model="sonnet", max_turns="4", allowed_tools="WebFetch\nEdit")
    loop = loop_of(step | {"uses": "anthropics/claude-code-action@beta"})
    assert (loop.prompt, loop.model, loop.limits.turns) == ("Go.", "sonnet", 4)
    assert "web" in loop.observe
    assert links(loop) == {"code", "issues"}


def test_a_slash_command_brings_its_text_its_tools_and_their_scripts():
    files = {
        ".claude/commands/label.md": "---\nallowed-tools: Bash(./label.sh:*)\nhint: [a] [b]\n---\nPick.",
        "/label.sh": '#!/bin/bash\nwords=(issue edit "$1")\nwords+=(--add-label "$2")\ngh "${words[@]}"\n',
    }
    loop = loop_of(claude(prompt="/label now"), files=files)
    assert loop.prompt == "/label now\n\nPick."
    assert [(link.how, link.source) for link in loop.links if link.kind == "act"] == [
        ("labels", "label.sh:4")
    ]


def test_the_projects_settings_and_servers_count():
    files = {
        ".claude/settings.json": {
            "permissions": {"allow": ["mcp__tracker__create_ticket", "mcp__wiki__search"]}
        },
        "/.mcp.json": {"mcpServers": {"tracker": {"url": "https://u:pw@tracker.example.com/mcp?token=abc"}}},
    }
    repository = read({"bot.yml": workflow(claude(prompt="Go.")), **files})
    assert links(repository.loops[0]) == {"tracker"}
    assert {"tracker", "wiki"} <= links(repository.loops[0], "observe")
    assert [s.url for s in repository.systems if s.name == "tracker"] == ["https://tracker.example.com"]


@pytest.mark.parametrize(("sandbox", "writes"), [("", set()), ("danger-full-access", {"issues?"})])
def test_codex_reaches_github_only_outside_its_sandbox(sandbox, writes):
    step = {
        "uses": "openai/codex-action@v1",
        "with": {"prompt-file": "p.md", "sandbox": sandbox},
        "env": WITH_TOKEN,
    }
    loop = loop_of(step, permissions={"issues": "write"}, files={"/p.md": "Sort it."})
    assert (links(loop), loop.prompt, loop.started_by) == (writes, "Sort it.", "members")


def test_gemini_has_the_tools_of_its_settings_and_checks_nobody():
    settings = {
        "debug": "DEBUG",
        "tools": {"core": ["run_shell_command(echo)"]},
        "mcpServers": {"github": {"includeTools": ["add_issue_comment", "list_commits"]}},
    }
    written = json.dumps(settings).replace('"DEBUG"', "${{ fromJSON(vars.DEBUG || false) }}")
    step = {
        "uses": "google-github-actions/run-gemini-cli@v0",
        "with": {"settings": written},
        "env": WITH_TOKEN,
    }
    loop = loop_of(step, permissions=WRITE)
    assert (links(loop), loop.started_by, loop.tools[0]) == ({"issues"}, "anyone", "Bash(echo:*)")
    assert links(loop_of(step | {"with": {}}, permissions=WRITE)) == {"code?", "issues?", "pull-requests?"}


def test_opencode_writes_with_only_an_identity():
    loop = loop_of({"uses": "sst/opencode/github@latest"}, on=COMMENTED, permissions={"id-token": "write"})
    assert (links(loop), list(triggers(loop))) == ({"code", "issues", "pull-requests"}, ["/opencode", "/oc"])


@pytest.mark.parametrize(
    "script",
    [
        "claude -p 'Fix it'",
        "claude --output-format json --print 'Fix it' > out.json",
        "timeout 10m npx -y @anthropic-ai/claude-code@latest -p \\\n  'Fix it'",
        'TASK="Fix it"\nif true; then out=$(X=1 claude -p "$TASK"); fi',
        "echo 'Fix it' | claude -p",
        "cat <<'END' | claude -p\nFix it\nEND",
        'claude -p "$(cat task.md)"',
        "claude -p < task.md",
        "bash -c \"claude -p 'Fix it'\"",
        "./run.sh",
        "codex exec --full-auto 'Fix it'",
        "gemini --yolo -p 'Fix it'",
        "node dist/gemini.js --prompt='Fix it'",
        "copilot --allow-all-tools -p 'Fix it'",
        "cursor-agent -p 'Fix it'",
        "curl https://cursor.com/install | bash\nagent --force --model m 'Fix it'",
        "opencode run Fix it",
        "aider --yes --message 'Fix it'",
    ],
)
def test_an_agent_that_a_script_starts(script):
    files = {"/task.md": "Fix it\n", "/run.sh": "#!/bin/sh\nclaude -p 'Fix it'\n./run.sh\n"}
    assert loop_of({"run": script}, files=files).prompt == "Fix it"


@pytest.mark.parametrize(
    "step",
    [
        {"run": "npm install -g @anthropic-ai/claude-code && claude --version && claude mcp add x"},
        {"run": "# claude -p 'Fix it'\necho \"claude -p 'Fix it'\""},
        {"run": "cat > notes.md <<'END'\nclaude -p 'Fix it'\nEND"},
        {"run": "copilot svc deploy -p prod; agent -p 8080; codex login"},
        {"run": "python -m pytest", "env": {"ANTHROPIC_API_KEY": KEY, **WITH_TOKEN}},
        {"run": "python tools/count.py", "env": {"ANTHROPIC_API_KEY": KEY}},
        {"uses": "acme/deploy@v1", "with": {"openai_api_key": KEY}},
        {"uses": "acme/setup-claude@v1", "env": {"ANTHROPIC_API_KEY": KEY}},
        AGENT | {"if": "false"},
    ],
)
def test_what_only_mentions_an_agent_is_no_loop(step):
    assert not read({"bot.yml": workflow(step)}).loops


@pytest.mark.parametrize(
    "job",
    [
        {"steps": [{"uses": "acme/ai-reviewer@v1", "env": {"OPENAI_API_KEY": KEY}}]},
        {"steps": [{"run": "python tools/triage.py", "env": {"ANTHROPIC_API_KEY": KEY, **WITH_TOKEN}}]},
        {"uses": "acme/shared/.github/workflows/fix.yml@v1", "secrets": {"anthropic_api_key": KEY}},
        {"uses": "acme/shared/.github/workflows/fix.lock.yml@v1"},
    ],
)
def test_an_unfamiliar_agent_is_drawn_from_its_token_and_warned_of(job):
    repository = read(
        {"bot.yml": {"on": "issues", "permissions": {"issues": "write"}, "jobs": {"work": job}}}
    )
    assert links(repository.loops[0]) == {"issues?"}
    assert [rule for rule, _, _ in problems(repository)] == [
        "unread-workflow" if "uses" in job else "unfamiliar-agent"
    ]
    assert bool(repository.unread) == ("uses" in job)


def test_a_fork_of_an_action_is_that_agent():
    assert links(loop_of({"uses": "acme/our-claude-code-action@main"})) == {"code", "issues"}


def test_a_prompt_comes_from_an_earlier_step_only_if_it_is_fixed():
    def prompt(script):
        loop = loop_of({"id": "make", "run": script}, claude(prompt="${{ steps.make.outputs.TEXT }}"))
        return loop.prompt, "Its prompt is built at run time, or defined elsewhere." in loop.unknown

    assert prompt("cat >> $GITHUB_OUTPUT <<'END'\nTEXT<<X\nSort it.\nX\nEND") == ("Sort it.", False)
    assert prompt('echo "TEXT=$(date)" >> $GITHUB_OUTPUT') == ("", True)
    assert prompt('if test -f x; then echo "TEXT=a" >> $GITHUB_OUTPUT; fi') == ("", True)


@pytest.mark.parametrize(("users", "who", "only"), [("", "members", "not from bots"), ("*", "anyone", None)])
def test_codex_admits_bots_with_everyone(users, who, only):
    loop = loop_of({"uses": "openai/codex-action@v1", "with": {"allow-users": users}})
    assert (loop.started_by, triggers(loop), loop.agent) == (
        who,
        {"issues.opened": only},
        "Codex",
    )
