"""Which other files an input reads, and so which inputs a command should be given."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from looparch_diagram.cli import options
from looparch_diagram.errors import LooparchError
from looparch_diagram.outputs.plan import files_read


@dataclass(frozen=True)
class Input:
    path: Path
    # The real paths of the other files that it reads.
    reads: frozenset[Path]
    is_valid: bool
    # The architecture's, if it has one.
    id: str = ""


def real_paths(paths: Iterable[Path]) -> frozenset[Path]:
    return frozenset(Path(os.path.realpath(path)) for path in paths)


def read_input(path: Path) -> Input:
    """Its mistakes are for the command that gets it to report."""
    try:
        project = options.project_of(path.absolute())
    except LooparchError:
        return Input(path, frozenset(), is_valid=False)
    reads = real_paths(files_read(project)) - real_paths([path])
    return Input(path, reads, is_valid=not project.errors, id=project.architecture.id)


def roots(inputs: Sequence[Input]) -> list[Input]:
    """Leaves out a file that is no input by itself, if one that is kept reads it and so answers for it."""
    read_by_any = {path for each in inputs for path in each.reads}
    outermost = [each for each in inputs if read_by_any.isdisjoint(real_paths([each.path]))]
    covered = {path for each in outermost for path in each.reads}
    return [each for each in inputs if each.is_valid or covered.isdisjoint(real_paths([each.path]))]
