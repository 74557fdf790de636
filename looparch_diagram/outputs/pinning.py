"""Turns what is drawn into pins: for a layout file, or to hold in memory from one drawing to the next."""

from looparch_diagram.layout.arrange.advice import warn_if_aged
from looparch_diagram.layout.arrange.pinned import pins_of
from looparch_diagram.layout.arrange.strategy import arrange
from looparch_diagram.layout.arrangement import Arrangement
from looparch_diagram.layout.views.flow import Flow
from looparch_diagram.model.pins import Filters, Form, PinnedView, with_form
from looparch_diagram.renderers.drawing import Drawing

_MOST_ROUNDS = 8


def form_of(drawing: Drawing) -> Form:
    return Form.of(drawing.style.fit, drawing.style.direction, drawing.style.lines)


def pinned_as_drawn(drawing: Drawing, filters: Filters, start: PinnedView | None) -> PinnedView:
    """The flow view, with the cards of `start` where that has them. With none, it is arranged afresh."""
    flow, arrangement = _arranged(drawing, start)
    if start and start.file:
        warn_if_aged(flow, start, arrangement)
    pinned = pins_of(arrangement, filters, form_of(drawing))
    if pinned.form.lines == "all":
        return pinned
    # Among new cards and lines, a write may outweigh more lines. Pinning twice must change nothing.
    for _ in range(_MOST_ROUNDS):
        again = pins_of(_arranged(drawing, pinned)[1], filters, pinned.form)
        if again == pinned:
            break
        pinned = again
    return pinned


def _arranged(drawing: Drawing, pinned: PinnedView | None) -> tuple[Flow, Arrangement]:
    style, view = drawing.style, drawing.view._replace(pins=(pinned,) if pinned else ())
    flow = Flow(view, drawing.icons, drawing.descriptions, style.direction == "TB", style.fit)
    return flow, arrange(flow, style.lines == "all", drawing.progress)


class TemporaryPins:
    """Keeps one view's cards where they stood in its last drawing, until its layout file says otherwise."""

    def __init__(self) -> None:
        self._on_file: PinnedView | None = None
        self._held: PinnedView | None = None

    def applied_to(self, drawing: Drawing) -> Drawing:
        on_file = with_form(drawing.view.pins, form_of(drawing))
        if on_file != self._on_file:
            self._on_file = self._held = on_file
        self._held = pinned_as_drawn(drawing, Filters(), self._held)
        return drawing._replace(view=drawing.view._replace(pins=(self._held,)))
