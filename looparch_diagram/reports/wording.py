"""What the reports share: how they name files, and how they quote text in a comment."""

import os
import re
from pathlib import Path
from typing import Any

from looparch_diagram.files import repository_root
from looparch_diagram.project.reader import Project
from looparch_diagram.read.git import Revision
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.renderers.markdown import markdown_text


def path_of(source: Source, project: Project) -> str:
    """A file's path from the project's folder, so that it is the same in any checkout and revision."""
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


def comment_text(value: Any) -> str:
    """Markdown for a comment. With an invisible character after `@`, it notifies nobody."""
    return re.sub(r"(?<![A-Za-z0-9])@(?=\w)", "@\u2060", markdown_text(value))
