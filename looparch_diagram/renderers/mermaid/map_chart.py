"""The map as a Mermaid flowchart: the libraries, then the totals and the groups, then the systems."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import groupby

from looparch_diagram.layout.text import shortened, width_of, wrap
from looparch_diagram.layout.theme import Font
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.mermaid.chart import (
    INVISIBLE,
    TEXT_SIZE,
    ChartEdge,
    ChartNode,
    Label,
    Section,
    chart_text,
)
from looparch_diagram.renderers.mermaid.placement import hidden_lines
from looparch_diagram.renderers.mermaid.syntax import escaped, in_quotes
from looparch_diagram.sheet.cards import SystemCard
from looparch_diagram.sheet.map import MapSheet
from looparch_diagram.sheet.map.groups import MapGroup
from looparch_diagram.sheet.map.links import VERBS, MapLink, MapLinkKind
from looparch_diagram.sheet.map.squares import Look, Power, Square
from looparch_diagram.sheet.map.systems import FRAME
from looparch_diagram.words import count, some_of

_SIGNS: dict[Power, str] = {"sensitive": "◆", "write": "■", "read": "□", "off": "⊠"}
_MOST_SIGNS, _MOST_LINES = 6, 6
# No arrow of Mermaid's points backwards in every version, so only a write has a head.
_LINES: dict[MapLinkKind, tuple[str, str, str]] = {
    "act": ("-->", "act", "arrow"),
    "observe": ("-.-", "observe", "dashes"),
    "call": ("===", "muted", "grey line"),
}
_LIBRARY_WIDTH, _GROUP_WIDTH, _SYSTEM_WIDTH = 210, 590, 190
# Twelve groups and the totals must fit the height of a screen.
_GAP = 6
_PLAIN, _BOLD = Font(TEXT_SIZE, 20), Font(TEXT_SIZE, 20, bold=True)
# One line of a label: its bold start, and the rest.
_Line = tuple[str, str]


def map_text(drawing: Drawing[MapSheet]) -> str:
    """The flowchart. If one of a system's lines would pass beneath a box, all its links become words."""
    sheet = drawing.sheet
    # A library's line would have to pass its callers, and Mermaid leads it over their corners.
    libraries = {group.library for group in sheet.groups}
    lines = [link for link in sheet.across if link.group not in libraries]
    while True:
        chart = _MapChart(sheet, lines)
        hidden = hidden_lines(chart.boxes, chart.edges, downwards=False)
        lost = [link for link in lines if chart.edge(link) in hidden]
        if not lost:
            sections = [Section("", chart.boxes), Section("", lines=chart.edges)]
            return chart_text(drawing, sections, is_arranged=True, wrapping=2 * _GROUP_WIDTH, gap=_GAP)
        if all(link.target == FRAME for link in lost):
            lost = [link for link in lines if link.target != FRAME] or lost
        least = max(lost, key=lambda link: (link.kind == "observe", not link.is_sensitive))
        lines = [link for link in lines if link.target != least.target]


class _MapChart:
    """Its boxes and edges. To keep the groups in one column, a library leads to each, if only invisibly."""

    def __init__(self, sheet: MapSheet, lines: Sequence[MapLink]) -> None:
        shown = {FRAME, *(link.target for link in lines)}
        calls = {link.group: link for link in sheet.between("call")}
        self._ids = {(True, group.key): f"g{number}" for number, group in enumerate(sheet.groups, 1)}
        self._ids |= {(False, system.id): f"s{number}" for number, system in enumerate(sheet.column, 1)}
        self._libraries = {link.target for link in calls.values()}
        drawn = {*lines, *calls.values()}
        unlined = [link for link in sheet.links if link not in drawn]
        groups = [
            self._group(group, [link for link in unlined if link.group == group.key])
            for group in sheet.groups
        ]
        totals = ChartNode("totals", _label(_totals(sheet, drawn)), False, "legend")
        systems = [self._system(system, sheet.held) for system in sheet.column if system.id in shown]
        self.boxes = [totals, *groups, *systems]
        library = self._ids[True, sheet.groups[0].key] if calls else None
        self.edges = [ChartEdge(library, INVISIBLE, totals.id)] if library else []
        for group, box in zip(sheet.groups, groups, strict=True):
            if group.key in self._libraries:
                library = box.id
            elif group.key in calls:
                self.edges.append(self.edge(calls[group.key]))
            elif library:
                self.edges.append(ChartEdge(library, INVISIBLE, box.id))
            self.edges += (self.edge(link) for link in lines if link.group == group.key)

    def edge(self, link: MapLink) -> ChartEdge:
        ends = self._ids[True, link.group], self._ids[link.is_to_group, link.target]
        left, right = ends[::-1] if link.kind == "call" else ends
        arrow, pen, _ = _LINES[link.kind]
        label = _label([("", "?")]) if link.is_assumed else Label()
        return ChartEdge(left, "<" * link.is_mixed + arrow, right, label, pen)

    def _group(self, group: MapGroup, badges: Sequence[MapLink]) -> ChartNode:
        size = [count(len(group.squares), "loop")] if group.squares else []
        if group.key in self._libraries:
            loops = _loops(group.squares, 3 * _LIBRARY_WIDTH)
            parts = _wrapped(
                _LIBRARY_WIDTH, group.name, *size, *group.notes, *loops, _unlined(badges, 3 * _LIBRARY_WIDTH)
            )
        else:
            name = shortened(group.name, _BOLD, _GROUP_WIDTH * 0.7)
            about = shortened(
                " · ".join(["", *size, *group.notes]), _PLAIN, _GROUP_WIDTH - width_of(name, _BOLD)
            )
            others = _unlined(badges, _GROUP_WIDTH * 0.65)
            loops = _loops(group.squares, _GROUP_WIDTH - width_of(f" · {others}", _PLAIN))
            parts = [(name, about), ("", " · ".join(filter(None, (*loops, others))))]
        return ChartNode(self._ids[True, group.key], _label(parts), True, "loop")

    def _system(self, system: SystemCard, held: Sequence[SystemCard]) -> ChartNode:
        """A system's box. The frame's lists the systems that it holds."""
        cards, lines = held if system.id == FRAME else [system], []
        for card in cards:
            texts = ", ".join(flag.text for flag in card.flags), *(row.text for row in card.rows)
            lines += _wrapped(_SYSTEM_WIDTH, card.name, *texts)
        look = "actuator" if any(card.rows[0].glyph == "pencil" for card in cards) else "sensor"
        look += f"_{system.flags[0].tone}" if system.flags else ""
        title = [("", f"{system.name}:")] if len(cards) > 1 else []
        return ChartNode(self._ids[False, system.id], _label(title + lines), False, look)


