"""Cards that have no link stand in rows below the others."""

from collections.abc import Sequence
from math import sqrt

from looparch_diagram.layout import theme
from looparch_diagram.layout.scene import Block, Group


def with_unlinked(body: Block, cards: Sequence[Block]) -> Block:
    if not cards:
        return body
    pitch = cards[0].width + theme.CARD_GAP
    area = body.width * body.height + sum(pitch * (card.height + theme.CARD_GAP) for card in cards)
    room = max(body.width, theme.NARROWEST_PAGE, sqrt(area * theme.SCREEN[0] / theme.SCREEN[1]))
    across = min(len(cards), int((room + theme.CARD_GAP) / pitch))
    shapes = [body.at(0, 0)]
    top = body.height + theme.PIECE_GAP if body.height else 0
    for first in range(0, len(cards), across):
        row = cards[first : first + across]
        shapes += [card.at(index * pitch, top) for index, card in enumerate(row)]
        top += max(card.height for card in row) + theme.CARD_GAP
    width = max(body.width, across * pitch - theme.CARD_GAP)
    return Block(Group(tuple(shapes)), width, top - theme.CARD_GAP)
