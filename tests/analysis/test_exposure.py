"""`looparch exposure`, and the gates in `impact`."""

import json
import re
import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from support import DEMO, ROOT, SAMPLES, architecture, load, loop, run, write

import looparch_diagram as looparch

MARKED = [{"id": "inbox", "untrusted": True}, {"id": "prod", "sensitive": True}]
SHOP = """\
id: shop
systems:
  - {id: inbox, untrusted: true}
  - {id: prod, sensitive: true}
  - {id: queue}
  - {id: notes}
loops:
  - id: sort
    startedBy: anyone
    approval: support
    observe: [inbox]
    act: [queue]
    prompt: Sort.
  - id: skim
    startedBy: members
    trigger: {event: mail.received, system: inbox}
    observe: [queue]
    act: [notes]
    prompt: Skim.
  - id: file
    observe: [notes]
    act: [{system: queue, assumed: true}]
    prompt: File.
  - id: ship
    observe: [queue]
    act: [{system: prod, how: deploys, source: "ship.py:7"}]
    prompt: Ship.
"""


def exposures(*loops, systems=MARKED):
    return json.loads(run("exposure", write(architecture(*loops, systems=systems)), "-f", "json").stdout)


def test_text_has_the_way_its_gates_the_way_round_and_the_evidence():
    result = run("exposure", write(SHOP, "shop.yaml"))
    assert result.exit_code == 0
    assert result.stdout.startswith("""\
1 way from untrusted input to a sensitive write; 1 with no approval.

With no approval:

  ship can write to prod (assumed)
    way        inbox → sort → queue → ship → prod (anyone can start sort)
    gates      support, at sort
    way round  inbox → skim → notes → file → queue → ship → prod (only members start skim)
    evidence   skim is started from inbox: mail.received (shop.yaml:16)
               skim acts on notes (shop.yaml:18)
               file observes notes (shop.yaml:21)
               file acts on queue (assumed; shop.yaml:22)
               ship observes queue (shop.yaml:25)
               ship acts on prod: deploys (ship.py:7)
""")


def test_json():
    assert json.loads(run("exposure", write(SHOP), "-f", "json").stdout) == [
        {
            "kind": "write",
            "loop": "ship",
            "system": "prod",
            "path": ["inbox", "sort", "queue", "ship", "prod"],
            "approval": None,
            "gates": {"sort": "support"},
            "wayRound": ["inbox", "skim", "notes", "file", "queue", "ship", "prod"],
            "worseWay": ["inbox", "skim", "notes", "file", "queue", "ship", "prod"],
            "reads": [],
            "assumed": True,
            "source": "ship.py:7",
        }
    ]


def test_the_most_serious_come_first():
    found = exposures(
        loop("a-gated", "inbox", "prod", startedBy="anyone", approval="the lead"),
        loop("b-members", "inbox", "prod", startedBy="members"),
        loop("c-feeds", "inbox", "queue", startedBy="anyone"),
        loop("d-long", "queue", "prod"),
        loop("e-short", "notes", "prod", startedBy="anyone"),
    )
    assert [(each["path"], each["approval"]) for each in found] == [
        (["e-short", "prod"], None),
        (["inbox", "c-feeds", "queue", "d-long", "prod"], None),
        (["inbox", "b-members", "prod"], None),
        (["inbox", "a-gated", "prod"], "the lead"),
    ]


def test_a_mild_short_way_does_not_hide_a_worse_long_one():
    ship = loop("ship", "queue", "prod", startedBy="members")
    data = architecture(ship, loop("sort", "", "queue", startedBy="anyone", source="a.py:1"), systems=MARKED)
    ship["observe"].append({"system": "inbox", "assumed": True})
    assert (
        """\
  ship can write to prod
    way        inbox → ship → prod (only members start it)
    gates      none
    worse way  sort → queue → ship → prod (anyone can start sort)
"""
        in run("exposure", write(data)).stdout
    )


@pytest.mark.parametrize(
    ("approval", "is_gate"),
    [
        *((text, False) for text in ("None (auto-merge)", "TODO: ask finance", "tbd - finance?", "not yet")),
        *((text, False) for text in ("nobody yet", "no review needed", "auto-approved", "disabled")),
        *((text, True) for text in ("todo-app team", "No. 2 in finance", "(two) leads", "lead: none else")),
    ],
)
def test_words_that_say_there_is_no_approval(approval, is_gate):
    (found,) = exposures(loop("ship", "inbox", "prod", approval=approval))
    assert bool(found["approval"]) == is_gate


