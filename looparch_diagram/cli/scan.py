"""`looparch scan`"""

import os
from pathlib import Path

import click

from looparch_diagram.analysis.diff.compare import compare
from looparch_diagram.cli import options, terminal
from looparch_diagram.cli.render import report_stale
from looparch_diagram.errors import UsageError
from looparch_diagram.files import STANDARD_STREAM, existing_content, write_atomically
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.project.reader import project_of_checkouts, read_project
from looparch_diagram.read.filesystem import Disk
from looparch_diagram.reports.scanned import is_scanned, notes_in, scanned_yaml
from looparch_diagram.sources.repository import Checkout, WorkflowProblem
from looparch_diagram.words import one_line


@click.command("scan")
@click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=options.PATH)
@click.option(
    "-o", "--output", type=options.PATH, default="-", help="The file to write (default: standard output)."
)
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if the workflows differ from that file.")
@click.option("--private", is_flag=True, help="Only members can write issues, pull requests and discussions.")
def command(folders: tuple[Path, ...], output: Path, check: bool, private: bool) -> None:
    """Write the agent workflows of repositories as YAML, for a company's file to include.

    To draw or lint a repository that is checked out, give its folder to that command instead.
    """
    if check and output == STANDARD_STREAM:
        raise UsageError("`--check` compares with a file that was scanned before", hint="name it with `-o`")
    disk = Disk()
    for folder in (folder for folder in folders if not disk.is_folder(folder)):
        raise UsageError(f"{folder} is not a folder", hint="give a repository's root, such as `.`")
    checkouts = list({disk.real(folder): Checkout(folder, private=private) for folder in folders}.values())
    project = project_of_checkouts(checkouts, disk)
    architecture = project.valid()
    notes = []
    for checkout, repository in zip(checkouts, project.repositories, strict=True):
        terminal.show_findings((problem.finding for problem in repository.problems), err=True)
        notes += [_note(problem, repository.id, checkout.folder) for problem in repository.problems]
    if check:
        click.get_current_context().exit(1 if _report_drift(output, architecture, notes) else 0)
    text = scanned_yaml(architecture, notes)
    if output == STANDARD_STREAM:
        terminal.result(text)
    else:
        _write(output, text.encode(errors="replace"))


def _note(problem: WorkflowProblem, repository: str, folder: Path) -> str:
    """It names the file from its repository, so that it is the same wherever that is checked out."""
    file = Path(os.path.relpath(problem.span.source.name, folder)).as_posix()
    return f"Warning in {repository}, {file}: {problem.message} [{problem.rule}]"


def _report_drift(path: Path, scanned: Architecture, notes: list[str]) -> bool:
    if not os.path.lexists(path):
        return report_stale([(str(path), ["it is missing"])])
    changes = compare(read_project(path).valid(), scanned)
    for change in changes:
        terminal.say(f"{'!' if change.important else '-'} {one_line(change.message)}")
    # A workflow that cannot be read changes no loop, but it may hold a new one.
    known = notes_in(existing_content(path))
    unheard = [
        note
        for note in notes
        if note.endswith("[unread-workflow]") and _about(note) not in map(_about, known)
    ]
    for note in unheard:
        terminal.say(f"! {one_line(note)}")
    return report_stale([(str(path), ["the workflows have changed"] if changes or unheard else [])])


def _about(note: str) -> tuple[str, str]:
    """Its file and its rule. The words between may differ from one release to the next."""
    return note.partition(": ")[0], note.rpartition(" ")[2]


def _write(path: Path, content: bytes) -> None:
    existing = existing_content(path)
    if existing.strip() and not is_scanned(existing):
        raise UsageError(
            f"{path} was not written by `looparch scan`, so it stays",
            hint="choose another path, and name that under `include` in your file",
        )
    if existing.replace(b"\r\n", b"\n") == content:
        terminal.note(f"{path} is up to date")
    else:
        write_atomically(path, content)
        terminal.note(f"Wrote {path}")
