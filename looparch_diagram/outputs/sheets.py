"""What an output shows: its view if the user names none, its sheet and its pins."""

from looparch_diagram.analysis.view import View
from looparch_diagram.model.pins import PinnedView, with_form
from looparch_diagram.renderers import FORMATS, Content, FormatName, content_of
from looparch_diagram.renderers.drawing import Drawing, Style

_MOST_LOOPS_IN_A_FOLDERS_FLOW, _MOST_LOOPS_IN_A_FLOW = 12, 80


def with_default_view(style: Style, name: FormatName, view: View) -> Style:
    """The style with the most detailed view that can be read.

    Only here does the kind of input count. With `--view`, a folder draws as its scanned file.
    """
    style, content = _by_size(style, name, view), content_of(name, style)
    if content == "mermaid" and style.view != "map":
        from looparch_diagram.renderers.mermaid import is_refused

        sheet, pinned = sheet_of(view, content, style), pins_followed(view, content, style)
        if is_refused(Drawing(sheet, style, pinned=pinned)):
            return style._replace(view="map", group=None)
    return style


def _by_size(style: Style, name: FormatName, view: View) -> Style:
    offered, size = FORMATS[name].views, len(view.loops)
    if size == 1 and view.loops[0].stands_alone and "card" in offered:
        return style._replace(view="card")
    homes = {loop.repository_id for loop in view.loops}
    # Filters may leave one repository of an organisation, or only what is near one card.
    is_part = bool(view.focus or (view.scope and len(homes - {None}) <= 1))
    is_organisation = len(view.whole.repositories) > 1 and not is_part
    is_repository = view.whole.is_repository and not is_organisation
    is_busy = size > _MOST_LOOPS_IN_A_FOLDERS_FLOW and "overview" in offered
    if is_repository and is_busy:
        return style._replace(view="overview", group="writes")
    if view.pins or style.lines == "all":
        return style
    content = content_of(name, style)
    if is_organisation and content in ("picture", "mermaid", "explorer"):
        return style._replace(view="map")
    if content in ("picture", "mermaid"):
        return style._replace(view="map") if size > _MOST_LOOPS_IN_A_FLOW else style
    if view.whole.is_repository and is_busy:
        return style._replace(view="overview", group="repository")
    return style


def sheet_of(view: View, content: Content, style: Style) -> object:
    """The sheet that an output is drawn from. Each is imported when it is needed, to load little."""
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
