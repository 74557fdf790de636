"""`--picture`, with which `diff` and `exposure` draw the part that they report on."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from looparch_diagram.analysis.selection import Selection
from looparch_diagram.analysis.view import View
from looparch_diagram.cli import options, terminal
from looparch_diagram.errors import UsageError
from looparch_diagram.files import existing_content, write_atomically
from looparch_diagram.outputs.builder import OutputBuilder
from looparch_diagram.outputs.overwriting import check_destinations
from looparch_diagram.outputs.plan import Output, files_read
from looparch_diagram.outputs.stamps import stored_file
from looparch_diagram.project.reader import Project
from looparch_diagram.renderers import FORMATS, format_with_suffix
from looparch_diagram.renderers.drawing import Style


def write_picture(part: View, path: Path, projects: Sequence[Project], given: Mapping[str, Any]) -> None:
    """Draws `part` over no file of the `projects`. `given` holds the theme and the options for icons."""
    name = format_with_suffix(path.suffix)
    if name is None or FORMATS[name].content not in ("picture", "mermaid"):
        raise UsageError("`--picture` writes a file that ends in .svg, .png or .mmd")
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        raise UsageError(f"{path} is a folder", hint="name a file")
    check_destinations([path], [file for project in projects for file in files_read(project)])
    replaced = existing_content(path)
    if stored_file(path, name, replaced).is_edited:
        raise UsageError(f"{path} is not as looparch wrote it, so it stays", hint="choose another path")
    style = Style(theme=given["theme"], descriptions=False, icons=given["icons"])
    output = Output(path, name, part, Selection(), style)
    with terminal.progress() as progress:
        write_atomically(path, OutputBuilder(options.icon_options(given), progress).stamped(output), replaced)
    terminal.note(f"Wrote {path}")
