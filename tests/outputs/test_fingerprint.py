"""An edit that changes an output's bytes makes it stale, and an edit to what it does not show does not.

Every plain field of the model is edited in turn, so a new one needs no change here.
"""

from dataclasses import replace

import pytest
from support import load, write

from looparch_diagram.files import STANDARD_STREAM
from looparch_diagram.icons.icon import IconOptions
from looparch_diagram.model.architecture import Unread
from looparch_diagram.model.keys import keys_of
from looparch_diagram.model.loop import Access, Limits
from looparch_diagram.model.trigger import Trigger
from looparch_diagram.outputs.builder import OutputBuilder
from looparch_diagram.outputs.plan import plan
from looparch_diagram.outputs.request import Request

COMPANY = """\
id: demo
systems:
  - {id: notes, description: Text, url: "https://notes.example/a"}
  - {id: queue}
  - {id: accounts}
  - {id: vault}
loops:
  - {id: triage, owner: sre, trigger: [push, manual], observe: [notes, queue], act: [queue], prompt: File.}
  - {id: audit, owner: finance, observe: [accounts, notes], act: [vault], prompt: Count.}
"""
CALLS = [
    "svg",
    "svg owner=sre",
    "svg view=matrix",
    "svg view=overview",
    "svg view=card focus=triage",
    "svg view=map",
    "mermaid",
    "mermaid view=map",
    "mermaid fit=page",
    "mermaid view=overview",
    "mermaid view=card focus=triage",
    "dot owner=sre",
    "html owner=sre",
]
OTHER_VALUES = {"text": "other", "address": "https://other.example/a", "number": 7, "list": ("other",)}
OTHER_VALUES |= {"mapping": {"a": "b"}, "started_by": "anyone", "icon": "github"}


def field_edits(thing):
    for key in keys_of(type(thing)):
        old = getattr(thing, key.field)
        value = not old if key.shape == "flag" else OTHER_VALUES.get(key.field, OTHER_VALUES[key.shape])
        yield key.field, replace(thing, **{key.field: value})


def loop_edits(loop):
    yield from field_edits(loop)
    yield "prompt", replace(loop, prompt="Other.")
    yield "triggers", replace(loop, triggers=(Trigger(type="schedule", value="0 7 * * *"),))
    yield "a link", replace(loop, act=(*loop.act, "accounts"))
    yield "a link's kind", replace(loop, act=(*loop.act, "notes"))
    yield "limits", replace(loop, limits=Limits(minutes=5))
    yield "no tools", replace(loop, limits_tools=True)
    for name, access in field_edits(Access(system=loop.act[0], kind="act")):
        yield f"write's {name}", replace(loop, link_details=(access,))


def edits(whole):
    (notes, *systems), (triage, audit) = whole.systems, whole.loops
    yield "name", replace(whole, name="Other")
    yield "description", replace(whole, description="Other")
    yield "unread", replace(whole, unread=(Unread(source="a.yml", reason="It is broken."),))
    yield "order of loops", replace(whole, loops=(audit, triage))
    yield "another team's prompt", replace(whole, loops=(triage, replace(audit, prompt="Other.")))
    yield "another team's name", replace(whole, loops=(triage, replace(audit, name="Other")))
    for name, edited in field_edits(notes):
        yield f"system's {name}", replace(whole, systems=(edited, *systems))
    for name, edited in loop_edits(triage):
        if name != "owner":
            yield f"loop's {name}", replace(whole, loops=(edited, audit))


def made(whole, call):
    """The bytes and the fingerprint of a call such as "svg view=card". An empty value is false."""
    name, *settings = call.split()
    options = {key: value or False for key, value in (setting.split("=") for setting in settings)}
    (output,) = plan(whole, STANDARD_STREAM, Request.of({"format": name, **options}))
    builder = OutputBuilder(IconOptions(offline=True))
    return builder.body(output), builder.fingerprint(output)


@pytest.mark.parametrize("call", CALLS)
def test_an_output_is_stale_exactly_when_its_bytes_change(call):
    whole = load(COMPANY)
    body, fingerprint = made(whole, call)
    changed, stale = set(), set()
    for name, edited in edits(whole):
        new_body, new_fingerprint = made(edited, call)
        changed |= {name} if new_body != body else set()
        stale |= {name} if new_fingerprint != fingerprint else set()
    assert "name" in changed
    assert changed <= stale
    # Another site has another favicon, which a check does not fetch.
    assert stale - changed <= {"system's url"}


@pytest.mark.parametrize("call", CALLS)
def test_an_option_counts_only_where_it_changes_the_output(call):
    whole = load(COMPANY)
    write("light: {accent: '#12395b'}", "brand.yaml")
    body, fingerprint = made(whole, call)
    for option in [
        "theme=dark",
        "direction=TB",
        "descriptions=",
        "icons=",
        "fit=slide",
        "palette=brand.yaml",
    ]:
        if option.partition("=")[0] in call:
            continue
        new_body, new_fingerprint = made(whole, f"{call} {option}")
        assert (new_body != body) == (new_fingerprint != fingerprint), option


@pytest.mark.parametrize("call", CALLS)
def test_a_layout_file_counts_only_where_it_moves_a_card(call):
    def pinned(*loops):
        columns = [{"systems": ["accounts", "notes"]}, {"loops": loops}, {"systems": ["queue", "vault"]}]
        views = [{"fit": fit, "columns": columns} for fit in ("screen", "page")]
        write({"version": 1, "views": views}, "demo.layout.yaml")
        return made(load(COMPANY), call)

    audit, triage = {"audit": ["accounts", "notes"]}, {"triage": ["notes", "queue"]}
    body, fingerprint = pinned(audit, triage)
    assert pinned(audit, "gone", triage) == (body, fingerprint)
    new_body, new_fingerprint = pinned(triage, audit)
    assert (new_body != body) == (new_fingerprint != fingerprint)
