"""Which files an output may replace."""

import json
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from looparch_diagram.errors import UsageError
from looparch_diagram.files import STANDARD_STREAM, existing_content, identity
from looparch_diagram.outputs.stamps import is_ours, is_unedited
from looparch_diagram.renderers import FORMATS, format_with_suffix

# A line that our table does not have.
_PROSE = re.compile(rb"(?m)^(?!\||<!-- looparch-fingerprint|\xef\xbb\xbf\||.*\. Leaves out ) *\S")
_TABLE_RULE = re.compile(rb"(?m)^\| *:?---")
_JSON_KEYS = {"id", "name", "description", "subtitle", "systems", "loops"}


def check_destinations(paths: Sequence[Path], inputs: Iterable[Path], only_checked: bool = False) -> None:
    """`paths` are about to be written, or checked."""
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
        if not only_checked:
            check_replaceable(path, existing_content(path), is_requested=True)


def check_replaceable(path: Path, content: bytes, is_requested: bool) -> None:
    """Refuses to lose `content`, which `path` holds now.

    Someone else's diagram goes if the user requested it, by naming the path or with `--force`.
    Any other file of theirs always stays.
    """
    if not content.strip():
        return
    name = format_with_suffix(Path(os.path.realpath(path)).suffix)
    kind = FORMATS[name].content if name else None
    if kind == "table" or (kind is None and _TABLE_RULE.search(content)):
        is_only_ours = is_ours(content) and (not _PROSE.search(content) or is_unedited("table", content))
    else:
        is_only_ours = is_ours(content) or (kind == "json" and _is_our_json(content))
    if is_only_ours:
        return
    if kind not in ("picture", "mermaid", "dot"):
        raise UsageError(
            f"{path} was not written by looparch, or was added to, so it stays",
            hint="choose another path, remove it, or use `looparch embed` to put a diagram inside a document",
        )
    if not is_requested:
        raise UsageError(
            f"{path} was not written by looparch, so it stays",
            hint="choose another path with `-o`, or replace it with `--force`",
        )


def _is_our_json(content: bytes) -> bool:
    """It has no fingerprint if it came through standard output, and a formatter may have moved one."""
    try:
        data = json.loads(content)
    except (ValueError, RecursionError):
        return False
    return isinstance(data, dict) and data.keys() >= _JSON_KEYS
