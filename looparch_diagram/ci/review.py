"""The action's diff of each input: the job summary, and an error for each change that must fail."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.analysis.diff.change import Change
from looparch_diagram.cli.diff import failing, revisions
from looparch_diagram.cli.report import annotate, log_items, report
from looparch_diagram.errors import LooparchError
from looparch_diagram.project.reader import Project, card_at
from looparch_diagram.renderers.markdown import markdown_code
from looparch_diagram.reports.changes import changes_markdown
from looparch_diagram.reports.comparison import compare_projects
from looparch_diagram.words import count, one_line, quoted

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
# GitHub drops all of a summary that is larger.
_MOST_BYTES = 1024 * 1024
_ROOM_FOR_A_NOTE = 200


class Review(NamedTuple):
    """The outcome for one input. `needs_a_look` puts it near the top of the summary."""

    markdown: str
    passed: bool
    needs_a_look: bool


def review(path: Path, commit: str, fail_on: Collection[str]) -> Review:
    try:
        old, new = revisions(path, commit)
        changes, part = compare_projects(old, new)
    except LooparchError as error:
        log_items(error.findings or [error])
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
        report(findings, "1 input", "github")


def write_summary(sections: Sequence[str]) -> None:
    """Adds sections of Markdown to the job summary, each whole or not at all. The most pressing is first."""
    with Path(os.environ["GITHUB_STEP_SUMMARY"]).open("ab") as summary:
        for index, section in enumerate(sections):
            content = f"{section}\n".encode(errors="replace")
            if summary.tell() + len(content) > _MOST_BYTES - _ROOM_FOR_A_NOTE:
                rest = count(len(sections) - index, "more file")
                summary.write(f"There is no room here for {rest}; `looparch diff` compares each.\n".encode())
                return
            summary.write(content)
