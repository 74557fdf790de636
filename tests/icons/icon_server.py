"""A real HTTP server on loopback, and the images that it serves."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO

from PIL import Image

from looparch_diagram.model.system import System

RED, GREEN, BLUE = (200, 0, 0, 255), (0, 150, 0, 255), (0, 0, 200, 255)


def encoded(picture, kind="PNG", **options):
    content = BytesIO()
    picture.save(content, kind, **options)
    return content.getvalue()


def image(colour=RED, size=(32, 32), kind="PNG"):
    picture = Image.new("RGBA", size, colour)
    return encoded(picture.convert("RGB") if kind in ("JPEG", "BMP") else picture, kind)


def svg(body='<rect width="8" height="8" fill="#0000c8"/>'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8">\n{body}\n</svg>'.encode()


def opened(png):
    return Image.open(BytesIO(png), formats=["PNG"]).convert("RGBA")


def centre(png):
    picture = opened(png)
    return picture.getpixel((picture.width // 2, picture.height // 2))


def system(id="app", **fields):
    return System(**{"id": id, "name": id, **fields})


def answer(body=b"", status=200, **headers):
    def respond(request):
        request.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            request.send_header(name.replace("_", "-"), value)
        request.end_headers()
        request.wfile.write(body)

    return respond


def redirect(location):
    return answer(status=302, Location=location)


def stall(request):
    request.server.closing.wait()


def drip(start):
    def respond(request):
        request.wfile.write(start)
        while not request.server.closing.wait(0.02):
            request.wfile.write(b"x")

    return respond


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self)
        route = self.server.routes.get(self.path, answer(status=404))
        route = route.encode() if isinstance(route, str) else route
        with suppress(OSError):
            (route if callable(route) else answer(route))(self)

    def log_message(self, *_):
        """Keep the tests' output clean."""


class IconServer(ThreadingHTTPServer):
    """`routes` maps a path to its body, or to a function that answers."""

    def __init__(self, routes):
        super().__init__(("127.0.0.1", 0), Handler)
        self.routes = routes
        self.requests = []
        self.closing = threading.Event()
        self.port = self.server_address[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.cache_name = f"127.0.0.1_{self.port}.png"

    @property
    def paths(self):
        return [request.path for request in self.requests]


@contextmanager
def serving(routes, tls=None):
    with IconServer(routes) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
