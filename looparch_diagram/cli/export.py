"""`looparch export`"""

import os
from pathlib import Path

import click

from looparch_diagram.cli import options, terminal
from looparch_diagram.cli.writing import report_stale
from looparch_diagram.errors import UsageError
from looparch_diagram.files import STANDARD_STREAM, repository_root, write_atomically, write_new
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.loop import Loop
from looparch_diagram.outputs.overwriting import keep_copy
from looparch_diagram.outputs.stamps import HAND_EDITED
from looparch_diagram.read.formats.document import in_order
from looparch_diagram.reports.blueprint import blueprint_markdown
from looparch_diagram.reports.routine import routine_of
from looparch_diagram.reports.routine_files import files_for, leftover_skills
from looparch_diagram.reports.routine_texts import prompt_cautions
from looparch_diagram.words import count, nearest, quoted


@click.group("export")
def command() -> None:
    """Write loops in other formats. Nothing is run, scheduled or sent."""


@command.command()
@options.file_and_id
@click.option("-o", "--output", type=options.PATH, help="A new file to write (default: standard output).")
def blueprint(file_and_id: tuple[Path, str | None], output: Path | None) -> None:
    """Write a loop's Loop Blueprint, with its gaps marked for you to fill."""
    file, loop_id = file_and_id
    architecture = options.project_of(file).valid()
    loops = _chosen(architecture, loop_id)
    if len(loops) > 1:
        raise UsageError(
            f"the file has {count(len(loops), 'loop')}",
            hint=f"name one, as in `looparch export blueprint {file} {loops[0].id}`",
        )
    text = blueprint_markdown(architecture, loops[0])
    if output is None or output == STANDARD_STREAM:
        terminal.result(text)
    else:
        write_new(output, text.encode())
        terminal.note(f"Wrote {output}")


@command.command()
@options.file_and_id
@click.option(
    "--out-dir",
    type=options.PATH,
    metavar="DIR",
    help="Where .claude/ goes (default: the repository's root).",
)
@click.option(
    "--check", is_flag=True, help="Write nothing; exit 1 if a file is missing, stale or edited by hand."
)
def routines(file_and_id: tuple[Path, str | None], out_dir: Path | None, check: bool) -> None:
    """Write a Claude Code skill for each loop, and a sheet for setting up their routines."""
    file, loop_id = file_and_id
    project = options.project_of(file)
    architecture = project.valid()
    if any(loop.stands_alone for loop in architecture.loops):
        raise UsageError(
            "a contract or a blueprint has no prompt or systems to make a routine of",
            hint="attach it to a loop in an architecture",
        )
    systems = architecture.index.systems
    every = {loop.id: routine_of(loop, systems) for loop in architecture.loops}
    chosen = [every[loop.id] for loop in _chosen(architecture, loop_id)]
    root = out_dir or Path(os.path.relpath(repository_root(architecture.folder) or architecture.folder))
    files = files_for(architecture, list(every.values()), chosen, root)

    cautions = [
        (routine.loop.id, caution)
        for routine in chosen
        for caution in routine.cautions + prompt_cautions(routine)
    ]
    warnings = (
        project.position(("loops", loop, *place)).span.finding("routine", message, hint, "warning")
        for loop, (place, message, hint) in cautions
    )
    terminal.show_findings(in_order(warnings), err=True)
    left_over = list(leftover_skills(architecture, list(every.values()), root))
    for path in left_over:
        say = terminal.error if check else terminal.warning
        say(f"the loop of {path} is gone; remove that file, and its routine")
    if check:
        is_stale = report_stale(
            [(str(exported.path), exported.staleness()) for exported in files], has_force=False
        )
        click.get_current_context().exit(1 if is_stale or left_over else 0)
    for exported in files:
        causes = exported.staleness()
        if HAND_EDITED in causes:
            copy = keep_copy(exported.path)
            terminal.warning(f"{exported.path} was edited by hand; your version is now {copy}")
        if causes:
            write_atomically(exported.path, exported.content)
            terminal.note(f"Wrote {exported.path}")
        else:
            terminal.note(f"{exported.path} is up to date")


def _chosen(architecture: Architecture, loop_id: str | None) -> list[Loop]:
    loops = [loop for loop in architecture.loops if loop_id in (None, loop.id, f"loop:{loop.id}")]
    if not loops:
        meant = nearest(loop_id or "", (loop.id for loop in architecture.loops), cutoff=0)
        raise UsageError(
            f"there is no loop {quoted(loop_id or '')}", hint=f"did you mean {quoted(meant or '')}?"
        )
    return loops
