"""Draws an input again and again, and knows what it depends on."""

import glob
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from looparch_diagram.analysis.selection import Selector
from looparch_diagram.checks.lint import with_warnings
from looparch_diagram.errors import LooparchError, UsageError
from looparch_diagram.files import STANDARD_STREAM, system_failure
from looparch_diagram.icons.cache import cache_folders
from looparch_diagram.icons.icon import IconOptions
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.outputs.builder import OutputBuilder
from looparch_diagram.outputs.pinning import Pinner
from looparch_diagram.outputs.plan import Output, files_read, plan
from looparch_diagram.outputs.request import Request
from looparch_diagram.preview.arranger import Arranger
from looparch_diagram.preview.watcher import Watcher
from looparch_diagram.project.pins import layout_path
from looparch_diagram.project.reader import read_project
from looparch_diagram.read.filesystem import Disk
from looparch_diagram.renderers.html import Arranging, explorer_page


class Follower:
    def __init__(self, source: Path, options: Mapping[str, Any], icon_options: IconOptions) -> None:
        """Raises `LooparchError` if the options are wrong."""
        self._source, self._options, self._icon_options = source, options, icon_options
        self._named_files = [source, *Request.of(options).files]
        self._arranger: Arranger | None = None
        self._working_folder = Path.cwd()
        self._watcher = Watcher(self._named_files)

    def wait_for_change(self, is_interrupted: Callable[[], bool]) -> None:
        self._watcher.wait_for_change(is_interrupted)

    def page(self, command: str | None = None) -> str:
        """The live explorer of the input as it is now, after the `command` of one of its buttons.

        Raises `LooparchError` if it cannot be drawn.
        """
        self._watcher.note_states()
        # Git may have removed the folder and made it anew, which leaves a process in the old one.
        with suppress(OSError):
            os.chdir(self._working_folder)
        try:
            return self._page(self._output(self._read()), command)
        except OSError as error:
            raise system_failure(error) from error

    def _page(self, output: Output, command: str | None) -> str:
        whole, drawing = output.view.whole, OutputBuilder(self._icon_options).drawing(output)
        if not (flow := drawing.sheet.pictures.get("flow")):
            return explorer_page(drawing, Arranging())
        filters, path = Selector(whole).filters(output.selection), layout_path(self._source, whole)
        pinner = Pinner(output.view, filters, drawing.showing(flow, "flow"), path)
        self._arranger = arranger = self._arranger or Arranger(pinner)
        arranger.follow(pinner)
        if command:
            {"keep": arranger.keep, "rearrange": arranger.rearrange}[command]()
        return explorer_page(drawing._replace(pinned=arranger.pins), arranger.arranging)

    def _read(self) -> Architecture:
        disk = Disk()
        try:
            project = read_project(self._source, disk)
        except LooparchError:
            # The cure may be in any file that was reached, or in one of the last good reading.
            self._watcher.add([*disk.files_read, *disk.paths_seen])
            raise
        icons = self._cached_icons(project.architecture.folder)
        self._watcher.watch([*self._named_files, *files_read(project), *disk.paths_seen, *icons])
        return with_warnings(project)

    def _cached_icons(self, folder: Path) -> Iterator[Path]:
        chosen = self._icon_options.cache_folder
        for cache in [chosen] if chosen else cache_folders(folder):
            yield cache
            yield from (cache / name for name in glob.glob("*", root_dir=cache))  # noqa: PTH207 (never raises)

    def _output(self, architecture: Architecture) -> Output:
        try:
            (output,) = plan(architecture, STANDARD_STREAM, Request.of(self._options))
        except UsageError as error:
            if "--each" not in error.hint:
                raise
            hint = "start the preview with `--focus ID`, or without `--view card`"
            raise UsageError(error.message, hint=hint) from error
        if output.style.view != "card":
            # The view that was chosen for the input stays, though the input grows or shrinks.
            self._options = {**self._options, "view": output.style.view, "group": output.style.group}
        return output
