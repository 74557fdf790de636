"""From what the user asked for to the list of outputs: their paths, formats and views."""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.analysis.selection import Selection, Selector
from looparch_diagram.analysis.view import View
from looparch_diagram.errors import UsageError
from looparch_diagram.files import STANDARD_STREAM
from looparch_diagram.icons.icon import icon_files
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.outputs.fingerprint import digest
from looparch_diagram.outputs.overwriting import remembered_input
from looparch_diagram.outputs.request import Request
from looparch_diagram.outputs.sheets import with_default_view
from looparch_diagram.outputs.stamps import Stored, read_stored
from looparch_diagram.project.inputs import may_hold_loops, stem_of, words_for
from looparch_diagram.project.reader import Project
from looparch_diagram.read.filesystem import Disk
from looparch_diagram.renderers import FORMATS, FormatName, check_style, format_with_suffix
from looparch_diagram.renderers.drawing import Style
from looparch_diagram.sheet.cycle import only_loop
from looparch_diagram.words import listed

_LONGEST_NAME_PART = 120


class Output(NamedTuple):
    """One file to write, or one figure between markers."""

    path: Path
    format: FormatName
    view: View
    selection: Selection
    style: Style
    # For its stamp: what the repository that holds it was taken to be, if its workflows were read,
    known_as: str = ""
    # and for one file of `--each`, a digest that tells its input from any other.
    input_digest: str = ""


def plan(architecture: Architecture, source: Path, request: Request) -> list[Output]:
    """The outputs that a request asks for. `source` is the path of the input."""
    outputs = []
    selector, targets = Selector(architecture), _targets(architecture, source, request)
    digest_in = cache(partial(_input_digest, architecture, source))
    for infix, selection in _parts(selector, request):
        view = selector.view(selection)
        for path, asked in targets:
            name = format_of(path, request.format)
            style = with_default_view(asked, name, view) if request.view is None else asked
            check_style(name, style)
            if style.view == "card":
                only_loop(view)
            if path != STANDARD_STREAM:
                path = (request.folder or Path()) / path.with_name(path.stem + infix + path.suffix)
            elif infix:
                raise UsageError("`--each` writes several files, so it needs `-o PATH` or `--out-dir DIR`")
            input_digest = digest_in(path.parent) if infix else ""
            outputs.append(Output(path, name, view, selection, style, request.known_as, input_digest))
    return outputs


def leftovers(architecture: Architecture, source: Path, request: Request) -> Iterator[Stored]:
    """The files that `--each` wrote from this same input, for an owner, loop or system that is gone."""
    if not request.each:
        return
    infixes = {infix for infix, _ in _parts(Selector(architecture), request._replace(selection=Selection()))}
    digest_in = cache(partial(_input_digest, architecture, source))
    for path, _ in _targets(architecture, source, request):
        pattern = f"{glob.escape(path.stem)}.{request.each}.*{glob.escape(path.suffix)}"
        folder = (request.folder or Path()) / path.parent
        for name in sorted(glob.glob(pattern, root_dir=folder)):  # noqa: PTH207 (never raises)
            infix = name.removeprefix(path.stem).removesuffix(path.suffix)
            if infix not in infixes and infix.count(".") == 2:
                stored = read_stored(folder / name, kind := format_of(path, request.format))
                own = digest_in(folder)
                made_from = stored.stamp and stored.stamp.fields.get("input")
                if stored.stamp and FORMATS[kind].frame is None:
                    # CSV has no room for a stamp. In another clone, its name and its columns must do.
                    made_from = remembered_input(stored.path) or own
                if made_from == own:
                    yield stored


def _input_digest(architecture: Architecture, source: Path, folder: Path) -> str:
    """A digest of which input this is. Its paths count from the output's folder, as in any clone."""
    disk = Disk()
    # What a shell's `*` brings along, such as the outputs themselves, differs from run to run.
    members = map(Path, words_for([source]))
    paths = [each for each in members if each == source or may_hold_loops(each, disk)]
    with suppress(ValueError):  # On Windows, no way leads from one drive to another.
        paths = [Path(os.path.relpath(path, folder)) for path in paths if path != STANDARD_STREAM]
    return digest([architecture.id, sorted(path.as_posix() for path in paths)])


def _targets(architecture: Architecture, source: Path, request: Request) -> list[tuple[Path, Style]]:
    paths = request.paths or [_default_path(architecture, source, request)]
    targets = [(path, request.style) for path in paths]
    if request.dark_path:
        targets.append((request.dark_path, request.style._replace(theme="dark")))
    return targets


def format_of(path: Path, chosen: FormatName | None) -> FormatName:
    """The format of an output: the one that was chosen, or that its name tells."""
    if path.name in ("", "..") or (path != STANDARD_STREAM and os.path.isdir(path)):  # noqa: PTH112 (never raises)
        raise UsageError(f"{path} is a folder", hint="name a file, or use `--out-dir`")
    implied = format_with_suffix(path.suffix)
    if chosen and implied and chosen != implied:
        raise UsageError(
            f"`-f {chosen}` does not fit {path}", hint=f"end its name in {FORMATS[chosen].suffixes[0]}"
        )
    if not (chosen or implied or path == STANDARD_STREAM):
        suffixes = listed((output.suffixes[0] for output in FORMATS.values()), "or")
        raise UsageError(f"the name {path} tells no format", hint=f"end it in {suffixes}, or give `-f`")
    return chosen or implied or "svg"


def files_read(project: Project) -> list[Path]:
    """All of a project's files, with its icons."""
    whole = project.architecture
    return [*project.files.files_read, *icon_files(whole.systems, whole.folder)]


def _default_path(architecture: Architecture, source: Path, request: Request) -> Path:
    if source == STANDARD_STREAM and not request.folder:
        return STANDARD_STREAM
    if architecture.is_repository:
        folder, stem = architecture.folder, architecture.id
    elif source == STANDARD_STREAM:
        folder, stem = Path(), ""
    else:
        folder, stem = source.parent, stem_of(source)
    name = (stem or "looparch") + FORMATS[request.format or "svg"].suffixes[0]
    return Path(name) if request.folder else folder / name


def _parts(selector: Selector, request: Request) -> Iterator[tuple[str, Selection]]:
    """What to put before each file's extension, and what that file shows."""
    if not request.each:
        yield "", request.selection
        return
    taken: set[str] = set()
    for name, selection in selector.each(request.selection, request.each):
        safe = name
        if request.each == "owner":  # Free text, unlike an id.
            safe = "-".join(re.findall(r"\w+", name.casefold())) or "owner"
        safe = safe.encode()[:_LONGEST_NAME_PART].decode(errors="ignore")
        unique = next(option for n in count(1) if (option := f"{safe}-{n}" if n > 1 else safe) not in taken)
        taken.add(unique)
        yield f".{request.each}.{unique}", selection
