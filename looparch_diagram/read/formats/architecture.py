"""A tree to the systems, loops, includes and amendments of one architecture file."""

from collections.abc import Iterator
from typing import get_args

from looparch_diagram.errors import Finding
from looparch_diagram.model.architecture import Repository, Unread
from looparch_diagram.model.index import CardKey, CardKind
from looparch_diagram.model.loop import AccessKind, Loop
from looparch_diagram.model.system import System
from looparch_diagram.read.budget import Budget
from looparch_diagram.read.formats.document import Amendment, ArchitectureFile, Include, Removal, in_order
from looparch_diagram.read.formats.entries import EntryReader, Fields
from looparch_diagram.read.formats.policy import read_policy
from looparch_diagram.read.formats.scanned import SCAN_VERSION, migrated, scan_version
from looparch_diagram.read.formats.schema import schema_findings
from looparch_diagram.read.formats.values import (
    address_at,
    data_of,
    flag_at,
    items_at,
    rejoin_at_commas,
    text_at,
)
from looparch_diagram.read.part import Notice
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.read.syntax.tree import Mapping, Node, Scalar, Sequence, child
from looparch_diagram.words import quoted


def read_architecture(
    source: Source, root: Node, findings: list[Finding], budget: Budget, is_root: bool
) -> ArchitectureFile:
    version = scan_version(source.text)
    if version and version > SCAN_VERSION:
        message = "a later looparch scanned this file"
        raise source.refusal(0, "unsupported", message, "upgrade looparch, or run `looparch scan` again")
    findings = [*findings, *(rejoin_at_commas(source, root) if "{" in source.text else ())]
    reader = EntryReader(source, budget)
    systems = []
    for identifier, entry in _declared(reader, root, "system"):
        budget.spend_system(identifier, source, entry.start)
        systems.append(System(**{"id": identifier, "name": identifier, **reader.plain_fields(System, entry)}))
    loops = []
    unwritten = {"observe": (), "act": (), "prompt": "", "triggers": (), "owner": text_at(root, "owner")}
    for identifier, entry in _declared(reader, root, "loop"):
        budget.spend("loops", 1, source, entry.start)
        loops.append(Loop(**{"id": identifier, "name": identifier, **unwritten, **reader.loop_fields(entry)}))
    amendments = tuple(_amendments(reader, child(root, "amend") if isinstance(root, Mapping) else None))
    includes = tuple(_includes(source, root, budget))
    policy = tuple(read_policy(root, reader))
    breaches = schema_findings("architecture", data_of(root), source, root, required=_required(root, is_root))

    def listed_as(cls: type, key: str) -> list[Fields]:
        return [
            reader.plain_fields(cls, entry) for entry in items_at(root, key) if isinstance(entry, Mapping)
        ]

    file = ArchitectureFile(
        source=source,
        root=root,
        errors=in_order([*findings, *breaches, *reader.findings]),
        id=text_at(root, "id") or "",
        name=text_at(root, "name") or "",
        description=text_at(root, "description"),
        systems=tuple(systems),
        loops=tuple(loops),
        repositories=tuple(
            Repository(**{"id": "", "name": "", **each}) for each in listed_as(Repository, "repositories")
        ),
        unread=tuple(Unread(**{"source": "", "reason": "", **each}) for each in listed_as(Unread, "unread")),
        problems=tuple(_notices(source, root)) if version else (),
        is_found=version is not None,
        includes=includes,
        amendments=amendments,
        policy=policy,
        references=tuple(reader.references),
    )
    return migrated(file) if version == 1 else file


def _required(root: Node, is_root: bool) -> tuple[str, ...]:
    """The keys that a file must have. The published schema has none, as it cannot tell a root from a part."""
    if not is_root:
        return ()
    return ("id",) if items_at(root, "include") else ("id", "systems", "loops")


def _entries(parent: Node | None, kind: CardKind) -> list[Mapping]:
    listing = child(parent, f"{kind}s") if isinstance(parent, Mapping) else None
    items = listing.items if isinstance(listing, Sequence) else []
    return [entry for entry in items if isinstance(entry, Mapping)]


def _declared(reader: EntryReader, root: Node, kind: CardKind) -> Iterator[tuple[str, Mapping]]:
    first: dict[str, Node] = {}
    for entry in _entries(root, kind):
        identifier = text_at(entry, "id") or ""
        if identifier in first:
            line = reader.source.line_at(first[identifier].start)
            message = f"two {kind}s have the id {quoted(identifier)}; the first is on line {line}"
            reader.error(entry.values["id"], "duplicate-id", message, "rename one, or merge the two")
        elif identifier:
            first[identifier] = entry.values["id"]
        if "without" in entry.keys and kind == "loop":
            message = "`without` takes links away from a loop that was included"
            reader.error(
                entry.keys["without"], "unknown-key", message, "move it under `amend`, or leave the link out"
            )
        yield identifier, entry


def _notices(source: Source, root: Node) -> Iterator[Notice]:
    """What `scan` noticed. Nobody writes these by hand, so they are no key of the format."""
    for entry in items_at(root, "x-warnings"):
        rule, place, message, hint = (
            text_at(entry, key) or "" for key in ("rule", "source", "message", "hint")
        )
        loops = tuple(item.text for item in items_at(entry, "loops") if isinstance(item, Scalar))
        yield Notice(rule, Span(source, entry.start, entry.end), f"{place}: {message}", hint, loops)


def _amendments(reader: EntryReader, amend: Node | None) -> Iterator[Amendment]:
    for kind in get_args(CardKind):
        for entry in _entries(amend, kind):
            if identifier := text_at(entry, "id"):
                span = Span(reader.source, entry.values["id"].start, entry.values["id"].end)
                fields = reader.loop_fields(entry) if kind == "loop" else reader.plain_fields(System, entry)
                yield Amendment(CardKey(kind, identifier), span, fields, tuple(_removals(reader, entry)))
            if text_at(entry, "promptFile") and (text_at(entry, "prompt") or text_at(entry, "instructions")):
                message = "`promptFile` cannot stand beside a prompt"
                reader.error(entry.keys["promptFile"], "duplicate-key", message, "keep one of them")


def _removals(reader: EntryReader, entry: Mapping) -> Iterator[Removal]:
    for kind in get_args(AccessKind) if (without := child(entry, "without")) else ():
        for item in (item for item in items_at(without, kind) if isinstance(item, Scalar)):
            yield Removal(kind, item.text.strip(), Span(reader.source, item.start, item.end))


def _includes(source: Source, root: Node, budget: Budget) -> Iterator[Include]:
    for item in items_at(root, "include"):
        budget.spend("includes", 1, source, item.start)
        written = item.values.get("path") if isinstance(item, Mapping) else item
        if not isinstance(written, Scalar) or not written.text.strip():
            continue
        include = Include(written.text.strip(), Span(source, written.start, written.end))
        if isinstance(item, Mapping):
            include = include._replace(
                id=text_at(item, "id"),
                repository=address_at(item, "repository"),
                private=flag_at(item, "private"),
                owner=text_at(item, "owner"),
            )
        yield include
