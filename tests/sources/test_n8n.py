"""n8n's exports: their shapes, what their nodes do, and what is never copied from them."""

import copy
import itertools
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import commit_all, run, write

import looparch_diagram as looparch
from looparch_diagram.icons.glyphs import all_glyphs
from looparch_diagram.sources.n8n.services import _known

LANGCHAIN = "@n8n/n8n-nodes-langchain."


def node(kind, name=None, version=2, disabled=False, **parameters):
    kind = LANGCHAIN + kind[1:] if kind[0] == "~" else kind if "." in kind else f"n8n-nodes-base.{kind}"
    name = name or kind.rpartition(".")[2]
    whole = {"parameters": parameters, "name": name, "type": kind, "typeVersion": version, "position": [0, 0]}
    return whole | ({"disabled": True} if disabled else {})


AGENT, MODEL = node("~agent", text="Sort the lead."), node("~lmChatOpenAi", model="gpt-5")
MANUAL, POST = node("manualTrigger"), node("slack")


def flow(*chain, helpers=(), edges=(), more=(), name="Sort leads", **top):
    """`chain` is joined in a row. `helpers` help the agent. An edge is (FROM, TO, OUTPUT, KIND)."""
    helpers = [MODEL, *helpers] if AGENT in chain else helpers
    connections = {}
    wires = [(a["name"], b["name"], 0, "main") for a, b in itertools.pairwise(chain)]
    for start, end, output, kind in [*wires, *((h["name"], "agent", 0, "ai_tool") for h in helpers), *edges]:
        ports = connections.setdefault(start, {}).setdefault(kind, [])
        ports += [[] for _ in range(output + 1 - len(ports))]
        ports[output].append({"node": end, "type": kind, "index": 0})
    return copy.deepcopy(
        {"name": name, "nodes": [*chain, *helpers, *more], "connections": connections, **top}
    )


def loops(*workflows):
    for number, workflow in enumerate(workflows):
        write(workflow, f"exports/{number}.json")
    return {loop.id: loop for loop in looparch.load("exports").loops}


def loop_of(*workflows):
    return loops(*workflows)["sort-leads"]


def links(loop):
    """Such as "<gmail >slack >ssh?", where the question mark is an assumed link."""
    signs = {"observe": "<", "act": ">"}
    return " ".join(f"{signs[each.kind]}{each.system}{'?' * each.assumed}" for each in loop.links)


BASIC = flow(node("gmailTrigger"), AGENT, POST)


@pytest.mark.parametrize(
    "shape", [BASIC, [BASIC], {"data": [BASIC], "nextCursor": None}, {"workflow": BASIC}]
)
def test_each_shape_of_export(shape):
    path = write(shape, "leads.json")
    (loop,) = looparch.load(path).loops
    assert (loop.id, loop.agent, loop.model, loop.prompt) == ("sort-leads", "n8n", "gpt-5", "Sort the lead.")
    assert (links(loop), loop.started_by, loop.triggers[0].label) == (
        "<gmail >slack",
        "anyone",
        "Gmail message",
    )
    lines = path.read_text().splitlines()
    assert '"nodes"' in lines[int(loop.source.removeprefix("leads.json:")) - 1]
    assert "base.slack" in lines[int(loop.links[1].source.rpartition(":")[2]) - 1]


def test_a_source_control_folder_with_other_json_and_a_broken_export():
    write(BASIC | {"owner": {"teamName": "Sales"}, "isArchived": True}, "n8n/workflows/a1.json")
    write({"id": "c", "name": "Key", "type": "slackApi"}, "n8n/credential_stubs/c.json")
    write("{not json", "n8n/tags.json")
    write(flow(MANUAL, POST, name="No model"), "n8n/workflows/b2.json")
    write(json.dumps(BASIC, indent=2)[:400], "n8n/workflows/c3.json")
    write({"data": [flow(MANUAL, POST)], "nextCursor": "more"}, "n8n/page.json")
    read = looparch.load("n8n")
    assert [(loop.id, loop.owner, loop.enabled) for loop in read.loops] == [("sort-leads", "Sales", False)]
    assert [each.source.partition(":")[0] for each in read.unread] == ["page.json", "workflows/c3.json"]


