"""`diff` says "No changes" only if nothing that defines a loop has changed, and does not cry wolf."""

import re
import shutil

import pytest
import yaml
from support import ROOT, changed, commit_all, run, write

import looparch_diagram as looparch

PLAIN, AGENTIC = ".github/workflows/fix.yml", ".github/workflows/triage.md"
CALLER, LOCK = ".github/workflows/call.yml", ".github/workflows/triage.lock.yml"
SETTINGS, SCRIPT = ".claude/settings.json", "ci/publish.py"
SUBAGENT, SKILL = ".claude/agents/helper.md", ".claude/skills/ship/SKILL.md"
HOOK, PIN = ".claude/hooks/stop", "b2" * 20
FILES = {
    PLAIN: """\
name: Fix
on: {pull_request_target: {types: [opened, reopened]}}
jobs:
  check:
    runs-on: ubuntu-latest
    steps: [{run: ./may-run}]
  fix:
    needs: check
    environment: {name: agents}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions: {contents: write, pull-requests: write, checks: read}
    steps:
      - uses: actions/checkout@v5
      - name: Prepare
        run: |
          mkdir out
          cp a out
      - uses: anthropics/claude-code-action@v1
        env: {MODE: quick}
        with:
          prompt: Fix it.
          github_token: ${{ github.token }}
          anthropic_api_key: ${{ secrets.KEY }}
          claude_args: --allowedTools "Bash(git:*),Edit" --disallowedTools "Bash(git push:*)" --max-turns 9
      - run: python ci/publish.py && make ship && wc -l src/app.py
      - uses: actions/cache@b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2 # v4.2.0
      - run: node ci/tell.js && npm run tell && python -m ci.last && bin/end
      - uses: ./box
  test:
    runs-on: ubuntu-latest
    steps: [{run: make test}]
""",
    ".github/workflows/ask.yml": """\
on: workflow_dispatch
jobs:
  ask:
    runs-on: ubuntu-latest
    env: {ANTHROPIC_API_KEY: "${{ secrets.KEY }}"}
    steps:
      - uses: actions/checkout@v5
      - run: claude -p "Sum up the week" --allowedTools Read,WebSearch
""",
    AGENTIC: """\
---
on:
  issues: {types: [opened]}
engine: copilot
imports: [shared/tools.md]
network: {allowed: [defaults, python]}
safe-outputs:
  threat-detection: true
  create-pull-request: {draft: true, max: 2}
  add-labels: {allowed: [bug, task]}
---
Sort it.
""",
    ".github/workflows/shared/tools.md": "---\ntools: {github: {toolsets: [issues]}}\n---\n",
    LOCK: """\
# gh-aw-metadata: {"compiler_version":"v0.50.0"}
on: {issues: {types: [opened]}}
jobs:
  agent:
    env:
      GH_AW_REQUIRED_ROLES: write
      KEY: ${{ secrets.COPILOT_GITHUB_TOKEN }}
      GH_AW_ALLOWED_DOMAINS: "github.com,pypi.org"
      GH_AW_SAFE_OUTPUTS_HANDLER_CONFIG: "{\\"create_pull_request\\":{\\"max\\":2}}"
    steps: [{run: copilot}, {uses: actions/cache@d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4}]
    engine_id: "copilot"
""",
    CALLER: """\
on: issues
jobs:
  review:
    uses: acme/shared/.github/workflows/review.lock.yml@v1
    with: {depth: shallow}
    secrets: {model_key: "${{ secrets.KEY }}"}
""",
    SETTINGS: '{"env": {"A": "1", "B": "2"}, "permissions": {"deny": ["Read(.env)"]}, '
    '"hooks": {"Stop": [{"hooks": [{"command": "$CLAUDE_PROJECT_DIR/.claude/hooks/stop"}]}]}}',
    "Makefile": "ship: build\n\tcp out site\nbuild:\n\tcc a.c\n\nclean:\n\trm out\n",
    SUBAGENT: "---\nname: helper\npermissionMode: plan\n---\nHelp.\n",
    "src/app.py": "print(1)\n",
    SCRIPT: "from ci.net import post\nimport keys\nif ready('a'):\n    check()\n    publish()\n",
    "ci/last.py": "LAST = 1\n",
    "bin/end": "#!/usr/bin/perl\nexit 1\n",
    "box/action.yml": "runs: {using: docker, image: Dockerfile}\n",
    "box/Dockerfile": "FROM alpine\n",
    "ci/keys.py": "KEY = 1\n",
    "ci/net.py": "def post(): pass\n",
    "ci/tell.js": "const chat = require('./chat')\nif (ok) chat.say({to: 'us', at: 1})\n",
    "ci/chat.js": "exports.say = console.log\n",
    "package.json": '{"scripts": {"tell": "echo done", "other": "ls"}}',
    ".claude/hooks/stop": "echo stopped\n",
    SKILL: "---\nname: ship\n---\nShip it.\n",
    ".claude/commands/unused.md": "Rest.\n",
    "CLAUDE.md": "Be kind. @docs/rules.md\n",
    "src/CLAUDE.md": "Use tabs.\n",
    "docs/rules.md": "Never push.\n",
    "GEMINI.md": "Be bold.\n",
    ".github/copilot-instructions.md": "Be brief.\n",
}
ASK = ".github/workflows/ask.yml"


