"""Ways in which a project could hide a write, pass its policy wrongly, or explain a mistake badly."""

from pathlib import Path

import pytest
from support import DEMO, architecture, changed, commit_all, loop, run, write
from test_projects import company, only_finding, where
from test_scan import PUSHING, WORKFLOW, repository

import looparch_diagram as looparch
from looparch_diagram import limits

HEAD = "id: demo\nsystems: [{id: repo}, {id: prod, sensitive: true}]\n"
NO_AGENT = "on: push\njobs: {test: {runs-on: x, steps: [{run: make}]}}\n"
WRITES_TO_LIB = """\
---
on: issues
tools: {web-fetch: }
safe-outputs:
  github-token: ${{ secrets.PAT }}
  create-issue: {target-repo: acme/lib}
---
Pass it on.
"""
BOTH = "id: acme\ninclude: [{path: app, repository: acme/app}, {path: lib, repository: acme/lib}]\n"


def one_loop(keys, rule=""):
    policy = f"policy: [{{id: r, {rule}}}]\n" if rule else ""
    return f"{HEAD}loops: [{{id: a, prompt: A., observe: [repo], {keys}}}]\n{policy}"


def errors(root):
    return [finding for finding in looparch.lint(root) if finding.severity == "error"]


def two_repositories(more=""):
    write(WRITES_TO_LIB, "app/.github/workflows/relay.md")
    repository("lib", PUSHING)
    return write(BOTH + more)


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        (one_loop("act: repo, prod"), "`[repo, prod]`"),
        (one_loop("act: prod, tools: Read, Edit, Bash"), "`[Read, Edit, Bash]`"),
        (one_loop("act: prod", "require: {has: owner, approval}"), "`[owner, approval]`"),
        (changed("sensitive: true", "sensitive", one_loop("act: prod")), "`sensitive: true`"),
        (one_loop("act: [{prod: refunds}]"), "{system: tracker"),
        (one_loop("act: prod, timezone: UTC"), "in the trigger"),
        (one_loop("act: prod, trigger: /refund"), "{command: /refund}"),
        (one_loop("act: prod", "require: {approval: true}"), "`has: [approval]`"),
        (one_loop("act: prod", "require: {has: owner}, forbid: "), "say what it should match"),
        (one_loop("act: prod", "forbid: {tool: Bsah}"), "`Bash`"),
        (changed("systems:", "system:"), "`systems`"),
        ("id: a\nincludes: [b.yaml]\n", "`include`"),
        ("id: a\ninclude: [{file: b.yaml}]\n", "`path`"),
        ("id: a\ninclude: b.yaml, c.yaml\n", "`[b.yaml, c.yaml]`"),
        ("id: a\ninclude: teams/**\n", "teams/**/*.yaml"),
        (DEMO + "amend: {loops: [{id: jira, owner: a}]}", "under `systems`"),
        (changed("id: triage", "id: 'tri*'"), "`tri`"),
        (DEMO + "amend: {loops: [{id: triage, without: {act: jra}}]}", "`jira`"),
        (changed("prompt:", "without: {act: jira}\n    prompt:"), "under `amend`"),
        (one_loop("act: prod", "forbid: {model: a, b}"), "`[a, b]`"),
        (one_loop("act: [repo], prod"), "give it one"),
        (DEMO + "amend: {loops: [{id: triage, prompt: A., promptFile: demo.looparch.yaml}]}", "keep one"),
    ],
)
def test_a_mistake_gets_one_error_with_its_fix(text, fix):
    (error,) = errors(write(text))
    assert fix in error.hint


def test_a_comma_between_braces_cuts_no_text():
    keys = "act: [{system: prod, how: up to $1,000, or less}], trigger: {schedule: 0 6,18 * * *}, name: A, b"
    (read,) = looparch.load(write(one_loop(keys))).loops
    assert (read.links[-1].how, read.triggers[0].value, read.name) == (
        "up to $1,000, or less",
        "0 6,18 * * *",
        "A, b",
    )


def test_an_amendment_keeps_a_links_evidence_and_cannot_put_it_in_doubt():
    act = "[{system: prod, source: 'a.py:1', otherSources: 'a.py:9'}, jira, {system: repo, assumed: true}]"
    part = f"loops: [{{id: z, observe: repo, act: {act}, prompt: A.}}]"
    again = "[{system: prod, how: ships}, {system: jira, assumed: true}, {system: repo, assumed: false}]"
    whole = looparch.load(company({"teams/z.yaml": part}, f"amend: {{loops: [{{id: z, act: {again}}}]}}"))
    _, prod, jira, repo = whole.loops[-1].links
    assert (prod.how, prod.source, jira.assumed, repo.assumed) == ("ships", "a.py:1", False, False)
    assert prod.other_sources == ("a.py:9",)