@pytest.mark.parametrize(
    "broken",
    [
        '{"pinData": "planted", "nodes": [{"parameters": {',
        "<<<<<<< HEAD\n" + json.dumps(BASIC),
        BASIC | {"nodes": "planted"},
        BASIC | {"connections": ["planted"]},
        BASIC | {"nodes": BASIC["nodes"] * 2},
    ],
)
def test_a_broken_export_is_unread_and_is_never_quoted(broken):
    write(broken, "n8n/broken.json"), write(BASIC, "n8n/good.json")
    write({"nodes": [{"id": 1}], "connections": {"a": 1}}, "n8n/graph.json")
    for path in ("n8n", "n8n/*.json"):
        read = looparch.load(path)
        assert ([each.source.partition(":")[0] for each in read.unread], len(read.loops)) == (
            ["broken.json"],
            1,
        )
    assert "planted" not in run("lint", "n8n/broken.json").output


def test_a_broken_workflow_in_an_array_takes_no_other_with_it():
    read = looparch.load(write([BASIC | {"nodes": BASIC["nodes"] * 2}, BASIC], "all.json"))
    assert (len(read.unread), len(read.loops)) == (1, 1)


def test_the_only_export_is_unread_if_it_is_not_utf_8():
    write(BASIC, "n8n/a.json").write_bytes(
        json.dumps(BASIC | {"name": "É"}, ensure_ascii=False).encode("cp1252")
    )
    assert "UTF-8" in looparch.load("n8n").unread[0].reason


def test_a_broken_graph_in_a_folder_with_no_export_is_none():
    write('{"nodes": [', "app/graph.json")
    assert "no-agents" in run("lint", "app").output


def test_an_array_may_be_larger_than_other_inputs():
    write([BASIC | {"pinData": {"a": "x" * 6_000_000}}], "all.json")
    commit_all()
    assert len(looparch.load("all.json").loops) == 1
    assert "No changes" in run("diff", "all.json", "--base", "HEAD").output


def test_the_published_version_runs_and_not_the_draft():
    published = flow(MANUAL, AGENT, node("hubspot"))
    assert links(loop_of(BASIC | {"activeVersion": published})) == ">hubspot"


def test_the_newest_copy_of_a_workflow_counts():
    old = flow(MANUAL, AGENT, POST, id="a", updatedAt="2026-01-01", active=False)
    new = flow(MANUAL, AGENT, node("jira"), id="a", updatedAt="2026-02-01", active=True)
    assert [(links(loop), loop.enabled) for loop in loops(old, new, new).values()] == [(">jira", True)]


