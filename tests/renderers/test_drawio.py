"""`-f drawio`, loaded by mxGraph, which draw.io is built on."""

from math import dist
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import DEMO, ROOT, SAMPLES, changed, run, write
from test_text_stays_text import EVERYTHING, data_with

import looparch_diagram as looparch

_LOAD = """(text) => {
  const model = mxUtils.parseXml(text).querySelector("mxGraphModel");
  document.body.style.background = model.getAttribute("background");
  window.graph = new mxGraph(document.body);
  graph.foldingEnabled = false;
  graph.convertValueToString = (cell) => cell.value?.getAttribute("label") ?? "";
  new mxCodec(model.ownerDocument).decode(model, graph.getModel());
}"""
# For each line, how far each of its ends is from its card's frame, and where its ends are.
_LINES = """() => graph.getChildEdges(graph.getDefaultParent()).map((edge) => {
  const points = graph.view.getState(edge).absolutePoints;
  const ends = [points[0], points.at(-1)];
  const gaps = [edge.source, edge.target].map((card, end) => {
    const { x, y, width, height } = graph.view.getState(card), at = ends[end];
    return Math.abs(Math.max(x - at.x, at.x - x - width, y - at.y, at.y - y - height));
  });
  return { cards: [edge.source.id, edge.target.id], gaps, ends: ends.map(({ x, y }) => [x, y]) };
})"""


@pytest.fixture
def load(page):
    library = ROOT / "tests/node_modules/mxgraph/javascript/mxClient.min.js"
    if not library.exists():
        pytest.skip("needs Node, and `npm install --prefix tests`")
    page.evaluate("() => { window.mxLoadResources = window.mxLoadStylesheets = false; }")
    page.add_script_tag(path=library)
    return lambda text: page.evaluate(_LOAD, text)


@pytest.mark.parametrize(
    ("sample", "view"),
    [("medium.looparch.yaml", "flow"), ("large.looparch.yaml", "overview"), ("organisation", "map")],
)
def test_a_card_moves_with_its_words_and_its_lines_follow(load, page, sample, view):
    load(looparch.render(SAMPLES / sample, "drawio", view=view))
    before = page.evaluate(_LINES)
    card = before[0]["cards"][0]
    word = f"graph.view.getState(graph.model.getCell('{card}').children.at(-1)).y"
    word_before = page.evaluate(word)
    page.evaluate(f"() => void graph.moveCells([graph.model.getCell('{card}')], 0, 300)")
    after = page.evaluate(_LINES)
    assert page.evaluate(word) - word_before == pytest.approx(300)
    assert max(gap for line in before + after for gap in line["gaps"]) < 1.5
    for old, new in zip(before, after, strict=True):
        moves = [dist(*ends) for ends in zip(old["ends"], new["ends"], strict=True)]
        assert moves == pytest.approx([300 * (each == card) for each in old["cards"]], abs=1)


def test_it_has_the_words_lines_and_icons_of_the_svg():
    svg = ElementTree.fromstring(looparch.render(SAMPLES / "small.looparch.yaml"))
    cells = ElementTree.fromstring(looparch.render(SAMPLES / "small.looparch.yaml", "drawio"))
    labels = [each.get("label") for each in cells.iter("object") if each.get("label")]
    assert sorted(labels) == sorted(each.text for each in svg.findall(".//{*}text"))
    lines = [each for each in svg.findall(".//*[@data-link]") if each.get("data-badge") is None]
    assert len(cells.findall(".//mxCell[@edge]")) == len(lines) > 0
    images = [each for each in cells.iter("mxCell") if "image=data:" in each.get("style", "")]
    assert len(images) >= len(svg.findall(".//{*}use")) > 0


def test_a_line_joins_its_own_cards_and_points_its_own_way():
    cells = ElementTree.fromstring(looparch.render(write(DEMO), "drawio"))
    names = {}
    for each in reversed(cells.findall(".//object")):
        if "fontSize=16" in each[0].get("style"):
            names[each[0].get("parent")] = each.get("label")
    arrows = {
        (names[edge.get("source")], names[edge.get("target")])
        for edge in cells.findall(".//mxCell[@edge]")
        if "endArrow=block" in edge.get("style") and "startArrow=none" in edge.get("style")
    }
    assert arrows == {("repo", "triage"), ("triage", "jira")}


@pytest.mark.parametrize("view", ["flow", "matrix", "card"])
def test_text_stays_text(load, page, view):
    load(looparch.render(write(data_with(EVERYTHING)), "drawio", view=view))
    assert page.evaluate("document.querySelectorAll('svg foreignObject, svg script, svg b, img').length") == 0
    assert "<" in page.evaluate("document.querySelector('svg').textContent")


def test_check_and_an_edit_in_drawio():
    command = ("render", write(DEMO), "-o", "demo.drawio")
    assert (run(*command).exit_code, run(*command, "--check").exit_code) == (0, 0)
    write(changed("0 6", "0 7"))
    assert run(*command, "--check").exit_code == 1
    saved = write(
        ElementTree.tostring(ElementTree.parse("demo.drawio").getroot()), "demo.drawio"
    ).read_bytes()
    assert (run(*command).exit_code, Path("demo.drawio").read_bytes()) == (2, saved)
