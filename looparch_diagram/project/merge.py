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
from looparch_diagram.model.loop import Access, Loop, with_links
from looparch_diagram.model.system import AREAS, System, area_name, is_icon_path
from looparch_diagram.project import areas
from looparch_diagram.project.references import Suggester
from looparch_diagram.read.filesystem import FileSystem
from looparch_diagram.read.formats.document import Amendment, ArchitectureFile
from looparch_diagram.read.part import Part
from looparch_diagram.read.syntax.span import Position, Span
from looparch_diagram.read.syntax.tree import Place
from looparch_diagram.words import listed, matches, quoted

_Card = TypeVar("_Card", bound=System | Loop)
_PATH_FIELDS = ("icon", "contract", "blueprint", "prompt_file")
_MARKS = ("untrusted", "sensitive")


class CardEntry(NamedTuple):
    """An entry that declares or amends a card."""

    part: Part
    # An amendment's id, as it was written: it may be a pattern.
    amends: str | None = None
    # The names of the fields that an amendment gives, and `without` if it takes a link away.
    fields: frozenset[str] = frozenset()
    # It is an amendment from a file that neither declares the card nor includes it, such as another team's.
    is_foreign: bool = False
    # The card as it was before this amendment.
    before: System | Loop | None = None

    @property
    def under(self) -> Place:
        """Where the part keeps this entry's `systems` or `loops`."""
        return () if self.amends is None else ("amend",)

    def position(self, place: Place) -> Position:
        found = self.part.position((*self.under, place[0], self.amends or place[1], *place[2:]))
        return found._replace(depth=found.depth - len(self.under))


class Merger:
    """Gathers the cards of all parts. Every path in the result counts from `folder`, the root file's."""

    def __init__(self, root: Part, folder: Path, files: FileSystem) -> None:
        self._root, self._folder, self._files = root, folder, files
        self.cards: dict[CardKey, System | Loop] = {}
        self.entries: dict[CardKey, list[CardEntry]] = defaultdict(list)
        self.errors: list[Finding] = []
        self._area_ids: set[str] = set()
        # The systems that sources found, and those that were written, each as it came.
        self._found: dict[str, System] = {}
        self._written: dict[str, tuple[System, Part]] = {}

    def declare(self, part: Part, is_alone: bool) -> None:
        """Adds a part's cards. Among other parts, a repository's areas are named after it."""
        for repository in (part.id, *(each.id for each in part.repositories)) if part.is_found else ():
            self._area_ids.update(f"{repository}-{area}" for area in AREAS)
        folder = part.position(()).span.source.folder
        cards: Sequence[System | Loop] = (*part.systems, *part.loops)
        for card in cards:
            if not part.is_found and folder != self._folder:
                card = replace(card, **self._paths_from_root(vars(card), folder))
            if isinstance(card, Loop):
                self._declare_loop(card, part)
            elif part.is_found and not is_alone and card.area and card.repository_id == part.id:
                self._declare_system(replace(card, name=area_name(card.name, part.name or part.id)), part)
            else:
                self._declare_system(card, part)

    def _declare_loop(self, loop: Loop, part: Part) -> None:
        if (key := key_of(loop)) not in self.cards:
            self.cards[key], self.entries[key] = loop, [CardEntry(part)]
        elif key.id and (first := self.entries[key][0].part) is not part:
            message = f"two loops have the id {quoted(key.id)}; the first is {{where}}"
            self._clash(key, part, first, message, "rename one, or add to the first under `amend`")

    def _declare_system(self, system: System, part: Part) -> None:
        """Adds a system, or merges it with its namesake. Written ones must agree, and their keys win."""
        key = key_of(system)
        if part.is_found:
            known = self._found.get(key.id)
            self._found[key.id] = _amended(system, _given(known)) if known else system
        else:
            first, first_part = self._written.setdefault(key.id, (system, part))
            if key.id and first_part is not part and (differing := _differing_fields(first, system)):
                message = (
                    f"the system {quoted(key.id)} is also declared {{where}}, and differs in {differing}"
                )
                self._clash(key, part, first_part, message, "declare it once, and add to it under `amend`")
        found = self._found.get(key.id)
        if key.id not in self._written:
            self.cards[key] = self._found[key.id]
            self.entries.setdefault(key, [CardEntry(part)])
            return
        written, home = self._written[key.id]
        said = _given(written)
        if home is self._root:  # As in an amendment, no other file may take a mark off.
            said |= {mark: getattr(written, mark) for mark in _MARKS if _says(home, key, mark)}
        self.cards[key] = _amended(found, said) if found else written
        self.entries[key] = [CardEntry(home)]

    def _clash(self, key: CardKey, part: Part, other: Part, message: str, hint: str) -> None:
        """Reports an id that two parts declare. `{where}` in the message becomes its place in `other`."""
        place = (f"{key.kind}s", key.id, "id")
        span = part.position(place).span
        where = other.position(place).span.seen_from(span)
        self._error(span, "duplicate-id", message.replace("{where}", where), hint)

    def join_repositories(self) -> None:
        """Gives each link to a whole repository links to its areas too, if those are known."""
        loops = [card for card in self.cards.values() if isinstance(card, Loop)]
        for loop in areas.joined(loops, list(self._found.values())):
            self.cards[key_of(loop)] = loop

    def amend(
        self, files: Sequence[ArchitectureFile], included_by: Mapping[Part, Part], is_complete: bool
    ) -> None:
        """Applies their amendments, the root's last. With a part unread, a missing card is no error."""
        suggesters = {
            kind: Suggester(key.id for key in self.cards if key.kind == kind) for kind in ("system", "loop")
        }
        for file in files:
            for amendment in file.amendments:
                keys = self._named(amendment.card)
                for key in keys:
                    if file is not files[-1]:
                        self._refuse_unmarking(key, amendment)
                    self._apply(key, amendment, file, included_by)
                wanted = [(amendment.card, amendment.span)]
                wanted += [(CardKey("system", each.system), each.span) for each in amendment.without]
                for key, span in wanted if is_complete else ():
                    if not (self._named(key) or self._is_unused_area(key)):
                        self._report_missing(key, span, suggesters[key.kind])

    def _named(self, written: CardKey) -> list[CardKey]:
        if "*" not in written.id:
            return [written] if written in self.cards else []
        return [key for key in self.cards if key.kind == written.kind and matches(written.id, key.id)]

    def _is_unused_area(self, key: CardKey) -> bool:
        """Whether it names an area that exists, but that no loop uses at the moment."""
        return key.kind == "system" and any(matches(key.id, area) for area in self._area_ids)

    def _refuse_unmarking(self, key: CardKey, amendment: Amendment) -> None:
        """Refuses a part that takes a mark off a system, which would switch off every rule about it."""
        for mark in _MARKS:
            if amendment.fields.get(mark) is False and getattr(self.cards[key], mark):
                message = f"only the root file may take `{mark}` off {quoted(key.id)}"
                self._error(amendment.span, "amend", message, "move this there, or change the system itself")

    def _report_missing(self, key: CardKey, span: Span, suggester: Suggester) -> None:
        kind, identifier = key
        other = CardKey("loop" if kind == "system" else "system", identifier)
        if other in self.cards:
            hint = f"it is a {other.kind}, so move this under `{other.kind}s`"
        else:
            hint = suggester.hint(identifier, f"declare it under `{kind}s`, or include it")
        if re.fullmatch("[a-z0-9*][a-z0-9*-]*", identifier):  # Anything else has its own error.
            self._error(span, "amend", f"there is no {kind} {quoted(identifier)} to amend", hint)

    def _apply(
        self, key: CardKey, amendment: Amendment, file: ArchitectureFile, included_by: Mapping[Part, Part]
    ) -> None:
        changes = dict(amendment.fields)
        if file.source.folder != self._folder:
            changes |= self._paths_from_root(changes, file.source.folder)
        before = self.cards[key]
        card = self.cards[key] = _amended(before, changes)
        above: Part | None = self.entries[key][0].part
        while above and above is not file:
            above = included_by.get(above)
        fields = set(amendment.fields)
        if isinstance(card, Loop) and (gone := [link for link in card.links if _is_dropped(link, amendment)]):
            fields.add("without")
            if above is None:
                message = f"only a file that includes {quoted(key.id)} may take a link away from it"
                self._error(amendment.span, "amend", message, "move this to the root file")
            self.cards[key] = with_links(card, (link for link in card.links if link not in gone))
        self.entries[key].append(CardEntry(file, amendment.card.id, frozenset(fields), above is None, before))

    def unlinked(self) -> set[str]:
        """The systems that a source found, and to which `without` has left no link."""
        loops = [card for card in self.cards.values() if isinstance(card, Loop)]
        used = {system for loop in loops for system in (*loop.observe, *loop.act)}
        used |= {trigger.system for loop in loops for trigger in loop.triggers if trigger.system}
        return self._found.keys() - self._written.keys() - used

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


