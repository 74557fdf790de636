import json
import subprocess
import sys
from pathlib import Path

import pytest
from checkouts import AGENT, claude, links, loop_of, problems, put, read, read_repository, source, workflow
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import SAMPLES, write

import looparch_diagram as looparch
from looparch_diagram import limits
from looparch_diagram.read.filesystem import Disk
from looparch_diagram.sources.workspace import Checkout

GOOD = {"bot.yml": workflow(AGENT)}


def test_the_sample():
    repository = read_repository(Checkout(SAMPLES / "repository", id="app"), Disk())
    assert not repository.problems
    assert {loop.id: (loop.triggers[0].value, loop.started_by, links(loop)) for loop in repository.loops} == {
        "app-claude": ("@claude", "members", {"code", "issues", "pull-requests"}),
        "app-explain-failure": ("workflow_run.completed", "members", {"issues", "slack"}),
        "app-review": ("pull_request.opened", "members", {"pull-requests"}),
        "app-triage": ("issues.opened", "anyone", {"issues"}),
        "app-update-docs": ("17 6 * * 1", "members", {"code", "pull-requests"}),
    }
    assert [loop.owner for loop in repository.loops[2:4]] == ["@northwind/platform", "@northwind/support"]
    report = next(link for link in repository.loops[1].links if link.system == "slack")
    assert report.source == ".github/workflows/explain-failure.yml:41"


@pytest.mark.parametrize(
    "remote", ["git@github.com:Acme/My.Shop.git", "https://me:hunter2@github.com/Acme/My.Shop/"]
)
def test_the_origin_names_the_repository(remote):
    write(f'[core]\n\tbare\n[remote "origin"]\n\turl = {remote}\n', "main/.git/config")
    write("../..\n", "main/.git/worktrees/app/commondir")
    write("gitdir: ../main/.git/worktrees/app\n", "app/.git")
    (loop,) = read(GOOD, repository=None).loops
    assert (loop.id, loop.repository) == ("my-shop-bot", "https://github.com/Acme/My.Shop")
    assert loop.url == "https://github.com/Acme/My.Shop/actions/workflows/bot.yml"


def test_a_folder_inside_a_repository_has_its_own_name():
    write('[remote "origin"]\nurl = https://github.com/acme/outer\n', ".git/config")
    repository = read(GOOD, repository=None)
    assert (repository.id, repository.loops[0].repository) == ("app", None)


def test_outsiders_write_in_a_public_repository_only():
    files = {"bot.yml": workflow({"uses": "actions/checkout@v5"}, AGENT)}
    assert [(s.id, s.untrusted, s.sensitive) for s in read(files).systems] == [
        ("app-code", False, True),
        ("app-issues", True, False),
    ]
    private = read(private=True)
    assert not any(system.untrusted for system in private.systems)
    assert private.loops[0].started_by == "members"


def test_ids_and_names_are_valid_and_distinct():
    two = {"name": "Bot", "on": "push", "jobs": {"One_A": {"steps": [AGENT]}, "b": {"steps": [AGENT, AGENT]}}}
    files = {name: workflow(AGENT) for name in ("a.b.yml", "a-b.yaml", "issues.yml", "機械.yml")}
    loops = read({**files, "two.yml": two}).loops
    ids = [loop.id.removeprefix("app-") for loop in loops]
    assert ids[2:] == ["issues-2", "two-one-a", "two-b", "workflow"]
    # Neither has the id that the other had alone, with whatever was approved for it.
    assert len({"a-b", *ids[:2]}) == 3
    assert [loop.name for loop in loops[3:5]] == ["Bot: One_A", "Bot: b"]


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("bad.yml", "on: push\njobs:\n  a: [b\n", 3),
        ("bad.yml", "- a list\n", 1),
        ("bad.yml", "on: push\njobs:\n  a:\n    step: []\n", 3),
        ("bad.yml", "on: push\njobs:\n  a:\n    uses: ./.github/workflows/gone.yml\n", 4),
        ("bad.yml", b"on: \xff\xfe push", 1),
        ("bad.yml", b"#" * (limits.INPUT_BYTES + 1), 1),
        ("bad.md", "---\non: push\n\ttools:\n---\n", 3),
        ("bad.md", "---\non: push\n", 1),
    ],
    ids=range(8),
)
def test_one_broken_workflow_is_a_warning_at_its_line(name, content, line):
    repository = read({**GOOD, name: content})
    assert ([loop.id for loop in repository.loops], problems(repository)) == (
        ["app-bot"],
        [("unread-workflow", name, line)],
    )


