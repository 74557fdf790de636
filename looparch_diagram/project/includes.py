"""Follows `include` from a root file to all its parts."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.files import Boundary
from looparch_diagram.model.pins import LAYOUT_SUFFIX
from looparch_diagram.project.checkouts import (
    checkout_of_files,
    checkouts_in,
    is_repository,
    read_checkouts,
    without_repeats,
)
from looparch_diagram.project.inputs import common_folder, defines_loops, is_written
from looparch_diagram.read.budget import Budget, LimitError
from looparch_diagram.read.filesystem import FileSystem
from looparch_diagram.read.formats.document import ArchitectureFile, Include
from looparch_diagram.read.formats.parse import may_be_written, parse_document
from looparch_diagram.read.part import Part
from looparch_diagram.read.patterns import is_pattern, matching_paths
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.sources.table import is_definition
from looparch_diagram.sources.workspace import Checkout, Workspace
from looparch_diagram.words import nearest, quoted

_MOST_NAMED = 6
_MOST_SUGGESTIONS = 20
_Part = TypeVar("_Part", bound=Part)


class Parts(NamedTuple):
    """All that a root file leads to."""

    # Each comes after all that it includes, so the root is last.
    read: list[Part]
    # Those of them that are files.
    written: list[ArchitectureFile]
    # For each part but the root, the file that first included it.
    included_by: dict[Part, ArchitectureFile]
    # Of includes that could not be followed. With any of these, some systems and loops are missing.
    errors: list[Finding]


class _Target(NamedTuple):
    """A file or a folder that an include names."""

    include: Include
    path: Path
    real: Path
    is_folder: bool = False
    # A pattern found it, so it may be a folder with no loops.
    is_match: bool = False


class _Visit(NamedTuple):
    """A file whose includes are being followed."""

    file: ArchitectureFile
    # The include that led here, which the root has none of.
    entered_by: Include | None
    pending: Iterator[_Target]
    # The single files of a source that it names, by the include that describes them.
    definitions: dict[tuple[object, ...], list[_Target]]


class _Wanted(NamedTuple):
    """A checkout to read once all are known, since one may call another."""

    checkout: Checkout
    target: _Target
    included_by: ArchitectureFile


def gather_parts(root: ArchitectureFile, path: Path, files: FileSystem, budget: Budget) -> Parts:
    return _Gatherer(root.source.folder, files, budget).gather(root, path)


class _Gatherer:
    """Walks the includes, and then reads all the checkouts that they name together."""

    def __init__(self, folder: Path, files: FileSystem, budget: Budget) -> None:
        self._files, self._budget, self._boundary = files, budget, Boundary(folder, files.real)
        self._parts = Parts([], [], {}, [])
        self._sources: dict[Path, Source] = {}
        self._wanted: dict[object, _Wanted] = {}
        self._order: list[ArchitectureFile | _Wanted] = []

    def gather(self, root: ArchitectureFile, path: Path) -> Parts:
        """Visits the files depth first, without recursion, since a chain of includes may be long."""
        way = {(real := self._files.real(path)): self._visit(root, None, real)}
        seen = set(way)
        while way:
            visit = next(reversed(way.values()))
            target = next(visit.pending, None)
            if target is None:
                self._leave(way.popitem()[1])
            elif target.real in way:
                self._report_cycle(target.include, list(way.values())[list(way).index(target.real) :])
            elif target.is_folder or target.real not in seen:
                seen.add(target.real)
                with self._noting_errors():
                    if target.is_folder:
                        self._want_folder(target, visit.file)
                    elif file := self._read(target, visit):
                        self._parts.included_by[file] = visit.file
                        way[target.real] = self._visit(file, target.include, target.real)
        found: dict[Checkout, list[Part]] = {}
        with self._noting_errors():
            found = self._read_wanted()
        for each in self._order:
            self._parts.read.extend(found.get(each.checkout, ()) if isinstance(each, _Wanted) else [each])
        return self._parts

    @contextmanager
    def _noting_errors(self) -> Iterator[None]:
        """Lets the walk go on after an error, unless that is a limit of the whole project."""
        try:
            yield
        except LimitError:
            raise
        except LooparchError as error:
            self._parts.errors.extend(error.findings)

    def _visit(self, file: ArchitectureFile, entered_by: Include | None, own: Path) -> _Visit:
        """Opens all that a file includes before any is parsed, so that too much text is refused at once."""
        targets, opened_before = [], len(self._sources)
        for written in file.includes:
            include = written._replace(owner=written.owner or (entered_by.owner if entered_by else None))
            try:
                for target in self._targets_of(include, file.source.folder, own):
                    targets.append(target)
                    self._open(target)
            except LimitError:
                raise
            except LooparchError as error:
                hint = "keep all the parts in one repository; for a checkout, include what `scan` writes"
                self._report(include, error.message, error.hint or hint)
        newest = islice(reversed(self._sources.values()), len(self._sources) - opened_before)
        self._budget.check_values_ahead([each for each in newest if may_be_written(each)])
        return _Visit(file, entered_by, iter(targets), defaultdict(list))

    def _leave(self, visit: _Visit) -> None:
        """Ends a file's visit. The single files of a source that it names become checkouts."""
        for targets in visit.definitions.values():
            paths = [each.path for each in targets]
            top = common_folder([visit.file.source.folder, *paths], self._files)
            self._want(checkout_of_files(paths, top), targets[0], visit.file)
        self._order.append(visit.file)
        self._parts.written.append(visit.file)

    def _targets_of(self, include: Include, folder: Path, own: Path) -> list[_Target]:
        written = include.path.replace("\\", "/")
        if "://" in written:
            hint = "write it to a file with `looparch scan URL -o FILE`, or keep a copy of it here"
            raise LooparchError("a part cannot be a URL", hint=hint)
        path = Path(os.path.normpath(folder / written))
        real = self._boundary.real(path, written)
        if self._files.is_file(path) or self._files.is_folder(path):
            return [_Target(include, path, real, is_folder=not self._files.is_file(path))]
        if not is_pattern(written):
            hint = self._fix_for_missing(written, path)
            raise LooparchError(f"there is no file {quoted(written)}", hint=hint)

        def names_in(inner: Path) -> list[str]:
            self._boundary.real(inner, written)
            names = self._files.names(inner)
            self._budget.spend("names", len(names) + 1, include.span.source, include.span.start)
            return names

        found = [
            Path(os.path.normpath(path)) for path in matching_paths(written, folder, self._files, names_in)
        ]
        self._budget.spend("includes", max(len(found) - 1, 0), include.span.source, include.span.start)
        targets = [
            _Target(include, path, self._boundary.real(path, written), self._files.is_folder(path), True)
            for path in found
            if not path.name.endswith(LAYOUT_SUFFIX)
        ]
        # With folders or a source's files, it brings along others, such as a README or the picture.
        if any(each.is_folder or defines_loops(each.path, self._files) for each in targets):
            targets = [each for each in targets if self._is_of_use(each)]
        if not (others := [target for target in targets if target.real != own]):
            message = f"the pattern {quoted(written)} matches no file or folder"
            raise LooparchError(message, hint=_fix_for_pattern(written))
        return others

    def _is_of_use(self, target: _Target) -> bool:
        return target.is_folder or any(test(target.path, self._files) for test in (defines_loops, is_written))

    def _fix_for_missing(self, written: str, path: Path) -> str:
        if ", " in written:
            return f"write a list: {quoted(f'[{written}]')}"
        is_worth_a_search = len(self._parts.errors) < _MOST_SUGGESTIONS
        if is_worth_a_search and (match := nearest(path.name, self._files.names(path.parent), cutoff=0.75)):
            return f"did you mean {quoted(written.removesuffix(path.name) + match)}?"
        return "give its path from this file's folder"

    def _open(self, target: _Target) -> None:
        include, is_new = target.include, target.real not in self._sources
        if is_new and not target.is_folder:
            with self._noting_errors():
                self._sources[target.real] = self._files.open(target.path)
        if not (source := self._sources.get(target.real)) or is_definition(source):
            return
        if include.id or include.repository or include.private is not None:
            message = (
                f"`id`, `repository` and `private` describe a folder, and {quoted(include.path)} is none"
            )
            self._report(include, message, "name a repository's folder, or leave them out")
        if is_new:
            self._budget.spend_text(source)

    def _read(self, target: _Target, visit: _Visit) -> ArchitectureFile | None:
        include = target.include
        if not (source := self._sources.get(target.real)):
            return None
        if is_definition(source):
            visit.definitions[include.description].append(target)
            return None
        document = parse_document(source, self._budget, is_root=False)
        if isinstance(document, ArchitectureFile):
            return _owned(document, include.owner)
        message = f"{target.path} is a contract or a blueprint, and not a part of an architecture"
        self._report(include, message, "name it in a loop's `contract` or `blueprint`, and not here")
        return None

    def _want_folder(self, target: _Target, file: ArchitectureFile) -> None:
        include = target.include
        checkouts = checkouts_in(target.path, self._files, self._budget)
        if (include.id or include.repository) and len(checkouts) > 1:
            message = (
                f"`id` and `repository` describe one repository, and {quoted(include.path)} holds several"
            )
            self._report(include, message, "include each of them by itself")
            return
        for checkout in checkouts:
            self._want(checkout, target._replace(is_match=target.is_match or len(checkouts) > 1), file)

    def _want(self, checkout: Checkout, target: _Target, file: ArchitectureFile) -> None:
        """Notes a checkout to read. Its own include wins over a pattern that also reaches it."""
        include = target.include
        checkout = checkout._replace(
            id=include.id, repository=include.repository, private=bool(include.private)
        )
        key = (self._files.real(checkout.folder), checkout.only)
        first = self._wanted.get(key)
        if first is None or (first.target.is_match and not target.is_match):
            self._wanted[key] = _Wanted(checkout, target, file)
            self._order.insert(self._order.index(first) if first else len(self._order), self._wanted[key])
            if first:
                self._order.remove(first)
        elif not target.is_match and first.target.include.description != include.description:
            message = (
                f"this folder is described differently {first.target.include.span.seen_from(include.span)}"
            )
            self._report(include, message, "include it once")

    def _read_wanted(self) -> dict[Checkout, list[Part]]:
        wanted = self._each_file_once(list(self._wanted.values()))
        read = read_checkouts(Workspace(list(wanted.values()), self._files), self._budget)
        found = {}
        for (checkout, target, file), parts in zip(wanted, read, strict=True):
            has_content = any(part.loops or part.problems for part in parts)
            if has_content or is_repository(checkout.folder, self._files):
                found[checkout] = [_owned(part, target.include.owner) for part in parts]
                self._parts.included_by.update(dict.fromkeys(found[checkout], file))
            elif target.is_folder and not target.is_match:
                path = target.include.path
                message = f"a folder stands for a repository's workflows, and {quoted(path)} has none"
                hint = f"for the files in it, write {quoted(path.rstrip('/') + '/*.yaml')}"
                self._report(target.include, message, f"{hint}; if it is empty, check it out")
        return found

    def _each_file_once(self, wanted: list[_Wanted]) -> dict[_Wanted, Checkout]:
        """What is left to read of each, where several includes reach one file."""
        kept = without_repeats([each.checkout for each in wanted], self._files)
        for (checkout, target, _), rest in zip(wanted, kept, strict=True):
            around = (each.target for each in wanted if each.target.real in target.real.parents)
            said = target.include.description
            if rest != checkout and any(said) and all(each.include.description != said for each in around):
                message = "this file is described differently by another include that reaches it"
                self._report(target.include, message, "include it once, and describe its loops under `amend`")
        return {each: rest for each, rest in zip(wanted, kept, strict=True) if rest}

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


def _owned(part: _Part, owner: str | None) -> _Part:
    """The part, with this owner for each loop that has none."""
    if not owner:
        return part
    return replace(part, loops=tuple(replace(loop, owner=loop.owner or owner) for loop in part.loops))


def _fix_for_pattern(written: str) -> str:
    if "{" in written:
        return "a pattern has no `{a,b}`; write one pattern for each"
    if "**" in written.rpartition("/")[2]:
        return "`**` stands for folders only, as in `teams/**/*.yaml`"
    return "a pattern counts from this file's folder; correct it, or remove it"
