"""Finds the workflows of a folder, and names the loops that they give."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from looparch_diagram.model.loop import AGENTIC_WORKFLOW, WORKFLOW, Loop
from looparch_diagram.model.system import AREAS
from looparch_diagram.read.part import Part
from looparch_diagram.sources.gh_aw import definition
from looparch_diagram.sources.gh_aw.drafts import draft_of_lock, draft_of_source, follow_calls
from looparch_diagram.sources.gh_aw.frontmatter import opens_frontmatter
from looparch_diagram.sources.gh_aw.lock import Lock, is_lock, read_lock
from looparch_diagram.sources.gh_aw.triggers import has_trigger
from looparch_diagram.sources.github import plain
from looparch_diagram.sources.github.actions.jobs import LOCK_SUFFIX, Workflow
from looparch_diagram.sources.github.actions.workflows import Workflows
from looparch_diagram.sources.github.audience import Audience
from looparch_diagram.sources.github.draft import Draft
from looparch_diagram.sources.github.folder import WORKFLOWS, Folder
from looparch_diagram.sources.github.loops import LoopBuilder
from looparch_diagram.sources.table import marked
from looparch_diagram.sources.workspace import Identity, Workspace, as_id


def read(identity: Identity, workspace: Workspace) -> Part:
    folder = Folder(identity, workspace)
    if identity.only:
        return folder.part((), (), {})
    paths = [f"{WORKFLOWS}/{name}" for name in folder.names(WORKFLOWS)]
    sources = dict(_sources(paths, folder))
    compiled = [path for path in paths if path in sources or _is_lock(path, folder)]
    locks = {path: lock for path in compiled if (lock := read_lock(path, folder))}
    workflows = Workflows(folder, [p for p in paths if p.endswith((".yml", ".yaml")) and p not in compiled])
    drafts = [draft for draft in _drafts(sources, locks, workflows, folder) if draft.starts]
    if not drafts:
        return folder.part((), (), {})
    follow_calls(drafts)
    drafts.sort(key=lambda draft: (draft.stem, folder.path_of(draft.span), draft.span.start))

    heads = {path: Workflow(path, lock.head, folder) for path, lock in locks.items()}
    builder = LoopBuilder(folder, Audience(folder, workflows.by_path | heads))
    loops: list[Loop] = []
    for draft, (identifier, name) in zip(drafts, _ids_and_names(drafts, folder), strict=True):
        origin = AGENTIC_WORKFLOW if folder.path_of(draft.span).endswith((".md", LOCK_SUFFIX)) else WORKFLOW
        loop = builder.build(draft, identifier, name)
        loops.append(replace(loop, origin=origin, repository_id=folder.identity.id))
    spans = builder.spans | {("systems", system): span for system, span in builder.systems.spans.items()}
    return folder.part(
        builder.systems.all, loops, spans, lambda span: any(draft.setup.covers(span) for draft in drafts)
    )


def _sources(paths: list[str], folder: Folder) -> Iterator[tuple[str, definition.Part]]:
    """The agentic workflows, each by the path of its lock."""
    for path in paths:
        source = (
            folder.read(path) if path.endswith(".md") and not path.lower().endswith("/readme.md") else None
        )
        part = (
            definition.read_part(path, source, folder) if source and opens_frontmatter(source.text) else None
        )
        if part and has_trigger(part.frontmatter):
            yield path.removesuffix(".md") + LOCK_SUFFIX, part


def _is_lock(path: str, folder: Folder) -> bool:
    source = folder.read(path) if path.endswith(LOCK_SUFFIX) else None
    return source is not None and is_lock(source)


def _drafts(
    sources: dict[str, definition.Part], locks: dict[str, Lock], workflows: Workflows, folder: Folder
) -> Iterator[Draft]:
    for path, part in sources.items():
        with folder.within_limits(part.frontmatter["on"].span):
            yield draft_of_source(part, locks.get(path), workflows, folder)
    for path, lock in locks.items():
        if path not in sources:
            with folder.within_limits(lock.head.span):
                yield draft_of_lock(lock, workflows, folder)
    for workflow in workflows.by_path.values():
        yield from plain.drafts_of(workflow, workflows)


def _ids_and_names(drafts: list[Draft], folder: Folder) -> list[tuple[str, str]]:
    """A job is named only where its file has several loops, and a file only where its name is shared."""
    in_file = Counter(folder.path_of(draft.span) for draft in drafts)
    named = []
    for draft in drafts:
        parts, name = [folder.identity.id, as_id(draft.stem) or "workflow"], draft.name or draft.stem
        if in_file[folder.path_of(draft.span)] > 1:
            parts.append(as_id(draft.job) or "job")
            name += f": {draft.job if '$' in draft.job_name else draft.job_name or draft.job}"
        identifier = "-".join(parts)
        named.append((f"{identifier}-2" if "-".join(parts[1:]) in AREAS else identifier, name))
    ids, names = (Counter(column) for column in zip(*named, strict=True))
    return [
        (
            marked(identifier, f"{folder.path_of(draft.span)}#{draft.job}")
            if ids[identifier] > 1
            else identifier,
            f"{name} ({draft.stem})" if names[name] > 1 else name,
        )
        for draft, (identifier, name) in zip(drafts, named, strict=True)
    ]
