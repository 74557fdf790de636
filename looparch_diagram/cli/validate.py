"""`looparch validate`"""

from pathlib import Path

import click

from looparch_diagram.cli import options
from looparch_diagram.cli.report import format_option, report
from looparch_diagram.errors import Finding, LooparchError


@click.command("validate")
@options.files
@format_option
def command(files: tuple[Path, ...], format_name: str) -> None:
    """Report all that stops a file from being drawn."""
    findings: list[Finding] = []
    for path in dict.fromkeys(files):
        try:
            options.project_of(path).valid()
        except LooparchError as error:
            findings += error.findings
    report(list(dict.fromkeys(findings)), len(set(files)), format_name)
    click.get_current_context().exit(1 if findings else 0)
