"""Loops that can set off themselves, or each other, without end."""

from collections.abc import Iterator

from looparch_diagram.analysis.cycles import cyclic_groups, shortest_cycle
from looparch_diagram.checks.chains import Listeners
from looparch_diagram.checks.rule import Problem
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.index import CardKey
from looparch_diagram.words import listed

_MOST_NAMED = 8
_HINT = "use a schedule, or have it skip its own changes and say so with `# looparch: ignore[runaway]`"
_WORKFLOW_HINT = (
    "skip the runs that these writes start, with an `if:` on the actor; or write with GITHUB_TOKEN"
)


def runaway(architecture: Architecture) -> Iterator[Problem]:
    chains = _Chains(architecture)
    for group in cyclic_groups(chains.sets_off):
        cycle = shortest_cycle(chains.sets_off, group)
        loops = sorted(card.id for card in group if card.kind == "loop")
        steps = " → ".join(chains.system_of.get(card, card.id) for card in [*cycle, cycle[0]])
        event = chains.event_of[cycle[-1], cycle[0]]
        if len(loops) == 1:
            message = f"`{loops[0]}` can set itself off through {event}: {steps}"
        else:
            names = [f"`{loop}`" for loop in loops[:_MOST_NAMED]]
            if len(loops) > _MOST_NAMED:
                names.append(f"{len(loops) - _MOST_NAMED:,} more")
            message = (
                f"{listed(names)} can set each other off; the shortest cycle is {steps}, through {event}"
            )
        hint = _WORKFLOW_HINT if architecture.index.loops[cycle[0].id].is_workflow else _HINT
        yield Problem(
            ("loops", cycle[0].id, "trigger", event), message, hint, tuple(("loops", loop) for loop in loops)
        )


class _Chains:
    """A graph from each loop to its writes, and from each write to the loops that it starts.

    Loops that raise the same event on the same system share a node, so it grows only with the links.
    """

    def __init__(self, architecture: Architecture) -> None:
        self.sets_off: dict[CardKey, list[CardKey]] = {}
        self.system_of: dict[CardKey, str] = {}
        # What a loop waits for, by the write and the loop.
        self.event_of: dict[tuple[CardKey, CardKey], str] = {}
        self._listeners = Listeners(architecture)
        for loop in sorted(architecture.loops, key=lambda loop: loop.id):
            self.sets_off[CardKey("loop", loop.id)] = sorted(
                self._write(link.system, raised)
                for link in loop.links
                if link.kind == "act" and not link.assumed
                for raised in ((None,) if link.raises is None else link.raises)
            )

    def _write(self, system: str, raised: str | None) -> CardKey:
        write = CardKey("system", f"{system} {raised}" if raised else system)
        if write not in self.sets_off:
            self.system_of[write], self.sets_off[write] = system, []
            for listener in self._listeners.started_by(system, raised):
                started = CardKey("loop", listener.loop)
                if (write, started) not in self.event_of:
                    self.event_of[write, started] = listener.event
                    self.sets_off[write].append(started)
        return write
