"""What each view says of a loop's keys, and of files that could not be read."""

import re
from dataclasses import replace

import pytest
from pictures import Picture
from support import architecture, load, loop, write

import looparch_diagram as looparch
from looparch_diagram.model.architecture import Unread

CALLEE = "acme/shared/.github/workflows/review.yml@v1"
VIEWS = [("svg", "flow"), ("svg", "matrix"), ("svg", "overview"), ("svg", "card"), ("mermaid", "flow")]
VIEWS += [("dot", "flow"), ("table", None), ("html", None)]


def drawn(name, view=None, **keys):
    whole = load(architecture(loop("fix", "a", "b", **keys)))
    return looparch.render(whole, name, **({"view": view} if view else {}))


def cells(**keys):
    headings, _, row = (line.strip("| ").split(" | ") for line in drawn("table", **keys).splitlines())
    return dict(zip(headings, row, strict=True))


@pytest.mark.parametrize(
    ("keys", "heading", "cell"),
    [
        ({"agent": "Claude Code"}, "Agent", "Claude Code"),
        ({"secrets": ["KEY", "TOKEN"]}, "Secrets", "KEY, TOKEN"),
        ({"secrets": ["*"]}, "Secrets", "all"),
        ({"network": ["api.example"]}, "Network", "api.example"),
        ({"network": ["*"]}, "Network", "any host"),
        ({"network": []}, "Network", "none"),
        ({"calls": CALLEE}, "Calls", CALLEE),
    ],
)
def test_a_key_is_a_column_of_the_table_and_a_section_of_the_panel(keys, heading, cell):
    assert heading not in cells()
    assert cells(**keys)[heading] == cell
    assert f"<h3>{heading}</h3>" in drawn("html", **keys)


@pytest.mark.parametrize(("name", "view"), VIEWS)
def test_a_loop_that_is_switched_off_is_shown_so(name, view):
    assert "Switched off" in drawn(name, view, enabled=False)
    assert "Switched off" not in drawn(name, view)


@pytest.mark.parametrize(
    ("keys", "is_said"),
    [
        ({"origin": "workflow", "trigger": "issues"}, True),
        ({"origin": "workflow", "trigger": "issues", "startedBy": "members"}, False),
        ({"origin": "workflow", "trigger": "0 6 * * *"}, False),
        ({"trigger": "issues"}, False),
    ],
)
def test_a_card_says_when_a_definition_leaves_its_starters_open(keys, is_said):
    assert ("Who can start it is not known" in Picture(drawn("svg", **keys)).text) == is_said


@pytest.mark.parametrize(("name", "view"), [*VIEWS, ("mermaid", "overview")])
@pytest.mark.parametrize(
    ("sources", "words"),
    [([".github/b.yml:3", ".github/b.yml:9"], "b.yml"), (["a.yml", "b.yml"], "2 files")],
)
def test_an_output_says_that_files_could_not_be_read(name, view, sources, words):
    unread = tuple(Unread(source=source, reason="It is broken.") for source in sources)
    whole = replace(load(architecture(loop("fix", "a", "b"))), unread=unread)
    assert f"Not read in full: {words}." in looparch.render(whole, name, **({"view": view} if view else {}))


def test_a_trigger_that_only_members_may_use_is_marked_on_an_open_loop():
    triggers = [
        {"command": "/ask", "system": "a"},
        {"command": "/fix", "system": "a", "membersOnly": True},
    ]
    text = Picture(drawn("svg", trigger=triggers, startedBy="anyone")).text
    assert "On /ask On /fix (members only) Anyone can start it" in text


WORKFLOW = """\
on: issues
permissions: {contents: write, issues: write}
jobs:
  fix:
    runs-on: ubuntu-latest
    steps:
      - run: gh issue list --search ARGUMENT1 && gh api user -f q=ARGUMENT2 && ./fetch.sh ARGUMENT3
        env: {GH_TOKEN: "${{ github.token }}"}
      - uses: anthropics/claude-code-action@v1
        with:
          prompt: Fix it.
          claude_args: --allowedTools "Bash(KEY=ARGUMENT4 psql -h ARGUMENT5:*),Bash(curl -u ARGUMENT6:*)"
      - run: gh issue comment 1 --body ARGUMENT7 && git push origin ARGUMENT8 && python -m tool ARGUMENT9
        env: {GH_TOKEN: "${{ github.token }}"}
"""


@pytest.mark.parametrize("view", ["flow", "matrix", "overview", "card", "map"])
def test_no_tooltip_holds_a_commands_arguments(view):
    write(WORKFLOW, "app/.github/workflows/fix.yml")
    tooltips = " ".join(re.findall("<title>(.*?)</title>", looparch.render("app", view=view)))
    assert "fix" in tooltips.lower()
    assert "ARGUMENT" not in tooltips
