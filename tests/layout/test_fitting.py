"""What the arrangement gives up, and keeps: a page's width, the writes, and loops that look alike."""

from collections import defaultdict

import pytest
from companies import chain, company
from pictures import Picture
from support import architecture, load, loop

import looparch_diagram as looparch


def draw(data, **options):
    picture = Picture(looparch.render(load(data), **{"view": "flow"} | options))
    picture.assert_tidy()
    assert picture.links == sorted(load(data).index.links)
    return picture


def twins(count):
    return [loop(f"twin-{n}", "a b", "c") for n in range(count)]


@pytest.mark.parametrize(
    "data", [chain(12), company(5), company(150), architecture(*twins(40))], ids=range(4)
)
@pytest.mark.parametrize("options", [{}, {"direction": "TB"}, {"descriptions": True}], ids=str)
def test_any_diagram_fits_a_page(data, options):
    picture = draw(data, fit="page", **options)
    assert (picture.page_name_pixels >= 10, picture.crossings) == (True, 0)


@pytest.mark.parametrize("loops", [15, 30, 70])
@pytest.mark.parametrize("fit", ["screen", "page"])
def test_writes_come_first(loops, fit):
    picture = draw(company(loops, 21), fit=fit)
    assert picture.crossings == 0
    assert picture.writes_as_lines >= 0.88
    assert len(picture.lines) >= 0.65 * len(picture.links)
    assert fit == "screen" or picture.page_name_pixels >= 10.5


@pytest.mark.parametrize("system", "xyz")
def test_a_sensitive_write_weighs_most_and_an_assumed_one_least(system):
    """Three loops that write to three systems cannot all have their lines."""
    loops = [loop(name, f"own-{name}", "x y z") for name in "lmn"]
    badges = draw(architecture(*loops, systems=[{"id": system, "sensitive": True}])).badges
    assert badges
    assert system not in {link[1] for link in badges}
    data = architecture(*loops)
    for entry in loops:
        entry["act"] = [{"system": name, "assumed": name == system} for name in "xyz"]
    unlined = [link[1] for link in draw(data).badges if link[2] == "act"]
    assert unlined.count(system) >= len(unlined) / 2 > 0


@pytest.mark.parametrize(("count", "others"), [(3, 15), (8, 6), (30, 0)])
@pytest.mark.parametrize("fit", ["screen", "page"])
def test_loops_with_the_same_links_look_alike(count, others, fit):
    picture = draw(architecture(*twins(count), *(company(others)["loops"] if others else [])), fit=fit)
    lines = defaultdict(set)
    for name, system, _ in picture.lines:
        lines[name].add(system)
    (shared,) = {frozenset(lines[f"twin-{n}"]) for n in range(count)}
    assert "c" in shared
