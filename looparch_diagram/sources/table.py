"""The table of sources, which are the kinds of definition that loops are found in."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.read.filesystem import Disk
from looparch_diagram.read.part import Part
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.sources import n8n
from looparch_diagram.sources.workspace import Identity, Workspace, marked

_FEWEST_IN_PARALLEL = 4


class LoopSource(NamedTuple):
    """One kind of definition. Its module is imported only when there is something to read."""

    # What was looked for, for the message that nothing was found.
    looks_for: str
    # The module under `sources` that has `read(identity, workspace) -> Part`.
    module: str
    # Whether a file that was named, or that a pattern matched, is one of its own.
    detect: Callable[[Source], bool] = lambda source: False

    def read(self, identity: Identity, workspace: Workspace) -> Part:
        part: Part = import_module(f"{__package__}.{self.module}").read(identity, workspace)
        return part


SOURCES = (
    LoopSource("agentic workflows and steps that run an agent in .github/workflows", "github.reader"),
    LoopSource("n8n exports that use a model", "n8n.reader", n8n.is_export),
)


def is_definition(source: Source) -> bool:
    """Whether a single file defines loops in the format of one of the sources."""
    return any(each.detect(source) for each in SOURCES)


def read_workspace(workspace: Workspace) -> list[list[Part]]:
    """For each checkout, what each source finds in it."""
    # Other file systems talk to git through pipes, which a fork would share.
    is_parallel = type(workspace.files) is Disk and len(workspace.identities) >= _FEWEST_IN_PARALLEL
    found = (
        _in_parallel(workspace) if is_parallel else [_read(each, workspace) for each in workspace.identities]
    )
    uses = Counter(loop.id for parts in found for part in parts for loop in part.loops)
    return [[_with_own_ids(part, uses) for part in parts] for parts in found]


def _read(identity: Identity, workspace: Workspace) -> list[Part]:
    return [source.read(identity, workspace) for source in SOURCES]


def _in_parallel(workspace: Workspace) -> list[list[Part]]:
    from looparch_diagram.processes import on_all_cores

    files, found = workspace.files, []
    # Each caller comes back with its own copy of the files that it calls, and one is enough.
    sources: dict[Source, Source] = {}

    def work(index: int) -> tuple[list[Part], list[Path], list[Path]]:
        read, seen = len(files.files_read), len(files.paths_seen)
        parts = _read(workspace.identities[index], workspace)
        return parts, list(islice(files.files_read, read, None)), list(islice(files.paths_seen, seen, None))

    def shared(span: Span) -> Span:
        return span._replace(source=sources.setdefault(span.source, span.source))

    for source in SOURCES:
        import_module(f"{__package__}.{source.module}")  # Once, and not in each process.
    for parts, read, seen in on_all_cores(work, len(workspace.identities)):
        files.files_read.update(dict.fromkeys(read))
        files.paths_seen.update(dict.fromkeys(seen))
        found.append(
            [replace(part, spans={at: shared(span) for at, span in part.spans.items()}) for part in parts]
        )
    return found


def _with_own_ids(part: Part, uses: Counter[str]) -> Part:
    shared = (loop for loop in part.loops if uses[loop.id] > 1)
    new = {loop.id: marked(loop.id, f"{part.id}/{(loop.source or '').partition(':')[0]}") for loop in shared}
    return part.with_loop_ids(new) if new else part
