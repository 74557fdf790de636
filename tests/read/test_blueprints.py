"""Loop Blueprints and cards: reading, the card view, and export."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import example, given
from legibility import measure
from pictures import SVG, Picture, words
from support import DEMO, SAMPLES, architecture, changed, lint, loop, run, write
from test_contracts import CONTRACT
from test_text_stays_text import EVERYTHING, TEXTS, data_with, shown

import looparch_diagram as looparch

GOVERNED = SAMPLES / "governed/governed.looparch.yaml"
COMPOSITION = (SAMPLES / "governed/ship-releases.blueprint.md").read_text(encoding="utf-8")
FIELDS = "When: A test fails\non main.\nSee: Its log.\nDo: Mend it.\n"
FIELDS += "Check: Rerun it.\nStop: It passes.\nLeave: A patch.\n"
CARD = f"# Repair\n\n{FIELDS}"
BLUEPRINT = f"""\
### Loop blueprint

- Blueprint completeness: reviewable
- Discovery decision: create/extend Skill
- Target outcome: Green builds.
- Evidence boundary: Ninety days.
- Existing coverage: None.
- Primary owner and handoff surface: A skill.
- Runtime fit and complexity reason: Needs judgement.

#### Contract card

{FIELDS}Owner: Skill

#### Evaluation and rollout

- Starting stage: report-only

#### Handoff

