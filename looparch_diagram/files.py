"""Paths and files on the disk: where a path may point, and how a file is replaced safely."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from looparch_diagram.errors import LooparchError
from looparch_diagram.words import quoted

STANDARD_STREAM = Path("-")
_MOST_LINKS = 40


def repository_root(folder: Path) -> Path | None:
    """The nearest folder with a `.git`, from `folder` up."""
    folder = Path(os.path.realpath(folder))
    return next((parent for parent in (folder, *folder.parents) if os.path.lexists(parent / ".git")), None)


def steps_below(top: Path, path: Path) -> tuple[str, ...] | None:
    """The names that lead from `top` down to `path`, if any do. It is much quicker than `relative_to`."""
    above, parts = top.parts, path.parts
    return parts[len(above) :] if parts[: len(above)] == above else None


def system_failure(error: OSError) -> LooparchError:
    """The message for a failure of the operating system that no nearer code has explained."""
    if _working_folder() is None:
        return LooparchError("the working folder has been deleted", hint="change to one that exists")
    reason = error.strerror or str(error)
    return LooparchError(f"cannot use {error.filename}: {reason}" if error.filename else reason)


def _working_folder() -> Path | None:
    try:
        return Path.cwd()
    except FileNotFoundError:
        return None


class Boundary:
    """What a folder's inputs may name: their repository or, with none, that folder and the working one."""

    def __init__(self, folder: Path, follow_links: Callable[[Path], Path] = Path.resolve) -> None:
        self._follow_links = follow_links
        self._root = repository_root(folder)
        self._allowed = (
            [self._root] if self._root else [path.resolve() for path in (_working_folder(), folder) if path]
        )

    def real(self, path: Path, written: str) -> Path:
        """`path` with its links followed. Raises if that is outside."""
        try:
            real = self._follow_links(path)
        except (OSError, RuntimeError, ValueError) as error:
            raise LooparchError(f"{quoted(written)} is not a usable path") from error
        if all(steps_below(place, real) is None for place in self._allowed):
            place = "repository" if self._root else "working folder"
            raise LooparchError(f"{quoted(written)} lies outside the {place}")
        # In CI, git's configuration holds a token.
        if self._root and ".git" in map(str.casefold, real.parts[len(self._root.parts) :]):
            raise LooparchError(f"{quoted(written)} lies in git's own folder")
        return real


def confined(written: str, folder: Path) -> Path:
    """The file that an input in `folder` names. It must not reach outside the project, even by a link."""
    path = folder / written.replace("\\", "/")
    Boundary(folder).real(path, written)
    return path


def identity(path: Path) -> object:
    """A value that is equal for two paths to one file, however they are spelt or linked."""
    if path == STANDARD_STREAM:
        return path
    try:
        status = path.stat()
    except OSError:
        return os.path.normcase(os.path.realpath(path))
    except ValueError:
        return path
    return status.st_dev, status.st_ino


def distinct(paths: Iterable[Path]) -> list[Path]:
    """Each file once, under the first of its names."""
    by_identity: dict[object, Path] = {}
    for path in paths:
        by_identity.setdefault(identity(path), path)
    return list(by_identity.values())


def cache_folder() -> Path:
    """Where this user's looparch keeps what it can do without. Raises RuntimeError if there is no home."""
    from platformdirs import user_cache_dir

    # The variable counts on Windows too, where platformdirs does not read it.
    return Path(os.environ.get("XDG_CACHE_HOME") or user_cache_dir(opinion=False)).expanduser() / "looparch"


def is_stream(path: Path) -> bool:
    """Whether writing to it replaces nothing."""
    return path == STANDARD_STREAM or _descriptor(path) is not None or path.is_char_device() or path.is_fifo()


def existing_content(path: Path) -> bytes:
    """What a write to `path` would replace."""
    try:
        return path.read_bytes() if not is_stream(path) and path.is_file() else b""
    except OSError as error:
        raise LooparchError(f"cannot read {path}: {error.strerror}") from error


def write_atomically(path: Path, content: bytes, replacing: bytes | None = None) -> None:
    """Leave either the old file or the new one, never a part. Links, the owner and permissions stay.

    `replacing` is what the file held when it was read. If it has been saved since, it stays.
    """
    _write(path, content, partial(_replace, replacing=replacing))


def write_new(path: Path, content: bytes) -> None:
    """Write a file that people go on to edit, and refuse if there is one already."""
    _write(path, content, _create)


def _write(path: Path, content: bytes, write_file: Callable[[Path, bytes], None]) -> None:
    try:
        (_write_stream if is_stream(path) else write_file)(path, content)
    except OSError as error:
        raise LooparchError(f"cannot write {path}: {error.strerror}") from error


def _replace(path: Path, content: bytes, replacing: bytes | None) -> None:
    target = Path(os.path.realpath(path))
    _make_folder(target.parent)
    draft = target.with_name(f".looparch-{os.urandom(6).hex()}.tmp")
    try:
        draft.write_bytes(content)
        if target.exists():
            _copy_access(target.stat(), draft)
        # Editors take no lock, so the best that can be done is to look at the last moment.
        if replacing is not None and existing_content(path) != replacing:
            raise LooparchError(
                f"{path} changed while looparch was drawing, so it stays as it is",
                hint="run the command again",
            )
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _copy_access(old: os.stat_result, draft: Path) -> None:
    """Gives the draft the old file's group, owner and mode, as far as this user may."""
    for owner in (-1, old.st_uid) if hasattr(os, "chown") else ():
        with suppress(OSError):
            os.chown(draft, owner, old.st_gid)
    draft.chmod(old.st_mode)


def _create(path: Path, content: bytes) -> None:
    _make_folder(path.parent)
    try:
        stream = path.open("xb")
    except FileExistsError:
        raise LooparchError(
            f"{path} exists already and stays as it is", hint="choose another path with `-o`"
        ) from None
    try:
        with stream:
            stream.write(content)
    except BaseException:
        path.unlink()  # A stub would stand in the way of the next try.
        raise


def _make_folder(folder: Path) -> None:
    # If a file stands in its place, the write that follows says so more clearly.
    with suppress(FileExistsError):
        folder.mkdir(parents=True, exist_ok=True)


def _write_stream(path: Path, content: bytes) -> None:
    descriptor = _descriptor(path)
    if descriptor is None:
        path.write_bytes(content)
    else:
        # Opened again by its name, a file that the shell appends to would be emptied.
        with open(descriptor, "wb", closefd=False) as stream:
            stream.write(content)


def _descriptor(path: Path) -> int | None:
    """The open file that a name like /dev/stdout or /dev/fd/3 stands for."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and path.exists() and path.parent.resolve() == Path("/dev/fd").resolve():
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None
