"""A repository's files, read without leaving it, and the warnings that they give."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager

from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.model.architecture import Unread
from looparch_diagram.read.filesystem import FileSystem
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.read.syntax.yaml_tree import parse_yaml
from looparch_diagram.sources.github.identity import Identity
from looparch_diagram.sources.github.rules import UNREAD_WORKFLOW
from looparch_diagram.sources.github.syntax.evaluation import TooLargeError
from looparch_diagram.sources.github.syntax.values import Value
from looparch_diagram.sources.repository import WorkflowProblem
from looparch_diagram.words import quoted

WORKFLOWS = ".github/workflows"


class Folder:
    """Paths count from the repository's root. A file that cannot be read is a warning, and is not there."""

    def __init__(self, identity: Identity, files: FileSystem) -> None:
        self.identity = identity
        self._files = files
        self._root = identity.folder
        self._real_root = files.real(self._root)
        self._sources: dict[str, Source | None] = {}
        self._trees: dict[tuple[Source, int | None], Value | None] = {}
        self._paths: dict[str, str] = {}
        self._problems: dict[tuple[str, int, str], WorkflowProblem] = {}

    @property
    def problems(self) -> list[WorkflowProblem]:
        return [self._problems[key] for key in sorted(self._problems)]

    @property
    def unread(self) -> tuple[Unread, ...]:
        return tuple(
            Unread(source=self.place_of(each.span), reason=each.message, repository_id=self.identity.id)
            for each in self.problems
            if each.rule == UNREAD_WORKFLOW
        )

    def warn(self, span: Span, message: str, hint: str, rule: str = UNREAD_WORKFLOW) -> None:
        self._problems[span.source.name, span.start, message] = WorkflowProblem(rule, span, message, hint)

    def path_of(self, span: Span) -> str:
        return self._paths[span.source.name]

    def place_of(self, span: Span) -> str:
        return f"{self.path_of(span)}:{span.line}"

    def names(self, folder: str) -> list[str]:
        try:
            return self._files.names(self._root / folder) if self._is_inside(folder) else []
        except LooparchError as error:
            self._report(self._nothing(folder), error.findings[0])
            return []

    def read(self, path: str) -> Source | None:
        path = posixpath.normpath(path)
        if path not in self._sources:
            self._sources[path] = self._open(path)
        return self._sources[path]

    def peek(self, path: str) -> Source | None:
        """With no warning, for a file that need not be text, such as a program."""
        if path not in self._sources and _is_plain(path) and self._files.is_file(self._root / path):
            problems = dict(self._problems)
            if source := self._open(path):
                self._sources[path] = source
            self._problems = problems
        return self._sources.get(path)

    def text(self, path: str) -> str | None:
        source = self.read(path)
        return source.text if source else None

    def yaml(self, path: str) -> Value | None:
        source = self.read(path)
        return self.parse(source) if source else None

    def parse(self, source: Source, end: int | None = None) -> Value | None:
        """The YAML that stands before `end`."""
        if (source, end) not in self._trees:
            self._trees[source, end] = self._parse(source, end)
        return self._trees[source, end]

    def _parse(self, source: Source, end: int | None) -> Value | None:
        try:
            tree = parse_yaml(Source(source.name, source.text[:end], source.folder))
        except LooparchError as error:
            self._report(source, error.findings[0])
            return None
        for finding in tree.findings:
            self._report(source, finding)
        return Value.root(source, tree.root)

    @contextmanager
    def within_limits(self, span: Span) -> Iterator[None]:
        """Gives up on one workflow that grows without bounds, so that the others are still read."""
        try:
            yield
        except (TooLargeError, RecursionError):
            message = "this is too large or too deeply nested to read, with its calls and values written out"
            self.warn(span, message, "use fewer levels of calls, or shorter values")

    def _open(self, path: str) -> Source | None:
        if not (_is_plain(path) and self._is_inside(path) and self._files.is_file(self._root / path)):
            return None
        try:
            source = self._files.open(self._root / path)
        except LooparchError as error:
            self._report(self._nothing(path), error.findings[0])
            return None
        self._paths[source.name] = path
        return source

    def _is_inside(self, path: str) -> bool:
        real = self._files.real(self._root / path)
        if real.is_relative_to(self._real_root) and not real.is_relative_to(self._real_root / ".git"):
            return True
        message = f"{quoted(path)} is a link that leaves the repository, so it was not read"
        self.warn(Span(self._nothing(path), 0, 0), message, "put the file itself in its place")
        return False

    def _nothing(self, path: str) -> Source:
        """Stands for a file that has no text to point into."""
        source = Source(str(self._root / path), "", self._root)
        self._paths[source.name] = path
        return source

    def _report(self, source: Source, finding: Finding) -> None:
        start = source.line_span(finding.line)[0] + finding.column - 1 if source.text else 0
        self.warn(Span(source, start, start + 1), finding.message, finding.hint)


def _is_plain(path: str) -> bool:
    """Git's own files are not part of a revision, and may hold credentials."""
    is_relative = not path.startswith(("/", "../"))
    return is_relative and path.isprintable() and len(path) < 1000 and ".git" not in path.split("/")
