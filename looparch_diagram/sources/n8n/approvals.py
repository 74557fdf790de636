"""The nodes that ask a person for approval, and those that test the answer."""

import re
from typing import NamedTuple

from looparch_diagram.sources.n8n.nodes import Json, Node
from looparch_diagram.sources.n8n.services import service

_RECIPIENTS = ("sendTo", "toEmail", "toRecipients", "chatId", "channelId", "user", "recipientPhoneNumber")
_FROM_THE_RUN = re.compile(r"\{\{(?!\s*\$(?:env|vars)\.\w+\s*\}\})")
_APPROVED = re.compile(
    r"""\{\{\s*\$(?:json|(?:\(|node\[)(["'])(?P<node>.*)\1[)\]](?:\.item|\.first\(\)|\.last\(\))?\.json)"""
    r"""\W{1,2}data\W{1,4}approved["'\]]*(?:\s*===?\s*true)?\s*\}\}"""
)
_ONLY_STEERS = ("if", "filter", "switch", "merge", "noOp", "wait", "limit", "splitInBatches", "set")


class Question(NamedTuple):
    # The name of the service in which it is asked.
    place: str
    # Whom it asks depends on the run, so that whoever starts the run may be asked.
    may_ask_the_starter: bool


def question_of(node: Node) -> Question | None:
    given = node.parameters
    waits = given.get("operation").text == "sendAndWait" and not node.type.endswith("Tool")
    if node.is_foreign or not (waits or node.type.endswith("HitlTool")):
        return None
    is_chosen = any(_FROM_THE_RUN.search(given.get(key).text) for key in _RECIPIENTS)
    return Question(service(node.kind).name, is_chosen or node.kind == "chat")


def keeps_the_answer(node: Node) -> bool:
    """Whether an item's `approved` is the same after it as before."""
    return node.own_kind in _ONLY_STEERS and not (node.kind == "set" and "approved" in str(node.parameters))


def approved_outputs(node: Node) -> dict[int, str]:
    """The outputs that are taken only if `approved` is true, which it is not after a refusal or a timeout.

    Each has the name of the node whose answer is tested. It is empty for the node's own input.
    """
    given = node.parameters
    if node.own_kind == "switch" and given.get("mode").text != "expression":
        rules = given.get("rules", "values").items
    else:
        rules = [given] if node.own_kind in ("if", "filter") else []
    taken_anyway = {given.get("options", "fallbackOutput").text}
    if node.whole.get("alwaysOutputData").data:
        taken_anyway.add("0")
    answers = {output: _answer_demanded(rule) for output, rule in enumerate(rules)}
    return {at: name for at, name in answers.items() if name is not None and str(at) not in taken_anyway}


def _answer_demanded(rule: Json) -> str | None:
    # The first version has a list for each type, and later ones have one list.
    tests = [test for each in rule.get("conditions").entries.values() for test in each.items]
    names = [_answer_tested(test) for test in tests]
    is_any = rule.get("conditions", "combinator").text == "or" or rule.get("combineOperation").text == "any"
    if is_any and len(set(names)) > 1:
        return None
    return next((name for name in names if name is not None), None)


def _answer_tested(test: Json) -> str | None:
    found = _APPROVED.fullmatch(test.first("leftValue", "value1").text)
    operation = test.get("operator", "operation").text or test.get("operation").text or "equals"
    wanted = test.first("rightValue", "value2")
    is_true = wanted.data is True or wanted.text.strip("{} ") == "true"
    demands_true = operation == "true" or (operation in ("equal", "equals") and is_true)
    return found["node"] or "" if found and demands_true else None
