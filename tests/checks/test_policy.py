import json
import re

import jsonschema_rs
import pytest
from support import ROOT, SAMPLES, architecture, changed, lint, loop, run, write
from test_docs import fences

import looparch_diagram as looparch
from looparch_diagram.checks.matching import HAS, may_allow
from looparch_diagram.read.formats.schema import schema_text
from looparch_diagram.words import matches

PAGE = ROOT / "docs/reference/policy.md"
EXAMPLE, READY_RULES, SHORT_ROOT = fences(PAGE, "yaml")
SYSTEMS = [
    {"id": "billing", "owner": "finance", "tags": ["production"], "sensitive": True},
    {"id": "helpdesk", "owner": "support", "untrusted": True},
]


def breaches(rule, reads="helpdesk", writes="billing", **keys):
    data = architecture(loop("x", reads, writes, **keys), systems=SYSTEMS, policy=[{"id": "r", **rule}])
    findings = lint(data)
    assert [each for each in findings if each.severity == "error" and each.rule != "policy/r"] == []
    return [finding.message for finding in findings if finding.rule == "policy/r"]


def with_rule(text):
    return EXAMPLE.partition("policy:")[0] + "policy:\n  - " + text + "\n"


def test_the_first_example_prints_what_the_page_shows():
    result = run("lint", write(EXAMPLE, "shop.looparch.yaml"))
    assert (result.exit_code, result.output.startswith(fences(PAGE, "text")[0])) == (1, True)
    assert run("validate", "shop.looparch.yaml").exit_code == 0
    assert "refunds" in looparch.render("shop.looparch.yaml", "mermaid")


def test_a_triggers_system_is_observed_except_for_require():
    keys = {"reads": "billing", "trigger": {"event": "ticket.created", "system": "helpdesk"}}
    match = {"observe": {"untrusted": True}}
    assert breaches({"when": match, "require": {"has": "approval"}}, **keys) == [
        "`x` is started from `helpdesk`, but has no `approval`"
    ]
    assert breaches({"forbid": match}, **keys)
    assert breaches({"require": match}, **keys)


def test_an_empty_act_gets_no_advice_that_is_meant_for_a_loop():
    (finding,) = lint(with_rule("{id: r, forbid: {act: []}}"))
    assert finding.hint == "give at least one item, or remove the key"


GOOD = {"owner": "a", "approval": "b", "startedBy": "anyone", "tools": ["Read"], "limits": {"minutes": 5}}


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        ({}, []),
        ({"owner": None}, ["owned"]),
        ({"approval": None}, ["gate-production", "gate-untrusted-input"]),
        ({"approval": None, "observe": ["billing"]}, ["gate-production"]),
        ({"approval": None, "act": ["helpdesk"]}, []),
        ({"tools": ["Bash(git diff)"]}, ["no-shell-for-strangers"]),
        ({"tools": ["Bash(git diff)"], "startedBy": "members"}, []),
        ({"limits": None}, ["bounded"]),
        ({"limits": None, "trigger": "manual"}, []),
    ],
)
def test_the_ready_rules(change, broken):
    write(READY_RULES, "policy.yaml")
    entry = loop("x", "helpdesk", "billing", trigger="0 6 * * *", **GOOD) | change
    findings = lint(architecture(entry, systems=SYSTEMS, include=["policy.yaml"]))
    assert sorted(each.rule for each in findings if "/" in each.rule) == [f"policy/{each}" for each in broken]


