"""Reads our SVG through its hooks, with no browser."""

import re
from collections import defaultdict
from itertools import pairwise, permutations
from math import ceil, dist
from typing import NamedTuple
from xml.etree import ElementTree

from geometry import Frame, crossings, lines_through, overlaps

SVG = "{http://www.w3.org/2000/svg}"

_ENDS_WITH_A_HEAD = {"observe": {"loop"}, "act": {"system"}, "both": {"loop", "system"}}


class Arrowhead(NamedTuple):
    tip: tuple[float, float]
    # The middle of the side that faces the tip.
    base: tuple[float, float]


class Picture:
    def __init__(self, svg: str):
        self.root = ElementTree.fromstring(svg)
        self.width, self.height = float(self.root.get("width")), float(self.root.get("height"))
        self.cards, self.frames, self.lines, self.badges = {}, {}, {}, []
        # The frames at which several lines end together, by their hook.
        self.heads, self.shared = {}, defaultdict(list)
        self._walk(self.root, 0, 0)

    @property
    def text(self) -> str:
        return words(self.root)

    @property
    def links(self):
        return sorted([*self.lines, *self.badges])

    @property
    def name_pixels(self):
        return 16 * min(1920 / self.width, 1080 / self.height)

    @property
    def page_name_pixels(self):
        return 16 * min(880 / self.width, 1)

    @property
    def writes_as_lines(self):
        writes = [link for link in self.links if link[2] != "observe"]
        return sum(link in self.lines for link in writes) / len(writes)

    @property
    def crossings(self):
        return crossings(self.lines.values())

    def assert_tidy(self):
        frames = list(self.frames.values())
        assert overlaps(frames) == 0
        assert lines_through(frames, self.lines.values(), margin=0.5) == 0
        assert all(Frame(0, 0, self.width, self.height).holds(frame) for frame in frames)
        for link in self.lines:
            # A line to a list looks like the strongest of those that lie on it.
            alike = [other for other in self.lines if other[0] == link[0]] if self.shared["list"] else [link]
            heads = [_ENDS_WITH_A_HEAD[each[2]] for each in alike if self.ends_of(each) == self.ends_of(link)]
            assert self.pointed_at(link) in heads, f"{link} points the wrong way"

    def ends_of(self, link):
        """The frames that a line must join: its cards', or what stands for them in a repository's column."""
        frames = {"loop": self.frames["loop", link[0]], "system": self.frames["system", link[1]]}
        if any(shelf.holds(frames["system"]) for shelf in self.shared["shelf"]):
            return {"loop": self.shared["loops"][0], "system": self.shared["shelf"][0]}
        lists = (card for card in self.shared["list"] if card.holds(frames["system"]))
        return frames | {"system": next(lists, frames["system"])}

    def pointed_at(self, link) -> set[str]:
        """Which of "loop" and "system" the line's arrowheads point at. It must join these two cards."""
        frames = self.ends_of(link)
        unused_heads = list(self.heads[link])
        joined, pointed = set(), set()
        for end in (self.lines[link][0], self.lines[link][-1]):
            head = next((head for head in unused_heads if dist(head.base, end) <= 1.1), None)
            tip = head.tip if head else end
            touched = {kind for kind, frame in frames.items() if abs(frame.distance_to(tip)) < 0.1}
            joined |= touched
            if head and touched:
                unused_heads.remove(head)
                away = min(frames[kind].distance_to(head.base) for kind in touched)
                assert abs(away - dist(*head)) < 0.1, f"an arrowhead of {link} does not face its card"
                pointed |= touched
        assert joined == set(frames), f"{link} does not join its two cards"
        assert not unused_heads, f"{link} has a stray arrowhead"
        return pointed

    def _walk(self, group, x, y):
        if moved := re.match(r"translate\((\S+) (\S+?)\)", group.get("transform", "")):
            x, y = x + float(moved[1]), y + float(moved[2])
        for kind in ("system", "loop"):
            if identifier := group.get(f"data-{kind}"):
                box = group.find(f"{SVG}rect")
                assert (kind, identifier) not in self.cards
                self.cards[kind, identifier] = group
                self.frames[kind, identifier] = Frame(
                    x, y, x + float(box.get("width")), y + float(box.get("height"))
                )
        if name := group.get("data-frame"):
            width, height = (float(group.find(f"{SVG}rect").get(side)) for side in ("width", "height"))
            self.shared[name].append(Frame(x, y, x + width, y + height))
        if group.get("data-link"):
            link = (group.get("data-link-loop"), group.get("data-link-system"), group.get("data-link"))
            if group.get("data-badge") is None:
                assert link not in self.lines
                line, *heads = (path.get("d") for path in group.findall(f"{SVG}path"))
                self.lines[link] = _trace(line, x, y)
                self.heads[link] = [arrowhead(head, x, y) for head in heads]
            else:
                self.badges.append(link)
        for inner in group.findall(f"{SVG}g"):
            self._walk(inner, x, y)


class Map:
    """The map view: `cards` and `frames` by the hook and its value, `lines` by kind, group and target."""

    def __init__(self, svg: str):
        self.root = ElementTree.fromstring(svg)
        self.width, self.height = float(self.root.get("width")), float(self.root.get("height"))
        self.cards, self.frames, self.lines, self.badges, self.squares = {}, {}, {}, [], {}
        self.counted = 0
        self._walk(self.root, 0, 0)

    def _walk(self, group, x, y):
        if moved := re.match(r"translate\((\S+) (\S+?)\)", group.get("transform", "")):
            x, y = x + float(moved[1]), y + float(moved[2])
        for kind in ("system", "group"):
            if key := group.get(f"data-{kind}"):
                width, height = (float(group.find(f"{SVG}rect").get(side)) for side in ("width", "height"))
                assert (kind, key) not in self.cards
                self.cards[kind, key], self.frames[kind, key] = group, Frame(x, y, x + width, y + height)
        if kind := group.get("data-link"):
            link = (
                kind,
                group.get("data-link-group"),
                group.get("data-link-system", group.get("data-link-to-group")),
            )
            if group.get("data-badge") is None:
                self.lines[link] = _trace(group.find(f"{SVG}path").get("d"), x, y)
            else:
                self.badges.append(link)
        if member := group.get("data-member"):
            self.squares[member] = group
        self.counted += int(group.get("data-count", 0))
        for inner in group.findall(f"{SVG}g"):
            self._walk(inner, x, y)


def words(element) -> str:
    return " ".join(text.text or "" for text in element.iter(f"{SVG}text"))


def arrowhead(data, x=0, y=0) -> Arrowhead:
    """From a triangle's path. The tip is the corner that faces the shortest side."""
    corners = [(x + float(a), y + float(b)) for a, b in re.findall(r"(\S+),(\S+)", data)]
    tip, one, other = min(permutations(corners), key=lambda order: dist(order[1], order[2]))
    return Arrowhead(tip, ((one[0] + other[0]) / 2, (one[1] + other[1]) / 2))


def _trace(data, x, y):
    points = []
    for _, numbers in re.findall(r"([MLQC]) ([^MLQC]+)", data):
        pairs = [pair.split(",") for pair in numbers.split()]
        controls = points[-1:] + [(x + float(a), y + float(b)) for a, b in pairs]
        steps = max(ceil(dist(controls[0], controls[-1]) / 20), 1 if len(controls) < 3 else 6)
        points += [_bezier(controls, step / steps) for step in range(1, steps + 1)]
    return points


def _bezier(controls, t):
    while len(controls) > 1:
        controls = [(a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t) for a, b in pairwise(controls)]
    return controls[0]
