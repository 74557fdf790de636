"""A folder of checkouts as one input: the ways to name it, and what its repositories share."""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from support import SAMPLES, commit_all, git, run, write

import looparch_diagram as looparch
from looparch_diagram.project.reader import read_project

NAMES = ["handbook", "infrastructure", "mobile-app", "payments", "shared-agents", "storefront"]
FOLDERS = [f"checkouts/{name}" for name in NAMES]
SERVER = "---\non: daily\nmcp-servers: {{{name}: {{url: '{url}'}}}}\n---\nLook it up.\n"


@pytest.fixture(autouse=True)
def checkouts():
    shutil.copytree(SAMPLES / "organisation/northwind", "checkouts")


def clone_all():
    for folder in FOLDERS:
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(folder)
            commit_all()
            git("remote", "add", "origin", f"https://github.com/northwind/{Path(folder).name}")


def drawn(*arguments):
    result = run("render", *arguments, "-f", "json", "-o", "-")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def company(more):
    return write(f"id: acme\n{more}")


def ids(data):
    return [loop["id"] for loop in data["loops"]]


def test_every_way_to_name_it_gives_the_same(monkeypatch):
    whole = drawn("checkouts")
    assert [each["id"] for each in whole["repositories"]] == NAMES
    assert {loop["repositoryId"] for loop in whole["loops"]} >= {"handbook", "payments", "storefront"}
    assert run("render", "checkouts", "--no-icons").exit_code == 0
    write("# Our clones\n", "checkouts/README.md")
    expanded = sorted(Path("checkouts").iterdir())
    assert Path("checkouts/checkouts.svg") in expanded
    for words in (["checkouts/"], ["checkouts/*"], expanded, FOLDERS, ["."], [Path("checkouts").absolute()]):
        assert drawn(*words) == whole
    assert looparch.load(FOLDERS) == looparch.load("checkouts/*") == looparch.load("checkouts")
    for include in ("checkouts", "checkouts/*", FOLDERS):
        assert drawn(company(f"include: {include}"))["loops"] == whole["loops"]
    monkeypatch.chdir("checkouts/payments")
    assert drawn("..") == drawn("../*") == whole


def test_clones_are_named_after_their_owner_and_its_own_repository_is_one_of_them():
    shutil.copytree("checkouts/payments", "checkouts/.github")
    git("init", "-q", "checkouts/.github")
    clone_all()
    whole = looparch.load("checkouts")
    assert (whole.name, len(whole.repositories)) == ("northwind", 7)


def test_a_repository_is_not_taken_for_the_ones_that_it_vendors():
    git("init", "-q")
    assert [finding.rule for finding in looparch.lint(".")] == ["no-agents"]


def test_a_committed_link_leads_to_no_other_repository():
    git("init", "-q", "book")
    Path("book/org").mkdir()
    Path("book/org/app").symlink_to(Path("checkouts/payments").absolute())
    assert "leaves the repository" in run("render", "book/org", "-o", "-").stderr


@pytest.mark.parametrize(
    "command",
    [
        ["lint"],
        ["validate"],
        ["exposure"],
        ["icons"],
        ["scan"],
        ["impact", ..., "handbook-issues"],
        ["export", "blueprint", ..., "handbook-refresh"],
    ],
)
def test_each_command_takes_the_folder_or_its_folders(command):
    words = command if ... in command else [*command, ...]
    before, after = words[: words.index(...)], words[words.index(...) + 1 :]
    one, several = run(*before, "checkouts", *after), run(*before, *FOLDERS, *after)
    assert (one.exit_code, one.stdout) == (several.exit_code, several.stdout)
    assert one.exit_code == 0


def test_an_id_is_not_taken_for_a_folder_of_that_name():
    shutil.copytree("checkouts/payments", "slack")
    assert (
        "payments-explain-failure"
        in run("impact", company("include: checkouts"), "slack", "--upstream").stdout
    )


def test_a_marker_may_name_a_pattern():
    write("<!-- looparch: checkouts/* -f table --repository payments -->\n<!-- /looparch -->\n", "README.md")
    assert run("embed", "README.md").exit_code == 0
    assert "Explain a failure" in Path("README.md").read_text()


def test_folders_in_one_repository_are_read_by_a_pattern(monkeypatch):
    whole = ids(drawn("checkouts"))
    monkeypatch.chdir("checkouts")
    commit_all()
    assert "as repositories, name `*`" in run("render", ".").stderr
    assert ids(drawn("*")) == whole


def test_the_explorer_opens_on_the_map():
    def page(*options):
        return run("render", "checkouts", "--no-icons", "-f", "html", "-o", "-", *options).stdout

    assert page() == page("--view", "map") != page("--view", "flow")
    assert page("--repository", "payments") == page("--repository", "payments", "--view", "flow")


