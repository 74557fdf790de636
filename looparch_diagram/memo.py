"""Keeps small results from one run to the next, where working them out means loading a slow library.

They lie beside Jinja's compiled templates, in a temporary folder that only this user may enter.
"""

import marshal
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TypeVar, cast

from looparch_diagram.errors import LooparchError
from looparch_diagram.files import write_atomically

_Argument = TypeVar("_Argument", str, bytes)
_Result = TypeVar("_Result")


def remembered(function: Callable[[_Argument], _Result], *sources: Path) -> Callable[[_Argument], _Result]:
    """`function`, called only with what it has not had since its file or any of `sources` last changed.

    It must return plain data.
    """
    files = (Path(function.__code__.co_filename), *sources)
    version = function.__name__, [(str(file), file.stat().st_mtime_ns) for file in files]

    def recall(argument: _Argument) -> _Result:
        name = f"looparch-{sha256(repr((version, argument)).encode()).hexdigest()}"
        with suppress(OSError, RuntimeError, EOFError, ValueError):
            return cast(_Result, marshal.loads((_folder() / name).read_bytes()))
        result = function(argument)
        with suppress(OSError, RuntimeError, LooparchError):
            write_atomically(_folder() / name, marshal.dumps(result))  # type: ignore[arg-type]
        return result

    return recall


@cache
def _folder() -> Path:
    from jinja2 import FileSystemBytecodeCache

    return Path(FileSystemBytecodeCache().directory)
