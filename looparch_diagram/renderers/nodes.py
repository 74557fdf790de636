"""Cards and links as the nodes and edges of a diagram language that lays itself out."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from looparch_diagram.analysis import facts
from looparch_diagram.analysis.facts import Fact, Tone
from looparch_diagram.analysis.view import Mark, View
from looparch_diagram.model.index import CardKey, ends
from looparch_diagram.model.loop import LINK_LABELS, Link, Loop
from looparch_diagram.model.system import ROLE_LABELS, System
from looparch_diagram.renderers.drawing import Drawing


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
        return "sensitive" if "sensitive" in tones else "open" if "open" in tones else None


class Edge(NamedTuple):
    link: Link
    mark: Mark | None = None
    # Such as "assumed", or "acting assumed" of a two-way link.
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
    nodes: list[Node]
    edges: list[Edge]
    subtitle: str
    # The same as cards and links, for arranging.
    view: View
    # Whether each loop stands for a group.
    has_groups: bool = False


def diagram_of(drawing: Drawing) -> Diagram:
    if drawing.style.view == "overview":
        from looparch_diagram.analysis.overview import overview_of
        from looparch_diagram.renderers.overview_nodes import overview_diagram

        return overview_diagram(overview_of(drawing.view, drawing.group))
    view = drawing.view.by_id()
    nodes = [system_node(system, drawing.descriptions) for system in view.systems]
    nodes += [_loop_node(loop, drawing.descriptions) for loop in view.loops]
    loops = {loop.id: loop for loop in view.loops}
    edges = [
        Edge(link, view.marks.get(link), facts.assumed_note(loops[link.loop], link)) for link in view.links
    ]
    return Diagram(
        [_marked(node, view.marks.get(node.key)) for node in nodes], directed(edges), view.subtitle, view
    )


def system_node(system: System, descriptions: bool) -> Node:
    rows = [Row(ROLE_LABELS[system.role]), *rows_of(facts.system_facts(system))]
    if descriptions and system.description:
        rows.append(Row(system.description))
    return Node(CardKey("system", system.id), system.name, rows, system.role)


def _loop_node(loop: Loop, descriptions: bool) -> Node:
    rows = [Row(loop.description)] if descriptions and loop.description else []
    rows += rows_of(facts.folded_trigger_facts(loop) + facts.start_facts(loop) + facts.approval_facts(loop))
    if loop.owner:
        rows.append(Row(f"Owner: {loop.owner}"))
    rows += rows_of(facts.safeguard_facts(loop))
    if loop.unknown:
        rows.append(Row(facts.UNKNOWN.text))
    return Node(CardKey("loop", loop.id), loop.name, rows, "loop")


def rows_of(known: Iterable[Fact]) -> list[Row]:
    return [Row(fact.text, fact.tone) for fact in known]


def _marked(node: Node, mark: Mark | None) -> Node:
    return node._replace(rows=[*node.rows, Row(mark, kind="mark")], mark=mark) if mark else node


def directed(edges: Sequence[Edge]) -> list[Edge]:
    """Each runs the way that information flows; a two-way one takes the emptier side of its loop."""
    observing = {edge.link.loop for edge in edges if edge.link.kind == "observe"}
    return [
        edge._replace(
            leaves_loop=edge.link.kind == "act" or (edge.link.kind == "both" and edge.link.loop in observing)
        )
        for edge in edges
    ]