def test_a_repository_filters_by_any_of_its_names():
    clone_all()
    for name in ("payments", "Northwind/Payments", "git@github.com:northwind/payments.git"):
        assert ids(drawn("checkouts", "--repository", name)) == [
            "payments-explain-failure",
            "payments-review",
        ]
    assert "`payments`?" in run("render", "checkouts", "--repository", "payment").stderr
    assert "runs no agent" in run("render", "checkouts", "--repository", "infrastructure").stderr
    run("render", "checkouts", "--each", "repository", "-f", "json", "--out-dir", "out")
    assert ids(json.loads(Path("out/northwind.repository.handbook.json").read_text())) == ["handbook-refresh"]
    assert not Path("out/northwind.repository.infrastructure.json").exists()


def test_a_write_to_a_sibling_lands_once_on_its_own_system():
    whole = looparch.load("checkouts")
    assert whole.index.loops["storefront-docs-gaps"].act == ("handbook-issues",)
    assert whole.index.systems["handbook-issues"].name == "handbook issues"
    assert looparch.load("checkouts/storefront").index.loops["storefront-docs-gaps"].act == (
        "northwind-handbook",
    )


def test_an_mcp_server_is_one_system_for_each_address():
    for name, folder in zip(("docs", "manual"), FOLDERS, strict=False):
        write(
            SERVER.format(name=name, url="https://docs.example.com/mcp"), f"{folder}/.github/workflows/a.md"
        )
        write(SERVER.format(name="own", url="http://localhost:80/mcp"), f"{folder}/.github/workflows/b.md")
    servers = [system.id for system in looparch.load("checkouts").systems if system.connector]
    assert sorted(servers) == ["handbook-own", "infrastructure-own", "mcp-docs-example-com"]


def test_mcp_servers_on_one_host_stay_apart_and_their_paths_stay_hidden():
    for folder in FOLDERS[:2]:
        for name in ("wiki", "billing"):
            text = SERVER.format(name=name, url=f"https://gateway.example.com/{name}-k3y/mcp")
            write(text, f"{folder}/.github/workflows/{name}.md")
    servers = [system for system in looparch.load("checkouts").systems if system.connector]
    assert sorted(system.name for system in servers) == ["billing", "wiki"]
    assert "k3y" not in repr(servers)


def test_loops_of_two_repositories_never_share_an_id():
    shutil.copytree("checkouts/handbook", "checkouts/payments-explain")
    write(SERVER.format(name="a", url="x"), "checkouts/payments-explain/.github/workflows/failure.md")
    alike = [loop.id for loop in looparch.load("checkouts").loops if "explain-failure" in loop.id]
    assert len({"payments-explain-failure", *alike}) == 3


def test_an_include_gives_an_owner_to_loops_that_have_none():
    Path("checkouts/payments/.github/CODEOWNERS").unlink()
    Path("checkouts/handbook/.github/CODEOWNERS").unlink()
    root = company("include: [{path: checkouts/*, owner: all}, {path: checkouts/payments, owner: finance}]")
    owners = {loop.repository_id: loop.owner for loop in looparch.load(root).loops}
    assert (owners["payments"], owners["handbook"], owners["storefront"]) == (
        "finance",
        "all",
        "@northwind/web",
    )


def test_amend_takes_patterns_and_takes_links_away():
    loops, systems = "[{id: payments-*, tags: pci, without: {act: [slack]}}]", "[{id: '*-code', tags: git}]"
    amend = f"amend: {{loops: {loops}, systems: {systems}}}"
    whole = looparch.load(company(f"include: checkouts\n{amend}"))
    assert {loop.repository_id for loop in whole.loops if loop.tags == ("pci",)} == {"payments"}
    assert {system.area for system in whole.systems if system.tags} == {"code"}
    assert whole.index.loops["payments-explain-failure"].act == ()
    assert "slack" not in whole.index.systems
    (error,) = looparch.lint(company("include: checkouts\namend: {loops: [{id: billing-*, tags: pci}]}"))[:1]
    assert "no loop `billing-*`" in error.message


def test_another_teams_file_cannot_take_a_link_away():
    write("amend: {loops: [{id: payments-explain-failure, without: {act: slack}}]}", "team.yaml")
    assert "may take a link away" in run("validate", company("include: [checkouts, team.yaml]")).stdout


def test_reading_on_all_cores_gives_what_one_does(monkeypatch):
    together = read_project(Path("checkouts"))
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0}, raising=False)
    alone = read_project(Path("checkouts"))
    assert together.architecture == alone.architecture
    assert together.files.files_read.keys() == alone.files.files_read.keys()


