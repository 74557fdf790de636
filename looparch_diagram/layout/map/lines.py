"""Which of the map's links are lines, and in what order its systems stand, so that no two lines cross."""

from collections import defaultdict
from typing import NamedTuple

from looparch_diagram.sheet.map import MapSheet
from looparch_diagram.sheet.map.links import MINOR_SYSTEMS, MapLink

# A system's first line stands for at least so many loops, if any of its links does.
_ENOUGH_LOOPS = 2


class MapLines(NamedTuple):
    # Ids from the top.
    systems: list[str]
    # From a group to a system, from the top.
    across: list[MapLink]
    # From a group to the library that it stands under.
    calls: list[MapLink]
    # From a group to another that it acts on, round their right sides.
    arcs: list[MapLink]

    def badges(self, sheet: MapSheet, group: str) -> list[MapLink]:
        """The group's links that have no line. Those to the minor systems are only counted, on that card."""
        lined = {*self.across, *self.calls, *self.arcs}
        own = (link for link in sheet.links if link.group == group and link not in lined)
        return [link for link in own if link.target != MINOR_SYSTEMS]


def choose_lines(sheet: MapSheet, has_arcs: bool = True) -> MapLines:
    """Each system gets one line, which settles its place. Other links follow, writes first, if they fit."""
    row = {group.key: index for index, group in enumerate(sheet.groups)}
    anchors = _anchors(sheet, row)
    systems = sorted(
        anchors, key=lambda system: (row[anchors[system].group], system == MINOR_SYSTEMS, system)
    )
    place = {system: index for index, system in enumerate(systems)}
    across: list[MapLink] = list(anchors.values())
    arcs: list[MapLink] = []

    def span(arc: MapLink) -> range:
        """The gaps between rows that it passes."""
        return range(*sorted((row[arc.group], row[arc.target])))

    def fits(link: MapLink) -> bool:
        if link.is_to_group:
            is_free = not any({*span(link)} & {*span(arc)} for arc in arcs)
            return has_arcs and is_free and not any(row[line.group] in span(link)[1:] for line in across)
        return not any(row[link.group] in span(arc)[1:] for arc in arcs) and all(
            (row[link.group] - row[line.group]) * (place[link.target] - place[line.target]) >= 0
            for line in across
        )

    def urgency(link: MapLink) -> tuple[bool, bool, bool, int]:
        start = row[link.target if link.is_to_group else anchors[link.target].group]
        is_minor = link.target == MINOR_SYSTEMS
        return is_minor, link.kind != "act", not link.is_sensitive, abs(row[link.group] - start)

    for link in sorted((link for link in sheet.links if link.kind != "call"), key=urgency):
        if link not in across and fits(link):
            (arcs if link.is_to_group else across).append(link)
    under = {(group.key, group.library) for group in sheet.groups}
    calls = [link for link in sheet.links if link.kind == "call" and (link.group, link.target) in under]
    across.sort(key=lambda link: (row[link.group], place[link.target]))
    return MapLines(systems, across, sorted(calls, key=lambda link: row[link.group]), arcs)


def _anchors(sheet: MapSheet, row: dict[str, int]) -> dict[str, MapLink]:
    """For each system one of its weightiest links, as far as can be from those of the other systems."""
    choices: dict[str, list[MapLink]] = defaultdict(list)
    for link in sheet.links:
        if not link.is_to_group and all(link.kind == other.kind for other in choices[link.target]):
            choices[link.target].append(link)
    anchors: dict[str, MapLink] = {}

    def room(link: MapLink) -> int:
        taken = (-1, len(row), *(row[other.group] for other in anchors.values()))
        return min(abs(row[link.group] - other) for other in taken)

    for system, links in choices.items():
        choices[system] = [link for link in links if link.loops >= _ENOUGH_LOOPS] or links
    minor = choices.pop(MINOR_SYSTEMS, None)
    for system in sorted(choices, key=lambda system: (len(choices[system]), system)):
        anchors[system] = max(choices[system], key=room)
    if minor:
        # At the foot, their line is in nobody's way.
        anchors[MINOR_SYSTEMS] = max(minor, key=lambda link: row[link.group])
    return anchors
