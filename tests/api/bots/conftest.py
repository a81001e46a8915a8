import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import pytest


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
        fields = json.loads(body) if body.startswith("{") else dict(parse_qsl(body))
        status, reply, headers = self.server.answer(self.path, fields, self.headers)
        content = json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {"content-type": "application/json", "content-length": len(content), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)


@pytest.fixture
def serve():
    """Serves `answer(path, fields, headers)` on loopback, and gives its address."""
    servers = []

    def serve(answer):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.answer = answer
        servers.append(server)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}"

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def running():
    """Runs a bot, which takes the event that stops it, for the length of a block."""

    @contextlib.contextmanager
    def running(bot):
        stopping = threading.Event()
        thread = threading.Thread(target=bot, args=(stopping,))
        thread.start()
        try:
            yield
        finally:
            stopping.set()
            thread.join()

    return running
