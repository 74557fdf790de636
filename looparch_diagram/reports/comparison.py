"""Two projects compared. Their files add where things stand, and what could not be read."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.analysis.diff.change import Change, change_to, file_of, in_order
from looparch_diagram.analysis.diff.changed_part import changed_part
from looparch_diagram.analysis.diff.compare import compare
from looparch_diagram.analysis.view import View
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.index import CardKey
from looparch_diagram.project.reader import Project, read_project
from looparch_diagram.read.filesystem import Disk, FileSystem
from looparch_diagram.read.formats.document import ArchitectureFile
from looparch_diagram.reports.wording import in_workflow, path_of
from looparch_diagram.sources.github.rules import UNREAD_WORKFLOW
from looparch_diagram.sources.no_agents import NoAgentsError
from looparch_diagram.sources.repository import Repository, WorkflowProblem
from looparch_diagram.words import listed

_NOTHING = Architecture(id="", name="", systems=(), loops=())


class Comparison(NamedTuple):
    changes: list[Change]
    part: View


def read_side(path: Path, files: FileSystem | None = None) -> Project:
    """One side of a comparison, where a repository with no agent is no mistake."""
    files = files or Disk()
    try:
        return read_project(path, files)
    except NoAgentsError as error:
        empty = error.repository
        architecture = replace(_NOTHING, id=empty.id, name=empty.name, folder=path)
        return Project(architecture=architecture, errors=(), root=empty, inputs=(empty,), files=files)


def compare_projects(old: Project | None, new: Project | None) -> Comparison:
    """A side that is `None` did not exist."""
    before, after = (project.valid() if project else _NOTHING for project in (old, new))
    unread_before, unread_after = (_unread(project) if project else {} for project in (old, new))
    changed = {
        path
        for path in unread_before | unread_after
        if not _is_unchanged(unread_before.get(path), unread_after.get(path))
    }
    # A loop that has gone from sight may be running still.
    lost = _lost_loops(old, new) if old and new and not changed.isdisjoint(unread_after) else []
    after = _with_loops(after, before, lost)
    changes = compare(before, after, lambda place: in_workflow(place, new) if new else None)
    changes += _unread_changes(changed, unread_before, unread_after)
    if old and new:
        changes += [*_dropped_files(old, new, lost), *_hidden_openings(old, new)]
    if lost:
        message = f"{listed(lost)} can no longer be found, which may be only for what could not be read"
        changes.append(
            Change(kind="unreadable", subject="architecture", message=message, before=", ".join(lost))
        )
    return Comparison(in_order(changes), changed_part(before, after, changes))


def _unread(project: Project) -> dict[str, list[WorkflowProblem]]:
    found: dict[str, list[WorkflowProblem]] = {}
    for problem in (problem for repository in project.repositories for problem in repository.problems):
        if problem.rule == UNREAD_WORKFLOW:
            found.setdefault(path_of(problem.span.source, project), []).append(problem)
    return found


def _is_unchanged(old: list[WorkflowProblem] | None, new: list[WorkflowProblem] | None) -> bool:
    """A file that could not even be opened has no text, so nothing shows that it is the same."""
    if not old or not new or [each.message for each in old] != [each.message for each in new]:
        return False
    before, after = (side[0].span.source.text.splitlines() for side in (old, new))
    return bool(after) and before == after


def _unread_changes(
    paths: set[str], old: dict[str, list[WorkflowProblem]], new: dict[str, list[WorkflowProblem]]
) -> Iterator[Change]:
    for path in sorted(paths):
        problem = (new.get(path) or old[path])[0]
        when = (
            "cannot be read in full, so what it does"
            if path in new
            else "could not be read before, so what changed"
        )
        message = f"{path} {when} is not known (line {problem.span.line}: {problem.message})"
        before, after = (path if path in side else None for side in (old, new))
        yield Change(kind="unreadable", subject="architecture", message=message, before=before, after=after)


def _lost_loops(old: Project, new: Project) -> list[str]:
    """Those that are gone from the model, though the workflows that defined them are still there."""
    still_read = [f"/{path.as_posix()}" for path in new.files.paths_seen]
    return sorted(
        loop.id
        for repository in old.repositories
        for loop in repository.loops
        if loop.id not in new.architecture.index.loops
        and any(path.endswith(f"/{file_of(loop.source)}") for path in still_read)
    )


def _dropped_files(old: Project, new: Project, lost: list[str]) -> Iterator[Change]:
    """Parts and workflows that are still there, but that no `include` reaches now. Their loops may run on."""
    by_path: dict[str, list[str]] = {}
    for loop in sorted(old.architecture.index.loops.keys() - new.architecture.index.loops.keys() - {*lost}):
        entries = old.entries.get(CardKey("loop", loop))
        if entries and entries[0].part is not old.root:
            by_path.setdefault(path_of(old.position(("loops", loop)).span.source, old), []).append(loop)
    read = {new.files.real(path) for path in new.files.files_read} if by_path else set()
    for path, loops in sorted(by_path.items()):
        file = new.architecture.folder / path
        if new.files.real(file) not in read and new.files.is_file(file):
            message = f"{path} is still there but is no longer read, so nothing checks {listed(loops)}"
            yield Change(kind="unreadable", subject="architecture", message=message, before=path).at(
                "include"
            )


def _hidden_openings(old: Project, new: Project) -> Iterator[Change]:
    """An amendment's `startedBy: members` was written of the loop as it was then."""
    before, after = _declared_open(old), _declared_open(new)
    for loop in sorted(after - before):
        if (amended := new.architecture.index.loops[loop].started_by) != "anyone":
            predicate = f"can now be started by anyone, by its own definition, though `amend` says {amended}"
            yield change_to(f"loop:{loop}", "opened-to-anyone", predicate, after="anyone").at("startedBy")


def _declared_open(project: Project) -> set[str]:
    parts = (each for each in project.inputs if isinstance(each, ArchitectureFile | Repository))
    return {loop.id for part in parts for loop in part.loops if loop.started_by == "anyone"}


def _with_loops(architecture: Architecture, source: Architecture, identifiers: list[str]) -> Architecture:
    loops = tuple(source.index.loops[identifier] for identifier in identifiers)
    if not loops:
        return architecture
    used = {link.system for loop in loops for link in loop.links}
    used |= {trigger.system for loop in loops for trigger in loop.triggers if trigger.system}
    systems = tuple(source.index.systems[name] for name in sorted(used - architecture.index.systems.keys()))
    return replace(architecture, systems=architecture.systems + systems, loops=architecture.loops + loops)
