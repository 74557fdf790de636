"""The HTML explorer, in a real browser."""

import re
import time
from pathlib import Path

import pytest
from browsing import MEDIUM, camera, choose, lit
from companies import company
from peers import write_with_icons
from pictures import Picture
from playwright.sync_api import expect
from support import SAMPLES, architecture, loop, run, write
from test_text_stays_text import EVERYTHING, data_with, shown

import looparch_diagram as looparch


@pytest.mark.parametrize("view", ["flow", "matrix"])
def test_a_selection_lights_its_neighbours_and_every_link_to_them(explore, view):
    page = explore(MEDIUM, "--view", view)
    choose(page, "[data-system=helpdesk]")
    loops = [entry.id for entry in looparch.load(MEDIUM).loops if "helpdesk" in entry.observe + entry.act]
    assert lit(page) == [sorted(["helpdesk", *loops]), len(loops)]
    page.keyboard.press("Escape")
    assert len(lit(page)[0]) == 28


def test_a_badge_leads_to_its_system_and_the_link_survives_a_reload(explore):
    page = explore()
    badge = page.locator("[data-badge]").first
    system = badge.get_attribute("data-link-system")
    badge.click()
    page.get_by_role("button", name="Matrix").click()
    page.get_by_role("button", name="Dark theme").click()
    page.reload()
    expect(page.locator("#panel code").first).to_have_text(system)
    expect(page.get_by_role("button", name="Matrix")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#picture svg > rect")).to_have_css("fill", "rgb(15, 18, 24)")


def test_search_and_filters(explore):
    page = explore()
    results = page.locator("#results a")
    page.keyboard.press("/")
    page.keyboard.type("DOUBLED")
    expect(results).to_have_text(["Roll Back Bad Deploys"])
    page.get_by_role("searchbox").fill("finance")
    expect(results).to_have_text(["Close the Year", "Issue Refunds"])
    page.get_by_role("button", name="Clear").click()
    page.get_by_label("Filter by owner").select_option("finance")
    page.get_by_label("Filter by trigger").select_option("Manual")
    page.get_by_label("Filter by tag").select_option("production")
    assert lit(page) == [["issue-refunds", "payments"], 1]


def test_a_system_passes_all_filters_through_one_loop(explore):
    loops = (
        loop("a", "hub", "x", owner="red", trigger="push"),
        loop("b", "hub", "y", owner="blue", trigger="manual"),
    )
    page = explore(write(architecture(*loops)))
    page.get_by_label("Filter by owner").select_option("red")
    page.get_by_label("Filter by trigger").select_option("Manual")
    expect(page.locator("#tally")).to_have_text("No matches")
    page.get_by_label("Filter by trigger").select_option("Event")
    assert lit(page) == [["a", "hub", "x"], 2]


def test_the_panel_holds_all_that_is_known(explore):
    page = explore(SAMPLES / "governed/governed.looparch.yaml")
    choose(page, "[data-loop=ship-releases]")
    for text in (
        "Roll the release out",
        "Release published",
        "claude-opus-4-8",
        "45 min",
        "on-call-approval",
        "Judge the Canary",
    ):
        expect(page.locator("#panel")).to_contain_text(text)
    page.locator("#panel").get_by_role("link", name="Storefront").click()
    expect(page.locator("#panel a[target]")).to_have_attribute("href", "https://shop.northwind.example")
    choose(explore(SAMPLES / "large.looparch.yaml"), "[data-loop=review-pull-requests]")
    expect(page.locator(".warning")).to_contain_text("runaway")


def test_mouse_and_keyboard_move_the_picture(explore):
    page = explore()
    x, y, zoom = fitted = camera(page)
    page.mouse.move(300, 300)
    page.mouse.down()
    page.mouse.move(400, 350)
    page.mouse.up()
    assert camera(page) == pytest.approx([x + 100, y + 50, zoom], abs=0.02)
    expect(page.locator("#panel")).to_be_hidden()
    page.keyboard.press("ArrowRight")
    assert camera(page)[0] == pytest.approx(x + 20, abs=0.02)
    page.mouse.wheel(0, -200)
    page.wait_for_function("(zoom) => new DOMMatrix(sheet.style.transform).a > zoom + 0.1", arg=zoom)
    page.keyboard.press("0")
    assert camera(page) == fitted

    page.locator("#stage").focus()
    page.keyboard.press("Tab")
    card = page.get_by_role("button", name="Close the Year, loop")
    expect(card).to_be_focused()
    assert page.locator("#focused").get_attribute("d")
    page.keyboard.press("Enter")
    expect(page.locator("#panel h2")).to_have_text("Close the Year")
    page.keyboard.press("Escape")
    expect(card).to_be_focused()


def test_the_picture_makes_way_for_the_panel_and_comes_back(explore):
    page = explore()
    fitted = camera(page)
    cards = page.locator("[data-system] > rect:first-of-type").all()
    max(cards, key=lambda card: card.bounding_box()["x"]).dblclick(position={"x": 8, "y": 12})
    expect(page.locator("#panel")).to_be_visible()
    assert camera(page) != fitted
    page.keyboard.press("Escape")
    assert camera(page) == fitted

    choose(page, "[data-system=crm]")
    page.locator("#panel").focus()
    page.keyboard.press("0")
    picture, panel = (page.locator(selector).bounding_box() for selector in ("#picture", "#panel"))
    assert picture["x"] + picture["width"] <= panel["x"] + 1


def test_on_a_phone(browser):
    run("render", MEDIUM, "-o", "a.html")
    with browser.new_context(
        viewport={"width": 375, "height": 700}, has_touch=True, is_mobile=True
    ) as context:
        page = context.new_page()
        page.goto(Path("a.html").absolute().as_uri())
        zoom = camera(page)[2]
        touch = context.new_cdp_session(page)
        for kind, spread in (("touchStart", 30), ("touchMove", 60), ("touchMove", 90), ("touchEnd", 0)):
            fingers = [{"x": 180 + side * spread, "y": 400} for side in (-1, 1) if spread]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        assert camera(page)[2] == pytest.approx(3 * zoom, abs=0.03)
        page.get_by_role("searchbox").fill("refunds")
        page.locator("#results a").first.tap()
        card, panel = (
            page.locator(selector).bounding_box() for selector in ("[data-loop=issue-refunds]", "#panel")
        )
        assert 0 < card["x"] < card["x"] + card["width"] < 375
        assert card["y"] + card["height"] < panel["y"]
        assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_a_tap_right_after_a_flick_counts(browser):
    run("render", MEDIUM, "-o", "a.html")
    with browser.new_context(viewport={"width": 375, "height": 700}, has_touch=True) as context:
        page = context.new_page()
        page.goto(Path("a.html").absolute().as_uri())
        touch, start = context.new_cdp_session(page), time.time()
        for step, kind in enumerate(["touchStart", *["touchMove"] * 5, "touchEnd"]):
            fingers = [{"x": 30 + 60 * step, "y": 400}] * (kind != "touchEnd")
            event = {"type": kind, "touchPoints": fingers, "timestamp": start + step / 100}
            touch.send("Input.dispatchTouchEvent", event)
        page.get_by_role("button", name="Matrix").tap()
        expect(page.get_by_role("button", name="Matrix")).to_have_attribute("aria-pressed", "true")


def test_in_a_sandboxed_frame(page):
    page.set_content("<iframe sandbox=allow-scripts width=1200 height=800></iframe>")
    page.locator("iframe").evaluate(
        "(frame, html) => { frame.srcdoc = html }", looparch.render(MEDIUM, "html")
    )
    frame = page.frame_locator("iframe")
    choose(frame, "[data-system=crm]")
    expect(frame.locator("#panel h2")).to_have_text("CRM")


def test_a_large_picture_shows_details_up_close_and_downloads_whole(explore):
    source = write_with_icons(company(260), Path())
    page = explore(source, "--theme", "dark")
    expect(page.locator("[data-system] text")).to_have_count(0)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    saved, drawn = download.value.path().read_text(), looparch.render(source, view="flow", theme="dark")
    assert (Picture(saved).text, Picture(saved).links) == (Picture(drawn).text, Picture(drawn).links)
    for values in ('fill="(.*?)"', 'xlink:href="(.*?)"'):
        assert re.findall(values, saved) == re.findall(values, drawn)
    page.get_by_role("searchbox").fill("monorepo")
    page.keyboard.press("Enter")
    expect(page.locator("[data-system=monorepo]")).to_contain_text("Sensor + actuator")


def test_text_stays_text(explore):
    text = f"{EVERYTHING} </script><!--<script><img src=x onerror=alert(1)></template>"
    page = explore(write(data_with(text)))
    page.evaluate("location.hash = 'card=loop:node'")
    assert shown(page.locator("#panel .prompt").text_content()) == shown(text)
    page.get_by_label("Filter by owner").select_option(index=1)
    assert shown(page.locator("#results a").first.text_content()) == shown(text)
    expect(page.locator("img")).to_have_count(0)


def test_only_web_addresses_become_links_and_the_policy_backs_that_up(page):
    systems = [
        {"id": "a", "url": "javascript://example.com/%0aalert(1)", "repository": "git@example.com:o/r.git"}
    ]
    html = looparch.render(write(architecture(loop("l", "a", "b"), systems=systems)), "html")
    assert re.findall(r'<a href="([^#].*?)"', html) == ["https://example.com/o/r"]
    page.goto(
        write(html.replace("</body>", "<script>window.ran = true</script>"), "a.html").absolute().as_uri()
    )
    assert (page.evaluate("window.ran"), page.locator("[data-loop]").count()) == (None, 1)


def test_a_lone_card_opens_as_its_cycle(explore):
    expect(explore(SAMPLES / "governed/repair-tests.card.md").locator("[data-step]")).to_have_count(6)
