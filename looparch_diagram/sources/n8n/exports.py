"""The workflows in an export, with each node reduced to what looparch may show of it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from looparch_diagram.model.secrets import credentials_in
from looparch_diagram.model.setup import salted, sealed
from looparch_diagram.sources.n8n import NODE_TYPE, NODES_KEY
from looparch_diagram.sources.n8n.approvals import Question, approved_outputs, keeps_the_answer, question_of
from looparch_diagram.sources.n8n.effects import Effect, effects_of
from looparch_diagram.sources.n8n.models import ModelUse, model_use, prompts_of
from looparch_diagram.sources.n8n.nodes import Json, Node, label
from looparch_diagram.sources.n8n.triggers import Start, start_of, zone_of
from looparch_diagram.words import digest

# The keys by which a node and a workflow are found in the text. Inside a string their quotes are escaped.
_LANDMARK = re.compile(f"{NODE_TYPE.pattern}|{NODES_KEY.pattern}")
_LINE = "\0line"
# Where a node stands on the canvas, and what people noted on it.
_LAYOUT_KEYS = ("position", "id", "notes", "notesInFlow", "color")
# As a callee, the workflow that holds the call.
ITSELF = "$workflow.id"
_CALLERS = ("executeWorkflow", "toolWorkflow", "retrieverWorkflow")
_CODE = re.compile(r"\{\{.*?(?:\}\}|\Z)", re.DOTALL)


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
    question: Question | None
    keeps_the_answer: bool
    approved_outputs: dict[int, str]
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


class Export(NamedTuple):
    workflows: list[Workflow]
    # The lines of those that n8n could not load either.
    broken: list[int]
    is_one_page: bool


def parse_export(text: str, path: str) -> Export:
    """Raises `ValueError` if it is not JSON."""
    whole, workflows, broken = _with_lines(text), [], []
    for saved in _saved_in(whole):
        try:
            workflows.append(_workflow(saved, path))
        except ValueError:
            broken.append(getattr(saved.data, "line", 1))
    return Export(workflows, broken, bool(whole.get("nextCursor").text))


def _saved_in(part: Json) -> Iterator[Json]:
    """The workflows, however they are wrapped: in an array, in the API's `data`, or in a template."""
    nodes = part.get("nodes")
    has_nodes = any(isinstance(node.data, _Placed) for node in nodes.items)
    if has_nodes or (part.get("connections").entries and nodes.data and not nodes.items):
        yield part
    else:
        for inner in (*part.items, *part.entries.values()):
            yield from _saved_in(inner)


def _with_lines(text: str) -> Json:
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

    return Json(json.loads(_LANDMARK.sub(marked, text), object_hook=placed, strict=False))


def _workflow(saved: Json, path: str, line: int = 0) -> Workflow:
    """Raises `ValueError` if it is broken. `line` is given for one that is written out inside a node."""
    # The top level holds the draft. Once a version is published, that one runs.
    running = saved.get("activeVersion") if saved.get("activeVersion", "nodes").items else saved
    connections, settings = running.get("connections"), saved.get("settings")
    nodes = [node for node in map(Node.of, running.get("nodes").items) if node.type != "stickyNote"]
    by_name = {node.whole.get("name").text: node for node in nodes if node.type}
    if (
        len(by_name) < len(nodes)
        or not running.get("nodes").items
        or (connections.data and not connections.entries)
    ):
        raise ValueError
    outputs, helpers = {}, defaultdict(list)
    for name in by_name:
        for kind, ports in connections.get(name).entries.items():
            ends = [[end.get("node").text for end in port.items] for port in ports.items]
            if kind == "main":
                outputs[name] = ends
            else:
                for user in (user for port in ends for user in port):
                    helpers[user].append(name)
    fed = {name for ends in outputs.values() for port in ends for name in port}
    zone, steps = zone_of(settings), {}
    for name, node in by_name.items():
        start = start_of(node, zone, is_first=name in outputs and name not in fed)
        at = line or getattr(node.whole.data, "line", 1)
        steps[name] = _step(node, start, connections.get(name), saved, path, at)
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
        settings_digest=digest(json.dumps(settings.entries, sort_keys=True)),
        steps=steps,
        outputs=outputs,
        helpers=helpers,
    )


def _step(node: Node, start: Start | None, connections: Json, saved: Json, path: str, line: int) -> Step:
    use = model_use(node)
    return Step(
        name=label(node.whole.get("name").text),
        type=label(node.type),
        line=line,
        is_disabled=node.whole.get("disabled").data is True,
        effects=[] if start else effects_of(node),
        start=start,
        model=use,
        is_opaque=node.is_opaque,
        credentials=[label(kind) for kind in node.whole.get("credentials").entries],
        callee=_callee(node, path, line) if node.own_kind in _CALLERS and not start else None,
        question=question_of(node),
        keeps_the_answer=keeps_the_answer(node),
        approved_outputs=approved_outputs(node),
        setup=_setup(node, use, connections, saved),
    )


def _setup(node: Node, use: ModelUse | None, connections: Json, saved: Json) -> dict[str, str]:
    """A digest of a node. Its prompt, model and turns stand apart, since an edit to those is weighed."""
    definition = {key: value for key, value in node.whole.data.items() if key not in _LAYOUT_KEYS}
    prompts = prompts_of(node) if use else []
    if not (use and (prompts or use.model or use.turns)):
        return {"": _digest([definition, connections.data], node, saved)}

    said = ("cachedResultName", *["maxIterations"] * bool(use.turns))

    def rest(data: object) -> object:
        if isinstance(data, dict):
            return {key: rest(value) for key, value in data.items() if key not in said}
        if isinstance(data, list):
            return list(map(rest, data))
        # An expression is code, wherever it stands.
        text = Json(data).text
        code = _CODE.findall(text) if str(data).startswith("=") else []
        return [code, credentials_in(text)] if text and text in (*prompts, use.model) else data

    return {
        "": _digest([rest(definition), connections.data], node, saved),
        ".prompt": _digest([prompt.split() for prompt in prompts], node, saved),
        ".model": digest(use.model),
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
                written = _workflow(Json(json.loads(given.get("workflowJson").text)), path, line)
            except ValueError:
                return ""
            return written if written.steps else ""
    return ""


def _digest(data: object, node: Node, saved: Json) -> str:
    """Any parameter may be a password, so the salt is the random ids that n8n gave the node and its home."""
    text, own = json.dumps(data, sort_keys=True), node.whole.get("id").text
    if own and (home := saved.get("id").text + saved.get("meta", "instanceId").text):
        return salted(text, home + own)
    # A header has its name and its value apart, and a text may end in a password.
    written = json.dumps(node.parameters.data).replace('", "value": "', '": "').replace("\\n", "\n")
    has_credential = credentials_in(written) or credentials_in(written.replace('"', "\n"))
    return sealed(text, json.dumps(saved.data)) if has_credential else digest(text)
