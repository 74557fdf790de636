"""The ways from what outsiders can write to what matters. docs/reference/exposure.md has the rules.

Ways are never listed, since a real company has millions. One search finds a shortest way to every loop.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from looparch_diagram.analysis.cycles import spread
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.index import CardKey, key_of
from looparch_diagram.model.loop import Access, Loop, StartedBy, inputs_of
from looparch_diagram.model.policy import approval_of
from looparch_diagram.model.system import System
from looparch_diagram.words import count

_OPENNESS: dict[StartedBy | None, int] = {"anyone": 0, None: 1, "members": 2}
# In words, a long way has only this many loops at each end.
_LOOPS_AT_EACH_END = 3
# Whoever steers a loop that fetches pages can put data in an address.
_WEB = "web"


class Restraint(NamedTuple):
    """What holds a way back. The lower it sorts, the more serious the way."""

    is_gated: bool
    # Of who can start its first loop.
    openness: int
    is_assumed: bool


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Way:
    """A way from input to a loop. Ways share their beginnings, so each holds only its last step."""

    loop: Loop
    # Nothing, if the way begins here because anyone can start the loop.
    read: Access | None
    restraint: Restraint
    # How many loops it has.
    length: int = 1
    # The nearest approval, which may be this loop's.
    approval: str | None = None
    # The way to the loop before, and that loop's write to what this one reads.
    before: "Way | None" = None
    fed_by: Access | None = None
    # The ways to its first few loops, and to the nearest gated one, leaving out its own. They spare a walk.
    opening: tuple["Way", ...] = ()
    gate_before: "Way | None" = None
    # The nearest of its loops that reads private data, which may be this one.
    reader: Loop | None = None

    @property
    def beginning(self) -> "Way":
        """The way to its first loop."""
        return self.opening[0] if self.opening else self

    def steps(self) -> list["Way"]:
        """The way to each of its loops in turn."""
        backwards = [self]
        while before := backwards[-1].before:
            backwards.append(before)
        return backwards[::-1]

    def last_links(self) -> list[tuple[Loop, Access]]:
        """The write and the read that lead into its last loop, each with its own loop."""
        fed = [(self.before.loop, self.fed_by)] if self.before and self.fed_by else []
        return [*fed, (self.loop, self.read)] if self.read else fed

    def links(self) -> list[tuple[Loop, Access]]:
        """Each read and write from the input on, with its loop."""
        return [link for step in self.steps() for link in step.last_links()]

    def ids(self) -> list[str]:
        return [
            name for step in self.steps() for name in (step.read and step.read.system, step.loop.id) if name
        ]

    def gates(self) -> dict[str, str]:
        backwards = []
        step = self if approval_of(self.loop) else self.gate_before
        while step and step.approval:
            backwards.append((step.loop.id, step.approval))
            step = step.gate_before
        return dict(reversed(backwards))

    def outline(self) -> list["Way | int"]:
        """The way to each of its loops in turn. A number stands for the loops in the middle of a long one."""
        closing = [self]
        while len(closing) < min(_LOOPS_AT_EACH_END, self.length - len(self.opening)) and closing[0].before:
            closing.insert(0, closing[0].before)
        hidden = self.length - len(self.opening) - len(closing)
        return [*self.opening, hidden, *closing] if hidden else [*self.opening, *closing]

    def in_words(self, system: str, name: Callable[[CardKey], str] = lambda key: key.id) -> str:
        """Its cards with arrows between, as far as the `system` that its last loop writes to."""
        words = []
        for step in self.outline():
            if isinstance(step, int):
                words.append(f"({count(step, 'more loop')})")
            else:
                words += [name(CardKey("system", step.read.system))] if step.read else []
                words.append(name(key_of(step.loop)))
        return " → ".join([*words, name(CardKey("system", system))])


@dataclass(frozen=True, kw_only=True)
class Exposure:
    """Outsiders' input can reach `loop`, which writes to `system`.

    For a `write`, that system is sensitive. For a `leak`, it is untrusted, and a loop on the way reads
    sensitive ones. A leak to the web needs no write, only a read.
    """

    kind: Literal["write", "leak"]
    loop: str
    system: str
    # Who must agree. Nothing if some way needs nobody, even if `path` is not that way.
    approval: str | None
    # Whether every way that needs as little approval rests on a link that is only assumed.
    assumed: bool
    # The sensitive systems that a `leak` could give away.
    reads: tuple[str, ...] = ()
    way: Way = field(compare=False, repr=False)
    # The least restrained way. It is `way`, or a longer one.
    worst_way: Way = field(compare=False, repr=False)
    # The last link.
    write: Access = field(compare=False, repr=False)
    # On the worst way of a leak, the last loop that reads sensitive systems, and those reads.
    reader: Loop = field(compare=False, repr=False)
    sensitive_reads: tuple[Access, ...] = field(compare=False, repr=False)

    @property
    def path(self) -> tuple[str, ...]:
        """The ids along a way with the fewest loops, from the input to `system`."""
        return (*self.way.ids(), self.system)

    @property
    def gates(self) -> dict[str, str]:
        """The approvals along `path`, by the ids of their loops."""
        return self.way.gates()

    @property
    def way_round(self) -> tuple[str, ...] | None:
        """If `path` has gates, a longer way that has none."""
        return self.worse_way if self.way.approval and not self.approval else None

    @property
    def worse_way(self) -> tuple[str, ...] | None:
        """The most serious way, unless that is `path`."""
        return None if self.worst_way is self.way else (*self.worst_way.ids(), self.system)

    @property
    def restraint(self) -> Restraint:
        """What holds back the most serious way, as far as `system`."""
        restraint = self.worst_way.restraint
        return restraint._replace(is_assumed=restraint.is_assumed or self.assumed)


class _Leak(NamedTuple):
    systems: tuple[str, ...]
    reader: Loop
    reads: tuple[Access, ...]


def exposures_of(architecture: Architecture) -> list[Exposure]:
    """The exposures, one for each kind, last loop and system, the most serious first."""
    systems = architecture.index.systems
    if not any(system.sensitive for system in systems.values()):
        return []
    public = public_code(architecture)
    private = {system.id for system in systems.values() if system.sensitive} - public
    reads = {loop.id: _reads_among(private, loop) for loop in architecture.loops}
    all_ways = _ways_to_loops(architecture, {loop for loop, links in reads.items() if links})
    held = _data_held(architecture, {loop: reads[loop] for loop in all_ways})
    found: list[Exposure] = []
    for ways in all_ways.values():
        loop = ways[0].loop
        found += [_exposure(ways, write) for write in _outputs_of(loop) if systems[write.system].sensitive]
        for outlet in _outlets_of(loop, systems):
            # Only outside the repositories and the web is it worth doubting that such code is public.
            is_elsewhere = not systems[outlet.system].area and outlet.system != _WEB
            code = _reads_among(public, loop) if is_elsewhere else ()
            if carrying := [way for way in ways if way.reader or code]:
                reader = loop if code else _worst(carrying).reader or loop
                links = reads[reader.id] + code
                names = tuple(sorted({*held(loop), *(link.system for link in links)}))
                found.append(_exposure(carrying, outlet, _Leak(names, reader, links)))
    return sorted(found, key=_seriousness)


def _data_held(
    architecture: Architecture, reads: Mapping[str, Sequence[Access]]
) -> Callable[[Loop], list[str]]:
    """Gives the systems whose data can reach a loop, from the `reads` of the loops that input reaches."""
    names = sorted({read.system for links in reads.values() for read in links})
    bits = {name: 1 << position for position, name in enumerate(names)}
    start = {CardKey("loop", loop): sum(bits[read.system] for read in links) for loop, links in reads.items()}
    reached = spread(start, flow_of(architecture))
    return lambda loop: [name for name in names if bits[name] & reached[key_of(loop)]]


def flow_of(architecture: Architecture) -> dict[CardKey, list[CardKey]]:
    """Where text goes next from each card. It stops at an untrusted system, where a way starts anew."""
    flow: dict[CardKey, list[CardKey]] = defaultdict(list)
    for loop in architecture.loops:
        flow[key_of(loop)] = [CardKey("system", system) for system in loop.act]
        for read in inputs_of(loop):
            if not architecture.index.systems[read.system].untrusted:
                flow[CardKey("system", read.system)].append(key_of(loop))
    return flow


def public_code(architecture: Architecture) -> set[str]:
    """The systems that are the code of a repository whose threads anyone can write in, and so read."""
    found = [system for system in architecture.systems if system.repository_id]
    public = {system.repository_id for system in found if system.untrusted and system.area}
    return {system.id for system in found if system.area == "code" and system.repository_id in public}


def _reads_among(systems: Set[str], loop: Loop) -> tuple[Access, ...]:
    return tuple(read for read in inputs_of(loop) if read.system in systems)


def _outputs_of(loop: Loop) -> list[Access]:
    return sorted((link for link in loop.links if link.kind == "act"), key=lambda link: link.system)


def _outlets_of(loop: Loop, systems: Mapping[str, System]) -> list[Access]:
    """The links through which a loop can tell outsiders something."""
    may_fetch = _WEB not in loop.act and (loop.network is None or "*" in loop.network)
    fetches = [link for link in loop.links if link.system == _WEB and may_fetch]
    return [link for link in (*_outputs_of(loop), *fetches) if systems[link.system].untrusted]


def _ways_to_loops(architecture: Architecture, readers_of_secrets: Set[str]) -> dict[str, list[Way]]:
    """For each loop that input reaches, a shortest way with each restraint, with private data and without."""
    systems = architecture.index.systems
    readers: dict[str, list[tuple[Loop, Access]]] = defaultdict(list)
    pending: deque[Way] = deque()

    for loop in sorted(architecture.loops, key=lambda loop: loop.id):
        for read in inputs_of(loop):
            if systems[read.system].untrusted:
                pending.append(_way_to(loop, read, loop.id in readers_of_secrets))
            else:
                readers[read.system].append((loop, read))
        if loop.started_by == "anyone":
            pending.append(_way_to(loop, None, loop.id in readers_of_secrets))

    ways: dict[str, dict[tuple[Restraint, bool], Way]] = defaultdict(dict)
    written: set[tuple[str, Restraint, bool]] = set()
    while pending:
        way = pending.popleft()
        if ways[way.loop.id].setdefault((way.restraint, bool(way.reader)), way) is not way:
            continue
        for write in _outputs_of(way.loop):
            # A system's readers are visited once for each such state, however many loops write to it.
            restraint = way.restraint._replace(is_assumed=way.restraint.is_assumed or write.assumed)
            if (state := (write.system, restraint, bool(way.reader))) not in written:
                written.add(state)
                for loop, read in readers[write.system]:
                    pending.append(_way_to(loop, read, loop.id in readers_of_secrets, (way, write)))
    return {loop: list(by_state.values()) for loop, by_state in ways.items()}


def _way_to(
    loop: Loop, read: Access | None, is_reader: bool, before: tuple[Way, Access] | None = None
) -> Way:
    """A way that begins at `loop`, or goes on to it from an earlier way and that way's write."""
    approval, reader = approval_of(loop), loop if is_reader else None
    is_assumed = bool(read and read.assumed)
    if before is None:
        restraint = Restraint(bool(approval), _OPENNESS[loop.started_by], is_assumed)
        return Way(loop, read, restraint, approval=approval, reader=reader)
    way, write = before
    approval, is_assumed = approval or way.approval, is_assumed or way.restraint.is_assumed or write.assumed
    return Way(
        loop,
        read,
        Restraint(bool(approval), way.restraint.openness, is_assumed),
        length=way.length + 1,
        approval=approval,
        before=way,
        fed_by=write,
        opening=(*way.opening, way)[:_LOOPS_AT_EACH_END],
        gate_before=way if approval_of(way.loop) else way.gate_before,
        reader=reader or way.reader,
    )


def _worst(ways: Sequence[Way]) -> Way:
    return min(ways, key=lambda way: (way.restraint, way.length))


def _exposure(ways: Sequence[Way], write: Access, leak: _Leak | None = None) -> Exposure:
    shortest, worst = min(ways, key=lambda way: (way.length, way.restraint)), _worst(ways)
    is_known = (
        any(
            way.restraint.is_gated == worst.restraint.is_gated and not way.restraint.is_assumed
            for way in ways
        )
        and not write.assumed
        and not (leak and sum(read.assumed for read in leak.reads) == len(leak.systems))
    )
    return Exposure(
        kind="leak" if leak else "write",
        loop=worst.loop.id,
        system=write.system,
        approval=shortest.approval if worst.approval else None,
        assumed=not is_known,
        way=shortest,
        worst_way=worst,
        write=write,
        reads=leak.systems if leak else (),
        reader=leak.reader if leak else worst.loop,
        sensitive_reads=leak.reads if leak else (),
    )


def _seriousness(exposure: Exposure) -> tuple[Restraint, int, bool, str, str]:
    length = exposure.worst_way.length
    return exposure.restraint, length, exposure.kind == "leak", exposure.loop, exposure.system
