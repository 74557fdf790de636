"""What may be replaced, in a file or between markers: only what looparch wrote, unless `--force` is given.

A stamp vouches for no row of a table or of JSON. Those are replaced freely if this user's looparch wrote
them or git holds them, and otherwise after a copy is kept.
"""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from warnings import warn

from looparch_diagram.errors import LooparchError, LooparchWarning, UsageError
from looparch_diagram.files import (
    STANDARD_STREAM,
    cache_folder,
    existing_content,
    identity,
    write_atomically,
    write_new,
)
from looparch_diagram.outputs.fingerprint import digest
from looparch_diagram.outputs.stamps import Stamp, Stored, as_text
from looparch_diagram.renderers import FORMATS, format_with_suffix

_CONFLICT = re.compile(r"(?m)^<{7} ")
_CLOSING_MARKER = re.compile(r"(?im)^[^\w\n]*/ *looparch[^\w\n]*$")
# Only what closes a file stands after its stamp.
_TAIL_BYTES = 1000


def check_destinations(paths: Sequence[Path], inputs: Iterable[Path]) -> None:
    """Refuses outputs that would land on an input, or on each other."""
    read = {identity(path): path for path in inputs}
    written = set()
    for path in paths:
        key = identity(path)
        if key in read:
            raise UsageError(
                f"{path} would overwrite the input {read[key]}", hint="choose another path with `-o`"
            )
        if key in written:
            where = "standard output" if path == STANDARD_STREAM else path
            raise UsageError(
                f"two outputs would both go to {where}", hint="give each its own path, or its own run"
            )
        written.add(key)


def check_replaceable(stored: Stored, force: bool) -> None:
    """Refuses to lose what someone wrote in a file. `force` lifts that for a diagram, but for no document."""
    if not stored.is_edited:
        return
    if not _is_diagram(stored):
        raise UsageError(
            f"{stored.path} was not written by looparch, or was added to, so it stays",
            hint="choose another path, remove it, or use `looparch embed` to put a diagram inside a document",
        )
    if not force:
        what = "was edited by hand" if stored.stamp else "was not written by looparch"
        raise UsageError(
            f"{stored.path} {what}, so it stays", hint="move it away, or replace it with `--force`"
        )


def _is_diagram(stored: Stored) -> bool:
    """Whether `--force` may replace it: a diagram by its name, or an output with edits or a conflict."""
    name = format_with_suffix(Path(os.path.realpath(stored.path)).suffix)
    if name and FORMATS[name].content in ("picture", "mermaid", "dot"):
        return True
    if not (stored.stamp or Stamp.found_in(stored.text[-_TAIL_BYTES:])) or _CLOSING_MARKER.search(
        stored.text
    ):
        return False
    return bool(_CONFLICT.search(stored.text)) or not (name == "table" or "\n| ---" in stored.text)


def keep_unknown_rows(path: Path, replaced: Iterable[Stored]) -> None:
    """Keeps a copy of a file if rows that are about to be replaced in it may be someone's only copy."""
    doubtful = [stored for stored in replaced if not stored.is_vouched_for]
    doubtful = [stored for stored in doubtful if _rows_digest(stored) not in _remembered(path)]
    if doubtful and not _is_committed(path, doubtful):
        message = f"{path} may have been edited by hand; that version is now {keep_copy(path)}"
        warn(message, LooparchWarning, stacklevel=2)


def keep_copy(path: Path) -> Path:
    """Copies a file to a free name beside it."""
    names = (path.with_name(f"{path.name}.edited-{number}") for number in count(1))
    copy = next(name for name in names if not os.path.lexists(name))
    write_new(copy, existing_content(path))
    return copy


def remember_rows(path: Path, fresh: Iterable[Stored], input_digest: str = "") -> None:
    """Notes in the user's cache that the tables or the JSON in a file are looparch's, and of which input."""
    digests = [_rows_digest(stored) for stored in fresh if stored.comparison.outline]
    digests += [f"input={input_digest}"] * bool(digests and input_digest)
    if digests and digests != _remembered(path):
        with suppress(LooparchError, RuntimeError):  # Forgetting costs only a copy.
            write_atomically(_record_of(path), " ".join(digests).encode())


def remembered_input(path: Path) -> str:
    """The digest of the input from which this user's `--each` last wrote a file, if it did."""
    return " ".join(_remembered(path)).partition("input=")[2]


def _remembered(path: Path) -> list[str]:
    with suppress(LooparchError, RuntimeError, OSError):
        return as_text(existing_content(_record_of(path))).split()
    return []


def _record_of(path: Path) -> Path:
    return cache_folder() / "written" / digest(os.path.realpath(path))


def _rows_digest(stored: Stored) -> str:
    return digest(stored.comparison.shown(stored.text))


def _is_committed(path: Path, parts: Iterable[Stored]) -> bool:
    """Whether each of their lines is in the last commit's version of the file."""
    from looparch_diagram.read.git import Git

    def lines(text: str) -> set[str]:
        return {line.strip(" \t\r>,\ufeff") for line in f"{text}\n".split("\n")}

    real = Path(os.path.realpath(path))
    committed = lines(Git(real.parent).ask("cat-file", "blob", f"HEAD:./{real.name}") or "")
    return all(lines(stored.text) <= committed for stored in parts)
