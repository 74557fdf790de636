"""`looparch diff`"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from looparch_diagram.analysis.diff.change import Change
from looparch_diagram.analysis.diff.changed_part import changed_part
from looparch_diagram.analysis.diff.compare import compare
from looparch_diagram.analysis.selection import Selection
from looparch_diagram.analysis.view import View
from looparch_diagram.cli import options, terminal
from looparch_diagram.errors import LooparchError, UsageError
from looparch_diagram.files import STANDARD_STREAM, write_atomically
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.outputs.builder import OutputBuilder
from looparch_diagram.outputs.overwriting import check_destinations
from looparch_diagram.outputs.plan import Output, files_read, format_of
from looparch_diagram.readers.git import Revision
from looparch_diagram.readers.project import Project, read_project
from looparch_diagram.renderers import FORMATS
from looparch_diagram.renderers.drawing import Style
from looparch_diagram.reports.changes import QUOTED_KINDS, changes_json, changes_markdown
from looparch_diagram.words import one_line

_CHANGES_FOUND = 3
_NOTHING = Architecture(id="", name="", systems=(), loops=())


@click.command("diff")
@click.argument("files", metavar="OLD NEW | FILE", nargs=-1, required=True, type=options.PATH)
@click.option("--base", metavar="REV", help="Compare FILE with itself at this git revision.")
@click.option(
    "-f",
    "--format",
    "format_name",
    type=options.choice("text", "markdown", "json"),
    default="text",
    help="For people (the default), for a pull request comment, or for programs.",
)
@click.option("--picture", type=options.PATH, help="Also draw the changed part, as .svg, .png or .mmd.")
@click.option("--theme", type=options.choice("light", "dark"), default="light", help="The picture's colours.")
@click.option("--exit-code", is_flag=True, help="Exit 3 if anything changed.")
@options.icons
def command(
    files: tuple[Path, ...], base: str | None, format_name: str, picture: Path | None, **given: Any
) -> None:
    """Say what a change really does, leading with new write access, wider tools and faster triggers."""
    if len(files) != (2 if base is None else 1):
        raise click.UsageError("give two files, or one file and --base REV")
    projects = [options.project_of(path) for path in files] if base is None else _revisions(files[0], base)
    old, new = (project.valid() if project else _NOTHING for project in projects)
    changes = compare(old, new)
    part = changed_part(old, new, changes)
    if picture:
        inputs = [*files, *(path for project in projects if project for path in files_read(project))]
        _draw(part, picture, inputs, given)
    if format_name == "text":
        _print(changes)
    else:
        terminal.result(changes_json(changes) if format_name == "json" else changes_markdown(changes, part))
    click.get_current_context().exit(_CHANGES_FOUND if changes and given["exit_code"] else 0)


def _revisions(path: Path, base: str) -> Sequence[Project | None]:
    """The file then and now. It may be missing on one side."""
    if path == STANDARD_STREAM:
        raise UsageError("standard input has no history", hint="name the file")
    revision = Revision(base, path)
    existed = revision.is_file(path) or revision.is_folder(path)
    if existed and not path.exists():
        return [read_project(path, revision), None]
    new = options.project_of(path)
    former = path if existed else _before_rename(revision, path, new.architecture.id)
    if former is None:
        terminal.note(f"{path} is not in {base}, so all of it is new")
    elif not existed:
        terminal.note(f"{path} was renamed from {revision.open(former).name}")
    return [read_project(former, revision) if former else None, new]


def _before_rename(revision: Revision, path: Path, identifier: str) -> Path | None:
    """Git misses a rename that is untracked or much edited. The one deleted file with the same id is that."""
    renamed, deleted = revision.former_paths(path)
    if renamed:
        return renamed
    endings = {path.suffix, ".yaml", ".yml"}
    namesakes = []
    for candidate in (file for file in deleted if file.suffix in endings or ".looparch" in file.suffixes):
        with suppress(LooparchError):
            if identifier and read_project(candidate, revision).architecture.id == identifier:
                namesakes.append(candidate)
    return namesakes[0] if len(namesakes) == 1 else None


def _draw(part: View, path: Path, inputs: list[Path], given: dict[str, Any]) -> None:
    if path == STANDARD_STREAM or FORMATS[name := format_of(path, None)].content not in (
        "picture",
        "mermaid",
    ):
        raise UsageError("`--picture` writes a file that ends in .svg, .png or .mmd")
    check_destinations([path], inputs)
    output = Output(
        path, name, part, Selection(), Style(theme=given["theme"], descriptions=False, icons=given["icons"])
    )
    with terminal.progress() as progress:
        write_atomically(path, OutputBuilder(options.icon_options(given), progress).stamped(output))
    terminal.note(f"Wrote {path}")


def _print(changes: list[Change]) -> None:
    sections = []
    for heading, sign, important in (
        ("Needs a close look", click.style("!", fg="red"), True),
        ("Other changes", "-", False),
    ):
        lines = []
        for change in (change for change in changes if change.important == important):
            lines.append(f"  {sign} {one_line(change.message)}")
            quotes = (
                (("before:", change.before), ("after: ", change.after)) if change.kind in QUOTED_KINDS else ()
            )
            lines += [f"      {label} {one_line(text)}" for label, text in quotes if text]
        if lines:
            sections.append("\n".join([click.style(f"{heading}:", bold=True), *lines]))
    terminal.say("\n\n".join(sections) or "No changes.")
