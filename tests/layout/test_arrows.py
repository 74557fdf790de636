"""Read from the SVG: every line joins its two cards, and points the way that its link runs."""

import re

import pytest
from companies import chain, company, dense
from pictures import SVG, Picture, arrowhead, words
from support import architecture, load, loop

import looparch_diagram as looparch

POINTS_AT = {"observe": {"loop"}, "act": {"system"}, "both": {"loop", "system"}}
STAR = architecture(*(loop(f"l{n}", "hub" if n % 3 else "a", "b" if n % 2 else "hub") for n in range(60)))
RING = architecture(loop("l1", "a", "b"), loop("l2", "b", "c d"), loop("l3", "c d", "a d"))
# By name: the file, the options, and whether some links become badges.
CASES = {
    "ring": (RING, {}, False),
    "folded": (chain(25), {}, False),
    "star": (STAR, {"focus": "hub"}, False),
    "badges": (company(15), {}, True),
    "pieces": (company(130), {}, True),
    "tangle": (dense(10, 6, 4), {"lines": "all"}, False),
    "all-lines": (company(15), {"lines": "all"}, False),
}


@pytest.mark.parametrize("direction", ["LR", "TB"])
@pytest.mark.parametrize(("data", "options", "has_badges"), CASES.values(), ids=CASES)
def test_every_line_joins_its_cards_and_points_the_way_of_its_link(data, options, has_badges, direction):
    picture = Picture(looparch.render(load(data), view="flow", direction=direction, **options))
    loops = {entry["id"]: entry for entry in data["loops"]}
    assert picture.lines
    assert bool(picture.badges) == has_badges
    for link in picture.lines:
        entry, system, pointed = loops[link[0]], link[1], picture.pointed_at(link)
        assert ("loop" in pointed, "system" in pointed) == (
            system in entry["observe"],
            system in entry["act"],
        )
        assert pointed == POINTS_AT[link[2]]


@pytest.mark.parametrize("direction", ["LR", "TB"])
def test_every_kind_of_line_is_drawn_from_either_side_of_its_loop(direction):
    picture = Picture(looparch.render(load(company(30)), direction=direction, lines="all"))
    picture.assert_tidy()
    axis = int(direction == "TB")
    seen = {
        (kind, picture.frames["loop", loop_id][axis] < picture.frames["system", system_id][axis])
        for loop_id, system_id, kind in picture.lines
    }
    assert len(seen) == 6


def test_a_badge_is_on_its_loop_and_names_its_system_after_its_verb():
    data = dense(8, 6, 5)
    data["loops"][0]["act"] += data["loops"][0]["observe"]
    names = {system["id"]: system["name"] for system in data["systems"]}
    verbs = {"Also observes": "observe", "Also acts on": "act", "Also observes and acts on": "both"}
    picture, read = Picture(looparch.render(load(data), icons=False)), []
    for entry in data["loops"]:
        kind = None
        for shape in picture.cards["loop", entry["id"]].iter():
            kind = verbs.get(shape.text, kind)
            if system := shape.get("data-link-system"):
                assert words(shape) == names[system]
                assert (kind != "act", kind != "observe") == (
                    system in entry["observe"],
                    system in entry["act"],
                )
                read.append((entry["id"], system, kind))
    assert sorted(read) == sorted(picture.badges)
    assert {kind for _, _, kind in read} == set(verbs.values())


def test_the_legend_draws_each_kind_as_the_picture_does():
    root = Picture(looparch.render(load(RING))).root
    legend = {words(group): group.findall(f"{SVG}path") for group in root.iter(f"{SVG}g")}
    for kind, label in {
        "observe": "Observes",
        "act": "Acts on",
        "both": "Observes and acts on",
    }.items():
        sample = legend[label]
        drawn = next(g for g in root.iter(f"{SVG}g") if g.get("data-link") == kind).findall(f"{SVG}path")
        assert [path.attrib | {"d": ""} for path in sample] == [path.attrib | {"d": ""} for path in drawn]
        head = arrowhead(sample[-1].get("d"))
        assert head.tip[0] > head.base[0]


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ('data-link="act"', 'data-link="observe"', "points the wrong way"),
        ('data-link-system="b"', 'data-link-system="c"', "does not join"),
        (r'(data-link="act")', r'\1 transform="translate(3 0)"', "does not join"),
    ],
)
def test_an_untrue_line_is_noticed(old, new, says):
    svg = looparch.render(load(architecture(loop("l", "a", "b"), systems=[{"id": "c"}])))
    picture = Picture(re.sub(old, new, svg))
    with pytest.raises(AssertionError, match=says):
        picture.assert_tidy()
