"""What the explorer shows of a company: facts, evidence, the overview and the ways of exposure."""

import re
from html import unescape

import pytest
from browsing import COMPANY, choose, go, is_in_sight, lit
from companies import company
from playwright.sync_api import expect
from support import architecture, load, loop, write

import looparch_diagram as looparch
from looparch_diagram.analysis.selection import Selection, Selector
from looparch_diagram.sheet.explorer.panels import card_panels

REPOSITORY = "https://github.com/example-org/app"


def sections(**facts):
    whole = load(architecture(loop("a", "in", "out") | facts))
    return card_panels(Selector(whole).view(Selection()))[0].sections


def test_a_panel_has_only_the_facts_that_are_known():
    assert [heading for heading, items in sections().items() if items] == ["Triggers", "Observes", "Acts on"]
    assert [item.text for item in sections(tools=[])["Tools"]] == ["No tools"]
    assert [item.text for item in sections(unknown=["Its prompt is built."])["Not known"]] == [
        "Its prompt is built."
    ]


@pytest.mark.parametrize(
    ("source", "repository", "address"),
    [
        ("agents/a.py:12", REPOSITORY, f"{REPOSITORY}/blob/HEAD/agents/a.py#L12"),
        ("./a b#?.py:1", "git@github.com:example-org/app.git", f"{REPOSITORY}/blob/HEAD/a%20b%23%3F.py#L1"),
        ("docs/a.md:3", f"{REPOSITORY}/", f"{REPOSITORY}/blob/HEAD/docs/a.md?plain=1#L3"),
        ("a.py", f"{REPOSITORY}.git", f"{REPOSITORY}/blob/HEAD/a.py"),
        ("https://wiki.example/a", None, "https://wiki.example/a"),
        ("a.py:12", None, None),
        ("../../other/a.py:12", REPOSITORY, None),
        ("/etc/a.py:12", REPOSITORY, None),
        ("ask the team", REPOSITORY, None),
        ("javascript:alert(1)", REPOSITORY, None),
        ("a.py:12", "ftp://files.example/app", None),
    ],
)
def test_a_source_is_a_link_only_where_its_address_is_known(source, repository, address):
    facts = {"source": source} | ({"repository": repository} if repository else {})
    (item,) = sections(**facts)["Defined in"]
    assert (item.text, item.href) == (source, address)


def test_both_ends_of_a_link_show_its_evidence(explore):
    write_link = {"system": "out", "how": "pushes <b>", "source": "a.yml:7", "assumed": True}
    data = architecture(loop("a", "in", "out", repository=REPOSITORY))
    data["loops"][0]["act"] = [write_link]
    page = explore(write(data))
    for card, other in (("[data-loop=a]", "out"), ("[data-system=out]", "a")):
        choose(page, card)
        item = page.locator("#panel [data-access=act]")
        expect(item).to_have_text(f"{other} Assumed pushes <b> a.yml:7")
        expect(item.locator("a[target]")).to_have_attribute("href", f"{REPOSITORY}/blob/HEAD/a.yml#L7")


def test_the_facts_of_a_company_show_and_filter(explore):
    page = explore(COMPANY, "--view", "flow", address="card=loop:issue-refunds")
    for text in (
        "Only members can start it",
        "Approval: the finance lead",
        "On /refund",
        "refunds up to $200",
    ):
        expect(page.locator("#panel")).to_contain_text(text)
    loops = page.locator("#matches [data-kind=loop]")
    page.get_by_label("Filter by owner").select_option("support")
    page.get_by_label("Filter by fact").select_option("Anyone can start it")
    expect(loops).to_have_text(["Sort Tickets"])
    go(page, "trigger=Command")
    assert lit(page)[0] == ["chat", "helpdesk", "issue-refunds", "payments"]


def test_a_tag_keeps_the_loops_that_have_it_and_those_of_systems_that_have_it(explore):
    loops = loop("own", "a", "b", tags=["pii"]), loop("linked", "a", "crm"), loop("neither", "a", "c")
    page = explore(write(architecture(*loops, systems=[{"id": "crm", "tags": ["pii"]}])), address="tag=pii")
    assert lit(page)[0] == ["a", "b", "crm", "linked", "own"]


