"""The preview holds its cards in place while that makes a good picture, and what it shows can be kept."""

import json
import random
import sys
from pathlib import Path

import pytest
import yaml
from browsing import MEDIUM, camera, save
from companies import company, with_one_more_loop
from pictures import Picture
from playwright.sync_api import expect
from support import architecture, loop, run, write

import looparch_diagram as looparch

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals"),
    pytest.mark.filterwarnings("ignore:.*arranged afresh"),
]
INPUT, LAYOUT = "demo.looparch.yaml", Path("demo.layout.yaml")


def columns(svg):
    found, frames = {}, Picture(svg).frames
    for card in sorted(frames, key=frames.get):
        found.setdefault(frames[card].left, []).append(card)
    return list(found.values())


def svg_in(page):
    return page.locator("#picture > svg").evaluate("(svg) => new XMLSerializer().serializeToString(svg)")


def shown(page):
    return columns(svg_in(page))


def rendered(**options):
    return columns(looparch.render(INPUT, **options))


def redraw(page, data):
    revision = page.locator("html").get_attribute("data-revision")
    save(data)
    expect(page.locator("html")).not_to_have_attribute("data-revision", revision)


def grow(page, data, count):
    for number in range(count):
        data = architecture(*data["loops"], loop(f"l{number}", f"in{number % 4}", f"out{number % 3}"))
        redraw(page, data)
    return data


@pytest.fixture
def drifted(watch):
    """A preview whose arrangement is not the one that `render` would choose."""
    data = company(15)
    page = watch(write(data), "--view", "flow")
    before = shown(page)
    redraw(page, with_one_more_loop(data, random.Random(1)))
    old = {card for column in before for card in column}
    assert [[card for card in column if card in old] for column in shown(page)] == before
    assert shown(page) != rendered()
    return page


def test_a_picture_that_grows_save_by_save_is_rearranged_before_it_decays(watch):
    def scale(svg):
        root = Picture(svg).root
        return min(1300 / float(root.get("width")), 750 / float(root.get("height")), 1)

    assert run("init", "demo").exit_code == 0
    data, dice, said = yaml.safe_load(Path(INPUT).read_text()), random.Random(1), ""
    page, systems = watch(INPUT), [system["id"] for system in data["systems"]]
    for number in range(9):
        data["loops"].append(loop(f"l{number}", " ".join(dice.sample(systems, 2)), dice.choice(systems)))
        redraw(page, data)
        said += page.locator("#notice").text_content()
        assert scale(svg_in(page)) >= 0.75 * scale(looparch.render(INPUT))
    assert "Rearranged, to have" in said and len(shown(page)) > 3


def test_a_column_that_suits_only_a_whole_screen_is_folded(watch):
    page = watch(write(architecture(*(loop(f"l{n}", f"in{n // 2}", f"out{n // 3}") for n in range(12)))))
    page.get_by_role("button", name="Rearrange").click()
    expect(page.locator("#rearrange")).to_have_text("Undo")
    assert len(shown(page)) > 3 and camera(page)[2] * 16 >= 11


def test_pin_and_a_new_preview_take_what_was_shown(drifted, preview, watch):
    seen = shown(drifted)
    preview.end()
    assert shown(watch(INPUT, "--view", "flow")) == seen
    assert "as the preview last showed it" in run("pin", INPUT).output
    assert rendered() == seen == shown(drifted)
    expect(drifted.locator("#keep")).to_have_text("Kept")
    assert run("pin", INPUT, "--check").exit_code == 0


def test_pin_takes_nothing_from_a_preview_of_other_links(drifted, preview):
    preview.end()
    write(with_one_more_loop(json.loads(Path(INPUT).read_text()), random.Random(2)))
    fresh = rendered()
    assert "preview" not in run("pin", INPUT).output
    assert rendered() == fresh


def test_rearranging_can_be_undone(drifted):
    held = shown(drifted)
    drifted.get_by_role("button", name="Rearrange").click()
    expect(drifted.locator("#rearrange")).to_have_text("Undo")
    assert shown(drifted) != held
    drifted.keyboard.press("Enter")
    expect(drifted.locator("#rearrange")).to_have_text("Rearrange")
    assert shown(drifted) == held and not LAYOUT.exists()


def test_what_is_kept_is_what_render_and_embed_draw(watch):
    data = architecture(loop("zed", "in1", "out1"))
    page = watch(write(data))
    grow(page, data, 3)
    assert rendered() != shown(page) != rendered(fit="page")
    page.get_by_role("button", name="Keep").click()
    expect(page.locator("#notice")).to_have_text("Kept in demo.layout.yaml, for render and embed.")
    write(f"<!-- looparch: {INPUT} -o a.svg -->\n<!-- /looparch -->\n", "README.md")
    assert run("embed", "README.md").exit_code == 0
    assert shown(page) == rendered() == columns(Path("a.svg").read_text())


def test_keeping_says_if_a_document_is_too_narrow(watch):
    page = watch(write(company(20)))
    page.get_by_role("button", name="Keep").click()
    expect(page.locator("#notice")).to_contain_text("too narrow for it: preview that with --fit page")


def test_pinned_cards_move_only_when_that_is_kept(watch):
    data = architecture(loop("first", "in0", "out0"))
    run("pin", write(data))
    LAYOUT.write_text(LAYOUT.read_text() + "# Ours.\n")
    page = watch(INPUT)
    redraw(page, architecture(*data["loops"], *(loop(f"l{n}", f"in{n}", f"out{n}") for n in range(11))))
    expect(page.locator("#notice")).to_contain_text("Rearranged, the picture would have names about")
    held = shown(page)
    page.get_by_role("button", name="Rearrange").click()
    expect(page.locator("#rearrange")).to_have_text("Undo")
    assert "preview" not in run("pin", INPUT, "--check").output and shown(page) != rendered()
    page.get_by_role("button", name="Keep").click()
    expect(page.locator("#keep")).to_have_text("Kept")
    assert shown(page) == rendered() != held and "# Ours." in LAYOUT.read_text()


@pytest.mark.parametrize("old", ["issue-refunds", "helpdesk"])
def test_a_new_id_moves_no_card(watch, old):
    text = json.dumps(yaml.load(MEDIUM.read_text(), yaml.BaseLoader))
    page = watch(write(text), "--view", "flow")
    before = Picture(svg_in(page)).frames
    redraw(page, text.replace(f'"{old}"', '"zzz"'))
    after = Picture(svg_in(page)).frames
    assert {(kind, old if name == "zzz" else name): box for (kind, name), box in after.items()} == before
    expect(page.locator("#notice span")).to_have_class(["changed"])
