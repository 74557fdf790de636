"""Finds the workflows of a folder, and names the loops that they give."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from looparch_diagram.errors import LooparchError
from looparch_diagram.model.loop import AGENTIC_WORKFLOW, WORKFLOW, Loop
from looparch_diagram.read.filesystem import FileSystem
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.sources.gh_aw.definition import Part, read_part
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
from looparch_diagram.sources.github.identity import as_id, identify
from looparch_diagram.sources.github.loops import LoopBuilder
from looparch_diagram.sources.github.systems import unused_id
from looparch_diagram.sources.no_agents import NoAgentsError
from looparch_diagram.sources.repository import Checkout, Repository, repository_above
from looparch_diagram.words import count, listed, quoted

_ARCHITECTURE_FILES = (".looparch.yaml", ".looparch.yml", ".looparch.json")
_MOST_NAMED = 3


def read(checkout: Checkout, files: FileSystem) -> Repository:
    folder = Folder(identify(checkout), files)
    paths = [f"{WORKFLOWS}/{name}" for name in folder.names(WORKFLOWS)]
    sources = dict(_sources(paths, folder))
    compiled = [path for path in paths if path in sources or _is_lock(path, folder)]
    locks = {path: lock for path in compiled if (lock := read_lock(path, folder))}
    workflows = Workflows(folder, [p for p in paths if p.endswith((".yml", ".yaml")) and p not in compiled])
    drafts = [draft for draft in _drafts(sources, locks, workflows, folder) if draft.starts]
    if not drafts:
        raise _no_agents(folder, paths)
    follow_calls(drafts)
    drafts.sort(key=lambda draft: (draft.stem, folder.path_of(draft.span), draft.span.start))

    heads = {path: Workflow(path, lock.head, folder) for path, lock in locks.items()}
    builder = LoopBuilder(folder, Audience(folder, workflows.by_path | heads))
    loops: list[Loop] = []
    for draft, (wanted, name) in zip(drafts, _ids_and_names(drafts, folder), strict=True):
        taken = builder.systems.reserved | {loop.id for loop in loops}
        origin = AGENTIC_WORKFLOW if folder.path_of(draft.span).endswith((".md", LOCK_SUFFIX)) else WORKFLOW
        loop = builder.build(draft, unused_id(wanted, taken), name)
        loops.append(replace(loop, origin=origin, repository_id=folder.identity.id))

    by_path: dict[str, tuple[str, ...]] = {}
    for draft, loop in zip(drafts, loops, strict=True):
        by_path[folder.path_of(draft.span)] = (*by_path.get(folder.path_of(draft.span), ()), loop.id)
    return Repository(
        id=folder.identity.id,
        name=folder.identity.name,
        systems=builder.systems.all,
        loops=tuple(loops),
        spans=builder.spans | {("systems", system): span for system, span in builder.systems.spans.items()},
        problems=tuple(
            each._replace(loops=by_path.get(folder.path_of(each.span), ())) for each in folder.problems
        ),
        unread=folder.unread,
    )


def _sources(paths: list[str], folder: Folder) -> Iterator[tuple[str, Part]]:
    """The agentic workflows, each by the path of its lock."""
    for path in paths:
        source = (
            folder.read(path) if path.endswith(".md") and not path.lower().endswith("/readme.md") else None
        )
        part = read_part(path, source, folder) if source and opens_frontmatter(source.text) else None
        if part and has_trigger(part.frontmatter):
            yield path.removesuffix(".md") + LOCK_SUFFIX, part


def _is_lock(path: str, folder: Folder) -> bool:
    source = folder.read(path) if path.endswith(LOCK_SUFFIX) else None
    return source is not None and is_lock(source)


def _drafts(
    sources: dict[str, Part], locks: dict[str, Lock], workflows: Workflows, folder: Folder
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
        named.append(("-".join(parts), name))
    uses = Counter(name for _, name in named)
    return [
        (identifier, f"{name} ({draft.stem})" if uses[name] > 1 else name)
        for draft, (identifier, name) in zip(drafts, named, strict=True)
    ]


def _no_agents(folder: Folder, paths: list[str]) -> LooparchError:
    root = folder.identity.folder
    place = Source(str(root), "", root)
    if above := repository_above(root):
        message = "this folder is only a part of a repository, and workflows are read from its root"
        hint = f"name {quoted(str(above))} instead"
        return place.refusal(0, "no-agents", message, hint)
    looked_at = count(sum(path.endswith((".yml", ".yaml", ".md")) for path in paths), "file")
    message = (
        f"no agent was found in {WORKFLOWS} ({looked_at}): looparch looks for GitHub Agentic "
        "Workflows, and for steps that run Claude, Codex, Gemini, Copilot, Cursor, opencode, aider or "
        "GitHub Models"
    )
    unread = [f"{folder.place_of(problem.span)} ({problem.message})" for problem in folder.problems]
    if unread:
        message += f"; it could not read {_some(unread)}"
    if files := [
        quoted(str(root / name)) for name in folder.names(".") if name.endswith(_ARCHITECTURE_FILES)
    ]:
        hint = f"to use an architecture file, name it: {_some(files, 'or')}"
    else:
        hint = "name the root of a repository, or start an architecture file with `looparch init ID`"
    refusal = place.refusal(0, "no-agents", message, hint)
    nothing = Repository(
        folder.identity.id, folder.identity.name, (), (), {}, tuple(folder.problems), folder.unread
    )
    return NoAgentsError(refusal.findings, nothing)


def _some(items: list[str], conjunction: str = "and") -> str:
    more = len(items) - _MOST_NAMED
    return listed([*items[:_MOST_NAMED], f"{more} more"] if more > 0 else items, conjunction)
