"""Filters."""

import json
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from companies import company
from support import architecture, loop, program, run, write

import looparch_diagram as looparch
from looparch_diagram.sheet.cards import unlined_facts

DATA = architecture(
    loop("first", "a", "b", owner="red", tags=["pilot"]),
    loop("second", "b", "c", owner="blue"),
    loop("c", "c", "d", owner="blue"),
    systems=[{"id": "d", "tags": ["prod"]}],
)


def shown(arguments):
    data = json.loads(run("render", write(DATA), "-f", "json", "-o", "-", *arguments.split()).stdout)
    return (
        data,
        sorted(entry["id"] for entry in data["loops"]),
        sorted(entry["id"] for entry in data["systems"]),
    )


@pytest.mark.parametrize(
    ("arguments", "loops", "systems"),
    [
        ("--focus b", ["first", "second"], ["b"]),
        ("--focus b --depth 2", ["first", "second"], ["a", "b", "c"]),
        ("--focus b --depth 0", [], ["b"]),
        ("--focus first", ["first"], ["a", "b"]),
        ("--focus loop:c", ["c"], ["c", "d"]),
        ("--focus system:c", ["c", "second"], ["c"]),
        ("--owner blue", ["c", "second"], ["b", "c", "d"]),
        ("--owner blue --focus b", ["second"], ["b"]),
        ("--owner blue --owner red", ["c", "first", "second"], ["a", "b", "c", "d"]),
        ("--tag pilot", ["first"], ["a", "b"]),
        ("--tag pilot --tag prod", ["c", "first"], ["a", "b", "d"]),
        ("--tag pilot --tag prod --owner red", ["first"], ["a", "b"]),
        ("--tag prod", ["c"], ["d"]),
        ("--tag prod --depth 2", ["c"], ["c", "d"]),
        # With a focus, the depth counts from the focus, and the tag keeps only its own loops.
        ("--tag prod --focus d --depth 3", ["c"], ["d"]),
        ("--tag prod --focus loop:c --depth 0", ["c"], []),
    ],
)
def test_what_a_filter_keeps(arguments, loops, systems):
    assert shown(arguments)[1:] == (loops, systems)


def test_the_order_and_repetition_of_owners_change_nothing():
    file = write(DATA)
    table = looparch.render(file, "table", owner=["red", "blue", "red"])
    assert table.startswith("Owned by blue or red: 3 loops")
    assert looparch.render(file, "table", owner="red") == looparch.render(file, "table", owner=["red"])
    marker = f"<!-- looparch: {file} -f table --owner blue --owner red -->\n<!-- /looparch -->\n"
    run("embed", write(marker, "a.md"))
    assert table in Path("a.md").read_text()


def test_roles_come_from_the_whole_architecture():
    assert [system["role"] for system in shown("--owner red")[0]["systems"]] == ["sensor", "both"]


@pytest.mark.parametrize("format_name", ["svg", "mermaid", "dot", "json", "table"])
def test_a_filtered_view_says_what_it_leaves_out(format_name):
    output = run("render", write(DATA), "-f", format_name, "-o", "-", "--owner", "red").stdout
    assert "Owned by red: 1 loop, 2 systems and 2 links. Leaves out " in output


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("--focus secnd", "did you mean `second`"),
        ("--focus c", "`system:c` or `loop:c`"),
        ("--owner Blue", "did you mean `blue`"),
        ("--owner red --owner Blue", "did you mean `blue`"),
        ("--focus xyzzy", "it has `a`, `b` and `c`, for example"),
        ("--tag pilto", "did you mean `pilot`"),
        ("--tag production", "did you mean `prod`"),
        ("--owner red --tag prod", "nothing to show"),
    ],
)
def test_an_unknown_name_gets_the_nearest(arguments, says):
    result = run("render", write(DATA), *arguments.split())
    assert (result.exit_code, says in result.stderr) == (2, True)


@pytest.mark.parametrize("view", ["flow", "matrix"])
@pytest.mark.parametrize("focus", ["a", "first"])
def test_a_lone_card_is_drawn(view, focus):
    assert (
        run("render", write(DATA), "-o", "-", "--view", view, "--focus", focus, "--depth", "0").stdout.count(
            "</svg>"
        )
        == 1
    )


def test_dot_draws_every_edge_of_a_large_export():
    text = looparch.render(write(company(150)), "dot")
    drawn = subprocess.run([program("dot"), "-Tsvg"], input=text, capture_output=True, text=True, check=True)
    assert (drawn.stdout.count('class="edge"'), drawn.stderr, "splines=line" in text) == (480, "", True)


def test_each_removes_the_file_of_a_loop_that_is_gone_but_not_of_one_filtered_out():
    loops = [loop(name, "a", "b", owner=name) for name in ("gone", "other", "shown")]
    options = ("--each", "loop", "--out-dir", "out[1]", "-f", "mermaid")
    run("render", write(architecture(*loops)), *options)
    result = run("render", write(architecture(*loops[1:])), *options, "--owner", "shown")
    assert result.exit_code == 0
    assert sorted(path.stem for path in Path("out[1]").iterdir()) == ["demo.loop.other", "demo.loop.shown"]


@pytest.mark.parametrize(("last_owner", "times"), [(None, 1), ("blue", 3)])
def test_a_long_owner_of_every_loop_is_said_once(last_owner, times):
    owner = "@example-org/maintainers, @example-org/reviewers"
    loops = [loop(name, "repo", "jira", owner=owner) for name in "abc"]
    data = architecture(*loops, loop("d", "repo", "jira", owner=last_owner or owner))
    drawing = ElementTree.fromstring(looparch.render(write(data), "svg"))
    texts = " ".join("".join(each.itertext()) for each in drawing.iterfind(".//{*}text"))
    assert texts.count("maintainers") == times


def test_a_name_in_place_of_an_id_is_told():
    data = architecture(loop("a", "db", "db"), systems=[{"id": "db", "name": "Orders"}])
    assert "give its id, `db`" in run("impact", write(data), "orders").stderr


@pytest.mark.parametrize(
    ("lines", "texts"),
    [
        ([], ["Acted on by Fix", "1 loop observes it"]),
        (["observe"], ["Acted on by Fix"]),
        (["act"], ["Also acted on by Fix"]),
        (["both"], ["Also acted on by Fix"]),
    ],
)
def test_a_card_says_more_only_beside_a_line_of_that_direction(lines, texts):
    facts = unlined_facts(2, ["Fix"], lines, names_writers=True)
    assert [fact.text for fact in facts] == texts
