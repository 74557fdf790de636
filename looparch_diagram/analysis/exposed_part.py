"""The part of an architecture that `exposure --picture` draws."""

from collections.abc import Iterator, Sequence

from looparch_diagram.analysis.exposure import Exposure, Way
from looparch_diagram.analysis.view import View
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.loop import Access, Link, LinkKind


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
    """The links of the ways, each with its loop's id. A beginning that ways share is walked once."""
    seen: set[Way] = set()
    for exposure in exposures:
        yield exposure.loop, exposure.write
        yield from ((exposure.reader.id, read) for read in exposure.sensitive_reads)
        ends: tuple[Way | None, ...] = (exposure.way, exposure.worst_way)
        for way in ends:
            while way and way not in seen:
                seen.add(way)
                yield from ((loop.id, link) for loop, link in way.last_links())
                way = way.before