def test_a_scanned_file_is_the_same_model_with_the_same_findings():
    write("on: [push\n", "checkouts/payments/.github/workflows/broken.yml")
    Path("checkouts/handbook/.github/workflows/refresh.lock.yml").unlink()
    assert run("scan", "checkouts", "-o", "all.yaml").exit_code == 0
    assert looparch.load("all.yaml") == looparch.load("checkouts")
    rules = [sorted(finding.rule for finding in looparch.lint(name)) for name in ("all.yaml", "checkouts")]
    assert rules[0] == rules[1]
    assert {"not-compiled", "unread-workflow"} <= set(rules[0])


@pytest.mark.parametrize("words", [["checkouts"], FOLDERS, ["demo.looparch.yaml"]])
def test_diff_reads_each_clone_at_the_base(words):
    clone_all()
    write("checkouts/\n", ".gitignore")
    company("include: checkouts/*")
    commit_all()
    assert "No changes" in run("diff", *words, "--base", "HEAD").stdout
    Path("checkouts/storefront/.github/workflows/claude.yml").unlink()
    assert "storefront-claude" in run("diff", *words, "--base", "HEAD").stdout


def test_diff_names_a_clone_that_lacks_the_base():
    clone_all()
    for folder in FOLDERS[1:]:
        git("-C", folder, "tag", "v1")
    result = run("diff", "checkouts", "--base", "v1")
    assert (result.exit_code, "`handbook`" in result.stderr) == (2, True)


def test_a_warning_that_a_workflow_silences_stays_silent_in_its_scan():
    path = Path("checkouts/handbook/.github/workflows/refresh.md")
    path.write_text(path.read_text().replace("---\n", "---\n# looparch: ignore[not-compiled]\n", 1))
    path.with_suffix(".lock.yml").unlink()
    shell = "on: push\njobs: {a: {steps: [{run: claude -p Go --allowedTools Bash}]}}\n"
    write(shell, "checkouts/payments/.github/workflows/loud.yml")
    write(
        f"# looparch: ignore[unrestricted-shell]\n{shell}", "checkouts/payments/.github/workflows/quiet.yml"
    )
    run("scan", "checkouts", "-o", "all.yaml")
    for name in ("checkouts", "all.yaml"):
        found = [each for each in looparch.lint(name) if each.rule in ("not-compiled", "unrestricted-shell")]
        assert ["payments-loud" in each.message for each in found] == [True]


@pytest.mark.parametrize("command", [["validate"], ["render", "-o", "a.svg"], ["scan", "-o", "again.yaml"]])
def test_a_repository_whose_only_workflow_is_unread_says_so(command):
    write("on: [push\n", "app/.github/workflows/broken.yml")
    run("scan", "app", "-o", "app.yaml")
    for name in ("app",) if command[0] == "scan" else ("app", "app.yaml"):
        result = run(*command, name)
        assert result.exit_code == 0
        assert "broken.yml" in result.output
        assert "no agent" not in result.output


def test_a_repositorys_view_is_pinned_apart_from_the_whole():
    assert run("pin", *FOLDERS, "--repository", "payments", "--view", "flow").exit_code == 0
    (pinned,) = looparch.load("checkouts").pins
    assert pinned.filters.repositories == ("payments",)
    assert run("pin", "checkouts", "--all", "--check").exit_code == 0


def test_a_missing_folder_draws_no_smaller_organisation():
    result = run("render", *FOLDERS, "checkouts/gone", "-o", "all.svg")
    assert (result.exit_code, "checkouts/gone" in result.stderr, Path("all.svg").exists()) == (1, True, False)


def test_a_picture_is_drawn_from_the_same_model_but_for_the_setup():
    shutil.copytree(SAMPLES / "repository", "checkouts/sample")
    full, quick = (
        read_project(Path("checkouts"), with_setup=wanted).architecture for wanted in (True, False)
    )
    assert all(loop.setup for loop in full.loops)
    assert quick == replace(full, loops=tuple(replace(loop, setup={}) for loop in full.loops))


def test_an_export_may_lie_above_the_file_that_includes_it(monkeypatch):
    shutil.copy(SAMPLES / "sales/n8n/qualify-leads.json", "leads.json")
    write("id: co\ninclude: [../leads.json]\n", "docs/co.yaml")
    commit_all()
    from_the_root = looparch.load("docs/co.yaml").loops
    monkeypatch.chdir("docs")
    assert len(from_the_root) == 1
    assert looparch.load("co.yaml").loops == from_the_root


def test_each_removes_its_leftovers_though_a_shells_star_brings_its_outputs_along():
    def render():
        run("render", *sorted(Path("checkouts").iterdir()), "--each", "loop", "-o", "checkouts/a.dot")
        return {path.name for path in Path("checkouts").glob("*.dot")}

    write(
        "on: issues\njobs: {fix: {steps: [{run: claude -p Fix}]}}\n", f"{FOLDERS[0]}/.github/workflows/x.yml"
    )
    before = render()
    Path(FOLDERS[0], ".github/workflows/x.yml").unlink()
    assert before - render() == {"a.loop.handbook-x.dot"}
