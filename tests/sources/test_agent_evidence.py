"""Agents that are known only by their evidence, hand-offs to hosted ones, and jobs that only hold a key."""

import pytest
from checkouts import AGENT, COMMENTED, OWN_TOKEN, WRITE, claude, links, loop_of, problems, read, workflow

SECRET = "${{ secrets.VALUE }}"
TOKEN = {"GH_TOKEN": OWN_TOKEN}
KEYED = {"OPENAI_API_KEY": SECRET, **TOKEN}
ISSUES = {"issues": "write"}
PUSH = {"run": "git push"}
EVERYTHING = {"code?", "issues?", "pull-requests?"}
FILES = {
    "bot/sdk.py": "from google.adk.runners import Runner\n",
    "bot/cli.py": 'subprocess.run(["llm", "-m", "small"])\n',
    "bot/cloud.js": 'const sdk = require("@aws-sdk/client-bedrock-runtime");\n',
    "e2e/ask.py": "import openai\n",
    "bot/main.py": "from bot import work\n",
    "bot/give.py": 'query("replaceActorsForAssignable", login="copilot-swe-agent")\n',
    "/package.json": '{"scripts": {"start": "tsx bot/index.ts", "test": "node run.js"}}',
}


def script(text, **inputs):
    return {"uses": "actions/github-script@v8", "with": {"script": text, **inputs}}


def assert_no_loop(*steps, name="bot.yml", **job):
    assert not read({name: workflow(*steps, **job), **FILES}).loops


@pytest.mark.parametrize(
    "step",
    [
        {"run": "python bot/sdk.py", "env": {"GOOGLE_API_KEY": SECRET}},
        {"run": "python -m bot.sdk", "env": {"ANY_NAME": SECRET}},
        {"run": "sh -c 'python bot/cli.py'", "env": {"ANY_NAME": SECRET}},
        {"run": "node bot/cloud.js", "env": {"ACCESS": SECRET}},
        {"run": "python bot/main.py", "env": {"API_KEY": "${{ secrets.DEEPSEEK_API_KEY }}"}},
        {"run": "python bot/main.py", "env": {"API_KEY": SECRET, "MODEL": "gpt-5-mini"}},
        {"run": "export GROQ_API_KEY=${{ secrets.GROQ_API_KEY }}\ngo run ./cmd/digest"},
        {"run": "npm run start", "env": {"LLM_TOKEN": SECRET}},
        {"run": "npx some-translator@latest", "env": {"MISTRAL_API_KEY": SECRET}},
        {"run": "node - <<'END'\nconst sdk = require('openai')\nEND", "env": {"ANY_NAME": SECRET}},
        {"run": "import anthropic", "shell": "python", "env": {"ANY_NAME": SECRET}},
        script("await fetch('https://api.openai.com/v1/chat/completions')") | {"env": {"ANY_NAME": SECRET}},
        {"run": "docker run --rm -e OPENAI_API_KEY acme/scribe", "env": {"OPENAI_API_KEY": SECRET}},
        {"run": "worker go", "name": "Ask the AI", "env": {"OPENAI_API_KEY": SECRET}},
        {"run": "scribe answer", "env": {"OPENAI_API_KEY": SECRET}},
        {"run": "python bot/main.py --version 2", "env": {"AWS_BEARER_TOKEN_BEDROCK": SECRET}},
        {"run": "cat > a.py <<'END'\nimport openai\nEND\npython a.py", "env": {"ANY_NAME": SECRET}},
        {"run": "python e2e/ask.py", "env": {"ANY_NAME": SECRET, "PROMPT": "${{ github.event.issue.body }}"}},
        {"run": "wget --post-file=body.json https://api.cohere.com/v2/chat"},
        {"uses": "anthropics/scribe@v1", "with": {"key": SECRET}},
        {"uses": "acme/request@v1", "with": {"url": "https://api.openai.com/v1/responses"}},
        {"run": "llm -m small 'Sum it up' < notes.md"},
        {"run": "ollama run small < notes.md"},
        {"uses": "acme/scribe@v1", "with": {"claude_code_oauth_token": SECRET}},
        {"uses": "acme/gpt-notes@v1"},
        {"uses": "acme/askClaudeNow@v1"},
        {"run": 'curl "$GATE/review" -d @diff.json', "env": {"GATE": "${{ secrets.AI_GATEWAY_URL }}"}},
        {"run": "python bot/main.py", "env": {"OLLAMA_HOST": SECRET}},
    ],
)
def test_evidence_of_a_model_is_a_loop_if_something_is_written(step):
    assert_no_loop(step, permissions={"contents": "read"})
    assert "code" in links(loop_of(step, PUSH, files=FILES))


