"""The explorer's panels for the cards of an overview that stand for several loops or systems."""

from collections.abc import Callable, Iterator, Sequence

from looparch_diagram.model.index import CardKey, key_of
from looparch_diagram.model.loop import AccessKind, Loop
from looparch_diagram.sheet.cards import LoopCard, SystemCard
from looparch_diagram.sheet.explorer.panels import Item, Panel
from looparch_diagram.sheet.facts import ASSUMED
from looparch_diagram.sheet.loop_groups import LoopGroup
from looparch_diagram.sheet.overview import OverviewSheet, Share
from looparch_diagram.words import count, one_line, some_of

_MOST_NAMES = 6
# Gives a card's name, told apart from its namesakes.
_Namer = Callable[[CardKey], str]


def overview_panels(overview: OverviewSheet, loops: Sequence[Loop], name: _Namer) -> Iterator[Panel]:
    yield from (_group_panel(group, overview, name) for group in overview.groups)
    yield from (merged_panel(card, loops, name) for card in overview.systems if card.parts)


def _group_panel(group: LoopGroup, overview: OverviewSheet, name: _Namer) -> Panel:
    names = {loop.id: name(CardKey("loop", loop.id)) for loop in group.members}
    systems = {system.id: system for system in overview.systems}
    shares = [
        (link.system, share) for link in overview.links if link.group == group.name for share in link.shares
    ]
    shares += [
        (system, Share("observe", tuple(names), tuple(filter(names.__contains__, share.assumed)), len(names)))
        for system, share in overview.observed_by_all.items()
    ]

    def links(kind: AccessKind) -> list[Item]:
        return [
            Item(
                systems[system].name,
                card=CardKey("system", system),
                access=kind,
                facts=[ASSUMED] if share.is_assumed else [],
                notes=[Item(_who(share, [names[member] for member in share.members]))],
            )
            for system, share in shares
            if share.kind == kind
        ]

    members = {inner.name: inner.members for inner in group.folded} or {"Loops": group.members}
    return Panel(
        key=f"group:{one_line(group.name)}",
        name=group.name,
        caption=f"Group · {count(len(group.members), 'loop')}",
        facts=group.flags,
        sections={
            heading: [_member(loop, names[loop.id]) for loop in loops] for heading, loops in members.items()
        }
        | {"Acts on": links("act"), "Observes": links("observe")},
        cards=[CardKey("loop", loop.id) for loop in group.members],
        flow_button="Show these loops in the flow",
    )


def _who(share: Share, names: Sequence[str]) -> str:
    label = share.label().capitalize()
    return label if len(names) == share.group_size else f"{label}: {some_of(names, _MOST_NAMES)}"


def _member(loop: LoopCard, name: str) -> Item:
    return Item(
        name,
        card=CardKey("loop", loop.id),
        facts=[flag for flag in loop.flags if flag.tone],
        notes=[Item(row.text) for row in loop.rows],
    )


def merged_panel(card: SystemCard, loops: Sequence[Loop], name: _Namer) -> Panel:
    parts = {CardKey("system", part.id): part for part in card.parts}
    ids = {part.id for part in card.parts}
    return Panel(
        key=str(CardKey("system", card.id)),
        name=card.name,
        caption=count(len(parts), "system"),
        sections={
            "Systems": [Item(name(key), card=key, facts=part.flags) for key, part in parts.items()],
            "Acted on by": [
                Item(name(key_of(loop)), card=key_of(loop), access="act")
                for loop in loops
                if ids & {*loop.act}
            ],
            "Observed by": [
                Item(name(key_of(loop)), card=key_of(loop), access="observe")
                for loop in loops
                if ids & {*loop.observe}
            ],
        },
        cards=list(parts),
        flow_button="Show these systems in the flow",
    )
