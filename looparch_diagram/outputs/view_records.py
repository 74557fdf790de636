"""The model as each content and view shows it, for version 2 fingerprints, by the rules of record_v2.py."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping

from looparch_diagram.analysis.steps import only_loop
from looparch_diagram.analysis.view import GroupBy, View
from looparch_diagram.model.address import repository_key, web_address
from looparch_diagram.model.architecture import Architecture
from looparch_diagram.model.index import CardKey, key_of
from looparch_diagram.model.loop import Loop, links_of
from looparch_diagram.model.pins import Form, with_form
from looparch_diagram.model.policy import names_somebody
from looparch_diagram.model.system import System
from looparch_diagram.outputs import loop_records as facts
from looparch_diagram.outputs.digest import Record
from looparch_diagram.renderers import Content
from looparch_diagram.renderers.drawing import Drawing, Style


def is_arranged_by_us(style: Style) -> bool:
    """Whether Mermaid is handed our columns. For a screen it lays out the flow by itself."""
    return style.view == "overview" or (style.view == "flow" and style.fit != "screen")


def _picture(drawing: Drawing) -> Record:
    views = {"flow": _flow_picture, "matrix": _matrix, "card": _card, "overview": _overview_picture}
    return views[drawing.style.view](drawing) | {"description": drawing.view.whole.description}


def _mermaid(drawing: Drawing) -> Record:
    if drawing.style.view == "card":
        return _steps(drawing.view)
    is_pinnable = drawing.style.view == "flow" and is_arranged_by_us(drawing.style)
    return _nodes(drawing) | {"pins": is_pinnable and _pins(drawing)}


def _nodes(drawing: Drawing) -> Record:
    """What Mermaid and DOT show, which have no tooltips."""
    if drawing.style.view == "overview":
        return _overview_nodes(drawing)
    unknown = {loop.id: bool(loop.unknown) for loop in drawing.view.loops}
    return _flow(drawing) | {"is partly unknown": unknown}


def _heading_and_systems(drawing: Drawing) -> Record:
    view = drawing.view
    return {
        "name": view.whole.name,
        "scope": _scope(view),
        "systems": {system.id: [system.name, system.role] for system in view.systems},
        "flags": {system.id: system_flags(system) for system in view.systems},
        "icons": _icon_choices(drawing, view.systems),
    }


def _cards_and_links(drawing: Drawing) -> Record:
    """What the matrix and the flow both show."""
    view = drawing.view
    return _heading_and_systems(drawing) | {
        "loops": {loop.id: facts.heading(loop) for loop in view.loops},
        "links": sorted([link.loop, link.system, link.kind] for link in view.links),
        "assumed": _link_facts(view, "assumed"),
    }


def _matrix(drawing: Drawing) -> Record:
    marks = {loop.id: [loop.started_by == "anyone", loop.approval] for loop in drawing.view.loops}
    return _cards_and_links(drawing) | _tooltips(drawing.view) | {"marks": marks}


def _flow(drawing: Drawing) -> Record:
    view = drawing.view
    record = _cards_and_links(drawing) | {
        "safeguards": {loop.id: facts.safeguards(loop) for loop in view.loops},
        "control": {loop.id: facts.control(loop) for loop in view.loops},
    }
    if drawing.descriptions:
        record["system descriptions"] = {system.id: system.description for system in view.systems}
        record["loop descriptions"] = {loop.id: loop.description for loop in view.loops}
    return record


def _flow_picture(drawing: Drawing) -> Record:
    owners = {system.id: system.owner for system in drawing.view.systems}
    return _flow(drawing) | _tooltips(drawing.view) | {"system owners": owners, "pins": _pins(drawing)}


def _tooltips(view: View) -> Record:
    return {"unknown": {loop.id: loop.unknown for loop in view.loops}, "how": _link_facts(view, "how")}


def _link_facts(view: View, name: str) -> Record:
    shown = {system.id for system in view.systems}
    return {loop.id: facts.link_facts(loop, [name], shown) for loop in view.loops}


def _pins(drawing: Drawing) -> Record:
    """The layout file's entry for this view, without the ids that are gone, which are passed over."""
    view, style = drawing.view, drawing.style
    pinned = with_form(view.pins, Form.of(style.fit, style.direction, style.lines))
    if pinned is None:
        return {}
    shown, linked = _keys(view), {(link.loop, link.system) for link in view.links}
    columns = ([str(card) for card in column if card in shown] for column in pinned.columns)
    return {
        "columns": [column for column in columns if column],
        "lines": {
            loop: sorted(system for system in systems if (loop, system) in linked)
            for loop, systems in pinned.lines.items()
        },
    }


def _overview(drawing: Drawing, member: Callable[[Loop], Record]) -> Record:
    """What the groups follow from. Their names, and which are folded away, are a release's to choose."""
    view, links = drawing.view.by_id(), defaultdict(list)
    shown = {system.id for system in view.systems}
    for link in sorted(view.links):
        links[link.loop].append([link.system, link.kind])
    members = [
        member(loop)
        | {
            "name": loop.name,
            "group": _grouping_fact(loop, drawing.group),
            "links": links[loop.id],
            "assumed": facts.link_facts(loop, ["assumed"], shown),
        }
        for loop in view.loops
    ]
    shared = drawing.group == "repository" and _shared_repositories(view)
    return _heading_and_systems(drawing) | {"members": members, "shared repositories": shared}


