"""The geometry of the flow and matrix views."""

import random
import re
import statistics
from pathlib import Path

import pytest
import yaml
from companies import chain, company, dense
from geometry import Frame, crossings, lines_through, overlaps
from hypothesis import given
from hypothesis import strategies as st
from legibility import measure
from pictures import SVG, Picture, words
from steadiness import effects
from support import DEMO, SAMPLES, architecture, changed, load, loop

import looparch_diagram as looparch
from looparch_diagram.layout import theme
from looparch_diagram.layout.text import width_of, wrap


def sample(name):
    return yaml.safe_load((SAMPLES / f"{name}.looparch.yaml").read_bytes())


def draw(data, **options):
    """Every picture must hold each card and each link once, with nothing in anything's way."""
    model = load(data)
    picture = Picture(looparch.render(model, **{"view": "flow"} | options))
    picture.assert_tidy()
    assert len(picture.cards) == len(model.loops) + len(model.systems)
    assert picture.links == [
        (
            entry.id,
            system,
            "act" if system not in entry.observe else "both" if system in entry.act else "observe",
        )
        for entry in sorted(model.loops, key=lambda entry: entry.id)
        for system in sorted({*entry.observe, *entry.act})
    ]
    return picture


def test_the_measures_can_fail():
    assert crossings([[(0, 0), (9, 9)], [(0, 9), (9, 0)], [(20, 0), (20, 9)]]) == 1
    assert overlaps([Frame(0, 0, 9, 9), Frame(5, 5, 20, 20), Frame(20, 0, 30, 9)]) == 1
    assert lines_through([Frame(0, 0, 20, 20)], [[(10, 10)], [(30, 10)]]) == 1


def wordy(data):
    for number, entry in enumerate(data["loops"]):
        entry["name"] += " for Enterprise Customers" * (number % 4 > 0)
        entry["trigger"] = ["push", "0 6 * * *", "manual"][: 1 + number % 3]
    return data


SHAPES = [{}, {"hub_share": 0.5, "team_size": 5}, {"hub_share": 0.1, "team_size": 12}]
FLOORS = {15: (2, 0.7, 11), 30: (3, 0.6, 10), 70: (8, 0.55, 7)}


@pytest.mark.parametrize(
    "data",
    [sample("medium"), sample("large"), dense(15, 4, 3), dense(15, 6, 3), dense(30, 10, 3), dense(70, 12, 3)]
    + [wordy(company(loops, 50)) for loops in FLOORS]
    + [company(loops, seed, **shape) for loops in FLOORS for seed, shape in enumerate(SHAPES, 40)],
    ids=lambda data: f"{len(data['loops'])}x{len(data['systems'])}",
)
def test_a_company_is_legible(data):
    most_crossings, least_share, least_pixels = FLOORS[len(data["loops"])]
    picture = draw(data)
    assert picture.crossings <= most_crossings
    assert len(picture.lines) >= least_share * len(picture.links)
    assert picture.name_pixels >= least_pixels
    assert {link[0] for link in picture.lines} == {entry["id"] for entry in data["loops"]}
    assert (
        min(float(text.get("font-size")) for text in picture.root.iter(f"{SVG}text")) >= 0.7 * theme.NAME.size
    )


@pytest.mark.parametrize(
    "data", [sample("small"), sample("multilingual"), chain(3), chain(25), chain(150), chain(700)]
)
def test_a_clean_diagram_has_no_badges(data):
    picture = draw(data)
    assert (picture.badges, picture.crossings, "Also " in picture.text) == ([], 0, False)


@pytest.mark.parametrize("direction", ["LR", "TB"])
def test_many_loops_around_one_system_all_keep_their_line(direction):
    data = architecture(*(loop(f"l{n}", "hub" if n % 3 else "a", "b" if n % 2 else "hub") for n in range(80)))
    picture = Picture(looparch.render(load(data), view="flow", focus="hub", direction=direction))
    picture.assert_tidy()
    assert (len(picture.lines), picture.badges, picture.crossings) == (len(picture.cards) - 1, [], 0)
    assert picture.name_pixels >= 8


def test_unused_systems_stand_in_a_row_below_the_rest():
    data = sample("medium")
    data["systems"] += [{"id": f"a{n}"} for n in range(4)]
    frames = draw(data).frames
    (top,) = {frames.pop(("system", f"a{n}")).top for n in range(4)}
    assert top > max(frame.bottom for frame in frames.values())


