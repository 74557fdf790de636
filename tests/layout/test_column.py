"""A repository's picture: its column of loops or groups, their lines, and its subtitle."""

import random
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pictures import SVG, Picture, words
from support import load, loop, run, write

import looparch_diagram as looparch
from looparch_diagram.layout.theme import PALETTES
from looparch_diagram.model.architecture import Unread

AREAS = {"code": "code", "issues": "issues", "pulls": "pull-requests", "ci": "ci", "docs": "whole"}
NAMES = {"code": "Code", "issues": "Issues", "pulls": "Pull requests", "docs": "acme/docs"}
CALLEE = "acme/shared/.github/workflows/review.yml"


def workflow(name, observe, act, **keys):
    """`act` is a string of ids, or maps each id to its deeds, or to `None` if the write is assumed."""
    entry = loop(name, observe, act if isinstance(act, str) else "")
    if not isinstance(act, str):
        entry["act"] = [
            {"system": key} | ({"does": does} if does else {"assumed": True}) for key, does in act.items()
        ]
    return entry | {"origin": "workflow", "agent": "Codex", "repositoryId": "app"} | keys


def repository(*loops, **keys):
    return load(declared(*loops, **keys))


def declared(*loops, sensitive=("code", "docs")):
    used = {
        each if isinstance(each, str) else each["system"]
        for one in loops
        for each in one["observe"] + one["act"]
    }
    systems = [
        {"id": key, "name": NAMES.get(key, key), "sensitive": key in sensitive}
        | ({"area": AREAS[key]} if key in AREAS else {})
        | ({"repositoryId": "app"} if key in AREAS.keys() - {"docs"} else {})
        for key in sorted(used)
    ]
    return {"id": "app", "systems": systems, "loops": list(loops)}


def picture(*loops, **options):
    return Picture(looparch.render(repository(*loops), **options))


def subtitle(whole):
    return ElementTree.fromstring(looparch.render(whole)).find(f"{SVG}desc").text


@pytest.mark.parametrize("seed", range(40))
def test_every_write_is_a_line_no_card_floats_and_at_most_one_pair_crosses_on_a_side(seed):
    chance = random.Random(seed)
    ids = ["code", "issues", "pulls", "ci", *"abcdefgh"][: chance.randint(3, 12)]

    def some(least, most):
        return " ".join(chance.sample(ids, chance.randint(least, min(most, len(ids)))))

    whole = repository(*(workflow(f"l{n}", some(1, 6), some(0, 3)) for n in range(chance.randint(1, 12))))
    drawn = Picture(
        looparch.render(whole, fit=chance.choice(["page", "screen"]), icons=chance.random() < 0.7)
    )
    drawn.assert_tidy()
    assert {link[:2] for link in drawn.links} == {
        (each.id, key) for each in whole.loops for key in each.observe + each.act
    }
    assert len(drawn.links) == len(set(drawn.links))
    assert {link[2] for link in drawn.badges} <= {"observe"}
    assert {("loop", link[0]) for link in drawn.lines} | {("system", link[1]) for link in drawn.lines} == set(
        drawn.cards
    )
    assert len({frame.left for (kind, _), frame in drawn.frames.items() if kind == "loop"}) == 1
    assert drawn.crossings <= 2
    assert drawn.page_name_pixels >= 12


def test_a_few_links_are_all_lines_to_their_own_cards():
    drawn = picture(workflow("fix", "code issues web", "code issues"), workflow("sort", "issues", "issues"))
    assert not drawn.badges
    assert not any(drawn.shared.values())


def test_only_the_systems_that_tangle_share_a_card():
    loops = [workflow(f"l{n}", "code", "code issues pulls") for n in range(4)]
    drawn = picture(*loops, workflow("tell", "code", "chat"))
    (listed,) = drawn.shared["list"]
    assert {key for (_, key), frame in drawn.frames.items() if listed.holds(frame)} == {"issues", "pulls"}
    assert drawn.crossings == 0


