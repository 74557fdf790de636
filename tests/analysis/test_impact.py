import json

import pytest
from support import architecture, loop, run, write

DATA = architecture(
    loop("files", "alerts", "jira chat"),
    loop("fixes", "jira", "repo"),
    loop("ships", "repo", "prod"),
    loop("watches", "prod", "alerts"),
    systems=[{"id": "prod", "tags": ["live"]}, {"id": "chat", "tags": ["live"]}],
)


@pytest.mark.parametrize(
    ("arguments", "paths"),
    [
        ("jira", ["jira files", "jira fixes", "jira fixes repo"]),
        ("jira --depth 1", ["jira files", "jira fixes"]),
        ("fixes", ["fixes repo", "fixes repo ships"]),
        ("prod --upstream", ["prod ships", "prod ships repo"]),
        ("--tag live --upstream", ["chat files", "prod ships", "chat files alerts", "prod ships repo"]),
        ("chat --depth 99", ["chat files"]),
    ],
)
def test_nearest_first_with_the_path(arguments, paths):
    reached = json.loads(run("impact", write(DATA), *arguments.split(), "-f", "json").stdout)["reached"]
    assert [" ".join(step.partition(":")[2] for step in entry["path"]) for entry in reached] == paths
    assert [entry["distance"] for entry in reached] == [path.count(" ") for path in paths]


def test_text():
    assert run("impact", write(DATA), "prod", "--upstream").stdout == (
        "What feeds prod:\n\n1 step away\n  loop    ships  acts on prod\n\n"
        "2 steps away\n  system  repo   repo → ships → prod\n\n`--depth 3` reaches 1 more.\n"
    )


def test_a_wrong_call():
    assert "did you mean `jira`" in run("impact", write(DATA), "jria").stderr
    assert "that is a tag, for `--tag`" in run("impact", write(DATA), "live").stderr
    assert "that is a system or loop" in run("impact", write(DATA), "--tag", "prod").stderr
    assert run("impact", write(DATA)).exit_code == 2


def test_every_link_that_leads_to_a_card_is_shown():
    path = write(
        architecture(loop("one", "web", "prod"), loop("two", "web", "prod"), loop("back", "prod", "web"))
    )
    assert run("impact", path, "web").stdout.endswith(
        "  system  prod  web → one → prod\n                web → two → prod\n"
    )
    reached = json.loads(run("impact", path, "web", "--depth", 9, "-f", "json").stdout)["reached"]
    assert {entry["id"]: entry["other_paths"] for entry in reached} == {
        "back": [["system:web", "loop:one", "system:prod", "loop:back"]],
        "one": [],
        "two": [],
        "prod": [["system:web", "loop:two", "system:prod"]],
    }
    assert "web → two → prod" in run("impact", path, "prod", "--upstream").stdout
