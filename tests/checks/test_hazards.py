import pytest
from companies import as_yaml
from support import SAMPLES, architecture, changed, lint, loop

import looparch_diagram as looparch

SYSTEMS = [{"id": name, "repository": f"https://github.com/org/{name}"} for name in "abc"]
SYSTEMS += [
    {"id": "twin", "repository": "git@github.com:Org/a.git"},
    {"id": "jira", "url": "https://jira.example"},
]


def found(rule, *loops, systems=SYSTEMS):
    return [
        finding.message for finding in lint(architecture(*loops, systems=systems)) if finding.rule == rule
    ]


def test_a_loop_that_sets_itself_off():
    assert found("runaway", loop("x", "a", "a", trigger="push")) == [
        "`x` can set itself off through push: x → a → x"
    ]
    assert len(found("runaway", loop("x", "app", "app", trigger="push"), systems=[])) == 1


def test_a_group_is_reported_once_with_its_shortest_cycle():
    ring = [
        loop("x", "a", "b", trigger="push"),
        loop("y", "b", "c", trigger="push"),
        loop("z", "c", "a b", trigger="push"),
    ]
    assert found("runaway", *ring) == [
        "`x`, `y` and `z` can set each other off; the shortest cycle is y → c → z → b → y, through push"
    ]


def test_a_huge_tangle_and_a_huge_ring_are_one_finding_each():
    tangle = [loop(f"t{n}", "a b c", "a b c", trigger="push") for n in range(300)]
    ring = [loop(f"r{n}", f"repo-{n}", f"repo-{(n + 1) % 1500}", trigger="push") for n in range(1500)]
    assert len(found("runaway", *tangle, *ring)) == 2


@pytest.mark.parametrize(
    "loops",
    [
        [loop("x", "a", "a", trigger="0 * * * *")],
        [loop("x", "a", "b", trigger="push"), loop("y", "b", "a", trigger="0 * * * *")],
        [loop("x", "a jira", "jira", trigger="push")],
        [loop("x", "a", "a", trigger="star.created")],
        [loop("x", "a", "b", trigger="push"), loop("y", "b", "c", trigger="push")],
    ],
)
def test_no_runaway(loops):
    assert found("runaway", *loops) == []


def test_the_large_sample_has_two_runaways():
    assert [finding.rule for finding in looparch.lint(SAMPLES / "large.looparch.yaml")] == ["runaway"] * 2


@pytest.mark.parametrize(("trigger", "says"), [("push", "`y` and `z` can"), ("0 6 * * *", "`y` and `z` act")])
def test_a_comment_takes_only_its_own_loop_out_of_a_group(trigger, says):
    text = as_yaml(
        architecture(*(loop(name, "a", "a", trigger=trigger) for name in "xyz"), systems=SYSTEMS[:1])
    )
    (finding,) = lint(changed("id: x", "id: x # looparch: ignore[runaway, same-schedule]", text))
    assert finding.message.startswith(says)


def test_one_repository_on_one_schedule():
    first = loop("x", "jira", "a jira", trigger="0 6 * * 1")
    assert found("same-schedule", first, loop("y", "jira", "twin", trigger="0 6 * * mon")) == [
        "`x` and `y` act on `github.com/org/a` on the same schedule (Mondays 06:00 UTC)"
    ]
    assert (
        found(
            "same-schedule",
            first,
            loop("y", "a", "b jira", trigger="0 6 * * 1"),
            loop("z", "a", "a", trigger="5 6 * * 1"),
        )
        == []
    )


@pytest.mark.parametrize(
    ("tool", "is_open"),
    [(tool, True) for tool in ("Bash", "Bash(*)", "Bash(:*)", "Bash(sh -c *)", "Bash(sudo:*)", "PowerShell")]
    + [
        (tool, False)
        for tool in ("Bash(git *)", "Bash(shellcheck *)", "Bash(sudo reboot)", "Read", "Read(*)")
    ],
)
def test_unrestricted_shell(tool, is_open):
    assert len(found("unrestricted-shell", loop("x", "a", "b", tools=[tool]))) == is_open
