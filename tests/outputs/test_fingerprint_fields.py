"""An output goes stale when what it shows changes, and only then: each field is edited in turn.

A new field of the model is edited with no change here, unless it needs a special value. If that fails,
give it a key in outputs/record_v2.py and outputs/record_v1.py.
"""

import shutil
from dataclasses import fields, replace
from pathlib import Path

import pytest
from support import ROOT, SAMPLES, write

import looparch_diagram as looparch
from looparch_diagram.errors import Finding
from looparch_diagram.files import STANDARD_STREAM
from looparch_diagram.icons.icon import IconOptions
from looparch_diagram.model.blueprint import COMPLETENESS, STAGE, Prose
from looparch_diagram.model.loop import Access, Limits
from looparch_diagram.model.trigger import Trigger
from looparch_diagram.outputs.builder import OutputBuilder
from looparch_diagram.outputs.plan import plan
from looparch_diagram.outputs.request import Request

COMPANY = """\
id: demo
description: Two teams.
systems:
  - id: notes
    description: Text
    url: https://notes.example/a
    repository: https://git.example/a
    tags: [a, b]
  - {id: queue, connector: tracker}
  - {id: accounts, description: Money}
  - {id: vault}
loops:
  - id: triage
    description: Files tickets.
    owner: sre
    trigger: ["0 6 * * *", push]
    observe: [notes, queue]
    act: [queue]
    prompt: File tickets.
    model: opus
    tools: [Read, Grep]
    contract: contract.json
    blueprint: ship-releases.blueprint.md
  - {id: audit, owner: finance, observe: [accounts, notes], act: [vault], prompt: Count.}
"""
WHOLE_OUTPUTS = [
    "svg",
    "svg descriptions=",
    "svg view=matrix",
    "svg view=card focus=triage",
    "svg owner=sre",
    "svg fit=page",
    "svg view=overview",
    "svg group=writes",
    "svg group=repository",
    "mermaid",
    "mermaid fit=page",
    "mermaid view=overview",
    "mermaid focus=notes",
    "mermaid view=card focus=triage",
    "dot owner=sre",
    "dot group=writes",
    "json",
    "json owner=sre",
    "table",
    "table focus=queue",
    "html owner=sre",
    "html group=repository",
    "html view=card focus=triage",
]
LONE_OUTPUTS = ["svg", "svg view=flow", "mermaid", "json", "table", "html"]

# Values that must be of a certain form, by the field's name.
SPECIAL_VALUES = {
    "triggers": (Trigger(type="schedule", value="0 7 * * *"),),
    "trigger": "goal",
    "icon": "github",
    "limits": Limits(minutes=5),
    "raises": (),
    "system": "accounts",
    "started_by": "anyone",
    "connector": "gitlab",
    "read_only": frozenset({"tracker"}),
}
# Other edits cover these: they tie the model together, hold its parts, or are inferred.
STRUCTURE = {"id", "role", "observe", "act", "systems", "loops", "attached_contract", "attached_blueprint"}
STRUCTURE |= {"folder", "warnings", "stands_alone", "link_details", "pins", "policy", "is_repository"}


def other_value(name, value):
    if name in SPECIAL_VALUES:
        return SPECIAL_VALUES[name]
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value + 1
    if isinstance(value, tuple):
        return (*value, "more")
    return f"{value or ''}more"


def field_edits(part, skipped=STRUCTURE):
    for name in (field.name for field in fields(part) if field.name not in skipped):
        value = getattr(part, name)
        yield name, replace(part, **{name: other_value(name, value)})
        if isinstance(value, tuple) and len(value) > 1:
            yield f"order of {name}", replace(part, **{name: value[::-1]})


def prose_edits(part):
    terms = {COMPLETENESS: "reviewable", STAGE: "report-only"}
    for label, prose in part.fields.items():
        yield label, replace(part, fields={**part.fields, label: Prose(f"{prose.text} (more)")})
        if label in terms:
            yield f"term of {label}", replace(part, fields={**part.fields, label: Prose(terms[label])})


