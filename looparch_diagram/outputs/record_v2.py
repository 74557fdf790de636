"""What a version 2 fingerprint digests: for each content and view, the facts that it shows and no others.

Users have stored these digests, so a key keeps its name and meaning. To show a new fact, add a key whose
value is empty or false unless the input uses it. Record values as they were written, never our wording of
them, which a release may improve. tests/test_fingerprint_fields.py compares each record with what is drawn.
"""

from collections.abc import Callable, Iterable, Mapping

from looparch_diagram.analysis.selection import Selection
from looparch_diagram.analysis.steps import only_loop
from looparch_diagram.analysis.view import View
from looparch_diagram.layout.theme import ThemeName
from looparch_diagram.model.address import web_address
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.index import CardKey
from looparch_diagram.model.loop import Loop, links_of
from looparch_diagram.model.system import System
from looparch_diagram.outputs import loop_records as facts
from looparch_diagram.outputs.digest import Record, pruned
from looparch_diagram.renderers import FORMATS, Content, FormatName, content_of
from looparch_diagram.renderers.drawing import Drawing, Style

# The options that change each content and view.
_OPTIONS = {
    ("picture", "flow"): ("view", "theme", "icons", "direction", "descriptions", "lines", "fit"),
    ("picture", "overview"): ("view", "theme", "icons", "direction", "lines", "fit", "group"),
    ("picture", "matrix"): ("view", "theme", "icons"),
    ("picture", "card"): ("view", "theme", "icons"),
    ("mermaid", "flow"): ("view", "direction", "descriptions", "fit"),
    ("mermaid", "overview"): ("view", "direction", "fit", "group"),
    ("mermaid", "card"): ("view", "direction"),
    ("dot", "flow"): ("theme", "direction", "descriptions"),
}
_EXPLORER_OPTIONS = _OPTIONS["picture", "flow"]


def model_record(name: FormatName, drawing: Drawing) -> Record:
    return pruned(_RECORDS[content_of(name, drawing.style)](drawing))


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
    if FORMATS[name].content == "picture":
        relevant |= {"renderer", "theme"}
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
        "picture": ("light", style.theme) if style.renderer == "mermaid" else (style.theme,),
        "dot": (style.theme,),
        "mermaid": ("light",),
        "explorer": ("light", "dark"),
    }
    shown = themes.get(FORMATS[name].content, ())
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
        systems += _linked_systems(drawing.view.whole, [only_loop(drawing.view)])
    return pruned(
        {system.id: drawing.icons[system.id].digest for system in systems if system.id in drawing.icons}
    )


def _is_card_only(name: FormatName, drawing: Drawing) -> bool:
    """Whether it shows one loop, however the filters led to it."""
    return drawing.style.view == "card" and FORMATS[name].content in ("picture", "mermaid")


def _picture(drawing: Drawing) -> Record:
    views = {"flow": _flow, "matrix": _matrix, "card": _card, "overview": _flow}
    return views[drawing.style.view](drawing) | {"description": drawing.view.whole.description}


def _mermaid(drawing: Drawing) -> Record:
    return _steps(drawing.view) if drawing.style.view == "card" else _flow(drawing)


def _matrix(drawing: Drawing) -> Record:
    """The cards and links, which the flow view shows too."""
    view = drawing.view
    return {
        "name": view.whole.name,
        "scope": _scope(view),
        "systems": {system.id: [system.name, system.role] for system in view.systems},
        "loops": {loop.id: facts.heading(loop) for loop in view.loops},
        "links": sorted([link.loop, link.system, link.kind] for link in view.links),
        "icons": _icon_choices(drawing, view.systems),
    }


def _flow(drawing: Drawing) -> Record:
    view = drawing.view
    record = _matrix(drawing) | {"safeguards": {loop.id: facts.safeguards(loop) for loop in view.loops}}
    if drawing.descriptions:
        record["system descriptions"] = {system.id: system.description for system in view.systems}
        record["loop descriptions"] = {loop.id: loop.description for loop in view.loops}
    return record


def _steps(view: View) -> Record:
    """One loop's cycle, as Mermaid shows it."""
    loop = only_loop(view)
    return {
        "name": view.whole.name,
        "loop": [loop.id, loop.name],
        "steps": facts.steps(loop),
        "stage": facts.stage(loop),
        "children": facts.children(loop),
        "links": sorted([link.system, link.kind] for link in links_of(loop)),
        "systems": {system.id: system.name for system in _linked_systems(view.whole, [loop])},
    }


