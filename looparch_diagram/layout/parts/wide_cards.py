"""The cards of a column, whose facts stand side by side: what starts a loop, and below that what it does."""

from collections.abc import Collection, Sequence
from math import ceil

from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.badges import link_row, shared_badge
from looparch_diagram.layout.parts.cards import add_divider, add_name, framed, loop_frame
from looparch_diagram.layout.parts.groups import add_member_columns, add_members
from looparch_diagram.layout.parts.stack import GLYPH_PITCH, Stack
from looparch_diagram.layout.route.placement import side_needed
from looparch_diagram.layout.scene import Block
from looparch_diagram.layout.text import width_of
from looparch_diagram.sheet.cards import LoopCard
from looparch_diagram.sheet.facts import Fact
from looparch_diagram.sheet.flow import MOST_ROWS, FlowSheet
from looparch_diagram.sheet.terms import Link

_PADDING, _TOP_PADDING = 14, 9
# The triggers of a group's loops may take this share of its width.
_TRIGGER_SHARE = 0.45


def wide_cards(
    sheet: FlowSheet, order: Sequence[str], lines: Collection[Link], badges: Sequence[Link], widest: float
) -> dict[str, Block]:
    """By id, in that order, with the `badges` that stand on them. All have the width of the widest."""
    cards = _WideCards(sheet, lines, badges, widest - 2 * _PADDING)
    loops = {loop.id: loop for loop in sheet.loops}
    width = min(max(theme.NARROWEST_COLUMN, *map(cards.needed, sheet.loops)), widest)
    return {key: cards.card(loops[key], width) for key in order}


class _WideCards:
    def __init__(
        self, sheet: FlowSheet, lines: Collection[Link], badges: Sequence[Link], room: float
    ) -> None:
        self._sheet, self._lines, self._badges, self._room = sheet, lines, badges, room
        self._names = {system.id: system.name for system in sheet.systems}
        sizes = [len(loop.members) for loop in sheet.loops]
        # Many loops are listed in two columns, with only the glyphs of their triggers.
        self._is_dense = sum(sizes) > MOST_ROWS
        fitting = (
            most
            for most in range(1, MOST_ROWS)
            if sum(min(most, ceil(size / 2)) for size in sizes) <= MOST_ROWS
        )
        self._most_members = 2 * max(fitting, default=1)
        triggers = [row.text for loop in sheet.loops for member in loop.members for row in member.rows]
        widest = max((width_of(text, theme.SMALL) for text in triggers), default=0)
        self._trigger_width = min(ceil(widest) + theme.GLYPH + theme.GLYPH_GAP, room * _TRIGGER_SHARE)

    def needed(self, loop: LoopCard) -> float:
        """The width at which nothing wraps."""
        starts, deeds, reads = self._blocks(loop, self._room)
        rows = [
            sum(block.width + theme.FACT_GAP for block in row) - theme.FACT_GAP for row in (starts, deeds)
        ]
        rows += [min(rows) + theme.FACT_GAP + block.width for block in reads]
        rows += [
            _title_width(loop),
            width_of(loop.description or "", theme.DETAIL),
            self._room * bool(loop.members),
        ]
        return ceil(max(rows)) + 2 * _PADDING + 1

    def card(self, loop: LoopCard, width: float) -> Block:
        stack, agent = Stack(_PADDING, _TOP_PADDING, width - 2 * _PADDING), _agent_of(loop)
        has_tag = _title_width(loop) <= stack.width
        add_name(stack, loop, agent.text if agent and has_tag else "")
        stack.skip(2)
        if loop.description:
            stack.text(loop.description, theme.DETAIL, "loop-muted")
        starts, deeds, reads = self._blocks(loop, stack.width)
        starts[:0] = [stack.fact_block(agent)] if agent and not has_tag else []
        stack.flow([starts, deeds, list(map(stack.fact_block, loop.safeguards))], last=reads)
        if loop.members:
            add_divider(stack)
            if self._is_dense:
                is_harmful = any(row.tone == "sensitive" for row in loop.rows)
                add_member_columns(stack, loop.members, self._most_members + 2 * is_harmful)
            else:
                add_members(stack, loop.members, MOST_ROWS, self._trigger_width)
        lines = sum(link.loop == loop.id for link in self._lines)
        frame = loop_frame(loop, width, side_needed(lines, *theme.COLUMN_PORTS))
        return framed(loop, frame, stack, {"group" if loop.members else "loop": loop.id}, _TOP_PADDING)

    def _blocks(self, loop: LoopCard, room: float) -> tuple[list[Block], list[Block], list[Block]]:
        """What starts it, what it writes, and what it observes on a shelf.

        A link with no line is a badge where the card first names its system.
        """
        stack, rows = Stack(0, 0, room), [row for row in loop.rows if row is not _agent_of(loop)]
        badges = {link.system: self._sheet.links[link] for link in self._badges if link.loop == loop.id}
        writes = [row for row in rows if row.glyph in ("pencil", "eye")]
        starts = [stack.fact_block(row) for row in rows if row not in writes]
        said = {key for row in writes for key in row.systems}
        if unsaid := tuple(
            key for key, note in badges.items() if note.link.kind != "observe" and key not in said
        ):
            writes.append(Fact("pencil", "", systems=unsaid, lead="Acts on"))
        deeds, reads = [], []
        for row in writes:
            names = [(self._names[key], [badges.pop(key)] if key in badges else []) for key in row.systems]
            notes = [note for _, own in names for note in own]
            deeds.append(
                link_row(row, names, room) if row.lead else shared_badge(stack.fact_block(row), notes)
            )
        if badges:
            reads.append(
                link_row(
                    Fact("eye", "", lead=self._sheet.reads_lead),
                    self._sheet.names_of([*badges.values()]),
                    room,
                )
            )
        return starts, deeds, reads


def _agent_of(loop: LoopCard) -> Fact | None:
    return next((row for row in loop.rows if row.glyph == "bot"), None)


def _title_width(loop: LoopCard) -> float:
    name, agent = width_of(loop.name, theme.NAME) + GLYPH_PITCH * len(loop.flags), _agent_of(loop)
    return name + (theme.FACT_GAP + width_of(agent.text, theme.SMALL) if agent else 0)