def _is_dropped(link: Access, amendment: Amendment) -> bool:
    return any(each.kind == link.kind and matches(each.system, link.system) for each in amendment.without)


def _given(system: System) -> dict[str, Any]:
    """The fields that are not as they are for a system of which only the id is known."""
    unsaid = vars(System(id=system.id, name=system.id))
    return {name: value for name, value in vars(system).items() if value != unsaid[name]}


def _says(part: Part, card: CardKey, key: str) -> bool:
    place = (f"{card.kind}s", card.id, key)
    return part.position(place).depth == len(place)


def _differing_fields(first: System, second: System) -> str:
    def comparable(system: System, name: str) -> object:
        value = getattr(system, name)
        return set(value) if isinstance(value, tuple) else value

    names = (field.name for field in fields(first) if field.name != "role")
    return listed(f"`{name}`" for name in names if comparable(first, name) != comparable(second, name))


def _amended_links(loop: Loop, amendments: Sequence[Access]) -> tuple[Access, ...]:
    """A loop's links, amended. Each keeps what is not said, and a known one never becomes assumed."""
    links = {(link.kind, link.system): link for link in loop.links}
    details = {(link.kind, link.system): link for link in loop.link_details}
    for new in amendments:
        old = links.get((new.kind, new.system), new)
        said = {name: value for name, value in vars(new).items() if value}
        said["assumed"] = new.assumed and old.assumed
        if new.how:
            said["does"] = new.does
        if new.raises is not None:
            said["raises"] = tuple(dict.fromkeys((old.raises or ()) + new.raises))
        details[new.kind, new.system] = replace(old, **said)
    return tuple(details.values())


def _amended(card: _Card, changes: dict[str, Any]) -> _Card:
    """The card with these changes: a text replaces, and a list grows."""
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
