"""The `policy` of one architecture file, with the checks that a schema cannot make."""

import re
from collections.abc import Iterator

from looparch_diagram.model.policy import LoopMatch, PolicyRule, SystemMatch
from looparch_diagram.model.tools import BUILT_IN_TOOLS, rules_in
from looparch_diagram.read.formats.document import PolicyName, WrittenRule
from looparch_diagram.read.formats.entries import EntryReader
from looparch_diagram.read.formats.values import flag_at, items_at, one_item_mistake, text_at, value_at
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.read.syntax.tree import Mapping, Node, Scalar, child
from looparch_diagram.words import quoted


def read_policy(root: Node, reader: EntryReader) -> Iterator[WrittenRule]:
    for entry in items_at(root, "policy"):
        if isinstance(entry, Mapping) and text_at(entry, "id"):
            yield _RuleReader(reader).read(entry)


class _RuleReader:
    """Reads a policy's rules. It passes over what is not sound, which the schema reports."""

    def __init__(self, reader: EntryReader) -> None:
        self._reader = reader
        self._names: list[PolicyName] = []

    def read(self, entry: Mapping) -> WrittenRule:
        # If both of the others are empty, the schema says so.
        has_clause = value_at(entry, "require") is not None or value_at(entry, "forbid") is not None
        self._refuse_empty_keys(entry, ["when", "require", "forbid"] if has_clause else ["when"])
        rule = PolicyRule(
            id=text_at(entry, "id") or "",
            when=self._loop_match(entry, "when"),
            require=self._loop_match(entry, "require"),
            forbid=self._loop_match(entry, "forbid"),
            severity="warning" if text_at(entry, "severity") == "warning" else "error",
            message=text_at(entry, "message"),
            exceptions=self._named("loop", "except", items_at(entry, "except")),
        )
        return WrittenRule(rule, self._span(entry.values["id"]), tuple(self._names))

    def _loop_match(self, entry: Mapping, clause: str) -> LoopMatch | None:
        match = child(entry, clause)
        if not isinstance(match, Mapping):
            return None
        self._refuse_empty_keys(match, list(match.keys))
        return LoopMatch(
            ids=self._named("loop", clause, items_at(match, "id")),
            owners=self._named("owner", clause, items_at(match, "owner")),
            tags=self._named("loop tag", clause, items_at(match, "tag")),
            models=self._texts(items_at(match, "model")),
            agents=self._texts(items_at(match, "agent")),
            secrets=self._texts(items_at(match, "secrets")),
            hosts=self._texts(items_at(match, "network")),
            callees=self._texts(items_at(match, "calls")),
            enabled=flag_at(match, "enabled"),
            tools=self._tools(items_at(match, "tool")),
            triggers=_texts_of(items_at(match, "trigger")),
            started_by=_texts_of(items_at(match, "startedBy")),
            has=_texts_of(items_at(match, "has")),
            observe=frozenset(self._system_match(item, clause) for item in items_at(match, "observe")),
            act=frozenset(self._system_match(item, clause) for item in items_at(match, "act")),
        )

    def _system_match(self, match: Node, clause: str) -> SystemMatch:
        if not isinstance(match, Mapping):
            return SystemMatch(ids=self._named("system", clause, [match]))
        self._refuse_empty_keys(match, list(match.keys))
        return SystemMatch(
            ids=self._named("system", clause, items_at(match, "id")),
            owners=self._named("owner", clause, items_at(match, "owner")),
            tags=self._named("system tag", clause, items_at(match, "tag")),
            untrusted=flag_at(match, "untrusted"),
            sensitive=flag_at(match, "sensitive"),
        )

    def _named(self, kind: str, clause: str, items: list[Node]) -> frozenset[str]:
        for item in _scalars(items):
            self._names.append(PolicyName(kind, clause, item.text.strip(), self._span(item)))
        return self._texts(items)

    def _texts(self, items: list[Node]) -> frozenset[str]:
        """The names under a key. `a, b` as one name would match nothing, and so switch the rule off."""
        for item in _scalars(items):
            if item.plain and len(parts := re.findall("[^,]+", item.text)) > 1:
                self._reader.error(item, *one_item_mistake(item, parts))
        return _texts_of(items)

    def _tools(self, items: list[Node]) -> frozenset[str]:
        for item in _scalars(items):
            if "(" not in item.text and len(parts := re.findall(r"[^,]+", item.text)) > 1:
                self._reader.error(item, *one_item_mistake(item, parts))
            elif item.text.count("(") > item.text.count(")") and not item.text.endswith("*"):
                message = f"the tool {quoted(item.text)} has no closing bracket"
                self._reader.error(item, "invalid-value", message, "close it, and put the tool in quotes")
            elif meant := _misspelt_tool(item.text):
                message = f"there is no tool {quoted(item.text)}, so this would match nothing"
                self._reader.error(item, "unknown-name", message, f"did you mean {quoted(meant)}?")
        return frozenset(rules_in(_texts_of(items)))

    def _refuse_empty_keys(self, mapping: Mapping, keys: list[str]) -> None:
        """Reports keys with no value.

        Elsewhere an empty key is absent. Here that would change what a rule means.
        """
        for key in keys:
            if key in mapping.keys and not key.startswith("x-") and value_at(mapping, key) is None:
                hint = "say what it should match, or remove the key"
                self._reader.error(mapping.keys[key], "missing-key", f"{quoted(key)} is empty", hint)

    def _span(self, node: Node) -> Span:
        return Span(self._reader.source, node.start, node.end)


def _misspelt_tool(written: str) -> str | None:
    """The tool that was meant, if its letters are out of order. Any other name may be a real one."""
    name = re.split(r"[(*]", written)[0].casefold()
    alike = (tool for tool in BUILT_IN_TOOLS if sorted(tool.casefold()) == sorted(name))
    return next((tool for tool in alike if tool.casefold() != name), None)


def _scalars(items: list[Node]) -> list[Scalar]:
    return [item for item in items if isinstance(item, Scalar) and item.text.strip()]


def _texts_of(items: list[Node]) -> frozenset[str]:
    return frozenset(item.text.strip() for item in _scalars(items))
