"""The facts that reviewers ask about, in JSON and in the table."""

import json

from support import DEMO, load, write

import looparch_diagram as looparch

REVIEWED = """\
id: demo
systems:
  - {id: helpdesk, owner: support, untrusted: true}
  - {id: billing, sensitive: true}
loops:
  - id: refunds
    tags: [customer-facing]
    url: https://runs.example.com/refunds
    source: agents/refunds.py:12
    repository: https://git.example/agents
    startedBy: anyone
    approval: the finance lead
    promptFile: refunds.md
    limits: {minutes: 5, dailyCredits: 20}
    unknown: [Its model is chosen at run time.]
    trigger:
      - {schedule: "0 6 * * *", timezone: Europe/Berlin}
      - {command: /refund, system: helpdesk, only: on open tickets}
    observe: [helpdesk, billing]
    act:
      - {system: billing, how: refunds, source: "agents/refunds.py:40", assumed: true, raises: []}
    tools: []
"""


def reviewed(format_name):
    write("Refund.", "refunds.md")
    return looparch.render(load(REVIEWED), format_name)


def test_json_has_the_formats_own_keys():
    data = json.loads(reviewed("json"))
    assert [(each["owner"], each["untrusted"], each["sensitive"]) for each in data["systems"]] == [
        ("support", True, False),
        (None, False, True),
    ]
    plain = {"kind": "observe", "how": None, "source": None, "assumed": False}
    write_facts = {"how": "refunds", "source": "agents/refunds.py:40", "assumed": True, "raises": []}
    expected = {
        "tags": ["customer-facing"],
        "url": "https://runs.example.com/refunds",
        "source": "agents/refunds.py:12",
        "repository": "https://git.example/agents",
        "startedBy": "anyone",
        "approval": "the finance lead",
        "promptFile": "refunds.md",
        "limits": {"minutes": 5, "dailyCredits": 20},
        "unknown": ["Its model is chosen at run time."],
        "limitsTools": True,
        "triggers": [
            {"type": "schedule", "value": "0 6 * * *", "timezone": "Europe/Berlin"},
            {"type": "command", "value": "/refund", "system": "helpdesk", "only": "on open tickets"},
        ],
        "act": ["billing"],
        "links": [
            {"system": "helpdesk", **plain},
            {"system": "billing", **plain},
            {"system": "billing", "kind": "act", **write_facts},
        ],
    }
    assert {key: data["loops"][0][key] for key in expected} == expected


def test_what_is_not_known_is_null_or_empty():
    (loop,) = json.loads(looparch.render(load(DEMO), "json"))["loops"]
    assert [loop[key] for key in ("startedBy", "limits", "tags", "limitsTools")] == [None, None, [], False]


def test_the_table_shows_them_only_when_present():
    headings, _, cells = (line.strip("| ").split(" | ") for line in reviewed("table").splitlines())
    assert dict(zip(headings, cells, strict=True)) == {
        "Loop": "refunds",
        "Triggers": "Daily 06:00 Europe/Berlin; On /refund (on open tickets)",
        "Started by": "anyone",
        "Observes": "helpdesk (untrusted), billing (sensitive)",
        "Acts on": "billing (sensitive; assumed; refunds)",
        "Safeguards": "Approval: the finance lead; Stops at 5 min; Budget: 20 credits a day",
        "Tags": "customer-facing",
        "Source": "agents/refunds.py:12",
        "Unknown": "Its model is chosen at run time.",
    }
    assert looparch.render(load(DEMO), "table").startswith("| Loop | Triggers | Observes | Acts on |\n")
