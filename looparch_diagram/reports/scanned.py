"""The model of repositories as an architecture file, which reads back as the same model."""

import re
from collections.abc import Mapping
from typing import Any

import yaml

from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.keys import given_values
from looparch_diagram.model.loop import Access, Loop
from looparch_diagram.model.trigger import Trigger
from looparch_diagram.read.formats.scanned import SCAN_MARK, SCAN_VERSION
from looparch_diagram.words import printable

_HEADER = f"""{SCAN_MARK}{SCAN_VERSION}
# `looparch scan` wrote this file from agent workflows, and the next scan replaces it.
# To add to it, name it under `include` in your own file, and use `amend` there.
"""
# Characters that YAML reads as line breaks, or drops, unless they are escaped.
_NEEDS_ESCAPE = re.compile("[\u2028\u2029\ufeff]")
_NO_FOLDING = 1 << 30


def scanned_yaml(architecture: Architecture) -> str:
    data = {
        "id": architecture.id,
        "name": architecture.name,
        "repositories": [_Inline(_keys(repository)) for repository in architecture.repositories],
        **({"unread": list(map(_keys, architecture.unread))} if architecture.unread else {}),
        "systems": [{"id": system.id} | _keys(system) for system in architecture.systems],
        "loops": list(map(_loop, architecture.loops)),
    }
    body = yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=_NO_FOLDING)
    return _HEADER + body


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
    last = {"limits": _Inline(_keys(loop.limits)), "prompt": loop.prompt, "setup": data.pop("setup", None)}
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
    return {
        name: list(value)
        if isinstance(value, tuple)
        else dict(value)
        if isinstance(value, Mapping)
        else value
        for name, value in given_values(thing).items()
    }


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
