"""A loop, and its links to systems."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from looparch_diagram.model.blueprint import Blueprint
from looparch_diagram.model.contract import Contract
from looparch_diagram.model.trigger import MANUAL, Trigger

LinkKind = Literal["observe", "act", "both"]
AccessKind = Literal["observe", "act"]
StartedBy = Literal["anyone", "members"]

LINK_LABELS: dict[LinkKind, str] = {"observe": "observes", "act": "acts on", "both": "observes and acts on"}

_WORKFLOW = re.compile(r"\.github/workflows/[^/]+?(?P<agentic>\.md|\.lock\.yml)?(?::\d+)?")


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
    # A path from the root file's folder. `prompt` holds that file's text.
    prompt_file: str | None = None
    limits: Limits = Limits()
    # What its definition leaves open, a sentence each.
    unknown: tuple[str, ...] = ()
    # The items of `observe` and `act` of which more than the id is known.
    link_details: tuple[Access, ...] = ()
    # Paths from the root file's folder, and what those files hold.
    contract: str | None = None
    blueprint: str | None = None
    attached_contract: Contract | None = field(default=None, repr=False)
    attached_blueprint: Blueprint | None = field(default=None, repr=False)
    # It was made from a contract or a blueprint that was given alone, and nobody wrote its links.
    stands_alone: bool = field(default=False, repr=False)

    @property
    def is_lone_blueprint(self) -> bool:
        """Then its six steps are all that is known of it."""
        return self.stands_alone and self.attached_blueprint is not None

    # These go by `source`, so that a scanned file is treated as its folder is.
    @property
    def is_workflow(self) -> bool:
        return _WORKFLOW.fullmatch(self.source or "") is not None

    @property
    def is_agentic_workflow(self) -> bool:
        found = _WORKFLOW.fullmatch(self.source or "")
        return bool(found and found["agentic"])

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


def links_of(loop: Loop) -> list[Link]:
    kinds: dict[str, LinkKind] = dict.fromkeys(loop.observe, "observe")
    for system in loop.act:
        kinds[system] = "both" if system in kinds else "act"
    return [Link(loop.id, system, kind) for system, kind in kinds.items()]


def inputs_of(loop: Loop) -> list[Access]:
    """What it observes, and the systems that its triggers come from, since an event brings their text."""
    reads = {link.system: link for link in loop.links if link.kind == "observe"}
    for system in filter(None, (trigger.system for trigger in loop.triggers)):
        if system not in reads or reads[system].assumed:
            reads[system] = Access(system=system, kind="observe", how="gets its events")
    return [reads[system] for system in sorted(reads)]
