"""What the user asked to have drawn, from the command line, a marker or the API."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from math import inf
from pathlib import Path
from typing import Any

from looparch_diagram.analysis.selection import Each, Selection
from looparch_diagram.errors import UsageError
from looparch_diagram.renderers import FormatName
from looparch_diagram.renderers.drawing import Style, ViewName


@dataclass(frozen=True)
class Request:
    selection: Selection
    style: Style
    each: Each | None = None
    format: FormatName | None = None
    paths: tuple[Path, ...] = ()
    folder: Path | None = None
    dark_path: Path | None = None
    # As `style.view`, but absent unless the user chose.
    view: ViewName | None = None

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Request":
        """From options by name. One that is absent or `None` takes its default."""
        if options.get("group"):
            if options.get("view") not in (None, "overview") and options.get("format") != "html":
                raise UsageError("`--group` is for the overview", hint="leave `--view` out")
            options = {**options, "view": options.get("view") or "overview"}

        def given(kind: type[Any]) -> dict[str, Any]:
            return {
                field.name: options[field.name]
                for field in fields(kind)
                if options.get(field.name) is not None
            }

        request = cls(Selection(**given(Selection)), Style(**given(Style)), **given(cls))
        if not 0 < request.style.scale < inf:
            raise UsageError("the scale is a number above 0")
        if request.selection.depth < 0:
            raise UsageError("the depth cannot be below 0")
        if "depth" in given(Selection) and not (
            request.selection.focus or request.selection.tag or request.each
        ):
            raise UsageError(
                "`--depth` counts links from `--focus`, `--tag` or `--each`", hint="give one of those"
            )
        return request
