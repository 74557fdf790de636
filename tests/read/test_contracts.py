"""Loop Contracts: alone, in packs, and attached to loops."""

import json
from dataclasses import replace
from pathlib import Path

import jsonschema_rs
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from pictures import SVG, Picture, words
from support import architecture, commit_all, lint, loop, run, write

import looparch_diagram as looparch

CONTRACT = {
    "id": "audit",
    "trigger": {"type": "scheduled", "cadence": "weekly", "enabled": True},
    "stateSpine": "state.json",
    "inputs": ["scan result"],
    "connectors": ["source"],
    "triageOutputs": ["blocked"],
    "hardStops": {"maxIterations": 3, "timeoutMinutes": 30, "noProgressDetection": True},
    "budget": {"maxUsd": 2.5},
    "reviewGates": ["human", "tests"],
    "governed": {"command": "make audit"},
    "execution_context": {"model": "opus"},
}
GONE = object()


def edited(path, value, data=CONTRACT):
    key, _, rest = path.partition(".")
    value = edited(rest, value, data.get(key, {})) if rest else value
    return {name: item for name, item in (data | {key: value}).items() if item is not GONE}


def pack(*contracts):
    return {
        "id": "pack",
        "connectorContracts": [{"id": "source", "mode": "read-only"}],
        "loopContracts": list(contracts),
    }


def governed(contracts=None, **fields):
    write(contracts or pack(CONTRACT), "pack.json")
    entry = loop("audit", "repo", "jira", trigger="0 6 * * 1", contract="pack.json") | fields
    return write(architecture(entry, systems=[{"id": "repo", "connector": "source"}]))


def test_json_yaml_and_any_name_read_alike():
    paths = [write(CONTRACT, "a.json"), write(yaml.safe_dump(CONTRACT), "b.yaml"), write(CONTRACT, "c.txt")]
    assert looparch.load(paths[0]) == looparch.load(paths[1]) == looparch.load(paths[2])
    assert looparch.lint(paths[1]) == []


@pytest.mark.parametrize(
    ("path", "value", "says"),
    [
        ("stateSpine", GONE, "has no `stateSpine`"),
        ("trigger", "manual", "must be a mapping"),
        ("trigger.type", "schedule", "did you mean `scheduled`"),
        ("trigger.enabled", "false", "without quotes"),
        ("hardStops.maxIterations", 0, "above 0"),
        ("hardStops.maxIterations", 1.5, "a whole number"),
        ("reviewGates", [], "is empty"),
        ("execution.executesAnything", True, "write `false`"),
        ("created_at", "yesterday", "2027-07-05T09:00:00Z"),
        ("title", None, "must be text"),
    ],
)
def test_an_error_has_its_position(path, value, says):
    (error,) = lint(pack(CONTRACT, edited(path, value, edited("id", "second"))), "a.json")
    assert says in f"{error.message} {error.hint}"
    line = Path("a.json").read_text().splitlines()[error.line - 1]
    assert line.strip() == "{" if value is GONE else f'"{path.rpartition(".")[2]}"' in line


def _paths(schema, prefix=""):
    for key, inner in schema.get("properties", {}).items():
        yield prefix + key
        yield from _paths(inner, f"{prefix}{key}.")


SCHEMA = json.loads(run("schema", "contract").stdout)
_VALUES = st.sampled_from(
    [GONE, None, True, False, 0, 1, 3.0, 0.5, -1, 1e30, "", "3", "true", "manual", [], ["a"], [1], {}]
)


@settings(max_examples=300)
@given(st.sampled_from([*_paths(SCHEMA), "loops", "x-any"]), _VALUES)
def test_validate_agrees_with_the_published_schema(path, value):
    data = edited(path, value)
    is_valid = not any(finding.severity == "error" for finding in lint(data, "a.json"))
    assert is_valid == jsonschema_rs.validator_for(SCHEMA).is_valid(data)
    if is_valid:
        assert all(looparch.render("a.json", view=view).startswith("<svg") for view in ("card", "flow"))


