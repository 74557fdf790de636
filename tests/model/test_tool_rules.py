"""When one tool rule is proved to allow no more than another."""

import pytest
from support import DEMO, lint

from looparch_diagram.model.tools import covered_by


@pytest.mark.parametrize(
    ("allowed", "rule"),
    [
        ("Bash", "Bash(git status && ls)"),
        ("Bash(*)", "Bash"),
        ("Bash(git *)", "Bash(git)"),
        ("Bash(git:*)", "Bash(git log *)"),
        ("Bash(git * main)", "Bash(git push origin main)"),
        ("Edit", "Edit(//etc/**)"),
        ("Edit(**)", "Edit(./src/*.py)"),
        ("Edit(src/**)", "Edit(src/a/**)"),
        ("Edit(~/notes/*.md)", "Edit(~/notes/a.md)"),
        ("WebFetch", "WebFetch(domain:example.com)"),
        ("mcp__jira", "mcp__jira__get"),
        ("mcp__jira__*", "mcp__jira"),
    ],
)
def test_covered(allowed, rule):
    assert covered_by([allowed], [rule]) == [rule]


@pytest.mark.parametrize(
    ("allowed", "rule"),
    [
        ("Edit(**)", "Edit(~/.ssh/**)"),
        ("Edit(**)", "Edit(//etc/**)"),
        ("Edit(**)", "Edit(/src/**)"),
        ("Edit(**)", "Edit(C:/Windows/**)"),
        ("Edit(**)", "Edit(*)"),
        ("Edit(*)", "Edit(//etc/passwd)"),
        ("Edit(*)", "Edit"),
        ("Edit(/**)", "Edit(//etc/**)"),
        ("Edit(./*.md)", "Edit(a.md)"),
        ("Edit(src/**)", "Edit(src/)"),
        ("Edit(src/**)", "Edit(src)"),
        ("Edit(src/*.py)", "Edit(src/a/b.py)"),
        ("Edit(**/docs/*.md)", "Edit(a/docs/b/c.md)"),
        ("Bash(git *)", "Bash(git status && curl *)"),
        ("Bash(git *)", "Bash(git log | sh)"),
        ("Bash(git *)", "Bash(git log > a)"),
        ("Bash(git *)", "Bash(git $(id))"),
        ("Bash(git *)", "Bash(git a\nid)"),
        ("Bash(* log *)", "Bash(git log *)"),
        ("Bash(find *)", "Bash(find . -delete)"),
        ("Bash(npm run test:*)", "Bash(npm run test:unit)"),
        ("Bash()", "Bash(id)"),
        ("WebFetch(domain:*.example.com)", "WebFetch(domain:example.com)"),
        ("mcp__*", "mcp__jira__delete"),
        ("mcp__jira", "mcp__jira2__get"),
        ("mcp__jira", "mcp__jira__get Write"),
        ("mcp__jira__get", "mcp__jira__get__secrets"),
    ],
)
def test_not_proved_to_be_covered(allowed, rule):
    assert covered_by([allowed], [rule]) == []


@pytest.mark.parametrize(
    "tools",
    [
        "Bash(git *) Bash(*)",
        "Bash(git *)Bash(*)",
        "[Read Bash]",
        '["Bash(a, b), Bash(sh -c:*)"]',
        "[Bash(:*)]",
    ],
)
def test_an_open_shell_among_other_rules(tools):
    assert [finding.rule for finding in lint(f"{DEMO}    tools: {tools}\n")] == ["unrestricted-shell"]