def _unlined(links: Sequence[MapLink], width: float) -> str:
    """Links in words, such as "acts on Slack and 2 more; calls shared", with as many names as fit."""
    kinds = [
        (VERBS[kind], [each.name + "?" * each.is_assumed for each in same])
        for kind, same in groupby(links, lambda link: link.kind)
    ]
    texts = ["; ".join(f"{verb} {some_of(names, most)}" for verb, names in kinds) for most in (4, 3, 2)]
    return next(
        (text for text in texts if width_of(text, _PLAIN) <= width), shortened(texts[-1], _PLAIN, width)
    )


def _sign(look: Look) -> str:
    return f"({_SIGNS[look.power]})" if look.is_open else _SIGNS[look.power] + "?" * look.may_be_open


def _loops(squares: Sequence[Square], width: float) -> list[str]:
    """As many loops as fit by name, those that matter first, and then the signs of the rest."""
    named: list[str] = []
    shown, done = [_signs(squares)], 0
    for (look, name), same in groupby(squares, lambda square: square[:2]):
        size = len(list(same))
        named.append(f"{_sign(look)} {name}" + f" ×{size:,}" * (size > 1))
        done += size
        longer = [*named, _signs(squares[done:])]
        if width_of(" · ".join(filter(None, longer)), _PLAIN) > width:
            break
        shown = longer
    return shown


def _signs(squares: Sequence[Square]) -> str:
    """A sign for each loop, or for many loops each sign with its number."""
    if len(squares) <= _MOST_SIGNS:
        return "".join(_sign(square.look) for square in squares)
    return " ".join(
        f"{_sign(look)}×{size:,}" for look, size in Counter(each.look for each in squares).items()
    )


def _totals(sheet: MapSheet, lines: Collection[MapLink]) -> list[_Line]:
    """The subtitle, the totals, and then what the signs and the lines mean."""
    totals = [total.text for total in sheet.totals[1:]]
    key = [" ".join((*map(_sign, looks), meaning)) for looks, meaning in sheet.looks]
    kinds = {link.kind for link in lines}
    key += (f"{name}: {VERBS[kind]}" for kind, (*_, name) in _LINES.items() if kind in kinds)
    key += ["two heads: also observes"] * any(link.is_mixed for link in lines)
    key += ["? on a link: assumed"] * any(link.is_assumed for link in sheet.links)
    heading = _wrapped(_GROUP_WIDTH, sheet.heading.subtitle)
    return heading + [("", line) for line in (*_in_lines(totals), *_in_lines(key))]


def _in_lines(items: Sequence[str]) -> list[str]:
    """The items joined into lines, as many on each as fit."""
    lines: list[str] = []
    for item in items:
        if lines and width_of(joined := f"{lines[-1]} · {item}", _PLAIN) <= _GROUP_WIDTH:
            lines[-1] = joined
        else:
            lines.append(item)
    return lines


def _wrapped(width: float, name: str, *texts: str) -> list[_Line]:
    """A bold name and then the texts, each on as many lines as it needs."""
    lines = [(line, "") for line in wrap(name, _BOLD, width)[:_MOST_LINES]]
    return lines + [("", line) for text in texts if text for line in wrap(text, _PLAIN, width)[:_MOST_LINES]]


def _label(lines: Sequence[_Line]) -> Label:
    sources = [
        (f"<b>{escaped(bold)}</b> " if bold else "") + (escaped(rest) if rest else "") for bold, rest in lines
    ]
    width = max(width_of(bold, _BOLD) + width_of(rest, _PLAIN) for bold, rest in lines)
    return Label(in_quotes(source.strip() for source in sources), width, len(lines))