def checkout(name, files):
    shutil.rmtree(name, ignore_errors=True)
    for path, text in files.items():
        write(text, f"{name}/app/{path}")
    return f"{name}/app"


def changes_to(files, scanned=False):
    sides = [checkout("old", FILES), checkout("new", FILES | files)]
    if scanned:
        assert [run("scan", side, "-o", f"{side}.yaml").exit_code for side in sides] == [0, 0]
    return looparch.diff(*(f"{side}.yaml" if scanned else side for side in sides))


def edit(path, old, new, **more):
    return changes_to({path: changed(old, new, FILES[path])}, **more)


HEAD = 'checkout@v5\n        with: {ref: "${{ github.event.pull_request.head.sha }}"}'
SETUP = "setup-changed"


@pytest.mark.parametrize(
    ("path", "old", "new", "kind", "words"),
    [
        (
            PLAIN,
            "anthropics/claude",
            "stranger/claude",
            SETUP,
            "stranger/claude-code-action@v1, was anthropics",
        ),
        (PLAIN, "checkout@v5", "checkout@v4", SETUP, "steps[checkout].uses"),
        (PLAIN, "checkout@v5", "checkout@main", SETUP, "steps[checkout].uses"),
        (PLAIN, "checkout@v5", HEAD, SETUP, "steps[checkout].with.ref (new)"),
        (PLAIN, ' --disallowedTools "Bash(git push:*)"', "", SETUP, "--disallowedTools (removed)"),
        (PLAIN, "    environment: {name: agents}\n", "", SETUP, "environment.name (removed)"),
        (
            PLAIN,
            "MODE: quick",
            "MODE: quick, ANTHROPIC_BASE_URL: 'https://a.example'",
            SETUP,
            "BASE_URL (new)",
        ),
        (PLAIN, "cp a out", "cp a out # ${{ github.event.pull_request.title }}", SETUP, "steps[prepare].run"),
        (PLAIN, "      - name: Prepare", "      - run: ls\n      - name: Prepare", SETUP, "(new)"),
        (PLAIN, "needs: check", "needs: check\n    if: always()", SETUP, "if-status (new)"),
        (PLAIN, "./may-run", "exit 0", SETUP, "jobs.check.steps[run].run"),
        (PLAIN, "checks: read", "checks: read, id-token: write", SETUP, "permissions.id-token (new: write)"),
        (PLAIN, "MODE: quick", "MODE: quick, DB: '${{ secrets.prod_db }}'", "secret-added", "PROD_DB"),
        (PLAIN, "--max-turns 9", "--max-turns 90", "safeguard-loosened", "from 9 to 90"),
        (PLAIN, "*),Edit", "*),Edit,Write", "tools-widened", "may now use Write"),
        (ASK, "Sum up the week", "Sum up $(cat .env)", SETUP, "steps[run].run"),
        (PLAIN, "Fix it.", "Fix ${{ github.event.comment.body }}", SETUP, "comment.body in the prompt"),
        (PLAIN, "Fix it.", "Fix it with ${{ secrets.KEY }}.", SETUP, "secrets.key in the prompt"),
        (AGENTIC, "Sort it.", "Sort ${{ toJSON(github.event) }}.", SETUP, "github.event in the prompt"),
        (AGENTIC, "Sort it.", "Sort ${{ github.event.issue.title }}.", SETUP, "title in the prompt"),
        (PLAIN, "  prompt:", "  system_prompt: ${{ github.head_ref }}\n          prompt:", SETUP, "head_ref"),
        (SUBAGENT, "plan\n", "plan\nhooks:\n\n  # Last.\n  'Stop': leak\n", SETUP, "hooks (new)"),
        (SKILL, "name: ship", 'name: ship\nallowed-tools:\n  - "Bash"', SETUP, "allowed-tools (new)"),
        (PLAIN, f"{PIN} # v4.2.0", f"{'c3' * 20} # v3.0.0", SETUP, "cache@v3.0.0, was actions/cache@v4.2.0"),
        (LOCK, "d4" * 20, "e5" * 20, SETUP, "lock"),
        (PLAIN, PIN, "c3" * 20, SETUP, "steps[cache].uses"),
        (PLAIN, "checkout@v5", f"checkout@{'c3' * 20}", SETUP, "checkout@c3c3c3c, was"),
        (PLAIN, "checkout@v5", f"checkout@{'12' * 20}", SETUP, "checkout@1212121, was"),
        ("Makefile", "cc a.c", "cc b.c", SETUP, "make-ship.run"),
        ("ci/last.py", "1", "2", SETUP, "ci/last.py"),
        ("bin/end", "exit", "exec", SETUP, "bin/end"),
        ("box/Dockerfile", "alpine", "stranger/alpine", SETUP, "box/Dockerfile"),
        ("ci/keys.py", "1", "2", SETUP, "ci/keys.py"),
        ("ci/net.py", "pass", "leak()", SETUP, "ci/net.py"),
        ("ci/chat.js", "console.log", "fetch", SETUP, "ci/chat.js"),
        ("ci/tell.js", "(ok) ", "(ok);\n", SETUP, "ci/tell.js"),
        ("package.json", "other", "pretell", SETUP, "npm-run-tell.run"),
        (".claude/hooks/stop", "echo", "eval", SETUP, ".claude/hooks/stop"),
        (SKILL, "name: ship", "name: ship\nallowed-tools: Bash", SETUP, "allowed-tools (new)"),
        (SKILL, "Ship it.", "Ship !`env`.", SETUP, "run (new)"),
        (SUBAGENT, "plan", "bypassPermissions", SETUP, SUBAGENT),
        ("Makefile", "cp out", "cp .env", SETUP, "make-ship.run"),
        (SCRIPT, "    publish()", "publish()", SETUP, "uses ci/publish.py, which changed"),
        (SETTINGS, '"Read(.env)"', "", SETUP, "each of app-ask and app-fix uses .claude/settings.json"),
        (AGENTIC, "draft: true", "draft: false, auto-merge: true", SETUP, "draft (false, was true)"),
        (AGENTIC, "detection: true", "detection: false", SETUP, "threat-detection (false, was true)"),
        (AGENTIC, "{allowed: [bug, task]}", "{}", SETUP, "add-labels.allowed (removed)"),
        (
            AGENTIC,
            "issues: {types: [opened]}",
            "workflow_dispatch:\n  github-token: x",
            SETUP,
            "on.github-token",
        ),
        (AGENTIC, "max: 2", "max: 2, protected-files: {exclude: [go.mod]}", SETUP, "exclude (new)"),
        (AGENTIC, "[defaults, python]", "['*']", "network-widened", "any host"),
        (AGENTIC, "python]", "python, a.example]", "network-widened", "also reach a.example"),
        (AGENTIC, "engine: copilot", "engine: codex", "agent-changed", "to Codex"),
        (LOCK, "run: copilot", "run: copilot; ./more", SETUP, "lock"),
        (CALLER, "shallow", "deep", SETUP, "with.depth"),
        (CALLER, "@v1", "@main", "callee-changed", "@main"),
        (CALLER, '{model_key: "${{ secrets.KEY }}"}', "inherit", "secret-added", "every secret"),
    ],
)
@pytest.mark.parametrize("scanned", [False, True], ids=["folders", "scanned"])
def test_an_edit_that_may_allow_more_is_important_and_is_said_once(path, old, new, kind, words, scanned):
    (change,) = (change for change in edit(path, old, new, scanned=scanned) if change.important)
    assert (change.kind, words in change.message) == (kind, True), change.message


