"""Makes one list of systems and one of loops from a project's parts, and applies their amendments."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from looparch_diagram.errors import Finding
from looparch_diagram.model.index import CardKey, key_of
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import System, is_icon_path
from looparch_diagram.readers.filesystem import FileSystem
from looparch_diagram.readers.formats.document import Amendment, ArchitectureFile
from looparch_diagram.readers.includes import Part
from looparch_diagram.readers.repository import SCAN_MARK, Repository
from looparch_diagram.readers.suggestions import Suggester
from looparch_diagram.readers.syntax.span import Position, Span
from looparch_diagram.readers.syntax.tree import Place
from looparch_diagram.words import listed, quoted

_Card = TypeVar("_Card", bound=System | Loop)
_PATH_FIELDS = ("icon", "contract", "blueprint", "prompt_file")


class Definition(NamedTuple):
    """An entry that declares or amends a card."""

    part: Part
    # Where the part keeps its `systems` and `loops`.
    under: Place = ()

    def position(self, place: Place) -> Position:
        found = self.part.position((*self.under, *place))
        return found._replace(depth=found.depth - len(self.under))


class Merger:
    """`folder` is the root file's. Every path in the result counts from there."""

    def __init__(self, folder: Path, files: FileSystem) -> None:
        self._folder, self._files = folder, files
        self.cards: dict[CardKey, System | Loop] = {}
        self.definitions: dict[CardKey, list[Definition]] = defaultdict(list)
        self.errors: list[Finding] = []

    def declare(self, part: Part, is_alone: bool) -> None:
        cards: Sequence[System | Loop] = (*part.systems, *part.loops)
        for card in cards:
            key = key_of(card)
            if isinstance(part, ArchitectureFile) and part.source.folder != self._folder:
                card = replace(card, **self._paths_from_root(vars(card), part.source.folder))
            if isinstance(card, System) and not is_alone and _is_area_of(part, card):
                card = _named_with_repository(card, part.name or part.id)
            if key not in self.cards:
                self.cards[key] = card
                self.definitions[key].append(Definition(part))
            elif key.id and self.definitions[key][0].part is not part:
                self._declare_again(key, card, part)

    def _declare_again(self, key: CardKey, card: System | Loop, part: Part) -> None:
        place, first = (f"{key.kind}s", key.id, "id"), self.cards[key]
        span = part.position(place).span
        where = self.definitions[key][0].position(place).span.seen_from(span)
        if key.kind == "loop":
            message = f"two loops have the id {quoted(key.id)}; the first is {where}"
            self._error(span, "duplicate-id", message, "rename one, or add to the first under `amend`")
        elif differing := [f"`{name}`" for name in _differing_fields(first, card)]:
            message = (
                f"the system {quoted(key.id)} is also declared {where}, and differs in {listed(differing)}"
            )
            self._error(span, "duplicate-id", message, "declare it once, and add to it under `amend`")

    def amend(self, files: Sequence[ArchitectureFile], is_complete: bool) -> None:
        """Unless all the parts could be read, a card that is missing may be in one of the others."""
        suggesters = {
            kind: Suggester(key.id for key in self.cards if key.kind == kind) for kind in ("system", "loop")
        }
        for file in files:
            for amendment in file.amendments:
                key = amendment.card
                if key in self.cards:
                    self._apply(amendment, file)
                elif is_complete:
                    hint = suggesters[key.kind].hint(key.id, f"declare it under `{key.kind}s`, or include it")
                    message = f"there is no {key.kind} {quoted(key.id)} to amend"
                    self._error(amendment.span, "amend", message, hint)

    def _apply(self, amendment: Amendment, file: ArchitectureFile) -> None:
        key, changes = amendment.card, dict(amendment.fields)
        if file.source.folder != self._folder:
            changes |= self._paths_from_root(changes, file.source.folder)
        self.cards[key] = _amended(self.cards[key], changes)
        self.definitions[key].append(Definition(file, ("amend",)))

    def _paths_from_root(self, values: Mapping[str, Any], folder: Path) -> dict[str, Any]:
        paths = {name: values[name] for name in _PATH_FIELDS if values.get(name)}
        icon = paths.get("icon")
        if icon and (":" in icon or not (is_icon_path(icon) or self._files.is_file(folder / icon))):
            del paths["icon"]  # A brand's slug, or a URL.
        way = os.path.relpath(folder, self._folder)
        return {
            name: Path(os.path.normpath(Path(way, path.replace("\\", "/")))).as_posix()
            for name, path in paths.items()
        }

    def _error(self, span: Span, rule: str, message: str, hint: str) -> None:
        self.errors.append(span.finding(rule, message, hint))


def _is_area_of(part: Part, system: System) -> bool:
    """Whether it is the code, the issues or the like of the repository that `part` was read from."""
    is_scanned = isinstance(part, Repository) or part.source.text.startswith(SCAN_MARK)
    is_own = system.id.startswith(f"{part.id}-") and not system.connector and "/" not in system.name
    return is_scanned and is_own


def _named_with_repository(system: System, repository: str) -> System:
    """A name such as Issues will do for one repository, but not among the systems of a company."""
    return replace(
        system, name=f"{repository} {system.name if system.name.isupper() else system.name.lower()}"
    )


def _differing_fields(first: System | Loop, second: System | Loop) -> list[str]:
    def comparable(card: System | Loop, name: str) -> object:
        value = getattr(card, name)
        return set(value) if isinstance(value, tuple) else value

    names = (field.name for field in fields(first) if field.name != "role")
    return [name for name in names if comparable(first, name) != comparable(second, name)]


def _amended(card: _Card, changes: dict[str, Any]) -> _Card:
    """A text replaces, and a list grows."""
    for name, value in changes.items():
        old = getattr(card, name)
        if name == "link_details":
            changes[name] = tuple({(each.kind, each.system): each for each in old + value}.values())
        elif name == "limits":
            changes[name] = replace(
                old, **{key: new for key, new in asdict(value).items() if new is not None}
            )
        elif isinstance(value, tuple):
            changes[name] = tuple(dict.fromkeys(old + value))
    if "prompt" in changes:
        changes["prompt_file"] = None
    return replace(card, **changes)
