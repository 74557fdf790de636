"""A folder of checkouts as one input: the ways to name it, and what its repositories share."""

import json
import os
import shutil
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
