"""Mermaid and DOT: the page, the overview and the facts, drawn by Mermaid itself where that matters."""

import re
import warnings

import pytest
from companies import company, dense
from legibility import measure
from support import SAMPLES, architecture, load, loop, write
from test_text_stays_text import EVERYTHING, data_with, shown, unmarked

import looparch_diagram as looparch
from looparch_diagram.errors import LooparchWarning
from looparch_diagram.model.loop import LINK_LABELS

in_every_version = pytest.mark.parametrize("draw_mermaid", ["10", "11", "13"], indirect=True)
LINE = re.compile(r'^  ([sl]_\w+) ([-<]\S*?)(?:\|"(.*)"\|)? ([sl]_\w+)$', re.MULTILINE)
MEASURE = """() => {
  const svg = document.querySelector("svg");
  const width = svg.viewBox.baseVal.width;
  svg.style.width = svg.style.maxWidth = `${width}px`;
  const boxes = Array.from(document.querySelectorAll("g.node"), (node) => ({
    id: node.dataset.id ?? node.id.match(/flowchart-(\\w+)/)[1],
    box: node.querySelector("rect, path").getBoundingClientRect().toJSON(),
  }));
  const paths = document.querySelectorAll("path.flowchart-link, g.flowchart-link > path:first-of-type");
  const seen = (path) => !path.closest(".edge-thickness-invisible") && !/width: ?0/.test(path.style.cssText);
  const hidden = Array.from(paths).filter(seen).filter((path) => {
    const length = path.getTotalLength(), matrix = path.getScreenCTM();
    return Array.from({ length: 40 }, (_, i) => path.getPointAtLength((length * i) / 40))
      .map((point) => point.matrixTransform(matrix))
      .some(({ x, y }) =>
        boxes.some(({ box }) =>
          x > box.left + 6 && x < box.right - 6 && y > box.top + 6 && y < box.bottom - 6));
  });
  const size = parseFloat(getComputedStyle(document.querySelector("g.node b, g.node tspan")).fontSize);
  return { boxes, hidden: hidden.length, name: (size * 880) / width };
}"""


@pytest.fixture(scope="module")
def large():
    model = looparch.load(SAMPLES / "large.looparch.yaml")
    return model, looparch.render(model, "mermaid", fit="page")


@in_every_version
def test_a_page_is_legible_keeps_its_columns_and_hides_no_line(draw_mermaid, page, large):
    text = large[1]
    draw_mermaid(text)
    drawn = page.evaluate(MEASURE)
    assert drawn["name"] >= 11
    assert drawn["hidden"] == 0
    box_of = {node["id"]: node["box"] for node in drawn["boxes"]}
    # So a head that points back does point at the first node.
    assert all(box_of[left]["right"] < box_of[right]["left"] for left, _, _, right in LINE.findall(text))
    for column in re.findall(r"%% Column \d\n(.*?)\n\n", text, re.DOTALL):
        tops = [box_of[node]["top"] for node in re.findall(r"^  (\w+)", column, re.MULTILINE)]
        assert tops == sorted(tops)


def test_a_tall_page_has_no_crossing(draw_mermaid, page):
    draw_mermaid(looparch.render(load(company(70)), "mermaid", fit="page"))
    figures = measure(page, page.evaluate("document.body.innerHTML"), "mermaid")
    assert (figures.crossings, figures.lines_through_cards) == (0, 0)
    assert figures.lines >= 0.6 * 224


def test_a_page_has_every_link_once_and_its_heads_are_true(large):
    model, text = large
    found = []
    for left, arrow, label, right in LINE.findall(text):
        source, target = (right, left) if "◄" in label else (left, right)
        assert arrow.endswith(">") != ("◄" in label)
        kind = "both" if arrow.startswith("<") else "act" if source.startswith("l_") else "observe"
        assert ("." in arrow) == (kind == "observe")
        found.append((*(end[2:].replace("_", "-") for end in sorted((source, target))), kind))
    assert len(found) >= 0.6 * len(model.index.links)
    ids, kinds = {system.name: system.id for system in model.systems}, {v: k for k, v in LINK_LABELS.items()}
    for node, label in re.findall(r'^  l_(\w+)\("(.*)"\)', text.replace("<br>", " "), re.MULTILINE):
        for verb, names in re.findall("<i>(observes and acts on|observes|acts on) (.*?)</i>", label):
            found += [
                (node.replace("_", "-"), ids[name], kinds[verb]) for name in re.split(", | and ", names)
            ]
    assert sorted(found) == sorted(model.index.links)


