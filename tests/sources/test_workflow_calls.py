"""Calls between the repositories of an organisation."""

import subprocess
from pathlib import Path

import pytest
from checkouts import (
    AGENT,
    COMMENTED,
    KEY,
    OPENED,
    WRITE,
    claude,
    links,
    lock,
    raised,
    source,
    triggers,
    workflow,
)
from support import write

import looparch_diagram
from looparch_diagram.read.filesystem import Disk
from looparch_diagram.sources.github import folder, reader
from looparch_diagram.sources.workspace import Checkout, Workspace

REVIEW = "acme/shared/.github/workflows/review.yml@main"
CALLED = "workflow_call"
COMMENT = {"run": "gh issue comment 1 --body-file answer.md"}
LIBRARY = {"uses": "actions/checkout@v5", "with": {"repository": "acme/shared", "ref": "main", "path": "lib"}}
MEMBER = "github.event.comment.author_association == 'OWNER'"


def git(repository, *arguments):
    identity = ("-c", "user.name=t", "-c", "user.email=t@example.com")
    subprocess.run(["git", "-C", f"org/{repository}", *identity, *arguments], check=True, capture_output=True)


def put(**repositories):
    """A name with no folder is a workflow's. Each repository is on its branch `main`."""
    for repository, files in repositories.items():
        for name, content in files.items():
            write(
                content,
                f"org/{repository}/{name.lstrip('/') if '/' in name else f'.github/workflows/{name}'}",
            )
        if not Path(f"org/{repository}/.git").exists():
            git(repository, "init", "-q", "-b", "main")
            git(repository, "remote", "add", "origin", f"https://github.com/acme/{repository}")


def organisation(**repositories):
    put(**repositories)
    return looparch_diagram.load("org")


def only_loop(**repositories):
    (loop,) = organisation(**repositories).loops
    return loop


def caller(uses=REVIEW, on=OPENED, **job):
    return {"name": "Ask", "on": on, "jobs": {"call": {"uses": uses, **job}}}


def composite(*steps, **inputs):
    return {"inputs": inputs, "runs": {"using": "composite", "steps": list(steps)}}


def test_the_loop_is_the_callers_with_the_callees_writes():
    loop = only_loop(
        app={"ask.yml": caller(permissions=WRITE)}, shared={"review.yml": workflow(AGENT, COMMENT, on=CALLED)}
    )
    assert (loop.id, loop.name, loop.calls, loop.started_by) == ("app-ask", "Ask", REVIEW, "anyone")
    assert (triggers(loop), links(loop)) == ({"issues.opened": None}, {"issues"})
    assert loop.source.startswith(".github/workflows/ask.yml:")
    assert loop.url.endswith("acme/app/actions/workflows/ask.yml")
    (write_link,) = (link for link in loop.links if link.kind == "act")
    assert write_link.source.startswith("acme/shared/.github/workflows/review.yml:")
    assert not any("checked out" in note for note in loop.unknown)


def test_a_template_is_a_loop_only_in_a_library_that_is_read_alone():
    library = {"review.yml": workflow(AGENT, on=CALLED), "both.yml": workflow(AGENT, on=[CALLED, "push"])}
    loop = only_loop(app={"ci.yml": workflow({"run": "make"})}, shared=library)
    assert (loop.id, list(triggers(loop))) == ("shared-both", ["push"])
    assert [loop.id for loop in looparch_diagram.load("org/shared").loops] == ["shared-both", "shared-review"]


def test_inputs_secrets_and_checks_pass_through_several_levels():
    def declaring(name, secret):
        return {CALLED: {"inputs": {name: {"default": "nothing"}}, "secrets": {secret: {}}}}

    inner = {
        "run": "claude -p 'Look at ${{ inputs.what }}'",
        "env": {"ANTHROPIC_API_KEY": "${{ secrets.INNER }}"},
    }
    passing = {"with": {"what": "${{ inputs.topic }}"}, "secrets": {"INNER": "${{ secrets.MIDDLE }}"}}
    loop = only_loop(
        app={"ask.yml": caller(on=COMMENTED, secrets={"MIDDLE": KEY}, **{"with": {"Topic": "docs"}})},
        shared={
            "review.yml": caller(
                "./.github/workflows/next.yml", declaring("topic", "MIDDLE"), secrets="inherit"
            )
            | {
                "jobs": {
                    "call": {"uses": "acme/core/.github/workflows/run.yml@main", "if": MEMBER, **passing}
                }
            }
        },
        core={"run.yml": workflow(inner, on=declaring("what", "INNER"))},
    )
    assert (loop.prompt, loop.secrets, loop.started_by) == ("Look at docs", ("MODEL_KEY",), "members")
    assert loop.calls == REVIEW


