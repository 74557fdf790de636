"""Turns what is drawn into pins: for a layout file, or to hold in memory from one drawing to the next."""

from looparch_diagram.layout.arrange.advice import warn_if_aged
from looparch_diagram.layout.arrange.pinned import pins_of
from looparch_diagram.layout.arrange.strategy import arrange
from looparch_diagram.layout.arrangement import Arrangement
from looparch_diagram.layout.views.flow import Flow
from looparch_diagram.model.pins import Filters, PinnedView
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.sheet.explorer import ExplorerSheet
from looparch_diagram.sheet.flow import FlowSheet

_MOST_ROUNDS = 8


def pinned_as_drawn(drawing: Drawing[FlowSheet], filters: Filters, start: PinnedView | None) -> PinnedView:
    """The flow view, with the cards of `start` where that has them. With none, it is arranged afresh."""
    flow, arrangement = _arranged(drawing, start)
    if start and start.file:
        warn_if_aged(flow, start, arrangement)
    pinned = pins_of(arrangement, filters, drawing.style.form)
    if pinned.form.lines == "all":
        return pinned
    # Among new cards and lines, a write may outweigh more lines. Pinning twice must change nothing.
    for _ in range(_MOST_ROUNDS):
        again = pins_of(_arranged(drawing, pinned)[1], filters, pinned.form)
        if again == pinned:
            break
        pinned = again
    return pinned


def _arranged(drawing: Drawing[FlowSheet], pinned: PinnedView | None) -> tuple[Flow, Arrangement]:
    style = drawing.style
    flow = Flow(drawing.sheet, drawing.icons, style.direction == "TB", style.fit, pinned)
    return flow, arrange(flow, style.lines == "all", drawing.progress)


class TemporaryPins:
    """Keeps one view's cards where they stood in its last drawing, until its layout file says otherwise."""

    def __init__(self) -> None:
        self._on_file: PinnedView | None = None
        self._held: PinnedView | None = None

    def applied_to(self, drawing: Drawing[ExplorerSheet]) -> Drawing[ExplorerSheet]:
        if drawing.pinned != self._on_file:
            self._on_file = self._held = drawing.pinned
        if flow := drawing.sheet.pictures.get("flow"):
            self._held = pinned_as_drawn(drawing.showing(flow, "flow"), Filters(), self._held)
        return drawing._replace(pinned=self._held)
