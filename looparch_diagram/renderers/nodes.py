"""Cards and links as the nodes and edges of a diagram language that lays itself out."""

from typing import NamedTuple

from looparch_diagram.analysis.facts import safeguard_facts, trigger_facts
from looparch_diagram.analysis.view import Mark, View
from looparch_diagram.model.index import CardKey, ends
from looparch_diagram.model.loop import LINK_LABELS, LinkKind
from looparch_diagram.model.system import ROLE_LABELS


class Node(NamedTuple):
    key: CardKey
    name: str
    details: list[str]
    # A system's role, or "loop".
    look: str
    mark: Mark | None


class Edge(NamedTuple):
    source: CardKey
    target: CardKey
    kind: LinkKind
    label: str
    mark: Mark | None


def nodes_of(view: View, descriptions: bool) -> list[Node]:
    view = view.by_id()
    nodes = []
    for system in view.systems:
        key = CardKey("system", system.id)
        details = [ROLE_LABELS[system.role], descriptions and system.description, view.marks.get(key)]
        nodes.append(
            Node(key, system.name, [text for text in details if text], system.role, view.marks.get(key))
        )
    for loop in view.loops:
        key = CardKey("loop", loop.id)
        details = [descriptions and loop.description, *(fact.text for fact in trigger_facts(loop))]
        details += [
            loop.owner and f"Owner: {loop.owner}",
            *(fact.text for fact in safeguard_facts(loop)),
            view.marks.get(key),
        ]
        nodes.append(Node(key, loop.name, [text for text in details if text], "loop", view.marks.get(key)))
    return nodes


def edges_of(view: View) -> list[Edge]:
    """Each runs the way that information flows; a two-way one takes the emptier side of its loop."""
    edges = []
    observing = {link.loop for link in view.links if link.kind == "observe"}
    for link in view.links:
        loop, system = ends(link)
        leaves_loop = link.kind == "act" or (link.kind == "both" and link.loop in observing)
        source, target = (loop, system) if leaves_loop else (system, loop)
        mark = view.marks.get(link)
        edges.append(
            Edge(source, target, link.kind, LINK_LABELS[link.kind] + (f" ({mark})" if mark else ""), mark)
        )
    return edges
