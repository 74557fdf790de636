"""Compares two projects, by handing the rules of `diff` what their files show."""

import re
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.analysis.diff.change import Change
from looparch_diagram.analysis.diff.changed_part import changed_part
from looparch_diagram.analysis.diff.compare import compare_sides
from looparch_diagram.analysis.diff.files import Side
from looparch_diagram.analysis.view import View
from looparch_diagram.checks.lint import silenced_cards
from looparch_diagram.checks.policy import foreign_claims
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.loop import WORKFLOW, Loop
from looparch_diagram.project.reader import NoAgentsError, Project, read_project
from looparch_diagram.read.filesystem import Disk, FileSystem
from looparch_diagram.reports.wording import in_workflow, path_of

_NOTHING = Architecture(id="", name="", systems=(), loops=())


class Comparison(NamedTuple):
    changes: list[Change]
    part: View


def read_side(path: Path, files: FileSystem | None = None) -> Project:
    """One side of a comparison, where a repository with no agent is no mistake."""
    files = files or Disk()
    try:
        return read_project(path, files)
    except NoAgentsError as error:
        return error.project


def compare_projects(old: Project | None, new: Project | None) -> Comparison:
    """The changes between two projects. A side that is `None` did not exist."""
    before, after = (_side(project) if project else Side(_NOTHING) for project in (old, new))
    changes = compare_sides(before, after)
    return Comparison(changes, changed_part(before.architecture, after.architecture, changes))


def _side(project: Project) -> Side:
    architecture, files = project.valid(), project.files
    entries = {card.id: each for card, each in project.entries.items() if card.kind == "loop"}

    def leaves_out(path: str) -> bool:
        file = architecture.folder / path
        return files.is_file(file) and files.real(file) not in map(files.real, files.files_read)

    def job_of(loop: Loop) -> tuple[str, str]:
        span = project.position(("loops", loop.id)).span
        return path_of(span.source, project), span.source.text[span.start : span.end]

    def has_job(path: str, job: str) -> bool:
        file = architecture.folder / path
        text = files.open(file).text if files.is_file(file) else ""
        return re.search(rf"^ +{re.escape(job)}:", text, re.MULTILINE) is not None

    return Side(
        architecture,
        locate=lambda place: in_workflow(place, project),
        parts={
            loop: path_of(project.position(("loops", loop)).span.source, project)
            for loop, (first, *_) in entries.items()
            if first.part is not project.root
        },
        leaves_out=leaves_out,
        jobs={
            loop.id: job_of(loop)
            for part in project.repositories
            for loop in part.loops
            if loop.origin == WORKFLOW
        },
        has_job=has_job,
        unamended={
            name: each[1].before
            for name, each in entries.items()
            if each[1:] and isinstance(each[1].before, Loop)
        },
        vouched={
            (loop, key): f"{path_of(span.source, project)}:{span.line}"
            for loop, key, (span, *_) in foreign_claims(project)
        },
        silenced=silenced_cards(project),
    )
