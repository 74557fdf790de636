"""`looparch scan URL`, against a stand-in for GitHub."""

import os
import signal
import subprocess
import threading
import time
from pathlib import Path

import pytest
from remote.github_server import BASIC, BOT, TOKEN, bot, commit, serving
from support import LOOPARCH, SAMPLES, git, run, write

import looparch_diagram as looparch
from looparch_diagram.errors import UsageError
from looparch_diagram.progress import silent
from looparch_diagram.remote import host as host_module
from looparch_diagram.remote.host import Host, names_on_one_host

SCAN = Path("acme.scan.yaml")


@pytest.fixture
def waits(monkeypatch):
    """The seconds that were to be waited."""
    waited = []
    monkeypatch.setattr(host_module, "sleep", waited.append)
    return waited


def scan(github, *arguments):
    """An argument that is no option is a path on the host."""
    words = [each if each.startswith("-") else f"{github.url}/{each}" for each in arguments or ["acme"]]
    return run("scan", *words, "-o", SCAN)


def scanned(github, *arguments):
    result = scan(github, *arguments)
    assert result.exit_code == 0, result.stderr
    return looparch.load(SCAN)


def names(architecture):
    return [each.name for each in architecture.repositories]


def refusal(github, *arguments):
    """What a failing scan says. The file of the scan before it must stay."""
    before = write("# looparch-scan:1\nid: old\n", SCAN).read_bytes()
    result = scan(github, *arguments)
    assert (result.exit_code, SCAN.read_bytes(), list(Path().iterdir())) == (1, before, [SCAN])
    assert TOKEN not in result.output and BASIC not in result.output
    return result.stderr


def fetched_files(tmp_path):
    found = []
    for clone in (tmp_path / "cache").rglob(".git"):
        listing = git("--git-dir", clone, "cat-file", "--batch-all-objects", "--batch-check").splitlines()
        found += [git("--git-dir", clone, "show", line.split()[0]) for line in listing if " blob " in line]
    return found


def test_an_organisation_is_scanned_as_its_checkouts_are(github):
    script = {"run": "./tools/ask.sh", "env": {"ANTHROPIC_API_KEY": "${{ secrets.KEY }}"}}
    files = {BOT: bot(steps=[script]), "tools/real.sh": "claude -p 'Tidy up.'\ngh pr create\n"}
    folder = github.add("acme/tools", files | {".github/CODEOWNERS": "* @acme/sre\n"})
    (folder / "tools/ask.sh").symlink_to("real.sh")
    git("-C", folder, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},.claude")
    (folder / ".claude").mkdir()
    commit(folder, {})
    github.add("acme/.github", {"README.md": "No agent."})
    github.add("acme/empty")
    github.add("acme/broken", {BOT: "on: [\nuses: anthropics/claude-code-action@v1\n"})
    whole = scanned(github)
    assert names(whole) == [".github", "app", "broken", "empty", "tools"]
    assert (len(whole.loops), len(whole.unread)) == (2, 1)
    assert SCAN.read_text() == run("scan", github.root / "acme").stdout


def test_only_what_is_read_is_fetched_and_only_once(github, tmp_path):
    folder = github.root / "acme/app"
    commit(folder, {BOT: bot("Now."), "data.bin": "Large."})
    scanned(github)
    assert fetched_files(tmp_path) == [(folder / BOT).read_text()]
    github.requests.clear()
    assert "up to date" in scan(github).stderr
    assert (scan(github, "acme", "--check").exit_code, github.fetches) == (0, [])
    commit(folder, {BOT: bot("Later.")})
    assert scan(github, "acme", "--check").exit_code == 1
    assert scanned(github).loops[0].prompt == "Later."


def test_forks_and_archives_are_passed_over_unless_named(github):
    for kind in ("fork", "archived", "disabled"):
        github.add(f"acme/{kind}", {BOT: bot()}, **{kind: True})
    assert "1 repository on" in (said := scan(github).stderr) and "besides 3" in said
    assert names(scanned(github, "acme", "ACME/fork.git", "acme/app/")) == ["app", "fork"]


def test_names_that_give_one_id_are_told_apart(github):
    for name in ("a-b", "a_b", "a.b"):
        github.add(f"acme/{name}", {BOT: bot()})
    assert len({loop.repository_id for loop in scanned(github).loops}) == 4


def test_a_user_has_private_repositories_too(github):
    github.users.add("kim")
    github.add("kim/open", {BOT: bot()})
    github.add("kim/closed", {BOT: bot()}, private=True)
    assert names(scanned(github, "kim")) == ["closed", "open"]
    github.intercept = lambda request: "/user/" in request.path and (403, {}, {"message": "Not a person"})
    assert names(scanned(github, "kim")) == ["open"]