def test_cards_that_could_swap_places_stand_in_order():
    frames = draw(architecture(loop("l", "d b c a", "z x y"))).frames
    for names in ("abcd", "xyz"):
        assert sorted(names, key=lambda name: frames["system", name].top) == list(names)


def test_a_long_word_in_a_name_is_not_cut_in_the_middle():
    systems = [
        {"id": "a", "name": "Warenwirtschaftssystem"},
        {"id": "b", "name": "LegacyBillingReconciliation"},
    ]
    text = draw(architecture(loop("l", "a", "b"), systems=systems), descriptions=False).text
    assert ("Warenwirtschaftssystem" in text, "LegacyBilling Reconciliation" in text) == (True, True)


def test_a_system_counts_the_writes_that_are_badges():
    picture = draw(sample("large"))
    for (kind, identifier), card in picture.cards.items():
        if kind == "system":
            said = re.findall(r"(\d+) (?:more )?loops? act", words(card))
            assert sum(map(int, said)) == sum(
                each[1] == identifier and each[2] != "observe" for each in picture.badges
            )


@pytest.mark.parametrize("data", [company(200), dense(120, 8, 6), dense(90, 2, 2), dense(2, 200, 150)])
def test_large_dense_and_lopsided_files_have_no_crossing(data):
    assert draw(data).crossings == 0


@pytest.mark.parametrize("data", [sample("large"), dense(30, 20, 8)])
def test_all_lines(data):
    assert draw(data, lines="all").badges == []


def test_all_lines_refuses_what_would_take_too_long():
    with pytest.raises(looparch.LooparchError, match="--lines auto"):
        looparch.render(load(dense(400, 20, 20)), lines="all")


_IDS = st.lists(st.sampled_from("abcdefgh"), min_size=1, max_size=3).map(" ".join)


@given(
    st.lists(st.tuples(_IDS, _IDS), min_size=1, max_size=9),
    st.sampled_from(["LR", "TB"]),
    st.sampled_from(["auto", "all"]),
)
def test_lines_join_the_facing_sides_of_their_cards(links, direction, lines):
    data = architecture(*(loop(f"l{n}", *pair) for n, pair in enumerate(links)), systems=[{"id": "unused"}])
    picture = draw(data, direction=direction, lines=lines)
    axis = int(direction == "TB")
    for (loop_id, system_id, _), points in picture.lines.items():
        first, second = sorted(
            (picture.frames["loop", loop_id], picture.frames["system", system_id]), key=lambda f: f[axis]
        )
        for frame, point, side in ((first, points[0], axis + 2), (second, points[-1], axis)):
            assert abs(point[axis] - frame[side]) <= theme.ARROW_LENGTH
            assert frame[1 - axis] + 10 < point[1 - axis] < frame[3 - axis] - 10


def test_order_and_prompts_move_nothing():
    data = sample("large")
    before = looparch.render(load(data))
    for entries in (data["systems"], data["loops"], *(entry["observe"] for entry in data["loops"])):
        random.Random(1).shuffle(entries)
    data["loops"][0]["prompt"] = "Something else entirely. " * 20
    assert looparch.render(load(data)) == before


def test_rewording_keeps_the_arrangement():
    data = sample("large")
    before = draw(data)
    data["loops"][0] |= {
        "name": "A much longer name than it had before",
        "owner": "others",
        "trigger": "push",
    }
    after = draw(data)
    assert after.lines.keys() == before.lines.keys()


def test_one_more_link_keeps_cards_near_their_places():
    """Cards that were dealt anew would move about a third of the width."""
    assert statistics.mean(effect.movement for effect in effects(company(30, 7), Path(), edits=6)) < 0.2


def test_the_matrix_groups_loops_by_owner():
    data = sample("large")
    picture = draw(data, view="matrix")
    owners = [
        entry["owner"] for entry in sorted(data["loops"], key=lambda e: picture.frames["loop", e["id"]].top)
    ]
    assert (picture.lines, owners) == ({}, sorted(owners))


def test_descriptions_show_by_default_only_on_small_diagrams():
    assert "The engineering backlog" in draw(sample("small")).text
    assert "The engineering backlog" not in draw(sample("small"), descriptions=False).text
    assert "The engineering backlog" not in draw(sample("medium")).text
    assert "The engineering backlog" in draw(sample("medium"), descriptions=True).text


