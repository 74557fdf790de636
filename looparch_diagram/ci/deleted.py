"""The files that a change deletes. A glob no longer finds them, but reviewers must hear of them."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from looparch_diagram.ci import patterns
from looparch_diagram.ci.inputs import Input, read_input, real_paths, roots
from looparch_diagram.ci.programs import Git
from looparch_diagram.read.git import Revision


def deleted_files(commit: str, wanted: Sequence[str], inputs: Sequence[Input], git: Git) -> list[Path]:
    """What the `wanted` patterns matched at `commit` and is gone, unless it lives on among `inputs`."""
    root = Path(git.run("rev-parse", "--show-toplevel"))
    compared = real_paths(each.path for each in inputs)
    gone, moved, renamed = [], [], set()
    fields = iter(git.fields("diff", "--name-status", "--find-renames", "--diff-filter=DR", commit, "--"))
    for status in fields:
        old = Path(os.path.relpath(root / next(fields)))
        new = root / next(fields) if status.startswith("R") else None
        if new in compared:
            renamed.add(new)
            moved.append(old)
        elif any(patterns.matches(pattern, old) for pattern in wanted) and compared.isdisjoint(
            real_paths([old])
        ):
            gone.append(old)
    if not gone:
        return []
    # A part is compared with the root that included it.
    former = [
        read_input(path, Revision(commit, root)) for path in (*gone, *(each.path for each in inputs), *moved)
    ]
    old_ids = {each.path: each.id for each in roots(former) if each.path in gone}
    # Where git sees no rename, `diff` takes the one deleted file with a new file's id for its old self.
    new_ids = {
        each.id
        for each in inputs
        if each.id and renamed.isdisjoint(real_paths([each.path])) and _is_new(each.path, commit, git)
    }
    followed = {name for name, files in Counter(old_ids.values()).items() if files == 1} & new_ids
    return [path for path, identifier in old_ids.items() if identifier not in followed]


def _is_new(path: Path, commit: str, git: Git) -> bool:
    return git.ask("cat-file", "-e", f"{commit}:./{Path(os.path.relpath(path)).as_posix()}") is None