def test_a_namesake_never_takes_an_id_over():
    first, second = (BASIC | {"id": each, "createdAt": f"2026-0{each}-01"} for each in "12")
    assert loops(second, first)["sort-leads"].source.startswith("1.json")
    assert "sort-leads" not in loops(BASIC, BASIC)
    write([BASIC, BASIC], "both.json")
    assert len({loop.id for loop in looparch.load("both.json").loops}) == 2


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (node("gmail"), ">gmail"),
        (node("gmail", resource="thread"), "<gmail"),
        (node("gmail", resource="label", version=1), ">gmail"),
        (node("googleSheets"), "<google-sheets"),
        (node("googleSheets", operation="appendOrUpdate"), ">google-sheets"),
        (node("googleCalendar", resource="calendar"), "<google-calendar"),
        (node("mongoDb", operation="findOneAndUpdate"), "<mongo-db >mongo-db"),
        (node("slack", operation="={{ $json.what }}"), "<slack? >slack?"),
        (node("acuityScheduling"), "<acuity-scheduling? >acuity-scheduling?"),
        (node("acuityScheduling", operation="getAll"), "<acuity-scheduling"),
        (node("rocketchat", operation="read"), ">rocketchat"),
        (node("n8n-nodes-acme.set"), "<set? >set?"),
        (node("facebookGraphApi", httpRequestMethod="POST"), ">facebook-graph-api"),
        (node("executeCommand", command="ls"), "<execute-command? >execute-command?"),
        (node("~vectorStorePGVector", mode="insert"), ">postgres"),
        (node("~vectorStorePinecone"), "<pinecone"),
        (node("~memoryRedisChat"), "<redis >redis"),
        (
            node("code", jsCode="await fetch('https://api.acme.example/x')"),
            "<api-acme-example? >api-acme-example?",
        ),
        (node("httpRequest", url="https://News.example/a"), "<news-example"),
        (node("httpRequest", url="={{ $json.url }}"), "<web"),
        (node("httpRequest", url="=https://me:{{ $env.A }}@a.example", method="PUT"), ">a-example"),
        (node("httpRequest", url="https://me:p@ss@a.example", method="PUT"), ">a-example"),
        (node("httpRequest", url="https://a.example?to=me@b.example", method="PUT"), ">a-example"),
        (node("acme", operation="searchReplace"), ">acme"),
        (node("acme", operation="checkIn"), ">acme"),
        (node("httpRequest", url="={{ $json.url }}", method="DELETE"), ">unknown-host"),
        (node("httpRequest", url="=https://{{ $json.a }}.example", method="PUT"), ">unknown-host"),
        (node("httpRequest", url="={{ 'https://api.hubapi.com/' + $json.a }}", method="PATCH"), ">hubspot"),
        (node("httpRequest", url="={{ $json.a }}", method="PUT", nodeCredentialType="gmailOAuth2"), ">gmail"),
        (node("httpRequest", url="https://a.example/q", requestMethod="POST"), "<a-example? >a-example?"),
        (node("httpRequest", url="https://hooks.slack.com/services/a", method="POST"), ">slack"),
        (node("httpRequest", url="https://api.telegram.org/bot1/sendMessage?a"), "<telegram? >telegram?"),
        (node("graphql", endpoint="https://api.linear.app/graphql", query="query { a }"), "<linear"),
        (node("graphql", endpoint="https://api.linear.app/graphql", query="mutation { a }"), ">linear"),
        (node("executeWorkflow", workflowId="elsewhere"), ">other-workflow?"),
    ],
)
def test_what_a_node_reads_and_writes(step, expected):
    assert links(loop_of(flow(MANUAL, AGENT, step))) == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT 'delete' FROM a WHERE b = {{ $json.update }} FOR UPDATE; -- insert", "<postgres"),
        ("select 1; delete from a", "<postgres >postgres"),
        ("WITH b AS (UPDATE a SET c = 1) TABLE b", ">postgres"),
        ("={{ $json.query }}", "<postgres? >postgres?"),
        ("=SELECT {{ $FromAI('rest') }}", "<postgres? >postgres?"),
        ("SELECT delete_user(7)", "<postgres? >postgres?"),
        ("VACUUM a", "<postgres? >postgres?"),
    ],
)
def test_sql(query, expected):
    assert (
        links(loop_of(flow(MANUAL, AGENT, node("postgres", operation="executeQuery", query=query))))
        == expected
    )


def test_tools_and_the_tools_of_a_sub_agent():
    mcp = node(
        "~mcpClientTool", endpointUrl="https://mcp.example/k", include="selected", includeTools=["get_a"]
    )
    helpers = [node("~agentTool"), node("jiraTool", disabled=True), mcp, node("~toolWikipedia")]
    workflow = flow(MANUAL, AGENT, helpers=helpers, more=[node("gmailTool")])
    workflow["connections"]["gmailTool"] = {"ai_tool": [[{"node": "agentTool"}, {"node": "gone"}]]}
    assert links(loop_of(workflow)) == "<mcp-example <web >gmail"


