"""`looparch render`"""

import shlex
import sys
from pathlib import Path
from typing import Any

import click

from looparch_diagram.cli import options, terminal
from looparch_diagram.cli.writing import OutputFiles, report_stale
from looparch_diagram.errors import LooparchError, UsageError
from looparch_diagram.files import STANDARD_STREAM, is_stream
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.outputs.builder import OutputBuilder
from looparch_diagram.outputs.clones import disk_where, known_as, output_folder, recorded_by_outputs
from looparch_diagram.outputs.overwriting import check_destinations
from looparch_diagram.outputs.plan import Output, files_read, format_of, leftovers, plan
from looparch_diagram.outputs.request import Request
from looparch_diagram.outputs.stamps import Stored
from looparch_diagram.project.inputs import words_for
from looparch_diagram.project.reader import Project
from looparch_diagram.renderers import FORMATS
from looparch_diagram.words import count, one_line, some_of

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
    click.option(
        "--each",
        type=options.choice("repository", "owner", "loop", "system"),
        help="Write one file for each.",
    ),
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
    """Draw each file or folder as SVG, PNG, PDF, draw.io, Mermaid, DOT, HTML, JSON, CSV or a table.

    With no -o, acme.looparch.yaml becomes acme.svg beside it, and a repository's folder gets NAME.svg inside
    it. A folder of checkouts, or several folders, are one organisation. A fresh output is left alone.
    """
    request, icon_options = Request.of(given), options.icon_options(given)
    outputs: list[Output] = []
    left_over: list[Stored] = []
    inputs = [*(path for path in files if path != STANDARD_STREAM), *request.files]
    folders: dict[Path, Project] = {}
    failed = False
    for path in dict.fromkeys(files):
        try:
            folder = output_folder(path, request)
            recorded = None if given["force"] else recorded_by_outputs(path, request)
            project = options.project_of(path, disk_where(folder, recorded))
            request = request._replace(known_as=known_as(project, folder))
            inputs += files_read(project)
            warn_of_unread(project.architecture)
            outputs += plan(_architecture(project, request), path, request)
            left_over += leftovers(project.architecture, path, request)
            if project.architecture.is_repository:
                folders[path] = project
        except UsageError:
            raise
        except LooparchError as error:
            terminal.failure(error)
            failed = True
    check_destinations([output.path for output in outputs], inputs)
    _refuse_pointless(outputs, given["check"])
    with terminal.progress() as progress:
        builder = OutputBuilder(icon_options, progress)
        planned = OutputFiles([(output, builder) for output in outputs], left_over)
        if given["check"]:
            failed |= report_stale(planned.staleness())
        else:
            planned.write(given["force"], progress)
    if not given["check"]:
        for path, project in folders.items():
            _mention_warnings(path, project)
    click.get_current_context().exit(1 if failed else 0)


def _architecture(project: Project, request: Request) -> Architecture:
    """The model to draw. Only the explorer shows warnings, so no other output waits for lint."""
    paths = filter(None, (*request.paths, request.dark_path))
    names = filter(None, (request.format, *(format_of(path, request.format) for path in paths)))
    if all(FORMATS[name].content != "explorer" for name in names):
        return project.valid()
    from looparch_diagram.checks.lint import with_warnings

    return with_warnings(project)


def warn_of_unread(architecture: Architecture) -> None:
    """Names the definitions that could not be read, since their loops may be missing from the picture."""
    if architecture.unread:
        from looparch_diagram.analysis.places import Places

        places = Places(architecture)
        names = (
            places.in_repository(each.repository_id, each.source.partition(":")[0])
            for each in architecture.unread
        )
        terminal.warning(one_line(f"could not read all of {some_of(list(dict.fromkeys(names)), 3)}"))


def _mention_warnings(folder: Path, project: Project) -> None:
    """Points to `lint`, whose warnings a picture does not show."""
    from looparch_diagram.checks.lint import lint_project

    files = (finding.file for finding in lint_project(lambda: project))
    # An agentic workflow is a source and its lock file.
    if workflows := len({file.removesuffix(".lock.yml").removesuffix(".md") for file in files}):
        command = shlex.join(["looparch", "lint", *words_for([folder])])
        verb = "has" if workflows == 1 else "have"
        terminal.note(f"{count(workflows, 'workflow')} {verb} warnings; `{command}` shows them.")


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