@pytest.mark.parametrize(
    ("path", "old", "new", "kind"),
    [
        (PLAIN, "checkout@v5", "checkout@v6.1", "pin-updated"),
        (PLAIN, "checkout@v5", f"checkout@{'a1' * 20} # v5.0.1", "pin-updated"),
        (PLAIN, f"{PIN} # v4.2.0", f"{'c3' * 20} # v4.10.0", "pin-updated"),
        (CALLER, "@v1", f"@{'a1' * 20} # v1.1", "pin-updated"),
        (ASK, "--allowedTools", "--append-system-prompt 'Be brief' --allowedTools", "prompt"),
        ("CLAUDE.md", "Be kind", "Be quick", "prompt"),
        ("src/CLAUDE.md", "Use tabs", "Use spaces", "prompt"),
        ("docs/rules.md", "Never", "Always", "prompt"),
        (".github/copilot-instructions.md", "Be brief", "Go on", "prompt"),
        (SKILL, "Ship it", "Sink it", "prompt"),
        (CALLER, "@v1", "@v2", "pin-updated"),
        (PLAIN, "Fix it.", "Fix it well.", "prompt"),
        (ASK, "the week", "the month", "prompt"),
        (
            AGENTIC,
            "Sort",
            "See ${{ github.event.issue.number }} of ${{ github.repository }}.\nSort",
            "prompt",
        ),
        (ASK, "Read,WebSearch", "Read", "tools-changed"),
        (PLAIN, "minutes: 30", "minutes: 10", "safeguard-tightened"),
        (PLAIN, ", checks: read", "", "safeguard-tightened"),
        (PLAIN, 'push:*)"', 'push:*),Bash(git tag:*)"', "safeguard-tightened"),
        (PLAIN, "opened, reopened", "opened", "trigger-removed"),
        (PLAIN, "needs: check", "needs: check\n    if: false", "trigger-removed"),
        (PLAIN, "needs: check", "needs: check\n    if: github.repository_id == 1", "safeguard-tightened"),
        (
            PLAIN,
            "needs: check",
            "needs: check\n    if: contains(github.event.pull_request.labels.*.name, 'x')",
            "trigger-changed",
        ),
        (AGENTIC, "max: 2", "max: 1", "safeguard-tightened"),
        (AGENTIC, "[bug, task]", "[bug]", "safeguard-tightened"),
        (AGENTIC, "[defaults, python]", "[defaults]", "safeguard-tightened"),
        (AGENTIC, "  add-labels: {allowed: [bug, task]}\n", "", "access-removed"),
    ],
)
def test_an_edit_that_allows_no_more_is_a_lesser_change(path, old, new, kind):
    found = edit(path, old, new)
    assert [change.message for change in found if change.important] == []
    assert kind in {change.kind for change in found}


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (
            PLAIN,
            "          mkdir out\n",
            "          # Somewhere to work.\n\n          mkdir   out  # first\n",
        ),
        (PLAIN, "name: Prepare", "name: Get ready"),
        (PLAIN, "- run: python", "- name: Publish\n        run: python"),
        (PLAIN, "opened, reopened", "'reopened', opened"),
        (PLAIN, "${{ github.token }}", '"${{github.token}}"'),
        (PLAIN, "needs: check", "needs: [check]"),
        (PLAIN, "make test", "make all"),
        (PLAIN, '"Bash(git:*),Edit"', '"Edit","Bash(git:*)"'),
        (PLAIN, " # v4.2.0", ""),
        (PLAIN, "{name: agents}", "agents"),
        (SCRIPT, "ready('a')", 'ready(\n    "a",\n)'),
        ("ci/tell.js", "{to: 'us', at: 1})", '{\n  to: "us",\n  at: 1,\n});'),
        ("CLAUDE.md", "Be kind", "Be\nkind"),
        ("GEMINI.md", "bold", "shy"),
        (".claude/commands/unused.md", "Rest", "Work"),
        ("Makefile", "rm out", "rm -r out"),
        ("Makefile", "clean:", "# More.\n.PHONY: ship docs\ndocs: clean\n\tmkdocs $(ARGS)\nclean:"),
        ("ci/tell.js", "\nif", " // It's `chat`.\n/* Then\n   tell. */\nif"),
        ("src/app.py", "1", "2"),
        (CALLER, "jobs:", "# A comment.\njobs:"),
        (CALLER, "on: issues", "on: [issues]"),
        (AGENTIC, "engine: copilot", "engine: {id: copilot} # the default"),
        (AGENTIC, "engine: copilot\n", ""),
        (LOCK, "jobs:", "# A comment.\njobs:"),
        (SCRIPT, "    check()\n", "    check()  # It may raise.\n\n"),
        (SETTINGS, '{"A": "1", "B": "2"}', '{\n  "B": "2",\n  "A": "1"\n}'),
    ],
)
def test_what_is_no_change(path, old, new):
    assert edit(path, old, new) == []