def test_a_disabled_node_passes_its_input_on_and_an_unconnected_one_is_noted():
    chain = (MANUAL, AGENT, node("jira", disabled=True), POST)
    loop = loop_of(flow(*chain, more=[node("stripe", "Refund", operation="create"), node("webhook")]))
    assert (links(loop), loop.started_by) == (">slack", "members")
    assert loop.unknown == ("No trigger leads to `Refund`, so what is done there is not drawn.",)


def test_a_connection_to_no_node_is_noted():
    loop = loop_of(flow(MANUAL, AGENT, POST, edges=[("agent", "Gone", 0, "main")]))
    assert loop.unknown == ("A connection leads to a node that is not in the export.",)


def test_a_disabled_trigger_leaves_the_editor():
    loop = loop_of(flow(node("webhook", disabled=True), AGENT, POST))
    assert ([each.type for each in loop.triggers], loop.started_by) == (["manual"], "members")


def test_code_and_community_nodes_are_marked():
    loop = loop_of(flow(MANUAL, AGENT, node("code", "Tidy"), node("n8n-nodes-acme.acme", operation="get")))
    assert loop.unknown == ("The code of `Tidy` and `acme` is not read, and may do more.",)


def test_a_model_by_http_is_a_loop_and_no_system():
    body = '={"model": "claude-x", "messages": "PRIVATE"}'
    ask = node("httpRequest", url="https://api.anthropic.com/v1/messages", method="POST", jsonBody=body)
    loop = loop_of(flow(MANUAL, ask, POST))
    assert (links(loop), loop.model, loop.prompt) == (">slack", "claude-x", "")


def test_so_is_a_model_that_code_calls():
    code = """await fetch('https://api.openai.com/v1/responses', {model: 'gpt-5', input: "a"})"""
    loop = loop_of(flow(MANUAL, node("code", jsCode=code), POST))
    assert (links(loop), loop.model) == (">slack", "gpt-5")


def test_so_is_a_request_or_a_community_node_with_a_models_credential():
    request = node("httpRequest", url="={{ $env.GATEWAY }}", nodeCredentialType="openAiApi")
    community = node("n8n-nodes-acme.ask") | {"credentials": {"anthropicApi": {}}}
    assert len(loops(flow(MANUAL, request, POST), flow(MANUAL, community, POST))) == 2


def test_a_sub_workflow_with_no_trigger_for_calls_starts_at_its_manual_one():
    caller = flow(MANUAL, AGENT, node("executeWorkflow", workflowId="b"))
    assert links(loop_of(caller, flow(MANUAL, node("hubspot"), id="b", name="Callee"))) == ">hubspot"


def test_a_sub_workflows_links_and_model_count_for_its_callers():
    def calling(identifier):
        return node("executeWorkflow", workflowId={"__rl": True, "value": identifier})

    called = node("executeWorkflowTrigger")
    read = loops(
        flow(node("formTrigger"), calling("b"), id="a"),
        flow(called, AGENT, calling("c"), id="b", name="Middle"),
        flow(called, node("hubspot"), calling("b"), id="c", name="Last", more=[MANUAL]),
    )
    assert (links(read["sort-leads"]), read["sort-leads"].started_by) == ("<form >hubspot", "anyone")
    assert read["sort-leads"].links[1].source.startswith("2.json:")
    assert (read["middle"].triggers[0].label, read["middle"].started_by) == ("Called by a workflow", None)


