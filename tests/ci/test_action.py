"""What the GitHub action does, in real clones of a repository on disk."""

import os
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml
from support import DEMO, LOOPARCH, ROOT, SAMPLES, changed, commit_all, git, loop, run, write

from looparch_diagram.ci.inputs import Input, deleted_files, expand, roots
from looparch_diagram.ci.review import write_summary

INPUTS = yaml.safe_load((ROOT / "action.yml").read_bytes())["inputs"]
WIDER = changed("[jira]", "[jira, repo]")
OURS = "triage now acts on repo"
THEIRS = "audit"
OTHER = changed("id: triage", "id: other")
ZEROS = "0" * 40
both_depths = pytest.mark.parametrize("depth", [["--depth=1"], []], ids=["shallow", "full"])


class Outcome(NamedTuple):
    status: int
    log: str
    summary: str


@pytest.fixture
def act(tmp_path):
    def ran(event=None, **given):
        inputs = {name: entry["default"] for name, entry in INPUTS.items()} | {"base": ""} | given
        summary = write("", tmp_path / "summary.md")
        variables = {f"INPUT_{name.upper().replace('-', '_')}": value for name, value in inputs.items()} | {
            "GITHUB_STEP_SUMMARY": str(summary),
            "GITHUB_EVENT_PATH": str(write(event or {}, tmp_path / "event.json")),
        }
        done = subprocess.run(
            [*LOOPARCH, "ci", "action"], env=os.environ | variables, capture_output=True, text=True
        )
        return Outcome(done.returncode, done.stdout + done.stderr, summary.read_text())

    return ran


def commit(text, name="demo.looparch.yaml"):
    write(text, name)
    commit_all()
    return git("rev-parse", "HEAD").strip()


@pytest.fixture
def pull_request():
    """Makes `origin`, where main has moved on both before and after GitHub merged it with a branch."""
    git("init", "-q", "--initial-branch=main")
    write(OTHER, "other.looparch.yaml")
    start = commit(DEMO)
    git("tag", "v1")
    git("switch", "-qc", "topic")
    commit(WIDER)
    head = commit("Notes", "notes.txt")
    git("switch", "-q", "main")
    commit(changed("id: triage", f"id: {THEIRS}"), "other.looparch.yaml")
    git("switch", "-q", "--detach")
    git("merge", "-q", "--no-ff", "-m", "Merge", "topic")
    git("update-ref", "refs/pull/1/merge", "HEAD")
    git("switch", "-q", "main")
    commit(changed("id: triage", f"id: {THEIRS}-later"), "other.looparch.yaml")
    return {"pull_request": {"base": {"sha": start, "ref": "main"}, "head": {"sha": head}}}


@pytest.fixture
def check_out(tmp_path, monkeypatch):
    """Clones the working folder as actions/checkout does, and moves into the clone."""

    def checked_out(ref, depth):
        origin = Path.cwd().as_uri()
        git("init", "-q", tmp_path / "clone")
        monkeypatch.chdir(tmp_path / "clone")
        # Only a setting of the clone's own leads to it, as with a token.
        git("config", f"url.{origin}.insteadOf", "file:///nowhere")
        git("remote", "add", "origin", "file:///nowhere")
        if not depth:
            git("fetch", "-q", "origin")
        git("fetch", "-q", "--no-tags", *depth, "origin", f"+{ref}:refs/remotes/checked-out")
        git("switch", "-q", "--detach", "checked-out")

    return checked_out


def clone_contents():
    return {
        path: path.read_bytes() for path in Path(".git").rglob("*") if path.is_file() and path.name != "index"
    }


def assert_only_ours(outcome):
    assert outcome.status == 0, outcome.log
    assert (OURS in outcome.summary, THEIRS in outcome.summary) == (True, False), outcome.summary
    assert "could not" not in outcome.summary


