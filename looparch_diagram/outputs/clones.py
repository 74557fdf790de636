"""Makes an output the same in every clone, fork and worktree of the repository that holds it.

A repository is named by its remote, which differs between them. So a stamp says what the repository was taken
to be, and the next run takes it for the same, unless the stamp was only copied here from another repository.
"""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from warnings import warn

from looparch_diagram.errors import LooparchError, LooparchWarning
from looparch_diagram.files import repository_root
from looparch_diagram.icons.icon import IconOptions
from looparch_diagram.model.pins import LAYOUT_SUFFIX
from looparch_diagram.outputs.builder import OutputBuilder
from looparch_diagram.outputs.plan import plan
from looparch_diagram.outputs.request import Request
from looparch_diagram.outputs.stamps import PATTERN, Stamp, read_stored, stored_file
from looparch_diagram.project.inputs import stem_of
from looparch_diagram.project.reader import Project, read_project
from looparch_diagram.read.filesystem import Disk
from looparch_diagram.renderers import FORMATS, format_with_suffix
from looparch_diagram.sources.workspace import Checkout, identify


def recorded_in(path: Path, stamp: Stamp | None) -> str | None:
    """What a stamp in a file took its repository to be. A fork gets another name only with a commit."""
    name, root = stamp and stamp.fields.get("repository"), repository_root(path.parent)
    if not (name and root):
        return None
    identify(Checkout(root), disk := Disk())
    if name == disk.known_as[root]:
        return name
    committed = _committed(path)
    if committed is None or committed.startswith("version https://git-lfs"):
        return name
    stamps = map(Stamp.found_in, re.findall(PATTERN, committed))
    return name if any(each and each.fields.get("repository") == name for each in stamps) else None


def _committed(path: Path) -> str | None:
    """A file's text in the last commit, which is empty if it is not there. `None` if git cannot tell."""
    from looparch_diagram.read.git import Git

    real = Path(os.path.realpath(path))
    git = Git(real.parent)
    return git.ask("cat-file", "blob", f"HEAD:./{real.name}") or git.ask("rev-parse")


def disk_where(folder: Path, known_as: str | None) -> Disk:
    """The disk, on which the repository around `folder` has this address or name."""
    disk = Disk()
    if known_as and (root := repository_root(folder)):
        disk.known_as[root] = known_as
    return disk


def known_as(project: Project, folder: Path) -> str:
    """What the repository around `folder` was taken to be, if the project read it."""
    root = repository_root(folder)
    return project.files.known_as.get(root, "") if root else ""


def output_folder(source: Path, request: Request) -> Path:
    """Where a request's first output goes, which is known before the input is read."""
    if request.paths:
        return (request.folder or Path()) / request.paths[0].parent
    return request.folder or (source if Disk().is_folder(source) else source.parent)


def recorded_by_outputs(source: Path, request: Request) -> str | None:
    """What the outputs of an earlier run took the repository to be."""
    stem, suffix = stem_of(source), FORMATS[request.format or "svg"].suffixes[0]
    if request.paths:
        stem, suffix = request.paths[0].stem, request.paths[0].suffix
    folder, kind = output_folder(source, request), request.format or format_with_suffix(suffix) or "svg"
    ending = f".{request.each}.*" * bool(request.each) + glob.escape(suffix)
    is_named = bool(request.paths) or not Disk().is_folder(source)
    stem = stem if is_named else _id_of(source, None)

    def found(pattern: str) -> Iterator[tuple[Path, str]]:
        for path in map(folder.joinpath, sorted(glob.glob(pattern + ending, root_dir=folder))):  # noqa: PTH207 (never raises)
            if name := recorded_in(path, read_stored(path, kind).stamp):
                yield path, name

    for _, name in found(glob.escape(stem)):
        return name
    if is_named:
        return None
    # In a fork with another name, a folder's own outputs still have the old one.
    others = {name: path for path, name in found("*") if _is_named_for(path, source, name)}
    for name, path in others.items():
        if _was_drawn_here(path, name, source, request):
            return name
        message = f"{path} seems to show another repository, so it stays; if not, name it with `-o`"
        warn(message, LooparchWarning, stacklevel=2)
    return None


def recorded_anywhere(source: Path, request: Request) -> str | None:
    """What any output in the repository took it to be: the nearest to its root that is its own."""
    from looparch_diagram.read.git import Git

    if not (root := repository_root(output_folder(source, request))):
        return None
    search = ("grep", "-zoIE", "--untracked", "looparch-fingerprint:[0-9]+ repository=[^ ]+")
    lines = (Git(root).ask("-c", "core.fsmonitor=", *search) or "").splitlines()
    for line in sorted(lines, key=lambda line: line.partition("\0")[0].count("/")):
        path = root / line.partition("\0")[0]
        if (name := recorded_in(path, Stamp.found_in(line))) and (
            not _is_named_for(path, source, name)
            or (source / (_id_of(source, name) + LAYOUT_SUFFIX)).exists()
            or _was_drawn_here(path, name, source, request._replace(folder=path.parent))
        ):
            return name
    return None


def _id_of(folder: Path, name: str | None) -> str:
    return identify(Checkout(folder), disk_where(folder, name)).id


def _is_named_for(path: Path, source: Path, name: str) -> bool:
    """Whether `render` calls the folder's picture so under this name, and not under its present one."""
    return path.name.partition(".")[0] == _id_of(source, name) != _id_of(source, None)


def _was_drawn_here(path: Path, name: str, source: Path, request: Request) -> bool:
    """Whether an output showed this input, under that name, in the commit that last changed it."""
    from looparch_diagram.read.git import Git, Revision

    git, kind = Git(path.parent), format_with_suffix(path.suffix) or "svg"
    commit = git.ask("log", "-1", "--format=%H", "--no-show-signature", "--", path.name)
    then = stored_file(path, kind, os.fsencode(_committed(path) or ""))
    stored = then if then.stamp else read_stored(path, kind)
    request = request._replace(format=kind, style=request.style._replace(icons=False))
    with suppress(LooparchError):
        files = Revision(commit, path) if commit else Disk()
        files.known_as = disk_where(path.parent, name).known_as
        outputs = plan(read_project(source, files, with_setup=False).valid(), source, request)
        builder = OutputBuilder(IconOptions(offline=True))
        return any(stored.shows(builder.wanted(each)) for each in outputs if each.path.name == path.name)
    return False
