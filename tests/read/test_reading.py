"""Files as people write them, and their mistakes."""

import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DEMO, architecture, changed, lint, load, loop, run, write

import looparch_diagram as looparch
from looparch_diagram import limits

TRIGGER = '"0 6 * * *"'


@pytest.mark.parametrize(
    "content",
    [
        DEMO.encode("utf-8-sig"),
        DEMO.encode("utf-16"),
        DEMO.encode("utf-16-be"),
        DEMO.replace("\n", "\r\n"),
        DEMO.replace("\n", "\r"),
        f"---\n{DEMO}",
        f"{DEMO}---\n",
        f"---\n{DEMO}...\n",
        f"# Licence\n---\n---\n{DEMO}",
        json.dumps(yaml.safe_load(DEMO), indent="\t"),
        yaml.safe_dump(yaml.safe_load(DEMO), default_flow_style=True),
        changed("prompt:", "instructions:"),
        changed("[repo]", "repo"),
        changed("[repo]", "[repo, repo]"),
        changed("    prompt", "    description:\n    tools:\n    owner: ~\n    prompt"),
        changed("    prompt", "    tools: [~]\n    prompt"),
        changed("    prompt", "    x-anything: {a: [1]}\n    prompt"),
        changed(TRIGGER, "0  6 *  * *"),
        changed("File tickets.", ">\n      File\n      tickets."),
        "x-base: &base {observe: [repo], act: [repo]}\n" + changed("observe: [repo]", "<<: *base"),
        changed("[jira]", "[*j]", changed("id: jira", "id: &j jira")),
    ],
)
def test_means_the_same_as_the_clean_file(content):
    assert load(content) == load(DEMO)


@pytest.mark.parametrize("text", ["no", "on", "123", "010", "1e3", "null", "2027-01-01"])
def test_an_id_or_a_name_stays_the_text_that_was_typed(text):
    read = load(DEMO.replace("jira", text))
    assert read.systems[1].id == read.loops[0].act[0] == text
    assert load(DEMO + "name: Yes\ndescription: 1.10\n").description == "1.10"


def test_json_escapes_of_emoji_are_read():
    assert load(architecture(loop("a", "b", "c", name="Go 😀"))).loops[0].name == "Go 😀"


def test_roles_are_inferred():
    read = load(architecture(loop("l", "a b", "b c"), systems=[{"id": "d"}]))
    assert {s.id: s.role for s in read.systems} == {
        "a": "sensor",
        "b": "both",
        "c": "actuator",
        "d": "unused",
    }


@pytest.mark.parametrize(
    ("written", "kind", "value", "label"),
    [
        ("", "manual", "manual", "Manual"),
        ("Manual", "manual", "manual", "Manual"),
        ("2027-07-05T09:00:00Z", "once", "2027-07-05T09:00:00Z", "Once, 5 Jul 2027 09:00 UTC"),
        ("2027-07-05 09:00", "once", "2027-07-05T09:00:00Z", "Once, 5 Jul 2027 09:00 UTC"),
        ("2027-07-05T01:00:00+02:00", "once", "2027-07-04T23:00:00Z", "Once, 4 Jul 2027 23:00 UTC"),
        ("0 0 * jan mon", "schedule", "0 0 * jan mon", "At 00:00 on Monday in January (UTC)"),
        ("push", "event", "push", "On push"),
        ("issues.opened", "event", "issues.opened", "Issue opened"),
        ("pull_request.merged", "event", "pull_request.merged", "Pull request merged"),
        ("0 6 * * mon-fri", "schedule", "0 6 * * mon-fri", "Weekdays 06:00 UTC"),
    ],
)
def test_the_four_kinds_of_trigger(written, kind, value, label):
    (trigger,) = load(changed(TRIGGER, written)).loops[0].triggers
    assert (trigger.type, trigger.value, trigger.label) == (kind, value, label)


