"""Any text, in any field, comes out as text in every format."""

import json
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from companies import company
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from pictures import SVG, Picture, words
from support import SAMPLES, architecture, commit_all, load, loop, program, run, write

import looparch_diagram as looparch
from looparch_diagram.words import one_line

HAZARDS = [
    *(
        "<b>",
        "</text>",
        "<script>",
        "&",
        "&lt;",
        '"',
        "'",
        "\\N",
        "\\",
        "\\n",
        "#12;",
        "#quot;",
        "-->",
        "]]>",
        "]",
    ),
    *(
        "{{ x }}",
        "direction LR",
        "direction\u00a0TB",
        "%%{init: {}}%%",
        "`",
        "```",
        "**b**",
        "_a_",
        "|",
        "1. x",
        "- x",
    ),
    *(
        "$$x$$",
        "fa:fa-car",
        "https://example.com",
        "[a](b)",
        "style x:#f;",
        "ﬂ°°",
        "¶ß",
        "\x1b[31m",
        "\n",
        "\x00",
        "日本 😀",
    ),
]
TEXTS = (
    st.lists(st.sampled_from(HAZARDS) | st.text(max_size=5), min_size=1, max_size=5)
    .map("".join)
    .filter(str.strip)
)
EVERYTHING = " ".join(HAZARDS)


def data_with(text):
    system = {
        "id": "end-user",
        "name": text,
        "description": text,
        "url": text,
        "connector": text,
        "tags": [text],
    }
    fields = dict.fromkeys(("name", "description", "owner", "prompt", "model"), text)
    return architecture(
        loop("node", "end-user", "graph-db node", tools=[text], **fields), systems=[system], name=text
    )


def shown(text):
    """Without spaces, since lines wrap. What cannot be shown has a stand-in."""
    return "".join(one_line(re.sub("[\u200e\u200f]", "", text.strip())).split())


def unmarked(text):
    """Without the marks that a picture puts around right-to-left text."""
    return re.sub("[\u202b\u202c]", "", text)


@given(TEXTS, st.sampled_from(["flow", "matrix"]))
@example(EVERYTHING, "flow")
def test_svg(text, view):
    picture = Picture(looparch.render(load(data_with(text)), view=view))
    assert shown(text) in shown(unmarked(words(picture.cards["system", "end-user"])))
    assert shown(unmarked(words(picture.cards["loop", "node"]))).startswith(shown(text))
    assert shown(picture.root.find(f"{SVG}title").text) == shown(text)


@settings(max_examples=5)
@given(TEXTS)
@example(EVERYTHING)
@pytest.mark.filterwarnings("ignore:no font")
def test_png(text):
    assert looparch.render(load(data_with(text)), "png", scale=0.2).startswith(b"\x89PNG")


@given(TEXTS)
@example(EVERYTHING)
def test_json(text):
    output = looparch.render(load(data_with(text)), "json")
    assert json.loads(output)["loops"][0]["prompt"] == text.strip()
    assert "\x1b" not in output


@given(TEXTS)
@example(EVERYTHING)
def test_table(text):
    tokens = MarkdownIt("js-default", {"html": True}).parse(looparch.render(load(data_with(text)), "table"))
    # Our own tag, which shows nothing, keeps an address from becoming a link.
    cells = [
        [child for child in token.children if (child.type, child.content) != ("html_inline", "<wbr/>")]
        for token in tokens
        if token.type == "inline"
    ]
    assert {child.type for cell in cells for child in cell} == {"text"}
    assert [shown("".join(child.content for child in cell)) for cell in cells[5:7]] == [shown(text)] * 2


@given(TEXTS)
@example(EVERYTHING)
@example("x" * 20_000)
def test_dot(text):
    source = looparch.render(load(data_with(text)), "dot")
    drawn = subprocess.run([program("dot"), "-Tsvg"], input=source.encode(), capture_output=True, check=True)
    groups = list(ElementTree.fromstring(drawn.stdout).iter(f"{SVG}g"))
    nodes = {
        group.find(f"{SVG}title").text: shown(words(group))
        for group in groups
        if group.get("class") == "node"
    }
    assert set(nodes) == {"system:end-user", "system:graph-db", "system:node", "loop:node"}
    assert nodes["system:end-user"] == f"{shown(text)}Sensor{shown(text)}"
    assert (sum(group.get("class") == "edge" for group in groups), drawn.stderr) == (3, b"")


