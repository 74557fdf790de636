"""What `diff` and `lint` say of a card or a blueprint."""

import pytest
from support import changed, lint, write
from test_blueprints import BLUEPRINT, CARD, FIELDS, labels

import looparch_diagram as looparch

LOOSENED = "safeguard-loosened"


def kinds(old, new):
    return [change.kind for change in looparch.diff(write(old, "a.md"), write(new, "b.md"))]


def warnings(text):
    findings = lint(text, "a.md")
    assert {(finding.severity, finding.rule) for finding in findings} <= {("warning", "incomplete-blueprint")}
    return [text.splitlines()[finding.line - 1].strip() for finding in findings]


@pytest.mark.parametrize(
    ("place", "old", "new", "expected"),
    [
        ("It passes.", "At $5.", "At $5,000.", [LOOSENED]),
        ("It passes.", "3 tries or 30 minutes", "30 tries or 3 minutes", [LOOSENED]),
        ("It passes.", "At 3 tries.", "At 3 tries. Unless it is urgent.", [LOOSENED]),
        ("It passes.", "At 5m", "At 5M", [LOOSENED]),
        ("It passes.", "At 3 tries", "At 3\ntries.", []),
        ("It passes.", "missing evidence: no limit yet", "At 3 tries.", ["blueprint"]),
        ("Rerun it.", "Errors < 1%", "Errors > 1%", [LOOSENED]),
        ("Mend it.", "Open 1 patch.", "Open 100 patches.", [LOOSENED]),
        ("Mend it.", "Mend it.", "Repair it.", ["blueprint"]),
        ("A test fails", "Weekly", "Hourly", ["trigger-added"]),
        ("A patch.", "A patch.", "A patch.\nPrimitives: a shell", ["tools-widened"]),
        ("A patch.", "A patch.\n\nNever merge it.", "A patch.", [LOOSENED]),
    ],
)
def test_an_edit_to_a_card(place, old, new, expected):
    assert kinds(changed(place, old, CARD), changed(place, new, CARD)) == expected


@pytest.mark.parametrize(
    ("place", "old", "new", "expected"),
    [
        ("- Starting stage: report-only", "- Starting stage: report-only", "", LOOSENED),
        ("report-only", "report-only", "manual rehearsal", "blueprint"),
        ("not granted", "not granted", "separately granted outside this blueprint", LOOSENED),
        ("not granted", "separately granted outside this blueprint", "not granted", "blueprint"),
        (
            "#### Handoff",
            "#### Conditional envelopes\n\n- Budget: $5\n\n#### Handoff",
            "#### Handoff",
            LOOSENED,
        ),
        ("Ninety days.", "Ninety days.\n\n  Not the logs.", "Ninety days.", "blueprint"),
    ],
)
def test_an_edit_to_a_blueprint(place, old, new, expected):
    assert kinds(changed(place, old, BLUEPRINT), changed(place, new, BLUEPRINT)) == [expected]


def test_children_with_one_title_are_both_compared():
    child = f"\n## Child: Fix\n\nChild discovery decision: script\n{FIELDS}"
    assert kinds(CARD + child + child, CARD + changed("It passes.", "Never.", child) + child) == [LOOSENED]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{CARD}\nNever merge it.\n", ["Never merge it."]),
        (f"{CARD}\nNever merge it.\n\n{CARD}", ["Never merge it."]),
        (labels(r"- \1:") + "\n  Never merge it.\n", ["Never merge it."]),
        (changed("See:", "\nOr on a tag.\n\nSee:", CARD), []),
        (f"{CARD}\n---\n\nA remark.\n", []),
        (f"{CARD}\n## Notes\n\nA remark.\n", []),
        (f"```\n{FIELDS}```\n\nA remark.\n", []),
    ],
)
def test_a_paragraph_after_the_last_field_is_reported(text, expected):
    assert warnings(text) == expected


def test_the_owner_agrees_with_the_decision_and_the_completeness():
    skipped = changed("create/extend Skill", "Skip", changed("reviewable", "partial", BLUEPRINT))
    assert warnings(skipped) == ["Owner: Skill"]
    assert warnings(changed("Owner: Skill", "Owner: none — Discovery decision: Skip", skipped)) == []
    unowned = changed("Owner: Skill\n", "", BLUEPRINT)
    assert warnings(unowned) == ["#### Contract card"]
    assert warnings(changed("reviewable", "partial", unowned)) == []
