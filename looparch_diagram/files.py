"""Where a path may point, and how a file is replaced."""

import os
from pathlib import Path

from looparch_diagram.errors import LooparchError
from looparch_diagram.words import quoted

STANDARD_STREAM = Path("-")


def repository_root(folder: Path) -> Path | None:
    folder = folder.resolve()
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)


def confined(written: str, folder: Path) -> Path:
    """The file that an input in `folder` names. It must not reach outside the project, even by a link."""
    root = repository_root(folder)
    allowed = [root] if root else [Path.cwd().resolve(), folder.resolve()]
    path = folder / written.replace("\\", "/")
    try:
        resolved = path.resolve()
    except (OSError, RuntimeError, ValueError) as error:
        raise LooparchError(f"{quoted(written)} is not a usable path") from error
    if not any(resolved.is_relative_to(place) for place in allowed):
        raise LooparchError(
            f"{quoted(written)} lies outside the {'repository' if root else 'working folder'}"
        )
    return path


def write_atomically(path: Path, content: bytes) -> None:
    """Leave either the old file or the new one, never a part. Links and permissions stay."""
    try:
        if path.is_char_device() or path.is_fifo():
            path.write_bytes(content)
        else:
            _replace(Path(os.path.realpath(path)), content)
    except OSError as error:
        raise LooparchError(f"cannot write {path}: {error.strerror}") from error


def _replace(target: Path, content: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".looparch-{os.urandom(6).hex()}.tmp")
    try:
        draft.write_bytes(content)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_new(path: Path, content: bytes) -> None:
    """For a file that people go on to edit, which must therefore never be replaced."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as stream:
            stream.write(content)
    except OSError as error:
        if os.path.lexists(path):
            raise LooparchError(
                f"{path} exists already and stays as it is", hint="choose another path with `-o`"
            ) from None
        raise LooparchError(f"cannot write {path}: {error.strerror}") from error
