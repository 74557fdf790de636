"""`looparch embed`"""

from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import click

from looparch_diagram.cli import options, terminal
from looparch_diagram.cli.marker_options import marker_options
from looparch_diagram.cli.render import warn_of_unread
from looparch_diagram.cli.writing import OutputFiles, report_stale
from looparch_diagram.documents.embedding import Embedding, HostDocument
from looparch_diagram.documents.markers import Marker, filled, find_markers
from looparch_diagram.documents.sites import syntax_of
from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.files import STANDARD_STREAM, confined, distinct, identity, write_atomically
from looparch_diagram.outputs.builder import OutputBuilder
from looparch_diagram.outputs.clones import disk_where, known_as, recorded_in
from looparch_diagram.outputs.overwriting import check_destinations, keep_unknown_rows, remember_rows
from looparch_diagram.outputs.plan import Output, files_read, leftovers
from looparch_diagram.outputs.request import Request
from looparch_diagram.outputs.stamps import Stamp, Stored
from looparch_diagram.progress import Progress
from looparch_diagram.project.reader import Project
from looparch_diagram.read.syntax.source import Source, open_source


class _PlannedMarker(NamedTuple):
    """A marker, with what it should hold and what it holds now."""

    marker: Marker
    embedding: Embedding
    builder: OutputBuilder
    # Its document and line.
    place: str
    stored: Stored

    def staleness(self) -> list[str]:
        return self.stored.staleness(self.embedding.wanted(self.builder))


class _PlannedDocument(NamedTuple):
    """A document whose markers have no mistake."""

    path: Path
    source: Source
    markers: list[_PlannedMarker]


# By the identity of their files.
_Pictures = dict[object, tuple[Output, OutputBuilder]]


@click.command("embed")
@click.argument("documents", metavar="DOC...", nargs=-1, required=True, type=options.PATH)
@options.freshness
@options.icons
def command(documents: tuple[Path, ...], **given: Any) -> None:
    """Fill the space between markers in a document with a diagram, a picture or a table.

    \b
        <!-- looparch: acme.looparch.yaml --focus jira -->
        <!-- /looparch -->

    In MDX they stand between {/* and */}, and in reStructuredText after two dots.
    A marker takes the options of `render`, with paths from its document.
    """
    if STANDARD_STREAM in documents:
        raise click.UsageError("a document is changed in place, so it cannot be standard input")
    with terminal.progress() as progress:
        planner = _Planner(given, progress)
        failed = False
        for path in distinct(documents):
            try:
                planner.add(path)
            except LooparchError as error:
                terminal.failure(error)
                failed = True
        pictures = list(planner.pictures.values())
        check_destinations([output.path for output, _ in pictures], [*documents, *planner.inputs])
        files = OutputFiles(pictures, planner.left_over)
        for doubt in planner.doubts:
            (terminal.error if given["check"] else terminal.warning)(doubt)
        if given["check"]:
            markers = (marker for document in planner.documents for marker in document.markers)
            failed |= report_stale(
                [*files.staleness(), *((each.place, each.staleness()) for each in markers)]
            )
            failed |= bool(planner.doubts)
        else:
            files.write(given["force"])
            for document in planner.documents:
                _fill(document, given["force"])
    click.get_current_context().exit(1 if failed else 0)


