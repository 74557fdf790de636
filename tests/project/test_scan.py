"""A folder as an input, and `looparch scan`."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from support import DEMO, ROOT, SAMPLES, commit_all, run, write

import looparch_diagram as looparch
from looparch_diagram import limits
from looparch_diagram.reports.scanned import scanned_yaml

WORKFLOW = """\
name: Triage
on:
  issues: {types: [opened]}
  schedule: [{cron: "0 6 * * *"}]
permissions: {contents: read, issues: write}
jobs:
  triage:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - uses: anthropics/claude-code-action@v1
        with:
          github_token: ${{ github.token }}
          prompt: |
            Label the issue.
            Say why. 🙂
          claude_args: --allowedTools "Bash(gh issue edit:*)"
"""
PUSHING = WORKFLOW.replace("contents: read", "contents: write").replace("edit:*)", "edit:*),Bash(git push:*)")


def repository(name="app", workflow=WORKFLOW):
    write(workflow, f"{name}/.github/workflows/triage.yml")
    return name


def test_a_scanned_file_is_the_same_model_as_its_folder():
    assert run("scan", repository(), "-o", "app.yaml").exit_code == 0
    assert run("validate", "app.yaml").exit_code == 0
    assert looparch.load("app.yaml") == looparch.load("app")
    assert looparch.render("app.yaml") == looparch.render("app")
    assert Path("app.yaml").read_text(encoding="utf-8") == run("scan", "app").stdout


def test_every_fact_of_the_format_is_written():
    company = looparch.load(SAMPLES / "company/northwind.looparch.yaml")
    company = replace(
        company, description=None, loops=tuple(replace(x, prompt_file=None) for x in company.loops)
    )
    again = looparch.load(write(scanned_yaml(company)))
    assert (again.systems, again.loops) == (company.systems, company.loops)


@given(st.text(st.sampled_from("a \t\n\r#:-'\"\\|{}[],~%@\x85\x00\u2028\ufeff🙂"), max_size=12))
def test_any_text_reads_back(text):
    whole, text = looparch.load(write(DEMO)), f"a{text}z"
    loop = replace(whole.loops[0], name=text, prompt=text, unknown=(text,))
    assert looparch.load(write(scanned_yaml(replace(whole, loops=(loop,))))).loops == (loop,)


def test_check_names_the_drift_and_passes_over_a_line_that_moved():
    assert run("scan", repository(), "-o", "app.yaml", "--check").exit_code == 1
    run("scan", "app", "-o", "app.yaml")
    repository(workflow=f"# A remark.\n\n{WORKFLOW}")
    assert run("scan", "app", "-o", "app.yaml", "--check").exit_code == 0
    before = Path("app.yaml").read_bytes()
    result = run("scan", repository(workflow=PUSHING), "-o", "app.yaml", "--check")
    assert result.exit_code == 1
    assert "! app-triage now acts on app-code" in result.stdout
    assert Path("app.yaml").read_bytes() == before


def test_scan_replaces_only_its_own_file():
    result = run("scan", repository(), "-o", write(DEMO))
    assert (result.exit_code, Path("demo.looparch.yaml").read_text()) == (2, DEMO)


def test_a_workflow_that_cannot_be_read_is_named_in_the_file():
    write("on: [push\n", f"{repository()}/.github/workflows/broken.yml")
    result = run("scan", Path("app").absolute())
    assert "unread:\n  - source: .github/workflows/broken.yml:" in result.stdout
    assert str(Path.cwd()) not in result.stdout
    assert "broken.yml:1" in result.stderr


def test_private_and_several_repositories():
    run("scan", repository(), repository("web-shop"), "--private", "-o", "all.yaml")
    whole = looparch.load("all.yaml")
    assert [loop.id for loop in whole.loops] == ["app-triage", "web-shop-triage"]
    assert {"app issues", "web-shop issues"} <= {system.name for system in whole.systems}
    assert not any(system.untrusted for system in whole.systems)


@pytest.mark.parametrize("included", ["app", "app.yaml"])
def test_a_company_includes_and_amends_a_folder_or_its_scan(included):
    run("scan", repository(), "-o", "app.yaml")
    amend = "{systems: [{id: app-code, tags: production}], loops: [{id: app-triage, owner: qa, act: pager}]}"
    whole = looparch.load(write(f"id: acme\ninclude: {included}\nsystems: [{{id: pager}}]\namend: {amend}"))
    assert (whole.loops[0].owner, whole.loops[0].act) == ("qa", ("app-issues", "pager"))
    assert (whole.systems[0].name, whole.systems[0].tags) == ("app code", ("production",))


def test_an_include_fixes_a_repositorys_name_so_that_forks_agree():
    entry = {"path": repository("fork"), "id": "app", "repository": "github.com/acme/app", "private": True}
    whole = looparch.load(write({"id": "acme", "include": [entry]}))
    assert whole.loops[0].id == "app-triage"
    assert "acme/app" in whole.loops[0].repository
    assert not any(system.untrusted for system in whole.systems)


def test_diff_reads_an_included_folder_from_the_base():
    write("id: acme\ninclude: [{path: ., id: app}]")
    repository(".")
    commit_all()
    repository(".", PUSHING)
    changes = json.loads(run("diff", "demo.looparch.yaml", "--base", "HEAD", "-f", "json").stdout)
    assert ("write-access", "app-code") in [(change["kind"], change["after"]) for change in changes]


def test_a_file_that_version_1_scanned_still_opens_and_has_not_drifted():
    shutil.copy(ROOT / "tests/stored/scan-1/app.yaml", ".")
    assert looparch.load("app.yaml").loops[0].limits.minutes == 10
    assert run("scan", repository(), "-o", "app.yaml", "--check").exit_code == 0


def test_a_file_that_version_2_scanned_still_opens():
    (loop,) = looparch.load(ROOT / "tests/stored/scan-2/app.yaml").loops
    assert (loop.id, loop.agent, loop.secrets) == ("app-triage", "Claude Code", ("KEY",))


def test_an_organisation_that_version_2_scanned_opens_whole():
    stored = ROOT / "tests/stored/scan-2/northwind.yaml"
    assert yaml.safe_load(scanned_yaml(looparch.load(stored))) == yaml.safe_load(stored.read_bytes())


def test_a_scanned_file_has_a_limit_of_its_own_and_is_never_written_past_it(monkeypatch):
    repository()
    assert run("scan", "app", "-o", "app.yaml").exit_code == 0
    scanned = write(Path("app.yaml").read_text() + f"x-more: {list(range(200))}\n", "app.yaml").read_text()
    monkeypatch.setattr(limits, "NODES", 200)
    assert len(looparch.load(write("id: co\ninclude: [app.yaml]\n")).loops) == 1
    monkeypatch.setattr(limits, "SCANNED_NODES", 20)
    result = run("scan", "app", "-o", "app.yaml")
    assert (result.exit_code, "could not be read back" in result.stderr) == (1, True)
    assert Path("app.yaml").read_text() == scanned
