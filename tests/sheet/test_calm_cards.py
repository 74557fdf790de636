"""What a card says, and what it leaves to its tooltips."""

import random
from dataclasses import replace
from xml.etree import ElementTree

import pytest
import support
from pictures import SVG, Picture, words
from support import load, loop

import looparch_diagram as looparch
from looparch_diagram.model.architecture import Unread

READ = {"origin": "workflow", "agent": "PR-Agent"}
FILTER = "without the label later, without the label junk"


def architecture(*loops, systems=()):
    """With every system that these tests use, since a link here may be more than an id."""
    data = support.architecture(loop("all", "a b c d e f g", "code chat"), systems=list(systems))
    used = {
        each["system"] if isinstance(each, dict) else each
        for entry in loops
        for each in entry["observe"] + entry["act"]
    }
    return data | {"loops": list(loops), "systems": [each for each in data["systems"] if each["id"] in used]}


def picture(*loops, systems=(), **options):
    return Picture(looparch.render(load(architecture(*loops, systems=list(systems))), **options))


def card(**keys):
    return picture(loop("fix", "a", "b") | keys, icons=False).cards["loop", "fix"]


def rows(element):
    return [text.text for text in element.iter(f"{SVG}text")]


def tooltips(element):
    return " ".join(title.text for title in element.iter(f"{SVG}title"))


def glyphs(element):
    return [
        use.get("{http://www.w3.org/1999/xlink}href").split("-", 2)[-1] for use in element.iter(f"{SVG}use")
    ]


def legend(root):
    """Its rows from the top, each a list of labels."""
    *_, foot = root.findall(f"{SVG}g")
    found = {}
    for entry in foot.findall(f"{SVG}g"):
        found.setdefault(entry.get("transform").split()[-1], []).append(rows(entry)[-1])
    return list(found.values())


def test_a_filtered_trigger_stands_once_and_its_words_are_the_tooltip():
    events = ["pull_request.opened", "pull_request_target.opened"]
    triggers = [{"event": each, "system": "a", "only": FILTER} for each in events]
    triggers[0]["membersOnly"] = True
    drawn = card(**READ, trigger=triggers)
    assert rows(drawn)[1:] == ["PR-Agent", "Pull request opened", "Who can start it is not known"]
    assert "Who can start it is not known" in tooltips(drawn)
    assert any(glyph.endswith("funnel") for glyph in glyphs(drawn))
    assert FILTER in tooltips(drawn)


@pytest.mark.parametrize(
    ("triggers", "said"),
    [
        ([{"event": "push", "only": "on main"}], ["On push (on main)"]),
        (["manual", "push"], ["On push, or manual"]),
        (["issues.opened", "issues.edited"], ["Issue opened or edited"]),
        (
            [f"issues.{each}" for each in ("opened", "edited", "closed", "pinned")],
            ["Issue opened, edited or 2 others"],
        ),
        (["push", "fork", "release", "0 6 * * *"], ["On push", "On fork", "On release, or 1 other"]),
    ],
)
def test_triggers_take_at_most_three_rows(triggers, said):
    assert rows(card(trigger=triggers))[1:] == said


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"act": [{"system": "b", "how": "refunds up to $200"}]}, "b: refunds up to $200"),
        (
            {"act": [{"system": "b", "how": "much more", "does": ["labels", "comments"]}]},
            "b: labels, comments",
        ),
        ({"act": [{"system": each, "how": "labels"} for each in "bc"]}, "b and c: labels"),
        ({"act": [{"system": "b", "how": "a shell", "assumed": True}]}, "Can write to b"),
    ],
)
def test_a_write_says_what_it_is(keys, said):
    assert words(card(**keys)).casefold().endswith(said.casefold())
    for name in ("mermaid", "dot"):
        text = looparch.render(load(architecture(loop("fix", "a", "b") | keys)), name)
        assert said.casefold() in text.replace("#36;", "$").casefold()


def test_a_sensitive_write_is_named_before_those_that_do_not_fit():
    chatter = {"system": "b", "does": [f"says thing number {number}" for number in range(5)]}
    entry = loop("fix", "a", "b") | {"act": [chatter, {"system": "c", "how": "pushes commits"}]}
    drawn = picture(entry, systems=[{"id": "c", "sensitive": True}]).cards["loop", "fix"]
    assert words(drawn).casefold().endswith("c: pushes commits b: says thing number 0 and 4 more")