def blueprint_edits(blueprint):
    yield from prose_edits(blueprint)
    yield "title", replace(blueprint, title="Other")
    yield "envelopes", replace(blueprint, envelopes=(Prose("Other"),))
    yield "card's title", replace(blueprint, card=replace(blueprint.card, title="Other"))
    for name, card in prose_edits(blueprint.card):
        yield f"card's {name}", replace(blueprint, card=card)
    child = blueprint.children[0]
    for name, card in [*prose_edits(child), ("title", replace(child, title="Other"))]:
        yield f"child's {name}", replace(blueprint, children=(card, *blueprint.children[1:]))


def attachment_edits(loop):
    if loop.attached_contract:
        for name, contract in field_edits(loop.attached_contract, skipped=()):
            yield f"contract's {name}", replace(loop, attached_contract=contract)
    if loop.attached_blueprint:
        for name, blueprint in blueprint_edits(loop.attached_blueprint):
            yield f"blueprint's {name}", replace(loop, attached_blueprint=blueprint)


def detail_edits(loop):
    """Each fact of a link, of a trigger and of the limits, on its own."""
    for kind, system in (("observe", "notes"), ("act", loop.act[0])):
        for name, access in field_edits(Access(system=system, kind=kind), {"system", "kind"}):
            if (kind, name) != ("observe", "raises"):
                yield f"{name} of {kind}", replace(loop, link_details=(access,))
    first, *others = loop.triggers
    if first.type == "schedule":
        for name, trigger in field_edits(first, {"type", "value"}):
            yield f"trigger's {name}", replace(loop, triggers=(trigger, *others))
    for field in fields(Limits):
        yield f"limit of {field.name}", replace(loop, limits=Limits(**{field.name: 7}))
    yield "members", replace(loop, started_by="members")


def with_card(whole, old, new):
    return replace(
        whole,
        systems=tuple(new if system == old else system for system in whole.systems),
        loops=tuple(new if loop == old else loop for loop in whole.loops),
    )


def company_edits(whole):
    notes, _, accounts, _ = whole.systems
    triage, audit = whole.loops
    yield from field_edits(whole)
    for card in (notes, accounts, triage, audit):
        for name, edited in field_edits(card, STRUCTURE | {"owner"}):
            yield f"{name} of {card.id}", with_card(whole, card, edited)
    for name, edited in attachment_edits(triage):
        yield name, with_card(whole, triage, edited)
    for card in (triage, audit):
        for name, edited in detail_edits(card):
            yield f"{name} of {card.id}", with_card(whole, card, edited)
    yield "owner of notes", with_card(whole, notes, replace(notes, owner="sre"))
    yield "a shared repository", with_card(whole, accounts, replace(accounts, repository=notes.repository))
    yield "a connector with no brand", with_card(whole, notes, replace(notes, connector="ours"))
    yield "id", replace(whole, id="other")
    yield "id of audit", with_card(whole, audit, replace(audit, id="other"))
    yield "owner of audit", with_card(whole, audit, replace(audit, owner="other"))
    yield "audit joins the team", with_card(whole, audit, replace(audit, owner="sre"))
    yield "order of systems", replace(whole, systems=whole.systems[::-1])
    yield "order of loops", replace(whole, loops=whole.loops[::-1])
    yield "order of links", with_card(whole, triage, replace(triage, observe=triage.observe[::-1]))
    yield "a link", with_card(whole, triage, replace(triage, act=("queue", "vault")))
    yield "a link's kind", with_card(whole, triage, replace(triage, observe=("notes",)))
    yield "another team's link", with_card(whole, audit, replace(audit, act=("vault", "accounts")))
    yield "another team's link to ours", with_card(whole, audit, replace(audit, act=("vault", "queue")))
    yield "a role", with_card(whole, audit, replace(audit, act=("vault", "notes")))
    yield "a system", replace(whole, systems=(*whole.systems, replace(accounts, id="spare")))
    yield "a loop", replace(whole, loops=(*whole.loops, replace(audit, id="spare", observe=("accounts",))))
    yield "the last other loop", replace(whole, loops=(triage,))
    warning = Finding(file="f", line=1, column=1, severity="warning", rule="runaway", message="M", hint="H")
    for loop in whole.loops:
        warnings = {**whole.warnings, ("loop", loop.id): [warning]}
        yield f"a warning of {loop.id}", replace(whole, warnings=warnings)


def lone_edits(whole):
    (loop,) = whole.loops
    for name, edited in attachment_edits(loop):
        yield name, with_card(whole, loop, edited)


