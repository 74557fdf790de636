"""The ways from untrusted input that a change opens."""

from collections.abc import Iterator

from looparch_diagram.analysis.diff.change import Change, change_to
from looparch_diagram.analysis.exposure import exposures_of
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.words import listed


def exposure_changes(old: Architecture, new: Architecture) -> Iterator[Change]:
    """An exposure is new too if it no longer needs an approval, or if it can leak more."""
    known = {(each.kind, each.loop, each.system): each for each in exposures_of(old)}
    for exposure in exposures_of(new):
        before = known.get((exposure.kind, exposure.loop, exposure.system))
        reads = sorted({*exposure.reads} - {*(before.reads if before else ())})
        if before and not reads and (exposure.approval or not before.approval):
            continue
        if exposure.kind == "write":
            danger = f"can now carry untrusted input to the sensitive {exposure.system}"
        else:
            danger = f"could now leak {listed(reads or exposure.reads)} to the untrusted {exposure.system}"
        gate = f"if approved by {exposure.approval}" if exposure.approval else "with no approval"
        way = exposure._worst_way.in_words(exposure.system)
        predicate = f"{danger}, {gate}: {way}{' (assumed)' if exposure.assumed else ''}"
        change = change_to(f"loop:{exposure.loop}", "exposure", predicate, after=exposure.system)
        yield change.at("act", exposure.system)
