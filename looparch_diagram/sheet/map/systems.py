"""The map's column of systems: which have a card, and which share a frame so that no two lines cross."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from looparch_diagram.model.system import System
from looparch_diagram.sheet.cards import SystemCard, merged_card, system_card
from looparch_diagram.sheet.facts import UNTRUSTED, Fact
from looparch_diagram.sheet.map.groups import Grouping
from looparch_diagram.words import count, some_of

# Starts the id that the systems of one outside repository share. No system's id has a space.
MERGED = "repository "
# The ids of the frame round several systems, and of the card for minor reads.
FRAME, MINOR = "shared systems", "other reads"
_MOST_CARDS, _MOST_ALONE, _MOST_HELD, _MOST_NAMED = 8, 6, 5, 3
# Reads are minor unless they come from this share of the groups, and from two.
_LEAST_SHARE = 1 / 4
# How much one group's link counts towards a system's place on the map.
_READ, _WRITE, _SENSITIVE_WRITE = 1, 3, 8


class Use(NamedTuple):
    """One loop's link to a system outside its own repository. `row` is the place of the loop's group."""

    row: int
    loop: str
    system: System
    is_write: bool
    is_assumed: bool


# By the id of the card that stands for them.
Uses = Mapping[str, Sequence[Use]]


def place(outside: Uses, groups: int) -> tuple[Uses, Uses]:
    """The cards that have lines, from the top, and those that the `FRAME` among them holds.

    The weightiest systems stand alone if no other line starts between theirs. A frame's lines may not
    pass a card, so it takes in those that stand in their way. A write that is in neither becomes a badge.
    """
    least = max(_LEAST_SHARE * groups, 2)
    alone: dict[str, Sequence[Use]] = {}
    ranked = sorted(outside, key=lambda key: (-_weight(outside[key]), -len(outside[key]), key))
    worthy = [key for key in ranked if key != MINOR and _is_worthy(outside[key], least)]
    for key in worthy:
        if len(alone) < _MOST_ALONE and _fits(key, outside, alone):
            alone[key] = outside[key]
    shared = [key for key in worthy if key in alone or _is_shared(outside[key], least)]
    while True:
        held = {key: outside[key] for key in [key for key in shared if key not in alone][:_MOST_HELD]}
        left = (use for key in ranked if key not in alone and key not in held for use in outside[key])
        if minor := [use for use in left if not use.is_write]:
            held[next((key for key in ranked if outside[key] == minor), MINOR)] = minor
        framed = [use for uses in held.values() for use in uses]
        clear = [key for key in alone if not framed or _are_apart(alone[key], framed)]
        if len(clear) == len(alone) <= _MOST_CARDS - len(held):
            break
        alone = {key: alone[key] for key in clear[: _MOST_CARDS - len(held)]}
    lined, held = (alone | {FRAME: framed}, held) if len(held) > 1 else (alone | held, {})
    return {key: lined[key] for key in sorted(lined, key=lambda key: (_span(lined[key]), key))}, held


def _span(uses: Sequence[Use]) -> tuple[int, int]:
    return min(use.row for use in uses), max(use.row for use in uses)


def _weight(uses: Sequence[Use]) -> int:
    heaviest = Counter[int]()
    for use in uses:
        heaviest |= {use.row: (_WRITE, _SENSITIVE_WRITE)[use.system.sensitive] if use.is_write else _READ}
    return heaviest.total()


def _is_worthy(uses: Sequence[Use], least: float) -> bool:
    """Whether a system deserves a card: it is written to, flagged, or read by many."""
    return _weight(uses) >= least or any(
        use.is_write or use.system.untrusted or (use.system.sensitive and not use.system.area) for use in uses
    )


def _is_shared(uses: Sequence[Use], least: float = 0) -> bool:
    return len({use.row for use in uses}) > 1 and _weight(uses) >= least


def _are_apart(one: Sequence[Use], other: Sequence[Use]) -> bool:
    """Whether the lines to two cards can be drawn without a crossing."""
    (top, foot), (above, below) = _span(one), _span(other)
    return foot <= above or below <= top


def _fits(key: str, outside: Uses, alone: Uses) -> bool:
    """Whether a system's lines would cross none so far, and shut in no other."""
    top, foot = _span(outside[key])
    is_clear = all(_are_apart(outside[key], other) for other in alone.values())
    return is_clear and not any(
        top < use.row < foot for other in outside if other != key for use in outside[other]
    )


def frame_card(uses: Sequence[Use], held: Uses) -> SystemCard:
    are_shared = all(key == MINOR or _is_shared(each) for key, each in held.items())
    name = "Shared systems" if are_shared else "Outside systems"
    return merged_card(FRAME, name, _parts(uses))._replace(flags=())


def card_of(key: str, uses: Sequence[Use], grouping: Grouping, says_where: bool = False) -> SystemCard:
    """A system's card, with rows such as "5 loops in 3 teams act on it" and "2 more observe it"."""
    parts = _parts(uses)
    card, it, rows = parts[0], "it", []
    if key == MINOR:
        names = Counter(use.system.name for use in uses)
        card, it = merged_card(key, "Other reads", parts), "them" if len(parts) > 1 else "it"
        card = card._replace(flags=tuple(flag for flag in card.flags if flag == UNTRUSTED))
        rows.append(Fact(None, some_of(sorted(names, key=lambda n: (-names[n], n)), _MOST_NAMED)))
    elif key != card.id:
        card = merged_card(key, grouping.short(key.removeprefix(MERGED)), parts)._replace(icon_of=card.id)
    writers = {use.loop for use in uses if use.is_write}
    readers = {use.loop for use in uses} - writers
    for glyph, verb, loops in (("pencil", "act{} on", writers), ("eye", "observe{}", readers)):
        where = f" in {grouping.where(loops, may_name=True)}" * says_where
        who = f"{len(loops):,} more" if writers and loops is readers else count(len(loops), "loop") + where
        rows += [Fact(glyph, f"{who} {verb.format('s' * (len(loops) == 1))} {it}")] * bool(loops)
    return card._replace(rows=tuple(rows))


def _parts(uses: Sequence[Use]) -> list[SystemCard]:
    systems = {use.system.id: use.system for use in uses}
    return [system_card(systems[key]) for key in sorted(systems)]
