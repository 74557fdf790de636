"""The map: what it says, and that it stays legible, as SVG and as Mermaid."""

import copy
import random
import re
from dataclasses import replace

import pytest
from companies import chain, company, dense, organisation
from geometry import crossings, lines_through, overlaps
from legibility import measure
from pictures import SVG, Map, words
from support import architecture, load, loop, run

import looparch_diagram as looparch

CALL = "acme/shared/.github/workflows/review.yml@v1"


def drawn(data, name="svg", **options):
    return looparch.render(load(data), name, view="map", icons=False, **options)


def in_repository(name, identifier, observe, act, /, **more):
    home = {"repository": f"https://github.com/acme/{name}", "repositoryId": name, "origin": "workflow"}
    return loop(identifier, observe, act, **home, **more)


def area(name, part, **more):
    home = {"repository": f"https://github.com/acme/{name}", "repositoryId": name}
    return {"id": f"{name}-{part}", "area": part, "sensitive": part == "code", **home, **more}


def acme(*more):
    return architecture(
        in_repository("shared", "tidy", "shared-issues", "shared-issues", agent="Codex"),
        in_repository("app", "review", "app-code", "app-issues", calls=CALL, agent="Claude Code"),
        in_repository("app", "fix", "app-issues", "app-code slack", startedBy="anyone", agent="Claude Code"),
        in_repository("docs", "sync", "docs-code", "site-code"),
        in_repository("site", "watch", "site-code", "site-issues"),
        *more,
        systems=[
            area(name, part) for name in ("shared", "app", "docs", "site") for part in ("code", "issues")
        ],
    )


def held(picture):
    """The words of each system in the frame of shared ones."""
    return {each.get("data-part"): words(each) for each in picture.root.iterfind(".//*[@data-part]")}


def with_writes_between_repositories(data, seed):
    dice, areas = random.Random(seed), [system["id"] for system in data["systems"] if "area" in system]
    for entry in dice.sample(data["loops"], min(6, len(data["loops"]))):
        entry["act"] = list({*entry["act"], dice.choice(areas)})
    return data


def test_each_repository_stands_once_and_lines_join_only_different_cards():
    picture = Map(drawn(acme()))
    groups = [key for kind, key in picture.cards if kind == "group"]
    assert groups == ["acme/shared", "acme/app", "acme/docs", "acme/site"]
    assert [key for kind, key in picture.cards if kind == "system"] == ["slack"]
    assert {*picture.lines} == {
        ("call", "acme/app", "acme/shared"),
        ("act", "acme/app", "slack"),
        ("act", "acme/docs", "acme/site"),
    }
    assert "Called by 1 loop in 1 repository" in words(picture.cards["group", "acme/shared"])


def test_it_opens_with_its_totals_and_agents():
    text = words(Map(drawn(acme())).root)
    assert "5 loops in 4 repositories, run by Claude Code (2) and Codex (1)." in text
    assert "5 AI agent loops ! 2 can change code 1 that anyone can start 1 runs a shared workflow" in text


def test_it_claims_nothing_of_starters_where_no_file_names_them():
    assert "anyone can start" not in drawn(company(10))


def test_every_look_of_a_square_has_a_shape_of_its_own():
    acts = {"sensitive": ["vault"], "write": ["chat"], "read": []}
    loops = [
        {**loop(f"{power}-{who}", "chat", ""), "act": act, "startedBy": who, "name": f"Do {power} for {who}"}
        for power, act in acts.items()
        for who in ("anyone", "members")
    ]
    loops.append(loop("off", "chat", "chat", enabled=False))
    systems = [{"id": "vault", "sensitive": True}, {"id": "chat"}]
    squares = Map(drawn({"id": "demo", "systems": systems, "loops": loops}, group="owner")).squares

    def without_colour(square):
        parts = [part for part in square if part.tag != f"{SVG}title"]
        return tuple((part.tag, part.get("rx"), part.get("width"), part.get("d")) for part in parts)

    assert len({without_colour(square) for square in squares.values()}) == len(loops)
    assert squares["write-anyone"].find(f"{SVG}title").text == "Do write for anyone"


def test_repositories_that_run_the_same_loops_share_a_card_and_one_that_differs_does_not():
    same = [
        in_repository(name, f"{name}-review", "slack", "slack", calls=f"{CALL}.{version}", startedBy=who)
        for version, (name, who) in enumerate([*((name, "members") for name in "abc"), ("d", "anyone")])
    ]
    picture = Map(drawn(acme(*same)))
    assert "3 repositories, 1 loop each" in words(picture.cards["group", "like acme/a"])
    assert ("group", "acme/d") in picture.cards