@pytest.mark.parametrize(
    ("rule", "keys", "says"),
    [
        ({"forbid": {"tool": "Bash*"}}, {}, "may use any tool"),
        ({"forbid": {"tool": "Bash*"}}, {"tools": []}, None),
        ({"forbid": {"tool": "WebFetch"}}, {"tools": ["Bash(ls) WebFetch"]}, "may use `WebFetch`"),
        ({"require": {"tool": "Read"}}, {}, "does not list the tool `Read`"),
        ({"require": {"tool": "Read"}}, {"tools": ["Read"]}, None),
        ({"require": {"startedBy": "members"}}, {}, "does not say who can start it"),
        ({"require": {"startedBy": "members"}}, {"startedBy": "anyone"}, "can be started by anyone"),
        ({"forbid": {"startedBy": "anyone"}}, {"trigger": "issues"}, "who can start it is not known"),
        ({"forbid": {"startedBy": "anyone"}}, {"trigger": {"command": "/go"}}, "may be started by anyone"),
        ({"forbid": {"startedBy": "anyone"}}, {"trigger": "workflow_dispatch"}, None),
        ({"forbid": {"agent": "codex"}}, {"agent": "Claude Code, Codex"}, "runs `Codex`"),
        ({"require": {"agent": "Claude*"}}, {}, "names no agent"),
        ({"forbid": {"secrets": "PROD_*"}}, {"secrets": ["KEY", "PROD_DB"]}, "the secret `PROD_DB`"),
        ({"forbid": {"secrets": "PROD_*"}}, {"secrets": ["*"]}, "the secret `*`"),
        ({"forbid": {"secrets": "PROD_*"}}, {"secrets": ["KEY"]}, None),
        ({"require": {"secrets": "KEY"}}, {"secrets": ["KEY", "DB"]}, "the secret `DB`"),
        ({"require": {"secrets": "KEY"}}, {}, None),
        ({"forbid": {"network": "*"}}, {}, "can reach `*`"),
        ({"forbid": {"network": "*"}}, {"network": ["a.example"]}, None),
        ({"forbid": {"network": "b.example"}}, {"network": ["*.example"]}, "can reach `*.example`"),
        ({"require": {"network": "*.example"}}, {"network": ["a.example"]}, None),
        ({"require": {"network": "*.example"}}, {}, "can reach `*`"),
        ({"require": {"has": "network"}}, {"network": ["*"]}, "has no `network`"),
        ({"forbid": {"calls": "*@main"}}, {"calls": "acme/lib/a.yml@main"}, "calls `acme/lib/a.yml@main`"),
        ({"require": {"calls": "acme/*"}}, {}, "calls nothing"),
        ({"when": {"enabled": True}, "require": {"has": "owner"}}, {"enabled": False}, None),
        ({"require": {"enabled": False}}, {}, "is switched on"),
        ({"forbid": {"startedBy": "anyone"}}, {"trigger": "0 6 * * *"}, None),
        ({"forbid": {"startedBy": "members"}}, {"trigger": "issues"}, None),
        ({"require": {"has": ["owner", "approval"]}}, {"owner": "a"}, "has no `approval`"),
        ({"require": {"has": "approval"}}, {"approval": "None"}, "which names nobody"),
        ({"require": {"has": "tools"}}, {"tools": []}, None),
        ({"forbid": {"has": ["owner", "approval"]}}, {"owner": "a"}, None),
        ({"require": {"model": "claude-*"}}, {}, "names no model"),
        ({"require": {"model": "claude-*"}}, {"model": "claude-a, gpt-b"}, "runs on `gpt-b`"),
        ({"forbid": {"model": "GPT-*"}}, {"model": "claude-a, gpt-b"}, "runs on `gpt-b`"),
        ({"require": {"owner": "@org/b"}}, {"owner": "@org/a, @org/b"}, None),
        ({"require": {"owner": "*"}}, {}, "has no `owner`"),
        ({"require": {"tag": ["a", "b"]}}, {"tags": ["b"]}, None),
        ({"require": {"id": "bot-*"}}, {}, "has an id that the rule does not allow"),
        ({"forbid": {"trigger": "schedule"}}, {"trigger": {"cadence": "daily"}}, "has the trigger `daily`"),
        ({"forbid": {"trigger": "event"}}, {"trigger": "workflow_dispatch"}, None),
        ({"forbid": {"act": {"owner": "finance", "sensitive": True}}}, {}, "acts on `billing`"),
        ({"forbid": {"act": {"owner": "finance", "sensitive": False}}}, {}, None),
        ({"forbid": {"act": [{"untrusted": True}, "bill*"]}}, {}, "acts on `billing`"),
        ({"forbid": {"act": "billing", "observe": "billing"}}, {}, None),
        ({"require": {"observe": {"tag": "production"}}}, {}, "observes no system that the rule requires"),
        ({"forbid": {"act": "billing"}, "except": "x"}, {}, None),
        ({"when": {"owner": "a"}, "forbid": {"act": "billing"}}, {}, None),
    ],
)
def test_matching(rule, keys, says):
    assert [says in message for message in breaches(rule, **keys)] == ([True] if says else [])


