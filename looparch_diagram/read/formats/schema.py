"""Checks data against a published schema, and says each violation in the writer's terms."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import jsonschema_rs

from looparch_diagram.errors import Finding
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.tree import Mapping, Node, Place, Scalar, locate, node_at
from looparch_diagram.words import kebab, listed, nearest, quoted, suggestion

_TYPE_WORDS = {
    "array": "a list",
    "object": "a mapping of keys",
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
}
_ENTRY_WORDS = {"loops": "loop", "systems": "system", "policy": "rule"}
# Words that people reach for, too far in spelling for a nearest match.
_KEYS_FOR_WORD = {
    "title": ["name"],
    "team": ["owner"],
    "schedule": ["trigger"],
    "cron": ["trigger", "schedule"],
    "on": ["trigger", "event"],
    "tz": ["timezone"],
    "reads": ["observe"],
    "uses": ["observe"],
    "writes": ["act"],
    "actions": ["act"],
    "repo": ["repository"],
    "allowed-tools": ["tools"],
    "import": ["include"],
    "imports": ["include"],
    "id": ["system"],
    "system": ["systems", "id"],
    "file": ["path", "promptFile"],
    "labels": ["tags", "tag"],
    "gate": ["approval"],
    "timeout": ["limits", "minutes"],
    "if": ["when"],
    "match": ["when"],
    "deny": ["forbid"],
    "must": ["require"],
    "unless": ["except"],
    "ignore": ["except"],
    "level": ["severity"],
    "description": ["message"],
    "rules": ["policy"],
}
# Keys that are right elsewhere, by a key that only the mapping in which they are wrong has.
_FIX_FOR_MISPLACED = {
    ("timezone", "prompt"): 'put it in the trigger: `trigger: {schedule: "0 6 * * *", timezone: ZONE}`',
    ("sensitive", "prompt"): "mark a system with it, and not a loop",
    ("untrusted", "prompt"): "mark a system with it; if outsiders start the loop, say `startedBy: anyone`",
    ("approval", "has"): "write `has: [approval]`",
    ("sensitive", "has"): "write `act: {sensitive: true}`",
    ("untrusted", "has"): "write `observe: {untrusted: true}`",
}
# Lists whose items may be a name alone, or a mapping that says more.
_SHORT_ITEMS = {
    "observe": "{system: repo, how: reads the code}",
    "act": "{system: tracker, how: files tickets}",
    "trigger": '{schedule: "0 6 * * *", timezone: Europe/Berlin}',
    "include": "{path: ., id: app}",
}
_HOW_TO_GIVE = {
    "id": "add `id:` with a name in lower case, such as `sync-docs`",
    "systems": "list at least one system under `systems:`, as `- id: NAME`, or `include` a file that does",
    "loops": "list at least one loop under `loops:`, or `include` a file that does",
    "observe": "name the systems that it reads, as in `observe: [repo]`",
    "act": "name the systems that it writes to, as in `act: [tracker]`, or write `act: []` if it only reads",
    "schedule": "say what starts it, with `schedule:`, `event:` or `command:`",
    "prompt": "say what the loop does each turn, after `prompt:`",
    "require": "say what a loop must match under `require:`, or must not under `forbid:`",
    "trigger": "give a trigger, or remove the key",
}


def schema_text(name: str) -> str:
    return (Path(__file__).parent.with_name("schemas") / f"{name}.schema.json").read_text(encoding="utf-8")


@cache
def _schema(name: str, required: tuple[str, ...]) -> tuple[Any, jsonschema_rs.Validator]:
    schema = json.loads(schema_text(name))
    if required:
        schema = {key: rule for key, rule in schema.items() if key != "anyOf"} | {"required": list(required)}
    return schema, jsonschema_rs.validator_for(schema)


def schema_findings(
    name: str, data: Any, source: Source, root: Node, whole: str = "the file", required: tuple[str, ...] = ()
) -> Iterator[Finding]:
    """What the schema `name` finds wrong.

    `data` is the tree under `root` as plain values, and `whole` is what messages call it. `required` takes
    the place of the schema's own choice of keys at the top.
    """
    schema, validator = _schema(name, required)
    for error in validator.iter_errors(data):
        rules = schema
        for step in error.schema_path[:-1]:
            rules = rules[step]
        if "allOf" in rules:  # A loop takes its keys from the definition that amendments share.
            rules = rules | schema["definitions"][rules["allOf"][0]["$ref"].rpartition("/")[2]]
        violation = _Violation(source, root, tuple(error.instance_path), error.instance, rules)
        violation.subject = violation.subject or whole
        yield from violation.findings(str(error.schema_path[-1]), error.kind.as_dict())


class _Violation:
    """One value that fails one keyword of `rules`, the part of the schema that applies to it."""

    def __init__(self, source: Source, root: Node, place: Place, value: Any, rules: Any) -> None:
        self.source, self.root, self.place, self.value, self.rules = source, root, place, value, rules
        self._written = node_at(root, place)
        self.key = next((step for step in reversed(place) if isinstance(step, str)), "")
        in_list = bool(place) and isinstance(place[-1], int)
        self.subject = f"an item of `{self.key}`" if in_list else f"`{self.key}`" if place else ""
        if isinstance(value, dict) and self.key in _ENTRY_WORDS and in_list:
            name, word = value.get("id"), _ENTRY_WORDS[self.key]
            self.subject = f"{word} {quoted(name)}" if isinstance(name, str) else f"this {word}"

    def findings(self, keyword: str, details: dict[str, Any]) -> Iterator[Finding]:
        match keyword:
            case "additionalProperties":
                yield from map(self._unknown_key, details["unexpected"])
            case "required":
                yield from self._missing(details["property"])
            case "oneOf":
                options = (option for option in self.rules["oneOf"] if "not" not in option)
                yield from self._exactly_one([option["required"][0] for option in options])
            case "anyOf":
                yield from self._missing(*(option["required"][0] for option in self.rules["anyOf"]))
            case "type":
                yield self._wrong_type()
            case _:
                yield self._wrong_value(keyword)

    def _at(self, node: Node, rule: str, message: str, hint: str) -> Finding:
        return self.source.finding(node.start, node.end, rule, message, hint)

    def _here(self, rule: str, message: str, hint: str) -> Finding:
        return self._at(locate(self.root, self.place), rule, message, hint)

    @property
    def _keys(self) -> dict[str, Scalar]:
        return self._written.keys if isinstance(self._written, Mapping) else {}

    def _meant(self, key: str) -> str | None:
        known = self.rules["properties"]
        usual = next((meant for meant in _KEYS_FOR_WORD.get(key.casefold(), ()) if meant in known), None)
        return usual or nearest(key, known, cutoff=0.7 if len(key) > 3 else 0.6)

    def _unknown_key(self, key: str) -> Finding:
        meant = self._meant(key)
        keys = listed(self.rules["properties"])
        hint = f"did you mean `{meant}`?" if meant else f"the keys here are {keys}; start your own with `x-`"
        for (misplaced, neighbour), fix in _FIX_FOR_MISPLACED.items():
            if key == misplaced and neighbour in self.rules["properties"]:
                hint = fix
        if not meant and len(self.value) == 1 and self._is_short_item():
            hint = f"write it as in `{_SHORT_ITEMS[self.key]}`"
        return self._at(self._keys[key], "unknown-key", f"unknown key {quoted(key)}", hint)

    def _is_short_item(self) -> bool:
        return self.key in _SHORT_ITEMS and self.place[0] != "policy"

    def _missing(self, *spellings: str) -> Iterator[Finding]:
        unknown = [key for key in self.value if key not in self.rules["properties"] and key[:2] != "x-"]
        misspelt = next((key for key in unknown if self._meant(key) in spellings), None)
        if unknown and self._is_short_item():
            return  # The unknown key has its own finding.
        if spellings[0] in ("systems", "loops") and "include" in map(self._meant, unknown):
            return  # They are in the files that it was meant to name.
        if misspelt and self.rules.get("additionalProperties") is False:
            return  # The misspelt key has its own finding.
        key = next((key for key in spellings if key in self._keys), spellings[0])
        hint = _HOW_TO_GIVE.get(spellings[0]) if "additionalProperties" in self.rules else None
        hint = hint or f"add `{key}`. {self.rules['properties'][key].get('description', '')}".strip()
        absent = f"{self.subject} has no `{key}`"
        if key in self._keys:
            yield self._at(self._keys[key], "missing-key", f"`{key}` is empty", hint)
        elif misspelt:
            yield self._at(self._keys[misspelt], "missing-key", absent, f"did you mean `{key}`?")
        else:
            yield self._here("missing-key", absent, hint)

    def _exactly_one(self, keys: list[str]) -> Iterator[Finding]:
        if not isinstance(self.value, dict):
            return
        given = [key for key in self.value if key in keys]
        if not given:
            yield from self._missing(*keys)
            return
        first, second, *_ = sorted((self._keys[key] for key in given), key=lambda key: key.start)
        relation = "is another name for" if {*given} == {"prompt", "instructions"} else "cannot stand beside"
        message = f"`{second.text}` {relation} `{first.text}`, on line {self.source.line_at(first.start)}"
        yield self._at(second, "duplicate-key", message, "keep one of them")

    def _wrong_type(self) -> Finding:
        types = self.rules["type"]
        wanted = types if isinstance(types, str) else types[0]
        written = self._written
        if isinstance(written, Scalar):
            found = quoted(written.text) if written.text else "empty"
        else:
            found = "a mapping" if isinstance(written, Mapping) else "a list"
        message = f"{self.subject} must be {_TYPE_WORDS[wanted]}, but is {found}"
        return self._here("wrong-type", message, self._type_hint(wanted, written))

    def _type_hint(self, wanted: str, written: Node | None) -> str:
        if self.key == "policy" and isinstance(written, Scalar) and written.text.endswith((".yaml", ".yml")):
            return "name the file under `include`; `policy` holds the rules themselves"
        if wanted == "array":
            return "start each item with `- `, or write them between `[` and `]`"
        if wanted == "object":
            needed = listed(f"`{key}:`" for key in self.rules.get("required") or self.rules["properties"])
            return f"write it as keys and values, with {needed}"
        if wanted == "string":
            return "write one piece of text, and put it in quotes if it is a number or holds `: `, `[` or `{`"
        in_quotes = isinstance(written, Scalar) and not written.plain
        return f"write {_TYPE_WORDS[wanted]}" + (", without quotes" if in_quotes else "")

    def _wrong_value(self, keyword: str) -> Finding:
        shown = quoted(self.value if isinstance(self.value, str) else json.dumps(self.value))
        match keyword:
            case "pattern":
                better = kebab(self.value)
                message = f"{shown} is not an id: ids are lower case, with hyphens"
                otherwise = "use a-z, 0-9 and hyphens; `name` takes any text"
                return self._here("invalid-id", message, f"write {quoted(better)}" if better else otherwise)
            case "minItems" | "minLength":
                hint = "give at least one item, or remove the key" if keyword == "minItems" else "fill it in"
                if self.place[:1] != ("policy",):
                    hint = _HOW_TO_GIVE.get(self.key, hint)
                return self._here("missing-key", f"{self.subject} is empty", hint)
            case "minProperties":
                hint = f"give at least one of {listed(self.rules['properties'], 'or')}"
                return self._here("missing-key", f"{self.subject} is empty", hint)
            case "maxItems":
                message = f"{self.subject} has more than the limit of {self.rules[keyword]:,} entries"
                return self._here("limit", message, "make several architectures of it")
            case "enum":
                options = [option for option in self.rules["enum"] if option]
                hint = suggestion(str(self.value), options, f"write {listed(map(quoted, options), 'or')}")
                if {*map(str.strip, str(self.value).split(","))} <= {*options}:
                    hint = f"write a list: {quoted(f'[{self.value}]')}"
            case "const":
                hint = f"write `{json.dumps(self.rules['const'])}`"
            case "format":
                hint = "write it as in `2027-07-05T09:00:00Z`"
            case _:
                hint = f"write a number above {self.rules['exclusiveMinimum']}"
        return self._here("invalid-value", f"{self.subject} cannot be {shown}", hint)
