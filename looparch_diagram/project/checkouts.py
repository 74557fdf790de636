"""Finds the checkouts that a folder stands for, and reads checkouts as parts of a project."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from looparch_diagram.errors import Finding
from looparch_diagram.files import repository_root
from looparch_diagram.model.architecture import Repository
from looparch_diagram.project.inputs import defines_loops
from looparch_diagram.read.budget import Budget
from looparch_diagram.read.filesystem import FileSystem
from looparch_diagram.read.part import Part
from looparch_diagram.read.syntax.source import Source, path_error
from looparch_diagram.sources.n8n import is_searched
from looparch_diagram.sources.table import SOURCES, read_workspace
from looparch_diagram.sources.workspace import Checkout, Identity, Workspace
from looparch_diagram.words import quoted, some_of

# As deep as HOST/OWNER/NAME.
_MOST_LEVELS = 3
_ARCHITECTURE_FILES = (".looparch.yaml", ".looparch.yml", ".looparch.json")


def is_repository(folder: Path, files: FileSystem) -> bool:
    """Whether it is a repository's root. A `.github` that is itself a clone is an organisation's."""
    return _is_clone(folder) or (files.is_folder(folder / ".github") and not _is_clone(folder / ".github"))


def _is_clone(folder: Path) -> bool:
    return os.path.lexists(folder / ".git")


def checkouts_in(folder: Path, files: FileSystem, budget: Budget) -> list[Checkout]:
    """The folder itself or, if it is a folder of checkouts, all that it holds."""
    if is_repository(folder, files):
        # A repository that runs nothing, and only gathers others, as submodules or as clones.
        gathers = not files.is_folder(folder / ".github/workflows")
        inner = (folder / name for name in files.names(folder)) if gathers else ()
        clones = [path for path in inner if _is_clone(path) and not path.is_symlink()]
        return list(map(Checkout, clones if len(clones) > 1 else [folder]))
    return list(_checkouts_below(folder, files, budget, _MOST_LEVELS)) or [Checkout(folder)]


def _checkouts_below(folder: Path, files: FileSystem, budget: Budget, levels: int) -> Iterator[Checkout]:
    """The repositories below a folder and, if there are any, what lies beside them."""
    inner = {
        path: [Checkout(path)]
        if is_repository(path, files)
        else list(_checkouts_below(path, files, budget, levels - 1) if levels > 1 else ())
        for path in _subfolders(folder, files, budget)
    }
    if any(inner.values()):
        for path, checkouts in inner.items():
            yield from checkouts or [Checkout(path)]
        definitions = (name for name in files.names(folder) if defines_loops(folder / name, files))
        if loose := tuple(name for name in definitions if not files.is_ignored(folder / name, folder)):
            _refuse_links_out([folder / name for name in loose], folder, files)
            yield Checkout(folder, only=loose)


def _subfolders(folder: Path, files: FileSystem, budget: Budget) -> list[Path]:
    names = files.names(folder)
    budget.spend("names", len(names), Source(str(folder), "", folder))
    shown = (name for name in names if name == ".github" or not name.startswith((".", "node_modules")))
    found = [folder / name for name in shown if files.is_folder(folder / name)]
    _refuse_links_out(found, folder, files)
    return found


def _refuse_links_out(paths: Sequence[Path], folder: Path, files: FileSystem) -> None:
    """Refuses a link out of the repository, with which a commit could have anything on a machine drawn."""
    root = repository_root(folder)
    for link in (path for path in paths if root and not files.real(path).is_relative_to(root)):
        raise path_error(
            link, "include", "this link leaves the repository", "put what it leads to in its place"
        )


def checkout_of_files(paths: Sequence[Path], top: Path) -> Checkout:
    """Single files below the folder `top`, which are read together since they may call each other."""
    return Checkout(
        top, only=tuple(dict.fromkeys(Path(os.path.relpath(path, top)).as_posix() for path in paths))
    )


def without_repeats(checkouts: Sequence[Checkout], files: FileSystem) -> list[Checkout | None]:
    """Each checkout less the named files that a folder or an earlier one reads, or `None` if that is all."""
    if len(checkouts) < 2 or not any(each.only for each in checkouts):
        return list(checkouts)
    folders = (files.real(each.folder) for each in checkouts if not each.only)
    read = {folder / path for folder in folders for path in filter(is_searched, files.walk(folder))}
    kept: list[Checkout | None] = []
    for each in checkouts:
        named = {files.real(each.folder / path): path for path in each.only}
        only = tuple(path for real, path in named.items() if real not in read)
        read.update(named)
        kept.append(each._replace(only=only) if only or not each.only else None)
    return kept


def read_checkouts(workspace: Workspace, budget: Budget) -> list[list[Part]]:
    """For each checkout, its parts. The first names the repository, even if that has no agent."""
    _refuse_namesakes(workspace.repositories, workspace.files)
    found = read_workspace(workspace)
    for identity, parts in zip(workspace.identities, found, strict=True):
        if not identity.only and is_repository(identity.folder, workspace.files):
            repository = Repository(id=identity.id, name=identity.name, url=identity.url)
            parts[0] = replace(parts[0], repositories=(repository,))
        parts[1:] = [part for part in parts[1:] if part.loops or part.problems]
        for part in parts:
            source = part.position(()).span.source
            for system in part.systems:
                budget.spend_system(system.id, source)
            budget.spend("loops", len(part.loops), source)
            budget.spend("links", sum(len({*loop.observe, *loop.act}) for loop in part.loops), source)
    return found


def _refuse_namesakes(identities: Sequence[Identity], files: FileSystem) -> None:
    first: dict[str, Path] = {}
    for identity in (each for each in identities if is_repository(each.folder, files)):
        if (other := first.setdefault(identity.id, identity.folder)) != identity.folder:
            message = f"{other} and {identity.folder} both have the name {quoted(identity.id)}"
            hint = "leave one out, or `include` them in a file, each as `{path: FOLDER, id: NAME}`"
            raise path_error(identity.folder, "include", message, hint)


def repository_above(path: Path) -> Path | None:
    """The way to the repository's root, if `path` is `.github`, its `workflows` folder or a workflow."""
    path = path.absolute()
    if path.parent.name == "workflows":
        path = path.parent
    if path.name == "workflows":
        path = path.parent
    return Path(os.path.relpath(path.parent)) if path.name == ".github" and not _is_clone(path) else None