def test_an_assumed_link_is_a_link():
    text = changed("act: [billing]", "act: [{system: billing, assumed: true}]", EXAMPLE)
    assert lint(text)[0].message.startswith("`refunds` may act on `billing`, but has no `approval`")


def test_a_contracts_review_gate_is_an_approval():
    contract = json.loads((ROOT / "tests/stored/1/contract.json").read_text(encoding="utf-8"))
    rule = {"require": {"has": ["approval", "limits"]}}
    write(contract | {"reviewGates": ["the finance lead"]}, "contract.json")
    assert breaches(rule, contract="contract.json") == []
    del contract["reviewGates"]
    write(contract, "contract.json")
    assert breaches(rule, contract="contract.json") == ["`x` has no `approval`"]


def test_the_pages_table_of_tools():
    table = PAGE.read_text(encoding="utf-8").partition("| Does not match |")[2].partition("\n\n")[0]
    rows = [[re.findall("`(.+?)`", cell) for cell in row.split("|")[1:4]] for row in table.splitlines()[2:]]
    assert len(rows) == 4
    for named, allowing, others in rows:
        for name in named:
            assert [rule for rule in allowing + others if may_allow(rule, name)] == allowing


@pytest.mark.parametrize(
    ("rule", "named", "allows"),
    [
        ("Bash(git push)", "Bash(git push *)", True),
        ("Bash(git *)", "Bash(*--force*)", True),
        ("Bash(gitk *)", "Bash(git *)", False),
        ("Bash(git diff)", "*delete*", False),
        ("mcp__db__drop_table", "mcp__db", True),
        ("mcp__dbt__run", "mcp__db", False),
        ("Read(./config/**)", "Read(.env)", True),
        ("WebFetch(domain:a.example)", "WebFetch(domain:*)", True),
        ("*", "Edit", True),
    ],
)
def test_tools(rule, named, allows):
    assert may_allow(rule, named) == allows


def test_only_a_star_is_special():
    assert (matches("a*a", "a"), matches("a*b*c", "a-b-c"), matches("[a]?", "ab")) == (False, True, False)


def test_a_finding_stands_at_the_link_or_tool_in_its_own_file():
    write("loops:\n  - id: b\n    observe: [helpdesk]\n    act: [helpdesk]\n    prompt: p\n", "team.yaml")
    write("loops:\n  - id: c\n    observe: [helpdesk]\n    act: []\n    prompt: p\n", "other.yaml")
    text = with_rule("{id: r, forbid: {act: billing}}\n  - {id: t, when: {id: [b, c]}, forbid: {tool: Edit}}")
    text += "include: [team.yaml, other.yaml]\namend:\n  loops:\n    - id: b\n      act: [billing]\n"
    text += "      tools: [Read, Edit]\n"
    assert [(each.file, each.line, each.column, each.rule) for each in lint(text, "root.yaml")] == [
        ("root.yaml", 8, 11, "policy/r"),
        ("root.yaml", 17, 13, "policy/r"),
        ("root.yaml", 18, 21, "policy/t"),
        ("other.yaml", 2, 9, "policy/t"),
    ]


