"""The overview as nodes and edges: a node for each group, which stands in for a loop."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from looparch_diagram.analysis.facts import trigger_summary
from looparch_diagram.analysis.overview import GroupLink, LoopGroup, Overview, some_of
from looparch_diagram.model.index import CardKey
from looparch_diagram.model.loop import Link, Loop
from looparch_diagram.model.system import System
from looparch_diagram.renderers.nodes import Diagram, Edge, Node, Row, directed, rows_of, system_node
from looparch_diagram.words import count, kebab

_MOST_ENTRIES, _MOST_PARTS = 6, 4


def overview_diagram(overview: Overview) -> Diagram:
    group_ids = _ids(group.name for group in overview.groups)
    system_ids = _ids(system.id for system in overview.systems)
    systems = tuple(replace(system, id=system_ids[system.id]) for system in overview.systems)
    nodes = [
        _system_node(overview, system)._replace(key=CardKey("system", system_ids[system.id]))
        for system in overview.systems
    ]
    nodes += [
        Node(CardKey("loop", group_ids[group.name]), group.name, _group_rows(group), "loop")
        for group in overview.groups
    ]
    edges = directed([_edge(link, group_ids[link.group], system_ids[link.system]) for link in overview.links])
    stand_ins = tuple(
        Loop(id=group_ids[group.name], name=group.name, observe=(), act=(), prompt="")
        for group in overview.groups
    )
    links = tuple(edge.link for edge in edges)
    view = overview.view._replace(systems=systems, loops=stand_ins, links=links, pins=())
    return Diagram(nodes, edges, overview.subtitle, view, has_groups=True)


def _ids(names: Iterable[str]) -> dict[str, str]:
    """A different id for each name."""
    taken: dict[str, str] = {}
    for name in names:
        identifier = kebab(name) or "group"
        while identifier in taken:
            identifier += f"-{len(taken)}"
        taken[identifier] = name
    return {name: identifier for identifier, name in taken.items()}


def _system_node(overview: Overview, system: System) -> Node:
    node = system_node(system, descriptions=False)
    if parts := overview.parts.get(system.id):
        node.rows.append(Row(some_of([part.name for part in parts], _MOST_PARTS)))
    if share := overview.observed_by_all.get(system.id):
        assumed = f" (assumed for {len(share.assumed):,})" if share.assumed else ""
        node.rows.append(Row(f"observed by every loop{assumed}", kind="badge"))
    return node


def _group_rows(group: LoopGroup) -> list[Row]:
    if group.folded:
        entries = [[Row(f"• {part.name}: {count(len(part.members), 'loop')}")] for part in group.folded]
    else:
        entries = [_member(loop) for loop in group.members]
    return [Row(count(len(group.members), "loop")), *rows_of(group.facts), *_folded(entries)]


def _member(loop: Loop) -> list[Row]:
    rows = [Row(f"• {loop.name}")]
    if trigger := trigger_summary(loop):
        rows.append(Row(f"({trigger.text})", kind="extra"))
    return rows


def _folded(entries: Sequence[list[Row]]) -> list[Row]:
    if len(entries) <= _MOST_ENTRIES:
        return [row for entry in entries for row in entry]
    return [*_folded(entries[: _MOST_ENTRIES - 1]), Row(f"and {len(entries) - _MOST_ENTRIES + 1:,} more")]


def _edge(link: GroupLink, group: str, system: str) -> Edge:
    assumed = None
    if link.assumed:
        partly = "acting assumed" if link.assumed == ["act"] else "observing assumed"
        assumed = "assumed" if len(link.assumed) == len(link.shares) else partly
    halves = (
        ()
        if link.is_uniform
        else tuple(_edge(link._replace(shares=(share,)), group, system) for share in link.shares)
    )
    return Edge(Link(group, system, link.kind), assumed=assumed, share=link.label or None, halves=halves)
