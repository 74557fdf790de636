"""The table of sources, which are the kinds of definition that loops are found in."""

from collections import Counter
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple
from zlib import crc32

from looparch_diagram.read.part import Part
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.sources import n8n
from looparch_diagram.sources.workspace import Identity, Workspace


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
    found = [[source.read(identity, workspace) for source in SOURCES] for identity in workspace.identities]
    uses = Counter(loop.id for parts in found for part in parts for loop in part.loops)
    return [[_with_own_ids(part, uses) for part in parts] for parts in found]


def marked(identifier: str, definition: str) -> str:
    """An id that several loops want, with a mark of where this one is defined.

    None keeps the plain id, so a new loop can never take over what was approved for an old one.
    """
    return f"{identifier}-{crc32(definition.encode(errors='replace')) >> 8:06x}"


def _with_own_ids(part: Part, uses: Counter[str]) -> Part:
    shared = (loop for loop in part.loops if uses[loop.id] > 1)
    new = {loop.id: marked(loop.id, f"{part.id}/{(loop.source or '').partition(':')[0]}") for loop in shared}
    return part.with_loop_ids(new) if new else part
