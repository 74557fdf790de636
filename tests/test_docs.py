"""The manual is true: its examples work, its links lead somewhere, and it leaves nothing out."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path

import click
import pytest
import yaml
from markdown_it import MarkdownIt
from support import ROOT, SAMPLES, commit_all, program, run, write

import looparch_diagram as looparch
from looparch_diagram.cli import main

README, DOCS = ROOT / "README.md", ROOT / "docs"
GUIDE, REFERENCE = DOCS / "guide.md", DOCS / "reference"
MANUAL = sorted(DOCS.rglob("*.md"))
PAGES = [README, SAMPLES / "README.md", ROOT / "benchmarks/README.md", *MANUAL]
MARKERS = "<!-- looparch: acme.looparch.yaml -->\n<!-- /looparch -->\n"


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def fences(page, language):
    return [token.content for token in tokens(page) if token.type == "fence" and token.info == language]


def commands(page):
    lines = (line for fence in fences(page, "sh") for line in fence.splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if re.match("looparch (?!preview)", line)]


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page not in (README, GUIDE) and (commands(page) or fences(page, "python"))],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_commands_and_code(page, isolated):
    shutil.copytree(SAMPLES, "samples")
    for neighbour in ("shop", "billing"):
        shutil.copytree(SAMPLES / "repository", isolated.parent / neighbour)
    shutil.copytree(SAMPLES / "repository/.github", ".github")
    run("init", "acme")
    run("embed", write(MARKERS, "README.md"))
    run("render", "acme.looparch.yaml", "-o", "acme.png")
    commit_all()
    for arguments in commands(page):
        # A folder of checkouts stands in for an organisation's URL.
        result = run(*(re.sub("^https://.*", "samples/organisation/northwind", each) for each in arguments))
        assert result.exit_code == 0, result.output
    for code in fences(page, "python"):
        exec(code, {})


def test_the_readmes_ways_in(isolated):
    shutil.copytree(SAMPLES / "repository/.github", ".github")
    shutil.copytree(SAMPLES / "organisation", "samples/organisation")
    (ten_lines,) = fences(README, "yaml")
    write(ten_lines, "acme.looparch.yaml")
    assert [run(*arguments).exit_code for arguments in commands(README)] == [0, 0, 0, 0]
    assert {path.name for path in Path().glob("*.svg")} == {
        "organisation.svg",
        f"{isolated.name}.svg",
        "acme.svg",
    }
    assert len(ten_lines.splitlines()) == 10


def test_the_review_of_a_patch(monkeypatch):
    page = DOCS / "review.md"
    monkeypatch.chdir(shutil.copytree(SAMPLES / "repository", "shop"))
    commit_all()
    subprocess.run([program("git"), "apply"], input=fences(page, "diff")[0], text=True, check=True)
    results = [run(*arguments) for arguments in commands(page) if arguments[0] == "diff"]
    assert [result.exit_code for result in results] == [0, 0, 3]
    assert results[0].stdout == fences(page, "text")[0]


def run_the_guides_workflow():
    workflow = yaml.safe_load(Path(".github/workflows/loops.yml").read_text())
    defaults = yaml.safe_load((ROOT / "action.yml").read_bytes())["inputs"]
    inputs = {name: entry["default"] for name, entry in defaults.items()} | {"base": "HEAD^"}
    inputs |= workflow["jobs"]["loops"]["steps"][-1]["with"]
    env = {f"INPUT_{name.upper().replace('-', '_')}": value for name, value in inputs.items()}
    env |= {"GITHUB_STEP_SUMMARY": "../summary.md", "GITHUB_EVENT_PATH": ""}
    return subprocess.run(["looparch", "ci", "action"], env=os.environ | env, capture_output=True).returncode


def test_the_guide_from_top_to_bottom(monkeypatch):
    """A fence with `file=` is added to that file, and a `text` one is what the last command printed."""
    program("git")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(write("[user]\nname=T\nemail=t@example.com", "c").resolve()))
    printed = None
    for fence in (token for token in tokens(GUIDE) if token.type == "fence"):
        language, _, name = fence.info.partition(" file=")
        if name:
            write((Path(name).read_text() if Path(name).exists() else "") + fence.content, name)
        elif language == "text":
            assert printed == fence.content
        else:
            for line in fence.content.splitlines():
                words = shlex.split(line, comments=True)
                if words[0] == "cd":
                    monkeypatch.chdir(words[1])
                    continue
                result = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
                printed = result.stdout
                assert result.returncode == (1 if line.endswith("# exits 1") else 0), printed

    assert "Fix Bugs" in Path("docs/loops.svg").read_text(encoding="utf-8")
    assert run_the_guides_workflow() == 0
    assert "now acts on" in Path("../summary.md").read_text(encoding="utf-8")
    write(Path("acme.looparch.yaml").read_text().replace("Fix Bugs", "Mend Bugs"), "acme.looparch.yaml")
    assert run_the_guides_workflow() == 1


def test_the_example_files_and_samples_have_only_the_findings_that_they_show():
    examples = [
        write(fences(README, "yaml")[0], "readme.yaml"),
        write(fences(REFERENCE / "format.md", "yaml")[0]),
        write(fences(REFERENCE / "contracts.md", "json")[0], "contract.json"),
        write(fences(REFERENCE / "contracts.md", "markdown")[0], "card.md"),
        *(path for path in SAMPLES.rglob("*.looparch.yaml") if path.name != "large.looparch.yaml"),
    ]
    findings = [(Path(path).name, finding.rule) for path in examples for finding in looparch.lint(path)]
    assert findings == [("sales.looparch.yaml", "open-write")]


def names_in(command):
    """Its options, and the names and options of its subcommands."""
    context = click.Context(command)
    for option in command.get_params(context):
        yield from (name for name in option.opts + option.secondary_opts if name.startswith("--"))
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        if not (subcommand := command.get_command(context, name)).hidden:
            yield name
            yield from names_in(subcommand)


def test_every_command_and_option_is_in_the_manual():
    manual = "".join(page.read_text(encoding="utf-8") for page in MANUAL)
    names = set(names_in(main))
    assert {"routines", "--no-descriptions"} < names
    assert [name for name in names if not re.search(rf"`(?:[\w ]+ )?{name}[` ]", manual)] == []


def test_every_key_of_the_json_is_in_the_manual():
    data = json.loads(looparch.render(SAMPLES / "repository", "json"))
    keys = {*data["systems"][0], *data["loops"][0], *data["loops"][0]["links"][-1]}
    page = (REFERENCE / "outputs.md").read_text(encoding="utf-8").partition("## JSON")[2]
    assert [key for key in sorted(keys) if f"`{key}`" not in page] == []


def links(page):
    inline = (child for token in tokens(page) for child in token.children or ())
    targets = (child.attrGet("href") or child.attrGet("src") for child in inline)
    return [target for target in targets if target and not target.startswith("https://")]


def anchors(page):
    """As GitHub makes them."""
    parsed = tokens(page)
    headings = (parsed[at + 1].content for at, token in enumerate(parsed) if token.type == "heading_open")
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for link in links(page):
        target, _, anchor = link.partition("#")
        path = page.parent / target if target else page
        assert path.exists(), link
        assert not anchor or anchor in anchors(path), link


def test_the_source_names_pages_that_exist():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "looparch_diagram").rglob("*.py"))
    named = set(re.findall(r"docs/[\w/]+\.md", source))
    assert named
    assert [page for page in sorted(named) if not (ROOT / page).exists()] == []


def test_the_readme_lists_every_page():
    assert {page.relative_to(ROOT).as_posix() for page in MANUAL} <= set(links(README))
