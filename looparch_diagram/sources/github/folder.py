"""A repository's files as YAML, and those of the repositories that it calls."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from looparch_diagram.errors import LooparchError
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.read.syntax.yaml_tree import parse_yaml
from looparch_diagram.sources.files import CheckoutFiles
from looparch_diagram.sources.github.syntax.evaluation import TooLargeError
from looparch_diagram.sources.github.syntax.values import Value
from looparch_diagram.sources.workspace import Callee, Identity, Workspace

WORKFLOWS = ".github/workflows"


class Folder(CheckoutFiles):
    """A repository that runs workflows or, with a `callee`, one whose files another calls."""

    def __init__(self, identity: Identity, workspace: Workspace, callee: Callee | None = None) -> None:
        super().__init__(identity, workspace, callee.files if callee else None)
        self.callee = callee
        self._trees: dict[tuple[Source, int | None], Value | None] = {}
        # By a called file's name in messages: its repository, and OWNER/NAME/PATH.
        self._called: dict[str, tuple[Identity, str]] = workspace.cache.setdefault(Folder, {})

    def at(self, slug: str, ref: str) -> "Folder | None":
        """The repository that `uses: OWNER/NAME/…@REF` names. Its callers share it, so it is read once."""
        if not (callee := self.workspace.callee(slug, ref, self.identity)):
            return None
        if callee not in self.workspace.cache:
            self.workspace.cache[callee] = Folder(callee.identity, self.workspace, callee)
        folder: Folder = self.workspace.cache[callee]
        return folder

    def path_of(self, span: Span) -> str:
        """The path from this repository's root or, for a file of another, OWNER/NAME/PATH."""
        if span.source.name in self._paths:
            return super().path_of(span)
        identity, path = self._called[span.source.name]
        return path if identity == self.identity else f"{identity.slug or identity.name}/{path}"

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
            self.report(source, error.findings[0])
            return None
        for finding in tree.findings:
            self.report(source, finding)
        return Value.root(source, tree.root)

    @contextmanager
    def within_limits(self, span: Span) -> Iterator[None]:
        """Gives up on one workflow that grows without bounds, so that the others are still read."""
        try:
            yield
        except (TooLargeError, RecursionError) as error:
            message = "this is too large or too deeply nested to read, with its calls and values written out"
            if isinstance(error, TooLargeError) and error.args:
                message = f"this is too large to read: it has more than {error}"
            self.warn(span, message, "split it, or use fewer levels of calls or shorter values")

    def _named(self, source: Source, path: str) -> Source:
        if self.callee:
            # A revision's own name for it would not say which repository it is in.
            if self.callee.files is not self.workspace.files:
                source = replace(source, name=f"{self._root / path}@{source.name.partition(':')[0]}")
            self._called[source.name] = self.identity, path
        return source
