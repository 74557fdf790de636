"""The sheet of the explorer: the sheets of its pictures, and a panel for all that can be selected."""

from collections.abc import Mapping
from typing import NamedTuple

from looparch_diagram.analysis.exposure_words import LIMIT, notes_on, summary_of
from looparch_diagram.analysis.places import Places
from looparch_diagram.analysis.view import GroupBy, View
from looparch_diagram.model.index import key_of
from looparch_diagram.sheet.cards import SystemCard
from looparch_diagram.sheet.explorer.groups import overview_panels
from looparch_diagram.sheet.explorer.panels import CardPanels, Panel
from looparch_diagram.sheet.explorer.ways import exposure_panels, exposures_in
from looparch_diagram.sheet.overview import OverviewSheet
from looparch_diagram.sheet.pictures import PictureSheet, picture_sheet
from looparch_diagram.sheet.terms import ViewName

_VIEW_ORDER: tuple[ViewName, ...] = ("card", "overview", "flow", "matrix")
_MOST_LOOPS_WITHOUT_OVERVIEW = 12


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


def explorer_sheet(
    view: View, first: ViewName, group: GroupBy | None, descriptions: bool | None
) -> ExplorerSheet:
    """`first` is the view that the page opens with."""
    view, whole = view.by_id(), view.whole
    offered = {first, "flow", "matrix"} if view.systems else {first}
    if first != "overview" and len(view.loops) > _MOST_LOOPS_WITHOUT_OVERVIEW and view.systems:
        offered.add("overview")
        group = "owner" if any(loop.owner for loop in view.loops) else "writes"
    pictures = {
        name: picture_sheet(view, name, group, descriptions) for name in _VIEW_ORDER if name in offered
    }
    cards = CardPanels(view)
    panels = [*map(cards.loop, view.loops), *map(cards.system, view.systems)]
    if isinstance(overview := pictures.get("overview"), OverviewSheet):
        panels += overview_panels(overview, view.loops, cards.name)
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
