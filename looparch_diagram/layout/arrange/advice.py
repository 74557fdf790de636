"""Warns of a layout file that misspells a card, or has fallen far behind a new arrangement."""

from itertools import islice
from warnings import warn

from looparch_diagram.errors import LooparchWarning
from looparch_diagram.layout.arrange.sizes import Sizes
from looparch_diagram.layout.arrange.strategy import arrange, sketch
from looparch_diagram.layout.arrangement import Arrangement
from looparch_diagram.progress import Progress, silent
from looparch_diagram.sheet.terms import CardKey, PinnedView
from looparch_diagram.words import nearest, quoted

# A new arrangement is much better if it has this share of the links more as lines, or names so much larger.
_MORE_LINES, _LARGER_NAMES = 0.15, 1.25
# A sketch is about as large as a full search's result but has fewer lines, so this gain in lines is enough.
_SKETCH_MORE_LINES = 0.04
# Up to this many cards, a full search takes little longer than a sketch.
_QUICK_CARDS = 40
# A picture with this share of its links as lines, and no new card, is not worth comparing at every render.
_ENOUGH_LINES = 0.65
# So many unknown ids are compared with the unpinned cards' ids, which must be so alike, from 0 to 1.
_MOST_SLIPS, _ALIKE = 20, 0.75


def arrange_with_advice(sizes: Sizes, all_lines: bool = False, progress: Progress = silent) -> Arrangement:
    """As `arrange`, with a warning if a layout file holds the picture back."""
    drawn, pinned = arrange(sizes, all_lines, progress), sizes.pinned
    if pinned and pinned.file:
        new_cards = sorted({*sizes.graph.keys} - {card for column in pinned.columns for card in column})
        _warn_of_slips(pinned, new_cards)
        if new_cards or len(drawn.lines) < _ENOUGH_LINES * len(sizes.wiring.links):
            warn_if_aged(sizes, pinned, drawn)
    return drawn


def _warn_of_slips(pinned: PinnedView, new_cards: list[CardKey]) -> None:
    """An unknown id may be of a removed card, so only one that is like an unpinned card's is named."""
    for card, line in islice(pinned.unknown.items(), _MOST_SLIPS):
        if meant := nearest(card.id, (new.id for new in new_cards if new.kind == card.kind), _ALIKE):
            problem = f"there is no {card.kind} {quoted(card.id)}, and {quoted(meant)} is not pinned"
            fix = "if they are one card, correct this line; if not, run `looparch pin` with `--all`"
            warn(f"{pinned.file}:{line}: {problem}; {fix}", LooparchWarning, stacklevel=2)


def warn_if_aged(sizes: Sizes, pinned: PinnedView, drawn: Arrangement) -> None:
    """Warns if a new arrangement is much better. A large one is searched for only if a sketch is near."""
    wiring = sizes.wiring
    if not wiring.links or pinned.form.lines == "all":
        return
    estimates = Sizes(wiring, sizes.downwards, sizes.fit)
    if sizes.graph.cards > _QUICK_CARDS:
        rough = sketch(estimates)
        has_more_lines = len(rough.lines) - len(drawn.lines) > _SKETCH_MORE_LINES * len(wiring.links)
        if not has_more_lines and estimates.zoom(rough) < _LARGER_NAMES * estimates.zoom(drawn):
            return
    if gain := gain_of(estimates, drawn, arrange(estimates)):
        advice = f"the picture would have {gain}; run `looparch pin` with `{pinned.flags} --afresh`"
        warn(f"{pinned.file}: arranged afresh, {advice}", LooparchWarning, stacklevel=2)


def gain_of(sizes: Sizes, drawn: Arrangement, fresh: Arrangement, window: float = 1) -> str | None:
    """What makes the `fresh` arrangement much better than the `drawn` one, if anything does.

    `window` is the share of the screen's width and height in which they are seen.
    """
    links = len(sizes.wiring.links)
    if not links:
        return None
    more_lines = (len(fresh.lines) - len(drawn.lines)) / links
    # A picture that fits at its own size needs no larger names.
    larger = min(sizes.zoom(fresh) * window, 1) / min(sizes.zoom(drawn) * window, 1)
    if more_lines >= _MORE_LINES and larger > 1 / _LARGER_NAMES:
        return f"{len(fresh.lines):,} of its {links:,} links as lines, not {len(drawn.lines):,}"
    if larger >= _LARGER_NAMES and more_lines > -_MORE_LINES:
        return f"names about {larger - 1:.0%} larger"
    return None
