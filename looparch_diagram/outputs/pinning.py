"""Turns what is drawn into pins, for `pin` and for the preview."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from looparch_diagram.analysis.view import View
from looparch_diagram.errors import LooparchError
from looparch_diagram.files import cache_folder, existing_content, write_atomically
from looparch_diagram.layout.arrange.advice import gain_of, warn_if_aged
from looparch_diagram.layout.arrange.pinned import pins_of
from looparch_diagram.layout.arrange.strategy import arrange
from looparch_diagram.layout.arrangement import Arrangement
from looparch_diagram.layout.views.flow import Flow
from looparch_diagram.model.pins import Filters, PinnedView, with_form
from looparch_diagram.outputs.fingerprint import digest
from looparch_diagram.outputs.layout_file import layout_bytes
from looparch_diagram.outputs.sheets import with_default_view
from looparch_diagram.project.pins import LayoutFile, read_layout
from looparch_diagram.read.filesystem import Disk
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.sheet.flow import FlowSheet

_MOST_ROUNDS = 8
# How much of a screen's width and height the picture has in a preview.
_WINDOW = 0.7
# More than these are never legible in it all at once.
_MOST_LOOPS_IN_A_WINDOW = 24


class Pinner:
    """Makes the pins of one flow view. `path` is its layout file, which need not exist."""

    def __init__(self, view: View, filters: Filters, drawing: Drawing[FlowSheet], path: Path) -> None:
        self._view, self._filters, self._form = view, filters, drawing.style.form
        self.drawing, self.wiring, self.path = drawing, drawing.sheet.wiring, path
        self.pinned_views, self.on_file = view.pins, with_form(view.pins, self._form)

    def pins_from(self, start: PinnedView | None) -> PinnedView:
        """The view with the cards of `start` where that has them. With none, it is arranged afresh."""
        flow, arrangement = self._arranged(start)
        if start and start.file:
            warn_if_aged(flow, start, arrangement)
        pinned = pins_of(arrangement, self._filters, self._form)
        if self._form.lines == "all":
            return pinned
        # Among new cards and lines, a write may outweigh more lines. Pinning twice must change nothing.
        for _ in range(_MOST_ROUNDS):
            again = pins_of(self._arranged(pinned)[1], self._filters, self._form)
            if again == pinned:
                break
            pinned = again
        return pinned

    def best_in_window(self) -> PinnedView:
        """A fresh arrangement for a preview. What just suits a screen may be one tall column there."""
        usual = self.pins_from(None)
        if self._form.fit == "page" or len(self.wiring.loops) > _MOST_LOOPS_IN_A_WINDOW:
            return usual
        flow = self._flow(None)
        flow.screen = (flow.screen[0] * _WINDOW, flow.screen[1] * _WINDOW)
        arrangement = arrange(flow, self._form.lines == "all")
        tight = self.pins_from(pins_of(arrangement, self._filters, self._form))
        return tight if self.gain(usual, tight) else usual

    def gain(self, held: PinnedView, fresh: PinnedView) -> str | None:
        """What makes the `fresh` arrangement much better than the `held` one in a preview, if any."""
        flow, drawn = self._arranged(held)
        return gain_of(flow, drawn, self._arranged(fresh)[1], 1 if self._form.fit == "page" else _WINDOW)

    def hidden_by(self, pinned: PinnedView) -> str:
        """What to say if, with these pins, `render` still draws another view by default."""
        usual = with_default_view(self.drawing.style, "svg", self._view._replace(pins=(pinned,))).view
        return "" if usual == "flow" else f"This is drawn as the {usual}; `--view flow` draws what is pinned."

    def write(self, pinned: PinnedView) -> None:
        """Puts the view into the layout file, beside those that it has."""
        replaced, layout = existing_content(self.path), read_layout(self.path, self._view.whole, Disk())
        if layout.errors:
            raise LooparchError(f"{self.path} has errors, so it stays as it is")
        views = {view.key: view for view in (*layout.views, pinned)}
        write_atomically(self.path, layout_bytes(views.values(), layout), replaced)

    def note_previewed(self, pinned: PinnedView | None) -> None:
        """Leaves what a preview shows in the user's cache, for `pin` and the next preview."""
        with suppress(LooparchError, OSError, RuntimeError):
            note, heading = self._note()
            write_atomically(note, heading + layout_bytes([pinned], LayoutFile()) if pinned else b"")

    def previewed(self) -> PinnedView | None:
        """What a preview last showed, if the cards, the links and the layout file's view are as they were."""
        with suppress(LooparchError, OSError, RuntimeError):
            note, heading = self._note()
            if existing_content(note).startswith(heading):
                views = read_layout(note, self._view.whole, Disk()).views
                return replace(views[0], file=None) if views else None
        return None

    def _note(self) -> tuple[Path, bytes]:
        """Its path, and the comment that it starts with."""
        name = digest([os.path.realpath(self.path), self._filters, self._form])
        on_file = self.on_file and (self.on_file.columns, self.on_file.lines)
        made_from = digest([self.wiring.loops, self.wiring.links, on_file])
        return cache_folder() / "previews" / f"{name}.yaml", f"# {made_from}\n".encode()

    def _arranged(self, pinned: PinnedView | None) -> tuple[Flow, Arrangement]:
        flow = self._flow(pinned)
        return flow, arrange(flow, self._form.lines == "all", self.drawing.progress)

    def _flow(self, pinned: PinnedView | None) -> Flow:
        drawing, style = self.drawing, self.drawing.style
        return Flow(drawing.sheet, drawing.icons, style.direction == "TB", style.fit, pinned)
