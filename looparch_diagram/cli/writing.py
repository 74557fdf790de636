"""Writes, removes and checks the files that commands make, and says what was done."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from looparch_diagram.analysis.selection import Selection
from looparch_diagram.analysis.view import View
from looparch_diagram.cli import options, terminal
from looparch_diagram.errors import UsageError
from looparch_diagram.files import STANDARD_STREAM, existing_content, identity, is_stream, write_atomically
from looparch_diagram.outputs.builder import OutputBuilder
from looparch_diagram.outputs.overwriting import (
    check_destinations,
    check_replaceable,
    keep_unknown_rows,
    remember_rows,
)
from looparch_diagram.outputs.plan import Output, files_read
from looparch_diagram.outputs.stamps import HAND_EDITED, NOT_OURS, Stored, read_stored, stored_file
from looparch_diagram.progress import Progress, silent
from looparch_diagram.project.reader import Project
from looparch_diagram.renderers import FORMATS, format_with_suffix
from looparch_diagram.renderers.drawing import Style


class OutputFiles:
    """The files that one run writes, removes or checks."""

    def __init__(self, outputs: list[tuple[Output, OutputBuilder]], left_over: Iterable[Stored]) -> None:
        self._outputs = outputs
        planned = {identity(output.path) for output, _ in outputs}
        by_path = {stored.path: stored for stored in left_over}
        self._left_over = [stored for path, stored in by_path.items() if identity(path) not in planned]

    def staleness(self) -> list[tuple[str, list[str]]]:
        checked = [(str(output.path), _staleness(output, builder)) for output, builder in self._outputs]
        for stored in self._left_over:
            edits = [HAND_EDITED] if stored.is_edited else []
            checked.append((str(stored.path), ["it is left over, since what it shows is gone", *edits]))
        return checked

    def write(self, force: bool, progress: Progress = silent) -> None:
        """Writes what is stale and removes what is left over, or does nothing if any file must stay."""
        replaced = (read_stored(output.path, output.format) for output, _ in self._outputs)
        for stored in (*replaced, *self._left_over):
            check_replaceable(stored, force)
        for done, (output, builder) in enumerate(self._outputs):
            progress("Drawing", done, len(self._outputs))
            _write(output, builder, force)
        for stored in self._left_over:
            keep_unknown_rows(stored.path, [stored] if stored.comparison.outline else [])
            stored.path.unlink()
            terminal.note(f"Removed {stored.path}, since what it shows is gone")


def _staleness(output: Output, builder: OutputBuilder) -> list[str]:
    if not output.path.is_file():
        return ["it is missing"]
    return read_stored(output.path, output.format).staleness(builder.wanted(output))


def _write(output: Output, builder: OutputBuilder, force: bool) -> None:
    path = output.path
    if path == STANDARD_STREAM:
        return terminal.result(builder.body(output))
    if force or _staleness(output, builder):
        # It may have been saved while earlier outputs were drawn.
        replaced = existing_content(path)
        check_replaceable(stored := stored_file(path, output.format, replaced), force)
        content = builder.stamped(output)
        keep_unknown_rows(path, [] if force else [stored])
        write_atomically(path, content, replaced)
        terminal.note(f"Wrote {path}")
    else:
        content = existing_content(path)
        terminal.note(f"{path} is up to date")
    fresh = [] if is_stream(path) else [stored_file(path, output.format, content)]
    return remember_rows(path, fresh, output.input_digest)


def report_stale(checked: list[tuple[str, list[str]]], has_force: bool = True) -> bool:
    """Says what is stale, why, and what mends it; and returns whether anything is."""
    for where, causes in checked:
        if causes:
            terminal.error(f"{where} is out of date: {'; '.join(causes)}")
        else:
            terminal.note(f"{where} is up to date")
    is_stale = any(causes for _, causes in checked)
    if is_stale:
        is_edited = has_force and any({HAND_EDITED, NOT_OURS} & {*causes} for _, causes in checked)
        aim, flag = ("mend it and drop the edits", " --force") if is_edited else ("mend it", "")
        terminal.note(f"To {aim}, run: {terminal.same_command_without('--check')}{flag}")
    return is_stale


def write_picture(part: View, path: Path, projects: Sequence[Project], given: Mapping[str, Any]) -> None:
    """`--picture`: draws the part that a command reports on, over no file of the `projects`."""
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
