"""A flowchart in the order in which it is written, and its text."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from looparch_diagram.layout import theme
from looparch_diagram.layout.text import width_of, wrap
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.mermaid.looks import line_styles, node_styles
from looparch_diagram.renderers.mermaid.syntax import escaped, front_matter_title, node_id, quoted_label
from looparch_diagram.renderers.templating import Verbatim, fill
from looparch_diagram.sheet.diagram import Node, Row
from looparch_diagram.sheet.terms import LinkKind

ARROWS: dict[LinkKind, str] = {"observe": "-.->", "act": "-->", "both": "<==>"}
INVISIBLE = "~~~"
BACK_HEADS = {"LR": "◄", "TB": "▲"}
# Mermaid's defaults, which a diagram cannot raise.
MOST_EDGES, MOST_CHARACTERS = 500, 50_000
# The spaces of an arranged chart.
BOX_GAP, GUTTER, PADDING = 16, 40, 8
# A chart with more lines is tall, and its steep curves would cross each other.
_MOST_LINES_CURVED = 60

# Mermaid's own size of text. Its usual font, Trebuchet, is about as wide as ours.
TEXT_SIZE = 16
_BOLD, _PLAIN = theme.Font(TEXT_SIZE, 20, bold=True), theme.Font(TEXT_SIZE, 20)
_TAGS = {"fact": None, "extra": None, "badge": "i", "mark": "b"}


class Label(NamedTuple):
    """The words of a node or an edge as they are written, and the room that they take."""

    source: str = ""
    width: float = 0
    lines: int = 0


class ChartNode(NamedTuple):
    id: str
    label: Label
    is_round: bool
    look: str


class ChartEdge(NamedTuple):
    source: str
    arrow: str
    target: str
    label: Label = Label()
    # The link's kind or mark. An invisible line has none.
    pen: str | None = None
    # How many columns further on its target stands.
    span: int = 1

    @property
    def long_arrow(self) -> str:
        """Each repeat of an arrow's second character makes it pass one more column."""
        return self.arrow[0] + self.arrow[1] * self.span + self.arrow[2:]


class Section(NamedTuple):
    comment: str
    boxes: Sequence[ChartNode] = ()
    lines: Sequence[ChartEdge] = ()


def label_of(name: str, rows: Sequence[Row], width: float | None = None) -> Label:
    """With a `width`, its lines are broken here, since Mermaid 10 breaks none."""
    tagged = [(row.text, "b" if row.tone else _TAGS[row.kind]) for row in rows]
    parts, widths = [], []
    for text, tag in [(name, "b"), *tagged] if name else tagged:
        font = _BOLD if tag == "b" else _PLAIN
        lines = wrap(text, font, width) if width else (text,)
        parts.append((lines, tag))
        widths += [width_of(line, font) for line in lines]
    return Label(quoted_label(parts), max(widths), len(widths)) if parts else Label()


def chart_node(node: Node, width: float | None = None) -> ChartNode:
    look = node.mark or (f"{node.look}_{node.tone}" if node.tone else node.look)
    return ChartNode(node_id(node.key), label_of(node.name, node.rows, width), node.key.kind == "loop", look)


def chart_text(
    drawing: Drawing[Any],
    sections: Sequence[Section],
    is_arranged: bool,
    wrapping: int = 400,
    gap: int = BOX_GAP,
) -> str:
    """In an arranged chart, Mermaid breaks no line of a label that is narrower than `wrapping`."""
    pens = defaultdict(list)
    lines = [line for section in sections for line in section.lines]
    for index, line in enumerate(lines):
        if line.pen:
            pens[line.pen].append(index)
    # A head stands bare on its line, in the line's colour. Words need the background that Mermaid gives them.
    has_words = any(
        line.label.source not in ("", f'"{BACK_HEADS[drawing.style.direction]}"') for line in lines
    )
    used = {box.look for section in sections for box in section.boxes}
    return fill(
        "flow.mmd.j2",
        escaped,
        title=front_matter_title(drawing.sheet.title),
        summary=Verbatim(drawing.sheet.summary),
        direction=drawing.style.direction,
        is_arranged=is_arranged,
        text_size=TEXT_SIZE,
        wrapping=wrapping,
        box_gap=gap,
        gutter=GUTTER,
        padding=PADDING,
        sections=sections,
        pens=pens,
        is_straight=len(lines) > _MOST_LINES_CURVED,
        # The usual curve passes beside its label, and these get one that passes through.
        labelled=[index for index, line in enumerate(lines) if line.label.source],
        node_styles={name: style for name, style in node_styles(drawing).items() if name in used},
        has_words=has_words,
        line_styles=line_styles(drawing, colours_labels=not has_words),
    )
