"""What every renderer is given: a view, the choices of how to draw it, and its icons."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from looparch_diagram.analysis.view import GroupBy, View
from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout.palette import completed
from looparch_diagram.layout.theme import PALETTES, Fit, ThemeName
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import System
from looparch_diagram.progress import Progress, silent

ViewName = Literal["flow", "matrix", "card", "overview"]
Lines = Literal["auto", "all"]
Direction = Literal["LR", "TB"]
Renderer = Literal["graphviz", "mermaid"]

_MOST_LOOPS_DESCRIBED, _MOST_CARDS_DESCRIBED = 12, 26


@dataclass(frozen=True)
class Style:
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
    # What the overview groups loops by, if anything has chosen: see `Drawing.group`.
    group: GroupBy | None = None
    # For each theme, the colours that `--palette` gives, by their names in layout/theme.py.
    palette: Mapping[ThemeName, Mapping[str, str]] = field(default_factory=dict, hash=False)


class Drawing(NamedTuple):
    view: View
    style: Style
    icons: Mapping[str, Icon] = {}
    progress: Progress = silent

    @property
    def group(self) -> GroupBy:
        return self.style.group or "owner"

    @property
    def palettes(self) -> dict[ThemeName, dict[str, str]]:
        """Every colour of each theme: the company's, the shades that follow from those, or else ours."""
        return {theme: completed(theme, self.style.palette.get(theme, {})) for theme in PALETTES}

    @property
    def colours(self) -> dict[str, str]:
        return self.palettes[self.style.theme]

    @property
    def descriptions(self) -> bool:
        """Unless the user chose, only a small diagram has room for them."""
        if self.style.descriptions is not None:
            return self.style.descriptions
        cards: tuple[Loop | System, ...] = (*self.view.loops, *self.view.systems)
        is_small = len(self.view.loops) <= _MOST_LOOPS_DESCRIBED and len(cards) <= _MOST_CARDS_DESCRIBED
        return is_small and any(card.description for card in cards)