@settings(max_examples=25)
@given(text=TEXTS)
@example(text=EVERYTHING)
def test_mermaid(draw_mermaid, text):
    drawn = draw_mermaid(looparch.render(load(data_with(text)), "mermaid"))
    typed = shown(text)
    assert sorted(shown(unmarked(node)) for node in drawn["nodes"]) == sorted(
        [f"{typed}Sensor{typed}", "graph-dbActuator", "nodeActuator", f"{typed}{typed}Owner:{typed}Manual"]
    )
    assert sorted(drawn["edges"]) == ["acts on", "acts on", "observes"]
    assert shown(drawn["title"]).replace("\u2060", "") == typed.replace("<", "＜").replace("\u2060", "")


@pytest.mark.parametrize("start", range(0, len(HAZARDS), 3))
def test_the_map(draw_mermaid, start):
    text = " ".join(HAZARDS[start : start + 3])
    data = data_with(f"x{text}x")
    data["loops"][0]["agent"] = f"y{text}y"
    whole = load(data)
    in_mermaid = "".join(draw_mermaid(looparch.render(whole, "mermaid", view="map"))["nodes"])
    for drawn in (in_mermaid, words(ElementTree.fromstring(looparch.render(whole, view="map")))):
        assert shown(f"x{text}x") in shown(drawn)
        assert shown(f"y{text}y") in shown(drawn)


@given(TEXTS)
@example(EVERYTHING)
def test_the_terminal(text):
    data = data_with(text) | {"id": f"X{text}", text + "?": 1}
    output = run("lint", write(data)).output
    assert "invalid-id" in output
    assert all(character == "\n" or character >= " " for character in output)


@pytest.mark.parametrize("name", ["small", "medium", "large", "multilingual"])
def test_mermaid_draws_every_node_and_edge_of_a_written_file(draw_mermaid, name):
    source = SAMPLES / f"{name}.looparch.yaml"
    run("render", source, "-o", "a.mmd")
    model = looparch.load(source)
    drawn = draw_mermaid(Path("a.mmd").read_text(encoding="utf-8"))
    assert sorted(unmarked(node).split("\n")[0] for node in drawn["nodes"]) == sorted(
        card.name for card in model.systems + model.loops
    )
    assert len(drawn["edges"]) == sum(len({*entry.observe, *entry.act}) for entry in model.loops)


def test_past_its_limits_mermaid_says_how_to_narrow_the_view():
    result = run("render", write(company(170)), "-f", "mermaid", "--view", "flow")
    assert "edges (the limit is 500)" in result.stderr
    assert "--owner" in result.stderr


@pytest.mark.parametrize("text", ["R&amp;D &#60;", "&lt; #60; &copy;", "&amp;amp; #quot;"])
def test_the_mermaid_renderer_shows_references_as_typed(text):
    pytest.importorskip("merman", reason="needs the mermaid extra")
    svg = looparch.render(load(data_with(text)), renderer="mermaid")
    lines = [line.text for line in ElementTree.fromstring(svg).iter(f"{SVG}text")]
    # The title, and the name and description of a system and of a loop.
    assert lines.count(text) == 5


def test_in_mermaid_a_change_is_heavier_than_any_link_or_role():
    write(architecture(loop("a", "x", "x")))
    commit_all()
    source = write(architecture(loop("a", "x", "x y")))
    run("diff", source, "--base", "HEAD", "--picture", "a.mmd")
    text = Path("a.mmd").read_text(encoding="utf-8")
    assert sorted(re.findall(r"linkStyle .*width:(\d)px", text)) == ["3", "5"]
    assert re.search("classDef added .*stroke-width:5px", text)
    assert not re.search("classDef both .*stroke-width", text)


def test_the_mermaid_renderer():
    pytest.importorskip("merman", reason="needs the mermaid extra")
    model = load(data_with("R&D <b>"))
    svg = looparch.render(model, renderer="mermaid")
    assert "R&D <b>" in "".join(ElementTree.fromstring(svg).itertext())
    assert "<foreignObject" not in svg
    assert looparch.render(model, "png", renderer="mermaid").startswith(b"\x89PNG")