def _teams():
    loops = [
        loop("a", "x", "y", owner="red & co"),
        loop("b", "x", "z", owner="red & co"),
        loop("c", "y", "z", owner="blue"),
    ]
    return write(architecture(*loops))


def test_a_group_opens_to_its_loops(explore_by_touch):
    page = explore_by_touch(_teams(), "--view", "overview")
    page.locator("[data-group='red & co'] > text").first.tap()
    expect(page.locator("#panel h2")).to_have_text("red & co")
    page.reload()
    expect(page.locator("#panel a[data-card^=loop]")).to_have_text(["a", "b"])
    expect(page.locator("#panel [data-linked='system:y']")).to_have_text("y 1 of 2: a")
    assert lit(page) == [["a", "b", "x", "y", "z"], 3]
    page.get_by_role("button", name="Show these loops in the flow").tap()
    assert lit(page) == [["a", "b", "x", "y", "z"], 4]
    assert is_in_sight(page, "[data-loop=a]") and is_in_sight(page, "[data-loop=b]")


def test_the_overview_lights_only_the_members_that_have_a_link(explore):
    page = explore(_teams(), "--view", "overview")
    page.locator("[data-member=a]").click()
    expect(page.locator("#panel h2")).to_have_text("a")
    assert lit(page) == [["a", "x", "y"], 2]
    expect(page.locator("#lit-lines")).to_contain_text("1 of 2")
    choose(page, "[data-system=z]")
    assert lit(page) == [["b", "c", "z"], 2]


def test_a_loop_that_is_folded_away_is_still_found(explore):
    page = explore(write(company(150)), "--view", "overview")
    shown = page.locator("[data-member]").evaluate_all("(rows) => rows.map((row) => row.dataset.member)")
    folded = next(entry for entry in company(150)["loops"] if entry["id"] not in shown)
    go(page, f"card=loop:{folded['id']}")
    expect(page.locator("#panel h2")).to_have_text(folded["name"])
    assert page.locator("#selected").get_attribute("d")


def _exposed():
    systems = [{"id": "web", "untrusted": True}, {"id": "prod", "sensitive": True}]
    loops = [
        loop("read", "web", "notes"),
        loop("ship", "notes wiki", "prod", owner="sre"),
        loop("gated", "web", "prod", approval="a lead", owner="ops"),
        loop("apart", "wiki", "notes"),
    ]
    return write(architecture(*loops, systems=systems))


def test_the_ways_of_exposure_can_be_lit_together_and_alone(explore):
    page = explore(_exposed())
    page.get_by_role("button", name="2 exposures").click()
    expect(page.locator("#matches a")).to_have_text(["ship can write to prod", "gated can write to prod"])
    assert lit(page) == [["gated", "notes", "prod", "read", "ship", "web"], 6]
    page.locator("#matches a").first.click()
    assert lit(page) == [["notes", "prod", "read", "ship", "web"], 4]
    expect(page.locator("#panel .facts")).to_have_text("No approval")
    expect(page.locator("#panel li > a")).to_have_text(["web", "read", "notes", "ship", "prod"])
    page.get_by_label("Filter by owner").select_option("ops")
    expect(page.locator("#matches a")).to_have_text(["gated can write to prod"])


def test_a_leak_lights_what_is_read(explore):
    systems = [{"id": "web", "untrusted": True}, {"id": "crm", "sensitive": True}]
    page = explore(
        write(architecture(loop("a", "web crm wiki", "web"), systems=systems)), address="show=exposure"
    )
    expect(page.locator("#matches a")).to_have_text(["a could leak crm to web"])
    assert lit(page) == [["a", "crm", "web"], 2]


def test_a_filtered_explorer_lists_no_ways_and_a_long_list_says_what_it_leaves_out():
    assert 'data-show="exposure"' not in looparch.render(_exposed(), "html", owner="sre")
    systems = [{"id": "web", "untrusted": True}, *({"id": f"s{n}", "sensitive": True} for n in range(21))]
    loops = [loop(f"l{n}", "web", " ".join(system["id"] for system in systems[1:])) for n in range(10)]
    html = unescape(looparch.render(write(architecture(*loops, systems=systems)), "html"))
    assert ("210 exposures" in html, "Only 200 are here" in html) == (True, True)
    assert len(re.findall('data-panel="way:', html)) == 200