def test_the_other_dialect_is_named():
    (error,) = lint({"id": "a", "objective": "Fix it", "intake": {}}, "a.json")
    assert "dialect" in error.message


@pytest.mark.parametrize(
    ("path", "value", "rule"),
    [
        ("cadence", "daily", "deprecated-key"),
        ("hardStops.timeout", 60, "deprecated-key"),
        ("hardStops.budget", 9, "deprecated-key"),
        ("governed.requiresApproval", False, "unapproved-command"),
        ("budget.maxToken", 9, "misspelt-key"),
    ],
)
def test_warnings_alone_and_attached(path, value, rule):
    source = governed(pack(edited(path, value)))
    assert [(f.file, f.rule) for file in (source, "pack.json") for f in looparch.lint(file)] == [
        ("pack.json", rule)
    ] * 2


def test_alone_it_observes_its_inputs_and_leaves_its_state():
    source = write(edited("trigger.enabled", False), "a.json")
    flow = Picture(looparch.render(source, view="flow"))
    assert [link[1:] for link in flow.links] == [
        ("input-scan-result", "observe"),
        ("source", "observe"),
        ("state-state-json", "act"),
        ("triage-blocked", "act"),
    ]
    assert [text.text for text in flow.root.iter(f"{SVG}text") if text.get("text-decoration")] == [
        "Scheduled, weekly"
    ]
    assert 'data-step="when"' in looparch.render(source)
    assert "Trigger disabled" in looparch.render(source, "dot")


def test_a_loop_shows_its_safeguards():
    card = words(Picture(looparch.render(governed())).cards["loop", "audit"])
    assert "Stops at 3 iterations, 30 min or no progress Budget: $2.50 Gates: human, tests" in card


@pytest.mark.parametrize(
    ("fields", "says"),
    [
        ({"id": "other"}, "has no contract `other`"),
        ({"contract": "pack.json#audti"}, "did you mean `audit`"),
        ({"contract": "gone.json"}, "no such file"),
        ({"contract": "../pack.json"}, "outside"),
        ({"contract": "demo.looparch.yaml"}, "is not a Loop Contract"),
        ({"blueprint": "pack.json"}, "is not a Loop Blueprint"),
    ],
)
def test_an_attachment_that_does_not_fit(fields, says):
    (error,) = [finding for finding in looparch.lint(governed(**fields)) if finding.severity == "error"]
    assert (error.file, error.rule, says in f"{error.message} {error.hint}") == (
        "demo.looparch.yaml",
        "attachment",
        True,
    )


def test_a_broken_attachment_is_reported_where_it_stands_and_draws_nothing():
    result = run("render", governed(pack(edited("hardStops", {}))))
    assert (result.exit_code, result.stderr.startswith("pack.json:"), Path("demo.svg").exists()) == (
        1,
        True,
        False,
    )