def _grouping_fact(loop: Loop, by: GroupBy) -> str | None:
    if by != "repository":
        return loop.owner if by == "owner" else None
    if loop.repository:
        return repository_key(loop.repository)
    # With no address, a workflow's repository is told from its id.
    return loop.id if (loop.source or "").startswith(".github/workflows/") else None


def _shared_repositories(view: View) -> Record:
    keys = {system.id: repository_key(system.repository) for system in view.systems if system.repository}
    uses = Counter(keys.values())
    return {system: key for system, key in keys.items() if uses[key] > 1}


def _overview_picture(drawing: Drawing) -> Record:
    def member(loop: Loop) -> Record:
        return facts.control(loop) | {"id": loop.id, "when": facts.when(loop), "unknown": loop.unknown}

    return _overview(drawing, member)


def _overview_nodes(drawing: Drawing) -> Record:
    def member(loop: Loop) -> Record:
        when = facts.when(loop)
        return {
            "triggers": [trigger | {"only": None} for trigger in when["triggers"]],
            "contract": when.get("contract"),
            "anyone can start it": loop.started_by == "anyone",
            "has approval": names_somebody(loop.approval),
        }

    return _overview(drawing, member)


def _steps(view: View) -> Record:
    """One loop's cycle, as Mermaid shows it."""
    loop = only_loop(view)
    return {
        "name": view.whole.name,
        "loop": [loop.id, loop.name],
        "steps": facts.steps(loop),
        "stage": facts.stage(loop),
        "link facts": facts.link_facts(loop, ("how", "assumed")),
        "children": facts.children(loop),
        "links": sorted([link.system, link.kind] for link in links_of(loop)),
        "systems": {system.id: system.name for system in linked_systems(view.whole, [loop])},
    }


def _card(drawing: Drawing) -> Record:
    whole, loop = drawing.view.whole, only_loop(drawing.view)
    return _steps(drawing.view) | {
        "about": facts.about(loop),
        "flags": {system.id: system_flags(system) for system in linked_systems(whole, [loop])},
        "input": _kind_of_input(loop),
        "has other loops": len(whole.loops) > 1,
        "icons": _icon_choices(drawing, linked_systems(whole, [loop])),
    }


def _kind_of_input(loop: Loop) -> str:
    if not loop.stands_alone:
        return "architecture"
    return "contract" if loop.attached_contract else "blueprint"


def _table(drawing: Drawing) -> Record:
    view = drawing.view
    systems = {system.id: system for system in linked_systems(view.whole, view.loops)}
    rows = [
        facts.heading(loop)
        | {
            "links": [
                {"kind": access.kind, "name": systems[access.system].name, "assumed": access.assumed}
                | {"how": access.kind == "act" and access.how}
                | system_flags(systems[access.system])
                for access in loop.links
            ],
            "started by": loop.started_by,
            "approval": loop.approval,
            "tags": loop.tags,
            "source": loop.source,
            "unknown": loop.unknown,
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
    starters = {trigger.system for loop in view.loops for trigger in loop.triggers}
    return {
        "id": whole.id,
        "description": whole.description,
        "flow": _flow_picture(drawing),
        "overview": drawing.style.view == "overview" and _overview_picture(drawing),
        "card": drawing.style.view == "card" and _card(drawing),
        "systems": {system.id: _details(system) for system in view.systems},
        "loops": {loop.id: facts.panel(loop) for loop in view.loops},
        # A panel also names its card's neighbours outside the view, and the filters offer their tags.
        "linked systems": {
            system.id: [system.name, sorted(system.tags), system_flags(system)]
            for system in linked_systems(whole, view.loops)
        },
        "starting systems": {system.id: system.name for system in whole.systems if system.id in starters},
        "linked loops": [
            [loop.name, links, _evidence(loop, shown)]
            for loop in sorted(whole.loops, key=lambda loop: loop.id)
            if (links := sorted([link.system, link.kind] for link in links_of(loop) if link.system in shown))
        ],
        "warnings": {
            str(card): sorted(found.rule for found in whole.warnings.get(card, ())) for card in _keys(view)
        },
    }


RECORDS: Mapping[Content, Callable[[Drawing], Record]] = {
    "picture": _picture,
    "mermaid": _mermaid,
    "dot": _nodes,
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


def _keys(view: View) -> set[CardKey]:
    return {*map(key_of, view.systems), *map(key_of, view.loops)}


def _evidence(loop: Loop, systems: set[str]) -> Record:
    """What the panels of these systems say of the loop's links. A source leads into its repository."""
    has_sources = any(access.source for access in loop.link_details if access.system in systems)
    links = facts.link_facts(loop, ("how", "source", "assumed"), systems)
    return {"links": links, "repository": has_sources and loop.repository}


def system_flags(system: System) -> Record:
    return {"sensitive": system.sensitive, "untrusted": system.untrusted}


def _details(system: System) -> Record:
    return system_flags(system) | {
        "owner": system.owner,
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


def linked_systems(whole: Architecture, loops: Iterable[Loop]) -> tuple[System, ...]:
    linked = {system for loop in loops for system in loop.observe + loop.act}
    return tuple(system for system in whole.systems if system.id in linked)
