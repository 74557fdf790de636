"""The ways from what outsiders can write to what matters. docs/exposure.md has the rules.

Ways are never listed, since a real company has millions. One search finds a shortest way to every loop.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from looparch_diagram.analysis.view import View
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.loop import Access, Link, LinkKind, Loop, StartedBy, inputs_of
from looparch_diagram.model.policy import approval_of
from looparch_diagram.model.system import System
from looparch_diagram.words import count

_OPENNESS: dict[StartedBy | None, int] = {"anyone": 0, None: 1, "members": 2}
# In words, a long way has only this many loops at each end.
_LOOPS_AT_EACH_END = 3


class Restraint(NamedTuple):
    """What holds a way back. The lower it sorts, the more serious the way."""

    is_gated: bool
    # Of who can start its first loop.
    openness: int
    is_assumed: bool


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Way:
    """It ends at a loop. Ways share their beginnings, so each holds only its last step."""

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

    @property
    def beginning(self) -> "Way":
        """The way to its first loop."""
        return self.opening[0] if self.opening else self

    def ids(self) -> list[str]:
        backwards = []
        step: Way | None = self
        while step:
            backwards.append(step.loop.id)
            if step.read:
                backwards.append(step.read.system)
            step = step.before
        return backwards[::-1]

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

    def in_words(self, system: str) -> str:
        """As far as the `system` that its last loop writes to."""
        words = []
        for step in self.outline():
            if isinstance(step, int):
                words.append(f"({count(step, 'more loop')})")
            else:
                words += [step.read.system, step.loop.id] if step.read else [step.loop.id]
        return " → ".join([*words, system])


@dataclass(frozen=True, kw_only=True)
class Exposure:
    """Outsiders' input can reach `loop`, which writes to `system`.

    For a `write`, that system is sensitive. For a `leak`, it is untrusted, and the loop reads sensitive ones.
    """

    kind: Literal["write", "leak"]
    loop: str
    system: str
    # Who must agree. Nothing if some way needs nobody, even if `path` is not that way.
    approval: str | None
    # Whether every way that needs as little approval rests on a link that is only assumed.
    assumed: bool
    _way: Way = field(compare=False, repr=False)
    # The least restrained way. It is `_way`, or a longer one.
    _worst_way: Way = field(compare=False, repr=False)
    _write: Access = field(compare=False, repr=False)
    _sensitive_reads: tuple[Access, ...] = field(compare=False, repr=False)

    @property
    def path(self) -> tuple[str, ...]:
        """The ids along a way with the fewest loops, from the input to `system`."""
        return (*self._way.ids(), self.system)

    @property
    def gates(self) -> dict[str, str]:
        """The approvals along `path`, by the ids of their loops."""
        return self._way.gates()

    @property
    def way_round(self) -> tuple[str, ...] | None:
        """If `path` has gates, a longer way that has none."""
        return self.worse_way if self._way.approval and not self.approval else None

    @property
    def worse_way(self) -> tuple[str, ...] | None:
        """The most serious way, unless that is `path`."""
        return None if self._worst_way is self._way else (*self._worst_way.ids(), self.system)

    @property
    def reads(self) -> tuple[str, ...]:
        """The sensitive systems that a `leak` could give away."""
        return tuple(read.system for read in self._sensitive_reads)

    @property
    def _restraint(self) -> Restraint:
        """Of the most serious way, as far as `system`."""
        restraint = self._worst_way.restraint
        return restraint._replace(is_assumed=restraint.is_assumed or self.assumed)


def exposures_of(architecture: Architecture) -> list[Exposure]:
    """One for each last loop and system, the most serious first."""
    systems = architecture.index.systems
    if not any(system.sensitive for system in systems.values()):
        return []
    found: list[Exposure] = []
    for ways in _ways_to_loops(architecture).values():
        found += _exposures_at(ways, systems)
    return sorted(found, key=_seriousness)


def _outputs_of(loop: Loop) -> list[Access]:
    return sorted((link for link in loop.links if link.kind == "act"), key=lambda link: link.system)


def _ways_to_loops(architecture: Architecture) -> dict[str, list[Way]]:
    """For each loop that input reaches, a shortest way with each of the twelve restraints that one has."""
    systems = architecture.index.systems
    readers: dict[str, list[tuple[Loop, Access]]] = defaultdict(list)
    pending: deque[Way] = deque()
    for loop in sorted(architecture.loops, key=lambda loop: loop.id):
        for read in inputs_of(loop):
            if systems[read.system].untrusted:
                pending.append(_beginning(loop, read))
            else:
                readers[read.system].append((loop, read))
        if loop.started_by == "anyone":
            pending.append(_beginning(loop, None))

    ways: dict[str, dict[Restraint, Way]] = defaultdict(dict)
    written: set[tuple[str, Restraint]] = set()
    while pending:
        way = pending.popleft()
        if ways[way.loop.id].setdefault(way.restraint, way) is not way:
            continue
        for write in _outputs_of(way.loop):
            # A system's readers are visited once for each restraint, however many loops write to it.
            restraint = way.restraint._replace(is_assumed=way.restraint.is_assumed or write.assumed)
            if (write.system, restraint) not in written:
                written.add((write.system, restraint))
                pending += (_extended(way, write, read, loop) for loop, read in readers[write.system])
    return {loop: list(by_restraint.values()) for loop, by_restraint in ways.items()}


def _beginning(loop: Loop, read: Access | None) -> Way:
    approval = approval_of(loop)
    restraint = Restraint(bool(approval), _OPENNESS[loop.started_by], bool(read and read.assumed))
    return Way(loop, read, restraint, approval=approval)


def _extended(way: Way, write: Access, read: Access, loop: Loop) -> Way:
    approval = approval_of(loop) or way.approval
    is_assumed = way.restraint.is_assumed or write.assumed or read.assumed
    restraint = Restraint(bool(approval), way.restraint.openness, is_assumed)
    return Way(
        loop,
        read,
        restraint,
        length=way.length + 1,
        approval=approval,
        before=way,
        fed_by=write,
        opening=(*way.opening, way)[:_LOOPS_AT_EACH_END],
        gate_before=way if approval_of(way.loop) else way.gate_before,
    )


def _exposures_at(ways: Sequence[Way], systems: Mapping[str, System]) -> Iterator[Exposure]:
    """Those of the one loop at which all the `ways` end."""
    loop = ways[0].loop
    direct = [way for way in ways if not way.before]
    reads = tuple(read for read in inputs_of(loop) if systems[read.system].sensitive)
    for write in _outputs_of(loop):
        if systems[write.system].sensitive:
            yield _exposure(ways, write, ())
        if systems[write.system].untrusted and direct and reads:
            yield _exposure(direct, write, reads)


def _exposure(ways: Sequence[Way], write: Access, leaked: tuple[Access, ...]) -> Exposure:
    shortest = min(ways, key=lambda way: (way.length, way.restraint))
    worst = min(ways, key=lambda way: way.restraint)
    is_known = (
        any(
            way.restraint.is_gated == worst.restraint.is_gated and not way.restraint.is_assumed
            for way in ways
        )
        and not write.assumed
        and not (leaked and all(read.assumed for read in leaked))
    )
    return Exposure(
        kind="leak" if leaked else "write",
        loop=worst.loop.id,
        system=write.system,
        approval=shortest.approval if worst.approval else None,
        assumed=not is_known,
        _way=shortest,
        _worst_way=worst,
        _write=write,
        _sensitive_reads=leaked,
    )


def _seriousness(exposure: Exposure) -> tuple[Restraint, int, bool, str, str]:
    length = exposure._worst_way.length
    return exposure._restraint, length, exposure.kind == "leak", exposure.loop, exposure.system


def exposed_part(architecture: Architecture, exposures: Sequence[Exposure]) -> View:
    """Only the cards and links of those ways, each link in the direction that they use."""
    kinds: dict[tuple[str, str], LinkKind] = {}
    for loop, access in _accesses(exposures):
        key = (loop, access.system)
        kinds[key] = access.kind if kinds.get(key, access.kind) == access.kind else "both"
    loops, systems = {loop for loop, _ in kinds}, {system for _, system in kinds}
    return View(
        whole=architecture,
        systems=tuple(system for system in architecture.systems if system.id in systems),
        loops=tuple(loop for loop in architecture.loops if loop.id in loops),
        links=tuple(sorted(Link(*key, kind) for key, kind in kinds.items())),
        scope="Ways found from untrusted input",
    )


def _accesses(exposures: Sequence[Exposure]) -> Iterator[tuple[str, Access]]:
    """Each with its loop's id. A beginning that ways share is walked once."""
    seen: set[Way] = set()
    for exposure in exposures:
        yield from ((exposure.loop, access) for access in (exposure._write, *exposure._sensitive_reads))
        ends: tuple[Way | None, ...] = (exposure._way, exposure._worst_way)
        for way in ends:
            while way and way not in seen:
                seen.add(way)
                if way.read:
                    yield way.loop.id, way.read
                if way.before and way.fed_by:
                    yield way.before.loop.id, way.fed_by
                way = way.before
