"""The prompt files, contracts and blueprints that loops name."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.files import Boundary
from looparch_diagram.model.loop import Loop
from looparch_diagram.project.standalone import blueprints_by_id
from looparch_diagram.read.budget import Budget, LimitError
from looparch_diagram.read.filesystem import FileSystem
from looparch_diagram.read.formats.document import BlueprintFile, ContractFile, Document
from looparch_diagram.read.formats.parse import parse_document
from looparch_diagram.read.syntax.source import Source
from looparch_diagram.read.syntax.span import Span
from looparch_diagram.read.syntax.tree import Place
from looparch_diagram.words import listed, quoted, suggestion

_Attached = TypeVar("_Attached")
_File = TypeVar("_File", ContractFile, BlueprintFile)
_MOST_LISTED = 6


class Attacher:
    """Reads the contracts, blueprints and prompt files that loops name.

    A mistake inside an attached file is reported there, and any other where the file is named.
    """

    def __init__(
        self, folder: Path, files: FileSystem, budget: Budget, span_of: Callable[[Place], Span]
    ) -> None:
        self._folder, self._files, self._budget, self._span_of = folder, files, budget, span_of
        self._boundary = Boundary(folder, files.real)
        self._sources: dict[Path, Source] = {}
        # Nothing for a file that could not be parsed.
        self.documents: dict[Path, Document | None] = {}
        self.errors: list[Finding] = []

    def attached(self, loop: Loop) -> Loop:
        for key, written, attach in (
            ("promptFile", loop.prompt_file, self._with_prompt),
            ("contract", loop.contract, self._with_contract),
            ("blueprint", loop.blueprint, self._with_blueprint),
        ):
            try:
                loop = attach(loop, written) if written else loop
            except LimitError:
                raise
            except LooparchError as error:
                span = self._span_of(("loops", loop.id, key))
                hint = error.hint or "keep the file inside the project"
                self.errors += error.findings or [span.finding("attachment", error.message, hint)]
        return loop

    def _with_prompt(self, loop: Loop, written: str) -> Loop:
        # Counted for each loop that names it, since outputs repeat it for each.
        source = self._budget.spend_text(self._sources[self._open(written, "prompt file")])
        if not source.text.strip():
            raise LooparchError(f"{quoted(written)} is empty", hint="say there what the loop does each turn")
        return replace(loop, prompt=source.text.replace("\r\n", "\n").strip())

    def _with_contract(self, loop: Loop, written: str) -> Loop:
        name, wanted = _name_and_id(written)
        if not (file := self._document(name, ContractFile, "contract")):
            return loop
        by_id = {contract.id: contract for contract in file.contracts.values()}
        wanted = wanted or (loop.id if file.is_pack else "")
        return replace(loop, attached_contract=_chosen(by_id, wanted, name, "contract"))

    def _with_blueprint(self, loop: Loop, written: str) -> Loop:
        name, wanted = _name_and_id(written)
        if not (file := self._document(name, BlueprintFile, "blueprint")):
            return loop
        by_id = blueprints_by_id(file.blueprints)
        wanted = wanted or (loop.id if len(by_id) > 1 else "")
        return replace(loop, attached_blueprint=_chosen(by_id, wanted, name, "blueprint"))

    def _document(self, name: str, kind: type[_File], noun: str) -> _File | None:
        """The parsed file, or nothing if it has errors of its own."""
        path = self._open(name, noun)
        if path not in self.documents:
            self.documents[path] = None
            self.documents[path] = parse_document(self._sources[path], Budget())
        document = self.documents[path]
        if document is None:
            return None
        if not isinstance(document, kind):
            self.documents.pop(path)
            raise LooparchError(
                f"{quoted(name)} is not a Loop {noun.title()}", hint=f"name a file that holds a {noun}"
            )
        return None if document.errors else document

    def _open(self, name: str, noun: str) -> Path:
        path = self._folder / name.replace("\\", "/")
        if path not in self._sources:
            self._boundary.real(path, name)
            try:
                self._sources[path] = self._files.open(path)
            except LooparchError as error:
                if error.findings[0].rule != "unreadable":
                    raise
                message = f"cannot read the {noun} {quoted(name)}: {error.findings[0].message}"
                raise LooparchError(message, hint="give its path from this file's folder") from None
        return path


def _name_and_id(written: str) -> tuple[str, str]:
    """Splits `PATH#ID`, which names one of several in a file."""
    name, _, wanted = written.rpartition("#") if "#" in written else (written, "", "")
    return name, wanted


def _chosen(by_id: Mapping[str, _Attached], wanted: str, name: str, noun: str) -> _Attached:
    if wanted and wanted not in by_id:
        options = listed(map(quoted, list(by_id)[:_MOST_LISTED]), "or")
        hint = f"{suggestion(wanted, by_id, '')} write {quoted(name + '#ID')}, where ID is {options}"
        raise LooparchError(f"{quoted(name)} has no {noun} {quoted(wanted)}", hint=hint.strip())
    return by_id[wanted] if wanted else next(iter(by_id.values()))