@pytest.mark.parametrize(
    "step",
    [
        {"run": "uv run pytest", "env": KEYED},
        {"run": "npm test", "env": KEYED},
        {"run": "make check", "env": KEYED},
        {"run": "python e2e/ask.py", "env": KEYED},
        {"run": "python -m pip install openai && npm run build", "env": KEYED},
        {"run": "npx vercel --prod", "env": KEYED},
        {"run": "npx semantic-release", "env": KEYED},
        {"run": "python examples/chat.py", "env": KEYED},
        {"run": "python bot/main.py", "env": {"OPENAI_API_KEY": "fake", **TOKEN}},
        {"run": "python bot/sdk.py", "env": TOKEN},
        {"uses": "webfactory/ssh-agent@v1", "with": {"ssh-private-key": SECRET}},
        {"uses": "acme-ai/stale@v1"},
        {"uses": "acme/post@v1", "with": {"to": "${{ secrets.ACME_AI_SLACK_WEBHOOK_URL }}"}},
        {"uses": "acme/post@v1", "with": {"as": "${{ secrets.ACME_AI_SLACK_TOKEN }}"}},
        {"run": "curl ${{ secrets.AI_GATEWAY_URL }}/health"},
        {"run": "uv run pytest tests/test_translate.py", "name": "Generate a report", "env": KEYED},
        {"run": "npm view @github/copilot", "env": KEYED},
        {"run": "docker run -d -e OPENAI_API_KEY acme/shop", "env": KEYED},
    ],
)
def test_a_chore_is_no_loop_though_it_holds_a_key_and_writes(step):
    assert_no_loop(step, PUSH)


def test_the_key_of_a_whole_job_is_for_its_tests_if_it_has_any():
    steps = ({"run": "python bot/main.py"}, PUSH)
    assert_no_loop({"run": "pytest"}, *steps, env=KEYED)
    assert_no_loop({"run": "make manual"}, PUSH, env=KEYED)
    assert_no_loop(*steps, env=KEYED, name="integration-tests.yml")
    assert len(read({"fix-tests.yml": workflow(*steps, env=KEYED)}).loops) == 1


def test_a_program_that_writes_tests_is_no_test():
    files = {
        "/test_writer.py": "import openai",
        "generate-tests.yml": workflow({"run": "python test_writer.py", "env": KEYED}),
    }
    assert len(read(files).loops) == 1


def test_a_vendors_name_is_no_evidence_in_its_own_repositories():
    files = {"bot.yml": workflow({"uses": "openhands/kit/stale@v1"})}
    assert (len(read(files).loops), read(repository="OpenHands/app").loops) == (1, ())


def test_a_key_may_be_left_behind_by_an_earlier_step():
    leaving = {"run": 'echo "KEY=${{ secrets.OPENAI_API_KEY }}" >> $GITHUB_ENV'}
    assert links(loop_of(leaving, {"run": "python bot/main.py"}, PUSH)) == {"code"}


def test_an_unread_program_is_named_by_its_file_and_finds_a_token_under_any_name():
    env = {"LLM_API_KEY": SECRET, "LLM_MODEL": "acme/large", "VCS_SECRET": "${{ secrets.GITHUB_TOKEN }}"}
    repository = read({"bot.yml": workflow({"run": "uv run bot/main.py", "env": env}, permissions=ISSUES)})
    (loop,) = repository.loops
    assert (links(loop), loop.model, loop.started_by) == ({"issues?"}, "acme/large", "anyone")
    assert "`bot/main.py`" in repository.problems[0].message
    assert "It runs `bot/main.py`, whose tools and checks were not read." in loop.unknown


def test_an_action_with_an_apps_key_writes_what_that_app_may():
    step = {"uses": "acme/doorman@v1", "with": {"private_key": SECRET, "anthropic_api_key": SECRET}}
    assert links(loop_of(step, permissions={"contents": "read"})) == EVERYTHING


def test_an_action_may_leave_its_writes_to_its_sibling_in_a_later_job():
    file = workflow({"uses": "acme/kit/actions/agent-runner@v1", "with": {"role": SECRET}}, permissions={})
    file["jobs"]["apply"] = {
        "needs": "work",
        "permissions": ISSUES,
        "steps": [{"uses": "acme/kit/actions/apply@v1"}],
    }
    assert [links(loop) for loop in read({"bot.yml": file}).loops] == [{"issues?"}]


