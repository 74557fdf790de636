"""The contracts and blueprints that an architecture's loops name."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.files import confined
from looparch_diagram.model.loop import Loop
from looparch_diagram.readers.document import Document, in_order
from looparch_diagram.readers.tree import locate
from looparch_diagram.words import listed, quoted, suggestion

_Attached = TypeVar("_Attached")
_MOST_LISTED = 6


class _UnfitError(LooparchError):
    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message)
        self.hint = hint


def with_attachments(document: Document, read: Callable[[Path], Document]) -> Document:
    attacher = _Attacher(document, read)
    loops = tuple(map(attacher.attached, document.architecture.loops))
    attachments = tuple(found for found in attacher.documents.values() if isinstance(found, Document))
    return replace(
        document,
        architecture=replace(document.architecture, loops=loops),
        errors=in_order([*document.errors, *attacher.own_errors, *attacher.their_errors]),
        attachments=attachments,
        attached_paths=tuple(attacher.documents),
    )


class _Attacher:
    def __init__(self, document: Document, read: Callable[[Path], Document]) -> None:
        self._document, self._read = document, read
        self.documents: dict[Path, Document | LooparchError] = {}
        self.own_errors: list[Finding] = []
        self.their_errors: list[Finding] = []

    def attached(self, loop: Loop) -> Loop:
        for key, written in (("contract", loop.contract), ("blueprint", loop.blueprint)):
            try:
                loop = self._with(loop, key, written) if written else loop
            except LooparchError as error:
                node = locate(self._document.root, ("loops", loop.id, key))
                hint = error.hint if isinstance(error, _UnfitError) else "keep the file inside the project"
                self.own_errors.append(
                    self._document.source.finding(node.start, node.end, "attachment", str(error), hint)
                )
        return loop

    def _with(self, loop: Loop, key: str, written: str) -> Loop:
        name, _, wanted = written.rpartition("#") if "#" in written else (written, "", "")
        found = self._open(name, key)
        if found is None:
            return loop
        if key == "contract":
            contracts = {contract.id: contract for contract in found.contracts.values()}
            return replace(
                loop,
                attached_contract=_chosen(contracts, wanted or (loop.id if found.is_pack else ""), name, key),
            )
        blueprints = {entry.id: entry.attached_blueprint for entry in found.architecture.loops}
        return replace(
            loop,
            attached_blueprint=_chosen(
                blueprints, wanted or (loop.id if len(blueprints) > 1 else ""), name, key
            ),
        )

    def _open(self, name: str, key: str) -> Document | None:
        """Nothing if the file has errors of its own, which are then reported where they stand."""
        path = confined(name, self._document.source.folder)
        is_new = path not in self.documents
        if is_new:
            try:
                self.documents[path] = self._read(path)
            except LooparchError as error:
                self.documents[path] = error
        found = self.documents[path]
        errors = found.errors if isinstance(found, Document) else found.findings
        if errors and errors[0].rule == "unreadable":
            raise _UnfitError(
                f"cannot read the {key} {quoted(name)}: {errors[0].message}",
                "give its path from this file's folder",
            )
        if isinstance(found, Document) and found.architecture._origin != key:
            raise _UnfitError(
                f"{quoted(name)} is not a Loop {key.title()}", f"name a file that holds a {key}"
            )
        self.their_errors += errors * is_new
        return found if isinstance(found, Document) and not errors else None


def _chosen(by_id: dict[str, _Attached], wanted: str, name: str, key: str) -> _Attached:
    if wanted and wanted not in by_id:
        options = listed(map(quoted, list(by_id)[:_MOST_LISTED]), "or")
        hint = f"write {quoted(name + '#ID')}, where ID is {options}"
        raise _UnfitError(
            f"{quoted(name)} has no {key} {quoted(wanted)}", f"{suggestion(wanted, by_id, '')} {hint}".strip()
        )
    return by_id[wanted] if wanted else next(iter(by_id.values()))