@both_depths
@pytest.mark.parametrize("ref", ["refs/pull/1/merge", "topic"])
def test_a_pull_request_is_not_blamed_for_what_main_gained(pull_request, check_out, act, depth, ref):
    if ref == "topic":
        pull_request["pull_request"]["base"]["sha"] = git("rev-parse", "main").strip()
    check_out(ref, depth)
    before = clone_contents()
    assert_only_ours(act(pull_request, base=pull_request["pull_request"]["base"]["sha"]))
    assert clone_contents() == before


@both_depths
@pytest.mark.parametrize(
    ("ref", "base"),
    [
        ("refs/pull/1/merge", "main"),
        ("refs/pull/1/merge", "HEAD^1"),
        ("topic", "origin/main"),
        ("topic", "HEAD~2"),
        ("topic", "v1"),
        ("topic", ZEROS),
    ],
)
def test_each_kind_of_base_works_and_leaves_the_clone_alone(pull_request, check_out, act, depth, ref, base):
    check_out(ref, depth)
    before = clone_contents()
    assert_only_ours(act(base=base))
    assert clone_contents() == before


def test_a_commit_of_ones_own_choice_is_taken_exactly(pull_request, check_out, act):
    check_out("refs/pull/1/merge", ["--depth=1"])
    assert THEIRS in act(pull_request, base="v1").summary


def test_a_full_clone_stays_full_when_it_lacks_the_base(pull_request, check_out, act):
    merge = git("rev-parse", "refs/pull/1/merge").strip()
    check_out("topic", [])
    before = clone_contents()
    assert THEIRS in act(base=merge).summary
    assert clone_contents() == before


def test_everything_is_new_in_a_first_push(act):
    commit(DEMO)
    outcome = act({"ref": "refs/heads/main", "repository": {"default_branch": "main"}}, base=ZEROS)
    assert (outcome.status, "triage now acts on jira" in outcome.summary) == (0, True)


@pytest.mark.parametrize("base", ["no-such-branch", "HEAD~9", "--help"])
def test_an_unknown_base_fails_but_lint_still_runs(pull_request, check_out, act, base):
    check_out("topic", ["--depth=1"])
    outcome = act(base=base)
    assert (outcome.status, "Nothing could be compared" in outcome.summary) == (1, True)
    assert "::error::Cannot compare with the base" in outcome.log
    assert "No problems in 2 files" in outcome.log


@both_depths
def test_a_renamed_file_is_compared_once_and_a_deleted_one_too(check_out, act, depth):
    write(
        "id: gone\nsystems: [{id: a}]\nloops: [{id: old, observe: [a], act: [a], prompt: Go.}]",
        "a/b.looparch.yml",
    )
    commit(DEMO)
    git("rm", "-q", "demo.looparch.yaml", "a/b.looparch.yml")
    commit(WIDER, "new name.looparch.yaml")
    check_out("HEAD", depth)
    summary = act(base="HEAD^", files="**/*.looparch.y*ml").summary
    assert (OURS in summary, "old is no longer a loop" in summary) == (True, True)
    assert ("triage is no longer" in summary, "now acts on jira" in summary) == (False, False)


def test_a_rename_that_git_misses_is_compared_once(act):
    commit(DEMO)
    Path("demo.looparch.yaml").unlink()
    commit(WIDER + "# Much more text.\n" * 100, "new.looparch.yaml")
    summary = act(base="HEAD^").summary
    assert (OURS in summary, summary.count("###")) == (True, 1)


def test_the_default_finds_yml_files(act):
    write(DEMO)
    assert "::warning" not in act().log
    write("id: [", "broken.looparch.yml")
    outcome = act()
    assert (outcome.status, "::error file=broken.looparch.yml" in outcome.log) == (1, True)


def test_one_unmatched_glob_warns_and_none_matched_fails(act):
    write(DEMO, "a/b/c/demo.looparch.yaml")
    write("<!-- looparch: a/b/c/demo.looparch.yaml -->\n<!-- /looparch -->\n", "README.md")
    outcome = act(files="teams/*.yaml\r\n  **/*.yaml \n", docs="docs/*.md\n*.md", mode="regenerate")
    assert (outcome.status, outcome.log.count("matches no file")) == (0, 2)
    assert "```mermaid" in Path("README.md").read_text()
    assert act().status == 1
    assert act(files="**/*.yaml", docs="docs/*.md").status == 1
    assert act(files="**/*.yaml\nmisspelt.yaml").status == 1


