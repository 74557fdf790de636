"""A project: the model that a root file, its parts and their attachments make together."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.index import CardKey
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.pins import LAYOUT_SUFFIX
from looparch_diagram.model.system import System
from looparch_diagram.model.trigger import MANUAL
from looparch_diagram.project.checkouts import (
    checkout_of_files,
    checkouts_in,
    no_agents,
    read_checkouts,
    repository_above,
    without_repeats,
)
from looparch_diagram.project.includes import Parts, gather_parts
from looparch_diagram.project.inputs import common_folder, defines_loops, is_written, members_of
from looparch_diagram.project.merge import CardEntry, Merger
from looparch_diagram.project.pins import layout_path, read_layout
from looparch_diagram.project.policies import merged_policy, policy_errors
from looparch_diagram.project.references import lone_part_error, reference_errors
from looparch_diagram.read.budget import Budget
from looparch_diagram.read.filesystem import Disk, FileSystem
from looparch_diagram.read.formats.document import ArchitectureFile, Document, in_order
from looparch_diagram.read.formats.parse import parse_document
from looparch_diagram.read.formats.scanned import scan_version
from looparch_diagram.read.part import Part
from looparch_diagram.read.syntax.source import Source, path_error
from looparch_diagram.read.syntax.span import Position
from looparch_diagram.read.syntax.tree import Place
from looparch_diagram.sources.table import is_definition
from looparch_diagram.sources.workspace import Checkout, Workspace, as_id
from looparch_diagram.words import one_line, quoted

_STARTS_A_WORKFLOW = re.compile(r"""^["']?on["']?:""", re.MULTILINE)


@dataclass(frozen=True, kw_only=True, eq=False)
class Project:
    """An input as it was read. With errors, `architecture` holds what was sound, for lint to look at."""

    architecture: Architecture
    errors: tuple[Finding, ...]
    root: Document | Part
    # All that was parsed: the parts, the root and then their attachments.
    inputs: tuple[Document | Part, ...]
    # It knows each file that was read, and each folder that a pattern searched.
    files: FileSystem
    # For each card, the entry that declares it and then those that amend it.
    entries: Mapping[CardKey, Sequence[CardEntry]] = field(default_factory=dict)

    @property
    def repositories(self) -> list[Part]:
        """The parts that sources found."""
        return [each for each in self.inputs if not isinstance(each, Document)]

    def valid(self) -> Architecture:
        """The architecture. Raises if the project has errors."""
        if self.errors:
            raise LooparchError(findings=self.errors)
        return self.architecture

    def position(self, place: Place) -> Position:
        """Where a place such as ("loops", ID, "act", SYSTEM) was written, in whichever file that is."""
        if place[:1] == ("policy",):
            return max((file.position(place) for file in reversed(self.inputs)), key=lambda each: each.depth)
        card = card_at(place)
        found = [entry.position(place) for entry in self.entries.get(card, ())] if card else []
        if not found:
            return self.root.position(place)
        # A key that an amendment gives is found there, and any other where the card is declared.
        best = found[0]
        if len(place) > 2 and place[2] != "id":
            inside = [position for position in reversed(found) if position.depth > 2]
            best = max(inside, key=lambda position: position.depth, default=best)
        return best._replace(holders=[holder for position in found for holder in position.holders])


class NoAgentsError(LooparchError):
    """No repository has an agent. There is nothing to draw, but `project` can still be compared."""

    def __init__(self, finding: Finding, project: Project) -> None:
        super().__init__(findings=[finding])
        self.project = project


def card_at(place: Place) -> CardKey | None:
    """The card that a place such as ("loops", ID, "act") lies in, if any."""
    if len(place) < 2 or place[0] not in ("systems", "loops"):
        return None
    return CardKey("loop" if place[0] == "loops" else "system", str(place[1]))


def read_project(
    path: Path, files: FileSystem | None = None, private: bool = False, with_setup: bool = True
) -> Project:
    """Reads a file of any format, a repository or an organisation. Raises if nothing can be read.

    An organisation is a folder of checkouts, a pattern, or `Several` paths.
    """
    files = files or Disk()
    paths = members_of(path, files)
    path = paths[0]
    source = None if len(paths) > 1 or files.is_folder(path) else files.open(path)
    if source is None or (is_definition(source) and files.is_file(path)):
        budget = Budget()
        checkouts = [checkout._replace(private=private) for checkout in _checkouts(paths, files, budget)]
        folder = common_folder(paths, files)
        project = project_of_workspace(
            Workspace(checkouts or [Checkout(folder)], files, with_setup), folder, budget
        )
        return _with_pins(project, project.architecture.folder)
    if path.name.endswith(LAYOUT_SUFFIX) and "\nviews:" in source.text:
        message = "this is a layout file, which says only where cards stand"
        raise source.refusal(0, "unsupported", message, "name the architecture beside it, which reads it too")
    if (above := repository_above(path)) and _STARTS_A_WORKFLOW.search(source.text):
        message = "this is a workflow, which is read with the rest of its repository"
        raise source.refusal(0, "unsupported", message, f"name {quoted(str(above))} instead")
    return _with_pins(project_from(source, path, files), path)


def _with_pins(project: Project, path: Path) -> Project:
    whole, files = project.architecture, project.files
    layout = read_layout(layout_path(path, whole), whole, files)
    if not (layout.views or layout.errors):
        return project
    return replace(
        project, architecture=replace(whole, pins=layout.views), errors=(*project.errors, *layout.errors)
    )


def _checkouts(paths: Sequence[Path], files: FileSystem, budget: Budget) -> list[Checkout]:
    """The checkouts that these paths name. A scanned file among them is passed over, as their own output."""
    found: dict[object, Checkout] = {}
    definitions = []
    for path in paths:
        if files.is_folder(path):
            for each in checkouts_in(path, files, budget):
                found.setdefault((files.real(each.folder), each.only), each)
        elif defines_loops(path, files) or len(paths) == 1:
            definitions.append(path)
        elif is_written(path, files) and not scan_version((source := files.open(path)).text):
            message = "a written file cannot be read as one with other inputs"
            raise source.refusal(0, "unsupported", message, "name the others under its `include`")
    if definitions:
        top = common_folder(definitions, files)
        found[top] = checkout_of_files(definitions, top)
    return list(filter(None, without_repeats(list(found.values()), files)))


def project_of_workspace(workspace: Workspace, folder: Path, budget: Budget) -> Project:
    """One repository, or an organisation. `folder` is where its pictures and its layout file belong."""
    files = workspace.files
    found = [part for parts in read_checkouts(workspace, budget) for part in parts]
    identifier, name = found[0].id, found[0].name or found[0].id
    if len(workspace.identities) > 1:
        owners = {each.slug.partition("/")[0].casefold() for each in workspace.repositories if each.slug}
        above = common_folder([each.folder for each in workspace.identities], files).resolve()
        name = owners.pop() if len(owners) == 1 else one_line(above.name) or "Repositories"
        identifier = as_id(name) or "repositories"
    whole = Architecture(id=identifier, name=name, systems=(), loops=(), folder=folder, is_repository=True)
    return _merged(whole, Parts(found, [], {}, []), files, budget)


def project_from(source: Source, path: Path, files: FileSystem) -> Project:
    """The project of a root file that has been opened already, such as standard input."""
    if is_definition(source):
        raise path_error(
            path, "unsupported", "an export cannot be piped in", "save it as a file, and name that"
        )
    budget = Budget()
    root = parse_document(budget.spend_text(source), budget)
    if not isinstance(root, ArchitectureFile):
        from looparch_diagram.project.standalone import standalone_architecture

        architecture = standalone_architecture(root, budget)
        return Project(architecture=architecture, errors=root.errors, root=root, inputs=(root,), files=files)
    if error := lone_part_error(root):
        raise LooparchError(findings=[error])
    whole = Architecture(
        id=root.id,
        name=root.name or root.id,
        description=root.description,
        systems=(),
        loops=(),
        folder=source.folder,
    )
    return _merged(whole, gather_parts(root, path, files, budget), files, budget)


def _merged(whole: Architecture, parts: Parts, files: FileSystem, budget: Budget) -> Project:
    """The project that these parts make. `whole` has its name, and gets its systems and loops here."""
    root, written = parts.read[-1], parts.written
    repositories = {each.id: each for part in parts.read for each in part.repositories}
    unread = tuple(dict.fromkeys(each for part in parts.read for each in part.unread))
    merger = Merger(root, whole.folder, files)
    is_alone = len(parts.read) == 1
    for part in parts.read:
        merger.declare(part, is_alone)
    merger.join_repositories()
    merger.amend(written, parts.included_by, is_complete=not parts.errors)
    systems = tuple(card for card in merger.cards.values() if isinstance(card, System))
    loops = [card for card in merger.cards.values() if isinstance(card, Loop)]

    errors = [*(error for part in reversed(written) for error in part.errors), *parts.errors, *merger.errors]
    if not parts.errors:
        errors += reference_errors(written, (system.id for system in systems))
        errors += policy_errors(written, systems, loops)
    unlinked = merger.unlinked()
    project = Project(
        architecture=replace(
            whole,
            systems=tuple(system for system in systems if system.id not in unlinked),
            repositories=tuple(repositories.values()),
            unread=unread,
            policy=merged_policy(written),
            loops=tuple(loop if loop.triggers else replace(loop, triggers=(MANUAL,)) for loop in loops),
        ),
        errors=in_order(errors or ([] if unread else _emptiness(root, systems, loops))),
        root=root,
        inputs=tuple(parts.read),
        files=files,
        entries=merger.entries,
    )
    if not (errors or loops or unread) and (empty := project.repositories):
        where = empty[0].position(()).span.source.folder if len(empty) == 1 else whole.folder
        raise NoAgentsError(no_agents(where, len(repositories), files), replace(project, errors=()))
    return _with_attachments(project, budget)


def _emptiness(root: Part, systems: Sequence[System], loops: Sequence[Loop]) -> list[Finding]:
    if loops and (systems or all(loop.source for loop in loops)):
        return []
    key = "loops" if systems else "systems"
    message = f"neither the file nor what it includes has any `{key}`"
    return [root.position(("include",)).span.finding("missing-key", message, f"list some under `{key}:`")]


def _with_attachments(project: Project, budget: Budget) -> Project:
    whole = project.architecture
    if not any(loop.contract or loop.blueprint or loop.prompt_file for loop in whole.loops):
        return project
    from looparch_diagram.project.attachments import Attacher

    attacher = Attacher(whole.folder, project.files, budget, lambda place: project.position(place).span)
    loops = tuple(map(attacher.attached, whole.loops))
    attached = list(filter(None, attacher.documents.values()))
    their_errors = (error for document in attached for error in document.errors)
    return replace(
        project,
        architecture=replace(whole, loops=loops),
        errors=in_order([*project.errors, *attacher.errors, *their_errors]),
        inputs=(*project.inputs, *attached),
    )
