"""What every renderer is given: a view, the choices of how to draw it, and its icons."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from looparch_diagram.analysis.view import View
from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout.theme import ThemeName
from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import System
from looparch_diagram.progress import Progress, silent

ViewName = Literal["flow", "matrix", "card"]
Lines = Literal["auto", "all"]
Direction = Literal["LR", "TB"]
Renderer = Literal["graphviz", "mermaid"]

_MOST_LOOPS_DESCRIBED, _MOST_CARDS_DESCRIBED = 12, 26


@dataclass(frozen=True)
class Style:
    """How to draw. A field that changes an output is also named in outputs/record_v2.py."""

    view: ViewName = "flow"
    lines: Lines = "auto"
    direction: Direction = "LR"
    theme: ThemeName = "light"
    descriptions: bool | None = None
    renderer: Renderer = "graphviz"
    scale: float = 2.0
    icons: bool = True


@dataclass(frozen=True)
class Drawing:
    view: View
    style: Style
    icons: Mapping[str, Icon] = field(default_factory=dict)
    progress: Progress = silent

    @property
    def descriptions(self) -> bool:
        """Unless the user chose, only a small diagram has room for them."""
        if self.style.descriptions is not None:
            return self.style.descriptions
        cards: tuple[Loop | System, ...] = (*self.view.loops, *self.view.systems)
        is_small = len(self.view.loops) <= _MOST_LOOPS_DESCRIBED and len(cards) <= _MOST_CARDS_DESCRIBED
        return is_small and any(card.description for card in cards)