def test_a_glob_may_match_a_file_that_only_another_can_read(act):
    write(changed("  - id: jira", "  - id: jira\n    icon: ./jira.svg"), "loops/demo.looparch.yaml")
    write(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><path d="M0 0h1v1z"/></svg>',
        "loops/jira.svg",
    )
    outcome = act(files="loops/*")
    assert (outcome.status, "in 1 file." in outcome.log) == (0, True), outcome.log


def test_files_that_read_each_other_are_not_all_left_out():
    a, b = Path("a").resolve(), Path("b").resolve()
    ring = [Input(a, frozenset([b]), is_valid=False), Input(b, frozenset([a]), is_valid=False)]
    assert roots(ring) == ring


def test_an_unclosed_quote_in_a_render_call(act):
    write(DEMO)
    outcome = act(render="demo.looparch.yaml -o 'a.svg\ndemo.looparch.yaml -o b.mmd", mode="regenerate")
    assert (outcome.status, "no closing quotation" in outcome.log, Path("b.mmd").exists()) == (1, True, True)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("*.yaml", ["[x].yaml", "a.yaml"]),
        ("./**/?.yaml", ["a.yaml", "b/c/d.yaml", "b/e.yaml"]),
        ("b/**", ["b/c/d.yaml", "b/e.yaml"]),
        ("*/[ef].yaml", ["b/e.yaml"]),
        (".hidden/*", [".hidden/f.yaml"]),
    ],
)
def test_a_glob_matches_deleted_files_as_it_does_present_ones(pattern, expected):
    paths = [write("", name) for name in (".hidden/f.yaml", "[x].yaml", "a.yaml", "b/c/d.yaml", "b/e.yaml")]
    assert expand(pattern) == list(map(Path, expected))
    commit_all()
    for path in paths:
        path.unlink()
    assert deleted_files("HEAD", [pattern], []) == list(map(Path, expected))


def test_the_command_is_not_offered_to_users():
    assert "\n  ci" not in run("--help").output


def test_a_failure_of_the_system_is_a_message(monkeypatch):
    commit(DEMO)
    inputs = {
        "INPUT_MODE": "check",
        "INPUT_FILES": "*.yaml",
        "INPUT_BASE": "HEAD",
        "GITHUB_EVENT_PATH": "gone.json",
    }
    for name, value in inputs.items():
        monkeypatch.setenv(name, value)
    done = subprocess.run([*LOOPARCH, "ci", "action"], capture_output=True, text=True)
    assert (done.returncode, "error: cannot use gone.json" in done.stderr) == (1, True)


@pytest.fixture
def propose(check_out, act):
    """Plays a pull request that edits one file of the sample company, in a shallow clone."""
    shutil.copytree(SAMPLES / "company", ".", dirs_exist_ok=True)
    git("init", "-q", "--initial-branch=main")
    commit_all()

    def proposed(name, old, new):
        base = git("rev-parse", "HEAD").strip()
        git("switch", "-qc", "topic")
        head = commit(changed(old, new, Path(name).read_text(encoding="utf-8")), name)
        check_out("topic", ["--depth=1"])
        event = {"pull_request": {"base": {"sha": base, "ref": "main"}, "head": {"sha": head}}}
        return act(event, base=base, fail_on="important")

    return proposed


def errors(outcome, name):
    return [line for line in outcome.log.splitlines() if line.startswith(f"::error file={name},")]


def test_a_harmless_pull_request_passes(propose):
    outcome = propose("teams/data.yaml", "Post one page", "Post two pages")
    assert (outcome.status, "weekly-digest has another prompt" in outcome.summary) == (0, True), outcome.log


