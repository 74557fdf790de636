"""The workflows in an export, with each node reduced to what looparch may show of it."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from looparch_diagram.model.setup import digest, slow_digest
from looparch_diagram.sources.n8n import NODE_TYPE
from looparch_diagram.sources.n8n.effects import Effect, effects_of
from looparch_diagram.sources.n8n.models import ModelUse, model_use, prompts_of
from looparch_diagram.sources.n8n.nodes import Node, Value, label
from looparch_diagram.sources.n8n.services import service
from looparch_diagram.sources.n8n.triggers import Start, start_of, zone_of
from looparch_diagram.sources.secrets import credentials_in

# The keys by which a node and a workflow are found in the text. Inside a string their quotes are escaped.
_LANDMARK = re.compile(rf'{NODE_TYPE.pattern}|"nodes"\s*:')
_LINE = "\0line"
# Where a node stands on the canvas, and what people noted on it.
_LAYOUT_KEYS = ("position", "id", "notes", "notesInFlow", "color")
# As a callee, the workflow that holds the call.
ITSELF = "$workflow.id"
_CALLERS = ("executeWorkflow", "toolWorkflow", "retrieverWorkflow")
_CODE = re.compile(r"\{\{.*?(?:\}\}|\Z)", re.DOTALL)
_APPROVED = re.compile(r"\{\{\s*\$(?:json|\(.*\)\.(?:item|first\(\))\.json)\.data\??\.approved\s*\}\}")


class Step(NamedTuple):
    """A node."""

    name: str
    type: str
    line: int
    is_disabled: bool
    effects: list[Effect]
    start: Start | None
    model: ModelUse | None
    is_opaque: bool
    # The types of its credentials. Their names can be people's addresses.
    credentials: list[str]
    # The workflow that it runs: written out, or by its id. An id that no file says is empty.
    callee: "Workflow | str | None"
    # The service in which it asks a person for an answer.
    asks_in: str
    # Its first output is taken only if the answer was an approval.
    needs_approval: bool
    # Its keys in a loop's `setup`, by how each ends.
    setup: dict[str, str]


@dataclass(frozen=True, eq=False)
class Workflow:
    path: str
    line: int
    # n8n's own id, which may be empty.
    id: str
    name: str
    description: str
    owner: str
    tags: list[str]
    created: str
    updated: str
    is_enabled: bool
    seconds: int | None
    settings_digest: str
    # These three are by the nodes' names, as the connections write them.
    steps: dict[str, Step]
    # The nodes that each output of a node feeds.
    outputs: dict[str, list[list[str]]]
    # The models, tools and stores that a node uses.
    helpers: dict[str, list[str]]


class _Placed(dict[str, Any]):
    """A JSON object that knows its line."""

    line: int


def parse_export(text: str, path: str) -> tuple[list[Workflow], bool]:
    """Its workflows, and whether it is one page of several. Raises `ValueError` if it is not JSON."""
    whole = _with_lines(text)
    listed = whole.items or whole.get("data").items or [whole]
    workflows = [_workflow(each, path) for each in listed if each.get("nodes").items]
    return workflows, bool(whole.get("nextCursor").text)


def _with_lines(text: str) -> Value:
    """Parses JSON, in which workflows and nodes get their lines by a key that is slipped into the text."""
    line, counted = 1, 0

    def marked(found: re.Match[str]) -> str:
        nonlocal line, counted
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        return f"{json.dumps(_LINE)}:{line},{found[0]}"

    def placed(data: dict[str, Any]) -> dict[str, Any]:
        if _LINE in data:
            data = _Placed(data)
            data.line = data.pop(_LINE)
        return data

    return Value(json.loads(_LANDMARK.sub(marked, text), object_hook=placed, strict=False))


def _workflow(saved: Value, path: str, line: int = 0) -> Workflow:
    """`line` is given for a workflow that is written out inside a node."""
    # The top level holds the draft. Once a version is published, that one runs.
    running = saved.get("activeVersion") if saved.get("activeVersion", "nodes").items else saved
    connections, settings = running.get("connections"), saved.get("settings")
    zone = zone_of(settings)
    steps, outputs, helpers = {}, {}, defaultdict(list)
    for node in map(Node.of, running.get("nodes").items):
        name = node.whole.get("name").text
        if node.type == "stickyNote":
            continue
        if not node.type or name in steps:
            raise ValueError("a node has no type, or two have one name")
        at = line or getattr(node.whole.data, "line", 1)
        steps[name] = _step(node, connections.get(name), zone, path, at)
        for kind, ports in connections.get(name).entries.items():
            ends = [[end.get("node").text for end in port.items] for port in ports.items]
            if kind == "main":
                outputs[name] = ends
            else:
                for user in (user for port in ends for user in port):
                    helpers[user].append(name)
    timeout = settings.get("executionTimeout").text
    return Workflow(
        path=path,
        line=line or getattr(running.data, "line", 1),
        id=saved.get("id").text,
        name=label(saved.get("name").text),
        description=label(saved.get("description").text),
        owner=label(saved.get("owner", "teamName").text),
        tags=[label(tag.get("name").text or tag.text) for tag in saved.get("tags").items],
        created=saved.get("createdAt").text,
        updated=saved.get("updatedAt").text,
        is_enabled=saved.get("active").data is not False and not saved.get("isArchived").data,
        seconds=int(timeout) if re.fullmatch("[1-9][0-9]{0,8}", timeout) else None,
        settings_digest=_digest(settings.entries),
        steps=steps,
        outputs=outputs,
        helpers=helpers,
    )


def _step(node: Node, connections: Value, zone: str | None, path: str, line: int) -> Step:
    start = start_of(node, zone)
    is_question = node.type.endswith("HitlTool") or (
        node.parameters.get("operation").text == "sendAndWait" and not node.type.endswith("Tool")
    )
    return Step(
        name=label(node.whole.get("name").text),
        type=label(node.type),
        line=line,
        is_disabled=node.whole.get("disabled").data is True,
        effects=[] if start else effects_of(node),
        start=start,
        model=model_use(node),
        is_opaque=node.is_opaque,
        credentials=[label(kind) for kind in node.whole.get("credentials").entries],
        callee=_callee(node, path, line) if node.own_kind in _CALLERS and not start else None,
        asks_in=service(node.kind).name if is_question and not node.is_foreign else "",
        needs_approval=_needs_approval(node),
        setup=_setup(node, connections),
    )


def _setup(node: Node, connections: Value) -> dict[str, str]:
    """A digest of a node. Its prompt, model and turns stand apart, since an edit to those is weighed."""
    definition = {key: value for key, value in node.whole.data.items() if key not in _LAYOUT_KEYS}
    use, prompts = model_use(node), prompts_of(node)
    if not (use and (prompts or use.model or use.turns)):
        return {"": _digest([definition, connections.data])}

    said = ("cachedResultName", *["maxIterations"] * bool(use.turns))

    def rest(data: object) -> object:
        if isinstance(data, dict):
            return {key: rest(value) for key, value in data.items() if key not in said}
        if isinstance(data, list):
            return list(map(rest, data))
        # An expression is code, wherever it stands.
        text = Value(data).text
        code = _CODE.findall(text) if str(data).startswith("=") else []
        return [code, credentials_in(text)] if text and text in (*prompts, use.model) else data

    return {
        "": _digest([rest(definition), connections.data]),
        ".prompt": _digest([prompt.split() for prompt in prompts]),
        ".model": _digest(use.model),
        ".max-turns": str(use.turns or 0),
    }


def _callee(node: Node, path: str, line: int) -> "Workflow | str":
    given = node.parameters
    match given.get("source").text or "database":
        case "database" if re.fullmatch(r"\{\{\s*\$workflow\.id\s*\}\}", given.get("workflowId").text):
            return ITSELF
        case "database":
            return given.get("workflowId").literal
        case "parameter":
            try:
                written = _workflow(Value(json.loads(given.get("workflowJson").text)), path, line)
            except ValueError:
                return ""
            return written if written.steps else ""
    return ""


def _needs_approval(node: Node) -> bool:
    """Whether it is a test that must find `approved` true. A refusal and a timeout both fail that one."""
    if node.own_kind not in ("if", "filter"):
        return False
    conditions = node.parameters.get("conditions")
    tests = conditions.first("conditions", "boolean").items
    is_any = (
        conditions.get("combinator").text == "or" or node.parameters.get("combineOperation").text == "any"
    )
    passed = [
        _APPROVED.fullmatch(test.first("leftValue", "value1").text) is not None and _demands_true(test)
        for test in tests
    ]
    return bool(passed) and (all(passed) if is_any else any(passed))


def _demands_true(test: Value) -> bool:
    operation = test.get("operator", "operation").text or test.get("operation").text or "equals"
    wanted = test.first("rightValue", "value2")
    is_true = wanted.data is True or wanted.text.strip("{} ") == "true"
    return operation == "true" or (operation in ("equal", "equals") and is_true)


def _digest(data: object) -> str:
    text = json.dumps(data, sort_keys=True, indent=0)
    return (slow_digest if credentials_in(text) else digest)(text)
