"""What the explorer shows of a company: facts, evidence and the overview."""

import pytest
from browsing import COMPANY, WORKFLOW, choose, go, is_in_sight, lit
from companies import company
from playwright.sync_api import expect
from support import architecture, load, loop, write

from looparch_diagram.analysis.selection import Selection, Selector
from looparch_diagram.sheet.explorer.panels import CardPanels

REPOSITORY = "https://github.com/example-org/app"


def sections(**facts):
    whole = load(architecture(loop("a", "in", "out") | facts))
    return CardPanels(Selector(whole).view(Selection())).loop(whole.loops[0]).sections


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
    write_link["otherSources"] = ["b.yml:9"]
    data = architecture(loop("a", "in", "out", repository=REPOSITORY))
    data["loops"][0]["act"] = [write_link]
    page = explore(write(data))
    for card, other in (("[data-loop=a]", "out"), ("[data-system=out]", "a")):
        choose(page, card)
        item = page.locator("#panel [data-access=act]")
        expect(item).to_have_text(f"{other} Assumed pushes <b> a.yml:7 b.yml:9")
        expect(item.locator("a[target]").first).to_have_attribute("href", f"{REPOSITORY}/blob/HEAD/a.yml#L7")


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
    expect(page.locator("#panel h2")).to_contain_text(folded["name"])
    assert page.locator("#selected").get_attribute("d")


def test_a_line_of_the_overview_lights_the_rows_that_have_it(explore):
    page = explore(_teams(), "--view", "overview")
    page.locator("[data-link-group='red & co'][data-link-system=y] path").last.click()
    assert lit(page) == [["a", "y"], 1]


def test_a_rows_focus_ring_stays_clear_of_its_neighbours(explore):
    page = explore(_teams(), "--view", "overview")
    page.keyboard.press("Tab")
    page.locator("[data-member=a]").focus()
    ring, below = page.locator("#focused").bounding_box(), page.locator("[data-member=b] text").first
    text = below.bounding_box()
    assert ring["height"] > 0 and ring["y"] + ring["height"] < text["y"] + text["height"] / 4


def test_namesakes_are_told_apart_by_their_repositories(explore):
    for name in ("app", "web"):
        write(WORKFLOW, f"{name}/.github/workflows/review.yml")
    page = explore(write({"id": "demo", "include": ["app", "web"]}), "--view", "flow", address="q=review")
    expect(page.locator("#matches [data-kind=loop]")).to_have_text(["Review (app)", "Review (web)"])
    go(page, "card=system:web-issues")
    expect(page.locator("#panel [data-access=act] > a")).to_have_text("Review (web)")


def test_a_warning_shows_its_code_as_code(explore):
    repository = {"id": "repo", "repository": REPOSITORY}
    data = architecture(loop("loud", "repo", "repo", trigger="push"), systems=[repository])
    warning = explore(write(data), address="card=loop:loud").locator("#panel .warning")
    assert "`" not in warning.text_content()
    assert "loud" in warning.locator("code").all_text_contents()


def test_a_workflow_that_could_not_be_read_is_said(explore):
    write(WORKFLOW, "app/.github/workflows/review.yml")
    expect(explore("app").locator("#unread")).to_be_hidden()
    write(WORKFLOW + "  : [", "app/.github/workflows/slip.yml")
    page = explore("app", "--theme", "dark")
    stage, message = (page.locator(name).bounding_box() for name in ("#stage", "#unread"))
    assert stage["y"] + stage["height"] <= message["y"]
    page.get_by_text("1 place could not be read").click()
    expect(page.locator("#unread li")).to_be_visible()
    expect(page.locator("#unread li")).to_contain_text(".github/workflows/slip.yml:")
