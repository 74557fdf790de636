"""The sheet of the explorer: the sheets of its pictures, and a panel for all that can be selected."""

from collections.abc import Mapping
from typing import NamedTuple

from looparch_diagram.analysis.exposure_words import LIMIT, notes_on, summary_of
from looparch_diagram.analysis.places import Places
from looparch_diagram.analysis.view import GroupBy, View
from looparch_diagram.model.index import key_of
from looparch_diagram.sheet.cards import SystemCard
from looparch_diagram.sheet.explorer.groups import merged_panel, overview_panels
from looparch_diagram.sheet.explorer.map_panels import map_panels
from looparch_diagram.sheet.explorer.panels import CardPanels, Panel
from looparch_diagram.sheet.explorer.ways import exposure_panels, exposures_in
from looparch_diagram.sheet.map import MapSheet, usual_grouping
from looparch_diagram.sheet.overview import OverviewSheet
from looparch_diagram.sheet.pictures import PictureSheet, picture_sheet
from looparch_diagram.sheet.terms import ViewName

_VIEW_ORDER: tuple[ViewName, ...] = ("card", "map", "overview", "flow", "matrix")
_MOST_LOOPS_WITHOUT_OVERVIEW, _MOST_LOOPS_WITHOUT_MAP = 12, 80


class ExplorerSheet(NamedTuple):
    id: str
    title: str
    # In the order of their buttons.
    pictures: Mapping[ViewName, PictureSheet]
    panels: list[Panel]
    warning_count: int
    exposure_count: int
    # What stands above the list of exposures, and below it.
    exposure_summary: str
    exposure_notes: list[str]
    # The place and the reason of what could not be read.
    unread: list[tuple[str, str]]

    @property
    def systems(self) -> list[SystemCard]:
        return [system for picture in self.pictures.values() for system in picture.systems]


def _offered(view: View, first: ViewName, group: GroupBy | None) -> list[tuple[ViewName, GroupBy | None]]:
    """The views that the page has, each with its grouping. The user's is for the first."""
    size, usual = len(view.loops), usual_grouping(view)
    wanted: dict[ViewName, bool] = {
        "map": usual == "repository" or size > _MOST_LOOPS_WITHOUT_MAP,
        "overview": size > _MOST_LOOPS_WITHOUT_OVERVIEW,
        "flow": True,
        "matrix": True,
    }
    names = (name for name in _VIEW_ORDER if name == first or (view.systems and wanted.get(name)))
    return [(name, group if name == first else usual) for name in names]


def explorer_sheet(
    view: View, first: ViewName, group: GroupBy | None, descriptions: bool | None
) -> ExplorerSheet:
    """`first` is the view that the page opens with."""
    view, whole = view.by_id(), view.whole
    pictures = {
        name: picture_sheet(view, name, by, descriptions) for name, by in _offered(view, first, group)
    }
    cards = CardPanels(view)
    panels = [*map(cards.loop, view.loops), *map(cards.system, view.systems)]
    if isinstance(overview := pictures.get("overview"), OverviewSheet):
        panels += overview_panels(overview, view.loops, cards.name)
    if isinstance(chart := pictures.get("map"), MapSheet):
        merged = (merged_panel(card, view.loops, cards.name) for card in chart.systems if card.parts)
        # A card that both views have is one thing, with one panel.
        taken = {panel.key for panel in panels}
        panels += (panel for panel in (*map_panels(chart, cards.name), *merged) if panel.key not in taken)
    exposures = exposures_in(view)
    ways = list(exposure_panels(view, cards, exposures))
    summary = summary_of(exposures, whole)
    if view.leaves_out:
        summary = f"Through the loops shown: {summary}"
    if len(ways) < len(exposures):
        summary += f" Only {len(ways):,} are here: `looparch exposure` lists all."
    keys = (*map(key_of, view.loops), *map(key_of, view.systems))
    warnings = {finding for key in keys for finding in whole.warnings.get(key, ())}
    places = Places(whole)
    return ExplorerSheet(
        whole.id,
        whole.name,
        pictures,
        panels + ways,
        warning_count=len(warnings),
        exposure_count=len(exposures),
        exposure_summary=summary if exposures else "",
        exposure_notes=[*notes_on(whole), LIMIT] if exposures else [],
        unread=[
            (places.in_repository(each.repository_id, each.source), each.reason) for each in whole.unread
        ],
    )
