"""Systems, loops and the links between them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from looparch_diagram.errors import Finding
from looparch_diagram.model.blueprint import Blueprint
from looparch_diagram.model.contract import Contract
from looparch_diagram.model.trigger import MANUAL, Trigger

Role = Literal["sensor", "actuator", "both", "unused"]
LinkKind = Literal["observe", "act", "both"]
AccessKind = Literal["observe", "act"]
StartedBy = Literal["anyone", "members"]

ROLE_LABELS: dict[Role, str] = {
    "sensor": "Sensor",
    "actuator": "Actuator",
    "both": "Sensor + actuator",
    "unused": "Unused",
}
LINK_LABELS: dict[LinkKind, str] = {"observe": "observes", "act": "acts on", "both": "observes and acts on"}


class Link(NamedTuple):
    """One loop and one system, by id."""

    loop: str
    system: str
    kind: LinkKind


@dataclass(frozen=True, kw_only=True)
class Access:
    """One direction of a link: an item of a loop's `observe` or `act`, with what is known of it."""

    system: str
    kind: AccessKind
    how: str | None = None
    # Where the evidence stands, as PATH:LINE.
    source: str | None = None
    # It follows from a token's powers alone, and nothing was seen to use them.
    assumed: bool = False
    # The GitHub events with which this write can start a loop. `None` is not known, and empty is none.
    raises: tuple[str, ...] | None = None


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Where a run stops, and what it may spend."""

    minutes: int | None = None
    turns: int | None = None
    credits: int | None = None
    daily_credits: int | None = None
    usd: float | None = None
    # When the loop stops running for good, as it was written.
    until: str | None = None


@dataclass(frozen=True, kw_only=True)
class System:
    """Something that loops observe or act on. The architecture that holds it infers its `role`."""

    id: str
    name: str
    role: Role = "unused"
    description: str | None = None
    url: str | None = None
    repository: str | None = None
    connector: str | None = None
    icon: str | None = None
    tags: tuple[str, ...] = ()
    owner: str | None = None
    # Outsiders can write what is read from it.
    untrusted: bool = False
    # It holds private data, or a write to it can do harm.
    sensitive: bool = False


@dataclass(frozen=True, kw_only=True)
class Loop:
    """An agent that observes systems, runs its prompt and acts on systems, named by their ids."""

    id: str
    name: str
    observe: tuple[str, ...]
    act: tuple[str, ...]
    prompt: str
    triggers: tuple[Trigger, ...] = (MANUAL,)
    description: str | None = None
    owner: str | None = None
    model: str | None = None
    tools: tuple[str, ...] = ()
    # Whether `tools` is all that it may use. With no list of tools, it may use any.
    limits_tools: bool = False
    tags: tuple[str, ...] = ()
    # Where its runs can be seen.
    url: str | None = None
    # Where it is really defined, as PATH:LINE from the root of `repository`.
    source: str | None = None
    repository: str | None = None
    started_by: StartedBy | None = None
    # Who must agree before its writes take effect.
    approval: str | None = None
    # The path as written. `prompt` holds that file's text.
    prompt_file: str | None = None
    limits: Limits = Limits()
    # What its definition leaves open, a sentence each.
    unknown: tuple[str, ...] = ()
    # The items of `observe` and `act` of which more than the id is known.
    link_details: tuple[Access, ...] = ()
    # The paths as written, and what those files hold.
    contract: str | None = None
    blueprint: str | None = None
    _contract: Contract | None = field(default=None, repr=False)
    _blueprint: Blueprint | None = field(default=None, repr=False)

    @cached_property
    def links(self) -> tuple[Access, ...]:
        """Every item of `observe`, and then every item of `act`."""
        known = {(access.kind, access.system): access for access in self.link_details}
        sides: dict[AccessKind, tuple[str, ...]] = {"observe": self.observe, "act": self.act}
        return tuple(
            known.get((kind, system)) or Access(system=system, kind=kind)
            for kind, systems in sides.items()
            for system in systems
        )


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """All the systems and loops of one file, in the file's order."""

    id: str
    name: str
    systems: tuple[System, ...]
    loops: tuple[Loop, ...]
    description: str | None = None
    # Icon files and the icon cache are found from here.
    _folder: Path = field(default=Path(), compare=False, repr=False)
    # What lint says of each card, by its kind and id, for the outputs that show it.
    _warnings: Mapping[tuple[str, str], Sequence[Finding]] = field(
        default_factory=dict, compare=False, repr=False
    )
    # The format of the file.
    _origin: Literal["architecture", "contract", "blueprint"] = field(default="architecture", repr=False)

    def __post_init__(self) -> None:
        observed = {system for loop in self.loops for system in loop.observe}
        acted_on = {system for loop in self.loops for system in loop.act}
        systems = (replace(s, role=_role(s.id in observed, s.id in acted_on)) for s in self.systems)
        object.__setattr__(self, "systems", tuple(systems))

    @cached_property
    def _links(self) -> tuple[Link, ...]:
        return tuple(sorted(link for loop in self.loops for link in links_of(loop)))

    def _repr_svg_(self) -> str:
        from looparch_diagram.api import render

        return render(self)


def links_of(loop: Loop) -> list[Link]:
    kinds: dict[str, LinkKind] = dict.fromkeys(loop.observe, "observe")
    for system in loop.act:
        kinds[system] = "both" if system in kinds else "act"
    return [Link(loop.id, system, kind) for system, kind in kinds.items()]


def _role(observed: bool, acted_on: bool) -> Role:
    if observed:
        return "both" if acted_on else "sensor"
    return "actuator" if acted_on else "unused"
