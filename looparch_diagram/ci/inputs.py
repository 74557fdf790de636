"""Finds the inputs of a step in CI, deleted ones too but no parts, and runs commands on them."""

import os
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.errors import LooparchError
from looparch_diagram.outputs.plan import files_read
from looparch_diagram.project.checkouts import is_repository
from looparch_diagram.project.inputs import words_for
from looparch_diagram.project.reader import NoAgentsError, read_project
from looparch_diagram.read.filesystem import Disk, FileSystem
from looparch_diagram.read.git import Revision
from looparch_diagram.read.patterns import is_pattern, matching_paths


class Input(NamedTuple):
    """A file or a folder that a command may be given, and what reading it showed."""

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


def real_paths(paths: Iterable[Path]) -> frozenset[Path]:
    return frozenset(Path(os.path.realpath(path)) for path in paths)


def read_input(path: Path, files: FileSystem | None = None) -> Input:
    """Reads an input quietly. Its mistakes are for the command that gets it to report."""
    files = files or Disk()
    try:
        project = read_project(path.absolute(), files)
    except NoAgentsError:
        return Input(path, real_paths(files.files_read), is_valid=True, is_empty=True)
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


def looparch(*arguments: str | Path) -> int:
    """Runs one of our commands, whose output goes to the log, and returns its exit status."""
    # Without -P, a module in the user's repository could stand in for one of ours.
    command = [sys.executable, "-P", "-m", "looparch_diagram", *arguments]
    return subprocess.run(command, check=False).returncode


def run_on(inputs: Sequence[Input], *command: str) -> int:
    """Runs a command on those inputs that have something to lint or draw."""
    paths = [each.path for each in inputs if not each.is_empty]
    return looparch(*command, "--", *words_for(paths)) if paths else 0


def expand(pattern: str) -> list[Path]:
    """The files and repositories that a glob matches. A plain path gives itself, even if it is missing."""
    if not is_pattern(pattern) or os.path.lexists(pattern):
        return [Path(pattern)]
    disk = Disk()
    found = matching_paths(pattern, Path(), disk, lambda at: disk.names(at) if os.access(at, os.R_OK) else [])
    return [path for path in found if disk.is_file(path) or is_repository(path, disk)]


def deleted_files(commit: str, patterns: Sequence[str], inputs: Sequence[Input]) -> list[Path]:
    """What the patterns matched at `commit` and is gone, unless it lives on among `inputs`."""
    then = Revision(commit, Path())
    departures, compared = then.departures(), real_paths(each.path for each in inputs)
    renamed = {old: new for old, new in departures.items() if new in compared}
    gone = _matching(patterns, departures.keys() - renamed.keys() - compared, then)
    if not gone:
        return []
    # A part is compared with the root that included it.
    paths = (*gone, *(each.path for each in inputs), *renamed)
    former = [read_input(path, Revision(commit, Path())) for path in paths]
    old_ids = {each.path: each.id for each in roots(former) if each.path in gone}
    # Where git sees no rename, `diff` takes the one deleted file with a new file's id for its old self.
    new_ids = {
        each.id
        for each in inputs
        if each.id
        and real_paths([each.path]).isdisjoint(renamed.values())
        and not (then.is_file(each.path) or then.is_folder(each.path))
    }
    followed = {name for name, files in Counter(old_ids.values()).items() if files == 1} & new_ids
    return [path for path, identifier in old_ids.items() if identifier not in followed]


def _matching(patterns: Sequence[str], paths: set[Path], then: Revision) -> list[Path]:
    """Those of a revision's files that a pattern names. No other folder is searched."""
    names = defaultdict(set)
    for step in (step for path in paths for step in (path, *path.parents)):
        names[step.parent].add(step.name)
    found = (
        then.real(path.parent) / path.name
        for pattern in patterns
        for path in matching_paths(pattern, Path(), then, lambda at: sorted(names[then.real(at)] - {""}))
    )
    return [Path(os.path.relpath(path)) for path in sorted(paths.intersection(found))]