def test_a_leak_needs_all_three_in_one_loop():
    found = exposures(
        loop("answers", "inbox prod", "inbox"),
        loop("reports", "prod", "inbox"),
        loop("replies", "inbox", "inbox"),
        loop("files", "inbox prod", "notes"),
    )
    assert [(each["kind"], each["loop"], each["reads"]) for each in found] == [("leak", "answers", ["prod"])]


def test_a_review_gate_is_an_approval_and_the_word_none_is_not():
    contract = json.loads((ROOT / "tests/stored/1/contract.json").read_bytes()) | {
        "reviewGates": ["human-review"]
    }
    write(contract, "contract.json")
    found = exposures(
        loop("gated", "inbox", "prod", contract="contract.json"),
        loop("open", "inbox", "prod", approval="none"),
    )
    assert [(each["loop"], each["approval"]) for each in found] == [("open", None), ("gated", "human-review")]


@pytest.mark.parametrize("form", ["text", "markdown", "json"])
def test_with_nothing_marked_it_says_how_and_never_reassures(form):
    result = run("exposure", write(DEMO), "-f", form)
    assert ("untrusted: true" in result.output, "sensitive: true" in result.output) == (True, True)
    assert (result.exit_code, "safe" in result.output.lower()) == (0, False)
    assert form != "json" or json.loads(result.stdout) == []


def test_a_long_way_is_shortened_in_words_only():
    names = ["inbox", *(f"s{index}" for index in range(9)), "prod"]
    loops = [loop(f"l{index}", names[index], names[index + 1], approval="a lead") for index in range(10)]
    (found,) = exposures(*loops)
    assert (len(found["path"]), len(found["gates"])) == (21, 10)
    text = run("exposure", "demo.looparch.yaml").stdout
    assert "inbox → l0 → s0 → l1 → s1 → l2 → (4 more loops) → s6 → l7 → s7 → l8 → s8 → l9 → prod" in text
    assert "way round  none found" in text


def test_a_users_text_stays_text():
    trick = "<b>@lead</b> [x](y)\n# \x1b[2J"
    path = write(architecture(loop("ship", "inbox", "prod", approval=trick), systems=MARKED))
    html = MarkdownIt().render(run("exposure", path, "-f", "markdown").stdout)
    assert "&lt;b&gt;@\u2060lead&lt;/b&gt; [x](y) #" in html
    for form in ("text", "markdown", "json"):
        assert "\x1b" not in run("exposure", path, "-f", form).stdout


@pytest.mark.parametrize("name", ["ways.svg", "ways.mmd"])
def test_the_picture_has_only_the_ways(name):
    ship = loop("ship", "metrics", "prod", trigger={"event": "mail.received", "system": "inbox"})
    path = write(architecture(ship, loop("tidy", "metrics", "prod"), systems=MARKED))
    assert run("exposure", path, "--picture", name).exit_code == 0
    picture = Path(name).read_text(encoding="utf-8").lower()
    assert [word in picture for word in ("inbox", "ship", "prod", "metrics", "tidy")] == [True] * 3 + [
        False
    ] * 2


@pytest.mark.parametrize("view", ["flow", "overview", "matrix", "card"])
def test_no_picture_shows_the_word_none_as_a_gate(view):
    def picture(**keys):
        return looparch.render(write(architecture(loop("ship", "inbox", "prod", **keys))), view=view)

    assert picture(approval="none") == picture() != picture(approval="the lead")


@pytest.mark.parametrize("name", ["ways.txt", "ways.json", "-"])
def test_a_wrong_name_for_the_picture_is_told_only_the_endings_that_work(name):
    result = run("exposure", write(SHOP), "--picture", name)
    assert (result.exit_code, "ends in .svg, .png or .mmd" in result.stderr) == (2, True)


def test_the_picture_never_replaces_the_input():
    path = write(SHOP, "shop.svg")
    assert run("exposure", path, "--picture", path).exit_code != 0
    assert path.read_text() == SHOP


def test_impact_shows_the_gates_on_its_paths():
    path = write(SHOP)
    assert (
        "inbox → sort → queue (approval at sort: support), with a way round\n"
        in run("impact", path, "inbox").stdout
    )
    reached = json.loads(run("impact", path, "queue", "--upstream", "-f", "json").stdout)["reached"]
    gates = {entry["id"]: (entry["gates"], entry["has_way_round"]) for entry in reached if "gates" in entry}
    assert gates == {"sort": ({"sort": "support"}, False), "inbox": ({"sort": "support"}, True)}
    assert [entry["id"] for entry in reached if "gates" not in entry] == ["file", "notes"]