@pytest.mark.parametrize("view", ["flow", "overview", "matrix"])
@pytest.mark.parametrize(
    ("keys", "is_marked"),
    [
        ({"unknown": ["Its model is chosen at run time."]}, False),
        ({"observe": [{"system": "a", "assumed": True}]}, False),
        ({"mayWriteMore": True}, True),
        ({"trigger": "issues"}, True),
    ],
)
def test_the_question_mark_is_for_doubt_about_access(view, keys, is_marked):
    svg = looparch.render(load(architecture(loop("fix", "a", "b") | READ | keys)), view=view)
    assert ("circle-question-mark" in svg) == is_marked


def test_limits_and_notes_that_were_read_are_in_the_tooltip():
    keys = {"limits": {"minutes": 20}, "unknown": ["Its model is chosen at run time."]}
    assert "Stops at 20 min" in words(card(**keys))
    assert "Stops at" not in words(drawn := card(**keys, **READ))
    assert "Stops at 20 min. Its model is chosen at run time." in tooltips(drawn)


def test_the_owners_of_every_file_are_in_no_subtitle_and_on_no_card():
    owner = ", ".join(f"@team-{letter}" for letter in "abcdefghij")
    drawn = picture(*(loop(name, "a", "b", owner=owner, **READ) for name in ("one", "two")))
    assert "@team" not in drawn.text
    assert owner in tooltips(drawn.cards["loop", "one"])


def test_loops_of_one_name_are_told_apart():
    drawn = picture(
        *(loop(f"{home}-r", "a", "b", name="Review", repositoryId=home) for home in ("app", "web"))
    )
    assert [rows(drawn.cards["loop", key])[0] for key in ("app-r", "web-r")] == [
        "Review (app)",
        "Review (web)",
    ]


@pytest.mark.parametrize("fit", ["screen", "page"])
@pytest.mark.parametrize("seed", range(8))
def test_no_card_of_a_small_picture_floats(seed, fit):
    chance = random.Random(seed)

    def some():
        return " ".join(chance.sample("abcdefg", chance.randint(2, 5)))

    loops = [loop(f"l{number}", some(), some()) for number in range(chance.randint(2, 6))]
    drawn = picture(*loops, fit=fit, icons=False)
    drawn.assert_tidy()
    joined = {("loop", link[0]) for link in drawn.lines} | {("system", link[1]) for link in drawn.lines}
    assert joined == set(drawn.cards)


def test_the_legend_has_only_what_is_drawn():
    assert legend(picture(loop("fix", "a", "a")).root) == [
        ["AI agent loop", "System", "Observes and acts on"]
    ]


@pytest.mark.parametrize("view", ["flow", "overview"])
def test_a_full_legend_takes_two_rows_and_the_subtitle_one(view):
    entry = loop("fix", "a c", "c", trigger=[{"event": "issues", "only": FILTER}], startedBy="anyone")
    entry["act"] += ["d", {"system": "b", "assumed": True}]
    systems = [{"id": "a", "untrusted": True}, {"id": "b", "sensitive": True}]
    data = architecture(entry | {"owner": "the team with" + " a long name" * 5}, systems=systems)
    root = ElementTree.fromstring(looparch.render(load(data), view=view, owner=data["loops"][0]["owner"]))
    assert len(legend(root)) <= 2
    assert sum(map(len, legend(root))) >= 6
    assert len(rows(root.find(f"{SVG}g"))) == 2


def test_a_group_that_acts_on_what_every_loop_observes_has_a_line_for_both():
    loops = [
        loop(name, "code", "code" if name in "ab" else "chat", owner=(name in "ab" and "x") or name)
        for name in "abcd"
    ]
    root = ElementTree.fromstring(looparch.render(load(architecture(*loops)), view="overview"))
    links = [each for each in root.iter(f"{SVG}g") if each.get("data-link-system") == "code"]
    assert [(each.get("data-link-group"), each.get("data-link")) for each in links] == [("x", "both")]
    assert "Every loop observes it" in words(root)


