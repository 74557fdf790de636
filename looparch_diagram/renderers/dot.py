"""DOT for the user's own Graphviz, with every link as an edge."""

from html import escape
from typing import Any, NamedTuple

from looparch_diagram.layout import theme
from looparch_diagram.layout.text import wrap
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.templating import fill
from looparch_diagram.sheet.diagram import Diagram, Node
from looparch_diagram.words import one_line

# Past this many edges, `dot` takes minutes over labels and curves that nobody could follow.
_MOST_EDGES_IN_FULL = 400


class _Cell(NamedTuple):
    """One line of a label. `colour` is a name in the palette."""

    text: str
    font: theme.Font
    colour: str


def render(drawing: Drawing[Diagram]) -> bytes:
    diagram = drawing.sheet
    title = _cells(diagram.heading.title, theme.TITLE, "ink", theme.WIDEST_PARAGRAPH)
    title += _cells(diagram.heading.subtitle, theme.SUBTITLE, "muted", theme.WIDEST_PARAGRAPH)
    return fill(
        "flow.dot.j2",
        _dot_text,
        title=title,
        direction=drawing.style.direction,
        nodes=[(node, _label(node)) for node in diagram.nodes],
        edges=diagram.edges,
        is_large=len(diagram.edges) > _MOST_EDGES_IN_FULL,
        theme=theme,
        colours=drawing.colours,
    ).encode()


def _label(node: Node) -> list[_Cell]:
    ink, muted = ("loop-ink", "loop-muted") if node.look == "loop" else ("ink", "muted")
    cells = _cells(node.name, theme.NAME, ink, theme.LOOP_WIDTH)
    for row in node.rows:
        font, colour = (theme.DETAIL_BOLD, row.tone) if row.tone else (theme.DETAIL, muted)
        cells += _cells(row.text, font, colour, theme.LOOP_WIDTH)
    return cells


def _cells(text: str, font: theme.Font, colour: str, width: float) -> list[_Cell]:
    return [_Cell(line, font, colour) for line in wrap(text, font, width)]


def _dot_text(value: Any) -> str:
    """Fit for a quoted string and for an HTML label, where `\\N` would name the node. Never empty."""
    return (
        escape(one_line(str(value))).replace("&#x27;", "'").replace("\\", "\\\\").replace("]", "&#93;") or " "
    )
