"""The explorer's panels for the ways of exposure."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from looparch_diagram.analysis.exposure import Exposure, Way, exposures_of
from looparch_diagram.analysis.exposure_words import Wording, standing_of
from looparch_diagram.analysis.view import View
from looparch_diagram.model.index import CardKey, key_of
from looparch_diagram.model.loop import Access, Loop, inputs_of
from looparch_diagram.sheet.cards import system_flags
from looparch_diagram.sheet.explorer.panels import CardPanels, Item, Panel, evidence_of, loop_facts
from looparch_diagram.sheet.facts import ASSUMED

# The most serious ways come first. One can pass every loop, so their steps are bounded too.
_MOST_WAYS, _MOST_STEPS = 200, 10_000


def exposures_in(view: View) -> list[Exposure]:
    """Those of the whole with a way through one of the view's loops, wherever else it passes."""
    shown = {loop.id for loop in view.loops}
    passes: dict[Way | None, bool] = {None: False}

    def is_shown(last: Way) -> bool:
        # Ways share their beginnings, so each is walked once.
        walked: list[Way] = []
        way: Way | None = last
        while way and way not in passes:
            walked.append(way)
            way = way.before
        for step in reversed(walked):
            passes[step] = step.loop.id in shown or passes[step.before]
        return passes[last]

    return [each for each in exposures_of(view.whole) if is_shown(each.way) or is_shown(each.worst_way)]


def exposure_panels(view: View, cards: CardPanels, exposures: Sequence[Exposure]) -> Iterator[Panel]:
    ways, steps = _Ways(view, cards), 0
    for exposure in exposures[:_MOST_WAYS]:
        panel = ways.panel(exposure)
        yield panel
        steps += len(panel.steps)
        if steps > _MOST_STEPS:
            return


class _Ways:
    def __init__(self, view: View, cards: CardPanels) -> None:
        self._index, self._panels = view.whole.index, cards
        self._wording = Wording(self._panels.name)

    def panel(self, exposure: Exposure) -> Panel:
        sections: dict[str, list[Item]] = {}
        steps: list[tuple[CardKey, CardKey]] = []
        for label, text, way in self._wording.statements(exposure):
            items = list(self._cards_along(way, exposure.write)) if way else []
            sections[label.capitalize()] = [Item(text), *(item for _, item in items)]
            steps += pairwise(key for key, _ in items)
        loops = {
            end.id: self._index.loops[end.id] for step in steps for end in step if end.kind == "loop"
        }.values()
        reads = [(loop, read) for loop in loops for read in inputs_of(loop) if read.system in exposure.reads]
        sections["Read on the way"] = [self._card(loop, read, _system_of(read)) for loop, read in reads]
        steps += [(_system_of(read), key_of(loop)) for loop, read in reads]
        return Panel(
            key=f"way:{exposure.kind}:{exposure.loop}:{exposure.system}",
            name=self._wording.headline(exposure),
            caption=f"{exposure.kind.capitalize()} · {standing_of(exposure)}",
            sections=sections,
            cards=list(dict.fromkeys(key for step in steps for key in step)),
            steps=list(dict.fromkeys(steps)),
        )

    def _cards_along(self, way: Way, last: Access) -> Iterator[tuple[CardKey, Item]]:
        """Each card from the input on, with the evidence for the link that leads to it."""
        first = way.beginning
        start = _system_of(first.read) if first.read else key_of(first.loop)
        yield start, self._flagged(start)
        for loop, link in way.links():
            key = _system_of(link) if link.kind == "act" else key_of(loop)
            yield key, self._card(loop, link, key)
        yield _system_of(last), self._card(way.loop, last, _system_of(last))

    def _card(self, loop: Loop, link: Access, key: CardKey) -> Item:
        """One end of a link, with the evidence for it."""
        item = self._flagged(key)
        notes = [Item(self._wording.link(loop, link)), *evidence_of(loop, link)]
        return item._replace(facts=[*item.facts, ASSUMED] if link.assumed else item.facts, notes=notes)

    def _flagged(self, key: CardKey) -> Item:
        card = self._index.cards[key]
        flags = loop_facts(card) if isinstance(card, Loop) else system_flags(card)
        return self._panels.named(card)._replace(facts=flags, is_step=True)


def _system_of(link: Access) -> CardKey:
    return CardKey("system", link.system)