@in_every_version
def test_text_stays_text_on_a_page(draw_mermaid):
    for typed in (EVERYTHING, "R&D #1 a_b $5 50% (x) [y] {z} a;b > c= 'd' @e www.f.g style a:\"b\""):
        drawn = draw_mermaid(looparch.render(load(data_with(typed)), "mermaid", fit="page"))
        assert f"{shown(typed)}Sensor{shown(typed)}" in [shown(unmarked(node)) for node in drawn["nodes"]]


@pytest.mark.parametrize("options", [{"fit": "page"}, {"fit": "slide"}, {"view": "overview"}])
def test_a_repository_whose_only_workflow_is_broken_is_an_empty_chart_that_says_so(draw_mermaid, options):
    steps = "    steps:\n      - uses: anthropics/claude-code-action@v1\nnot a key\n"
    write(f"on: issues\njobs:\n  fix:\n{steps}", "shop/.github/workflows/fix.yml")
    with warnings.catch_warnings(action="ignore"):
        text = looparch.render(looparch.load("shop"), "mermaid", **options)
    chart = draw_mermaid(text)
    assert chart["title"] == "shop · Not read in full: fix.yml."
    assert chart["nodes"] == []


def test_plain_punctuation_is_not_escaped():
    name = "Q&A & more: #1, a_b + c/d (50%) - it's $5?"
    text = looparch.render(load(architecture(loop("a", "x", "x", name=name, owner="sre"))), "mermaid")
    assert name.replace("Q&", "Q#38;") in text
    assert "Owner: sre" in text
    assert "Sensor + actuator" in text


def test_a_picture_that_will_be_too_wide_names_the_option(large):
    with pytest.warns(LooparchWarning, match="--fit page"):
        looparch.render(large[0], "mermaid")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        looparch.render(load(architecture(loop("a", "x", "y"))), "mermaid")


@pytest.mark.parametrize("format_name", ["mermaid", "dot"])
def test_the_facts_for_a_review_show_only_where_they_hold(format_name):
    systems = [{"id": "x", "untrusted": True}, {"id": "y", "sensitive": True}]
    data = architecture(loop("a", "x", "y", startedBy="anyone", approval="a lead"), systems=systems)
    data["loops"][0]["act"] = [{"system": "y", "assumed": True}]
    marked = looparch.render(load(data), format_name)
    plain = looparch.render(load(architecture(loop("a", "x", "y"))), format_name)
    for words in ("Untrusted", "Sensitive", "Anyone can start it", "Approval: a lead", "acts on (assumed)"):
        assert words in marked
        assert words not in plain


def test_the_overview_says_how_many_of_a_group_have_a_link(draw_mermaid):
    loops = [loop("a", "x", "y", owner="sre"), loop("b", "x", "y z", owner="sre")]
    drawn = draw_mermaid(looparch.render(load(architecture(*loops)), "mermaid", view="overview"))
    assert sorted(shown(edge) for edge in drawn["edges"]) == ["actson", "actson(1of2)", "observes"]


def test_the_overview_keeps_writers_apart_from_readers_where_it_has_no_line():
    text = looparch.render(load(company(30)), "mermaid", view="overview").replace("<br>", " ")
    assert "1 more group acts on it" in text
    assert re.search(r"observes [^<]*\(\d of \d\)", text)
    assert "(acts on:" not in text


def test_a_large_overview_in_dot_still_shows_how_many_have_a_link():
    edges = re.findall(r".* -> .*", looparch.render(load(dense(300, 50)), "dot", view="overview"))
    assert len(edges) > 400
    assert all(re.search(r'label="[^"]* of 30', edge) for edge in edges)
