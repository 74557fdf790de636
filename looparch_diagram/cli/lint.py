"""`looparch lint`, and `looparch validate`, which is its first step."""

from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from looparch_diagram.cli import options
from looparch_diagram.cli.report import format_option, report
from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.project.inputs import may_hold_loops, members_of
from looparch_diagram.project.reader import Project
from looparch_diagram.read.filesystem import Disk
from looparch_diagram.read.part import UNREAD_WORKFLOW
from looparch_diagram.words import count, listed


@click.command("lint")
@options.files
@format_option
@click.option("--strict", is_flag=True, help="Exit 1 on warnings too.")
@click.option(
    "--ignore",
    metavar="RULE",
    multiple=True,
    help="Silence a rule. Repeat it, or separate rules with commas.",
)
def command(files: tuple[Path, ...], format_name: str, strict: bool, ignore: tuple[str, ...]) -> None:
    """Validate a file or a repository's folder, check its policy, and warn of likely mistakes and hazards."""
    from looparch_diagram.checks.lint import lint_project

    ignored = ",".join(ignore).replace(",", " ").split()
    by_file = [lint_project(partial(options.project_of, path), ignored) for path in dict.fromkeys(files)]
    findings = list(dict.fromkeys(finding for found in by_file for finding in found))
    report(findings, _counted(files), format_name)
    failed = any(strict or finding.severity == "error" for finding in findings)
    click.get_current_context().exit(1 if failed else 0)


@click.command("validate")
@options.files
@format_option
def validate(files: tuple[Path, ...], format_name: str) -> None:
    """Report all that stops a file from being drawn, and what could not be read."""
    findings: list[Finding] = []
    for path in dict.fromkeys(files):
        try:
            project = options.project_of(path)
            findings += _unread(project) if project.valid().unread else []
        except LooparchError as error:
            findings += error.findings
    report(list(dict.fromkeys(findings)), _counted(files), format_name)
    click.get_current_context().exit(1 if any(finding.severity == "error" for finding in findings) else 0)


def _counted(inputs: tuple[Path, ...]) -> str:
    """Such as "1 file and 2 folders", without what a shell's `*` only brought along."""
    disk = Disk()
    kinds = Counter(
        "folder" if disk.is_folder(path) else "file"
        for each in set(inputs)
        for path in members_of(each, disk)
        if path == each or may_hold_loops(path, disk)
    )
    return listed(count(number, kind) for kind, number in sorted(kinds.items())) or "no input"


def _unread(project: Project) -> list[Finding]:
    from looparch_diagram.checks.lint import lint_project

    found = (finding for finding in lint_project(lambda: project) if finding.rule == UNREAD_WORKFLOW)
    return [replace(finding, severity="warning") for finding in found]
