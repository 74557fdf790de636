"""`looparch pin`, the layout file, and pictures that follow it."""

import random
import statistics
import warnings
from pathlib import Path

import pytest
from companies import chain, company, with_one_more_link, with_one_more_loop
from pictures import Picture
from steadiness import effects
from support import DEMO, architecture, load, loop, run, write

import looparch_diagram as looparch
from looparch_diagram.errors import LooparchWarning

INPUT, LAYOUT = "demo.looparch.yaml", Path("demo.layout.yaml")
PINNED_DEMO = """\
version: 1
views:
  - fit: screen
    columns:
      - systems:
          - repo
      - loops:
          - triage: [jira, repo]
      - systems:
          - jira
"""


def pin(data, *options):
    result = run("pin", write(data), *options)
    assert result.exit_code == 0, result.output
    return result.output


def draw(data, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", LooparchWarning)
        picture = Picture(looparch.render(load(data), **options))
    picture.assert_tidy()
    return picture


def columns(picture, among=None):
    found = {}
    for card in sorted(among or picture.frames, key=picture.frames.get):
        found.setdefault(picture.frames[card].left, []).append(card)
    return list(found.values())


def test_the_file_has_a_line_for_each_card():
    assert "Wrote demo.layout.yaml" in pin(DEMO)
    assert LAYOUT.read_text().endswith(PINNED_DEMO)
    assert "is up to date" in pin(DEMO)


@pytest.mark.parametrize("data", [chain(4), company(5), company(15), company(30, 2)], ids=range(4))
@pytest.mark.parametrize("options", [{}, {"fit": "page"}, {"lines": "all"}], ids=str)
def test_pinning_keeps_the_columns_and_the_lines(data, options):
    before = draw(data, **options)
    pin(data, *(f"--{name}={value}" for name, value in options.items()))
    after = draw(data, **options)
    assert columns(after) == columns(before)
    assert after.lines.keys() >= before.lines.keys()
    assert after.crossings == 0 or before.crossings


@pytest.mark.parametrize("data", [company(10), company(15, 44), company(30)], ids=range(3))
def test_pinning_a_tangle_adds_few_crossings(data):
    before = draw(data, lines="all")
    pin(data, "--lines=all")
    assert draw(data, lines="all").crossings <= before.crossings + 2


def test_pinning_keeps_long_lines_that_could_shut_each_other_out():
    data = company(10, 16)
    data["systems"][0]["sensitive"] = True
    options = {"fit": "page", "focus": "chat", "depth": 2}
    before = draw(data, **options)
    pin(data, *(f"--{name}={value}" for name, value in options.items()))
    assert draw(data, **options).lines.keys() == before.lines.keys()


@pytest.mark.parametrize("seed", [4, 8])
def test_pinning_twice_changes_nothing(seed):
    data, dice = company(10, seed), random.Random(seed)
    pin(data)
    for _ in range(20):
        data = with_one_more_loop(data, dice)
    pin(data)
    assert "is up to date" in pin(data, "--check")


@pytest.mark.parametrize(("loops", "is_told"), [(12, False), (13, True)])
def test_pinning_a_busy_folder_says_how_to_see_it(loops, is_told):
    workflow = "on: push\njobs:\n  run:\n    steps:\n      - uses: anthropics/claude-code-action@v1\n"
    for number in range(loops):
        write(workflow, f"app/.github/workflows/agent-{number}.yml")
    assert ("`--view flow`" in run("pin", "app").output) == is_told
    assert Path("app/app.layout.yaml").exists()


@pytest.mark.parametrize("fit", ["screen", "page"])
def test_twenty_edits_move_no_pinned_card_and_cross_no_line(fit):
    data, dice = company(15, 3), random.Random(1)
    pin(data, "--fit", fit)
    first = draw(data, fit=fit)
    for edit in [with_one_more_link, with_one_more_loop] * 10:
        data = edit(data, dice)
    last = draw(data, fit=fit)
    assert columns(last, first.frames) == columns(first)
    assert (last.crossings, len(last.links)) == (0, len(load(data).index.links))
    pin(data, "--fit", fit)
    assert columns(draw(data, fit=fit)) == columns(last)


@pytest.mark.parametrize("edit", [with_one_more_link, with_one_more_loop])
def test_one_edit_changes_little(edit):
    found = list(effects(company(30, 7), Path(), 6, edit, pinned=True))
    assert statistics.mean(effect.movement for effect in found) <= 0.02
    assert max(effect.turned for effect in found) <= 2


def test_a_new_write_takes_the_place_of_a_read_in_its_way():
    pinned = "[{systems: [a, b]}, {loops: [{l: [a, y]}, {m: [a, z]}]}, {systems: [y, z]}]"
    write(f"version: 1\nviews:\n- columns: {pinned}", LAYOUT)
    picture = draw(architecture(loop("l", "a", "y b"), loop("m", "a", "z")))
    assert picture.badges == [("m", "a", "observe")]


def test_a_card_moves_with_its_line_and_ids_that_are_gone_are_passed_over():
    data = architecture(loop("l", "a b", "c"))
    pin(data)
    LAYOUT.write_text(
        LAYOUT.read_text().replace("- a\n", "- gone\n").replace("- c\n", "- c\n          - a\n")
    )
    expected = [[("system", "b")], [("loop", "l")], [("system", "c"), ("system", "a")]]
    assert columns(draw(data)) == columns(draw(data, fit="slide")) == expected
    assert columns(draw(data, direction="TB")) != expected
    assert "`gone` dropped" in pin(data)
    assert columns(draw(data)) == expected
    assert "cards moved" in pin(data, "--afresh")
    assert columns(draw(data)) != expected


def test_a_misspelt_id_is_named_with_its_line():
    data = architecture(loop("triage", "tracker", "chat"))
    pin(data)
    LAYOUT.write_text(LAYOUT.read_text().replace("- tracker\n", "- trakcer\n"))
    line = LAYOUT.read_text().partition("trakcer")[0].count("\n") + 1
    with pytest.warns(LooparchWarning, match=f":{line}: there is no system `trakcer`, and `tracker` is not"):
        looparch.render(load(data))


def test_other_views_comments_and_line_ends_stay():
    data = company(12)
    pin(data, "--each", "owner")
    owned = LAYOUT.read_text().partition("views:\n")[2]
    text = LAYOUT.read_text().replace("- chat\n", "- chat  # Keep it here\n", 1)
    LAYOUT.write_bytes(text.replace("\n", "\r\n").encode())
    pin(data, "--fit", "page")
    assert "          # Keep it here\r\n          - chat\r\n" in LAYOUT.read_bytes().decode()
    assert LAYOUT.read_text().replace("          # Keep it here\n", "").endswith(owned)


def test_all_updates_every_view_and_check_writes_nothing():
    data = company(12)
    pin(data)
    pin(data, "--fit", "page")
    write(with_one_more_loop(data, random.Random(1)))
    before = LAYOUT.read_bytes()
    assert (run("pin", INPUT, "--all", "--check").exit_code, LAYOUT.read_bytes()) == (1, before)
    assert run("pin", INPUT, "--all").output.count("added") == 2
    assert run("pin", INPUT, "--all", "--check").exit_code == 0


def test_an_owner_is_any_text():
    data = architecture(loop("l", "a", "b", owner='R&D: "#1" 🚀'), loop("null", "a", "c"))
    pin(data, "--each", "owner")
    assert [view.filters.owners for view in load(data).pins] == [("",), ('R&D: "#1" 🚀',)]
    assert "is up to date" in pin(data, "--all")


def test_a_picture_that_has_aged_says_so():
    pin(company(30))
    looparch.render(load(company(30)))
    head, _, _ = LAYOUT.read_text().partition("      - loops:")
    LAYOUT.write_text(head)
    with pytest.warns(LooparchWarning, match="`--fit screen --afresh`"):
        looparch.render(load(company(30)))


def test_a_change_to_the_layout_makes_a_picture_stale():
    run("render", write(DEMO), "--offline")
    write(PINNED_DEMO.replace("- repo", "- other").replace("- jira", "- jira\n          - repo"), LAYOUT)
    assert run("render", INPUT, "--check").exit_code == 1


@pytest.mark.parametrize(
    ("old", "new", "line", "fix"),
    [
        ("version: 1", "version: 2", 1, "upgrade looparch"),
        ("fit: screen", "fit: pgae", 3, "did you mean `page`?"),
        ("fit: screen", "focus: jira", 3, "write `system:jira`"),
        ("fit: screen", "depth: two", 3, "write 0, 1"),
        ("- loops:", "- loop:", 7, "did you mean `loops`?"),
        ("- loops:", "- systems:", 8, "under a `- loops:`"),
        ("      - loops:", "        loops:", 7, "start a new one"),
        ("- jira", "- repo", 10, "keep the line where"),
        ("triage: [", "triage [", 8, "write `- ID`"),
        ("[jira, repo]", "[[jira]]", 8, "list the systems"),
        ("- jira\n", "- jira\n  - columns: []\n", 11, "keep one of them"),
        ("          - repo\n", "<<<<<<< HEAD\n=======\n>>>>>>> other\n", 6, "take either side"),
    ],
)
def test_a_mistake_has_its_line_and_its_fix(old, new, line, fix):
    write(PINNED_DEMO.replace(old, new), LAYOUT)
    (finding,) = (found for found in looparch.lint(write(DEMO)) if found.severity == "error")
    assert (finding.file, finding.line) == (str(LAYOUT), line)
    assert fix in finding.hint
    assert run("validate", INPUT).exit_code == run("pin", INPUT).exit_code == 1


@pytest.mark.parametrize("options", [["--view", "matrix"], ["--all"], ["--all", "--fit", "page"]], ids=str)
def test_what_cannot_be_pinned_is_refused(options):
    assert (run("pin", write(DEMO), *options).exit_code, LAYOUT.exists()) == (2, False)


def test_a_page_follows_the_screen_if_it_has_room_and_no_pins_of_its_own():
    data = architecture(loop("l", "a", "b"), loop("m", "b", "c"), loop("n", "c", "d"))
    narrow = "[{loops: [n, l, m]}, {systems: [d, c, b, a]}]"
    wide = "[{systems: [d]}, {loops: [n]}, {systems: [c]}, {loops: [m]}, {systems: [b, a]}, {loops: [l]}]"
    own = "- {fit: page, columns: [{systems: [a, b, c, d]}, {loops: [l, m, n]}]}"
    for on_screen, on_page, follows in ((narrow, "", True), (wide, "", False), (narrow, own, False)):
        write(f"version: 1\nviews:\n- columns: {on_screen}\n{on_page}", LAYOUT)
        assert (columns(draw(data, fit="page")) == columns(draw(data))) == follows


@pytest.mark.parametrize("keys", [{}, {"origin": "workflow"}], ids=["written", "workflows"])
@pytest.mark.parametrize("seed", range(5))
def test_pinning_a_small_crowded_picture_keeps_the_lines_that_cross(seed, keys):
    chance = random.Random(seed)
    sides = [[" ".join(chance.sample("abcdefg", size)) for size in (5, 3)] for _ in range(2 + seed)]
    data = architecture(*(loop(f"l{number}", *pair, **keys) for number, pair in enumerate(sides)))
    before = draw(data)
    pin(data)
    after = draw(data)
    assert columns(after) == columns(before)
    assert after.lines.keys() >= before.lines.keys()