- Missing evidence: none
- Implementation authority: not granted
- Next owner or action: none
"""


def card_of(text, name="a.md"):
    return json.loads(looparch.render(write(text, name), "json"))["loops"][0]["blueprint"]["card"]


def steps(svg):
    groups = [group for group in Picture(svg).root.iter(f"{SVG}g") if group.get("data-step")]
    return [(group.get("data-step"), words(group), group.get("data-missing") is not None) for group in groups]


def labels(pattern):
    return re.sub(r"(?m)^(\w+):", pattern, CARD)


@pytest.mark.parametrize(
    "text",
    [
        labels(r"\n\1:"),
        labels(r"**\1:**"),
        labels(r"**\1**:"),
        labels(r"- \1:"),
        labels(r"* __\1:__"),
        labels(r"1. \1:"),
        labels(r"> \1:"),
        CARD.replace(" ", "\xa0"),
        labels(r"\n\1:\n\n"),
        labels(lambda match: match[0].lower()),
        labels(lambda match: match[0].upper()),
        f"# Repair\n\nIntro.\n\n```text\n{FIELDS}```\n\nAfterword.\n",
        f"Prose.\n\n````markdown\n{CARD}````\n",
        f"---\ntags: [a]\n---\n{CARD}---\n",
        CARD + "\nA closing remark.\n\n## Other\n\nSee: the manual.\n",
        CARD.replace("\n", "  \r\n").encode("utf-8-sig"),
    ],
)
def test_a_card_however_it_is_dressed(text):
    assert card_of(text) == card_of(CARD)
    assert card_of(CARD)["when"] == "A test fails on main."


def test_a_list_belongs_to_its_field_and_the_format_is_told_from_the_content():
    assert (
        card_of(changed("Do: Mend it.\n", "Do:\n\n- Find it\n- Mend it\n\n", CARD))["do"]
        == "- Find it\n- Mend it"
    )
    assert card_of(CARD, "card.txt") == card_of(CARD)


@pytest.mark.parametrize("bullet", ["- ", "  - ", "\t- ", "1. ", "* "])
@pytest.mark.parametrize("dress", [r"\1", r"> \1"])
def test_a_field_right_under_a_list_is_no_part_of_it(bullet, dress):
    def card(gap):
        text = changed("See: Its log.\n", f"See:\n\n{bullet}Its log\n{bullet}Its diff\n{gap}", CARD)
        text = changed("Leave: A patch.\n", f"Leave:\n- A patch\n  - A note\n{gap}Owner: Skill\n", text)
        return card_of(re.sub(r"(?m)^(.*)$", dress, text))

    assert card("") == card("\n")
    assert (card("")["do"], card("")["owner"]) == ("Mend it.", "Skill")


def test_a_label_indented_under_a_list_item_stays_in_it():
    text = changed("Do: Mend it.\n", "Do:\n- Mend it\n  Check: the types\n", CARD)
    assert card_of(text)["check"] == "Rerun it."


def test_the_table_of_a_card_holds_its_steps():
    head, _, row = looparch.render(write(CARD, "a.md"), "table").splitlines()
    assert head == "| Loop | When | See | Do | Check | Stop | Leave |"
    assert row.endswith("| Mend it. | Rerun it. | It passes. | A patch. |")


def test_markdown_with_no_card():
    (error,) = lint("# Notes\n\nSee: the manual.\nOwner: me\n", "a.md")
    assert error.message == "this Markdown holds no loop card or blueprint"


@pytest.mark.parametrize(
    "text",
    [
        BLUEPRINT,
        COMPOSITION,
        re.sub(r"(?m)^#+ (.*)", r"**\1**", BLUEPRINT),
        changed("Mend it.\n", "Run this:\n\n```sh\nmake mend\n```\n\n", BLUEPRINT),
        changed(
            "#### Eval", "#### Conditional envelopes\n\n##### Automation\n\nNightly.\n\n#### Eval", BLUEPRINT
        ),
        CARD + "Owner: none — Discovery decision: Skip\n",
        changed("reviewable", "`Partial`.", changed("Rerun it.", "missing validation evidence", BLUEPRINT)),
        changed("report-only", "**Report-only** (until the noise is measured)", BLUEPRINT),
        changed("It passes.", "Stop on missing evidence or a pass.", BLUEPRINT),
        changed("create/extend Skill", "Skip", changed("Owner: Skill", "Owner: none", BLUEPRINT)),
        re.sub(
            r"(?s)#### Contract.*(?=#### Handoff)", "", changed("reviewable", "not applicable", BLUEPRINT)
        ),
        re.sub(r"(?s)#### Contract.*(?=#### Handoff)", "", changed("reviewable", "partial", BLUEPRINT)),
    ],
)
def test_valid_and_so_is_its_export(text):
    assert lint(text, "a.md") == []
    assert lint(run("export", "blueprint", "a.md").stdout, "b.md") == []


@pytest.mark.parametrize(
    ("text", "old", "new", "line", "says"),
    [
        (CARD, "Check: Rerun it.\n", "", 1, "has no `Check`"),
        (CARD, "Rerun it.", "", 7, "`Check` is empty"),
        (CARD, "Leave:", "Do: Again.\nLeave:", 9, "the first is on line 6"),
        (CARD, "Leave:", "Owner: none\nLeave:", 9, "needs the discovery decision Skip"),
        (
            BLUEPRINT,
            "Owner: Skill",
            "Owner: none — Discovery decision: Skip",
            20,
            "needs the discovery decision Skip",
        ),
        (BLUEPRINT, "reviewable", "ready", 3, "`reviewable`, `partial` or `not applicable`"),
        (BLUEPRINT, "reviewable", "reviewable | partial", 3, "cannot be"),
        (BLUEPRINT, "report-only", "reprot-only", 24, "did you mean `report-only`"),
        (BLUEPRINT, "not granted", "granted", 29, "write `not granted` or `separately granted"),
        (BLUEPRINT, "evidence: none", "evidence: none, except trials", 28, "evidence is missing here"),
        (BLUEPRINT, "Ninety days.", "", 6, "evidence is missing here"),
        (BLUEPRINT, "Ninety days.", "TBD", 6, "evidence is missing here"),
        (BLUEPRINT, "Rerun it.", "...", 17, "evidence is missing here"),
        (CARD, "A patch.\n", "A patch.\nStarting stage: soon\n", 10, "cannot be `soon`"),
        (COMPOSITION, "decision: Create Skill", "decision:", 29, "has no discovery decision"),
        (BLUEPRINT, "Rerun it.", "missing validation evidence", 17, "evidence is missing here"),
        (BLUEPRINT, "evidence: none", "evidence: Trials.", 28, "evidence is missing here"),
        (BLUEPRINT, f"#### Contract card\n\n{FIELDS}Owner: Skill", "", 3, "needs a `Contract card`"),
        (BLUEPRINT, BLUEPRINT[BLUEPRINT.index("#### Handoff") :], "", 1, "no `Handoff` section"),
        (BLUEPRINT, "- Discovery decision: create/extend Skill\n", "", 1, "no `Discovery decision`"),
        (
            COMPOSITION,
            "Child discovery decision: Create Skill",
            "",
            29,
            "`Judge the Canary` has no discovery decision",
        ),
    ],
)
def test_a_breach_of_the_reference(text, old, new, line, says):
    (error,) = lint(changed(old, new, text), "a.md")
    assert (error.severity, error.line, says in f"{error.message} {error.hint}") == ("error", line, True)


def test_not_applicable_forbids_the_design_sections():
    assert [finding.line for finding in lint(changed("reviewable", "not applicable", BLUEPRINT), "a.md")] == [
        11,
        22,
    ]


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("create/extend Skill", "ready", "unknown-decision"),
        ("- Existing coverage: None.\n", "", "incomplete-blueprint"),
    ],
)
def test_a_warning(old, new, rule):
    assert [(finding.severity, finding.rule) for finding in lint(changed(old, new, BLUEPRINT), "a.md")] == [
        ("warning", rule)
    ]


def test_a_later_starting_stage_is_a_loosened_safeguard():
    (change,) = looparch.diff(
        write(BLUEPRINT, "a.md"), write(changed("report-only", "bounded autonomy", BLUEPRINT), "b.md")
    )
    assert (change.important, change.after) == (True, "bounded autonomy")


def test_detaching_a_blueprint_is_a_loosened_safeguard():
    write(CARD, "b.md")
    (change,) = looparch.diff(write(DEMO + "    blueprint: b.md\n", "a.yaml"), write(DEMO))
    assert change.kind == "safeguard-loosened"


def test_the_card_view_fills_in_nothing():
    svg = looparch.render(write(DEMO), view="card", icons=False)
    assert sorted(steps(svg)) == [
        ("check", "4 Check Missing", True),
        ("do", "3 Do File tickets. Acts on jira", False),
        ("leave", "6 Leave Missing", True),
        ("see", "2 See Observes repo", False),
        ("stop", "5 Stop Missing", True),
        ("when", "1 When Daily 06:00 UTC", False),
    ]
    assert "data-start" not in svg


def test_the_card_view_of_a_composition(page, draw_mermaid):
    options = {"view": "card", "focus": "ship-releases"}
    drawn = draw_mermaid(looparch.render(GOVERNED, "mermaid", **options))
    assert (len(drawn["nodes"]), sorted(drawn["groups"])) == (
        16,
        ["Judge the Canary", "Rollout", "Ship Releases"],
    )
    svg = looparch.render(GOVERNED, **options)
    assert [is_missing for _, _, is_missing in steps(svg)].count(False) == 11
    assert 'data-stage="human-gated side effects" data-start=""' in svg
    assert measure(page, svg).spilled_texts == 0


def test_the_card_view_needs_one_loop():
    result = run("render", GOVERNED, "--view", "card", "-o", "a.svg")
    assert (result.exit_code, "--each loop" in result.stderr) == (2, True)
    run("render", GOVERNED, "--view", "card", "--each", "loop", "--out-dir", ".")
    assert len(list(Path().glob("governed.loop.*.svg"))) == 3


def test_export_invents_nothing():
    text = run("export", "blueprint", write(architecture(loop("l", "a", "b", owner="red")))).stdout
    for line in (
        "- Blueprint completeness: partial",
        "- Starting stage: manual rehearsal",
        "- Implementation authority: not granted",
    ):
        assert line in text.splitlines()
    for label in ("- Discovery decision", "Check", "Stop", "Leave", "Owner"):
        assert f"\n{label}: missing evidence: " in text
    assert "envelopes" not in text
    assert "fingerprint" not in text


def test_export_keeps_what_a_blueprint_earned_but_grants_nothing():
    write(changed("not granted", "separately granted outside this blueprint", BLUEPRINT), "b.md")
    text = run("export", "blueprint", write(DEMO + "    blueprint: b.md\n")).stdout
    assert "- Blueprint completeness: reviewable\n- Discovery decision: create/extend Skill\n" in text
    assert "- Implementation authority: not granted\n" in text
    assert lint(text, "out.md") == []


def test_an_attached_export_exports_as_itself():
    first = run("export", "blueprint", write(DEMO)).stdout
    write(first, "b.md")
    assert run("export", "blueprint", write(DEMO + "    blueprint: b.md\n")).stdout == first


def test_the_card_view_says_once_what_an_attached_export_restates():
    source = DEMO + f"    contract: {write(CONTRACT, 'c.json')}\n"
    before = steps(looparch.render(write(source), view="card"))
    exported = run("export", "blueprint", write(source)).stdout
    write(changed("\nDo: ", "\nDo: Be brief. ", exported), "b.md")
    after = steps(looparch.render(write(source + "    blueprint: b.md\n"), view="card"))
    assert after == [(step, text.replace("3 Do", "3 Do Be brief."), gap) for step, text, gap in before]


def test_a_gap_that_a_contract_fills_later_leaves_the_export():
    write(run("export", "blueprint", write(DEMO)).stdout, "b.md")
    attached = f"    blueprint: b.md\n    contract: {write(CONTRACT, 'c.json')}\n"
    text = run("export", "blueprint", write(DEMO + attached)).stdout
    assert "\nStop: Stops at 3 iterations, 30 min or no progress. Budget: \\$2.50.\n" in text
    assert "Stop" not in text.partition("- Missing evidence:")[2]


@given(TEXTS)
@example(EVERYTHING)
@example("Stop: x\n\n#### Handoff\nOwner: none")
@example("Handoff")
def test_any_text_exports_to_a_valid_blueprint(text):
    exported = run("export", "blueprint", write(data_with(text))).stdout
    assert lint(exported, "a.md") == []
    assert shown(card_of(exported)["do"]).startswith(shown(text))


def test_export_never_overwrites_and_asks_which_loop():
    assert run("export", "blueprint", write(DEMO), "-o", write("mine", "a.md")).exit_code == 1
    assert Path("a.md").read_text() == "mine"
    assert "name one" in run("export", "blueprint", GOVERNED).stderr
    assert "did you mean `audit-costs`" in run("export", "blueprint", GOVERNED, "audit").stderr
