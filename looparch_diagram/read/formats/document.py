"""One file as it was parsed: what it declares, its mistakes, and the way back to its text."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from looparch_diagram.errors import Finding
from looparch_diagram.model.blueprint import Blueprint
from looparch_diagram.model.contract import Contract
from looparch_diagram.model.index import CardKey
from looparch_diagram.model.loop import AccessKind
from looparch_diagram.model.policy import PolicyRule
from looparch_diagram.read.part import Part
from looparch_diagram.read.syntax import tree
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.span import Position, Span
from looparch_diagram.read.syntax.tree import Node, Place, Scalar


@dataclass(frozen=True, kw_only=True, eq=False)
class Document:
    """A parsed file. With errors, it declares what was sound, so that lint can still look at that."""

    source: Source
    root: Node
    errors: tuple[Finding, ...]

    def span(self, node: Node) -> Span:
        return Span(self.source, node.start, node.end)

    def position(self, place: Place) -> Position:
        steps = list(_steps_down(self.root, place))
        holders = [self.root]
        for key, node in steps:
            if key:
                holders.append(key)
            # A block list starts where its first item does, whose comment must not cover the others.
            if not isinstance(node, tree.Sequence):
                holders.append(node)
        return Position(self.span(tree.locate(self.root, place)), len(steps), list(map(self.span, holders)))


def _steps_down(node: Node, place: Place) -> Iterator[tuple[Scalar | None, Node]]:
    """Each node on the way to `place`, with its key, as far as they were written."""
    for step in place:
        found = tree.child(node, step)
        if found is None:
            return
        yield node.keys[str(step)] if isinstance(node, tree.Mapping) else None, found
        node = found


class Include(NamedTuple):
    """A file, a pattern or a folder. The rest says which repository a folder is."""

    path: str
    span: Span
    id: str | None = None
    repository: str | None = None
    private: bool | None = None
    # For the loops that it brings and that have none.
    owner: str | None = None

    @property
    def description(self) -> tuple[object, ...]:
        """All that it says but the path."""
        return self.id, self.repository, bool(self.private), self.owner


class Removal(NamedTuple):
    """An item of `without`: the links that an amendment takes away. `system` may hold `*`."""

    kind: AccessKind
    system: str
    span: Span


class Amendment(NamedTuple):
    """An entry of `amend`. The card's id may hold `*`."""

    card: CardKey
    span: Span
    # What was written, by the names of the model's fields.
    fields: Mapping[str, Any]
    without: tuple[Removal, ...] = ()


class PolicyName(NamedTuple):
    """A name in a policy's rule, which may hold `*`."""

    # What it names: a loop, a system, an owner, a loop tag or a system tag.
    kind: str
    # The rule's key that it stands under, such as `when` or `except`.
    clause: str
    text: str
    span: Span


class WrittenRule(NamedTuple):
    """A policy's rule, with the places of its id and of the names in it."""

    rule: PolicyRule
    # Of its id.
    span: Span
    names: tuple[PolicyName, ...]


@dataclass(frozen=True, kw_only=True, eq=False)
class ArchitectureFile(Document, Part):
    """A root file or a part. A loop with no trigger has none yet, since an amendment may give it one."""

    description: str | None
    includes: tuple[Include, ...]
    amendments: tuple[Amendment, ...]
    policy: tuple[WrittenRule, ...]
    # Each mention of a system's id. Any file of the project may declare that system.
    references: tuple[Scalar, ...]

    @property
    def entries(self) -> list[Place]:
        """The place of each entry that declares or amends a card."""
        return [
            *(("systems", system.id) for system in self.systems),
            *(("loops", loop.id) for loop in self.loops),
            *(("amend", f"{card.kind}s", card.id) for card, *_ in self.amendments),
        ]


@dataclass(frozen=True, kw_only=True, eq=False)
class ContractFile(Document):
    """A Loop Contract, or a pack of them."""

    id: str
    title: str
    is_pack: bool
    # The sound ones, by where they stand.
    contracts: Mapping[Place, Contract]


@dataclass(frozen=True, kw_only=True, eq=False)
class BlueprintFile(Document):
    """A Markdown file of blueprints or loop cards."""

    blueprints: tuple[Blueprint, ...]


def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """The findings by position in each file, and once each, since an alias repeats its anchor's mistakes."""
    unique = list(dict.fromkeys(findings))
    files = {name: index for index, name in enumerate(dict.fromkeys(finding.file for finding in unique))}
    return tuple(sorted(unique, key=lambda finding: (files[finding.file], finding.line, finding.column)))