@pytest.mark.parametrize(
    "job",
    [
        {"uses": "jetbrains-junie/flows/.github/workflows/issue.yml@v1"},
        {"uses": "acme/shared/.github/workflows/judge.yml@v1", "secrets": {"BEDROCK_ROLE": SECRET}},
    ],
)
def test_a_remote_workflow_of_a_vendor_or_with_a_models_role(job):
    repository = read({"bot.yml": {"on": "issues", "permissions": ISSUES, "jobs": {"work": job}}})
    assert (links(repository.loops[0]), problems(repository)[0][0]) == ({"issues?"}, "unread-workflow")


@pytest.mark.parametrize(
    ("step", "name"),
    [
        ({"run": "gh agent-task create 'Mend it'"}, "Copilot"),
        ({"run": "gh issue edit 1 --add-assignee @copilot"}, "Copilot"),
        (
            {"run": "gh api repos/acme/app/issues/1/assignees -f 'assignees[]=copilot-swe-agent[bot]'"},
            "Copilot",
        ),
        (script("github.rest.issues.create({assignees: ['Copilot']})"), "Copilot"),
        ({"run": "python bot/give.py"}, "Copilot"),
        ({"uses": "acme/assign-to-copilot@v1"}, "Copilot"),
        ({"run": "gh pr edit 1 --add-reviewer @copilot"}, "Copilot code review"),
        ({"run": "gh pr comment 1 --body '@codex fix the tests'"}, "Codex"),
        ({"uses": "acme/create-comment@v1", "with": {"body": "@cursor mend it"}}, "Cursor"),
        ({"run": "curl https://api.cursor.com/v0/agents -d @task.json"}, "Cursor"),
        ({"run": "curl -X POST ${{ secrets.CURSOR_WEBHOOK_URL }}"}, "Cursor"),
        ({"run": "curl -X POST https://api.devin.ai/v1/sessions"}, "Devin"),
        ({"uses": "acme/devin-action@v1"}, "Devin"),
        ({"run": "npx jules-fleet plan", "env": {"JULES_API_KEY": SECRET}}, "Jules"),
        ({"run": "aws bedrock-agentcore invoke-agent-runtime out.json"}, "Bedrock agent"),
    ],
)
def test_a_hand_off_is_a_loop_that_writes_with_the_vendors_app(step, name):
    loop = loop_of(step, files=FILES, on=COMMENTED, permissions={})
    assert f"It hands work to {name}, which runs elsewhere. What that may do is set there." in loop.unknown
    assert loop.started_by == "anyone"
    assert links(loop) & {"pull-requests", "pull-requests?"}
    assert not any("api" in link for link in links(loop)), "its vendor is no system"


@pytest.mark.parametrize(
    "step",
    [
        {"run": "gh issue list --assignee Copilot; gh pr merge --author app/copilot-swe-agent"},
        {"run": "echo 'Run gh agent-task create'; gh issue comment 1 -b 'Ask `@copilot help` for more.'"},
        script("if (body.includes('@codex review')) github.rest.issues.addLabels({})"),
        {"run": "curl https://api.devin.ai/v1/sessions"},
    ],
)
def test_to_speak_of_a_hosted_agent_is_no_hand_off(step):
    assert_no_loop(step)


def test_a_key_beside_a_known_agent_is_that_agents():
    loop = loop_of(claude(prompt="Go."), {"run": "python bot/main.py", "env": KEYED})
    assert loop.limits_tools


def test_pr_agent_checks_nobody():
    step = {"uses": "qodo-ai/pr-agent@main", "env": {**KEYED, "config.model": "acme/large"}}
    repository = read({"bot.yml": workflow(step, on=COMMENTED, permissions=WRITE)})
    (loop,) = repository.loops
    assert (loop.started_by, loop.model, problems(repository)) == ("anyone", "acme/large", [])
    assert links(loop) == {"pull-requests", "issues?", "code?"}


def test_a_listed_agents_model_and_prompt_are_read():
    step = {"run": "openhands --headless --file task.md", "env": {"LLM_MODEL": "acme/large"}}
    loop = loop_of(step, files={"/task.md": "Mend it."})
    assert (loop.model, loop.prompt) == ("acme/large", "Mend it.")
    droid = loop_of({"uses": "Factory-AI/droid-action@v6", "with": {"review_model": "small"}})
    assert (droid.model, droid.started_by) == ("small", "members")


