"""Findings as SARIF 2.1.0, within what GitHub's code scanning accepts."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from itertools import accumulate
from pathlib import Path
from typing import Any
from urllib.parse import quote

from looparch_diagram.checks.catalogue import summary_of
from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.files import repository_root
from looparch_diagram.read.syntax.source import LINE_END, open_source
from looparch_diagram.words import printable

# GitHub rejects a whole file that has more.
MOST_RESULTS = 25_000
_LONGEST_DESCRIPTION = 1024


def sarif_log(findings: Sequence[Finding]) -> dict[str, Any]:
    if len(findings) > MOST_RESULTS:
        findings = sorted(findings, key=lambda finding: finding.severity != "error")[:MOST_RESULTS]
    levels = {finding.rule: finding.severity for finding in findings}
    positions = {rule: position for position, rule in enumerate(levels)}
    file_named = cache(_File)
    driver = {
        "name": "looparch",
        "version": version("looparch-diagram"),
        "rules": [_rule(rule, level) for rule, level in levels.items()],
    }
    results = [_result(finding, positions[finding.rule], file_named(finding.file)) for finding in findings]
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}],
    }


def _rule(rule: str, level: str) -> dict[str, Any]:
    summary = summary_of(rule)[: _LONGEST_DESCRIPTION - 1]
    return {
        "id": rule,
        "shortDescription": {"text": summary},
        "fullDescription": {"text": f"{summary}."},
        "help": {"text": f"{summary}. The alert's message ends with its fix."},
        "defaultConfiguration": {"level": level},
    }


def _result(finding: Finding, rule_index: int, file: "_File") -> dict[str, Any]:
    region = {
        "startLine": finding.line,
        "startColumn": finding.column,
        "endLine": finding.line,
        "endColumn": finding.end_column or finding.column,
    }
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": {"text": _literal(f"{finding.message.rstrip('.')}.\nFix: {finding.hint}")},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": file.uri}, "region": region}}],
        "partialFingerprints": {"primaryLocationLineHash": file.line_hash(finding.line)},
    }


def _literal(text: str) -> str:
    """In a message, `{0}` is a placeholder and `[text](target)` is a link."""
    text = printable(text).replace("{", "{{").replace("}", "}}")
    return re.sub(r"[\\\[\]]", r"\\\g<0>", text) if "](" in text else text


class _File:
    """Hashes a line as GitHub's upload action does, which warns of any other fingerprint.

    That is a polynomial of the 100 UTF-16 units from the line's start, without blanks, and then a count
    of the lines so far that have the same.
    """

    _WINDOW, _BASE, _END = 100, 37, "\uffff"

    def __init__(self, name: str) -> None:
        path = Path(os.path.realpath(name))
        root = repository_root(path) or Path.cwd()
        is_inside = path.is_relative_to(root)
        self.uri = quote(os.fsencode(path.relative_to(root).as_posix())) if is_inside else path.as_uri()

        lines = LINE_END.split(_text_of(path).replace(" ", "").replace("\t", ""))
        text = "\n".join(lines) + self._END
        starts = accumulate((len(line) + 1 for line in lines[:-1]), initial=0)
        seen: Counter[bytes] = Counter()
        self._lines = []
        for start in starts:
            window = text[start : start + self._WINDOW].ljust(self._WINDOW, "\0").encode("utf-16-be")
            window = window[: 2 * self._WINDOW]
            seen[window] += 1
            self._lines.append((window, seen[window]))

    def line_hash(self, line: int) -> str:
        window, occurrence = self._lines[min(line, len(self._lines)) - 1]
        total = 0
        for high, low in zip(window[::2], window[1::2], strict=True):
            total = (total * self._BASE + high * 256 + low) % 2**64
        return f"{total:x}:{occurrence}"


def _text_of(path: Path) -> str:
    """Nothing for what cannot be read again, such as a pipe."""
    try:
        return open_source(path).text if path.is_file() else ""
    except (LooparchError, OSError):
        return ""
