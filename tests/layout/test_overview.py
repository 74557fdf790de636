"""The overview, and what cards say of the facts that reviewers ask about."""

from xml.etree import ElementTree

import pytest
from companies import company, dense
from pictures import SVG, words
from support import architecture, load, loop

import looparch_diagram as looparch
from looparch_diagram.layout import theme


def drawn(data, **options):
    return ElementTree.fromstring(looparch.render(load(data), icons=False, **options))


def having(root, hook):
    return [group for group in root.iter(f"{SVG}g") if group.get(f"data-{hook}") is not None]


def test_a_link_that_only_some_members_have_says_how_many():
    data = architecture(loop("one", "a", "b", owner="sre"), loop("two", "a", "c", owner="sre"))
    root = drawn(data, view="overview")
    labels = {link.get("data-link-system"): words(link) for link in having(root, "link-group")}
    assert labels == {"a": "", "b": "1 of 2", "c": "1 of 2"}
    assert [row.get("data-member") for row in having(root, "member")] == ["one", "two"]


def test_a_reader_and_a_writer_are_not_one_loop_that_does_both():
    data = architecture(loop("one", "a", "b", owner="sre"), loop("two", "b", "a", owner="sre"))
    assert {words(link) for link in having(drawn(data, view="overview"), "link-group")} == {"1 of 2 acts"}


def test_many_groups_fold_into_a_first_page():
    root = drawn(company(200), view="overview")
    assert [group.get("data-group") for group in having(root, "group")].count("22 other owners") == 1
    assert len(having(root, "system")) == 44


@pytest.mark.parametrize("fit", ["screen", "page"])
def test_what_many_of_the_folded_loops_do_is_a_line(fit):
    links = having(drawn(company(400), view="overview", fit=fit), "link-group")
    of_folded = [link for link in links if "other owners" in link.get("data-link-group")]
    lined = {link.get("data-link-system") for link in of_folded if link.get("data-badge") is None}
    assert lined >= {"chat", "tickets", "monorepo", "wiki"}


def test_a_count_is_on_one_line_with_its_verb():
    cards = having(drawn(dense(300, 50), view="overview"), "system")
    assert {len(list(card.iter(f"{SVG}text"))) for card in cards} == {2}


@pytest.mark.parametrize("view", ["flow", "matrix", "card", "overview"])
def test_a_slide_is_16_by_9_even_for_a_loop_that_only_reads(view):
    root = drawn(architecture(loop("one", "a", "b") | {"act": []}), view=view, fit="slide")
    assert int(root.get("width")) * 9 == int(root.get("height")) * 16


def test_an_assumed_write_is_dotted_with_hollow_heads():
    data = architecture(loop("one", "a", "a"))
    data["loops"][0]["act"] = [{"system": "a", "assumed": True}]
    (link,) = having(drawn(data), "link")
    line, *heads = link.findall(f"{SVG}path")
    assert (link.get("data-assumed"), line.get("stroke-dasharray")) == ("act", theme.ASSUMED_DASH)
    assert sum(head.get("stroke") is not None for head in heads) == 2


def test_like_triggers_share_a_row():
    triggers = ["issues.opened", "issues.edited", {"command": "/fix"}, {"cadence": "daily"}]
    (card,) = having(drawn(architecture(loop("one", "a", "b", trigger=triggers))), "loop")
    assert words(card).endswith("Issue opened or edited On /fix Daily")


def test_a_system_with_no_loop_has_an_overview():
    root = drawn(
        architecture(loop("one", "a", "b"), systems=[{"id": "spare"}]), view="overview", focus="spare"
    )
    assert [card.get("data-system") for card in having(root, "system")] == ["spare"]
