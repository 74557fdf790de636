"""The steps that give each card its column and its turn in it: ranks, the search, and Graphviz."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from itertools import combinations, groupby
from pathlib import Path

import pytest
from companies import chain, company, dense
from pictures import Picture
from support import LOOPARCH, architecture, load, loop, write

import looparch_diagram as looparch
from looparch_diagram.analysis.selection import Selection, Selector
from looparch_diagram.layout.arrange.candidate import Candidate, Settings
from looparch_diagram.layout.arrange.graph import Graph
from looparch_diagram.layout.arrange.ranks import must_cross, rank, work_of
from looparch_diagram.layout.arrange.search import search
from looparch_diagram.layout.arrange.sizes import Sizes
from looparch_diagram.layout.arrange.strategy import arrange
from looparch_diagram.layout.arrangement import Arrangement, Lane, Piece
from looparch_diagram.model.index import CardKey
from looparch_diagram.sheet.cards import wiring_of


def view_of(data):
    return Selector(load(data)).view(Selection())


def graph_of(data):
    return Graph.of(wiring_of(view_of(data)))


def ranks_of(*loops):
    graph = graph_of(architecture(*loops))
    return dict(zip((card.id for card in graph.keys), rank(graph), strict=True))


def test_ranks_follow_the_flow():
    assert ranks_of(loop("l2", "z", "y"), loop("l1", "y", "x")) == {"z": 0, "l2": 1, "y": 2, "l1": 3, "x": 4}


def test_a_system_stands_beside_the_only_loop_that_observes_it():
    ranks = ranks_of(loop("l1", "a", "b"), loop("l2", "b", "c"), loop("l3", "c late", "d"))
    assert ranks["late"] == ranks["l3"] - 1 == 4


def test_a_two_way_link_takes_the_empty_side_of_its_loop():
    assert ranks_of(loop("l", "a b", "b")) == {"a": 0, "l": 1, "b": 2}
    assert ranks_of(loop("l", "b", "a b")) == {"b": 0, "l": 1, "a": 2}


@pytest.mark.parametrize("data", [company(30), dense(20, 6, 4), chain(40)], ids=["company", "dense", "chain"])
@pytest.mark.parametrize("last_column", [4, 10])
def test_loops_and_systems_take_alternate_columns_up_to_the_last(data, last_column):
    graph = graph_of(data)
    ranks = rank(graph, last_column)
    assert [column % 2 == 1 for column in ranks] == [card < graph.loops for card in range(graph.cards)]
    assert 0 <= min(ranks) < max(ranks) <= last_column


def test_a_ring_within_one_gutter_must_cross():
    graph = graph_of(architecture(loop("l1", "a", "b"), loop("l2", "a", "b")))
    assert (must_cross(graph, [1, 1, 0, 0]), must_cross(graph, [1, 1, 0, 2])) == (True, False)


def test_work_is_the_square_of_the_lines_in_each_gutter():
    graph = graph_of(architecture(loop("l", "a b", "c")))
    assert work_of(graph, [1, 0, 0, 4]) == 2**2 + 1 + 1 + 1


def searched(graph, steps, columns=7, room=800):
    return search(graph, list(range(graph.cards)), [100] * graph.cards, Settings(columns, room, []), steps)


@pytest.mark.parametrize("data", [company(20), dense(12, 5, 4)], ids=["company", "dense"])
@pytest.mark.parametrize("steps", [0, 200])
def test_the_search_places_each_card_once_and_crosses_no_line(data, steps):
    graph = graph_of(data)
    draft = searched(graph, steps)
    column_of = {card: index for index, column in enumerate(draft.columns) for card in column}
    row_of = {card: row for column in draft.columns for row, card in enumerate(column)}
    assert sorted(card for column in draft.columns for card in column) == list(range(graph.cards))
    assert len(set(draft.lines)) == len(draft.lines) >= graph.loops / 2
    for left, right in draft.lines:
        assert right in graph.neighbours[left]
        assert column_of[right] == column_of[left] + 1
    for one, other in combinations(draft.lines, 2):
        if column_of[one[0]] == column_of[other[0]]:
            assert (row_of[one[0]] - row_of[other[0]]) * (row_of[one[1]] - row_of[other[1]]) >= 0


def test_the_search_repeats_itself_and_gains_by_its_steps():
    graph = graph_of(company(20))
    assert searched(graph, 300) == searched(graph, 300)
    assert len(searched(graph, 300).lines) > len(searched(graph, 0).lines)


def test_the_search_keeps_columns_within_their_room():
    graph = graph_of(company(20))
    assert max(map(len, searched(graph, 300, columns=9, room=600).columns)) <= 6


def test_the_search_goes_on_from_worse_candidates_and_ends_with_the_best(monkeypatch):
    """A search that only ever climbed would stay in its first dead end."""
    lift_some, starts = Candidate.lift_some, []

    def recording(candidate):
        starts.append((candidate.worth() + candidate.looks(), [column[:] for column in candidate.columns]))
        return lift_some(candidate)

    monkeypatch.setattr(Candidate, "lift_some", recording)
    draft = searched(graph_of(company(20)), 400)
    falls = [step for step in range(1, 400) if starts[step][0] < starts[step - 1][0] - 0.01]
    early = sum(step < 200 for step in falls)
    assert early > len(falls) - early > 0
    assert draft.columns == max(starts, key=lambda start: start[0])[1]


@pytest.mark.parametrize(
    ("data", "lines"),
    [
        (chain(3), "auto"),
        (chain(25), "auto"),
        (company(15), "auto"),
        (company(15), "all"),
        (company(130), "auto"),
    ],
    ids=["clean", "folded", "badges", "lanes", "pieces"],
)
def test_an_arrangement_made_without_a_scene_is_that_of_the_picture(data, lines):
    view = view_of(data)
    arrangement = arrange(Sizes(wiring_of(view)), all_lines=lines == "all")
    picture = Picture(looparch.render(load(data), view="flow", lines=lines))
    by_place = sorted(picture.frames, key=picture.frames.get)
    columns = [list(cards) for _, cards in groupby(by_place, lambda card: picture.frames[card].left)]
    assert arrangement.columns == columns
    assert {(link.loop, link.system, link.kind) for link in arrangement.lines} == set(picture.lines)
    assert len(arrangement.badges(view.links)) == len(picture.badges)


def test_an_arrangement_can_be_written_by_hand():
    view = view_of(architecture(loop("l", "a", "b c")))
    to_a, to_b, to_c = view.links
    a, b, c, card = (*(CardKey("system", name) for name in "abc"), CardKey("loop", "l"))
    piece = Piece(((a,), (card,), (c, Lane(to_b, 2)), (b,)), (to_a, to_b))
    arrangement = Arrangement(((piece,),))
    assert arrangement.columns == [[a], [card], [c], [b]]
    assert arrangement.lines == {to_a: (a, card), to_b: (card, Lane(to_b, 2), b)}
    assert arrangement.badges(view.links) == [to_c]


def test_arranging_loads_nothing_that_draws():
    code = "import sys, looparch_diagram.layout.arrange.strategy; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"looparch_diagram.layout.scene", "looparch_diagram.layout.text"} & set(loaded)


def is_running(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


def wait_until(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="needs Linux's list of children")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_graphviz_ends_with_the_command(name):
    command = [*LOOPARCH, "render", write(company(600)), "--lines", "all", "--no-icons"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:

        def children():
            return Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()

        wait_until(lambda: any("graphviz" in Path(f"/proc/{pid}/maps").read_text() for pid in children()), 60)
        started = children()
        # Held still, Graphviz cannot pass the test by finishing.
        os.kill(int(started[0]), signal.SIGSTOP)
        process.send_signal(getattr(signal, name))
        try:
            wait_until(lambda: not any(map(is_running, started)), 20)
        finally:
            for pid in filter(is_running, started):
                os.kill(int(pid), signal.SIGKILL)
