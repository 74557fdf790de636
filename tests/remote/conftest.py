import pytest
from remote.github_server import BOT, TOKEN, bot, serving


@pytest.fixture
def github(tmp_path, monkeypatch):
    with serving(tmp_path / "host") as server:
        for name in ("LOOPARCH_OFFLINE", "GITHUB_API_URL", "GITHUB_TOKEN"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("GITHUB_SERVER_URL", server.url)
        monkeypatch.setenv("GH_TOKEN", TOKEN)
        server.add("acme/app", {BOT: bot()})
        yield server
