"""Makes one list of systems and one of loops from a project's parts, and applies their amendments."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from looparch_diagram.errors import Finding
from looparch_diagram.model.index import CardKey, key_of
from looparch_diagram.model.loop import Access, Loop
from looparch_diagram.model.system import System, is_icon_path
from looparch_diagram.project import areas
from looparch_diagram.project.includes import Part
from looparch_diagram.read.filesystem import FileSystem
from looparch_diagram.read.formats.document import Amendment, ArchitectureFile
from looparch_diagram.read.suggestions import Suggester
from looparch_diagram.read.syntax.span import Position, Span
from looparch_diagram.read.syntax.tree import Place
from looparch_diagram.sources.repository import Repository
from looparch_diagram.words import listed, quoted

_Card = TypeVar("_Card", bound=System | Loop)
_PATH_FIELDS = ("icon", "contract", "blueprint", "prompt_file")
_MARKS = ("untrusted", "sensitive")


class CardEntry(NamedTuple):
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
        self.entries: dict[CardKey, list[CardEntry]] = defaultdict(list)
        self.errors: list[Finding] = []
        self._area_ids: set[str] = set()
        # The systems that repositories gave, and a company's own entries for any of those, each as it came.
        self._found: dict[str, System] = {}
        self._written: dict[CardKey, System] = {}

    def declare(self, part: Part, is_alone: bool) -> None:
        if _is_found(part):
            self._area_ids.update(areas.area_ids(part.id))
        cards: Sequence[System | Loop] = (*part.systems, *part.loops)
        for card in cards:
            key = key_of(card)
            if isinstance(part, ArchitectureFile) and part.source.folder != self._folder:
                card = replace(card, **self._paths_from_root(vars(card), part.source.folder))
            if isinstance(card, System) and not is_alone and _is_area_of(part, card):
                card = areas.named_with_repository(card, part.name or part.id)
            if isinstance(card, System) and _is_found(part):
                self._found.setdefault(card.id, card)
            if key not in self.cards:
                self.cards[key] = card
                self.entries[key].append(CardEntry(part))
            elif key.id and self.entries[key][0].part is not part:
                self._declare_again(key, card, part)

    def _declare_again(self, key: CardKey, card: System | Loop, part: Part) -> None:
        first, first_part = self.cards[key], self.entries[key][0].part
        if isinstance(first, Loop) or isinstance(card, Loop):
            message = f"two loops have the id {quoted(key.id)}; the first is {{where}}"
            self._clash(key, part, first_part, message, "rename one, or add to the first under `amend`")
        elif _is_found(part) and not _is_found(first_part):
            self._merge_with_found(key, (first, first_part), (card, part))
        elif _is_found(first_part) and not _is_found(part):
            self._merge_with_found(key, (card, part), (first, first_part))
        elif differing := _differing_fields(self._written.get(key, first), card):
            message = f"the system {quoted(key.id)} is also declared {{where}}, and differs in {differing}"
            self._clash(key, part, first_part, message, "declare it once, and add to it under `amend`")

    def _merge_with_found(
        self, key: CardKey, written: tuple[System, Part], found: tuple[System, Part]
    ) -> None:
        """A workflow may start to use `web` or `slack` at any time, so a company's own entry can be that one.

        It must have the same marks at least, or it may be something else by the same name.
        """
        (own, own_part), (other, other_part) = written, found
        if lacking := [f"`{mark}: true`" for mark in _MARKS if getattr(other, mark) > getattr(own, mark)]:
            message = f"a repository also has the system {quoted(key.id)}, {{where}}, with {listed(lacking)}"
            hint = f"if they are the same, add {listed(lacking)} here; if not, give this one another id"
            self._clash(key, own_part, other_part, message, hint)
        unsaid = vars(System(id=own.id, name=own.id))
        said = {name: value for name, value in vars(own).items() if value != unsaid[name]}
        self._written.setdefault(key, own)
        self.cards[key] = _amended(other, said)
        self.entries[key][0] = CardEntry(own_part)

    def _clash(self, key: CardKey, part: Part, other: Part, message: str, hint: str) -> None:
        """It is reported in `part`, and `{where}` in the message becomes the place in `other`."""
        place = (f"{key.kind}s", key.id, "id")
        span = part.position(place).span
        where = other.position(place).span.seen_from(span)
        self._error(span, "duplicate-id", message.replace("{where}", where), hint)

    def join_repositories(self) -> None:
        loops = [card for card in self.cards.values() if isinstance(card, Loop)]
        for loop in areas.joined(loops, list(self._found.values())):
            self.cards[key_of(loop)] = loop

    def amend(self, files: Sequence[ArchitectureFile], is_complete: bool) -> None:
        """The root file is last. Unless all the parts could be read, a missing card may be in another."""
        suggesters = {
            kind: Suggester(key.id for key in self.cards if key.kind == kind) for kind in ("system", "loop")
        }
        for file in files:
            for amendment in file.amendments:
                key = amendment.card
                if key in self.cards:
                    if file is not files[-1]:
                        self._refuse_unmarking(amendment)
                    self._apply(amendment, file)
                # An area that no workflow uses at the moment has no system, but it does exist.
                elif is_complete and not (key.kind == "system" and key.id in self._area_ids):
                    self._report_missing(amendment, suggesters[key.kind])

    def _refuse_unmarking(self, amendment: Amendment) -> None:
        """One team's file could switch off every rule that the company has about the system."""
        for mark in _MARKS:
            if amendment.fields.get(mark) is False and getattr(self.cards[amendment.card], mark):
                message = f"only the root file may take `{mark}` off {quoted(amendment.card.id)}"
                self._error(amendment.span, "amend", message, "move this there, or change the system itself")

    def _report_missing(self, amendment: Amendment, suggester: Suggester) -> None:
        kind, identifier = amendment.card
        other = CardKey("loop" if kind == "system" else "system", identifier)
        if other in self.cards:
            hint = f"it is a {other.kind}, so move this under `{other.kind}s`"
        else:
            hint = suggester.hint(identifier, f"declare it under `{kind}s`, or include it")
        if re.fullmatch("[a-z0-9][a-z0-9-]*", identifier):  # Anything else has its own error.
            self._error(amendment.span, "amend", f"there is no {kind} {quoted(identifier)} to amend", hint)

    def _apply(self, amendment: Amendment, file: ArchitectureFile) -> None:
        key, changes = amendment.card, dict(amendment.fields)
        if file.source.folder != self._folder:
            changes |= self._paths_from_root(changes, file.source.folder)
        self.cards[key] = _amended(self.cards[key], changes)
        self.entries[key].append(CardEntry(file, ("amend",)))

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