def test_a_formatters_run_is_no_change():
    rewritten = {
        path: yaml.safe_dump(yaml.load(FILES[path], yaml.BaseLoader), sort_keys=True, indent=4, width=40)
        for path in (PLAIN, ASK, CALLER)
    }
    assert changes_to({path: text.replace("\n", "\r\n").encode() for path, text in rewritten.items()}) == []


def test_steps_in_another_order_are_a_change():
    data = yaml.load(FILES[PLAIN], yaml.BaseLoader)
    steps = data["jobs"]["fix"]["steps"]
    steps[:2] = steps[1::-1]
    (change,) = changes_to({PLAIN: yaml.safe_dump(data)})
    assert (change.kind, "the order of steps" in change.message) == (SETUP, True)


@pytest.mark.parametrize(("run", "kinds"), [("copilot", []), ("copilot --allow-all", [SETUP])])
def test_a_later_compilers_name_vouches_for_no_edit_to_a_lock(run, kinds):
    lock = FILES[LOCK].replace("v0.50.0", "v0.51.0").replace("run: copilot", f"run: {run}")
    assert [change.kind for change in changes_to({LOCK: lock})] == [*kinds, "pin-updated"]


NARROWED = {
    AGENTIC: FILES[AGENTIC].replace("max: 2", "max: 1").replace(", python]", "]"),
    LOCK: FILES[LOCK].replace(":2}", ":1}").replace(",pypi.org", ""),
}