@pytest.mark.parametrize(
    ("fields", "rules"),
    [
        ({}, []),
        (
            {
                "id": "other",
                "contract": "pack.json#audit",
                "model": "opus",
                "trigger": ["0 6 * * 1", "manual"],
            },
            [],
        ),
        ({"trigger": ["0 6 * * 1", "workflow_dispatch"]}, []),
        ({"trigger": "push"}, ["contract-trigger"]),
        ({"trigger": ["0 6 * * 1", "push"]}, ["contract-trigger"]),
        ({"model": "haiku"}, ["contract-model"]),
        ({"observe": ["jira"]}, ["unused-system", "contract-connector"]),
        ({"act": ["jira", "repo"]}, ["read-only-connector"]),
    ],
)
def test_where_a_loop_and_its_contract_disagree(fields, rules):
    assert [finding.rule for finding in looparch.lint(governed(**fields))] == rules


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("hardStops.maxIterations", 30, "audit raised its hard stop maxIterations from 3 to 30"),
        ("hardStops.timeoutMinutes", GONE, "audit lost its hard stop timeoutMinutes (was 30)"),
        ("hardStops.noProgressDetection", False, "audit lost its stop on no progress"),
        ("budget.maxUsd", 25, "audit raised its budget maxUsd from 2.5 to 25"),
        ("reviewGates", ["tests"], "audit lost the review gate human"),
        ("governed.requiresApproval", False, "audit lost the approval of its governed command"),
        ("governed.command", "make deploy", "audit now has the governed command make deploy"),
    ],
)
def test_diff_leads_with_a_loosened_safeguard(path, value, message):
    old = looparch.load(governed())
    new = looparch.load(governed(pack(edited(path, value)), name="Renamed"))
    assert [(change.important, change.message) for change in looparch.diff(old, new)][:2] == [
        (True, message),
        (False, "audit changed its name from audit to Renamed"),
    ]
    assert path == "governed.command" or not any(change.important for change in looparch.diff(new, old))


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("daily", "hourly", "trigger-faster"),
        ("on-demand", "Monthly", "trigger-faster"),
        ("weekdays", "nightly", "trigger-faster"),
        ("every 6 hours", "every-15-minutes", "trigger-faster"),
        ("daily", "on-commit", "trigger-added"),
        ("daily", "every 2 days", "trigger-changed"),
        ("daily", "nightly", "trigger-changed"),
        ("on-commit", "on-demand", "trigger-changed"),
        ("daily", GONE, "trigger-added"),
        (GONE, "daily", "trigger-added"),
        ("daily", "3 daily", "trigger-added"),
    ],
)
def test_diff_weighs_a_cadence(old, new, kind):
    sides = (looparch.load(write(edited("trigger.cadence", words), "a.json")) for words in (old, new))
    assert [change.kind for change in looparch.diff(*sides)] == [kind]


def test_diff_leads_with_a_new_connector_unless_it_is_read_only():
    old = looparch.load(governed(pack(edited("connectors", []))))
    new = looparch.load(governed(pack(edited("connectors", ["source", "deployer"]))))
    assert [change.message for change in looparch.diff(old, new) if change.important] == [
        "audit may now use the connector deployer, which is not marked read-only"
    ]


def test_diff_names_what_a_new_contract_grants():
    granting = CONTRACT | {"skills": ["ship"], "connectors": ["source", "deployer"]}
    new = looparch.load(governed(pack(granting)))
    (audit,) = new.loops
    for loops in ((), (replace(audit, attached_contract=None),)):
        changes = looparch.diff(replace(new, loops=loops), new)
        assert [change.message for change in changes if change.kind == "tools-widened"] == [
            "audit may now use the connector deployer, which is not marked read-only",
            "audit may now use the skill ship",
            "audit now has the governed command make audit",
        ]


def test_a_timeout_without_a_unit_does_not_stand_for_one_in_minutes():
    old = looparch.load(governed())
    new = looparch.load(governed(edited("hardStops", {"maxIterations": 3, "timeout": 30})))
    assert "audit lost its hard stop timeoutMinutes (was 30)" in map(str, looparch.diff(old, new))


def test_a_connector_of_the_loop_that_stops_being_read_only():
    guarded = pack(edited("connectors", GONE))
    old = looparch.load(governed(guarded))
    (change,) = looparch.diff(old, looparch.load(governed(guarded | {"connectorContracts": []})))
    assert (change.important, change.message) == (
        True,
        "audit lost the read-only mode of the connector source",
    )


def test_check_and_base_follow_the_attached_file():
    source = governed()
    run("render", source)
    commit_all()
    write(pack(edited("budget.maxUsd", 99)), "pack.json")
    assert run("render", source, "--check").exit_code == 1
    assert "! audit raised its budget maxUsd from 2.5 to 99" in run("diff", source, "--base", "HEAD").stdout
    assert run("render", source, "-o", "pack.json").exit_code == 2