def test_only_except_lifts_a_finding():
    path = write("# looparch: ignore[policy/gate-production, gate-production]\n" + EXAMPLE)
    assert run("lint", path).exit_code == 1
    refused = run("lint", path, "--ignore", "policy/gate-production")
    assert (refused.exit_code, "`except`" in refused.stderr) == (2, True)
    assert lint(EXAMPLE + "    except: [refunds]\n") == []
    assert run("lint", write(EXAMPLE + "    severity: warning\n")).exit_code == 0


def test_a_breach_is_handed_to_its_loops_card():
    ((card, (finding,)),) = looparch.load(write(EXAMPLE)).warnings.items()
    assert (str(card), finding.rule) == ("loop:refunds", "policy/gate-production")


@pytest.mark.parametrize(
    ("rule", "name", "says"),
    [
        ("{id: r}", "missing-key", "rule `r` has no `require`"),
        ("{require: {has: owner}}", "missing-key", "this rule has no `id`"),
        ("{id: r, requires: {has: owner}}", "unknown-key", "did you mean `require`?"),
        ("{id: r, forbid: {tools: Bash}}", "unknown-key", "did you mean `tool`?"),
        ("{id: r, forbid: {act: {tags: a}}}", "unknown-key", "did you mean `tag`?"),
        ("{id: r, forbid: {}}", "missing-key", "`forbid` is empty"),
        ("{id: r, forbid: {tool: []}}", "missing-key", "`tool` is empty"),
        ("{id: r, forbid: {tool: , act: billing}}", "missing-key", "`tool` is empty"),
        ("{id: r, when: , forbid: {act: billing}}", "missing-key", "`when` is empty"),
        ("{id: r, forbid: Bash}", "wrong-type", "`forbid` must be a mapping"),
        ("{id: r, require: {has: [onwer]}}", "invalid-value", "did you mean `owner`?"),
        ("{id: r, require: {startedBy: member}}", "invalid-value", "did you mean `members`?"),
        ("{id: r, forbid: {act: {sensitive: maybe}}}", "wrong-type", "true or false"),
        ("{id: r, severity: warn, require: {has: owner}}", "invalid-value", "did you mean `warning`?"),
        ("{id: r, forbid: {tool: 'Bash, Edit'}}", "wrong-type", "`[Bash, Edit]`"),
        ("{id: r, forbid: {tool: 'Bash(git'}}", "invalid-value", "no closing bracket"),
        ("id: r\n    forbid:\n      act: billing, helpdesk", "wrong-type", "`[billing, helpdesk]`"),
        ("{id: r, forbid: {act: biling}}", "unknown-name", "did you mean `billing`?"),
        ("{id: r, forbid: {act: {tag: prodution}}}", "unknown-name", "did you mean `production`?"),
        ("{id: r, forbid: {act: billing}, except: refund}", "unknown-name", "did you mean `refunds`?"),
    ],
)
def test_mistakes(rule, name, says):
    (finding,) = lint(with_rule(rule))
    assert (finding.severity, finding.rule, finding.line >= 11) == ("error", name, True)
    assert says in f"{finding.message} {finding.hint}"


@pytest.mark.parametrize(
    ("named", "is_typo"),
    [(name, True) for name in ("platfrom-eu", "platform_eu", "platformeu")]
    + [
        (name, False)
        for name in ("Platform-EU", "platform-us", "platform", "platform-eu-2", "data", "plat*x")
    ],
)
def test_a_name_of_nothing_is_an_error_only_as_a_typo(named, is_typo):
    rule = {"id": "r", "when": {"owner": named}, "require": {"has": "owner"}}
    findings = lint(architecture(loop("x", "a", "b", owner="platform-eu"), policy=[rule]))
    assert any(finding.severity == "error" for finding in findings) == is_typo