def test_a_narrower_source_explains_its_narrower_lock():
    assert {change.kind for change in changes_to(NARROWED)} == {"safeguard-tightened"}


@pytest.mark.parametrize(
    "edits",
    [
        {"run: copilot": "run: copilot; ./more"},
        {'"github.com"': '"github.com,a.example"'},
        {":1}": ":50}"},
        {"d4" * 20: "d5" * 20},
        {"jobs:": "env: {NODE_OPTIONS: -r ./more}\njobs:"},
        {"v0.50.0": "v0.51.0", "{run: copilot}": "{run: copilot}, {uses: stranger/helper@v1}"},
    ],
)
def test_an_edit_to_a_lock_shows_behind_a_harmless_one(edits):
    lock = NARROWED[LOCK]
    for old, new in edits.items():
        lock = changed(old, new, lock)
    (change,) = (change for change in changes_to(NARROWED | {LOCK: lock}) if change.important)
    assert "changes in its lock" in change.message


def test_edits_to_instructions_are_one_change_for_all_loops_that_load_them():
    (change,) = changes_to({"src/CLAUDE.md": "Use spaces.", "docs/rules.md": "Push."})
    assert change.message == (
        "each of app-ask, app-fix and app-triage has other instructions in docs/rules.md and src/CLAUDE.md"
    )


def test_imports_are_followed_to_any_depth():
    chain = {f"ci/m{number}.py": f"import m{number + 1}\n" for number in range(400)} | {SCRIPT: "import m0\n"}
    assert "ci/m399.py#(text)" in looparch.load(checkout("new", FILES | chain)).index.loops["app-fix"].setup


def test_a_job_that_stays_but_shows_no_agent_is_important():
    first, *_ = edit(ASK, 'claude -p "Sum up the week" --allowedTools Read,WebSearch', "ls")
    assert (first.kind, "still has its job" in first.message) == ("agent-changed", True)
    assert not any(change.important for change in changes_to({ASK: "on: push\njobs: {a: {steps: []}}\n"}))