def test_impact_follows_a_trigger_from_a_system():
    path = write(SHOP)
    assert "skim   is started from inbox\n" in run("impact", path, "inbox").stdout
    assert "inbox  starts skim\n" in run("impact", path, "skim", "--upstream").stdout


def test_the_example_in_the_docs():
    page = MarkdownIt().parse((ROOT / "docs/reference/exposure.md").read_text(encoding="utf-8"))
    example, output, *_ = (token.content for token in page if token.type == "fence")
    assert run("exposure", write(example, "shop.looparch.yaml")).stdout == output


def test_evidence_in_an_included_repository_has_paths_that_exist():
    shutil.copytree(SAMPLES / "repository", "repos/app")
    printed = run("exposure", write({"id": "acme", "include": ["repos/app"]})).stdout
    paths = re.findall(r"([\w./-]+):\d+\)", printed)
    assert len(paths) > 3
    assert [path for path in paths if not Path(path).is_file()] == []


def test_diff_does_not_call_an_exposure_new_when_only_its_starters_are():
    systems = [{"id": "inbox", "untrusted": True}, {"id": "shop", "sensitive": True}]
    old, new = (
        write(architecture(loop("a", "inbox", "shop", startedBy=who), systems=systems), f"{who}.yaml")
        for who in ("members", "anyone")
    )
    (message,) = (change.message for change in looparch.diff(old, new) if change.kind == "exposure")
    assert message.startswith(
        "a can carry untrusted input to the sensitive shop by a way that anyone can now start"
    )


def leaks(*loops, systems):
    found = looparch.exposure(load(architecture(*loops, systems=systems)))
    return [(each.reads, each.path) for each in found if each.kind == "leak"]


def test_a_leak_through_several_loops():
    systems = [{"id": "inbox", "untrusted": True}, {"id": "crm", "sensitive": True}]
    look, answer = loop("look", "inbox crm", "notes"), loop("answer", "notes", "inbox")
    assert leaks(look, answer, systems=systems) == [(("crm",), ("inbox", "look", "notes", "answer", "inbox"))]
    assert leaks(loop("look", "crm", "notes"), loop("answer", "notes inbox", "inbox"), systems=systems) == []


@pytest.mark.parametrize(
    ("keys", "count"), [({}, 1), ({"network": ["*"]}, 1), ({"network": ["a.example"]}, 0)]
)
def test_a_leak_in_the_address_of_a_fetched_page(keys, count):
    systems = [{"id": "web", "untrusted": True}, {"id": "crm", "sensitive": True}]
    assert (
        leaks(loop("look", "web crm", "", **keys), systems=systems)
        == [(("crm",), ("web", "look", "web"))] * count
    )


@pytest.mark.parametrize(
    ("is_public", "outlets"), [(True, ["helpdesk"]), (False, ["helpdesk", "lib-issues", "web"])]
)
def test_public_code_leaks_neither_to_a_repository_nor_to_the_web(is_public, outlets):
    systems = [
        {"id": "app-code", "repositoryId": "app", "area": "code", "sensitive": True},
        {"id": "app-issues", "repositoryId": "app", "area": "issues", "untrusted": is_public},
        {"id": "lib-issues", "repositoryId": "lib", "area": "issues", "untrusted": True},
        *({"id": name, "untrusted": True} for name in ("web", "helpdesk")),
    ]
    found = leaks(loop("sort", "app-code web", "app-issues lib-issues helpdesk"), systems=systems)
    assert [path[-1] for _, path in found] == outlets


def test_many_exposures_open_with_their_totals_and_share_entries():
    names = [f"r{number}" for number in range(12)]
    systems = [
        {"id": f"{name}-{area}", "repositoryId": name, "area": area, mark: True}
        for name in names
        for area, mark in (("code", "sensitive"), ("issues", "untrusted"))
    ]
    found = {"origin": "workflow", "source": "fix.yml:3", "startedBy": "anyone"}
    loops = [
        loop(f"{name}-fix", f"{name}-issues", f"{name}-code", repositoryId=name, **found) for name in names
    ]
    text = run("exposure", write(architecture(*loops, systems=systems))).stdout
    assert (
        "They end at 12 of 12 loops, in 12 repositories. By who can start them: anyone 12."
        in text.split("\n")[0]
    )
    assert (text.count("evidence"), text.count("can write to")) == (1, 12)
    assert "r9-fix can write to r9-code; see r9/fix.yml:3" in text
