"""Serves one page, and news of it, on loopback."""

import json
import os
from contextlib import suppress
from hashlib import sha256
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Condition
from typing import Any

_HOST = "127.0.0.1"
_HEARTBEAT_SECONDS = 15
_HEADERS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class PreviewServer(ThreadingTCPServer):
    daemon_threads = True
    # On Windows this would take a port from the program that has it.
    allow_reuse_address = os.name != "nt"

    def __init__(self, port: int) -> None:
        super().__init__((_HOST, port), _Handler)
        self.port: int = self.server_address[1]
        self.url = f"http://{_HOST}:{self.port}/"
        self.page = b""
        self.news = {"revision": "", "errors": ""}
        self.changed = Condition()

    def show(self, page: str | None, errors: str = "") -> None:
        """With no page, the last one stays, beneath the errors."""
        with self.changed:
            revision = self.news["revision"]
            if page is not None:
                revision = sha256(page.encode()).hexdigest()[:16]
                self.page = page.replace("<html ", f'<html data-revision="{revision}" ', 1).encode()
            self.news = {"revision": revision, "errors": errors}
            self.changed.notify_all()


class _Handler(BaseHTTPRequestHandler):
    server: PreviewServer

    def do_GET(self) -> None:
        # Another site could point its own name at loopback, and read the page through the user's browser.
        own_hosts = {f"{name}:{self.server.port}".removesuffix(":80") for name in (_HOST, "localhost")}
        path = self.path.partition("?")[0]
        if self.headers.get("Host", "").lower() not in own_hosts:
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