@pytest.mark.parametrize(("secrets", "events"), [({}, set()), ({"PAT": KEY}, {"issue_comment.created"})])
def test_a_secret_that_is_not_passed_is_empty(secrets, events):
    comment = COMMENT | {"env": {"GH_TOKEN": "${{ secrets.PAT || github.token }}"}}
    callee = workflow(AGENT, comment, on={CALLED: {"secrets": {"PAT": {}}}})
    assert (
        raised(only_loop(app={"ask.yml": caller(secrets=secrets)}, shared={"review.yml": callee})) == events
    )


@pytest.mark.parametrize(
    ("given", "asked", "writes"),
    [
        ({"issues": "write"}, None, {"issues?"}),
        ({"issues": "write", "contents": "read"}, WRITE, {"issues?"}),
        (WRITE, {"contents": "write"}, {"code?"}),
    ],
)
def test_a_callee_has_at_most_its_callers_permissions(given, asked, writes):
    agent = {"run": "claude -p 'Fix it' --allowedTools Bash", "env": {"GH_TOKEN": "${{ github.token }}"}}
    callee = workflow(agent, on=CALLED, **({"permissions": asked} if asked else {}))
    assert (
        links(only_loop(app={"ask.yml": caller(permissions=given)}, shared={"review.yml": callee})) == writes
    )


def test_a_callee_is_read_at_its_ref_or_else_as_it_is_checked_out():
    put(shared={"review.yml": workflow(AGENT, COMMENT, on=CALLED)})
    for command in ("add -A", "commit -qm first", "tag v1"):
        git("shared", *command.split())
    old, missing = organisation(
        shared={"review.yml": workflow(AGENT, {"run": "git push"}, on=CALLED)},
        app={f"{ref}.yml": caller(REVIEW.replace("main", ref)) for ref in ("v1", "v2")},
    ).loops
    assert (links(old), links(missing)) == ({"issues"}, {"code"})
    assert [any("lacks that ref" in note for note in loop.unknown) for loop in (old, missing)] == [
        False,
        True,
    ]


def test_each_agent_of_one_call_is_a_loop_with_its_own_triggers():
    def branch(event):
        return {"if": f"github.event_name == '{event}'", "uses": "./.github/workflows/run.yml"}

    jobs = {"triage": branch("issues"), "answer": branch("issue_comment"), "never": branch("push")}
    loops = organisation(
        app={"ask.yml": caller(on=OPENED | COMMENTED)},
        shared={"review.yml": {"on": CALLED, "jobs": jobs}, "run.yml": workflow(AGENT, on=CALLED)},
    ).loops
    assert {loop.id: (loop.name, list(triggers(loop))) for loop in loops} == {
        "app-ask-triage": ("Ask: triage", ["issues.opened"]),
        "app-ask-answer": ("Ask: answer", ["issue_comment.created"]),
    }


def test_a_callee_with_no_agent_is_no_loop_whatever_its_name():
    named = "acme/shared/.github/workflows/claude-review.yml@main"
    found = organisation(
        app={"ask.yml": caller(named, secrets={"ANTHROPIC_API_KEY": KEY}), "own.yml": workflow(AGENT)},
        shared={"claude-review.yml": workflow({"run": "make lint"}, on=CALLED)},
    )
    assert ([loop.id for loop in found.loops], found.unread) == (["app-own"], ())


def test_a_later_job_writes_what_its_callee_does():
    jobs = {
        "work": {"steps": [AGENT]},
        "post": {
            "needs": "work",
            "uses": REVIEW,
            "permissions": WRITE,
            "with": {"a": "${{ needs.work.outputs.a }}"},
        },
    }
    loop = only_loop(
        app={"ask.yml": {"on": OPENED, "jobs": jobs}}, shared={"review.yml": workflow(COMMENT, on=CALLED)}
    )
    assert (links(loop), loop.calls) == ({"issues"}, None)


