"""The overview: a card for each group of loops, on either side of the systems that they use."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import ceil

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.arrange.strategy import arrange
from looparch_diagram.layout.parts import legend
from looparch_diagram.layout.parts.groups import GroupCards, line_label
from looparch_diagram.layout.parts.lines import line_shapes, link_hooks
from looparch_diagram.layout.parts.overview_systems import SystemCards
from looparch_diagram.layout.parts.page import legend_entry, page
from looparch_diagram.layout.parts.stack import baseline
from looparch_diagram.layout.route.gutters import Gutter
from looparch_diagram.layout.route.placement import Segment
from looparch_diagram.layout.scene import Block, Group, Scene, Shape, Text
from looparch_diagram.layout.spines import Levels, Spine, arrange_spines, length_of, place_spine
from looparch_diagram.layout.text import width_of
from looparch_diagram.layout.views.flow import Flow
from looparch_diagram.sheet.facts import ROLE_FACTS
from looparch_diagram.sheet.overview import GroupLink, OverviewSheet
from looparch_diagram.sheet.terms import CardKey

# A screen has a second spine for more systems than this.
_MOST_SYSTEMS_IN_A_SPINE = 26
# How many members a card lists. On a screen it is the first of these that fits.
_ROWS, _ROWS_IN_A_PAGE = (24, 16, 12, 10, 8, 6, 5, 4, 3, 2), 12
# Columns of this length leave the names on a screen over 13 pixels high.
_LENGTH_ON_A_SCREEN = 1000


def overview_scene(overview: OverviewSheet, icons: Mapping[str, Icon], fit: theme.Fit) -> Scene:
    if overview.column:
        flow = Flow(overview.column, icons, downwards=False, fit=fit, pinned=None)
        return flow.scene(arrange(flow))
    wanted = 1 if fit == "page" else min(2, ceil(len(overview.systems) / _MOST_SYSTEMS_IN_A_SPINE))
    spines = arrange_spines(overview, max(1, min(wanted, len(overview.groups))))
    is_narrow = fit == "page" or len(spines) > 1
    groups = GroupCards(overview, theme.WIDEST_COMPACT_GROUP if is_narrow else theme.WIDEST_GROUP)
    body = _Body(overview, spines, groups, SystemCards(overview, icons), fit).block()
    return page(overview.heading, body, _legend(overview, spines, body), fit)


class _Body:
    """Sizes every card, and then sets the spines side by side."""

    def __init__(
        self,
        overview: OverviewSheet,
        spines: Sequence[Spine],
        groups: GroupCards,
        systems: SystemCards,
        fit: theme.Fit,
    ) -> None:
        self._spines, self._group_cards, self._system_width = spines, groups, systems.width
        self._system_gap = theme.DENSE_GAP if systems.is_dense else theme.GROUP_GAP
        sides = [lines for spine in spines for lines in spine.lines]
        lined = {link for lines in sides for link in lines}
        of_group, of_system = defaultdict(list), defaultdict(list)
        for link in overview.links:
            if link not in lined:
                of_group[link.group].append(link)
                of_system[link.system].append(link)
        leaving, meeting = Counter(link.group for link in lined), Counter[str]()
        for lines in sides:
            meeting |= Counter(link.system for link in lines)

        self._systems = {
            each.id: systems.system(each, of_system[each.id], meeting[each.id]) for each in overview.systems
        }
        self._length = max(
            length_of(each.systems, _heights(self._systems), self._system_gap) for each in spines
        )
        for rows in [_ROWS_IN_A_PAGE] if fit == "page" else _ROWS:
            self._groups = {
                each.name: groups.group(each, of_group[each.name], rows, leaving[each.name])
                for each in overview.groups
            }
            longest = max(
                length_of(side, _heights(self._groups), theme.GROUP_GAP)
                for each in spines
                for side in each.sides
            )
            if longest <= max(self._length, _LENGTH_ON_A_SCREEN):
                break
        self._length = max(self._length, longest)

    def block(self) -> Block:
        shapes, left = [], 0.0
        for spine in self._spines:
            block = self._spine(spine)
            shapes.append(block.at(left, 0))
            left += block.width + theme.PIECE_GAP
        return Block(Group(tuple(shapes)), left - theme.PIECE_GAP, self._length)

    def _spine(self, spine: Spine) -> Block:
        levels = place_spine(
            spine, _heights(self._groups), _heights(self._systems), self._length, self._system_gap
        )
        lines: list[Shape] = []
        cards: list[Shape] = []
        edge = 0.0
        if spine.sides[0]:
            cards += [self._groups[name].at(0, levels.groups[name]) for name in spine.sides[0]]
            gutter = self._gutter(spine.lines[0], levels, groups_first=True)
            lines.append(gutter.at(self._group_cards.width, 0))
            edge = self._group_cards.width + gutter.width
        cards += [self._systems[key].at(edge, levels.systems[key]) for key in spine.systems]
        edge += self._system_width
        if spine.sides[1]:
            gutter = self._gutter(spine.lines[1], levels, groups_first=False)
            lines.append(gutter.at(edge, 0))
            cards += [
                self._groups[name].at(edge + gutter.width, levels.groups[name]) for name in spine.sides[1]
            ]
            edge += gutter.width + self._group_cards.width
        return Block(Group((*lines, *cards)), edge, self._length)

    def _gutter(self, links: Sequence[GroupLink], levels: Levels, groups_first: bool) -> Block:
        """The lines of one side. Each has its label on a straight stretch beside its group."""
        labels = {link: label for link in links if (label := line_label(link))}
        stretch = ceil(max((label.width for label in labels.values()), default=0))
        segments = {link: (CardKey("loop", link.group), CardKey("system", link.system)) for link in links}
        ports: dict[Segment, tuple[float, float]] = {
            segments[link]: levels.ports[link] if groups_first else levels.ports[link][::-1] for link in links
        }
        gutter = Gutter(ports, curved=False)
        width, shapes = gutter.width + stretch, []
        for link, segment in segments.items():
            leaves, meets = ports[segment]
            route = (0, leaves), gutter.path_parts(segment, stretch if groups_first else 0), (width, meets)
            drawn = line_shapes(route, link.kind, theme.LINK_PENS[link.kind], groups_first, link.assumed)
            if label := labels.get(link):
                inset = theme.ARROW_LENGTH + theme.ROW_GAP
                drawn.append(
                    label.at(inset, leaves) if groups_first else label.at(width - inset - label.width, meets)
                )
            values = link_hooks(link.note, is_badge=False)
            shapes.append(Group(tuple(drawn), hooks=values, title=link.tooltip))
        return Block(Group(tuple(shapes)), width, self._length)


def _heights(blocks: Mapping[str, Block]) -> dict[str, float]:
    return {key: block.height for key, block in blocks.items()}


def _legend(overview: OverviewSheet, spines: Sequence[Spine], body: Block) -> list[Block]:
    lines = {link for spine in spines for side in spine.lines for link in side}
    entries = legend.line_entries([(link.kind, link.assumed) for link in lines])
    if any(link.label() for link in lines):
        sample = Text(0, baseline(0, theme.SMALL_BOLD), "2 of 5", theme.SMALL_BOLD, "ink")
        entries.append(legend_entry([sample], width_of(sample.text, sample.font), "Only some of the group"))
    roles = {
        fact: None for system in overview.systems if overview.is_dense for fact in ROLE_FACTS[system.role]
    }
    return entries + legend.fact_entries((*roles, *overview.legend), body)
