import json
import re

import pytest
from support import DEMO, ROOT, changed, lint, run, write

from looparch_diagram.checks.catalogue import RULES
from looparch_diagram.renderers import FORMATS

TRIGGER = '"0 6 * * *"'
UNUSED = changed("loops:", "  - id: spare\n  - id: extra\nloops:")


@pytest.mark.parametrize(
    ("old", "new", "rule", "line", "says"),
    [
        ("loops:", "  - id: spare\nloops:", "unused-system", 6, "`spare`"),
        (TRIGGER, "pull_requests.opened", "unknown-event", 8, "did you mean `pull_request.opened`"),
        (
            TRIGGER,
            "\n      - push\n      - pull_request.synchronized",
            "unknown-event",
            10,
            "`pull_request.synchronize`",
        ),
        (TRIGGER, "daily", "unknown-event", 8, '"0 0 * * *"'),
        ("File tickets.", "Post to #eng now", "cut-at-hash", 11, "YAML cut the prompt at `#`"),
        (
            "    prompt",
            "    tools: [Bash(a, b)]\n    prompt",
            "split-tool",
            11,
            "split this tool at the comma",
        ),
        ("File tickets.", "Post to\n      #eng now", "cut-at-hash", 11, "reads only `Post to`"),
        ("File tickets.", "&Co files tickets.", "stray-anchor", 11, "reads only `files tickets.`"),
        ("    prompt", "    tools: [Bash(a(x), b)]\n    prompt", "split-tool", 11, "`Bash(a(x)`"),
        ("https://", "https://user:secret@", "credentials", 4, "holds credentials"),
        ("id: jira", "id: jira\n    icon: gone.png", "unusable-icon", 6, "gone.png"),
    ],
)
def test_a_warning(old, new, rule, line, says):
    (warning,) = lint(changed(old, new))
    assert (warning.severity, warning.rule, warning.line) == ("warning", rule, line)
    assert says in f"{warning.message} {warning.hint}"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (TRIGGER, "[pull_request.merged, repository_dispatch.anything]"),
        ("File tickets.", "File tickets. # A real comment"),
        ("File tickets.", '"Post to #eng now"'),
        ("    prompt", '    tools: ["Bash(a, b)", Bash(git *)]\n    prompt'),
        ("https://github.com/", "git@github.com:"),
        ("https://", "ssh://git@"),
        ("github.com/", "git.example.com:8443/@"),
        ("github.com/", "git.example.com:443?by=me@github.com/"),
        ("github.com/", "[::1]:8443/me@github.com/"),
        ("/app", "/app?key=PROJ"),
        ("File tickets.", "File tickets.\n    #model: opus"),
        ("File tickets.", "&text File tickets.\n    description: *text"),
        ("    prompt", "    tools: Bash(git log, git diff)\n    prompt"),
    ],
)
def test_no_false_alarm(old, new):
    assert lint(changed(old, new)) == []


@pytest.mark.parametrize(
    "address",
    [
        "https://user:hunter2@example.com",
        "https://hunter2@example.com/a",
        "https://user:a/b@hunter2@example.com",
        "https://user:123/hunter2@example.com",
        "https://user:it''s-hunter2@example.com",
        "https://me@corp.example:a/hunter2@example.com",
        "user:hunter2@example.com",
        "user:a/hunter2@db/x",
        "https://example.com/?access_key=hunter2",
        "postgres://app:hunter2@db:5432/x",
        "https://example.com/?a=1&access_token=hunter2",
    ],
)
def test_no_output_shows_credentials(address):
    path = write(changed("  - id: jira", f"  - {{id: jira, url: '{address}'}}"))
    results = [run("lint", path, "-f", name) for name in ("text", "json", "github")]
    assert all("credentials" in result.output for result in results)
    results += [run("render", path, "-f", name, "-o", "-") for name in FORMATS if name != "png"]
    results.append(run("validate", write(changed("  - id: jira", f"  - {{id: jira, urll: '{address}'}}"))))
    results.append(run("validate", write(changed("id: jira", f"id: jira\n    url: {address}: x"))))
    assert not any("hunter2" in result.output for result in results)


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (changed("id: spare", "id: spare  # looparch: ignore[unused-system]", UNUSED), 1),
        (
            changed(
                "  - id: spare", "  # looparch: ignore[credentials, unused-system]\n  - id: spare", UNUSED
            ),
            1,
        ),
        (changed("  - id: repo", "  - id: repo  # looparch: ignore[unused-system]", UNUSED), 2),
        ("# looparch: ignore[unused-system]\n\n# More\n---\n" + UNUSED, 0),
        (changed("id: spare", "id: spare  # looparch: ignore[credentials]", UNUSED), 2),
        (changed("- id: spare", '- {id: spare, name: "# looparch: ignore[unused-system]"}', UNUSED), 2),
    ],
)
def test_a_comment_silences_its_own_entry_or_the_file(text, left):
    assert len(lint(text)) == left


def test_exit_codes_and_ignore():
    path = write(UNUSED)
    assert run("validate", path).exit_code == run("lint", path).exit_code == 0
    assert run("lint", path, "--strict").exit_code == 1
    assert run("lint", path, "--strict", "--ignore", "unused-system").exit_code == 0
    wrong = run("lint", path, "--ignore", "unused-sytem")
    assert (wrong.exit_code, "did you mean `unused-system`" in wrong.stderr) == (2, True)


def test_json_lists_the_findings_of_every_file():
    result = run("lint", write(DEMO, "a.yaml"), write(UNUSED, "b.yaml"), "gone.yaml", "-f", "json")
    findings = json.loads(result.stdout)
    assert result.exit_code == 1
    assert [finding["file"] for finding in findings] == ["b.yaml", "b.yaml", "gone.yaml"]
    assert list(findings[0]) == ["file", "line", "column", "severity", "rule", "message", "hint"]


def test_annotations_escape_what_github_would_act_on():
    path = write(changed("[jira]", '["100%\\n::error::x"]'), "a,b.yaml")
    assert run("validate", path, "-f", "github").stdout == (
        "::error file=a%2Cb.yaml,line=10,col=11,title=looparch unknown-system::"
        "there is no system `100%25 ::error::x`%0Afix: declare it under `systems`\n"
    )


def test_the_catalogue_has_every_rule():
    catalogue = (ROOT / "docs/reference/rules.md").read_text(encoding="utf-8").partition("## Errors")[0]
    assert sorted(re.findall(r"^\| `([a-z-]+)` \|", catalogue, re.MULTILINE)) == sorted(
        rule.id for rule in RULES
    )
