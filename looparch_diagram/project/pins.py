"""Reads the layout file that stands beside an input, if there is one."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.files import Boundary
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.index import CardKey, CardKind
from looparch_diagram.model.pins import LAYOUT_SUFFIX, LAYOUT_VERSION, Filters, Form, PinnedView
from looparch_diagram.project.inputs import stem_of
from looparch_diagram.read.filesystem import FileSystem
from looparch_diagram.read.formats.document import in_order
from looparch_diagram.read.formats.schema import schema_findings
from looparch_diagram.read.formats.values import data_of, items_at, text_at
from looparch_diagram.read.syntax.source import Source, path_error
from looparch_diagram.read.syntax.tree import Mapping, Node, Scalar, child, items_of
from looparch_diagram.read.syntax.yaml_tree import parse_yaml
from looparch_diagram.words import quoted

_KINDS: dict[str, CardKind] = {"systems": "system", "loops": "loop"}

# What a comment stands by: a view, by its key, and one of its cards or else its first line.
Anchor = tuple[tuple[Filters, Form], CardKey | None]


class LayoutFile(NamedTuple):
    """A layout file as it was read."""

    views: tuple[PinnedView, ...] = ()
    errors: tuple[Finding, ...] = ()
    # What `pin` needs to write the file again with its comments: its text, and each anchor's line.
    source: Source | None = None
    anchors: tuple[tuple[int, Anchor], ...] = ()


def layout_path(path: Path, whole: Architecture) -> Path:
    """Where the layout file of the input at `path` belongs."""
    if whole.is_repository:
        return whole.folder / (whole.id + LAYOUT_SUFFIX)
    return path.with_name((stem_of(path) or "looparch") + LAYOUT_SUFFIX)


def read_layout(path: Path, whole: Architecture, files: FileSystem) -> LayoutFile:
    """Reads the layout file at `path`. A missing one pins nothing."""
    if not files.is_file(path):
        return LayoutFile()
    try:
        Boundary(path.parent, files.real).real(path, path.name)
    except LooparchError as error:
        return LayoutFile(
            errors=path_error(path, "unreadable", error.message, "make it a plain file").findings
        )
    try:
        return _LayoutReader(files.open(path), whole).read()
    except LooparchError as error:
        return LayoutFile(errors=error.findings)


class _LayoutReader:
    """Reads the views of one layout file, and gathers its mistakes."""

    def __init__(self, source: Source, whole: Architecture) -> None:
        self._source, self._known = source, whole.index.cards
        self._errors: list[Finding] = []
        self._anchors: list[tuple[int, Anchor]] = []

    def read(self) -> LayoutFile:
        if conflict := re.search(r"(?m)^<{7}", self._source.text):
            hint = "take either side, as with `git checkout --ours`, and run `looparch pin` with `--all`"
            raise self._source.refusal(conflict.start(), "syntax", "the file holds a merge conflict", hint)
        tree = parse_yaml(self._source)
        if tree.root is None or not items_of(tree.root):
            return LayoutFile(source=self._source)
        self._check_version(tree.root)
        breaches = [*tree.findings, *schema_findings("layout", data_of(tree.root), self._source, tree.root)]
        if breaches:
            return LayoutFile(errors=in_order(breaches))
        views: dict[tuple[Filters, Form], tuple[Node, PinnedView]] = {}
        for entry in items_at(tree.root, "views"):
            view = self._view(entry)
            first, _ = views.setdefault(view.key, (entry, view))
            if first is not entry:
                message = f"the view {quoted(view.flags)} is pinned twice; the first is {self._where(first)}"
                self._error(entry, "duplicate-id", message, "keep one of them")
        pinned = tuple(view for _, view in views.values())
        return LayoutFile(pinned, in_order(self._errors), self._source, tuple(self._anchors))

    def _check_version(self, root: Node) -> None:
        """Refuses a later version before all else, since that may have other keys."""
        version, node = text_at(root, "version"), child(root, "version")
        if node and version and version != str(LAYOUT_VERSION):
            message = (
                f"the layout file has version {quoted(version)}, and this looparch reads {LAYOUT_VERSION}"
            )
            hint = f"upgrade looparch, or write `version: {LAYOUT_VERSION}` if that was a slip"
            raise self._source.refusal(node.start, "unsupported", message, hint)

    def _view(self, entry: Node) -> PinnedView:
        usual = Form()._asdict()
        form = Form.of(**{name: text_at(entry, name) or value for name, value in usual.items()})
        key = self._filters(entry), form
        self._anchors.append((self._source.line_at(entry.start), (key, None)))
        written: dict[CardKey, Scalar] = {}
        columns, lines = [], {}
        for kind, items in self._columns(entry):
            column = []
            for name, systems in (card for item in items for card in self._cards(item)):
                card = CardKey(kind, name.text.strip())
                if (first := written.setdefault(card, name)) is not name:
                    message = (
                        f"{quoted(card.id)} stands in this view twice; the first is {self._where(first)}"
                    )
                    self._error(name, "duplicate-id", message, "keep the line where you want the card")
                    continue
                column.append(card)
                self._anchors.append((self._source.line_at(name.start), (key, card)))
                if systems:
                    lines[card.id] = systems
            columns.append(tuple(column))
        self._check_kinds(written)
        unknown = {
            card: self._source.line_at(name.start)
            for card, name in written.items()
            if card not in self._known
        }
        return PinnedView(*key, tuple(filter(None, columns)), lines, self._source.name, unknown)

    def _filters(self, entry: Node) -> Filters:
        def names(key: str) -> tuple[str, ...]:
            return tuple(
                sorted({item.text.strip() for item in items_at(entry, key) if isinstance(item, Scalar)})
            )

        focus, depth = child(entry, "focus"), child(entry, "depth")
        filters = Filters(
            names("owner"), names("tag"), text_at(entry, "focus"), repositories=names("repository")
        )
        if focus and filters.focus and not filters.focus.startswith(("system:", "loop:")):
            kind = "loop" if CardKey("loop", filters.focus) in self._known else "system"
            hint = f"write {quoted(f'{kind}:{filters.focus}')}"
            self._error(focus, "invalid-value", "`focus` must say whether it is a system or a loop", hint)
        if depth and (number := text_at(entry, "depth")):
            if re.fullmatch("[0-9]{1,9}", number):
                return filters._replace(depth=int(number))
            self._error(
                depth, "invalid-value", f"`depth` cannot be {quoted(number)}", "write 0, 1, 2 or more"
            )
        return filters

    def _columns(self, entry: Node) -> Iterator[tuple[CardKind, list[Node]]]:
        for column in items_at(entry, "columns"):
            assert isinstance(column, Mapping)
            keys = [key for key in column.keys if key in _KINDS]
            for key in keys[1:]:
                message = "a column holds either systems or loops"
                self._error(column.keys[key], "duplicate-key", message, f"start a new one with `- {key}:`")
            yield from ((_KINDS[key], items_at(column, key)) for key in keys)

    def _cards(self, item: Node) -> Iterator[tuple[Scalar, tuple[str, ...]]]:
        """An id, and the systems to which it has a line: `- triage` or `- triage: [repo, jira]`."""
        if isinstance(item, Scalar):
            if " " in item.text.strip() and not self._is_known(item.text.strip()):
                message, hint = (
                    f"{quoted(item.text)} is not one id",
                    "write `- ID`, or `- LOOP: [SYSTEM, ...]`",
                )
                self._error(item, "invalid-id", message, hint)
            yield item, ()
        elif isinstance(item, Mapping):
            for key, name in item.keys.items():
                systems = items_at(item, key)
                for other in (other for other in systems if not isinstance(other, Scalar)):
                    hint = "list the systems to which the loop has a line, as in `- triage: [repo, jira]`"
                    self._error(other, "wrong-type", "this is not the id of a system", hint)
                yield name, tuple(system.text.strip() for system in systems if isinstance(system, Scalar))
        else:
            self._error(item, "wrong-type", "this is a list, and not a card", "give each id a line: `- ID`")

    def _is_known(self, name: str) -> bool:
        return any(CardKey(kind, name) in self._known for kind in _KINDS.values())

    def _check_kinds(self, written: dict[CardKey, Scalar]) -> None:
        """Reports an id that stands in a column of the wrong kind. One that is gone is passed over."""
        for card, name in written.items():
            meant = CardKey("loop" if card.kind == "system" else "system", card.id)
            if card not in self._known and meant in self._known and meant not in written:
                message = f"{quoted(card.id)} is a {meant.kind}, but stands in a column of {card.kind}s"
                self._error(name, "invalid-value", message, f"move its line under a `- {meant.kind}s:`")

    def _where(self, node: Node) -> str:
        return f"on line {self._source.line_at(node.start)}"

    def _error(self, node: Node, rule: str, message: str, hint: str) -> None:
        self._errors.append(self._source.finding(node.start, node.end, rule, message, hint))
