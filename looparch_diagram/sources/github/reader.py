"""Finds the workflows of a folder, and names the loops that they give."""

from collections import Counter
from dataclasses import replace

from looparch_diagram.model.loop import AGENTIC_WORKFLOW, WORKFLOW, Loop
from looparch_diagram.model.system import AREAS
from looparch_diagram.read.part import Part
from looparch_diagram.sources.github.audience import Audience
from looparch_diagram.sources.github.calls import drafts_of
from looparch_diagram.sources.github.draft import Draft
from looparch_diagram.sources.github.folder import Folder
from looparch_diagram.sources.github.loops import LoopBuilder
from looparch_diagram.sources.github.workflows import Workflows
from looparch_diagram.sources.workspace import Identity, Workspace, as_id, marked


def read(identity: Identity, workspace: Workspace) -> Part:
    folder = Folder(identity, workspace)
    if identity.only:
        return folder.part((), (), {})
    workflows = Workflows(folder)
    drafts = drafts_of(workflows)
    if not drafts:
        return folder.part((), (), {})
    drafts.sort(key=lambda draft: (draft.stem, folder.path_of(draft.span), draft.span.start))

    builder = LoopBuilder(folder, Audience(folder, workflows))
    loops: list[Loop] = []
    for draft, (identifier, name) in zip(drafts, _ids_and_names(drafts, folder), strict=True):
        origin = AGENTIC_WORKFLOW if draft.is_agentic else WORKFLOW
        for agent in draft.agents:
            draft.setup.add_agent(agent.name, agent.prompt)
        loop = builder.build(draft, identifier, name)
        loops.append(replace(loop, origin=origin, repository_id=folder.identity.id))
    spans = builder.spans | {("systems", system): span for system, span in builder.systems.spans.items()}
    return folder.part(
        builder.systems.all, loops, spans, lambda span: any(draft.setup.covers(span) for draft in drafts)
    )


def _ids_and_names(drafts: list[Draft], folder: Folder) -> list[tuple[str, str]]:
    """A job is named only where its file has several loops, and a file only where its name is shared."""
    branches: dict[str, dict[str, list[tuple[str, ...]]]] = {}
    for draft in drafts:
        branches.setdefault(folder.path_of(draft.span), {}).setdefault(draft.job, []).append(draft.branch)
    named = []
    for draft in drafts:
        parts, name = [folder.identity.id, as_id(draft.stem) or "workflow"], draft.name or draft.stem
        by_job, labels = branches[folder.path_of(draft.span)], []
        if len(by_job) > 1:
            parts.append(as_id(draft.job) or "job")
            labels.append(draft.job if "$" in draft.job_name else draft.job_name or draft.job)
        labels += (own := _telling_part(draft.branch, by_job[draft.job]))
        parts += [as_id(job) or "job" for job in own]
        name += f": {', '.join(labels)}" if labels else ""
        identifier = "-".join(parts)
        named.append((f"{identifier}-2" if "-".join(parts[1:]) in AREAS else identifier, name))
    ids, names = (Counter(column) for column in zip(*named, strict=True))
    return [
        (
            marked(identifier, f"{folder.path_of(draft.span)}#{'/'.join((draft.job, *draft.branch))}")
            if ids[identifier] > 1
            else identifier,
            f"{name} ({draft.stem})" if names[name] > 1 else name,
        )
        for draft, (identifier, name) in zip(drafts, named, strict=True)
    ]


def _telling_part(branch: tuple[str, ...], among: list[tuple[str, ...]]) -> list[str]:
    """The jobs of a branch at which it parts from the other branches of its call."""
    telling = []
    for level, job in enumerate(branch):
        same = [other for other in among if other[level : level + 1] == (job,)]
        telling += [job] if len(same) < len(among) else []
        among = same
    return telling
