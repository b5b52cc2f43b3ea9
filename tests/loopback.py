"""The example bookshop on loopback, with answers that a test can change."""

import threading
import time
from collections import namedtuple
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

SHOP = Path(__file__).parents[1] / "examples" / "bookshop"
Visit = namedtuple("Visit", "path headers time")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.visits.append(Visit(self.path, self.headers, time.monotonic()))
        path = urlsplit(self.path).path
        answer = self.server.answers.get(path, (404, {}, b"Not here"))
        if isinstance(answer, list):
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        answer = answer(self) if callable(answer) else answer
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html", "Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Shop(ThreadingHTTPServer):
    """An answer is a body, a (status, headers, body), a function that gives one, or a list of them to give in turn."""

    def __init__(self, tls):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' * bool(tls)}://127.0.0.1:{self.server_port}"
        self.answers = {
            f"/{path.relative_to(SHOP).as_posix()}": path.read_text("utf-8") for path in SHOP.glob("*/*.html")
        }
        self.visits = []

    @property
    def paths(self):
        return [visit.path for visit in self.visits]

    def handle_error(self, *_):
        """A crawl that is stopped hangs up."""


@contextmanager
def serving():
    """Gives a function that starts a shop. All are stopped at the end."""
    shops = []

    def start(tls=None):
        shops.append(Shop(tls))
        threading.Thread(target=shops[-1].serve_forever, args=(0.01,), daemon=True).start()
        return shops[-1]

    yield start
    for shop in shops:
        shop.shutdown()
        shop.server_close()