def test_a_library_that_only_the_folded_repositories_call_takes_no_card():
    busy = [in_repository(f"r{n}", f"r{n}-{m}", "slack", "slack") for n in range(12) for m in range(2)]
    picture = Map(drawn(architecture(*busy, in_repository("small", "one", "slack", "slack", calls=CALL))))
    assert ("group", "acme/shared") not in picture.cards
    assert ("call", "all the others", "acme/shared") in picture.badges


SHAPES = {
    **{
        f"{size} repositories {seed}": (organisation, size, seed)
        for size in (4, 13, 40)
        for seed in (1, 2, 3)
    },
    "300 repositories": (organisation, 300, 1),
    **{f"{size} loops {seed}": (company, size, seed) for size in (2, 30, 70, 200) for seed in (1, 2)},
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("fit", ["screen", "page"])
def test_it_is_tidy_and_legible_and_loses_no_loop(shape, fit):
    make, size, seed = SHAPES[shape]
    data = make(size, seed)
    data = with_writes_between_repositories(data, seed) if make is organisation else data
    picture = Map(drawn(data, fit=fit))
    frames, lines = list(picture.frames.values()), list(picture.lines.values())
    assert (crossings(lines), lines_through(frames, lines, margin=0.5), overlaps(frames)) == (0, 0, 0)
    assert len(picture.squares) + picture.counted == len(data["loops"])
    assert {key for kind, key in picture.cards if kind == "system"} <= {link[2] for link in picture.lines}
    carded = {key for kind, key in picture.cards if kind == "system"} | {*held(picture)}
    assert not {link[2] for link in picture.badges} & carded
    name = float(next(next(iter(picture.cards.values())).iter(f"{SVG}text")).get("font-size"))
    assert fit == "page" or name * min(1920 / picture.width, 1080 / picture.height) >= 16
    assert name * 880 / picture.width >= 12.5


def test_a_loop_more_in_one_repository_leaves_the_other_cards_in_their_order():
    before = organisation(13, 2)
    after = copy.deepcopy(before)
    after["loops"].append({**after["loops"][0], "id": "another"})
    old, new = (Map(drawn(data)).frames for data in (before, after))
    assert list(old) == list(new)
    assert max(abs(old[card].top - new[card].top) for card in old) <= 30


def test_a_filter_says_what_it_leaves_out():
    text = words(Map(drawn(company(30), owner="sre")).root)
    assert re.search(r"Owned by sre: 6 loops of 1 team\. Leaves out the rest\.", text)


def test_a_view_with_no_loop_has_a_map():
    empty = replace(load(acme()), loops=())
    assert all("0 loops" in looparch.render(empty, name, view="map") for name in ("svg", "mermaid"))


@pytest.mark.parametrize(
    "data",
    [lambda: company(70), lambda: organisation(40, 40), organisation],
    ids=["70 loops", "40 repositories", "300 repositories"],
)
def test_mermaid_draws_it_legibly(draw_mermaid, page, data):
    draw_mermaid(drawn(data(), "mermaid"))
    figures = measure(page, page.evaluate("document.body.innerHTML"), "mermaid")
    assert (figures.crossings, figures.lines_through_cards, figures.spilled_texts) == (0, 0, 0)
    assert figures.name_pixels >= 16
    assert figures.page_name_pixels >= 12


@pytest.mark.parametrize("draw_mermaid", ["10", "11", "13"], indirect=True)
def test_every_mermaid_shows_the_signs_and_names_a_link_that_has_no_line(draw_mermaid):
    shown = " ".join(draw_mermaid(drawn(acme(), "mermaid"))["nodes"])
    assert "(◆) fix · ■ review" in shown.casefold()
    assert "acts on site" in shown


def test_mermaid_counts_the_writes_that_it_has_no_room_to_name():
    text = drawn(company(70), "mermaid")
    assert re.search(r"acts on [\w ,]+ and \d more", text)
    assert "…" not in text


def test_the_default_is_the_map_where_mermaid_would_refuse_the_flow():
    assert "totals[" in looparch.render(load(dense(80, links_per_loop=7)), "mermaid")


@pytest.mark.parametrize(
    ("data", "options", "is_map"),
    [
        (lambda: company(81), {}, True),
        (lambda: company(81), {"owner": "sre"}, False),
        (lambda: organisation(3), {}, True),
        (lambda: organisation(3), {"repository": "platform-api"}, False),
        (lambda: organisation(3), {"focus": "platform-api-0"}, False),
    ],
)
def test_the_default_view_of_pictures_and_mermaid(data, options, is_map):
    whole = load(data())
    assert ("data-total=" in looparch.render(whole, "svg", icons=False, **options)) == is_map
    assert ("totals[" in looparch.render(whole, "mermaid", fit="page", **options)) == is_map
    assert '"loop:' in looparch.render(whole, "dot", **options)


def test_eighty_loops_still_get_the_flow():
    assert "totals[" not in looparch.render(load(chain(80)), "mermaid")


def test_a_pinned_flow_stays_the_default():
    load(chain(81))
    assert run("pin", "demo.looparch.yaml").exit_code == 0
    assert "data-loop=" in looparch.render("demo.looparch.yaml", icons=False)


def signs(element):
    """The signs on the squares beneath an element, one for each loop that has any."""
    return [
        sign
        for square in element.findall(".//*[@data-member]")
        for sign in re.findall("[!?]+", words(square))
    ]


def total(picture, about):
    return next(
        words(each) for each in picture.root.iterfind(".//*[@data-total]") if about in each.get("data-total")
    )


def test_the_totals_agree_with_the_squares():
    data = acme(
        in_repository("site", "guess", "slack", "site-code"),
        in_repository("site", "off", "slack", "site-code", enabled=False, startedBy="anyone"),
        in_repository("site", "unsettled", "slack", "slack", trigger="issues"),
        in_repository("site", "gated", "slack", "slack", trigger="issues", startedBy="members"),
        loop("by-hand", "slack", "slack", trigger="issues"),
    )
    data["loops"][-5]["act"] = [{"system": "site-code", "assumed": True}]
    picture = Map(drawn(data))
    assert sorted(signs(picture.root)) == ["!", "!", "!", "?", "?"]
    assert total(picture, "can change") == "! 3 can change code"
    assert total(picture, "anyone") == "1 that anyone can start not known for 2 others"


def test_a_busy_card_names_the_loops_that_matter():
    chores = [in_repository("app", f"chore-{n}", "app-issues", "app-issues") for n in range(30)]
    risky = [in_repository("app", f"push-{n}", "app-issues", "app-code", name=f"Push {n}") for n in range(3)]
    door = in_repository("app", "door", "app-issues", "app-issues", name="Welcome", startedBy="anyone")
    data = acme(*chores, *risky, door)
    picture = Map(drawn(data))
    card = words(picture.cards["group", "acme/app"])
    assert re.search("fix Welcome ! Push 0 ! Push 1 ! Push 2 31 more:", card, re.I)
    assert len(picture.squares) == len(data["loops"])
    assert "(■) Welcome · ◆ Push 0" in drawn(data, "mermaid")


def reading(**reads):
    return (in_repository(name, f"{name}-read", read, f"{name}-issues") for name, read in reads.items())


def test_systems_whose_lines_would_cross_share_a_frame_that_takes_in_a_card_in_its_way():
    picture = Map(drawn(acme(*reading(shared="web wiki", app="web maps", docs="news", site="web wiki"))))
    assert [key for kind, key in picture.cards if kind == "system"] == ["shared systems"]
    assert {link[:2] for link in picture.lines if link[2] == "shared systems"} == {
        ("act", "acme/app"),
        *(("observe", f"acme/{name}") for name in ("shared", "docs", "site")),
    }
    assert list(held(picture)) == ["slack", "web", "wiki", "other reads"]
    assert "Outside systems" in words(picture.root)
    assert "1 loop in app acts on it" in held(picture)["slack"]
    assert "3 loops in 3 repositories observe it" in held(picture)["web"]
    assert "maps and news 2 loops in app and docs observe them" in held(picture)["other reads"].casefold()


def test_a_system_clear_of_the_frame_keeps_its_own_line_in_the_same_column():
    idle = in_repository("team", "more", "web wiki", "")
    picture = Map(drawn(acme(*reading(docs="web wiki", site="web wiki"), idle)))
    assert ("act", "acme/app", "slack") in picture.lines
    assert "Shared systems" in words(picture.cards["system", "shared systems"])
    assert picture.frames["system", "slack"].left == picture.frames["system", "shared systems"].left


def test_a_system_stands_once_and_counts_its_readers_too():
    picture = Map(drawn(acme(*reading(docs="web", site="slack"))))
    assert held(picture)["slack"].endswith("1 loop in app acts on it 1 more observes it")
    assert "Other reads" not in words(picture.root)


def test_loops_with_no_owner_are_not_counted_as_a_team():
    loops = [loop(owner, "web wiki", "", owner=owner) for owner in "abc"]
    assert "3 loops in 3 teams" in held(Map(drawn(architecture(*loops))))["web"]
    assert "4 loops in 4 groups" in held(Map(drawn(architecture(*loops, loop("d", "web wiki", "")))))["web"]


def test_a_map_of_one_card_says_nothing_of_sharing():
    assert "shared" not in words(Map(drawn(company(30), owner="sre")).root)


def test_a_repository_that_another_reads_gets_no_second_card():
    picture = Map(drawn(acme(*reading(docs="app-code", site="app-code"))))
    assert [key for kind, key in picture.cards if kind == "system"] == ["slack", "other reads"]


def test_a_write_into_a_folded_card_names_the_repository():
    same = [in_repository(name, f"{name}-review", "site-code", "", name="Review") for name in "abc"]
    data = acme(*same, in_repository("app", "push", "app-code", "b-code"))
    data["systems"] = [area("b", "code") if each["id"] == "b-code" else each for each in data["systems"]]
    assert "Acts on b: " in drawn(data)
    assert re.search(r"acts on b\b", drawn(data, "mermaid"))


def test_a_loop_that_is_switched_off_runs_no_shared_workflow_and_shares_no_system():
    off = in_repository("docs", "off", "slack", "slack", calls=CALL, enabled=False, owner="writers")
    picture = Map(drawn(acme(off)))
    assert total(picture, "shared workflow") == "1 runs a shared workflow"
    assert ("call", "acme/docs", "acme/shared") not in picture.lines
    assert "0 of 7 systems are shared" in words(Map(drawn(acme(off), group="owner")).root)


def test_the_legend_shows_each_mark_with_a_ring_or_a_question_mark_and_no_other():
    data = acme(in_repository("site", "unsettled", "slack", "site-code", trigger="issues"))
    legend = words(Map(drawn(data)).root).partition("Each mark is a loop:")[2]
    assert "! anyone can start it !? not known who can start it" in legend
    assert "(◆) anyone can start it · ◆? not known" in drawn(data, "mermaid").replace("<br>", " · ")


def test_the_legend_explains_a_dotted_line_with_two_heads():
    data = architecture(*(in_repository(n, n, "web", "wiki", name=n) for n in "abc"))
    for entry in data["loops"]:
        entry["act"] = [{"system": "wiki", "assumed": True}]
    assert words(Map(drawn(data)).root).endswith("is allowed to act on and observe")


def test_a_tall_column_of_systems_takes_no_names_from_the_loops():
    names = [f"{word}-" * 9 + word for word in ("north", "south", "east", "west", "up", "down")]
    loops = [in_repository("app", f"l{n}", "web", " ".join(names), name=f"Chore {n}") for n in range(8)]
    picture = Map(drawn(architecture(*loops, description="A long story. " * 300)))
    assert all(f"Chore {n}" in words(picture.root) for n in range(8))


def test_a_write_to_another_card_goes_round_the_left_where_lines_block_the_right():
    picture = Map(drawn(acme(in_repository("site", "far", "site-code", "shared-code"))))
    line = picture.lines["act", "acme/site", "acme/shared"]
    assert max(x for x, _ in line) <= picture.frames["group", "acme/site"].left
    assert not picture.badges


def test_a_system_that_crosses_nothing_has_a_line_from_each_card_that_it_counts():
    picture = Map(drawn(architecture(*(in_repository(n, f"{n}-{n}", "web", "web", name=n) for n in "abcd"))))
    assert {*picture.lines} == {("act", f"acme/{name}", "web") for name in "abcd"}
    assert "4 loops act on it" in words(picture.cards["system", "web"])


def test_agents_are_named_once_and_a_repository_is_not_taken_for_one():
    both = in_repository("docs", "both", "slack", "slack", agent="Codex, Claude Code")
    unread = in_repository("site", "far", "slack", "slack", agent="far/away", calls="far/away/x.yml@v1")
    text = words(Map(drawn(acme(both, unread))).root)
    assert "run by Claude Code (3), Codex (2) and an unknown agent (1)." in text


def test_a_loop_that_may_write_more_is_not_said_only_to_observe():
    def key(**more):
        return words(Map(drawn(architecture(loop("look", "a", "", **more)))).root)

    assert "only observes" in key()
    assert "only observes" not in key(mayWriteMore=True)
