"""The explorer's panels for the groups of the map."""

from collections.abc import Callable, Iterator

from looparch_diagram.model.index import CardKey
from looparch_diagram.sheet.explorer.panels import Item, Panel
from looparch_diagram.sheet.facts import ANYONE, ASSUMED, STARTERS_UNKNOWN
from looparch_diagram.sheet.map import MapSheet
from looparch_diagram.sheet.map.groups import MapGroup
from looparch_diagram.sheet.map.links import VERBS, MapLink
from looparch_diagram.sheet.map.squares import Look
from looparch_diagram.sheet.map.systems import FRAME, MERGED, MINOR
from looparch_diagram.words import count, one_line


def map_panels(sheet: MapSheet, name: Callable[[CardKey], str]) -> Iterator[Panel]:
    """A panel for each group, with its loops by what they can do. An empty library stands for its callers."""
    meanings = {looks[0]: meaning for looks, meaning in sheet.looks}
    names = {group.key: group.name for group in sheet.groups}
    carded = {system.id for system in sheet.systems}
    # A repository that is only named on a badge opens like an empty library.
    badged = {
        link.target: link.name for link in sheet.links if link.kind == "call" and link.target not in names
    }
    for group in (*sheet.groups, *(MapGroup(key, text, (), tooltip=key) for key, text in badged.items())):
        sections: dict[str, list[Item]] = {}
        for square in group.squares:
            key = CardKey("loop", square.loop)
            facts = [ANYONE] * square.look.is_open + [STARTERS_UNKNOWN] * square.look.may_be_open
            meaning = meanings[Look(square.look.power)]
            sections.setdefault(meaning[0].upper() + meaning[1:], []).append(
                Item(name(key), card=key, facts=facts)
            )
        callers = {
            link.group: link for link in sheet.links if link.kind == "call" and link.target == group.key
        }
        sections["Called by"] = [_item(names[key], link) for key, link in sorted(callers.items())]
        for link in sheet.links:
            if link.group != group.key or link.target in (FRAME, MINOR):
                continue
            item = _item(link.name, link)
            # Several systems of one repository have a panel only if they have a card.
            has_panel = link.target in carded or not link.target.startswith(MERGED)
            if has_panel and not link.is_to_group and link.kind != "call":
                item = item._replace(card=CardKey("system", link.target), access=link.kind)
            sections.setdefault(VERBS[link.kind].capitalize(), []).append(item)
        beneath = [other for other in sheet.groups if other.library == group.key]
        others = beneath or [other for other in sheet.groups if other.key in callers]
        squares = group.squares or [square for other in others for square in other.squares]
        yield Panel(
            key=f"group:{one_line(group.key)}",
            name=group.name,
            caption=f"Group · {count(len(group.squares), 'loop')}" if group.squares else "Shared workflows",
            description="\n".join([*group.notes, *([] if group.tooltip == group.key else [group.tooltip])]),
            sections=sections,
            cards=[CardKey("loop", square.loop) for square in squares],
            flow_button="Show these loops in the flow",
        )


def _item(text: str, link: MapLink) -> Item:
    return Item(text, facts=[ASSUMED] * link.is_assumed, notes=[Item(count(link.loops, "loop"))])
