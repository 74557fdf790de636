"""Makes outputs, and their fingerprints."""

from collections.abc import Mapping
from typing import Any
from warnings import warn

from looparch_diagram import renderers
from looparch_diagram.errors import LooparchWarning
from looparch_diagram.icons.icon import Icon, IconOptions
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.outputs.fingerprint import Fingerprint, fingerprint_of
from looparch_diagram.outputs.plan import Output
from looparch_diagram.outputs.sheets import pins_followed, sheet_of
from looparch_diagram.outputs.stamps import COMPARED_AS_TEXT, Wanted, as_text, stamped
from looparch_diagram.progress import Progress, silent
from looparch_diagram.renderers.drawing import Drawing


class OutputBuilder:
    """Draws outputs. It finds each architecture's icons once, however many outputs show them."""

    def __init__(self, icon_options: IconOptions, progress: Progress = silent) -> None:
        self._icon_options, self._progress = icon_options, progress
        # The architecture is kept so that its `id` stays its own.
        self._icons: dict[int, tuple[Architecture, Mapping[str, Icon]]] = {}
        self._last: tuple[Output, Drawing[Any]] | None = None

    def body(self, output: Output) -> bytes:
        return renderers.render(output.format, self.drawing(output))

    def stamped(self, output: Output) -> bytes:
        body = self.body(output)
        wanted = as_text(body) if output.format in COMPARED_AS_TEXT else self.fingerprint(output)
        return stamped(output.format, body, wanted, repository=output.known_as, input=output.input_digest)

    def wanted(self, output: Output) -> Wanted:
        """What a stored copy of the output is compared with."""
        return as_text(self.body(output)) if output.format in COMPARED_AS_TEXT else self.fingerprint(output)

    def fingerprint(self, output: Output) -> Fingerprint:
        return fingerprint_of(output.format, self.drawing(output), output.selection)

    def drawing(self, output: Output) -> Drawing[Any]:
        """All that a renderer needs. The last is kept, as an output is fingerprinted and then drawn."""
        if self._last is None or self._last[0] is not output:
            view, style = output.view, output.style
            content = renderers.content_of(output.format, style)
            icons = self._icons_of(view.whole) if renderers.uses_icons(output.format, style) else {}
            sheet, pinned = sheet_of(view, content, style), pins_followed(view, content, style)
            self._last = output, Drawing(sheet, style, icons, pinned, self._progress)
        return self._last[1]

    def _icons_of(self, architecture: Architecture) -> Mapping[str, Icon]:
        if id(architecture) not in self._icons:
            from looparch_diagram.icons.resolve import resolve_icons

            report = resolve_icons(
                architecture.systems, architecture.folder, self._icon_options, self._progress
            )
            if report.problems:
                warn("\n  ".join(["some icons fell back:", *report.problems]), LooparchWarning, stacklevel=2)
            self._icons[id(architecture)] = (architecture, report.icons)
        return self._icons[id(architecture)][1]
