"""Which new cards may be old ones under another id, since a rename must not hide what a card lost."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import permutations

from looparch_diagram.analysis.places import file_of
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.index import CardKey
from looparch_diagram.model.loop import Loop, inputs_of
from looparch_diagram.model.system import System


def paired(gone: Mapping[str, Sequence[Hashable]], added: Mapping[str, Sequence[Hashable]]) -> dict[str, str]:
    """Pairs what went with what came. Each has its signs, the surest first, of which an empty one is none."""
    pairs: dict[str, str] = {}
    for sign in range(max(map(len, gone.values()), default=0)):
        taken, candidates = {*pairs.values()}, defaultdict(list)
        for key in (key for key in reversed([*added]) if key not in taken):
            candidates[added[key][sign]].append(key)
        for key, signs in gone.items():
            if key not in pairs and signs[sign] and candidates[signs[sign]]:
                pairs[key] = candidates[signs[sign]].pop()
    return pairs


def renames(old: Architecture, new: Architecture) -> list[tuple[CardKey, CardKey]]:
    """Pairs of an old card and a new one. It is a guess, so it may only add to what is reported."""
    gone, added = (
        {name: _signs(side[name]) for name in sorted(side.keys() - other.keys())}
        for side, other in permutations((old.index.loops, new.index.loops))
    )
    renamed = [(old.index.loops[was], new.index.loops[now]) for was, now in paired(gone, added).items()]
    kept = [(old.index.loops[loop.id], loop) for loop in new.loops if loop.id in old.index.loops]
    systems = {
        pair for before, after in renamed + kept for pair in _replaced_systems(before, after, old, new)
    }
    return sorted(
        [(CardKey("loop", before.id), CardKey("loop", after.id)) for before, after in renamed]
        + [(CardKey("system", before), CardKey("system", after)) for before, after in systems]
    )


def _signs(loop: Loop) -> list[Hashable]:
    links = frozenset(loop.observe), frozenset(loop.act)
    signs = (loop.source and (file_of(loop.source), loop.prompt), (loop.prompt, links), loop.prompt, links)
    return [sign and (loop.repository_id, sign) for sign in signs]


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