@pytest.mark.parametrize("way", ["itself", "inline"])
def test_a_tool_that_calls_its_own_file_or_a_written_out_workflow(way):
    part = flow(node("executeWorkflowTrigger"), node("hubspot"))
    if way == "itself":
        workflow = flow(MANUAL, AGENT, helpers=[node("~toolWorkflow", workflowId="={{ $workflow.id }}")])
        workflow["nodes"] += part["nodes"]
        workflow["connections"] |= part["connections"]
    else:
        tool = node("~toolWorkflow", source="parameter", workflowJson=json.dumps(part))
        workflow = flow(MANUAL, AGENT, helpers=[tool])
    loop = loop_of(workflow)
    assert (links(loop), len(loop.triggers), loop.started_by) == (">hubspot", 1, "members")


def schedule(**rule):
    return node("scheduleTrigger", rule={"interval": [rule]})


@pytest.mark.parametrize(
    ("trigger", "value"),
    [
        (schedule(), "0 0 * * *"),
        (schedule(field="minutes"), "*/5 * * * *"),
        (schedule(field="minutes", minutesInterval=7), "every 7 minutes"),
        (schedule(field="seconds"), "every 30 seconds"),
        (schedule(field="hours", hoursInterval=6, triggerAtMinute=10), "10 */6 * * *"),
        (schedule(daysInterval=2), "every 2 days"),
        (schedule(field="weeks", triggerAtHour=9), "0 9 * * 0"),
        (schedule(field="weeks", triggerAtDay=[1, 3]), "0 0 * * 1,3"),
        (schedule(field="weeks", triggerAtDay=[]), "0 0 * * *"),
        (schedule(field="months", monthsInterval=3), "0 0 1 */3 *"),
        (schedule(field="cronExpression", expression="0 30 8 * * 1-5"), "30 8 * * 1-5"),
        (schedule(field="cronExpression", expression="*/10 * * * * *"), "on a schedule"),
        (node("cron", triggerTimes={"item": [{}]}), "0 14 * * *"),
        (node("cron", triggerTimes={"item": [{"mode": "everyX"}]}), "0 */2 * * *"),
        (node("interval", unit="hours"), "every hour"),
    ],
)
def test_schedules(trigger, value):
    assert loop_of(flow(trigger, AGENT, POST)).triggers[0].value == value


@pytest.mark.parametrize(
    ("zone", "label"), [(None, "local"), ("DEFAULT", "local"), ("UTC", "UTC"), ("Asia/Tokyo", "Asia/Tokyo")]
)
def test_a_schedule_is_in_utc_only_if_the_file_says_so(zone, label):
    loop = loop_of(flow(schedule(triggerAtHour=6), AGENT, POST, settings={"timezone": zone}))
    assert loop.triggers[0].label == f"Daily 06:00 {label}"
    run("scan", "exports", "-o", "scan.yaml")
    assert looparch.load("scan.yaml").loops[0].triggers == loop.triggers


@pytest.mark.parametrize(
    ("trigger", "started_by", "expected"),
    [
        (node("webhook"), "anyone", "<webhook"),
        (node("webhook", responseMode="lastNode"), "anyone", "<webhook >webhook"),
        (node("webhook", authentication="headerAuth"), "members", "<guarded-webhook"),
        (node("webhook", options={"ipWhitelist": "203.0.113.1"}), None, "<webhook"),
        (node("formTrigger"), "anyone", "<form"),
        (node("~chatTrigger"), "members", ""),
        (node("~chatTrigger", public=True), "anyone", "<chat >chat"),
        (node("telegramTrigger"), "anyone", "<telegram"),
        (node("telegramTrigger", additionalFields={"userIds": "1"}), "members", "<telegram"),
        (node("telegramTrigger", additionalFields={"chatIds": "1"}), None, "<telegram"),
        (node("telegramTrigger", version=1.1, additionalFields={"userIds": "1"}), None, "<telegram"),
        (node("n8n-nodes-acme.listener"), None, "<listener"),
        (node("jiraTrigger"), None, "<jira"),
    ],
)
def test_who_can_start_it(trigger, started_by, expected):
    loop = loop_of(flow(trigger, AGENT, node("zoom")))
    assert (loop.started_by, links(loop)) == (started_by, f"{expected} >zoom".strip())


