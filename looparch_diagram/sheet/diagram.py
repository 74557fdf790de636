"""The sheet of Mermaid and DOT, which lay themselves out: cards and links as nodes and edges."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from looparch_diagram.analysis.view import GroupBy, Mark, View
from looparch_diagram.model.index import CardKey, ends
from looparch_diagram.model.loop import LINK_LABELS, Link
from looparch_diagram.model.system import ROLE_LABELS
from looparch_diagram.sheet import cards
from looparch_diagram.sheet.cards import LoopCard, SystemCard, Wiring
from looparch_diagram.sheet.facts import NARROWED, OFF, Fact, Tone
from looparch_diagram.sheet.flow import flow_heading, loop_cards
from looparch_diagram.sheet.headings import Heading, caption_of
from looparch_diagram.sheet.loop_groups import LoopGroup
from looparch_diagram.sheet.overview import GroupLink, OverviewSheet, observed_by_all, overview_sheet
from looparch_diagram.words import count, kebab, some_of

_MOST_ENTRIES, _MOST_PARTS = 6, 4


class Row(NamedTuple):
    """A statement under a node's name."""

    text: str
    tone: Tone | None = None
    # A badge names links that have no line. An extra is left out where nodes must be narrow.
    kind: Literal["fact", "extra", "badge", "mark"] = "fact"


class Node(NamedTuple):
    key: CardKey
    name: str
    rows: list[Row]
    # A system's role, or "loop".
    look: str
    mark: Mark | None = None

    @property
    def tone(self) -> Tone | None:
        """What its frame warns of."""
        tones = {row.tone for row in self.rows}
        is_sensitive = "sensitive" in tones and self.look != "loop"
        return "sensitive" if is_sensitive else "open" if "open" in tones else None


class Edge(NamedTuple):
    link: Link
    mark: Mark | None = None
    # Such as "assumed", or "write assumed" of a two-way link.
    assumed: str | None = None
    # Such as "2 of 5", where only some loops of a group have the link.
    share: str | None = None
    leaves_loop: bool = False
    # Each direction alone, where different loops of a group have them.
    halves: tuple["Edge", ...] = ()

    @property
    def ends(self) -> tuple[CardKey, CardKey]:
        """Its source and its target."""
        loop, system = ends(self.link)
        return (loop, system) if self.leaves_loop else (system, loop)

    def noted(self, text: str) -> str:
        notes = ", ".join(filter(None, (self.share, self.assumed, self.mark)))
        return f"{text} ({notes})" if notes else text

    @property
    def label(self) -> str:
        return self.noted(LINK_LABELS[self.link.kind])


class Diagram(NamedTuple):
    heading: Heading
    # For a language that has room for one line. It tells what is left out.
    title: str
    # For those who cannot see it.
    summary: str
    nodes: list[Node]
    edges: list[Edge]
    wiring: Wiring
    # Whether each loop stands for a group.
    has_groups: bool = False


def flow_diagram(view: View, descriptions: bool | None) -> Diagram:
    view, wiring = view.by_id(), cards.wiring_of(view, descriptions)
    nodes = [
        _system_node(cards.system_card(system), system.description if wiring.has_descriptions else None)
        for system in view.systems
    ]
    nodes += map(_loop_node, loop_cards(view, wiring, descriptions, labelled=True))
    edges = [
        Edge(link, note.change, cards.assumed_words(link.kind, note.assumed))
        for link, note in cards.link_notes(view, view.links).items()
    ]
    nodes = [_marked(node, view.marks.get(node.key)) for node in nodes]
    return _diagram(view, flow_heading(view), nodes, edges, wiring)


