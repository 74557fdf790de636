"""A company's systems and loops."""

from collections.abc import Mapping, Sequence
from dataclasses import MISSING, dataclass, field, replace
from functools import cached_property
from pathlib import Path

from looparch_diagram.errors import Finding
from looparch_diagram.model.index import CardKey, Index
from looparch_diagram.model.keys import key
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.pins import PinnedView
from looparch_diagram.model.policy import PolicyRule
from looparch_diagram.model.system import Role, System


@dataclass(frozen=True, kw_only=True)
class Unread:
    """A definition that could not be read, so that a loop may be missing or incomplete."""

    # As PATH:LINE or PATH, from the root of its repository.
    source: str = key("text", MISSING)
    reason: str = key("text", MISSING)
    repository_id: str | None = key("text")
    # Of the file's text, so that `diff` sees an edit. None where some loop's `setup` shows every edit.
    digest: str | None = key("text")


@dataclass(frozen=True, kw_only=True)
class Repository:
    """A repository that was read, whether or not it runs a loop. Its loops and areas name it by `id`."""

    id: str = key("text", MISSING)
    name: str = key("text", MISSING)
    url: str | None = key("address")


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """All the systems and loops of a company, in the order in which they were read."""

    id: str
    name: str
    systems: tuple[System, ...]
    loops: tuple[Loop, ...]
    description: str | None = None
    repositories: tuple[Repository, ...] = ()
    unread: tuple[Unread, ...] = ()
    policy: tuple[PolicyRule, ...] = field(default=(), repr=False)
    # The root file's folder. Icon files and the icon cache are found from here.
    folder: Path = field(default=Path(), compare=False, repr=False)
    # It was read from a repository's folder, and not from a file.
    is_repository: bool = field(default=False, compare=False, repr=False)
    # What lint says of each card, for the outputs that show it.
    warnings: Mapping[CardKey, Sequence[Finding]] = field(default_factory=dict, compare=False, repr=False)
    # What the layout file beside the root file holds.
    pins: tuple[PinnedView, ...] = field(default=(), compare=False, repr=False)

    def __post_init__(self) -> None:
        observed = {system for loop in self.loops for system in loop.observe}
        acted_on = {system for loop in self.loops for system in loop.act}
        systems = (replace(s, role=_role(s.id in observed, s.id in acted_on)) for s in self.systems)
        object.__setattr__(self, "systems", tuple(systems))

    @cached_property
    def index(self) -> Index:
        return Index(self.systems, self.loops)


def _role(observed: bool, acted_on: bool) -> Role:
    if observed:
        return "both" if acted_on else "sensor"
    return "actuator" if acted_on else "unused"
