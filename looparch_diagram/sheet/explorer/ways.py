"""The explorer's panels for the ways of exposure."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from looparch_diagram.analysis.exposure import Exposure
from looparch_diagram.analysis.view import View
from looparch_diagram.model.index import key_of
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import System
from looparch_diagram.sheet.cards import system_flags
from looparch_diagram.sheet.explorer.panels import CardPanels, Item, Panel, loop_facts
from looparch_diagram.sheet.facts import APPROVAL, ASSUMED, Fact
from looparch_diagram.words import listed

_NO_APPROVAL = Fact("shield-off", "No approval", tone="open")
# The most serious ways come first. One can pass every loop, so their steps are bounded too.
_MOST_WAYS, _MOST_STEPS = 200, 10_000


def exposure_panels(view: View, exposures: Sequence[Exposure]) -> Iterator[Panel]:
    ways, steps = _Ways(view), 0
    for exposure in exposures[:_MOST_WAYS]:
        panel = ways.panel(exposure)
        yield panel
        steps += len(panel.cards)
        if steps > _MOST_STEPS:
            return


class _Ways:
    def __init__(self, view: View) -> None:
        self._index, self._panels = view.whole.index, CardPanels(view)

    def panel(self, exposure: Exposure) -> Panel:
        loop, system = self._index.loops[exposure.loop], self._index.systems[exposure.system]
        reads = [self._index.systems[read] for read in exposure.reads]
        way = self._cards(exposure.worse_way or exposure.path)
        approval = exposure.worst_way.approval
        gate = APPROVAL._replace(text=f"Approval: {approval}") if approval else _NO_APPROVAL
        verb = (
            "can write" if exposure.kind == "write" else f"could leak {listed(read.name for read in reads)}"
        )
        standing = "behind an approval" if exposure.approval else "no approval"
        return Panel(
            key=f"way:{exposure.kind}:{loop.id}:{system.id}",
            name=f"{loop.name} {verb} to {system.name}",
            caption=f"{exposure.kind.capitalize()} · {standing}",
            facts=[gate, ASSUMED] if exposure.assumed else [gate],
            sections={
                "The way": self._steps(way),
                "What it reads": [self._step(loop, read, is_write=False, named=read) for read in reads],
                "A shorter way, through a gate": self._steps(self._cards(exposure.path))
                if exposure.way_round
                else [],
            },
            # The page lights the link from each card to the next, so what is read is visited from the loop.
            cards=[key_of(card) for card in (*way, *(card for read in reads for card in (loop, read)))],
        )

    def _cards(self, path: Sequence[str]) -> list[System | Loop]:
        """Systems and loops alternate, and the last is a system."""
        return [
            self._index.systems[key] if (len(path) - position) % 2 else self._index.loops[key]
            for position, key in enumerate(path)
        ]

    def _steps(self, way: Sequence[System | Loop]) -> list[Item]:
        items = [self._panels.named(way[0])._replace(facts=_facts(way[0]))]
        for before, card in pairwise(way):
            if isinstance(card, Loop) and isinstance(before, System):
                items.append(self._step(card, before, is_write=False, named=card))
            elif isinstance(card, System) and isinstance(before, Loop):
                items.append(self._step(before, card, is_write=True, named=card))
        return items

    def _step(self, loop: Loop, system: System, is_write: bool, named: System | Loop) -> Item:
        """The card that a link leads to, with the evidence for that link."""
        item = self._panels.link(loop, "act" if is_write else "observe", system, named)
        is_started = not is_write and any(trigger.system == system.id for trigger in loop.triggers)
        if item is None or (is_started and item.facts):
            item, sentence = self._panels.named(named), f"{loop.name} is started from {system.name}"
        else:
            sentence = f"{loop.name} {'acts on' if is_write else 'observes'} {system.name}"
        return item._replace(
            facts=[*_facts(named), *item.facts], notes=[Item(sentence), *item.notes], access=None
        )


def _facts(card: System | Loop) -> list[Fact]:
    return loop_facts(card) if isinstance(card, Loop) else list(system_flags(card))
