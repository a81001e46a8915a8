"""Runs the service until it is told to stop."""

import socket
from collections.abc import Callable

import uvicorn

from whythread.api.http.app import create_app
from whythread.api.locating import announced
from whythread.threads.errors import Unavailable
from whythread.threads.scope import Core

_SECONDS_TO_FINISH = 10


class Server(uvicorn.Server):
    """Binds at once, so that a taken port fails before the models load, but listens only once they have."""

    def __init__(self, core: Core, *, port: int, on_ready: Callable[[str], None]) -> None:
        self._listener = _bound("127.0.0.1", port)
        self._on_ready, self._home = on_ready, core.settings.home
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        app = create_app(core)
        super().__init__(
            uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=_SECONDS_TO_FINISH)
        )

    def serve_until_stopped(self) -> None:
        with self._listener, announced(self._home, self.url):
            self.run([self._listener])

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_ready(self.url)


def _bound(host: str, port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise Unavailable(f"cannot serve on {host} port {port}: {error.strerror}; pass another with --port") from None
    return listener
