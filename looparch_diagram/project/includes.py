"""Follows `include` from a root file to all its parts."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.files import Boundary
from looparch_diagram.model.pins import LAYOUT_SUFFIX
from looparch_diagram.read.budget import Budget, LimitError
from looparch_diagram.read.filesystem import FileSystem
from looparch_diagram.read.formats.document import ArchitectureFile, Include
from looparch_diagram.read.formats.parse import parse_document
from looparch_diagram.read.patterns import is_pattern, matching_files
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.sources.checkouts import read_checkout
from looparch_diagram.sources.no_agents import NoAgentsError
from looparch_diagram.sources.repository import Checkout, Repository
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
    is_folder: bool = False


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
        # The include that first named each repository, by its real folder and by its id.
        self._folders: dict[Path, Include] = {}
        self._repositories: dict[str, Include] = {}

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
            elif first := self._folders.get(target.real):
                self._check_same_folder(first, target.include)
        return self._parts

    def _targets(self, file: ArchitectureFile, own: Path) -> Iterator[_Target]:
        """All are opened before any is parsed, so that too much text is refused at once."""
        targets, opened_before = [], len(self._sources)
        for include in file.includes:
            try:
                for target in self._targets_of(include, file.source.folder, own):
                    targets.append(target)
                    self._open(target)
            except LimitError:
                raise
            except LooparchError as error:
                self._report(include, error.message, error.hint or "keep all the parts in one repository")
        newest = islice(reversed(self._sources.values()), len(self._sources) - opened_before)
        self._budget.check_values_ahead(list(newest))
        return iter(targets)

    def _targets_of(self, include: Include, folder: Path, own: Path) -> list[_Target]:
        written = include.path.replace("\\", "/")
        if "://" in written:
            raise LooparchError("a part cannot be a URL", hint="keep a copy of it in this repository")
        path = Path(os.path.normpath(folder / written))
        real = self._boundary.real(path, written)
        is_file = self._files.is_file(path)
        if not is_file and self._files.is_folder(path):
            return [_Target(include, path, real, is_folder=True)]
        if include.id or include.repository or include.private is not None:
            message = f"`id`, `repository` and `private` describe a folder, and {quoted(written)} is none"
            raise LooparchError(message, hint="name a repository's folder, or give the path alone")
        if is_file:
            return [_Target(include, path, real)]
        if not is_pattern(written):
            hint = self._fix_for_missing(written, path)
            raise LooparchError(f"there is no file {quoted(written)}", hint=hint)

        def names_in(inner: Path) -> list[str]:
            self._boundary.real(inner, written)
            names = self._files.names(inner)
            self._budget.spend("names", len(names) + 1, include.span.source, include.span.start)
            return names

        found = matching_files(written, folder, self._files, names_in)
        self._budget.spend("includes", max(len(found) - 1, 0), include.span.source, include.span.start)
        paths = (Path(os.path.normpath(path)) for path in found if not path.name.endswith(LAYOUT_SUFFIX))
        targets = [_Target(include, path, self._boundary.real(path, written)) for path in paths]
        if not (others := [target for target in targets if target.real != own]):
            raise LooparchError(
                f"the pattern {quoted(written)} matches no file", hint=_fix_for_pattern(written)
            )
        return others

    def _fix_for_missing(self, written: str, path: Path) -> str:
        if ", " in written:
            return f"write a list: {quoted(f'[{written}]')}"
        is_worth_a_search = len(self._parts.errors) < _MOST_SUGGESTIONS
        if is_worth_a_search and (match := nearest(path.name, self._files.names(path.parent), cutoff=0.75)):
            return f"did you mean {quoted(written.removesuffix(path.name) + match)}?"
        return "give its path from this file's folder"

    def _open(self, target: _Target) -> None:
        if target.real in self._sources or target.is_folder:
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
            if target.is_folder:
                return self._read_folder(target)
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

    def _read_folder(self, target: _Target) -> Repository | None:
        include = self._folders[target.real] = target.include
        checkout = Checkout(target.path, include.id, include.repository, bool(include.private))
        try:
            repository = read_checkout(checkout, self._files, self._budget)
        except NoAgentsError:
            message = f"a folder stands for a repository's workflows, and {quoted(include.path)} has none"
            pattern = quoted(f"{include.path.rstrip('/')}/*.yaml")
            self._report(
                include, message, f"for the files in it, write {pattern}; if it is empty, check it out"
            )
            return None
        if (first := self._repositories.setdefault(repository.id, include)) is not include:
            where = first.span.seen_from(include.span)
            message = f"two repositories have the name {quoted(repository.id)}; the first is {where}"
            self._report(include, message, "give one another name, with `{path: FOLDER, id: NAME}`")
            return None
        return repository

    def _check_same_folder(self, first: Include, again: Include) -> None:
        if (first.id, first.repository, bool(first.private)) != (
            again.id,
            again.repository,
            bool(again.private),
        ):
            message = f"this folder is described differently {first.span.seen_from(again.span)}"
            self._report(again, message, "include it once")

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


def _fix_for_pattern(written: str) -> str:
    if "{" in written:
        return "a pattern has no `{a,b}`; write one pattern for each"
    if "**" in written.rpartition("/")[2]:
        return "`**` stands for folders only, as in `teams/**/*.yaml`"
    if written.endswith(("*", "/")):
        return "a pattern finds files only; name each repository's folder by itself"
    return "a pattern counts from this file's folder; correct it, or remove it"
