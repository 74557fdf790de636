"""The explorer shows the exposures that the command gives, and lights them in their own direction."""

import json
import re
import shutil
from html import unescape
from itertools import pairwise

import pytest
from browsing import ARROWS, COMPANY, go, is_in_sight, lit
from playwright.sync_api import expect
from support import SAMPLES, architecture, loop, run, write

import looparch_diagram as looparch

REFUNDS = "card=way:write:issue-refunds:payments"
INBOX, PROD = {"id": "inbox", "untrusted": True}, {"id": "prod", "sensitive": True}


def _exposed():
    loops = [
        loop("read", "inbox", "notes", owner="docs"),
        loop("ship", "notes wiki", "prod", owner="sre"),
        loop("gated", "inbox", "prod", approval="a lead", owner="ops"),
        loop("apart", "wiki", "notes", owner="apart"),
    ]
    return write(architecture(*loops, systems=[INBOX, PROD]))


def _many(loops, targets):
    systems = [{"id": f"s{n}", "sensitive": True} for n in range(targets)]
    writes = " ".join(system["id"] for system in systems)
    return write(
        architecture(*(loop(f"l{n}", "inbox", writes) for n in range(loops)), systems=[INBOX, *systems])
    )


def test_every_line_of_the_command_is_in_the_panel(explore):
    loops = [
        loop("short", "inbox", "prod", approval="a lead", startedBy="members"),
        loop("relay", "inbox prod", "notes"),
        loop("either", "inbox notes", "prod inbox", startedBy="members"),
        loop("open", "notes", "queue", startedBy="anyone"),
        loop("last", "queue", "prod"),
    ]
    data = architecture(*loops, systems=[INBOX, PROD])
    data["loops"][-1]["act"] = [{"system": "prod", "how": "deploys", "assumed": True}]
    source = write(data)
    entries = re.findall(r"(?m)^  (\S.*)\n((?:    .*\n)+)", run("exposure", source).stdout)
    page = explore(source, address="show=exposure")
    expect(page.locator("#matches a")).to_have_text([headline for headline, _ in entries])
    assert len(entries) >= 4
    for place, (_, lines) in enumerate(entries):
        page.locator("#matches a").nth(place).click()
        shown = page.locator("#details").text_content()
        for line in lines.splitlines():
            assert re.sub(r" \([^(]*yaml:\d+\)$", "", line[15:]) in shown


@pytest.mark.parametrize("view", ["flow", "matrix"])
def test_both_ways_are_lit_in_their_own_direction(explore, view):
    found = json.loads(run("exposure", COMPANY, "-f", "json").stdout)
    page = explore(COMPANY, "--view", "flow")
    for each in (each for each in found if each["kind"] == "write"):
        go(page, f"view={view}&card=way:write:{each['loop']}:{each['system']}")
        steps = {" > ".join(step) for way in (each["path"], each["worseWay"] or []) for step in pairwise(way)}
        assert page.evaluate(ARROWS) == sorted(steps)
    go(page, f"{REFUNDS}&view={view}&show=exposure")
    arrows = page.evaluate(ARROWS)
    assert {"helpdesk > issue-refunds", "chat > issue-refunds"} <= {*arrows}
    assert "issue-refunds > chat" not in arrows
    # The cell for the write to the chat is not the trigger from it.
    assert view == "flow" or lit(page)[1] == 2 * len(arrows) - 1


def test_the_search_finds_the_direct_way_and_the_longer_one(explore):
    page = explore(COMPANY, "--view", "flow", address="show=exposure")
    for typed in ("Helpdesk → Issue Refunds → Payments observes", "escalate started /refund"):
        page.get_by_role("searchbox").fill(typed)
        expect(page.locator("#matches")).to_contain_text("Issue Refunds can write to Payments")


def test_a_contracts_gate_and_unknown_starters_are_said(explore):
    shutil.copytree(SAMPLES / "governed", ".", dirs_exist_ok=True)
    governed = next(
        each for each in looparch.load("governed.looparch.yaml").loops if each.id == "repair-tests"
    )
    marks = [{"id": governed.observe[0], "untrusted": True}, {"id": governed.act[0], "sensitive": True}]
    source = write({"id": "all", "include": ["governed.looparch.yaml"], "amend": {"systems": marks}})
    panel = explore(source, address=f"card=way:write:repair-tests:{governed.act[0]}").locator("#panel")
    expect(panel).to_contain_text(f"{governed.attached_contract.review_gates[-1]}, at {governed.name}")
    expect(panel).to_contain_text("who starts it is not known")


def test_the_ways_can_be_lit_together_and_alone(explore):
    page = explore(_exposed())
    page.get_by_role("button", name="2 exposures").click()
    expect(page.locator("#matches a")).to_have_text(["ship can write to prod", "gated can write to prod"])
    assert lit(page) == [["gated", "inbox", "notes", "prod", "read", "ship"], 6]
    page.locator("#matches a").first.click()
    assert lit(page) == [["inbox", "notes", "prod", "read", "ship"], 4]
    expect(page.locator("#panel li > a")).to_have_text(["inbox", "read", "notes", "ship", "prod"])
    page.get_by_label("Filter by owner").select_option("ops")
    expect(page.locator("#matches a")).to_have_text(["gated can write to prod"])


def test_a_leak_lights_all_that_is_read_on_its_way(explore):
    loops = loop("a", "inbox prod", "notes"), loop("b", "notes crm wiki", "inbox")
    source = write(architecture(*loops, systems=[INBOX, PROD, {"id": "crm", "sensitive": True}]))
    page = explore(source, address="card=way:leak:b:inbox")
    assert page.evaluate(ARROWS) == [
        "a > notes",
        "b > inbox",
        "crm > b",
        "inbox > a",
        "notes > b",
        "prod > a",
    ]


def test_a_filtered_explorer_lists_the_ways_through_its_loops(explore):
    page = explore(_exposed(), "--owner", "docs", address="show=exposure")
    expect(page.locator("#matches a")).to_have_text(["ship can write to prod"])
    page.locator("#matches a").click()
    assert page.evaluate(ARROWS) == ["inbox > read", "read > notes"]
    assert 'data-show="exposure"' not in looparch.render(_exposed(), "html", owner="apart")


@pytest.mark.parametrize("opener", ["explore", "explore_by_touch"])
def test_the_chosen_exposure_stays_marked_and_in_view(request, opener):
    page = request.getfixturevalue(opener)(_many(7, 10), address="show=exposure")
    chosen = page.locator("#matches a").nth(50)
    chosen.click()
    page.keyboard.press("Escape")
    expect(page.locator("#matches [aria-current]")).to_have_text(chosen.text_content())
    expect(chosen).to_be_focused()
    assert is_in_sight(page, "#matches [aria-current]")


def test_a_long_list_says_what_it_leaves_out():
    html = unescape(looparch.render(_many(10, 21), "html"))
    assert ("210 exposures" in html, "Only 200 are here" in html) == (True, True)
    assert len(re.findall('data-panel="way:', html)) == 200
