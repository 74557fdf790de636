"""The sheet of the explorer: the sheets of its pictures, and a panel for all that can be selected."""

from collections.abc import Mapping
from typing import NamedTuple

from looparch_diagram.analysis.exposure import exposures_of
from looparch_diagram.analysis.view import GroupBy, View
from looparch_diagram.model.index import key_of
from looparch_diagram.sheet.cards import SystemCard
from looparch_diagram.sheet.explorer.groups import overview_panels
from looparch_diagram.sheet.explorer.panels import Panel, card_panels
from looparch_diagram.sheet.explorer.ways import exposure_panels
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
    # How many of the exposures have a panel.
    way_count: int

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
    panels = card_panels(view)
    if isinstance(overview := pictures.get("overview"), OverviewSheet):
        panels += overview_panels(overview, view.loops)
    # A way may pass through what a filtered view leaves out.
    exposures = [] if view.leaves_out else exposures_of(whole)
    ways = list(exposure_panels(view, exposures))
    keys = (*map(key_of, view.loops), *map(key_of, view.systems))
    warnings = {finding for key in keys for finding in whole.warnings.get(key, ())}
    return ExplorerSheet(
        whole.id, whole.name, pictures, panels + ways, len(warnings), len(exposures), len(ways)
    )
