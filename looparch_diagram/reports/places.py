"""How a report names the files of a repository."""

import os
from pathlib import Path

from looparch_diagram.files import repository_root
from looparch_diagram.project.reader import Project
from looparch_diagram.read.git import Revision
from looparch_diagram.read.syntax.source import Source


def path_of(source: Source, project: Project) -> str:
    """From the project's folder, so that it is the same in any checkout and at any revision."""
    folder, path = project.architecture.folder, Path(source.name)
    if isinstance(project.files, Revision) and source.name.startswith(prefix := f"{project.files.name}:"):
        path = (repository_root(folder) or folder) / source.name.removeprefix(prefix)
    return Path(os.path.relpath(project.files.real(path), project.files.real(folder))).as_posix()


def in_workflow(place: tuple[str, ...], project: Project) -> str | None:
    """Where a place stands, as PATH:LINE, if its card was read from a repository."""
    if not any(place[:2] in repository.spans for repository in project.repositories):
        return None
    span = project.position(place).span
    return f"{path_of(span.source, project)}:{span.line}"
