"""A tree to Loop Contracts: one, or a pack of them."""

import re
from math import isfinite
from typing import Any

from looparch_diagram.errors import Finding
from looparch_diagram.model.address import without_credentials
from looparch_diagram.model.contract import Contract
from looparch_diagram.read.formats.document import ContractFile, in_order
from looparch_diagram.read.formats.schema import schema_findings
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.tree import Mapping, Node, Place, Scalar, Sequence, child, locate
from looparch_diagram.words import quoted

_OWN_KEYS = {
    "trigger",
    "stateSpine",
    "hardStops",
    "reviewGates",
    "triageOutputs",
    "loopContracts",
    "connectorContracts",
}
_OTHER_DIALECT_KEYS = {"objective", "intake"}
_BOOLEANS = {"true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False}
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_LONGEST_INTEGER = 18


def is_contract(root: Node) -> bool:
    """Whether it is a contract or a pack, by the two keys that only those have."""
    keys = root.keys.keys() if isinstance(root, Mapping) else set()
    is_architecture = not keys.isdisjoint({"systems", "loops", "include", "amend"})
    return keys >= {"stateSpine", "hardStops"} or (
        not is_architecture and bool(keys & (_OWN_KEYS | _OTHER_DIALECT_KEYS))
    )


def read_contracts(source: Source, root: Node, findings: list[Finding]) -> ContractFile:
    data = _data(root)
    foreign_keys = _OTHER_DIALECT_KEYS & data.keys()
    if foreign_keys and data.keys().isdisjoint({"stateSpine", "loopContracts"}):
        message = 'this dialect of "loop contract", with `objective` and `intake`, is not supported'
        hint = (
            "looparch reads the one with `stateSpine` and `hardStops`; "
            "`looparch schema contract` describes it"
        )
        raise source.refusal(locate(root, (min(foreign_keys),)).start, "unsupported", message, hint)
    findings = list(findings)
    # Each contract's node and data, by where it stands.
    entries: dict[Place, tuple[Node, Any]] = {(): (root, data)}
    read_only: frozenset[str] = frozenset()
    is_pack = "stateSpine" not in data and not data.keys().isdisjoint({"loopContracts", "connectorContracts"})
    if is_pack:
        findings += (breaches := list(schema_findings("pack", data, source, root)))
        read_only = read_only if breaches else _read_only(data.get("connectorContracts", []))
        nodes = listing.items if isinstance(listing := child(root, "loopContracts"), Sequence) else []
        entries = {("loopContracts", at): (node, data["loopContracts"][at]) for at, node in enumerate(nodes)}

    contracts: dict[Place, Contract] = {}
    first: dict[str, Node] = {}
    for place, (node, entry) in entries.items():
        if breaches := list(schema_findings("contract", entry, source, node, "this contract")):
            findings += breaches
            continue
        contracts[place] = contract = _contract(entry, read_only)
        written = locate(node, ("id",))
        if (earlier := first.setdefault(contract.id, written)) is not written:
            line = source.line_at(earlier.start)
            message = f"two contracts have the id {quoted(contract.id)}; the first is on line {line}"
            findings.append(source.finding(written.start, written.end, "duplicate-id", message, "rename one"))

    identifier, title = (data[key] if isinstance(data.get(key), str) else "" for key in ("id", "title"))
    return ContractFile(
        source=source,
        root=root,
        errors=in_order(findings),
        id=identifier,
        title=title,
        is_pack=is_pack,
        contracts=contracts,
    )


def _data(node: Node) -> Any:
    """The tree with JSON's types, so that a contract is valid here exactly when it is valid elsewhere."""
    if isinstance(node, Mapping):
        return {key: _data(value) for key, value in node.values.items()}
    return [_data(item) for item in node.items] if isinstance(node, Sequence) else _scalar(node)


def _scalar(node: Scalar) -> object:
    if node.is_null:
        return None
    if node.plain and _NUMBER.fullmatch(node.text) and isfinite(number := float(node.text)):
        is_whole = node.text.lstrip("+-").isdigit() and len(node.text) <= _LONGEST_INTEGER
        return int(node.text) if is_whole else number
    return _BOOLEANS.get(node.text, node.text) if node.plain else node.text


def _read_only(connectors: list[dict[str, Any]]) -> frozenset[str]:
    def is_read_only(connector: dict[str, Any]) -> bool:
        if "mode" not in connector:
            return connector.get("externalWrites") is False
        return re.sub("[^a-z]", "", connector["mode"].casefold()) in ("readonly", "read")

    return frozenset(connector["id"] for connector in connectors if is_read_only(connector))


def _contract(data: dict[str, Any], read_only: frozenset[str]) -> Contract:
    """The contract in data that has passed the schema."""
    stops, budget, governed = data["hardStops"], data.get("budget", {}), data.get("governed", {})

    def whole(entry: dict[str, Any], key: str) -> int | None:
        return int(entry[key]) if key in entry else None

    def texts(key: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(without_credentials(text) for text in data.get(key, ()) if text.strip()))

    return Contract(
        id=data["id"],
        title=data.get("title"),
        goal=data.get("goal"),
        trigger=data["trigger"]["type"],
        enabled=data["trigger"]["enabled"],
        cadence=data["trigger"].get("cadence") or data.get("cadence"),
        state_spine=without_credentials(data["stateSpine"]),
        inputs=texts("inputs"),
        skills=texts("skills"),
        connectors=texts("connectors"),
        triage_outputs=texts("triageOutputs"),
        max_iterations=int(stops["maxIterations"]),
        timeout_minutes=whole(stops, "timeoutMinutes"),
        stops_without_progress=stops.get("noProgressDetection", False),
        unitless_timeout=whole(stops, "timeout"),
        unitless_budget=whole(stops, "budget"),
        max_minutes=whole(budget, "maxMinutes"),
        max_tokens=whole(budget, "maxTokens"),
        max_usd=float(budget["maxUsd"]) if "maxUsd" in budget else None,
        review_gates=texts("reviewGates"),
        model=data.get("execution_context", {}).get("model"),
        command=without_credentials(governed["command"]) if governed else None,
        needs_approval=governed.get("requiresApproval", True),
        command_rules=tuple(
            f"{rule['action']} {rule['match']} {rule['pattern']}" for rule in governed.get("rules", ())
        ),
        read_only=read_only,
    )
