"""Tells when a pinned picture has fallen far behind what a new arrangement would give."""

from dataclasses import replace
from warnings import warn

from looparch_diagram.errors import LooparchWarning
from looparch_diagram.layout.arrange.sizes import Sizes
from looparch_diagram.layout.arrange.strategy import arrange
from looparch_diagram.layout.arrangement import Arrangement
from looparch_diagram.model.pins import PinnedView
from looparch_diagram.progress import Progress, silent

# A new arrangement is much better if it has this share of the links more as lines, or names so much larger.
_MORE_LINES, _LARGER_NAMES = 0.15, 1.25
# A picture with this share of its links as lines, and no new card, is not worth comparing at every render.
_ENOUGH_LINES = 0.65


def arrange_with_advice(sizes: Sizes, all_lines: bool = False, progress: Progress = silent) -> Arrangement:
    """As `arrange`, with a warning if a layout file holds the picture back."""
    drawn, pinned = arrange(sizes, all_lines, progress), sizes.pinned(all_lines)
    if pinned and pinned.file and _may_have_aged(sizes, pinned, drawn):
        warn_if_aged(sizes, pinned, drawn)
    return drawn


def _may_have_aged(sizes: Sizes, pinned: PinnedView, drawn: Arrangement) -> bool:
    has_new_cards = not {card for column in pinned.columns for card in column}.issuperset(sizes.graph.keys)
    return has_new_cards or len(drawn.lines) < _ENOUGH_LINES * len(sizes.view.links)


def warn_if_aged(sizes: Sizes, pinned: PinnedView, drawn: Arrangement) -> None:
    """It costs one search, which a pinned picture has otherwise saved, and draws nothing."""
    view = sizes.view
    if not view.links or pinned.form.lines == "all":
        return
    estimates = Sizes(replace(view, pins=()), sizes.descriptions, sizes.downwards, sizes.fit)
    fresh = arrange(estimates)
    more_lines = (len(fresh.lines) - len(drawn.lines)) / len(view.links)
    # A picture that fits at its own size needs no larger names.
    larger = min(estimates.zoom(fresh), 1) / min(estimates.zoom(drawn), 1)
    if more_lines >= _MORE_LINES and larger > 1 / _LARGER_NAMES:
        gain = f"{len(fresh.lines):,} of its {len(view.links):,} links as lines, not {len(drawn.lines):,}"
    elif larger >= _LARGER_NAMES and more_lines > -_MORE_LINES:
        gain = f"names about {larger - 1:.0%} larger"
    else:
        return
    fix = f"run `looparch pin` with `{pinned.flags} --afresh`"
    warn(
        f"{pinned.file}: arranged afresh, the picture would have {gain}; {fix}", LooparchWarning, stacklevel=2
    )
