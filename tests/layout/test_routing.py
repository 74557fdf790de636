"""From columns to coordinates: placement of cards and ports, and the way of lines through a gutter."""

from itertools import pairwise
from types import SimpleNamespace

import pytest
from geometry import crossings
from hypothesis import given
from hypothesis import strategies as st
from pictures import arrowhead

from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.arrows import arrow
from looparch_diagram.layout.route.gutters import Gutter
from looparch_diagram.layout.route.placement import place, side_needed


def placed(columns, lines, lengths, room=0):
    """Slots are numbers here, for short. `lengths` has the cards, from 0, and higher numbers are lanes."""
    piece = SimpleNamespace(columns=columns, courses=dict(enumerate(lines)), centres={})
    return place(piece, dict(enumerate(lengths)), room)


def bends(placement):
    return [segment for segment, (leaves, meets) in placement.ports.items() if abs(leaves - meets) > 0.01]


def test_a_chain_of_unequal_cards_is_centred_on_one_level():
    placement = placed([[0], [1], [2]], [(0, 1), (1, 2)], [60, 140, 80], room=900)
    assert (placement.tops, placement.length, bends(placement)) == ({0: 40, 1: 0, 2: 30}, 140, [])


def test_ports_slide_along_a_card_to_meet_their_lines():
    placement = placed([[0, 1, 2], [3]], [(0, 3), (1, 3), (2, 3)], [60, 60, 60, 220])
    assert bends(placement) == []


def test_a_card_slides_to_its_neighbour():
    placement = placed([[0, 1, 2], [3]], [(2, 3)], [60] * 4)
    assert placement.tops[3] == placement.tops[2]


def test_a_long_line_runs_straight_through_its_lanes():
    columns = [[0, 1, 2], [6], [7], [8], [3, 4, 5]]
    placement = placed(columns, [(0, 6, 7, 8, 5)], [61] * 6)
    assert bends(placement) == [(8, 5)]


@given(st.lists(st.integers(60, 200), min_size=2, max_size=9), st.integers(0, 1500))
def test_cards_and_ports_keep_their_order_and_distance(lengths, room):
    cards, hub = list(range(len(lengths))), len(lengths)
    hub_length = side_needed(len(cards))
    placement = placed([cards, [hub]], [(card, hub) for card in cards], [*lengths, hub_length], room)
    tops = placement.tops
    for upper, lower in pairwise(cards):
        assert tops[lower] - tops[upper] - lengths[upper] >= theme.CARD_GAP - 1
        assert placement.ports[lower, hub][1] - placement.ports[upper, hub][1] >= theme.PORT_PITCH - 0.01
    for card in cards:
        leaves, meets = placement.ports[card, hub]
        assert theme.PORT_INSET <= leaves - tops[card] <= lengths[card] - theme.PORT_INSET
        assert theme.PORT_INSET <= meets - tops[hub] <= hub_length - theme.PORT_INSET


def gutter_of(*heights, curved=False):
    """Each line is given by the heights at which it enters and leaves."""
    return Gutter({(index, 100 + index): pair for index, pair in enumerate(heights)}, curved)


def courses(gutter):
    return [
        [
            (0, leaves),
            *(p for p in gutter.path_parts(segment, 0) if not isinstance(p, str)),
            (gutter.width, meets),
        ]
        for segment, (leaves, meets) in gutter.ports.items()
    ]


def test_a_level_line_takes_no_track():
    gutter = gutter_of((40, 40))
    assert (courses(gutter), gutter.width) == ([[(0, 40), (theme.GUTTER, 40)]], theme.GUTTER)


@pytest.mark.parametrize("fall", [300, -300])
def test_lines_that_bend_side_by_side_have_a_track_each_and_do_not_cross(fall):
    gutter = gutter_of(*((top, top + fall) for top in range(0, 160, 20)))
    turns = sorted(gutter.middle(segment, 0)[0] for segment in gutter.ports)
    assert {right - left for left, right in pairwise(turns)} == {theme.TRACK_PITCH}
    assert (turns[0], turns[-1]) == (theme.TRACK_INSET, gutter.width - theme.TRACK_INSET)
    assert crossings(courses(gutter)) == 0


def test_bends_far_apart_share_a_track():
    gutter = gutter_of((0, 50), (200, 250))
    assert {gutter.middle(segment, 0)[0] for segment in gutter.ports} == {theme.GUTTER / 2}


def test_a_steep_curve_widens_its_gutter_up_to_a_limit():
    widths = [gutter_of((0, fall), curved=True).width for fall in (0, 300, 30_000)]
    assert theme.GUTTER == widths[0] < widths[1] < widths[2] == theme.WIDEST_CURVED_GUTTER


@pytest.mark.parametrize("heads", [(False, True), (True, False), (True, True)])
def test_an_arrowhead_has_its_tip_at_the_end_and_lies_along_the_line(heads):
    _, *drawn = arrow((0, 0), ["L", (50, 0)], (50, 80), heads, theme.Pen("ink"))
    both = [((0, 0), (theme.ARROW_LENGTH, 0)), ((50, 80), (50, 80 - theme.ARROW_LENGTH))]
    wanted = [head for head, is_wanted in zip(both, heads, strict=True) if is_wanted]
    assert [arrowhead(str(head.data)) for head in drawn] == wanted
