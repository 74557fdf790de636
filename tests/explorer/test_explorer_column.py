"""A repository's column in the explorer, where systems share a card and readers share a phrase."""

from browsing import lit
from playwright.sync_api import expect
from support import architecture, loop, write

IS_DIMMED = """(slices) => slices.map((slice) => {
  const veil = document.getElementById("veil"), { x, y, width, height } = slice.getBoundingClientRect();
  const middle = new DOMPoint(x + width / 2, y + height / 2);
  return veil.isPointInFill(middle.matrixTransform(veil.getScreenCTM().inverse()));
})"""


def column():
    keys = {"origin": "workflow", "repositoryId": "app"}
    loops = [loop(f"l{n}", "wiki web", "code issues pulls", **keys) for n in range(4)]
    return write(architecture(*loops, loop("edit", "web", "wiki", **keys)))


def test_a_listed_system_opens_from_a_click_between_its_words(explore):
    page = explore(column())
    assert page.locator("[data-frame=list]").count() == 1
    frame = page.locator("[data-system=pulls] > rect").first.bounding_box()
    page.mouse.click(frame["x"] + 8, frame["y"] + frame["height"] - 6)
    expect(page.locator("#details code").first).to_have_text("pulls")
    assert lit(page)[0] == ["l0", "l1", "l2", "l3", "pulls"]


def test_the_count_of_a_systems_readers_is_lit_whole_for_one_of_them(explore):
    page = explore(column(), address="card=loop:l0")
    expect(page.locator("#details code").first).to_have_text("l0")
    assert page.locator("[data-system=wiki] [data-badge]").evaluate_all(IS_DIMMED) == [False] * 4
