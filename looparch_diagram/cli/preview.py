"""`looparch preview`"""

import os
import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

import click

from looparch_diagram.analysis.view import View
from looparch_diagram.checks.lint import with_warnings
from looparch_diagram.cli import options, terminal
from looparch_diagram.errors import LooparchError, UsageError
from looparch_diagram.files import STANDARD_STREAM
from looparch_diagram.icons.icon import IconOptions
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.outputs.builder import OutputBuilder
from looparch_diagram.outputs.plan import files_read, plan
from looparch_diagram.outputs.request import Request
from looparch_diagram.preview.server import PreviewServer
from looparch_diagram.preview.watcher import Watcher
from looparch_diagram.readers.syntax.source import open_source
from looparch_diagram.renderers.drawing import Drawing, Style
from looparch_diagram.renderers.html import explorer_page

_USUAL_PORT = 8417


@click.command("preview")
@click.argument("file", type=options.PATH)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=_USUAL_PORT,
    metavar="N",
    help=f"The port (default {_USUAL_PORT}). If it is busy, a free one is taken.",
)
@click.option("--no-open", is_flag=True, help="Do not open the browser.")
@options.view
@options.icons
def command(file: Path, port: int, no_open: bool, **given: Any) -> None:
    """Show the explorer in a browser, and redraw it on every save. Ctrl-C ends it."""
    if file == STANDARD_STREAM:
        raise UsageError("a preview follows a file, not standard input")
    if not os.path.exists(file):  # noqa: PTH110 (never raises)
        open_source(file)  # Says what is wrong with the path.
    request = Request.of(given | {"format": "html"})
    with suppress(KeyboardInterrupt), _server(port) as server:
        follower = _Follower(file, request, options.icon_options(given), server)
        follower.redraw()
        Thread(target=server.serve_forever, daemon=True).start()
        terminal.say(f"Previewing at {server.url} (Ctrl-C ends it)")
        if not no_open:
            # A browser that runs in the terminal would not return.
            Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
        try:
            follower.follow()
        finally:
            server.shutdown()


def _server(port: int) -> PreviewServer:
    try:
        return PreviewServer(port)
    except OSError as error:
        terminal.note(f"Port {port} cannot be used ({error.strerror}), so another is taken.")
        return PreviewServer(0)


class _Follower:
    """Redraws whenever an input changes."""

    def __init__(
        self, file: Path, request: Request, icon_options: IconOptions, server: PreviewServer
    ) -> None:
        self._file, self._request, self._icon_options, self._server = file, request, icon_options, server
        self._watcher = Watcher([file])

    def follow(self) -> None:
        while True:
            self._watcher.wait_for_change()
            self.redraw()

    def redraw(self) -> None:
        self._watcher.note_states()
        try:
            project = options.project_of(self._file)
            self._watcher.watch([*files_read(project), *project.files.paths_seen])
            (output,) = plan(with_warnings(project), STANDARD_STREAM, self._request)
            self._server.show(explorer_page(OutputBuilder(self._icon_options).drawing(output), is_live=True))
        except LooparchError as error:
            terminal.failure(error)
            self._server.show(
                None if self._server.page else self._blank_page(), terminal.plain_failure(error)
            )

    def _blank_page(self) -> str:
        nothing = Architecture(id="preview", name=self._file.name, systems=(), loops=())
        return explorer_page(Drawing(View(nothing, (), (), ()), Style()), is_live=True)
