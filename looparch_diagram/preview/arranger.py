"""Decides where the previewed cards stand: where they stood, for as long as that makes a good picture."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from looparch_diagram.errors import LooparchError
from looparch_diagram.model.index import CardKey, ends
from looparch_diagram.model.pins import Form, PinnedView, with_form
from looparch_diagram.outputs.pinning import Pinner
from looparch_diagram.renderers.html import Arranging
from looparch_diagram.sheet.flow import FlowSheet

# Arranging afresh takes seconds in a large picture, so it is tried once this share of the links has changed.
_DRIFT_WORTH_A_SEARCH = 0.05


class _Standing(NamedTuple):
    """One arrangement, and how it came about."""

    pins: PinnedView
    remark: str = ""
    # Whether it moves cards that the layout file has pinned. Then only the page's button keeps it.
    is_trial: bool = False
    # How many links have come or gone since it was last compared with a fresh one.
    drift: int = 0
    # What it has just replaced, by being arranged afresh.
    replaced: "_Standing | None" = None


class Arranger:
    """Follows one flow view from save to save. A change to its layout file starts it anew."""

    def __init__(self, pinner: Pinner) -> None:
        self._start(pinner)

    def _start(self, pinner: Pinner) -> None:
        self._pinner, start = pinner, pinner.previewed() or pinner.on_file
        self._now = _Standing(pinner.pins_from(start))
        # By their cards and links, so that undoing an edit, or mending a slip, brings its picture back.
        self._seen = {pinner.wiring: self._now}

    @property
    def pins(self) -> PinnedView:
        return self._now.pins

    def follow(self, pinner: Pinner) -> None:
        """Takes in the view as it is after a save."""
        former, self._pinner = self._pinner, pinner
        if (pinner.path, pinner.on_file) != (former.path, former.on_file):
            self._start(pinner)
        elif pinner.wiring != former.wiring:
            self._now = self._seen.get(pinner.wiring) or self._edited(former.drawing.sheet)
        self._remember()

    def rearrange(self) -> None:
        """Arranges afresh, or undoes that if it has just been done."""
        if self._now.replaced:
            self._now = self._now.replaced
        elif (fresh := self._pinner.best_in_window()) != self.pins:
            self._now = self._afresh(self._now, fresh, "")
        else:
            self._now = self._now._replace(remark="Arranged afresh, it is the same.")
        self._seen.clear()
        self._remember()

    def keep(self) -> None:
        """Writes the layout file, whose change then comes back as a save does."""
        try:
            self._pinner.write(self.pins)
        except LooparchError as error:
            self._now = self._now._replace(remark=f"Not kept: {error.message}.")

    @property
    def arranging(self) -> Arranging:
        """What the page says and offers."""
        now, is_kept = self._now, self.pins == self._pinner.on_file
        return Arranging(
            file=self._pinner.path.name,
            remark=now.remark or (self._where_it_counts() if is_kept else ""),
            is_kept=is_kept,
            can_undo=bool(now.replaced),
        )

    def _remember(self) -> None:
        self._seen[self._pinner.wiring] = self._now
        self._pinner.note_previewed(None if self._now.is_trial else self.pins)

    def _edited(self, before: FlowSheet) -> _Standing:
        pinner, new_keys = self._pinner, _new_keys(before, self._pinner.drawing.sheet)
        old, new = (
            {tuple(new_keys.get(end, end) for end in ends(link)) for link in wiring.links}
            for wiring in (before.wiring, pinner.wiring)
        )
        pins = pinner.pins_from(_renamed(self.pins, new_keys))
        held = _Standing(pins, is_trial=self._now.is_trial, drift=self._now.drift + len(old ^ new))
        if held.drift <= _DRIFT_WORTH_A_SEARCH * len(new):
            return held
        held, fresh = held._replace(drift=0), pinner.best_in_window()
        if not (gain := pinner.gain(pins, fresh)):
            return held
        if pinner.on_file:
            return held._replace(remark=f"Rearranged, the picture would have {gain}.")
        return self._afresh(held, fresh, f"Rearranged, to have {gain}.")

    def _afresh(self, held: _Standing, fresh: PinnedView, remark: str) -> _Standing:
        is_pinned = bool(self._pinner.on_file)
        return _Standing(fresh, remark, is_trial=is_pinned, replaced=held._replace(remark=""))

    def _where_it_counts(self) -> str:
        pins, kept = self.pins, f"Kept in {self._pinner.path.name}"
        if hidden := self._pinner.hidden_by(pins):
            return f"{kept}. {hidden}"
        if pins.form.fit == "page":
            return f"{kept}, for `embed` and `render --fit page`."
        on_page = with_form(self._pinner.pinned_views, Form("page", *pins.form[1:]))
        if on_page and on_page.columns == pins.columns:
            return f"{kept}, for `render` and `embed`."
        why = "has pins of its own" if on_page else "is too narrow for it"
        return f"{kept}, for `render`. A document's page {why}: preview that with `--fit page`."


def _new_keys(before: FlowSheet, after: FlowSheet) -> dict[CardKey, CardKey]:
    """Pairs each card that is gone with a new one that has its name, or else the same links."""
    old, new = _traits(before), _traits(after)
    found: dict[CardKey, CardKey] = {}
    for trait in range(2):
        candidates = defaultdict(list)
        for key in sorted(new.keys() - old.keys() - {*found.values()}, reverse=True):
            candidates[key.kind, new[key][trait]].append(key)
        for key in sorted(old.keys() - new.keys() - found.keys()):
            if alike := candidates[key.kind, old[key][trait]]:
                found[key] = alike.pop()
    return found


def _traits(sheet: FlowSheet) -> dict[CardKey, tuple[str, frozenset[CardKey]]]:
    """The name and the neighbours of each card."""
    neighbours = defaultdict(set)
    for one, other in map(ends, sheet.links):
        neighbours[one].add(other)
        neighbours[other].add(one)
    names = {CardKey("loop", card.id): card.name for card in sheet.loops}
    names |= {CardKey("system", card.id): card.name for card in sheet.systems}
    return {key: (name, frozenset(neighbours[key])) for key, name in names.items()}


def _renamed(pins: PinnedView, new_keys: dict[CardKey, CardKey]) -> PinnedView:
    def new(key: CardKey) -> CardKey:
        return new_keys.get(key, key)

    lines = {
        new(CardKey("loop", loop)).id: tuple(new(CardKey("system", system)).id for system in systems)
        for loop, systems in pins.lines.items()
    }
    return replace(pins, columns=tuple(tuple(map(new, column)) for column in pins.columns), lines=lines)