def test_in_drawio_a_list_holds_its_systems_and_their_lines_are_joined_to_it():
    loops = [workflow(f"l{n}", "code web", "code issues pulls") for n in range(4)]
    objects = list(ElementTree.fromstring(looparch.render(repository(*loops), "drawio")).iter("object"))
    # A card goes before its words, which have the same tooltip.
    objects.reverse()
    ids = {each.get("tooltip"): each.get("id") for each in objects}
    cells = {each.get("tooltip"): each.find("mxCell") for each in objects}

    def ends(link):
        return {cells[link].get("source"), cells[link].get("target")}

    (listed,) = {cells[name].get("parent") for name in ("Issues", "Pull requests")}
    for name in (f"l{n}" for n in range(4)):
        assert ends(f"{name} acts on Issues") == ends(f"{name} acts on Pull requests") == {ids[name], listed}
        assert ends(f"{name} observes and acts on Code") == {ids[name], ids["Code"]}
        assert cells["web"].get("parent") in ends(f"{name} observes web")


def test_lines_all_gives_each_link_a_line_of_its_own():
    drawn = picture(*(workflow(f"l{n}", "web code", "code issues pulls") for n in range(4)), lines="all")
    assert len({tuple(points) for points in drawn.lines.values()}) == 16


def test_a_read_with_no_line_of_its_own_is_counted_or_named():
    loops = [
        workflow(f"l{n}", "code web" + " wiki" * (n == 0), "code" if n == 1 else "issues") for n in range(6)
    ]
    drawn = picture(*loops)
    assert words(drawn.cards["system", "code"]).endswith("Read by all loops")
    assert words(drawn.cards["system", "web"]).endswith("all loops")
    assert words(drawn.cards["loop", "l0"]).endswith("Observes wiki")
    assert all(drawn.shared["shelf"][0].holds(drawn.frames["system", key]) for key in ("web", "wiki"))


def test_a_loops_card_says_which_systems_of_a_list_its_line_is_for():
    loops = [workflow(f"l{n}", "code", "code issues pulls") for n in range(4)]
    drawn = picture(*loops, workflow("read", "pulls", ""), icons=False)
    assert drawn.shared["list"][0].holds(drawn.frames["system", "pulls"])
    assert words(drawn.cards["loop", "read"]).endswith("Observes Pull requests")
    assert words(drawn.cards["loop", "l0"]).endswith("Writes to Code, Issues and Pull requests")


def test_a_filter_does_not_make_some_readers_all_or_an_actuator_a_sensor():
    loops = [workflow(f"l{n}", "code web ci wiki", "issues" if n else "code", owner="a") for n in range(4)]
    drawn = picture(*loops, workflow("other", "chat", "wiki", owner="b"), owner="a", icons=False)
    assert words(drawn.cards["system", "code"]).endswith("Read by 4 loops")
    assert "Sensors ci 4 loops web 4 loops Sensor + actuator wiki" in drawn.text


@pytest.mark.parametrize("direction", ["LR", "TB"])
def test_an_assumed_write_is_named_when_a_filter_leaves_its_system_out(direction):
    fix = workflow("fix", "code", {"issues": None})
    drawn = picture(fix, focus="system:code", direction=direction)
    assert words(drawn.cards["loop", "fix"]).endswith("Can write to Issues")


def test_a_diff_names_each_change_to_a_shelved_system_and_leaves_the_shelfs_line_plain():
    reads = {"old": ["wiki"] * 4, "new": ["wiki", "wiki", "wiki", "x"]}
    for name, each in reads.items():
        loops = (workflow(f"l{n}", f"code ci web {key}", "issues", prompt=name) for n, key in enumerate(each))
        write(declared(*loops), f"{name}.yaml")
    assert run("diff", "old.yaml", "new.yaml", "--picture", "diff.svg", "--no-icons").exit_code == 0
    drawn = Picture(Path("diff.svg").read_text())
    assert "wiki (removed) , x (added)" in words(drawn.cards["loop", "l3"])
    assert words(drawn.cards["system", "wiki"]) == "wiki 3 loops"
    assert words(drawn.cards["system", "x"]) == "x Added"
    lines = (each for each in drawn.root.iter() if each.get("data-link") == "observe")
    assert len({line.find(f"{SVG}path").get("stroke") for line in lines}) == 1


