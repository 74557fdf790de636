"""`diff` sees an edit to every field of the model, and reassures only where nothing can have widened."""

from dataclasses import fields, replace

import pytest
from support import SAMPLES, architecture, commit_all, git, load, loop, run, write

import looparch_diagram as looparch
from looparch_diagram.analysis.diff.change import KINDS
from looparch_diagram.model.loop import Access, Limits, Loop
from looparch_diagram.model.system import System
from looparch_diagram.model.trigger import Trigger

GOVERNED = looparch.load(SAMPLES / "governed/governed.looparch.yaml").loops
CONTRACT = next(each.attached_contract for each in GOVERNED if each.attached_contract)
BLUEPRINT = next(each.attached_blueprint for each in GOVERNED if each.attached_blueprint)

LOOP = Loop(id="sync", name="Sync", observe=("repo",), act=("docs",), prompt="Do it.")
SYSTEM = System(id="docs", name="Docs")
WRITE = Access(system="docs", kind="act")
EVENT = Trigger(type="event", value="issues")
SCHEDULE = Trigger(type="schedule", value="0 6 * * *")


def company(part):
    """An architecture that holds a loop, a system, a link, a trigger or limits."""
    system, entry = SYSTEM, LOOP
    match part:
        case Loop():
            entry = part
        case System():
            system = part
        case Access():
            sides = {"observe": (), "act": (), part.kind: (part.system,)}
            entry = replace(LOOP, link_details=(part,), **sides)
        case Trigger():
            entry = replace(LOOP, triggers=(part,))
        case Limits():
            entry = replace(LOOP, limits=part)
    systems = (system, System(id="repo", name="Repo"))
    return looparch.Architecture(id="demo", name="Demo", systems=systems, loops=(entry,))


def changes(start, field, old, new):
    return looparch.diff(*(company(replace(start, **{field: value})) for value in (old, new)))


# What is edited, its field, two values, and whether the edit leads, forwards and then backwards.
EDITS = [
    (LOOP, "id", "sync", "copy", True, True),
    (LOOP, "name", "Sync", "Copy", False, False),
    (LOOP, "observe", (), ("repo",), False, False),
    (LOOP, "act", (), ("docs",), True, False),
    (LOOP, "prompt", "One", "Two", False, False),
    (LOOP, "triggers", (EVENT,), (EVENT, SCHEDULE), True, False),
    (LOOP, "description", None, "Copies.", False, False),
    (LOOP, "owner", "red", None, True, False),
    (LOOP, "owner", "red", "blue", False, False),
    (LOOP, "model", "small", "large", False, False),
    (LOOP, "tools", ("Read",), ("Read", "Edit"), True, False),
    (LOOP, "tools", ("Read",), (), True, False),
    (LOOP, "limits_tools", True, False, True, False),
    (LOOP, "tags", (), ("beta",), False, False),
    (LOOP, "url", None, "https://runs.example.com", False, False),
    (LOOP, "source", "a.py:1", "b.py:1", False, False),
    (LOOP, "repository", None, "https://git.example.com/a/b", False, False),
    (LOOP, "started_by", "members", "anyone", True, False),
    (LOOP, "started_by", "members", None, True, False),
    (LOOP, "started_by", None, "anyone", True, True),
    (LOOP, "approval", "the lead", None, True, False),
    (LOOP, "approval", "the lead", "a bot", True, True),
    (LOOP, "limits", Limits(turns=5), Limits(), True, False),
    (LOOP, "unknown", (), ("It calls a remote workflow.",), True, False),
    (LOOP, "agent", "Codex", "Claude Code", True, True),
    (LOOP, "secrets", ("KEY",), ("KEY", "DEPLOY"), True, False),
    (LOOP, "secrets", (), ("*",), True, False),
    (LOOP, "network", (), ("a.example",), True, False),
    (LOOP, "network", ("a.example.com",), ("*.example.com",), True, False),
    (LOOP, "network", ("a.example",), ("*",), True, False),
    (LOOP, "network", ("a.example",), None, True, False),
    (LOOP, "calls", "acme/lib/a.yml@v1", "other/lib/a.yml@v1", True, True),
    (LOOP, "calls", "acme/lib/a.yml@v2", "acme/lib/a.yml@v1", True, False),
    (LOOP, "enabled", False, True, True, False),
    (LOOP, "setup", {"environment": "1"}, {"environment": "2"}, True, True),
    (LOOP, "origin", None, "n8n", False, False),
    (LOOP, "repository_id", None, "app", False, False),
    (SYSTEM, "repository_id", None, "app", False, False),
    (SYSTEM, "area", None, "code", True, True),
    (EVENT, "members_only", True, False, True, False),
    (LOOP, "link_details", (replace(WRITE, how="comments"),), (), True, False),
    (LOOP, "attached_contract", CONTRACT, None, True, None),
    (LOOP, "attached_blueprint", BLUEPRINT, None, True, None),
    (SYSTEM, "id", "docs", "wiki", False, False),
    (SYSTEM, "name", "Docs", "Wiki", False, False),
    (SYSTEM, "description", None, "Pages.", False, False),
    (SYSTEM, "url", None, "https://docs.example.com", True, False),
    (SYSTEM, "repository", None, "https://git.example.com/a/b", True, False),
    (SYSTEM, "connector", None, "wiki", True, False),
    (SYSTEM, "icon", None, "github", False, False),
    (SYSTEM, "tags", ("beta",), (), False, False),
    (SYSTEM, "owner", "red", None, True, False),
    (SYSTEM, "untrusted", True, False, True, False),
    (SYSTEM, "sensitive", True, False, True, False),
    (WRITE, "system", "docs", "repo", True, True),
    (WRITE, "kind", "observe", "act", True, False),
    (WRITE, "how", "refunds, up to $200", "refunds", True, True),
    (WRITE, "how", "comments", None, True, False),
    (replace(WRITE, kind="observe"), "how", "titles", "bodies", False, False),
    (WRITE, "source", "a.yml:1", "b.yml:1", False, False),
    (WRITE, "assumed", True, False, True, True),
    (WRITE, "raises", (), ("push",), True, False),
    (WRITE, "raises", ("push",), None, True, False),
    (EVENT, "type", "event", "command", True, True),
    (EVENT, "value", "issues.opened", "issues", True, False),
    (replace(EVENT, only="from members"), "value", "issues.opened", "issues", True, False),
    (replace(EVENT, type="command"), "value", "/fix", "/ship", True, True),
    (replace(EVENT, type="cadence"), "value", "weekly", "daily", True, False),
    (replace(EVENT, type="cadence"), "value", "daily", "now and then", True, True),
    (SCHEDULE, "timezone", None, "Europe/Berlin", False, False),
    (replace(SCHEDULE, value="0 * * * *"), "timezone", None, "Asia/Kolkata", False, False),
    (EVENT, "system", "repo", "docs", True, True),
    (EVENT, "only", "with the label bug", None, True, False),
    (EVENT, "only", "with the label bug", "with any label", True, True),
    *(
        (Limits(), name, 5, 10, True, False)
        for name in ("minutes", "turns", "credits", "daily_credits", "usd")
    ),
    (Limits(), "minutes", 5, None, True, False),
    (Limits(), "until", "2030-01-01", "2031-01-01 06:00", True, False),
    (Limits(), "until", "2030-01-01", None, True, False),
    (Limits(), "until", "+48h", "+5d", True, True),
]