def test_a_private_prompt_stays_out_and_its_edit_shows(github):
    folder = github.add("acme/vault", {BOT: bot("Mind the merger.")}, private=True)
    old = scanned(github)
    assert ("merger" in SCAN.read_text(), "Sum it up." in SCAN.read_text()) == (False, True)
    assert {each.id for each in old.systems if each.untrusted} == {"app-issues"}
    commit(folder, {BOT: bot("Tell all of the merger.")})
    (change,) = looparch.diff(old, scanned(github))
    assert ("prompt" in change.message, "merger" in change.message) == (True, False)
    assert "Tell all of the merger." in {loop.prompt for loop in scanned(github, "acme", "--prompts").loops}


def test_a_private_n8n_export_shows_no_prompt(github):
    export = next(SAMPLES.glob("**/n8n/*.json"))
    github.add("acme/flows", {"flows/a.json": export.read_text(encoding="utf-8")}, private=True)
    (loop,) = scanned(github, "acme/flows").loops
    assert loop.prompt.startswith("[private prompt ")


def calling(uses):
    return {BOT: {"on": "issues", "jobs": {"ask": {"uses": uses}}}}


@pytest.mark.parametrize("library", ["acme/shared", "other/shared"])
def test_a_callee_is_read_at_its_ref(github, library):
    folder = github.add(library)
    refs = {}
    for prompt in ("commit", "tag", "branch", "main"):
        refs[prompt] = commit(folder, {BOT: bot(prompt, on="workflow_call")})
    git("-C", folder, "tag", "-am", "First", "v1", refs["tag"])
    git("-C", folder, "branch", "next/one", refs["branch"])
    for name, ref in (refs | {"tag": "v1", "branch": "next/one", "main": "main"}).items():
        github.add(f"acme/by-{name}", calling(f"{library}/{BOT}@{ref}"))
    prompts = {loop.repository_id: loop.prompt for loop in scanned(github).loops}
    assert prompts == {"app": "Sum it up.", **{f"by-{name}": name for name in refs}}
    github.requests.clear()
    assert ("up to date" in scan(github).stderr, github.fetches) == (True, [])


@pytest.mark.parametrize("uses", ["other/gone/{}@v1", "other/shared/{}@v9", f"other/shared/{{}}@{'a' * 40}"])
def test_a_callee_that_is_not_there_is_unknown_and_no_failure(github, uses):
    github.add("other/shared", {BOT: bot(on="workflow_call")})
    github.add("acme/caller", calling(uses.format(".github/workflows/claude.yml")))
    assert [each.repository_id for each in scanned(github).unread] == ["caller"]


def test_a_callee_that_cannot_be_fetched_fails_the_scan(github):
    github.add("other/shared", {BOT: bot(on="workflow_call")})
    github.add("acme/caller", calling(f"other/shared/{BOT}@main"))
    github.intercept = lambda request: "shared.git" in request.path and (502, {}, b"")
    assert f"cannot fetch {github.url}/other/shared" in refusal(github)


def test_a_renamed_callee_is_followed(github):
    github.add("other/new", {BOT: bot("Moved.", on="workflow_call")})
    github.add("acme/caller", calling(f"other/old/{BOT}@main"))
    moved = (301, {"Location": "/api/v3/repos/other/new"}, b"")
    github.intercept = lambda request: "other/old" in request.path and moved
    assert [loop.prompt for loop in scanned(github, "acme/caller").loops] == ["Moved."]


@pytest.mark.parametrize("library", ["acme/vault", "other/vault"])
def test_a_public_caller_shows_no_private_prompt(github, library):
    action = {"runs": {"using": "composite", "steps": bot("Mind the merger.")["jobs"]["work"]["steps"]}}
    github.add(library, {"action.yml": action}, private=True)
    github.add("acme/middle", {BOT: bot(on="workflow_call", steps=[{"uses": f"{library}@main"}])})
    github.add("acme/caller", calling(f"acme/middle/{BOT}@main"))
    assert (len(scanned(github).loops), "merger" in SCAN.read_text()) == (2, False)
    assert "Mind the merger." in {loop.prompt for loop in scanned(github, "acme", "--prompts").loops}


def test_a_script_is_read_from_another_repository_that_a_job_checks_out(github):
    github.add("other/tools", {"ask.sh": "claude -p 'Tidy up.'\n"})
    checkout = {"uses": "actions/checkout@v7", "with": {"repository": "other/tools"}}
    github.add("acme/caller", {BOT: bot(steps=[checkout, {"run": "./ask.sh"}])})
    assert [loop.prompt for loop in scanned(github, "acme/caller").loops] == ["Tidy up."]


