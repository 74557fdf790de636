"""`looparch preview`"""

import os
import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

import click

from looparch_diagram.cli import options, terminal
from looparch_diagram.errors import LooparchError, UsageError
from looparch_diagram.files import STANDARD_STREAM
from looparch_diagram.preview.follower import Follower
from looparch_diagram.preview.server import PreviewServer
from looparch_diagram.read.syntax.source import open_source
from looparch_diagram.renderers.html import waiting_page

_USUAL_PORT = 8417


@click.command("preview")
@options.file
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
    """Show the explorer of a file or a repository, and redraw it on every save. Ctrl-C ends it."""
    if file == STANDARD_STREAM:
        raise UsageError("a preview follows a file, not standard input")
    if not os.path.exists(file):  # noqa: PTH110 (never raises)
        open_source(file)  # Says what is wrong with the path.
    follower = Follower(file, given | {"format": "html"}, options.icon_options(given))
    with suppress(KeyboardInterrupt), _server(port, waiting_page(file.absolute().name)) as server:
        _redraw(follower, server)
        Thread(target=server.serve_forever, daemon=True).start()
        terminal.say(f"Previewing at {server.url} (Ctrl-C ends it)")
        if not no_open:
            # A browser that runs in the terminal would not return.
            Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
        try:
            while True:
                follower.wait_for_change(lambda: bool(server.commands))
                _redraw(follower, server)
        finally:
            server.shutdown()


def _server(port: int, first_page: str) -> PreviewServer:
    try:
        return PreviewServer(port, first_page)
    except OSError as error:
        terminal.note(f"Port {port} cannot be used ({error.strerror}), so another is taken.")
        return PreviewServer(0, first_page)


def _redraw(follower: Follower, server: PreviewServer) -> None:
    try:
        server.show(follower.page(server.commands.popleft() if server.commands else None))
    except LooparchError as error:
        terminal.failure(error)
        server.show_failure(error)
