"""The files that a pattern such as `teams/**/*.yaml` names, on the disk or at a git revision."""

from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from looparch_diagram.read.filesystem import FileSystem


def is_pattern(written: str) -> bool:
    return any(mark in written for mark in "*?[")


def matching_paths(
    pattern: str, folder: Path, files: FileSystem, names_in: Callable[[Path], Sequence[str]]
) -> list[Path]:
    """What matches, sorted. As in a shell, `*` passes over hidden names, and `**` follows no link.

    `names_in` lists a folder, so that the caller can bound the search.
    """
    found = [folder]
    steps = Path(pattern).parts
    # `teams/**` means the files at any depth, and would name each folder once for every level above it.
    with_folders = steps[-1:] != ("**",)
    for step in steps if with_folders else (*steps, "*"):
        if step == "**":
            found = list(_folders_from(found, files, names_in))
        elif is_pattern(step):
            found = [path / name for path in found for name in names_in(path) if _matches(name, step)]
        else:
            found = [path / step for path in found]
    return sorted(
        (path for path in found if files.is_file(path) or (with_folders and files.is_folder(path))),
        key=lambda path: path.parts,
    )


def _matches(name: str, step: str) -> bool:
    return fnmatchcase(name, step) and (step.startswith(".") or not name.startswith("."))


def _folders_from(
    tops: list[Path], files: FileSystem, names_in: Callable[[Path], Sequence[str]]
) -> Iterator[Path]:
    pending, seen = list(tops), set()
    while pending:
        if (folder := pending.pop()) not in seen:
            seen.add(folder)
            yield folder
            inner = filter(files.is_folder, (folder / name for name in names_in(folder) if name[0] != "."))
            pending += [path for path in inner if files.real(path) == files.real(folder) / path.name]