def test_a_cron_that_cannot_be_read_makes_up_no_time():
    repository = read({"bot.yml": workflow(AGENT, on={"schedule": [{"cron": "0 6 * *"}]})})
    assert [trigger.type for trigger in repository.loops[0].triggers] == ["cadence"]
    assert len(repository.problems) == 1


def test_windows_line_ends_and_a_byte_order_mark_change_nothing():
    text = source("on: issues\nsafe-outputs:\n  add-labels:", "# Sort\n\nSort it.")
    clean = read({"bot.md": text}).loops
    assert read({"bot.md": ("\ufeff" + text.replace("\n", "\r\n")).encode()}).loops == clean


def test_nothing_outside_the_folder_is_read():
    write("Private words.", "outside.md")
    write("Private words.", "app/.git/config")
    write(workflow(AGENT), "outside.yml")
    paths = ("../outside.md", str(Path("outside.md").resolve()), "link.md", ".git/config")
    put(
        {
            "bot.yml": workflow(
                *({"uses": "openai/codex-action@v1", "with": {"prompt-file": p}} for p in paths)
            )
        }
    )
    Path("app/link.md").symlink_to("../outside.md")
    Path("app/.github/workflows/other.yml").symlink_to(Path("outside.yml").resolve())
    repository = read()
    assert [loop.prompt for loop in repository.loops] == [""]
    assert [name for _, name, _ in problems(repository)] == ["other.yml", "link.md"]


@pytest.mark.parametrize("grows_by", ["steps", "text"])
def test_actions_that_multiply_are_given_up_on(grows_by):
    def action(level):
        step = {"uses": f"./a{level + 1}", "with": {"x": "${{ inputs.x }}" * 9}}
        return {"runs": {"using": "composite", "steps": [step] * 9 if grows_by == "steps" else [step]}}

    files = {f"a{level}/action.yml": action(level) for level in range(12)}
    start = {"uses": "./a0", "with": {"x": "" if grows_by == "steps" else "word"}}
    repository = read({**GOOD, **files, "big.yml": workflow(start)})
    assert [(len(repository.loops), name) for _, name, _ in problems(repository)] == [(1, "big.yml")]


@pytest.mark.parametrize(
    "secret",
    ["ghp_" + "a1" * 18, "sk-ant-" + "b2" * 20, "https://me:hunter2@example.com", "api_key: " + "c3" * 10],
)
def test_what_looks_like_a_secret_is_not_copied(secret):
    loop = loop_of(claude(prompt=f"Use {secret} now.", claude_args=f"--allowedTools 'Bash(run {secret})'"))
    assert secret not in repr(loop)
    assert loop.prompt.endswith(" now.")


def test_a_folder_with_no_agent_says_what_was_looked_for():
    read({"ci.yml": workflow({"run": "make"}), "/acme.looparch.yaml": "id: acme"})
    (finding,) = looparch.lint("app")
    assert finding.rule == "no-agents"
    assert ".github/workflows" in finding.message
    assert "acme.looparch.yaml" in finding.hint
    read({"bad.yml": "a: ["})
    assert [finding.rule for finding in looparch.lint("app")] == ["unread-workflow"]


def test_the_rules_ids_load_no_parser():
    code = "import sys, looparch_diagram.checks.catalogue; sys.exit('tree_sitter' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


KEYS = st.sampled_from(
    [
        "on",
        "if",
        "env",
        "with",
        "uses",
        "run",
        "steps",
        "jobs",
        "needs",
        "permissions",
        "tools",
        "github",
        "bash",
        "imports",
        "safe-outputs",
        "engine",
        "schedule",
        "cron",
        "types",
        "issues",
        "add-comment",
        "mcp-servers",
        "settings",
        "claude_args",
        "prompt",
        "workflow_call",
        "inputs",
    ]
)
TEXTS = st.sampled_from(
    [
        *("", "push", "daily", "./", "${{", "${{ a[ }}", "${{ format() }}", "contains()", "{", "'", "\0"),
        *("claude -p", "gh api", "gh", "git", "curl -d", "bash -c", "x=(", '{"mcpServers": {"a": 1}}'),
        *("anthropics/claude-code-action", "google-github-actions/run-gemini-cli", "openai/codex-action"),
    ]
)
SHAPES = st.recursive(
    st.none() | st.booleans() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)
ENTRIES = st.dictionaries(KEYS, SHAPES, max_size=4)


@settings(max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(ENTRIES, ENTRIES, ENTRIES)
def test_a_workflow_of_any_shape_spares_the_others(top, job, step):
    odd = workflow(claude() | step, step, **job) | top
    repository = read({**GOOD, "odd.yml": odd, "other.md": source(json.dumps({"on": "push"} | top))})
    assert "app-bot" in [loop.id for loop in repository.loops]