def test_a_loop_and_a_system_may_share_an_id():
    assert set(draw(changed("id: triage", "id: jira")).cards) == {
        ("loop", "jira"),
        ("system", "jira"),
        ("system", "repo"),
    }


def test_the_svg_is_plain():
    svg = looparch.render(SAMPLES / "medium.looparch.yaml")
    picture = Picture(svg)
    tags = {element.tag.removeprefix(SVG) for element in picture.root.iter()}
    assert not tags & {"script", "style", "foreignObject", "marker"}
    assert {"title", "desc"} <= tags
    assert all(target.startswith(("#", "data:image/png")) for target in re.findall(r'href="([^"]*)', svg))
    assert set(re.findall(r'(?:fill|stroke)="(?!#[0-9a-f]{6}")([^"]*)', svg)) == {"none"}
    assert svg.count("<image") == len(
        {re.sub(r".*//|/.*", "", s.get("url") or s["repository"]) for s in sample("medium")["systems"]}
    )
    assert "<image" not in looparch.render(SAMPLES / "medium.looparch.yaml", icons=False)
    assert Picture(looparch.render(load(DEMO))).cards["system", "repo"].get("data-role") == "sensor"


@pytest.mark.parametrize("palette", theme.PALETTES.values(), ids=theme.PALETTES)
def test_text_has_enough_contrast(palette):
    def luminance(colour):
        levels = [level / 255 for level in bytes.fromhex(palette.get(colour, colour)[1:])]
        red, green, blue = (x / 12.92 if x <= 0.04045 else ((x + 0.055) / 1.055) ** 2.4 for x in levels)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    inks = ["ink", "muted", "loop-ink", "loop-muted", "accent", *theme.LINK_PENS, *theme.MARK_PENS]
    pairs = [(ink, ground) for ink in inks for ground in ("page", "system", "loop", "badge", "band")]
    for pair in pairs + [("tile", colour) for colour in theme.MONOGRAM_COLOURS]:
        darker, lighter = sorted(map(luminance, pair))
        assert lighter / darker >= 4.5, pair


@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), max_size=120))
def test_wrapping_loses_nothing_and_fits(text):
    lines = wrap(text, theme.NAME, 200)
    assert "".join("".join(lines).split()) == "".join(text.split())
    assert all(width_of(line, theme.NAME) <= 200 for line in lines)


def test_wrapping_leaves_no_scrap_on_the_last_line():
    width = width_of("Weekdays, hourly, 08:00–18:00 ", theme.BODY)
    assert wrap("Weekdays, hourly, 08:00–18:00 UTC", theme.BODY, width) == (
        "Weekdays, hourly,",
        "08:00–18:00 UTC",
    )


def test_wrapping_keeps_an_emoji_whole_and_punctuation_with_its_word():
    assert set(wrap("👩‍👩‍👧🇯🇵" * 4, theme.NAME, 25)) == {"👩‍👩‍👧", "🇯🇵"}
    assert not any(line.startswith("。") for line in wrap("翻訳。" * 9, theme.NAME, 40))


LONG_TEXTS = [
    "Donaudampfschifffahrtsgesellschaftskapitänsmütze",
    "顧客からの問い合わせを自動的に分類して担当者に割り当てる",
    "تصنيف تذاكر الدعم وتوزيعها على الفريق المناسب تلقائيا",
    "🚀👩‍💻🇩🇪✅⚠️" * 6,
    "W" * 200,
    "https://example.com/a/very/long/path?with=query&and=more",
    "வாடிக்கையாளர் கோரிக்கைகளை வகைப்படுத்துதல் จัดหมวดหมู่คำร้องของลูกค้าโดยอัตโนมัติ",
]


@pytest.mark.parametrize("view", ["flow", "matrix"])
def test_no_text_spills_in_a_browser(page, view):
    texts = {f"s{n}": {"name": text, "description": text} for n, text in enumerate(LONG_TEXTS)}
    loops = [loop(key, " ".join(texts), key, owner=entry["name"], **entry) for key, entry in texts.items()]
    data = architecture(*loops, systems=[{"id": key, **entry} for key, entry in texts.items()])
    figures = measure(page, looparch.render(load(data), view=view))
    assert (figures.spilled_texts, figures.overlaps, figures.lines_through_cards) == (0, 0, 0)
