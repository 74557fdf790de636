"""What is said of exposures. `looparch exposure` and the explorer both take their words from here."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from looparch_diagram.analysis.exposure import Exposure, Way, public_code
from looparch_diagram.analysis.places import Places
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.index import CardKey
from looparch_diagram.model.loop import Access, Loop
from looparch_diagram.words import count, listed

_STARTERS = {
    "anyone": "anyone can start {}",
    "members": "only members start {}",
    None: "who starts {} is not known",
}
LIMIT = "This is what the files allow, not what has happened. A link that they leave out is not seen."
# Of a long way's gates, or a leak's systems, this many are spelt out at each end.
SHOWN_AT_EACH_END = 4
# With more exposures than this, the summary says more, and those of one shape share an entry.
MOST_IN_FULL = 10


class Statement(NamedTuple):
    """One line on an exposure, with the way that it spells out, if it does."""

    label: str
    text: str
    way: Way | None = None


class Wording:
    """Puts an exposure into words. It calls cards by their ids, unless it is given their `name`."""

    def __init__(self, name: Callable[[CardKey], str] = lambda key: key.id) -> None:
        self._name = name

    def headline(self, exposure: Exposure) -> str:
        leaked = listed(_shortened([*map(self._system, exposure.reads)]))
        verb = "can write" if exposure.kind == "write" else f"could leak {leaked}"
        doubts = ["assumed"] * exposure.assumed + ["switched off"] * (not exposure.way.loop.enabled)
        headline = f"{self._loop(exposure.loop)} {verb} to {self._system(exposure.system)}"
        return f"{headline} ({', '.join(doubts)})" if doubts else headline

    def statements(self, exposure: Exposure) -> list[Statement]:
        gates = [f"{approval}, at {self._loop(loop)}" for loop, approval in exposure.gates.items()]
        way, worst = exposure.way, exposure.worst_way
        said = [
            Statement("way", self._way(way, exposure.system), way),
            Statement("gates", "; ".join(_shortened(gates)) or "none"),
        ]
        if worst is not way:
            approval = f", if approved by {worst.approval}" if worst.approval else ""
            label = "way round" if exposure.way_round else "worse way"
            said.append(Statement(label, self._way(worst, exposure.system) + approval, worst))
        if gates and exposure.approval:
            said.append(Statement("way round", "none found"))
        return said

    def link(self, loop: Loop, link: Access) -> str:
        """One step of a way, which may be a trigger's."""
        name, system = self._loop(loop.id), self._system(link.system)
        if link not in loop.links:
            return f"{name} is started from {system}: {trigger_from(loop, link.system)}"
        how = f": {link.how}" if link.how else ""
        return f"{name} {'acts on' if link.kind == 'act' else 'observes'} {system}{how}"

    def _way(self, way: Way, system: str) -> str:
        first = way.beginning.loop
        starter = _STARTERS[first.started_by].format(self._loop(first.id) if way.before else "it")
        return f"{way.in_words(system, self._name)} ({starter})"

    def _loop(self, loop: str) -> str:
        return self._name(CardKey("loop", loop))

    def _system(self, system: str) -> str:
        return self._name(CardKey("system", system))


def trigger_from(loop: Loop, system: str) -> str:
    """The first of a loop's triggers that comes from a system, as it was written."""
    return next(trigger.value for trigger in loop.triggers if trigger.system == system)


def standing_of(exposure: Exposure) -> str:
    return "Behind an approval" if exposure.approval else "With no approval"


def summary_of(exposures: Sequence[Exposure], architecture: Architecture) -> str:
    if not exposures:
        return "No way from untrusted input to a sensitive write or a leak was found."
    writes = sum(exposure.kind == "write" for exposure in exposures)
    parts = [f"{count(writes, 'way')} from untrusted input to a sensitive write"] if writes else []
    if leaks := len(exposures) - writes:
        parts.append(count(leaks, "possible leak"))
    ungated = sum(not exposure.approval for exposure in exposures)
    summary = f"{listed(parts)}; {f'{ungated:,}' if ungated else 'none'} with no approval."
    if len(exposures) <= MOST_IN_FULL:
        return summary
    loops = {exposure.loop: exposure.way.loop.repository_id for exposure in exposures}
    places = len({*loops.values()} - {None})
    where = f", in {places:,} repositories" if places > 1 else ""
    starters = Counter[str | None](exposure.worst_way.beginning.loop.started_by for exposure in exposures)
    who = {"anyone": "anyone", None: "not known", "members": "members only"}
    starts = ", ".join(f"{words} {starters[key]:,}" for key, words in who.items() if key in starters)
    ends = f"They end at {len(loops):,} of {count(len(architecture.loops), 'loop')}{where}"
    return f"{summary} {ends}. By who can start them: {starts}."


def notes_on(architecture: Architecture) -> list[str]:
    """Why the search may have found less than there is."""
    return [*_marking_advice(architecture), *_gaps(architecture)]


def _marking_advice(architecture: Architecture) -> Iterator[str]:
    is_open = any(loop.started_by == "anyone" for loop in architecture.loops)
    if not is_open and not any(system.untrusted for system in architecture.systems):
        yield (
            "Nothing is marked as input. Add `untrusted: true` to each system that outsiders can write to, "
            "and `startedBy: anyone` to each loop that they can start."
        )
    if not any(system.sensitive for system in architecture.systems):
        yield (
            "No system is marked sensitive. Add `sensitive: true` to each that holds private data, "
            "or where a write can do harm."
        )


def _gaps(architecture: Architecture) -> Iterator[str]:
    places = Places(architecture)
    for each in architecture.unread[:SHOWN_AT_EACH_END]:
        where = places.in_repository(each.repository_id, each.source)
        yield f"A workflow may do other than is shown: {where}: {each.reason}."
    if more := len(architecture.unread[SHOWN_AT_EACH_END:]):
        yield f"`lint` lists {more:,} more that could not be read."
    if unsure := sum(bool(loop.unknown) for loop in architecture.loops):
        yield f"The files of {count(unsure, 'loop')} leave something open; see `render -f table`."
    if public_code(architecture):
        yield "A repository's code counts as public, and so cannot leak, unless it is marked `private`."


def _shortened(items: Sequence[str]) -> list[str]:
    hidden = len(items) - 2 * SHOWN_AT_EACH_END
    if hidden <= 1:
        return list(items)
    return [*items[:SHOWN_AT_EACH_END], f"{hidden:,} more", *items[-SHOWN_AT_EACH_END:]]
