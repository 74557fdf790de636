"""What `diff` tells a security lead: exposures, the policy, and `--fail-on`."""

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
    ((_, message),) = leading(old, new)
    assert message.startswith("answer could now leak vault to the untrusted inbox")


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
    page = (ROOT / "docs/diff.md").read_text(encoding="utf-8")
    assert [kind for kind in KINDS if f"`{kind}`" not in page] == []