@pytest.mark.parametrize(
    ("old", "new", "position", "says"),
    [
        ("[jira]", "[jria]", (10, 11), "did you mean `jira`"),
        ("[jira]", "[Jira]", (10, 11), "did you mean `jira`"),
        ("observe:", "obsreve:", (9, 5), "did you mean `observe`"),
        ("observe:", "Observe:", (9, 5), "did you mean `observe`"),
        ("prompt:", "promt:", (11, 5), "did you mean `prompt`"),
        ("systems:", "system:", (2, 1), "did you mean `systems`"),
        ("trigger:", "schedule:", (8, 5), "did you mean `trigger`"),
        ("  - id: jira\n", "  - id: jira\n  - id: jira\n", (6, 9), "the first is on line 5"),
        ("    prompt", "    act: [repo]\n    prompt", (11, 5), "the first is on line 10"),
        ("    prompt", "    instructions: x\n    prompt", (12, 5), "another name for `instructions`"),
        ("    act: [jira]\n", "", (7, 5), "loop `triage` has no `act`"),
        ("[repo]", "[]", (9, 5), "`observe` is empty"),
        ("File tickets.", "", (11, 5), "`prompt` is empty"),
        ("File tickets.", '" "', (11, 5), "`prompt` is empty"),
        (TRIGGER, "[]", (8, 5), "`trigger` is empty"),
        ("id: triage", "id: Triage_Bugs", (7, 9), "write `triage-bugs`"),
        ("[repo]", "repo, jira", (9, 14), "write a list: `[repo, jira]`"),
        ("    prompt", "    tools: Read, Grep\n    prompt", (11, 12), "write a list"),
        ("    prompt", "    tools: Read Bash(git *)\n    prompt", (11, 12), "list: `[Read, Bash(git *)]`"),
        (TRIGGER, "0 6 * * *, push", (8, 14), 'write a list: `["0 6 * * *", push]`'),
        (TRIGGER, "“0 6 * * *”", (8, 14), "curly quotes"),
        (TRIGGER, "*/5 * * * * # often", (8, 15), 'put it in quotes: `"*/5 * * * *"`'),
        (TRIGGER, "push, manual", (8, 14), "write a list"),
        (TRIGGER, "0 6 * *", (8, 14), "day of week field is missing"),
        (TRIGGER, "0 0 6 * * *", (8, 14), "has 6 fields"),
        (TRIGGER, "61 * * * *", (8, 14), "`61` is not a valid minute"),
        (TRIGGER, "0 6 * * funday", (8, 14), "not a valid day of week"),
        (TRIGGER, "0 0 30 2 *", (8, 14), "never fires"),
        (TRIGGER, "@daily", (8, 14), 'write `"0 0 * * *"`'),
        (TRIGGER, '"@daily"', (8, 14), 'write `"0 0 * * *"`'),
        (TRIGGER, "every day at 6 am", (8, 14), "a timestamp (2027-07-05T09:00:00Z), a GitHub event"),
        (TRIGGER, "*/5 * * * *", (8, 15), 'put it in quotes: `"*/5 * * * *"`'),
        (TRIGGER, "[0 6,18 * * *]", (8, 15), 'put it in quotes: `"0 6,18 * * *"`'),
        (TRIGGER, "[0 6 * * mon,fri, push]", (8, 15), 'put it in quotes: `"0 6 * * mon,fri"`'),
        (TRIGGER, "[*/5 * * * *]", (8, 16), "in quotes"),
        ("    prompt", "    name: Triage: bugs\n    prompt", (11, 17), 'in quotes: `"Triage: bugs"`'),
        ("File tickets.", "{{ x }}", (11, 14), "in quotes"),
        ("File tickets.", "[draft]", (11, 5), "in quotes"),
        ("File tickets.", "!important thing", (11, 13), "in quotes"),
        ("File tickets.", '"C:\\Users"', (11, 18), "backslash"),
        (TRIGGER, "2027-02-30T09:00:00Z", (8, 14), "no such day"),
        (TRIGGER, '"2027-02-30T09:00:00Z"', (8, 14), "no such day"),
        (TRIGGER, "2027-07-05", (8, 14), "add a time"),
        (TRIGGER, "2027-07-05T25:00:00Z", (8, 14), "no valid time"),
        ("    act", "\tact", (10, 1), "a tab"),
        ("    act", "   act", (10, 4), "indentation"),
        ("[repo]", "[repo", (9, 14), "never closed"),
        ("act: [jira]", "act:[jira]", (10, 5), "a space after the colon"),
        ("[jira]", "&a [*a]", (10, 14), "inside the value that it names"),
        ("id: demo", "id:\xa0demo", (1, 4), "U+00A0"),
        ("    act", "\xa0\xa0\xa0\xa0act", (10, 1), "U+00A0"),
        ("id: demo", "```yaml\nid: demo", (1, 1), "code fence"),
        ("id: jira", "id: JIRA", (5, 9), "write `jira`"),
        ("loops:", "---\nloops:", (7, 1), "second YAML document"),
        ("  - id: jira\n", "  - id: jira\n  - slack\n", (6, 5), "must be a mapping"),
    ],
)
def test_a_mistake_gets_one_error_with_its_place_and_its_fix(old, new, position, says):
    (error,) = [finding for finding in lint(changed(old, new)) if finding.severity == "error"]
    assert says in f"{error.message} {error.hint}"
    assert (error.line, error.column) == position


