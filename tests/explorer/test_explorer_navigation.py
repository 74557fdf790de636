"""Finding one's way in the explorer: the address, the search, the matrix and small screens."""

import pytest
from browsing import COMPANY, LARGE, MEDIUM, camera, choose, frame, is_in_sight, lit
from playwright.sync_api import expect
from support import architecture, loop, write

_LINE_PLACES = """(selector) => [...document.querySelectorAll(selector)].map((path) => {
  const { x, y } = path.getBoundingClientRect();
  return [Math.round(x), Math.round(y)];
}).sort()"""
_ENDS = "(cell) => [cell.dataset.linkLoop, cell.dataset.linkSystem]"


@pytest.mark.parametrize("unused", [0, 1, 9])
def test_lit_lines_lie_on_their_originals(explore, unused):
    systems = [{"id": f"unused-{n}"} for n in range(unused)]
    page = explore(write(architecture(loop("a", "in", "out"), systems=systems)), address="card=loop:a")
    originals = page.evaluate(_LINE_PLACES, "#picture [data-link] path")
    assert page.evaluate(_LINE_PLACES, "#lit-lines path") == originals != []


def _far_cell(page):
    """Zooms in on the last cell of the matrix, and gives it with the names of its loop and its system."""
    cell = page.locator("[data-badge]").last
    page.keyboard.press("Tab")
    cell.focus()
    for _ in range(3):
        page.keyboard.press("+")
        cell.blur()
        cell.focus()
    keys = [f"{kind}:{key}" for kind, key in zip(("loop", "system"), cell.evaluate(_ENDS), strict=True)]
    return cell, [page.locator(f"[data-heading='{key}']") for key in keys]


@pytest.mark.parametrize("by", ["mouse", "keyboard", "touch"])
def test_a_matrix_keeps_its_headings_and_a_cell_names_both(request, by):
    page = request.getfixturevalue("explore_by_touch" if by == "touch" else "explore")(
        LARGE, "--view", "matrix"
    )
    cell, (row, column) = _far_cell(page)
    box, row_box, column_box = cell.bounding_box(), row.bounding_box(), column.bounding_box()
    assert (
        0 <= row_box["x"] < 10
        and row_box["y"] < box["y"] + box["height"] / 2 < row_box["y"] + row_box["height"]
    )
    assert (
        column_box["y"] > 0
        and column_box["x"] < box["x"] + box["width"] / 2 < column_box["x"] + column_box["width"]
    )

    zoom = camera(page)[2]
    {"mouse": cell.click, "touch": cell.tap, "keyboard": lambda: cell.press("Enter")}[by]()
    for name in (row.text_content(), column.text_content()):
        expect(page.locator("#selected-link")).to_contain_text(name)
    assert lit(page) == [sorted(cell.evaluate(_ENDS)), 1]
    assert camera(page)[2] == zoom and is_in_sight(page, "[data-badge] >> nth=-1")
    page.keyboard.press("Escape")
    for _ in range(6):
        page.keyboard.press("Shift+Tab")
        assert is_in_sight(page, ":focus")
    page.keyboard.press("0")
    expect(row).to_be_hidden()


def test_back_undoes_one_step_at_a_time(explore):
    page = explore()
    title = page.locator("#panel h2")
    page.get_by_label("Filter by owner").select_option("finance")
    page.get_by_role("searchbox").press_sequentially("refund")
    fitted = camera(page)
    page.locator("#matches a").first.click()
    page.locator("#panel").get_by_role("link", name="Payments").first.click()
    page.get_by_role("button", name="Dark theme").click()
    page.go_back()
    expect(title).to_have_text("Issue Refunds")
    page.go_back()
    expect(title).to_be_hidden()
    assert camera(page) == fitted
    page.keyboard.press("Escape")
    expect(page.locator("#results")).to_be_hidden()
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("refund")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("")
    expect(page.get_by_label("Filter by owner")).to_have_value("finance")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


