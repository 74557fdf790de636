"""The search for exposure agrees with trying every way, on small random companies."""

import random
from dataclasses import replace
from itertools import pairwise

import pytest

from looparch_diagram.analysis.diff.exposures import exposure_changes
from looparch_diagram.analysis.exposed_part import exposed_part
from looparch_diagram.analysis.exposure import exposures_of
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.loop import Access, Loop
from looparch_diagram.model.system import System
from looparch_diagram.model.trigger import Trigger

OPENNESS = ["anyone", None, "members"]


def random_company(seed):
    dice = random.Random(seed)
    names = [f"s{index}" for index in range(7)]
    systems = [
        System(id=name, name=name, untrusted=dice.random() < 0.2, sensitive=dice.random() < 0.4)
        for name in names
    ]
    loops = []
    for index in range(7):
        sides = {kind: tuple(dice.sample(names, dice.randint(1, 2))) for kind in ("observe", "act")}
        links = (
            Access(system=name, kind=kind, assumed=dice.random() < 0.2)
            for kind in sides
            for name in sides[kind]
        )
        loops.append(
            Loop(
                id=f"l{index}",
                name="Loop",
                prompt="",
                link_details=tuple(links),
                triggers=(Trigger(type="event", value="ping", system=dice.choice(names + [None] * 20)),),
                started_by=dice.choices(OPENNESS, [1, 5, 4])[0],
                approval=f"lead {index}" if dice.random() < 0.35 else None,
                **sides,
            )
        )
    return Architecture(id="demo", name="Demo", systems=tuple(systems), loops=tuple(loops))


def inputs(loop):
    return {*loop.observe, loop.triggers[0].system} - {None}


def every_way(company):
    """As ids. A way starts anew at each untrusted system, and comes back to a loop only with private data."""
    untrusted = {system.id for system in company.systems if system.untrusted}
    pending = [(loop.id,) for loop in company.loops if loop.started_by == "anyone"]
    pending += [(system, loop.id) for loop in company.loops for system in inputs(loop) & untrusted]
    while pending:
        way = pending.pop()
        for system in company.index.loops[way[-1]].act:
            yield (*way, system)
            onward = [loop for loop in company.loops if system in inputs(loop) - untrusted]
            pending += [(*way, system, loop.id) for loop in onward if is_new(loop, way, company)]


def reads_secrets(loop, company):
    return any(company.index.systems[name].sensitive for name in inputs(loop))


def is_new(loop, way, company):
    loops = loops_on(way, company)
    first = next((at for at, each in enumerate(loops) if reads_secrets(each, company)), 0)
    return loop not in loops[first:]


def loops_on(way, company):
    return [company.index.loops[name] for name in way if name in company.index.loops]


def is_assumed(loop, kind, system):
    is_trigger = kind == "observe" and loop.triggers[0].system == system
    return not is_trigger and Access(system=system, kind=kind, assumed=True) in loop.links


def weight(way, company):
    """Its length, whether it is gated, who starts it, and whether a link before the last is assumed."""
    loops, by_id = loops_on(way, company), company.index.loops
    assumed = any(
        is_assumed(by_id[one], "act", other) if one in by_id else is_assumed(by_id[other], "observe", one)
        for one, other in pairwise(way[:-1])
    )
    return len(loops), any(loop.approval for loop in loops), OPENNESS.index(loops[0].started_by), assumed


def data_reaching(last, company):
    """The sensitive systems that any loop reads from which, after input, text can get to `last`."""
    systems, reached = company.index.systems, {way[-2] for way in every_way(company)}
    loops = [company.index.loops[last]]
    for loop in loops:
        read = {name for name in inputs(loop) if not systems[name].untrusted}
        loops += [each for each in company.loops if read & {*each.act} and each not in loops]
    read = {name for loop in loops if loop.id in reached for name in inputs(loop)}
    return tuple(sorted(name for name in read if systems[name].sensitive))