def test_the_shelfs_line_is_that_of_the_loops_that_run():
    reads = [{"system": key, "assumed": True} for key in "xyz"]
    running = workflow("b", "", "code") | {"observe": reads}
    text = picture(workflow("a", "x y z", "code", enabled=False), running).text
    assert "Allowed to observe" in text


def test_a_loop_that_is_off_stands_last():
    drawn = picture(workflow("a", "code", "code", enabled=False), workflow("b", "code", "code"))
    assert drawn.frames["loop", "a"].top > drawn.frames["loop", "b"].top
    assert drawn.text.count("Switched off") == 2, "on its card, and for its grey line in the legend"


@pytest.mark.parametrize(
    ("act", "said"),
    [
        ({"issues": ["comments"], "pulls": ["comments"]}, "Comments on issues and pull requests"),
        ({"issues": ["comments", "labels", "removes labels"]}, "Labels and comments on issues"),
        ({"pulls": ["merges", "opens pull requests"]}, "Opens and merges pull requests"),
        ({"issues": ["closes"], "code": ["pushes commits"]}, "Pushes commits Closes issues"),
        ({"pulls": ["reviews", "dismisses reviews"]}, "Dismisses reviews, reviews pull requests"),
        ({"docs": ["pushes commits"]}, "Pushes commits to docs"),
        ({"chat": ["sends messages"], "issues": None}, "Sends messages to chat Can write to Issues"),
    ],
)
def test_a_workflows_writes_are_sentences(act, said):
    assert words(picture(workflow("fix", "code", act), icons=False).cards["loop", "fix"]).endswith(
        f"Manual {said}"
    )


@pytest.mark.parametrize(
    ("deed", "is_red"),
    [("comments", False), ("opens issues", False), ("pushes commits", True), ("starts workflows", True)],
)
def test_only_work_on_another_repositorys_threads_is_harmless(deed, is_red):
    card = picture(workflow("fix", "code", {"docs": [deed]})).cards["loop", "fix"]
    (row,) = (text for text in card.iter(f"{SVG}text") if text.text.endswith("docs"))
    assert (row.get("fill") == PALETTES["light"]["sensitive"]) == is_red


@pytest.mark.parametrize(
    ("triggers", "said"),
    [
        (
            [f"discussion.{each}" for each in ("created", "edited", "answered")],
            "Discussion created or updated",
        ),
        (
            [{"event": f"issues.{each}", "only": "with the label bug"} for each in ("labeled", "opened")],
            "Issue labeled or opened (with the label bug)",
        ),
    ],
)
def test_a_folded_trigger_keeps_its_meaning(triggers, said):
    assert said in words(picture(workflow("fix", "code", "code", trigger=triggers)).cards["loop", "fix"])


@pytest.mark.parametrize(
    ("keys", "place"),
    [
        ({"trigger": "issues", "calls": f"{CALLEE}@v1"}, "depends on the shared workflow"),
        ({"trigger": "issues", "calls": "acme/shared/review@v1"}, "is not known"),
        ({"trigger": "workflow_call"}, "depends on its callers"),
        ({"trigger": "workflow_run.completed"}, "depends on the earlier run"),
    ],
)
def test_unknown_starters_are_said_with_where_the_answer_lies(keys, place):
    card = picture(workflow("fix", "code", "issues", **keys)).cards["loop", "fix"]
    assert f"Who can start it {place}" in words(card)
    assert any("Who can start it is not known" in title.text for title in card.iter(f"{SVG}title"))


MEMBERS, ANYONE = ({"trigger": "issues", "startedBy": who} for who in ("members", "anyone"))


