"""The action's diff of one input: a part of the summary, and an error for each change that must fail."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.analysis.diff.change import Change
from looparch_diagram.ci.runner import annotate
from looparch_diagram.cli import terminal
from looparch_diagram.cli.diff import failing, revisions
from looparch_diagram.cli.report import report
from looparch_diagram.errors import LooparchError
from looparch_diagram.project.reader import Project, card_at
from looparch_diagram.renderers.markdown import markdown_code
from looparch_diagram.reports.changes import changes_markdown
from looparch_diagram.reports.comparison import compare_projects
from looparch_diagram.words import one_line, quoted

_FIXES = {
    "exposure": "give a loop on this way an `approval`, or remove one of its links",
    "opened-to-anyone": "let only members start the loop",
    "write-access": "remove the write",
    "approval-removed": "put the approval back",
    "mark-removed": "put the mark back",
    "owner": "keep the owner",
    "policy-weakened": "keep the rule as it was, and mend the loops that break it",
    "unreadable": "mend what `looparch lint` says of the file, or include it again",
}
_IF_MEANT = "if the change is meant, ask someone who may merge past this check"


class Review(NamedTuple):
    markdown: str
    passed: bool
    needs_a_look: bool


def review(path: Path, commit: str, fail_on: Collection[str]) -> Review:
    try:
        old, new = revisions(path, commit)
        changes, part = compare_projects(old, new)
    except LooparchError as error:
        for line in [*map(str, error.findings)] or [str(error)]:
            # After the dash, GitHub reads no text of the file as a command.
            terminal.note(f"- {one_line(line)}".replace("##[", "## ["))
        if fail_on:
            annotate("error", f"{quoted(str(path))} could not be compared, so `fail-on` cannot vouch for it.")
        # Lint fails on a file that is broken now. Without `fail-on`, a change that mends one must pass.
        markdown = f"{markdown_code(str(path))} could not be compared; the log says why.\n"
        return Review(markdown, passed=not fail_on, needs_a_look=True)
    refused = failing(changes, fail_on)
    _refuse(refused, new)
    return Review(changes_markdown(changes, part), not refused, any(change.important for change in changes))


def _refuse(changes: list[Change], new: Project | None) -> None:
    findings = []
    for change in changes:
        fix = f"{_FIXES.get(change.kind, 'undo this')}; {_IF_MEANT}"
        if new and (card_at(change.place) in new.entries or change.place[:1] == ("policy",)):
            findings.append(
                new.position(change.place).span.finding(change.kind, one_line(change.message), fix)
            )
        else:
            annotate("error", f"{one_line(change.message)} [{change.kind}]\nfix: {fix}")
    if findings:
        report(findings, 1, "github")
