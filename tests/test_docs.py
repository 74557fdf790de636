"""The examples in the docs work."""

import re
import shlex

import pytest
from markdown_it import MarkdownIt
from support import ROOT, SAMPLES, commit_all, run, write

import looparch_diagram as looparch

PAGES = [ROOT / "README.md", SAMPLES / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def fences(page, language):
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    return [token.content for token in tokens if token.type == "fence" and token.info == language]


def commands(page):
    lines = (line for fence in fences(page, "sh") for line in fence.splitlines())
    return [
        shlex.split(line, comments=True)[1:] for line in lines if re.match("looparch (?!init|preview)", line)
    ]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands(page) or fences(page, "python")], ids=lambda page: page.name
)
def test_commands_and_code(page):
    run("init", "acme")
    run("embed", write(fences(ROOT / "docs/ci.md", "markdown")[0], "README.md"))
    run("render", "acme.looparch.yaml", "-o", "acme.png")
    commit_all()
    for arguments in commands(page):
        result = run(*arguments)
        assert result.exit_code == 0, result.output
    for code in fences(page, "python"):
        exec(code, {})


def test_the_example_files_and_samples_are_clean():
    examples = [
        write(fences(ROOT / "docs/format.md", "yaml")[0]),
        write(fences(ROOT / "docs/contracts.md", "markdown")[0], "card.md"),
        *(path for path in SAMPLES.rglob("*.looparch.yaml") if path.name != "large.looparch.yaml"),
    ]
    assert [finding for path in examples for finding in looparch.lint(path)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8")) if anchor else [""]
        assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
