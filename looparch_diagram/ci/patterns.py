"""Paths and globs, matched alike on every runner. As in a shell, wildcards pass over hidden names."""

import os
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from glob import glob
from pathlib import Path


def is_glob(pattern: str) -> bool:
    return any(character in pattern for character in "*?[") and not os.path.lexists(pattern)


def expand(pattern: str) -> list[Path]:
    """A glob gives the files that it matches. A plain path gives itself, be it a folder or missing."""
    if not is_glob(pattern):
        return [Path(pattern)]
    # `Path.glob` would enter hidden folders such as .venv.
    found = map(Path, glob(pattern, recursive=True))  # noqa: PTH207
    return sorted(path for path in found if not path.is_dir())


def without_repeats(paths: Iterable[Path]) -> list[Path]:
    """Each file once, under the first of its names."""
    by_real_path: dict[str, Path] = {}
    for path in paths:
        by_real_path.setdefault(os.path.realpath(path), path)
    return list(by_real_path.values())


def matches(pattern: str, path: Path) -> bool:
    """Whether `expand` would give `path`, from the working folder, if it existed."""
    wanted = Path(os.path.relpath(pattern))
    return wanted == path or _matches(wanted.parts, path.parts)


def _matches(pattern: Sequence[str], names: Sequence[str]) -> bool:
    if not pattern or not names:
        return not pattern and not names
    is_hidden = names[0].startswith(".") and not pattern[0].startswith(".")
    if pattern[0] == "**":
        rest = pattern[1:] or ["*"]
        return _matches(rest, names) or (not is_hidden and _matches(pattern, names[1:]))
    return not is_hidden and fnmatchcase(names[0], pattern[0]) and _matches(pattern[1:], names[1:])
