"""What `diff` tells a security lead: exposures, the policy, and `--fail-on`."""

import json

import pytest
from support import ROOT, architecture, load, loop, run, write

import looparch_diagram as looparch
from looparch_diagram.analysis.diff.change import KINDS

SYSTEMS = [
    {"id": "inbox", "untrusted": True},
    {"id": "prod", "sensitive": True, "tags": ["live", "eu"], "owner": "sre"},
    {"id": "vault", "sensitive": True},
    {"id": "queue"},
]
SHIP = loop("ship", "queue", "prod")
RULE = {
    "id": "gate",
    "when": {"act": {"tag": "live"}, "owner": ["sre", "data"]},
    "require": {"has": ["approval"]},
}


def leading(old, new):
    return [
        (change.kind, change.message) for change in looparch.diff(load(old), load(new)) if change.important
    ]


def company(*loops, **more):
    return architecture(*loops, **{"systems": SYSTEMS, **more})


def test_a_new_read_far_upstream_is_a_new_exposure():
    old, new = (company(loop("sort", reads, "queue"), SHIP) for reads in ("queue", "queue inbox"))
    assert leading(old, new) == [
        (
            "exposure",
            "ship can now carry untrusted input to the sensitive prod, with no approval: "
            "inbox → sort → queue → ship → prod",
        )
    ]
    assert leading(new, old) == leading(new, new) == []


def test_a_way_round_a_gate_is_a_new_exposure():
    gated = loop("sort", "inbox", "queue", approval="support")
    old, new = (
        company(gated, SHIP, loop("skim", reads, "notes"), loop("file", "notes", "queue"))
        for reads in ("notes", "inbox")
    )
    ((_, message),) = leading(old, new)
    assert message.endswith("with no approval: inbox → skim → notes → file → queue → ship → prod")


def test_a_leak_of_one_more_system_is_new():
    old, new = (company(loop("answer", reads, "inbox")) for reads in ("inbox prod", "inbox prod vault"))
    (_, message), read = leading(old, new)
    assert message.startswith("answer could now leak vault to the untrusted inbox")
    assert read == ("read-access", "answer now observes the sensitive vault")


@pytest.mark.parametrize(
    ("keys", "gate"), [({}, "with no approval"), ({"approval": "a"}, "behind an approval")]
)
def test_another_input_to_a_known_exposure_is_new(keys, gate):
    systems = [*SYSTEMS, {"id": "web", "untrusted": True}]
    old, new = (
        company(loop("sort", "inbox", "queue"), loop("skim", reads, "queue", **keys), SHIP, systems=systems)
        for reads in ("queue", "queue web")
    )
    message = f"ship can now carry untrusted input to the sensitive prod by another way, {gate}: from web"
    assert (leading(old, new), leading(new, old)) == ([("exposure", message)], [])


def test_an_assumed_exposure_that_becomes_known_is_new():
    old, new = (company(loop("ship", "inbox", "prod")) for _ in range(2))
    old["loops"][0]["observe"] = [{"system": "inbox", "assumed": True}]
    ((_, message),) = leading(old, new)
    assert (message.endswith("(was only assumed)"), leading(new, old)) == (True, [])


@pytest.mark.parametrize(
    ("had", "kind"),
    [
        ({"approval": "the lead"}, "approval-removed"),
        ({"owner": "sre"}, "owner"),
        ({"tools": []}, "tools-widened"),
        ({"limits": {"usd": 5}}, "safeguard-loosened"),
    ],
)
@pytest.mark.parametrize("edit", [{"prompt": "Other."}, {"observe": ["notes"]}], ids=str)
def test_a_rename_does_not_hide_what_a_loop_lost(had, kind, edit):
    reader = loop("read", "queue", "")
    old, renamed = company(reader | had), reader | edit | {"id": "skim"}
    ((found, message),) = leading(old, company(renamed))
    assert (found, message.endswith(", if it is read under another id")) == (kind, True)
    assert leading(old, company(renamed | had)) == []


def test_a_rename_does_not_hide_what_a_system_lost():
    old, renamed = company(loop("sort", "inbox", "queue")), loop("sort", "mail", "queue")
    assert leading(old, company(renamed)) == [
        ("mark-removed", "mail is no longer marked untrusted, if it is inbox under another id")
    ]
    assert leading(old, company(renamed, systems=[*SYSTEMS, {"id": "mail", "untrusted": True}])) == []


@pytest.mark.parametrize(
    ("rule", "renamed"),
    [
        ({"require": {"has": "owner"}, "except": ["try-*"]}, loop("try-read", "queue", "")),
        ({"when": {"id": "re*"}, "require": {"has": "owner"}}, loop("skim", "queue", "")),
        ({"forbid": {"observe": "queue"}}, loop("read", "backlog", "")),
    ],
)
def test_a_rename_out_of_a_rules_reach_weakens_the_policy(rule, renamed):
    old, new = (company(each, policy=[{"id": "r", **rule}]) for each in (loop("read", "queue", ""), renamed))
    assert [kind for kind, _ in leading(old, new)] == ["policy-weakened"]


def test_a_contracts_last_gate_is_a_removed_approval():
    contract = json.loads((ROOT / "tests/stored/1/contract.json").read_bytes())
    write(contract | {"reviewGates": ["human-review"]}, "contract.json")
    gated = SHIP | {"contract": "contract.json"}
    assert "approval-removed" in dict(leading(company(gated), company(SHIP)))
    assert "approval-removed" not in dict(leading(company(gated | {"approval": "the lead"}), company(gated)))