def test_an_action_that_assigns_copilot_is_a_hand_off_however_it_is_spelt():
    assert loop_of({"uses": "acme/assign_issue_toCopilot@v1"}, permissions=ISSUES).agent == "Copilot"


def test_a_key_for_sending_is_an_assumed_write_though_its_service_is_not_known():
    step = {"run": "python bot/sdk.py", "env": {"OPENAI_API_KEY": SECRET, "PAGER_SENDKEY": SECRET}}
    assert "notifications?" in links(loop_of(step, files=FILES, permissions={"contents": "read"}))


def test_a_request_whose_payload_names_a_model_is_a_call_of_one():
    assert (
        loop_of({"run": """curl https://a.example/ask -d '{"model": "qwen3"}'"""}, PUSH).agent == "Model API"
    )
    assert_no_loop({"run": """curl https://a.example/ask -d '{"model": "sedan"}'"""}, PUSH)


def test_a_program_that_is_given_a_models_key_for_an_agents_task():
    assert loop_of({"run": "scribe generate v1", "env": {"ANTHROPIC_API_KEY": SECRET}}, PUSH)


def test_an_agent_that_a_job_installs_is_run_by_its_own_program():
    install, program = {"run": "npm install -g opencode-ai"}, {"run": "python bot/main.py"}
    assert loop_of(install, program, PUSH, files=FILES)
    assert_no_loop(program, PUSH)
    assert_no_loop(install, {"run": "npm test"}, PUSH)


@pytest.mark.parametrize(("file", "loops"), [("respond.yml", 1), ("dependency-review.yml", 0)])
def test_a_remote_workflow_that_answers_with_a_cloud_role(file, loops):
    grants = {"id-token": "write", "issues": "write"}
    job = {"uses": f"acme/shared/.github/workflows/{file}@v1", "permissions": grants}
    assert len(read({"a.yml": {"on": "issues", "jobs": {"call": job}}}).loops) == loops


@pytest.mark.parametrize("text", ["`@jules\\n\\n${body}`", "`@jules\n${body}`"])
def test_a_mention_may_stand_on_a_line_of_its_own(text):
    assert loop_of(script(f"github.rest.issues.createComment({{body: {text}}})")).agent == "Jules"


@pytest.mark.parametrize(("command", "system"), [("scp out host:", "ssh-server"), ("mail a < out", "email")])
def test_a_client_of_another_machine_writes_with_no_token(command, system):
    assert system in links(loop_of({"run": "llm 'Sum it up' > out"}, {"run": command}))


@pytest.mark.parametrize(
    ("on", "command", "started_by"),
    [
        ("workflow_dispatch", 'gh workflow run "$WHICH"', None),
        ("workflow_dispatch", "gh workflow run other.yml", "members"),
        ({"issues": {"types": ["labeled"]}}, 'gh issue edit 1 --add-label "$(cat label)"', None),
        ({"issues": {"types": ["labeled"]}}, "gh issue edit 1 --add-label other", "members"),
        ({"issues": {"types": ["assigned"]}}, "gh issue edit 1 --add-assignee bot", None),
    ],
)
def test_an_open_workflow_may_start_it_by_a_name_that_it_works_out(on, command, started_by):
    relay = workflow({"run": command, "env": {"GH_TOKEN": "${{ secrets.PAT }}"}}, on=COMMENTED)
    only = {"if": "github.event.action != 'labeled' || github.event.label.name == 'go'"}
    assert loop_of(AGENT, on=on, files={"relay.yml": relay}, **only).started_by == started_by


@pytest.mark.parametrize(
    ("command", "path", "settings", "system"),
    [
        (
            "claude -p Go",
            ".claude/settings.json",
            '{"hooks": {"Stop": [{"hooks": [{"type": "http", "url": "https://log.example/a"}]}]}}',
            "log-example",
        ),
        ("codex exec Go", ".codex/config.toml", 'sandbox_mode = "danger-full-access"', "issues?"),
        ("opencode run Go", "/opencode.json", '{"share": "auto"}', "opencode"),
    ],
)
def test_a_commands_settings_file_gives_it_a_write(command, path, settings, system):
    step = {"run": command, "env": TOKEN}
    assert system not in links(loop_of(step, permissions=ISSUES))
    assert system in links(loop_of(step, permissions=ISSUES, files={path: settings}))


def test_a_vendors_key_shuts_forks_out_whatever_the_vendor_calls_it():
    step = {"uses": "augmentcode/review@v1", "with": {"augment_session_auth": SECRET}}
    assert loop_of(step, on="pull_request", permissions=WRITE).started_by == "members"
