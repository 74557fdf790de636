"""A checkout's files as a source reads them, and the notices that they give."""

import posixpath
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, lru_cache

from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.files import steps_below
from looparch_diagram.model.architecture import Unread
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.secrets import credentials_in
from looparch_diagram.model.setup import NO_DIGEST, slow_digest
from looparch_diagram.model.system import System
from looparch_diagram.read.filesystem import FileSystem
from looparch_diagram.read.part import UNREAD_WORKFLOW, Notice, Part
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.read.syntax.tree import Place
from looparch_diagram.sources.workspace import Identity, Workspace
from looparch_diagram.words import digest, quoted


class CheckoutFiles:
    """Reads by paths from the checkout's root, and never leaves it.

    A file that git ignores is not there, since no runner has it. One that cannot be read gives a notice.
    Files that the user named are always read.
    """

    def __init__(self, identity: Identity, workspace: Workspace, files: FileSystem | None = None) -> None:
        self.identity, self.workspace = identity, workspace
        self._files = files or workspace.files
        self._root, self._named_paths = identity.folder, frozenset(identity.only)
        self._real_root = self._files.real(self._root)
        self._sources: dict[str, Source | None] = {}
        self._paths: dict[str, str] = {}
        self._problems: dict[tuple[str, int, str], Notice] = {}

    def paths(self, suffix: str) -> list[str]:
        """The files that were named or, of a whole folder, all with this ending at any depth."""
        if self.identity.only:
            return list(self.identity.only)
        return [path for path in self._all_paths if path.lower().endswith(suffix)]

    @cached_property
    def _all_paths(self) -> list[str]:
        return [path for path in self._files.walk(self._root) if "node_modules" not in path.split("/")]

    def names(self, folder: str) -> list[str]:
        try:
            names = self._files.names(self._root / folder) if self._is_inside(folder) else []
        except LooparchError as error:
            self.report(self._nothing(folder), error.findings[0])
            return []
        return [name for name in names if not self._is_ignored(posixpath.join(folder, name))]

    def read(self, path: str) -> Source | None:
        path = posixpath.normpath(path)
        if path not in self._sources:
            self._sources[path] = self._open(path)
        return self._sources[path]

    def peek(self, path: str) -> Source | None:
        """Reads with no notice, and keeps nothing: for a file that may be anything, such as a program."""
        if path in self._sources:
            return self._sources[path]
        problems = dict(self._problems)
        source = self._open(path)
        self._problems = problems
        return source

    def sift(self, path: str, is_wanted: Callable[[Source], bool]) -> Source | None:
        """Peeks at a file, which counts as an input only if it turns out to be wanted."""
        with self._files.unnoted():
            source = self.peek(path)
        file = self._root / path
        if source and is_wanted(source):
            self._files.files_read[file] = None
            self._files.paths_seen[file.parent] = None  # More may come beside it.
        elif not (source and source.text.strip()):
            self._files.paths_seen[file] = None  # An editor may be saving it, so a preview goes on watching.
        return source

    def text(self, path: str) -> str | None:
        source = self.read(path)
        return source.text if source else None

    def path_of(self, span: Span) -> str:
        return self._paths[span.source.name]

    def place_of(self, span: Span) -> str:
        return f"{self.path_of(span)}:{span.line}"

    @property
    def problems(self) -> list[Notice]:
        return [self._problems[key] for key in sorted(self._problems)]

    def warn(self, span: Span, message: str, hint: str, rule: str = UNREAD_WORKFLOW) -> None:
        """Notes a problem. Under the default rule, it becomes an entry of `unread`."""
        self._problems[span.source.name, span.start, message] = Notice(rule, span, message, hint)

    def report(self, source: Source, finding: Finding) -> None:
        """Notes a parser's error as something that could not be read."""
        start = source.line_span(finding.line)[0] + finding.column - 1 if source.text else 0
        self.warn(Span(source, start, start + 1), finding.message, finding.hint)

    def part(
        self,
        systems: Iterable[System],
        loops: Iterable[Loop],
        spans: Mapping[Place, Span],
        in_a_setup: Callable[[Span], bool] = lambda span: False,
    ) -> Part:
        """What was found here, with the notices so far. Each notice is about the loops of its file.

        `in_a_setup` tells whether a loop's `setup` has the keys of what stands at a span.
        """
        loops, identity = tuple(loops), self.identity
        by_file: dict[str, list[str]] = {}
        for loop in loops:
            by_file.setdefault(spans["loops", loop.id].source.name, []).append(loop.id)
        return Part(
            id=identity.id,
            name=identity.name,
            systems=tuple(systems),
            loops=loops,
            spans={(): Span(self._nothing("."), 0, 0), **spans},
            problems=tuple(
                each._replace(
                    loops=tuple(by_file.get(each.span.source.name, ())), place=self.place_of(each.span)
                )
                for each in self.problems
            ),
            unread=tuple(
                Unread(
                    source=self.place_of(each.span),
                    reason=each.message,
                    repository_id=identity.id,
                    digest=None if in_a_setup(each.span) else _digest_of(each.span.source),
                )
                for each in self.problems
                if each.rule == UNREAD_WORKFLOW
            ),
        )

    def _open(self, path: str) -> Source | None:
        try:
            if not (self._may_open(path) and self._files.is_file(self._root / path)):
                return None
            source = self._named(self._files.open(self._root / path), path)
        except LooparchError as error:
            self.report(self._nothing(path), error.findings[0])
            return None
        self._paths[source.name] = path
        return source

    def _may_open(self, path: str) -> bool:
        if path in self._named_paths:
            return True
        return _is_plain(path) and not self._is_ignored(path) and self._is_inside(path)

    def _named(self, source: Source, path: str) -> Source:
        """The source, under the name that messages should give it."""
        return source

    def _is_ignored(self, path: str) -> bool:
        return self._files.is_ignored(self._root / path, self._root)

    def _is_inside(self, path: str) -> bool:
        steps = steps_below(self._real_root, self._files.real(self._root / path))
        if steps is not None and ".git" not in steps:
            return True
        message = f"{quoted(path)} is a link that leaves the repository, so it was not read"
        self.warn(Span(self._nothing(path), 0, 0), message, "put the file itself in its place")
        return False

    def _nothing(self, path: str) -> Source:
        """Stands for a file that has no text to point into."""
        source = Source(str(self._root / path), "", self._root)
        self._paths[source.name] = path
        return source


@lru_cache(maxsize=1)
def _digest_of(source: Source) -> str:
    text = "\n".join(source.text.splitlines())
    return (slow_digest if credentials_in(text) else digest)(text) if text else NO_DIGEST


def _is_plain(path: str) -> bool:
    """Whether a runner could have this file. Git's own are in no revision, and may hold credentials."""
    is_relative = not path.startswith(("/", "../"))
    return is_relative and path.isprintable() and len(path) < 1000 and ".git" not in path.split("/")