class _Planner:
    """Reads markers, and gathers the files that they read and the pictures that they write."""

    def __init__(self, given: dict[str, Any], progress: Progress) -> None:
        self._icons, self._icon_options = given["icons"], options.icon_options(given)
        self._builder = cache(partial(OutputBuilder, progress=progress))
        self._is_forced, self._only_checks = given["force"], given["check"]
        self._project = cache(lambda path, root, name: options.project_of(path, disk_where(root, name)))
        self._projects_seen: set[Project] = set()
        self.inputs: list[Path] = []
        self.documents: list[_PlannedDocument] = []
        self.pictures: _Pictures = {}
        self.left_over: list[Stored] = []
        self.doubts: list[str] = []

    def add(self, path: Path) -> None:
        """Plans a document. If any marker has a mistake, it raises and plans nothing of it."""
        source = open_source(path)
        found, doubts = find_markers(source)
        stamps = (Stamp.found_in(source.text[slice(*marker.body)]) for marker in found)
        names = (recorded_in(path, stamp) for stamp in stamps)
        recorded = None if self._is_forced else next(filter(None, names), None)
        markers, findings = [], list[Finding]()
        pictures, left_over = dict(self.pictures), list[Stored]()
        for marker in found:
            try:
                markers.append(planned := self._planned(marker, source, recorded, left_over))
                for output in planned.embedding.pictures:
                    _claim(pictures, output, planned.builder)
            except LooparchError as error:
                findings += [source.finding(*marker.opening, "marker", *_explained(error)), *error.findings]
        if findings:
            raise LooparchError(findings=dict.fromkeys(findings))
        self.pictures = pictures
        self.left_over += left_over
        self.doubts += doubts
        if markers:
            self.documents.append(_PlannedDocument(path, source, markers))
        elif not doubts:
            terminal.warning(f"{path} has no looparch marker outside code, so there is nothing to fill")

    def _planned(
        self, marker: Marker, document: Source, recorded: str | None, left_over: list[Stored]
    ) -> _PlannedMarker:
        path, folder = Path(document.name), document.folder
        given = marker_options(marker.arguments, folder)
        self.inputs.append(given["file"])
        project = self._project(given["file"], folder, recorded)
        if project not in self._projects_seen:
            self._projects_seen.add(project)
            warn_of_unread(project.architecture)
        self.inputs += files_read(project)
        request = Request.of(
            given | {"icons": given["icons"] and self._icons, "known_as": known_as(project, folder)}
        )
        self.inputs += request.files
        host = HostDocument(path, syntax_of(path, marker.comment, given["syntax"]), marker.comment)
        embedding = Embedding.of(project.valid(), given["file"], request, host)
        for output in embedding.pictures:
            confined(str(output.path.absolute()), folder)
        if embedding.pictures:
            left_over += leftovers(project.valid(), given["file"], request)
        icon_options = self._icon_options._replace(
            offline=self._icon_options.offline or given["offline"],
            cache_folder=given["icons_dir"] or self._icon_options.cache_folder,
        )
        stored = embedding.stored(marker.lines(document), marker.margin)
        if stored.is_edited and not (self._is_forced or self._only_checks):
            raise LooparchError(
                "this marker holds text that looparch did not write, so the document stays as it is",
                hint="move your text outside the markers, or replace it with `--force`",
            )
        place = f"{path}:{document.line_at(marker.opening[0])}"
        return _PlannedMarker(marker, embedding, self._builder(icon_options), place, stored)


def _explained(error: LooparchError) -> tuple[str, str]:
    """A message and a fix."""
    if error.findings:
        return "a file that this marker names has errors", "mend those below"
    return error.message, error.hint or "a marker takes a file and the options of `render`"


def _claim(pictures: _Pictures, output: Output, builder: OutputBuilder) -> None:
    """Adds a picture. Markers may share its file if they draw the same."""
    first, its_builder = pictures.setdefault(identity(output.path), (output, builder))
    if first is not output and its_builder.fingerprint(first) != builder.fingerprint(output):
        raise LooparchError(f"a different picture goes to {output.path} already", hint="choose another path")


def _fill(document: _PlannedDocument, force: bool) -> None:
    path, source, markers = document
    stale = [each for each in markers if force or each.staleness()]
    for each in stale:
        for problem in each.embedding.site_problems():
            terminal.warning(f"{each.place}: {problem}")
    contents = {each.marker: each.embedding.lines(each.builder) for each in stale}
    if stale:
        keep_unknown_rows(path, [] if force else [each.stored for each in stale])
        text = filled(source, list(contents.items()))
        write_atomically(path, source.encoded(text), replacing=source.encoded(source.text))
    terminal.note(f"Wrote {path}" if stale else f"{path} is up to date")
    fresh = (
        each.embedding.stored(contents[each.marker], "") if each.marker in contents else each.stored
        for each in markers
    )
    remember_rows(path, fresh)