@pytest.mark.parametrize(
    ("address", "said"),
    [
        ("owner=legal", "Nothing here has the owner “legal”, so that filter is off."),
        ("fact=Sensitive", "Nothing here has the fact “Sensitive”, so that filter is off."),
        ("card=loop:gone&link=system:crm", "There is no loop “gone” here."),
        ("card=loop:issue-refunds&link=system:wiki", "There is no link to “wiki” here."),
        ("view=card", "There is no view “card” here."),
        ("show=exposure", "Nothing here has exposure, so that filter is off."),
    ],
)
def test_what_an_address_names_in_vain_is_said(explore, address, said):
    page = explore(address=address)
    expect(page.locator("#notice")).to_have_text(said)
    expect(page.locator("#results")).to_be_hidden()


def test_all_that_a_panel_shows_is_found_and_marked(explore):
    facts = {
        "tools": ["Bash(git *)"],
        "model": "claude-opus-4-8",
        "trigger": "0 * * * *",
        "prompt": "Don’t ﬁx the Café.",
    }
    repository = {"id": "repo", "repository": "https://github.com/example-org/app"}
    loops = loop("a", "in", "out", **facts), loop("b", "repo", "repo", trigger="push")
    page = explore(write(architecture(*loops, systems=[repository])))
    for typed, card, marked in [
        ("bash", "a", "Bash"),
        ("OPUS", "a", "opus"),
        ("hourly", "a", "Hourly"),
        ("don't", "a", "Don’t"),
        ("fix cafe", "a", "ﬁx"),
        ("runaway", "b", "runaway"),
    ]:
        page.get_by_role("searchbox").fill(typed)
        expect(page.locator("#matches mark").first).to_have_text(marked)
        page.keyboard.press("Enter")
        expect(page.locator("#panel h2")).to_have_text(card)
        expect(page.locator("#panel mark").first).to_have_text(marked)


def test_warnings_are_marked_counted_and_filtered(explore):
    repository = {"id": "repo", "repository": "https://github.com/example-org/app"}
    loops = loop("quiet", "in", "out"), loop("loud", "repo", "repo", trigger="push")
    page = explore(write(architecture(*loops, systems=[repository])))
    sign, card = page.locator("#warned use").bounding_box(), frame(page, "[data-loop=loud]")
    assert sign["x"] < card["x"] + card["width"] < sign["x"] + sign["width"]
    page.get_by_role("button", name="1 warning").click()
    expect(page.locator("#matches a")).to_have_text(["loud"])
    assert lit(page)[0] == ["loud"]
    assert page.locator("#lit-signs use").bounding_box() == page.locator("#warned use").bounding_box()


def test_a_small_card_is_readable_after_a_hub(page, explore):
    spokes = [loop(f"spoke-{n}", "hub", f"own-{n}") for n in range(11)]
    page.set_viewport_size({"width": 1400, "height": 700})
    explore(write(architecture(*spokes)), address="card=system:own-0")
    close = camera(page)[2]
    for name in ("spoke-0", "hub", "spoke-0", "own-0"):
        page.locator("#panel").get_by_role("link", name=name, exact=True).click()
        assert camera(page)[2] >= 0.6
    assert camera(page)[2] == close


def test_on_a_phone_the_close_button_and_the_card_stay_in_reach(explore_by_touch):
    page = explore_by_touch(LARGE, address="trigger=Schedule")
    for place in (0, 7):
        link = page.locator("#matches a").nth(place)
        card = f"[data-loop={link.get_attribute('data-card').partition(':')[2]}]"
        link.tap()
        page.locator("#details").evaluate("(details) => details.scrollTo(0, 9999)")
        assert is_in_sight(page, "#close") and is_in_sight(page, "#panel h2")
        page.locator("#close").tap()
        results = page.locator("#results").bounding_box()
        assert frame(page, card)["y"] >= results["y"] + results["height"] and is_in_sight(page, card)


