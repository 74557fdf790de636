"""`looparch scan URL` against a real git host. Gitea lists repositories as GitHub does."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from base64 import b64encode
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
from remote.github_server import commit
from support import SAMPLES, git, program, run

import looparch_diagram as looparch

SETTINGS = """
RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
DISABLE_GIT_HOOKS = true
[api]
DEFAULT_PAGING_NUM = 2
[actions]
ENABLED = false
[cron.update_checker]
ENABLED = false
"""
NOBODY = 65534


@pytest.fixture
def gitea(monkeypatch):
    """A client of its API, as its administrator. It refuses to run as root."""
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    with tempfile.TemporaryDirectory() as home:
        # Another user may not be able to enter the folder where it is installed.
        command = [shutil.copy(program("gitea"), home), "--work-path", home, "--config", f"{home}/app.ini"]
        Path(home, "app.ini").write_text(SETTINGS.format(port=port))
        for path in (home, f"{home}/app.ini") if user else ():
            os.chown(path, NOBODY, NOBODY)
        options = {"cwd": home, "env": {"HOME": home, "USER": "git", "PATH": os.environ["PATH"]}, **user}
        subprocess.run([*command, "migrate"], capture_output=True, check=True, **options)
        create = "admin user create --admin --username boss --email boss@example.com --random-password"
        said = subprocess.check_output([*command, *create.split(), "--access-token"], text=True, **options)
        token = said.split()[-1]
        monkeypatch.delenv("LOOPARCH_OFFLINE")
        for name, value in {
            "GH_TOKEN": token,
            "GITHUB_SERVER_URL": url,
            "GITHUB_API_URL": f"{url}/api/v1",
        }.items():
            monkeypatch.setenv(name, value)
        with (
            subprocess.Popen([*command, "web"], stdout=subprocess.DEVNULL, **options) as server,
            httpx.Client(
                base_url=f"{url}/api/v1", headers={"Authorization": f"token {token}"}, timeout=60
            ) as api,
        ):
            try:
                while not _is_up(api):
                    assert server.poll() is None
                    time.sleep(0.1)
                yield api
            finally:
                server.kill()


def _is_up(api):
    with suppress(httpx.ConnectError):
        return api.get("/version").is_success


def test_an_organisation_on_gitea(gitea, monkeypatch):
    url = f"{os.environ['GITHUB_SERVER_URL']}/northwind"
    basic = b64encode(f"boss:{os.environ['GH_TOKEN']}".encode()).decode()
    gitea.post("/orgs", json={"username": "northwind"}).raise_for_status()
    checkouts = Path("northwind")
    for name in ("shared-agents", "storefront"):
        shutil.copytree(SAMPLES / "organisation/northwind" / name, checkouts / name)
    for folder in [*checkouts.iterdir(), checkouts / "empty"]:
        gitea.post("/orgs/northwind/repos", json={"name": folder.name, "private": True}).raise_for_status()
        commit(folder, {})
        git("-C", folder, "remote", "add", "origin", f"{url}/{folder.name}.git")
        git("-C", folder, "tag", "-am", "First", "v1")
        if folder.name != "empty":
            git(
                "-C",
                folder,
                "-c",
                f"http.extraHeader=Authorization: Basic {basic}",
                "push",
                "origin",
                "main",
                "v1",
            )

    result = run("scan", url, "--prompts", "-o", "a.yaml")
    assert "Found 3 repositories" in result.stderr
    assert Path("a.yaml").read_text() == run("scan", checkouts, "--private").stdout
    assert [loop.repository_id for loop in looparch.load("a.yaml").loops].count("storefront") == 4

    cache = Path(os.environ["XDG_CACHE_HOME"])
    packs = set(cache.rglob("*.pack"))
    assert packs and run("scan", url, "--prompts", "-o", "a.yaml", "--check").exit_code == 0
    assert set(cache.rglob("*.pack")) == packs

    monkeypatch.setenv("GH_TOKEN", "0" * 40)
    assert "answers 401" in run("scan", url).stderr
