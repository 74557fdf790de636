"""Prints the findings of `validate` and `lint` in the format asked for."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from looparch_diagram.cli import options, terminal
from looparch_diagram.errors import Finding
from looparch_diagram.files import repository_root
from looparch_diagram.words import count, listed, one_line, printable

format_option = options.report_format(
    "For people (the default), for programs, as GitHub Actions annotations, or for code scanning.",
    "json",
    "github",
    "sarif",
)
# With more findings than these, the totals come first, and those with one fix share it.
_MOST_UNCOUNTED, _MOST_IN_FULL = 5, 10
_JSON_KEYS = ("file", "line", "column", "severity", "rule", "message", "hint")


def report(findings: Sequence[Finding], inputs: str, format_name: str) -> None:
    """Prints findings. `inputs` says what was checked, such as "2 files"."""
    if format_name == "json":
        from looparch_diagram.renderers.json import json_text

        terminal.result(
            json_text([{key: getattr(finding, key) for key in _JSON_KEYS} for finding in findings])
        )
        return
    if format_name == "sarif":
        _print_sarif(findings)
    elif format_name == "github":
        for each in findings:
            title = f"looparch {each.rule}"
            place = {"file": _from_root(each.file), "line": each.line, "col": each.column}
            annotate(each.severity, f"{each.message}\nfix: {each.hint}", **place, title=title)
        # GitHub shows only ten annotations of each kind, so the log gets the whole list too.
        log_items(findings)
    else:
        _print_text(findings)
    terminal.note(f"{_tally(findings)} in {inputs}.")


def _tally(findings: Sequence[Finding]) -> str:
    errors = sum(finding.severity == "error" for finding in findings)
    tally = [count(n, noun) for n, noun in ((errors, "error"), (len(findings) - errors, "warning")) if n]
    return " and ".join(tally) or "No problems"


def _print_text(findings: Sequence[Finding]) -> None:
    """Prints findings for people. Of many, only the first with each fix is in full."""
    if len(findings) > _MOST_UNCOUNTED:
        rules = Counter(finding.rule for finding in findings).most_common()
        terminal.say(f"{_tally(findings)}: {listed(f'{number:,} {rule}' for rule, number in rules)}.\n")
    if len(findings) <= _MOST_IN_FULL:
        terminal.show_findings(findings)
        return
    alike: dict[object, list[Finding]] = defaultdict(list)
    for finding in findings:
        alike[finding.rule, finding.severity, finding.hint].append(finding)
    for first, *others in alike.values():
        terminal.show_findings([first])
        places: dict[str, list[str]] = {first.message: []}
        for each in others:
            places.setdefault(each.message, []).append(f"{each.file}:{each.line}:{each.column}")
        lines = [f"    also at {place}" for place in places.pop(first.message)]
        for message, (place, *more) in places.items():
            lines += [f"  {place}: {message}", *(f"    also at {each}" for each in more)]
        if lines:
            terminal.say("".join(f"{printable(line)}\n" for line in lines))


def _print_sarif(findings: Sequence[Finding]) -> None:
    from looparch_diagram.renderers.json import json_text
    from looparch_diagram.reports.sarif import MOST_RESULTS, sarif_log

    terminal.result(json_text(sarif_log(findings)))
    if len(findings) > MOST_RESULTS:
        terminal.note(f"Code scanning takes {MOST_RESULTS:,} results, so the rest are left out.")


def annotate(severity: str, message: str, **properties: object) -> None:
    """Prints an annotation of GitHub Actions."""

    def escaped(text: object, special: str = "") -> str:
        return re.sub(f"[%\n{special}]", lambda found: f"%{ord(found[0]):02X}", printable(str(text)))

    details = ",".join(f"{name}={escaped(value, ':,')}" for name, value in properties.items())
    terminal.result(f"::{f'{severity} {details}'.strip()}::{escaped(message)}\n")


def log_items(items: Iterable[object]) -> None:
    """Lists them in the log of GitHub Actions, which then reads none of their text as a command."""
    for item in items:
        terminal.note(f"- {one_line(str(item))}".replace("##[", "## ["))


def _from_root(file: str) -> str:
    """A file's path from its repository's root, by which GitHub places an annotation."""
    path = Path(os.path.realpath(file))
    root = repository_root(path.parent)
    return path.relative_to(root).as_posix() if root else Path(file).as_posix()