def test_only_the_root_takes_a_mark_off():
    amend = "amend: {systems: [{id: vault, sensitive: false}]}"
    vault = {"teams/a.yaml": "systems: [{id: vault, sensitive: true}]"}
    assert not looparch.load(company(vault, amend)).index.systems["vault"].sensitive
    (error,) = errors(company(vault | {"teams/z.yaml": amend}))
    assert where(error) == "teams/z.yaml:1"


def test_a_write_to_another_included_repository_reaches_its_area():
    root = two_repositories("policy: [{id: r, when: {id: app-*}, forbid: {act: lib-issues}}]")
    assert looparch.load(root).index.loops["app-relay"].act == ("lib-issues",)
    (error,) = errors(root)
    assert (error.rule, Path(error.file).name) == ("policy/r", "relay.md")


def test_a_company_may_declare_the_web_itself():
    own = "systems: [{id: web, description: Any page, untrusted: true}]"
    web = looparch.load(two_repositories(own)).index.systems["web"]
    assert (web.name, web.description, web.untrusted) == ("Web", "Any page", True)
    for keys, is_untrusted in (("name: Our shop", True), ("untrusted: false", False)):
        whole = looparch.load(two_repositories(f"systems: [{{id: web, {keys}}}]"))
        assert whole.index.systems["web"].untrusted is is_untrusted


def test_an_area_that_no_loop_uses_can_be_amended():
    assert (
        errors(write(f"id: a\ninclude: {repository()}\namend: {{systems: [{{id: app-ci, tags: x}}]}}")) == []
    )


def test_two_repositories_with_one_name_are_not_taken_for_one():
    folders = [repository("a/app"), repository("b/app")]
    assert [each.id for each in looparch.load(write("id: a\ninclude: [a/app, b/app]")).repositories] == [
        "a-app",
        "b-app",
    ]
    assert "id: b-app-" in run("scan", *folders).stdout
    same = write("id: a\ninclude: [{path: a/app, id: x}, {path: b/app, id: x}]")
    assert "both have the name" in only_finding(same).message
    twice = write("id: a\ninclude: [a/app, {path: a/app, private: true}]")
    assert "described differently" in only_finding(twice).message


def test_a_repository_may_have_no_agent_yet():
    root = write(f"id: a\ninclude: [{repository('lib', NO_AGENT)}]")
    assert only_finding(root).rule == "no-agents"
    commit_all()
    repository("lib")
    assert "lib-triage" in run("diff", root, "--base", "HEAD").stdout
    assert "lib-triage" in run("scan", "lib", repository("app", NO_AGENT)).stdout
    assert errors(write("id: a\ninclude: [lib, app]")) == []


def test_a_folder_of_parts_is_told_its_pattern():
    finding = only_finding(company({"teams/z.yaml": "include: ../teams"}))
    assert where(finding) == "teams/z.yaml:1"
    assert "`../teams/*.yaml`" in finding.hint


def test_check_fails_on_a_workflow_that_can_newly_not_be_read():
    run("scan", repository(), "-o", "app.yaml")
    write(WORKFLOW + "  : : [", "app/.github/workflows/new.yml")
    assert run("scan", "app", "-o", "app.yaml", "--check").exit_code == 1
    run("scan", "app", "-o", "app.yaml")
    assert run("scan", "app", "-o", "app.yaml", "--check").exit_code == 0


def test_a_part_that_was_too_large_at_the_base_is_the_only_error():
    root = company({"teams/a.yaml": "#" * (limits.INPUT_BYTES + 500_000)})
    commit_all()
    Path("teams/a.yaml").unlink()
    result = run("diff", root, "--base", "HEAD")
    assert "larger than the limit" in result.stderr
    assert "qa.yaml" not in result.stderr


def test_the_exports_say_what_a_loop_waits_for_and_where_it_runs():
    text = run(
        "export", "blueprint", write(one_loop("act: prod, approval: Finance, limits: {usd: 5}"))
    ).stdout
    assert "- Access/approval: Approval: Finance" in text
    assert "- Budget/recovery:" in text
    warnings = run("export", "routines", repository()).stderr
    assert "runs as a workflow already" in warnings
    assert "only a schedule or GitHub" not in warnings


def test_a_misspelt_catalogue_is_one_error():
    write("system: [{id: jira}]\n", "systems.yaml")
    root = write(
        architecture(loop("a", "repo", "jira")) | {"systems": [{"id": "repo"}], "include": ["systems.yaml"]}
    )
    assert [finding.hint for finding in looparch.lint(root)] == ["did you mean `systems`?"]


@pytest.mark.parametrize("value", ["policy.yaml", ["policy.yaml"]])
def test_a_policy_file_is_included_and_not_named(value):
    (finding,) = looparch.lint(write(architecture(loop("a", "repo", "jira")) | {"policy": value}))
    assert "under `include`" in finding.hint