@pytest.mark.parametrize(
    ("library", "reason"),
    [
        ({"other.yml": workflow(AGENT, on=CALLED)}, "is not there"),
        ({"review.yml": "on: [workflow_call"}, "cannot be read"),
        ({"review.yml": caller(on=CALLED)}, "leads back to itself"),
    ],
)
def test_a_call_that_cannot_be_followed_is_unread(library, reason):
    found = organisation(app={"ask.yml": caller(), "own.yml": workflow(AGENT)}, shared=library)
    assert any(reason in each.reason and each.repository_id == "app" for each in found.unread)


AGENTIC = """
on: {workflow_call: {inputs: {where: {type: string}, more: {type: string}}}}
safe-outputs: {create-issue: {target-repo: "${{ inputs.where }}"}, add-comment: {}}
"""
LOCKED = "acme/shared/.github/workflows/review.lock.yml@main"


@pytest.mark.parametrize("has_source", [True, False])
def test_an_agentic_callee_gives_its_outputs_and_its_prompt(has_source):
    inputs = {CALLED: {"inputs": {"where": {}, "more": {}}}}
    outputs = {"create_issue": {"target-repo": "${{ inputs.where }}"}, "add_comment": {}}
    library = {"review.lock.yml": lock(inputs, outputs)}
    library |= {"review.md": source(AGENTIC, "Read it. ${{ inputs.more }}")} if has_source else {}
    given = {"with": {"where": "other/tracker", "more": "Be brief."}}
    loop = only_loop(
        app={"ask.yml": caller(LOCKED, "pull_request", permissions=WRITE, **given)}, shared=library
    )
    assert (loop.id, loop.calls, loop.origin) == ("app-ask", LOCKED, "agentic workflow")
    assert links(loop) == {"pull-requests", "other-tracker"}
    assert loop.prompt == ("Read it. Be brief." if has_source else "")
    assert any(key.startswith("acme/shared/.github/workflows/review.") for key in loop.setup)


@pytest.mark.parametrize(("uses", "path"), [("acme/shared/ask@main", "ask/"), ("acme/shared@main", "/")])
def test_a_composite_action_runs_its_own_scripts_in_the_callers_job(uses, path):
    action = composite(
        {"run": 'claude -p "${{ inputs.prompt }}"'}, {"run": "${{ github.action_path }}/post.sh"}, prompt={}
    )
    scripts = {f"{path}post.sh": 'bash "$(dirname "$0")/push.sh"', f"{path}push.sh": "git push"}
    step = {"uses": uses, "with": {"prompt": "Tidy up.", "anthropic_api_key": KEY}}
    found = organisation(
        app={"ask.yml": workflow(step, permissions=WRITE)},
        shared={f"{path}action.yml": action, **scripts, "ci.yml": workflow({"run": "make"})},
    )
    (loop,) = found.loops
    assert (loop.prompt, loop.calls, links(loop), found.unread) == ("Tidy up.", uses, {"code"}, ())
    assert any(link.source.startswith(f"acme/shared/{path.lstrip('/')}push.sh:") for link in loop.links)


@pytest.mark.parametrize(
    ("steps", "writes"),
    [
        ([{"uses": "./post"}], {"issues"}),
        ([{"uses": "$/post"}], {"releases"}),
        ([LIBRARY, {"uses": "./lib/post"}], {"releases"}),
    ],
)
def test_a_callees_paths_lead_into_the_callers_files_unless_they_name_its_own(steps, writes):
    loop = only_loop(
        app={"ask.yml": caller(), "post/action.yml": composite(COMMENT)},
        shared={
            "review.yml": workflow(AGENT, *steps, on=CALLED),
            "post/action.yml": composite({"run": "gh release create v1"}),
        },
    )
    assert links(loop) == writes


def test_a_known_agents_action_stays_one_agent_though_its_repository_is_there():
    inside = composite({"run": "claude -p 'Inner' && git push"})
    step = claude(prompt="Outer.") | {"uses": "acme/claude-code-action@main"}
    loop = only_loop(
        app={"ask.yml": workflow(step)},
        **{"claude-code-action": {"/action.yml": inside, "ci.yml": workflow({"run": "make"})}},
    )
    assert (loop.prompt, loop.calls, loop.started_by) == ("Outer.", None, "members")


