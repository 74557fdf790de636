"""Columns whose cards keep their order, while lines, lanes and new cards are added among them."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, count, pairwise

from looparch_diagram.layout.arrange.graph import DraftPiece, Graph, Pair

# A loop's new links may turn this many lighter lines into badges.
_MOST_DISPLACED = 2


class Board:
    """A gap is a place between two slots of a column: gap 0 is above the first, and gap 1 below it."""

    def __init__(self, graph: Graph, columns: Iterable[Iterable[int]]) -> None:
        self.graph, self.columns = graph, [list(column) for column in columns]
        self.column_of = {card: index for index, column in enumerate(self.columns) for card in column}
        self.row_of = {card: row for column in self.columns for row, card in enumerate(column)}
        # The slots of each line, from the left.
        self.lines: dict[Pair, tuple[int, ...]] = {}
        # For each column, the segments in the gutter on its right, and the link that each belongs to.
        self._gutters: list[dict[Pair, Pair]] = [{} for _ in self.columns]
        self._lanes = count(graph.cards)

    def draft(self) -> DraftPiece:
        return DraftPiece(self.columns, list(self.lines.values()))

    def add_column(self) -> int:
        self.columns.append([])
        self._gutters.append({})
        return len(self.columns) - 1

    def insert(self, slot: int, index: int, gap: int) -> None:
        column = self.columns[index]
        column.insert(gap, slot)
        self.column_of[slot] = index
        self.row_of.update(zip(column[gap:], count(gap)))

    def remove(self, slot: int) -> None:
        column = self.columns[self.column_of.pop(slot)]
        column.remove(slot)
        self.row_of.update(zip(column, count()))

    def depth(self, slot: int) -> float:
        """How far down its column it stands, from 0 to 1."""
        return (self.row_of[slot] + 0.5) / len(self.columns[self.column_of[slot]])

    def ends(self, link: Pair) -> Pair:
        """From the left."""
        loop, system = link
        return link if self.column_of[loop] < self.column_of[system] else (system, loop)

    def is_short(self, link: Pair) -> bool:
        """Whether it joins neighbouring columns."""
        return abs(self.column_of[link[0]] - self.column_of[link[1]]) == 1

    def draw(self, link: Pair, gaps: Iterable[int] = ()) -> None:
        """`gaps` has one for each column that the line passes."""
        left, right = self.ends(link)
        course = [left]
        for index, gap in enumerate(gaps, self.column_of[left] + 1):
            course.append(next(self._lanes))
            self.insert(course[-1], index, gap)
        self.lines[link] = (*course, right)
        for segment in pairwise(self.lines[link]):
            self._gutters[self.column_of[segment[0]]][segment] = link

    def erase(self, link: Pair) -> None:
        course = self.lines.pop(link)
        for segment in pairwise(course):
            del self._gutters[self.column_of[segment[0]]][segment]
        for lane in course[1:-1]:
            self.remove(lane)

    def crossed_by(self, link: Pair) -> set[Pair]:
        """The lines in the way of a short link."""
        (left, right), row = self.ends(link), self.row_of
        return {
            other
            for (start, end), other in self._gutters[self.column_of[left]].items()
            if (row[start] - row[left]) * (row[end] - row[right]) < 0
        }

    def window(self, index: int, beside: int, above: int, below: int) -> tuple[int, int]:
        """The first and last gap of column `beside` that a line can reach without crossing another.

        It starts in column `index`, below the rows before `above`, and above the rows from `below` on.
        """
        first, last = 0, len(self.columns[beside])
        for segment in self._gutters[min(index, beside)]:
            own, facing = segment if index < beside else segment[::-1]
            if self.row_of[own] < above:
                first = max(first, self.row_of[facing] + 1)
            elif self.row_of[own] >= below:
                last = min(last, self.row_of[facing])
        return first, last

    def straight_gaps(self, link: Pair) -> Iterator[int]:
        """Where a straight line would pass the columns between its ends."""
        left, right = self.ends(link)
        start, end = self.column_of[left], self.column_of[right]
        fall = self.depth(right) - self.depth(left)
        for index in range(start + 1, end):
            depth = self.depth(left) + fall * (index - start) / (end - start)
            yield round(depth * len(self.columns[index]))

    def free_gaps(self, link: Pair) -> tuple[int, ...] | None:
        """The way nearest to a straight line that crosses nothing, if there is one."""
        left, right = self.ends(link)
        start = self.column_of[left]
        # By the rows that end above it and start below it: the least detour so far, and its gaps.
        ways: dict[Pair, tuple[int, tuple[int, ...]]] = {(self.row_of[left], self.row_of[left] + 1): (0, ())}
        for index, straight in enumerate(self.straight_gaps(link), start):
            reached: dict[Pair, tuple[int, tuple[int, ...]]] = {}
            for rows, (detour, gaps) in sorted(ways.items(), key=lambda way: way[1]):
                first, last = self.window(index, index + 1, *rows)
                for gap in range(first, last + 1):
                    reached.setdefault((gap, gap), (detour + abs(gap - straight), (*gaps, gap)))
            ways = reached
        end = self.column_of[right]
        for rows, (_, gaps) in sorted(ways.items(), key=lambda way: way[1]):
            first, last = self.window(end - 1, end, *rows)
            if first - 1 <= self.row_of[right] <= last:
                return gaps
        return None

    def least_crossing_gaps(self, link: Pair) -> tuple[int, ...]:
        """The way that crosses the fewest lines, and of those the nearest to a straight one."""
        left, right = self.ends(link)
        # By row, a gap being half a row above its slot: the crossings and detour so far, and the gaps.
        ways: dict[float, tuple[int, int, tuple[int, ...]]] = {self.row_of[left]: (0, 0, ())}
        for index, straight in enumerate(self.straight_gaps(link), self.column_of[left]):
            options = [(way, self._crossings_to_each_gap(index, row)) for row, way in ways.items()]
            ways = {}
            for gap in range(len(self.columns[index + 1]) + 1):
                crossings, detour, gaps = min((way[0] + more[gap], *way[1:]) for way, more in options)
                ways[gap - 0.5] = (crossings, detour + abs(gap - straight), (*gaps, gap))
        last, end = self._segment_rows(self.column_of[right] - 1), self.row_of[right]
        return min(
            (crossings + sum((start - row) * (stop - end) < 0 for start, stop in last), detour, gaps)
            for row, (crossings, detour, gaps) in ways.items()
        )[-1]

    def _segment_rows(self, index: int) -> list[Pair]:
        """Where each segment in the gutter on the right of a column starts and stops."""
        return [(self.row_of[start], self.row_of[stop]) for start, stop in self._gutters[index]]

    def _crossings_to_each_gap(self, index: int, row: float) -> list[int]:
        """How many lines one would cross, from this row of a column to each gap of the next."""
        changes = [0] * (len(self.columns[index + 1]) + 1)
        for start, stop in self._segment_rows(index):
            if start < row:
                changes[0] += 1
                changes[stop + 1] -= 1
            elif start > row:
                changes[stop + 1] += 1
        return list(accumulate(changes))

    def draw_if_free(self, link: Pair) -> bool:
        if (gaps := self.free_gaps(link)) is not None:
            self.draw(link, gaps)
        return gaps is not None

    def add_short_lines(self) -> bool:
        """Turn badges into lines, where they cross nothing or only a few lighter lines. Says if any did."""
        weights, before = self.graph.weights, set(self.lines)
        badges = [link for link in weights if link not in before and {*link} <= self.column_of.keys()]
        displaced: dict[int, set[Pair]] = {}
        for loop, system in sorted(filter(self.is_short, badges), key=lambda link: -weights[link]):
            alike = [(twin, system) for twin in self.graph.twins[loop] if twin in self.column_of]
            if len(alike) > 1:
                self.draw_all_or_none([link for link in alike if link not in self.lines])
                continue
            crossed = self.crossed_by((loop, system))
            lost = crossed | displaced.get(loop, set())
            if len(lost) <= _MOST_DISPLACED and self._outweighs((loop, system), crossed):
                displaced[loop] = lost
                self.draw((loop, system))
        # Only now, so that what they leave free does not set off further changes.
        for link in sorted(set().union(*displaced.values())):
            self.erase(link)
        return self.lines.keys() != before

    def _outweighs(self, link: Pair, crossed: set[Pair]) -> bool:
        """No loop gives up its last line, or one that its twins have."""
        weights = self.graph.weights
        if sum(weights[other] for other in crossed) >= weights[link]:
            return False
        kept = [other for other in (link, *self.lines) if other not in crossed] if crossed else []
        return all(
            len(self.graph.twins[loop]) == 1 and any(loop == other for other, _ in kept)
            for loop, _ in crossed
        )

    def draw_all_or_none(self, links: list[Pair]) -> None:
        for done, link in enumerate(links):
            if not self.is_short(link) or self.crossed_by(link):
                for drawn in links[:done]:
                    self.erase(drawn)
                return
            self.draw(link)
