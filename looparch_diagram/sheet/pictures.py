"""Chooses the sheet of a picture. Each is imported when it is needed, so that a small run loads little."""

from collections.abc import Sequence
from typing import Protocol

from looparch_diagram.analysis.view import GroupBy, View
from looparch_diagram.sheet.cards import SystemCard
from looparch_diagram.sheet.headings import Heading
from looparch_diagram.sheet.terms import ViewName


class PictureSheet(Protocol):
    """What the sheets of all pictures have."""

    @property
    def heading(self) -> Heading: ...
    @property
    def systems(self) -> Sequence[SystemCard]: ...


def picture_sheet(
    view: View, name: ViewName, group: GroupBy | None, descriptions: bool | None
) -> PictureSheet:
    if name == "overview":
        from looparch_diagram.sheet.overview import overview_sheet

        return overview_sheet(view, group or "owner")
    if name == "map":
        from looparch_diagram.sheet.map import map_sheet

        return map_sheet(view, group)
    if name == "card":
        from looparch_diagram.sheet.cycle import cycle_sheet

        return cycle_sheet(view)
    from looparch_diagram.sheet.flow import flow_sheet, matrix_sheet

    return matrix_sheet(view) if name == "matrix" else flow_sheet(view, descriptions)