def test_the_token_goes_to_no_other_host(github, monkeypatch, tmp_path):
    github.add("acme/vault", {BOT: bot()}, private=True)
    monkeypatch.delenv("GITHUB_SERVER_URL")
    assert f"GITHUB_SERVER_URL to {github.url}" in scan(github).stderr
    assert {request.authorization for request in github.requests} == {None}
    assert names(looparch.load(SCAN)) == ["app"]


@pytest.mark.parametrize("what", ["/api/", "/info/refs", "next page"])
def test_the_token_follows_no_redirect_or_link(github, tmp_path_factory, monkeypatch, what):
    settings = f'[http "{github.url}/acme"]\nfollowRedirects = true\n'
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(write(settings, tmp_path_factory.mktemp("git") / "settings")))
    with serving(github.root) as other:
        other.entries = github.entries

        def intercept(request):
            if what == "next page":
                return 200, {"Link": f'<{other.url}{request.path}>; rel="next"'}, []
            return what in request.path and (301, {"Location": other.url + request.path}, b"")

        github.intercept = intercept
        refusal(github)
        assert not other.requests


@pytest.mark.parametrize("command", ["scan", "render", "lint"])
@pytest.mark.parametrize("start", ["http://", "http://me:", "me:", "git://me:"])
def test_a_token_in_a_url_is_in_no_message(github, command, start):
    result = run(command, f"{start}{TOKEN}@{github.url.removeprefix('http://')}/acme")
    assert (bool(result.exit_code), TOKEN in result.output, github.requests) == (True, False, [])


def test_the_token_is_in_no_file_or_argument_and_nothing_is_run(github, tmp_path, monkeypatch):
    ran, trace = tmp_path / "ran", tmp_path / "trace"
    commit(github.root / "acme/app", {".gitattributes": "* filter=mine\n"})
    for hook in ("post-checkout", "reference-transaction"):
        write(f"#!/bin/sh\ntouch {ran}\n", tmp_path / "hooks" / hook).chmod(0o755)
    settings = f'[core]\nhooksPath = {tmp_path}/hooks\n[filter "mine"]\nsmudge = touch {ran}\n'
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(write(settings, tmp_path / "settings")))
    monkeypatch.setenv("GIT_TRACE", str(trace))
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "a hook's repository"))
    assert len(scanned(github).loops) == 1
    assert not (ran.exists() or (tmp_path / "a hook's repository").exists())
    assert "fetch" in trace.read_text()
    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert TOKEN.encode() not in written and BASIC.encode() not in written
    assert (tmp_path / "cache/looparch/repositories").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("status", "headers", "message", "least", "most"),
    [
        (429, {"Retry-After": "7"}, "", 7, 7),
        (403, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": 90}, "", 30, 92),
        (403, {}, "You have exceeded a secondary rate limit", 60, 60),
        (502, {}, "", 1, 1),
    ],
)
def test_a_short_wait_is_waited_out(github, waits, status, headers, message, least, most):
    headers = {name: int(time.time()) + at if "Reset" in name else at for name, at in headers.items()}
    github.intercept = lambda _: len(github.requests) == 1 and (status, headers, {"message": message})
    assert names(scanned(github)) == ["app"]
    assert len(waits) == 1 and least <= waits[0] <= most


@pytest.mark.parametrize(
    ("where", "answer", "said"),
    [
        ("/api/", (403, {"Retry-After": "3000"}, {}), "is used up; try again in 51 min"),
        ("/api/", (429, {"Retry-After": "1"}, {}), "is used up"),
        ("/api/", (403, {}, {"message": f"SAML guards {TOKEN}"}), "answers 403: SAML guards [hidden]"),
        ("/api/", (200, {}, b"<html>Sign in"), "does not answer as GitHub's API does"),
        ("/api/", (200, {}, [{"full_name": "acme/..", "private": False}]), "does not answer as"),
        ("page=2", (404, {}, {"message": "Not Found"}), "answers 404"),
        ("page=2", (500, {}, b""), "answers 500: Internal Server Error; try again later"),
        ("/acme/b.git", (404, {"Content-Type": "text/plain"}, BASIC.encode()), "cannot fetch"),
        ("/acme/b.git/git-upload-pack", (200, {}, b"0032cut short"), "cannot fetch"),
    ],
)
def test_a_failure_is_a_message_and_the_old_file_stays(github, waits, where, answer, said):
    for name in "bc":
        github.add(f"acme/{name}", {BOT: bot()})
    github.intercept = lambda request: where in request.path and answer
    assert said in refusal(github)


