"""A badge, which names a system on a card in place of a line, and the sentences that badges make."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import inf

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.lines import link_hooks
from looparch_diagram.layout.parts.stack import Stack, baseline, glyph_run
from looparch_diagram.layout.parts.tiles import tile
from looparch_diagram.layout.scene import Block, Box, Glyph, Group, Text
from looparch_diagram.layout.text import width_of, wrap
from looparch_diagram.layout.theme import Font, Pen
from looparch_diagram.sheet.cards import LinkNote, SystemCard, badge_lead
from looparch_diagram.sheet.facts import SENSITIVE, Fact, Facts
from looparch_diagram.sheet.terms import AccessKind, LinkKind

_WRITES_FIRST: tuple[LinkKind, ...] = ("act", "both", "observe")
# The room that a space takes, and a comma with its space.
_SPACE, _COMMA = 4, 8


def badge(name: str, pen: Pen, room: float, font: Font) -> Block:
    """A name in a frame."""
    pad = 2 * theme.BADGE_PADDING + 1
    word = word_badge(name, room - 2 * pad, font)
    frame = Box(0, 0, word.width + 2 * pad, word.height + pad, theme.BADGE_RADIUS, "badge", pen)
    return Block(Group((frame, Group(word.group.shapes[1:], pad, pad / 2))), frame.width, frame.height)


def word_badge(
    name: str,
    room: float,
    font: Font,
    flags: Facts = (),
    icon: Icon | None = None,
    system_id: str = "",
    colour: str = "ink",
) -> Block:
    """A name that reads as a word of a sentence, between its icon and the glyphs of its `flags`."""
    pitch = font.size + 2
    shapes = tile(icon, system_id, 0, 1, font.leading - 2) if icon else []
    left = font.leading + 1 if shapes else 0
    stack = Stack(left, 0, room - left - len(flags) * pitch - _COMMA)
    stack.text(name, font, colour)
    width = left + max(width_of(line, font) for line in wrap(name, font, stack.width))
    for flag in flags:
        top = (font.leading - font.size) / 2
        shapes.append(Glyph(width + 2, top, font.size, flag.glyph or "", flag.tone or "muted"))
        width += pitch
    return Block(Group((Box(0, 0, width, stack.y, 3, None), *shapes, *stack.shapes)), width, stack.y)


def harm_flags(system: SystemCard, kind: LinkKind) -> Facts:
    """A system's own card has its flags, so only a write to a sensitive one repeats the lock."""
    return (SENSITIVE,) if system.sensitive and kind != "observe" else ()


def add_link_badges(
    stack: Stack, links: Sequence[tuple[LinkNote, SystemCard]], icons: Mapping[str, Icon]
) -> None:
    badges = []
    # All reads make one sentence.
    reads = {each for note, _ in links if note.link.kind == "observe" for each in note.assumed}
    for note, system in links:
        kind, name = note.link.kind, note.noted(system.name)
        icon = icons.get(system.id)
        # A pictogram or a monogram would only repeat the name, and the system's own card has it.
        logo = icon if icon and (icon.mark or icon.png) else None
        block = word_badge(name, stack.width, theme.SMALL, harm_flags(system, kind), logo, system.id)
        badges.append(
            (kind, badge_lead(kind, reads if kind == "observe" else note.assumed), _hooked(block, note))
        )
    add_sentences(stack, badges, theme.SMALL)


def add_step_badges(
    stack: Stack, kind: AccessKind, links: Iterable[tuple[LinkNote, SystemCard]], icons: Mapping[str, Icon]
) -> None:
    """One direction of each link, for the card view, whose systems have no cards."""
    badges = []
    for note, system in links:
        block = word_badge(
            system.name, stack.width, theme.BODY, system.flags, icons.get(system.id), system.id
        )
        # A two-way link stands under both See and Do. Only one of them stands for the link.
        is_repeat = (kind, note.link.kind) == ("observe", "both")
        badges.append(
            (kind, badge_lead(kind, note.assumed, also=False), block if is_repeat else _hooked(block, note))
        )
    add_sentences(stack, badges, theme.BODY)


def _hooked(block: Block, note: LinkNote) -> Block:
    return block._replace(
        group=block.group._replace(hooks=link_hooks(note, is_badge=True), title=note.tooltip)
    )


def add_sentences(stack: Stack, badges: Sequence[tuple[LinkKind, str, Block]], font: Font) -> None:
    """Badges with the same leading words make one sentence, such as "Also observes CI, Web"."""
    sentences = defaultdict(list)
    for kind, lead, block in sorted(badges, key=lambda each: (_WRITES_FIRST.index(each[0]), each[1])):
        sentences[kind, lead].append(block)
    for (kind, lead), blocks in sentences.items():
        _add_sentence(stack, lead, blocks, font, kind, "ink")
        stack.skip(1)


def link_row(fact: Fact, names: Sequence[tuple[str, LinkNote | None]], room: float) -> Block:
    """A fact's glyph and lead, and then the names of systems. A name with a note is that link's badge."""
    font, indent, colour = theme.DETAIL, theme.GLYPH + theme.GLYPH_GAP, fact.tone or "loop-muted"
    row = Stack(indent, 0, room - indent)
    blocks = []
    for name, note in names:
        block = word_badge(name, row.width, font, colour=colour)
        blocks.append(_hooked(block, note) if note else block)
    _add_sentence(row, fact.lead, blocks, font, colour, colour)
    group = Group((*glyph_run([fact], 0, font.leading / 2), *row.shapes), title=fact.detail or None)
    width = indent + width_of(fact.lead, font) + sum(block.width + _COMMA for block in blocks)
    return Block(group, min(width, room), row.y)


def shared_badge(words: str, notes: Sequence[LinkNote]) -> Block:
    """Words on a system's card, such as "Read by 3 loops". Each link has a slice of them as its badge."""
    block = word_badge(words, inf, theme.SMALL, colour="muted")
    width = block.width / len(notes)
    piece = Block(Group((Box(0, 0, width, block.height, 0, None),)), width, block.height)
    slices = (_hooked(piece, note).at(index * width, 0) for index, note in enumerate(notes))
    return block._replace(group=Group((block.group, *slices)))


def _add_sentence(
    stack: Stack, lead: str, blocks: Sequence[Block], font: Font, colour: str, ink: str
) -> None:
    stack.shapes.append(Text(stack.x, baseline(stack.y + font.leading / 2, font), lead, font, colour))
    used, height = width_of(lead, font) + _SPACE, font.leading
    for block in blocks:
        if used + block.width + _SPACE > stack.width:
            stack.skip(height)
            used = height = 0
        stack.shapes.append(block.at(stack.x + used, stack.y))
        if block is not blocks[-1]:
            level = baseline(stack.y + block.height - font.leading / 2, font)
            stack.shapes.append(Text(stack.x + used + block.width, level, ",", font, ink))
        used, height = used + block.width + _COMMA, max(height, block.height)
    stack.skip(height)
