"""The model of repositories as an architecture file, which reads back as the same model."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import yaml

from looparch_diagram.checks.lint import silenced_cards
from looparch_diagram.checks.silencing import Silencer
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.index import key_of
from looparch_diagram.model.keys import given_values
from looparch_diagram.model.loop import Access, Loop
from looparch_diagram.model.setup import as_stored
from looparch_diagram.model.trigger import Trigger
from looparch_diagram.project.reader import Project
from looparch_diagram.read.formats.scanned import SCAN_VERSION
from looparch_diagram.read.part import UNREAD_WORKFLOW
from looparch_diagram.read.syntax.source import SCAN_MARK
from looparch_diagram.read.syntax.span import Position
from looparch_diagram.words import printable

_HEADER = f"""{SCAN_MARK}{SCAN_VERSION}
# `looparch scan` wrote this file from agent workflows, and the next scan replaces it.
# To add to it, name it under `include` in your own file, and use `amend` there.
"""
# Characters that YAML reads as line breaks, or drops, unless they are escaped.
_NEEDS_ESCAPE = re.compile("[\u2028\u2029\ufeff]")
_NO_FOLDING = 1 << 30


def scanned_yaml(architecture: Architecture, project: Project | None = None) -> str:
    """The file's text. With the project that was read, `lint` says of the file what it says of that."""
    head = {"id": architecture.id, "name": architecture.name}
    head_lists = {
        "unread": list(map(_keys, architecture.unread)),
        "x-warnings": _warnings(project) if project else [],
    }
    silenced = defaultdict(list)
    for rule, cards in silenced_cards(project).items() if project else ():
        for card in cards:
            silenced[card].append(rule)
    text = _HEADER + _dump(
        head | {"repositories": [_Inline(_keys(each)) for each in architecture.repositories]}
    )
    text += "".join(_dump({key: entries}) for key, entries in head_lists.items() if entries)
    text += _dump({"systems": [{"id": system.id} | _keys(system) for system in architecture.systems]})
    text += "loops:\n" if architecture.loops else "loops: []\n"
    for loop in architecture.loops:
        if rules := silenced[str(key_of(loop))]:
            text += f"  # looparch: ignore[{', '.join(rules)}]\n"
        text += _dump({"loops": [_loop(loop)]}).removeprefix("loops:\n")
    return text


def _dump(data: Mapping[str, Any]) -> str:
    return yaml.dump(
        data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=_NO_FOLDING
    ).removesuffix("...\n")


def _warnings(project: Project) -> list[dict[str, Any]]:
    """The notices that no comment silences, but for those that are in `unread`."""
    silencer = Silencer(project)
    return [
        {
            "rule": each.rule,
            "source": f"{part.id}/{each.place}",
            "message": each.message,
            "hint": each.hint,
            "loops": list(each.loops),
        }
        for part in project.repositories
        for each in part.problems
        if each.rule != UNREAD_WORKFLOW
        and not silencer.silences(each.rule, Position(each.span, 0, [each.span]))
    ]


def is_scanned(content: bytes) -> bool:
    return SCAN_MARK.encode() in content[:200]


class _Inline(dict[str, Any]):
    """A mapping on one line, so that a changed link is one line of a diff."""


def _loop(loop: Loop) -> dict[str, Any]:
    data = {"id": loop.id} | _keys(loop)
    if loop.limits_tools:
        data["tools"] = list(loop.tools)
    data["trigger"] = list(map(_trigger, loop.triggers))
    for kind in ("observe", "act"):
        data[kind] = [_link(access) for access in loop.links if access.kind == kind]
    data.pop("setup", None)
    last = {"limits": _Inline(_keys(loop.limits)), "prompt": loop.prompt, "setup": as_stored(loop.setup)}
    return data | {name: value for name, value in last.items() if value}


def _trigger(trigger: Trigger) -> str | _Inline:
    details = _keys(trigger)
    if details or trigger.type in ("command", "cadence"):
        return _Inline({trigger.type: trigger.value, **details})
    return trigger.value


def _link(access: Access) -> _Inline:
    return _Inline(system=access.system, **_keys(access))


def _keys(thing: object) -> dict[str, Any]:
    """Its plain fields, each in a container of its own, since YAML writes a shared one as an alias."""
    return {name: _fresh(value) for name, value in given_values(thing).items()}


def _fresh(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, tuple) else value


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def choose_scalar_style(self) -> Any:
        """A prompt reads best as a block, which PyYAML would refuse it for one tab or trailing space."""
        text = self.event.value  # type: ignore[union-attr]
        if (
            "\n" in text
            and not self.flow_level
            and text == printable(text)
            and not _NEEDS_ESCAPE.search(text)
        ):
            return "|"
        return '"' if _NEEDS_ESCAPE.search(text) or "\x85" in text else super().choose_scalar_style()


_Dumper.add_representer(
    _Inline, lambda dumper, data: dumper.represent_mapping("tag:yaml.org,2002:map", data, flow_style=True)
)
