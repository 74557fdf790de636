"""Chooses the sheet that an output is drawn from. Each is imported when it is needed, to load little."""

from looparch_diagram.analysis.view import View
from looparch_diagram.model.pins import PinnedView, with_form
from looparch_diagram.renderers import Content
from looparch_diagram.renderers.drawing import Style


def sheet_of(view: View, content: Content, style: Style) -> object:
    match content, style.view:
        case "picture", _:
            from looparch_diagram.sheet.pictures import picture_sheet

            return picture_sheet(view, style.view, style.group, style.descriptions)
        case "explorer", _:
            from looparch_diagram.sheet.explorer import explorer_sheet

            return explorer_sheet(view, style.view, style.group, style.descriptions)
        case "table", _:
            from looparch_diagram.sheet.table import table_of

            return table_of(view)
        case "inventory", _:
            from looparch_diagram.sheet.inventory import inventory_of

            return inventory_of(view)
        case "json", _:
            from looparch_diagram.sheet.data import view_data

            return view_data(view)
        case _, "map":
            from looparch_diagram.sheet.map import bare_map_sheet

            return bare_map_sheet(view, style.group)
        case _, "card":
            from looparch_diagram.sheet.cycle import bare_cycle_sheet

            return bare_cycle_sheet(view)
    from looparch_diagram.sheet.diagram import flow_diagram, overview_diagram

    if style.view == "overview":
        return overview_diagram(view, style.group or "owner")
    return flow_diagram(view, style.descriptions)


def pins_followed(view: View, content: Content, style: Style) -> PinnedView | None:
    """The layout file's entry for an output with a flow that we arrange. For a screen, Mermaid does that."""
    is_ours = content == "picture" or (content == "mermaid" and style.fit != "screen")
    follows = content == "explorer" or (is_ours and style.view == "flow")
    return with_form(view.pins, style.form) if follows else None
