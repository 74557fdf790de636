"""The files that a change deletes. A glob no longer finds them, but reviewers must hear of them."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from looparch_diagram.cli.ci import patterns
from looparch_diagram.cli.ci.inputs import Input, read_input, real_paths
from looparch_diagram.cli.ci.programs import Git


def deleted_files(commit: str, wanted: Sequence[str], inputs: Sequence[Input], git: Git) -> list[Path]:
    """What the `wanted` patterns matched at `commit` and is gone, unless it lives on among `inputs`."""
    root = Path(git.run("rev-parse", "--show-toplevel"))
    compared = real_paths(each.path for each in inputs)
    gone, renamed = [], set()
    fields = iter(git.fields("diff", "--name-status", "--find-renames", "--diff-filter=DR", commit, "--"))
    for status in fields:
        old = Path(os.path.relpath(root / next(fields)))
        new = root / next(fields) if status.startswith("R") else None
        if new in compared:
            renamed.add(new)
        elif any(patterns.matches(pattern, old) for pattern in wanted) and compared.isdisjoint(
            real_paths([old])
        ):
            gone.append(old)
    if not gone:
        return []
    # Where git sees no rename, `diff` takes the one deleted file with a new file's id for its old self.
    new_ids = {
        each.id
        for each in inputs
        if each.id and renamed.isdisjoint(real_paths([each.path])) and _text(commit, each.path, git) is None
    }
    old_ids = {path: _id_at(commit, path, git) for path in gone}
    followed = {name for name, files in Counter(old_ids.values()).items() if files == 1} & new_ids
    return [path for path in gone if old_ids[path] not in followed]


def _text(commit: str, path: Path, git: Git) -> str | None:
    return git.ask("cat-file", "-p", f"{commit}:./{Path(os.path.relpath(path)).as_posix()}")


def _id_at(commit: str, path: Path, git: Git) -> str:
    with TemporaryDirectory() as folder:
        copy = Path(folder, path.name)
        copy.write_bytes(os.fsencode(_text(commit, path, git) or ""))
        return read_input(copy).id
