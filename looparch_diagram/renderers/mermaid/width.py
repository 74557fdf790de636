"""About how wide Mermaid makes a chart that it lays out freely."""

from collections import defaultdict

from looparch_diagram.renderers.mermaid.chart import Section

# Mermaid's defaults: where it breaks a line, what a box adds to its text, and the space between boxes.
_WRAPPING, _PADDING, _GAP = 200, 45, 50


def free_width(chart: Section, downwards: bool) -> float:
    ranks = _ranks(chart)
    widths = defaultdict(list)
    for box in chart.boxes:
        widths[ranks[box.id]].append(min(box.label.width, _WRAPPING) + _PADDING + _GAP)
    if downwards:
        return max(map(sum, widths.values()), default=0)
    label = max((line.label.width for line in chart.lines), default=0)
    return sum(max(column) + label for column in widths.values()) - label


def _ranks(chart: Section) -> dict[str, int]:
    """Mermaid walks the lines depth first, turns those that close a ring, and ranks what results."""
    targets, neighbours = defaultdict(list), defaultdict(list)
    for line in chart.lines:
        targets[line.source].append(line.target)
        neighbours[line.source].append(line.target)
        neighbours[line.target].append(line.source)
    seen, finished = set(), []

    def walk(box: str) -> None:
        if box not in seen:
            seen.add(box)
            for target in targets[box]:
                walk(target)
            finished.append(box)

    for box in chart.boxes:
        walk(box.id)
    ranks: dict[str, int] = {}
    for identifier in reversed(finished):
        ranks[identifier] = max(
            (ranks[other] + 1 for other in neighbours[identifier] if other in ranks), default=0
        )
    return ranks
