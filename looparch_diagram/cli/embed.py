"""`looparch embed`"""

from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import click

from looparch_diagram.cli import options, terminal
from looparch_diagram.cli.marker_options import marker_options
from looparch_diagram.cli.render import check_unnamed, report_stale, warn_of_leftovers, write
from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.files import STANDARD_STREAM, confined, write_atomically
from looparch_diagram.outputs.builder import OutputBuilder
from looparch_diagram.outputs.documents import syntax_of
from looparch_diagram.outputs.embedding import Embedding, Host
from looparch_diagram.outputs.markers import Marker, filled, find_markers
from looparch_diagram.outputs.overwriting import check_destinations, identity
from looparch_diagram.outputs.plan import Output, files_read
from looparch_diagram.outputs.request import Request
from looparch_diagram.progress import Progress
from looparch_diagram.readers.syntax.source import Source, open_source


class _Slot(NamedTuple):
    marker: Marker
    embedding: Embedding
    builder: OutputBuilder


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
    failed = False
    with terminal.progress() as progress:
        planner = _Planner(given, progress)
        planned = {}
        seen = set()
        for path in documents:
            if identity(path) in seen:  # Filled under its other name, it would seem to have been edited.
                continue
            seen.add(identity(path))
            try:
                source = open_source(path)
                planned[path] = (source, planner.slots(source))
                if not planned[path][1]:
                    terminal.warning(
                        f"{path} has no looparch marker outside code, so there is nothing to fill"
                    )
            except LooparchError as error:
                terminal.failure(error)
                failed = True
        check_destinations(
            [output.path for output, _ in planner.pictures.values()], [*documents, *planner.inputs]
        )
        if given["check"]:
            checked = [
                (str(output.path), builder.staleness(output)) for output, builder in planner.pictures.values()
            ]
            for source, slots in planned.values():
                checked += [(_where(source, slot.marker), _staleness(source, slot)) for slot in slots]
            failed |= report_stale(checked)
        else:
            if not given["force"]:
                check_unnamed(output for output, _ in planner.pictures.values())
            for output, builder in planner.pictures.values():
                write(output, builder, given["force"])
            for path, (source, slots) in planned.items():
                _fill(path, source, slots, given["force"])
    click.get_current_context().exit(1 if failed else 0)


class _Planner:
    """Reads markers, and gathers the files that they read and the pictures that they write."""

    def __init__(self, given: dict[str, Any], progress: Progress) -> None:
        self._icons, self._icon_options = given["icons"], options.icon_options(given)
        self._builder = cache(partial(OutputBuilder, progress=progress))
        self._project = cache(options.project_of)
        self.inputs: list[Path] = []
        self.pictures: dict[object, tuple[Output, OutputBuilder]] = {}

    def slots(self, source: Source) -> list[_Slot]:
        slots, findings = [], list[Finding]()
        pictures = dict(self.pictures)
        for marker in find_markers(source):
            try:
                slots.append(slot := self._slot(marker, source))
                for output in slot.embedding.pictures:
                    first, builder = pictures.setdefault(identity(output.path), (output, slot.builder))
                    if first is not output and builder.fingerprint(first) != slot.builder.fingerprint(output):
                        raise LooparchError(
                            f"a different picture goes to {output.path} already", hint="choose another path"
                        )
            except LooparchError as error:
                findings += [source.finding(*marker.opening, "marker", *_explained(error)), *error.findings]
        if findings:
            raise LooparchError(findings=dict.fromkeys(findings))
        self.pictures = pictures
        return slots

    def _slot(self, marker: Marker, document: Source) -> _Slot:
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
        return _Slot(marker, embedding, self._builder(icon_options))


def _explained(error: LooparchError) -> tuple[str, str]:
    """A message and a fix."""
    if error.findings:
        return "a file that this marker names has errors", "mend those below"
    return error.message, error.hint or "a marker takes a file and the options of `render`"


def _where(source: Source, marker: Marker) -> str:
    return f"{source.name}:{source.line_at(marker.opening[0])}"


def _staleness(source: Source, slot: _Slot) -> list[str]:
    return slot.embedding.staleness(slot.marker.lines(source), slot.marker.margin, slot.builder)


def _fill(path: Path, source: Source, slots: list[_Slot], force: bool) -> None:
    stale = [slot for slot in slots if force or _staleness(source, slot)]
    if not stale:
        if slots:
            terminal.note(f"{path} is up to date")
        return
    text = filled(source, [(slot.marker, slot.embedding.lines(slot.builder)) for slot in stale])
    write_atomically(path, source.encoded(text), replacing=source.encoded(source.text))
    terminal.note(f"Wrote {path}")