def _is_found(part: Part) -> bool:
    """Whether its cards were found in workflows, so that nobody can edit them."""
    return isinstance(part, Repository) or part.is_scanned


def _is_area_of(part: Part, system: System) -> bool:
    return _is_found(part) and system.area is not None and system.repository_id == part.id


def _differing_fields(first: System, second: System) -> str:
    def comparable(system: System, name: str) -> object:
        value = getattr(system, name)
        return set(value) if isinstance(value, tuple) else value

    names = (field.name for field in fields(first) if field.name != "role")
    return listed(f"`{name}`" for name in names if comparable(first, name) != comparable(second, name))


def _amended_links(loop: Loop, amendments: Sequence[Access]) -> tuple[Access, ...]:
    """A link keeps what its amendment does not say, and one that is known never becomes assumed."""
    links = {(link.kind, link.system): link for link in loop.links}
    details = {(link.kind, link.system): link for link in loop.link_details}
    for new in amendments:
        old = links.get((new.kind, new.system), new)
        details[new.kind, new.system] = replace(
            new,
            how=new.how or old.how,
            source=new.source or old.source,
            assumed=new.assumed and old.assumed,
            raises=old.raises
            if new.raises is None
            else tuple(dict.fromkeys((old.raises or ()) + new.raises)),
        )
    return tuple(details.values())


def _amended(card: _Card, changes: dict[str, Any]) -> _Card:
    """A text replaces, and a list grows."""
    for name, value in changes.items():
        old = getattr(card, name)
        if name == "link_details" and isinstance(card, Loop):
            changes[name] = _amended_links(card, value)
        elif name == "limits":
            changes[name] = replace(
                old, **{key: new for key, new in asdict(value).items() if new is not None}
            )
        elif isinstance(value, tuple):
            changes[name] = tuple(dict.fromkeys((old or ()) + value))
        elif isinstance(value, dict):
            changes[name] = {**old, **value}
    if "prompt" in changes:
        changes["prompt_file"] = None
    return replace(card, **changes)
