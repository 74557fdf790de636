"""One company in many files: `include` and `amend`."""

import json
from pathlib import Path

import jsonschema_rs
import pytest
import yaml
from support import SAMPLES, commit_all, git, run, write

import looparch_diagram as looparch
from looparch_diagram import limits

ROOT_FILE = "acme.looparch.yaml"
COMPANY = {
    ROOT_FILE: "id: acme\ninclude:\n  - systems.yaml\n  - teams/*.yaml\n",
    "systems.yaml": "systems:\n  - {id: repo, tags: [code]}\n  - id: jira\n  - id: prod\n",
    "teams/ops.yaml": "owner: ops\nloops:\n  - {id: deploy, observe: [repo], act: [prod], prompt: Ship.}\n",
    "teams/qa.yaml": "loops:\n  - {id: triage, observe: [repo], act: [jira], prompt: File.}\n",
}


def company(more=(), root=""):
    """`more` adds or replaces files, and `root` adds lines to the root file."""
    for name, text in {**COMPANY, ROOT_FILE: COMPANY[ROOT_FILE] + root, **dict(more)}.items():
        write(text, name)
    return ROOT_FILE


def only_finding(root):
    (finding,) = looparch.lint(root)
    return finding


def where(finding):
    return f"{Path(finding.file).as_posix()}:{finding.line}"


def test_parts_make_one_company():
    whole = looparch.load(company())
    assert [system.id for system in whole.systems] == ["repo", "jira", "prod"]
    assert [(loop.id, loop.owner) for loop in whole.loops] == [("deploy", "ops"), ("triage", None)]
    assert looparch.lint(ROOT_FILE) == []


def test_the_sample_company_draws_as_it_would_from_one_file():
    folder = SAMPLES / "company"
    root = yaml.safe_load((folder / "northwind.looparch.yaml").read_text())
    systems = yaml.safe_load((folder / "systems.yaml").read_text())["systems"]
    (amendment,) = root.pop("amend")["systems"]
    teams = [yaml.safe_load(path.read_text()) for path in sorted(folder.glob("teams/*.yaml"))]
    loops = [{"owner": team["owner"]} | loop for team in teams for loop in team["loops"]]
    for loop in (loop for loop in loops if "promptFile" in loop):
        loop["prompt"] = (folder / "teams" / loop.pop("promptFile")).read_text()
    del root["include"]
    root |= yaml.safe_load((folder / "policy.yaml").read_text())
    systems = [system | amendment if system["id"] == amendment["id"] else system for system in systems]
    one_file = write(root | {"systems": systems, "loops": loops})
    for name in ("svg", "mermaid", "table"):
        in_parts = looparch.render(folder / "northwind.looparch.yaml", name, icons=False)
        assert in_parts == looparch.render(one_file, name, icons=False)
    # Models are compared, since the one file has lost the parts' silencing comments.
    assert looparch.diff(looparch.load(one_file), looparch.load(folder / "northwind.looparch.yaml")) == []


def test_the_published_schema_takes_roots_and_parts():
    validator = jsonschema_rs.validator_for(json.loads(run("schema").stdout))
    files = sorted((SAMPLES / "company").glob("**/*.yaml"))
    assert len(files) == 8
    assert all(validator.is_valid(yaml.safe_load(path.read_text())) for path in files)
    assert not validator.is_valid({"id": "acme"})
    assert not validator.is_valid({"loops": [{"id": "a", "observe": ["b"], "prompt": "c"}]})


def test_paths_count_from_the_file_that_names_them():
    write("Ship it.\r\n", "teams/prompts/deploy.md")
    write((SAMPLES.parent / "icons_cache/ci.northwind.example.png").read_bytes(), "teams/ci.png")
    ops = """
include: [more/*.yml]
systems: [{id: ci, icon: ci.png}, {id: hub, icon: github}]
loops: [{id: deploy, observe: [ci, hub], act: [prod], promptFile: prompts/deploy.md}]
"""
    more = "loops: [{id: again, observe: [ci], act: [], promptFile: ../prompts/deploy.md}]"
    whole = looparch.load(company({"teams/ops.yaml": ops, "teams/more/a.yml": more}))
    assert [system.icon for system in whole.systems if system.icon] == ["teams/ci.png", "github"]
    assert {(loop.prompt, loop.prompt_file) for loop in whole.loops[:2]} == {
        ("Ship it.", "teams/prompts/deploy.md")
    }
    assert looparch.lint(ROOT_FILE) == []