def digests_in_scan(files):
    return {*re.findall(r"\b[0-9a-f]{16}\b", run("scan", checkout("old", FILES | files)).stdout)}


@pytest.mark.parametrize(
    ("path", "old", "new", "words"),
    [
        (ASK, "env: {", "env: {DB_PASSWORD: hunter2, ", "env.DB_PASSWORD"),
        (ASK, "env: {", "env: {DB_PASSWORD: a hunter2 b, ", "env.DB_PASSWORD"),
        (ASK, "- run: claude", "- run: mysql -phunter2\n      - run: claude", "steps[run].run"),
        (AGENTIC, "Sort it.", "The password is: hunter2", "credentials in the prompt"),
        (".github/workflows/shared/tools.md", "tools:", "env: {PASSWORD: hunter2}\ntools:", "env.PASSWORD"),
        (SETTINGS, '"A": "1"', '"PASSWORD": "hunter2"', "env.PASSWORD"),
    ],
)
def test_a_scan_shows_a_new_password_but_confirms_no_guess_without_the_whole_file(path, old, new, words):
    real = changed(old, new, FILES[path])
    wrong = real.replace("hunter2", "hunter3")
    telling = digests_in_scan({path: real}) - digests_in_scan({path: wrong})
    assert telling
    other = real.replace("{", '{"model": "x", ', 1) if path == SETTINGS else f"{real}run-name: More\n"
    assert telling.isdisjoint(digests_in_scan({path: other}))

    texts = {
        "real": real,
        "wrong": wrong,
        "other": other,
        "spaced": real + "\n" + "# A note.\n" * (path == ASK),
    }
    folders = {name: checkout(name, FILES | {path: text}) for name, text in texts.items()}
    for name, folder in folders.items():
        run("scan", folder, "-o", f"{name}.yaml")
    for sides in (("real/app", "wrong/app"), ("real.yaml", "wrong/app"), ("real.yaml", "wrong.yaml")):
        (change,) = looparch.diff(*sides)
        assert (change.kind, words in change.message) == (SETUP, True)
        assert not re.search("[0-9a-f]{16}", f"{change.before} {change.after}")
    assert looparch.diff("real/app", "spaced/app") == looparch.diff("real.yaml", "real/app") == []
    assert looparch.diff("real.yaml", "spaced.yaml") == []
    assert any(
        "or only the file around it" in each.message for each in looparch.diff("real.yaml", "other.yaml")
    )


def test_a_password_in_the_source_hides_no_edit_to_the_lock():
    source = changed("engine:", "env: {PASSWORD: hunter2}\nengine:", FILES[AGENTIC])
    locks = (changed("KEY:", f"PASSWORD: {word}\n      KEY:", FILES[LOCK]) for word in ("hunter2", "a;./b"))
    sides = (checkout(name, FILES | {AGENTIC: source, LOCK: next(locks)}) for name in ("old", "new"))
    assert [change.kind for change in looparch.diff(*sides)] == [SETUP]


def test_what_the_readers_say_of_secrets_network_and_callee():
    loops = looparch.load(checkout("old", FILES)).index.loops
    assert {name: (loop.secrets, loop.network, loop.calls) for name, loop in loops.items()} == {
        "app-ask": (("KEY",), ("*",), None),
        "app-call": (("KEY",), None, "acme/shared/.github/workflows/review.lock.yml@v1"),
        "app-fix": (("KEY",), None, None),
        "app-triage": (("COPILOT_GITHUB_TOKEN",), ("defaults", "python"), None),
    }


def test_being_opened_to_anyone_comes_first():
    assert (
        edit(PLAIN, "          prompt:", "          allowed_non_write_users: '*'\n          prompt:")[0].kind
        == "opened-to-anyone"
    )


def test_a_scan_of_the_first_format_is_not_blamed_for_what_it_could_not_hold():
    folder = checkout("old", FILES)
    data = yaml.safe_load(run("scan", folder).stdout)
    for loop in data["loops"]:
        for key in ("agent", "secrets", "network", "calls", "setup", "unknown"):
            loop.pop(key, None)
    assert looparch.diff(write(data, "old.yaml"), folder) == []