def is_misnamed(folder: Path, files: FileSystem) -> bool:
    """Whether the workflows that were meant are those of a folder above it, or of the folders in it."""
    return repository_above(folder) is not None or _hides_repositories(folder, files)


def _hides_repositories(folder: Path, files: FileSystem) -> bool:
    """Whether it is read as one repository, though only the folders in it have workflows."""
    if not is_repository(folder, files) or files.is_folder(folder / ".github/workflows"):
        return False
    inner = (folder / name for name in files.names(folder))
    return any(files.is_folder(path / ".github/workflows") and not _is_clone(path) for path in inner)


def no_agents(folder: Path, repositories: int, files: FileSystem) -> Finding:
    """Why there is nothing to draw, and what else may have been meant."""
    where = f" in {repositories:,} repositories" if repositories > 1 else ""
    message = (
        f"no agent was found{where}: looparch looks for {', and for '.join(s.looks_for for s in SOURCES)}"
    )
    hint = "name the root of a repository, or start an architecture file with `looparch init ID`"
    if above := repository_above(folder):
        message = "this folder is only a part of a repository, and workflows are read from its root"
        hint = f"name {quoted(str(above))} instead"
    elif names := [quoted(str(folder / n)) for n in files.names(folder) if n.endswith(_ARCHITECTURE_FILES)]:
        hint = f"to use an architecture file, name it: {some_of(names, 4)}"
    elif _hides_repositories(folder, files):
        pattern = quoted(str(folder / "*"))
        hint = f"this is one repository; to read the folders in it as repositories, name {pattern}"
    return path_error(folder, "no-agents", message, hint).findings[0]