ASK = node("slack", "Ask", operation="sendAndWait")


def checking(operation="true", combinator="and", also=(), left="$json.data.approved"):
    test = {
        "leftValue": f"={{{{ {left} }}}}",
        "operator": {"type": "boolean", "operation": operation},
    }
    return node("if", conditions={"combinator": combinator, "conditions": [test, *also]})


HUBSPOT, FORM = node("hubspot"), node("formTrigger")
ASK_ANYONE = node("slack", "Ask", operation="sendAndWait", user="={{ $json.manager }}")
OLD_TESTS = {
    "boolean": [{"value1": "={{ $json.data.approved }}", "value2": True}],
    "string": [{"value1": "a"}],
}
SWITCH = node("switch", rules={"values": [checking()["parameters"], checking("false")["parameters"]]})


@pytest.mark.parametrize(
    ("workflow", "is_approved"),
    [
        (flow(MANUAL, AGENT, ASK, checking(), HUBSPOT), True),
        (flow(FORM, AGENT, ASK, node("noOp"), checking(left='$json["data"]["approved"]'), HUBSPOT), True),
        (
            flow(FORM, AGENT, ASK, node("code"), checking(left="$('Ask').item.json.data.approved"), HUBSPOT),
            True,
        ),
        (flow(FORM, AGENT, ASK, checking(left="$('agent').item.json.data.approved"), HUBSPOT), False),
        (flow(FORM, AGENT, ASK, node("set", name_="data.approved"), checking(), HUBSPOT), False),
        (flow(FORM, ASK, AGENT, checking(), HUBSPOT), False),
        (flow(FORM, AGENT, ASK, checking() | {"alwaysOutputData": True}, HUBSPOT), False),
        (flow(FORM, AGENT, ASK, node("if", conditions=OLD_TESTS), HUBSPOT), True),
        (flow(FORM, AGENT, ASK, node("if", conditions=OLD_TESTS, combineOperation="any"), HUBSPOT), False),
        (flow(FORM, AGENT, ASK, SWITCH, HUBSPOT), True),
        (flow(FORM, AGENT, ASK, SWITCH, HUBSPOT, edges=[("switch", "hubspot", 1, "main")]), False),
        (flow(MANUAL, AGENT, ASK_ANYONE, checking(), HUBSPOT), True),
        (flow(FORM, AGENT, ASK_ANYONE, checking(), HUBSPOT), False),
        (flow(MANUAL, AGENT, ASK, HUBSPOT), False),
        (flow(MANUAL, AGENT, checking(), HUBSPOT), False),
        (flow(MANUAL, AGENT, ASK | {"disabled": True}, checking(), HUBSPOT), False),
        (flow(MANUAL, AGENT, ASK, checking() | {"disabled": True}, HUBSPOT), False),
        (flow(MANUAL, AGENT, ASK, checking("false"), HUBSPOT), False),
        (flow(MANUAL, AGENT, ASK, checking(combinator="or", also=[{"leftValue": "a"}]), HUBSPOT), False),
        (flow(MANUAL, AGENT, ASK, checking(), HUBSPOT, edges=[("if", "hubspot", 1, "main")]), False),
        (flow(MANUAL, AGENT, ASK, checking(), HUBSPOT, edges=[("agent", "if", 0, "main")]), False),
        (flow(MANUAL, AGENT, ASK, checking(), HUBSPOT, helpers=[node("gmailTool")]), False),
    ],
)
def test_an_approval_counts_only_if_no_path_goes_round_it(workflow, is_approved):
    assert loop_of(workflow).approval == ("whoever is asked in Slack" if is_approved else None)