def _card(drawing: Drawing) -> Record:
    whole, loop = drawing.view.whole, only_loop(drawing.view)
    return _steps(drawing.view) | {
        "about": facts.about(loop),
        "input": ("contract" if loop.attached_contract else "blueprint")
        if loop.stands_alone
        else "architecture",
        "has other loops": len(whole.loops) > 1,
        "icons": _icon_choices(drawing, _linked_systems(whole, [loop])),
    }


def _table(drawing: Drawing) -> Record:
    view = drawing.view
    names = {system.id: system.name for system in _linked_systems(view.whole, view.loops)}
    rows = [
        facts.heading(loop)
        | {
            "observes": [names[system] for system in loop.observe],
            "acts on": [names[system] for system in loop.act],
            "safeguards": facts.safeguards(loop),
            "steps": loop.is_lone_blueprint and facts.steps(loop),
        }
        for loop in view.loops
    ]
    return {"rows": rows, "scope": _scope(view)}


def _json(drawing: Drawing) -> Record:
    view = drawing.view
    return {
        "architecture": {"id": view.whole.id, "name": view.whole.name, "description": view.whole.description},
        "scope": _scope(view),
        "systems": [
            {"id": system.id, "name": system.name, "role": system.role, "icon": system.icon}
            | _details(system)
            for system in view.systems
        ],
        "loops": [facts.data(loop) for loop in view.loops],
    }


def _explorer(drawing: Drawing) -> Record:
    view, whole = drawing.view, drawing.view.whole
    shown = {system.id for system in view.systems}
    cards = [
        *(CardKey("system", system) for system in shown),
        *(CardKey("loop", loop.id) for loop in view.loops),
    ]
    return {
        "id": whole.id,
        "description": whole.description,
        "flow": _flow(drawing),
        "card": drawing.style.view == "card" and _card(drawing),
        "systems": {system.id: _details(system) for system in view.systems},
        "loops": {loop.id: facts.panel(loop) for loop in view.loops},
        # A panel also names its card's neighbours outside the view, and the filters offer their tags.
        "linked systems": {
            system.id: [system.name, sorted(system.tags)] for system in _linked_systems(whole, view.loops)
        },
        "linked loops": [
            [loop.name, links]
            for loop in sorted(whole.loops, key=lambda loop: loop.id)
            if (links := sorted([link.system, link.kind] for link in links_of(loop) if link.system in shown))
        ],
        "warnings": {
            str(card): sorted(found.rule for found in whole.warnings.get(card, ())) for card in cards
        },
    }


_RECORDS: Mapping[Content, Callable[[Drawing], Record]] = {
    "picture": _picture,
    "mermaid": _mermaid,
    "dot": _flow,
    "table": _table,
    "json": _json,
    "explorer": _explorer,
}


def _scope(view: View) -> Record:
    """What the subtitle of a filtered view says, beyond the filters themselves."""
    if not view.scope:
        return {}
    return {
        "focus": view.focus_name,
        "counts": [len(view.loops), len(view.systems), len(view.links)],
        "leaves out": view.leaves_out,
    }


def _details(system: System) -> Record:
    return {
        "description": system.description,
        "url": system.url,
        "repository": system.repository,
        "connector": system.connector,
        "tags": system.tags,
    }


def _icon_choices(drawing: Drawing, systems: Iterable[System]) -> Record:
    """What chooses each icon besides the system's id and name. A check fetches nothing, so a host counts."""
    choices: Record = {}
    for system in systems:
        icon = drawing.icons.get(system.id)
        if icon is None or (system.icon and icon.digest):
            continue  # `icons_record` has the file, whatever it is called.
        if system.icon:
            choices[system.id] = {"icon": system.icon}
        else:
            addresses = (web_address(written) for written in (system.url, system.repository) if written)
            host = next(([address.hostname, address.port] for address in addresses if address), None)
            choices[system.id] = {"host": host, "connector": icon.mark and system.connector}
    return choices


def _linked_systems(whole: Architecture, loops: Iterable[Loop]) -> tuple[System, ...]:
    linked = {system for loop in loops for system in loop.observe + loop.act}
    return tuple(system for system in whole.systems if system.id in linked)
