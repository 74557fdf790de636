"""Serves one page, and news of it, on loopback."""

import json
import os
from collections import deque
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Condition
from typing import Any

from looparch_diagram.errors import Finding, LooparchError
from looparch_diagram.words import digest, printable

_HOST = "127.0.0.1"
# The page takes a few seconds of silence to mean that we were suspended.
_HEARTBEAT_SECONDS = 1
_COMMANDS = ("/keep", "/rearrange")
_HEADERS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class PreviewServer(ThreadingTCPServer):
    daemon_threads = True
    # On Windows this would take a port from the program that has it.
    allow_reuse_address = os.name != "nt"

    def __init__(self, port: int, first_page: str) -> None:
        """`first_page` is served until there is a picture."""
        super().__init__((_HOST, port), _Handler)
        self.port: int = self.server_address[1]
        self.url = f"http://{_HOST}:{self.port}/"
        self.page = first_page.encode()
        self.news: dict[str, Any] = {"revision": "", "problems": []}
        self.changed = Condition()
        # The page's buttons that were pressed, and are still to be obeyed.
        self.commands: deque[str] = deque()

    def show(self, page: str) -> None:
        revision = digest(page)
        self.page = page.replace("<html ", f'<html data-revision="{revision}" ', 1).encode()
        self._announce(revision, [])

    def show_failure(self, error: LooparchError) -> None:
        """The last picture stays."""
        problems = [_problem(finding) for finding in error.findings]
        self._announce(
            self.news["revision"],
            problems or [{"message": printable(error.message), "hint": printable(error.hint)}],
        )

    def _announce(self, revision: str, problems: list[dict[str, str]]) -> None:
        with self.changed:
            self.news = {"revision": revision, "problems": problems}
            self.changed.notify_all()


def _problem(finding: Finding) -> dict[str, str]:
    return {
        "place": printable(f"{finding.file}:{finding.line}:{finding.column}"),
        "message": printable(f"{finding.message} [{finding.rule}]"),
        "excerpt": "\n".join(finding.excerpt or ()),
        "hint": printable(finding.hint),
    }


class _Handler(BaseHTTPRequestHandler):
    server: PreviewServer

    def _is_for_us(self) -> bool:
        """Whether it names our own host. Another site could point its name at loopback, and read the page."""
        own_hosts = {f"{name}:{self.server.port}".removesuffix(":80") for name in (_HOST, "localhost")}
        return self.headers.get("Host", "").lower() in own_hosts

    def do_PUT(self) -> None:
        """Takes a command. A browser lets another site send a POST, but no PUT without our leave."""
        if self._is_for_us() and self.path in _COMMANDS:
            self.server.commands.append(self.path.removeprefix("/"))
            self._start("text/plain")
        else:
            self.send_error(HTTPStatus.FORBIDDEN)

    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        if not self._is_for_us():
            self.send_error(HTTPStatus.FORBIDDEN)
        elif path == "/":
            self._start("text/html; charset=utf-8")
            self.wfile.write(self.server.page)
        elif path == "/updates":
            self._start("text/event-stream")
            self._stream()
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _start(self, content_type: str) -> None:
        self.send_response(HTTPStatus.OK)
        for name, value in (_HEADERS | {"Content-Type": content_type}).items():
            self.send_header(name, value)
        self.end_headers()

    def _stream(self) -> None:
        """Until the browser leaves, which the next write finds out."""
        while True:
            sent = self.server.news
            self.wfile.write(f"retry: 500\ndata: {json.dumps(sent)}\n\n".encode())
            with self.server.changed:
                if self.server.news is sent:
                    self.server.changed.wait(_HEARTBEAT_SECONDS)

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not news."""
