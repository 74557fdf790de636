"""What a card says, and what it leaves to its tooltips."""

import random
from xml.etree import ElementTree

import pytest
import support
from pictures import SVG, Picture, words
from support import load, loop

import looparch_diagram as looparch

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
    assert rows(drawn)[1:-1] == ["PR-Agent", "Pull request opened", "Who can start it is not known"]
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
            ["Issue opened or updated"],
        ),
        (["push", "fork", "release", "0 6 * * *"], ["On push", "On fork", "On release, and more"]),
        (["issues.opened", "issues.reopened"], ["Issue opened"]),
        (["issues.opened", "pull_request.opened"], ["Issue or pull request opened"]),
        ([{"event": "issues.opened", "only": "not from bots"}], ["Issue opened"]),
        (
            [
                {
                    "event": "workflow_run.completed",
                    "only": "after Lint, Unit or 2 others, on failure, on main",
                }
            ],
            ["After Lint, Unit or 2 others, on failure"],
        ),
        (
            [{"event": "issues.labeled", "only": "with the label a or with the label b, not from bots"}],
            ["Issue labeled a or b"],
        ),
    ],
)
def test_triggers_take_at_most_three_rows(triggers, said):
    assert " ".join(rows(card(trigger=triggers))[1:]) == " ".join(said)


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
    assert words(drawn).casefold().endswith("c: pushes commits b: says thing number 0, and more")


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


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"description": "Sorts new issues. It reads each first."}, "Sorts new issues. Manual"),
        ({"description": "Sorts " + "very " * 30 + "many issues."}, "PR-Agent Manual"),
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
