"""What every renderer is given: a sheet, the choices of how to draw it, and its icons."""

from collections.abc import Mapping
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout.palette import completed
from looparch_diagram.layout.theme import PALETTES, Fit, ThemeName
from looparch_diagram.progress import Progress, silent
from looparch_diagram.sheet.terms import Form, GroupBy, PinnedView, ViewName

Lines = Literal["auto", "all"]
Direction = Literal["LR", "TB"]
Renderer = Literal["graphviz", "mermaid"]
_Sheet = TypeVar("_Sheet")


class Style(NamedTuple):
    """How to draw. A field that changes an output is also named in outputs/fingerprint.py."""

    view: ViewName = "flow"
    lines: Lines = "auto"
    direction: Direction = "LR"
    theme: ThemeName = "light"
    descriptions: bool | None = None
    renderer: Renderer = "graphviz"
    scale: float = 2.0
    icons: bool = True
    fit: Fit = "screen"
    # What the overview groups loops by, if the user chose.
    group: GroupBy | None = None
    # For each theme, the colours that `--palette` gives, by their names in layout/theme.py.
    palette: Mapping[ThemeName, Mapping[str, str]] = {}

    @property
    def form(self) -> Form:
        return Form.of(self.fit, self.direction, self.lines)


class Drawing(NamedTuple, Generic[_Sheet]):
    sheet: _Sheet
    style: Style
    icons: Mapping[str, Icon] = {}
    # Where the flow's cards stand, if a layout file says so and this output follows it.
    pinned: PinnedView | None = None
    progress: Progress = silent

    def showing(self, sheet: object, view: ViewName) -> "Drawing[Any]":
        """The same choices for another view."""
        return Drawing(sheet, self.style._replace(view=view), self.icons, self.pinned, self.progress)

    @property
    def palettes(self) -> dict[ThemeName, dict[str, str]]:
        """Every colour of each theme: the company's, the shades that follow from those, or else ours."""
        return {theme: completed(theme, self.style.palette.get(theme, {})) for theme in PALETTES}

    @property
    def colours(self) -> dict[str, str]:
        return self.palettes[self.style.theme]