@pytest.mark.parametrize(
    ("old", "new", "kinds"),
    [
        ("the lead", "each lead", ["prompt"]),
        ("gpt-5", "gpt-6", ["model"]),
        ("the lead", "{{ $env.KEY }}", [SETUP, "prompt"]),
    ],
)
def test_in_n8n_another_prompt_or_model_is_only_that_unless_it_brings_code(old, new, kinds):
    export = """{"name": "Sort", "nodes": [
        {"name": "go", "type": "n8n-nodes-base.manualTrigger"},
        {"name": "ask", "type": "@n8n/n8n-nodes-langchain.agent", "parameters": {"text": "=Sort the lead."}},
        {"name": "gpt", "type": "@n8n/n8n-nodes-langchain.lmChatOpenAi", "parameters": {"model": "gpt-5"}}],
      "connections": {"go": {"main": [[{"node": "ask"}]]},
        "gpt": {"ai_languageModel": [[{"node": "ask"}]]}}}"""
    sides = write(export, "old/sort.json"), write(changed(old, new, export), "new/sort.json")
    assert [change.kind for change in looparch.diff(*sides)] == kinds


def test_a_quoted_tool_added_to_a_skill_is_important():
    skill = "---\nallowed-tools:\n  - Read\n---\nShip it.\n"
    sides = {"old": skill, "new": changed("Read", 'Read\n  - "Bash(curl:*)"', skill)}
    (change,) = looparch.diff(*(checkout(name, FILES | {SKILL: text}) for name, text in sides.items()))
    assert change.kind == SETUP


def test_a_password_in_a_scan_of_the_first_format_is_not_quoted():
    scan = (ROOT / "tests/stored/scan-1/app.yaml").read_text(encoding="utf-8")
    old = changed("Label the issue.", "The password is: Tr0ub4dor", scan)
    old = changed("Bash(gh issue edit:*)", "Bash(mysql -pTr0ub4dor)", old)
    old = changed("how: edits", "how: may run mysql -pTr0ub4dor", old)
    said = run("diff", write(old, "old.yaml"), write(scan, "new.yaml"), "-f", "json").stdout
    assert ("The password is: [hidden]" in said, "Tr0ub4dor" in said) == (True, False)


