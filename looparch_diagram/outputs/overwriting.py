"""Which files an output may replace."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from looparch_diagram.errors import UsageError
from looparch_diagram.files import STANDARD_STREAM
from looparch_diagram.outputs.stamps import is_ours

# Keys that only an input has, however broken it is; our own JSON says `triggers`.
_INPUT_KEY = re.compile(rb'(?s)\A(?!.*"triggers").*"(?:loops|systems|stateSpine|loopContracts)"')
# A line that our table does not have.
_PROSE = re.compile(rb"(?m)^(?!\||<!-- looparch-fingerprint|\xef\xbb\xbf\||.*\. Leaves out ) *\S")
_MARKDOWN = (".md", ".markdown")
_WRITTEN_BY_PEOPLE = (*_MARKDOWN, ".html", ".htm", ".yaml", ".yml")


def refuse_harm(paths: Sequence[Path], inputs: Iterable[Path], only_checked: bool = False) -> None:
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
        if not only_checked and path != STANDARD_STREAM and _is_someones_work(path):
            raise UsageError(
                f"{path} was not written by looparch, or was added to, so it stays",
                hint="choose another path, "
                "remove it, or use `looparch embed` to put a diagram inside a document",
            )


def identity(path: Path) -> object:
    """Equal for two paths to one file, however they are spelt or linked."""
    if path == STANDARD_STREAM:
        return path
    try:
        status = path.stat()
    except OSError:
        return os.path.normcase(os.path.realpath(path))
    except ValueError:
        return path
    return status.st_dev, status.st_ino


def _is_someones_work(path: Path) -> bool:
    target = Path(os.path.realpath(path))
    suffix = target.suffix.lower()
    with suppress(OSError):
        if suffix in (*_WRITTEN_BY_PEOPLE, ".json") and target.is_file() and (content := target.read_bytes()):
            if suffix == ".json":
                return not is_ours(content) and bool(_INPUT_KEY.search(content.replace(b"\0", b"")))
            return not is_ours(content) or (suffix in _MARKDOWN and bool(_PROSE.search(content)))
    return False
