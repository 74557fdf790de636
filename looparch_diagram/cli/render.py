"""`looparch render`"""

import shlex
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from looparch_diagram.cli import options, terminal
from looparch_diagram.errors import LooparchError, UsageError
from looparch_diagram.files import STANDARD_STREAM, existing_content, is_stream, write_atomically
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.outputs.builder import OutputBuilder
from looparch_diagram.outputs.overwriting import check_destinations, check_replaceable
from looparch_diagram.outputs.plan import Output, files_read, format_of, leftovers, plan
from looparch_diagram.outputs.request import Request
from looparch_diagram.project.reader import Project
from looparch_diagram.renderers import FORMATS
from looparch_diagram.words import count

output_options = options.together(
    click.option(
        "-o",
        "--output",
        "paths",
        type=options.PATH,
        multiple=True,
        help="Where to write; its extension picks the format. Repeatable; - is standard output.",
    ),
    click.option(
        "-f",
        "--format",
        type=options.choice(*FORMATS),
        help="The format, where no extension tells it (default svg).",
    ),
    click.option(
        "--out-dir", "folder", type=options.PATH, metavar="DIR", help="Write here, not beside the input."
    ),
    click.option("--each", type=options.choice("owner", "loop", "system"), help="Write one file for each."),
    click.option(
        "--renderer",
        type=options.choice("graphviz", "mermaid"),
        help="What draws a picture. mermaid needs the extra of that name.",
    ),
    click.option("--scale", type=float, metavar="N", help="Pixels of PNG for each unit of SVG (default 2)."),
    click.option("--dark-output", "dark_path", type=options.PATH, help="Also write a dark version here."),
)


@click.command("render")
@options.files
@output_options
@options.freshness
@options.view
@options.icons
def command(files: tuple[Path, ...], **given: Any) -> None:
    """Draw each file or folder as SVG, PNG, PDF, Mermaid, DOT, JSON, HTML or a table.

    With no -o, acme.looparch.yaml becomes acme.svg beside it, and a repository's folder gets NAME.svg inside
    it. An output that is still fresh is left alone.
    """
    request, icon_options = Request.of(given), options.icon_options(given)
    outputs: list[Output] = []
    inputs = [*(path for path in files if path != STANDARD_STREAM), *request.files]
    folders: dict[Path, Project] = {}
    failed = False
    for path in dict.fromkeys(files):
        try:
            project = options.project_of(path)
            inputs += files_read(project)
            outputs += plan(_architecture(project, request), path, request)
            warn_of_leftovers(project.architecture, path, request)
            if project.architecture.is_repository:
                folders[path] = project
        except UsageError:
            raise
        except LooparchError as error:
            terminal.failure(error)
            failed = True
    check_destinations([output.path for output in outputs], inputs, only_checked=given["check"])
    _refuse_pointless(outputs, given["check"])
    if not (given["check"] or given["force"]):
        check_unnamed(outputs)
    with terminal.progress() as progress:
        builder = OutputBuilder(icon_options, progress)
        if given["check"]:
            failed |= report_stale([(str(output.path), builder.staleness(output)) for output in outputs])
        else:
            for done, output in enumerate(outputs):
                progress("Drawing", done, len(outputs))
                write(output, builder, given["force"])
    if not given["check"]:
        for path, project in folders.items():
            _mention_warnings(path, project)
    click.get_current_context().exit(1 if failed else 0)


def _architecture(project: Project, request: Request) -> Architecture:
    """Only the explorer shows warnings, so no other output waits for lint."""
    paths = filter(None, (*request.paths, request.dark_path))
    names = filter(None, (request.format, *(format_of(path, request.format) for path in paths)))
    if all(FORMATS[name].content != "explorer" for name in names):
        return project.valid()
    from looparch_diagram.checks.lint import with_warnings

    return with_warnings(project)


def _mention_warnings(folder: Path, project: Project) -> None:
    """A workflow that could not be read in full may be missing from the picture, which cannot say so."""
    from looparch_diagram.checks.lint import lint_project

    files = (finding.file for finding in lint_project(lambda: project))
    # An agentic workflow is a source and its lock file.
    if workflows := len({file.removesuffix(".lock.yml").removesuffix(".md") for file in files}):
        command = shlex.join(["looparch", "lint", str(folder)])
        verb = "has" if workflows == 1 else "have"
        terminal.note(f"{count(workflows, 'workflow')} {verb} warnings; `{command}` shows them.")


def warn_of_leftovers(architecture: Architecture, source: Path, request: Request) -> None:
    for path in leftovers(architecture, source, request):
        terminal.warning(f"{path} is left over: {source} has no such {request.each}")


def check_unnamed(outputs: Iterable[Output]) -> None:
    """Before anything is written: a name that we chose must not fall on someone's diagram."""
    for output in outputs:
        if not output.is_named:
            check_replaceable(output.path, existing_content(output.path), is_requested=False)


def write(output: Output, builder: OutputBuilder, force: bool) -> None:
    if output.path == STANDARD_STREAM:
        terminal.result(builder.body(output))
    elif force or builder.staleness(output):
        # It may have been saved while earlier outputs were drawn.
        replaced = existing_content(output.path)
        check_replaceable(output.path, replaced, is_requested=output.is_named or force)
        write_atomically(output.path, builder.stamped(output), replaced)
        terminal.note(f"Wrote {output.path}")
    else:
        terminal.note(f"{output.path} is up to date")


def report_stale(checked: list[tuple[str, list[str]]]) -> bool:
    """Says what is stale, why, and what mends it; and returns whether anything is."""
    for where, causes in checked:
        if causes:
            terminal.error(f"{where} is out of date: {'; '.join(causes)}")
        else:
            terminal.note(f"{where} is up to date")
    is_stale = any(causes for _, causes in checked)
    if is_stale:
        terminal.note(f"To mend it, run: {terminal.same_command_without('--check')}")
    return is_stale


def _refuse_pointless(outputs: list[Output], check: bool) -> None:
    for output in outputs:
        if check and is_stream(output.path):
            raise UsageError("`--check` looks at files, not at standard output", hint="name one with `-o`")
        is_shown = output.path == STANDARD_STREAM and terminal.is_interactive(sys.stdout)
        if is_shown and FORMATS[output.format].is_binary:
            raise UsageError(
                f"a {FORMATS[output.format].title} would garble the terminal",
                hint="redirect it, or name a file with `-o`",
            )
