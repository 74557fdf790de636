"""A diff as JSON, and as Markdown for a pull request comment."""

from collections.abc import Sequence
from typing import Any

from looparch_diagram.analysis.diff.change import Change
from looparch_diagram.analysis.view import View
from looparch_diagram.renderers.drawing import Drawing, Style
from looparch_diagram.renderers.json import json_text
from looparch_diagram.renderers.mermaid import mermaid_text, past_limits
from looparch_diagram.renderers.templating import Verbatim, fill
from looparch_diagram.reports.digest import digest_of
from looparch_diagram.reports.wording import comment_text
from looparch_diagram.sheet.diagram import flow_diagram
from looparch_diagram.words import count

# GitHub refuses a comment of more than 65,536 characters.
_LIST_CHARACTERS, _DIAGRAM_CHARACTERS, _LONGEST_TEXT = 40_000, 20_000, 2000
_JSON_KEYS = ("kind", "important", "subject", "message", "before", "after")


def changes_json(changes: Sequence[Change]) -> str:
    return json_text([{key: getattr(change, key) for key in _JSON_KEYS} for change in changes])


def changes_markdown(changes: Sequence[Change], part: View) -> str:
    digest = digest_of(changes, part.whole)
    shown, room = [], _LIST_CHARACTERS
    for entry in digest.entries:
        room -= sum(
            len(_short_text(text)) + 16 for text in (entry.text, *(text for _, text in entry.details))
        )
        if room < 0:
            break
        shown.append(entry)
    left_out = len(digest.entries) - len(shown)
    diagram = (
        mermaid_text(Drawing(flow_diagram(part, descriptions=False), Style(fit="page")))
        if part.loops or part.systems
        else ""
    )
    is_too_large = len(diagram) > _DIAGRAM_CHARACTERS or past_limits(diagram)
    return fill(
        "changes.md.j2",
        _short_text,
        name=part.whole.name,
        summary=count(len(changes), "change") if changes else "no changes",
        totals=digest.summary if changes else "",
        sections=digest._replace(entries=shown).sections,
        left_out=count(left_out, "more change") if left_out else "",
        diagram=Verbatim("" if is_too_large else diagram),
        is_too_large=is_too_large,
    )


def _short_text(value: Any) -> str:
    text = str(value)
    return comment_text(text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…")