def test_a_review_of_tools_holds_back_only_the_tools_behind_it():
    behind = {"more": [node("hubspotTool")], "edges": [("hubspotTool", "slackHitlTool", 0, "ai_tool")]}
    assert loop_of(flow(MANUAL, AGENT, helpers=[node("slackHitlTool")], **behind)).approval
    loop = loop_of(flow(MANUAL, AGENT, helpers=[node("slackHitlTool"), node("jiraTool")], **behind))
    assert not loop.approval
    assert [link.system for link in loop.links if "once approved" in link.how] == ["hubspot"]


def test_a_public_form_reaches_the_crm_with_no_marks():
    (way,) = looparch.exposure(looparch.load(write(flow(node("formTrigger"), AGENT, HUBSPOT), "a.json")))
    assert list(way.path) == ["form", "sort-leads", "hubspot"]


@pytest.mark.parametrize(
    ("edit", "is_seen"),
    [
        (lambda w: w["nodes"][2].update(position=[9, 9]), False),
        (lambda w: w["nodes"].reverse(), False),
        (lambda w: w["nodes"].append(node("stickyNote", content="Hello")), False),
        (lambda w: w["nodes"][2]["parameters"].update(text="Other words"), True),
        (lambda w: w["nodes"][2].update(credentials={"slackApi": {"id": "7"}}), True),
        (lambda w: w["nodes"][2].update(onError="continueRegularOutput"), True),
        (lambda w: w["connections"]["gmailTrigger"]["main"][0].append({"node": "slack"}), True),
        (lambda w: w.update(settings={"errorWorkflow": "9"}), True),
    ],
)
def test_diff_sees_every_edit_but_one_to_the_canvas(edit, is_seen):
    edited = copy.deepcopy(BASIC)
    edit(edited)
    write(BASIC, "a/n8n/a.json"), write(edited, "b/n8n/a.json")
    changes = looparch.diff(looparch.load("a/n8n"), looparch.load("b/n8n"))
    assert bool(changes) == any(change.important for change in changes) == is_seen


@pytest.mark.parametrize("name", ["password", "db"])
def test_a_scan_confirms_no_guess_at_a_node_whose_rest_is_known(name):
    def scan(password, unknown):
        request = node("httpRequest", bodyParameters={"parameters": [{"name": name, "value": password}]})
        # With no ids, only what is known for a credential can be kept from guessing.
        own = {"position": [unknown, 0]} if name == "password" else {"id": f"id-{unknown}"}
        name_of_side = f"{password}-{unknown}"
        write(flow(MANUAL, AGENT, request | own, id="a1"), f"{name_of_side}/n8n/a.json")
        run("scan", f"{name_of_side}/n8n", "-o", f"{name_of_side}.yaml")
        return looparch.load(f"{name_of_side}.yaml").loops[0].setup["node httpRequest"]

    assert len({scan("hunter2", 1), scan("hunter2", 2), scan("hunter3", 1)}) == 3
    assert [change.important for change in looparch.diff("hunter2-1.yaml", "hunter3-1.yaml")] == [True]
    assert looparch.diff("hunter2-1/n8n", "hunter2-2/n8n") == []
    assert looparch.diff("hunter2-1.yaml", "hunter2-1/n8n") == []


