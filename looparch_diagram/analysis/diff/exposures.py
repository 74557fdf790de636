"""The ways from untrusted input that a change opens."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from looparch_diagram.analysis.cycles import spread
from looparch_diagram.analysis.diff.change import Change, change_to
from looparch_diagram.analysis.exposure import Exposure, exposures_of, flow_of
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.index import CardKey, key_of
from looparch_diagram.model.loop import inputs_of
from looparch_diagram.model.policy import approval_of
from looparch_diagram.words import listed, some_of

_MOST_NAMED = 4


class _Entry(NamedTuple):
    """Where outsiders' input comes in: an untrusted system or an open loop, and the first loop to get it."""

    input: CardKey
    loop: str


def exposure_changes(old: Architecture, new: Architecture) -> Iterator[Change]:
    """The exposures that are new, or are less restrained, can leak more, or have another input."""
    known = {(each.kind, each.loop, each.system): each for each in exposures_of(old)}
    unchanged, reported = [], set[_Entry]()
    for exposure in exposures_of(new):
        before = known.get((exposure.kind, exposure.loop, exposure.system))
        reads = sorted({*exposure.reads} - {*(before.reads if before else ())})
        if before and not reads and not _is_worse(exposure, before):
            unchanged.append(exposure)
            continue
        way = exposure.worst_way
        gate = f"if approved by {way.approval}" if way.approval else "with no approval"
        danger = _danger(exposure, reads)
        first, earlier = way.beginning.loop, old.index.loops.get(way.beginning.loop.id)
        is_more_open = before and exposure.restraint.openness < before.restraint.openness
        if is_more_open and not reads and earlier and earlier.started_by != first.started_by:
            danger = _danger_opened(exposure)
        predicate = f"{danger}, {gate}: {way.in_words(exposure.system)}"
        if exposure.assumed:
            predicate += " (assumed)"
        elif before and before.assumed:
            predicate += " (was only assumed)"
        yield _change(exposure, predicate)
        # An input is not repeated for everything downstream, once the worst has been said of it.
        if not way.approval:
            reported.add(_Entry(key_of(first), first.id))
            if way.beginning.read:
                reported.add(_Entry(CardKey("system", way.beginning.read.system), first.id))
    if unchanged:
        yield from _new_inputs(unchanged, old, new, reported)


def _is_worse(exposure: Exposure, before: Exposure) -> bool:
    is_now_known = (
        before.assumed and not exposure.assumed and bool(exposure.approval) == bool(before.approval)
    )
    return is_now_known or exposure.restraint < before.restraint


def _danger(exposure: Exposure, new_reads: Sequence[str] = (), is_new: bool = True) -> str:
    now = " now" if is_new else ""
    if exposure.kind == "write":
        return f"can{now} carry untrusted input to the sensitive {exposure.system}"
    return f"could{now} leak {listed(new_reads or exposure.reads)} to the untrusted {exposure.system}"


def _danger_opened(exposure: Exposure) -> str:
    """The words for an exposure that is not new, but whose first loop more people may start."""
    is_open = exposure.worst_way.beginning.loop.started_by == "anyone"
    starters = "anyone can now start" if is_open else "is no longer known to be for members only"
    return f"{_danger(exposure, is_new=False)} by a way that {starters}"


def _change(exposure: Exposure, predicate: str) -> Change:
    change = change_to(f"loop:{exposure.loop}", "exposure", predicate, after=exposure.system)
    return change.at("act", exposure.system)


def _inputs(architecture: Architecture) -> list[CardKey]:
    untrusted = [key_of(system) for system in architecture.systems if system.untrusted]
    return sorted(untrusted + [key_of(loop) for loop in architecture.loops if loop.started_by == "anyone"])


def _new_inputs(
    exposures: Sequence[Exposure], old: Architecture, new: Architecture, reported: Collection[_Entry]
) -> Iterator[Change]:
    bits = {card: 1 << position for position, card in enumerate(_inputs(new))}
    before, after = _Reach(old, bits), _Reach(new, bits, reported)
    for exposure in exposures:
        ungated, gained = (
            after.inputs(exposure, past) & ~before.inputs(exposure, past) for past in (False, True)
        )
        if not (ungated or gained):
            continue
        cards = [card for card, bit in bits.items() if bit & (ungated or gained)]
        names = [card.id if card.kind == "system" else f"whoever starts {card.id}" for card in cards]
        gate = "with no approval" if ungated else "behind an approval"
        yield _change(
            exposure, f"{_danger(exposure)} by another way, {gate}: from {some_of(names, _MOST_NAMED)}"
        )


class _Reach:
    """Which inputs reach each loop. There may be thousands, so a set is the sum of their `bits`."""

    def __init__(
        self, architecture: Architecture, bits: Mapping[CardKey, int], left_out: Collection[_Entry] = ()
    ) -> None:
        own = {card: bits.get(card, 0) for card in _inputs(architecture)}
        direct: dict[CardKey, int] = {}
        flow = flow_of(architecture)
        for loop in architecture.loops:
            card = key_of(loop)
            reads = [CardKey("system", read.system) for read in inputs_of(loop)]
            entering = (each for each in (card, *reads) if _Entry(each, loop.id) not in left_out)
            direct[card] = reduce(or_, (own.get(each, 0) for each in entering), 0)
        self._gated = {key_of(loop) for loop in architecture.loops if approval_of(loop)}
        ungated = {card: flow[card] for card in flow if card not in self._gated}
        sensitive = {system.id for system in architecture.systems if system.sensitive}
        readers = [
            key_of(loop)
            for loop in architecture.loops
            if any(read.system in sensitive for read in inputs_of(loop))
        ]
        self._reached: dict[tuple[str, bool], Mapping[CardKey, int]] = {}
        for past_gates, links in ((True, flow), (False, ungated)):
            reached = self._reached["write", past_gates] = spread(direct, links)
            # An input counts for a leak only once it has passed a loop with something to give away.
            self._reached["leak", past_gates] = spread({card: reached[card] for card in readers}, links)

    def inputs(self, exposure: Exposure, past_gates: bool) -> int:
        loop = CardKey("loop", exposure.loop)
        return 0 if loop in self._gated and not past_gates else self._reached[exposure.kind, past_gates][loop]