@pytest.mark.parametrize(
    ("rule", "says"),
    [
        ("{id: r, when: {owner: data}, require: {has: url}}", "no loop matches its `when`"),
        ("{id: r, forbid: {act: {sensitive: true}}}", "no system has `sensitive: true`"),
        ("{id: r, forbid: {act: helpdesk}, except: [gone]}", "there is no such loop"),
        ("{id: r, forbid: {act: helpdesk}, except: [refunds]}", "it would pass without one"),
    ],
)
def test_what_applies_to_nothing(rule, says):
    (finding,) = lint(with_rule(rule))
    assert (finding.rule, finding.line, finding.message.endswith(says)) == ("unused-policy", 11, True)


def test_two_rules_with_one_id_name_both_places():
    write(READY_RULES, "policy.yaml")
    (finding,) = lint(EXAMPLE + "include: policy.yaml\n")
    assert (finding.rule, finding.line) == ("duplicate-id", 11)
    assert finding.message.endswith("the first is at policy.yaml:7")


def test_a_policy_alone_is_a_part():
    assert [finding.rule for finding in lint(READY_RULES)] == ["part"]


def test_the_order_of_a_list_does_not_count():
    first, second = (with_rule(f"{{id: r, forbid: {{tool: [{tools}]}}}}") for tools in ("A, B", "B, A"))
    assert looparch.load(write(first)).policy == looparch.load(write(second)).policy != ()


def test_the_schema_offers_each_field_and_accepts_a_policy_alone():
    schema = json.loads(schema_text("architecture"))
    assert sorted(schema["definitions"]["loopField"]["enum"]) == sorted(HAS)
    assert jsonschema_rs.is_valid(schema, {"policy": [{"id": "r", "require": {"has": ["owner"]}}]})


def test_the_sample_company_passes_its_policy():
    path = SAMPLES / "company/northwind.looparch.yaml"
    assert (len(looparch.load(path).policy), looparch.lint(path)) == (4, [])


def test_an_approval_that_names_nobody_is_quoted():
    rules = [{"id": "gated", "require": {"has": ["approval"]}}]
    data = architecture(loop("a", "repo", "jira", approval="automatic")) | {"policy": rules}
    (finding,) = looparch.lint(write(data))
    assert "`automatic`, which names nobody" in finding.message


@pytest.mark.parametrize(
    ("claim", "rule", "is_refused"),
    [
        ({"model": "small"}, {"require": {"model": "small"}}, True),
        ({"owner": "b"}, {"when": {"owner": "a"}, "forbid": {"act": "billing"}}, True),
        ({"owner": "b"}, {"require": {"has": "owner"}}, False),
    ],
)
def test_another_teams_file_cannot_give_a_loop_a_name_that_a_rule_asks_about(claim, rule, is_refused):
    write({"loops": [loop("x", "helpdesk", "billing", owner="a")]}, "a.yaml")
    write({"amend": {"loops": [{"id": "x", **claim}]}}, "b.yaml")
    root = {"id": "co", "include": ["a.yaml", "b.yaml"], "systems": SYSTEMS, "policy": [{"id": "r", **rule}]}
    errors = [each.rule for each in looparch.lint(write(root, "co.yaml")) if each.severity == "error"]
    assert errors == ["foreign-amend"] * is_refused


@pytest.mark.parametrize(
    ("option", "breaks"), [("--model ${{ vars.MODEL }}", True), ("--model small", False)]
)
def test_a_workflow_whose_model_is_not_known_may_run_on_a_forbidden_one(option, breaks):
    job = {"steps": [{"run": f"claude -p Go --allowedTools Read {option}"}]}
    write({"on": "workflow_dispatch", "jobs": {"ask": job}}, ".github/workflows/ask.yml")
    root = write(
        {"id": "co", "include": ["."], "policy": [{"id": "r", "forbid": {"model": "big*"}}]}, "co.yaml"
    )
    assert ("policy/r" in {each.rule for each in looparch.lint(root)}) == breaks
