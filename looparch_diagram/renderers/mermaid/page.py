"""An arrangement as a flowchart, written so that Mermaid's own layout arrives at the same columns.

Mermaid puts an edge's target one column after its source, and orders a column as it first meets its nodes.
So nodes are written column by column, and every edge from left to right, whichever way its link runs.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise

from looparch_diagram.layout.arrange.advice import arrange_with_advice
from looparch_diagram.layout.arrange.sizes import Sizes
from looparch_diagram.renderers.drawing import Direction, Drawing
from looparch_diagram.renderers.mermaid.chart import (
    ARROWS,
    BACK_HEADS,
    INVISIBLE,
    MOST_EDGES,
    ChartEdge,
    ChartNode,
    Section,
    chart_node,
    label_of,
)
from looparch_diagram.renderers.mermaid.placement import Slope, hidden_lines
from looparch_diagram.renderers.mermaid.syntax import node_id
from looparch_diagram.sheet.cards import unlined_facts
from looparch_diagram.sheet.diagram import Diagram, Edge, Node, Row
from looparch_diagram.sheet.terms import LINK_LABELS, CardKey, LinkKind
from looparch_diagram.words import listed

# No arrow of Mermaid's points backwards in every version, so such a line has its head as its label.
_HEADLESS = {"observe": "-.-", "act": "---"}
_WRITES_FIRST: tuple[LinkKind, ...] = ("act", "both", "observe")
# How wide a line of text may be in a loop and in a system: with up to three columns, and with more.
_FEW_COLUMNS = 3
_ROOMY_WIDTHS, _TIGHT_WIDTHS = {"loop": 300, "system": 190}, {"loop": 182, "system": 128}
_ROOMY_LABEL, _TIGHT_LABEL = 230, 130
# With few columns and up to this many lines, each says what it is, and no legend is needed.
_MOST_LINES_LABELLED = 8
# Mending a line that passes under a box moves the others, so the chart is placed up to this often.
_MOST_ROUNDS = 16
_LEGEND = (
    ("Legend", "A system"),
    ("", "A loop that observes it"),
    ("", "A system that the loop acts on"),
    ("", "A loop that observes and acts on it"),
)


def arranged_sections(drawing: Drawing[Diagram]) -> list[Section]:
    diagram, style = drawing.sheet, drawing.style
    downwards, all_lines = style.direction == "TB", style.lines == "all"
    sizes = Sizes(diagram.wiring._replace(may_share=False), downwards, style.fit, drawing.pinned)
    arrangement = arrange_with_advice(sizes, all_lines, drawing.progress)
    chart = _ArrangedChart(diagram, arrangement.columns, style.direction)
    # What has changed is what a diff's reader came to see.
    drawn = [
        edge for edge in diagram.edges if edge.link in arrangement.lines or (edge.mark and chart.span(edge))
    ]
    doubled: dict[Edge, Slope] = {}
    for _ in range(_MOST_ROUNDS if len(drawn) <= MOST_EDGES else 0):
        sections = chart.sections(drawn, doubled)
        boxes = [box for section in sections for box in section.boxes]
        hidden = hidden_lines(boxes, [line for section in sections for line in section.lines], downwards)
        edge_between: dict[tuple[str, ...], Edge] = {
            tuple(map(node_id, chart.left_and_right(edge))): edge for edge in drawn
        }
        slopes = {
            edge_between[pair]: slope
            for line, slope in hidden.items()
            if (pair := (line.source, line.target)) in edge_between
        }
        # Mermaid keeps a box level with its middle line, so doubling a line invisibly often brings it out.
        if untried := {edge: slope for edge, slope in slopes.items() if edge not in doubled}:
            doubled |= untried
        elif slopes and not all_lines:
            # A card's only line goes last, since the others' going may bring it out.
            lines = Counter(key for edge in drawn for key in edge.ends)
            spare = {edge for edge in slopes if all(lines[key] > 1 for key in edge.ends)}
            drawn = [edge for edge in drawn if edge not in (spare or slopes)]
        else:
            break
    return chart.sections(drawn, doubled)


class _ArrangedChart:
    def __init__(self, diagram: Diagram, columns: Sequence[Sequence[CardKey]], direction: Direction) -> None:
        self.diagram, self.columns, self.direction = diagram, columns, direction
        self.place = {key: (index, row) for index, keys in enumerate(columns) for row, key in enumerate(keys)}
        self.is_narrow = len(columns) <= _FEW_COLUMNS

    def left_and_right(self, edge: Edge) -> tuple[CardKey, CardKey]:
        left, right = sorted(edge.ends, key=self.place.__getitem__)
        return left, right

    def span(self, edge: Edge) -> int:
        left, right = self.left_and_right(edge)
        return self.place[right][0] - self.place[left][0]

    def sections(self, drawn: Collection[Edge], doubled: Mapping[Edge, Slope]) -> list[Section]:
        """With the `drawn` edges as lines, and an invisible copy beside each that is `doubled`."""
        drawn = dict.fromkeys(drawn)
        nodes = _with_badges(self.diagram, drawn)
        widths = _ROOMY_WIDTHS if self.is_narrow and self.direction == "LR" else _TIGHT_WIDTHS
        if widths is _TIGHT_WIDTHS:
            nodes = {
                key: node._replace(rows=[row for row in node.rows if row.kind != "extra"])
                for key, node in nodes.items()
            }
        boxes = {key: chart_node(node, widths[key.kind]) for key, node in nodes.items()}
        is_labelled = self.is_narrow and len(drawn) <= _MOST_LINES_LABELLED

        lines: dict[tuple[CardKey, CardKey], list[ChartEdge]] = {}
        for edge in drawn:
            line = self._line(edge, is_labelled)
            double = ChartEdge(line.source, INVISIBLE, line.target, span=line.span)
            with_double = {"rises": [double, line], "falls": [line, double], None: [line]}
            lines[self.left_and_right(edge)] = with_double[doubled.get(edge)]
        for left, right in _supports(self.columns, list(lines)):
            lines[left, right] = [ChartEdge(node_id(left), INVISIBLE, node_id(right))]
        in_order = sorted(lines, key=lambda pair: (self.place[pair[0]], self.place[pair[1]]))

        noun = "Column" if self.direction == "LR" else "Row"
        sections = [
            Section(f"{noun} {number}", [boxes[key] for key in column])
            for number, column in enumerate(self.columns, 1)
        ]
        if lines:
            back_head = BACK_HEADS[self.direction]
            comment = f"Links. {back_head} is a head that points back. {INVISIBLE} only keeps nodes in place."
            sections.append(Section(comment, lines=[line for pair in in_order for line in lines[pair]]))
        if unlinked := [box for key, box in boxes.items() if key not in self.place]:
            sections.append(_unlinked_section(unlinked, max(len(self.columns), _FEW_COLUMNS)))
        if not is_labelled:
            sections.append(self._legend(drawn))
        return sections

    def _line(self, edge: Edge, is_labelled: bool) -> ChartEdge:
        kind, (left, right) = edge.link.kind, self.left_and_right(edge)
        # Words widen a whole gutter.
        signs = filter(None, (edge.share, edge.assumed))
        arrow, words = ARROWS[kind], edge.label if is_labelled or edge.mark else "; ".join(signs)
        if kind != "both" and edge.ends != (left, right):
            arrow, words = _HEADLESS[kind], f"{BACK_HEADS[self.direction]} {words}".strip()
        width = _ROOMY_LABEL if is_labelled else _TIGHT_LABEL
        text = label_of("", [Row(part) for part in words.split("; ") if part], width)
        return ChartEdge(node_id(left), arrow, node_id(right), text, edge.mark or kind, self.span(edge))

    def _legend(self, drawn: Collection[Edge]) -> Section:
        """A chain that shows each kind of line. A frame around it would make the whole chart wider."""
        boxes = [
            ChartNode(
                f"legend{index + 1}",
                label_of(name, [Row(words)], _TIGHT_WIDTHS["system"]),
                index % 2 == 1,
                "legend",
            )
            for index, (name, words) in enumerate(_LEGEND)
        ]
        lines = [
            ChartEdge(left.id, arrow, right.id, pen=kind)
            for (left, right), (kind, arrow) in zip(pairwise(boxes), ARROWS.items(), strict=True)
        ]
        notes = []
        if len(drawn) < len(self.diagram.edges):
            notes.append(Row("A link with no line is named in its loop", kind="badge"))
        if any(edge.assumed for edge in drawn):
            notes.append(Row("Assumed: allowed, and may be unused"))
        if any(edge.share for edge in drawn):
            notes.append(Row("2 of 6: so many of the group's loops"))
        if notes:
            boxes.append(ChartNode("legend5", label_of("", notes, _TIGHT_WIDTHS["system"]), False, "legend"))
            lines.append(ChartEdge(boxes[-2].id, INVISIBLE, boxes[-1].id))
        return Section("Legend", boxes, lines)


def _with_badges(diagram: Diagram, drawn: Collection[Edge]) -> Mapping[CardKey, Node]:
    """Each link that has no line is named in its loop, writes first, and its system tells of it too."""
    nodes = {node.key: node for node in diagram.nodes}
    badges: dict[CardKey, list[Edge]] = defaultdict(list)
    for edge in diagram.edges:
        if edge not in drawn:
            for key in edge.ends:
                badges[key] += edge.halves or [edge]

    lines: dict[CardKey, set[LinkKind]] = defaultdict(set)
    for edge in drawn:
        for key in edge.ends:
            lines[key].add(edge.link.kind)
    for key, edges in badges.items():
        if key.kind == "loop":
            names = defaultdict(list)
            for edge in edges:
                names[edge.link.kind].append(edge.noted(nodes[CardKey("system", edge.link.system)].name))
            texts = [f"{LINK_LABELS[kind]} {listed(names[kind])}" for kind in _WRITES_FIRST if names[kind]]
        else:
            writes = (edge for edge in edges if edge.link.kind != "observe")
            writers = [edge.noted(nodes[CardKey("loop", edge.link.loop)].name) for edge in writes]
            if diagram.has_groups:
                facts = unlined_facts(len(edges), writers, ["both"] if lines[key] else [], False, "group")
            else:
                facts = unlined_facts(len(edges), writers, lines[key], key.id in diagram.wiring.sensitive)
            texts = [fact.text for fact in facts]
        nodes[key] = nodes[key]._replace(rows=nodes[key].rows + [Row(text, kind="badge") for text in texts])
    return nodes


def _supports(
    columns: Sequence[Sequence[CardKey]], lines: Sequence[tuple[CardKey, CardKey]]
) -> Iterator[tuple[CardKey, CardKey]]:
    """An invisible line to each node that no line reaches, from where it crosses nothing."""
    sources = defaultdict(list)
    for left, right in lines:
        sources[right].append(left)
    for before, column in pairwise(columns):
        row_of = {key: row for row, key in enumerate(before)}
        lowest = 0
        for key in column:
            if key in sources:
                lowest = max(lowest, *(row_of.get(source, 0) for source in sources[key]))
            else:
                yield before[lowest], key


def _unlinked_section(boxes: Sequence[ChartNode], across: int) -> Section:
    rows = [boxes[start : start + across] for start in range(0, len(boxes), across)]
    lines = [ChartEdge(left.id, INVISIBLE, right.id) for row in rows for left, right in pairwise(row)]
    return Section("Systems that no line leads to", boxes, lines)
