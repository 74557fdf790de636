"""The functions that the package exports."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Literal, TypedDict, Unpack, get_args, overload

from looparch_diagram.analysis.diff.change import Change
from looparch_diagram.analysis.diff.compare import compare
from looparch_diagram.analysis.exposure import Exposure, exposures_of
from looparch_diagram.analysis.view import GroupBy
from looparch_diagram.checks.lint import lint_project, with_warnings
from looparch_diagram.errors import Finding, UsageError
from looparch_diagram.files import STANDARD_STREAM
from looparch_diagram.icons.icon import IconOptions
from looparch_diagram.layout.theme import Fit, ThemeName
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.outputs.builder import OutputBuilder
from looparch_diagram.outputs.plan import plan
from looparch_diagram.outputs.request import Request
from looparch_diagram.project.inputs import as_one
from looparch_diagram.project.reader import read_project
from looparch_diagram.read.filesystem import Disk
from looparch_diagram.renderers import FORMATS, FormatName
from looparch_diagram.renderers.drawing import Direction, Lines, Renderer
from looparch_diagram.sheet.terms import ViewName
from looparch_diagram.words import listed

_File = str | PathLike[str]
# Several paths are one organisation.
_Input = _File | Sequence[_File]
_TextFormat = Literal["svg", "mermaid", "dot", "json", "html", "table", "csv", "drawio"]
_CHOICES = {
    "format": FormatName,
    "view": ViewName,
    "group": GroupBy,
    "fit": Fit,
    "lines": Lines,
    "direction": Direction,
    "theme": ThemeName,
    "renderer": Renderer,
}


class _Options(TypedDict, total=False):
    view: ViewName
    group: GroupBy | None
    fit: Fit
    focus: str | None
    depth: int
    repository: str | Iterable[str] | None
    owner: str | Iterable[str] | None
    tag: str | Iterable[str] | None
    lines: Lines
    direction: Direction
    theme: ThemeName
    palette: _File | None
    descriptions: bool | None
    renderer: Renderer
    scale: float
    icons: bool
    offline: bool
    icons_dir: _File | None
    allow_private_hosts: bool


def load(path: _Input) -> Architecture:
    """Read a file, a repository or an organisation. `LooparchError.findings` holds every error."""
    return with_warnings(read_project(_path(path)))


def lint(path: _Input, *, ignore: Iterable[str] = ()) -> list[Finding]:
    """Every error and warning in a file, but for the warnings of the rules in `ignore`."""
    return list(
        lint_project(lambda: read_project(_path(path)), [ignore] if isinstance(ignore, str) else ignore)
    )


def diff(old: Architecture | _Input, new: Architecture | _Input) -> list[Change]:
    """What changed between two revisions, the important changes first."""
    if isinstance(old, Architecture) or isinstance(new, Architecture):
        return compare(_loaded(old), _loaded(new))
    from looparch_diagram.reports.comparison import compare_projects, read_side

    # Projects are compared, since the model cannot tell an unreadable workflow from a removed one.
    return compare_projects(read_side(_path(old)), read_side(_path(new))).changes


def exposure(source: Architecture | _Input) -> list[Exposure]:
    """The ways from untrusted input to a sensitive write or to a leak, the most serious first."""
    return exposures_of(_loaded(source))


@overload
def render(
    source: Architecture | _Input, format: Literal["png", "pdf"], **options: Unpack[_Options]
) -> bytes: ...
@overload
def render(
    source: Architecture | _Input, format: _TextFormat = "svg", **options: Unpack[_Options]
) -> str: ...
def render(
    source: Architecture | _Input, format: FormatName = "svg", **options: Unpack[_Options]
) -> str | bytes:
    """Draw it as bytes for PNG and PDF, and otherwise as text. The options are the command line's."""
    _check({"format": format, **options})
    folder = options.get("icons_dir")
    icon_options = IconOptions(
        offline=options.get("offline", False),
        cache_folder=Path(folder) if folder else None,
        allow_private_hosts=options.get("allow_private_hosts", False),
    )
    (output,) = plan(_loaded(source), STANDARD_STREAM, Request.of({**options, "format": format}))
    content = OutputBuilder(icon_options).body(output)
    return content if FORMATS[format].is_binary else content.decode()


def _picture_for_jupyter(architecture: Architecture) -> str:
    return render(architecture)


# Attached here, so that the model need know nothing of drawing.
Architecture._repr_svg_ = _picture_for_jupyter  # type: ignore[attr-defined]


def _path(named: _Input) -> Path:
    if isinstance(named, str | PathLike):
        return Path(named)
    if not (paths := list(map(Path, named))):
        raise UsageError("there is no path to read")
    return as_one(paths, Disk())


def _loaded(source: Architecture | _Input) -> Architecture:
    return source if isinstance(source, Architecture) else load(source)


def _check(options: dict[str, object]) -> None:
    for name, value in options.items():
        if name != "format" and name not in _Options.__annotations__:
            raise TypeError(f"render() got an unexpected keyword argument {name!r}")
        if name == "group" and value is None:
            continue
        if name in _CHOICES and value not in (choices := get_args(_CHOICES[name])):
            raise UsageError(f"{name} is {listed(map(repr, choices), 'or')}, not {value!r}")
