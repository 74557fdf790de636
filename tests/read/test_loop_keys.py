"""The keys that say who starts a loop, who approves it, and what kind of write it makes."""

import pytest
from support import changed, lint, load, write


def with_lines(*lines):
    return changed("    prompt:", "".join(f"    {line}\n" for line in lines) + "    prompt:")


def with_trigger(trigger):
    return changed('"0 6 * * *"', trigger)


def test_the_facts_of_a_loop():
    text = with_lines(
        "tags: urgent",
        "url: https://me:secret@runs.example.com/triage",
        "source: agents/triage.py:12",
        "startedBy: anyone",
        "approval: the lead",
        "limits: {minutes: 20, usd: 1.5, dailyCredits: 5000}",
    )
    (loop,) = load(text).loops
    assert (loop.tags, loop.url, loop.source) == (
        ("urgent",),
        "https://runs.example.com/triage",
        "agents/triage.py:12",
    )
    assert (loop.started_by, loop.approval) == ("anyone", "the lead")
    assert (loop.limits.minutes, loop.limits.usd, loop.limits.daily_credits) == (20, 1.5, 5000)
    assert [finding.rule for finding in lint(text)] == ["credentials"]


@pytest.mark.parametrize(("written", "value"), [("true", True), ("Yes", True), ("false", False), ("", False)])
def test_a_flag_as_people_type_it(written, value):
    assert load(changed("- id: jira", f"- id: jira\n    sensitive: {written}")).systems[1].sensitive is value


@pytest.mark.parametrize("form", ["[{}]", "{}"])
def test_a_link_may_say_how(form):
    link = "{system: jira, how: files bugs, source: 'a.py:3', assumed: true}"
    (loop,) = load(changed("[jira]", form.format(link))).loops
    assert loop.act == ("jira",)
    assert [(each.kind, each.how, each.source, each.assumed) for each in loop.links] == [
        ("observe", None, None, False),
        ("act", "files bugs", "a.py:3", True),
    ]


def test_a_loop_may_only_read():
    assert load(changed("[jira]", "[]")).loops[0].act == ()


@pytest.mark.parametrize(
    ("written", "kind", "label"),
    [
        ('{schedule: "0 6 * * *", timezone: Europe/Berlin}', "schedule", "Daily 06:00 Europe/Berlin"),
        ('[{schedule: "0 6 * * *", timezone: UTC}]', "schedule", "Daily 06:00 UTC"),
        ("{event: ticket.created, system: jira}", "event", "On ticket.created"),
        ("{event: issues.opened}", "event", "Issue opened"),
        ("[{command: /refund}]", "command", "On /refund"),
    ],
)
def test_a_trigger_may_say_more(written, kind, label):
    text = with_trigger(written)
    (trigger,) = load(text).loops[0].triggers
    assert (trigger.type, trigger.label) == (kind, label)
    assert "unknown-event" not in [finding.rule for finding in lint(text)]


def test_only_a_loop_that_is_defined_elsewhere_may_lack_a_prompt():
    assert load(changed("prompt: File tickets.", "source: a.py:1")).loops[0].prompt == ""


@pytest.mark.parametrize(
    ("text", "rule", "said"),
    [
        (with_lines("startedBy: everyone"), "invalid-value", "`anyone`"),
        (with_lines("started_by: anyone"), "unknown-key", "`startedBy`"),
        (with_lines("promptFile: prompt.md"), "duplicate-key", "cannot stand beside"),
        (with_lines("limits: {minutes: soon}"), "wrong-type", "a whole number"),
        (changed("prompt: File tickets.", "promptFile: none.md"), "attachment", "no such file"),
        (changed("prompt: File tickets.", "promptFile: empty.md"), "attachment", "is empty"),
        (changed("- id: jira", "- id: jira\n    sensitive: very"), "wrong-type", "true or false"),
        (changed("[jira]", "[{system: jria}]"), "unknown-system", "`jira`"),
        (changed("[jira]", "[{id: jira}]"), "unknown-key", "`system`"),
        (changed("[jira]", "[{system: jira, how: a}, {system: jira, how: b}]"), "duplicate-id", "already"),
        (changed("[repo]", "[]"), "missing-key", "`observe` is empty"),
        (with_trigger('{schedule: "0 6 * * *", timezone: Berlin}'), "invalid-trigger", "`Europe/Berlin`"),
        (with_trigger('{schedule: "0 6 * * *", timezone: ../etc}'), "invalid-trigger", "IANA"),
        (with_trigger('{schedule: "0 6 * *"}'), "invalid-trigger", "4 fields"),
        (with_trigger("{schedule: daily}"), "invalid-trigger", "not a cron"),
        (with_trigger('{cron: "0 6 * * *"}'), "unknown-key", "`schedule`"),
        (with_trigger("{event: push, timezone: UTC}"), "invalid-trigger", "only a `schedule`"),
        (with_trigger("{event: push, command: /go}"), "duplicate-key", "cannot stand beside"),
        (with_trigger("{event: a.b, system: jria}"), "unknown-system", "`jira`"),
        (with_trigger("{system: jira}"), "missing-key", "`event:`"),
    ],
)
def test_a_mistake_has_its_cause_and_fix(text, rule, said):
    write("Do it.", "prompt.md")
    write("\n", "empty.md")
    (finding,) = (finding for finding in lint(text) if finding.severity == "error")
    assert finding.rule == rule
    assert said in f"{finding.message} {finding.hint}"