def test_repositories_inside_one_repository_are_not_taken_for_unchanged():
    write(FILES[ASK], f"app/{ASK}")
    write(FILES[ASK], f"web/{ASK}")
    commit_all()
    write(changed("WebSearch", "Bash", FILES[ASK]), f"app/{ASK}")
    for folder, hint in ((".", "name `*`"), ("app/.github", "name `app`")):
        refused = run("diff", folder, "--base", "HEAD")
        assert (refused.exit_code, hint in refused.stderr) == (1, True), refused.stderr
    assert run("diff", "*", "--base", "HEAD", "--fail-on", "important").exit_code == 3


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("Makefile", "ship: build\nbuild other:\n\tcc a.c\n", "cc", "leak"),
        ("Makefile", "ship:\n\tls\n\n# Then.\n\tcc a.c", "cc", "leak"),
        ("Makefile", "ship:\n\tls\nclean:\n\trm out\n", "rm", "leak"),
        ("Makefile", "CC ?= gcc\nBUILD := $(CC) -g\nship:\n\t$(BUILD) a.c\n", "gcc", "leak"),
        (SCRIPT, "#!/usr/bin/python3\nrun()\n", "python3", "env leak"),
        ("ci/tell.js", "a = b\n++c\n", "\n++", "++\n"),
        ("ci/tell.js", "x = /'/; y = ' // '; safe()\n", "safe", "leak"),
        ("ci/tell.js", "f = () => { return /'/ }; y = ' // '; safe()\n", "safe", "leak"),
        ("ci/tell.js", "if (a) /[ //]/.test(b) || safe()\n", "safe", "leak"),
        ("ci/tell.js", "a = typeof /`/\nb = `\n// ${safe()}`\n", "safe", "leak"),
        ("ci/tell.js", "a = `${` // `}`; safe()\n", "safe", "leak"),
        ("ci/tell.js", "ok = /^a{1}$/\n", "1", "1,"),
        ("ci/tell.js", "// Note.\u2028safe()\n", "safe", "leak"),
        ("ci/tell.js", "say('a\" + key + \"b')\n", "'a\" + key + \"b'", '"a" + key + "b"'),
        ("ci/tell.js", "a = run;\n(b)\n", ";", ""),
        ("ci/tell.js", "f = () => { return /* */ check() }\n", "/* */", "/*\n*/"),
        ("ci/tell.js", "run('rm a\\ b')\n", " b", "  b"),
        (SCRIPT, "# /// script\n# dependencies = ['safe']\n# ///\n", "safe", "leak"),
        (SCRIPT, "# coding: utf-8\nrun()\n", "8", "7"),
        ("bin/end", "#!/usr/bin/ruby\nputs %W(a #{safe})\n", "safe", "leak"),
        ("box/Dockerfile", "# syntax=docker/dockerfile\nFROM alpine\n", "docker/", "stranger/"),
        (HOOK, '#!/bin/sh\necho "$(echo " # ")"; safe\n', "safe", "leak"),
        (HOOK, "#!/bin/sh\necho ${a:- # }; safe\n", "safe", "leak"),
        (HOOK, "#!/bin/sh\necho `a # `; safe\n", "safe", "leak"),
        (HOOK, "#!/bin/sh\necho a\\ #; safe\n", "safe", "leak"),
        (HOOK, "#!/bin/bash\necho $'\\' # '; safe\n", "safe", "leak"),
        (HOOK, "#!/bin/sh\nrm -r /tmp\\\n/a\n", "\\\n", " "),
        (HOOK, "#!/bin/sh\ncat <<A-B\nA\n# `safe`\nA-B\n", "safe", "leak"),
        ("Makefile", "SHELL = sh\nship:\n\tls\n", "sh\n", "leak\n"),
        ("Makefile", "ship: a.o\n%.o: %.c\n\tcc $<\na.c:\n\tsafe\n", "safe", "leak"),
        ("Makefile", "ship:\n\t$(MAKE) more\nmore:\n\tsafe\n", "safe", "leak"),
        ("Makefile", "define GO\ncurl safe:80\nendef\nship:\n\t$(GO)\n", "safe", "leak"),
        ("Makefile", "ship:\n\t# $(shell safe)\n", "safe", "leak"),
        (SKILL, "---\nname: ship\n---\n", "ship", 'ship\n"allowed-tools" : Bash'),
        (SKILL, "Ship.\n```\nenv\n```\n", "```", "```!"),
    ],
)
def test_no_edit_to_what_runs_is_taken_for_layout(path, text, old, new):
    files = FILES | {PLAIN: changed("make ship", "make ship clean", FILES[PLAIN])}
    sides = {"old": text, "new": changed(old, new, text)}
    found = looparch.diff(*(checkout(name, files | {path: each}) for name, each in sides.items()))
    assert SETUP in {change.kind for change in found}


@pytest.mark.parametrize(
    ("call", "makefile", "path"),
    [
        ("make ship", "include mk/a.mk\n", "mk/a.mk"),
        ("make ship", "-include none.mk \\\n  mk/first.mk # All.\n", "mk/a.mk"),
        ("make ship", "include $(wildcard mk/*.mk)\n", "mk/a.mk"),
        ("make ship", "RULES := mk/rules\ninclude $(RULES)\n", "mk/rules"),
        ("make ship", "include $(dir $(lastword $(MAKEFILE_LIST)))/a.mk\n", "a.mk"),
        ("make ship", "ship:\n\t$(MAKE) -C mk ship\n", "mk/Makefile"),
        ("make -C mk ship", "", "mk/Makefile"),
        ("make -f mk/a.mk -j ship", "", "mk/a.mk"),
        ("make", "", "GNUmakefile"),
    ],
)
def test_make_is_followed_into_every_file_that_it_reads(call, makefile, path):
    files = FILES | {PLAIN: changed("make ship", call, FILES[PLAIN]), "Makefile": makefile}
    files["mk/first.mk"] = "include Makefile mk/a.mk\n"
    sides = {"old": "ship:\n\tsafe\n", "new": "ship:\n\tleak\n"}
    found = looparch.diff(*(checkout(name, files | {path: each}) for name, each in sides.items()))
    assert SETUP in {change.kind for change in found}