def test_no_control_is_squeezed_at_any_width(explore):
    page = explore(COMPANY)
    widths = "(controls) => controls.map((control) => control.offsetWidth)"
    roomy = page.locator("#filters > *").evaluate_all(widths)
    for width in (1250, 1024, 768, 700, 320):
        page.set_viewport_size({"width": width, "height": 800})
        now = page.locator("#filters > *").evaluate_all(widths)
        assert all(narrow >= wide for narrow, wide in zip(now, roomy, strict=True))
        assert is_in_sight(page, "#download") and is_in_sight(page, "#q")


@pytest.mark.parametrize("key", ["Enter", "Escape", "ArrowDown"])
def test_keys_belong_to_an_input_method_while_it_composes(explore, key):
    page = explore(MEDIUM, address="q=refund")
    box = page.get_by_role("searchbox")
    box.focus()
    for sign in ({"isComposing": True}, {"keyCode": 229}):
        box.dispatch_event("keydown", {"key": key, **sign})
    expect(box).to_be_focused()
    expect(box).to_have_value("refund")
    expect(page.locator("#panel")).to_be_hidden()


def test_a_new_search_starts_at_the_top_and_arrows_walk_the_list(explore):
    page = explore(LARGE, address="q=e")
    box, links = page.get_by_role("searchbox"), page.locator("#matches a")
    page.locator("#results").evaluate("(list) => list.scrollTo(0, 500)")
    box.fill("a")
    assert page.locator("#results").evaluate("(list) => list.scrollTop") == 0
    for key, focused in (("Down", links.nth(0)), ("Down", links.nth(1)), ("Up", links.nth(0)), ("Up", box)):
        page.keyboard.press(f"Arrow{key}")
        expect(focused).to_be_focused()


def test_a_line_shows_its_link(explore):
    page = explore(write(architecture(loop("a", "in", "out"))))
    page.locator("[data-link=act] path").last.click()
    expect(page.locator("#selected-link")).to_have_text("a acts on out")
    choose(page, "[data-loop=a]")
    expect(page.locator("#selected-link")).to_be_hidden()


@pytest.mark.parametrize("keys", [["ArrowDown", "Escape"], ["Enter", "Back"], ["ArrowDown", "Enter", "Back"]])
def test_the_focus_goes_back_to_the_search_box(explore, keys):
    page = explore()
    page.keyboard.type("/refund")
    for key in keys:
        page.go_back() if key == "Back" else page.keyboard.press(key)
    expect(page.get_by_role("searchbox")).to_be_focused()


def test_a_link_that_takes_the_focus_is_not_under_the_panels_heading(explore):
    spokes = [loop(f"spoke-{n}", "hub", "out") for n in range(40)]
    page = explore(write(architecture(*spokes)), "--view", "matrix", address="card=system:hub")
    page.locator("#panel a").last.focus()
    for _ in range(39):
        page.keyboard.press("Shift+Tab")
        assert is_in_sight(page, "#panel a:focus")


@pytest.mark.parametrize("opener", ["explore", "explore_by_touch"])
def test_a_choice_from_the_search_shows_a_cell_of_the_matrix_with_its_names(request, opener):
    loops = [loop(f"l{n:02}", f"s{n:02}", f"s{n + 1:02}") for n in range(50)]
    page = request.getfixturevalue(opener)(write(architecture(*loops)), "--view", "matrix")
    for card, end in (("l45", "loop"), ("s44", "system"), ("l03", "loop")):
        page.get_by_role("searchbox").fill(card)
        page.locator("#matches a").first.click()
        cells = [f"[data-badge][data-link-{end}={card}] >> nth={n}" for n in range(2)]
        assert any(is_in_sight(page, cell) for cell in cells)
        assert any(is_in_sight(page, name) for name in (f"[data-heading$={card}]", f"[data-{end}={card}]"))


def test_on_a_phone_the_list_leaves_the_names_of_the_columns_in_view(explore_by_touch):
    page = explore_by_touch(LARGE, "--view", "matrix")
    _, (_, column) = _far_cell(page)
    page.get_by_label("Filter by trigger").select_option("Schedule")
    expect(page.locator("#results")).to_be_visible()
    assert is_in_sight(page, f"[data-heading='{column.get_attribute('data-heading')}']")