def test_a_callee_is_parsed_once_however_many_call_it(monkeypatch):
    apps = {f"app{n}": {"ask.yml": caller()} for n in range(3)}
    put(**apps, shared={"review.yml": workflow(AGENT, on=CALLED)})
    parsed, parse = [], folder.parse_yaml
    monkeypatch.setattr(folder, "parse_yaml", lambda source: parsed.append(source.name) or parse(source))
    workspace = Workspace([Checkout(Path("org", name)) for name in (*apps, "shared")], Disk())
    assert all(reader.read(identity, workspace).loops for identity in workspace.identities[:3])
    assert sum(name.endswith("review.yml") for name in parsed) == 1


@pytest.mark.parametrize("uses", [REVIEW, "./.github/workflows/review.yml"])
def test_a_call_that_is_switched_off_starts_nothing(uses):
    library = {"review.yml": workflow(AGENT, on=CALLED)}
    off = {"off.yml": caller(uses, "push", **{"if": False})}
    assert not only_loop(app=off | library, shared=library).enabled
    loops = organisation(app={"on.yml": caller(uses)}).loops
    assert [list(triggers(loop)) for loop in loops if loop.enabled] == [["issues.opened"]]


def agentic_library(extra=""):
    on = {CALLED: {"secrets": {"COPILOT_TOKEN": {}}}}
    return {"review.lock.yml": lock(on, {"add_comment": {}}, extra)}


def test_the_callers_later_jobs_write_for_an_agentic_callee():
    merge = {"run": "gh release create ${{ needs.call.outputs.tag }}"}
    calling = caller(LOCKED)
    calling["jobs"] |= {
        "post": {"needs": "call", "steps": [merge]},
        "other": {"needs": "call", "steps": [{"run": "git push"}]},
    }
    assert links(only_loop(app={"ask.yml": calling}, shared=agentic_library())) == {"issues", "releases"}


@pytest.mark.parametrize(("secrets", "who"), [({"COPILOT_TOKEN": KEY}, "members"), ({}, "anyone")])
def test_a_fork_cannot_start_an_agentic_callee_that_needs_its_callers_key(secrets, who):
    library = agentic_library("      TOKEN: ${{ secrets.COPILOT_TOKEN }}\n")
    loop = only_loop(app={"ask.yml": caller(LOCKED, "pull_request", secrets=secrets)}, shared=library)
    assert loop.started_by == who


@pytest.mark.parametrize(("given", "names"), [("inherit", ("*", "A", "B")), ({"A": KEY}, ("MODEL_KEY",))])
def test_inherit_hands_on_only_what_was_given(given, names):
    agent = AGENT | {"env": {name: f"${{{{ secrets.{name} }}}}" for name in "AB"}}
    library = {
        "review.yml": caller("./.github/workflows/run.yml", CALLED, secrets="inherit"),
        "run.yml": workflow(agent, on={CALLED: {"secrets": {"A": {}, "B": {}}}}),
    }
    assert only_loop(app={"ask.yml": caller(secrets=given)}, shared=library).secrets == names


def test_the_owners_forms_count_for_a_repository_that_has_none():
    labelled = {"ask.yml": workflow(AGENT, on={"issues": {"types": ["labeled"]}})}
    form = ".github/ISSUE_TEMPLATE/bug.yml"
    found = organisation(
        app=labelled, own=labelled | {form: "name: Bug"}, **{".github": {form: "labels: [bug]"}}
    )
    assert {loop.id: loop.started_by for loop in found.loops} == {"app-ask": "anyone", "own-ask": "members"}


def test_a_called_workflow_may_start_another_on_an_outsiders_word():
    dispatch = {"run": "gh workflow run fix.yml", "env": {"GH_TOKEN": "${{ github.token }}"}}
    app = {"ask.yml": caller(), "fix.yml": workflow(AGENT, on="workflow_dispatch")}
    assert only_loop(app=app, shared={"review.yml": workflow(dispatch, on=CALLED)}).started_by is None


def test_an_action_that_its_repository_lacks_is_unread():
    app = {"ask.yml": workflow({"uses": "acme/shared/gone@main"}, {"uses": "acme/shared/image@main"})}
    (unread,) = organisation(app=app, shared={"image/Dockerfile": "FROM scratch"}).unread
    assert "acme/shared/gone@main" in unread.reason
