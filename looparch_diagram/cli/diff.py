"""`looparch diff`"""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from looparch_diagram.analysis.diff.change import KINDS, Change
from looparch_diagram.analysis.diff.compare import loops_without_setup
from looparch_diagram.cli import options, terminal
from looparch_diagram.cli.writing import write_picture
from looparch_diagram.errors import LooparchError, UsageError
from looparch_diagram.files import STANDARD_STREAM
from looparch_diagram.project.checkouts import is_misnamed, no_agents
from looparch_diagram.project.history import organisation_at
from looparch_diagram.project.inputs import as_one, members_of
from looparch_diagram.project.reader import Project, read_project
from looparch_diagram.read.filesystem import Disk
from looparch_diagram.read.git import Revision
from looparch_diagram.reports.changes import changes_json, changes_markdown
from looparch_diagram.reports.comparison import compare_projects, read_side
from looparch_diagram.reports.digest import Digest, digest_of
from looparch_diagram.words import count, listed, one_line

FAIL_ON = ("important", *KINDS)
_CHANGES_FOUND = 3


@click.command("diff")
@click.argument("files", metavar="OLD NEW | INPUT", nargs=-1, required=True, type=options.PATH)
@click.option(
    "--base",
    metavar="REV",
    help="Compare a file, a repository or each checkout with itself at this git revision.",
)
@options.report_format(
    "For people (the default), for a pull request comment, or for programs.", "markdown", "json"
)
@options.picture("the changed part")
@click.option("--exit-code", is_flag=True, help="Exit 3 if anything changed.")
@click.option(
    "--fail-on",
    type=options.choice(*FAIL_ON),
    multiple=True,
    metavar="important|KIND",
    help="Exit 3 on a change that needs a close look, or on one of this kind. Repeatable.",
)
@options.icons
def command(
    files: tuple[Path, ...], base: str | None, format_name: str, picture: Path | None, **given: Any
) -> None:
    """Say what a change really does, leading with new write access, wider tools and faster triggers."""
    if base is None and len(files) != 2:
        raise click.UsageError("give two inputs, or one and --base REV")
    old, new = map(_side, files) if base is None else revisions(as_one(files, Disk()), base)
    projects = [project for project in (old, new) if project]
    changes, part = compare_projects(old, new)
    if not any(project.architecture.loops for project in projects):
        if new and new.architecture.is_repository and is_misnamed(new.architecture.folder, new.files):
            raise LooparchError(findings=[no_agents(new.architecture.folder, 1, new.files)])
        terminal.note("No agent was found on either side.")
    if old and new and (blind := loops_without_setup(old.architecture, new.architecture)):
        terminal.note(f"The earlier scan lacks the secrets and setup of {count(len(blind), 'loop')}.")
    if picture:
        write_picture(part, picture, projects, given)
    if format_name == "text":
        terminal.say(_text(digest_of(changes, part.whole)))
    else:
        terminal.result(changes_json(changes) if format_name == "json" else changes_markdown(changes, part))
    if refused := failing(changes, given["fail_on"]):
        kinds = listed(dict.fromkeys(change.kind for change in refused))
        terminal.note(f"`--fail-on` matches {count(len(refused), 'change')}: {kinds}.")
    click.get_current_context().exit(_CHANGES_FOUND if refused or (changes and given["exit_code"]) else 0)


def failing(changes: Sequence[Change], fail_on: Collection[str]) -> list[Change]:
    """The changes that `--fail-on` refuses. What could not be read may hide one of any kind."""
    kinds = {*fail_on, "unreadable"} if fail_on else set()
    return [
        change for change in changes if change.kind in kinds or (change.important and "important" in kinds)
    ]


def _side(path: Path) -> Project:
    return options.project_of(path) if path == STANDARD_STREAM else read_side(path)


def revisions(path: Path, base: str) -> tuple[Project | None, Project | None]:
    """The file or the repository, then and now. It may be missing on one side."""
    if path == STANDARD_STREAM:
        raise UsageError("standard input has no history", hint="name the file")
    if not os.path.lexists(path) and members_of(path, Disk()) == [path]:
        revision = Revision(base, path)
        if revision.is_file(path) or revision.is_folder(path):
            return read_side(path, revision), None
    new = read_side(path)
    if then := organisation_at(base, path, new):
        for clone in then.unchanged:
            terminal.note(f"{os.path.relpath(clone)} has no revision {base}, so it is taken as it is now")
        return read_side(then.path, then.files), new
    revision = Revision(base, path)
    existed = revision.is_file(path) or revision.is_folder(path)
    former = path if existed else _before_rename(revision, path, new.architecture.id)
    if former is None:
        terminal.note(f"{path} is not in {base}, so all of it is new")
    elif not existed:
        terminal.note(f"{path} was renamed from {revision.open(former).name}")
    return read_side(former, revision) if former else None, new


def _before_rename(revision: Revision, path: Path, identifier: str) -> Path | None:
    """A file's earlier path. Where git misses the rename, it is the one deleted file with the same id."""
    if renamed := revision.former_path(path):
        return renamed
    deleted = [old for old, new in revision.departures().items() if new is None]
    endings = {path.suffix, ".yaml", ".yml"}
    namesakes = []
    for candidate in (file for file in deleted if file.suffix in endings or ".looparch" in file.suffixes):
        with suppress(LooparchError):
            if identifier and read_project(candidate, revision).architecture.id == identifier:
                namesakes.append(candidate)
    return namesakes[0] if len(namesakes) == 1 else None


def _text(digest: Digest) -> str:
    blocks = [digest.summary] if digest.summary else []
    for heading, entries in digest.sections.items():
        lines = [click.style(f"{heading}:", bold=True)]
        for entry in entries:
            lines.append(f"  {click.style('!', fg='red') if entry.important else '-'} {one_line(entry.text)}")
            lines += [f"      {label + ':':7} {one_line(text)}" for label, text in entry.details]
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)