def made(whole, call):
    """The bytes and the fingerprints of a call such as "svg view=card". An empty value is false."""
    name, *settings = call.split()
    options = {key: value or False for key, value in (setting.split("=") for setting in settings)}
    (output,) = plan(whole, STANDARD_STREAM, Request.of({"format": name, **options}))
    builder = OutputBuilder(IconOptions(offline=True))
    return builder.body(output), builder.fingerprint(output, 2), builder.fingerprint(output, 1)


def wrong_verdicts(whole, edits, call):
    body, fingerprint, first_fingerprint = made(whole, call)
    wrong, outcomes = [], set()
    for name, edited in edits:
        new_body, new_fingerprint, new_first_fingerprint = made(edited, call)
        has_changed = new_body != body
        outcomes.add(has_changed)
        if has_changed != (new_fingerprint != fingerprint):
            wrong.append(f"{name}: {'changed but fresh' if has_changed else 'stale but the same'}")
        # Version 1 is eager, but never knew the explorer's warnings and neighbours or `tools: []`.
        is_known = not (call.startswith("html") or name.startswith("limits_tools"))
        if is_known and has_changed and new_first_fingerprint == first_fingerprint:
            wrong.append(f"{name}: changed but fresh in version 1")
    assert outcomes == {True, False}
    return wrong


@pytest.fixture(autouse=True)
def attachments():
    shutil.copy(ROOT / "tests/stored/1/contract.json", ".")
    shutil.copy(SAMPLES / "governed/ship-releases.blueprint.md", ".")


@pytest.mark.parametrize("call", WHOLE_OUTPUTS)
def test_an_architectures_output_is_stale_exactly_when_its_bytes_change(call):
    whole = looparch.load(write(COMPANY))
    assert not (wrong := wrong_verdicts(whole, company_edits(whole), call)), "\n".join(wrong)


@pytest.mark.parametrize("call", LONE_OUTPUTS)
@pytest.mark.parametrize("file", ["contract.json", "ship-releases.blueprint.md"])
def test_so_is_that_of_a_contract_or_a_blueprint_alone(file, call):
    whole = looparch.load(Path(file))
    assert wrong_verdicts(whole, lone_edits(whole), call) == []


@pytest.mark.parametrize("call", [call for call in WHOLE_OUTPUTS if "descriptions" not in call])
def test_an_option_counts_only_where_it_changes_the_output(call):
    whole = looparch.load(write(COMPANY))
    write("light: {accent: '#12395b'}", "brand.yaml")
    body, fingerprint, _ = made(whole, call)
    for option in (
        "theme=dark",
        "direction=TB",
        "descriptions=",
        "icons=",
        "fit=slide",
        "fit=page",
        "palette=brand.yaml",
    ):
        if option.partition("=")[0] in call:
            continue
        new_body, new_fingerprint, _ = made(whole, f"{call} {option}")
        assert (new_body != body) == (new_fingerprint != fingerprint), option


@pytest.mark.parametrize("call", WHOLE_OUTPUTS)
def test_a_layout_file_counts_only_where_it_moves_a_card(call):
    def pinned(*loops):
        columns = [{"systems": ["accounts", "notes"]}, {"loops": loops}, {"systems": ["queue", "vault"]}]
        views = [{"fit": fit, "columns": columns} for fit in ("screen", "page")]
        write({"version": 1, "views": views}, "demo.layout.yaml")
        return made(looparch.load(write(COMPANY)), call)[:2]

    audit, triage = {"audit": ["accounts", "notes"]}, {"triage": ["notes", "queue"]}
    body, fingerprint = pinned(audit, triage)
    assert pinned(audit, "gone", triage) == (body, fingerprint)
    new_body, new_fingerprint = pinned(triage, audit)
    assert (new_body != body) == (new_fingerprint != fingerprint)


@pytest.mark.parametrize("call", WHOLE_OUTPUTS)
def test_an_empty_list_of_tools_counts_where_it_is_shown(call):
    unlimited, none = (
        made(looparch.load(write(COMPANY.replace("tools: [Read, Grep]", tools))), call)
        for tools in ("", "tools: []")
    )
    assert (unlimited[0] != none[0]) == (unlimited[1] != none[1])
