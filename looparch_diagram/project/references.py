"""Checks that each system that a loop names is declared somewhere in the project."""

import re
from collections.abc import Iterable, Iterator, Sequence

from looparch_diagram.errors import Finding
from looparch_diagram.read.formats.document import ArchitectureFile
from looparch_diagram.read.formats.values import one_item_mistake
from looparch_diagram.read.syntax.tree import Scalar, locate
from looparch_diagram.words import kebab, nearest, quoted

# Each search for a nearest id reads every id, so a file full of mistakes gets only so many.
_MOST_COMPARISONS = 200_000


class Suggester:
    """Finds the id that a wrong one was meant to be."""

    def __init__(self, ids: Iterable[str]) -> None:
        self.ids = set(ids)
        self._nearest: dict[str, str | None] = {}

    def nearest(self, written: str) -> str | None:
        if kebab(written) in self.ids:
            return kebab(written)
        if written not in self._nearest and len(self._nearest) * len(self.ids) < _MOST_COMPARISONS:
            self._nearest[written] = nearest(written, self.ids)
        return self._nearest.get(written)

    def hint(self, written: str, otherwise: str) -> str:
        match = self.nearest(written)
        return f"did you mean {quoted(match)}?" if match else otherwise


def reference_errors(files: Sequence[ArchitectureFile], system_ids: Iterable[str]) -> Iterator[Finding]:
    systems = _suggester(system_ids)
    # With no system read at all, or with a catalogue under a misspelt key, the cause is reported there.
    if not systems.ids or any(map(_misspells_systems, files)):
        return
    for file in files:
        for node in _unresolved(file, systems):
            yield file.span(node).finding(*_mistake(node, systems))


def _misspells_systems(file: ArchitectureFile) -> bool:
    return any(
        error.rule == "unknown-key" and error.hint == "did you mean `systems`?" for error in file.errors
    )


def lone_part_error(file: ArchitectureFile) -> Finding | None:
    """The error for a part that was given alone: a file with no id that needs other files."""
    if file.id or any(error.rule != "missing-key" for error in file.errors):
        return None
    systems = _suggester(system.id for system in file.systems)
    names_others = any(not systems.nearest(node.text.strip()) for node in _unresolved(file, systems))
    is_whole = bool(file.includes) or bool(file.systems and file.loops and not names_others)
    if is_whole or not (file.systems or file.loops or file.amendments or file.policy):
        return None
    message = "the file has no `id`, so it is a part of an architecture, and cannot be read alone"
    hint = "give the root file, which names this one under `include`"
    return file.span(locate(file.root, ())).finding("part", message, hint)


def _suggester(system_ids: Iterable[str]) -> Suggester:
    # A malformed id has its own error, so a reference to the id that it should be gets none.
    return Suggester(spelling for identifier in system_ids for spelling in (identifier, kebab(identifier)))


def _unresolved(file: ArchitectureFile, systems: Suggester) -> Iterator[Scalar]:
    return (node for node in file.references if node.text.strip() not in systems.ids)


def _mistake(node: Scalar, systems: Suggester) -> tuple[str, str, str]:
    identifier = node.text.strip()
    parts = re.split(r"[\s,;]+", identifier.strip(",;"))
    if len(parts) > 1 and ("," in identifier or systems.ids.issuperset(parts)):
        return one_item_mistake(node, parts)
    hint = systems.hint(identifier, "declare it under `systems`")
    return "unknown-system", f"there is no system {quoted(identifier)}", hint
