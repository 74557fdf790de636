"""The cards of a column, whose facts stand side by side: what starts a loop, and below that what it does."""

from collections.abc import Mapping, Sequence
from math import ceil

from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.badges import link_row
from looparch_diagram.layout.parts.cards import add_divider, add_name, framed, loop_frame
from looparch_diagram.layout.parts.groups import add_members
from looparch_diagram.layout.parts.stack import GLYPH_PITCH, Stack
from looparch_diagram.layout.route.placement import side_needed
from looparch_diagram.layout.scene import Block
from looparch_diagram.layout.text import width_of
from looparch_diagram.sheet.cards import LinkNote, LoopCard, badge_lead
from looparch_diagram.sheet.facts import Fact
from looparch_diagram.sheet.flow import FlowSheet

_PADDING, _TOP_PADDING = 14, 9
# In a short column, a card grows so that its first few lines can run straight to different systems.
_HEIGHT_FOR_A_LINE = 46
_DEEDS = ("pencil", "eye")
# From so many loops on, what they do may start at one of these shares of the width, as in a table,
# if that leaves the column only so much of its height.
_LONG_COLUMN, _SPLITS, _WORTH_A_TABLE = 5, (0.4, 0.43, 0.46, 0.5), 0.97
# The triggers of a group's loops may take this share of its width.
_TRIGGER_SHARE = 0.45


def wide_cards(
    sheet: FlowSheet, lines: Mapping[str, int], reads: Sequence[tuple[LinkNote, bool]], widest: float
) -> list[Block]:
    """A card for each id in `lines`, with room for so many on a side. All have the width of the widest.

    They name the `reads`, each with whether that name is its badge.
    """
    cards = _WideCards(sheet, reads, widest - 2 * _PADDING)
    loops = {loop.id: loop for loop in sheet.loops}
    width = min(max(theme.NARROWEST_COLUMN, *map(cards.needed, sheet.loops)), widest)

    def drawn(width: float, split: float) -> list[Block]:
        return [cards.card(loops[key], width, split, most) for key, most in lines.items()]

    stacked = drawn(width, 0)
    if len(lines) < _LONG_COLUMN or any(loop.is_group for loop in sheet.loops):
        return stacked
    table = min((drawn(widest, widest * share) for share in _SPLITS), key=_height)
    return table if _height(table) < _WORTH_A_TABLE * _height(stacked) else stacked


def _height(cards: Sequence[Block]) -> float:
    return sum(card.height for card in cards)


class _WideCards:
    def __init__(self, sheet: FlowSheet, reads: Sequence[tuple[LinkNote, bool]], room: float) -> None:
        self._sheet, self._reads, self._room = sheet, reads, room
        self._names = {system.id: system.name for system in sheet.systems}
        members = [member for loop in sheet.loops for member in loop.members]
        widest = max(
            (width_of(row.text, theme.SMALL) for member in members for row in member.rows), default=0
        )
        self._trigger_width = min(ceil(widest) + theme.GLYPH + theme.GLYPH_GAP, room * _TRIGGER_SHARE)

    def needed(self, loop: LoopCard) -> float:
        """The width at which nothing wraps."""
        rows = self._paragraphs(loop, self._room, self._room)
        widths = [sum(block.width + theme.FACT_GAP for block in row) - theme.FACT_GAP for row in rows]
        widths += [_title_width(loop), width_of(loop.description or "", theme.DETAIL)]
        return (self._room if loop.is_group else ceil(max(widths)) + 1) + 2 * _PADDING

    def card(self, loop: LoopCard, width: float, split: float, lines: int) -> Block:
        """What it does stands `split` to the right of what starts it, or with 0 below that."""
        stack, agent = Stack(_PADDING, _TOP_PADDING, width - 2 * _PADDING), _agent_of(loop)
        has_tag = _title_width(loop) <= stack.width
        add_name(stack, loop, agent.text if agent and has_tag else "")
        stack.skip(2)
        if loop.description:
            stack.text(loop.description, theme.DETAIL, "loop-muted")
        left = Stack(stack.x, stack.y, split - theme.FACT_GAP if split else stack.width)
        starts, deeds = self._paragraphs(loop, left.width, stack.width - split)
        if agent and not has_tag and agent.text.casefold() not in loop.name.casefold():
            starts.insert(0, stack.fact_block(agent))
        left.flow(starts)
        right = Stack(stack.x + split, stack.y if split else left.y, stack.width - split)
        right.flow(deeds)
        stack.shapes += left.shapes + right.shapes
        stack.y = max(left.y, right.y)
        stack.flow(map(stack.fact_block, loop.safeguards))
        if loop.is_group:
            add_divider(stack)
            add_members(stack, loop.members, len(loop.members), self._trigger_width)
            stack.flow(map(stack.fact_block, loop.rest))
        straight = min(lines, 3) * _HEIGHT_FOR_A_LINE * (len(self._sheet.loops) < _LONG_COLUMN)
        frame = loop_frame(loop, width, max(side_needed(lines, *theme.COLUMN_PORTS), straight))
        return framed(loop, frame, stack, {"group" if loop.is_group else "loop": loop.id}, _TOP_PADDING)

    def _paragraphs(self, loop: LoopCard, first_room: float, room: float) -> tuple[list[Block], list[Block]]:
        """What starts it, and what it does."""
        rows = [row for row in loop.rows if row is not _agent_of(loop)]
        starts = [Stack(0, 0, first_room).fact_block(row) for row in rows if row.glyph not in _DEEDS]
        deeds = [Stack(0, 0, room).fact_block(row) for row in rows if row.glyph in _DEEDS]
        if reads := [(note, is_badge) for note, is_badge in self._reads if note.link.loop == loop.id]:
            lead = badge_lead("observe", [kind for note, _ in reads for kind in note.assumed], also=False)
            names = [
                (note.noted(self._names[note.link.system]), note if is_badge else None)
                for note, is_badge in reads
            ]
            deeds.append(link_row(Fact("eye", "", lead=lead), names, room))
        return starts, deeds


def _agent_of(loop: LoopCard) -> Fact | None:
    return next((row for row in loop.rows if row.glyph == "bot"), None)


def _title_width(loop: LoopCard) -> float:
    name, agent = width_of(loop.name, theme.NAME) + GLYPH_PITCH * len(loop.flags), _agent_of(loop)
    return name + (theme.FACT_GAP + width_of(agent.text, theme.SMALL) if agent else 0)
