"""Follows `include` from a root file to all its parts."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.files import Boundary
from looparch_diagram.model.pins import LAYOUT_SUFFIX
from looparch_diagram.readers.budget import Budget, LimitError
from looparch_diagram.readers.filesystem import FileSystem
from looparch_diagram.readers.formats.document import ArchitectureFile, Include
from looparch_diagram.readers.formats.parse import parse_document
from looparch_diagram.readers.patterns import is_pattern, matching_files
from looparch_diagram.readers.repository import Checkout, Repository, read_checkout
from looparch_diagram.readers.syntax.source import Source
from looparch_diagram.words import nearest, quoted

Part = ArchitectureFile | Repository

_MOST_NAMED = 6
_MOST_SUGGESTIONS = 20


class Parts(NamedTuple):
    # Each comes after all that it includes, so the root is last.
    read: list[Part]
    # Of includes that could not be followed. With any of these, some systems and loops are missing.
    errors: list[Finding]


class _Target(NamedTuple):
    include: Include
    path: Path
    real: Path


class _Visit(NamedTuple):
    file: ArchitectureFile
    # The include that led here, which the root has none of.
    entered_by: Include | None
    pending: Iterator[_Target]


def gather_parts(root: ArchitectureFile, path: Path, files: FileSystem, budget: Budget) -> Parts:
    return _Gatherer(root.source.folder, files, budget).gather(root, path)


class _Gatherer:
    def __init__(self, folder: Path, files: FileSystem, budget: Budget) -> None:
        self._files, self._budget, self._boundary = files, budget, Boundary(folder, files.real)
        self._parts = Parts([], [])
        self._sources: dict[Path, Source] = {}

    def gather(self, root: ArchitectureFile, path: Path) -> Parts:
        """Depth first, without recursion, since a chain of includes may be long."""
        way = {(real := self._files.real(path)): _Visit(root, None, self._targets(root, real))}
        seen = set(way)
        while way:
            visit = next(reversed(way.values()))
            target = next(visit.pending, None)
            if target is None:
                self._parts.read.append(way.popitem()[1].file)
            elif target.real in way:
                self._report_cycle(target.include, list(way.values())[list(way).index(target.real) :])
            elif target.real not in seen:
                seen.add(target.real)
                part = self._read(target)
                if isinstance(part, ArchitectureFile):
                    way[target.real] = _Visit(part, target.include, self._targets(part, target.real))
                elif part:
                    self._parts.read.append(part)
        return self._parts

    def _targets(self, file: ArchitectureFile, own: Path) -> Iterator[_Target]:
        """All are opened before any is parsed, so that too much text is refused at once."""
        targets, opened_before = [], len(self._sources)
        for include in file.includes:
            try:
                for path in self._paths(include, file.source.folder, own):
                    targets.append(_Target(include, path, self._boundary.real(path, include.path)))
                    self._open(targets[-1])
            except LimitError:
                raise
            except LooparchError as error:
                self._report(include, error.message, error.hint or "keep all the parts in one repository")
        newest = islice(reversed(self._sources.values()), len(self._sources) - opened_before)
        self._budget.foresee_values(list(newest))
        return iter(targets)

    def _paths(self, include: Include, folder: Path, own: Path) -> list[Path]:
        written = include.path.replace("\\", "/")
        if "://" in written:
            raise LooparchError("a part cannot be a URL", hint="keep a copy of it in this repository")
        path = Path(os.path.normpath(folder / written))
        self._boundary.real(path, written)
        if self._files.is_folder(path):
            return [path]
        if include.id or include.repository or include.private is not None:
            message = f"`id`, `repository` and `private` describe a folder, and {quoted(written)} is none"
            raise LooparchError(message, hint="name a repository's folder, or give the path alone")
        if self._files.is_file(path):
            return [path]
        if not is_pattern(written):
            raise LooparchError(
                f"there is no file {quoted(written)}", hint=self._fix_for_missing(written, path)
            )

        def names_in(inner: Path) -> list[str]:
            self._boundary.real(inner, written)
            names = self._files.names(inner)
            self._budget.spend("names", len(names) + 1, include.span.source, include.span.start)
            return names

        found = matching_files(written, folder, self._files, names_in)
        self._budget.spend("includes", max(len(found) - 1, 0), include.span.source, include.span.start)
        found = [path for path in found if self._files.real(path) != own]
        found = [Path(os.path.normpath(path)) for path in found if not path.name.endswith(LAYOUT_SUFFIX)]
        if not found:
            hint = "a pattern counts from this file's folder; correct it, or remove it"
            raise LooparchError(f"the pattern {quoted(written)} matches no file", hint=hint)
        return found

    def _fix_for_missing(self, written: str, path: Path) -> str:
        is_worth_a_search = len(self._parts.errors) < _MOST_SUGGESTIONS
        if is_worth_a_search and (match := nearest(path.name, self._files.names(path.parent), cutoff=0.75)):
            return f"did you mean {quoted(written.removesuffix(path.name) + match)}?"
        return "give its path from this file's folder"

    def _open(self, target: _Target) -> None:
        if target.real in self._sources or self._files.is_folder(target.path):
            return
        try:
            source = self._files.open(target.path)
        except LooparchError as error:
            self._parts.errors.extend(error.findings)
        else:
            self._sources[target.real] = self._budget.spend_text(source)

    def _read(self, target: _Target) -> Part | None:
        include = target.include
        try:
            if self._files.is_folder(target.path):
                checkout = Checkout(target.path, include.id, include.repository, bool(include.private))
                return read_checkout(checkout, self._files, self._budget)
            if target.real not in self._sources:
                return None
            document = parse_document(self._sources[target.real], self._budget, is_root=False)
        except LimitError:
            raise
        except LooparchError as error:
            self._parts.errors.extend(error.findings)
            return None
        if isinstance(document, ArchitectureFile):
            return document
        message = f"{target.path} is a contract or a blueprint, and not a part of an architecture"
        self._report(include, message, "name it in a loop's `contract` or `blueprint`, and not here")
        return None

    def _report_cycle(self, include: Include, ring: list[_Visit]) -> None:
        names = [visit.file.source.name for visit in (*ring, ring[0])]
        if len(names) > _MOST_NAMED:
            names[_MOST_NAMED - 3 : -2] = ["…"]
        message = f"these files include each other: {' → '.join(names)}"
        if len(ring) == 1:
            message = "the file includes itself"
        elif first := ring[1].entered_by:
            message += f"; the cycle starts {first.span.seen_from(include.span)}"
        self._report(include, message, "remove one of the includes; a part sees every system without any")

    def _report(self, include: Include, message: str, hint: str) -> None:
        self._parts.errors.append(include.span.finding("include", message, hint))