def test_a_pattern_passes_over_its_own_file_hidden_files_and_layouts():
    junk = dict.fromkeys(("other.layout.yaml", "teams/.#qa.yaml", ".venv/x.yaml"), "not: [ours")
    root = company({ROOT_FILE: "id: acme\ninclude: '**/*.yaml'\n", **junk})
    assert len(looparch.load(root).loops) == 2


def test_a_file_that_two_parts_include_is_read_once():
    parts = {name: f"include: [../systems.yaml]\n{COMPANY[name]}" for name in COMPANY if "teams" in name}
    assert looparch.lint(company(parts, root="  - teams/qa.yaml\n")) == []


def test_a_team_may_have_no_loop_yet():
    assert len(looparch.load(company({"teams/new.yaml": "owner: new\nloops: []\n"})).loops) == 2


def test_a_system_declared_alike_twice_is_one():
    again = "systems: [{id: repo, name: repo, tags: code}]"
    assert len(looparch.load(company({"teams/z.yaml": again})).systems) == 3


@pytest.mark.parametrize(
    ("part", "rule", "said"),
    [
        ("systems: [{id: repo, sensitive: true}]", "duplicate-id", ["systems.yaml:2", "`sensitive`"]),
        ("loops: [{id: triage, observe: repo, act: [], prompt: A.}]", "duplicate-id", ["qa.yaml:2"]),
        ("loops: [{id: z, observe: rpeo, act: [], prompt: A.}]", "unknown-system", ["did you mean `repo`"]),
        ("loops: [{id: z, obsreve: repo, act: [], prompt: A.}]", "unknown-key", ["`observe`"]),
        ("amend: {loops: [{id: triaeg, owner: z}]}", "amend", ["did you mean `triage`"]),
        ("amend: {loops: [{id: triage, act: [nope]}]}", "unknown-system", ["`nope`"]),
        ("include: [../acme.looparch.yaml]", "include", ["acme.looparch.yaml:4", "→"]),
        ("include: [z.yaml]", "include", ["includes itself"]),
        ("include: [none/*.yaml]", "include", ["matches no file"]),
        ("include: [opz.yaml]", "include", ["did you mean `ops.yaml`"]),
        ("include: [../../../outside.yaml]", "include", ["outside"]),
        ("include: [../../../*.yaml]", "include", ["outside"]),
        ("include: [https://example.com/a.yaml]", "include", ["URL"]),
        ('include: ["a\\0b"]', "include", ["not a usable path"]),
        ("include: [{path: qa.yaml, id: qa}]", "include", ["describe a folder"]),
        ("loops: [", "syntax", []),
        ("name: Nothing", "missing-key", ["`loops`"]),
        ("# nothing yet", "empty", []),
    ],
)
def test_a_mistake_is_reported_in_its_part(part, rule, said):
    finding = only_finding(company({"teams/z.yaml": part}))
    assert (where(finding), finding.rule) == ("teams/z.yaml:1", rule)
    assert all(words in f"{finding.message} {finding.hint}" for words in said)


def test_a_part_that_cannot_be_read_causes_no_errors_in_others():
    assert where(only_finding(company({"systems.yaml": "systems: [oops"}))) == "systems.yaml:1"


def test_a_link_may_not_lead_outside(tmp_path):
    (tmp_path / "secret.yaml").write_text("systems: [{id: secret}]")
    company()
    Path("teams/z.yaml").symlink_to(tmp_path / "secret.yaml")
    assert "outside" in only_finding(ROOT_FILE).message


def test_a_prompt_file_may_not_be_gits_own():
    company({"teams/z.yaml": "loops: [{id: z, observe: repo, act: [], promptFile: ../.git/config}]"})
    commit_all()
    assert "git's own folder" in only_finding(ROOT_FILE).message


@pytest.mark.parametrize("part", ["teams/qa.yaml", "systems.yaml"])
def test_a_part_given_alone_is_told_what_it_is(part):
    company()
    finding = only_finding(part)
    assert finding.rule == "part"
    assert "root file" in finding.hint


def test_a_warning_points_into_its_part_and_is_silenced_there():
    part = "loops:\n  - id: z\n    observe: repo\n    act: []\n    prompt: A.\n    tools: [Bash]{}\n"
    assert where(only_finding(company({"teams/z.yaml": part.format("")}))) == "teams/z.yaml:6"
    assert (
        looparch.lint(company({"teams/z.yaml": part.format(" # looparch: ignore[unrestricted-shell]")})) == []
    )


