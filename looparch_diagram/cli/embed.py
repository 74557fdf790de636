"""`looparch embed`"""

from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import click

from looparch_diagram.cli import options, terminal
from looparch_diagram.cli.marker_options import marker_options
from looparch_diagram.cli.render import check_unnamed, report_stale, warn_of_leftovers, write
from looparch_diagram.documents.embedding import Embedding, Host
from looparch_diagram.documents.kinds import syntax_of
from looparch_diagram.documents.markers import Marker, filled, find_markers
from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.files import STANDARD_STREAM, confined, distinct, identity, write_atomically
from looparch_diagram.outputs.builder import OutputBuilder
from looparch_diagram.outputs.fingerprint import HAND_EDITED
from looparch_diagram.outputs.overwriting import check_destinations
from looparch_diagram.outputs.plan import Output, files_read
from looparch_diagram.outputs.request import Request
from looparch_diagram.progress import Progress
from looparch_diagram.read.syntax.source import Source, open_source


class _PlannedMarker(NamedTuple):
    marker: Marker
    embedding: Embedding
    builder: OutputBuilder

    def staleness(self, source: Source) -> list[str]:
        return self.embedding.staleness(self.marker.lines(source), self.marker.margin, self.builder)


class _PlannedPicture(NamedTuple):
    output: Output
    builder: OutputBuilder


class _PlannedDocument(NamedTuple):
    path: Path
    source: Source
    markers: list[_PlannedMarker]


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
        pictures = planner.pictures.values()
        check_destinations([picture.output.path for picture in pictures], [*documents, *planner.inputs])
        if given["check"]:
            failed |= _report(pictures, planner.documents)
        else:
            if not given["force"]:
                check_unnamed(picture.output for picture in pictures)
            for picture in pictures:
                write(picture.output, picture.builder, given["force"])
            for document in planner.documents:
                _fill(document, given["force"])
    click.get_current_context().exit(1 if failed else 0)


class _Planner:
    """Reads markers, and gathers the files that they read and the pictures that they write."""

    def __init__(self, given: dict[str, Any], progress: Progress) -> None:
        self._icons, self._icon_options = given["icons"], options.icon_options(given)
        self._builder = cache(partial(OutputBuilder, progress=progress))
        self._project = cache(options.project_of)
        self.inputs: list[Path] = []
        self.documents: list[_PlannedDocument] = []
        # By the identity of their files.
        self.pictures: dict[object, _PlannedPicture] = {}

    def add(self, path: Path) -> None:
        """Raises if any marker has a mistake. Then none of the document's pictures is planned."""
        source = open_source(path)
        markers, findings = [], list[Finding]()
        pictures = dict(self.pictures)
        for marker in find_markers(source):
            try:
                markers.append(planned := self._planned(marker, source))
                for output in planned.embedding.pictures:
                    _claim(pictures, _PlannedPicture(output, planned.builder))
            except LooparchError as error:
                findings += [source.finding(*marker.opening, "marker", *_explained(error)), *error.findings]
        if findings:
            raise LooparchError(findings=dict.fromkeys(findings))
        if markers:
            self.pictures = pictures
            self.documents.append(_PlannedDocument(path, source, markers))
        else:
            terminal.warning(f"{path} has no looparch marker outside code, so there is nothing to fill")

    def _planned(self, marker: Marker, document: Source) -> _PlannedMarker:
        folder = document.folder
        given = marker_options(marker.arguments, folder)
        self.inputs.append(given["file"])
        project = self._project(given["file"])
        self.inputs += files_read(project)
        request = Request.of(given | {"icons": given["icons"] and self._icons})
        self.inputs += request.files
        host = Host(folder, syntax_of(Path(document.name), marker.comment, given["syntax"]), marker.comment)
        embedding = Embedding.of(project.valid(), given["file"], request, host)
        for output in embedding.pictures:
            confined(str(output.path.absolute()), folder)
        if embedding.pictures:
            warn_of_leftovers(project.valid(), given["file"], request)
        icon_options = self._icon_options._replace(
            offline=self._icon_options.offline or given["offline"],
            cache_folder=given["icons_dir"] or self._icon_options.cache_folder,
        )
        return _PlannedMarker(marker, embedding, self._builder(icon_options))


def _explained(error: LooparchError) -> tuple[str, str]:
    """A message and a fix."""
    if error.findings:
        return "a file that this marker names has errors", "mend those below"
    return error.message, error.hint or "a marker takes a file and the options of `render`"


def _claim(pictures: dict[object, _PlannedPicture], new: _PlannedPicture) -> None:
    """Markers may share a file if they draw the same."""
    first = pictures.setdefault(identity(new.output.path), new)
    if first is not new and first.builder.fingerprint(first.output) != new.builder.fingerprint(new.output):
        raise LooparchError(
            f"a different picture goes to {new.output.path} already", hint="choose another path"
        )


def _report(pictures: Iterable[_PlannedPicture], documents: Iterable[_PlannedDocument]) -> bool:
    """Returns whether anything is stale."""
    checked = [(str(output.path), builder.staleness(output)) for output, builder in pictures]
    for _, source, markers in documents:
        for planned in markers:
            line = source.line_at(planned.marker.opening[0])
            checked.append((f"{source.name}:{line}", planned.staleness(source)))
    return report_stale(checked)


def _fill(document: _PlannedDocument, force: bool) -> None:
    path, source, markers = document
    checked = [(planned, planned.staleness(source)) for planned in markers]
    stale = [(planned, reasons) for planned, reasons in checked if force or reasons]
    if not stale:
        terminal.note(f"{path} is up to date")
        return
    for planned, reasons in stale:
        place = f"{source.name}:{source.line_at(planned.marker.opening[0])}"
        if HAND_EDITED in reasons:
            terminal.warning(
                f"{place}: text that looparch did not write is replaced; keep yours outside the markers"
            )
        for problem in planned.embedding.site_problems():
            terminal.warning(f"{place}: {problem}")
    contents = [(planned.marker, planned.embedding.lines(planned.builder)) for planned, _ in stale]
    text = filled(source, contents)
    write_atomically(path, source.encoded(text), replacing=source.encoded(source.text))
    terminal.note(f"Wrote {path}")
