"""What `impact` found, as text and as JSON."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby

from looparch_diagram.analysis.impact import Impact, Reached
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.index import CardKey
from looparch_diagram.model.loop import LINK_LABELS, LinkKind
from looparch_diagram.model.policy import approval_of
from looparch_diagram.renderers.json import json_text
from looparch_diagram.words import count, listed, one_line

# With more cards than this, the totals come first, and cards that are reached alike share a line.
_MOST_IN_FULL = 25
_PASSIVE_LABELS: dict[LinkKind, str] = {
    "observe": "is observed by",
    "act": "is acted on by",
    "both": "is observed and acted on by",
}


def impact_json(
    architecture: Architecture, start: list[CardKey], upstream: bool, depth: int, impact: Impact
) -> str:
    reached = [
        {
            "id": entry.card.id,
            "kind": entry.card.kind,
            "name": architecture.index.cards[entry.card].name,
            "distance": entry.distance,
            "link": entry.kind,
            "path": list(map(str, entry.path)),
            "other_paths": [list(map(str, way.path)) for way in impact.other_ways[entry.card]],
            **_gate_data(architecture, entry, impact),
        }
        for entry in impact.reached
    ]
    direction = "upstream" if upstream else "downstream"
    return json_text(
        {"start": list(map(str, start)), "direction": direction, "depth": depth, "reached": reached}
    )


def impact_text(
    architecture: Architecture, start: list[CardKey], upstream: bool, depth: int, impact: Impact
) -> str:
    subject = listed(sorted(card.id for card in start), "or")
    if not impact.reached:
        return f"Nothing writes to {subject}." if upstream else f"Nothing depends on {subject}."
    lines = [f"What feeds {subject}:" if upstream else f"What is affected if {subject} is down:"]
    if len(impact.reached) > _MOST_IN_FULL:
        lines.insert(0, f"{_totals(architecture, impact)}\n")
    width = max(len(entry.card.id) for entry in impact.reached)
    for distance, entries in groupby(impact.reached, lambda entry: entry.distance):
        lines += ["", f"{count(distance, 'step')} away"]
        if len(impact.reached) > _MOST_IN_FULL:
            lines += _folded(architecture, entries, upstream, impact)
            continue
        for entry in entries:
            card = f"  {entry.card.kind:6}  {entry.card.id:{width}}  "
            ways = [entry, *impact.other_ways[entry.card]]
            first, *others = (
                _why(architecture, way, upstream) + _gates_in_words(architecture, way, impact) for way in ways
            )
            lines += [card + first, *(" " * len(card) + other for other in others)]
    if impact.further:
        lines += ["", f"`--depth {depth + 1}` reaches {impact.further:,} more."]
    return "\n".join(lines)


def _totals(architecture: Architecture, impact: Impact) -> str:
    kinds = Counter(entry.card.kind for entry in impact.reached)
    places = len({architecture.index.cards[entry.card].repository_id for entry in impact.reached} - {None})
    return (
        listed(count(number, kind) for kind, number in kinds.items())
        + f", in {places:,} repositories" * (places > 1)
        + "."
    )


def _folded(
    architecture: Architecture, entries: Iterable[Reached], upstream: bool, impact: Impact
) -> list[str]:
    """A line for the cards that are reached alike, each by its shortest way."""
    alike: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        how = _why(architecture, entry, upstream) if entry.distance == 1 else f"through {entry.path[-2].id}"
        alike[how + _gates_in_words(architecture, entry, impact)].append(entry.card.id)
    return [f"  {how}: {', '.join(names)}" for how, names in alike.items()]


def _gates(architecture: Architecture, entry: Reached) -> dict[str, str]:
    """The approvals of the loops along its path."""
    loops = (architecture.index.loops[card.id] for card in entry.path if card.kind == "loop")
    return {loop.id: one_line(approval) for loop in loops if (approval := approval_of(loop))}


def _gate_data(architecture: Architecture, entry: Reached, impact: Impact) -> dict[str, object]:
    gates = _gates(architecture, entry)
    return {"gates": gates, "has_way_round": entry.card in impact.ungated} if gates else {}


def _gates_in_words(architecture: Architecture, entry: Reached, impact: Impact) -> str:
    gates = [f"approval at {loop}: {approval}" for loop, approval in _gates(architecture, entry).items()]
    if not gates:
        return ""
    way_round = ", with a way round" if entry.card in impact.ungated else ""
    return f" ({'; '.join(gates)}){way_round}"


def _why(architecture: Architecture, entry: Reached, upstream: bool) -> str:
    if entry.distance > 1:
        return " → ".join(card.id for card in (reversed(entry.path) if upstream else entry.path))
    start, card = entry.path
    loop, system = (card, start) if card.kind == "loop" else (start, card)
    if entry.kind == "observe" and system.id not in architecture.index.loops[loop.id].observe:
        verb = "is started from" if card.kind == "loop" else "starts"
    else:
        verb = (LINK_LABELS if card.kind == "loop" else _PASSIVE_LABELS)[entry.kind]
    return f"{verb} {start.id}"