@pytest.mark.parametrize(
    ("loops", "said"),
    [
        ([("issues", {})], "1 AI agent loop: it cannot change code."),
        ([("issues", {"mayWriteMore": True})], "1 AI agent loop."),
        ([("ci", {})], "1 AI agent loop."),
        ([("code", MEMBERS)], "1 AI agent loop: it can change code, and only members can start it."),
        (
            [("code", {"trigger": "issues"}), ("issues", ANYONE)],
            "1 can change code, and anyone can start l1.",
        ),
        ([("code", MEMBERS), ("issues", ANYONE)], "1 can change code, and only members can start that one."),
        (
            [("code", MEMBERS), ("issues", ANYONE | {"mayWriteMore": True})],
            "1 can change code, and anyone can start l1.",
        ),
        (
            [("code", ANYONE), ("code", MEMBERS), ("issues", ANYONE)],
            "2 can change code, and anyone can start 1 of those.",
        ),
        (
            [("code", ANYONE), ("docs", ANYONE)],
            "1 can change code here, 1 can write to acme/docs, and anyone can start both.",
        ),
        (
            [("code", {}), ("code", ANYONE | {"enabled": False})],
            "2 AI agent loops, 1 switched off: 1 can change code.",
        ),
    ],
)
def test_the_subtitle_says_what_to_look_at_first_and_comforts_only_with_proof(loops, said):
    whole = repository(*(workflow(f"l{n}", "code", act, **keys) for n, (act, keys) in enumerate(loops)))
    assert subtitle(whole).endswith(said)


def test_code_that_is_not_marked_sensitive_can_still_be_changed():
    assert subtitle(repository(workflow("fix", "code", "code"), sensitive=())) == "1 AI agent loop."


def test_the_subtitle_names_what_was_not_read():
    whole = repository(workflow("fix", "code", "issues", source="a.yml:3", calls=f"{CALLEE}@v1"))
    called, broken = (
        Unread(source="a.yml:9", reason=f"`{CALLEE}` is elsewhere.", repository_id="app"),
        "It is broken.",
    )
    assert subtitle(replace(whole, unread=(called,))) == "1 AI agent loop. Not shown: steps from acme/shared."
    assert subtitle(replace(whole, unread=(replace(called, reason=broken),))).endswith(
        "Not read in full: a.yml."
    )
    assert subtitle(replace(whole, unread=(called, Unread(source="b.yml:1", reason=broken)))).endswith(
        "2 files."
    )


def groups(*loops):
    root = ElementTree.fromstring(looparch.render(repository(*loops), group="writes"))
    return {group.get("data-group"): group for group in root.iter() if group.get("data-group")}


def members(group):
    return [row.get("data-member") for row in group.iter() if row.get("data-member")]


def test_groups_go_by_the_most_serious_write():
    writes = ["code issues", "code pulls", "pulls issues", "pulls", "issues", "chat", "docs", ""]
    found = groups(*(workflow(f"l{n}", "ci", act) for n, act in enumerate(writes)))
    assert {name: members(group) for name, group in found.items()} == {
        "Changing code": ["l0", "l1"],
        "Working on pull requests": ["l2", "l3"],
        "Working on issues": ["l4"],
        "Writing elsewhere": ["l5"],
        "Writing to acme/docs": ["l6"],
        "Only observing": ["l7"],
    }


def test_a_loop_that_may_write_more_is_not_only_observing():
    assert set(groups(workflow("a", "code", "", mayWriteMore=True))) == {"No write found"}
    whole = repository(workflow("a", "code", "", mayWriteMore=True))
    assert 'data-group="No write found"' in looparch.render(whole, view="map", group="writes")


def test_a_group_counts_a_loop_that_is_off_as_neither_open_nor_started():
    loops = [workflow(f"l{n}", "code", "issues", enabled=n > 1, **ANYONE if n < 2 else {}) for n in range(21)]
    said = words(groups(*loops)["Working on issues"])
    assert said.endswith("19 by hand 2 switched off")
    assert "Anyone" not in said


def test_of_many_loops_those_that_matter_are_named_and_the_rest_are_counted():
    loops = [workflow(f"d{n}", "code", {"issues": ["comments"]}, trigger="30 6,18 * * *") for n in range(20)]
    loops += [
        workflow("open", "code", "issues", **ANYONE),
        workflow("doubt", "code", "issues", trigger="issues"),
    ]
    loops += [
        workflow(f"fix{n}", "code", {"code": ["pushes commits"]}, trigger="30 6,18 * * *") for n in range(2)
    ]
    found = groups(*loops)
    assert words(found["Changing code"]).endswith("fix0 Daily fix1 Daily")
    assert members(found["Working on issues"]) == ["open"]
    assert words(found["Working on issues"]).endswith(
        "20 more on a schedule 1 more on an event 1 of those may have more access"
    )
