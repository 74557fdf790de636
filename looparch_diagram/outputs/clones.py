"""Makes an output the same in every clone, fork and worktree of the repository that holds it.

A repository is named by its remote, which differs between them. So a stamp says what the repository was taken
to be, and the next run takes it for the same.
"""

import glob
from collections.abc import Iterable
from pathlib import Path

from looparch_diagram.files import repository_root
from looparch_diagram.outputs.request import Request
from looparch_diagram.outputs.stamps import Stamp, read_stored
from looparch_diagram.project.inputs import stem_of
from looparch_diagram.project.reader import Project
from looparch_diagram.read.filesystem import Disk
from looparch_diagram.renderers import FORMATS, format_with_suffix
from looparch_diagram.sources.workspace import Checkout, identify


def recorded_in(stamps: Iterable[Stamp | None]) -> str | None:
    """What the first of these stamps that names a repository took it to be."""
    return next(filter(None, (stamp.fields.get("repository") for stamp in stamps if stamp)), None)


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


def earlier_stamps(source: Path, request: Request) -> Iterable[Stamp | None]:
    """The stamps of what an earlier run wrote. A folder's own outputs may have any name."""
    stem, suffix = stem_of(source), FORMATS[request.format or "svg"].suffixes[0]
    if request.paths:
        stem, suffix = request.paths[0].stem, request.paths[0].suffix
    elif Disk().is_folder(source):
        stem = ""
    pattern = (
        glob.escape(stem) + ("*" if request.each or not (stem or request.paths) else "") + glob.escape(suffix)
    )
    folder, name = output_folder(source, request), request.format or format_with_suffix(suffix) or "svg"
    # The picture that has the folder's present name is surely its own.
    own = f"{stem or identify(Checkout(source), Disk()).id}{suffix}"
    matches = glob.glob(pattern, root_dir=folder)  # noqa: PTH207 (never raises)
    for found in sorted(matches, key=lambda each: (each != own, each)):
        yield read_stored(folder / found, name).stamp


def stamps_in_repository(folder: Path) -> Iterable[Stamp | None]:
    """The stamps that name a repository, in any file of the one around `folder`: nearest its root first."""
    from looparch_diagram.read.git import Git

    root = repository_root(folder)
    search = ("grep", "-zoIE", "--untracked", "looparch-fingerprint:[0-9]+ repository=[^ ]+")
    found = ((root and Git(root).ask("-c", "core.fsmonitor=", *search)) or "").splitlines()
    return map(Stamp.found_in, sorted(found, key=lambda line: line.partition("\0")[0].count("/")))
