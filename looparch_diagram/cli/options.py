"""Options and arguments that several commands share."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from looparch_diagram.files import STANDARD_STREAM
from looparch_diagram.icons.icon import IconOptions
from looparch_diagram.project.checkouts import is_repository
from looparch_diagram.project.inputs import as_inputs, as_one, is_written
from looparch_diagram.project.reader import Project, project_from, read_project
from looparch_diagram.read.filesystem import Disk
from looparch_diagram.read.syntax.source import standard_input

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Whether it exists is for the reader to say, as a finding.
PATH = click.Path(path_type=Path, readable=False)


def together(*decorators: Callable[[Any], Any]) -> Callable[[_Function], _Function]:
    """Several options as one decorator."""

    def decorate(command: _Function) -> _Function:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def choice(*names: str) -> click.Choice[str]:
    return click.Choice(names)


def _paths(
    name: str, grouped: Callable[[Sequence[Path], Disk], object], metavar: str = "INPUT..."
) -> Callable[[Any], Any]:
    def callback(context: click.Context, parameter: click.Parameter, paths: Sequence[Path]) -> object:
        return grouped(paths, Disk())

    return click.argument(name, metavar=metavar, nargs=-1, required=True, type=PATH, callback=callback)


def _input_and_id(paths: Sequence[Path], disk: Disk) -> tuple[Path, str | None]:
    """Splits the arguments. The last is an id, unless it is one more of the paths that a shell's `*` gave."""
    *before, last = paths
    is_beside = (
        bool(before) and os.path.lexists(last) and last.resolve().parent == before[-1].resolve().parent
    )
    is_beside = is_beside and not all(is_written(path, disk) for path in before)
    if not before or (is_beside and (len(before) > 1 or is_repository(last, disk) or disk.is_file(last))):
        return as_one(paths, disk), None
    return as_one(before, disk), str(last)


# Several folders are one organisation, for a command that takes many inputs as for one that takes one.
files = _paths("files", lambda paths, disk: tuple(as_inputs(paths, disk)))
file = _paths("file", as_one)
file_and_id = _paths("file_and_id", _input_and_id, "INPUT... [ID]")

view = together(
    click.option(
        "--view",
        type=choice("flow", "matrix", "card", "overview", "map"),
        help="Cards and lines, a grid of loops by systems, a loop's cycle, groups of loops, or a map with "
        "a square for each loop. The default is the most detailed that can be read.",
    ),
    click.option(
        "--group",
        type=choice("owner", "writes", "repository"),
        help="One card for the loops that have this in common. Without --view, it draws the overview.",
    ),
    click.option(
        "--fit",
        type=choice("screen", "page", "slide"),
        help="Arrange for a wide screen (the default), a document's column (a marker's default), or 16:9.",
    ),
    click.option(
        "--focus",
        metavar="ID",
        help="Show one system or loop and what is near it. Write system:ID or loop:ID if both exist.",
    ),
    click.option(
        "--depth",
        type=click.IntRange(min=0),
        metavar="N",
        help="How many links from the focus or tag to reach (default 1).",
    ),
    click.option(
        "--repository",
        metavar="NAME",
        multiple=True,
        help="Show a repository's loops and their systems. Repeatable.",
    ),
    click.option(
        "--owner", metavar="NAME", multiple=True, help="Show an owner's loops and their systems. Repeatable."
    ),
    click.option(
        "--tag",
        metavar="TAG",
        multiple=True,
        help="Show the systems and loops with a tag, and what they link to. Repeatable.",
    ),
    click.option(
        "--lines",
        type=choice("auto", "all"),
        help="Turn links that would tangle into badges (the default), or draw all as lines.",
    ),
    click.option(
        "--direction", type=choice("LR", "TB"), help="Flow left to right (the default) or top to bottom."
    ),
    click.option("--theme", type=choice("light", "dark"), help="The colours (default light)."),
    click.option("--palette", type=PATH, metavar="FILE", help="A YAML file with your own colours."),
    click.option(
        "--descriptions/--no-descriptions",
        default=None,
        help="Show descriptions on cards (default: on small diagrams).",
    ),
)


def report_format(description: str, *others: str) -> Callable[[Any], Any]:
    """`-f`, for a command that prints text unless it is asked for one of the `others`."""
    return click.option(
        "-f", "--format", "format_name", type=choice("text", *others), default="text", help=description
    )


def picture(description: str) -> Callable[[Any], Any]:
    return together(
        click.option("--picture", type=PATH, help=f"Also draw {description}, as .svg, .png or .mmd."),
        click.option("--theme", type=choice("light", "dark"), default="light", help="The picture's colours."),
    )


icons = together(
    click.option("--offline", is_flag=True, help="Fetch no icon. LOOPARCH_OFFLINE=1 does the same."),
    click.option("--no-icons", "icons", is_flag=True, flag_value=False, default=True, help="Draw no icons."),
    click.option(
        "--icons-dir", type=PATH, metavar="DIR", help="The icon cache (default: the nearest icons_cache/)."
    ),
    click.option(
        "--allow-private-hosts", is_flag=True, help="Fetch icons from private and loopback addresses too."
    ),
)

freshness = together(
    click.option(
        "--check",
        is_flag=True,
        help="Write nothing; exit 1 if an output is missing, stale or edited by hand.",
    ),
    click.option(
        "--force", is_flag=True, help="Write even fresh outputs, and over edits and diagrams not ours."
    ),
)


def icon_options(options: Mapping[str, Any]) -> IconOptions:
    """How icons are found, by the options that were given. A check never fetches."""
    if options.get("check") and options.get("force"):
        raise click.UsageError("--check writes nothing and --force writes everything; give one of them")
    offline = options["offline"] or options.get("check", False)
    return IconOptions(offline, options["icons_dir"], options["allow_private_hosts"])


def project_of(path: Path, disk: Disk | None = None) -> Project:
    """Reads an input to draw or to check. A folder's loops lack their `setup`, which only `diff` needs."""
    disk = disk or Disk()
    return (
        project_from(standard_input(), path, disk)
        if path == STANDARD_STREAM
        else read_project(path, disk, with_setup=False)
    )
