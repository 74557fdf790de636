"""The view that an output has when the user names none: the most detailed one that can be read."""

from looparch_diagram.analysis.view import View
from looparch_diagram.outputs.sheets import pins_followed, sheet_of
from looparch_diagram.renderers import FORMATS, FormatName, content_of
from looparch_diagram.renderers.drawing import Drawing, Style

_MOST_LOOPS_IN_A_FOLDERS_FLOW, _MOST_LOOPS_IN_A_FLOW = 12, 80


def with_default_view(style: Style, name: FormatName, view: View) -> Style:
    """Only here does the kind of input count. With `--view`, a folder draws as its scanned file."""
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
    if content_of(name, style) in ("picture", "mermaid"):
        return style._replace(view="map") if is_organisation or size > _MOST_LOOPS_IN_A_FLOW else style
    return (
        style._replace(view="overview", group="repository") if view.whole.is_repository and is_busy else style
    )
