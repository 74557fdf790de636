"""Reads agents' settings. A file that is there but cannot be read is reported."""

import re
import tomllib
from collections.abc import Mapping
from typing import Any

from looparch_diagram.read.part import IGNORED_SETTING
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources.github.actions.steps import Step
from looparch_diagram.sources.github.syntax.values import json_object
from looparch_diagram.words import quoted

# `None` is not known: it cannot be read, or is made at run time.
Settings = dict[str, Any] | None

_MODEL_SETTING = re.compile(r"(?:^|[_.-])model(?:[_-]?(?:name|id))?$", re.IGNORECASE)
_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*+"?)|//.*|/\*(?s:.*?)(?:\*/|\Z)|,(?=\s*+[]}])')


def settings_in(step: Step, path: str, has_comments: bool = False) -> Settings:
    """Those of a JSON or TOML file. A file that is not there has none."""
    source = step.folder.read(step.path(path))
    if source is None or not source.text.strip():
        return {}
    if not path.endswith(".toml"):
        return _parsed(step, source.text, Span(source, 0, 0), has_comments)
    try:
        return tomllib.loads(source.text)
    except tomllib.TOMLDecodeError:
        _report(step, Span(source, 0, 0), "TOML")
        return None


def given_settings(step: Step, written: str, span: Span, has_comments: bool = False) -> Settings:
    """Those of an option that holds JSON, or the path of a file."""
    if written.lstrip().startswith("{"):
        return _parsed(step, written, span, has_comments)
    return settings_in(step, written, has_comments) if step.file(written) else None


def model_in(settings: Mapping[str, str]) -> str:
    """The value of an input or a variable such as `model`, `review_model` or `LLM_MODEL`."""
    return next((value for name, value in settings.items() if value and _MODEL_SETTING.search(name)), "")


def warn_ignored(step: Step, span: Span, name: str, reader: str, hint: str) -> None:
    step.folder.warn(span, f"{reader} ignores {quoted(name)}, so it has no effect", hint, IGNORED_SETTING)


def _parsed(step: Step, text: str, span: Span, has_comments: bool) -> Settings:
    found = json_object(_STRING_OR_COMMENT.sub(lambda match: match[1] or "", text) if has_comments else text)
    # An expression or a variable may complete it at run time.
    if found is None and not (re.search(r"\$[{(A-Z]", text) and span.start):
        _report(step, span, "JSON")
    return found


def _report(step: Step, span: Span, language: str) -> None:
    message = f"these settings are not valid {language}, so what they allow is assumed"
    step.folder.warn(span, message, "mend their syntax")
