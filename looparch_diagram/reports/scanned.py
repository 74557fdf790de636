"""The model of repositories as an architecture file, which reads back as the same model."""

import re
from dataclasses import asdict
from itertools import takewhile
from typing import Any

import yaml

from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.loop import Access, Loop
from looparch_diagram.model.system import System
from looparch_diagram.model.trigger import Trigger
from looparch_diagram.sources.repository import SCAN_MARK
from looparch_diagram.words import one_line, printable

_HEADER = f"""{SCAN_MARK}
# `looparch scan` wrote this file from agent workflows, and the next scan replaces it.
# To add to it, name it under `include` in your own file, and use `amend` there.
"""
# Characters that YAML reads as line breaks, or drops, unless they are escaped.
_NEEDS_ESCAPE = re.compile("[\u2028\u2029\ufeff]")
_NO_FOLDING = 1 << 30


def scanned_yaml(architecture: Architecture, notes: list[str]) -> str:
    """`notes` say what could not be read."""
    data = {
        "id": architecture.id,
        "name": architecture.name,
        "systems": list(map(_system, architecture.systems)),
        "loops": list(map(_loop, architecture.loops)),
    }
    comments = "".join(f"# {one_line(note)}\n" for note in notes)
    body = yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=_NO_FOLDING)
    return _HEADER + comments + body


def is_scanned(content: bytes) -> bool:
    return SCAN_MARK.encode() in content[:200]


def notes_in(content: bytes) -> list[str]:
    comments = takewhile(
        lambda line: line.startswith("#"), content.decode("utf-8-sig", "replace").splitlines()
    )
    return [comment.removeprefix("# ") for comment in comments]


class _Inline(dict[str, Any]):
    """A mapping on one line, so that a changed link is one line of a diff."""


def _system(system: System) -> dict[str, Any]:
    keys = ("id", "name", "description", "owner", "url", "repository", "connector", "icon", "tags")
    return _present({key: getattr(system, key) for key in (*keys, "untrusted", "sensitive")})


def _loop(loop: Loop) -> dict[str, Any]:
    limits = asdict(loop.limits)
    limits["dailyCredits"] = limits.pop("daily_credits")
    keys = ("id", "name", "description", "owner", "tags", "source", "repository", "url", "model")
    return _present(
        {key: getattr(loop, key) for key in keys}
        | {
            "trigger": list(map(_trigger, loop.triggers)),
            "startedBy": loop.started_by,
            "approval": loop.approval,
            "observe": [_link(access) for access in loop.links if access.kind == "observe"],
            "act": [_link(access) for access in loop.links if access.kind == "act"],
            "tools": list(loop.tools) if loop.limits_tools else None,
            "limits": _Inline(_present(limits)) or None,
            "unknown": loop.unknown,
            "prompt": loop.prompt,
        }
    )


def _trigger(trigger: Trigger) -> str | _Inline:
    details = _present({"timezone": trigger.timezone, "system": trigger.system, "only": trigger.only})
    if details or trigger.type in ("command", "cadence"):
        return _Inline({trigger.type: trigger.value, **details})
    return trigger.value


def _link(access: Access) -> _Inline:
    raises = None if access.raises is None else list(access.raises)
    details = {"how": access.how, "source": access.source, "assumed": access.assumed, "raises": raises}
    return _Inline(system=access.system, **_present(details))


def _present(values: dict[str, Any]) -> dict[str, Any]:
    """An empty list stays, since it says "none" where an absent key says "not known"."""
    kept = {key: value for key, value in values.items() if value or value == []}
    return {key: list(value) if isinstance(value, tuple) else value for key, value in kept.items()}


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
