"""A stand-in for GitHub Enterprise on loopback: its REST API by GitHub's docs, and git's own HTTP server."""

import gzip
import json
import os
import re
import subprocess
import threading
from base64 import b64encode
from contextlib import contextmanager
from email.parser import BytesHeaderParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from support import git, write

TOKEN = "not-a-real-token-1234"
BASIC = b64encode(f"x-access-token:{TOKEN}".encode()).decode()
PAGE = 2
BOT = ".github/workflows/bot.yml"


class Request(NamedTuple):
    path: str
    authorization: str | None
    body: bytes


def bot(prompt="Sum it up.", on="issues", **job):
    step = {"uses": "anthropics/claude-code-action@v1", "with": {"prompt": prompt}}
    return {"on": on, "jobs": {"work": {"runs-on": "ubuntu-latest", "steps": [step], **job}}}


def commit(folder, files):
    """Commits files to `main`, in a repository that is made if need be. `None` deletes one."""
    git("init", "-q", "-b", "main", folder)
    for name, content in files.items():
        (folder / name).unlink() if content is None else write(content, folder / name)
    git("-C", folder, "add", "-A")
    git("-C", folder, "commit", "-qm", "Edit", "--allow-empty")
    return git("-C", folder, "rev-parse", "HEAD").strip()


class GitHub(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, root):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.root, self.url = root, f"http://127.0.0.1:{self.server_port}"
        self.entries, self.users, self.requests = {}, set(), []
        # Called with each request. It may return (status, headers, body) to answer in the server's place.
        self.intercept = lambda request: None

    def add(self, slug, files=None, **entry):
        """Without files, the repository is empty."""
        folder = self.root / slug
        self.entries[slug] = {"full_name": slug, "private": False, "default_branch": "main", **entry}
        commit(folder, files) if files else git("init", "-q", "-b", "main", folder)
        git("-C", folder, "remote", "add", "origin", f"{self.url}/{slug}")
        return folder

    @property
    def fetches(self):
        """The requests for which git got a pack."""
        return [each for each in self.requests if b"command=fetch" in each.body]

    def handle_error(self, *_):
        """A client that is interrupted hangs up."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers.get("Content-Encoding") == "gzip":
            body = gzip.decompress(body)
        request = Request(self.path, self.headers.get("Authorization"), body)
        self.server.requests.append(request)
        is_known = request.authorization in (f"Bearer {TOKEN}", f"Basic {BASIC}")
        visible = {
            slug: each for slug, each in self.server.entries.items() if is_known or not each["private"]
        }
        if not (answer := self.server.intercept(request)):
            if request.authorization and not is_known:
                answer = 401, {}, {"message": "Bad credentials"}
            else:
                answer = self._api(visible) if self.path.startswith("/api/v3/") else self._git(visible, body)
        status, headers, content = answer
        if not isinstance(content, bytes):
            headers, content = {"Content-Type": "application/json", **headers}, json.dumps(content).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def do_POST(self):
        self.do_GET()

    def _api(self, visible):
        address = urlsplit(self.path)
        owners, users = {slug.split("/")[0] for slug in self.server.entries}, self.server.users
        match address.path.lower().split("/")[3:]:
            case ["repos", owner, name] if f"{owner}/{name}" in visible:
                return 200, {}, visible[f"{owner}/{name}"]
            case ["orgs", owner, "repos"] if owner in owners - users:
                found = [each for slug, each in visible.items() if slug.startswith(f"{owner}/")]
            case ["users", owner, "repos"] if owner in owners:
                own = (each for slug, each in visible.items() if slug.startswith(f"{owner}/"))
                found = [each for each in own if not each["private"]]
            case ["user", "repos"]:
                found = list(visible.values())
            case _:
                return 404, {}, {"message": "Not Found"}
        page = int(dict(parse_qsl(address.query)).get("page", 1))
        link = {"Link": f'<{self.server.url}{address.path}?page={page + 1}>; rel="next"'}
        return 200, link if page * PAGE < len(found) else {}, found[(page - 1) * PAGE : page * PAGE]

    def _git(self, visible, body):
        slug, rest, query = re.fullmatch(r"/(.+?)\.git(/[^?]*)\??(.*)", self.path).groups()
        if slug.lower() not in visible:
            return (
                (404, {}, b"")
                if self.headers.get("Authorization")
                else (401, {"WWW-Authenticate": "Basic"}, b"")
            )
        variables = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "PATH_INFO": f"/{slug.lower()}/.git{rest}",
            "QUERY_STRING": query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        backend = ["git", "-c", "uploadpack.allowFilter=true", "http-backend"]
        head, _, content = subprocess.run(
            backend, input=body, env=variables, capture_output=True
        ).stdout.partition(b"\r\n\r\n")
        return 200, dict(BytesHeaderParser().parsebytes(head)), content

    def log_message(self, *_):
        pass


@contextmanager
def serving(root):
    with GitHub(root) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
