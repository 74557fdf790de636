"""`looparch pin`"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import click

from looparch_diagram.analysis.selection import Selection, Selector
from looparch_diagram.cli import options, terminal
from looparch_diagram.errors import UsageError
from looparch_diagram.files import STANDARD_STREAM, existing_content, write_atomically
from looparch_diagram.icons.icon import Icon
from looparch_diagram.model.pins import PinnedView
from looparch_diagram.outputs.clones import disk_where, known_as, output_folder, recorded_anywhere
from looparch_diagram.outputs.layout_file import layout_bytes
from looparch_diagram.outputs.pinning import Pinner
from looparch_diagram.outputs.request import Request
from looparch_diagram.progress import Progress
from looparch_diagram.project.pins import layout_path, read_layout
from looparch_diagram.project.reader import Project
from looparch_diagram.renderers.drawing import Drawing, Style
from looparch_diagram.sheet.flow import flow_sheet
from looparch_diagram.words import count, quoted, some_of

_NAMING_OPTIONS = ("fit", "direction", "lines", "repository", "owner", "tag", "focus", "each")


class _Wanted(NamedTuple):
    """A view to pin."""

    selection: Selection
    style: Style


def _without_idle_options(command: click.Command) -> click.Command:
    """Hides the options that change no pin. They are taken, so a picture's options can be pasted whole."""
    for option in command.params:
        if isinstance(option, click.Option) and option.name in ("view", "group", "theme", "palette"):
            option.hidden = True
    return command


@_without_idle_options
@click.command("pin")
@options.file
@click.option("--all", "every", is_flag=True, help="Update every view that is pinned already.")
@click.option(
    "--each", type=options.choice("repository", "owner", "loop", "system"), help="Pin one view for each."
)
@click.option("--afresh", is_flag=True, help="Arrange anew, and move the pinned cards too.")
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if the layout file would change.")
@options.view
def command(file: Path, every: bool, afresh: bool, check: bool, **given: Any) -> None:
    """Keep a picture's cards where they are, whatever is added later.

    For acme.looparch.yaml it writes acme.layout.yaml, which every command then follows. Give the
    options of the picture to pin: for one in a document, --fit page.
    Pinned cards stay, and new ones are added: where `looparch preview` last showed them, if it has.
    """
    request = Request.of(given)
    _check_usage(file, every, request, given)
    project = _as_pictured(file, request)
    selector = Selector(project.valid())
    path = layout_path(file, project.architecture)
    replaced = existing_content(path)
    layout = read_layout(path, project.architecture, project.files)
    if every and not layout.views:
        raise UsageError(f"no view of {file} is pinned", hint="pin one first, without `--all`")
    former = {pinned.key: pinned for pinned in layout.views}
    views = dict(former)
    with terminal.progress() as progress:
        for wanted in _pinned(selector, layout.views, request) if every else _named(selector, request):
            pinner = _pinner(selector, wanted, path, progress)
            pinned = pinner.pins_from(None if afresh else _start(pinner))
            views[pinned.key] = pinned
    changes = [_change(former.get(key), view) for key, view in views.items() if view != former.get(key)]
    if not changes:
        terminal.note(f"{path} is up to date")
    elif check:
        terminal.error(f"{path} is out of date: {'; '.join(changes)}")
        terminal.note(f"To mend it, run: {terminal.same_command_without('--check')}")
        click.get_current_context().exit(1)
    else:
        write_atomically(path, layout_bytes(views.values(), layout), replaced)
        terminal.note("\n  ".join([f"Wrote {path}", *changes]))
        if not every and not request.each and (hidden := pinner.hidden_by(pinned)):
            terminal.note(hidden)


def _as_pictured(file: Path, request: Request) -> Project:
    """The input, with its repository under the name that its pictures record, as in any fork."""
    project, folder = options.project_of(file), output_folder(file, request)
    if (name := known_as(project, folder)) and (recorded := recorded_anywhere(file, request)):
        return project if recorded == name else options.project_of(file, disk_where(folder, recorded))
    return project


def _check_usage(file: Path, every: bool, request: Request, given: dict[str, Any]) -> None:
    if file == STANDARD_STREAM:
        raise UsageError("a layout file stands beside its input, so that cannot be standard input")
    if request.style.view != "flow":
        raise UsageError("only the flow view can be pinned", hint="leave out `--view` and `--group`")
    if every and any(given.get(name) for name in _NAMING_OPTIONS):
        raise UsageError("`--all` takes its views from the layout file", hint="leave out the view's options")


def _named(selector: Selector, request: Request) -> list[_Wanted]:
    if not request.each:
        return [_Wanted(request.selection, request.style)]
    return [_Wanted(part, request.style) for _, part in selector.each(request.selection, request.each)]


def _pinned(selector: Selector, views: tuple[PinnedView, ...], request: Request) -> Iterator[_Wanted]:
    for pinned in views:
        selection = Selection(**pinned.filters._asdict())
        try:
            selector.view(selection)
        except UsageError as error:
            terminal.warning(f"the pinned view {quoted(pinned.flags)} is left as it is: {error.message}")
        else:
            yield _Wanted(selection, request.style._replace(**pinned.form._asdict()))


def _pinner(selector: Selector, wanted: _Wanted, path: Path, progress: Progress) -> Pinner:
    view = selector.view(wanted.selection)
    # Any icon takes the same room, so none is looked for.
    icons = {system.id: Icon("") for system in view.systems}
    drawing = Drawing(flow_sheet(view, wanted.style.descriptions), wanted.style, icons, progress=progress)
    return Pinner(view, selector.filters(wanted.selection), drawing, path)


def _start(pinner: Pinner) -> PinnedView | None:
    """Where the cards stand now: as in a preview, or else as in the layout file."""
    previewed = pinner.previewed()
    if not previewed or previewed == pinner.on_file:
        return pinner.on_file
    terminal.note(f"{previewed.flags}: taken as the preview last showed it")
    return previewed


def _change(before: PinnedView | None, after: PinnedView) -> str:
    cards = {card for column in after.columns for card in column}
    if before is None:
        return f"{after.flags}: {count(len(cards), 'card')} pinned"
    former = {card for column in before.columns for card in column}
    phrases = []
    for verb, changed in (("added", cards - former), ("dropped", former - cards)):
        if changed:
            phrases.append(f"{some_of([quoted(card.id) for card in sorted(changed)], 5)} {verb}")
    otherwise = "lines changed" if before.columns == after.columns else "cards moved"
    return f"{after.flags}: {', '.join(phrases) or otherwise}"
