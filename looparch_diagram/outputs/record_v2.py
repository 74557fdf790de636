"""What a version 2 fingerprint digests: for each content and view, the facts that it shows and no others.

Users have stored these digests, so a key keeps its name and meaning. To show a new fact, add a key whose
value is empty or false unless the input uses it. Record values as they were written, never our wording of
them, which a release may improve. tests/test_fingerprint_fields.py compares each record with what is drawn.
"""

from looparch_diagram.analysis.selection import Selection
from looparch_diagram.analysis.steps import only_loop
from looparch_diagram.analysis.view import View
from looparch_diagram.layout.theme import ThemeName
from looparch_diagram.outputs.digest import Record, pruned
from looparch_diagram.outputs.view_records import RECORDS, is_arranged_by_us, linked_systems
from looparch_diagram.renderers import FORMATS, Content, FormatName, content_of
from looparch_diagram.renderers.drawing import Drawing, Style

# The options that change each content and view.
_OPTIONS = {
    ("picture", "flow"): ("view", "theme", "icons", "direction", "descriptions", "lines", "fit"),
    ("picture", "overview"): ("view", "theme", "icons", "fit", "group"),
    ("picture", "matrix"): ("view", "theme", "icons", "fit"),
    ("picture", "card"): ("view", "theme", "icons", "fit"),
    ("mermaid", "flow"): ("view", "direction", "descriptions", "fit"),
    ("mermaid", "overview"): ("view", "direction", "group"),
    ("mermaid", "card"): ("view", "direction"),
    ("dot", "flow"): ("theme", "direction", "descriptions"),
    ("dot", "overview"): ("view", "theme", "direction", "group"),
}
_EXPLORER_OPTIONS = _OPTIONS["picture", "flow"]


def model_record(name: FormatName, drawing: Drawing) -> Record:
    return pruned(RECORDS[content_of(name, drawing.style)](drawing))


def options_record(name: FormatName, drawing: Drawing, selection: Selection) -> Record:
    """The options that change this output, unless they have the value that stands for "not given"."""
    style, content = drawing.style, content_of(name, drawing.style)
    # A new option's second value is whatever draws as releases did before it, even if its default is another.
    values_and_usual = {
        "view": (style.view, "flow"),
        "lines": (style.lines, "auto"),
        "direction": (style.direction, "LR"),
        "theme": (style.theme, "light"),
        "descriptions": (style.descriptions, None),
        "renderer": (style.renderer, "graphviz"),
        "scale": (style.scale, 2.0),
        "icons": (style.icons, True),
        "fit": (style.fit, "screen"),
        "group": (drawing.group, "owner"),
    }
    relevant = set(_EXPLORER_OPTIONS if content == "explorer" else _OPTIONS.get((content, style.view), ()))
    if content == "mermaid" and is_arranged_by_us(style):
        relevant.add("lines")
    if content == "explorer" and style.view == "overview":
        relevant.add("group")
    if FORMATS[name].content == "picture":
        relevant |= {"renderer", "theme"}
    if FORMATS[name].content == "picture" and style.fit == "slide":
        relevant.add("fit")
    if FORMATS[name].has_pixels:
        relevant.add("scale")
    # In a list, `False` is a value and not an absence.
    chosen = {
        key: [value] for key, (value, usual) in values_and_usual.items() if key in relevant and value != usual
    }
    filters = {} if _is_card_only(name, drawing) else filters_record(drawing.view, selection)
    return pruned({"format": name, **chosen, **filters, "palette": palette_record(name, style)})


def palette_record(name: FormatName, style: Style) -> Record:
    """The company's colours, in the themes that the output has."""
    themes: dict[Content, tuple[ThemeName, ...]] = {
        "picture": (style.theme,),
        "dot": (style.theme,),
        "mermaid": ("light", "dark"),
        "explorer": ("light", "dark"),
    }
    shown = themes.get(content_of(name, style), ())
    return {theme: dict(colours) for theme, colours in style.palette.items() if theme in shown}


def filters_record(view: View, selection: Selection) -> Record:
    return {
        "focus": view.focus and str(view.focus),
        "depth": [selection.depth] if selection.depth != 1 else None,
        "owner": selection.owners,
        "tag": selection.tags,
    }


def icons_record(name: FormatName, drawing: Drawing) -> Record:
    """The files behind the icons that are drawn. A bundled mark has none, so an upgrade may redraw it."""
    systems = drawing.view.systems if not _is_card_only(name, drawing) else ()
    if drawing.style.view == "card":
        systems += linked_systems(drawing.view.whole, [only_loop(drawing.view)])
    return pruned(
        {system.id: drawing.icons[system.id].digest for system in systems if system.id in drawing.icons}
    )


def _is_card_only(name: FormatName, drawing: Drawing) -> bool:
    """Whether it shows one loop, however the filters led to it."""
    return drawing.style.view == "card" and FORMATS[name].content in ("picture", "mermaid")
