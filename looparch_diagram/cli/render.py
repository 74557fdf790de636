"""`looparch render`"""

import shlex
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from looparch_diagram.cli import options, terminal
from looparch_diagram.errors import LooparchError, UsageError
from looparch_diagram.files import STANDARD_STREAM, existing_content, identity, is_stream, write_atomically
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.outputs.builder import OutputBuilder
from looparch_diagram.outputs.clones import disk_where, earlier_stamps, known_as, output_folder, recorded_in
from looparch_diagram.outputs.overwriting import (
    check_destinations,
    check_replaceable,
    keep_unknown_rows,
    remember_rows,
)
from looparch_diagram.outputs.plan import Leftover, Output, files_read, format_of, leftovers, plan
from looparch_diagram.outputs.request import Request
from looparch_diagram.outputs.stamps import HAND_EDITED, NOT_OURS, Stored, stored_file
from looparch_diagram.progress import Progress, silent
from looparch_diagram.project.inputs import words_for
from looparch_diagram.project.reader import Project
from looparch_diagram.renderers import FORMATS, FormatName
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
    """Draw each file or folder as SVG, PNG, PDF, Mermaid, DOT, JSON, HTML or a table.

    With no -o, acme.looparch.yaml becomes acme.svg beside it, and a repository's folder gets NAME.svg inside
    it. A folder of checkouts, or several folders, are one organisation. A fresh output is left alone.
    """
    request, icon_options = Request.of(given), options.icon_options(given)
    outputs: list[Output] = []
    left_over: list[Leftover] = []
    inputs = [*(path for path in files if path != STANDARD_STREAM), *request.files]
    folders: dict[Path, Project] = {}
    failed = False
    for path in dict.fromkeys(files):
        try:
            folder = output_folder(path, request)
            recorded = None if given["force"] else recorded_in(earlier_stamps(path, request))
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
        planned = Files([(output, builder) for output in outputs], left_over)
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


class Files:
    """The files that one run writes, removes or checks."""

    def __init__(self, outputs: list[tuple[Output, OutputBuilder]], left_over: Iterable[Leftover]) -> None:
        self._outputs = outputs
        planned = {identity(output.path) for output, _ in outputs}
        found = {path: _stored(path, name) for path, name in left_over if identity(path) not in planned}
        self._left_over = [stored for stored in found.values() if stored.stamp]

    def staleness(self) -> list[tuple[str, list[str]]]:
        checked = [(str(output.path), _staleness(output, builder)) for output, builder in self._outputs]
        for stored in self._left_over:
            edits = [HAND_EDITED] if stored.is_edited else []
            checked.append((str(stored.path), ["it is left over, since what it shows is gone", *edits]))
        return checked

    def write(self, force: bool, progress: Progress = silent) -> None:
        """Writes nothing if any file must stay."""
        for stored in (
            *(_stored(output.path, output.format) for output, _ in self._outputs),
            *self._left_over,
        ):
            check_replaceable(stored, force)
        for done, (output, builder) in enumerate(self._outputs):
            progress("Drawing", done, len(self._outputs))
            _write(output, builder, force)
        for stored in self._left_over:
            keep_unknown_rows(stored.path, [] if force else [stored])
            stored.path.unlink()
            terminal.note(f"Removed {stored.path}, since what it shows is gone")


def _stored(path: Path, name: FormatName) -> Stored:
    return stored_file(path, name, existing_content(path))


def _staleness(output: Output, builder: OutputBuilder) -> list[str]:
    if not output.path.is_file():
        return ["it is missing"]
    return _stored(output.path, output.format).staleness(builder.wanted(output))


def _write(output: Output, builder: OutputBuilder, force: bool) -> None:
    path = output.path
    if path == STANDARD_STREAM:
        return terminal.result(builder.body(output))
    if force or _staleness(output, builder):
        # It may have been saved while earlier outputs were drawn.
        replaced = existing_content(path)
        check_replaceable(stored := stored_file(path, output.format, replaced), force)
        content = builder.stamped(output)
        keep_unknown_rows(path, [] if force else [stored])
        write_atomically(path, content, replaced)
        terminal.note(f"Wrote {path}")
    else:
        content = existing_content(path)
        terminal.note(f"{path} is up to date")
    return remember_rows(path, [] if is_stream(path) else [stored_file(path, output.format, content)])


def report_stale(checked: list[tuple[str, list[str]]], has_force: bool = True) -> bool:
    """Says what is stale, why, and what mends it; and returns whether anything is."""
    for where, causes in checked:
        if causes:
            terminal.error(f"{where} is out of date: {'; '.join(causes)}")
        else:
            terminal.note(f"{where} is up to date")
    is_stale = any(causes for _, causes in checked)
    if is_stale:
        is_edited = has_force and any({HAND_EDITED, NOT_OURS} & {*causes} for _, causes in checked)
        aim, flag = ("mend it and drop the edits", " --force") if is_edited else ("mend it", "")
        terminal.note(f"To {aim}, run: {terminal.same_command_without('--check')}{flag}")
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
