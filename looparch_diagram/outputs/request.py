"""What the user asked to have drawn, from the command line, a marker or the API."""

from collections.abc import Iterable, Mapping
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from looparch_diagram.analysis.selection import Each, Selection
from looparch_diagram.errors import UsageError
from looparch_diagram.layout.theme import Fit
from looparch_diagram.renderers import FormatName
from looparch_diagram.renderers.drawing import Style
from looparch_diagram.sheet.terms import ViewName


class Request(NamedTuple):
    """The options of one `render`, marker or call of the API."""

    selection: Selection
    style: Style
    each: Each | None = None
    format: FormatName | None = None
    paths: tuple[Path, ...] = ()
    folder: Path | None = None
    dark_path: Path | None = None
    # As in `style`, but absent unless the user chose.
    view: ViewName | None = None
    fit: Fit | None = None
    # The files that the options name. They are inputs, which no output may replace.
    files: tuple[Path, ...] = ()
    # For `Output.known_as`.
    known_as: str = ""

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Request":
        """The request of these options. One that is absent or `None` takes its default."""
        given = {name: value for name, value in options.items() if value is not None}
        given |= {"owners": _distinct(given.get("owner", ())), "tags": _distinct(given.get("tag", ()))}
        given["repositories"] = _distinct(given.get("repository", ()))
        if "group" in given:
            given.setdefault("view", "overview")
        _check(given)
        if "palette" in given:
            from looparch_diagram.outputs.palette_file import read_palette

            path = Path(given["palette"])
            given |= {"palette": read_palette(path), "files": (path,)}

        def values_for(kind: type[Any]) -> dict[str, Any]:
            return {name: given[name] for name in kind.__match_args__ if name in given}

        return cls(Selection(**values_for(Selection)), Style(**values_for(Style)), **values_for(cls))


def _distinct(values: str | Iterable[str]) -> tuple[str, ...]:
    """Each value once, sorted, so that the order of the flags changes no output."""
    return (values,) if isinstance(values, str) else tuple(sorted(set(values)))


def _check(given: Mapping[str, Any]) -> None:
    if not 0 < given.get("scale", 1) < inf:
        raise UsageError("the scale is a number above 0")
    if given.get("depth", 0) < 0:
        raise UsageError("the depth cannot be below 0")
    if "depth" in given and not any(given.get(name) for name in ("focus", "tags", "each")):
        raise UsageError(
            "`--depth` counts links from `--focus`, `--tag` or `--each`", hint="give one of those"
        )
