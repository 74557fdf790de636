"""The map in the explorer: a card opens to its loops, and a square to its loop."""

from browsing import lit
from companies import as_yaml, company, organisation
from playwright.sync_api import expect
from support import SAMPLES, architecture, loop, write

NORTHWIND = SAMPLES / "organisation/northwind"


def test_an_organisation_opens_on_its_map_and_a_square_opens_its_loop(explore):
    page = explore(NORTHWIND)
    square = page.locator("[data-group=handbook] [data-member]")
    square.click()
    expect(page.locator("#details code").first).to_have_text(square.get_attribute("data-member"))
    assert lit(page)[0] == [square.get_attribute("data-member"), "web"]


def test_a_library_opens_to_its_callers_and_lights_their_lines(explore):
    page = explore(NORTHWIND, "--view", "map")
    page.locator("[data-group=shared-agents] text").first.click()
    expect(page.locator("#details li")).to_contain_text(["mobile-app", "payments", "storefront"])
    expect(page.locator("#lit-lines > g")).to_have_count(3)


def test_a_folded_card_opens_to_the_loops_that_it_only_counts(explore):
    page = explore(write(as_yaml(organisation(160))), "--view", "map")
    card = page.locator("[data-group]:has([data-count])").first
    counted = sum(int(part.get_attribute("data-count")) for part in card.locator("[data-count]").all())
    named = card.locator("[data-member]").count()
    card.locator("text").first.click()
    expect(page.locator("#details a[data-card^='loop:']")).to_have_count(named + counted)


def test_a_system_with_no_card_opens_from_the_panel_of_a_group(explore):
    page = explore(write(as_yaml(company(70))), "--view", "map")
    badge = page.locator("[data-group] [data-badge][data-link-system]").first
    system = badge.get_attribute("data-link-system")
    page.locator(f"[data-group='{badge.get_attribute('data-link-group')}'] text").first.click()
    page.locator(f"#details a[data-card='system:{system}']").first.click()
    expect(page.locator("#details code").first).to_have_text(system)


def test_the_frame_of_shared_systems_opens_to_each_of_them(explore):
    page = explore(write(as_yaml(organisation(40))), "--view", "map")
    page.locator("[data-part=slack] text").first.click()
    page.locator("#details a[data-card='system:slack']").click()
    expect(page.locator("#details code").first).to_have_text("slack")


def test_a_called_repository_with_no_card_opens_from_its_badge(explore):
    calls = [loop(name, "web", "", owner="qa", calls=f"acme/{name}/review.yml@v1") for name in ("one", "two")]
    page = explore(write(architecture(*calls)), "--view", "map")
    page.locator("[data-badge][data-link=call] text").click()
    expect(page.locator("#panel h2")).to_have_text("two")
    expect(page.locator("#details li")).to_contain_text(["qa"])
