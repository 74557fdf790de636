"""Which other files an input reads, and so which inputs a command should be given."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.outputs.plan import files_read
from looparch_diagram.project.reader import read_project
from looparch_diagram.read.filesystem import Disk, FileSystem
from looparch_diagram.sources.no_agents import NoAgentsError


class Input(NamedTuple):
    path: Path
    # The real paths of the other files that it reads.
    reads: frozenset[Path]
    is_valid: bool
    # The architecture's, if it has one.
    id: str = ""
    # The real paths that it only asked about, as it does for a layout file that may not be there.
    looks_for: frozenset[Path] = frozenset()
    # It is a repository with no agent, so there is nothing to lint or draw.
    is_empty: bool = False
    # Of the workflows in such a repository that could not be read.
    warnings: tuple[Finding, ...] = ()


def real_paths(paths: Iterable[Path]) -> frozenset[Path]:
    return frozenset(Path(os.path.realpath(path)) for path in paths)


def read_input(path: Path, files: FileSystem | None = None) -> Input:
    """Its mistakes are for the command that gets it to report."""
    files = files or Disk()
    try:
        project = read_project(path.absolute(), files)
    except NoAgentsError as error:
        warnings = tuple(problem.finding for problem in error.repository.problems)
        return Input(path, real_paths(files.files_read), is_valid=True, is_empty=True, warnings=warnings)
    except LooparchError:
        # A part may be what took it past a limit.
        return Input(path, real_paths(files.files_read) - real_paths([path]), is_valid=False)
    reads = real_paths(files_read(project)) - real_paths([path])
    return Input(
        path,
        reads,
        is_valid=not project.errors,
        id=project.architecture.id,
        looks_for=real_paths(files.paths_seen),
    )


def roots(inputs: Sequence[Input]) -> list[Input]:
    """Leaves out a file that is no input by itself, if one that is kept reads it and so answers for it."""
    read_by_any = {path for each in inputs for path in each.reads}
    outermost = [each for each in inputs if read_by_any.isdisjoint(real_paths([each.path]))]
    covered = {path for each in outermost for path in each.reads}
    return [each for each in inputs if each.is_valid or covered.isdisjoint(real_paths([each.path]))]
