"""The ways from what outsiders can write to what matters. docs/exposure.md has the rules.

Ways are never listed, since a real company has millions. One search finds a shortest way to every loop.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from looparch_diagram.analysis.view import View
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.loop import Access, Link, LinkKind, Loop, StartedBy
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
    def first_loop(self) -> Loop:
        return self.opening[0].loop if self.opening else self.loop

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
    _way: Way = field(compare=False, repr=False)
    # The shortest way that passes no approval, if `_way` passes one.
    _way_round: Way | None = field(compare=False, repr=False)
    _write: Access = field(compare=False, repr=False)
    _sensitive_reads: tuple[Access, ...] = field(default=(), compare=False, repr=False)

    @property
    def _worst_way(self) -> Way:
        return self._way_round or self._way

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
        return (*self._way_round.ids(), self.system) if self._way_round else None

    @property
    def reads(self) -> tuple[str, ...]:
        """The sensitive systems that a `leak` could give away."""
        return tuple(read.system for read in self._sensitive_reads)

    @property
    def assumed(self) -> bool:
        """Whether it rests on a link that is only assumed, along `way_round` if there is one."""
        only_assumed_reads = self.kind == "leak" and all(read.assumed for read in self._sensitive_reads)
        return self._worst_way.restraint.is_assumed or self._write.assumed or only_assumed_reads


def exposures_of(architecture: Architecture) -> list[Exposure]:
    """One for each last loop and system, the most serious first."""
    systems = architecture.index.systems
    if not any(system.sensitive for system in systems.values()):
        return []
    found: list[Exposure] = []
    for ways in _ways_to_loops(architecture).values():
        found += _writes(ways, systems)
        found += _leaks(ways, systems)
    return sorted(found, key=_seriousness)


def inputs_of(loop: Loop) -> list[Access]:
    """What it observes, and the systems that its triggers come from, since an event brings their text."""
    reads = {link.system: link for link in loop.links if link.kind == "observe"}
    for system in filter(None, (trigger.system for trigger in loop.triggers)):
        if system not in reads or reads[system].assumed:
            reads[system] = Access(system=system, kind="observe", how="what starts it")
    return [reads[system] for system in sorted(reads)]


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


def _shortest(ways: Sequence[Way]) -> Way:
    return min(ways, key=lambda way: (way.length, way.restraint))


def _writes(ways: Sequence[Way], systems: Mapping[str, System]) -> Iterator[Exposure]:
    way = _shortest(ways)
    ungated = [other for other in ways if not other.approval]
    for write in _outputs_of(way.loop):
        if systems[write.system].sensitive:
            yield Exposure(
                kind="write",
                loop=way.loop.id,
                system=write.system,
                approval=None if ungated else way.approval,
                _way=way,
                _way_round=_shortest(ungated) if ungated and way.approval else None,
                _write=write,
            )


def _leaks(ways: Sequence[Way], systems: Mapping[str, System]) -> Iterator[Exposure]:
    way = _shortest(ways)
    if way.before:
        return
    reads = tuple(read for read in inputs_of(way.loop) if systems[read.system].sensitive)
    for write in _outputs_of(way.loop):
        if reads and systems[write.system].untrusted:
            yield Exposure(
                kind="leak",
                loop=way.loop.id,
                system=write.system,
                approval=way.approval,
                _way=way,
                _way_round=None,
                _write=write,
                _sensitive_reads=reads,
            )


def _seriousness(exposure: Exposure) -> tuple[Restraint, int, bool, str, str]:
    way = exposure._worst_way
    restraint = way.restraint._replace(is_assumed=exposure.assumed)
    return restraint, way.length, exposure.kind == "leak", exposure.loop, exposure.system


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
        for way in (exposure._way, exposure._way_round):
            while way and way not in seen:
                seen.add(way)
                if way.read:
                    yield way.loop.id, way.read
                if way.before and way.fed_by:
                    yield way.before.loop.id, way.fed_by
                way = way.before