def test_a_group_names_its_agents_and_its_systems_keep_their_roles():
    loops = [loop(f"l{n}", "a", "b", agent=agent) for n, agent in enumerate(["Codex", "Cursor", "Cursor"])]
    text = words(ElementTree.fromstring(looparch.render(load(architecture(*loops)), view="overview")))
    assert all(each in text for each in ("Cursor and Codex", "Sensor", "Actuator"))


def workflows(*pairs):
    return [loop(f"l{n}", *pair, **READ, repositoryId="app") for n, pair in enumerate(pairs)]


def test_a_repositorys_few_loops_stand_in_one_column_with_a_line_for_every_write():
    drawn = picture(*workflows(*[("a b c d", "a b c")] * 3, ("a e", "b")))
    drawn.assert_tidy()
    assert len({frame.left for (kind, _), frame in drawn.frames.items() if kind == "loop"}) == 1
    assert {link[2] for link in drawn.badges} <= {"observe"}
    assert {link[1] for link in drawn.lines} == set("abcde")
    assert drawn.page_name_pixels >= 12


def test_the_subtitle_of_a_repository_counts_the_running_loops_to_look_at_first():
    loops = workflows(("a", "code"), ("a", "code"), ("a", "b"))
    loops[1] |= {"enabled": False, "startedBy": "anyone"}
    loops[2] |= {"startedBy": "anyone"}
    drawn = picture(*loops, systems=[{"id": "code", "name": "Code", "sensitive": True}])
    assert (
        "3 AI agent loops, 1 switched off: 1 can change Code, and anyone can start l2.".casefold()
        in drawn.text.casefold()
    )


def test_the_subtitle_names_an_unread_file_unless_its_loop_is_drawn_with_notes():
    entry = loop("fix", "a", "b", **READ, source="a.yml:3", unknown=["It calls what was not read."])
    whole, called = load(architecture(entry)), Unread(source="a.yml:9", reason="It is elsewhere.")
    assert "1 AI agent loop. Partly unread." in looparch.render(replace(whole, unread=(called,)))
    unread = (called, Unread(source="b.yml:1", reason="It is broken."))
    assert "Not read in full: 2 files." in looparch.render(replace(whole, unread=unread))


def test_a_repositorys_overview_groups_loops_by_their_most_serious_write():
    areas = {"code": "code", "a": "pull-requests", "b": "issues"}
    systems = [{"id": key, "area": area, "sensitive": key == "code"} for key, area in areas.items()]
    loops = workflows(("c", "code b"), ("c", "code a"), ("c", "a b"), ("c", "a"), ("c", "b"), ("c", "d"))
    root = ElementTree.fromstring(
        looparch.render(load(architecture(*loops, systems=systems)), group="writes")
    )
    members = {
        group.get("data-group"): [row.get("data-member") for row in group.iter() if row.get("data-member")]
        for group in root.iter()
        if group.get("data-group")
    }
    assert members == {
        "Changing code": ["l0", "l1"],
        "Working on pull requests": ["l2", "l3"],
        "Working on issues": ["l4"],
        "Writing to d": ["l5"],
    }


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"description": "Sorts new issues. It reads each first."}, "Sorts new issues. Manual"),
        ({"description": "Sorts " + "very " * 30 + "many issues."}, "PR-Agent Manual"),
        (
            {"trigger": [{"event": "issues.labeled", "only": "with the label bug, not from bots"}]},
            "label bug",
        ),
        ({"act": []}, "Only observes"),
        ({"act": [], "mayWriteMore": True}, "No write was found"),
    ],
)
def test_a_workflows_card_has_whole_sentences(keys, said):
    assert said.casefold() in words(card(**READ, **keys)).casefold()


def test_a_write_does_not_name_its_system_twice_and_a_long_host_loses_its_middle():
    act = [{"system": "b", "how": "writes releases"}, {"system": "c", "how": "posts"}]
    systems = [
        {"id": "b", "name": "Releases"},
        {"id": "c", "name": "0123456789abcdef0123456789.tunnel.example"},
    ]
    drawn = picture(loop("fix", "a", "b") | READ | {"act": act}, systems=systems)
    assert rows(drawn.cards["loop", "fix"])[-2:] == ["Writes releases", "01234567…9.tunnel.example: posts"]