def test_a_loop_with_no_owner_fails(propose):
    entry = "loops:\n  - {id: read-news, observe: [wiki], act: [], prompt: Read.}\n\namend:"
    outcome = propose("northwind.looparch.yaml", "amend:", entry)
    (error,) = errors(outcome, "northwind.looparch.yaml")
    assert outcome.status == 1
    assert all(words in error for words in ("policy/", "read-news", "owner", "fix: ")), error


def test_an_ungated_write_to_production_fails(propose):
    outcome = propose("teams/support.yaml", "act: [helpdesk]", "act: [helpdesk, shop]")
    found = errors(outcome, "teams/support.yaml")
    assert outcome.status == 1
    assert any("policy/" in error and "approval" in error and "shop" in error for error in found), found
    way = "with no approval: helpdesk → sort-tickets → shop"
    assert any(way in error and "fix: give a loop on this way an `approval`" in error for error in found)
    assert way in outcome.summary


def test_an_exception_to_the_policy_fails_at_its_rule(propose):
    outcome = propose("policy.yaml", "    require:", "    except: [sort-tickets]\n    require:")
    (error,) = errors(outcome, "policy.yaml")
    assert (outcome.status, "a new exception for sort-tickets" in error) == (1, True)


def test_new_and_deleted_parts_are_told_by_their_root(check_out, act):
    for name in ("red", "blue"):
        write({"loops": [loop(name, "repo", "jira")]}, f"teams/{name}.looparch.yaml")
    commit(DEMO + "include: [teams/*.yaml]\n")
    git("rm", "-q", "teams/red.looparch.yaml")
    commit("loops: [{id: green, observe: [jira], act: [repo], prompt: Go.}]", "teams/green.looparch.yaml")
    check_out("HEAD", ["--depth=1"])
    outcome = act(base="HEAD^", files="**/*.looparch.yaml")
    assert (outcome.status, outcome.summary.count("###"), "could not" in outcome.summary) == (0, 1, False)
    assert ("red is no longer a loop" in outcome.summary, "green now acts on" in outcome.summary) == (
        True,
        True,
    )


def test_a_repository_gains_its_agents_and_loses_them(act):
    commit_all()
    shutil.copytree(SAMPLES / "repository/.github", ".github")
    commit_all()
    gained = act(base="HEAD^", files=".", fail_on="write-access")
    assert (gained.status, "::error file=.github/workflows/" in gained.log) == (1, True), gained.log
    git("rm", "-rq", ".github")
    commit_all()
    lost = act(base="HEAD^", files=".", fail_on="important")
    assert (lost.status, "is no longer a loop" in lost.summary) == (0, True), lost.log
    commit("on: [", ".github/workflows/claude.yml")
    broken = act(base="HEAD~2", files=".", fail_on="exposure")
    assert (broken.status, "::warning file=.github/workflows/claude.yml" in broken.log) == (1, True)


def test_fail_on_passes_nothing_that_it_could_not_check(act):
    commit("id: [")
    commit(DEMO)
    assert (act(base="HEAD^").status, act(base="HEAD^", fail_on="exposure").status) == (0, 1)
    misspelt = act(base="HEAD", fail_on="write-access, exposures")
    assert (misspelt.status, "did you mean `exposure`" in misspelt.log) == (2, True)


def test_a_checkout_of_the_target_is_not_taken_for_a_harmless_change(pull_request, act, monkeypatch):
    monkeypatch.setenv("GITHUB_EVENT_NAME", "pull_request_target")
    outcome = act(pull_request, base="main", fail_on="important")
    assert (outcome.status, "run the action on `pull_request`" in outcome.log) == (1, True), outcome.log


def test_the_summary_stays_within_githubs_limit(monkeypatch):
    summary = write("", "summary.md")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    write_summary(["é" * 50_000] * 15)
    assert summary.stat().st_size <= 1024 * 1024
    assert "no room here for 5 more files" in summary.read_text(encoding="utf-8")
