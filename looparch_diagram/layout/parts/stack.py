"""Text set downwards in a column."""

from collections.abc import Iterable, Sequence

from looparch_diagram.layout import theme
from looparch_diagram.layout.scene import Block, Box, Glyph, Group, Shape, Text
from looparch_diagram.layout.text import width_of, wrap
from looparch_diagram.layout.theme import Font
from looparch_diagram.sheet.facts import Fact

# Arimo's capitals are this share of its size; centring them looks right.
_CAP_HEIGHT = 0.716
GLYPH_PITCH = theme.GLYPH + 3
_TINTED = ("open", "guarded")
_GLYPH_COLOURS: dict[str | None, str] = {"pencil": "act", "eye": "observe"}


def baseline(middle: float, font: Font) -> float:
    return middle + font.size * _CAP_HEIGHT / 2


def glyph_run(facts: Sequence[Fact], left: float, middle: float) -> list[Shape]:
    """Their glyphs alone, side by side."""
    top = middle - theme.GLYPH / 2
    return [
        Glyph(left + index * GLYPH_PITCH, top, theme.GLYPH, fact.glyph or "", glyph_colour(fact))
        for index, fact in enumerate(facts)
    ]


def glyph_colour(fact: Fact) -> str:
    return fact.tone or _GLYPH_COLOURS.get(fact.glyph, "accent")


class Stack:
    """Collects shapes, and keeps in `y` where the next one goes."""

    def __init__(self, x: float, y: float, width: float) -> None:
        self.x, self.y, self.width = x, y, width
        self.shapes: list[Shape] = []

    def text(self, text: str, font: Font, colour: str, indent: float = 0) -> None:
        for line in wrap(text, font, self.width - indent):
            self.shapes.append(
                Text(self.x + indent, baseline(self.y + font.leading / 2, font), line, font, colour)
            )
            self.y += font.leading

    def row(
        self, glyphs: tuple[str, ...], text: str, font: Font, colour: str, glyph_colour: str = ""
    ) -> None:
        """Text that hangs beside its glyphs."""
        top = self.y + (font.leading - theme.GLYPH) / 2
        pitch = theme.GLYPH + theme.GLYPH_GAP / 2
        for index, glyph in enumerate(glyphs):
            self.shapes.append(Glyph(self.x + index * pitch, top, theme.GLYPH, glyph, glyph_colour or colour))
        self.text(text, font, colour, indent=len(glyphs) * pitch + theme.GLYPH_GAP / 2)

    def fact(self, fact: Fact, font: Font, colour: str) -> None:
        if fact.tone in _TINTED:
            self.flags([fact], font)
            self.skip(2)
            return
        first = len(self.shapes)
        colour, accent = ("muted", "muted") if fact.is_off or fact.is_gap else (colour, glyph_colour(fact))
        colour = fact.tone or ("ink" if fact.glyph == "pencil" and not fact.lead else colour)
        if fact.glyph:
            self.row((fact.glyph,), fact.text, font, colour, accent)
        else:
            self.text(fact.text, font, colour)
        if fact.is_off:
            self.shapes[first:] = [
                s._replace(struck=True) if isinstance(s, Text) else s for s in self.shapes[first:]
            ]
        if fact.detail and fact.detail != f"{fact.text}.":
            self.titled(first, fact.detail)

    def fact_block(self, fact: Fact) -> Block:
        """A loop's fact, no wider than it needs."""
        inner, is_tinted = Stack(0, 0, self.width), fact.tone in _TINTED
        inner.fact(fact, theme.DETAIL, "loop-muted")
        # A tint reaches a little beyond the text, and so the row keeps its height.
        rim = 2 * theme.BADGE_PADDING - 1 if is_tinted else 0
        width = theme.GLYPH + theme.GLYPH_GAP + width_of(fact.text, theme.DETAIL) + 2 * rim + is_tinted
        shapes = Group(tuple(inner.shapes), y=-rim + is_tinted)
        return Block(Group((shapes,)), min(width, self.width), inner.y - 2 * rim + 2 * is_tinted)

    def flow(self, blocks: Iterable[Block], gaps: tuple[float, float] = (theme.FACT_GAP, 1)) -> float:
        """Blocks side by side, on as many rows as they need. Returns how far to the right they reach."""
        rows: list[list[tuple[float, Block]]] = []

        def free_from(row: list[tuple[float, Block]]) -> float:
            return row[-1][0] + row[-1][1].width + gaps[0]

        for block in blocks:
            if rows and free_from(rows[-1]) + block.width <= self.width:
                rows[-1].append((free_from(rows[-1]), block))
            else:
                rows.append([(0, block)])
        for row in rows:
            height = max(block.height for _, block in row)
            self.shapes += [
                block.at(self.x + left, self.y + (height - block.height) / 2) for left, block in row
            ]
            self.skip(height + gaps[1])
        return self.x + max(map(free_from, rows), default=0) - gaps[0]

    def titled(self, first: int, tooltip: str) -> None:
        """Gives the shapes from `first` on a tooltip."""
        self.shapes[first:] = [Group(tuple(self.shapes[first:]), title=tooltip)]

    def flags(self, facts: Sequence[Fact], font: Font) -> None:
        """Each on a tint of its tone, side by side where they fit."""
        pad, used, height = theme.BADGE_PADDING, 0.0, 0.0
        for fact in facts:
            inside = Stack(pad + 2, pad - 1, self.width - 2 * pad - 4)
            inside.row((fact.glyph or "",), fact.text, font, fact.tone or "muted")
            width = max(s.x + width_of(s.text, font) for s in inside.shapes if isinstance(s, Text)) + pad + 3
            if used and used + width > self.width:
                self.skip(height + pad)
                used = 0
            height = inside.y + pad - 1
            tint = Box(0, 0, width, height, theme.BADGE_RADIUS - 1, f"{fact.tone}-tint")
            self.shapes.append(Group((tint, *inside.shapes), self.x + used, self.y + pad))
            used += width + theme.ROW_GAP
        if facts:
            self.skip(height + pad + 1)

    def skip(self, space: float = theme.ROW_GAP) -> None:
        self.y += space