def test_an_amendment_replaces_texts_and_grows_lists():
    amend = """amend:
  systems: [{id: repo, tags: [production], name: Code, sensitive: true}]
  loops:
    - {id: deploy, owner: sre, trigger: push, act: [jira, {system: prod, how: deploys}]}
"""
    whole = looparch.load(company(root=amend))
    repo, deploy = whole.systems[0], whole.loops[0]
    assert (repo.tags, repo.name, repo.sensitive) == (("code", "production"), "Code", True)
    assert (deploy.owner, deploy.act, deploy.prompt) == ("sre", ("prod", "jira"), "Ship.")
    assert [trigger.value for trigger in deploy.triggers] == ["push"]
    assert [link.how for link in deploy.links] == [None, "deploys", None]


def test_a_warning_points_at_the_amendment_only_for_what_it_adds():
    amend = "amend:\n  systems: [{id: idle, name: Idle}]\n  loops:\n    - id: deploy\n      tools: [Bash]\n"
    findings = looparch.lint(company({"teams/z.yaml": "systems: [{id: idle}]"}, root=amend))
    assert {finding.rule: where(finding) for finding in findings} == {
        "unused-system": "teams/z.yaml:1",
        "unrestricted-shell": f"{ROOT_FILE}:9",
    }


def _loops(prefix, number):
    return "loops:\n" + "".join(
        f"- {{id: {prefix}-{n}, observe: repo, act: [], prompt: A}}\n" for n in range(number)
    )


@pytest.mark.parametrize(
    ("parts", "said"),
    [
        (lambda: [_loops(name, limits.LOOPS // 2 + 1) for name in "ab"], "5,000 loops"),
        (
            lambda: [json.dumps({"systems": [{"id": f"{a}{n}"} for n in range(2500)]}) for a in "ab"],
            "5,000 systems",
        ),
        (lambda: [f"loops: []\nx-a: [{'1,' * 400_000}]"] * 3, "1,000,000 values"),
        (lambda: ["#" * (limits.INPUT_BYTES // 2 + 1)] * 2, "5 MB"),
        (lambda: ["loops: []"] * (limits.INCLUDES + 1), "2,000 includes"),
        (lambda: [f"loops: []\nx-a: &a [{'1,' * 999}]\nx-b: [{'*a,' * 600}]"] * 2, "1,000,000 values"),
    ],
)
def test_the_limits_hold_for_the_whole_project(parts, said):
    finding = only_finding(company({f"teams/z{n}.yaml": text for n, text in enumerate(parts())}))
    assert finding.rule == "limit"
    assert said in finding.message


def test_a_long_chain_is_read_and_a_long_ring_is_refused_briefly():
    chain = {f"chain/{n}.yaml": f"include: [{n + 1}.yaml]" for n in range(1200)}
    assert looparch.lint(company(chain | {"chain/1200.yaml": "loops: []"}, root="  - chain/0.yaml\n")) == []
    write("include: [0.yaml]", "chain/1200.yaml")
    assert len(only_finding(ROOT_FILE).message) < 200


@pytest.mark.parametrize(
    "edit",
    [
        lambda: write(COMPANY["teams/qa.yaml"].replace("[jira]", "[prod]"), "teams/qa.yaml"),
        lambda: write(_loops("new", 1), "teams/new.yaml"),
        lambda: Path("teams/qa.yaml").unlink(),
    ],
)
def test_check_notices_a_changed_new_or_deleted_part(edit):
    run("render", company())
    assert run("render", ROOT_FILE, "--check").exit_code == 0
    edit()
    assert run("render", ROOT_FILE, "--check").exit_code == 1


def test_no_output_replaces_a_part():
    company({"teams/z.json": {"loops": []}}, root="  - teams/z.json\n")
    result = run("render", ROOT_FILE, "-o", "teams/z.json", "--force")
    assert "would overwrite the input" in result.stderr


def _changes():
    result = run("diff", ROOT_FILE, "--base", "HEAD", "-f", "json")
    return [change["message"] for change in json.loads(result.stdout)]


def test_diff_reads_every_part_from_the_base():
    company()
    commit_all()
    write(COMPANY["teams/qa.yaml"].replace("[jira]", "[jira, prod]"), "teams/qa.yaml")
    Path("teams/ops.yaml").unlink()
    assert _changes() == ["triage now acts on prod", "deploy is no longer a loop; it acted on prod"]


def test_moving_a_loop_between_files_is_no_change(monkeypatch):
    company()
    commit_all()
    git("mv", "teams/qa.yaml", "teams/quality.yaml")
    write("loops: [{id: deploy, owner: ops, observe: [repo], act: [prod], prompt: Ship.}]", "teams/ops.yaml")
    assert _changes() == []
    monkeypatch.chdir("teams")
    assert run("diff", f"../{ROOT_FILE}", "--base", "HEAD").stdout == "No changes.\n"
