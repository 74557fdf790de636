"""Which new cards may be old ones under another id, since a rename must not hide what a card lost."""

from collections.abc import Callable, Hashable, Iterable, Iterator

from looparch_diagram.analysis.diff.change import Change
from looparch_diagram.analysis.places import file_of
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.index import CardKey
from looparch_diagram.model.loop import Loop, inputs_of
from looparch_diagram.model.system import System

# What two loops may have in common, the surest sign first.
_LIKENESSES: tuple[Callable[[Loop], Hashable], ...] = (
    lambda loop: loop.source and (file_of(loop.source), loop.prompt),
    lambda loop: (loop.prompt, frozenset(loop.observe), frozenset(loop.act)),
    lambda loop: loop.prompt,
    lambda loop: (frozenset(loop.observe), frozenset(loop.act)),
)


def renames(old: Architecture, new: Architecture) -> list[tuple[CardKey, CardKey]]:
    """Pairs of an old card and a new one. It is a guess, so it may only add to what is reported."""
    renamed = list(_renamed_loops(old, new))
    kept = [(old.index.loops[loop.id], loop) for loop in new.loops if loop.id in old.index.loops]
    systems = {
        pair for before, after in renamed + kept for pair in _replaced_systems(before, after, old, new)
    }
    return sorted(
        [(CardKey("loop", before.id), CardKey("loop", after.id)) for before, after in renamed]
        + [(CardKey("system", before), CardKey("system", after)) for before, after in systems]
    )


def if_renamed(changes: Iterable[Change], former: CardKey) -> Iterator[Change]:
    for change in changes:
        yield change.adding(f", if it is {former.id} under another id")


def _renamed_loops(old: Architecture, new: Architecture) -> Iterator[tuple[Loop, Loop]]:
    gone, added = (
        {name: side.index.loops[name] for name in sorted(side.index.loops.keys() - other.index.loops.keys())}
        for side, other in ((old, new), (new, old))
    )
    for likeness in _LIKENESSES:
        candidates: dict[Hashable, list[Loop]] = {}
        for loop in reversed(added.values()):
            candidates.setdefault((loop.repository_id, likeness(loop)), []).append(loop)
        for loop in list(gone.values()):
            if likeness(loop) and candidates.get(key := (loop.repository_id, likeness(loop))):
                yield gone.pop(loop.id), added.pop(candidates[key].pop().id)


def _replaced_systems(
    before: Loop, after: Loop, old: Architecture, new: Architecture
) -> Iterator[tuple[str, str]]:
    """The loop left the first system for the second, which is new."""
    reads_before, reads_after = ({read.system for read in inputs_of(loop)} for loop in (before, after))
    for was, now in ((reads_before, reads_after), ({*before.act}, {*after.act})):
        if added := sorted(now - old.index.systems.keys()):
            alike = {_marks(new.index.systems[name]): name for name in added}
            for name in was - now:
                yield name, alike.get(_marks(old.index.systems[name]), added[0])


def _marks(system: System) -> Hashable:
    return system.untrusted, system.sensitive, frozenset(system.tags), system.owner