def test_nothing_private_reaches_any_output():
    credentials = {"credentials": {"gmailOAuth2": {"id": "planted", "name": "planted"}}}
    prompt = "To planted@acme.example: https://wiki.example/planted?key=planted or a.example/planted."
    request = {"url": "https://u:planted@api.example/planted?planted", "method": "PUT", "jsonBody": "planted"}
    workflow = flow(
        node("webhook", path="planted") | {"webhookId": "planted"},
        AGENT,
        node("~chainLlm", text=prompt),
        node("httpRequest", headerParameters={"parameters": [{"name": "a", "value": "planted"}]}, **request),
        node("code", "Mail planted@acme.example", jsCode="// https://planted.example\nfetch(planted)"),
        node("httpRequest", "Ask", url="https://a.example/models/planted/chat/completions"),
        node("httpRequest", "Car", url="https://api.openai.com/v1", jsonBody="The car's model: 'planted'"),
        node("gmail", sendTo="planted@acme.example", message="planted") | credentials,
        node("googleSheets", documentId={"value": "planted", "cachedResultName": "planted@acme.example"}),
        HUBSPOT,
        more=[node("stickyNote", content="planted")],
        pinData={"webhook": [{"a": "planted"}]},
        staticData={"a": "planted"},
        meta={"instanceId": "planted"},
        owner={"personalEmail": "planted@acme.example"},
        shared=[{"project": {"name": "planted"}}],
    )
    write(json.dumps(workflow), "n8n/a.json")
    write(json.dumps(workflow)[:-30], "n8n/broken.json")
    write(BASIC, "old/a.json")
    formats = ("svg", "html", "mermaid", "dot", "table", "json", "csv", "drawio")
    commands = [("render", "n8n", "-f", each, "-o", "-") for each in formats]
    commands += [("render", "n8n", "--view", "card", "-o", "-"), ("scan", "n8n"), ("diff", "old", "n8n")]
    commands += [("lint", "n8n", "-f", each) for each in ("text", "json", "sarif")] + [("exposure", "n8n")]
    for command in commands:
        said = run(*command).output
        assert "planted" not in said.lower(), command
        assert "sort-leads" in said or "Sort leads" in said, command


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5) | st.sampled_from(["={{ a }}", "weeks"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["value", "a"]), inner),
    max_leaves=4,
)


@given(st.data())
def test_a_value_of_any_shape_anywhere_is_no_crash(data):
    workflow = flow(schedule(field="weeks"), AGENT, ASK, checking(), node("httpRequest", url="a"), HUBSPOT)
    holder = workflow
    while (
        isinstance(inner := holder[key := data.draw(st.sampled_from(keys_of(holder)))], dict | list) and inner
    ):
        if data.draw(st.integers(0, 5)) == 0:
            break
        holder = inner
    holder[key] = data.draw(JSON)
    write(workflow, "n8n/a.json"), write(BASIC | {"name": "Other"}, "n8n/b.json")
    assert run("scan", "n8n", "-o", "scan.yaml").exit_code == 0
    assert "other" in {loop.id for loop in looparch.load(Path("scan.yaml")).loops}


def keys_of(holder):
    return list(holder) if isinstance(holder, dict) else range(len(holder))


def test_the_table_names_and_draws_each_service():
    services = set(_known().values())
    assert sum(bool(each.site) for each in services) >= 60
    assert all(each.site or each.icon for each in services)
    assert {each.icon[7:] for each in services if (each.icon or "").startswith("lucide:")} <= set(
        all_glyphs()
    )


@pytest.mark.parametrize("is_included", [False, True])
@pytest.mark.parametrize("ignored", ["", "leads.json"])
def test_a_file_that_is_named_beside_its_folder_is_read_once(is_included, ignored):
    write(BASIC, "exports/leads.json")
    write(flow(MANUAL, AGENT, name="Other"), "exports/other.json")
    write(ignored, ".gitignore")
    commit_all()
    paths = ["exports", "exports/leads.json"]
    whole = looparch.load(write({"id": "acme", "include": paths}) if is_included else paths)
    assert sorted(loop.id for loop in whole.loops) == ["other", "sort-leads"]


def test_a_file_cannot_have_another_owner_than_the_folder_that_reads_it():
    write(BASIC, "exports/leads.json")
    path = write({"id": "acme", "include": ["exports", {"path": "exports/leads.json", "owner": "sales"}]})
    assert "is described differently" in run("validate", path).output


def test_lint_counts_folders_as_folders():
    write(BASIC, "a/leads.json")
    write(BASIC | {"name": "Other"}, "b/other.json")
    write("# Notes", "README.md")
    assert run("lint", "a").stderr.endswith(" in 1 folder.\n")
    assert run("validate", "a", "b/other.json", "README.md").stderr.endswith(" in 1 file and 1 folder.\n")
