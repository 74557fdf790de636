"""`looparch icons`"""

from pathlib import Path
from typing import Any

import click

from looparch_diagram.cli import options, terminal
from looparch_diagram.errors import LooparchError
from looparch_diagram.icons.refresh import fill_cache
from looparch_diagram.words import printable


@click.command("icons")
@options.files
@click.option(
    "--refresh", is_flag=True, help="Fetch again the icons that are cached. A failure keeps the old one."
)
@options.icons
def command(files: tuple[Path, ...], refresh: bool, **given: Any) -> None:
    """Fill the icon cache, and say where each host's icon stands."""
    failed = False
    for path in dict.fromkeys(files):
        try:
            architecture = options.project_of(path).valid()
        except LooparchError as error:
            terminal.failure(error)
            failed = True
            continue
        systems = architecture.systems if given["icons"] else ()
        with terminal.progress() as progress:
            results = fill_cache(systems, architecture.folder, options.icon_options(given), refresh, progress)
        width = max((len(result.host) for result in results), default=0)
        for result in results:
            line = f"{result.state:8} {result.host:{width}}  {result.detail} ({', '.join(result.systems)})"
            terminal.say(printable(line))
        if not results:
            terminal.note(f"{path} needs no favicon.")
    click.get_current_context().exit(1 if failed else 0)
