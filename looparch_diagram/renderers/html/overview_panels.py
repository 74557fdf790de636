"""The explorer's panels for the cards of an overview that stand for several loops or systems."""

from collections.abc import Iterator, Sequence

from looparch_diagram.analysis.facts import system_facts, trigger_summary
from looparch_diagram.analysis.overview import LoopGroup, Overview, Share, some_of
from looparch_diagram.model.index import CardKey, key_of
from looparch_diagram.model.loop import AccessKind, Loop
from looparch_diagram.model.system import System
from looparch_diagram.renderers.html.panels import ASSUMED, Item, Panel, loop_facts
from looparch_diagram.words import count, one_line

_MOST_NAMES = 6


def overview_panels(overview: Overview) -> Iterator[Panel]:
    for group in overview.groups:
        yield _group_panel(group, overview)
    for system in overview.systems:
        if parts := overview.parts.get(system.id):
            yield _merged_panel(system, parts, overview.view.loops)


def _group_panel(group: LoopGroup, overview: Overview) -> Panel:
    names = {loop.id: loop.name for loop in group.members}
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
        facts=group.facts,
        sections={heading: list(map(_member, loops)) for heading, loops in members.items()}
        | {"Acts on": links("act"), "Observes": links("observe")},
        cards=list(map(key_of, group.members)),
        flow_button="Show these loops in the flow",
    )


def _who(share: Share, names: Sequence[str]) -> str:
    label = share.label.capitalize()
    return label if len(names) == share.group_size else f"{label}: {some_of(names, _MOST_NAMES)}"


def _member(loop: Loop) -> Item:
    trigger = trigger_summary(loop)
    return Item(
        loop.name,
        card=key_of(loop),
        facts=[fact for fact in loop_facts(loop) if fact.tone],
        notes=[Item(trigger.text)] if trigger else [],
    )


def _merged_panel(card: System, parts: Sequence[System], loops: Sequence[Loop]) -> Panel:
    ids = {part.id for part in parts}
    return Panel(
        key=str(key_of(card)),
        name=card.name,
        caption=count(len(parts), "system"),
        sections={
            "Systems": [Item(part.name, card=key_of(part), facts=system_facts(part)) for part in parts],
            "Acted on by": [
                Item(loop.name, card=key_of(loop), access="act") for loop in loops if ids & {*loop.act}
            ],
            "Observed by": [
                Item(loop.name, card=key_of(loop), access="observe")
                for loop in loops
                if ids & {*loop.observe}
            ],
        },
        cards=list(map(key_of, parts)),
        flow_button="Show these systems in the flow",
    )