def overview_diagram(view: View, by: GroupBy) -> Diagram:
    """A node for each group, which stands in for a loop."""
    overview = overview_sheet(view, by)
    groups, systems = (
        _ids(group.name for group in overview.groups),
        _ids(each.id for each in overview.systems),
    )
    nodes = [_shared_system_node(overview, system, systems[system.id]) for system in overview.systems]
    nodes += [
        Node(CardKey("loop", groups[group.name]), group.name, _group_rows(group), "loop")
        for group in overview.groups
    ]
    edges = [_group_edge(link, groups[link.group], systems[link.system]) for link in overview.links]
    wiring = Wiring(
        tuple(sorted(groups.values())),
        tuple(sorted(systems.values())),
        tuple(edge.link for edge in edges),
        frozenset(systems[system.id] for system in overview.systems if system.sensitive),
    )
    return _diagram(view, overview.heading, nodes, edges, wiring)._replace(has_groups=True)


def _diagram(view: View, heading: Heading, nodes: list[Node], edges: list[Edge], wiring: Wiring) -> Diagram:
    title = " · ".join(filter(None, (heading.title, caption_of(view))))
    summary = f"{count(len(view.loops), 'loop')} and {count(len(view.systems), 'system')}"
    return Diagram(heading._replace(description=None), title, summary, nodes, _directed(edges), wiring)


def _system_node(system: SystemCard, note: str | None) -> Node:
    rows = [Row(ROLE_LABELS[system.role]), *_rows(system.flags), *([Row(note)] if note else [])]
    return Node(CardKey("system", system.id), system.name, rows, system.role)


def _loop_node(loop: LoopCard) -> Node:
    rows = [Row(loop.description)] if loop.description else []
    facts = (*loop.rows, *loop.flags, *loop.safeguards)
    return Node(CardKey("loop", loop.id), loop.name, rows + _rows(facts), "loop")


def _rows(facts: Iterable[Fact]) -> list[Row]:
    """There are no glyphs, so the funnel becomes words."""
    return [Row(fact.text + " (filtered)" * (fact.glyph == NARROWED.glyph), fact.tone) for fact in facts]


def _marked(node: Node, mark: Mark | None) -> Node:
    return node._replace(rows=[*node.rows, Row(mark, kind="mark")], mark=mark) if mark else node


def _ids(names: Iterable[str]) -> dict[str, str]:
    """A different id for each name."""
    taken: dict[str, str] = {}
    for name in names:
        identifier = kebab(name) or "group"
        while identifier in taken:
            identifier += f"-{len(taken)}"
        taken[identifier] = name
    return {name: identifier for identifier, name in taken.items()}


def _shared_system_node(overview: OverviewSheet, system: SystemCard, identifier: str) -> Node:
    parts = some_of([part.name for part in system.parts], _MOST_PARTS)
    node = _system_node(system._replace(id=identifier), parts)
    if share := overview.observed_by_all.get(system.id):
        node.rows.append(Row(observed_by_all(share).text, kind="badge"))
    return node


def _group_rows(group: LoopGroup) -> list[Row]:
    if group.folded:
        entries = [[Row(f"• {part.name}: {count(len(part.members), 'loop')}")] for part in group.folded]
    else:
        entries = [
            [
                Row(f"• {loop.name}{' (off)' * (OFF in loop.flags)}"),
                *(Row(f"({row.text})", kind="extra") for row in loop.rows),
            ]
            for loop in group.members
        ]
    if len(entries) > _MOST_ENTRIES:
        entries[_MOST_ENTRIES - 1 :] = [[Row(f"and {len(entries) - _MOST_ENTRIES + 1:,} more")]]
    listing = (row for entry in entries for row in entry)
    return [Row(count(len(group.members), "loop")), *_rows((*group.rows, *group.flags)), *listing]


def _group_edge(link: GroupLink, group: str, system: str) -> Edge:
    return Edge(
        Link(group, system, link.kind),
        assumed=cards.assumed_words(link.kind, link.assumed),
        share=link.label() or None,
        halves=tuple(_group_edge(half, group, system) for half in link.halves),
    )


def _directed(edges: Sequence[Edge]) -> list[Edge]:
    """Each runs the way that information flows; a two-way one takes the emptier side of its loop."""
    observing = {edge.link.loop for edge in edges if edge.link.kind == "observe"}
    return [
        edge._replace(
            leaves_loop=edge.link.kind == "act" or (edge.link.kind == "both" and edge.link.loop in observing)
        )
        for edge in edges
    ]
