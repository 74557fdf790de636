"""A loop, and its links to systems."""

from collections.abc import Iterable, Mapping
from dataclasses import MISSING, dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from looparch_diagram.model.blueprint import Blueprint
from looparch_diagram.model.contract import Contract
from looparch_diagram.model.keys import given_values, key
from looparch_diagram.model.trigger import MANUAL, Trigger

LinkKind = Literal["observe", "act", "both"]
AccessKind = Literal["observe", "act"]
StartedBy = Literal["anyone", "members"]

LINK_LABELS: dict[LinkKind, str] = {"observe": "observes", "act": "acts on", "both": "observes and acts on"}

# Origins of loops that a repository runs.
WORKFLOW, AGENTIC_WORKFLOW = "workflow", "agentic workflow"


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
    how: str | None = key("text")
    # What a write is, in two or three words for each way, where `how` says more than a card has room for.
    does: tuple[str, ...] = key("list", ())
    # Where the evidence stands, as PATH:LINE.
    source: str | None = key("text")
    # Where the evidence of a write's other ways stands.
    other_sources: tuple[str, ...] = key("list", ())
    # It follows from a token's powers alone, and nothing was seen to use them.
    assumed: bool = key("flag", False)
    # The events with which this write can start a loop. `None` is not known, and empty is none.
    raises: tuple[str, ...] | None = key("list")


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Where a run stops, and what it may spend."""

    minutes: int | None = key("number")
    turns: int | None = key("number")
    credits: int | None = key("number")
    daily_credits: int | None = key("number")
    usd: float | None = key("number")
    # When the loop stops running for good, as it was written.
    until: str | None = key("text")


@dataclass(frozen=True, kw_only=True)
class Loop:
    """An agent that observes systems, runs its prompt and acts on systems, named by their ids."""

    id: str
    name: str = key("text", MISSING)
    description: str | None = key("text")
    owner: str | None = key("text")
    tags: tuple[str, ...] = key("list", ())
    # What kind of thing defines it, such as a workflow. A loop that was only written down has none.
    origin: str | None = key("text")
    # Where it is really defined, as PATH:LINE from the root of its repository.
    source: str | None = key("text")
    # That repository's address, and its short id, which it has even with no address.
    repository: str | None = key("address")
    repository_id: str | None = key("text")
    # The shared definition that it runs, as OWNER/REPO/PATH@REF.
    calls: str | None = key("text")
    # Where its runs can be seen.
    url: str | None = key("address")
    # False if its definition is switched off.
    enabled: bool = key("flag", True)
    # What runs, such as Claude Code, and the model that it runs on.
    agent: str | None = key("text")
    model: str | None = key("text")
    started_by: StartedBy | None = key("text")
    # Who must agree before its writes take effect.
    approval: str | None = key("text")
    tools: tuple[str, ...] = key("list", ())
    # The names of the secrets within its reach. `*` is all of them.
    secrets: tuple[str, ...] = key("list", ())
    # The hosts that it is held to. `*` is any, empty is none, and `None` is not known.
    network: tuple[str, ...] | None = key("list")
    # What its definition leaves open, a sentence each.
    unknown: tuple[str, ...] = key("list", ())
    # Whether something that was not read may make writes that `act` lacks.
    may_write_more: bool = key("flag", False)
    # A short digest or a harmless value for each key of its definition, so that `diff` sees any edit.
    setup: Mapping[str, str] = key("mapping")
    # Paths from the root file's folder.
    prompt_file: str | None = key("text")
    contract: str | None = key("text")
    blueprint: str | None = key("text")

    triggers: tuple[Trigger, ...] = (MANUAL,)
    observe: tuple[str, ...]
    act: tuple[str, ...]
    # The items of `observe` and `act` of which more than the id is known.
    link_details: tuple[Access, ...] = ()
    # Whether `tools` is all that it may use. With no list of tools, it may use any.
    limits_tools: bool = False
    limits: Limits = Limits()
    # As it was written, or the text of `prompt_file`.
    prompt: str
    attached_contract: Contract | None = field(default=None, repr=False)
    attached_blueprint: Blueprint | None = field(default=None, repr=False)
    # It was made from a contract or a blueprint that was given alone, and nobody wrote its links.
    stands_alone: bool = field(default=False, repr=False)

    @property
    def is_lone_blueprint(self) -> bool:
        """Whether it comes from a blueprint that was given alone, so that only its six steps are known."""
        return self.stands_alone and self.attached_blueprint is not None

    @property
    def is_workflow(self) -> bool:
        return self.origin in (WORKFLOW, AGENTIC_WORKFLOW)

    @property
    def is_agentic_workflow(self) -> bool:
        return self.origin == AGENTIC_WORKFLOW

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
    """One link for each system that the loop observes, acts on, or both."""
    kinds: dict[str, LinkKind] = dict.fromkeys(loop.observe, "observe")
    for system in loop.act:
        kinds[system] = "both" if system in kinds else "act"
    return [Link(loop.id, system, kind) for system, kind in kinds.items()]


def with_links(loop: Loop, links: Iterable[Access]) -> Loop:
    """The loop with these links and no others. Of two that are alike in system and kind, the first counts."""
    first: dict[tuple[AccessKind, str], Access] = {}
    for link in links:
        first.setdefault((link.kind, link.system), link)
    return replace(
        loop,
        observe=tuple(system for kind, system in first if kind == "observe"),
        act=tuple(system for kind, system in first if kind == "act"),
        link_details=tuple(link for link in first.values() if given_values(link)),
    )


def inputs_of(loop: Loop) -> list[Access]:
    """What it observes, and the systems that its triggers come from, since an event brings their text."""
    reads = {link.system: link for link in loop.links if link.kind == "observe"}
    for system in filter(None, (trigger.system for trigger in loop.triggers)):
        if system not in reads or reads[system].assumed:
            reads[system] = Access(system=system, kind="observe", how="gets its events")
    return [reads[system] for system in sorted(reads)]