@pytest.mark.parametrize(("key", "kind"), [("approval", "approval-removed"), ("owner", "owner")])
def test_the_word_none_is_a_removal(key, kind):
    assert [found for found, _ in leading(company(SHIP | {key: "sre"}), company(SHIP | {key: "none"}))] == [
        kind
    ]


@pytest.mark.parametrize(
    "edit",
    [
        {"id": "other"},
        {"except": ["ship"]},
        {"severity": "warning"},
        {"when": {**RULE["when"], "owner": "sre"}},
        {"when": {**RULE["when"], "startedBy": "anyone"}},
        {"when": {**RULE["when"], "act": {"tag": "eu"}}},
        {"require": {"has": ["owner"]}},
        {"require": None, "forbid": {"tool": "Bash"}},
    ],
    ids=str,
)
def test_a_weakened_rule_leads(edit):
    edited = {key: value for key, value in (RULE | edit).items() if value}
    old, new = (company(SHIP | {"owner": "sre"}, policy=[rule]) for rule in (RULE, edited))
    assert [kind for kind, _ in leading(old, new)] == ["policy-weakened"]


@pytest.mark.parametrize(
    "edit",
    [
        {"when": None},
        {"when": {"act": [{"tag": "live"}, {"tag": "eu"}]}},
        {"require": {"has": ["approval", "owner"]}},
        {"require": {"has": ["approval"], "startedBy": "members"}},
        {"forbid": {"tool": "Bash"}},
    ],
    ids=str,
)
def test_a_stricter_rule_is_listed_without_alarm_and_undoing_it_leads(edit):
    edited = {key: value for key, value in (RULE | edit).items() if value}
    old, new = (load(company(SHIP | {"owner": "sre"}, policy=[rule])) for rule in (RULE, edited))
    assert [change.kind for change in looparch.diff(old, new)] == ["policy-changed"]
    assert [change.kind for change in looparch.diff(new, old)] == ["policy-weakened"]


@pytest.mark.parametrize(
    ("tags", "owner", "expected"),
    [
        (["live"], "sre", []),
        (["eu"], "sre", [("mark-removed", "prod lost the tag live, which the policy uses in gate")]),
        (
            ["live"],
            "web",
            [("safeguard-loosened", "ship is no longer owned by sre, whom the policy names in gate")],
        ),
    ],
)
def test_slipping_out_of_a_rule_leads(tags, owner, expected):
    old = company(SHIP | {"owner": "sre"}, policy=[RULE])
    systems = [system | {"tags": tags} if system["id"] == "prod" else system for system in SYSTEMS]
    assert leading(old, company(SHIP | {"owner": owner}, policy=[RULE], systems=systems)) == expected


@pytest.mark.parametrize(
    ("edit", "flags", "status"),
    [
        ({"prompt": "Other."}, "--fail-on important", 0),
        ({"prompt": "Other."}, "--fail-on important --fail-on prompt", 3),
        ({"prompt": "Other."}, "--fail-on important --exit-code", 3),
        ({"act": ["prod", "queue"]}, "--fail-on important", 3),
        ({"act": ["prod", "queue"]}, "--fail-on exposure", 0),
        ({"act": ["prod", "queue"]}, "", 0),
        ({"startedBy": "anyone"}, "--fail-on exposure -f json", 3),
        ({}, "--fail-on exposures", 2),
    ],
)
def test_fail_on(edit, flags, status):
    files = write(company(SHIP), "old.yaml"), write(company(SHIP | edit), "new.yaml")
    assert run("diff", *files, *flags.split()).exit_code == status


def test_the_docs_name_every_kind():
    page = (ROOT / "docs/reference/diff.md").read_text(encoding="utf-8")
    assert [kind for kind in KINDS if f"`{kind}`" not in page] == []


@pytest.mark.parametrize("keys", [{"approval": "sre"}, {}])
def test_one_new_exposure_does_not_hide_another_from_the_same_input(keys):
    systems = [*SYSTEMS, {"id": "web", "untrusted": True}]
    old, new = (
        company(
            loop("fix", f"inbox {more}", "prod"),
            loop("keep", f"queue {more}", "vault", **keys),
            systems=systems,
        )
        for more in ("", "web")
    )
    assert (
        "exposure",
        "fix can now carry untrusted input to the sensitive prod by another way, with no approval: from web",
    ) in leading(old, new)


def test_a_new_loop_that_observes_a_sensitive_system_leads():
    assert leading(company(SHIP), company(SHIP, loop("peek", "vault notes", ""))) == [
        ("read-access", "peek now observes the sensitive vault (new loop)")
    ]


def test_only_a_loop_that_was_closed_is_said_to_be_opened():
    def sort(name, **keys):
        return loop(name, "inbox", "queue", trigger="issues", **keys)

    old = company(sort("sort", startedBy="members"), SHIP)
    opened, added = (
        company(sort("sort"), SHIP),
        company(sort("sort", startedBy="members"), sort("skim"), SHIP),
    )
    assert "no longer known to be for members only" in dict(leading(old, opened))["exposure"]
    assert dict(leading(old, added))["exposure"].startswith("ship can now carry")


@pytest.mark.parametrize(("keys", "named"), [({}, ["sort"]), ({"approval": "sre"}, ["sort", "ship"])])
def test_a_new_input_is_repeated_downstream_only_if_it_was_reported_behind_a_gate(keys, named):
    systems = [*SYSTEMS, {"id": "web", "untrusted": True}]
    old, new = (
        company(
            loop("sort", reads, "queue vault", **keys), loop("ship", "inbox queue", "prod"), systems=systems
        )
        for reads in ("notes", "notes web")
    )
    assert [message.split()[0] for _, message in leading(old, new)] == named
