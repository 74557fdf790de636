"""An input as it was read: its model, its mistakes, and the way back from the one to its text."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.contract import Contract
from looparch_diagram.readers.source import Source
from looparch_diagram.readers.tree import Node, Place, locate


@dataclass(frozen=True)
class Document:
    """With errors, `architecture` holds the parts that were sound, so that lint can still look at them."""

    source: Source
    root: Node
    architecture: Architecture
    errors: tuple[Finding, ...]
    # In a file of contracts, the sound ones by where they stand.
    contracts: Mapping[Place, Contract] = field(default_factory=dict)
    is_pack: bool = False
    # The files that an architecture's loops name, and those of them that could be read.
    attached_paths: tuple[Path, ...] = ()
    attachments: tuple["Document", ...] = ()

    def warning(self, place: Place, rule: str, message: str, hint: str) -> Finding:
        node = locate(self.root, place)
        return self.source.finding(node.start, node.end, rule, message, hint, "warning")

    def valid(self) -> Architecture:
        if self.errors:
            raise LooparchError(findings=self.errors)
        return self.architecture


def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """By position within each file, and once each: an alias repeats its anchor's mistakes."""
    unique = list(dict.fromkeys(findings))
    files = {name: index for index, name in enumerate(dict.fromkeys(finding.file for finding in unique))}
    return tuple(sorted(unique, key=lambda finding: (files[finding.file], finding.line, finding.column)))