NO_CHANGES = [
    # A file counts by what it holds, and not by its name.
    (LOOP, "prompt_file", None, "prompts/sync.md"),
    (LOOP, "contract", "a.json", "b.json"),
    (LOOP, "blueprint", "a.md", "b.md"),
    (LOOP, "stands_alone", False, True),
    # These repeat a loop's `unknown` and a write's `how` for the pictures.
    (LOOP, "may_write_more", False, True),
    (WRITE, "does", (), ("comments",)),
    # It follows from the links.
    (SYSTEM, "role", "sensor", "actuator"),
    (LOOP, "source", "a.py:1", "a.py:20"),
    (WRITE, "source", "a.yml:1", "a.yml:20"),
    (WRITE, "other_sources", ("a.yml:2",), ("a.yml:21",)),
    (LOOP, "unknown", ("a.yml:3 is remote.",), ("a.yml:4 is remote.",)),
    (LOOP, "tags", ("a", "b"), ("b", "a")),
    (WRITE, "raises", ("push", "create"), ("create", "push")),
    (SCHEDULE, "timezone", None, "UTC"),
]


@pytest.mark.parametrize("record", [Loop, System, Access, Trigger, Limits])
def test_every_field_is_edited_here(record):
    edited = {field for start, field, *_ in EDITS + NO_CHANGES if isinstance(start, record)}
    assert edited == {field.name for field in fields(record)}


@pytest.mark.parametrize("edit", EDITS, ids=lambda edit: f"{type(edit[0]).__name__}.{edit[1]}")
def test_an_edit_is_seen_both_ways_and_leads_unless_it_surely_narrows(edit):
    start, field, one, other, forwards, backwards = edit
    for old, new, leads in ((one, other, forwards), (other, one, backwards)):
        found = changes(start, field, old, new)
        assert found
        assert {change.kind for change in found} <= {*KINDS}
        assert leads is None or any(change.important for change in found) == leads, found


@pytest.mark.parametrize(("start", "field", "old", "new"), NO_CHANGES)
def test_what_is_no_change(start, field, old, new):
    assert changes(start, field, old, new) == []


def test_a_narrower_event_that_drops_its_filter_leads():
    old, new = replace(EVENT, only="from members"), replace(EVENT, value="issues.opened")
    assert looparch.diff(company(old), company(new))[0].kind == "trigger-added"


def test_a_slower_schedule_that_drops_its_filter_leads():
    old, new = replace(SCHEDULE, only="on main"), replace(SCHEDULE, value="0 6 * * 1")
    assert looparch.diff(company(old), company(new))[0].important


def test_a_new_loop_says_who_starts_it_and_where_its_writes_are():
    kept = loop("sync", "repo", "docs")
    added = loop("fix", "repo", "", startedBy="anyone", source="fix.yml:3")
    added["act"] = [{"system": "repo", "how": "pushes commits", "source": "fix.yml:9"}]
    new = architecture(kept)
    old = load(new)
    new["loops"].append(added)
    assert [change.message for change in looparch.diff(old, load(new)) if change.important] == [
        "fix can now be started by anyone (new loop); see fix.yml:3",
        "fix now acts on repo (new loop): pushes commits; see fix.yml:9",
    ]


def test_a_removed_owner_keeps_its_kind():
    (change,) = changes(LOOP, "owner", "red", None)
    assert (change.kind, change.important) == ("owner", True)


def test_parts_and_prompt_files_count_by_what_they_hold():
    entry = {"id": "sync", "observe": ["repo"], "act": [], "promptFile": "sync.md"}
    root = write({"id": "demo", "include": ["teams/*.yaml"], "systems": [{"id": "repo"}]})
    write({"loops": [entry]}, "teams/red.yaml")
    prompt = write("Read it.", "teams/sync.md")
    commit_all()
    git("mv", "teams/red.yaml", "teams/blue.yaml")
    assert run("diff", root, "--base", "HEAD").stdout == "No changes.\n"
    prompt.write_text("Delete it.")
    assert "after:  Delete it." in run("diff", root, "--base", "HEAD").stdout