@pytest.mark.parametrize(
    ("content", "line", "says"),
    [
        (changed("tickets", "Tickets für").encode("latin-1"), 11, "not UTF-8"),
        ("", 1, "empty"),
        ("# Nothing yet\n", 1, "empty"),
        ("just words", 1, "plain text"),
        (b"\x89PNG\r\n\x1a\n\0\0", 1, "not UTF-8"),
        (changed("File", "\x07File"), 11, "U+0007"),
        ('{"id": "\\ud800"}', 1, "surrogate"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(content, line, says):
    (error,) = lint(content)
    assert (error.line, says in error.message) == (line, True)


def test_broken_json_is_explained_as_json():
    (error,) = lint('{"id": "a",\n "loops": [1,]}', "a.json")
    assert (error.line, "not JSON" in error.message) == (2, True)


def test_a_folder_and_a_missing_path():
    Path("folder").mkdir()
    in_folder, gone = (finding.message for path in ("folder", "gone") for finding in looparch.lint(path))
    assert (in_folder.startswith("no agent was found"), gone) == (True, "no such file")


def test_a_name_too_long_for_the_file_system():
    assert [finding.rule for finding in looparch.lint("a" * 300)] == ["unreadable"]


def test_all_mistakes_come_in_one_run():
    text = (
        DEMO.replace("triage", "Triage").replace("[jira]", "[jria]").replace("0 6", "61 6")
        + "    modle: x\nid: b\n"
    )
    assert [(finding.line, finding.rule) for finding in lint(text)] == [
        (7, "invalid-id"),
        (8, "invalid-trigger"),
        (10, "unknown-system"),
        (12, "unknown-key"),
        (13, "duplicate-key"),
    ]


def test_a_finding_shows_the_line_a_caret_and_the_fix():
    write(changed("[jira]", "[jira, 日本, jria]"))
    assert run("validate", "demo.looparch.yaml").stdout.endswith(
        "demo.looparch.yaml:10:21: error: there is no system `jria` [unknown-system]\n"
        "  10 |     act: [jira, 日本, jria]\n"
        "     |                       ^^^^\n"
        "     = fix: did you mean `jira`?\n\n"
    )


def _many(key, entry, number):
    return f"id: a\n{key}:\n" + "".join(entry.format(n) for n in range(number))


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda: DEMO + "#" * (5 << 20), "5 MB"),
        (lambda: _many("loops", "- id: l{}\n", 5001), "5,000"),
        (lambda: _many("systems", "- id: s{}\n", 5001), "5,000"),
        (
            lambda: (
                f"x-: &all {[f's{n}' for n in range(300)]}\n"
                + _many("loops", "- {{id: l{}, act: *all}}\n", 200)
            ),
            "50,000",
        ),
        (lambda: "a: " + "[" * 100_000, "deeper than the limit of 50"),
        (lambda: "[" * 100_000 + "]" * 100_000, "deeper than the limit of 50"),
        (lambda: "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(60)), "deeper"),
        (
            lambda: "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(9)),
            "1,000,000",
        ),
        (lambda: "a: [" + "1," * 1_100_000 + "]", "1,000,000"),
        (lambda: "[" + "1," * 1_100_000 + "1]", "1,000,000"),
    ],
)
def test_input_past_a_limit_is_refused(make, says):
    (error,) = lint(make())
    assert (error.rule, says in error.message) == ("limit", True)


_SCRAPS = st.sampled_from(
    [*"[]{}:,-#&*!|>'\"%@`?\t\n\\", ": ", "- ", "<<: ", "---\n", "&a ", "*a", "~", "  ", "\x85"]
)


@settings(max_examples=400)
@given(
    st.lists(
        st.tuples(st.integers(0, len(DEMO)), st.integers(0, 12), _SCRAPS | st.text(max_size=3)), max_size=4
    )
)
def test_any_damage_gives_findings_or_a_picture(edits):
    text = DEMO
    for start, length, scrap in edits:
        text = text[:start] + scrap + text[start + length :]
    findings = lint(text)
    assert all(finding.line >= 1 and finding.column >= 1 and finding.hint for finding in findings)
    if not any(finding.severity == "error" for finding in findings):
        assert looparch.render(load(text)).startswith("<svg")


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("- 1\n", 1),
        ("- []\n", 1),
        ("- a: 1\n", 3),
        ("- - 1\n", 2),
        ("-\n  - 1\n", 2),
        ("  k{}: 1\n", 2),
        ("-\r\n  - 1\r\n", 2),
        ("- {{a: 1}}\n", 3),
        ("- [\n  a: 1,\n  b: 2]\n", 7),
        ("- a:\n    b: '-:'\n", 5),
    ],
)
def test_the_limit_on_values_is_exact_for_any_shape(line, values, monkeypatch):
    text = "x-flood:\n" + "".join(line.format(number) for number in range(200))
    for room, is_refused in ((0, False), (-1, True)):
        monkeypatch.setattr(limits, "NODES", 3 + 200 * values + room)
        assert ("limit" in [finding.rule for finding in lint(text)]) == is_refused


@pytest.mark.parametrize("line", ["- - 1\n", "-\n  - 1\n", "-\r\n  - 1\r\n", "- [1]\n", "- {a: 1}\n"])
def test_a_flood_of_small_collections_is_refused_without_an_object_for_each_value(line, monkeypatch):
    monkeypatch.setattr(limits, "NODES", 1_000)
    monkeypatch.delattr("looparch_diagram.read.syntax.yaml_tree._events")
    assert [finding.rule for finding in lint("x-flood:\n" + line * 600)] == ["limit"]


@pytest.mark.parametrize("line", range(len(DEMO.splitlines()) - 1))
def test_a_merge_conflict_is_named_wherever_it_stands(line):
    lines = DEMO.splitlines()
    if not lines[line].strip():
        lines[line] = "# A comment."
    lines[line : line + 1] = ["<<<<<<< HEAD", lines[line], "=======", lines[line], ">>>>>>> other"]
    (error,) = lint("\n".join(lines))
    assert (error.line, error.message) == (line + 1, "the file holds a merge conflict")
