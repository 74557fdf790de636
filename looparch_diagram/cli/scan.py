"""`looparch scan`"""

import os
import re
from collections.abc import Sequence
from glob import glob
from io import BytesIO
from pathlib import Path

import click

from looparch_diagram.analysis.diff.compare import compare
from looparch_diagram.cli import options, terminal
from looparch_diagram.cli.writing import report_stale
from looparch_diagram.errors import LooparchError, UsageError
from looparch_diagram.files import STANDARD_STREAM, existing_content, write_atomically
from looparch_diagram.icons.icon import IconOptions
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.outputs.clones import disk_where
from looparch_diagram.outputs.overwriting import keep_unknown_rows, remember_rows
from looparch_diagram.outputs.stamps import unstamped
from looparch_diagram.project.inputs import as_one
from looparch_diagram.project.reader import Project, read_project
from looparch_diagram.read.filesystem import Disk
from looparch_diagram.read.syntax.source import read_source
from looparch_diagram.read.syntax.yaml_tree import parse_yaml
from looparch_diagram.reports.scanned import is_scanned, scanned_yaml
from looparch_diagram.words import one_line


@click.command("scan")
@click.argument("inputs", metavar="DIR... | URL...", nargs=-1, required=True)
@click.option(
    "-o", "--output", type=options.PATH, default="-", help="The file to write (default: standard output)."
)
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if the workflows differ from that file.")
@click.option("--private", is_flag=True, help="Only members can write issues, pull requests and discussions.")
@click.option("--prompts", is_flag=True, help="With URLs, write the prompts of private repositories too.")
@click.option("--offline", is_flag=True, help="Refuse to fetch. LOOPARCH_OFFLINE=1 does the same.")
def command(
    inputs: tuple[str, ...], output: Path, check: bool, private: bool, prompts: bool, offline: bool
) -> None:
    """Write the agent workflows of repositories as YAML, for a company's file to include.

    A URL such as https://github.com/acme is a whole organisation. It needs git and no checkout, and GH_TOKEN
    for private repositories.

    To draw or lint a repository that is checked out, give its folder to that command instead.
    """
    if check and output == STANDARD_STREAM:
        raise UsageError("`--check` compares with a file that was scanned before", hint="name it with `-o`")
    folders = list(map(Path, inputs))
    if any(map(_is_url, inputs)):
        if not IconOptions(offline).may_fetch:
            raise UsageError("a URL cannot be scanned offline", hint="drop `--offline` and LOOPARCH_OFFLINE")
        project = _fetched(inputs, private, prompts)
    else:
        project = read_project(
            as_one(folders, Disk()), _disk_as_scanned(output, folders) if check else None, private
        )
    architecture = project.valid()
    if not architecture.is_repository:
        raise UsageError(f"{folders[0]} is not a folder", hint="give a repository's root, such as `.`")
    terminal.show_findings(
        (each.finding for part in project.repositories for each in part.problems), err=True
    )
    if check:
        click.get_current_context().exit(1 if _report_drift(output, architecture) else 0)
    content = scanned_yaml(architecture, project).encode(errors="replace")
    _refuse_unreadable(content)
    if output == STANDARD_STREAM:
        terminal.result(content)
    else:
        _write(output, content)


def _refuse_unreadable(content: bytes) -> None:
    """Refuses a scan that is past the limits on a file, since no command could read it back."""
    try:
        parse_yaml(read_source(BytesIO(content), "", Path()))
    except LooparchError as error:
        raise LooparchError(
            f"the scan could not be read back: {error.findings[0].message}",
            hint="scan fewer repositories into each file",
        ) from None


def _is_url(written: str) -> bool:
    """Whether it is a URL. A folder comes first, since one may well be called github.com/acme."""
    is_remote = re.match(r"\w+://|git@|github\.com/", written, re.IGNORECASE)
    return bool(is_remote) and not glob(written)  # noqa: PTH207


def _fetched(urls: Sequence[str], private: bool, prompts: bool) -> Project:
    from looparch_diagram.remote.reader import read_urls

    with terminal.progress() as progress:
        project, summary = read_urls(urls, progress, private=private, prompts=prompts)
    terminal.note(summary)
    return project


def _disk_as_scanned(path: Path, folders: Sequence[Path]) -> Disk:
    """The disk, on which a repository that holds its own scan is what that says, in any clone or fork."""
    former = read_project(path).architecture.repositories if len(folders) == 1 and path.is_file() else ()
    return disk_where(path.parent, (former[0].url or former[0].name) if len(former) == 1 else None)


def _report_drift(path: Path, scanned: Architecture) -> bool:
    if not os.path.lexists(path):
        return report_stale([(str(path), ["it is missing"])])
    changes = compare(read_project(path).valid(), scanned)
    for change in changes:
        terminal.say(f"{'!' if change.important else '-'} {one_line(change.message)}")
    return report_stale([(str(path), ["the workflows have changed"] if changes else [])])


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
        keep_unknown_rows(path, [unstamped(path, existing)])
        write_atomically(path, content, existing)
        terminal.note(f"Wrote {path}")
    remember_rows(path, [unstamped(path, content)])