def ways_by_exposure(company):
    systems, found = company.index.systems, {}
    for way in every_way(company):
        if systems[way[-1]].sensitive:
            found.setdefault(("write", *way[-2:]), []).append(way)
        if systems[way[-1]].untrusted and any(
            reads_secrets(loop, company) for loop in loops_on(way, company)
        ):
            found.setdefault(("leak", *way[-2:]), []).append(way)
    return found


@pytest.mark.parametrize("seeds", [range(start, start + 100) for start in (0, 100)], ids=str)
def test_the_search_misses_nothing_and_invents_nothing(seeds):
    seen = set()
    for company in map(random_company, seeds):
        expected, found = ways_by_exposure(company), exposures_of(company)
        assert sorted((each.kind, each.loop, each.system) for each in found) == sorted(expected)
        ranks = []
        for each in found:
            weights = {way: weight(way, company) for way in expected[each.kind, each.loop, each.system]}
            if each.kind == "leak":
                assert each.reads == data_reaching(each.loop, company)
                seen.add(each.reader.id != each.loop and "carried")
            ungated = [value for value in weights.values() if not value[1]]
            assert weights[each.path] == min(weights.values())
            assert each.gates == {
                loop.id: loop.approval for loop in loops_on(each.path, company) if loop.approval
            }
            approvals = [loop.approval for loop in loops_on(each.path, company) if loop.approval]
            assert each.approval == (None if ungated else approvals[-1])
            worst = each.worse_way or each.path
            assert weights[worst] == min(weights.values(), key=lambda value: (*value[1:], value[0]))
            assert each.way_round == (worst if ungated and each.gates else None)
            length, gated, openness, assumed = weights[worst]
            last = company.index.loops[each.loop]
            ends_assumed = is_assumed(last, "act", each.system) or (
                each.kind == "leak" and all(is_assumed(each.reader, "observe", name) for name in each.reads)
            )
            assert each.assumed == (ends_assumed or all(value[3] for value in ungated or weights.values()))
            assumed |= ends_assumed
            ranks.append((gated, openness, assumed, length))
            seen |= {each.kind, each.way_round and "way round", length > 2 and "long"}
        assert ranks == sorted(ranks)
    assert seen >= {"write", "leak", "way round", "long", "carried"}


def test_the_exposed_part_has_the_links_of_the_ways_and_no_others():
    for company in map(random_company, range(100)):
        found = exposures_of(company)
        expected = {
            pair for each in found for way in (each.path, each.worse_way or ()) for pair in pairwise(way)
        }
        expected |= {(read.system, each.reader.id) for each in found for read in each.sensitive_reads}
        links = exposed_part(company, found).links
        drawn = {(link.system, link.loop) for link in links if link.kind != "act"}
        assert drawn | {(link.loop, link.system) for link in links if link.kind != "observe"} == expected


def test_the_order_of_the_file_changes_nothing():
    for company in map(random_company, range(50)):
        backwards = Architecture(
            id="demo", name="Demo", systems=company.systems[::-1], loops=company.loops[::-1]
        )
        assert [each.path for each in exposures_of(backwards)] == [
            each.path for each in exposures_of(company)
        ]


def test_diff_finds_every_new_pair_of_an_input_and_an_exposure():
    def pairs(company):
        """With whether the way may pass gates. One that has none counts as both."""
        return {
            (exposure, way[0], past_gates)
            for exposure, ways in ways_by_exposure(company).items()
            for way in ways
            for past_gates in (True, any(loop.approval for loop in loops_on(way, company)))
        }

    outcomes = set()
    for seed in range(200):
        old = random_company(seed)
        first, *others = old.loops
        observe = tuple({*first.observe, f"s{seed % 7}"})
        new = replace(old, loops=(replace(first, observe=observe), *others))
        messages = [change.message for change in exposure_changes(old, new)]
        by_another_way = any("by another way" in message for message in messages)
        is_wider = bool(pairs(new) - pairs(old))
        assert bool(messages) >= is_wider >= by_another_way, seed
        assert list(exposure_changes(new, old)) == [], seed
        outcomes.add((is_wider, by_another_way))
    assert outcomes == {(False, False), (True, False), (True, True)}