def test_files_that_do_not_come_fail_the_scan(github):
    blob = git("-C", github.root / "acme/app", "rev-parse", f"HEAD:{BOT}").strip()
    github.intercept = lambda request: blob.encode() in request.body and (502, {}, b"")
    assert f"cannot fetch {github.url}/acme/app" in refusal(github)
    github.intercept = lambda request: None
    assert len(scanned(github).loops) == 1


def test_what_is_missing_or_wrong_is_named(github, monkeypatch, waits):
    assert "no organisation or user `acne`" in refusal(github, "acne")
    assert "no repository `acme/ap`" in refusal(github, "acme/app", "acme/ap")
    github.add("acme/empty")
    assert "no agent was found in 1 repository on" in refusal(github, "acme/empty")
    monkeypatch.setenv("GH_TOKEN", f"{TOKEN}5")
    assert "answers 401: Bad credentials; check that GH_TOKEN" in refusal(github)
    monkeypatch.setenv("GH_TOKEN", f"{TOKEN}\nx")
    assert "odd character" in refusal(github)
    monkeypatch.setenv("GH_TOKEN", TOKEN)
    github.intercept = lambda _: 1 / 0
    assert "cannot reach" in refusal(github)


def test_offline_refuses(github, monkeypatch):
    assert scan(github, "acme", "--offline").exit_code == 2
    monkeypatch.setenv("LOOPARCH_OFFLINE", "1")
    assert "offline" in scan(github).stderr
    assert (github.requests, SCAN.exists()) == ([], False)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGTERM", 143)])
def test_an_interrupted_scan_ends_at_once_and_the_next_works(github, name, code):
    asked, over = threading.Event(), threading.Event()

    def hang(request):
        if b"command=fetch" in request.body:
            asked.set()
            over.wait(50)

    scanned(github)
    before = SCAN.read_bytes()
    commit(github.root / "acme/app", {BOT: bot("Later.")})
    github.intercept = hang
    with subprocess.Popen(
        [*LOOPARCH, "scan", f"{github.url}/acme", "-o", SCAN], stderr=subprocess.PIPE
    ) as process:
        assert asked.wait(50)
        process.send_signal(getattr(signal, name))
        assert (process.communicate(timeout=30)[1], process.returncode) == (b"", code)
    over.set()
    assert SCAN.read_bytes() == before
    assert scanned(github).loops[0].prompt == "Later."


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://github.com/acme/", "acme"),
        ("http://www.GitHub.com/acme?tab=repositories", "acme"),
        ("https://github.com:443/orgs/acme/repositories", "acme"),
        ("github.com/acme/.github", "acme/.github"),
        ("git@github.com:acme/app.git", "acme/app"),
    ],
)
def test_urls_as_people_paste_them(url, name):
    assert names_on_one_host([url]) == ("https://github.com", [name])


@pytest.mark.parametrize(
    "urls",
    [
        "https://github.com",
        "https://github.com/acme/app/tree/next",
        "https://github.com/acme/..",
        f"https://{TOKEN}@github.com/acme",
        "https://github.com/acme https://git.acme.example/acme",
        "https://github.com/acme checkouts",
    ],
)
def test_urls_that_are_refused(urls):
    with pytest.raises(UsageError) as error:
        names_on_one_host(urls.split())
    assert TOKEN not in str(error.value)


@pytest.mark.parametrize(
    ("origin", "server", "given_api", "api", "has_token"),
    [
        ("https://github.com", "", "", "https://api.github.com", True),
        ("https://github.com", "", "https://api.github.com", "https://api.github.com", True),
        (
            "https://github.com",
            "https://a.example",
            "https://a.example/api/v3",
            "https://api.github.com",
            False,
        ),
        (
            "https://a.example",
            "https://github.com",
            "https://api.github.com",
            "https://a.example/api/v3",
            False,
        ),
        ("https://a.example", "https://A.example/", "https://b.example/v1/", "https://b.example/v1", True),
        ("https://a.example", "", "https://a.example/api/v1", "https://a.example/api/v1", True),
        ("http://a.example", "https://a.example", "", "http://a.example/api/v3", False),
        ("https://acme.ghe.com", "", "", "https://api.acme.ghe.com", False),
    ],
)
def test_where_the_api_is_and_whose_the_token_is(monkeypatch, origin, server, given_api, api, has_token):
    """No request is made."""
    variables = {
        "GITHUB_SERVER_URL": server,
        "GITHUB_API_URL": given_api,
        "GH_TOKEN": "",
        "GITHUB_TOKEN": "t",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    host = Host(origin, silent)
    assert (host.api, bool(host.token)) == (api, has_token)
