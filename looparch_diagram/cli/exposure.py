"""`looparch exposure`"""

from pathlib import Path
from typing import Any

import click

from looparch_diagram.analysis.exposed_part import exposed_part
from looparch_diagram.analysis.exposure import exposures_of
from looparch_diagram.analysis.exposure_words import notes_on
from looparch_diagram.cli import options, terminal
from looparch_diagram.reports.exposure import Report, exposure_json, exposure_markdown, exposure_report
from looparch_diagram.words import one_line


@click.command("exposure")
@options.file
@options.report_format("For people (the default), for a document, or for programs.", "markdown", "json")
@options.picture("only those ways")
@options.icons
def command(file: Path, format_name: str, picture: Path | None, **given: Any) -> None:
    """List the ways from untrusted input to a sensitive write or a leak, most serious first."""
    project = options.project_of(file)
    architecture = project.valid()
    exposures = exposures_of(architecture)
    if picture:
        # Imported here, since only a picture needs the layout.
        from looparch_diagram.cli.writing import write_picture

        write_picture(exposed_part(architecture, exposures), picture, [project], given)
    if format_name == "json":
        terminal.result(exposure_json(exposures))
        for note in notes_on(architecture):
            terminal.note(one_line(note))
    elif format_name == "markdown":
        terminal.result(exposure_markdown(exposure_report(exposures, project), architecture.name))
    else:
        terminal.say(_text(exposure_report(exposures, project)))


def _text(report: Report) -> str:
    blocks = [report.summary]
    for heading, entries in report.sections.items():
        blocks.append(click.style(f"{heading}:", bold=True))
        for entry in entries:
            rows = list(entry.facts)
            for label, texts in (("evidence", entry.evidence), ("likewise", entry.likewise)):
                rows += [("" if number else label, text) for number, text in enumerate(texts)]
            lines = [f"    {label:9}  {one_line(text)}" for label, text in rows]
            blocks.append("\n".join([f"  {click.style(one_line(entry.headline), bold=True)}", *lines]))
    return "\n\n".join([*blocks, "\n".join(map(one_line, report.notes))])
